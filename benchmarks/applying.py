"""Has `repoplan apply` carry a new or renamed parameter through small projects, and checks its branch.

The oracles are real: mypy and pytest, or the Go toolchain. The model is a script behind an OpenAI-compatible
server on loopback. It keeps no state and reads no file: it passes a parameter on only where its prompt shows
an edit or a failure that calls for it. So a case measures whether each block is found and given the context
that it needs, and says nothing of how well a real model edits.

Usage: python benchmarks/applying.py [CASE...]
       python benchmarks/applying.py python --gguf MODEL.gguf [--server llama-server]
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

TASK = "Give `{}` a last parameter `currency`, and pass it down from every caller."
RENAME = "Rename the parameter `cents` of `{}` to `amount`."
PYTEST = f"{shlex.quote(sys.executable)} -m pytest -q"
MYPY = f"{shlex.quote(sys.executable)} -m mypy shop"

PYTHON = {
    ".gitignore": "__pycache__/\n",
    "shop/__init__.py": "",
    "shop/money.py": 'def show_price(cents: int) -> str:\n    return f"{cents / 100:.2f}"\n',
    "shop/lines.py": "from shop.money import show_price\n\n\n"
    'def show_line(name: str, cents: int) -> str:\n    return name + " " + show_price(cents)\n',
    "shop/cart.py": "from shop import lines\n\n\nclass Cart:\n    cents = 250\n\n"
    '    def describe(self) -> str:\n        return lines.show_line("tea", self.cents)\n',
    "shop/invoice.py": "from shop.cart import Cart\n\n\n"
    'def invoice(cart: Cart) -> str:\n    return "Invoice: " + cart.describe()\n',
    "shop/mail.py": "from shop.cart import Cart\nfrom shop.invoice import invoice\n\n\n"
    'def letter(cart: Cart) -> str:\n    return "Hello. " + invoice(cart)\n\n\n'
    'def greeting() -> str:\n    return "Hello."\n',
    "tests/test_mail.py": "from shop.cart import Cart\nfrom shop.mail import letter\n\n\n"
    'def test_letter():\n    assert "tea 2.50" in letter(Cart())\n',
}
# No edge leads through a table, so only an oracle shows that this call has to change.
HIDDEN_CALL = {
    "shop/styles.py": 'from shop.money import show_price\n\nSTYLES = {"plain": show_price}\n',
    "shop/tags.py": "from shop.styles import STYLES\n\n\n"
    'def tag(cents: int) -> str:\n    return STYLES["plain"](cents)\n',
    "tests/test_tags.py": "from shop.tags import tag\n\n\n"
    'def test_tag():\n    assert "1.00" in tag(100)\n\n\ndef test_broken_before():\n    assert 1 + 1 == 3\n',
}
# The task and this test cannot both be satisfied.
CONTRADICTION = {
    "tests/test_api.py": "from shop.money import show_price\n\n\n"
    "def test_one_parameter():\n    assert show_price.__code__.co_argcount == 1\n"
}
# Two callers name the parameter and one does not. Each has callers of its own.
KEYWORD_CALLS = {
    "shop/lines.py": PYTHON["shop/lines.py"].replace("show_price(cents)", "show_price(cents=cents)"),
    "shop/refund.py": "from shop.money import show_price\n\n\n"
    "def refund(paid: int) -> int:\n    if paid < 0:\n        raise ValueError(show_price(cents=paid))\n"
    "    return -paid\n\n\ndef cancel() -> int:\n    return refund(250)\n",
    "shop/tags.py": "from shop.money import show_price\n\n\n"
    'def tag() -> str:\n    return show_price(100)\n\n\ndef shelf() -> str:\n    return "Tea " + tag()\n',
}
GO = {
    "go.mod": "module example.com/shop\n\ngo 1.18\n",
    "money/money.go": 'package money\n\nimport "fmt"\n\nfunc ShowPrice(cents int) string {\n'
    '\treturn fmt.Sprintf("%d.%02d", cents/100, cents%100)\n}\n',
    "cart/lines.go": 'package cart\n\nimport "example.com/shop/money"\n\n'
    'func showLine(name string, cents int) string {\n\treturn name + " " + money.ShowPrice(cents)\n}\n',
    "cart/cart.go": "package cart\n\ntype Cart struct{ Cents int }\n\n"
    'func (c Cart) Describe() string {\n\treturn showLine("tea", c.Cents)\n}\n',
    "mail/invoice.go": 'package mail\n\nimport "example.com/shop/cart"\n\n'
    'func Invoice(c cart.Cart) string {\n\treturn "Invoice: " + c.Describe()\n}\n',
    "mail/letter.go": 'package mail\n\nimport "example.com/shop/cart"\n\n'
    'func Letter(c cart.Cart) string {\n\treturn "Hello. " + Invoice(c)\n}\n',
    "mail/letter_test.go": 'package mail\n\nimport (\n\t"testing"\n\n\t"example.com/shop/cart"\n)\n\n'
    "func TestLetter(t *testing.T) {\n\tc := cart.Cart{Cents: 250}\n"
    '\tif Letter(c) != "Hello. Invoice: tea 2.50" {\n\t\tt.Fatal("wrong letter")\n\t}\n}\n',
}


@dataclass(frozen=True)
class Case:
    """A project, and how a run on it must end."""

    files: Mapping[str, str]
    function: str
    oracles: tuple[str, ...]
    status: str
    least_files: int
    least_rounds: int = 1
    task: str = TASK
    most_calls: int = sys.maxsize


CASES = {
    "python": Case(PYTHON, "show_price", (MYPY, PYTEST), "success", 6),
    "go": Case(GO, "ShowPrice", ("go build ./...", "go test ./..."), "success", 6),
    "oracle-round": Case(PYTHON | HIDDEN_CALL, "show_price", (MYPY, PYTEST), "success", 8, least_rounds=2),
    "never-converges": Case(PYTHON | CONTRADICTION, "show_price", (PYTEST,), "incomplete", 6, least_rounds=2),
    "rename": Case(
        PYTHON | KEYWORD_CALLS, "show_price", (MYPY, PYTEST), "success", 3, task=RENAME, most_calls=3
    ),
}

_HEADER = re.compile(r"(?:def|func)(?: \([^)]*\))? (\w+)\(([^)]*)\)")


def reply(
    action: str = "keep", reason: str = "Nothing here has to change.", **fields: object
) -> dict[str, object]:
    """Return a whole answer, with the other fields empty."""
    empty = dict.fromkeys(("code", "summary", "imports", "new_file_path", "new_file_code", "edit_next"), "")
    return {"reason": reason, "action": action, "affects_callers": False, **empty, **fields}


def block_of(prompt: str) -> str:
    """Return the code that a prompt asks about."""
    found = re.search(r"# The block to edit: [^\n]*\n```\n(.*?)\n```", prompt, re.S)
    return found[1] if found else ""


def scripted_model(prompt: str) -> dict[str, object]:
    """Answer as a model would that knows two refactorings, and nothing but the prompt."""
    block = block_of(prompt)
    if rename := re.search(r"Rename the parameter `(\w+)` of `(\w+)` to `(\w+)`", prompt):
        return _renaming(block, *rename.groups())
    why = prompt.partition("# Why this block")[2].partition("\n# ")[0]
    if not (header := _HEADER.search(block)) or "currency" in block or '"EUR"' in block:
        return reply()
    name, body = header[1], block[header.end() :]
    is_test = name.lower().startswith("test")
    edited = (_HEADER.search(after) for after in re.findall(r"\nAfter:\n```\n(.*?)\n```", prompt, re.S))
    callees = [rf"\b{each[1]}" for each in edited if each and "currency" in each[2]]
    if re.search(r"Too few arguments|missing 1 required", why):
        callees.append(r"\]")
    argument = '"EUR"' if is_test else "currency"
    passed = body
    for callee in callees:
        call = rf"({callee})\(((?:[^()]|\(\))*)\)"
        passed = re.sub(call, lambda found: f"{found[1]}({_and(found[2], argument)})", passed)
    if passed == body and TASK.format(name) not in prompt:
        if "co_argcount" in block:
            # A model that keeps trying: each reply is new, and none helps.
            return reply("replace", "Try once more.", code=f"{block}\n    assert show_price")
        return reply()
    parameter = "currency string" if header[0].startswith("func") else "currency: str"
    parameters = header[2] if is_test else _and(header[2], parameter)
    code = f"{block[: header.start(2)]}{parameters}){passed}"
    return reply("replace", f"{name} has to {'name' if is_test else 'take'} the currency.", code=code)


def _renaming(block: str, old: str, function: str, new: str) -> dict[str, object]:
    """Rename a parameter or a keyword argument. Like a cautious model, it says that callers may notice."""
    if f"def {function}(" in block:
        code = re.sub(rf"\b{old}\b", new, block)
    else:
        code = re.sub(rf"(\b{function}\([^()]*)\b{old}=", rf"\1{new}=", block)
    return (
        reply("replace", "It has the old name.", code=code, affects_callers=True)
        if code != block
        else reply()
    )


def _and(items: str, last: str) -> str:
    return f"{items}, {last}" if items else last


@contextmanager
def serving(model: Callable[[str], object]) -> Iterator[str]:
    """Serve a function from prompt to answer on loopback, and yield its address."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"content": json.dumps(model(request["messages"][-1]["content"]))}
            with suppress(ConnectionError):  # The run may have been stopped.
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def git(folder: Path, *arguments: str) -> str:
    """Return what git prints."""
    command = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def create(root: Path, files: Mapping[str, str]) -> None:
    """Make a repository with one commit."""
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
    for step in ("init -q", "add .", "commit -q --no-gpg-sign -m Start"):
        git(root, *step.split())


