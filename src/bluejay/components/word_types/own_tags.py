"""A person's own tag names: the UPOS of each, and which words may take it."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np

from bluejay.components.lesson import FEWEST_OF_A_CLASS, FEWEST_WORDS
from bluejay.components.word_types.known_tags import KnownTags, normalized
from bluejay.components.word_types.labels import mostly_tagged, tag_names
from bluejay.components.word_types.profile import Profile
from bluejay.data.arrays import Bools, Floats
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.tag_names import guess_tag_map
from bluejay.data.tagset import Tagset
from bluejay.data.universal_tags import MOST_TAGS, UPOS, as_upos, as_xpos
from bluejay.engine.features import Features
from bluejay.errors import InputError, Option
from bluejay.nn.feedforward import softmax
from bluejay.nn.regression import regress

log = logging.getLogger(__name__)


def choose_tagset(
    profile: Profile, lexicon: Lexicon | None, given: LayeredText, guess: Callable[[Tagset], Floats]
) -> tuple[Tagset, Bools]:
    """The tags of the lexicon and of the text, and by word of the profile which it may take.

    `guess` gives [word of the profile, UPOS] with the help of the names that have a UPOS so far.
    """
    lexicon, written, own = lexicon or NO_LEXICON, given.xpos, tag_names(given)
    names = _names(lexicon, own)
    upos = _stated_upos(names, lexicon, own, given.upos.map(as_upos))
    if set(names) <= set(UPOS):
        tagset = Tagset.of({}, set(written.values) & set(names))
        return tagset, np.ones((len(profile.text.vocabulary), len(UPOS)), bool)

    columns, words = own.index_in(list(map(as_xpos, names))), profile.text.words
    examples, fair = np.zeros((2, len(profile.text.vocabulary), len(names)), bool)
    examples[words[columns >= 0], columns[columns >= 0]] = True
    chosen = (columns >= 0) & mostly_tagged(given, own.annotated | given.upos.annotated)
    fair[words[chosen], columns[chosen]] = True
    listed = KnownTags.by_name(profile.text.vocabulary, lexicon, names)
    shares = guess(Tagset.of(upos))

    if unknown := [at for at, name in enumerate(names) if name not in upos]:
        votes = (examples | (listed.listed > 0))[:, unknown].T @ shares
        votes[:, UPOS.index("X")] += 1e-6
        judged = {
            names[at]: UPOS[best] for at, best in zip(unknown, votes.argmax(axis=1), strict=True)
        }
        taken = ", ".join(map(" = ".join, judged.items()))
        log.info("Judging by their words, taking %s (%s overrides this)", taken, Option("tag_map"))
        upos |= judged
    examples |= listed.named
    closed = _closed(
        {name: upos[name] for name in names}, examples, fair, shares * profile.text.counts[:, None]
    )
    tagset = Tagset.of(upos, set(written.values) & set(UPOS), closed)
    permitted = np.ones((len(examples), len(tagset.tags)), bool)
    for name in closed:
        permitted[:, tagset.tags.index(name)] = examples[:, names.index(name)]
    return tagset, permitted


def divide(
    tagset: Tagset, guess: Floats, known: Floats, permitted: Bools, profile: Profile
) -> Floats:
    """Split each UPOS tag's share among its own tags, as in known words of the same groups."""
    if len(set(tagset.upos)) == len(tagset.tags):
        return normalized(guess[:, tagset.columns])
    features = Features.of_groups(profile.groupings)
    base, weights = regress(features, normalized(known).astype(float))
    votes = (softmax(base + features.times(weights)) + 1e-9) * permitted
    return normalized(guess[:, tagset.columns] * votes / tagset.merge(votes)[:, tagset.columns])


def check_tag_count(lexicon: Lexicon | None) -> None:
    if len(listed := (lexicon or NO_LEXICON).tags) > MOST_TAGS:
        raise InputError(
            f"the lexicon has {len(listed):,} different tags and the limit is {MOST_TAGS:,}: "
            "is the right column taken for the tag?"
        )


def _names(lexicon: Lexicon, own: Column) -> list[str]:
    listed = lexicon.tags
    given = sorted(set(own.compact().values) - {BLANK, *map(as_xpos, listed)})
    if len(listed) + len(given) > MOST_TAGS:
        log.warning("XPOS has over %s different tags; they guide nothing", f"{MOST_TAGS:,}")
        given = []
    return [*listed, *given]


def _stated_upos(names: list[str], lexicon: Lexicon, own: Column, upos: Column) -> dict[str, str]:
    """The lexicon's, or the commonest that was given beside a name, or what the name says."""
    given = [name for name in names if name not in lexicon.tags]
    known = guess_tag_map(given)
    both = own.annotated & (upos.index_in(UPOS) >= 0)
    pairs = Counter(zip(own.take(both), upos.take(both), strict=True))
    known |= {name: tag for (name, tag), _ in reversed(pairs.most_common()) if name in given}
    return known | {name: tag for name in names if (tag := lexicon.upos(name))}


def _closed(upos: Mapping[str, str], examples: Bools, fair: Bools, counts: Floats) -> list[str]:
    """The names that may not go to words beyond their examples. `counts` is [word, UPOS].

    Three animals in a lexicon say nothing of the other nouns. Three in finished sentences do, and
    so does a lexicon that has most of the commonest nouns.
    """
    classes, closed = np.array(list(upos.values())), []
    for at, (name, tag) in enumerate(upos.items()):
        named = np.asarray(examples[:, classes == tag].any(axis=1))
        commonest = np.argsort(-counts[:, UPOS.index(tag)], kind="stable")[:FEWEST_OF_A_CLASS]
        typical = named.sum() >= FEWEST_OF_A_CLASS and named[commonest].mean() >= 0.5
        if name not in UPOS and (examples if typical else fair)[:, at].sum() < FEWEST_WORDS:
            closed.append(name)
    return closed
