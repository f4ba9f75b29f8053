"""XML whose elements know their place in the file, so that a copy can keep all other bytes."""

import re
from collections.abc import Callable, Iterable
from typing import cast
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bluejay.io import limits
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.text_file import TextFile

NOT_AN_ORTHOGRAPHY = re.compile(r"-(fonipa|fonxsamp|zxxx)|-x-(audio|etic|emic)", re.IGNORECASE)
"""In the code of one of FLEx's writing systems."""
_TAG = re.compile(rb"""<(?:"[^"]*"|'[^']*'|[^'">])*+>""")
_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<([\w:-]+)", re.DOTALL)


class Node(Element):
    __slots__ = ("closing", "line", "start")
    line: int
    start: int
    closing: int
    """Where its end tag starts."""


def root_name(opening: Opening) -> str:
    found = _ROOT.match(text_of(opening))
    return found[1] if found else ""


def text_of(opening: Opening) -> str:
    """The start of an XML file, whose markup is ASCII whatever encoding it declares."""
    return opening.head or opening.data.decode("ascii", "ignore")


def parse_xml(
    file: TextFile, pieces: Iterable[bytes], take: Callable[[Element], None] | None = None
) -> Element:
    """The root of a text in UTF-8. `take` gets each of its children as soon as that is whole."""
    builder, depth = TreeBuilder(Node), 0
    parser = expat.ParserCreate("utf-8")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        node, depth = cast(Node, builder.start(tag, attributes)), depth + 1
        node.start, node.line = parser.CurrentByteIndex, parser.CurrentLineNumber
        if depth > limits.XML_DEPTH:
            raise file.error(node.line, f"elements are nested over {limits.XML_DEPTH} deep")

    def end(tag: str) -> None:
        nonlocal depth
        node, depth = cast(Node, builder.end(tag)), depth - 1
        node.closing = parser.CurrentByteIndex
        if take and depth == 1:
            take(node)

    def refuse_entity(*_: object) -> None:
        raise file.error(parser.CurrentLineNumber, "XML that defines entities is not read")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    try:
        for piece in pieces:
            parser.Parse(piece)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"the XML is damaged or cut short ({expat.ErrorString(error.code)})"
        raise file.error(error.lineno, cause) from None
    return builder.close()


def line_of(element: Element) -> int:
    return cast(Node, element).line


def replacing(original: Original, element: Element, text: str) -> Edit:
    return Edit(cast(Node, element).start, _end_of(original, element), text)


def following(original: Original, element: Element, text: str) -> Edit:
    """Put text after an element. If that starts a line, so do the text's lines, as far indented."""
    start, end = cast(Node, element).start, _end_of(original, element)
    before = original.data[max(start - 200, 0) : start].decode(errors="ignore")
    indent = re.search(r"(\r\n|[\r\n])[ \t]*\Z", before)
    return Edit(end, end, f"\n{text}".replace("\n", indent[0] if indent else ""))


def _end_of(original: Original, element: Element) -> int:
    node = cast(Node, element)
    tag = _TAG.match(original.data, node.start)
    assert tag is not None
    return tag.end() if tag[0].endswith(b"/>") else original.data.index(b">", node.closing) + 1
