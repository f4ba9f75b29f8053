"""Examples for Word: borderless tables, with automatic numbers and named styles.

python-docx makes the package. It has no numbering or direction, so the parts are written as XML.
"""

import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from bluejay.io.examples.example import (
    Line,
    NumberedExample,
    Span,
    Spans,
    abbreviations,
    runs_backwards,
)

# Lengths are in twentieths of a point.
_EM, _INDENT, _GAP, _WIDTH = 220, 680, 140, 8640
_MOST_COLUMNS = 62
"""Word's limit, less the number's."""
_LIST = 90
"""An id that the template's own lists leave free."""
_STYLE_OF: dict[Line, str] = {
    "morphemes": "ExampleMorphemes",
    "glosses": "ExampleGlosses",
    "tags": "ExampleTags",
}
_FONT = " ".join(f'w:{script}="Times New Roman"' for script in ("ascii", "hAnsi", "cs"))
_NUMBERED = f'<w:numPr><w:numId w:val="{_LIST}"/></w:numPr>'
_INDENTED = f'<w:ind w:left="{_INDENT}"/>'
_SINGLE = '<w:spacing w:after="0" w:line="240" w:lineRule="auto"/>'
_PARAGRAPH_STYLES = {
    "Example": ("Normal", f"<w:keepLines/>{_SINGLE}", f'<w:rFonts {_FONT}/><w:sz w:val="22"/>'),
    "Example Number": ("Example", f"<w:keepNext/>{_NUMBERED}", ""),
    "Example Morphemes": ("Example", "<w:keepNext/>", ""),
    "Example Glosses": ("Example", "<w:keepNext/>", ""),
    "Example Tags": ("Example", "<w:keepNext/>", '<w:sz w:val="18"/>'),
    "Example Translation": ("Example", _INDENTED, ""),
    "Example Wrap": ("Example", '<w:spacing w:line="80" w:lineRule="exact"/>', ""),
    "Example End": ("Example", '<w:spacing w:line="220" w:lineRule="exact"/>', ""),
}
_CHARACTER_STYLES = {
    "Gloss Label": ("DefaultParagraphFont", "<w:smallCaps/>"),
    "Guess": ("DefaultParagraphFont", '<w:u w:val="dottedHeavy"/>'),
    "Guessed Label": ("Guess", "<w:smallCaps/>"),
}
_RUN_STYLES = {(True, False): "GlossLabel", (False, True): "Guess", (True, True): "GuessedLabel"}
_NUMBERING = f"""<w:abstractNum w:abstractNumId="{_LIST}"><w:lvl w:ilvl="0"><w:start w:val="1"/>
<w:numFmt w:val="decimal"/><w:pStyle w:val="ExampleNumber"/><w:lvlText w:val="(%1)"/>
<w:pPr><w:ind w:left="{_INDENT}" w:hanging="{_INDENT}"/></w:pPr></w:lvl></w:abstractNum>
<w:num w:numId="{_LIST}"><w:abstractNumId w:val="{_LIST}"/></w:num>"""


def document(examples: Sequence[NumberedExample]) -> bytes:
    import docx

    made = docx.Document()
    made.core_properties.author = made.core_properties.comments = ""
    made.styles.element.extend(_elements("".join(_styles())))
    numbering, (kind, numbers) = made.part.numbering_part.element, _elements(_NUMBERING)
    numbering.insert(0, kind)
    numbering.append(numbers)
    body = [part for example in examples for part in _example(example.with_judgement_in_line())]
    if labels := abbreviations(examples):
        listed = [span for label in labels for span in (Span(", "), label)][1:]
        body.append(_paragraph("Example", (Span("Abbreviations: "), *listed), False))
    for part in body:
        made.element.body[-1].addprevious(*_elements(part))  # the page's settings come last
    made.save(stream := io.BytesIO())
    return stream.getvalue()


def _elements(xml: str) -> list[Any]:
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    return list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))


def _styles() -> Iterator[str]:
    def style(kind: str, name: str, base: str, properties: str) -> str:
        return (
            f'<w:style w:type="{kind}" w:customStyle="1" w:styleId="{name.replace(" ", "")}">'
            f'<w:name w:val="{name}"/><w:basedOn w:val="{base}"/><w:qFormat/>{properties}</w:style>'
        )

    for name, (base, layout, font) in _PARAGRAPH_STYLES.items():
        yield style("paragraph", name, base, f"<w:pPr>{layout}</w:pPr><w:rPr>{font}</w:rPr>")
    for name, (base, font) in _CHARACTER_STYLES.items():
        yield style("character", name, base, f"<w:rPr>{font}</w:rPr>")


