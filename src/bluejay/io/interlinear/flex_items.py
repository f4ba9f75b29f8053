"""The `item` elements that hold all the text of a FLEx export."""

from xml.etree.ElementTree import Element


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
