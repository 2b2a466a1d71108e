"""Finds names that are read above the line that makes them local variables.

In Python and JavaScript such a variable belongs to its whole scope, so a closure further up means it
and not an outer name. A file is read in one pass from top to bottom, which learns of the variable too
late. In the rare file where that matters, a second pass leaves those reads unresolved.
"""

from collections import defaultdict

from mkdocs_repoplan.languages.scopes import LexicalScope


class Hoisting:
    """Remembers where names were taken for outer ones, until a later variable shows that they are not."""

    def __init__(self) -> None:
        self.early_reads: dict[int, str] = {}
        """The name at each byte where a variable was read above its binding."""
        self._outer_reads: dict[str, list[tuple[LexicalScope, int]]] = defaultdict(list)
        self._declared_outer: dict[str, list[LexicalScope]] = defaultdict(list)

    def note_outer_read(self, name: str, scope: LexicalScope, byte: int) -> None:
        """Note that no local variable was found for the name at this byte."""
        self._outer_reads[name].append((scope, byte))

    def declare_outer(self, name: str, scope: LexicalScope) -> None:
        """Note a `global` statement, after which an assignment makes no local variable."""
        self._declared_outer[name].append(scope)

    def note_variable(self, name: str, scope: LexicalScope, byte: int) -> None:
        """Note that the statement at this byte binds a variable in `scope`."""
        if scope.parent is None:
            return
        declarations = self._declared_outer.get(name)
        if declarations and any(_is_inside(each, scope) for each in declarations):
            return
        reads = self._outer_reads.get(name, [])
        # The reads inside a scope that is still open are the latest ones.
        while reads and _is_inside(reads[-1][0], scope):
            _, read_at = reads.pop()
            # Defaults and annotations of parameters are evaluated outside the function.
            if scope.body <= read_at < byte:
                self.early_reads[read_at] = name


def _is_inside(inner: LexicalScope | None, outer: LexicalScope) -> bool:
    while inner is not None and inner is not outer:
        inner = inner.parent
    return inner is outer
