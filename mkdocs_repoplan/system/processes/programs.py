"""Names the repository's code that a program's command line starts."""

import posixpath
import re

from mkdocs_repoplan.system.processes import compiled_programs as compiled
from mkdocs_repoplan.system.processes.arguments import go_package, operands, option_value
from mkdocs_repoplan.system.processes.code_index import CodeIndex, ProgramStart, first_found, start_of
from mkdocs_repoplan.system.processes.launch import RunContext
from mkdocs_repoplan.system.processes.python_programs import python_module, python_tool_start

_PYTHON = re.compile(r"(?:python|pypy)[\d.]*")
_JAVASCRIPT = re.compile(r"node(?:mon)?|ts-node(?:-dev)?|tsx|babel-node|bun|deno|pm2(?:-runtime)?")
_JAVASCRIPT_ENDINGS = ("", ".js", ".ts", ".mjs", ".mts", ".cjs", ".tsx", "/index.js", "/index.ts")
_BUILD_FOLDER = re.compile(r"(?<![^/])(?:dist|build|out|lib)/(?:src/)?")
_NAME_OTHER_FILES = ("-r", "--require", "--import", "--loader", "-w", "--config", "-c")
_RACK_SERVERS = ("puma", "unicorn", "unicorn_rails", "rackup", "passenger", "thin", "falcon")
_INTERPRETERS = ("ruby", "php", "perl", "streamlit")
_JVM = ("java", "mvn", "mvnw", "gradle", "gradlew")


def program_start(code: CodeIndex, words: list[str], context: RunContext) -> ProgramStart | None:
    """Return the code that a command without wrappers starts."""
    if context.folder is None and not context.copies:
        return None
    program, arguments = posixpath.basename(words[0]), words[1:]
    if _PYTHON.fullmatch(program):
        return _python(code, arguments, context)
    if _JAVASCRIPT.fullmatch(program):
        return _javascript(code, arguments, context)
    if program in _RACK_SERVERS:
        return code.script(["config.ru"], context)
    if program in _INTERPRETERS:
        return code.script(operands(arguments), context)
    if program in _JVM:
        return start_of(compiled.jvm_main(code, arguments, context))
    match [program, *arguments]:
        case ["nest", "start", *_]:
            return _javascript(code, ["src/main"], context)
        case ["rails", "server" | "s", *_]:
            return code.script(["config.ru"], context)
        case ["rails", "runner", *rest]:
            return code.script(rest, context)
        case ["dotnet", *rest]:
            return start_of(first_found(compiled.dotnet_main(code, word) for word in rest))
        case ["go", "run", *rest]:
            return start_of(
                first_found(compiled.go_main(code, path) for path in context.origins(go_package(rest)))
            )
        case ["cargo", "run", *rest]:
            name = option_value(rest, "--bin", "-p")
            return start_of(
                compiled.declared_program(code, name) if name else code.only_main(context.folder, ".rs")
            )
    if start := python_tool_start(code, program, arguments, context):
        return start
    if context.locate(words[0], code.graph.symbols):
        return code.script(words, context)
    return start_of(compiled.binary_main(code, words[0], context), arguments)


def _python(code: CodeIndex, arguments: list[str], context: RunContext) -> ProgramStart | None:
    """Return the script or module that Python runs. A module of others', such as uvicorn, is a program."""
    while arguments and arguments[0].startswith("-") and arguments[0] not in ("-m", "-c"):
        arguments = arguments[2:] if arguments[0] in ("-X", "-W") else arguments[1:]
    match arguments:
        case ["-m", module, *rest]:
            names = (f"{module}.__main__", module)
            if path := first_found(python_module(code, name, context) for name in names):
                return start_of(code.main_of(path), rest)
            return python_tool_start(code, module, rest, context)
        case [script, *rest] if script.endswith(".py"):
            return code.script(arguments, context)
        case [script, *rest]:
            return python_tool_start(code, posixpath.basename(script), rest, context)
    return None


def _javascript(code: CodeIndex, arguments: list[str], context: RunContext) -> ProgramStart | None:
    """Return the file that is run, or the source from which it is compiled."""
    words = [word for word in operands(arguments, _NAME_OTHER_FILES) if word not in ("run", "start", "watch")]
    for index, word in enumerate(words):
        for origin in context.origins(word):
            stem = re.sub(r"\.[cm]?js$", "", origin)
            stems = [_BUILD_FOLDER.sub("src/", stem, 1), origin, stem, _BUILD_FOLDER.sub("", stem, 1)]
            for path in (posixpath.normpath(one + ending) for one in stems for ending in _JAVASCRIPT_ENDINGS):
                if path in code.graph.symbols:
                    return start_of(code.main_of(path), words[index + 1 :])
    return None
