"""Words, stems and affixes with their tags and glosses, and how text is matched against them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from bluejay.data.arrays import Bools
from bluejay.data.column import BLANK
from bluejay.data.lexeme import Lexeme
from bluejay.data.spelling import Casing, compose, fold_case, straighten, unstressed, visible
from bluejay.data.universal_tags import UPOS, as_xpos
from bluejay.errors import Message

Entries: TypeAlias = Mapping[str, tuple[str, ...]]
_Index: TypeAlias = tuple[Callable[[str], str], Entries]
"""A way to respell words, and the entries respelled in that way."""
Readings: TypeAlias = Mapping[str, str]
"""The FEATS that a label of a gloss stands for, by UPOS tag. "" is for all the other tags."""
GlossMap: TypeAlias = Mapping[str, Readings]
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
    report: Message = field(default=Message(""), compare=False)
    glosses: Entries = field(default_factory=dict)
    """Each glossed form, with or without tags. Bound ones have hyphens: `ma-`, `-tol-`, `-ni`."""
    everywhere: Entries = field(default_factory=dict)
    """The words that a person tagged everywhere, by their `key`. They outrank the entries."""
    gloss_map: GlossMap = field(default_factory=dict)
    """A person's readings of the labels in glosses."""
    lexemes: tuple[Lexeme, ...] = ()
    """The entries of a LIFT or Toolbox dictionary, of every kind."""

    def __repr__(self) -> str:
        words = len(self.entries or self.glosses)
        return f"<Lexicon of {words:,} words and {len(self.tags):,} tags>"

    @property
    def summary(self) -> str:
        """What was read from the file, and what was skipped and why."""
        return str(self.report)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """Every tag name, sorted."""
        tables = (getattr(self, table) for table in (*_TABLES, "everywhere"))
        listed = chain.from_iterable(table.values() for table in tables)
        return tuple(sorted(set(chain.from_iterable(listed))))

    @property
    def has_words(self) -> bool:
        """False for one that only holds maps, or words that are tagged everywhere."""
        return any(getattr(self, table) for table in (*_TABLES, "glosses", "lexemes"))

    def upos(self, tag: str) -> str | None:
        """The universal tag for one of the lexicon's, if it has one."""
        return self.tag_map.get(tag, tag if tag in UPOS else None)

    def cells(self, tag: str) -> tuple[str, str]:
        """The UPOS and XPOS that a tag stands for."""
        return (tag, BLANK) if tag in UPOS else (self.upos(tag) or BLANK, as_xpos(tag))

    def with_tag_map(self, tag_map: Mapping[str, str]) -> "Lexicon":
        return replace(self, tag_map={**self.tag_map, **tag_map})

    def with_maps_of(self, other: "Lexicon") -> "Lexicon":
        """With the other's tag map and gloss map, which outrank its own."""
        gloss_map = {**self.gloss_map, **other.gloss_map}
        return replace(self.with_tag_map(other.tag_map), gloss_map=gloss_map)

    def with_everywhere(self, words: Entries) -> "Lexicon":
        """With these words tagged everywhere too. No tags withdraw a word."""
        tagged = {**self.everywhere, **{self.key(word): tags for word, tags in words.items()}}
        return replace(self, everywhere={word: tags for word, tags in tagged.items() if tags})

    def flattened(self) -> "Lexicon":
        """With each word that is tagged everywhere among the entries, in place of its own."""
        if not self.everywhere:
            return self
        kept = {w: tags for w, tags in self.entries.items() if self.key(w) not in self.everywhere}
        return replace(self, entries={**kept, **self.everywhere})

    def key(self, word: str) -> str:
        """The word without any of the differences that matching overlooks."""
        return unstressed(self._folded(word)) if self.ignore_stress else self._folded(word)

    def lookup(self, word: str) -> tuple[str, ...]:
        """The tags of the closest listed spelling, or none if the word is not listed."""
        tagged = self.everywhere and self.everywhere.get(self.key(word))
        return tagged or _closest(word, self._tag_indexes)

    def table(self, words: Sequence[str], tags: Sequence[str]) -> Bools:
        """By word and tag: whether the pair is listed."""
        columns = {tag: column for column, tag in enumerate(tags)}
        listed = np.zeros((len(words), len(tags)), bool)
        for row, word in enumerate(words):
            for tag in self.lookup(word):
                if tag in columns:
                    listed[row, columns[tag]] = True
        return listed

    def glosses_of(self, word: str) -> tuple[str, ...]:
        """The glosses of the closest glossed spelling, one for each sense, or none."""
        return _closest(word, self._gloss_indexes)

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
    def _tag_indexes(self) -> list[_Index]:
        return self._indexes(self.entries)

    @cached_property
    def _gloss_indexes(self) -> list[_Index]:
        return self._indexes(self.glosses)

    def _indexes(self, entries: Entries) -> list[_Index]:
        """From the strictest spelling to the loosest."""
        steps = [_plain, self._folded, *([self.key] if self.ignore_stress else [])]
        return [(compose, entries), *((step, _respelled(entries, step)) for step in steps)]

    def _folded(self, word: str) -> str:
        return _plain(fold_case(word, self.casing))

    @cached_property
    def _part_indexes(self) -> list[tuple[PartKind, Entries, list[int]]]:
        loosest = self._tag_indexes[-1][1]
        indexes: dict[PartKind, Entries] = {
            "stem": _respelled(self.stems, self.key),
            "headword": {w: tags for w, tags in loosest.items() if len(w) >= SHORTEST_HEADWORD},
            "prefix": _respelled(self.prefixes, self.key),
            "suffix": _respelled(self.suffixes, self.key),
        }
        return [(kind, index, sorted(set(map(len, index)))) for kind, index in indexes.items()]

    def to_json(self) -> dict[str, Any]:
        """Plain data for a model file."""
        tables: dict[str, Any] = {name: dict(getattr(self, name)) for name in (*_TABLES, "tag_map")}
        rarer = {
            "glosses": dict(self.glosses),
            "gloss_map": self.gloss_map,
            "lexemes": self.lexemes,
        }
        tables |= {name: table for name, table in rarer.items() if table}
        return {**tables, "casing": self.casing, "ignore_stress": self.ignore_stress}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Lexicon":
        entries, stems, prefixes, suffixes = (_with_tuples(data[name]) for name in _TABLES)
        return cls(
            *(entries, stems, prefixes, suffixes),
            tag_map=dict(data["tag_map"]),
            casing=data["casing"],
            ignore_stress=data["ignore_stress"],
            glosses=_with_tuples(data.get("glosses", {})),
            gloss_map={label: dict(found) for label, found in data.get("gloss_map", {}).items()},
            lexemes=tuple(map(Lexeme.from_json, data.get("lexemes", ()))),
        )


