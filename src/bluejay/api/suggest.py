"""`suggest`: the words whose tags would correct the most mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bluejay.annotator import sampling
from bluejay.annotator.learner import Learner
from bluejay.annotator.prior_file import PriorLike
from bluejay.data.provenance import TAGS
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.sheet import Suggestion, write_sheet
from bluejay.io.source import CorpusLike, Source


@dataclass(frozen=True)
class Sheet:
    """Words to tag, the most useful first."""

    rows: Sequence[Suggestion]

    def __iter__(self) -> Iterator[Suggestion]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def write(self, path: PathLike | None = None) -> None:
        """Write TSV, or CSV or xlsx if the name ends so, with an empty `tag` column to fill in.

        An existing file is replaced only if it is a sheet with no tags.
        """
        write_sheet(self.rows, path)


def suggest(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    count: int = 100,
    prior: "PriorLike | None" = None,
    retag: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Sheet:
    """Tag a corpus, and list the `count` unlisted words with the most expected mistakes."""
    listed = None if lexicon is None else lexicon_of(lexicon)
    source = Source.of(corpus, lexicon=listed)
    drawn = sampling.sample(source, sampling.MOST_WORDS, seed, ignored=TAGS if retag else ())
    learner = Learner(drawn, lexicon=listed, trees=False, prior=prior, seed=seed, threads=threads)
    return Sheet(learner.suggest(count))
