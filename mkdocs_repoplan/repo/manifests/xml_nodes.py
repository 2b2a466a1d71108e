"""XML elements that remember their lines, which ElementTree forgets."""

import html
from dataclasses import dataclass, field
from xml.parsers import expat


@dataclass
class XmlElement:
    """An element of a parsed file. Looking up a missing child gives an empty element, so lookups chain."""

    tag: str = ""
    line: int = 1
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    children: list["XmlElement"] = field(default_factory=list)

    def __getitem__(self, tag: str) -> "XmlElement":
        return next((child for child in self.children if child.tag == tag), XmlElement())


def parse_xml(text: str) -> XmlElement:
    """Return an element whose one child is the root."""
    parser = expat.ParserCreate()
    stack = [XmlElement()]

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack.append(XmlElement(tag, parser.CurrentLineNumber, attributes))
        stack[-2].children.append(stack[-1])

    def add_text(data: str) -> None:
        stack[-1].text += data

    parser.buffer_text = True
    # Maven knows the entities of HTML, such as `&oslash;`.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _is_parameter: add_text(html.unescape(f"&{name};"))
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _tag: stack.pop()
    parser.CharacterDataHandler = add_text
    parser.Parse(text, True)
    return stack[0]
