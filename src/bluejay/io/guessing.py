"""Telling a corpus's format from its first lines."""

import regex

from bluejay.data.tagsets import UPOS
from bluejay.io.options import CorpusFormat
from bluejay.io.plain import split_pair

TAG_SEPARATORS = "/|_"
_CONLL_SUFFIXES = (".conllu", ".conll", ".conllx")
# Also rows that are too short or have lost their tabs, so that the reader can name the fault.
_CONLL_ROW = regex.compile(r"^1(?:(?:\t[^\t\n]*){7,}|(?: +\S+){7}(?: +_){1,2} *)$", regex.M)
_ONLY_IN_CONLLU = regex.compile(r"^(?:#|[0-9]+[-.][0-9]+\t)|\t[^\t\n]*=[^\t\n]*$", regex.M)
_FOURTH_FIELD = regex.compile(r"^[0-9]+\t[^\t\n]*\t[^\t\n]*\t([^\t\n]*)", regex.M)

# Colons and apostrophes may be letters, and a semicolon may end an entity such as &amp;.
_PAUSE = r"[,،、\p{Sentence_Terminal}]"
_CLOSERS = r"""[\p{Pe}\p{Pf}\p{Pi}"']*"""
_LOOSE_MARK = regex.compile(rf"(?<!\S){_PAUSE}+(?!\S)")
_ATTACHED_MARK = regex.compile(rf"(?<=[\w\p{{Pe}}'’])({_PAUSE}){_CLOSERS}(?!\S)")


def guess_format(head: str, suffix: str = "", tag_separator: str | None = None) -> CorpusFormat:
    """The format of a file with these first lines and this ending to its name."""
    if suffix in _CONLL_SUFFIXES or _CONLL_ROW.search(head):
        universal = set(_FOURTH_FIELD.findall(head)) <= {*UPOS, "_"}
        is_conllu = suffix == ".conllu" or universal or _ONLY_IN_CONLLU.search(head)
        return "conllu" if is_conllu and suffix != ".conllx" else "conllx"
    separator = tag_separator or guess_tag_separator(head)
    if suffix == ".tagged" or _tagged_share(head, separator) >= 0.8:
        return "tagged"
    return "raw" if suffix != ".tok" and _punctuation_is_attached(head) else "tokenized"


def guess_tag_separator(head: str) -> str:
    return max(TAG_SEPARATORS, key=lambda separator: _tagged_share(head, separator))


def _tagged_share(head: str, separator: str) -> float:
    tokens = head.split(maxsplit=2000)[:2000]
    return sum(all(split_pair(token, separator)) for token in tokens) / max(len(tokens), 1)


def _punctuation_is_attached(head: str) -> bool:
    """Tokenized text keeps the periods of its abbreviations, so other marks say more."""
    attached, loose = _ATTACHED_MARK.findall(head), len(_LOOSE_MARK.findall(head))
    periods = attached.count(".")
    return periods + 4 * (len(attached) - periods) > loose
