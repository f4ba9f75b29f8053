"""Adding labels to an ELAN file, on tiers of their own."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import partial
from itertools import count, pairwise
from string import ascii_uppercase
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bluejay.data.column import BLANK
from bluejay.io.interlinear import xml_tree
from bluejay.io.interlinear.elan_layout import OWN_TYPES, OWN_WORDS
from bluejay.io.interlinear.elan_tiers import Annotation
from bluejay.io.interlinear.fitting import with_marks
from bluejay.io.interlinear.labels import Change, Labels, beyond
from bluejay.io.interlinear.new_files import VERNACULAR, language_of
from bluejay.io.interlinear.original import Edit, Original
from bluejay.io.interlinear.own_cells import FIELDS, NAMES, RECORD, own_cells, record_of
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase
from bluejay.io.interlinear.xml_tree import following, leaf, removing, replacing

_DIVIDED, _TIED = "Symbolic_Subdivision", "Symbolic_Association"
_DESCRIPTIONS = {
    _DIVIDED: "Ordered parts of a parent annotation",
    _TIED: "One to one with a parent",
}
# The schema's order, up to the last kind of element that we add.
_ORDER = ("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")
_FLEX_WORDS = re.compile(r"(.*)word-txt-(.+)")
_FLEX_ITEMS = {
    NAMES["form"]: "morph-txt-{words}", NAMES["gloss"]: "morph-gls-{glosses}",
    NAMES["tag"]: "morph-msa-{glosses}", NAMES["headword"]: "morph-cf-{words}",
    NAMES["homograph"]: "morph-hn-{words}", NAMES["word_gloss"]: "word-gls-{glosses}",
}  # fmt: skip
_branch = partial(xml_tree.branch, step="    ")


class Utterance(NamedTuple):
    annotation: Annotation
    words: Sequence[AnalysedWord]
    places: Sequence[Annotation]
    """The annotation of each word. None at all if we have to cut the utterance, or cut it anew."""


class _Node(NamedTuple):
    """An annotation of ours, with its children by their linguistic type."""

    value: str
    below: Mapping[str, Sequence["_Node"]] = {}


def bare_file(phrases: Sequence[Phrase]) -> str:
    """A tree for each speaker, named as for FLEx. Unless all have times, each gets a second."""
    times = [(p.begin, p.end) for p in phrases if p.begin is not None and p.end is not None]
    turns = sorted((p.speaker, p.begin or 0, p.end or 0) for p in phrases)
    overlap = any(one[0] == other[0] and one[2] > other[1] for one, other in pairwise(turns))
    if len(times) < len(phrases) or overlap or any(begin >= end for begin, end in times):
        times = [(1000 * at, 1000 * at + 1000) for at in range(len(phrases))]
    speakers = {name: at for at, name in enumerate(dict.fromkeys(p.speaker for p in phrases))}
    tiers: dict[tuple[str, str, str], list[str]] = {}
    ids = (f"a{number}" for number in count(1))
    for at, phrase in enumerate(phrases):
        slots = {"TIME_SLOT_REF1": f"ts{2 * at + 1}", "TIME_SLOT_REF2": f"ts{2 * at + 2}"}
        links = {"ANNOTATION_ID": (parent := next(ids)), **slots}
        own = tiers.setdefault((phrase.speaker, f"phrase-txt-{VERNACULAR}", "phrase"), [])
        own.append(_annotation("ALIGNABLE_ANNOTATION", links, phrase.text))
        own, previous = tiers.setdefault((phrase.speaker, f"word-txt-{VERNACULAR}", "word"), []), ""
        for word in phrase.words:
            own.append(_reference(new := next(ids), parent, word.form, previous))
            previous = new
        notes = " ".join(text for _, text in phrase.notes)
        said = {"phrase-segnum-en": phrase.ref, "phrase-note-en": notes}
        said["judgement"] = phrase.judgement
        for name, text in phrase.translations:
            said[f"phrase-gls-{name}" if language_of(name, "") else name] = text
        for name in filter(said.get, said):
            own = tiers.setdefault((phrase.speaker, name, "phrase-item"), [])
            own.append(_reference(next(ids), parent, said[name]))
    moments = sorted((time, at) for at, time in enumerate((t for own in times for t in own), 1))
    order = ({"TIME_SLOT_ID": f"ts{at}", "TIME_VALUE": str(time)} for time, at in moments)
    parts = [
        _branch("HEADER", {"MEDIA_FILE": "", "TIME_UNITS": "milliseconds"}),
        _branch("TIME_ORDER", {}, *(_branch("TIME_SLOT", slot) for slot in order)),
    ]
    for (speaker, name, kind), own in tiers.items():
        at = speakers[speaker]
        prefix = ascii_uppercase[at % 26] + str(at // 26 or "")
        above = f"{prefix}_phrase-txt-{VERNACULAR}" * (kind != "phrase")
        parts.append(_branch("TIER", _tier(f"{prefix}_{name}", kind, above, speaker), *own))
    kinds = {"phrase": "", "word": _DIVIDED, "phrase-item": _TIED}
    parts += [_branch("LINGUISTIC_TYPE", _type(*kind)) for kind in kinds.items()]
    parts += [_branch("CONSTRAINT", _constraint(name)) for name in _DESCRIPTIONS]
    about = {"AUTHOR": "", "DATE": "1970-01-01T00:00:00Z", "FORMAT": "3.0", "VERSION": "3.0"}
    about["xmlns:xsi"] = "http://www.w3.org/2001/XMLSchema-instance"
    about["xsi:noNamespaceSchemaLocation"] = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
    document = _branch("ANNOTATION_DOCUMENT", about, *parts)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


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
            additions.annotate(utterance, changes)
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
        self.wrappers = {own: outer for outer in root.iterfind("TIER/ANNOTATION") for own in outer}
        taken = {element.get("ANNOTATION_ID") for element in self.wrappers}
        self.ids = (new for number in count(1) if (new := f"bluejay{number}") not in taken)
        self.tiers = {tier.get("TIER_ID", ""): tier for tier in root.iterfind("TIER")}
        self.new_tiers: dict[str, dict[str, str]] = {}
        self.annotations: dict[str, list[str]] = {}
        """The new ones, by tier."""
        self.changes: list[Edit] = []
        self.own = {
            (tier.get("LINGUISTIC_TYPE_REF"), tier.get("PARENT_REF")): name
            for name, tier in reversed(self.tiers.items())
        }
        self.speaker = self.word_tier = ""
        """Those of the utterance at hand."""

    def annotate(self, utterance: Utterance, changes: Mapping[AnalysedWord, Change]) -> None:
        sentence, words, places = utterance
        self.speaker, self.word_tier = sentence.tier.speaker, places[0].tier.name if places else ""
        cells = [_cells(word, changes.get(word)) for word in words]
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
                for gone in (a for own in old for a in (own, *_descendants(own))):
                    self.changes.append(removing(self.original, self.wrappers[gone.element]))
                self._add(parent.id, parent.tier.name, kind, nodes)
                continue
            for annotation, node in zip(old, nodes, strict=True):
                value = annotation.element.find("ANNOTATION_VALUE")
                if annotation.value != node.value and value is not None:
                    new = leaf("ANNOTATION_VALUE", {}, node.value)
                    self.changes.append(replacing(self.original, value, new))
                self._update(annotation, node.below)

    def _add(self, parent: str, above: str, kind: str, nodes: Sequence[_Node]) -> None:
        previous = ""
        for node in nodes:
            tier, new = self._tier(kind, above), next(self.ids)
            own = self.annotations.setdefault(tier, [])
            own.append(_reference(new, parent, node.value, previous))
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
            self.new_tiers[name] = _tier(name, kind, parent, self.speaker)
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
        yield from self.changes
        for name in sorted(self.annotations, key=self._rank):
            annotations, old = self.annotations[name], self.tiers.get(name)
            if old is None:
                yield self._appended("TIER", self.new_tiers[name], *annotations)
            elif len(old):
                yield following(self.original, old[-1], "\n".join(annotations))
            else:
                yield replacing(self.original, old, _branch("TIER", old.attrib, *annotations))
        types = {t.get("LINGUISTIC_TYPE_ID") for t in self.root.iterfind("LINGUISTIC_TYPE")}
        kinds = sorted({tier["LINGUISTIC_TYPE_REF"] for tier in self.new_tiers.values()} - types)
        for kind in kinds:
            yield self._appended("LINGUISTIC_TYPE", _type(kind, _constraint_of(kind)))
        constraints = {c.get("STEREOTYPE", ""): c for c in self.root.iterfind("CONSTRAINT")}
        for name in sorted(set(map(_constraint_of, kinds)) - constraints.keys()):
            yield self._appended("CONSTRAINT", _constraint(name))
        for name, old in constraints.items() if self.annotations else ():
            if "DESCRIPTION" not in old.attrib:  # pympi-ling cannot open a file without it
                yield replacing(self.original, old, _branch("CONSTRAINT", _constraint(name)))

    def _rank(self, name: str) -> int:
        """New tiers come after their parents, in the order of an interlinear text."""
        kind = self.new_tiers.get(name, {}).get("LINGUISTIC_TYPE_REF", OWN_WORDS)
        return [OWN_WORDS, *NAMES.values(), RECORD].index(kind)

    def _appended(self, tag: str, attributes: Mapping[str, str], *children: str) -> Edit:
        earlier = _ORDER[: _ORDER.index(tag) + 1]
        last = [element for element in self.root if element.tag in earlier][-1]
        return following(self.original, last, _branch(tag, attributes, *children))


def _stays(old: Sequence[Annotation], kind: str, nodes: Sequence[_Node]) -> bool:
    """Whether the annotations are kept, though one that is tied to its parent may be retyped."""
    if _constraint_of(kind) == _TIED:
        return len(old) == len(nodes)
    return [annotation.value for annotation in old] == [node.value for node in nodes]


def _uproots(parent: Annotation, children: Mapping[str, Sequence[_Node]]) -> bool:
    """Whether an update would take the parent from an annotation on one of the linguist's tiers."""
    for kind, nodes in children.items():
        if _stays(old := parent.below(kind), kind, nodes):
            if any(map(_uproots, old, (node.below for node in nodes))):
                return True
        elif any(a.tier.type not in OWN_TYPES for own in old for a in _descendants(own)):
            return True
    return False


