"""What the filled cells of a table's column look like, whatever its heading says."""

from collections.abc import Sequence

import regex

from bluejay.data.tag_names import is_familiar, words_of

_FEWEST_GLOSSES = 20
_GRAMMAR = regex.compile(
    r"sg|pl|du|sing|plur|singul(ar|ier)|plur(al|iel)|dual|pa?st|pre?s|present[e]?|fut(ur[eo]?)?|"
    r"pas(se|ado|sado)|preterite?|aorist|(im|plu)?perf(ect(ive)?)?|i?pfv|prog(ressive)?|continuous|"
    r"inf(initi(f|ve?|vo))?|participle|ptcp|gerund|imp(erative)?|indicative|subjunctive|"
    r"conditional|(ir)?realis|active|passive|negative|affirmative|positive|comparative|superlative|"
    r"nom|acc|gen|dat|erg|abs|loc|obl|oblique|(nomin|accus|d|erg|loc|voc|abl)ative|genitive|"
    r"absolut(iv)?e|instrumental|(in)?definite|(un)?possessed|construct|masc(uline)?|fem(inine)?|"
    r"neuter|first|second|third|st|nd|rd|person|simple|tense|form|base|basic|bare|root|stem|"
    r"citation|lemma|(un)?inflected|derived|compound|(ir)?regular|free|bound|full|short|long|"
    r"main|sub(entry)?|variant|word|phrase|clitic|(in)?formal|latin|cyrillic|ipa"
)
_FLAGS = frozenset(
    [
        "yes",
        "no",
        "y",
        "n",
        "true",
        "false",
        "x",
        "ok",
        "done",
        "todo",
        "checked",
        "oui",
        "non",
        "si",
    ]
)


def recur(cells: Sequence[str]) -> bool:
    """Whether the cells repeat as tags do. In a short list few have had the chance to."""
    return 1 < len(set(cells)) <= max(len(cells) / 2, min(len(cells) - 1, 10))


def are_glosses(cells: Sequence[str]) -> bool:
    """Tags recur, while nearly every word has a gloss of its own."""
    wordlike = {cell for cell in cells if regex.search(r"^\p{L}?\p{Ll}{2}", cell)}
    return len(wordlike) >= max(_FEWEST_GLOSSES, 0.6 * len(cells)) and familiar_share(cells) < 0.2


def are_ids(cells: Sequence[str]) -> bool:
    """Whether the cells are numbers, GUIDs, or one prefix with different numbers."""
    rests = {regex.sub(r"[-\da-f]{36}|[\d.]+", "", cell) for cell in cells}
    return rests <= {""} or (len(rests) == 1 and len(set(cells)) > 2)


def are_flags(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(cell.lower() in _FLAGS for cell in cells)


def describe_words(cells: Sequence[str]) -> bool:
    """Whether most cells are such as "singular", "3sg past" or "noun", and so are no words."""

    def is_term(cell: str) -> bool:
        words = words_of(cell)
        return bool(words) and all(_GRAMMAR.fullmatch(word) or is_familiar(word) for word in words)

    return are_flags(cells) or 2 * sum(map(is_term, cells)) > len(cells)


def familiar_share(cells: Sequence[str]) -> float:
    return sum(map(_starts_with_tag, cells)) / max(len(cells), 1)


def _starts_with_tag(cell: str) -> bool:
    return is_familiar(cell) or is_familiar(regex.split(r"[,;|/ ]", cell, maxsplit=1)[0])
