"""The network that scores every arc for the parsers of 0.1.0. It sees no word's spelling."""

from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats, Ints, beside
from bluejay.data.column import Column
from bluejay.data.punctuation import MARK_KINDS
from bluejay.data.record import Record
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.nn.feedforward import FeedForward
from bluejay.published.parsing.arc_prior.relations import TAGS, Labeller, checked_network, moderate
from bluejay.published.parsing.dmv_parser import HeadScores
from bluejay.published.parsing.words import Words

AFFIX_LETTERS = 2
TAG_FEATURES = 3 * (TAGS + 1) + 22
HABIT_FEATURES = 2 * (TAGS + 1) + 2 + 1

CONTEXT = (-2, -1, 0, 1, 2)
USAGE_INPUTS = TAG_FEATURES + 2 * HABIT_FEATURES
INPUTS = len(CONTEXT) * (TAGS + 1) + 2 * TAGS + 2 * MARK_KINDS + USAGE_INPUTS


@dataclass(frozen=True, eq=False)
class Usage:
    """How a corpus uses its tags and its words: what the prior is told about the language."""

    by_tag: Floats
    """For each tag: which tags it keeps to the left or the right of, and which it is drawn to."""
    keys: tuple[str, ...]
    """Words and endings, each with a tag."""
    habits: Floats
    """For each key: how its neighbors differ from its tag's. A last row of 0 is for all others."""

    def habit_rows(self, words: Words) -> Ints:
        """By word: the rows of `habits` for its form and for its ending."""
        rows = [Column(codes, tuple(names)).index_in(self.keys) for names, codes in _keys(words)]
        return np.column_stack(rows)

    @classmethod
    def restore(cls, record: Record) -> "Usage":
        usage = cls(record.arrays["by_tag"], tuple(record.fields["keys"]), record.arrays["habits"])
        shapes = (TAGS, TAG_FEATURES), (len(usage.keys) + 1, HABIT_FEATURES)
        for array, shape in zip((usage.by_tag, usage.habits), shapes, strict=True):
            if array.shape != shape or not np.abs(array).max() < 1e3:
                raise ValueError("its statistics do not fit together")
        return usage


def _keys(words: Words) -> list[tuple[list[str], Ints]]:
    """The names of the words' forms and of their endings, each with a tag, and each word's own."""
    endings = words.text.respell([form[-AFFIX_LETTERS:] for form in words.text.vocabulary])
    found: list[tuple[list[str], Ints]] = []
    for joiner, text in (" ", words.text), ("-", endings):
        pairs, codes = np.unique(text.words.astype(int) * TAGS + words.tags, return_inverse=True)
        names = [
            UPOS[pair % TAGS] + joiner + text.vocabulary[pair // TAGS] for pair in pairs.tolist()
        ]
        found.append((names, codes))
    return found


def word_inputs(words: Words, usage: Usage, habit_rows: Ints) -> Floats:
    """A row for each word: the tags around it, and how the corpus uses its tag, form and ending."""
    arcs, one_hot = words.arcs, np.eye(TAGS + 1, dtype=np.float32)
    seen = np.zeros((len(words) + 1, TAGS), np.float32)
    np.cumsum(one_hot[words.tags, :TAGS], axis=0, out=seen[1:])
    earlier = seen[:-1] - seen[arcs.sentence_start]
    later = seen[np.repeat(arcs.offsets[1:], arcs.lengths)] - seen[1:]
    columns = [
        *(one_hot[beside(words.tags, arcs.offsets, step, TAGS)] for step in CONTEXT),
        *(count / (1 + count) for count in (earlier, later)),
        words.marks.reshape(len(words), -1),
        usage.by_tag[words.tags],
        usage.habits[habit_rows].reshape(len(words), -1),
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class ArcScorer:
    encoder: FeedForward
    """From a word's inputs to what it adds as an arc's left end, right end, or in between."""
    gaps: Floats
    """Row 0 is for the root."""
    readout: Floats

    def log_probabilities(self, inputs: Floats, arcs: Arcs) -> Floats:
        """Of each word's heads."""
        encoded, units = self.encoder(inputs), self.gaps.shape[1]
        # Each sentence has a place for the root before its words. `start` is each arc's left end.
        words = np.insert(np.arange(len(encoded)), arcs.offsets[:-1], -1)
        padded = np.vstack([encoded, np.zeros_like(encoded[:1])])[words]
        left, right, between = padded.reshape(-1, 3, units).swapaxes(0, 1)
        place = np.append(arcs.positions, 0)[words]
        room = np.repeat(arcs.lengths, arcs.lengths + 1) - place
        start, passed = np.arange(len(words)), np.zeros_like(left)
        scores = np.full(arcs.rows[-1], -np.inf, np.float32)
        for length in range(1, room.max() + 1):
            start, passed = start[room[start] >= length], passed[room[start] >= length]
            end, is_word = start + length, place[start] > 0
            gap = self.gaps[is_word * min(length, len(self.gaps) - 1)]
            rightward, leftward = self.readout @ (left[start] + right[end] + gap + passed).clip(0).T
            scores[arcs.rows[words[end]] + place[start]] = rightward
            scores[(arcs.rows[words[start]] + place[end])[is_word]] = leftward[is_word]
            passed = np.maximum(passed, between[end])
        scores -= arcs.spread(np.maximum.reduceat(scores, arcs.rows[:-1]))
        return scores - arcs.spread(np.log(np.add.reduceat(np.exp(scores), arcs.rows[:-1])))

    @classmethod
    def restore(cls, record: Record) -> "ArcScorer":
        gaps, readout = (record.arrays[name].astype(np.float32) for name in ("gaps", "readout"))
        _, units = gaps.shape
        encoder = checked_network(record.parts["encoder"], INPUTS, 3 * units)
        if not len(gaps) or readout.shape != (2, units) or not moderate([gaps, readout]):
            raise ValueError("its arrays do not fit together")
        return cls(encoder, gaps, readout)


@dataclass(frozen=True, eq=False)
class ArcPrior:
    scorer: ArcScorer
    usage: Usage
    labeller: Labeller
    saved: Record

    def head_scores(self, words: Words) -> HeadScores:
        """log p(head | word, sentence), for any of these words' sentences."""
        by_token = np.zeros((words.tokens.max() + 1, 2), int)
        by_token[words.tokens] = self.usage.habit_rows(words)

        def scores(batch: Words) -> Floats:
            inputs = word_inputs(batch, self.usage, by_token[batch.tokens])
            return self.scorer.log_probabilities(inputs, batch.arcs)

        return scores

    @classmethod
    def restore(cls, record: Record) -> "ArcPrior":
        scorer = ArcScorer.restore(record.parts["scorer"])
        usage = Usage.restore(record.parts["usage"])
        return cls(scorer, usage, Labeller.restore(record), record)
