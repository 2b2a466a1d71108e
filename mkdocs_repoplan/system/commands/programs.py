"""Says what a user types to start the program that some code belongs to."""

import posixpath
import re
from pathlib import PurePosixPath

from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.files import CodeFile


def installed_name(file: CodeFile, definition: str = "") -> str:
    """Return the name under which a manifest installs a file, or the `definition` in it."""
    path = PurePosixPath(file.path)
    module_path = path.parent if path.stem == "__init__" else path.with_suffix("")
    for manifest in file.code.inventory.manifests:
        for program in manifest.programs:
            module, _, function = program.value.partition(":")
            is_this_file = PurePosixPath(manifest.path).parent / program.value == path
            is_this_module = f"/{module_path}".endswith("/" + module.replace(".", "/"))
            if not definition and (is_this_file or is_this_module):
                return program.name
            if definition and function == definition and module.partition(".")[0] in module_path.parts:
                return program.name
    return ""


def is_run_as_script(function: Declared) -> bool:
    """True for a function that its own file calls under `if __name__ == "__main__"`."""
    sites = [site for site in function.file.code.sites_of(function.file) if site.name == function.name]
    return any("__main__" in condition for site in sites for condition in site.conditions)


def program_name(file: CodeFile) -> str:
    """Return the name of the program that a file is, or is a part of."""
    if main := main_of(file):
        file = main.file
    if name := installed_name(file):
        return name
    path = PurePosixPath(file.path)
    if file.unit.family == "rust":
        crates = [each for each in file.code.inventory.manifests if each.ecosystem == "cargo" and each.name]
        for crate in crates:
            if path.is_relative_to(PurePosixPath(crate.path).parent / "src") and path.parent.name != "bin":
                return crate.programs[0].name if crate.programs else crate.name
    for module in file.code.inventory.manifests if file.unit.family == "go" else ():
        if module.ecosystem == "go" and module.name and PurePosixPath(module.path).parent == path.parent:
            return re.sub(r"/v\d+$", "", module.name).rpartition("/")[2]
    is_named_by_folder = file.unit.family == "go" or path.stem.startswith("__")
    return (path.parent.name if is_named_by_folder else "") or path.stem


def main_of(file: CodeFile) -> Declared | None:
    """Return the `main` of a Go file's own package, or else the only one that leads to the file."""
    if file.unit.family != "go":
        return None
    code, folder = file.code, posixpath.dirname(file.path)
    mains = [main for each in code.files_of("go") if (main := code.declared_in(each, "main"))]
    own = [main for main in mains if posixpath.dirname(main.file.path) == folder]
    if own:
        return next((main for main in own if main.file is file), own[0])
    users = _users(code, file) if len(mains) > 1 else None
    reaching = [main for main in mains if users is None or main.id in users]
    return reaching[0] if len(reaching) == 1 else None


def _users(code: SourceCode, file: CodeFile) -> set[str]:
    """Return the symbols that call or use something in a file, however indirectly."""
    ids = [symbol.id for symbol in code.graph.defined_in(file.path)]
    seen = set(ids)
    for id in ids:
        for edge in (*code.graph.incoming(id, Relation.CALLS), *code.graph.incoming(id, Relation.USES)):
            if edge.source not in seen:
                seen.add(edge.source)
                ids.append(edge.source)
    return seen
