"""What the interlinear formats share: each parses its file to a `Document`."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

from bluejay.data import provenance
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import compose
from bluejay.errors import InputError, Option
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.guessing import Opening
from bluejay.io.interlinear.columns import as_xpos, corpus_of
from bluejay.io.interlinear.phrase import (
    AnalysedWord,
    Phrase,
    hand_tags_to_morphemes,
    is_filled,
    one_line,
)
from bluejay.io.interlinear.roles import Wanted, listing
from bluejay.io.interlinear.tokens import Cutter, already_split, splitting_punctuation
from bluejay.io.options import TIER_ROLES, ReadOptions, tiers_by_role
from bluejay.io.raw.scripts import refuse_unsegmented
from bluejay.io.raw.tokenizer import Tokenizer

log = logging.getLogger(__name__)


class NewTag(NamedTuple):
    name: str
    is_guess: bool

    def __str__(self) -> str:
        """As it stands in the tier that we add to a file which cannot otherwise mark a guess."""
        return self.name + "?" * self.is_guess


def read_own_cell(word: AnalysedWord, cell: str) -> None:
    """Take a tag from that tier. One without a question mark is a person's."""
    if cell.endswith("?"):
        word.guess = cell[:-1] if is_filled(cell) else ""
    elif is_filled(cell) and not is_filled(word.tag):
        word.tag = cell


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
    splits_punctuation: ClassVar[bool] = True

    def parse(self, wanted: Wanted) -> Document:
        raise NotImplementedError

    def settled(self, opening: Opening) -> Self:
        document, cut = self._parsed()
        corpus = corpus_of(document.sentences, cut, self.file)
        if not self.options.input_format and self.splits_punctuation:
            refuse_unsegmented(self.file, " ".join(corpus.form[:5000]), self.format)
        if lines := [sentence.line for sentence in document.sentences if sentence.is_misaligned]:
            log.warning(
                "%s, line %d: left out analysis that does not line up with the words (%d in all)",
                *(self.file.name, lines[0], len(lines)),
            )
        chosen = {role: dict.fromkeys(document.chosen.get(role, ())) for role in TIER_ROLES}
        choice = ",".join(f"{role}={name}" for role, names in chosen.items() for name in names)
        if unused := [
            name for name in document.unused if all(name not in n for n in chosen.values())
        ]:
            choice += f" and leaving {listing(unused, 8)}"
        return replace(self, corpus=corpus, choice=choice)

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
        words = [word for sentence in document.sentences for word in sentence.words]
        own = [m.tag for word in words for m in word.analysis()] + [word.tag for word in words]
        spelled = {as_xpos(tag): tag for tag in dict.fromkeys(own)}
        new, clashes = {}, []
        for word, (tag, is_guess) in self._matched(document.sentences, cut, tagged):
            shown = [(as_xpos(m.tag), m.guessed) for m in word.analysis()]
            if is_filled(word.tag):
                clashes += [word.form] * (not is_guess and tag != as_xpos(word.tag))
            elif shown == [(tag, frozenset())] and not is_filled(word.guess):
                continue  # the file shows it already, under the word's only morpheme
            elif any(map(str.isalnum, word.form)) and (not is_guess or tag != as_xpos(word.guess)):
                new[word] = NewTag(spelled.get(tag, tag), is_guess)
        if clashes:
            log.warning(
                "%s: keeping its own tag where the corpus has another, as for %r (%d in all)",
                *(self.file.name, clashes[0], len(clashes)),
            )
        return document.with_tags(new)

    def _parsed(self) -> tuple[Document, Cutter]:
        document = self.parse(tiers_by_role(self.options.tiers))
        sentences, title = [], None
        for sentence in document.sentences:
            sentence.words = [word for word in sentence.words if word.form.strip()]
            title = title if sentence.title is None else sentence.title
            if sentence.words:
                sentence.title, title = title, None
                sentences.append(sentence)
        document = document._replace(sentences=sentences)
        if not self.splits_punctuation:
            return document, already_split
        hand_tags_to_morphemes([word for sentence in sentences for word in sentence.words])
        return document, splitting_punctuation(sentences, self.options.letters)

    def _matched(
        self, sentences: Sequence[Phrase], cut: Cutter, tagged: LayeredText
    ) -> Iterator[tuple[AnalysedWord, NewTag]]:
        """Each word with its tag, where the corpus has its sentence word for word."""
        tags, guessed = provenance.shown_tags(tagged)
        forms = tagged.form.map(compose).tolist()
        starts: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for start, end in pairwise(tagged.offsets.tolist()):
            starts[tuple(forms[start:end])].append(start)
        missing = []
        for sentence in sentences:
            tokens = cut(sentence)
            if not (found := starts[tuple(one_line(token.form) for token in tokens)]):
                missing.append(sentence.line)
                continue
            for at, token in enumerate(tokens, found.popleft()):
                if token.word and tags[at] != BLANK:
                    yield token.word, NewTag(tags[at], bool(guessed[at]))
        if missing and len(missing) == len(sentences):
            raise InputError(f"{self.file.name}: none of its sentences is in the tagged corpus")
        if missing:
            log.warning(
                "%s, line %d: no tags for a sentence whose words the corpus lacks (%d in all)",
                *(self.file.name, missing[0], len(missing)),
            )
