"""The universal output cost of Gimpel & Bansal (2014): how rare tags and tag pairs are.

The counts, over 11 treebanks, are from that paper's supplement.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.data.universal_tags import TWELVE, to_twelve
from bluejay.errors import UsageError

# In the order of TWELVE. The last row of bigrams is the start, and the last column the end.
# fmt: off
UNIGRAMS = (
    2337234, 1042662, 1018989, 906922, 694685, 615284, 461880, 436649, 330210, 179131, 174613,
    50783,
)
BIGRAMS = (
    (409828, 504897, 260172, 427409, 255720, 46804, 106705, 141525, 59291, 70345, 28957, 13247,
     12334),
    (118788, 71475, 84367, 58998, 35337, 60663, 59523, 108929, 40531, 5782, 23833, 6844, 367592),
    (157745, 153257, 150999, 150002, 59035, 124640, 62171, 39641, 76624, 29762, 11281, 2809, 1023),
    (470575, 15595, 49139, 6954, 54707, 193443, 56097, 9362, 12637, 2885, 32903, 2595, 30),
    (293295, 109098, 38685, 104280, 51444, 9385, 15396, 44536, 7932, 10069, 6243, 2477, 1845),
    (454980, 7413, 7390, 4276, 93111, 10469, 14720, 518, 6501, 109, 14495, 1282, 20),
    (91872, 33567, 164872, 38982, 31259, 16134, 33339, 11922, 21569, 10873, 5944, 1141, 406),
    (113019, 14921, 85420, 29523, 32453, 57176, 45286, 9939, 30668, 8494, 8708, 1037, 5),
    (25692, 41062, 80126, 31008, 41244, 27526, 23035, 10739, 28654, 10230, 10207, 486, 201),
    (32560, 24106, 59408, 2039, 9646, 3301, 9349, 1936, 6841, 21393, 7526, 745, 281),
    (78804, 29359, 6834, 15024, 9204, 2564, 1968, 5078, 1587, 5896, 15807, 1013, 1475),
    (7870, 18973, 1490, 4957, 2667, 259, 805, 4259, 739, 506, 1630, 5881, 747),
    (82206, 18939, 30087, 33470, 18858, 62920, 33486, 48265, 36636, 2787, 7079, 11226, 0),
)
# fmt: on
BIGRAM_WEIGHT, NEVER_SEEN = 10.0, 115.23
SEARCHES = 30


def universal_cost(tags: Sequence[str], words: Sequence[str]) -> Tables:
    """The cost of each tag after each other, which includes the second tag's own."""
    for tag in tags:
        if to_twelve(tag) not in TWELVE:
            raise UsageError(f"the universal output cost does not know the tag {tag!r}")
    unigrams, bigrams = np.array(UNIGRAMS), np.array(BIGRAMS)
    costs = BIGRAM_WEIGHT * np.log(bigrams.max() / np.maximum(bigrams, 1))
    costs[bigrams == 0] = NEVER_SEEN
    costs[:, :-1] += np.log(unigrams.max() / unigrams)
    index = [*(TWELVE.index(to_twelve(tag)) for tag in tags), len(TWELVE)]
    return {"transition": costs[np.ix_(index, index)]}


def cheapest_order(bigram_counts: Floats) -> Ints:
    """The class for each of the twelve tags, then the boundary, that makes the counts cheapest.

    There are too many orders to try, so it swaps pairs while that helps, from several starts.
    """
    costs, boundary = universal_cost(TWELVE, ())["transition"], len(TWELVE)
    swaps = np.tile(np.arange(boundary + 1), (1 + boundary * (boundary - 1) // 2, 1))
    for swap, pair in zip(swaps[1:], combinations(range(boundary), 2), strict=True):
        swap[list(pair)] = pair[::-1]

    def descend(order: Ints) -> tuple[float, Ints]:
        while True:
            orders = order[swaps]
            totals = (bigram_counts[orders[:, :, None], orders[:, None]] * costs).sum(axis=(1, 2))
            if totals.argmin() == 0:
                return totals[0], order
            order = orders[totals.argmin()]

    random = np.random.default_rng(0)
    starts = [np.append(random.permutation(boundary), boundary) for _ in range(SEARCHES)]
    return min(map(descend, [swaps[0], *starts]), key=lambda found: found[0])[1]
