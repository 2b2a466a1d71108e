"""The settings, declared once for every host.

Each field's description also goes into `schema.json`, which editors use. `parse_settings` forgives the forms
that people type (`Publish-Source`, one text for a list, a number for a text), and explains the rest.
"""

import datetime
import difflib
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.inspect import (
    LiteralType,
    Metadata,
    StrType,
    StructType,
    Type,
    UnionType,
    VarTupleType,
    type_info,
)

from mkdocs_repoplan.errors import SettingsError

KEEPING_BACK = ("repo", "exclude", "hide", "publish_source")
"""The settings that decide what stays unpublished. A reader that cannot tell their values must stop."""


class PageSetting(Struct, frozen=True, forbid_unknown_fields=True):
    """A page that the user asks for. It claims its slug, its files and its symbols."""

    slug: Annotated[str, Meta(description="The page's name in its URL.")]
    title: Annotated[str, Meta(description="The page's heading and its name in the navigation.")] = ""
    purpose: Annotated[str, Meta(description="A sentence that opens the page.")] = ""
    files: Annotated[tuple[str, ...], Meta(description="The files and folders that the page covers.")] = ()
    parent: Annotated[str | None, Meta(description="The slug of the page to nest it under.")] = None
    symbols: Annotated[
        tuple[str, ...], Meta(description="Classes and functions that it covers, apart from their files.")
    ] = ()
    questions: Annotated[
        tuple[str, ...], Meta(description="What the page must answer if a model writes it.")
    ] = ()


class LlmSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Which model to ask, how much it may cost, and how it should write."""

    provider: Annotated[
        Literal["openai", "anthropic", "claude", "codex", "pi", "command"] | None,
        Meta(description="The kind of server or program. Default: `command` if there is one, else `openai`."),
    ] = None
    model: Annotated[str | None, Meta(description="The model's name, as the provider spells it.")] = None
    base_url: Annotated[str | None, Meta(description="The server's address, if not the provider's own.")] = (
        None
    )
    api_key_env: Annotated[str | None, Meta(description="The environment variable that holds the key.")] = (
        None
    )
    command: Annotated[
        tuple[str, ...], Meta(description="A program that reads a prompt on stdin and prints the reply.")
    ] = ()
    concurrency: Annotated[int, Meta(ge=1, le=64, description="How many calls run at once.")] = 4
    timeout: Annotated[float, Meta(gt=0, le=86_400, description="The seconds to wait for one reply.")] = 600
    max_input_tokens: Annotated[int, Meta(ge=500, description="The size of the largest prompt.")] = 24_000
    max_calls: Annotated[Annotated[int, Meta(ge=0)] | None, Meta(description="A cap on one run's calls.")] = (
        None
    )
    max_tokens: Annotated[
        Annotated[int, Meta(ge=0)] | None, Meta(description="A cap on one run's tokens, in and out.")
    ] = None
    language: Annotated[str, Meta(description="The language that the model writes in.")] = "English"
    audience: Annotated[str, Meta(description="Whom the model writes for.")] = (
        "developers who are new to the code"
    )
    instructions: Annotated[str, Meta(description="Further instructions for the model.")] = ""
    verify: Annotated[bool, Meta(description="Whether a second pass judges each claim by its evidence.")] = (
        True
    )
    on_serve: Annotated[
        bool, Meta(description="Whether serving may call the model. Its answers go to the cache only.")
    ] = False


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """What may stand under `repoplan:` in mkdocs.yml."""

    repo: Annotated[
        str | None,
        Meta(description="The folder to document, relative to this file. Default: the git root around it."),
    ] = None
    section: Annotated[str, Meta(description="The wiki's title in the navigation.")] = "Wiki"
    exclude: Annotated[tuple[str, ...], Meta(description="Files to leave out, in gitignore syntax.")] = ()
    hide: Annotated[tuple[str, ...], Meta(description="The slugs of pages to leave out.")] = ()
    pages: Annotated[
        tuple[PageSetting, ...], Meta(description="Pages of your choice. The planner covers the rest.")
    ] = ()
    templates: Annotated[
        str | None, Meta(description="A folder of templates that override ours, relative to this file.")
    ] = None
    rules: Annotated[
        tuple[str, ...], Meta(description="Rule files for your own frameworks, relative to this file.")
    ] = ()
    publish_source: Annotated[
        bool, Meta(description="Whether the site may hold source text: previews, source pages and samples.")
    ] = True
    search: Annotated[bool, Meta(description="Whether the site's search finds the wiki.")] = True
    llms_txt: Annotated[
        bool, Meta(description="Whether the site gets llms.txt and a Markdown copy of each page.")
    ] = True
    write_state: Annotated[bool, Meta(description="Whether a build may write the plan to .repoplan/.")] = True
    llm: Annotated[LlmSettings, Meta(description="The model that plans and explains. Default: none.")] = (
        LlmSettings()
    )
    forge_url: Annotated[
        str | None,
        Meta(description="The repository that citations link to. Default: the remote that has the commit."),
    ] = None
    forge_kind: Annotated[
        Literal["github", "gitlab", "bitbucket", "forgejo", "gitea"] | None,
        Meta(description="What a forge on your own server runs, if its host's name does not say."),
    ] = None


def parse_settings(raw: object, where: str) -> Settings:
    """Check the settings as a user typed them. `where` names their file in errors."""
    try:
        return msgspec.convert(_tidy(raw or {}, type_info(Settings), "repoplan"), Settings, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        for theirs, ours in (("`array`", "a list"), ("`object`", "a mapping"), ("`bool`", "true or false")):
            cause = cause.replace(theirs, ours)
        cause = cause.replace("`str`", "text").replace("`str | null`", "text")
        raise SettingsError(f"{where}: `repoplan{place.rstrip('`')}`: {cause}.") from None
    except SettingsError as error:
        raise SettingsError(f"{where}: {error}") from None


def _tidy(value: object, expected: Type, place: str) -> object:
    """Turn the forms that people type into the declared ones. What is plainly wrong is left for msgspec to
    report.

    `place` is the value's dotted path, such as `repoplan.pages[0].slug`, for errors.
    """
    match expected:
        case Metadata(type=inner) | UnionType(types=(inner, _)):
            return _tidy(value, inner, place)
        case StructType() if isinstance(value, Mapping):
            return _tidy_fields(value, expected, place)
        case VarTupleType(item_type=inner):
            items = enumerate(_as_list(value))
            return [_tidy(item, inner, f"{place}[{n}]") for n, item in items if item is not None]
        case LiteralType(values=choices):
            if (choice := _text(value, place).strip().lower()) not in choices:
                names = [str(name) for name in choices]
                raise SettingsError(f"`{place}` cannot be `{value}`. {spelling_hint(choice, names)}")
            return choice
        case StrType() if isinstance(value, bool):
            raise SettingsError(f"`{place}` must be text, but reads as {value}. Put it in quotes.")
        case StrType() if isinstance(value, int | float | datetime.date):
            return _text(value, place)
    return value


def _as_list(value: object) -> Sequence[object]:
    """Read a single value as a list of one, and a text as its lines, like MkDocs' `exclude_docs`."""
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str):
        return [line for line in value.splitlines() if line]
    return [value]


