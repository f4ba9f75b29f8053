"""Which of an ELAN file's tiers hold the sentences, the words and the rest, for each speaker."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from bluejay.data.leipzig import BOUNDARIES
from bluejay.io.interlinear import roles
from bluejay.io.interlinear.elan_tiers import Annotation, ElanTier
from bluejay.io.interlinear.own_cells import NAMES, RECORD
from bluejay.io.interlinear.roles import PART_ROLES, SENTENCE_ROLES, Level, Tier, Wanted
from bluejay.io.text_file import TextFile

OWN_WORDS = "bluejay-words"
OWN_TYPES = (OWN_WORDS, RECORD, *NAMES.values())
"""The linguistic types of the tiers that we add."""
_ABOUT_TEXT = ("other", *SENTENCE_ROLES, *PART_ROLES)


class Layout(NamedTuple):
    """The tiers of one speaker."""

    sentences: ElanTier
    text: ElanTier | None
    words: ElanTier | None
    morphemes: ElanTier | None
    """The same as `words` where sentences are cut straight into morphemes."""
    others: Mapping[str, Sequence[Tier]]
    """By role."""
    tiers: Mapping[str, ElanTier]
    """By name."""
    loose: Set[ElanTier]
    """Those that annotate words or morphemes, but hang from the sentence."""


def choose_layouts(file: TextFile, tiers: Sequence[ElanTier], wanted: Wanted) -> list[Layout]:
    """`wanted` may name a tier, its type, or all speakers' tiers by the name that they share."""
    tiers = [tier for tier in tiers if tier.type not in OWN_TYPES]
    names = {tier: (tier.name, tier.common_name, tier.type) for tier in tiers}
    known = {name for own in names.values() for name in own}
    roles.check_wanted(file, wanted, known, roles.listing(tier.name for tier in tiers))
    wanted = {role: [t.name for n in own for t in _named(n, tiers)] for role, own in wanted.items()}
    if wanted.get("words"):
        tops = [tier for tier in tiers if tier.name in wanted["words"]]
    else:
        tops = _tiers_of_words(file, [tier for tier in tiers if tier.values])
        tops += _other_speakers(tops, [tier for tier in tiers if tier.values])
    speakers = {top.speaker for top in tops}
    return [_layout(top, tiers, wanted, speakers - {top.speaker, ""}) for top in tops]


def _named(name: str, tiers: Sequence[ElanTier]) -> list[ElanTier]:
    for key in "name", "common_name", "type":
        if found := [tier for tier in tiers if getattr(tier, key) == name]:
            return found
    return []


def _divides(tier: ElanTier) -> bool:
    """Whether it cuts its parent's annotations into pieces that have no spaces."""
    if not tier.parent or tier.constraint == "Symbolic_Association" or not tier.values:
        return False
    is_cut = len(tier.annotations) > len(tier.by_parent) or tier.role in ("words", "morphemes")
    return is_cut and 4 * sum(" " in value for value in tier.values) <= len(tier.values)


