"""An ELAN file as a tree of tiers, and of the annotations on them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree.ElementTree import Element

from bluejay.data.leipzig import BOUNDARIES
from bluejay.io.interlinear.phrase import milliseconds
from bluejay.io.interlinear.roles import PART_ROLES, role_of
from bluejay.io.interlinear.xml_tree import line_of
from bluejay.io.limits import XML_DEPTH
from bluejay.io.text_file import TextFile


@dataclass(eq=False, slots=True)
class Annotation:
    element: Element
    tier: "ElanTier"
    value: str
    begin: int | None
    end: int | None
    earliest: int = 0
    """Its begin, or if that is not aligned, the last time before it that is."""
    parent: "Annotation | None" = None

    @property
    def id(self) -> str:
        return self.element.get("ANNOTATION_ID", "")

    def lineage(self) -> Iterator["Annotation"]:
        annotation: Annotation | None = self
        while annotation:
            yield annotation
            annotation = annotation.parent

    @property
    def times(self) -> tuple[int | None, int | None]:
        """Its own, or those of the nearest annotation above it that has any."""
        timed = (a for a in self.lineage() if a.begin is not None and a.end is not None)
        return next(((a.begin, a.end) for a in timed), (None, None))

    @property
    def start(self) -> int:
        """What puts the turns of several speakers in order."""
        return max(annotation.earliest for annotation in self.lineage())

    def related(self, tier: "ElanTier | None") -> list["Annotation"]:
        """The annotations on a tier that lie under this one, or else under one above it."""
        if tier is None:
            return []
        path = tier.lineage
        common = next((a for a in self.lineage() if a.tier in path), None)
        if common is None:
            return tier.during(*self.times)
        found = [common]
        for step in reversed(path[: path.index(common.tier)]):
            found = [child for parent in found for child in step.by_parent.get(parent, ())]
        return found

    def descendants(self) -> Iterator["Annotation"]:
        for tier in self.tier.children:
            for child in tier.by_parent.get(self, ()):
                yield child
                yield from child.descendants()

    def below(self, type: str) -> list["Annotation"]:
        """Its children on the tier of this linguistic type."""
        tier = self.tier.child_of_type(type)
        return tier.by_parent.get(self, []) if tier else []

    def value_on(self, tier: "ElanTier | None") -> str:
        return " ".join(a.value for a in self.related(tier) if a.value)

    def cells_on(self, tier: "ElanTier", beside: Sequence["Annotation"] = ()) -> list[str]:
        """A tier's pieces, or the words of its one line. Times tie pieces to those `beside`."""
        found = self.related(tier)
        if not tier.is_divided:
            return [cell for annotation in found for cell in annotation.value.split()]
        timed = {a.begin: a.value for a in found if a.begin is not None}
        begins = [annotation.begin for annotation in beside]
        if found and len(timed) == len(found) and timed.keys() <= {*begins}:
            return [timed.get(begin, "") if begin is not None else "" for begin in begins]
        return [a.value for a in found] if any(a.value for a in found) else []


