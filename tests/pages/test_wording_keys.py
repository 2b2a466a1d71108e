"""Every sentence that the code can ask for is in wording.yml, as a missing one would stop a build."""

import ast
from itertools import product
from pathlib import Path

import yaml

import mkdocs_repoplan
from mkdocs_repoplan.analysis.dependency_uses import UseKind
from mkdocs_repoplan.analysis.extension.model import Share
from mkdocs_repoplan.analysis.flows.model import ConditionKind, StartKind, StepKind
from mkdocs_repoplan.analysis.services import _SERVICE_KINDS
from mkdocs_repoplan.analysis.stack import StackRole
from mkdocs_repoplan.pages.system.effects import TOLD_KINDS
from mkdocs_repoplan.repo.tasks.ci import Trigger
from mkdocs_repoplan.repo.tasks.model import Goal
from mkdocs_repoplan.system.model import Cardinality, EffectKind, EntryKind
from mkdocs_repoplan.system.refusal_rules import Requirement
from mkdocs_repoplan.templating import TEMPLATES

INHERITANCE = ["extend", "implement", "include"]
MAJORITIES = {*Share} - {Share.MANY}
STARTS = {*EntryKind, *StartKind} - {StartKind.ENTRY_POINT}
UNSURE_EFFECTS = {*EffectKind} - {EffectKind.READ}
MEMBERS = {
    "*.heading": ["installation.needs", "installation.extras", "installation.programs"],
    "architecture.requests.*": [EffectKind.READ, EffectKind.WRITE],
    "architecture.requests.ways.*": [EffectKind.READ, EffectKind.WRITE],
    "behaviour.access.*": ["guards", "calls"],
    "behaviour.access.requires.*": Requirement,
    "behaviour.conditions.*": [ConditionKind.IF, ConditionKind.UNLESS, ConditionKind.HANDLER],
    "behaviour.conditions.and_*": [ConditionKind.IF, ConditionKind.UNLESS],
    "component.definitions.*": INHERITANCE,
    "component.diagram.*": INHERITANCE,
    "component.reference.*": ["uses", "used_by"],
    "data_model.diagram.*": {*Cardinality} - {Cardinality.MANY_TO_ONE},
    "data_model.relations.*": Cardinality,
    "dependency_uses.*": UseKind,
    "development.ci.triggers.*": [each.name.lower() for each in Trigger],
    "development.goals.*": [each.name.lower() for each in Goal],
    "entry_points.callers.*": EntryKind,
    "entry_points.effects.*.named": [EffectKind.READ, *TOLD_KINDS],
    "entry_points.effects.*.unnamed": [EffectKind.READ, *TOLD_KINDS],
    "entry_points.kinds.*": EntryKind,
    "extending.folder.*": Share,
    "extending.mentions.*": Share,
    "extending.outside_base.*": MAJORITIES,
    "extending.registry.*": Share,
    "extending.usual.*": Share,
    "flow.actions.*": {*StepKind} - {StepKind.START},
    "flow.conditions.*": {*ConditionKind} - {ConditionKind.ENDLESS_LOOP, ConditionKind.EARLY_RETURN},
    "flow.does.*.named": EffectKind,
    "flow.does.*.unnamed": EffectKind,
    "flow.does_when.*": [EffectKind.WRITE, EffectKind.QUEUE],
    "flow.headings.*": STARTS,
    "flow.may_do.*.named": UNSURE_EFFECTS,
    "flow.may_do.*.unnamed": UNSURE_EFFECTS,
    "flow.starts.*": STARTS,
    "jobs.*.heading": ["scheduled", "queued", "events"],
    "overview.running.*": ["scheduled", "scheduled_some", "queued", "queued_some"],
    "overview.stack.roles.*": StackRole,
    "public_interface.*.all": ["internal_paths", "internal_symbols"],
    "public_interface.*.some": ["internal_paths", "internal_symbols"],
    "system.counts.*": EntryKind,
    "system.services.*": _SERVICE_KINDS,
    "usual_additions.declared.*": MAJORITIES,
    "usual_additions.index.*": MAJORITIES,
    "usual_additions.kinds.*": [EntryKind.ROUTE, EntryKind.JOB, EntryKind.COMMAND, "entity", "setting"],
}
"""For a name with a part that its function does not spell out, all that the part can be."""


def names_in(group, prefix=""):
    for key, entry in group.items():
        yield f"{prefix}{key}"
        if isinstance(entry, dict):
            yield from names_in(entry, f"{prefix}{key}.")


def spellings(node, function):
    """Return the strings that an expression can be, with `*` for a part that is not spelled out."""
    match node:
        case ast.Constant(value=str(text)):
            return {text}
        case ast.IfExp():
            return spellings(node.body, function) | spellings(node.orelse, function)
        case ast.FormattedValue():
            return spellings(node.value, function)
        case ast.JoinedStr():
            return set(map("".join, product(*(spellings(each, function) for each in node.values))))
        case ast.Name():
            values = [
                each.value
                for each in ast.walk(function)
                if isinstance(each, ast.Assign) and ast.unparse(each.targets[0]) == node.id
            ]
            earlier = [each for each in values if each.end_lineno < node.lineno]
            return set().union(*(spellings(each, function) for each in earlier)) or {"*"}
    return {"*"}


def names_asked_for():
    """Yield each spelling of the first argument of a call such as `wording.line(...)`."""
    for file in Path(mkdocs_repoplan.__file__).parent.rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        nodes = ast.walk(ast.parse(source)) if "wording." in source else ()
        for function in (each for each in nodes if isinstance(each, ast.FunctionDef)):
            for call in (each for each in ast.walk(function) if isinstance(each, ast.Call) and each.args):
                holder, _, method = ast.unparse(call.func).rpartition(".")
                if holder.endswith("wording") and method != "listed":
                    yield from spellings(call.args[0], function)


def test_every_name_that_the_code_can_build_has_its_words():
    known = set(names_in(yaml.load((TEMPLATES / "wording.yml").read_bytes(), yaml.BaseLoader)))
    asked = set(names_asked_for()) - {"*"}
    assert {name for name in asked if "*" in name} == MEMBERS.keys()
    built = {name.replace("*", member) for name in asked for member in MEMBERS.get(name, [""])}
    assert built - known == set()
