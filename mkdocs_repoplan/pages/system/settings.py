"""A table of settings: the name that an operator types, its default, and the authors' description."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.pages.citations import cite_place
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Code, Line, PageLink
from mkdocs_repoplan.pages.sections import opening_paragraph, table_and_bare_names
from mkdocs_repoplan.pages.system.cells import cite_within, code_cell, first_few, joined
from mkdocs_repoplan.planning.model import PageKind
from mkdocs_repoplan.repo.model import source_lines
from mkdocs_repoplan.system.model import Place, Setting, SettingRead
from mkdocs_repoplan.system.settings.samples import sample_variables

_MAX_USERS = 3
_FRAGMENT = re.compile(r"(or|and|but|else)\b|[a-z][^.]*:$")
"""A comment that only continues the one before it."""
_STATED_DEFAULT = re.compile(
    r" ?\([Dd]efault(s to| is|:)[^()]*\)"
    r"|(^|(?<=\.) )(The d|It d|D)efault(s to| value is| is|:) .*?(\.(?= |$)|$)"
)
_IF_LINE = re.compile(r"(?:\} )?(?:else if|elif|elsif|if) (?:\((.*)\) \{|(.*?)(?::| \{))")
_OPERATOR = re.compile(r" (and|or|in|&&|\|\||[=!]==?|[<>]=?) ")


def settings_table(
    settings: Iterable[Setting], context: PageContext, *, with_features: bool = False
) -> tuple[Block, ...]:
    """Return a row for each setting. `with_features` links an undescribed one to the pages that use it."""
    wording = context.wording
    rows = []
    tuned: dict[str, list[Line]] = defaultdict(list)
    for setting in settings:
        name, default = (cite_place(setting.place, setting.name),), _default(setting, context)
        meaning = _meaning(setting, context, with_features=with_features)
        if default and not meaning and _only_tunes_a_library(setting, context):
            tuned[setting.place.path].append(wording.line("configuration.set_to", name=name, value=default))
        else:
            rows.append((name, default, meaning))
    lines = [
        wording.paragraph(
            "configuration.tuned", file=Code(posixpath.basename(path)), values=wording.listed(values)
        )
        for path, values in tuned.items()
    ]
    return *table_and_bare_names(wording.columns("configuration"), rows, wording), *lines


def _only_tunes_a_library(setting: Setting, context: PageContext) -> bool:
    """True for a dotted name that one configuration file gives one value, and that no code here reads."""
    is_in_code = any(place.path in context.graph.symbols for place in _places(setting))
    has_one_value = bool(setting.default) and not setting.other_reads and not setting.hides_default
    return "." in setting.name and has_one_value and not is_in_code


def is_always_required(setting: Setting, context: PageContext) -> bool:
    """False for a setting that a function reads, as only a run that calls the function fails without it."""
    return setting.required and not _is_in_function(setting.place, context)


def _is_in_function(place: Place, context: PageContext) -> bool:
    graph = context.graph
    return place.path in graph.symbols and graph.symbol_at(place.path, place.start).kind in CALLABLES


def _default(setting: Setting, context: PageContext) -> Line:
    """Return the default or that there must be a value, and any other default that some code uses."""
    wording = context.wording
    if is_always_required(setting, context):
        phrases = [wording.line("configuration.required")]
    elif setting.required:
        phrases = [wording.line("configuration.required_by", reader=cite_within(setting.place, context))]
    elif setting.hides_default:
        phrases = [wording.line("configuration.hidden")]
    else:
        phrases = [_value(setting.default, setting.place, context)]
    by_default: dict[str | None, list[SettingRead]] = {}
    is_set_in_file = setting.default is not None and setting.place.path not in context.graph.symbols
    for read in setting.other_reads:
        if is_set_in_file and not read.condition and read.place.path in context.graph.symbols:
            continue  # The code's fallback is never used, since a configuration file gives a value.
        is_other = _canonical(read.default) not in (None, _canonical(setting.default))
        if is_other or (read.hides_default and read.condition):
            by_default.setdefault(_canonical(read.default), []).append(read)
    for reads in by_default.values():
        # Naming only one of the conditions under which a value holds would deny the others.
        plain = [read for read in reads if not read.condition]
        for read in plain[:1] or {read.condition: read for read in reads}.values():
            phrases.append(_other_default(read, context))
    if setting.default and (place := _set_in_samples(context).get(setting.name)):
        # An installation that starts from the sample does not get the default. The value there is masked.
        file = cite_place(place, posixpath.basename(place.path))
        phrases.append(wording.line("configuration.in_sample", file=file))
    return joined(phrases, "; ")


@lru_cache(maxsize=1)  # Each row asks.
def _set_in_samples(context: PageContext) -> dict[str, Place]:
    """Return by name where a file such as `.env.example` first gives a variable a value."""
    return {each.name: each.place for each in reversed(sample_variables(context.inventory)) if each.is_set}


def _other_default(read: SettingRead, context: PageContext) -> Line:
    default = _value(read.default, read.place, context)
    if read.hides_default:
        default = context.wording.line("configuration.hidden_value")
    if condition := code_cell(read.condition, read.place):
        return context.wording.line("configuration.other_default_if", default=default, condition=condition)
    reader = cite_within(read.place, context)
    return context.wording.line("configuration.other_default", default=default, reader=reader)


def _canonical(default: str | None) -> str | None:
    """Return a default so that `False` and `false` are the same."""
    return default.lower() if default in ("True", "False") else default


def _value(default: str | None, place: Place, context: PageContext) -> Line:
    return context.wording.line("configuration.empty") if default == "" else code_cell(default, place)


def _meaning(setting: Setting, context: PageContext, *, with_features: bool) -> Line:
    """Return the authors' description or, failing that, what uses the setting."""
    wording = context.wording
    description = _description(setting)
    phrases = [opening_paragraph(description, (setting.description_place or setting.place).path)]
    if not description:
        users = [*_entry_points(setting, context), *(_features(setting, context) if with_features else ())]
        if users:
            phrases.append(wording.line("configuration.users", names=first_few(users, _MAX_USERS, context)))
        phrases.append(_test(setting, context))
    if setting.aliases:
        phrases.append(
            wording.line("configuration.aliases", names=wording.listed(map(Code, setting.aliases)))
        )
    return joined(phrases)


