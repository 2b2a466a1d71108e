"""The settings, declared once for every host."""

from msgspec import Struct


class PageSetting(Struct, frozen=True, forbid_unknown_fields=True):
    """A page that the user asks for. It claims its slug and its files."""

    slug: str
    title: str = ""
    purpose: str = ""
    files: tuple[str, ...] = ()
    parent: str | None = None


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """What may stand under `repoplan:` in mkdocs.yml."""

    repo: str | None = None
    section: str = "Wiki"
    exclude: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    pages: tuple[PageSetting, ...] = ()
    templates: str | None = None
    write_state: bool = True
