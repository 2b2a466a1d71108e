"""Django's app labels, proxies, implicit keys and swappable user model."""

from functools import cached_property
from pathlib import PurePosixPath

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.mappings import LinkTarget, MappedLink, MappedTable
from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.rules import ClassOption, Inheritance, RelationRule
from mkdocs_repoplan.system.model import Cardinality, EntityField

_PROXY = [ClassOption(member="Meta.proxy")]
_APP_LABEL = [ClassOption(member="Meta.app_label")]
_APP_CONFIG = "django.apps{,.config}.AppConfig"
_OWN_FIELDS = "django.db.models.*{Field,ForeignKey}"
_NO_MODEL_BASES = ("{,builtins.}object", "typing.*", "abc.*")
_USER_MODEL = ("*.AUTH_USER_MODEL", "django.contrib.auth.get_user_model()")


class DjangoModels(ModelReader):
    """Reads Django's models."""

    def is_model(self, cls: Declared) -> bool:
        """Libraries have bases of their own, such as a tree's node. Model fields show those to be models."""
        if super().is_model(cls):
            return True
        if all(base.matches(_NO_MODEL_BASES) for base in cls.outside_bases):
            return False
        values = (member.value.site for owner in [cls, *cls.ancestors] for member in owner.members)
        in_app = "models" in PurePosixPath(cls.file.path).with_suffix("").parts
        return in_app and any(site and site.matches(_OWN_FIELDS) for site in values)

    def is_abstract(self, cls: Declared) -> bool:
        """The proxy of a library's model has no table here."""
        if super().is_abstract(cls):
            return True
        return _is_proxy(cls) and not any(self.is_model(b) and not self.is_abstract(b) for b in cls.ancestors)

    def inheritance_of(self, cls: Declared, base: MappedTable) -> Inheritance:
        return Inheritance.SINGLE_TABLE if _is_proxy(cls) else Inheritance.JOINED

    def table_of(self, cls: Declared) -> str | None:
        if members.stated(cls, self.rule.table):
            return super().table_of(cls)
        return f"{self._app_label(cls)}_{cls.name.lower()}"

    def read_model(self, cls: Declared) -> MappedTable:
        mapped = super().read_model(cls)
        if mapped.cls is cls:
            mapped.namespace = self._app_label(cls)
            if not any(each in self.registry.by_class for each in cls.ancestors) and not _has_key(cls):
                mapped.fields = {"id": EntityField("id", "AutoField", cls.place), **mapped.fields}
        return mapped

    def join_to_base(self, mapped: MappedTable, base: MappedTable) -> None:
        name = f"{base.name.lower()}_ptr"
        mapped.add_field(name, "OneToOneField", mapped.place)
        mapped.add_link(MappedLink(name, LinkTarget(base.cls), Cardinality.ONE_TO_ONE, mapped.place))

    def read_relation(
        self, mapped: MappedTable, member: Declared, site: CallSite, rule: RelationRule
    ) -> None:
        """A relation to one row is also a column."""
        super().read_relation(mapped, member, site, rule)
        if rule.cardinality in (Cardinality.MANY_TO_ONE, Cardinality.ONE_TO_ONE):
            mapped.add_field(member.name, site.name, member.place)

    def target_of(self, mapped: MappedTable, site: CallSite, rule: RelationRule) -> LinkTarget | None:
        argument = site.pick(rule.target)
        if argument.text == "self":
            return LinkTarget(mapped.cls)
        if argument.matches(_USER_MODEL) or any(
            "AUTH_USER_MODEL" in each.source for each in argument.origins
        ):
            return LinkTarget(name=self._user_model)
        return super().target_of(mapped, site, rule)

    @cached_property
    def _user_model(self) -> str:
        for file in self.code.files_of(self.framework.language):
            if (setting := self.code.declared_in(file, "AUTH_USER_MODEL")) and setting.value.text:
                return setting.value.text
        return "auth.User"

    def _app_label(self, cls: Declared) -> str:
        """Return the label of the app that holds a model. By default that is the name of its package."""
        for owner in [cls, *filter(self.is_abstract, cls.ancestors)]:
            if label := members.stated(owner, _APP_LABEL).text:
                return label
        path = PurePosixPath(cls.file.path)
        for folder in [path.with_suffix(""), *path.parents]:
            if folder in self._labels:
                return self._labels[folder]
            if folder.name == "models":
                return self._labels.get(folder.parent, folder.parent.name)
        return path.parent.name

    @cached_property
    def _labels(self) -> dict[PurePosixPath, str]:
        """The label of each app that has an `AppConfig`, by its folder."""
        labels: dict[PurePosixPath, str] = {}
        for config in self.code.subclasses(self.framework.language, _APP_CONFIG):
            folder = PurePosixPath(config.file.path).parent
            stated = members.stated(config, [ClassOption(member="label"), ClassOption(member="name")]).text
            if stated:
                labels.setdefault(folder, stated.rpartition(".")[2])
        return labels


def _is_proxy(cls: Declared) -> bool:
    return members.is_on(members.stated(cls, _PROXY))


def _has_key(cls: Declared) -> bool:
    """Say whether a model declares its primary key, so that Django adds no `id`."""
    sites = (member.value.site for owner in [cls, *cls.ancestors] for member in owner.members)
    return any(
        members.is_on(site.keyword("primary_key")) or site.name == "CompositePrimaryKey"
        for site in sites
        if site
    )