@dataclass(eq=False)
class ElanTier:
    element: Element
    name: str
    type: str
    """The name of its linguistic type."""
    constraint: str
    parent: "ElanTier | None" = None
    children: list["ElanTier"] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    by_parent: dict[Annotation, list[Annotation]] = field(default_factory=dict)

    @cached_property
    def lineage(self) -> list["ElanTier"]:
        return [self, *self.parent.lineage] if self.parent else [self]

    @cached_property
    def values(self) -> list[str]:
        return [annotation.value for annotation in self.annotations if annotation.value]

    @cached_property
    def is_divided(self) -> bool:
        """Whether an annotation above it may have several on it, and not one line of them."""
        if not self.parent or self.constraint == "Symbolic_Association":
            return False
        is_cut = len(self.annotations) > len(self.by_parent)
        return is_cut or not any(" " in value for value in self.values)

    @cached_property
    def has_marks(self) -> bool:
        """Whether its cells show affixes by their hyphens, as in `-PST`."""
        return 10 * sum(value != value.strip(BOUNDARIES) for value in self.values) > len(
            self.values
        )

    @cached_property
    def _middles(self) -> list[tuple[float, int]]:
        times = enumerate(annotation.times for annotation in self.annotations)
        return sorted(((a + b) / 2, at) for at, (a, b) in times if a is not None and b is not None)

    def during(self, begin: int | None, end: int | None) -> list[Annotation]:
        """The annotation with these very times, or else those whose middle lies between them."""
        if begin is None or end is None:
            return []
        first, last = (bisect_left(self._middles, (time, 0)) for time in (begin, end + 0.5))
        found = [self.annotations[at] for _, at in self._middles[first:last]]
        return [a for a in found if a.times == (begin, end)] or found

    @cached_property
    def role(self) -> str:
        """What its name suggests, or else that of its type."""
        role = role_of(self._without_speaker)
        return role if role not in ("", "speaker") else role_of(self.type)

    @property
    def speaker(self) -> str:
        named = (tier.element.get("PARTICIPANT") for tier in self.lineage)
        return next(filter(None, named), self.name.partition("@")[2])

    @cached_property
    def _without_speaker(self) -> str:
        name, speaker = self.name.partition("@")[0], re.escape(self.speaker)
        return re.sub(rf"(?<![^\W_]){speaker}(?![^\W_])", "", name) if speaker else name

    @cached_property
    def common_name(self) -> str:
        """Its name without the speaker's, as in `tx@A`, `A_phrase`, `Ana tx` and `Speaker 2`."""
        name = re.sub(r"^[A-Z0-9]{1,4}[-_]|\d+$", "", self._without_speaker)
        return re.sub(r"(?<=[a-z])[-_ ][A-Z]{1,3}$", "", name).strip(" -_")

    def child_of_type(self, name: str) -> "ElanTier | None":
        return next((child for child in self.children if child.type == name), None)

    def descendants(self) -> Iterator["ElanTier"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def read_tiers(root: Element, file: TextFile) -> list[ElanTier]:
    types = root.iterfind("LINGUISTIC_TYPE")
    constraints = {t.get("LINGUISTIC_TYPE_ID"): t.get("CONSTRAINTS", "") for t in types}
    tiers = []
    for element in root.iterfind("TIER"):
        kind = element.get("LINGUISTIC_TYPE_REF", "")
        tiers.append(ElanTier(element, element.get("TIER_ID", ""), kind, constraints.get(kind, "")))
    named = {tier.name: tier for tier in tiers}
    for tier in tiers:
        tier.parent = named.get(tier.element.get("PARENT_REF"))  # type: ignore[arg-type]
    _adopt([tier for tier in tiers if not tier.parent])
    for tier in tiers:
        if tier.parent:
            tier.parent.children.append(tier)
    times, earliest = dict[str | None, tuple[int | None, int]](), 0
    for slot in root.iter("TIME_SLOT"):
        time = milliseconds(slot.get("TIME_VALUE", ""))
        earliest = earliest if time is None else time
        times[slot.get("TIME_SLOT_ID")] = time, earliest
    for tier in sorted(tiers, key=lambda tier: _depth(tier, file)):
        _read_annotations(tier, times)
    return tiers


def _adopt(roots: Sequence[ElanTier]) -> None:
    """Tiers from Praat have no parents. Names tell which those would be, and times the rest."""
    for words in [tier for tier in roots if tier.role == "words"]:
        own = [tier for tier in roots if tier.speaker == words.speaker and not tier.parent]
        if len(texts := [tier for tier in own if tier.role == "text"]) == 1:
            words.parent = texts[0]
            for tier in (tier for tier in own if tier.role in ("morphemes", *PART_ROLES)):
                tier.parent = words
    for tier in roots:
        vars(tier).pop("lineage", None)  # it was cached while they had none


def _depth(tier: ElanTier, file: TextFile) -> int:
    above = tier
    for depth in range(XML_DEPTH):
        if above.parent is None:
            return depth
        above = above.parent
    raise file.error(line_of(tier.element), f"the tier {tier.name!r} has no root above it")


def _read_annotations(tier: ElanTier, times: Mapping[str | None, tuple[int | None, int]]) -> None:
    for element in tier.element.iterfind("ANNOTATION/*"):
        slots = (times.get(element.get(f"TIME_SLOT_REF{side}"), (None, 0)) for side in "12")
        (begin, earliest), (end, _) = slots
        value = (element.findtext("ANNOTATION_VALUE") or "").strip()
        tier.annotations.append(Annotation(element, tier, value, begin, end, earliest))
    if not tier.parent:
        return
    by_id = {a.id: a for above in reversed(tier.parent.lineage) for a in above.annotations}
    for annotation in tier.annotations:
        parent = by_id.get(annotation.element.get("ANNOTATION_REF"))  # type: ignore[arg-type]
        if parent and parent.tier is not tier.parent:  # some converters skip a tier
            between = parent.related(tier.parent)
            parent = between[0] if len(between) == 1 else None
        annotation.parent = parent
    _find_parents_in_time([a for a in tier.annotations if "TIME_SLOT_REF1" in a.element.attrib])
    for annotation in tier.annotations:
        if annotation.parent:
            tier.by_parent.setdefault(annotation.parent, []).append(annotation)
    for siblings in tier.by_parent.values():
        siblings[:] = _in_order(siblings) if siblings[1:] else siblings


def _find_parents_in_time(annotations: list[Annotation]) -> None:
    """A subdivision starts in its parent's time, or else where its left neighbor ends."""
    if not annotations or not (above := annotations[0].tier.parent):
        return
    by_slot = {a.element.get("TIME_SLOT_REF1"): a for a in above.annotations}
    timed = sorted(
        (a for a in above.annotations if a.begin is not None), key=lambda a: a.begin or 0
    )
    begins = [a.begin or 0 for a in timed]
    starting = {a.element.get("TIME_SLOT_REF1"): a for a in annotations}
    for annotation in annotations:
        annotation.parent = by_slot.get(annotation.element.get("TIME_SLOT_REF1"))
        if not annotation.parent and annotation.begin is not None and timed:
            annotation.parent = timed[max(bisect_right(begins, annotation.begin) - 1, 0)]
    for annotation in annotations:
        left = annotation
        while left.parent and (right := starting.get(left.element.get("TIME_SLOT_REF2"))):
            if right.parent:
                break
            right.parent, left = left.parent, right


def _in_order(siblings: list[Annotation]) -> list[Annotation]:
    """Each names the one before it, or starts where that one ends. The file's order may differ."""
    if all(a.begin is not None for a in siblings):
        return sorted(siblings, key=lambda a: a.begin or 0)
    after = {
        a.element.get("PREVIOUS_ANNOTATION") or a.element.get("TIME_SLOT_REF1"): a for a in siblings
    }
    links = {a: a.element.get("TIME_SLOT_REF2") or a.id for a in siblings}
    later = {after.get(link) for link in links.values()}
    ordered: dict[Annotation, None] = {}
    for first in sorted(siblings, key=later.__contains__):
        annotation: Annotation | None = first
        while annotation and annotation not in ordered:
            ordered[annotation] = None
            annotation = after.get(links[annotation])
    return list(ordered)
