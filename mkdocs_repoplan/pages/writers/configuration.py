"""The page on what an operator can set."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Code, Heading, Line, Section
from mkdocs_repoplan.pages.sections import make_table, opening_paragraph
from mkdocs_repoplan.pages.system.cells import cite_within, code_cell, first_few, joined, sources_of
from mkdocs_repoplan.pages.system.gaps import gap_notice
from mkdocs_repoplan.pages.system.groups import by_subject
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.system.model import Place, Setting

_MAX_READERS = 3
_MAX_REQUIRED = 20
_SMALLEST_CLASS = 3
"""A settings class with fewer settings left gets no section of its own."""


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the settings that are required, and then a table for each subject."""
    settings, wording = context.analysis.system.settings, context.wording
    sections = gap_notice(["setting"], (setting.place for setting in settings), context)
    subjects = _subjects(settings, context)
    if len(subjects) > 1 and (required := [setting for setting in settings if setting.required]):
        names = first_few([cite_place(each.place, each.name) for each in required], _MAX_REQUIRED, context)
        lead = wording.paragraph("configuration.must_be_set", count=len(required), names=names)
        sections.append(Section("required", None, (lead,), sources_of(each.place for each in required)))
    for title, members in subjects.items():
        rows = [
            ((cite_place(each.place, each.name),), _default(each, context), _meaning(each, context))
            for each in members
        ]
        table = make_table(wording.columns("configuration"), rows)
        places = [each.place for each in members]
        places += [each.description_place for each in members if each.description_place]
        heading = Heading(title) if len(subjects) > 1 else None
        sections.append(Section(f"settings:{title}", heading, (table,), sources_of(places)))
    return sections


def _subjects(settings: Sequence[Setting], context: PageContext) -> dict[str, list[Setting]]:
    """Group settings by how their names begin, and those that are left over by their settings class."""
    subjects: dict[str, list[Setting]] = defaultdict(list)
    left_over = []
    for group in by_subject(settings):
        if group.is_rest:
            left_over += group.items
        else:
            subjects[context.wording.text("configuration.subject", prefix=group.prefix)] = group.items
    owners = Counter(setting.owner for setting in left_over if setting.owner)
    for setting in left_over:
        if owners[setting.owner] >= _SMALLEST_CLASS:
            subjects[setting.owner].append(setting)
    for setting in left_over:
        if owners[setting.owner] < _SMALLEST_CLASS:
            subjects[context.wording.text("configuration.rest")].append(setting)
    return subjects


def _default(setting: Setting, context: PageContext) -> Line:
    """Return the default or that there must be a value, and any other default that some code uses."""
    wording = context.wording
    if setting.required:
        phrases = [wording.line("configuration.required")]
    else:
        phrases = [_value(setting.default, setting.place, context)]
    told = {None, setting.default}
    for read in setting.other_reads:
        if read.default in told:
            continue
        told.add(read.default)
        default = _value(read.default, read.place, context)
        if condition := code_cell(read.condition, read.place):
            phrases.append(
                wording.line("configuration.other_default_if", default=default, condition=condition)
            )
        else:
            reader = cite_within(read.place, context)
            phrases.append(wording.line("configuration.other_default", default=default, reader=reader))
    return joined(phrases, "; ")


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
    if not setting.description:
        places = [setting.place, *(read.place for read in setting.other_reads)]
        readers = {cited.label: cited for cited in (cite_within(place, context) for place in places)}
        names = first_few(list(readers.values()), _MAX_READERS, context)
        phrases.append(wording.line("configuration.readers", names=names))
    return joined(phrases)
