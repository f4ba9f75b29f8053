"""How a word and its groups are spread over the clauses, which tells verbs from nouns.

A clause needs one verb and seldom has two, while nouns crowd together. Here a clause is whatever
stands between two marks.
"""

import numpy as np

from bluejay.components.word_types.pools import tally
from bluejay.components.word_types.profile import Profile
from bluejay.components.word_types.traits import centered, mean_by_word, relative_rate
from bluejay.data.arrays import Floats, Ints, row_of_each
from bluejay.engine.letters import Letters


def clause_traits(profile: Profile) -> Floats:
    """[word, trait]"""
    text = profile.text
    is_mark = profile.traits["shape"][text.words, 0] > 0
    offsets = np.union1d(text.offsets, np.flatnonzero(is_mark) + 1)
    clause = row_of_each(offsets)
    length = np.bincount(clause, ~is_mark).clip(1)[clause]
    place = np.arange(len(clause)) - offsets[clause]
    rates = length == 1, length <= 3, place == 1, place == length - 2, 1 / length
    columns = [
        mean_by_word(text, np.log(length)),
        mean_by_word(text, (place + 0.5) / length).clip(0, 1),
        *(relative_rate(text, 1.0 * by_token) for by_token in rates),
    ]
    letters = Letters(list(map(str.lower, text.vocabulary)))
    ends = (end(size) for end in (letters.suffixes, letters.prefixes) for size in (1, 2, 3))
    groupings = [np.unique(keys, return_inverse=True)[1] for keys in ends]
    for groups in *groupings, profile.clusterings[0], profile.clusterings[2]:
        columns += [column[groups] for column in _spread(groups, text.words, clause, length)]
    return centered(text, columns)


def _spread(groups: Ints, words: Ints, clause: Ints, length: Floats) -> list[Floats]:
    """By group: how often its tokens share a clause or meet, against chance, and how open it is."""
    of_tokens, size = groups[words], groups.max() + 1
    tokens, types = np.bincount(of_tokens, minlength=size), np.bincount(groups)
    share, found = tokens / len(words), tally(clause, of_tokens, clause[-1] + 1, size)
    pairs = np.bincount(found.indices, found.data * (found.data - 1), size)
    meetings = np.bincount(of_tokens[1:], (np.diff(of_tokens) == 0) & (np.diff(clause) == 0), size)
    return [
        np.log((pairs + 2) / (np.bincount(of_tokens, length - 1, size) * share + 2)),
        np.log((meetings + 2) / (tokens * share + 2)),
        np.log(types / len(groups) + 1e-3) / 2,
        np.log((tokens + 1) / (types + 1)).clip(0, 4),
    ]