def measure(name: str, scratch: Path, url: str, *flags: str) -> bool:
    """Run a case, print its figures, and say whether it ended as it must."""
    case, root, clone = CASES[name], scratch / name / "project", scratch / name / "clone"
    create(root, case.files)
    command = [sys.executable, "-m", "mkdocs_repoplan", "apply", case.task.format(case.function), "--json"]
    command += [*flags, f"--llm-base-url={url}", *(f"--oracle={oracle}" for oracle in case.oracles)]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=False)
    seconds = time.perf_counter() - start
    result = json.loads(done.stdout)
    files = git(root, "diff", "--name-only", "HEAD", result["branch"]).split()
    # The verdict is checked apart from the command that gave it, on a fresh clone of the branch.
    git(root, "clone", "-q", "--branch", result["branch"], ".", str(clone))
    checks = [oracle + " -k 'not broken_before'" * (oracle == PYTEST) for oracle in case.oracles]
    passes = not any(
        subprocess.run(shlex.split(c), cwd=clone, capture_output=True).returncode for c in checks
    )
    print(
        f"{name}: {result['status']}; {len(files)} files, {result['calls']} calls, "
        f"{result['rounds']} oracle rounds, {len(result['open'])} open, "
        f"{len(result['old_failures'])} old failures, {result['input_tokens']:,} tokens in, {seconds:.0f} s; "
        f"a fresh clone {'passes' if passes else 'fails'}"
    )
    return (
        result["status"] == case.status
        and passes == (case.status == "success") == (done.returncode == 0) == (not result["open"])
        and len(files) >= case.least_files
        and result["rounds"] >= case.least_rounds
        and result["calls"] <= case.most_calls
        and not git(root, "status", "--porcelain")
    )


def main() -> int:
    """Run the benchmark as the command line asks."""
    from local_model import llama_server

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"some of {', '.join(CASES)}; default: all")
    parser.add_argument("--gguf", type=Path, help="a real model to serve with llama.cpp instead")
    parser.add_argument("--server", default="llama-server", help="llama.cpp's program, for --gguf")
    parser.add_argument("--max-steps", default="30", help="the limit for each case")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the repositories in")
    given = parser.parse_args()
    names = given.cases or list(CASES)
    if unknown := set(names) - set(CASES):
        parser.error(f"There is no case {min(unknown)!r}.")
    if "go" in names and not shutil.which("go"):
        parser.error("go is not on PATH. Install it, or name the other cases.")
    with ExitStack() as stack:
        scratch = (given.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).absolute()
        server = llama_server(given.server, given.gguf, -1) if given.gguf else serving(scripted_model)
        url = stack.enter_context(server)
        missed = [name for name in names if not measure(name, scratch, url, "--max-steps", given.max_steps)]
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
