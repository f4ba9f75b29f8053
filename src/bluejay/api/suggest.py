"""`suggest`: the words whose tags would correct the most mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from bluejay.annotator import sampling
from bluejay.annotator.learner import Learner
from bluejay.annotator.prior_file import PriorLike
from bluejay.annotator.suggestions import SentenceSuggestion, sentences_to_correct
from bluejay.data import provenance
from bluejay.data.provenance import TAGS
from bluejay.errors import UsageError
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.sheet import Suggestion, check_replaceable, write_sheet, write_table
from bluejay.io.source import CorpusLike, Source


@dataclass(frozen=True)
class Sheet:
    """Words to tag, or sentences to correct, the most useful first."""

    rows: Sequence[Suggestion] | Sequence[SentenceSuggestion]

    def __iter__(self) -> Iterator[Suggestion | SentenceSuggestion]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def write(self, path: PathLike | None = None) -> None:
        """Write TSV, or CSV or xlsx if the name ends so. Words get an empty `tag` column.

        An existing file is replaced only if it is a sheet with no tags.
        """
        words = [row for row in self.rows if isinstance(row, Suggestion)]
        if len(words) == len(self.rows):
            write_sheet(words, path)
        else:
            check_replaceable(path)
            write_table(
                [
                    SentenceSuggestion._fields,
                    *(r for r in self.rows if isinstance(r, SentenceSuggestion)),
                ],
                path,
            )


def suggest(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    count: int = 100,
    sentences: bool = False,
    prior: "PriorLike | None" = None,
    encoder: str | None = None,
    retag: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Sheet:
    """Tag a corpus, and list the `count` unlisted words with the most expected mistakes.

    With `sentences`, parse it and list the sentences that are most worth correcting.
    """
    if count < 1:
        raise UsageError(f"the number of suggestions must be at least 1, not {count}")
    listed = None if lexicon is None else lexicon_of(lexicon)
    source, ignored = Source.of(corpus, lexicon=listed), TAGS if retag else ()
    learner = partial(
        Learner, lexicon=listed, prior=prior, encoder=encoder, seed=seed, threads=threads
    )
    if sentences:
        taught = learner(provenance.without(source.with_comments().load(), ignored)).learn()
        return Sheet(sentences_to_correct(taught.corpus, taught.priorities(), count))
    drawn = sampling.sample(source, sampling.MOST_WORDS, seed, ignored=ignored)
    return Sheet(learner(drawn, trees=False).suggest(count))