def _text(value: object, place: str) -> str:
    """Return a scalar as text. `place` is its dotted path, for the error."""
    try:
        return str(value)
    except ValueError:  # Python reads a hexadecimal number of any length, but will not print it.
        raise SettingsError(f"`{place}` holds too long a number. If it is text, put it in quotes.") from None


def _tidy_fields(values: Mapping[object, object], record: StructType, place: str) -> dict[str, object]:
    """Tidy a mapping: normalise its keys' spelling, drop blank values, and refuse unknown or missing keys."""
    types = {field.name: field.type for field in record.fields}
    tidied: dict[str, object] = {}
    for key, value in values.items():
        name = _text(key, place).lower().replace("-", "_")
        if name not in types:
            raise SettingsError(
                f"`{place}` has no setting `{key}`. {_misplaced_hint(name) or spelling_hint(name, types)}"
            )
        if name in tidied:
            raise SettingsError(f"`{place}.{name}` is set twice. Remove one of them.")
        if value is not None and value != "":
            tidied[name] = _tidy(value, types[name], f"{place}.{name}")
    for field in record.fields:
        if field.required and field.name not in tidied:
            raise SettingsError(f"`{place}` has no `{field.name}`. Add one.")
    return tidied


def _misplaced_hint(name: str) -> str | None:
    """Return a hint for a key that is spelt right but stands at the wrong level, if it is one."""
    for record, place in (
        (Settings, "repoplan"),
        (LlmSettings, "repoplan.llm"),
        (PageSetting, "repoplan.pages"),
    ):
        if name in record.__struct_fields__:
            return f"Did you mean to put it under `{place}`?"
    return None


def spelling_hint(typed: str, names: Collection[str]) -> str:
    """Suggest the closest of the valid names, or else list them all."""
    close = difflib.get_close_matches(typed, names, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(names)}."
