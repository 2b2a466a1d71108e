"""In Python and JavaScript, a local variable hides an outer name in its whole scope."""

import pytest

PYTHON = "def send(): ...\ndef run({}):\n{}\n"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", PYTHON.format("make", "    later = lambda: send()\n    send = make()")),
        ("a.js", "function send() {}\nfunction run(make) { on(() => send()); const send = make() }\n"),
        ("a.ts", "import { send } from './b'\nfunction run(make) { on(() => send()); let send = make() }\n"),
    ],
)
def test_a_closure_above_a_variable_does_not_call_its_outer_namesake(graph_of, path, code):
    found = graph_of({path: code, "b.ts": "export function send() {}\n"})
    assert found.targets("run", "calls") == set()


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", PYTHON.format("", "    global send\n    send()\n    send = None")),
        ("a.py", PYTHON.format("first=send()", "    send = first")),
        ("a.py", PYTHON.format("", "    send()\n    return [send for send in range(3)]")),
        ("a.js", "function send() {}\nfunction run(ok) { send(); if (ok) { const send = 1 } }\n"),
        ("a.go", "package a\nfunc send() {}\nfunc run() { send(); send := 1; _ = send }\n"),
    ],
)
def test_the_outer_name_is_kept_where_no_variable_hides_it(graph_of, path, code):
    assert graph_of({path: code, "go.mod": "module a\n"}).targets("run", "calls") == {"send"}
