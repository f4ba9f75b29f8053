"""A sentence's tree as a still picture. Notebooks that are shared run no scripts."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from html import escape
from itertools import accumulate
from typing import NamedTuple

from bluejay.data.column import BLANK
from bluejay.data.spelling import is_right_to_left

LETTER, GAP, LEVEL = 8.5, 22, 24
"""In pixels: about a letter's width, the space between words, and between two levels of arcs."""
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


class Node(NamedTuple):
    id: int
    form: str
    upos: str
    head: int | None
    deprel: str
    status: Mapping[str, str]


def tree_svg(words: Sequence[Node]) -> str:
    """Arcs over the words, and tags under them. A person's labels are bold."""
    widths = [GAP + LETTER * max(map(_width, (w.form, w.upos, w.deprel))) for w in words]
    total = sum(widths) + GAP
    centers = [GAP / 2 + end - w / 2 for end, w in zip(accumulate(widths), widths, strict=True)]
    if is_right_to_left(word.form for word in words):
        centers = [total - center for center in centers]
    levels = _levels(words)
    top = max(levels.values(), default=0) + any(word.head == 0 for word in words)
    base = LEVEL * top + 18
    shapes = []
    for word, x in zip(words, centers, strict=True):
        shapes.append(_text(x, base + 18, word.form, 15))
        shapes.append(_text(x, base + 36, _shown(word.upos), 11, word.status["upos"]))
        if word.head is None:
            continue
        y, middle = base - LEVEL * levels.get(word.id, top), x
        if word.head:
            start = centers[word.head - 1] + (7 if centers[word.head - 1] < x else -7)
            path, middle = f"M{start:.0f} {base}V{y}H{x:.0f}V{base}", (start + x) / 2
        else:
            path = f"M{x:.0f} {y}V{base}"
        shapes.append(f'<path d="{path}m-3 -6l3 6l3 -6" fill="none" stroke="#3a6ea5"/>')
        shapes.append(_text(middle, y - 4, _shown(word.deprel), 11, word.status["deprel"]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{total:.0f}" height="{base + 46}" '
        'font-family="sans-serif" text-anchor="middle" fill="#1c2430">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(shapes)}</svg>'
    )


def _levels(words: Sequence[Node]) -> dict[int, int]:
    """By dependent: its arc lies one level above the shorter arcs that it overlaps."""
    spans = {word.id: sorted((word.id, word.head)) for word in words if word.head}
    heights, levels = [0] * (len(words) + 1), {}
    for dependent, (left, right) in sorted(spans.items(), key=lambda arc: arc[1][1] - arc[1][0]):
        levels[dependent] = 1 + max(heights[left:right], default=0)
        heights[left:right] = [levels[dependent]] * (right - left)
    return levels


def _text(x: float, y: int, text: str, size: int, status: str = "") -> str:
    weight = ' font-weight="bold"' if status == "given" else ""
    content = escape(_NOT_XML.sub("\ufffd", text))
    return f'<text x="{x:.0f}" y="{y}" font-size="{size}"{weight}>{content}</text>'


def _shown(label: str) -> str:
    return "" if label == BLANK else label


def _width(text: str) -> int:
    """In letters. A Chinese character takes two, and a combining mark none."""
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)
