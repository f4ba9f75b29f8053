"""Which of a Toolbox file's markers hold the words, the morphemes and the rest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from bluejay.errors import InputError, Option
from bluejay.io.interlinear import roles
from bluejay.io.interlinear.columns import Line, fits
from bluejay.io.interlinear.roles import PART_ROLES, SENTENCE_ROLES, Level, Tier, Wanted, role_of
from bluejay.io.text_file import TextFile

OWN_MARKERS = {
    "form": "bjm", "gloss": "bjg", "tag": "bjp", "headword": "bjh", "homograph": "bjn",
    "word_gloss": "bjw", "lemma": "bjl", "word_tag": "bj", "confidence": "bjc",
}  # fmt: skip
"""Those of the lines that we add, by their keys in `own_cells.NAMES`."""
RECORD_MARKER = "bjr"
ADDED = (*OWN_MARKERS.values(), RECORD_MARKER)
_SAMPLE = 200
_NOT_WORDS = ("other", *SENTENCE_ROLES)

Bundle: TypeAlias = dict[str, Line]
"""A line of words and the lines up to the next one, by marker. A long sentence has several."""


class Markers(NamedTuple):
    words: str
    morphemes: str
    """Empty if there are none, and the same as `words` if there is no other line of words."""
    tiers: Mapping[str, Sequence[Tier]]
    """By role."""
    aligned: frozenset[str]
    """All that stand in columns under the words."""
    filled: frozenset[str]
    """All that have any text."""


def bundles_of(lines: Iterable[Line], words: str) -> list[Bundle]:
    found: list[dict[str, list[Line]]] = []
    for line in lines:
        if line.marker == words:
            found.append({})
        if found and (line.tokens or line.marker == words):
            found[-1].setdefault(line.marker, []).append(line)
    return [{marker: _joined(own) for marker, own in bundle.items()} for bundle in found]


def _joined(lines: Sequence[Line]) -> Line:
    """An analysis may wrap under words that do not."""
    if len(lines) == 1:
        return lines[0]
    tokens = [token for line in lines for token in line.tokens]
    return lines[0]._replace(
        text=" ".join(tokens), tokens=tokens, last_number=lines[-1].last_number
    )


def choose_markers(file: TextFile, lines: Sequence[Line], wanted: Wanted) -> Markers:
    filled: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        if line.tokens and not line.marker.startswith("_") and line.marker not in ADDED:
            filled[line.marker].append(line)
    roles.check_wanted(file, wanted, filled, roles.listing(filled))
    named = [marker for marker in wanted.get("words", ()) if marker in filled]
    words = named[0] if named else _words_marker(file, lines, filled)
    samples = _samples(bundles_of(lines, words), words)
    told = {name for role in ("morphemes", *PART_ROLES) for name in wanted.get(role, ())}
    morphemes = next(iter(wanted.get("morphemes", _morphemes_markers(samples, words))), "")
    tiers = []
    for marker, sample in samples.items():
        is_common = 4 * len(filled[marker]) > len(filled[words])
        is_expected = marker in told or role_of(marker) in ("gloss", "tag", "morphemes")
        level: Level = "sentence"
        if is_expected or (is_common and role_of(marker) not in SENTENCE_ROLES):
            level = _level(sample, marker, words, morphemes, is_expected)
        tiers.append(Tier(marker, role_of(marker), level, _pairs(sample, marker, words, level)))
    tiers += [  # these stand before the only line of words
        Tier(marker, role_of(marker), "sentence", [("", own[0].text)])
        for marker, own in filled.items()
        if marker not in samples and role_of(marker) in SENTENCE_ROLES
    ]
    if not morphemes and role_of(words) == "morphemes":
        morphemes = words
        tiers = [
            Tier(t.name, t.role, "morpheme", t.pairs) if t.level == "word" else t for t in tiers
        ]
    chosen = roles.choose([tier for tier in tiers if tier.name != morphemes], wanted)
    for role in "ref", "speaker":  # these come before the words, so perhaps in no bundle
        usual = sorted(
            (m for m in {line.marker for line in lines} if role_of(m) == role), key=_rank
        )
        usual = [
            m
            for m in usual
            if m != "id" and all(t.name != m or t.level == "sentence" for t in tiers)
        ]
        chosen[role] = [Tier(name, role, "sentence", ()) for name in wanted.get(role, usual)][:1]
    aligned = {words, morphemes, *(tier.name for tier in tiers if tier.level != "sentence")}
    return Markers(words, morphemes, chosen, frozenset(aligned), frozenset(filled))


def _rank(marker: str) -> tuple[bool, str]:
    return marker not in ("ref", "ELANParticipant"), marker


def _words_marker(file: TextFile, lines: Sequence[Line], filled: Mapping[str, list[Line]]) -> str:
    """The first marker that has lines aligned under it, or else the one with a usual name."""
    if "lx" in filled and "tx" not in filled:
        raise InputError(
            "%s: this is a Toolbox dictionary; give it as %s, or read its examples with %s",
            *(file.name, Option("lexicon"), Option("tiers", "words=xv")),
        )
    sizes = {marker: sum(len(line.tokens) for line in own) for marker, own in filled.items()}
    possible = [m for m in filled if role_of(m) not in (*_NOT_WORDS, *PART_ROLES)]
    possible = [m for m in possible if 10 * sizes[m] >= max(map(sizes.__getitem__, possible))][:30]
    usual = [marker for marker in possible if role_of(marker) in ("text", "words")]
    commonest = [marker for marker in usual if marker in ("tx", "t")]
    # The fields of a dictionary line up too, since most of them are one word.
    phrases = [marker for marker in possible if sizes[marker] >= 2 * len(filled[marker])]
    for marker in dict.fromkeys([*commonest, *usual, *phrases]):
        if _heads_columns(marker, lines, filled):
            return marker
    candidates = commonest or usual or phrases
    if len(candidates) != 1:
        raise roles.ambiguous(file, "marker", candidates or list(filled))
    return candidates[0]


def _heads_columns(marker: str, lines: Sequence[Line], filled: Mapping[str, list[Line]]) -> bool:
    """Whether another line stands in columns under this one, or has its morphemes line for line."""
    for other, sample in _samples(bundles_of(lines, marker), marker).items():
        role = role_of(other)
        if role == "morphemes" and len(filled[other]) <= 1.1 * len(filled[marker]):
            return True
        is_common = role in ("morphemes", "gloss") or 2 * len(sample) > min(
            len(filled[marker]), 100
        )
        if is_common and role not in (*_NOT_WORDS, "text") and _fit(sample, marker, other) > 0.6:
            return True
    return False


def _samples(bundles: Sequence[Bundle], words: str) -> dict[str, list[Bundle]]:
    """For each other marker, some of the bundles that have it."""
    having = defaultdict(list)
    for bundle in bundles:
        for marker in bundle if bundle[words].tokens else ():
            if marker not in (words, *ADDED):
                having[marker].append(bundle)
    return {marker: own[:: len(own) // _SAMPLE + 1] for marker, own in having.items()}


def _fit(sample: Sequence[Bundle], upper: str, lower: str) -> float:
    """The share of the bundles in which two lines line up. One word lines up with anything."""
    pairs = [(b[upper], b[lower]) for b in sample if upper in b and len(b[upper].tokens) > 1]
    return sum(fits(*pair) for pair in pairs) / len(pairs) if pairs else 0.0


def _morphemes_markers(samples: Mapping[str, Sequence[Bundle]], words: str) -> list[str]:
    """Those with a usual name, or else those that cut the same letters into more pieces."""
    if named := [marker for marker in samples if role_of(marker) == "morphemes"]:
        return named

    def cuts(sample: Sequence[Bundle], marker: str) -> int:
        return sum(len(b[marker].tokens) + sum(map(b[marker].text.count, "-=")) for b in sample)

    return [
        marker
        for marker, sample in samples.items()
        if not role_of(marker)
        and cuts(sample, marker) > cuts(sample, words)
        and _fit(sample, words, marker) > 0.5
        and roles.resemblance(_pairs(sample, marker, words, "sentence")) > 0.4
    ]


def _level(
    sample: Sequence[Bundle], marker: str, words: str, morphemes: str, expected: bool
) -> Level:
    cut = [b for b in sample if morphemes in b and len(b[morphemes].tokens) != len(b[words].tokens)]
    like_morphemes, like_words = (
        sum(len(b[marker].tokens) == len(b[upper].tokens) for b in cut)
        for upper in (morphemes, words)
    )
    if like_morphemes > like_words and (expected or 2 * like_morphemes > len(cut)):
        return "morpheme"
    return "word" if expected or _fit(sample, words, marker) > 0.6 else "sentence"


def _pairs(
    sample: Sequence[Bundle], marker: str, words: str, level: Level
) -> list[tuple[str, str]]:
    if level == "sentence":
        return [(bundle[words].text, bundle[marker].text) for bundle in sample]
    # Content is judged in bulk, so a token need not be paired with its own word.
    return [
        pair
        for bundle in sample
        for pair in zip(bundle[words].tokens, bundle[marker].tokens, strict=False)
    ]
