"""What the interlinear formats share: each parses its file to a `Document`, for a layered text."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import count
from typing import ClassVar, NamedTuple, Self, TypeAlias

from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import unplaced_in
from bluejay.errors import InputError, Option
from bluejay.io.comments import with_ids
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.in_memory import TextInMemory
from bluejay.io.interlinear import conventions
from bluejay.io.interlinear.copying import Copying
from bluejay.io.interlinear.labels import Change
from bluejay.io.interlinear.layers import corpus_of, readings
from bluejay.io.interlinear.lines import cells_under
from bluejay.io.interlinear.new_files import phrases_of
from bluejay.io.interlinear.own_cells import Reading
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase
from bluejay.io.interlinear.roles import Wanted, listing
from bluejay.io.interlinear.tokens import Token, already_split, splitting_punctuation
from bluejay.io.options import TIER_ROLES, CorpusFormat, ReadOptions, tiers_by_role
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.unsegmented import with_open_breaks

log = logging.getLogger(__name__)

Writer: TypeAlias = Callable[[Mapping[AnalysedWord, Change], Set[AnalysedWord]], bytes]
"""Makes a copy of a file with these changes. The words in the set get only cells of our own."""
_DRAFTS = 3


class Document(NamedTuple):
    sentences: Sequence[Phrase]
    chosen: Mapping[str, Sequence[str]]
    """The names of the tiers that were read, by role."""
    unused: Sequence[str]
    write: Writer


class _Faults(NamedTuple):
    """The words of a copy that it does not have as it should."""

    wrong: list[AnalysedWord]
    beside: list[AnalysedWord]
    """They read back rightly, but the file's own tiers keep a label that was corrected."""


