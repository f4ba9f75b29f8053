"""What each tier, marker or column holds: as the user says, or else its place, name and content."""

import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError, Message, Option, some_of
from bluejay.io.interlinear.phrase import Role, is_filled
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)

Level: TypeAlias = Literal["sentence", "word", "morpheme"]
Wanted: TypeAlias = Mapping[str, Sequence[str]]
"""The names that the user gave for some roles."""
PART_ROLES: tuple[Role, ...] = ("tag", "gloss", "lemma", "homograph")
"""Those of the tiers that annotate words or morphemes."""
SENTENCE_ROLES = ("translation", "ref", "speaker", "note", "judgement")

# The first role that has a word of the name wins. A single letter must be the whole name.
_USUAL_NAMES = {
    "note": "nt not note notes cm com comm comment comments",
    "judgement": "judgement judgment grammaticality acceptability",
    "lemma": "cf lemma lemmas lem headword",
    "homograph": "hn hm homograph",
    "other": "dt date title type lit glsappend glsprepend varianttypes ipa ph pho phon phonetic "
    "lg lang language",
    "ref": "ref rf id segnum reference",
    "speaker": "sp spk spkr speaker who elanparticipant eudicop",
    "tag": "p ps pos wps mps msa upos xpos cat category wortart",
    "translation": "f ft fte ftn ftr ftf fts fe fn fr fre free eng english translation "
    "translations translated übersetzung traduction traducción traduccion tradução перевод",
    "gloss": "g ge gl gls gn gr gf gs wg mg mgl gloss glosses glosse glose glosa",
    "morphemes": "m mb mr mph morph morphs morphem morpheme morphemes morphème morfema",
    "words": "w wd gw word words wort mot mots palabra palavra token tokens",
    "text": "t tx txt text texte texto trs or orth orthography transcript transcription "
    "transcripción transkription utterance utterances utt phrase sentence speech spch äußerung",
}
_ROLES = {name: role for role, names in reversed(_USUAL_NAMES.items()) for name in names.split()}
# ELAN names FLEx's items so, as in `A_morph-gls-fr`. The code of a language says nothing of a role.
_FROM_FLEX = re.compile(r"((?:interlinear-text|paragraph|phrase|word|morph)-[a-zA-Z]{2,})(?:-|$)")
_INITIALS = re.compile(r"(?<![A-Za-z])[A-Z]{2}(?![A-Za-z])")
_ENGLISH = frozenset(["ge", "ft", "fte", "fe", "en", "eng", "english"])


@dataclass(frozen=True, eq=False)
class Tier:
    """A tier, marker or column that annotates sentences, words or morphemes."""

    name: str
    role: str
    """What its name suggests, if anything."""
    level: Level
    pairs: Sequence[tuple[str, str]]
    """What it annotates, and with what."""


def role_of(name: str) -> str:
    words = _words_of(item[1] if (item := _FROM_FLEX.search(name)) else name)
    if words == ["phrase", "gls"]:
        return "translation"
    if words[-3:] == ["part", "of", "speech"]:
        return "tag"
    if "text" in map(_ROLES.get, words):  # a speaker's initials, as in `tx-MB`, say nothing
        words = [
            word
            for word in words
            if _ROLES.get(word) == "text" or word.upper() not in _INITIALS.findall(name)
        ]
    found = {_ROLES.get(word) for word in words if len(word) > 1 or len(words) == 1}
    return next((role for role in _USUAL_NAMES if role in found), "")


def _words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.partition("@")[0].lower())


def check_wanted(file: TextFile, wanted: Wanted, known: Collection[str], listed: str) -> None:
    """One of several files may lack a gloss or a speaker, but none may lack the words."""
    for role, names in wanted.items():
        if names and not any(name in known for name in names):
            parts = file.name, Option("tiers"), ", ".join(names), listed
            cause = Message("%s: %s names %s, but this has only %s", *parts)
            if role == "words":
                raise InputError(cause)
            log.warning("%s", cause)


def ambiguous(file: TextFile, noun: str, candidates: Sequence[str]) -> InputError:
    if not candidates:
        return InputError(f"{file.name}: no {noun} has any words")
    return InputError(
        "%s: cannot tell which %s has the words to tag: %s. Choose with %s",
        *(file.name, noun, listing(candidates), Option("tiers", f"words={candidates[0]}")),
    )


