"""Finds the applications of a framework in a repository, and reads their configuration."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_repoplan.languages.lowering.terms import MapTerm, Term
from mkdocs_repoplan.repo.lenient_json import parse_json
from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.file_routes.rules import FileRouting
from mkdocs_repoplan.system.model import UNKNOWN


@dataclass(frozen=True)
class RoutedProject:
    """One application."""

    root: str
    """Its folder with a slash at the end, or nothing at the top of the repository."""
    paths: tuple[str, ...]
    """All its files, relative to `root`."""
    base_path: str
    extensions: tuple[str, ...]

    def first_folder(self, folders: patterns.Names) -> str | None:
        """Return the first of these folders that exists, with a slash at the end."""
        prefixes = (f"{each}/" for each in patterns.expanded(folders))
        return next((each for each in prefixes if any(path.startswith(each) for path in self.paths)), None)

    def stem(self, path: str) -> str | None:
        """Return a path without its extension, or None if the framework does not load such a file."""
        stems = [path.removesuffix(f".{each}") for each in self.extensions if path.endswith(f".{each}")]
        return min(stems, key=len) if stems and not path.endswith(".d.ts") else None


def find_projects(code: SourceCode, routing: FileRouting) -> Iterator[RoutedProject]:
    """Yield each application, except those among tests and examples."""
    configs: dict[str, list[CodeFile]] = {}
    for path, file in code.inventory.files.items():
        name = posixpath.basename(path)
        if file.role is Role.MANIFEST and name == "package.json":
            if _depends_on(code.inventory.text(path), routing.package):
                configs.setdefault(path.removesuffix(name), [])
        elif path in code.files and patterns.matches([name], routing.config):
            configs.setdefault(path.removesuffix(name), []).append(code.files[path])
    for root, files in configs.items():
        paths = tuple(path.removeprefix(root) for path in code.inventory.files if path.startswith(root))
        listed = [item for each in _configured(files, routing.extensions_key) for item in each.items]
        extensions = [each.text for each in listed]
        is_stated = extensions and None not in extensions
        yield RoutedProject(
            root,
            paths,
            _base_path(_configured(files, routing.base_path_key)),
            tuple(filter(None, extensions)) if is_stated else routing.extensions,
        )


def _depends_on(manifest: str, package: str) -> bool:
    """A library that only has the framework as a peer is no application."""
    try:
        content = parse_json(manifest.encode())
    except (ValueError, RecursionError):
        return False
    if not isinstance(content, dict):
        return False
    sections = [content.get(name) for name in ("dependencies", "devDependencies", "peerDependencies")]
    needs, develops, is_peer = (isinstance(each, dict) and package in each for each in sections)
    return needs or (develops and not is_peer)


def _base_path(stated: list[Expression]) -> str:
    """Return the prefix that always holds. One that the operator may set is empty by default."""
    texts = {text for each in stated for text in each.texts}
    is_fixed = len(texts) == 1 and all(len(each.values) == 1 for each in stated)
    return texts.pop() if is_fixed and not any(UNKNOWN in text for text in texts) else ""


def _configured(files: list[CodeFile], key: str) -> list[Expression]:
    """Return the values of a key in any object of a configuration, as plugins wrap that in many ways."""
    found = []
    for file in files if key else ():
        facts = file.facts
        pending: list[Term | None] = [each.value for each in facts.assignments]
        pending += [argument for site in facts.sites for argument in site.arguments]
        pending += [result for body in facts.bodies for result in body.results]
        for term in pending:
            for written, value in term.pairs if type(term) is MapTerm else ():
                pending.append(value)
                if Expression(file, written).text == key:
                    found.append(Expression(file, value))
    return found
