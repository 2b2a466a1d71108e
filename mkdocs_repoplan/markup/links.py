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
    """Rewrite the targets in HTML that this package made from the file at `origin_path`.

    A link that leads nowhere gives way to its text, and such an image to its `alt`. A remote image
    becomes a link to it, so that reading the wiki sends no request to a third party.
    """

    def resolve(target: str, is_image: bool) -> str | None:
        return _resolve(target, origin_path, locate, is_image=is_image)

    def repair_image(attribute_text: str, *, in_link: bool) -> str:
        attributes = _attributes(attribute_text)
        url = resolve(attributes.get("src", ""), True)
        alt = escape(attributes.get("alt", ""))
        if url is None:
            return alt
        if not (_REMOTE.match(url) or url.startswith("//")):
            return _opening_tag("img", attributes | {"src": url})
        label = alt or escape(unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2]))
        return label if in_link else f"{_opening_tag('a', {'href': url})}{label}</a>"

    def repair(found: re.Match[str]) -> str:
        link_attributes, content, image_attributes = found.groups()
        if image_attributes is not None:
            return repair_image(image_attributes, in_link=False)
        attributes = _attributes(link_attributes)
        url = resolve(attributes.get("href", ""), False)
        # HTML lets a table put a link inside a link; only the outer one is kept.
        content = re.sub(r"<a\b[^<>]*>", "", content)
        content = _IMAGE.sub(lambda image: repair_image(image[1], in_link=url is not None), content)
        return content if url is None else f"{_opening_tag('a', attributes | {'href': url})}{content}</a>"

    return _ANCHOR_OR_IMAGE.sub(repair, html)


def _resolve(target: str, origin_path: str, locate: Locate, *, is_image: bool) -> str | None:
    """Return the URL for an `href` or `src`, or None if it is unsafe or leads nowhere in the site."""
    # Browsers ignore these characters, and read a backslash as a slash.
    target = re.sub(r"[\x00-\x1f]", "", target).strip().replace("\\", "/")
    if target.startswith("//"):
        return f"https:{target}"
    if not target or _SCHEME.match(target):
        return target if _REMOTE.match(target) else None
    address, _, fragment = target.partition("#")
    path = _repository_path(unquote(address.partition("?")[0]), origin_path)
    return None if path is None else locate(path, unquote(fragment), is_image)


def _repository_path(target: str, origin_path: str) -> str | None:
    """Return a link's target as a path from the repository's root, or None if it leads outside."""
    if not target:
        return origin_path
    folder = "" if target.startswith("/") else posixpath.dirname(origin_path)
    path = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/").lstrip("/")))
    if path.split("/")[0] == ".." or "\0" in path:
        return None
    return "" if path == "." else path


def _attributes(source: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(source)}


def _opening_tag(tag: str, attributes: dict[str, str]) -> str:
    listed = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{listed}>"
