"""Runs the test commands that `impact` prints, and compares the tests that ran with those that it listed.

Usage: python benchmarks/impact_commands.py CLONE SYMBOL...

The clone's test runner must be installed. This reads the output of pytest, `go test`, Cargo, Jest and Vitest.
A test counts as having run whether it passes, fails or skips itself.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

VERBOSE = {"PYTEST_ADDOPTS": "-vv", "GOFLAGS": "-v", "NO_COLOR": "1", "CI": "true"}
RAN = re.compile(
    r"^(\S+\.py::[\w:]+).* (?:PASSED|FAILED|SKIPPED|XFAIL|XPASS|ERROR)"
    r"|^=== RUN +(\w+(?:/Test\w+)?)$"
    r"|^(Benchmark\w+)"
    r"|^test (?:\S+::)?(\w+) \.\.\. "
    r"|^ *(?:PASS|FAIL|[\u2713\u276f\u2193]) +(?:\|\S+\| +)?(?:\./)?(\S+\.(?:test|spec)\.\w+)",
    re.MULTILINE,
)


def tests_that_ran(clone: Path, commands: list[str]) -> set[str]:
    """Return pytest's ids, the names of Go's and Rust's functions, and the paths of JavaScript's files."""
    names = set()
    for command in commands:
        done = subprocess.run(
            ["sh", "-c", command],
            cwd=clone,
            env=os.environ | VERBOSE,
            capture_output=True,
            text=True,
            check=False,
        )
        names |= {"".join(groups) for groups in RAN.findall(done.stdout + done.stderr)}
    # The function that runs a Go suite only holds its tests.
    holders = {name.partition("/")[0] for name in names if "/Test" in name}
    return {name.rpartition("/")[2] if "/Test" in name else name for name in names - holders}


def main(clone: Path, symbols: list[str]) -> None:
    for symbol in symbols:
        command = [sys.executable, "-m", "mkdocs_repoplan", "impact", symbol, "--json"]
        report = json.loads(subprocess.run(command, cwd=clone, capture_output=True, check=True).stdout)
        listed = {
            test["pytest"] or (re.split(r"::|\.", test["id"])[-1] if "::" in test["id"] else test["id"])
            for test in report["tests"]
        }
        ran = tests_that_ran(clone, report["test_commands"])
        print(
            f"{symbol}: {len(listed)} listed, {len(listed & ran)} of them ran, and {len(ran - listed)} others"
        )
        for label, names in (("did not run", listed - ran), ("not listed", ran - listed)):
            for name in sorted(names)[:5]:
                print(f"  {label}: {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if sys.argv[2:] else sys.exit(__doc__)
