"""Parses the YAML of a mkdocs.yml, and evaluates no tag unasked."""

import re
from pathlib import Path

import yaml
from yaml_env_tag import construct_env_tag  # type: ignore[import-untyped]

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.site_config.mkdocs_tags import Tagged
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.repo.yaml_limits import check_limits

_MAX_BYTES = 1_000_000
# Text that is copied from a web page has them. YAML takes one for a letter.
_NO_BREAK_SPACE = re.compile(r"^[ -]*(?:[\w-]+:)?\xa0", re.M)


class PlainLoader(yaml.SafeLoader):
    """Reads past every tag that MkDocs would evaluate."""


PlainLoader.add_constructor(None, lambda _, node: Tagged(node.tag, node))


def evaluate_variable(tagged: Tagged) -> object:
    """Return what MkDocs makes of an `!ENV` tag."""
    loader = PlainLoader("")
    loader.deep_construct = True
    try:
        return construct_env_tag(loader, tagged.node)
    except (yaml.YAMLError, ValueError):
        raise SettingsError(f"`!ENV {tagged.variables()[0]}` gives no value that YAML can read.") from None


def load_values(path: Path) -> dict[object, object]:
    """Parse one file, or raise a `SettingsError` that says what is wrong with it and where."""
    if path.stat().st_size > _MAX_BYTES:
        raise SettingsError(f"{path} is larger than 1 MB. Name a smaller configuration with -f.")
    content = path.read_bytes()
    try:
        check_limits(yaml.parse(content, PlainLoader))
        values = yaml.load(content, PlainLoader)
    except yaml.MarkedYAMLError as error:
        _refuse_no_break_spaces(path, content)
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise SettingsError(f"{path}{line}: this is not valid YAML: {cause}.") from None
    except yaml.reader.ReaderError as error:
        raise SettingsError(f"{path}: {error.reason} at byte {error.position}. Save it as UTF-8.") from None
    except (ValueError, OverflowError, LookupError, AttributeError) as error:  # PyYAML lets these through.
        raise SettingsError(f"{path}: this YAML cannot be read: {error}.") from None
    if not isinstance(values, dict) or any(isinstance(key, str) and "\xa0" in key for key in values):
        _refuse_no_break_spaces(path, content)
    if not isinstance(values, dict | None):
        raise SettingsError(f"{path} must hold `key: value` lines, such as `site_name: My project`.")
    return values or {}


def _refuse_no_break_spaces(path: Path, content: bytes) -> None:
    """Stop if a no-break space indents a line or follows a key, which YAML's own errors never explain."""
    text = decode(content)
    if found := _NO_BREAK_SPACE.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise SettingsError(f"{path}:{line}: this line has a no-break space. Type a plain space instead.")
