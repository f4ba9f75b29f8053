"""How likely two labels of one morpheme are to mean the same, to judge by the labels alone."""

from functools import lru_cache

import regex
from rapidfuzz.distance import OSA, LCSseq

from bluejay.data import leipzig
from bluejay.data.morpheme_list import labels_in
from bluejay.evidence.glosses.english import is_english
from bluejay.evidence.glosses.labels import KIND_OF
from bluejay.evidence.glosses.meanings import MEANINGS, RIVALS
from bluejay.evidence.glosses.notation import PERSON

SAME, SYNONYM, MISSPELLED, SHORTENED, PART, UNLIKE, CONTRAST = 1.0, 0.95, 0.8, 0.6, 0.3, 0.1, 0.03
_NUMERAL = regex.compile(r"\d+|^[IVX]+(?=SG|PL|DU|$)")
"""As in `GEN2` and `IIPL`."""
_NUMBERS = {"s": "sg", "p": "pl", "d": "du", "dl": "du", "ns": "nsg", "pc": "pauc"}


@lru_cache(maxsize=1 << 16)
def likeness(one: str, other: str) -> float:
    a, b = _letters(one), _letters(other)
    own, others = ({*map(_letters, labels_in(gloss))} for gloss in (one, other))
    if (first := _meaning(one)) and (second := _meaning(other)):
        are_rivals = b.upper() in RIVALS.get(a.upper(), ()) or a.upper() in RIVALS.get(
            b.upper(), ()
        )
        return SYNONYM if first == second and not are_rivals else CONTRAST
    if not a or not b or ("?" in one) != ("?" in other):  # a doubt that was meant
        return UNLIKE
    if a == b or own == others:
        return SAME
    if own < others or others < own:
        return PART
    if len(own) > 1 or len(others) > 1:
        return UNLIKE
    if _NUMERAL.findall(one) != _NUMERAL.findall(other):
        return CONTRAST
    return _by_spelling(*sorted((a, b), key=len))


def _by_spelling(short: str, long: str) -> float:
    """A first letter is seldom mistyped, and tells such as `NFUT` from `FUT`."""
    if short[0] != long[0]:
        return UNLIKE
    if all(len(word) > 1 and is_english(word) for word in (short, long)):
        return PART if long.startswith(short) else UNLIKE
    if len(short) > 2 and OSA.distance(short, long) <= 1 + (len(short) > 6):
        return MISSPELLED if len(long) > 3 else PART
    return SHORTENED if 1 < len(short) == LCSseq.similarity(short, long) else UNLIKE


def _letters(label: str) -> str:
    return regex.sub(r"[^\p{L}\p{M}\p{N}]", "", leipzig.in_capitals(label)).casefold()


def _meaning(label: str) -> object:
    """What a grammatical label stands for, if it is a well-known one."""
    if person := PERSON.fullmatch(leipzig.in_capitals(label)):
        parts = {name: part.lower() for name, part in person.groupdict("").items()}
        number = _NUMBERS.get(parts["number"], parts["number"])
        return parts | {"number": number, "clusivity": parts["clusivity"][:1]}
    if (name := _letters(label).upper()) in MEANINGS and len(labels_in(label)) == 1:
        return MEANINGS[name]
    return name if name in KIND_OF and label.isupper() and len(name) < 4 else None
