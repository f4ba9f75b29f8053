"""A word's gloss as its morphemes, each with its grammatical labels."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import regex

from bluejay.data import leipzig
from bluejay.evidence.glosses.english import is_common, is_english
from bluejay.evidence.glosses.gloss import Style
from bluejay.evidence.glosses.labels import KIND_OF
from bluejay.evidence.glosses.meanings import DIRECTIONS, MEANINGS, PLACES, ROLES

PERSON = regex.compile(
    r"(?P<set>(?i:erg|abs|poss|sbj|obj|pro|[eabso]))?(?P<person>[123])(?P<gender>[MFmf])?"
    r"(?P<number>(?i:nsg|ns|sg|pl|du|dl|pauc|pc|[spd]))?(?P<clusivity>(?i:incl?|excl?|in|ex|[ie]))?"
    r"(?P<gender>[MFmf])?(?P<role>S/A|A/S|[SAPO]|(?i:poss|sbj|subj|obj|erg|abs|pron?))?"
)
"""Such as `1SG` (Leipzig rule 5), `3fs`, `1plS`, and the Mayanists' `E1P`."""
_INFIX = regex.compile(r"[<‹⟨]([^<>‹›⟨⟩]*)[>›⟩]")  # rule 9
# Rules 4, 6 and 7 put full stops, colons, backslashes and brackets between a morpheme's labels.
_PIECE = regex.compile(
    r"(?:\$|(?<!\w)\+)?[\p{L}\p{M}\d]+(?:(?:/|(?<=\d)\+)[\p{L}\p{M}\d]+)*(?:\?|\(\?\))?"
)
_GLUED_PERSON = regex.compile(r"((?<!\d)[123](?:SG|PL|DU)|^[123](?=\p{Lu}{3}))")
_NUMBERED = regex.compile(r"(\p{L}{2,})\d[a-z]?")
_MOST_LETTERS = 6
"""Of an unknown label in small letters."""


class Part(NamedTuple):
    """The gloss of one morpheme, or of one side of `1SG>3PL`."""

    labels: tuple[str, ...]
    lexical: bool = False
    clitic: bool = False
    role: str | None = None


def spelled(label: str) -> str:
    """In capitals, except where they tell a number from a role: `3p` and `3P`."""
    label = leipzig.in_capitals(label).removeprefix("$")
    person = PERSON.fullmatch(label)
    return label if person and len(person["number"] or "") == 1 else label.upper()


def unnumbered(label: str) -> str:
    """`GEN1` and `GEN2` are both genitives, while `SG1` may be a person."""
    numbered = _NUMBERED.fullmatch(label)
    return numbered[1] if numbered and numbered[1] not in ("SG", "PL", "DU") else label


def parts_of(gloss: str, style: Style, listed: Container[str] = ()) -> list[Part]:
    """`listed` has the labels that the user named."""
    gloss = leipzig.in_capitals(gloss)
    gloss = _INFIX.sub(r"-\1-", gloss.lower() if style.all_capitals else gloss)
    cells = regex.split("([-=~>→])", f"-{gloss}-")
    morphemes = [
        (list(_pieces(cell, listed)), cells[at - 1] + cells[at + 1])
        for at, cell in enumerate(cells)
        if at % 2 == 0 and _PIECE.search(cell)
    ]
    pieces = [found for found, _ in morphemes]
    parts = []
    for (found, (before, after)), words in zip(
        morphemes, _words(pieces, style, listed), strict=True
    ):
        labels = [spelled(piece) for piece in found if piece not in words]
        role = "subject" if after in ">→" else "object" if before in ">→" else None  # rule 4E
        clitic = "=" in before + after and not words
        parts.append(Part(_with_local_cases(labels), bool(words), clitic, role))
    return parts


def _pieces(morpheme: str, listed: Container[str]) -> Iterator[str]:
    """Words and labels that were run together, as in `goPST` and `3SGFUT`, come apart."""
    for piece in _PIECE.findall(morpheme):
        if not piece.isalnum() or _is_known(piece) or spelled(piece) in listed:
            yield piece
        elif piece.isupper():
            yield from filter(None, _GLUED_PERSON.split(piece))
        elif piece.islower() or piece.istitle():
            yield piece
        else:
            yield from (atom.text for atom in leipzig.atoms(piece))


def _is_known(piece: str) -> bool:
    label = unnumbered(piece.upper())
    return bool(PERSON.fullmatch(piece)) or (
        len(label) > 1 and (label in MEANINGS or label in KIND_OF or label in ROLES)
    )


def _is_surely_label(piece: str) -> bool:
    if piece.startswith("$") or piece.isdigit() or PERSON.fullmatch(piece):
        return True
    return piece != "I" and (piece.isupper() or bool(regex.match(r"[123][/+]\d", piece)))


def _words(morphemes: list[list[str]], style: Style, listed: Container[str]) -> list[set[str]]:
    """Each morpheme's lexical words. In small letters, `pass` and `sing` may be words or labels."""

    def may_be_label(piece: str, beside: list[str]) -> bool:
        if spelled(piece) in listed:
            return True
        personal = any(map(PERSON.fullmatch, beside))
        if not _is_known(piece) and not (personal and piece in ("m", "f")):
            return False
        if piece.istitle() and sum(map(len, morphemes)) == 1:  # a name
            return False
        plain = style.english == 1 and not is_english(piece.lower())
        return style.small_labels or plain or (personal and not looks_english(piece))

    def looks_english(piece: str) -> bool:
        small = piece.lower()
        english = is_common(small) or (len(small) > 4 and is_english(small))
        return style.english > 0 and len(small) > 1 and english

    unsure = [[piece for piece in found if not _is_surely_label(piece)] for found in morphemes]
    words = [
        {piece for piece in pieces if not may_be_label(piece, found)}
        for pieces, found in zip(unsure, morphemes, strict=True)
    ]
    doubtful = [{piece for piece in pieces if looks_english(piece)} for pieces in unsure]
    in_english = style.small_labels and style.english > 0.5
    stems = [{w for w in found if not in_english or is_english(w.lower())} for found in words]
    if not any(stems) and any(doubtful):
        at = next(at for at, found in enumerate(doubtful) if found)
        stems[at] |= doubtful[at]
    if any(stems):  # beside an English word, such as `nfut` is a label
        words = [
            known | {w for w in found if len(w) > _MOST_LETTERS or not w.islower()}
            for known, found in zip(stems, words, strict=True)
        ]
    # `go.past` is a phrase, and `go-past` a past tense.
    return [found | more if found else found for found, more in zip(words, doubtful, strict=True)]


def _with_local_cases(labels: list[str]) -> tuple[str, ...]:
    joined: list[str] = []
    for label in labels:
        if label in DIRECTIONS and len(joined) == 1 and joined[0] in PLACES:
            joined[0] += f".{label}"
        else:
            joined.append(label)
    return tuple(joined)
