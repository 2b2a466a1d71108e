"""The page on what an operator can set."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Heading, Sample, Section
from mkdocs_repoplan.pages.system.cells import first_few, sources_of
from mkdocs_repoplan.pages.system.gaps import gap_notice
from mkdocs_repoplan.pages.system.groups import by_subject
from mkdocs_repoplan.pages.system.settings import is_always_required, settings_table
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.repo.secrets.files import is_sample_environment
from mkdocs_repoplan.system.model import Place, Setting

_MAX_REQUIRED = 20
_MAX_HEADER_LINES = 20
_MIN_HEADER_WORDS = 8
_ASSIGNMENT = re.compile(r"#+ ?(export )?\w+=")
_SMALLEST_CLASS = 3
"""A settings class with fewer settings left gets no section of its own."""


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the settings that are required, and then a table for each subject."""
    settings, wording = context.analysis.system.settings, context.wording
    sections = _sample_header(context)
    subjects = _subjects(settings, context)
    if len(subjects) > 1 and (required := [each for each in settings if is_always_required(each, context)]):
        names = first_few([cite_place(each.place, each.name) for each in required], _MAX_REQUIRED, context)
        lead = wording.paragraph("configuration.must_be_set", count=len(required), names=names)
        sections.append(Section("required", None, (lead,), sources_of(each.place for each in required)))
    for title, members in subjects.items():
        blocks = settings_table(members, context, with_features=True)
        places = [each.place for each in members]
        places += [each.description_place for each in members if each.description_place]
        heading = Heading(title) if len(subjects) > 1 else None
        sections.append(Section(f"settings:{title}", heading, blocks, sources_of(places)))
    return sections + gap_notice(["setting"], (setting.place for setting in settings), context)


def _sample_header(context: PageContext) -> list[Section]:
    """Quote the comment that opens a file such as `.env.example`, which says how settings are given."""
    paths = sorted(
        filter(is_sample_environment, context.inventory.files), key=lambda path: (path.count("/"), path)
    )
    lines = source_lines(context.inventory, paths[0]) if paths else []
    header = list(takewhile(lambda line: line.startswith("#") and not _ASSIGNMENT.match(line), lines))
    # A comment right above a variable describes only that.
    is_apart = not "".join(lines[len(header) : len(header) + 1]).strip()
    if len(header) > _MAX_HEADER_LINES:
        breaks = [number for number, line in enumerate(header[:_MAX_HEADER_LINES]) if not line.strip("# ")]
        header = header[: max(breaks, default=0)]
    if not is_apart or len(re.findall(r"\w+", " ".join(header))) < _MIN_HEADER_WORDS:
        return []
    place = Place(paths[0], 1, len(header))
    lead = context.wording.paragraph("configuration.sample", file=cite_place(place, place.path))
    return [Section("sample", None, (lead, Sample("\n".join(header))), (cite_place(place),))]


def _subjects(settings: Sequence[Setting], context: PageContext) -> dict[str, list[Setting]]:
    """Group settings by how their names begin, and those that are left over by their settings class."""
    subjects: dict[str, list[Setting]] = defaultdict(list)
    left_over = []
    for group in by_subject(settings):
        if group.is_rest:
            left_over += group.items
        else:
            separator = max(each.name[len(group.prefix) :][:1] for each in group.items)
            title = context.wording.text("configuration.subject", prefix=group.prefix + separator)
            subjects[title] += group.items
    owners = Counter(setting.owner for setting in left_over if setting.owner)
    for setting in left_over:
        if owners[setting.owner] >= _SMALLEST_CLASS:
            subjects[setting.owner].append(setting)
    for setting in left_over:
        if owners[setting.owner] < _SMALLEST_CLASS:
            subjects[context.wording.text("configuration.rest")].append(setting)
    return subjects
