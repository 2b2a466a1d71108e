"""The `file_routes` section of a rule file. Its paths are relative to the folder of an application."""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.code.patterns import Names


class RouteFileKind(StrEnum):
    """What a route's file exports."""

    METHODS = "methods"
    """A handler for each HTTP method, under that method's name."""
    HANDLER = "handler"
    """By default, one handler for all methods, or for those that its code tests for."""
    PAGE = "page"
    """By default, a component, which is served for GET."""


class RouteFileRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One kind of file that is a route. Of the rules that fit a file, the first counts."""

    folder: Names
    """Where the routes start. Of several folders, only the first that exists counts."""
    below: str = ""
    """Limits the rule to one folder in there, which is a part of the path."""
    name: Names = ()
    """The file's name without its extension. By default any, and unless it is `index` it ends the path."""
    kind: RouteFileKind | None = None
    exports: dict[str, str] = {}
    """Further exports that are handlers, or objects of handlers, each with its HTTP method."""
    prefix: str = ""
    method_in_name: bool = False
    """Whether a name such as `boats.get.ts` ends with the HTTP method."""


class FileMiddlewareRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A file whose export runs before the routes."""

    file: Names
    """Without its extension."""
    export: Names
    matcher: str = ""
    """An export and its key, such as `config.matcher`, that may limit it to some paths."""


class FileRouting(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """How one framework turns files into routes."""

    package: str
    """An application is a folder whose package.json depends on this package."""
    config: Names = ()
    """Or one with a file of this name, in which the two keys below are looked for."""
    base_path_key: str = ""
    """Its value comes before every path."""
    extensions_key: str = ""
    """Its value replaces `extensions`."""
    extensions: tuple[str, ...]
    groups: Names = ()
    """The folders that add nothing to a path."""
    slots: Names = ()
    """Like `groups`, but their pages are parts of any other page at the same path."""
    private: Names = ()
    """The folders and files that are no routes."""
    adapters: Names = ()
    """The bare names of wrappers that only define a handler, and so are no guards."""
    files: tuple[RouteFileRule, ...]
    middleware: tuple[FileMiddlewareRule, ...] = ()
