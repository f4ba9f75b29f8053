"""A lexicon's own tag names: telling them apart in a cell, and guessing their UPOS tags."""

import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

import regex

from bluejay.data import category_names
from bluejay.data.spelling import compose, visible
from bluejay.data.universal_tags import UPOS


def words_of(name: str) -> list[str]:
    """The words of a name or heading, without capitals, accents, digits and punctuation."""
    bare = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", name.lower()))
    return regex.findall(r"\p{L}+", bare.replace("ı", "i"))


_NO_TAG = frozenset(["", "_", "-", "–", "—", "?", "??", "???", "n/a", "#n/a"])
_BY_NAME = {
    name: tag for tag, names in category_names.WORDS.items() for name in words_of(f"{tag} {names}")
}
_BY_WHOLE_NAME = {
    tuple(words_of(name)): tag
    for tag, names in category_names.WHOLE_NAMES.items()
    for name in names.split(",")
}
_NARROWER = {("NOUN", "PROPN"): "PROPN", ("VERB", "AUX"): "AUX", ("CCONJ", "SCONJ"): "SCONJ"}
_MODIFIERS = words_of(
    "demonstrative dem quantifier quant modal cardinal demonstratif demostrativo demonstrativo"
)
_PENN = {name: tag for tag, names in category_names.PENN.items() for name in names.split()}
_AFFIX = regex.compile(
    r"sfx|pfx|ifx|af{1,2}|suf{1,2}|pref|(af{1,2}|suf{1,2}|pre|in|circum)fi(x[eo]?|jo)"
)
_QUALIFIER = regex.compile(
    r"m|f|masc(uline)?|fem(inine)?|neut(er)?|sg|pl(ural)?|singular|(in)?tr(ans(itive)?)?|"
    r"(in)?anim(ate)?"
)


def tag_name(text: str) -> str:
    """A tag as it will be written: in NFC, and with `_` for spaces, which XPOS does not allow."""
    name = "_".join(compose(visible(text)).split())
    return "" if name == "_" else name


def guess_tag_map(tags: Collection[str]) -> dict[str, str]:
    """The UPOS tag of each name that is recognized and is not one itself."""
    own = [tag for tag in tags if tag not in UPOS]
    penn = _PENN if 2 * sum(tag in _PENN for tag in own) > len(own) else {}
    return {tag: guess for tag in own if (guess := penn.get(tag) or guess_upos(tag))}


@lru_cache(maxsize=4096)
def guess_upos(tag: str) -> str | None:
    """The one part of speech that the words of a name such as `Transitive verb` point to."""
    words = words_of(tag)
    if mentions_affix(tag):
        return None
    if tuple(words) in _BY_WHOLE_NAME:
        return _BY_WHOLE_NAME[tuple(words)]
    known = [word for word in words if word in _BY_NAME]
    found = {_BY_NAME[word] for word in [w for w in known if w not in _MODIFIERS] or known}
    if "modal" in known and found == {"VERB"}:
        return "AUX"
    if len(found) == 1:
        return found.pop()
    return next((tag for pair, tag in _NARROWER.items() if found == set(pair)), None)


def is_familiar(tag: str) -> bool:
    """Whether this is the whole of a common tag name, rather than a gloss that contains one."""
    words = words_of(tag)
    named = [word for word in words if not _QUALIFIER.fullmatch(word)]
    plain = bool(named) and all(word in _BY_NAME for word in named) and bool(guess_upos(tag))
    return plain or tag in _PENN or names_affix(tag)


def is_qualifier(text: str) -> bool:
    """Whether this only refines a tag, as `masc.` and `tr` do."""
    return bool(_QUALIFIER.fullmatch(" ".join(words_of(text))))


def mentions_affix(tag: str) -> bool:
    return any(map(_AFFIX.fullmatch, words_of(tag)))


def names_affix(tag: str) -> bool:
    return bool(_AFFIX.fullmatch(" ".join(words_of(tag))))


def split_tags(cell: str, lone_tags: Collection[str]) -> Sequence[str]:
    """The tags in a cell, such as `n, v` or `NOUN VERB`. `,` and `proper noun` are one each."""
    if cell.lower() in _NO_TAG:
        return ()
    listed = [piece.strip() for piece in regex.split(r"[,;|\n]", cell) if piece.strip()]
    if len(listed) > 1 and all(regex.search(r"\w", p) and not is_qualifier(p) for p in listed):
        return [tag for piece in listed for tag in split_tags(piece, lone_tags)]
    pieces = regex.split(r"[\s/]+", cell)
    known = all(piece in lone_tags or is_familiar(piece) for piece in pieces)
    codes = all(piece.isupper() and len(piece) <= 5 for piece in pieces)
    return pieces if known and all(pieces) and (codes or not is_familiar(cell)) else [cell]
