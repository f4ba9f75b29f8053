"""FEATS from the labels of a word's gloss and its tag. What stays ambiguous is left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from bluejay.data.lexicon import GlossMap, Readings
from bluejay.evidence.glosses.gloss import Style
from bluejay.evidence.glosses.labels import KIND_OF
from bluejay.evidence.glosses.meanings import (
    CASES,
    DIRECTIONS,
    MEANINGS,
    NOMINALIZERS,
    NOUNS,
    OF_ARGUMENTS,
    OF_VERBS,
    PRONOUNS,
    ROLES,
    VERBAL,
)
from bluejay.evidence.glosses.notation import PERSON, Part, parts_of, spelled, unnumbered
from bluejay.evidence.glosses.usage import Usage, side

Pair: TypeAlias = tuple[str, str]
"""A feature's name and its value."""
_AGREEING = ("Person", "Number", "Gender", "Clusivity")
_CLASSIFIERS = frozenset(KIND_OF["CLF"].labels)


@dataclass(frozen=True, eq=False)
class FeatureReader:
    style: Style
    usage: Usage
    gloss_map: GlossMap
    """Its rows that only repeat the usual reading change nothing."""

    def parts(self, gloss: str) -> list[Part]:
        return parts_of(gloss, self.style, self._changed)

    def readings(self, label: str) -> Readings:
        return self._changed[label] if label in self._changed else self.usage.readings(label)

    def pairs(self, gloss: str, tag: str) -> set[Pair]:
        """A feature with two values is left out, unless the user's map gives one of them."""
        parts, usual, chosen = _by_person(self.parts(gloss)), [], []
        for part in parts:
            usual.append(list[Pair]())
            for label in part.labels:
                feats = reading(self.readings(label), tag)
                if feats == reading(self.usage.readings(label), tag):
                    usual[-1] += pairs_in(feats)
                else:
                    chosen += pairs_in(feats)
        word = _Word(parts, usual, tag, self.usage)
        found = _agreed([*word.own(), *word.agreement()]) | _agreed(chosen)
        if outer := self._outermost_case(parts, tag):
            kept = outer in chosen or outer in word.cases()
            found = {n: v for n, v in found.items() if n != "Case"} | dict([outer] * kept)
        return set(found.items())

    def _outermost_case(self, parts: Sequence[Part], tag: str) -> Pair | None:
        """Of `boy-ERG-DAT`, the dative. Its value is empty where an unknown one may follow."""
        value, last = None, ""
        for part in parts:
            own = set()
            for label in part.labels:
                if case := dict(pairs_in(reading(self.readings(label), tag))).get("Case"):
                    own.add(case)
                    value, last = case if len(own) == 1 else "", label
                elif value and _may_be_case(label, last in self.usage.inner_cases):
                    value = ""
        return None if value is None else ("Case", value)

    @cached_property
    def _changed(self) -> GlossMap:
        named: dict[str, dict[str, str]] = defaultdict(dict)
        for label, readings in self.gloss_map.items():
            named[spelled(label)] |= readings
        return {
            label: readings
            for label, readings in named.items()
            if {tag: feats for tag, feats in readings.items() if feats or readings.get("")}
            != self.usage.readings(label)
        }


def reading(readings: Readings, tag: str) -> str:
    return readings.get(tag, readings.get("", ""))


def pairs_in(feats: str) -> list[Pair]:
    return [(name, value) for name, _, value in (p.partition("=") for p in feats.split("|") if p)]


def _agreed(pairs: Sequence[Pair]) -> dict[str, str]:
    values = defaultdict(set)
    for name, value in pairs:
        values[name].add(value)
    return {name: min(found) for name, found in values.items() if len(found) == 1}


def _may_be_case(label: str, after_inner_case: bool) -> bool:
    label = unnumbered(label)
    known = label in MEANINGS or label in KIND_OF or PERSON.fullmatch(label)
    return label.endswith(tuple(DIRECTIONS)) or (after_inner_case and not known)


def _by_person(parts: Sequence[Part]) -> list[Part]:
    """A part for each person, with its role: `1SG.A:3PL.P` is two, and `1SG-POSS` one."""
    found: list[Part] = []
    for part in parts:
        persons = [at for at, label in enumerate(part.labels) if PERSON.fullmatch(label)]
        role_first = bool(persons) and persons[0] > 0 and part.labels[persons[0] - 1] in ROLES
        cuts = [0, *(at - role_first for at in persons[1:]), len(part.labels)]
        lone_role = part.labels in (("POSS",), ("SBJ",), ("OBJ",)) and not part.lexical
        if lone_role and found and not found[-1].lexical and _has_person(found[-1]):
            found[-1] = found[-1]._replace(labels=found[-1].labels + part.labels)
        else:
            found += [part._replace(labels=part.labels[a:b]) for a, b in pairwise(cuts)]
    return found


def _has_person(part: Part) -> bool:
    return any(map(PERSON.fullmatch, part.labels))


