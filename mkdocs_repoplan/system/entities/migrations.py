"""Replays a repository's schemas and migrations, be they SQL or calls such as Rails' `create_table`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

import inflection

from mkdocs_repoplan.languages.lowering.terms import Span
from mkdocs_repoplan.system.code import contexts, patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import FunctionValue
from mkdocs_repoplan.system.entities import members
from mkdocs_repoplan.system.entities.rules import MigrationAction, MigrationRule, MigrationStep
from mkdocs_repoplan.system.model import Gap
from mkdocs_repoplan.system.rules import Framework
from mkdocs_repoplan.system.sql import SqlSchema, SqlScript, liquibase_scripts, schema_scripts
from mkdocs_repoplan.system.sql.dumps import drop_abandoned_tables
from mkdocs_repoplan.system.sql.embedded import embedded_scripts
from mkdocs_repoplan.system.sql.tables import SqlColumn, SqlConstraint, SqlTable

_OPENS_UNDOING = re.compile(r"\bdown(?:grade)?\b(?!['\"])")
_TESTS_ENGINE = re.compile(r"driver|dialect|adapter|sqlite|mysql|maria|postgres|pgsql|mssql", re.I)
_TABLE_BLOCKS = (MigrationAction.CREATE_TABLE, MigrationAction.ALTER_TABLE)
_MAX_HELPERS = 3
"""The functions that are followed from a migration, one inside the other."""


def replay_schema(code: SourceCode, frameworks: Sequence[Framework], generated: set[str]) -> SqlSchema:
    """Return the schema that all scripts and migrations leave behind.

    In the languages of `generated`, an ORM makes the migrations from its classes. Those are only history.
    """
    schema = SqlSchema()
    sql_files = schema_scripts(code.inventory)
    for script in sql_files:
        schema.apply(script)
    drop_abandoned_tables(schema, sql_files)
    for script in liquibase_scripts(code.inventory, schema.gaps):
        schema.apply(script)
    in_strings: dict[str, list[SqlScript]] = defaultdict(list)
    for script in embedded_scripts(code):
        if not (code.files[script.path].unit.family in generated and members.is_migration(script.path)):
            in_strings[script.path].append(script)
    for framework in frameworks:
        if (rule := framework.migrations) and framework.language not in generated:
            files = code.files_of(framework.language)
            migrations = [file for file in files if patterns.matches([file.path], rule.files)]
            scripts = {file: in_strings.pop(file.path, []) for file in migrations}
            if patterns.matches(code.inventory.files, rule.dumps):
                migrations = [file for file in files if patterns.matches([file.path], rule.dumps)]
            player = MigrationPlayer(rule, schema)
            for file in _in_order(migrations, rule):
                player.play(file, scripts.get(file, []))
            player.note_unplayed_tables(code, framework.language)
    for remaining in in_strings.values():
        for script in remaining:
            schema.apply(script)
    return schema


def _in_order(files: list[CodeFile], rule: MigrationRule) -> list[CodeFile]:
    """Sort migrations by the numbers in their names, or by what each says that it follows."""

    def by_number(file: CodeFile) -> tuple[int, str, str]:
        name = file.path.rpartition("/")[2]
        return len(name) - len(name.lstrip("0123456789")), name, file.path

    def texts(file: CodeFile, variable: str) -> list[str]:
        declared = file.code.declared_in(file, variable)
        return [text for item in declared.value.items for text in item.texts] if declared else []

    files = sorted(files, key=by_number)
    if not rule.follows:
        return files
    by_id = {id: file for file in files for id in texts(file, rule.revision)}
    before = {file: [by_id[id] for id in texts(file, rule.follows) if id in by_id] for file in files}
    try:
        return list(TopologicalSorter(before).static_order())
    except CycleError:
        return files


def _undoing_lines(file: CodeFile) -> set[int]:
    """Return the lines of the functions that take a migration back.

    Many have no name of their own, such as `exports.down = () => …`, so their first line decides.
    """
    lines: set[int] = set()
    for body in file.facts.bodies:
        place = file.place(body.span)
        opening = "".join(file.lines[place.start - 1 : place.start])
        if _OPENS_UNDOING.search(opening.partition("(")[0]):
            lines.update(range(place.start, place.end + 1))
    return lines


def _engine_branches(site: CallSite) -> Iterator[tuple[Span, bool]]:
    """Yield each test of the database engine around a call, and whether it holds there."""
    branch = site.fact.around.branch
    while branch is not None:
        fact = site.file.facts.branches[branch]
        if fact.test and not fact.label and _TESTS_ENGINE.search(site.file.source(fact.test.span)):
            yield fact.test.span, fact.holds
        branch = fact.outer


class MigrationPlayer:
    """Applies the calls of a migration to a schema."""

    def __init__(self, rule: MigrationRule, schema: SqlSchema) -> None:
        self.rule, self.schema, self.tables = rule, schema, schema.tables
        self._running: list[tuple[CodeFile, int | None]] = []
        self._played: set[CallSite] = set()

    def play(self, file: CodeFile, scripts: list[SqlScript]) -> None:
        """Run a file's calls and its SQL, from the top down."""
        events: list[tuple[int, CallSite | SqlScript]] = [(script.line, script) for script in scripts]
        events += [(site.place.start, site) for site in self._for_one_engine(file)]
        undoing = _undoing_lines(file)
        for line, event in sorted(events, key=lambda each: each[0]):
            if line in undoing:
                continue
            if isinstance(event, SqlScript):
                self.schema.apply(event)
            else:
                self._play_call(event)

    def _for_one_engine(self, file: CodeFile) -> list[CallSite]:
        """Return a file's calls. Of an `if` and its `else` on the engine, only the one with more steps runs.

        Both make the same change, and making it twice may drop a column that has just been renamed.
        """
        branches = {site: list(_engine_branches(site)) for site in file.code.sites_of(file)}
        steps = Counter(
            each for site, around in branches.items() if around and self._steps(site) for each in around
        )
        skipped = set()
        for test, _ in steps:
            if steps[test, True] and steps[test, False]:
                skipped.add((test, steps[test, True] < steps[test, False]))
        return [site for site, around in branches.items() if skipped.isdisjoint(around)]

    def _play_call(self, call: CallSite) -> None:
        """Run a step, or the function of the application to which a migration leaves its work."""
        if self._steps(call):
            self._played.add(call.written)
            for site in call.contexts(self._names_in):
                self._run(site)
        elif len(self._running) < _MAX_HELPERS:
            for function in call.targets:
                if not self._is_migration(function.file):
                    self._play_function(function, call)

    def _play_function(self, function: FunctionValue, call: CallSite) -> None:
        """Run a function's calls, with those in its callbacks."""
        file = function.file
        if function.body is None or (file, function.body) in self._running:
            return
        self._running.append((file, function.body))
        span, context = file.facts.bodies[function.body].span, contexts.entering(function, call)
        inside = [i for i, fact in enumerate(file.facts.sites) if span[:2] <= fact.span[:2] < span[2:]]
        for index in sorted(inside, key=lambda each: file.facts.sites[each].span[0]):
            self._play_call(CallSite(file, index, context))
        self._running.pop()

    def _is_migration(self, file: CodeFile) -> bool:
        return patterns.matches([file.path], self.rule.files)

    def note_unplayed_tables(self, code: SourceCode, family: str) -> None:
        """Add a gap for each table that code creates although no migration was seen to run that code."""
        creating = [step for step in self.rule.steps if step.does is MigrationAction.CREATE_TABLE]
        for step in creating:
            for site in code.sites_named(family, patterns.expanded(step.call)):
                if site in self._played or self._is_migration(site.file) or step not in self._steps(site):
                    continue
                name = site.pick(step.table)
                if name.text and not site.targets and not self._named(name):
                    reason = (
                        f"The table `{name.text}` is created here, but no migration was seen to run this."
                    )
                    self.schema.gaps.append(Gap(reason, site.place, "entity"))

    def _steps(self, site: CallSite) -> list[MigrationStep]:
        return [
            step
            for step in self.rule.steps
            if site.name in patterns.expanded(step.call)
            and (not step.only_if or site.keyword(step.only_if))
            and site.keyword(step.unless_false or ()).literals != [False]
            and (not step.receiver or site.receiver.matches(step.receiver))
        ]

    def _names_in(self, site: CallSite) -> list[Expression]:
        """Return the expressions that name a call's table and column, which may come from a loop."""
        calls = [site, *site.enclosing]
        found = [each.pick(step.table) for each in calls for step in self._steps(each)]
        return found + [site.pick(step.column) for step in self._steps(site)]

    def _run(self, site: CallSite, table: SqlTable | None = None) -> None:
        for step in self._steps(site):
            name = site.pick(step.table).text
            if step.does is MigrationAction.CREATE_TABLE:
                self._create(site, name)
            elif step.table:
                self._change(self.tables.get(name.split(".")) if name else None, site, step)
            else:
                self._change(table or self._table_around(site), site, step)

    def _create(self, site: CallSite, name: str | None) -> None:
        if name is None:
            self.schema.gaps.append(Gap("The name of this table could not be read.", site.place, "entity"))
            return
        table = self.tables.create(name.split("."), site.place)
        for column in (made for each in site.arguments[1:] for made in each.made_by):
            if site not in column.enclosing:  # It is written elsewhere, for several tables to share.
                self._run(column, table)

    def _table_around(self, site: CallSite) -> SqlTable | None:
        """Return the table of the block that a call stands in, or of the chain that it continues."""
        for each in [site, *site.enclosing]:
            for outer in [each, *each.receiver.made_by, *members.call_chain(each.receiver)]:
                for step in self._steps(outer) if outer is not site else ():
                    if step.does in _TABLE_BLOCKS and (table := self._named(outer.pick(step.table))):
                        return table
        return None

    def _named(self, name: Expression) -> SqlTable | None:
        return self.tables.get(name.text.split(".")) if name.text else None

    def _change(self, table: SqlTable | None, site: CallSite, step: MigrationStep) -> None:
        if table is None:
            return
        columns = _column_names(site, step)
        to = next((each.text for each in site.pick(step.to).items), None)
        match step.does:
            case MigrationAction.DROP_TABLE:
                self.tables.drop(table)
            case MigrationAction.RENAME_TABLE if to:
                self.tables.rename(table, to)
            case MigrationAction.ADD_COLUMN:
                for name in columns:
                    _add_column(table, name, site, step)
            case MigrationAction.RENAME_COLUMN if columns and to:
                table.rename_column(columns[0], to)
            case MigrationAction.DROP_COLUMN:
                for name in columns:
                    table.drop_column(name)
            case MigrationAction.ADD_FOREIGN_KEY:
                self._add_foreign_key(table, columns if step.column else self._columns_of(site), to, site)
            case MigrationAction.SET_ON_DELETE if to:
                for name in self._columns_of(site)[:1]:
                    for key in table.constraints:
                        if key.target and key.columns[0] is table.column(name):
                            key.cascades = to.lower() == "cascade"
            case MigrationAction.DROP_FOREIGN_KEY:
                for name in columns or [f"{inflection.singularize(to or '')}_id"]:
                    table.drop_constraint(name)
                    table.drop_constraint(_key_name(table, [name]))

    def _columns_of(self, reference: CallSite) -> list[str]:
        """Return the columns of a foreign key that names none, such as those of the call around it."""
        for outer in reference.enclosing[:1]:
            for step in self._steps(outer):
                if step.does is MigrationAction.ADD_COLUMN and outer.argument(-1).functions:
                    return _column_names(outer, step)
        return _columns_before(reference)

    def _add_foreign_key(self, table: SqlTable, names: list[str], to: str | None, site: CallSite) -> None:
        """Add a key. Where the column or the target is left out, it is named after the other."""
        names = names or [f"{inflection.singularize(to or '')}_id"]
        target = (to or inflection.pluralize(names[0].removesuffix("_id"))).split(".")
        referred = self.tables.get(target[:-1] or target) or self.tables.get(target)  # `users.id` or `users`.
        columns = [column for name in names if (column := table.column(name))]
        if columns and referred:
            label = _key_name(table, names)
            table.drop_constraint(label)
            table.constraints.append(SqlConstraint(label, columns, site.place, [referred.name], referred))


