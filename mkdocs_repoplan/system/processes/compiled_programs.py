"""Finds the `main` behind a binary, a jar or an assembly, none of which is in the repository.

Nothing is picked from several: `java -jar app.jar` starts the project's `main` only if it has just one.
"""

import posixpath
import re

from mkdocs_repoplan.system.processes.arguments import option_value
from mkdocs_repoplan.system.processes.code_index import CodeIndex, first_found
from mkdocs_repoplan.system.processes.launch import RunContext, repository_path
from mkdocs_repoplan.system.processes.python_programs import python_object

JVM_ENDINGS = (".java", ".kt")
_JVM_OUTPUT = re.compile(r"(?<![^/])(?:target|build)/")


def jvm_main(code: CodeIndex, arguments: list[str], context: RunContext) -> str | None:
    """Return the `main` of a class that is named, of the module that builds the jar, or of the project."""
    for word in arguments:
        if re.fullmatch(r"(?:\w+\.)+[A-Z]\w*", word):
            stem = word.removesuffix("Kt").replace(".", "/")
            if named := [main.id for main in code.mains if posixpath.splitext(main.path)[0].endswith(stem)]:
                return named[0]
    jar = option_value(arguments, "-jar")
    outputs = [path for path in context.origins(jar) if _JVM_OUTPUT.search(path)] if jar else []
    modules = [_JVM_OUTPUT.split(path)[0].rstrip("/") for path in outputs]
    if jar and context.is_container and not context.copies_to(jar):
        return None  # The jar is downloaded, or comes with the base image.
    return first_found(code.only_main(folder, *JVM_ENDINGS) for folder in [*modules, context.folder])


def dotnet_main(code: CodeIndex, word: str) -> str | None:
    """Return the start of the project that builds `Web.dll`. Top-level statements have only their file."""
    name = re.sub(r"\.(?:dll|csproj|exe)$", "", posixpath.basename(word))
    for manifest in code.inventory.manifests:
        folder, file = posixpath.split(manifest.path)
        if manifest.ecosystem == "nuget" and name in (manifest.name, file.removesuffix(".csproj")):
            program = posixpath.join(folder, "Program.cs")
            return code.only_main(folder, ".cs") or (program if program in code.graph.symbols else None)
    return None


def go_main(code: CodeIndex, folder: str) -> str | None:
    """Return the `main` of the package in a folder."""
    folder = repository_path(folder, ".")
    in_go = (main for main in code.mains if main.path.endswith(".go"))
    return first_found(main.id for main in in_go if posixpath.dirname(main.path) == folder)


def declared_program(code: CodeIndex, name: str) -> str | None:
    """Return the start of a program that a manifest installs."""
    for manifest in code.inventory.manifests:
        folder = posixpath.dirname(manifest.path)
        for program in manifest.programs:
            if program.name != name:
                continue
            if manifest.ecosystem == "python":
                return python_object(code, program.value, RunContext(folder))
            if (path := repository_path(folder, program.value)) in code.graph.symbols:
                return code.main_of(path)
    return None


def binary_main(code: CodeIndex, word: str, context: RunContext) -> str | None:
    """Return the start of a program that is installed, or compiled while the image is built."""
    name = posixpath.basename(word)
    if name in context.go_packages:
        return go_main(code, context.go_packages[name])
    if id := declared_program(code, name) or dotnet_main(code, name):
        return id
    if context.folder is None or "." in name or not _is_built_here(word, context):
        return None
    has_commands = any(main.path.startswith(posixpath.join(context.folder, "cmd/")) for main in code.mains)
    return code.only_main(context.folder, ".go", ".rs") or (
        None if has_commands else go_main(code, context.folder)
    )


def _is_built_here(word: str, context: RunContext) -> bool:
    """True for a file that an earlier stage made among the sources, or handed to the working folder."""
    stages = [copy for copy in context.copies_to(word) if copy.stage]
    if word.startswith("./"):
        return bool(stages)
    exact = [copy for copy in stages if copy.target == context.absolute(word)]
    return any(copy.stage and copy.stage.copies_to(copy.source) for copy in exact)