def _descendants(annotation: Annotation) -> Iterator[Annotation]:
    for tier in annotation.tier.children:
        for child in tier.by_parent.get(annotation, ()):
            yield child
            yield from _descendants(child)


def _constraint_of(kind: str) -> str:
    return _DIVIDED if kind in (OWN_WORDS, NAMES["form"]) else _TIED


def _constraint(name: str) -> dict[str, str]:
    return {"DESCRIPTION": _DESCRIPTIONS.get(name, name), "STEREOTYPE": name}


def _type(name: str, constraint: str) -> dict[str, str]:
    attributes = {"CONSTRAINTS": constraint} if constraint else {}
    attributes |= {"GRAPHIC_REFERENCES": "false", "LINGUISTIC_TYPE_ID": name}
    return attributes | {"TIME_ALIGNABLE": "false" if constraint else "true"}


def _tier(name: str, kind: str, parent: str, speaker: str) -> dict[str, str]:
    named = {"LINGUISTIC_TYPE_REF": kind, "PARENT_REF": parent, "PARTICIPANT": speaker}
    return {key: value for key, value in named.items() if value} | {"TIER_ID": name}


def _reference(id: str, parent: str, value: str, previous: str = "") -> str:
    links = {"ANNOTATION_ID": id, "ANNOTATION_REF": parent}
    links |= {"PREVIOUS_ANNOTATION": previous} if previous else {}
    return _annotation("REF_ANNOTATION", links, value)


def _annotation(tag: str, links: Mapping[str, str], value: str) -> str:
    return _branch("ANNOTATION", {}, _branch(tag, links, leaf("ANNOTATION_VALUE", {}, value)))
