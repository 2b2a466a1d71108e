"""Finds the links of a MkDocs page as a build does: it converts the page, and reads the HTML.

Nothing that the repository names is imported. Of the site's Markdown extensions, only the well-known ones
that decide what is a link and what is code are loaded, and they get no option but the paths of snippets.
"""

import re
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

from markdown import Markdown

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.repo.site_config.mkdocs_file import MkDocsFile
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.site.code_links.html import SCHEME, links_in_html
from mkdocs_repoplan.site.code_links.model import WrittenLink, excerpt, line_of, may_include

_DEFAULT_EXTENSIONS = ("tables", "fenced_code")
_SAFE_EXTENSIONS = {
    *("abbr", "admonition", "attr_list", "def_list", "extra", "footnotes", "md_in_html", "sane_lists"),
    *(f"pymdownx.{name}" for name in ("arithmatex", "critic", "details", "escapeall", "extra", "fancylists")),
    *(f"pymdownx.{name}" for name in ("quotes", "superfences", "tabbed", "tasklist")),
    *(
        f"pymdownx.blocks.{name}"
        for name in ("admonition", "caption", "definition", "details", "html", "tab")
    ),
    "mdx_truly_sane_lists",
}
_SNIPPETS = "pymdownx.snippets"

_FRONT_MATTER = re.compile(r"\A-{3}[ \t]*\n.*?\n(?:\.{3}|-{3})[ \t]*\n", re.DOTALL)
# Conversion forgets the lines. So each address is numbered beforehand, and carries its number into the HTML.
_ADDRESS = re.compile(rf"(?<![\w/.-]){SCHEME}", re.IGNORECASE)
_NUMBERED = re.compile(r"repoplan(\d+)x(.*)", re.DOTALL)
_INCLUDE_TAG = (
    r"""\{%-?\s*include(?:-markdown)?\s+(?P<quote>["'])(?P<path>.+?)(?P=quote)(?P<options>[^%]*)%\}"""
)
_INCLUDES = {
    "include-markdown": _INCLUDE_TAG,
    "macros": _INCLUDE_TAG,
    "markdown_include.include": r"\{!\s*(?P<path>[^!\n]+?)\s*!(?P<options>[^}\n]*)\}",
}
_INCLUDE_OPTION = re.compile(r"""(\w+)=(["'])(.*?)\2""")


