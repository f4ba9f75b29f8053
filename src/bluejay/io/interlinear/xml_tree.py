"""XML whose elements know their place in the file, so that a copy can keep all other bytes."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from textwrap import indent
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
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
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


def removing(original: Original, element: Element) -> Edit:
    """With the line that it had to itself."""
    start = cast(Node, element).start - len(_indentation(original, element))
    return Edit(start, _end_of(original, element), "")


def following(original: Original, element: Element, text: str) -> Edit:
    """Put text after an element. If that starts a line, so do the text's lines, as far indented."""
    end, space = _end_of(original, element), _indentation(original, element)
    return Edit(end, end, re.sub("\n" if space else "\n *", space, f"\n{text}"))


def without_attribute(original: Original, element: Element, name: str) -> list[Edit]:
    start = cast(Node, element).start
    found = _ATTRIBUTE.finditer(original.data, start, _start_tag(original, element).end())
    return [Edit(*own.span(), "") for own in found if own[1] == name.encode()]


def leaf(tag: str, attributes: Mapping[str, str], text: str) -> str:
    return f"<{_opening(tag, attributes)}>{escape(text, False)}</{tag}>"


def branch(tag: str, attributes: Mapping[str, str], *children: str, step: str = "  ") -> str:
    start, inner = _opening(tag, attributes), "\n".join(children)
    return f"<{start}>\n{indent(inner, step)}\n</{tag}>" if inner else f"<{start}/>"


def _opening(tag: str, attributes: Mapping[str, str]) -> str:
    return "".join([tag, *(f' {name}="{escape(value)}"' for name, value in attributes.items())])


def _indentation(original: Original, element: Element) -> str:
    """With the line break before it. Empty if the element does not start a line."""
    start = cast(Node, element).start
    before = original.data[max(start - 200, 0) : start]
    found = re.search(rb"(\r\n|[\r\n])[ \t]*\Z", before[len(before.rstrip()) :])
    return found[0].decode() if found else ""


def _start_tag(original: Original, element: Element) -> re.Match[bytes]:
    tag = _TAG.match(original.data, cast(Node, element).start)
    assert tag is not None
    return tag


def _end_of(original: Original, element: Element) -> int:
    node, tag = cast(Node, element), _start_tag(original, element)
    return tag.end() if tag[0].endswith(b"/>") else original.data.index(b">", node.closing) + 1