def _pairs(
    upper: ElanTier, lower: ElanTier, common: ElanTier | None = None
) -> list[tuple[str, str]]:
    """What two tiers have under the annotations of a `common` one, by default the upper."""
    annotations = (common or upper).annotations
    sample = annotations[:: len(annotations) // 1000 + 1]
    return [(annotation.value_on(upper), annotation.value_on(lower)) for annotation in sample]


def _spells(upper: ElanTier, lower: ElanTier, common: ElanTier | None = None) -> bool:
    return roles.resemblance(_pairs(upper, lower, common)) > 0.4


def _tiers_of_words(file: TextFile, tiers: Sequence[ElanTier]) -> list[ElanTier]:
    """For each speaker, the tier of words, or else that of the transcribed utterances."""
    dividing = {tier for tier in tiers if tier.role not in _ABOUT_TEXT and _divides(tier)}
    highest = [tier for tier in tiers if tier in dividing and dividing.isdisjoint(tier.lineage[1:])]
    # Gestures are divided too, but not into pieces of their own text.
    likely = [t for t in highest if t.role or (t.parent and _spells(t.parent, t))]
    texts = [t for t in tiers if t.role not in _ABOUT_TEXT and dividing.isdisjoint(t.lineage)]
    texts = [t for t in texts if t.role == "text" or any(" " in value for value in t.values)]
    named = [tier for tier in texts if roles.role_of(tier.name) == "text"]
    named = named or [tier for tier in texts if tier.role == "text"]
    if not likely and not named:
        likely = [tier for tier in highest if tier.children] or highest
    if likely:
        words = _one_kind(file, likely)
        cut = {tier.lineage[-1] for tier in words}
        kinds = {(t.parent.common_name, t.parent.type) for t in words if t.parent}
        # A speaker whose utterances are not yet cut into words.
        uncut = [t for t in texts if t.lineage[-1] not in cut and (t.common_name, t.type) in kinds]
        return words + uncut
    free = [t for t in tiers if t.role not in _ABOUT_TEXT]
    free = free or [t for t in tiers if not t.parent and t.role in PART_ROLES]  # as in `tx-gn`
    return _one_kind(file, named or [t for t in texts if t.parent not in texts] or free)


def _other_speakers(tops: Sequence[ElanTier], tiers: Sequence[ElanTier]) -> list[ElanTier]:
    """The transcription of each speaker who says little, or whose tiers are laid out otherwise."""
    kinds = {(above.common_name, above.type) for top in tops for above in top.lineage}
    taken = {"", *(top.speaker for top in tops)}
    found = {}
    for tier in sorted(tiers, key=lambda tier: tier.role == "text"):
        is_alike = not tier.role and (tier.common_name, tier.type) in kinds
        if tier.speaker not in taken and (tier.role == "text" or is_alike) and not _divides(tier):
            found[tier.speaker] = tier
    return list(found.values())


def _one_kind(file: TextFile, candidates: Sequence[ElanTier]) -> list[ElanTier]:
    """The best candidate of each tree, if they are the same thing for different speakers."""

    def rank(tier: ElanTier) -> tuple[bool, bool, bool]:
        return (
            tier.role == "words",
            bool(tier.role),
            any(t.values for t in tier.children if t.type not in OWN_TYPES),
        )

    trees: dict[ElanTier, list[ElanTier]] = {}
    for tier in candidates:
        trees.setdefault(tier.lineage[-1], []).append(tier)
    best = [t for own in trees.values() for t in own if rank(t) == max(map(rank, own))]
    alike = len({t.common_name for t in best}) == 1
    speakers = {tier.speaker for tier in best} - {""}
    if len(best) != len(trees) or not (alike or len(speakers) == len(best) > 0):
        names = [tier.name for tier in best]
        raise roles.ambiguous(file, "tier", names)
    return best


def _layout(
    top: ElanTier, tiers: Sequence[ElanTier], wanted: Wanted, other_speakers: Set[str]
) -> Layout:
    words = top if _divides(top) else None
    sentences = top.parent if words is top and top.parent else top
    root = top.lineage[-1]
    # A translation or a note may also be a root of its own, with the same times.
    apart = [
        t for t in tiers if not t.parent and t is not root and t.role in ("translation", "note")
    ]
    apart = [t for t in apart if t.speaker not in other_speakers]
    own = [t for t in (root, *root.descendants(), *apart) if t.type not in OWN_TYPES and t.values]
    morphemes = _morphemes(top, words, own, wanted)
    sample = sentences.annotations[:: len(sentences.annotations) // 1000 + 1]
    told = {name for role in PART_ROLES for name in wanted.get(role, ())}
    is_tied = morphemes is not None and (morphemes.is_divided or words in morphemes.lineage)
    others, loose = [], set()
    for tier in (tier for tier in own if tier not in (words, morphemes)):
        level: Level = "sentence"
        if morphemes and morphemes in tier.lineage and is_tied:
            level, pairs = "morpheme", _pairs(morphemes, tier)
        elif words and words in tier.lineage:
            level, pairs = "word", _pairs(words, tier)
        elif tier not in top.lineage and (
            found := _as_line(tier, top, morphemes, sample, tier.name in told)
        ):
            level, pairs = found
            loose.add(tier)
        else:
            pairs = [(sentence.value_on(top), sentence.value_on(tier)) for sentence in sample]
        # A tier that is named for morphemes but does not spell them holds their glosses.
        role = "gloss" if tier.role == "morphemes" and level == "word" else tier.role
        others.append(Tier(tier.name, role, level, pairs))
    text = sentences if words is not top else _text(others, tiers)
    others = [tier for tier in others if not text or tier.name != text.name]
    chosen, named = roles.choose(others, wanted), {tier.name: tier for tier in tiers}
    return Layout(sentences, text, words, morphemes, chosen, named, loose)


def _as_line(
    tier: ElanTier,
    words: ElanTier,
    morphemes: ElanTier | None,
    sample: Sequence[Annotation],
    is_told: bool,
) -> tuple[Level, list[tuple[str, str]]] | None:
    """The level and the pairs of a tier that runs beside the words or morphemes, cell by cell."""
    if not (is_told or tier.role in ("", *PART_ROLES)):
        return None
    uppers: dict[Level, ElanTier] = {"word": words}
    if morphemes and (words not in morphemes.lineage[1:] or not words.is_divided):
        uppers = {"morpheme": morphemes, **uppers}
    rows = {
        level: [(s.cells_on(upper), cells) for s in sample if (cells := s.cells_on(tier))]
        for level, upper in uppers.items()
    }
    fits = {level: sum(len(a) == len(b) for a, b in own) for level, own in rows.items()}
    level = max(fits, key=fits.__getitem__)
    # A free translation may have as many words by chance, but it is punctuated.
    is_prose = 2 * sum(value[-1] in ".!?" for value in tier.values) > len(tier.values)
    is_even = 3 * fits[level] > 2 * len(rows[level]) and not is_prose
    is_cut = len(tier.annotations) > len(tier.by_parent) > 0
    if is_told or tier.role == "tag" or bool(tier.role) + is_cut + is_even > 1:
        return level, [pair for both in rows[level] for pair in zip(*both, strict=False)]
    return None


def _text(others: Sequence[Tier], tiers: Sequence[ElanTier]) -> ElanTier | None:
    """The transcription that the words were cut from."""
    whole = [t for t in others if t.level == "sentence" and t.role in ("text", "")]
    found = [t for t in whole if t.role == "text" or roles.resemblance(t.pairs) > 0.4]
    best = max(found, key=lambda tier: roles.resemblance(tier.pairs), default=None)
    return next((tier for tier in tiers if best and tier.name == best.name), None)


def _morphemes(
    top: ElanTier, words: ElanTier | None, tiers: Sequence[ElanTier], wanted: Wanted
) -> ElanTier | None:
    """Under the words, or else beside them."""
    below = [tier for tier in tiers if top in tier.lineage[1:]]
    beside = [tier for tier in tiers if tier not in below and tier not in top.lineage]
    if "morphemes" in wanted:
        return next(
            (t for t in (*below, *beside, words) if t and t.name in wanted["morphemes"]), None
        )
    possible = [
        t for t in below if t.role == "morphemes" or (t.role not in _ABOUT_TEXT and _divides(t))
    ]
    for tier in *possible, *(tier for tier in beside if tier.role == "morphemes"):
        if _spells(top, tier, top if tier in below else top.lineage[bool(words)]):
            return tier
    if not words:
        return None
    affixes = sum(value != value.strip(BOUNDARIES) for value in words.values)
    is_cut = words.role != "words" and 20 * affixes > len(words.values)
    is_cut |= (
        words.role == "morphemes" and words.parent is not None and _spells(words.parent, words)
    )
    return words if is_cut else None
