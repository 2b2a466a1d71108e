"""Reads schedules that are written as data: maps in the code, and YAML files."""

from collections.abc import Iterator

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.contexts import Context
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.written_terms import written_terms
from mkdocs_repoplan.system.jobs.arguments import written_value
from mkdocs_repoplan.system.jobs.registry import HandlerRegistry
from mkdocs_repoplan.system.jobs.rules import ScheduleTable
from mkdocs_repoplan.system.model import UNKNOWN, EntryKind, Gap, Place
from mkdocs_repoplan.system.routes.defaults import texts_by_default
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

_MAX_YAML_DEPTH = 4
"""An environment, a section or two, and the job."""


def add_schedules(registry: HandlerRegistry, framework: str, table: ScheduleTable) -> None:
    """Give each job that a table names its schedule. One that nothing declares becomes a job."""
    rows = _rows_in_files(registry, table) if table.files else _rows_in_code(registry, table)
    for name, schedule, place in rows:
        if not name or UNKNOWN in name:
            registry.findings.gaps.append(Gap("What this job runs could not be read.", place, EntryKind.JOB))
            continue
        for job in registry.find_or_add_jobs(name, place, framework):
            job.schedules.append(schedule)


def _rows_in_code(registry: HandlerRegistry, table: ScheduleTable) -> Iterator[tuple[str, str, Place]]:
    for file in registry.code.files_of(registry.family):
        for written in written_terms(file.facts):
            if type(written) is not terms.MapTerm:
                continue
            keys = {key.value: value for key, value in written.pairs if type(key) is terms.LiteralTerm}
            job, schedule = (
                Expression(file, next((keys[key] for key in patterns.each(names) if key in keys), None))
                for names in (table.job, table.schedule)
            )
            if job and schedule:
                for name, context in _names(job):
                    yield name, _schedule(Expression(file, schedule.term, context)), file.place(written.span)


def _names(job: Expression) -> list[tuple[str, Context | None]]:
    """Return each name that an expression may be, with its context: `row["task"]` has one for each row."""
    results = [each.result for each in job.site.contexts(lambda s: [s.result])] if job.site else [job]
    return [(text, each.context) for each in results for text in each.texts or [""]]


def _schedule(written: Expression) -> str:
    """Return a schedule. For `crontab(minute, hour)` after `minute, hour = text.split()`, it is the text."""
    site = written.site
    given = [*site.arguments, *site.keywords.values()] if site else []
    parts = [origin for each in given for origin in each.origins]
    wholes = [each.part(each.term.of) for each in parts if type(each.term) is terms.PartTerm]
    split = wholes[0].site if len(wholes) == len(parts) and len({each.site for each in wholes}) == 1 else None
    texts = texts_by_default(split.receiver) if split and split.name == "split" else []
    return texts[0] if len(texts) == 1 and UNKNOWN not in texts[0] else written_value(written)


def _rows_in_files(registry: HandlerRegistry, table: ScheduleTable) -> Iterator[tuple[str, str, Place]]:
    inventory = registry.code.inventory
    for path in inventory.files:
        if not patterns.matches([path], table.files):
            continue
        try:
            documents = yaml_documents(inventory.text(path), path)
        except ValueError:
            reason = "This file of schedules is not valid YAML."
            registry.findings.gaps.append(Gap(reason, Place(path, 1, 1), EntryKind.JOB))
            continue
        for document in documents:
            yield from _rows_under("", document, table, _MAX_YAML_DEPTH)


def _rows_under(
    key: str, value: YamlValue, table: ScheduleTable, depth: int
) -> Iterator[tuple[str, str, Place]]:
    fields = {name.removeprefix(":"): each for name, each in value.fields.items()}
    for name in patterns.each(table.schedule):
        if when := next((each.text for each in fields[name].items[:1]), "") if name in fields else "":
            job = next((fields[each].text for each in patterns.each(table.job) if each in fields), key)
            yield job, f"every {when}" if name == "every" else when, value.place
            return
    inside = [("", each) for each in value.items] if value.is_list else [*fields.items()]
    for name, each in inside if depth else ():
        if name not in ("test", "development"):
            yield from _rows_under(name, each, table, depth - 1)