def _description(setting: Setting) -> str:
    """Return the description, unless it is a fragment, without what it says of another default."""
    if _FRAGMENT.match(setting.description):
        return ""
    default = setting.default
    if not default or "(" in default:  # A computed default may well be what the authors say.
        return setting.description
    same = re.compile(rf"(?<![\w.]){re.escape(default)}(?!\w)", re.I)
    return _STATED_DEFAULT.sub(
        lambda said: said[0] if same.search(said[0]) else "", setting.description
    ).strip()


def _places(setting: Setting) -> list[Place]:
    return [setting.place, *(read.place for read in setting.other_reads)]


def _entry_points(setting: Setting, context: PageContext) -> list[Line]:
    """Return the routes, jobs and commands whose own handlers read a setting."""
    graph = context.graph
    places = [place for place in _places(setting) if place.path in graph.symbols]
    readers = {graph.symbol_at(place.path, place.start).id: place for place in places}
    entries = [entry for entry in context.analysis.system.entry_points if entry.handler in readers]
    cited: dict[str, Line] = {}
    for entry in entries:
        # A handler that serves several HTTP methods may read the setting for only one of them.
        has_one_method = all(each.method == entry.method for each in entries if each.handler == entry.handler)
        name = entry.label if has_one_method else entry.name
        cited[name] = (cite_place(readers[entry.handler or ""], name),)
    return list(cited.values())


def _features(setting: Setting, context: PageContext) -> list[Line]:
    """Return the features that use a setting. One whose file only declares it does not count."""
    pages = dict.fromkeys(context.homes.readers(setting))
    graph, place = context.graph, setting.place
    if place.path in graph.symbols and graph.symbol_at(place.path, place.start).kind not in CALLABLES:
        pages.pop(context.homes.of_place(place), None)
    return [(PageLink(page.slug, page.title),) for page in pages if page and page.kind is PageKind.FEATURE]


def _test(setting: Setting, context: PageContext) -> Line:
    """Quote the first `if` on one line that compares a setting, or joins it with something else."""
    for place in _places(setting):
        lines = source_lines(context.inventory, place.path)[place.start - 1 : place.start]
        test = _IF_LINE.fullmatch(lines[0].strip()) if lines else None
        if test and _OPERATOR.search(code := test[1] or test[2]):
            return context.wording.line("configuration.test", test=code_cell(code, place))
    return ()
