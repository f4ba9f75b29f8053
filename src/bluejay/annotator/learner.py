"""A corpus that is annotated better and better as a person corrects it."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from bluejay.annotator import models, sampling
from bluejay.annotator.drafting import Drafter
from bluejay.annotator.guesses import TagPosteriors
from bluejay.annotator.prior_file import PriorLike, prior_of
from bluejay.annotator.suggestions import sentence_priorities, words_to_tag
from bluejay.data import provenance
from bluejay.data.arrays import Floats
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import compose
from bluejay.data.tagsets import UPOS
from bluejay.errors import InputError, UsageError, check_seed
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.sheet import Suggestion
from bluejay.io.source import CorpusLike, Source, chunks_of
from bluejay.published.loading import AnyModel
from bluejay.threads import map_threads, serial_blas, using_threads

log = logging.getLogger(__name__)

FEWEST_WORDS = 1_000


class Learner:
    """Holds a corpus, takes corrections, and learns again from where it was.

    A correction shows in `corpus` at once, and changes the guesses at the next `learn`.
    Sentences and words are counted from 0, as in ``learner.corpus[sentence][word]``.

    Parameters
    ----------
    corpus
        Text, or a draft. Its labels are a person's, except for bluejay's own recorded guesses.
    lexicon
        Some words and their tags.
    tags
        False takes the corpus's tags as they are, and learns only trees.
    trees
        False learns only tags.
    prior
        What `prior` made, or its file, to use instead of the one that ships.
    strict
        A listed word takes only its listed tags.
    encoder
        A pretrained encoder: its name on the Hugging Face hub, or its folder.
    split
        Also learn to split tokens into multiword tokens, so that `learn` may change the words.
    """

    def __init__(
        self,
        corpus: CorpusLike,
        *,
        lexicon: "LexiconLike | None" = None,
        tags: bool = True,
        trees: bool = True,
        prior: "PriorLike | None" = None,
        strict: bool = False,
        encoder: str | None = None,
        split: bool = False,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        check_seed(seed)
        if not (tags or trees):
            raise UsageError("a Learner must learn tags, trees or both")
        from bluejay.annotator.stages import Memory  # a saved model needs none of this

        opened = None if prior is None else prior_of(prior)
        self._settings = models.Settings(tags, trees, opened, strict, encoder, split, seed)
        self._threads, self._memory = threads, Memory()
        self._model: AnyModel | None = None
        self.lexicon = lexicon
        self._corpus = self._read(corpus)
        self._edited: dict[int, Corpus] = {}  # merged into the corpus only when it is asked for

    def __repr__(self) -> str:
        return f"<Learner of {self.corpus!r}>"

    @property
    def corpus(self) -> Corpus:
        """The text with all corrections so far, and the guesses of the last `learn`."""
        if self._edited:
            size = len(self._corpus)
            order = np.arange(size)
            order[list(self._edited)] = size + np.arange(len(self._edited))
            self._hold(Corpus.join([self._corpus, *self._edited.values()]).take(order))
        return self._corpus

    def chunks(self) -> Iterator[Corpus]:
        """`corpus`, so that a learner can stand wherever a corpus can."""
        yield self.corpus

    @property
    def lexicon(self) -> Lexicon | None:
        """The lexicon, with the words of `tag_word`. Setting it replaces those too."""
        return self._lexicon

    @lexicon.setter
    def lexicon(self, lexicon: "LexiconLike | None") -> None:
        self._lexicon = None if lexicon is None else lexicon_of(lexicon)
        self._tagged_words: set[str] = set()

    @property
    def model(self) -> AnyModel:
        """The model of the last `learn`. If there was none, it is learned now."""
        if self._model is None:
            self._model = self._learned()
        return self._model

    def learn(self) -> Self:
        """Learn from all corrections so far, and guess again every cell that is not a person's."""
        model, corpus = self._learned(), self.corpus
        with using_threads(self._threads), serial_blas():
            drafts = map_threads(Drafter(model), list(chunks_of(corpus.without_empty())))
        self._model = model
        self._hold(Corpus.join(drafts).with_empty_of(corpus))
        return self

    def tag_word(
        self, word: str, tags: str | Sequence[str] | None, *, upos: str | None = None
    ) -> None:
        """Give a word its tag, or its possible tags, everywhere. None withdraws them.

        This replaces the word's entry in `lexicon`, and only a token's own given tag outranks it.
        A tag may be a name of your own, and `upos` then says which universal tag it is a kind of.
        """
        if upos is not None and upos not in UPOS:
            raise UsageError(f"{upos!r} is no UPOS tag: choose from {', '.join(UPOS)}")
        lexicon, word = self._lexicon or Lexicon({}), compose(word.strip())
        entries = {form: listed for form, listed in lexicon.entries.items() if form != word}
        tag_map = dict(lexicon.tag_map)
        if tags is None:
            self._tagged_words.discard(word)
        else:
            entry = lexicon_of({word: tags})
            self._tagged_words.add(word)
            entries |= entry.entries
            tag_map = dict(entry.tag_map) | tag_map
            tag_map |= {tag: upos for tag in entry.tags if upos and tag not in UPOS}
        self._lexicon = replace(lexicon, entries=entries, tag_map=tag_map)

    def correct(
        self,
        sentence: int,
        word: int,
        *,
        lemma: str | None = None,
        upos: str | None = None,
        xpos: str | None = None,
        feats: str | None = None,
        head: int | str | None = None,
        deprel: str | None = None,
    ) -> None:
        """Set some labels of one word. They are never changed again, even if they equal the guess.

        `head` is the `id` of the head, counted from 1, or 0 for the root. A relation also accepts
        the word's head. ``"_"`` hands a cell back to be guessed; in `feats` it means no features.
        """
        sentence, edited = self._sentence(sentence)
        size = len(edited.form)
        chosen = np.arange(size) == _position(word, size, "word")
        if head is not None and str(head) not in (BLANK, *map(str, range(size + 1))):
            raise InputError(f"the head must be from 0 to {size}, not {head!r}")
        if head is not None and str(head) == str(chosen.argmax() + 1):
            raise InputError("a word cannot be its own head; heads are counted from 1")
        cells = lemma, upos, xpos, feats, None if head is None else str(head), deprel
        for field, cell in zip(provenance.LABELS, cells, strict=True):
            if cell is not None:
                if not re.fullmatch(r"[^\t\n\r]+" if field == "lemma" else r"\S+", cell):
                    raise InputError(f"{cell!r} cannot stand in {field.upper()}")
                edited = provenance.write_given(edited, field, chosen, Column.filled(size, cell))
        self._edited[sentence] = edited

    def check(self, sentence: int) -> None:
        """Accept every label of a sentence as it stands, blank ones too."""
        sentence, edited = self._sentence(sentence)
        self._edited[sentence] = provenance.with_checked(edited, [0])

    def uncheck(self, sentence: int) -> None:
        """Take back `check`. Labels that `learn` has seen as checked stay a person's."""
        sentence, edited = self._sentence(sentence)
        self._edited[sentence] = provenance.with_checked(edited, [0], False)

    def replace(self, sentence: int, corpus: CorpusLike, *, count: int = 1) -> None:
        """Put other sentences in the place of `count` of them, as after a split or a merge."""
        old = self.corpus
        first = _position(sentence, len(old), "sentence")
        if not 1 <= count <= len(old) - first:
            raise IndexError(f"there are not {count} sentences from sentence {sentence} on")
        before, after = old.take(np.arange(first)), old.take(np.arange(first + count, len(old)))
        self._hold(Corpus.join([before, self._read(corpus), after]))

    def add(self, corpus: CorpusLike) -> None:
        """Add more text at the end."""
        self._hold(Corpus.join([self.corpus, self._read(corpus)]))

    def update(self, corpus: CorpusLike) -> None:
        """Take a new state of the whole corpus, such as a draft that was edited elsewhere."""
        self._corpus, self._edited = self._read(corpus), {}

    def posteriors(self) -> TagPosteriors:
        """The tags, and each one's probability for each word of the corpus."""
        given = provenance.given(self.corpus.without_empty())
        return models.tag_posteriors(self.model, given)

    def suggest(self, count: int = 100) -> list[Suggestion]:
        """The unlisted words with the most expected mistakes, which are the best to `tag_word`."""
        if count < 1:
            raise UsageError(f"the number of words to suggest must be at least 1, not {count}")
        given = provenance.given(self.corpus.without_empty())
        return words_to_tag(given, self.posteriors(), self._lexicon, count)

    def priorities(self) -> Floats:
        """For each sentence, how useful it would be to check next. A finished one has 0."""
        return sentence_priorities(self.corpus, self._settings.seed)

    def _learned(self) -> AnyModel:
        settings = replace(self._settings, strict_words=frozenset(self._tagged_words))
        drawn = sampling.sample(Source.of(self.corpus), sampling.MOST_WORDS, settings.seed)
        given = provenance.given(drawn)
        if not settings.tags:
            given = replace(given, upos=drawn.upos, xpos=drawn.xpos)
        elif (words := len(given.form)) < FEWEST_WORDS:
            log.warning("%d words are too few to learn tags from; expect many mistakes", words)
        with using_threads(self._threads):
            return models.learn_model(given, self._lexicon, settings, self._memory)

    def _read(self, corpus: CorpusLike) -> Corpus:
        source = Source.of(corpus, lexicon=self._lexicon)
        return source.load() if source.corpus is None else source.corpus

    def _hold(self, corpus: Corpus) -> None:
        self._corpus, self._edited = replace(corpus.compact(), origin=self._corpus.origin), {}

    def _sentence(self, sentence: int) -> tuple[int, Corpus]:
        sentence = _position(sentence, len(self._corpus), "sentence")
        if sentence in self._edited:
            return sentence, self._edited[sentence]
        return sentence, self._corpus.take([sentence]).compact()


def _position(position: int, size: int, what: str) -> int:
    if not -size <= position < size:
        raise IndexError(f"there is no {what} {position} among {size:,}, counted from 0")
    return position % size
