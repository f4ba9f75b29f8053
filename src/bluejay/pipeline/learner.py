"""A corpus that is annotated better and better as a person corrects it."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from bluejay.components.breaks.component import Memory, WordBreaks, has_word_breaks
from bluejay.components.glossing.meanings import likely_meanings
from bluejay.components.lesson import Settings
from bluejay.data import provenance
from bluejay.data.arrays import Floats
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, LABELS, TAGS, LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.likely_meanings import LikelyMeanings
from bluejay.data.morphemes import CELLS, Alternative
from bluejay.data.universal_tags import UPOS
from bluejay.data.word_tags import with_word_tags
from bluejay.errors import InputError, Option, UsageError, check_seed
from bluejay.evidence.block import Sources
from bluejay.io.corpus import Corpus, counted
from bluejay.io.interlinear.claims import notes_after_edit
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.merging import merge_texts
from bluejay.io.model_file import PriorLike, prior_of
from bluejay.io.sheet import Suggestion
from bluejay.io.source import CorpusLike, Source, chunks_of
from bluejay.pipeline import lexicons, sampling
from bluejay.pipeline.analysis_suggestions import AnalysisSuggestion, words_to_analyse
from bluejay.pipeline.drafting import Drafter, TagPosteriors
from bluejay.pipeline.editing.analysing import check_cell, with_lines
from bluejay.pipeline.model import Glosser, Model, Parser, Tagger, annotate
from bluejay.pipeline.suggestions import sentence_priorities, suggestions
from bluejay.pipeline.teaching import Meanwhile, Teacher
from bluejay.threads import map_threads, serial_blas, using_threads

log = logging.getLogger(__name__)

FEWEST_WORDS = 1_000


class Learner:
    """Holds a corpus, takes corrections, and learns again from where it was.

    A correction shows in `corpus` at once, and changes the guesses at the next `learn`.
    Sentences and words are counted from 0, as in ``learner.corpus[sentence][word]``.
    The arguments that are not described here are as for `tag`. `fast` needs ``trees=False``.

    Parameters
    ----------
    corpus
        Text, or a draft. Its labels are a person's, except for bluejay's own recorded guesses.
    tags
        False takes the corpus's tags as they are, and learns only trees.
    trees
        False learns only tags.
    glosses
        Also learn morphemes and glosses. With no tags and no trees, learn only those.
    split
        Also learn to split tokens into multiword tokens, so that `learn` may change the words.
    cut
        Cut text without spaces into words, at once and anew at each `learn`. A sentence that you
        have worked on keeps its words. False leaves all as they are.
    """

    def __init__(
        self,
        corpus: CorpusLike,
        *,
        lexicon: "LexiconLike | None" = None,
        tags: bool = True,
        trees: bool = True,
        glosses: bool = False,
        prior: "PriorLike | None" = None,
        strict: bool = False,
        encoder: str | None = None,
        split: bool = False,
        cut: bool = True,
        fast: bool = False,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        check_seed(seed)
        if not (tags or trees or glosses):
            raise UsageError("a Learner must learn tags, trees or glosses")
        if fast and trees:
            raise UsageError("%s is for a model without trees", Option("fast"))
        self._task = Parser if trees else Tagger if tags else Glosser
        self._layers = self._task.layers | {*ANALYSES * glosses}
        left_out = {*["form"] * (not (split and tags)), *(() if tags else TAGS)}
        self._teacher = Teacher(Settings(self._layers - left_out, strict, fast, seed))
        self._sources = Sources(None, encoder, None if prior is None else prior_of(prior))
        self._threads = threads
        self._model: Model | None = None

        listed = None if lexicon is None else lexicon_of(lexicon)
        source = Source.of(corpus, lexicon=listed)
        self._text = replace(_loaded(source), origin=source.origin)
        self._as_read: LayeredText = self._text
        self._lexicon = lexicons.with_draft(
            lexicons.combined(listed, source.kept_lexicons), self._text
        )
        # Edits are merged into the text only when it is asked for.
        self._edited: dict[int, LayeredText] = {}
        self._retagged: set[str] | None = set()
        self._stale = set(self._layers)
        self._cuts, self._uncut = cut and (tags or not trees), Memory()
        self._breaks: tuple[WordBreaks, Corpus, Lexicon] | None = None
        self._recut()

    def __repr__(self) -> str:
        return f"<Learner of {self.corpus!r}>"

    @property
    def corpus(self) -> Corpus:
        """The text with all corrections so far, and the guesses of the last `learn`."""
        if self._retagged is not None:
            self._text, self._retagged = self._with_word_tags(self._text), None
        if self._edited:
            size = len(self._text)
            order = np.arange(size)
            order[list(self._edited)] = size + np.arange(len(self._edited))
            self._hold(Corpus.join([self._text, *self._edited.values()]).take(order))
        return self._text

    def chunks(self) -> Iterator[Corpus]:
        """`corpus`, so that a learner can stand wherever a corpus can."""
        yield self.corpus

    @property
    def lexicon(self) -> Lexicon | None:
        """The lexicon, with the words of `tag_word`. Setting it replaces those too."""
        return None if self._lexicon == NO_LEXICON else self._lexicon.flattened()

    @lexicon.setter
    def lexicon(self, lexicon: "LexiconLike | None") -> None:
        self._set_lexicon(NO_LEXICON if lexicon is None else lexicon_of(lexicon))

    @property
    def settings(self) -> Settings:
        return self._teacher.settings

    @property
    def model(self) -> Model:
        """The model of the last `learn`. If there was none, it is learned now."""
        return self._model or self._learned()

    @property
    def glosser(self) -> Glosser:
        """The part of `model` that gives morphemes and glosses."""
        if "morphemes" not in self._layers:
            raise UsageError("this Learner learns no glosses; make it with glosses=True")
        if (glosser := self.model.glosser) is None:
            raise InputError("there is nothing to gloss: no word of the text has a letter")
        return glosser

    @property
    def drafter(self) -> Drafter:
        """What annotates more text as `learn` annotates this."""
        return Drafter(self.model, self._teacher.settings.layers, self._lexicon, cuts=self._cuts)

    def learn(self, *, meanwhile: Meanwhile | None = None) -> Self:
        """Learn from all corrections so far, and guess again whatever they bear on."""
        self._learned(meanwhile)
        drafter, corpus = replace(self.drafter, cuts=False), self.corpus
        drafter = replace(drafter, layers=drafter.layers & self._teacher.affected(self._stale))
        with using_threads(self._threads), serial_blas():
            drafts = map_threads(drafter, list(chunks_of(corpus)))
        self._hold(Corpus.join(drafts).with_empty_of(corpus))
        self._stale = set()
        return self

    def tag_word(
        self, word: str, tags: str | Sequence[str] | None, *, upos: str | None = None
    ) -> None:
        """Give a word its tag everywhere, in any capitals. None withdraws that.

        Only a token's own given tag outranks it. Among several tags, the model chooses.
        A tag may be a name of your own, and `upos` then says which universal tag it is a kind of.
        """
        if upos is not None and upos not in UPOS:
            raise UsageError(f"{upos!r} is no UPOS tag: choose from {', '.join(UPOS)}")
        entry = NO_LEXICON if tags is None else lexicon_of({"word": tags})
        names = entry.lookup("word")
        stated = {name: upos for name in names if upos and name not in UPOS}
        lexicon = replace(
            self._lexicon, tag_map={**entry.tag_map, **self._lexicon.tag_map, **stated}
        )
        self._set_lexicon(lexicon.with_everywhere({word.strip(): names}))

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
        size, before = len(edited.form), edited
        chosen = np.arange(size) == counted(word, size, "word")
        if head is not None and str(head) not in (BLANK, *map(str, range(size + 1))):
            raise InputError(f"the head must be from 0 to {size}, not {head!r}")
        if head is not None and str(head) == str(chosen.argmax() + 1):
            raise InputError("a word cannot be its own head; heads are counted from 1")
        cells = lemma, upos, xpos, feats, None if head is None else str(head), deprel
        for field, cell in zip(LABELS, cells, strict=True):
            if cell is not None:
                if not re.fullmatch(r"[^\t\n\r]+" if field == "lemma" else r"\S+", cell):
                    raise InputError(f"{cell!r} cannot stand in {field.upper()}")
                edited = provenance.with_given(edited, field, chosen, Column.filled(size, cell))
                self._stale.add(field)
        edited = replace(edited, notes=notes_after_edit(before, edited))
        self._edited[sentence] = with_word_tags(edited, self._lexicon)

    def correct_analysis(
        self,
        sentence: int,
        word: int,
        morphemes: str | None = None,
        glosses: str | None = None,
        tags: str | None = None,
        *,
        gloss: str | None = None,
    ) -> None:
        """Set some lines of a word, as in ``"ka-lota", "PST-go", "pfx-v"``, or its own `gloss`.

        Any of the three lines accepts the breaks, and new breaks clear the other lines.
        ``"?"`` hands one morpheme's cell back to be guessed, and ``"_"`` a whole line.
        """
        sentence, edited = self._sentence(sentence)
        size, before = len(edited.form), edited
        chosen = np.arange(size) == (word := counted(word, size, "word"))
        typed = zip(CELLS, (morphemes, glosses, tags), strict=True)
        if lines := {cell: line for cell, line in typed if line is not None}:
            analysis = Column.of([with_lines(edited.morphemes[word], lines)] * size)
            edited = provenance.with_given_analyses(edited, chosen, analysis)
        if gloss is not None:
            check_cell(gloss)
            edited = provenance.with_given(edited, "gloss", chosen, Column.filled(size, gloss))
        edited = replace(edited, notes=notes_after_edit(before, edited))
        self._edited[sentence], self._stale = edited, self._stale | {*ANALYSES}

    def accept_analysis(
        self, sentence: int, word: int | None = None, alternative: Alternative | None = None
    ) -> None:
        """Accept the morphemes and glosses of a word, or of all the words of a sentence.

        With one of the word's `alternatives`, accept that in place of the guess.
        """
        sentence, edited = self._sentence(sentence)
        size = len(edited.form)
        chosen = np.full(size, word is None)
        if word is not None:
            chosen[counted(word, size, "word")] = True
        if alternative is not None:
            if word is None:
                raise UsageError("an alternative is for one word, so name that word")
            analysis = Column.of([alternative.morphemes] * size)
            gloss = Column.filled(size, alternative.gloss)
            edited = provenance.with_given_analyses(edited, chosen, analysis)
            edited = provenance.with_given(edited, "gloss", chosen, gloss)
        self._edited[sentence] = provenance.with_accepted_analyses(edited, chosen)
        self._stale |= {*ANALYSES}

    def alternatives(self, sentence: int, word: int) -> tuple[Alternative, ...]:
        """Up to ten ways to analyse a word, the best first, by the last `learn`."""
        text = self._sentence(sentence)[1]
        word = counted(word, len(text.form), "word")
        return self.glosser.alternatives(text)[word]

    def check(self, sentence: int) -> None:
        """Accept every label of a sentence as it stands, blank ones too, but no gloss."""
        sentence, edited = self._sentence(sentence)
        self._edited[sentence] = provenance.with_checked(edited, [0])

    def uncheck(self, sentence: int) -> None:
        """Take back `check`. Labels that `learn` has seen as checked stay a person's."""
        sentence, edited = self._sentence(sentence)
        self._edited[sentence] = provenance.with_checked(edited, [0], False)

    def replace(self, sentence: int, corpus: CorpusLike, *, count: int = 1) -> None:
        """Put other sentences in the place of `count` of them, as after a split or a merge."""
        old = self.corpus
        first = counted(sentence, len(old), "sentence")
        if not 1 <= count <= len(old) - first:
            raise IndexError(f"there are not {count} sentences from sentence {sentence} on")
        before, after = old.take(np.arange(first)), old.take(np.arange(first + count, len(old)))
        self._take(Corpus.join([before, self._read(corpus), after]))

    def add(self, corpus: CorpusLike) -> None:
        """Add more text at the end."""
        self._take(Corpus.join([self.corpus, self._read(corpus)]))

    def update(self, corpus: CorpusLike) -> None:
        """Take a new state of the whole corpus, such as a new export or an edited draft.

        What was corrected or checked here stays. Where the new state has another label for it,
        that wins, and a `disagreement` comment keeps the other.
        """
        new, base = self._read(corpus), self._as_read
        if _formats(new) != _formats(base):  # what another format lacks, nobody has deleted
            base = LayeredText.of(base.offsets, form=base.form)
        merged = merge_texts(new, self.corpus, base)
        if count := len(merged.disagreements):
            log.warning("The update differs from work done here (%d in all); see `check`", count)
        # A base with work from here would make the next file seem to have taken that back.
        self._text, self._as_read = new, self._as_read if merged.has_common_work else new
        self._take(Corpus.like(merged.text))

    def posteriors(self) -> TagPosteriors:
        """The tags, and each one's probability for each word of the corpus."""
        return replace(self.drafter, layers=set()).posteriors(self.corpus.without_empty())

    def suggest(self, count: int = 100) -> list[Suggestion]:
        """The unlisted words with the most expected mistakes, which are the best to `tag_word`."""
        _check_count(count)
        tagged = replace(self.drafter, layers=set(TAGS))(self.corpus.without_empty())
        return suggestions(tagged, self._lexicon, self._meanings(), count)

    def suggest_analyses(self, count: int = 100) -> list[AnalysisSuggestion]:
        """The words whose morphemes and glosses have the most expected mistakes."""
        _check_count(count)
        glosser = self.glosser
        with using_threads(self._threads), serial_blas():
            draft = annotate(glosser.components, self.corpus.without_empty(), glosser.layers)
            keys = draft.form.map(self._lexicon.key)
            return words_to_analyse(draft, keys, glosser, self._meanings(), count)

    def priorities(self) -> Floats:
        """For each sentence, how useful it would be to check next. A finished one has 0."""
        return sentence_priorities(self.corpus, self._teacher.settings.seed)

    def _meanings(self) -> LikelyMeanings:
        with using_threads(self._threads):
            return likely_meanings(self.corpus, self.corpus.form.map(self._lexicon.key))

    def _recut(self) -> list[WordBreaks]:
        """Word breaks come before all else, since the other components learn from the words."""
        if not has_word_breaks(self._text):
            return []
        if self._breaks is None or self._breaks[1:] != (self.corpus, self._lexicon):
            sources = replace(self._sources, lexicon=self.lexicon)
            breaks = WordBreaks.learn(self.corpus, sources, self._uncut)
            if self._cuts and (cut := breaks.annotate(self.corpus)) is not self.corpus:
                self._take(cut)
            self._breaks = breaks, self.corpus, self._lexicon
        return [self._breaks[0]]

    def _learned(self, meanwhile: Meanwhile | None = None) -> Model:
        breaks = self._recut()
        settings, lexicon = self._teacher.settings, self.lexicon
        analyses, source = settings.layers & {*ANALYSES}, Source.of(self.corpus)
        drawn = sampling.sample(source, sampling.MOST_WORDS, settings.seed, glosses=bool(analyses))
        taken = set(TAGS) - settings.layers  # as they are, whoever gave them
        given = provenance.without_guesses(drawn, {*LABELS, *analyses} - taken)
        if not taken and (words := len(given.form)) < FEWEST_WORDS:
            log.warning("%d words are too few to learn tags from; expect many mistakes", words)
        with using_threads(self._threads), serial_blas():
            sources = replace(self._sources, lexicon=lexicon)
            given = provenance.without_word_tags(given)
            components, stale = self._teacher.teach(given, sources, meanwhile)
        self._model, self._stale = self._task((*breaks, *components)), self._stale | stale
        return self._model

    def _set_lexicon(self, lexicon: Lexicon) -> None:
        old = self._lexicon
        changed = {
            word
            for word, tags in old.everywhere.items()
            if lexicon.everywhere.get(word) != tags or lexicon.cells(tags[0]) != old.cells(tags[0])
        }
        self._lexicon, self._retagged = lexicon, {*(self._retagged or ()), *changed}
        self._edited = {at: self._with_word_tags(text) for at, text in self._edited.items()}

    def _with_word_tags(self, text: provenance.Layered) -> provenance.Layered:
        if words := self._retagged:
            retagged = text.form.test(lambda form: self._lexicon.key(form) in words)
            text = provenance.without_word_tags(text, retagged)
        return with_word_tags(text, self._lexicon)

    def _read(self, corpus: CorpusLike) -> Corpus:
        source = Source.of(corpus, lexicon=self.lexicon)
        text = replace(_loaded(source), origin=source.origin)
        self._set_lexicon(lexicons.with_word_tags_of(self._lexicon, text))
        return text

    def _take(self, text: Corpus) -> None:
        """Hold a text with other sentences, whose guesses are none of the model's."""
        self._hold(text)
        self._retagged, self._stale = self._retagged or set(), set(self._layers)

    def _hold(self, text: Corpus) -> None:
        self._text, self._edited = replace(text.compact(), origin=self._text.origin), {}

    def _sentence(self, sentence: int) -> tuple[int, LayeredText]:
        sentence = counted(sentence, len(self._text), "sentence")
        if sentence in self._edited:
            return sentence, self._edited[sentence]
        return sentence, self._with_word_tags(self._text.take([sentence]).compact())


def _check_count(count: int) -> None:
    if count < 1:
        raise UsageError(f"the number of words to suggest must be at least 1, not {count}")


def _formats(text: LayeredText) -> set[str]:
    return (
        {entry.format for entry in text.origin.files} if isinstance(text.origin, Source) else set()
    )


def _loaded(source: Source) -> Corpus:
    return provenance.with_morpheme_tags(Corpus.like(source.whole()))