def listing(names: Iterable[str], most: int = 30) -> str:
    return some_of([" ".join(name.split())[:60] for name in dict.fromkeys(names)], most)


def choose(tiers: Sequence[Tier], wanted: Wanted) -> dict[str, list[Tier]]:
    """The tiers of all roles but words, morphemes and speakers.

    Words and morphemes each get at most one tier of a role.
    """
    named = {name for names in wanted.values() for name in names}
    free = [t for t in tiers if t.name not in named]
    # A star is a placeholder on any other tier.
    free = [
        t for t in free if any(v if t.role == "judgement" else is_filled(v) for _, v in t.pairs)
    ]
    chosen: dict[str, list[Tier]] = {}
    role: str
    for role in PART_ROLES:
        chosen[role] = []
        parts = [tier for tier in free if tier.level != "sentence"]
        found = [tier for tier in parts if tier.role == role]
        if role == "tag":
            found += [tier for tier in parts if not tier.role and _holds_tags(tier)]
        elif role == "gloss" and not found:  # much else looks like a gloss
            found = [t for t in parts if t.role in ("", "translation") and _holds_glosses(t)]
        for level in "word", "morpheme":
            chosen[role] += _best_first([tier for tier in found if tier.level == level])[:1]
        free = [tier for tier in free if tier not in chosen[role]]
    whole = [tier for tier in free if tier.level == "sentence"]
    found = [tier for tier in whole if tier.role in ("translation", "gloss")]
    found = found or [tier for tier in whole if not tier.role and _holds_translations(tier)]
    chosen["translation"] = _best_first(found)
    for role, most in ("ref", 1), ("judgement", 1), ("note", None):
        chosen[role] = [tier for tier in whole if tier.role == role][:most]
    for role in chosen.keys() & wanted.keys():
        chosen[role] = [tier for name in wanted[role] for tier in tiers if tier.name == name]
    return chosen


def translation_keys(tiers: Sequence[Tier]) -> list[str]:
    """The name of each tier of translations."""
    later = ("translation_" + "_".join(_words_of(tier.name)) for tier in tiers[1:])
    return ["translation", *later][: len(tiers)]


def resemblance(pairs: Sequence[tuple[str, str]]) -> float:
    """The share of the annotations' pieces that are spelled in what they annotate."""
    found = [
        piece in text.lower()
        for text, value in pairs[:: len(pairs) // 500 + 1]
        for piece in re.findall(r"\w\w+", value[:500].lower())
    ]
    return sum(found) / len(found) if found else 0.0


def _best_first(tiers: Sequence[Tier]) -> list[Tier]:
    """Well filled before sparse, a usual name before none, and English before other languages."""
    sizes = {tier: sum(bool(value) for _, value in tier.pairs) for tier in tiers}
    most = max(sizes.values(), default=0)

    def rank(tier: Tier) -> tuple[bool, bool, bool]:
        return 2 * sizes[tier] < most, not tier.role, _ENGLISH.isdisjoint(_words_of(tier.name))

    return sorted(tiers, key=rank)


def _holds_tags(tier: Tier) -> bool:
    from bluejay.data.tag_names import is_familiar

    values = [value.strip(BOUNDARIES) for _, value in tier.pairs[:2000] if is_filled(value)]
    familiar = {value for value in set(values) if value in UPOS or is_familiar(value)}
    return 2 * sum(value in familiar for value in values) > len(values)


def _holds_glosses(tier: Tier) -> bool:
    """Glosses are about as varied as the words, and are spelled otherwise."""
    pairs = [(form, value) for form, value in tier.pairs if any(map(str.isalpha, value))]
    forms, values = ({pair[side].lower() for pair in pairs} for side in (0, 1))
    is_varied = 2 * len(values) > len(forms) and 2 * len(pairs) > len(tier.pairs)
    return is_varied and resemblance(pairs) < 0.3


def _holds_translations(tier: Tier) -> bool:
    phrases = len({value for _, value in tier.pairs if len(value.split()) > 1})
    return 2 * phrases > len(tier.pairs) and resemblance(tier.pairs) < 0.3
