"""What a formatter does leaves the tokens alone, and what only looks like it does not."""

import pytest

from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.languages.parser import parse
from mkdocs_repoplan.languages.tokens import tokens_by_line

REFORMATTED = {
    "python": [
        ("for (k, v) in d: pass", "for k, v in d:\n    pass"),
        ("x = .5, 5., 1E3, 1e+3, 0XFF, 2J", "x = (0.5, 5.0, 1e3, 1e3, 0xFF, 2j)"),
        (r"""f(u"x", 'it\'s', "\xAB", F'{a}', '''b''')""", r"""f("x", "it's", "\xab", f"{a}", "b")"""),
        ('f("a {" \n f"{b} c"\n "d")', 'f(f"a {{{b} cd")'),
        ("class A(): pass", "class A:\n    pass"),
        ("with a as b, c as d: pass", "with (\n    a as b,\n    c as d,\n):\n    pass"),
        ("for x in a.b(c) + d: pass", "for x in (\n    a.b(c)\n    + d\n):\n    pass"),
        ("def f() -> list[A] | B | None: pass", "def f() -> (\n    list[A] | B | None\n):\n    pass"),
    ],
    "typescript": [
        ("a.map(x => x)", "a.map((x) => x);"),
        ("x = {'k': 1, 'a-b': 'v'}", 'x = { k: 1, "a-b": "v" };'),
        ("x = new Date; (new Date).getTime()", "x = new Date();\nnew Date().getTime();"),
        ("x = a && b || c % d * e", "x = (a && b) || (c % d) * e;"),
        (r"f('it\'s', 1.50, 2.0, .5, /a/ig)", """f("it's", 1.5, 2, 0.5, /a/gi);"""),
        ("type T = 'a' | 'b' | [C]", 'type T =\n  | "a"\n  | "b"\n  | [\n C,\n];'),
        ("f(a => a ? b : c)", "f((a) => (a ? b : c));"),
        ("x = await f() as T", "x = (await f()) as T;"),
    ],
    "tsx": [("x = a && <p>one two <b>3</b></p>", 'x = a && (\n<p>\n  one\n  two{" "}\n  <b>3</b>\n</p>\n);')],
    "javascript": [("f(async x => x)", "f(async (x) => x);")],
    "go": [("func f() { if (a > 0XFF) { g(1E3) } }", "func f() {\n\tif a > 0xFF {\n\t\tg(1e3)\n\t}\n}")],
    "rust": [
        ("fn f() { g(|x| x + 1) }", "fn f() { g(|x| {\n x + 1\n }) }"),
        ("fn f() { let Some(a) = b; }", "fn f() { let Some(\n a,\n) = b; }"),
        (
            "fn f() { match a { A => b(), B => return } }",
            "fn f() { match a { A => { b() } B => { return; } } }",
        ),
    ],
}
CHANGED = {
    "python": [
        ("x = (a + b) * c", "x = a + b * c"),
        ("x = a - (b - c)", "x = a - b - c"),
        ("x = (a ** b) ** c", "x = a ** b ** c"),
        ("x = not (a and b)", "x = not a and b"),
        ("x = (await a).b", "x = await a.b"),
        ("x = 1.0", "x = 1"),
        ("x = 10", "x = 1"),
        ("f((a, b))", "f(a, b)"),
        ("assert (a, b)", "assert a, b"),
        ("for (a,) in b: pass", "for a in b: pass"),
        ('f("a", "b")', 'f("a" "b")'),
        ('x = f"{a}"', 'x = "{a}"'),
        ('x = b"a"', 'x = "a"'),
        (r'x = r"\n"', r'x = "\n"'),
        (r'x = r"\""', r'x = "\""'),
    ],
    "typescript": [
        ("f(() => ({ a }))", "f(() => { a })"),
        ("x = { k: 'v' }", "x = { k: v }"),
        ("x = { ['k']: 1 }", "x = { [k]: 1 }"),
        ("x = new A().b", "x = new A.b"),
        ("x = new (f())()", "x = new f()()"),
        ("x = (a?.b).c", "x = a?.b.c"),
        ("x = await (f() as T)", "x = (await f()) as T"),
        ("f((a, b))", "f(a, b)"),
        ("type T = (A | B)[]", "type T = A | B[]"),
    ],
    "ruby": [(r"x = 'a\n'", r'x = "a\n"')],
    "rust": [
        ("fn f() { g(|x| { h(x); }) }", "fn f() { g(|x| h(x)) }"),
        ("fn f() { (a.b)() }", "fn f() { a.b() }"),
    ],
}


def cases(table):
    return [(language, old, new) for language, pairs in table.items() for old, new in pairs]


def tokens(code, language):
    root = parse(code.encode() + b"\n", language_named(language))
    assert not root.has_error
    return [token for _, line in sorted(tokens_by_line(root).items()) for token in line]


@pytest.mark.parametrize(("language", "old", "new"), cases(REFORMATTED))
def test_reformatted_code_has_the_same_tokens(language, old, new):
    assert tokens(old, language) == tokens(new, language)


@pytest.mark.parametrize(("language", "old", "new"), cases(CHANGED))
def test_a_change_that_looks_like_reformatting_shows(language, old, new):
    assert tokens(old, language) != tokens(new, language)