class MkDocsPageReader:
    """Reads the pages of one site. Included files are read only inside `root` and the site's own folder."""

    def __init__(self, config: MkDocsFile, root: Path) -> None:
        self._base, self._docs = config.path.parent, config.folder("docs_dir", "docs")
        self._folders = (root, self._base, self._docs)
        declared = config.markdown_extensions()
        self._snippets = declared.get(_SNIPPETS)
        names = [name.removeprefix("markdown.extensions.") for name in declared]
        self._extensions = [
            *_DEFAULT_EXTENSIONS,
            *(name for name in names if name in _SAFE_EXTENSIONS and _is_installed(name)),
        ]
        patterns = {_INCLUDES[name] for name in _INCLUDES if name in names or name in config.plugins()}
        self._includes = [re.compile(pattern) for pattern in sorted(patterns)]

    def links(self, page: Path) -> Iterator[WrittenLink]:
        """Yield the links that the built page shows, each at the place where its address is written."""
        places: list[tuple[Path, int]] = []
        source = read_text(page)
        body = _FRONT_MATTER.sub("", source)
        lines_above = source.count("\n") - body.count("\n")
        markdown = self._number_addresses(body, lines_above, (page,), places)
        has_snippets = self._snippets is not None and ("8<" in markdown or "auto_append" in self._snippets)
        if not (places or has_snippets):
            return
        html, snippet_files = self._convert(markdown, page)
        for link in links_in_html(html):
            if numbered := _NUMBERED.fullmatch(link.target):
                yield WrittenLink(*places[int(numbered[1])], numbered[2])
            else:
                yield _in_snippets(link.target, snippet_files, page)

    def _number_addresses(
        self, text: str, lines_above: int, files: tuple[Path, ...], places: list[tuple[Path, int]]
    ) -> str:
        """Number the addresses in a text, and put in what plugins would include.

        The text is from `files[-1]`, which the files before it include. `code:Cart` becomes
        `code:repoplan3xCart`, and `places[3]` is set to its file and line.
        """
        lines = []
        for number, line in enumerate(text.split("\n"), lines_above + 1):
            if _ADDRESS.search(line):
                line = _ADDRESS.sub(rf"\g<0>repoplan{len(places)}x", line)
                places.append((files[-1], number))
            lines.append(line)

        def include(tag: re.Match[str]) -> str:
            folders = (files[-1].parent, self._docs, self._base)
            found = (folder / tag["path"] for folder in folders)
            file = next((file.resolve() for file in found if may_include(file, self._folders)), None)
            if file is None or file in files:
                return ""
            options = {name: value for name, _, value in _INCLUDE_OPTION.findall(tag["options"])}
            above, part = excerpt(read_text(file), options.get("start"), options.get("end"))
            # Plugins indent the included text as far as its tag.
            margin = tag.string[: tag.start()].rpartition("\n")[2]
            included = self._number_addresses(part, above, (*files, file), places)
            return included.replace("\n", f"\n{margin}") if margin.isspace() else included

        text = "\n".join(lines)
        for pattern in self._includes:
            text = pattern.sub(include, text)
        return text

    def _convert(self, markdown: str, page: Path) -> tuple[str, list[Path]]:
        """Return the HTML, and the snippets that went into it."""
        # Colours change no link, and cost most of the time.
        options: dict[str, dict[str, Any]] = {"pymdownx.highlight": {"use_pygments": False}}
        if self._snippets is not None:
            options[_SNIPPETS] = self._snippet_options(self._snippets, page)
        converter = Markdown(extensions=[*self._extensions, *options], extension_configs=options)
        snippet_files: list[Path] = []
        if _SNIPPETS in options:
            snippets: Any = converter.preprocessors["snippet"]
            find_anywhere = snippets.get_snippet_path

            def find(name: str) -> str | None:
                """Look a snippet up as the extension does, but refuse one outside our folders."""
                path = find_anywhere(name)
                if not (path and may_include(Path(path), self._folders)):
                    return None
                snippet_files.append(Path(path))
                return str(path)

            snippets.get_snippet_path = find
        try:
            return converter.convert(markdown), snippet_files
        except Exception as error:  # Extensions raise many kinds, and a build would fail with the same.
            raise RepoplanError(
                f"{page} cannot be converted: {error}. Mend it or what it includes."
            ) from None

    def _snippet_options(self, options: Mapping[object, object], page: Path) -> dict[str, Any]:
        """Return those of the site's options for snippets that are safe. Downloading is not among them."""
        folders = {"config_dir": self._base, "docs_dir": self._docs, "page_dir": page.parent}
        bases = _texts(options.get("base_path")) or ["."]
        encoding = options.get("encoding")
        return {
            # MkDocs is run from the folder of mkdocs.yml, as a rule.
            "base_path": [str(self._base / Template(base).safe_substitute(folders)) for base in bases],
            "auto_append": _texts(options.get("auto_append")),
            "restrict_base_path": options.get("restrict_base_path") is not False,
            "dedent_subsections": options.get("dedent_subsections") is True,
            "encoding": encoding if isinstance(encoding, str) else "utf-8",
        }


def _is_installed(extension: str) -> bool:
    if extension.startswith("pymdownx."):
        return find_spec(extension) is not None
    # Without an entry point, Python-Markdown would import the name as a module, perhaps the repository's.
    return extension in entry_points(group="markdown.extensions").names


def _texts(value: object) -> list[str]:
    """Return the strings of a setting that is one string or a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _in_snippets(target: str, snippet_files: list[Path], page: Path) -> WrittenLink:
    """Find where a link without a number is written. The converter took it from one of the snippets."""
    for file in snippet_files:
        if line := line_of(SCHEME + target, file):
            return WrittenLink(file, line, target)
    return WrittenLink(page, 1, target)
