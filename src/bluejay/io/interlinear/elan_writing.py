"""Adding labels to an ELAN file on tiers of their own, apart from corrections of its labels."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.data.column import BLANK
from bluejay.data.morphemes import FIELDS
from bluejay.io.interlinear.elan_correcting import Editor, Source, correct
from bluejay.io.interlinear.elan_layout import OWN_TYPES, OWN_WORDS, Layout
from bluejay.io.interlinear.elan_markup import (
    DIVIDED,
    TIED,
    branch,
    constraint_attributes,
    tier_attributes,
    type_attributes,
)
from bluejay.io.interlinear.elan_tiers import Annotation
from bluejay.io.interlinear.fitting import with_marks
from bluejay.io.interlinear.labels import Change, Labels, beyond
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_cells import NAMES, RECORD, own_cells, record_of
from bluejay.io.interlinear.phrase import AnalysedWord, Morph
from bluejay.io.interlinear.xml_tree import following, replacing

# The schema's order, up to the last kind of element that we add.
_ORDER = ("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")
_FLEX_WORDS = re.compile(r"(.*)word-txt-(.+)")
_FLEX_ITEMS = {
    NAMES["form"]: "morph-txt-{words}", NAMES["gloss"]: "morph-gls-{glosses}",
    NAMES["tag"]: "morph-msa-{glosses}", NAMES["headword"]: "morph-cf-{words}",
    NAMES["homograph"]: "morph-hn-{words}", NAMES["word_gloss"]: "word-gls-{glosses}",
}  # fmt: skip


class Utterance(NamedTuple):
    annotation: Annotation
    words: Sequence[AnalysedWord]
    places: Sequence[Annotation]
    """The annotation of each word. None at all if we have to cut the utterance, or cut it anew."""
    sources: Sequence[Source]
    layout: Layout


class _Node(NamedTuple):
    """An annotation of ours, with its children by their linguistic type."""

    value: str
    below: Mapping[str, Sequence["_Node"]] = {}


def copy(
    original: Original,
    root: Element,
    utterances: Sequence[Utterance],
    changes: Mapping[AnalysedWord, Change],
    apart: Set[AnalysedWord],
) -> bytes:
    additions = _Additions(original, root)
    for utterance in utterances:
        if any(word in changes for word in utterance.words):
            additions.annotate(utterance, changes, apart)
    return original.edited(additions.edits(), "xmlcharrefreplace")


def _cells(word: AnalysedWord, change: Change | None) -> tuple[Mapping[str, str], Sequence[Morph]]:
    """Glosses need morphemes to hang from, so we repeat a person's on our tier."""
    if change is None:
        return word.own, word.own_morphemes
    added = beyond(change.new, change.shown)
    analysis = tuple(
        own._replace(form=whole.form, guessed=own.guessed | {"form"})
        if own.form != whole.form and added.has_guessed_analysis
        else own._replace(form=whole.form)
        for own, whole in zip(added.morphemes, change.new.morphemes, strict=False)
    )
    forms = with_marks(analysis, "form", "?", joins_stems=False)
    morphs = [
        Morph(form, m.gloss, m.tag, None, m.headword, m.homograph)
        for form, m in zip(forms, analysis, strict=True)
    ]
    return own_cells(change.new, change.shown, Labels(analysis, *added[1:])), morphs


def _node(form: str, cells: Mapping[str, str], morphs: Sequence[Morph]) -> _Node:
    def tied(cells: Mapping[str, str]) -> dict[str, list[_Node]]:
        return {NAMES[key]: [_Node(c)] * (c not in ("", BLANK)) for key, c in cells.items()}

    pieces = [
        _Node(
            m.form, tied(dict(zip(FIELDS[1:], (m.gloss, m.tag, m.lemma, m.homograph), strict=True)))
        )
        for m in morphs
    ]
    whole = tied({key: cells.get(key, "") for key in NAMES if key not in FIELDS})
    return _Node(form, {NAMES["form"]: pieces, **whole})