def _key_name(table: SqlTable, columns: list[str]) -> str:
    """Return the name that Laravel and Knex give to a foreign key."""
    return "_".join([table.name, *columns, "foreign"])


def _column_names(site: CallSite, step: MigrationStep) -> list[str]:
    given = [site.pick(step.column)]
    if step.variadic and step.column:
        given = site.arguments[step.column.argument :]
    names = [name for each in given for item in each.items if (name := _column_name(item))]
    if any("{}" in pattern for pattern in step.columns):
        return [pattern.replace("{}", name) for name in names for pattern in step.columns]
    return names or list(step.columns)


def _column_name(argument: Expression) -> str | None:
    """Return a column's name, which may be given by the class that it refers to."""
    return next((f"{inflection.underscore(cls.name)}_id" for cls in argument.classes), argument.text)


def _columns_before(site: CallSite) -> list[str]:
    """Return the columns of `column("a").references("t")`, or of `Column("a", ForeignKey("t"))`."""
    chain = list(members.call_chain(site.receiver))
    first = chain[-1:] or [each for each in site.enclosing[:1] if not each.argument(-1).functions]
    return [name for each in first for item in each.argument(0).items if (name := _column_name(item))]


def _add_column(table: SqlTable, name: str, site: CallSite, step: MigrationStep) -> None:
    if isinstance(step.type, Selector):
        written = site.pick(step.type)
        type_name = written.text or written.last_name
    else:
        type_name = step.type or site.name
    if (column := table.column(name)) is None:
        table.columns.append(column := SqlColumn(name, type_name, site.place))
    column.type, column.place = type_name, site.place
    column.states = list(members.states_of(site.pick(step.states)))