def _example(example: NumberedExample) -> Iterator[str]:
    backwards, lines = example.is_right_to_left, example.aligned
    if example.text:
        yield _paragraph("ExampleNumber", example.text, backwards)
    widths = [_GAP + max(map(_width, column)) for column in zip(*lines.values(), strict=True)]
    for own in _wrapped(widths):
        if own.start:
            yield _paragraph("ExampleWrap", (), backwards)  # or Word would join the tables
        part = {name: cells[own] for name, cells in lines.items()}
        yield _table(part, widths[own], not (own.start or example.text), backwards)
    for line in example.free_lines:
        yield _paragraph("ExampleTranslation", line, backwards)
    yield _paragraph("ExampleEnd", (), backwards)


def _wrapped(widths: Sequence[int]) -> Iterator[slice]:
    """A table does not wrap, so each line of words is a table of its own."""
    start = 0
    for end in range(1, len(widths) + 1):
        is_full = sum(widths[start : end + 1]) > _WIDTH - _INDENT or end - start == _MOST_COLUMNS
        if is_full or end == len(widths):
            yield slice(start, end)
            start = end


def _width(spans: Spans) -> int:
    """A generous estimate. Word then fits each column to its text, and LibreOffice does not."""

    def ems(letter: str) -> float:
        if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
            return 0
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MW@%":
            return 1
        if letter in "ijlt.,:;-'’ ":
            return 0.34
        if letter.isupper() or letter in "mw" or letter > "\u052f":
            return 0.78
        return 0.55 if letter.isascii() else 0.65

    found = sum(
        (0.62 * len(span.text) if span.is_label else sum(map(ems, span.text)))
        * (1.1 if span.is_hit else 1)
        for span in spans
    )
    return min(round(_EM * (found + 0.2)), _WIDTH - _INDENT - _GAP)


def _table(
    lines: dict[Line, list[Spans]], widths: Sequence[int], is_numbered: bool, backwards: bool
) -> str:
    def cell(paragraph: str, width: int) -> str:
        size = f'w:w="{width}" w:type="{"dxa" if width else "auto"}"'
        return f"<w:tc><w:tcPr><w:tcW {size}/></w:tcPr>{paragraph}</w:tc>"

    if backwards:  # programs differ on which margin a narrower table then keeps to
        widths = [*widths[:-1], _WIDTH - _INDENT - sum(widths[:-1])]
    rows: list[str] = []
    for name, cells in lines.items():
        first = "ExampleNumber" if is_numbered and not rows else _STYLE_OF[name]
        row = [cell(_paragraph(first, (), backwards), _INDENT)]
        for spans, width in zip(cells, widths, strict=True):
            row.append(cell(_paragraph(_STYLE_OF[name], spans, backwards), width * backwards))
        rows.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(row)}</w:tr>")
    margins = f'<w:left w:w="0" w:type="dxa"/><w:right w:w="{_GAP}" w:type="dxa"/>'
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in (_INDENT, *widths))
    return (
        f'<w:tbl><w:tblPr>{"<w:bidiVisual/>" * backwards}<w:tblW w:w="0" w:type="auto"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _paragraph(style: str, spans: Spans, backwards: bool) -> str:
    """It is written in its own direction, and starts at its example's margin."""
    direction = runs_backwards(spans) if spans else backwards
    layout = "<w:bidi/>" * direction
    if direction != backwards:  # "right" is a paragraph's end, in either direction
        layout += f'<w:ind w:left="0" w:right="{_INDENT}"/>' * (style == "ExampleTranslation")
        layout += '<w:jc w:val="right"/>'
    runs = "".join(_runs(spans, direction))
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{layout}</w:pPr>{runs}</w:p>'


def _runs(spans: Spans, backwards: bool) -> Iterable[str]:
    def font(span: Span) -> str:
        style = _RUN_STYLES.get((bool(span.for_small_capitals), span.is_guess))
        has_letters = any(map(str.isalpha, span.text))
        turned = runs_backwards((span,)) if has_letters else backwards
        named = f'<w:rStyle w:val="{style}"/>' * bool(style)
        return named + "<w:b/><w:bCs/>" * span.is_hit + "<w:rtl/>" * turned

    for properties, run in groupby(spans, font):
        text = escape("".join(span.for_small_capitals or span.text for span in run))
        yield f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'
