"""Builds the wikis of repositories that pass the limits in docs/languages.md, under a cap on memory and time.

Usage: scripts/run python scripts/try_limits.py [WORD...], where words choose the cases by name. Linux only.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

MAX_CPU_SECONDS = 60
MAX_MEMORY = 2 * 1024**3
FULL = 1_900_000
"""Just under the size at which a file is skipped."""
SUFFIXES = ("py", "ts", "js", "go", "rs", "java", "kt", "cs", "c", "cpp", "rb", "php", "vue", "ipynb")
BASE = {"README.md": "# Shop\n\nSells things.\n", "shop/cart.py": "class Cart:\n    pass\n"}
ACTIONS = ".github/workflows/ci.yml"
PLAN = ".repoplan/plan.json"


def fill(piece, size=FULL):
    return piece * (size // len(piece))


def numbered(pattern, count):
    return "".join(pattern.replace("@", str(number)) for number in range(count))


def in_every_language(text):
    return {f"shop/a.{suffix}": "<?php\n" * (suffix == "php") + text for suffix in SUFFIXES}


def in_every_manifest(text):
    names = "pyproject.toml setup.cfg setup.py requirements.txt package.json go.mod Cargo.toml pom.xml"
    return dict.fromkeys([*names.split(), "build.gradle", "tsconfig.json"], text) | {"a.ts": "import 'b'"}


def multiplying(use):
    """Return YAML in which the alias `*a30` stands for 2 to the power of 30 values."""
    return "a0: &a0 {run: make}\n" + "".join(f"a{n + 1}: &a{n + 1} {use(f'*a{n}')}\n" for n in range(30))


LISTS = multiplying(lambda alias: f"[{alias}, {alias}]")
MERGES = multiplying(lambda alias: f"{{<<: [{alias}, {alias}]}}")

CASES = {
    "huge files": lambda: dict.fromkeys(["README.md", "a.py", "package.json"], fill("a = 1\n", 50_000_000)),
    "one line of code": lambda: {"shop/a.py": fill("a = f(1); "), "shop/a.js": fill("a = f(1); ")},
    "one word": lambda: in_every_language(fill("a")) | in_every_manifest(fill("a")),
    "blank files": lambda: in_every_language(fill(" ")) | in_every_manifest(fill("\n")),
    "open brackets": lambda: in_every_language(fill("([{")) | in_every_manifest(fill("[")),
    "nested brackets": lambda: in_every_language("a = " + "f(" * 100_000 + ")" * 100_000),
    "nested generics": lambda: in_every_language("let a: " + "A<" * 50_000 + "B" + ">" * 50_000),
    "chained calls": lambda: in_every_language("a = b" + ".c()" * 50_000 + ";"),
    "chained operators": lambda: in_every_language("a = b" + " + c" * 100_000 + ";"),
    "nested functions": lambda: {"shop/a.py": "".join(f"{' ' * n}def f{n}():\n" for n in range(1500))},
    "nested blocks": lambda: {"shop/a.rb": numbered("module A@\n", 20_000) + "end\n" * 20_000},
    "open quotes": lambda: in_every_language(fill("\"'`/*", 200_000)) | in_every_manifest(fill('"\\')),
    "prose as code": lambda: in_every_language(fill("It is no code, is it? 1 2 # %\n", 200_000)),
    "many definitions": lambda: {"shop/a.py": numbered("def f@(): f0()\n", 90_000)},
    "many subclasses": lambda: {"shop/a.py": "class A: pass\n" + numbered("class B@(A): pass\n", 20_000)},
    "long ancestry": lambda: {"a.py": "".join(f"class A{n + 1}(A{n}):\n def f(s): 0\n" for n in range(1000))},
    "many files": lambda: {f"shop/m{n}.py": "def f(): pass\n" for n in range(10_000)},
    "many folders": lambda: {f"shop/p{n}/a.py": "def f(): pass\n" for n in range(3000)},
    "deep folders": lambda: {"d/" * 1200 + "a.py": "def f(): pass\n"},
    "long docstring": lambda: {"shop/a.py": f'def f():\n    """{fill("[a](*`")}"""\n'},
    "long README": lambda: {"README.md": fill("Some *words* here.\n\n")},
    "README of headings": lambda: {"README.md": fill("# Usage\n")},
    "README of one line": lambda: {"README.md": fill("[a](*`<")},
    "README of quotes": lambda: {"README.md": fill("> "), "CHANGELOG.md": fill("<div>")},
    "README of lists": lambda: {"README.md": "".join(f"{'  ' * n}- a\n" for n in range(1300))},
    "README of one table": lambda: {"README.md": "# Features\n\n|a|b|\n|-|-|\n" + fill("|c|d|\n")},
    "README in reStructuredText": lambda: {"README.md": "", "README.rst": fill("Some *words* here.\n\n")},
    "deep JSON": lambda: {"package.json": '{"a":' * 200_000 + "1" + "}" * 200_000, PLAN: fill("[")},
    "deep TOML": lambda: {"pyproject.toml": "a = " + fill("["), "Cargo.toml": fill("a.") + "a = 1"},
    "deep XML": lambda: {"pom.xml": "<project>" + "<a>" * 200_000 + "</a>" * 200_000 + "</project>"},
    "deep YAML": lambda: {ACTIONS: "a: " + fill("[")},
    "deep mkdocs.yml": lambda: {"mkdocs.yml": "a: " + fill("[", 900_000)},
    "XML entities": lambda: {
        "pom.xml": '<!DOCTYPE project [<!ENTITY a0 "a">'
        + "".join(f'<!ENTITY a{n + 1} "&a{n};&a{n};">' for n in range(30))
        + "]><project><description>&a30;</description></project>"
    },
    "many dependencies": lambda: {
        "pyproject.toml": '[project]\nname = "a"\ndependencies = [\n' + numbered('"a@",\n', 50_000) + "]",
        "build.gradle": numbered('api("g:a@:1")\n', 50_000),
    },
    "aliases in CI": lambda: {
        ACTIONS: LISTS + "jobs: {a: {steps: *a30}}",
        ".gitlab-ci.yml": LISTS + "test: {script: *a30}",
    },
    "aliases in mkdocs.yml": lambda: {"mkdocs.yml": LISTS + "plugins: {repoplan: {llm: {provider: *a30}}}"},
    "merges in mkdocs.yml": lambda: {"mkdocs.yml": MERGES},
    "huge plan": lambda: {PLAN: "[" + numbered('{"slug": "p@", "files": ["x@"]},', 500_000) + "0]"},
    "plan of many pages": lambda: {PLAN: "[" + numbered('{"slug": "p@", "files": ["."]},', 20_000) + "0]"},
    "deep plan": lambda: {
        PLAN: "[" + "".join(f'{{"slug": "p{n + 1}", "parent": "p{n}"}},' for n in range(900)) + "0]"
    },
    "many stars": lambda: {
        ".gitattributes": "*a" * 40 + "b linguist-vendored\n",
        "a" * 200 + ".py": "",
    },
}


def write(root, files):
    # pathlib and shutil would make and remove deep folders by recursion, and fail.
    subprocess.run(["mkdir", "-p", *{Path(path).parent for path in files}], cwd=root, check=True)
    for path, text in files.items():
        (root / path).write_text(text)


def attempt(root):
    """Build, and return whether it ended with a site or a message, and a line that says how."""
    caps = ["timeout", f"{10 * MAX_CPU_SECONDS}", "prlimit", f"--cpu={MAX_CPU_SECONDS}", f"--as={MAX_MEMORY}"]
    command = [*caps, sys.executable, "-m", "mkdocs_repoplan", "build", root]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        log = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    code = os.waitstatus_to_exitcode(status)
    is_fine = code in (0, 1) and "Traceback" not in log and "MemoryError" not in log
    said = "built" if code == 0 else f"exit {code}: {log.strip().rpartition(chr(10))[2][-150:]}"
    return is_fine, f"{usage.ru_utime + usage.ru_stime:5.1f} s {usage.ru_maxrss // 1024:5} MB  {said}"


def main(words):
    failures = 0
    for name, files in CASES.items():
        if not words or any(word in name for word in words):
            root = Path(tempfile.mkdtemp())
            try:
                write(root, BASE | files())
                subprocess.run(["git", "init", "-q", root], check=True)
                is_fine, line = attempt(root)
            finally:
                subprocess.run(["rm", "-rf", root], check=True)
            failures += not is_fine
            print(f"{'ok' if is_fine else 'FAILED':6} {name:28} {line}", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
