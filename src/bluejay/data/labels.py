"""A person's labels in the units in which people agree or differ, each as one readable string."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bluejay.data import leipzig, morphemes, provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, ARCS, LABELS, TAGS, LayeredText
from bluejay.data.morphemes import FIELDS, GAP, Analysis, Morpheme
from bluejay.data.provenance import Layered
from bluejay.data.trees import parents_of
from bluejay.data.universal_tags import UPOS

UNITS = {
    "tag": TAGS,
    "lemma": ("lemma",),
    "features": ("feats",),
    "head": ARCS,
    "morphemes": ("morphemes",),
    "gloss": ("gloss",),
}
"""The layers of each. A relation is to a head, and a tag name is a kind of its UPOS."""
REPEATS = {"gloss": morphemes.plain_line, "lemma": morphemes.lemma_of}
"""How these layers may only repeat what the morphemes say."""
NO_FEATURES = "none"
_ARC = re.compile(r"(\S+)(?: of (\d+)(?: (.*))?)?", re.DOTALL)


def persons_labels(text: Layered) -> Layered:
    """Without guesses, and without the tags that words have by being tagged everywhere."""
    return provenance.without_guesses(provenance.without_word_tags(text), (*LABELS, *ANALYSES))


def shown(own: LayeredText, unit: str) -> Column:
    """Of a text with only `persons_labels`. Empty where a word has none."""
    if unit == "tag":
        return own.upos.combine(own.xpos, shown_tag)
    if unit == "morphemes":
        return own.morphemes.map(shown_analysis)
    if unit == "head":
        parents = parents_of(own.heads, own.offsets)
        heads = own.head.combine(own.form.take(parents).only(parents >= 0, ""), lambda *both: both)
        return own.deprel.combine(heads, lambda name, head: shown_arc(name, *head))
    cells = own.layer(UNITS[unit][0]).map(lambda cell: "" if cell == BLANK else cell)
    if unit == "features":
        cells = cells.map(lambda feats: "|".join(sorted(feats.split("|"))))
        return cells.only(~own.featureless.array(bool) | own.feats.annotated, NO_FEATURES)
    return cells


def shown_tag(upos: str, xpos: str) -> str:
    """Both, unless one alone shows which it is."""
    if xpos == BLANK and upos in (*UPOS, BLANK):
        return upos * (upos != BLANK)
    return xpos if upos == BLANK and xpos not in UPOS and " " not in xpos else f"{upos} {xpos}"


@lru_cache(maxsize=1 << 16)
def shown_analysis(analysis: Analysis) -> str:
    """Its lines, as in `ka-lota | PST-go`."""
    lines = [morphemes.line(analysis, field).replace("|", "||") for field in FIELDS]
    while lines and lines[-1] == BLANK:
        lines.pop()
    return " | ".join(lines)


def still_has(label: str, earlier: str, unit: str) -> bool:
    """Whether a label is an earlier one, to which more may have been added."""
    if unit == "head" and (now := _ARC.fullmatch(label)) and (old := _ARC.fullmatch(earlier)):
        return now[1] == old[1] and (now[2] == old[2] or now[3] == old[3])  # moved, or respelled
    mark = " | " if unit == "morphemes" else " " if unit == "tag" else "\n"
    return {*earlier.split(mark)} - {BLANK} <= {*label.split(mark)}


def with_label(sentence: Layered, word: int, unit: str, label: str) -> Layered:
    """A text of one sentence, with the label that `shown` spelled this way as a person's."""
    size = len(sentence.form)
    chosen, cells = np.arange(size) == word, [label or BLANK]
    if unit == "morphemes":
        analyses = Column.filled(size, _analysis(label))
        return provenance.with_given_analyses(sentence, chosen, analyses)
    if unit == "tag":
        first, _, second = cells[0].partition(" ")
        cells = [first, second or BLANK] if second or first in UPOS else [BLANK, first]
    elif unit == "head":
        cells = list(arc_in(sentence.form[:], label) or (BLANK, BLANK))
    elif unit == "features" and label == NO_FEATURES:
        cells = [BLANK]
    for layer, cell in zip(UNITS[unit], cells, strict=False):
        sentence = provenance.with_given(sentence, layer, chosen, Column.filled(size, cell))
    return sentence


def arc_in(forms: Sequence[str], label: str) -> tuple[str, str] | None:
    """The HEAD and DEPREL of a shown arc, unless the sentence lacks its head."""
    if not (arc := _ARC.fullmatch(label)):
        return None
    if arc[3] is None:
        return arc[2] or BLANK, arc[1]
    head = nearest(forms, arc[3], int(arc[2]) - 1)
    return None if head is None else (str(head + 1), arc[1])


def nearest(forms: Sequence[str], form: str, place: int) -> int | None:
    """Where a word is now, which may have been moved by edits to its sentence."""
    places = (at for at, own in enumerate(forms) if own == form)
    return min(places, key=lambda at: abs(at - place), default=None)


def shown_arc(relation: str, head: str, form: str) -> str:
    if head == BLANK:
        return "" if relation == BLANK else relation
    return f"{relation} of {head} {form}".rstrip()


def _analysis(label: str) -> Analysis:
    forms, *lines = (line.replace("||", "|") for line in label.split(" | "))
    opening, forms, closing = leipzig.edges(forms)
    cut = [[] if line in ("", BLANK) else leipzig.cut(line) for line in (forms, *lines)]
    found = [Morpheme(BLANK, boundary=mark or opening) for mark, _ in next(filter(None, cut), [])]
    for field, cells in zip(FIELDS, cut, strict=False):
        for at, (_, cell) in enumerate(cells[: len(found)]):
            found[at] = found[at]._replace(**{field: BLANK if cell == GAP else cell})  # type: ignore[arg-type]
    found[-1:] = [last._replace(closing=closing) for last in found[-1:]]
    return morphemes.with_kinds(tuple(found))
