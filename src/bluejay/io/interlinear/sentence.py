"""Sentences, words and morphemes as a linguist analysed them, whatever the format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

BOUNDARIES = "-=~"
"""What stands between morphemes: `=` for a clitic and `~` for reduplication."""
_INNER_BOUNDARY = re.compile(r"(?<=[^-=~])(?=[-=~][^-=~])")
_PLACEHOLDER = re.compile(r"[-=~]?(\*+|\?+|_|<not sure>)?[-=~]?", re.IGNORECASE)


@dataclass(slots=True)
class Morpheme:
    form: str
    gloss: str = ""
    tag: str = ""
    kind: Literal["stem", "affix", "clitic"] | None = None
    """None where only its hyphens tell."""

    @property
    def is_stem(self) -> bool:
        if self.kind:
            return self.kind == "stem"
        cells = self.form, self.gloss, self.tag
        return all(cell == cell.strip(BOUNDARIES) for cell in cells)


@dataclass(slots=True, eq=False)
class Word:
    form: str
    gloss: str = ""
    tag: str = ""
    """A person's."""
    guess: str = ""
    """A tag that a program guessed."""
    morphemes: Sequence[Morpheme] = ()

    @property
    def stem_tag(self) -> str:
        """Of several stems, the longest that has no grammatical gloss decides."""
        tagged = [morpheme for morpheme in self.morphemes if is_filled(morpheme.tag)]
        stems = tagged if len(self.morphemes) == 1 else [m for m in tagged if m.is_stem]
        stem = max(stems, key=lambda m: (not m.gloss.isupper(), len(m.form)), default=None)
        return stem.tag.strip(BOUNDARIES) if stem else ""

    def joined(self, line: Literal["form", "gloss", "tag"]) -> str:
        """One line of its morphemes, as in `na-bit` and `1SG-want`. A gap is `?`."""
        if not any(is_filled(getattr(morpheme, line)) for morpheme in self.morphemes):
            return ""
        text = boundary = ""
        for morpheme in self.morphemes:
            form, cell = morpheme.form, getattr(morpheme, line)
            if form and not form.strip(BOUNDARIES):  # a hyphen in a cell of its own
                boundary = form[0]
                continue
            usual = "=" if morpheme.kind == "clitic" else ""
            if text:
                text += _boundary(form[:1]) or boundary or usual or "-"
            text += cell.strip(BOUNDARIES) if is_filled(cell) else "?"
            boundary = _boundary(form[-1:]) or (usual if form[:1] != "=" else "")
        return text


@dataclass(slots=True)
class Sentence:
    line: int
    words: Sequence[Word]
    ref: str = ""
    """The linguist's name or number for it."""
    text: str = ""
    """Its transcription, where the file has one apart from the words."""
    translations: dict[str, str] = field(default_factory=dict)
    """By the name of their comment."""
    speaker: str = ""
    begin: int | None = None
    end: int | None = None
    """In milliseconds."""
    title: str | None = None
    """That of the text which starts with this sentence."""
    is_misaligned: bool = False
    """Whether some of its analysis was left out because it does not line up with the words."""


@lru_cache(maxsize=1 << 14)
def is_filled(cell: str) -> bool:
    """Programs and people write `***`, `?` and the like for what is not analysed."""
    return not _PLACEHOLDER.fullmatch(cell)


def words_of(text: str) -> list[Word]:
    return [Word(form) for form in text.split()]


def group_by_hyphens(morphemes: Sequence[str]) -> list[range]:
    """The morphemes of each word, in a line such as `na- bit soba -ni`."""
    starts = [
        at
        for at, form in enumerate(morphemes)
        if not at or not (_boundary(form[:1]) or _boundary(morphemes[at - 1][-1:]))
    ]
    return list(map(range, starts, [*starts[1:], len(morphemes)]))


def unsegmented(form: str) -> str:
    """A word without the boundaries between its morphemes."""
    return re.sub(r"[-=~]", "", form) if any(map(str.isalnum, form)) else form


def hand_tags_to_morphemes(words: Sequence[Word]) -> None:
    """Where `na-bit` is tagged `pfx-v` as a rule, the tags are those of the morphemes."""
    tagged = [word for word in words if word.tag]
    pieces = [_INNER_BOUNDARY.split(word.joined("form") or word.form) for word in tagged]
    tags = [_INNER_BOUNDARY.split(word.tag) for word in tagged]
    parallel = [len(a) == len(b) for a, b in zip(pieces, tags, strict=True) if len(a) > 1]
    if 2 * sum(parallel) <= len(parallel):
        return
    for word, forms, own in zip(tagged, pieces, tags, strict=True):
        glosses = _INNER_BOUNDARY.split(word.joined("gloss") or word.gloss)
        if len(forms) == len(own):
            if len(glosses) != len(forms):
                word.gloss, glosses = "".join(glosses), [""] * len(forms)
            # The hyphen here does not show which side is the affix.
            word.morphemes = [
                Morpheme(*cells, kind="stem") for cells in zip(forms, glosses, own, strict=True)
            ]
        word.tag = ""


def _boundary(character: str) -> str:
    return character if character in BOUNDARIES else ""
