"""What the interlinear formats share: each parses its file to a `Document`, for a layered text."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

from bluejay.data import provenance, universal_tags
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header, Note
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import Analysis
from bluejay.data.spelling import compose
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError, Option
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.interlinear.phrase import (
    AnalysedWord,
    Phrase,
    hand_tags_to_morphemes,
    is_filled,
    one_line,
)
from bluejay.io.interlinear.roles import Wanted, listing
from bluejay.io.interlinear.tokens import Cutter, Token, already_split, splitting_punctuation
from bluejay.io.misc import times
from bluejay.io.options import TIER_ROLES, ReadOptions, tiers_by_role
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.structured import refuse_unsegmented
from bluejay.io.text_file import TextFile
from bluejay.io.words import within_limits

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


def corpus_of(phrases: Sequence[Phrase], cut: Cutter, file: TextFile) -> LayeredText:
    rows = list(map(cut, phrases))
    corpus = LayeredText.from_sentences([[one_line(token.form) for token in row] for row in rows])
    within_limits(corpus, (phrase.line for phrase in phrases), file)
    tokens, mark = [token for row in rows for token in row], AnalysedWord("")
    words = [token.word or mark for token in tokens]
    tags = Column.of([word.tag for word in words]).map(as_xpos)
    glosses, guessed = zip(*map(_gloss, words), strict=True) if words else ((), ())
    corpus = replace(
        corpus,
        headers=list(map(_header, phrases, rows)),
        upos=tags if set(tags.values) <= {*UPOS, BLANK} else corpus.upos,
        xpos=tags,
        gloss=Column.of(glosses),
        guesses={"gloss": Column.of(guessed)},
        morphemes=Column.of(list(map(_analysis, tokens))),
        spacing=Column.of([" " * token.space_after for token in tokens]),
        notes=Column.of([
            times(phrase.begin if at == 0 else None, phrase.end if at == len(row) - 1 else None)
            for phrase, row in zip(phrases, rows, strict=True)
            for at in range(len(row))
        ]),
    )  # fmt: skip
    guesses = Column.of(["" if is_filled(word.tag) else word.guess for word in words]).map(as_xpos)
    if guesses.annotated.any():
        universal = guesses.index_in(UPOS) >= 0
        cells = {"upos": guesses.only(universal), "xpos": guesses.only(~universal)}
        source = guesses.map(lambda tag: BLANK if tag == BLANK else provenance.FROM_MODEL)
        corpus = provenance.with_guesses(corpus, cells, sources={"upos": source})
    return provenance.with_morpheme_tags(corpus)


def as_xpos(tag: str) -> str:
    return universal_tags.as_xpos(one_line(tag)) if is_filled(tag) else BLANK


def _gloss(word: AnalysedWord) -> tuple[str, str]:
    """Its own, or else that of its morphemes; and the same again if that is a guess."""
    own = is_filled(word.gloss)
    gloss = one_line(word.gloss if own else word.line("gloss")) or BLANK
    return gloss, gloss if (word.gloss_is_guess if own else word.morphemes_are_guesses) else BLANK


def _analysis(token: Token) -> Analysis:
    """Without the punctuation that was split from the word."""
    if not token.word or not token.word.morphemes or not any(map(str.isalnum, token.form)):
        return ()
    before, _, after = token.word.form.partition(token.form)
    if found := list(token.word.analysis()):
        found[0] = found[0]._replace(form=found[0].form.removeprefix(before) or BLANK)
        found[-1] = found[-1]._replace(form=found[-1].form.removesuffix(after) or BLANK)
    return tuple(found)


def _header(phrase: Phrase, tokens: Sequence[Token]) -> Header:
    text = "".join(one_line(token.form) + " " * token.space_after for token in tokens).rstrip()
    title, original = one_line(phrase.title or ""), one_line(phrase.text)
    notes = [Note("newdoc id" if title else "newdoc", title)] * (phrase.title is not None)
    notes += [Note("text_orig", original)] * (original not in ("", text))
    notes += [Note("ref", one_line(phrase.ref))] * bool(phrase.ref.strip())
    translations = tuple((k, one_line(v)) for k, v in phrase.translations.items() if v.strip())
    return Header("", text, one_line(phrase.speaker), translations, notes=tuple(notes))
