"""Names the code that Python's servers and task runners are told to load."""

import re

from mkdocs_repoplan.repo.model import Role, folders_above
from mkdocs_repoplan.system.processes.arguments import operands, option_value
from mkdocs_repoplan.system.processes.code_index import CodeIndex, ProgramStart, first_found, start_of
from mkdocs_repoplan.system.processes.ini import read_ini
from mkdocs_repoplan.system.processes.launch import RunContext

_TAKE_AN_APPLICATION = frozenset(
    {"gunicorn", "uvicorn", "hypercorn", "daphne", "granian", "waitress-serve", "sanic"}
    | {"dramatiq", "arq", "taskiq", "faststream"}
)
_APPLICATION = re.compile(r"[A-Za-z_][\w.]*(?::[A-Za-z_][\w.]*(?:\(.*\))?)?")
_NAME_OTHER_MODULES = ("-k", "--worker-class", "-c", "--config", "--chdir", "--app-dir", "-n", "--name")
_FASTAPI_DEFAULTS = ("main.py", "app.py", "api.py", "app/main.py", "app/app.py", "app/api.py")


def python_tool_start(
    code: CodeIndex, program: str, arguments: list[str], context: RunContext
) -> ProgramStart | None:
    """Return what a tool such as gunicorn or celery loads, and None for any other program."""
    if program in _TAKE_AN_APPLICATION:
        context = context.within(option_value(arguments, "--chdir", "--app-dir"))
        targets = filter(_APPLICATION.fullmatch, operands(arguments, _NAME_OTHER_MODULES))
        in_order = sorted(targets, key=lambda target: ":" not in target)
        return start_of(first_found(python_object(code, target, context) for target in in_order))
    if program in ("huey_consumer", "huey_consumer.py"):
        # Huey writes a dot before the object's name, where the others write a colon.
        paths = filter(_APPLICATION.fullmatch, operands(arguments, _NAME_OTHER_MODULES))
        spellings = [":".join(path.rsplit(".", 1)) for path in paths if "." in path]
        return start_of(first_found(python_object(code, name, context) for name in spellings))
    if program == "celery":
        target = option_value(arguments, "-A", "--app")
        spellings = [target] if ":" in target else [f"{target}.celery:app", f"{target}:app"]
        roles = [word for word in arguments if word in ("worker", "beat", "flower")]
        return start_of(first_found(python_object(code, name, context) for name in spellings), roles)
    if program == "flask":
        stated = option_value(arguments, "--app", "-A") or context.variables.get("FLASK_APP")
        names = [re.sub(r"\.py\b", "", stated).replace("/", ".")] if stated else ["wsgi", "app"]
        commands = [word for word in operands(arguments, ("--app", "-A"))[:1] if word != "run"]
        return start_of(first_found(python_object(code, name, context) for name in names), commands)
    if program == "fastapi":
        files = [word for word in arguments if word.endswith(".py")] or _FASTAPI_DEFAULTS
        path = first_found(context.locate(file, code.graph.symbols) for file in files)
        return start_of(_defined_in(code, path, "app"))
    return start_of(_uwsgi_application(code, arguments, context)) if program == "uwsgi" else None


def python_module(code: CodeIndex, name: str, context: RunContext) -> str | None:
    """Return a module's file: in the working folder, or else the only one that the project could install."""
    stem = name.replace(".", "/")
    spellings = [f"{stem}.py", f"{stem}/__init__.py"]
    if path := first_found(context.locate(spelling, code.graph.symbols) for spelling in spellings):
        return path
    found = []
    for spelling in spellings:
        for file in code.graph.matching(spelling):
            root = file.path.removesuffix(spelling)
            is_importable = root[-1:] in ("", "/") and f"{root}__init__.py" not in code.inventory.files
            is_own = not context.is_container or context.folder in set(folders_above(file.path))
            if is_importable and is_own and code.inventory.files[file.path].role is Role.SOURCE:
                found.append(file.path)
    return found[0] if len(found) == 1 else None


def python_object(code: CodeIndex, target: str, context: RunContext) -> str | None:
    """Return what `package.module:name` names. Without a name, WSGI servers load `application`."""
    module, _, name = target.partition(":")
    path = python_module(code, module.strip(), context) if module[:1].isidentifier() else None
    return _defined_in(code, path, re.split(r"[\s(\[]", name.strip())[0] or "application")


def _defined_in(code: CodeIndex, path: str | None, name: str) -> str | None:
    """Return a module's definition, or its file if the graph lacks that name."""
    id = code.graph.exports.get(path or "", {}).get(name, f"{path}::{name}")
    return id if id in code.graph.symbols else path


def _uwsgi_application(code: CodeIndex, arguments: list[str], context: RunContext) -> str | None:
    target = option_value(arguments, "--module", "-w", "--wsgi-file")
    for word in arguments:
        path = (
            context.locate(word.rpartition("=")[2], code.inventory.files) if word.endswith(".ini") else None
        )
        if path and (section := read_ini(code.inventory, path).get("uwsgi")):
            target = target or section.get("module", "wsgi", "wsgi-file", "file", "mount").rpartition("=")[2]
            context = context.within(section.get("chdir"))
    if target.endswith(".py"):
        return _defined_in(code, context.locate(target, code.graph.symbols), "application")
    return python_object(code, target, context)