class _Word:
    """Which of the features that its labels stand for are a word's own, and which another's."""

    def __init__(self, parts: list[Part], pairs: list[list[Pair]], tag: str, usage: Usage) -> None:
        self.parts, self.pairs, self.tag, self.usage = parts, pairs, tag, usage
        self.is_verb, self.is_noun = tag in VERBAL.split(), tag in NOUNS.split()
        self.labels = {unnumbered(label) for part in parts for label in part.labels}
        self.has_stem = any(part.lexical for part in parts)
        self.roles = {
            at: self._role(part)
            for at, part in enumerate(parts)
            if _has_person(part) or (self._role(part) and CASES.isdisjoint(part.labels))
        }
        """Of the parts that agree with something. An empty role is one that is not named."""

    def own(self) -> Iterator[Pair]:
        """Those that need no possessor, subject or object to be told apart."""
        for name, value in (pair for pairs in self.pairs for pair in pairs):
            if name == "Case" or name.startswith(_AGREEING):
                continue
            if name == "Poss" and (self.has_stem or not any(map(_has_person, self.parts))):
                continue
            if name in ("PronType", "Reflex") and self.has_stem and len(self.parts) > 1:
                continue
            if name == "VerbForm" and not self.has_stem and self.labels.isdisjoint(("COP", "AUX")):
                continue  # the mark of an infinitive is no infinitive
            if (name, value) == ("Mood", "Imp") and "IMP" in self.labels and "PST" in self.labels:
                continue  # an imperfective
            if self.tag != "PART" or not self.has_stem or name == "Polarity":
                yield name, value

    def cases(self) -> Iterator[Pair]:
        if self.tag == "ADP" and len(self.parts) == 1:
            return  # it marks a case, and is in none
        nominal = not self.is_verb
        for at, part in enumerate(self.parts):
            nominal |= not NOMINALIZERS.isdisjoint(part.labels)
            # In `1SG.GEN-dog` the case is the possessor's, but not in `dog-1SG.POSS.ACC`.
            anothers = _has_person(part) and (self.is_verb or self.is_noun)
            anothers &= self.is_verb or "POSS" not in part.labels or "GEN" in part.labels
            completive = "COM" in part.labels and (
                side(self.parts, at) < 0 or self.labels & OF_VERBS
            )
            possible = nominal or OF_ARGUMENTS.isdisjoint(map(unnumbered, part.labels))
            if possible and not (anothers or completive or _CLASSIFIERS & set(part.labels)):
                yield from (pair for pair in self.pairs[at] if pair[0] == "Case")

    def agreement(self) -> list[Pair]:
        """Person, number, gender and clusivity, in the layer of whoever they belong to."""
        found, loose = list[Pair](), list[Pair]()
        layers = {at: self._layer(at) for at in self.roles}
        for at, pairs in enumerate(self.pairs):
            agreeing = [
                (name.partition("[")[0], v) for name, v in pairs if name.startswith(_AGREEING)
            ]
            if at not in layers:
                loose += agreeing
            elif (layer := layers[at]) is not None:
                found += [(name + layer, value) for name, value in agreeing]
        # On a verb with an object, a number that stands by itself may be that of either.
        if not self.is_verb or set(layers.values()) <= {""}:
            found += loose
        persons = {name.removeprefix("Person"): value for name, value in found if "Person" in name}
        unnamed = "1" if self.tag == "PRON" else None  # as in `we.EXCL`
        return [
            (name, value)
            for name, value in found
            if "Clusivity" not in name
            or persons.get(name.removeprefix("Clusivity"), unnamed) == "1"
        ]

    def _role(self, part: Part) -> str:
        named = [role for label in part.labels if (role := self.usage.role(label))]
        return part.role or ("possessor" if "POSS" in part.labels else next(iter(named), ""))

    def _layer(self, at: int) -> str | None:
        """Empty for the word's own features and a subject's. None if it cannot be told."""
        part, role = self.parts[at], self.roles[at]
        digit = any(map(str.isdigit, part.labels)) and len(part.labels) == 1
        if digit and (part.lexical or not (self.is_verb or self.tag == "PRON")):
            return None  # a numeral, the number of a sense, or a noun's class
        if self.is_verb:
            return self._layer_on_verb(at)
        pronominal = self.tag in PRONOUNS.split()
        if not _has_person(part):
            return None if role == "possessor" else ""
        if self.is_noun:
            affix = self.has_stem and not part.lexical and not part.clitic
            verbal = self.labels & {*OF_VERBS, *NOMINALIZERS, "COP"}
            possessed = role == "possessor" or (role in ("", "ergative") and affix and not verbal)
            return "[psor]" if possessed and (self.has_stem or len(self.parts) > 1) else None
        if not self.has_stem and (pronominal or len(self.parts) == 1):
            return ""
        if role == "possessor" and CASES.isdisjoint(part.labels):
            return "[psor]"
        return "" if pronominal or (self.tag == "ADP" and not role) else None

    def _layer_on_verb(self, at: int) -> str | None:
        role, others = self.roles[at], {r for other, r in self.roles.items() if other != at}
        if role == "absolutive":
            return "[obj]" if "ergative" in others else None if "" in others else ""
        if role:
            return {"subject": "", "ergative": "", "object": "[obj]"}.get(role)
        misplaced = side(self.parts, at) * self.usage.subject_side < 0
        return None if misplaced or others & {"subject", "ergative"} else ""
