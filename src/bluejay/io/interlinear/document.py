"""What the interlinear formats share: each parses its file to a `Document`, for a layered text."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import unplaced_in
from bluejay.errors import Option
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.interlinear import conventions
from bluejay.io.interlinear.copying import new_tags
from bluejay.io.interlinear.layers import corpus_of
from bluejay.io.interlinear.lines import cells_under
from bluejay.io.interlinear.own_tags import NewTag, take_own_tags
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase
from bluejay.io.interlinear.roles import Wanted, listing
from bluejay.io.interlinear.tokens import Cutter, already_split, splitting_punctuation
from bluejay.io.options import TIER_ROLES, ReadOptions, tiers_by_role
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.structured import segmented

log = logging.getLogger(__name__)


class Document(NamedTuple):
    sentences: Sequence[Phrase]
    chosen: Mapping[str, Sequence[str]]
    """The names of the tiers that were read, by role."""
    unused: Sequence[str]
    with_tags: Callable[[Mapping[AnalysedWord, NewTag]], bytes] | None = None
    """A copy of the file in which these words have these tags."""


@dataclass(frozen=True)
class InterlinearFile(CorpusFile):
    """A subclass defines `recognizes` and `parse`. The file is parsed once, when it is opened."""

    corpus: LayeredText | None = field(default=None, repr=False, compare=False)
    choice: str = ""

    needs_ids = True
    is_typed: ClassVar[bool] = True
    """False where a program has cut the words, and tied each one to its analysis."""
    holds_examples: ClassVar[bool] = False

    def parse(self, wanted: Wanted) -> Document:
        raise NotImplementedError

    def settled(self, opening: Opening) -> Self:
        document, cut = self._parsed()
        corpus = corpus_of(document.sentences, cut, self.file)
        if not self.options.input_format:
            (corpus,) = segmented([corpus], self.file, self.format)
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

    def copy_with_tags(self, tagged: LayeredText) -> bytes:
        document, cut = self._parsed()
        assert document.with_tags is not None
        return document.with_tags(new_tags(document.sentences, cut, tagged, self.file.name))

    def _parsed(self) -> tuple[Document, Cutter]:
        document = self.parse(tiers_by_role(self.options.tiers))
        document = document._replace(sentences=(sentences := _with_words(document.sentences)))
        conventions.take_judgements(sentences, self.holds_examples)
        if not self.is_typed:
            return document, already_split
        words = [word for sentence in sentences for word in sentence.words]
        conventions.set_aside_stale(sentences)
        conventions.take_notation(sentences)
        conventions.hand_down(words)
        conventions.part_clitics(sentences)
        take_own_tags(words)
        return document, splitting_punctuation(sentences, self.options.letters)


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
