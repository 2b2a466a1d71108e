"""A table of settings: the name that an operator types, its default, and the authors' description."""

from collections.abc import Iterable

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Citation, Code, Line, Table
from mkdocs_repoplan.pages.sections import make_table, opening_paragraph
from mkdocs_repoplan.pages.system.cells import cite_within, code_cell, first_few, joined
from mkdocs_repoplan.system.model import Place, Setting, SettingRead

_MAX_READERS = 3


def settings_table(settings: Iterable[Setting], context: PageContext) -> Table:
    """Return a row for each setting."""
    rows = [
        ((cite_place(each.place, each.name),), _default(each, context), _meaning(each, context))
        for each in settings
    ]
    return make_table(context.wording.columns("configuration"), rows)


def _default(setting: Setting, context: PageContext) -> Line:
    """Return the default or that there must be a value, and any other default that some code uses."""
    wording = context.wording
    if setting.required:
        phrases = [wording.line("configuration.required")]
    else:
        phrases = [_value(setting.default, setting.place, context)]
    by_default: dict[str | None, list[SettingRead]] = {}
    for read in setting.other_reads:
        if _canonical(read.default) not in (None, _canonical(setting.default)):
            by_default.setdefault(_canonical(read.default), []).append(read)
    for reads in by_default.values():
        # Naming only one of the conditions under which a value holds would deny the others.
        plain = [read for read in reads if not read.condition]
        for read in plain[:1] or {read.condition: read for read in reads}.values():
            phrases.append(_other_default(read, context))
    return joined(phrases, "; ")


def _other_default(read: SettingRead, context: PageContext) -> Line:
    default = _value(read.default, read.place, context)
    if condition := code_cell(read.condition, read.place):
        return context.wording.line("configuration.other_default_if", default=default, condition=condition)
    reader = cite_within(read.place, context)
    return context.wording.line("configuration.other_default", default=default, reader=reader)


def _canonical(default: str | None) -> str | None:
    """Return a default so that `False` and `false` are the same."""
    return default.lower() if default in ("True", "False") else default


def _value(default: str | None, place: Place, context: PageContext) -> Line:
    return context.wording.line("configuration.empty") if default == "" else code_cell(default, place)


def _meaning(setting: Setting, context: PageContext) -> Line:
    """Return the authors' description or, failing that, the code that reads the setting."""
    wording = context.wording
    phrases = [opening_paragraph(setting.description, (setting.description_place or setting.place).path)]
    if setting.aliases:
        phrases.append(
            wording.line("configuration.aliases", names=wording.listed(map(Code, setting.aliases)))
        )
    if not setting.description and (readers := _readers(setting, context)):
        phrases.append(wording.line("configuration.readers", names=first_few(readers, _MAX_READERS, context)))
    return joined(phrases)


def _readers(setting: Setting, context: PageContext) -> list[Citation]:
    """Return the code that reads a setting. A configuration file or a settings class only declares it."""
    readers: dict[str, Citation] = {}
    for place in setting.place, *(read.place for read in setting.other_reads):
        cited = cite_within(place, context)
        if place.path in context.graph.symbols and cited.label != setting.owner:
            readers.setdefault(cited.label, cited)
    return list(readers.values())
