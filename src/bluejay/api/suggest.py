"""`suggest`: the words whose tags would correct the most mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bluejay.api.annotated import Annotated
from bluejay.api.learning import ignored_layers, learner_of, opened
from bluejay.errors import UsageError
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike
from bluejay.io.options import IgnoredLabels
from bluejay.io.prior_file import PriorLike
from bluejay.io.sheet import Suggestion, check_replaceable, write_sheet, write_table
from bluejay.io.source import CorpusLike, Source
from bluejay.pipeline.suggestions import (
    SentenceSuggestion,
    sentence_priorities,
    sentences_to_correct,
)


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
    ignore_labels: IgnoredLabels | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Sheet:
    """Tag a corpus, and list the `count` unlisted words with the most expected mistakes.

    With `sentences`, parse it and list the sentences that are most worth correcting.
    """
    if count < 1:
        raise UsageError(f"the number of suggestions must be at least 1, not {count}")
    listed, ignored = opened(lexicon), ignored_layers(ignore_labels)
    source = Source.of(corpus, lexicon=listed)
    learner = learner_of(
        source, listed, ignored,
        retag=retag, trees=sentences, prior=prior, encoder=encoder, seed=seed, threads=threads,
    )  # fmt: skip
    if not sentences:
        return Sheet(learner.suggest(count))
    drafter = replace(learner.drafter, ignored=ignored)
    draft = Annotated(drafter.model, source.with_comments(), drafter, threads).corpus
    return Sheet(sentences_to_correct(draft, sentence_priorities(draft, seed), count))
