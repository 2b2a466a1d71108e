"""Names the fields of pydantic's settings classes as the environment variables that fill them.

A class's configuration is inherited option by option, and a subclass's prefix applies to the fields that it
inherits. An alias replaces the whole name. With a delimiter, each field of a nested model is a variable.
"""

import re
from collections.abc import Iterator

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.system.code.call_site import ANY_KEYWORDS, CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import UNKNOWN, Gap, Setting
from mkdocs_repoplan.system.settings.fields import MAX_NESTING, fields_of, summary_of
from mkdocs_repoplan.system.settings.readings import default_text

_SETTINGS_BASES = (
    "{pydantic_settings,pydantic_settings.main,pydantic,pydantic.v1,pydantic.env_settings}.BaseSettings"
)
_MODEL_BASES = ("pydantic*.BaseModel", _SETTINGS_BASES)
_ALIAS_KEYWORDS = ("validation_alias", "env", "alias")
_NO_FIELD = re.compile(r"_.*|model_config")
_SECRET_TYPE = re.compile(r"\bSecret(?:Str|Bytes)?\b")


def add_settings_classes(code: SourceCode, findings: Findings) -> None:
    """Add the fields of each settings class. A base class counts only if the program makes one."""
    classes = code.subclasses("python", _SETTINGS_BASES)
    nested = {inner for cls in classes if _option(cls, "env_nested_delimiter") for inner in _models_in(cls)}
    for cls in classes:
        prefix = _option(cls, "env_prefix")
        if (cls.subclasses and not code.calls_of(cls)) or (cls in nested and not prefix):
            continue
        if prefix and prefix.text is None:
            reason = "Settings are read here, but the code does not spell out their prefix."
            findings.gaps.append(Gap(reason, prefix.place, "setting"))
        else:
            findings.settings += _settings([cls], prefix.text or "")


def _option(cls: Declared, name: str) -> Expression:
    """Return an option of a class: from its header, its `model_config` or its `Config`, or a base's."""
    for holder in (cls, *cls.ancestors):
        members = {member.name: member for member in holder.members}
        found = [holder.header.keyword(name)] if holder.header else []
        if "model_config" in members:
            found.append(members["model_config"].value.get(name))
        if "Config" in members and (option := members["Config"].member(name)):
            found.append(option.value)
        if any(found):
            return next(filter(None, found))
    return Expression(cls.file, None)


def _fields(cls: Declared) -> list[Declared]:
    return [
        field
        for field in fields_of(cls)
        if field.kind is not Kind.PROPERTY
        and not _NO_FIELD.fullmatch(field.name)
        and any(fact.around.body is None for fact in field.assignments)
        and "ClassVar" not in field.written_type.source
    ]


def _model_of(field: Declared) -> Declared | None:
    """Return the model that a field holds, if it holds one and no list of them."""
    written = field.written_type
    if re.search(r"(?i)\b(?:list|dict|set|tuple|sequence|mapping)\[", written.source):
        return None
    held = (getattr(value, "declared", None) for value in written.instances)
    return next((cls for cls in held if cls and cls.extends(_MODEL_BASES)), None)


def _models_in(cls: Declared) -> list[Declared]:
    return list(filter(None, map(_model_of, _fields(cls))))


def _settings(path: list[Declared], prefix: str, *, may_be_missing: bool = False) -> Iterator[Setting]:
    """Yield the settings of the last class in `path`, which starts with the settings class."""
    root = path[0]
    delimiter = _option(root, "env_nested_delimiter").text
    keeps_case = _option(root, "case_sensitive").literals == [True]
    given = {keyword for site in root.file.code.calls_of(root) for keyword in site.keywords}
    for field in _fields(path[-1]):
        options = _field_call(field)
        aliases = _aliases(options)
        names = [prefix + each for each in aliases or [field.name]] if len(path) > 1 else aliases
        name, *others = [each if keeps_case else each.upper() for each in names or [prefix + field.name]]
        default = _default(field, options)
        model = _model_of(field)
        if model and delimiter and model not in path and len(path) < MAX_NESTING:
            is_optional = may_be_missing or default is not None
            yield from _settings([*path, model], name + delimiter, may_be_missing=is_optional)
        elif not (model and model.extends(_SETTINGS_BASES) and default) and UNKNOWN not in name:
            is_passed = len(path) == 1 and (field.name in given or ANY_KEYWORDS in given)
            is_optional = may_be_missing or is_passed or _is_optional_in_v1(field, root)
            yield Setting(
                name,
                field.place,
                default="" if default and _SECRET_TYPE.search(field.written_type.source) else default,
                required=default is None and not is_optional,
                description=(options.keyword("description").text if options else "") or summary_of(field),
                aliases=tuple(others),
                owner=root.name,
                reader=field.id,
            )


def _field_call(field: Declared) -> CallSite | None:
    """Return the `Field(...)` that is a field's value, or that stands in its `Annotated[...]`."""
    annotated = field.written_type.site
    for expression in (field.value, *(annotated.arguments[1:] if annotated else ())):
        if expression.site and expression.site.name == "Field":
            return expression.site
    return None


def _aliases(options: CallSite | None) -> list[str]:
    if options is None:
        return []
    alias = options.keyword(_ALIAS_KEYWORDS)
    choices = alias.site.arguments if alias.site and alias.site.name == "AliasChoices" else alias.items
    return [choice.text or UNKNOWN for choice in choices]


def _default(field: Declared, options: CallSite | None) -> str | None:
    value = field.value
    if options and (not value or value.site == options):
        value = options.argument(0, "default")
        if factory := options.keyword("default_factory"):
            is_lambda = factory.source.startswith("lambda")
            return (default_text(factory) or "") if is_lambda else f"{factory.source}()"
    return None if value.source == "..." else default_text(value)


def _is_optional_in_v1(field: Declared, cls: Declared) -> bool:
    """Before version 2, a field whose type allows None needs no default."""
    allows_none = re.search(r"\b(?:Optional|None|Any)\b", field.written_type.source)
    return bool(allows_none) and not cls.extends("pydantic_settings.*")
