"""How corpora and lexicons are read. Each field is also a flag of the commands."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from bluejay.data.spelling import Casing
from bluejay.errors import Option, UsageError, check_choice

CorpusFormat: TypeAlias = Literal[
    "project", "flex", "elan", "usfm", "toolbox", "cldf", "conllup", "conllx", "conllu", "tagged",
    "raw", "tokenized",
]  # fmt: skip
"""The names in `formats.FORMATS`. A command's help lists them, and imports no reader."""
COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
"""Those of CoNLL-U after ID."""
LexiconFormat: TypeAlias = Literal[
    "table", "xlsx", "lift", "toolbox", "unimorph", "kaikki", "corpus"
]
PriorTask: TypeAlias = Literal["tag", "parse", "gloss", "cut", "read"]
IgnoredLabels: TypeAlias = Literal["tags", "trees", "all"]
LineBreaks: TypeAlias = Literal["sentence", "space"]
TIER_ROLES = (
    *("words", "morphemes", "gloss", "tag", "lemma"),
    *("translation", "ref", "speaker", "note", "judgement", "language"),
)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a corpus.

    Parameters
    ----------
    input_format
        The corpus's format, where `tagged` means word/TAG. Guessed for each file by default.
    encoding
        The corpus's encoding, such as cp1252. By default UTF-8, or what a byte order mark says.
    tag_separator
        What stands between word and tag in word/TAG text. Guessed by default.
    letters
        The punctuation marks that are letters in raw text. Learned by default.
    line_breaks
        Whether a line break in raw text ends a sentence or is a space. Guessed by default.
    tiers
        Which tiers, markers or writing systems of interlinear text to read, as in
        `words=tx,gloss=ge`. Guessed by default.
    """

    input_format: CorpusFormat | None = None
    encoding: str | None = None
    tag_separator: str | None = None
    letters: str | None = None
    line_breaks: LineBreaks | None = None
    tiers: str | None = None

    def __post_init__(self) -> None:
        check_choice("corpus format", self.input_format, CorpusFormat)
        check_choice("kind of line break", self.line_breaks, LineBreaks)
        _check_encoding(self.encoding)
        tiers_by_role(self.tiers)
        if self.tag_separator is not None and self.tag_separator.split() != [self.tag_separator]:
            raise UsageError("the tag separator cannot be empty or hold white space")


@dataclass(frozen=True, kw_only=True)
class LexiconOptions:
    """How to read a lexicon, and how to match words with it.

    Parameters
    ----------
    lexicon_format
        The lexicon's format, where `table` means TSV or CSV. Guessed by default.
    lexicon_encoding
        The lexicon's encoding. By default UTF-8, or what a byte order mark says.
    lexicon_columns
        The columns of the word and the tag, by name or number, such as `2,4` or `form,xpos`.
    lexicon_language
        The code of the language or writing system to take from a kaikki or LIFT file.
    casing
        How capitals match small letters. `turkish` pairs I with ı; `exact` folds no case.
    ignore_stress
        Match words whatever acute and grave accents they have.
    tag_map
        A table of the lexicon's own tag names and their UPOS tags. It overrides our guesses.
    gloss_map
        A table of the labels in glosses and their features, as `check --save-gloss-map` writes.
    """

    lexicon_format: LexiconFormat | None = None
    lexicon_encoding: str | None = None
    lexicon_columns: str | None = None
    lexicon_language: str | None = None
    casing: Casing = "default"
    ignore_stress: bool = False
    tag_map: Path | None = None
    gloss_map: Path | None = None

    def __post_init__(self) -> None:
        check_choice("lexicon format", self.lexicon_format, LexiconFormat)
        check_choice("casing", self.casing, Casing)
        _check_encoding(self.lexicon_encoding)


def tiers_by_role(tiers: str | None) -> dict[str, list[str]]:
    """A role may be repeated, and one with no name is not read."""
    wanted: dict[str, list[str]] = {}
    for item in re.split(r",(?=[^,=]*=)", tiers) if tiers else ():
        role, equals, name = map(str.strip, item.partition("="))
        if not equals or role not in TIER_ROLES:
            roles = ", ".join(TIER_ROLES)
            raise UsageError(
                "%s takes pairs such as words=tx,gloss=ge, for any of %s", Option("tiers"), roles
            )
        wanted.setdefault(role, []).extend([name] if name else [])
    return wanted


def _check_encoding(name: str | None) -> None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, UnicodeError):
        raise UsageError(f"{name!r} is no known encoding; try cp1252, latin-1 or utf-16") from None
