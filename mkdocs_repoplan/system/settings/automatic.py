"""Names the keys of a library such as Viper as the environment variables that set them."""

from msgspec.structs import replace

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.settings.readings import CAPITALS, Reading
from mkdocs_repoplan.system.settings.rules import AutomaticVariables


def as_variables(
    code: SourceCode, family: str, rule: AutomaticVariables, readings: list[Reading]
) -> list[Reading]:
    """Return the readings under their variables' names, each with its key as an alias.

    A key stays as it is where the code leaves doubt, or where no shell could set its variable.
    """
    prefixes = {site.argument(0).text for site in code.calls(family, rule.prefix)}
    if not code.calls(family, rule.call) or len(prefixes) > 1 or None in prefixes:
        return readings
    prefix = "".join(f"{each}_" for each in prefixes if each)
    replacers = [made for site in code.calls(family, rule.replacer) for made in site.argument(0).made_by]
    texts = [each.text for each in replacers[0].arguments] if replacers else []
    found = []
    for reading in readings:
        name = (prefix + reading.name).upper()
        for old, new in zip(texts[::2], texts[1::2], strict=False):
            name = name.replace(old, new) if old and new is not None else name
        is_variable = name != reading.name and CAPITALS.fullmatch(name)
        found.append(replace(reading, name=name, aliases=(reading.name,)) if is_variable else reading)
    return found
