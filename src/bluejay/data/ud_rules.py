"""The rules of Universal Dependencies that hold in every language: the validator's level 3.

The parser's guesses keep them, and the workbench points out where a person's labels do not.
"""

from bluejay.data.universal_tags import UPOS


def _only(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _all_but(names: str) -> frozenset[str]:
    return frozenset(UPOS) - _only(names)


TAGS_OF = {
    "advmod": _only("ADV ADJ CCONJ DET PART SYM"),
    "aux": _only("AUX"),
    "case": _all_but("PROPN ADJ PRON DET NUM AUX"),
    "cc": _all_but("NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ"),
    "cop": _only("AUX PRON DET SYM"),
    "det": _only("DET PRON"),
    "expl": _only("PRON DET PART"),
    "fixed": _all_but("PROPN"),
    "mark": _all_but("NOUN PROPN ADJ PRON DET NUM AUX INTJ"),
    "nummod": _only("NUM NOUN SYM"),
    "punct": _only("PUNCT"),
}
"""The tags that a word with each relation may have."""

_ANYWHERE = "goeswith fixed reparandum conj punct"
DEPENDENTS_OF = {
    **dict.fromkeys(("case", "mark", "clf"), _only(f"{_ANYWHERE} cc advmod obl")),
    **dict.fromkeys(("aux", "cop"), _only(f"{_ANYWHERE} cc")),
    "det": _only(f"{_ANYWHERE} cc det case advmod obl clf flat compound discourse parataxis"),
    "cc": _only(_ANYWHERE),
    "fixed": _only("goeswith reparandum conj punct"),
    "goeswith": _only(""),
    "punct": _only("punct"),
}
"""The only relations that may depend on a function word."""

HEAD_FIRST = _only("appos conj fixed flat goeswith")
HEADS_OF_ORPHANS = _only("conj parataxis root csubj ccomp advcl acl reparandum")
ROLES = {"subject": _only("nsubj csubj"), "object": _only("obj")}
"""A head has each at most once, apart from subjects with the subtype `outer`."""
