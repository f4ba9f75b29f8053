"""Guessing the UPOS tag that a lexicon's own tag name stands for."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache

import regex

from bluejay.data.spelling import compose
from bluejay.data.tagsets import UPOS

# English, French, Spanish, Portuguese, German, Indonesian, Turkish and Russian, without accents.
_NAMES = {
    "ADJ": "adjective adjectif adjetivo adjektiv adjektiva sifat прилагательное прил",
    "ADP": "adposition preposition postposition prep postp post preposicion preposicao "
    "posposicion posposicao praposition preposisi edat предлог послелог circumpos",
    "ADV": "adverb adverbe adverbio adverbia zarf наречие нареч",
    "AUX": "auxiliary auxiliaire auxiliar hilfsverb copula cop copule modal",
    "CCONJ": "conjunction conj cnj conn connective coordconn coordinator coordinating "
    "conjonction conjuncion conjuncao konjunktion konjungsi baglac союз",
    "DET": "determiner determinant determinante article art articulo artigo artikel "
    "demonstrative dem quantifier quant",
    "INTJ": "interjection interj excl exclamation interjeccion interjeicao interjektion "
    "unlem междометие",
    "NOUN": "noun n nom nombre nome subst substantive substantif sustantivo substantivo "
    "substantiv nomen nomina isim существительное сущ nm nf",
    "NUM": "numeral number cardinal cardnum card numero numerale zahlwort numeralia sayi "
    "числительное",
    "PART": "particle prt ptc ptcl particule particula partikel частица",
    "PRON": "pronoun pro pronom pronombre pronome pronomen pronomina zamir местоимение мест",
    "PROPN": "name nprop proper propre propio proprio eigenname",
    "PUNCT": "punctuation punc ponctuation puntuacion pontuacao",
    "SCONJ": "subordinating subordinator subordconn complementizer comp subordination",
    "SYM": "symbol",
    "VERB": "verb v vb vt vi vtr vintr verbe verbo verba fiil eylem глагол гл participle",
    "X": "",
}
_BY_NAME = {name: tag for tag, names in _NAMES.items() for name in (tag.lower(), *names.split())}
_NARROWER = {("NOUN", "PROPN"): "PROPN", ("VERB", "AUX"): "AUX", ("CCONJ", "SCONJ"): "SCONJ"}
_MODIFIERS = frozenset(["demonstrative", "dem", "quantifier", "quant", "modal", "cardinal"])
_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX", "ADP": "IN RP", "ADV": "RB RBR RBS WRB", "AUX": "MD", "CCONJ": "CC",
    "DET": "DT PDT WDT", "INTJ": "UH", "NOUN": "NN NNS", "NUM": "CD", "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX", "PROPN": "NNP NNPS", "SYM": "SYM $ #",
    "PUNCT": ". , : `` '' -LRB- -RRB- ( ) HYPH NFP", "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW LS ADD GW XX",
}  # fmt: skip
_PENN = {name: tag for tag, names in _PENN_TAGS.items() for name in names.split()}
_AFFIX = regex.compile(
    r"sfx|pfx|ifx|af{1,2}|suf{1,2}|pref|(af{1,2}|suf{1,2}|pre|in|circum)fi(x[eo]?|jo)"
)
_QUALIFIER = regex.compile(
    r"m|f|masc(uline)?|fem(inine)?|neut(er)?|sg|pl(ural)?|singular|(in)?tr(ans(itive)?)?|"
    r"(in)?anim(ate)?"
)


def tag_name(text: str) -> str:
    """A tag as it will be written: in NFC, and with `_` for spaces, which XPOS does not allow."""
    name = "_".join(compose(text).split())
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
    if any(map(_AFFIX.fullmatch, words)):
        return None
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


def names_affix(tag: str) -> bool:
    return bool(_AFFIX.fullmatch(" ".join(words_of(tag))))


def words_of(name: str) -> list[str]:
    """The words of a name or heading, without capitals, accents, digits and punctuation."""
    bare = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", name.lower()))
    return regex.findall(r"\p{L}+", bare.replace("ı", "i"))