NO_LEXICON = Lexicon({})


def merged(lexicons: Sequence[Lexicon]) -> Lexicon:
    """The forms of several lexicons, each with all the tags and glosses that any gives it."""
    if len(lexicons) == 1:
        return lexicons[0]
    tables: dict[str, Any] = {name: {} for name in (*_TABLES, "glosses")}
    for lexicon in lexicons:
        for name, table in tables.items():
            for form, values in getattr(lexicon, name).items():
                extend_entry(table, form, values)
    tables["lexemes"] = tuple(chain.from_iterable(lexicon.lexemes for lexicon in lexicons))
    return Lexicon(**tables, report=Message.joined("\n", (lexicon.report for lexicon in lexicons)))


def extend_entry(entries: dict[str, tuple[str, ...]], form: str, values: Iterable[str]) -> None:
    """Add to a form's tags or glosses those that it lacks."""
    entries[form] = tuple(dict.fromkeys((*entries.get(form, ()), *values)))


def _closest(word: str, indexes: Iterable[_Index]) -> tuple[str, ...]:
    word = compose(word)
    for respell, index in indexes:
        if values := index.get(respell(word)):
            return values
    return ()


def _plain(word: str) -> str:
    return straighten(visible(word))


def _with_tuples(table: Mapping[str, Iterable[str]]) -> Entries:
    return {form: tuple(values) for form, values in table.items()}


def _respelled(entries: Entries, respell: Callable[[str], str]) -> Entries:
    index: dict[str, tuple[str, ...]] = {}
    for form, tags in entries.items():
        if index.setdefault(key := respell(form), tags) != tags:
            extend_entry(index, key, tags)
    return index
