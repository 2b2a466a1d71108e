"""Recognises the environment variables that code reads, and the fields of settings classes."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.graph.queries import ancestors
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.repo.secrets import MASK, is_secret_value
from mkdocs_repoplan.surfaces.code import SCRIPTS, Codebase, CodeNode
from mkdocs_repoplan.surfaces.model import Place, Setting

_KEY = r"""\s*(?:["'](?P<name>[A-Za-z_]\w*)["']|(?P<constant>[A-Za-z_][\w.]*))\s*"""
_VALUE = r"""(?P<default>"[^"\n]*"|'[^'\n]*'|-?\d[\w.]*|[Tt]rue\b|[Ff]alse\b)"""
_CALL = rf"\({_KEY}(?:,\s*(?:default=)?{_VALUE}\s*)?[,)]"
_INDEX = rf"\[{_KEY}\](?!\s*=[^=])"
_OR = r"\|\||\?\?|\?:|or\b|\.unwrap_or(?:_else)?\((?:\|_\|)?"
_ELSE = rf"(?:\s*(?:{_OR})\s*{_VALUE.replace('default', 'other')})?"
_READS = (
    (("python",), ("environ", "getenv"), (rf"(?:getenv|environ\.get){_CALL}", f"environ{_INDEX}")),
    (
        SCRIPTS,
        ("process.env", "meta.env", "Deno.env", "Bun.env"),
        (
            r"(?:process|import\.meta|Bun)\.env\??\.(?P<name>[A-Za-z_]\w*+)(?!\s*=[^=]|\()",
            rf"process\.env{_INDEX}",
            rf"Deno\.env\.get{_CALL}",
        ),
    ),
    (("go",), ("Getenv", "LookupEnv"), (rf"os\.(?:Getenv|LookupEnv){_CALL}",)),
    (("rust",), ("env::var",), (rf"env::var(?:_os)?{_CALL}",)),
    (("java", "kotlin", "c", "cpp", "php"), ("getenv",), (f"getenv{_CALL}",)),
    (("csharp",), ("GetEnvironmentVariable",), (f"GetEnvironmentVariable{_CALL}",)),
    (("ruby",), ("ENV[", "ENV.fetch"), (f"ENV{_INDEX}", rf"ENV\.fetch{_CALL}")),
)
"""Languages, the words that make a file worth parsing, and the ways to read a variable."""


def shown_default(name: str, default: str) -> str:
    """Return a default on one line, or nothing if it is empty or a secret.

    The source is masked already. But a name can be far from its default there, or come from a constant.
    """
    value = default.strip().strip("\"'`")
    if value in ("None", "...", "", MASK) or is_secret_value(name, value):
        return ""
    return " ".join(default.split())


def find_settings(codebase: Codebase) -> tuple[Setting, ...]:
    """Return every read of a variable, by name, and then the fields of settings classes."""
    return (*sorted(_variables(codebase), key=lambda s: (s.name, s.place)), *_fields(codebase))


def _variables(codebase: Codebase) -> Iterator[Setting]:
    for languages, words, patterns in _READS:
        for source in codebase.mentioning(languages, *words):
            for match, token in (found for pattern in patterns for found in source.find(pattern + _ELSE)):
                said = {key: value.decode() for key, value in match.groupdict().items() if value}
                if match.string.endswith((b"del os.", b"delete "), 0, match.start()):
                    continue
                # WSGI calls a request's headers `environ` too.
                if token.text == "environ" and not _is_of_os(token):
                    continue
                constant = source.token_at(match.end("constant") - 1) if "constant" in said else None
                if name := said.get("name") or (constant and constant.string):
                    default = shown_default(name, said.get("default") or said.get("other", ""))
                    yield Setting(name, token.place, default, reader=token.holders[0].id)


def _is_of_os(environ: CodeNode) -> bool:
    whole = next(environ.ancestors()).text
    return whole.endswith("os.environ") or any(environ.source.find(r"from os import .*\benviron\b"))


def _fields(codebase: Codebase) -> Iterator[Setting]:
    """Pydantic's `BaseSettings`, and Spring's `@ConfigurationProperties`."""
    graph = codebase.graph
    for source in codebase.mentioning(("python",), "Settings"):
        for _, keyword in source.find(r"class \w+\("):
            definition, cls = next(keyword.ancestors()), keyword.holders[0]
            lineage = [cls, *(graph.symbols[base.id] for base in ancestors(graph, cls.id))]
            if not any(re.search(r"[(,.]\s*BaseSettings\b", symbol.signature) for symbol in lineage):
                continue
            prefix = re.search(r"""env_prefix\s*=\s*["'](\w+)""", definition.text)
            for field in (statement.parts[0] for statement in definition.parts[-1].parts if statement.parts):
                if (target := field.part("left")) and field.part("type") and target.text[0] != "_":
                    name, value, about = target.text, field.part("right"), ""
                    name = (prefix[1] + name).upper() if prefix else name
                    if value and value.name == "Field":
                        name = value.string_argument(None, "alias", "validation_alias", "env") or name
                        about, value = (
                            value.string_argument(None, "description"),
                            value.argument(0, "default"),
                        )
                    default = shown_default(f"{target.text} {name}", value.text if value else "")
                    yield Setting(name, field.place, default, about, cls.qualname, cls.id)
    for source in codebase.mentioning(("java", "kotlin"), "@ConfigurationProperties"):
        for cls in (symbol for symbol in graph.defined_in(source.path) if symbol.kind in CLASSES):
            if prefix := re.search(r'@ConfigurationProperties\([^")]*"([^"]+)', " ".join(cls.decorators)):
                for member in graph.members(cls.id):
                    if member.kind is Kind.VARIABLE and "static" not in member.signature.split():
                        name, place = f"{prefix[1]}.{member.name}", Place(cls.path, member.start, member.end)
                        default = shown_default(name, member.signature.partition("=")[2].rstrip(";"))
                        yield Setting(name, place, default, member.doc, cls.qualname, cls.id)
