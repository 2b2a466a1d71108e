"""Reads an issue that was typed or saved as text, and shortens one for quoting."""

import re

from mkdocs_repoplan.changes.fix_plan.model import Issue
from mkdocs_repoplan.errors import RepoplanError

_TITLE = re.compile(r"^(?![ \t]*(?:```|~~~|<!--))[^\w\n]*\w.*", re.M)
_TITLE_MARK = re.compile(r"^\s*(?:#+\s+)?(?:title:\s*)?", re.I)
_PADDING = re.compile(
    r"(?s:<!--.*?(?:-->|\Z))|^#+ |^[-*] \[[ xX]\] .*|^Traceback .*(?:\n[ \t].*)*|^During handling of .*"
    r"|^[ \t]+at \S.*[\d)]$",
    re.M,
)
_FENCED = re.compile(r"^ {0,3}(```|~~~)[^`\n]*\n(.*?)(?:^ {0,3}\1|\Z)", re.M | re.S)
_CODE = 200


def read_issue(text: str, where: str) -> Issue:
    """Split text into an issue. Its first line with a word is the title. `where` is for error messages."""
    if "\0" in text:
        raise RepoplanError(f"{where} is not text. Save the issue as UTF-8 text or Markdown.")
    text = "\n".join(text.splitlines())
    if not (title := _TITLE.search(text)):
        raise RepoplanError(f"{where} is empty. Give the issue's title on its first line, then its text.")
    if title[0].startswith("Traceback "):
        # A bare traceback says what happened in its first line that is not indented.
        error = re.search(r"^\w.*", text[title.end() :], re.M)
        return Issue(error[0] if error else title[0], text.strip())
    body = text[: title.start()] + re.sub(r"\A\n[=-]+ *(?=\n|\Z)", "", text[title.end() :])
    return Issue(_TITLE_MARK.sub("", title[0]).strip(), body.strip("\n"))


def condense_report(body: str) -> str:
    """Return a report without a form's hints and checklists or a traceback's frames, and its code inline."""

    def inline(block: re.Match[str]) -> str:
        code = " ".join(block[2].replace("`", "'").split())
        return f"`{code[:_CODE].rpartition(' ')[0]} ...`" if code[_CODE:] else f"`{code}`"

    return _FENCED.sub(inline, _PADDING.sub("", body))
