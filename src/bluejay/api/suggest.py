"""`suggest`: the words whose tags would correct the most mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bluejay.annotator.given_tags import Given
from bluejay.annotator.prior_file import PriorLike
from bluejay.annotator.sampling import sample
from bluejay.api.tag import MOST_WORDS, learn_tagger
from bluejay.data.arrays import Bools, Floats, Ints, row_of_each
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import fold_case
from bluejay.data.text import Text
from bluejay.errors import UsageError
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.sheet import Suggestion, write_sheet
from bluejay.io.source import CorpusLike, Source
from bluejay.published.tagging.tagger import Tagging
from bluejay.threads import using_threads

EXAMPLES, CONTEXT = 3, 5
LEAST_DOUBT = 0.05
"""Even a sure guess may be wrong, and a known word also tells about its neighbors."""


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
    if count < 1:
        raise UsageError(f"the number of words to suggest must be at least 1, not {count}")
    listed = None if lexicon is None else lexicon_of(lexicon)
    with using_threads(threads):
        drawn = sample(Source.of(corpus, lexicon=listed), MOST_WORDS, seed)
        tagger = learn_tagger(Source.of(drawn), listed, prior, False, retag, seed)
        allowed = Given.of(drawn, retag).allowed(tagger.tags, tagger.upos)
        tagging = tagger.predict(drawn.text, allowed)
    casing = listed.casing if listed else "default"
    folded = drawn.text.respell([fold_case(word, casing) for word in drawn.text.vocabulary])
    open_tokens = np.ones(len(folded.words), bool)
    if allowed is not None:
        allowed.all(axis=1, out=open_tokens)
    worth = _worth(folded, tagging.confidence, open_tokens, listed)
    chosen = np.argsort(-worth, kind="stable")[: min(count, np.count_nonzero(worth))]
    by_word = np.argsort(folded.words, kind="stable")
    tokens = np.split(by_word, np.cumsum(folded.counts)[:-1])
    sentence = row_of_each(folded.offsets)
    return Sheet([_row(drawn.text, sentence, tokens[w], tagging, tagger.tags) for w in chosen])


def _worth(text: Text, confidence: Floats, open_tokens: Bools, lexicon: Lexicon | None) -> Floats:
    lettered = np.array([any(map(str.isalpha, word)) for word in text.vocabulary])
    doubt = 1 - confidence + LEAST_DOUBT * lettered[text.words]
    doubt[~lettered[text.words] & (confidence > 0.8)] = 0
    worth = np.bincount(text.words, doubt * open_tokens).astype(float)
    return worth * [not (lexicon and lexicon.lookup(word)) for word in text.vocabulary]


def _row(
    text: Text, sentence: Ints, tokens: Ints, tagging: Tagging, tags: Sequence[str]
) -> Suggestion:
    def example(token: int) -> str:
        first, end = text.offsets[sentence[token] : sentence[token] + 2]
        start = max(token - CONTEXT, first)
        words = [text.vocabulary[w] for w in text.words[start : min(token + CONTEXT + 1, end)]]
        words[token - start] = f"[{words[token - start]}]"
        return " ".join(words)

    spellings, counts = np.unique(text.words[tokens], return_counts=True)
    votes = np.bincount(tagging.tags[tokens], tagging.confidence[tokens])
    spread = tokens[np.linspace(0, len(tokens) - 1, EXAMPLES).astype(int)]
    return Suggestion(
        word=text.vocabulary[spellings[counts.argmax()]],
        occurrences=len(tokens),
        guess=tags[int(votes.argmax())],
        confidence=float(votes.max() / len(tokens)),
        examples=tuple(dict.fromkeys(map(example, spread.tolist()))),
    )