@dataclass(frozen=True)
class InterlinearFile(CorpusFile):
    """A subclass defines `recognizes`, `parse` and `bare_file`. It is parsed when it is opened."""

    corpus: LayeredText | None = field(default=None, repr=False, compare=False)
    choice: str = ""

    needs_ids = True
    takes_labels = True
    is_typed: ClassVar[bool] = True
    """False where a program has cut the words, and tied each one to its analysis."""
    holds_examples: ClassVar[bool] = False

    def parse(self, wanted: Wanted) -> Document:
        raise NotImplementedError

    @staticmethod
    def bare_file(phrases: Sequence[Phrase]) -> str:
        """A file of this format with these sentences and no analysis."""
        raise NotImplementedError

    @classmethod
    def new_file(cls, corpus: LayeredText, format: CorpusFormat, title: str, name: str) -> bytes:
        if not len(corpus := corpus.without_empty()):
            raise InputError(f"{name}: there are no words to write")
        text = cls.bare_file(phrases_of(corpus, cls.is_typed))
        return cls(TextInMemory.of(text, name), format, title, ReadOptions()).copy_with(corpus)

    def settled(self, opening: Opening) -> Self:
        document, rows = self._parsed()
        corpus = with_open_breaks(corpus_of(document.sentences, rows, self.file), self.file.name)
        lines = tuple(sentence.line for sentence in document.sentences)
        if faulty := [n for n, own in zip(lines, corpus.headers, strict=True) if unplaced_in(own)]:
            log.warning(
                "%s, line %d: some analysis lines up with no word, and is kept in a comment "
                "(%d in all; `bluejay check` lists them)",
                *(self.file.name, faulty[0], len(faulty)),
            )
        chosen = {role: dict.fromkeys(document.chosen.get(role, ())) for role in TIER_ROLES}
        choice = ",".join(f"{role}={name}" for role, names in chosen.items() for name in names)
        read = {name for names in document.chosen.values() for name in names}
        if unused := [name for name in document.unused if name not in read]:
            choice += f" and leaving {listing(unused, 12)}"
        return replace(self, corpus=corpus, choice=choice, lines=lines)

    @property
    def description(self) -> str:
        return f"{self.title}, taking {self.choice}" if self.choice else self.title

    def guessed_options(self, given: ReadOptions) -> list[Option]:
        return [Option("tiers")]

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        assert self.corpus is not None
        yield self.corpus

    def copy_with(self, corpus: LayeredText) -> bytes:
        """The copy is read back, since cells on a file's own lines may change how those line up."""
        document, rows = self._parsed()
        read = readings(token for row in rows for token in row)
        own = self.corpus or corpus_of(document.sentences, rows, self.file)
        own = with_ids(own, (f"{self.label}-{number}" for number in count(1)))
        copying = Copying(self.file.name, own, corpus)
        changed = copying.changes(document.sentences, rows, read)
        sentences = [sentence.words for sentence in document.sentences]
        copying.remove_only(self._removable(document, changed), changed)
        copying.report(document.sentences, self.title)
        wanted = {word: reading.labels for word, reading in read.items()}
        wanted |= {word: change.new for word, change in changed.items()}
        drafts, apart = dict[bytes, _Faults](), set[AnalysedWord]()
        while len(drafts) < _DRAFTS and (copy := document.write(changed, apart)) not in drafts:
            back = self._read_back(copy, sentences) if changed else read
            wrong = [
                word
                for word, labels in wanted.items()
                if not word.is_closed
                and not (word in back and labels.says_the_same(back[word].labels))
            ]
            again = ((word, back[word]) for word in changed if word in back)
            beside = [word for word, own in again if own.shown.overruled_by(own.labels)]
            drafts[copy] = _Faults(wrong, beside)
            # First only the word goes on lines of our own, and then its whole sentence.
            stuck = {word for word in wrong if word in apart or word not in changed}
            apart.update(wrong, *(words for words in sentences if not stuck.isdisjoint(words)))
            if not wrong:
                break
        copy, (wrong, beside) = min(drafts.items(), key=lambda draft: len(draft[1].wrong))
        if beside:
            log.warning(
                "%s: the correction of %r stands in bluejay's cells, beside the old label, which "
                "cannot be replaced safely (%d in all)",
                *(self.file.name, beside[0].form, len(beside)),
            )
        if wrong:
            log.warning(
                "%s: the labels of %r will not read back as they are (%d in all); CoNLL-U "
                "holds them",
                *(self.file.name, wrong[0].form, len(wrong)),
            )
        return copy

    def _removable(
        self, document: Document, changed: Mapping[AnalysedWord, Change]
    ) -> set[AnalysedWord]:
        """By a trial: the words that would lose just what a person took back."""
        if not (meant := {word for word, change in changed.items() if change.removes}):
            return set()
        sentences = [sentence.words for sentence in document.sentences]
        back = self._read_back(document.write(changed, set()), sentences, as_spelled=True)
        return {w for w in meant & back.keys() if changed[w].new.says_the_same(back[w].labels)}

    def _read_back(
        self, copy: bytes, sentences: Sequence[Sequence[AnalysedWord]], as_spelled: bool = False
    ) -> dict[AnalysedWord, Reading]:
        """What the copy has for each of these words, where it still has them."""
        file = TextInMemory(self.file.path, self.file.name, self.file.encoding, data=copy)
        document, rows = replace(self, file=file)._parsed()
        read = readings(token for row in rows for token in row)
        return {
            word: read[other]
            for old, new in zip(sentences, document.sentences, strict=False)
            if len(rows) == len(sentences) and len(old) == len(new.words)
            for word, other in zip(old, new.words, strict=True)
            if word.form == other.form or not as_spelled
        }

    def _parsed(self) -> tuple[Document, list[list[Token]]]:
        """With the tokens of each sentence."""
        document = self.parse(tiers_by_role(self.options.tiers))
        document = document._replace(sentences=(sentences := _with_words(document.sentences)))
        conventions.take_judgements(sentences, self.holds_examples)
        if not self.is_typed:
            return document, list(map(already_split, sentences))
        words = [word for sentence in sentences for word in sentence.words]
        conventions.set_aside_stale(sentences)
        conventions.take_notation(sentences)
        conventions.hand_down(words)
        conventions.part_clitics(sentences)
        cut = splitting_punctuation(sentences, self.options.letters)
        return document, list(map(cut, sentences))


def _with_words(phrases: Sequence[Phrase]) -> list[Phrase]:
    """What belongs to a phrase with no words goes to the next, or at the end to the last."""
    sentences, title, unplaced = list[Phrase](), None, []
    for phrase in phrases:
        for word in phrase.words:
            if not word.form.strip():
                phrase.unplaced += cells_under(word)
        phrase.words = [word for word in phrase.words if word.form.strip()]
        title = title if phrase.title is None else phrase.title
        unplaced += phrase.unplaced
        if phrase.words:
            phrase.title, phrase.unplaced, title, unplaced = title, unplaced, None, []
            sentences.append(phrase)
    for last in sentences[-1:]:
        last.unplaced += unplaced
    return sentences
