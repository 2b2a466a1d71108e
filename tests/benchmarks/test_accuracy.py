import runpy
from pathlib import Path

import msgspec

accuracy = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "accuracy.py")

SOURCE = """
    def right(): ...
    def wrong(): ...
    def missed(): ...
    def unknown(): ...
    def main():
        def inner():
            right()
        wrong()
        unknown()
        inner()
"""


def test_pairs_are_scored_and_only_what_the_compiler_left_open_is_unjudged(graph_of, capsys):
    answers = [(7, "right", [1]), (8, "wrong", [3]), (9, "unknown", []), (10, "inner", [6])]
    calls = [
        {"path": "a.py", "line": line, "name": name, "resolved": bool(lines)}
        | {"targets": [{"path": "a.py", "line": target} for target in lines]}
        for line, name, lines in answers
    ]
    key = msgspec.convert({"files": ["a.py"], "calls": calls}, accuracy["Key"])
    scores = accuracy["score"](graph_of({"a.py": SOURCE}).graph, key, show=5)
    assert scores == {"call_precision": 0.5, "call_recall": 0.5, "true_calls": 2, "judged": 2, "unjudged": 1}
    assert "wrong: a.py:8 wrong: a.py::main -> a.py::wrong" in capsys.readouterr().out
