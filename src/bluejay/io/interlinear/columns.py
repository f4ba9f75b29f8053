"""Interlinear sentences as a layered text."""

from collections.abc import Sequence
from dataclasses import replace

from bluejay.data import provenance, universal_tags
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header, Note
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import Analysis
from bluejay.data.universal_tags import UPOS
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase, is_filled, one_line
from bluejay.io.interlinear.tokens import Cutter, Token
from bluejay.io.misc import times
from bluejay.io.text_file import TextFile
from bluejay.io.words import within_limits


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
