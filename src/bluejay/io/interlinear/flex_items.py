"""The `item` elements that hold all the text of a FLEx export."""

import unicodedata
import zlib
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from bluejay.data.column import BLANK
from bluejay.data.morphemes import Kind
from bluejay.io.interlinear.own_cells import NAMES, RECORD
from bluejay.io.interlinear.phrase import one_line
from bluejay.io.interlinear.xml_tree import leaf

STAMP = "<!-- A copy from bluejay -->"
"""It tells a copy from an export, since a copy has none of our own items unless it needs them."""

NO_GLOSS = "bluejay-no-gloss"
"""The item that stands for a word's gloss which was taken back, beside those in other languages."""

OUR_GUESS = "guessByStatisticalAnalysis"
GUESS = {"analysisStatus": OUR_GUESS}


def items_of(element: Element, kind: str) -> list[Element]:
    return [child for child in element if child.get("type") == kind and child.tag == "item"]


def content(item: Element) -> str:
    """An item holds text, or runs of it in different styles."""
    return "".join(run.text or "" for run in (list(item) or [item])).strip()


def any_text(element: Element, kind: str) -> str:
    return next(filter(None, map(content, items_of(element, kind))), "")


def status_of(element: Element) -> str:
    """Which kind of guess an item or a word's morphemes are. Empty if a person approved them."""
    status = element.get("analysisStatus", "")
    return status if status.startswith("guess") else ""


def kind_of(morph_type: str) -> Kind | None:
    kinds: tuple[Kind, ...] = ("clitic", "prefix", "suffix", "infix")
    for kind in kinds:
        if kind in morph_type:
            return kind
    return "infix" if morph_type.endswith("fix") else "stem" if morph_type else None


def new_item(kind: str, language: str, text: str, is_guess: bool = False) -> str:
    """In NFD, since the importer compares a morph's items with the lexicon as they are."""
    attributes = {"type": kind, "lang": language, **(GUESS if is_guess else {})}
    return leaf("item", attributes, unicodedata.normalize("NFD", one_line(text)))


def copied(item: Element) -> str:
    return new_item(item.get("type", ""), item.get("lang", ""), content(item))


def word_item(form: str, language: str) -> str:
    return new_item("txt" if any(map(str.isalnum, form)) else "punct", language, form)


def standing_for(kind: str, language: str, theirs: str, ours: str) -> list[str]:
    """An item as the importer needs it. If our cell differs, a second has both: `n = NOUN`."""
    items = [new_item(kind, language, theirs)] if theirs else []
    if theirs.removeprefix("*") != ours.removeprefix("*"):
        items.append(new_item(f"bluejay-{kind}", language, f"{theirs} = {ours or BLANK}"))
    return items


def as_we_had_it(element: Element, kind: str, text: str) -> str:
    """The inverse of `standing_for`, unless the first item has been edited."""
    both, theirs = one_line(any_text(element, f"bluejay-{kind}")), f"{one_line(text)} = "
    if not both.startswith(theirs):
        return text
    return "" if (ours := both.removeprefix(theirs)) == BLANK else ours


def checks_of(parts: Iterable[Element]) -> dict[Element, str]:
    """A checksum of each part of a word that is marked as a guess."""

    def check(part: Element) -> str:
        cells = (f"{item.get('type')} {content(item)}" for item in part.iter("item"))
        return f"{zlib.crc32(one_line(' '.join(cells)).encode()) % 16**5:05x}"

    marked = (part for part in parts if status_of(part))
    return {part: check(part) for part in marked if part.get("type") != NAMES["confidence"]}


def edited(word: Element) -> list[Element] | None:
    """The marked parts that a person has changed since we wrote the word.

    None if it is as we left it: with no such change, and no mark deleted.
    """
    if not (record := set(any_text(word, RECORD).split())):
        return None
    checks = checks_of(word)
    if record == set(checks.values()):
        return None
    return [part for part, check in checks.items() if check not in record]
