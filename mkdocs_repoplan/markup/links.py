"""Points the links and images of repository text at places that exist in the site."""

import posixpath
import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import unquote

Locate = Callable[[str, str, bool], str | None]
"""Gives the URL for a repository path ("" is the root), a fragment and whether it is an image, if any."""

_ANCHOR_OR_IMAGE = re.compile(r"<a\b([^<>]*)>(.*?)</a>|<img\b([^<>]*)>", re.S)
_IMAGE = re.compile(r"<img\b([^<>]*)>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_REMOTE = re.compile(r"https?://|mailto:", re.I)
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:", re.I)


def repair_links(html: str, origin_path: str, locate: Locate) -> str:
    """Rewrite the targets in HTML that this package made from the file at `origin_path`."""

    def resolve(target: str, is_image: bool) -> str | None:
        # Browsers ignore these characters, and read a backslash as a slash.
        target = re.sub(r"[\x00-\x1f]", "", target).strip().replace("\\", "/")
        if target.startswith("//"):
            return f"https:{target}"
        if not target or _SCHEME.match(target):
            return target if _REMOTE.match(target) else None
        address, _, fragment = target.partition("#")
        path = _repository_path(unquote(address.partition("?")[0]), origin_path)
        return None if path is None else locate(path, unquote(fragment), is_image)

    def image(source: str, *, in_link: bool) -> str:
        attributes = _attributes(source)
        url, alt = resolve(attributes.get("src", ""), True), escape(attributes.get("alt", ""))
        if url is None:
            return alt
        if not (_REMOTE.match(url) or url.startswith("//")):
            return _opening("img", attributes | {"src": url})
        label = alt or escape(unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2]))
        return label if in_link else f"{_opening('a', {'href': url})}{label}</a>"

    def repair(found: re.Match[str]) -> str:
        if found[3] is not None:
            return image(found[3], in_link=False)
        attributes = _attributes(found[1])
        url = resolve(attributes.get("href", ""), False)
        # HTML lets a table put a link inside a link; only the outer one is kept.
        inside = re.sub(r"<a\b[^<>]*>", "", found[2])
        inside = _IMAGE.sub(lambda inner: image(inner[1], in_link=url is not None), inside)
        return inside if url is None else f"{_opening('a', attributes | {'href': url})}{inside}</a>"

    return _ANCHOR_OR_IMAGE.sub(repair, html)


def _repository_path(target: str, origin_path: str) -> str | None:
    if not target:
        return origin_path
    folder = "" if target.startswith("/") else posixpath.dirname(origin_path)
    path = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/").lstrip("/")))
    if path.split("/")[0] == ".." or "\0" in path:
        return None
    return "" if path == "." else path


def _attributes(source: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(source)}


def _opening(tag: str, attributes: dict[str, str]) -> str:
    listed = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{listed}>"
