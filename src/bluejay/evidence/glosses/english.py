"""The part of speech that a word is likely to have, given the English words of its gloss."""

import gzip
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import dropwhile

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.universal_tags import UPOS
from bluejay.evidence.glosses.labels import shares
from bluejay.io.model_file import SHIPPED

TABLE = SHIPPED / "english.tsv.gz"
"""Counts from WordNet 3.0, under its notice. benchmarks/wordnet_table.py writes it."""
TABLE_TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
COMMON_COUNT = 12

# WordNet has no function words. These shares are estimates for their translations.
_FUNCTION_WORDS = {
    "PRON": "i me you thou thee ye he him she it we us they them who whom whoever whatever myself "
    "yourself himself herself itself ourselves themselves oneself someone somebody anyone anybody "
    "everyone everybody nobody something anything everything nothing mine yours hers ours theirs",
    "PRON 3, DET 1": "my your thy his her its our their whose what",
    "PRON 2, NOUN 1": "self",
    "PRON 1, DET 1": "this these those which",
    "PRON 2, DET 2, SCONJ 1": "that",
    "DET": "the a an",
    "DET 6, PRON 2, ADJ 1, ADV 1": "all each every some any both such either neither",
    "DET 3, ADJ 3, PRON 1, ADV 1": "other another many much few several same certain",
    "ADP": "of in at to from with by for on into onto upon unto toward towards without among "
    "between during through against via within beside per",
    "ADP 5, ADV 2, NOUN 1": "under over above below behind inside outside near around across "
    "along about beyond beneath off except",
    "ADV 3, ADP 2": "out up down",
    "ADP 3, SCONJ 2, ADV 1": "after before until till since as than",
    "ADP 3, VERB 2, SCONJ 1, ADV 1": "like",
    "CCONJ": "and or but nor",
    "SCONJ": "if because although though unless whether while lest whereas",
    "SCONJ 1, ADV 1": "when",
    "ADV 4, PRON 1": "where how why here there",
    "ADV 6, PART 1, CCONJ 1, SCONJ 1": "so then thus therefore however yet",
    "ADV 3, PART 2": "also too only just even indeed",
    "PART 3, ADV 2, AUX 1": "not",
    "INTJ 3, PART 2, DET 1": "no",
    "INTJ 6, PART 1": "yes yeah oh ah eh hey ok okay alas wow hello uh um hm hmm mhm aha please",
    "AUX 3, VERB 2": "be is am are was were been",
    "AUX 3, VERB 1": "will would shall should can could may might must",
    "NUM 6, DET 2, PRON 1": "one",
    "NUM": "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred thousand million",
    "ADV 3, NOUN 1": "today tomorrow yesterday tonight",
}
FUNCTION_WORDS = {
    word: shares(parts) for parts, words in _FUNCTION_WORDS.items() for word in words.split()
}
_ENDINGS = (
    ("s", ("",), ("NOUN", "VERB")),
    ("es", ("",), ("NOUN", "VERB")),
    ("ies", ("y",), ("NOUN", "VERB")),
    ("ed", ("", "e"), ("VERB",)),
    ("ing", ("", "e"), ("VERB",)),
    ("er", ("", "e"), ("ADJ",)),
    ("est", ("", "e"), ("ADJ",)),
)
_VERB, _NOUN = shares("VERB"), shares("NOUN")


def is_english(word: str) -> bool:
    return word in FUNCTION_WORDS or bool(_counts(word).any())


def is_common(word: str) -> bool:
    return word in FUNCTION_WORDS or _counts(word).sum() >= COMMON_COUNT


@lru_cache(maxsize=1 << 16)
def word_shares(word: str) -> Floats | None:
    """None if it is not known."""
    if word in FUNCTION_WORDS:
        return FUNCTION_WORDS[word]
    return _counts(word) / total if (total := _counts(word).sum()) else None


def phrase_shares(words: Sequence[str]) -> Floats | None:
    """For one sense of a gloss, such as "go out" or "older brother". None if no word is known."""
    known = [word for word in words if is_english(word)]
    content = [word for word in known if word not in FUNCTION_WORDS]
    if known[:2] == ["to", "be"]:
        return phrase_shares(known[1:])
    if not content:
        return np.mean([FUNCTION_WORDS[word] for word in known], axis=0) if known else None
    first, last = (_counts(word) / _counts(word).sum() for word in (content[0], content[-1]))
    if len(known) == 1:
        return first
    if known[0] == "be" or (known[0] == "to" and first @ _VERB):
        return _VERB
    if known[-1] == "name":  # such as "place name"
        return shares("PROPN 3, NOUN 1")
    if known[0] in FUNCTION_WORDS:
        return 0.7 * first + 0.3 * FUNCTION_WORDS[known[0]]
    # A verb leads its phrase, and a noun ends it unless "of" follows.
    verb = first @ _VERB
    return verb * _VERB + (1 - verb) * (_NOUN if "of" in known else last)


@cache
def _table() -> list[str]:
    """Its lines are in order, after the notice."""
    lines = gzip.decompress(TABLE.read_bytes()).decode().splitlines()
    return list(dropwhile(lambda line: line.startswith("#"), lines))


def _listed(word: str, tags: Sequence[str] = TABLE_TAGS) -> Floats:
    row, lines = np.zeros(len(UPOS)), _table()
    listed, *counts = lines[bisect_left(lines, word) % len(lines)].split("\t")
    for tag, count in zip(TABLE_TAGS, counts if listed == word else (), strict=False):
        row[UPOS.index(tag)] = int(count) * (tag in tags)
    return row


@lru_cache(maxsize=1 << 16)
def _counts(word: str) -> Floats:
    """How often the word has each tag, as itself or as a regular form of another."""
    counts = _listed(word)
    for ending, replacements, tags in _ENDINGS:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            for end in replacements:
                counts += _listed(word[: -len(ending)] + end, tags) / 8
    return counts
