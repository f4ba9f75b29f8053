"""Several taggers that vote on each word."""

from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import ClassVar

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record, Training
from bluejay.data.tagset import Tagset
from bluejay.data.text import Text
from bluejay.engine.chain_tagger import ChainTagger, Prediction
from bluejay.engine.features import FeatureFunction
from bluejay.errors import UsageError


def align(runs: Sequence[Ints]) -> tuple[int, list[Ints]]:
    """Choose a backbone among several taggings of one text, and match each one's tags to its tags.

    Returns the backbone, and for each run the backbone's tag for each of its own, or -1.
    """
    matches = [[_match(run, backbone) for run in runs] for backbone in runs]
    best = int(np.argmax([sum(weight for weight, _ in row) for row in matches]))
    return best, [renamed for _, renamed in matches[best]]


def agreement(runs: Sequence[Ints]) -> list[float]:
    """For each tagging of one text: the mean share of words on which another agrees with it.

    Each pair's tags are matched one to one first, so a run gains nothing by merging tags.
    """
    shared = np.zeros((len(runs), len(runs)))
    for a, b in combinations(range(len(runs)), 2):
        shared[a, b] = shared[b, a] = _match(runs[a], runs[b])[0] / len(runs[a])
    return [float(total) / max(len(runs) - 1, 1) for total in shared.sum(axis=1)]


def _match(run: Ints, backbone: Ints) -> tuple[int, Ints]:
    """The words that agree under the best matching of tags, and that matching."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = int(run.max()) + 1, int(backbone.max()) + 1
    both = (run >= 0) & (backbone >= 0)
    cells = run[both].astype(np.int64) * columns + backbone[both]
    shared = np.bincount(cells, minlength=rows * columns).reshape(rows, columns)
    own, theirs = linear_sum_assignment(shared, maximize=True)
    renamed = np.full(rows, -1)
    renamed[own] = theirs
    return int(shared[own, theirs].sum()), renamed


def majority(runs: Sequence[Ints]) -> Prediction:
    """Each word's commonest tag, and its share of the votes. A tie goes to the earliest run.

    A tag of -1 abstains.
    """
    votes = np.array(runs)
    support = np.array([(votes == run).sum(axis=0) * (run >= 0) for run in votes])
    winner, words = support.argmax(axis=0), np.arange(votes.shape[1])
    return Prediction(votes[winner, words], support[winner, words] / len(votes))


@dataclass(frozen=True, eq=False, repr=False)
class Vote:
    """Its tags are those of its first member."""

    kind: ClassVar = "vote"
    reads: ClassVar = ChainTagger.reads
    writes: ClassVar = ChainTagger.writes

    members: tuple[ChainTagger, ...]
    renamings: Ints
    """For each member, the tag that each of its tags votes for, or -1."""
    training: Training = field(default_factory=Training)

    @classmethod
    def of(cls, members: Sequence[ChainTagger], aligning_on: Text | None = None) -> "Vote":
        """A naive vote, or one that is aligned on a text."""
        tags = len(members[0].tags)
        if aligning_on is None:
            return cls(tuple(members), np.tile(np.arange(tags), (len(members), 1)))
        backbone, matches = align([member.predict(aligning_on).tags for member in members])
        matches[backbone] = np.arange(tags)
        order = sorted(range(len(members)), key=lambda member: member != backbone)
        padded = [
            np.pad(matches[m], (0, tags - len(matches[m])), constant_values=-1) for m in order
        ]
        return cls(tuple(members[member] for member in order), np.array(padded))

    @property
    def tagset(self) -> Tagset:
        return self.members[0].tagset

    @property
    def lexicon(self) -> Lexicon | None:
        return self.members[0].lexicon

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        allowed = self.tagset.allowed(text.upos, text.xpos)
        tagging = self.predict(text.text, None if allowed.all() else allowed)
        return self.tagset.tagged(text, *tagging, allowed, self.lexicon)

    def tag_posteriors(self, text: LayeredText) -> Floats:
        raise UsageError("a vote of taggers has no posteriors")

    def predict(self, text: Text, allowed: Bools | None = None) -> Prediction:
        votes = []
        for member, renaming in zip(self.members, self.renamings, strict=True):
            own = None
            if allowed is not None:
                own = np.where(renaming >= 0, allowed[:, renaming], allowed.all(1, keepdims=True))
                own[~own.any(axis=1)] = True
            vote = renaming[member.predict(text, own).tags]
            if allowed is not None:
                vote[~allowed[np.arange(len(vote)), vote]] = -1
            votes.append(vote)
        return majority(votes)

    def record(self) -> Record:
        parts = {str(number): member.record() for number, member in enumerate(self.members)}
        fields = {"training": asdict(self.training)}
        return Record(self.kind, fields, {"renamings": self.renamings}, parts)

    @classmethod
    def restore(cls, record: Record, features: FeatureFunction | None = None) -> "Vote":
        members = tuple(ChainTagger.restore(part, features) for part in record.parts.values())
        renamings, tags = record.arrays["renamings"], len(members[0].tags)
        fits = [len(member.tags) for member in members] == [len(row) for row in renamings]
        if not (fits and np.isin(renamings, range(-1, tags)).all() and renamings.dtype.kind == "i"):
            raise ValueError("its members do not fit together")
        return cls(members, renamings, Training(**record.fields["training"]))