class _Additions:
    def __init__(self, original: Original, root: Element) -> None:
        self.original, self.root = original, root
        self.editor = Editor(original, root)
        self.tiers = {tier.get("TIER_ID", ""): tier for tier in root.iterfind("TIER")}
        self.new_tiers: dict[str, dict[str, str]] = {}
        self.own = {
            (tier.get("LINGUISTIC_TYPE_REF"), tier.get("PARENT_REF")): name
            for name, tier in reversed(self.tiers.items())
        }
        self.speaker = self.word_tier = ""
        """Those of the utterance at hand."""

    def annotate(
        self, utterance: Utterance, changes: Mapping[AnalysedWord, Change], apart: Set[AnalysedWord]
    ) -> None:
        sentence, words, places, sources, layout = utterance
        self.speaker, self.word_tier = sentence.tier.speaker, places[0].tier.name if places else ""
        cells = []
        for word, source in zip(words, sources, strict=True):
            change = changes.get(word)
            if change and word not in apart and change.corrects:
                change = change._replace(shown=correct(change, source, layout, self.editor))
            cells.append(_cells(word, change))
        nodes = [_node(word.form, *own) for word, own in zip(words, cells, strict=True)]
        record = record_of(words, [own for own, _ in cells])
        plan = [(place, node.below) for place, node in zip(places, nodes, strict=False)]
        below = {} if places else {OWN_WORDS: nodes}
        plan.append((sentence, below | {RECORD: [_Node(record)] * bool(record)}))
        if not any(_uproots(*step) for step in plan):
            for place, children in plan:
                self._update(place, children)

    def _update(self, parent: Annotation, children: Mapping[str, Sequence[_Node]]) -> None:
        for kind, nodes in children.items():
            if not _stays(old := parent.below(kind), kind, nodes):
                self.editor.remove(*(a for own in old for a in (own, *own.descendants())))
                self._add(parent.id, parent.tier.name, kind, nodes)
                continue
            for annotation, node in zip(old, nodes, strict=True):
                self.editor.retype(annotation, node.value)
                self._update(annotation, node.below)

    def _add(self, parent: str, above: str, kind: str, nodes: Sequence[_Node]) -> None:
        previous = ""
        for node in nodes:
            new = self.editor.add(tier := self._tier(kind, above), parent, node.value, previous)
            for below in node.below.items():
                self._add(new, tier, *below)
            previous = new

    def _tier(self, kind: str, parent: str) -> str:
        """The name of our tier of this type under a parent, which is added if it is new."""
        if (kind, parent) not in self.own:
            stem = self._flex_name(kind) or kind + f"@{self.speaker}" * bool(self.speaker)
            names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            name = next(n for n in names if n not in self.tiers and n not in self.new_tiers)
            self.own[kind, parent] = name
            self.new_tiers[name] = tier_attributes(name, kind, parent, self.speaker)
        return self.own[kind, parent]

    def _flex_name(self, kind: str) -> str:
        """Under words that are named for FLEx, if the linguist has no morphemes of that name."""
        if not (found := _FLEX_WORDS.fullmatch(self.word_tier)) or kind not in _FLEX_ITEMS:
            return ""
        prefix, words = found.groups()
        theirs = [n for n, t in self.tiers.items() if t.get("LINGUISTIC_TYPE_REF") not in OWN_TYPES]
        if any(name.startswith((f"{prefix}morph-", f"{prefix}word-gls")) for name in theirs):
            return ""
        glosses = next((name.partition("-gls-")[2] for name in theirs if "-gls-" in name), "en")
        return prefix + _FLEX_ITEMS[kind].format(words=words, glosses=glosses)

    def edits(self) -> Iterator[Edit]:
        yield from self.editor.edits
        for name in sorted(self.editor.added, key=self._rank):
            annotations, old = self.editor.added[name], self.tiers.get(name)
            if old is None:
                yield self._appended("TIER", self.new_tiers[name], *annotations)
            elif len(old):
                yield following(self.original, old[-1], "\n".join(annotations))
            else:
                yield replacing(self.original, old, branch("TIER", old.attrib, *annotations))
        types = {t.get("LINGUISTIC_TYPE_ID") for t in self.root.iterfind("LINGUISTIC_TYPE")}
        kinds = sorted({tier["LINGUISTIC_TYPE_REF"] for tier in self.new_tiers.values()} - types)
        for kind in kinds:
            yield self._appended("LINGUISTIC_TYPE", type_attributes(kind, _constraint_of(kind)))
        constraints = {c.get("STEREOTYPE", ""): c for c in self.root.iterfind("CONSTRAINT")}
        for name in sorted(set(map(_constraint_of, kinds)) - constraints.keys()):
            yield self._appended("CONSTRAINT", constraint_attributes(name))
        for name, old in constraints.items() if self.editor.added or self.editor.edits else ():
            if "DESCRIPTION" not in old.attrib:  # pympi-ling cannot open a file without it
                yield replacing(
                    self.original, old, branch("CONSTRAINT", constraint_attributes(name))
                )

    def _rank(self, name: str) -> int:
        """New tiers come after their parents, in the order of an interlinear text."""
        kind = self.new_tiers.get(name, {}).get("LINGUISTIC_TYPE_REF", OWN_WORDS)
        return [OWN_WORDS, *NAMES.values(), RECORD].index(kind)

    def _appended(self, tag: str, attributes: Mapping[str, str], *children: str) -> Edit:
        earlier = _ORDER[: _ORDER.index(tag) + 1]
        last = [element for element in self.root if element.tag in earlier][-1]
        return following(self.original, last, branch(tag, attributes, *children))


def _stays(old: Sequence[Annotation], kind: str, nodes: Sequence[_Node]) -> bool:
    """Whether the annotations are kept, though one that is tied to its parent may be retyped."""
    if _constraint_of(kind) == TIED:
        return len(old) == len(nodes)
    return [annotation.value for annotation in old] == [node.value for node in nodes]


def _uproots(parent: Annotation, children: Mapping[str, Sequence[_Node]]) -> bool:
    """Whether an update would take the parent from an annotation on one of the linguist's tiers."""
    for kind, nodes in children.items():
        if _stays(old := parent.below(kind), kind, nodes):
            if any(map(_uproots, old, (node.below for node in nodes))):
                return True
        elif any(a.tier.type not in OWN_TYPES for own in old for a in own.descendants()):
            return True
    return False


def _constraint_of(kind: str) -> str:
    return DIVIDED if kind in (OWN_WORDS, NAMES["form"]) else TIED
