"""Reads the model's settings from `.pi-project-map.json`."""

import logging
from pathlib import Path

from msgspec import structs

from mkdocs_repoplan.config import LlmSettings, parse_settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.graph.words import squashed
from mkdocs_repoplan.repo.lenient_json import EmptyJson, parse_json

log = logging.getLogger(__name__)

_FILE = ".pi-project-map.json"
_KEYS = {
    "llmprovider": "provider",
    "llmmodel": "model",
    "llmbaseurl": "base_url",
    "llmconcurrency": "concurrency",
}
_OPENAI_MODEL = "gpt-4o-mini"


def with_map_file(settings: LlmSettings, root: Path) -> LlmSettings:
    """Lay the file at the repository's root, if there is one, over the settings."""
    file = root / _FILE
    if not file.is_file():
        return settings
    if not file.resolve().is_relative_to(root):
        raise SettingsError(f"{_FILE} is a link that leaves the repository. Put the file itself there.")
    try:
        # Pairs, so that a key which is given twice is seen.
        pairs = parse_json(file.read_bytes(), make_object=tuple)
    except EmptyJson:
        return settings
    except ValueError as error:
        raise SettingsError(f"{_FILE} is not JSON: {error}. Mend it or remove it.") from None
    if not isinstance(pairs, tuple):
        raise SettingsError(f'{_FILE} must hold an object, such as {{"llmModel": "NAME"}}.')
    given: dict[str, object] = {}
    for key, typed in pairs:
        value = typed.strip() if isinstance(typed, str) else typed
        if not (name := _KEYS.get(squashed(key.strip()))):
            log.info(
                "%s: `%s` is not used. Known: llmProvider, llmModel, llmBaseUrl, llmConcurrency.", _FILE, key
            )
        elif value not in (None, ""):
            parsed = parse_settings({"llm": {name: value}}, f"{_FILE}, `{key}`").llm
            if given.setdefault(name, getattr(parsed, name)) != getattr(parsed, name):
                raise SettingsError(f"{_FILE} gives `{key}` twice, with different values. Keep one.")
    return structs.replace(settings, **given)


def with_default_model(settings: LlmSettings) -> LlmSettings:
    """Choose a cheap model where OpenAI itself is asked for, and no model is named."""
    lacks_model = settings.provider == "openai" and not (settings.model or settings.base_url)
    return structs.replace(settings, model=_OPENAI_MODEL) if lacks_model else settings
