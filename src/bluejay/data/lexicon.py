"""Words, stems and affixes with their possible tags, and how text is matched against them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias

from bluejay.data.spelling import Casing, compose, fold_case, straighten, unstressed
from bluejay.data.tagsets import UPOS

Entries: TypeAlias = Mapping[str, tuple[str, ...]]
PartKind: TypeAlias = Literal["headword", "stem", "prefix", "suffix"]

SHORTEST_HEADWORD = 3
"""Shorter headwords turn up inside other words by chance."""
_TABLES = ("entries", "stems", "prefixes", "suffixes")


class Part(NamedTuple):
    """Something listed that was found at ``[start:end]`` of a word's `Lexicon.key`."""

    kind: PartKind
    start: int
    end: int
    tags: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Forms in NFC, each with its tags under the lexicon's own names, the first listed first."""

    entries: Entries
    """Whole words."""
    stems: Entries = field(default_factory=dict)
    """Bound stems, which are no words by themselves."""
    prefixes: Entries = field(default_factory=dict)
    suffixes: Entries = field(default_factory=dict)
    """Affixes, with the tags of the words that they occur in."""
    tag_map: Mapping[str, str] = field(default_factory=dict)
    """The UPOS tag of each own tag name that has one."""
    casing: Casing = "default"
    ignore_stress: bool = False
    summary: str = field(default="", compare=False)
    """What was read from the file, and what was skipped and why."""

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self.entries):,} words and {len(self.tags):,} tags>"

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """Every tag name, sorted."""
        listed = chain.from_iterable(getattr(self, table).values() for table in _TABLES)
        return tuple(sorted(set(chain.from_iterable(listed))))

    def upos(self, tag: str) -> str | None:
        """The universal tag for one of the lexicon's, if it has one."""
        return self.tag_map.get(tag, tag if tag in UPOS else None)

    def key(self, word: str) -> str:
        """The word without any of the differences that matching overlooks."""
        folded = straighten(fold_case(word, self.casing))
        return unstressed(folded) if self.ignore_stress else folded

    def lookup(self, word: str) -> tuple[str, ...]:
        """The tags of the closest listed spelling, or none if the word is not listed."""
        word = compose(word)
        if tags := self.entries.get(word):
            return tags
        for respell, index in self._fallbacks:
            if tags := index.get(respell(word)):
                return tags
        return ()

    def parts(self, word: str) -> list[Part]:
        """The listed headwords, stems and affixes inside a word, the longest first.

        Headwords and stems may lie anywhere in it. Only a stem may be all of it.
        """
        key, found = self.key(word), []
        size = len(key)
        for kind, index, lengths in self._part_indexes:
            for length in lengths:
                if length > size or (length == size and kind != "stem"):
                    break
                first = size - length if kind == "suffix" else 0
                last = 0 if kind == "prefix" else size - length
                for start in range(first, last + 1):
                    if tags := index.get(key[start : start + length]):
                        found.append(Part(kind, start, start + length, tags))
        return sorted(found, key=lambda part: (part.start - part.end, part.start))

    @cached_property
    def _fallbacks(self) -> list[tuple[Callable[[str], str], Entries]]:
        steps: list[Callable[[str], str]] = [straighten, self._folded]
        if self.ignore_stress:
            steps.append(self.key)
        return [(respell, _respelled(self.entries, respell)) for respell in steps]

    def _folded(self, word: str) -> str:
        return straighten(fold_case(word, self.casing))

    @cached_property
    def _part_indexes(self) -> list[tuple[PartKind, Entries, list[int]]]:
        loosest = self._fallbacks[-1][1]
        indexes: dict[PartKind, Entries] = {
            "stem": _respelled(self.stems, self.key),
            "headword": {w: tags for w, tags in loosest.items() if len(w) >= SHORTEST_HEADWORD},
            "prefix": _respelled(self.prefixes, self.key),
            "suffix": _respelled(self.suffixes, self.key),
        }
        return [(kind, index, sorted(set(map(len, index)))) for kind, index in indexes.items()]

    def to_json(self) -> dict[str, Any]:
        """Plain data for a model file."""
        tables = {name: dict(getattr(self, name)) for name in (*_TABLES, "tag_map")}
        return {**tables, "casing": self.casing, "ignore_stress": self.ignore_stress}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Lexicon":
        entries, stems, prefixes, suffixes = (
            {form: tuple(tags) for form, tags in data[name].items()} for name in _TABLES
        )
        matching = data["casing"], data["ignore_stress"]
        return cls(entries, stems, prefixes, suffixes, dict(data["tag_map"]), *matching)


def merged(lexicons: Sequence[Lexicon]) -> Lexicon:
    """The forms of several lexicons, each with all the tags that any of them gives it."""
    if len(lexicons) == 1:
        return lexicons[0]
    tables: list[dict[str, tuple[str, ...]]] = [{} for _ in _TABLES]
    for lexicon in lexicons:
        for table, name in zip(tables, _TABLES, strict=True):
            for form, tags in getattr(lexicon, name).items():
                add_tags(table, form, tags)
    entries, stems, prefixes, suffixes = tables
    summary = "\n".join(lexicon.summary for lexicon in lexicons)
    return Lexicon(entries, stems, prefixes, suffixes, summary=summary)


def add_tags(entries: dict[str, tuple[str, ...]], form: str, tags: Iterable[str]) -> None:
    """Add to a form's tags those that it lacks."""
    entries[form] = tuple(dict.fromkeys((*entries.get(form, ()), *tags)))


def _respelled(entries: Entries, respell: Callable[[str], str]) -> Entries:
    index: dict[str, tuple[str, ...]] = {}
    for form, tags in entries.items():
        if index.setdefault(key := respell(form), tags) != tags:
            add_tags(index, key, tags)
    return index
