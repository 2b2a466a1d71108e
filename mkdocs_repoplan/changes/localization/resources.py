"""Tells the files beside the source that shape what the product does, such as templates and settings."""

import re
from enum import Enum, auto

from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES, extension_of
from mkdocs_repoplan.repo.model import File, Role


class ResourceKind(Enum):
    """A kind of file that a fix may change in place of the source."""

    TEMPLATE = auto()
    STYLE = auto()
    SQL = auto()
    CONFIGURATION = auto()
    SCRIPT = auto()
    """Code that builds, installs or deploys the product."""


_TEMPLATE_EXTENSIONS = frozenset(
    """html htm xhtml cshtml erb haml slim jbuilder builder jinja jinja2 j2 tmpl tpl gohtml gotmpl templ hbs
    handlebars mustache ejs pug njk liquid twig ftl ftlh vm jsp eex heex mjml""".split()  # noqa: SIM905
)
_KINDS_BY_LANGUAGE = {
    **dict.fromkeys(PROGRAM_LANGUAGES, ResourceKind.SCRIPT),
    **dict.fromkeys(("css", "scss", "less"), ResourceKind.STYLE),
    "sql": ResourceKind.SQL,
    **dict.fromkeys(("yaml", "toml", "ini", "properties", "xml", "json"), ResourceKind.CONFIGURATION),
    **dict.fromkeys(("docker", "make", "graphql"), ResourceKind.CONFIGURATION),
}
_CONFIGURATION_NAME = re.compile(r"^\.env\.|\.(?:config\.[cm]?[jt]s|prisma|service|sample|example)$")
_MAX_CONFIGURATION_BYTES = 30_000
"""A larger file in such a format is data, or a description of an API."""
_CATALOG = re.compile(
    r"(?:^|/)(?:_?locales?|i18n|l10n|translations?|langs?|languages|messages)"
    r"(?:/.+|(?:[._]\w+)?)\.(?:json|ya?ml|toml|ini|properties|php|[jt]s)$"
)


def is_catalog(file: File) -> bool:
    """Say whether a file lies where the texts of the screens are kept by key, a file for each language."""
    return file.role in (Role.SOURCE, Role.OTHER) and bool(_CATALOG.search(file.path))


def resource_kind(file: File) -> ResourceKind | None:
    """Return the kind of a file, or None for the source, tests, documents, data and translations."""
    *folders, name = file.path.split("/")
    # A hidden folder is a tool's, such as .github/ with the forms that issues are written in.
    if file.role is not Role.OTHER or is_catalog(file) or any(each.startswith(".") for each in folders):
        return None
    if extension_of(name) in _TEMPLATE_EXTENSIONS:
        return ResourceKind.TEMPLATE
    kind = _KINDS_BY_LANGUAGE.get(file.language)
    if _CONFIGURATION_NAME.search(name):
        kind = ResourceKind.CONFIGURATION
    is_data = kind is ResourceKind.CONFIGURATION and file.size > _MAX_CONFIGURATION_BYTES
    return None if is_data else kind
