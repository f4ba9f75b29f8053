"""All that a text says about its words, in terms that hold for any language."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from bluejay import progress
from bluejay.clustering.exchange import exchange
from bluejay.components.word_types.pools import Pool, tally
from bluejay.components.word_types.shapes import shapes_of
from bluejay.components.word_types.traits import affix_traits, traits
from bluejay.data.arrays import Floats, Ints
from bluejay.data.spelling import Casing, fold_case
from bluejay.data.text import Text, encode
from bluejay.threads import map_threads, together

CLUSTERINGS = ((24, 0), (64, 0), (40, 3))
"""The number of classes, and the count up to which a word is known only by its ending."""
SWEEPS = 10
COMMON_CONTEXTS = 150
RELATIVES = (
    "folded", "suffix 1", "suffix 2", "suffix 3", "suffix 4", "prefix 1", "prefix 2", "prefix 4",
    "stem", "class 0", "class 1", "class 2", "left", "right", "frame", "nearest",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Profile:
    text: Text
    """The text without the capitals that only start a sentence. Its words are the rows below."""
    rows: Ints
    """The row of each word of the original vocabulary."""
    traits: dict[str, Floats]
    clusterings: list[Ints]
    neighbors: list[Pool]
    """The words one and two places to each side."""
    relatives: dict[str, Pool]
    """The words that are like each word, in each of the ways in `RELATIVES`."""

    @classmethod
    def of(cls, original: Text, casing: Casing = "default", seed: int = 0) -> "Profile":
        rows, vocabulary = encode(_true_case(original, casing))
        text = Text(rows[original.words], original.offsets, vocabulary)
        capitals = np.array([word[:1].isupper() for word in original.vocabulary], float)
        # The clusterings run in kernels, and leave Python free for the spellings.
        with progress.listening(progress.silence):
            clusterings, spelling = together(
                lambda: map_threads(lambda kind: _cluster(text, *kind, seed), CLUSTERINGS),
                lambda: (_spelled_alike(text, casing), affix_traits(text)),
            )
        (alike, affixes), size = spelling, len(vocabulary)
        sides = map_threads(text.neighbors, (-1, 1, -2, 2))
        beside = map_threads(
            lambda side: Pool.direct(tally(text.words[side < size], side[side < size], size, size)),
            sides,
        )
        used_alike, described = together(
            lambda: _used_alike(text, sides[:2], clusterings),
            lambda: traits(text, capitals[original.words], clusterings[2], affixes),
        )
        alike |= used_alike
        return cls(text, rows, described, clusterings, beside, alike)

    @property
    def groupings(self) -> list[Ints]:
        """Each word's endings of one to three letters, and its classes."""
        forms = [form.lower() for form in self.text.vocabulary]
        endings = [encode([form[-length:] for form in forms])[0] for length in (1, 2, 3)]
        return [*endings, *self.clusterings]


def _true_case(text: Text, casing: Casing) -> list[str]:
    """Each word in small letters, unless it often has its capital where nothing calls for one."""
    opens = np.append(shapes_of(text.vocabulary)[:, 0], True)
    inside = np.bincount(text.words, ~opens[text.neighbors(-1)], len(text.vocabulary))
    kept = (inside > 0.3 * text.counts).tolist()
    return [
        word if keep else fold_case(word, casing)
        for word, keep in zip(text.vocabulary, kept, strict=True)
    ]


def _cluster(text: Text, classes: int, rare: int, seed: int) -> Ints:
    def stand_in(word: str) -> str:
        return f"\t{word[:1].isupper()}{word[-2:] if len(word) > 2 else word[-1:]}"

    counted = zip(text.vocabulary, text.counts.tolist(), strict=True)
    ids, spellings = encode([word if count > rare else stand_in(word) for word, count in counted])
    merged = Text(ids[text.words], text.offsets, spellings)
    return exchange(merged, classes, seed, sweeps=SWEEPS).classes[ids]


def _spelled_alike(text: Text, casing: Casing) -> dict[str, Pool]:
    words = [fold_case(word, casing) for word in text.vocabulary]
    keys = {"folded": words}
    for length in 1, 2, 3, 4:
        keys[f"suffix {length}"] = [word[-length:] for word in words]
    for length in 1, 2, 4:
        keys[f"prefix {length}"] = [word[:length] for word in words]
    pools = {name: Pool.grouped(encode(key)[0], text.counts) for name, key in keys.items()}
    stems = [
        (row, word[: len(word) - cut])
        for row, word in enumerate(words)
        for cut in range(4)
        if len(word) - cut > max(cut, 2)
    ]
    rows = np.array([row for row, _ in stems], np.int32)
    pools["stem"] = Pool.sharing(tally(rows, encode([stem for _, stem in stems])[0], len(words)))
    return pools


def _used_alike(text: Text, sides: list[Ints], clusterings: list[Ints]) -> dict[str, Pool]:
    size, (left, right) = len(text.vocabulary), sides
    pools = {f"class {n}": Pool.grouped(c, text.counts) for n, c in enumerate(clusterings)}
    # A common word stands for itself in a context, and any other for its class.
    rank = np.argsort(np.argsort(-text.counts, kind="stable"))
    coarse = np.where(rank < COMMON_CONTEXTS, rank, COMMON_CONTEXTS + clusterings[2])
    coarse = np.append(coarse, coarse.max() + 1)
    classes = np.append(clusterings[2], clusterings[2].max() + 1)
    frames = coarse[left] * (coarse[-1] + 1) + coarse[right]
    for name, hubs in ("left", left), ("right", right), ("frame", frames):
        pools[name] = Pool.sharing(tally(text.words, hubs, size))
    contexts = [tally(text.words, kind[side], size) for kind in (coarse, classes) for side in sides]
    pools["nearest"] = Pool.nearest(hstack(contexts, format="csr"), text.counts)
    return pools
