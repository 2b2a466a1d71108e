"""Reads the rule files that a user names in the `rules` setting.

They have the schema of ours, without `hooks`: a user's rules are data, and run no code. A mistake is reported
with its file, its line and what to do about it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
import yaml
from msgspec import inspect

from mkdocs_repoplan.config import spelling_hint
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.repo.tasks.yaml_nodes import load_yaml
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.rules import Framework, bundled_frameworks
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

VERSION = 1
MAX_BYTES = 200_000
MAX_ALTERNATIVES = 1000
"""The names that the braces of one pattern may stand for."""

_PATH_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")
_PLAIN_WORDS = {
    "`array`": "a list",
    "`object`": "a mapping",
    "`object | null`": "a mapping",
    "`bool`": "true or false",
    "`str`": "text",
    "`str | null`": "text",
    "`str | array`": "a name or a list of names",
    "`int`": "a number",
    "`int | null`": "a number",
    "`null`": "nothing",
    "Object missing required field": "It needs",
}


def read_rule_file(file: Path) -> Framework:
    """Return the rules in a user's file, or raise a `SettingsError` that says what is wrong with them."""
    document, values = _load(file)
    version = values.pop("version", VERSION)
    if str(version) != str(VERSION):
        advice = f"This release reads version {VERSION} of rule files. Upgrade mkdocs-repoplan."
        raise _mistake(document["version"], advice)
    if "hooks" in values:
        raise _mistake(document["hooks"], "Your own rules cannot have `hooks`, which run code. Remove them.")
    schema = inspect.type_info(Framework)
    for key, value in document.fields.items():
        if key not in ("version", "examples"):
            _check_keys(key, value, [schema])
    try:
        framework = msgspec.convert(values, Framework)
    except msgspec.ValidationError as error:
        raise _wrong_type(document, error) from None
    return msgspec.structs.replace(framework, language=_family(framework.language, document["language"]))


def _load(file: Path) -> tuple[YamlValue, dict[str, object]]:
    """Return a file's content twice: with the lines of its values, and as plain data."""
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"it has more than {MAX_BYTES:,} bytes")
        text = decode(file.read_bytes())
        documents = yaml_documents(text, str(file))
        values = load_yaml(text)
    except (OSError, ValueError, yaml.YAMLError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise SettingsError(f"{file} cannot be read as rules: {cause}. Mend it, or take it out.") from None
    if not isinstance(values, dict):
        raise SettingsError(f"{file} holds no rules. Start it with a `name` and a `language`.")
    return documents[0], {key: value for key, value in values.items() if value is not None}


def _check_keys(key: str, value: YamlValue, holders: list[inspect.Type]) -> None:
    """Refuse a key that none of the types around it has, with the nearest that one has. Go on inside it."""
    known = {
        field.name: field.type
        for holder in holders
        if isinstance(holder, inspect.StructType)
        for field in holder.fields
    }
    if known and key not in known:
        raise _mistake(value, f"There is no key `{key}` here. {spelling_hint(key.lower(), list(known))}")
    options = list(_options(known[key])) if known else []
    choices = [choice for option in options for choice in _choices(option)]
    takes_any_text = any(isinstance(option, inspect.StrType) for option in options)
    for item in value.items:
        if choices and not takes_any_text and item.text and item.text not in choices:
            raise _mistake(
                item, f"`{key}` cannot be `{item.text}`. {spelling_hint(item.text.lower(), choices)}"
            )
        if patterns.count_alternatives(item.text) > MAX_ALTERNATIVES:
            advice = f"The braces here stand for more than {MAX_ALTERNATIVES:,} names. Use `*` instead."
            raise _mistake(item, advice)
        for inner_key, inner in item.fields.items():
            _check_keys(inner_key, inner, options)


def _options(expected: inspect.Type) -> Iterator[inspect.Type]:
    """Yield the types that a value, or an item of it, may have."""
    if isinstance(expected, inspect.UnionType):
        for each in expected.types:
            yield from _options(each)
    elif isinstance(expected, inspect.VarTupleType):
        yield from _options(expected.item_type)
    else:
        yield expected


def _choices(expected: inspect.Type) -> list[str]:
    if isinstance(expected, inspect.EnumType):
        return [str(member.value) for member in expected.cls]
    return [str(each) for each in expected.values] if isinstance(expected, inspect.LiteralType) else []


def _family(language: str, written: YamlValue) -> str:
    """Return the family of a language, so that `JavaScript` and `typescript` mean the same."""
    if found := language_named(language.lower()):
        return found.family
    families = sorted({framework.language for framework in bundled_frameworks()})
    if language.lower() in families:
        return language.lower()
    raise _mistake(
        written, f"Rules cannot be applied to `{language}`. {spelling_hint(language.lower(), families)}"
    )


def _wrong_type(document: YamlValue, error: msgspec.ValidationError) -> SettingsError:
    cause, _, path = str(error).partition(" - at `$")
    value = document
    for key, index in _PATH_STEP.findall(path):
        inner = value.fields.get(key) if key else next(iter(value.items[int(index) :]), None)
        value = inner if inner is not None else value
    for theirs, ours in _PLAIN_WORDS.items():
        cause = cause.replace(theirs, ours)
    where = f"`{path.strip('.`')}`: " if path else ""
    return _mistake(value, f"{where}{cause}.")


def _mistake(value: YamlValue, advice: str) -> SettingsError:
    return SettingsError(f"{value.path}:{value.place.start}: {advice}")
