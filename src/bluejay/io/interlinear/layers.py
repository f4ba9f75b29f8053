"""The layered text of the phrases that an interlinear file was parsed to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from operator import attrgetter

import numpy as np

from bluejay.data import leipzig, morphemes, provenance, universal_tags
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header, Note
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import Analysis
from bluejay.data.notes import JUDGEMENT, UNPLACED
from bluejay.data.universal_tags import UPOS
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, is_filled, one_line
from bluejay.io.interlinear.tokens import Cutter, Token
from bluejay.io.misc import times
from bluejay.io.text_file import TextFile
from bluejay.io.words import within_limits

_WORD_CELLS = attrgetter("form", "gloss", "gloss_is_guess", "morphemes_are_guesses")
_MORPH_CELLS = attrgetter(*(field.name for field in fields(Morph)))


def corpus_of(phrases: Sequence[Phrase], cut: Cutter, file: TextFile) -> LayeredText:
    rows = list(map(cut, phrases))
    corpus = LayeredText.from_sentences([[one_line(token.form) for token in row] for row in rows])
    within_limits(corpus, (phrase.line for phrase in phrases), file)
    tokens, mark = [token for row in rows for token in row], AnalysedWord("")
    words = [token.word or mark for token in tokens]
    tags = Column.of([word.tag for word in words]).map(as_xpos)
    described = _described(tokens, words)
    glosses, guessed, analyses = zip(*described, strict=True) if words else ((), (), ())
    lemmas = Column.of(list(map(_lemma, words, analyses)))
    unapproved = np.array([word.morphemes_are_guesses for word in words], bool)
    headers = [
        _header(phrase, row, analyses[start : start + len(row)])
        for phrase, row, start in zip(phrases, rows, corpus.offsets.tolist(), strict=False)
    ]
    corpus = replace(
        corpus,
        headers=headers,
        lemma=lemmas,
        upos=tags if set(tags.values) <= {*UPOS, BLANK} else corpus.upos,
        xpos=tags,
        gloss=Column.of(glosses),
        guesses={"gloss": Column.of(guessed), "lemma": lemmas.only(unapproved)},
        morphemes=Column.of(analyses),
        spacing=Column.of([" " * token.space_after for token in tokens]),
        notes=Column.of([own for pair in zip(phrases, rows, strict=True) for own in _notes(*pair)]),
    )
    guesses = Column.of(["" if is_filled(word.tag) else word.guess for word in words]).map(as_xpos)
    if guesses.annotated.any():
        universal = guesses.index_in(UPOS) >= 0
        cells = {"upos": guesses.only(universal), "xpos": guesses.only(~universal)}
        source = guesses.map(lambda tag: BLANK if tag == BLANK else provenance.FROM_MODEL)
        corpus = provenance.with_guesses(corpus, cells, sources={"upos": source})
    return provenance.with_morpheme_tags(corpus)


def as_xpos(tag: str) -> str:
    return universal_tags.as_xpos(one_line(tag)) if is_filled(tag) else BLANK


def _described(
    tokens: Sequence[Token], words: Sequence[AnalysedWord]
) -> Iterator[tuple[str, str, Analysis]]:
    """Most words recur with the same cells, and are worked out once."""
    known: dict[object, tuple[str, str, Analysis]] = {}
    for token, word in zip(tokens, words, strict=True):
        key = token.form, _WORD_CELLS(word), *map(_MORPH_CELLS, word.morphemes)
        if key not in known:
            known[key] = *_gloss(word), _analysis(token)
        yield known[key]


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


def _lemma(word: AnalysedWord, analysis: Analysis) -> str:
    return one_line(word.lemma) if is_filled(word.lemma) else morphemes.lemma_of(analysis)


def _notes(phrase: Phrase, tokens: Sequence[Token]) -> Iterator[tuple[str, ...]]:
    for at, token in enumerate(tokens):
        own = times(None if at else phrase.begin, None if tokens[at + 1 : at + 2] else phrase.end)
        language = token.word.language if token.word else ""
        yield (*own, f"Lang={language}") if language else own


def _header(phrase: Phrase, tokens: Sequence[Token], analyses: Sequence[Analysis]) -> Header:
    text = "".join(one_line(token.form) + " " * token.space_after for token in tokens).rstrip()
    title, original = one_line(phrase.title or ""), one_line(phrase.text)
    unplaced = [*phrase.unplaced, *_beside_morphemes(tokens, analyses)]
    said = [
        ("text_orig", "" if original == text else original),
        ("ref", phrase.ref),
        (JUDGEMENT, phrase.judgement),
        *phrase.notes,
        *((UNPLACED + {"own_cell": "tag"}.get(role, role), cells) for role, cells in unplaced),
    ]
    notes = [Note("newdoc id" if title else "newdoc", title)] * (phrase.title is not None)
    notes += [Note(key, one_line(value)) for key, value in said if value.strip()]
    return Header("", text, one_line(phrase.speaker), (*_translations(phrase),), notes=(*notes,))


def _translations(phrase: Phrase) -> Iterator[tuple[str, str]]:
    """A second one in a language is numbered, as in `en-2`."""
    counts = Counter[str]()
    for name, text in phrase.translations:
        if text.strip():
            counts[name] += 1
            yield name if counts[name] == 1 else f"{name}-{counts[name]}", one_line(text)


def _beside_morphemes(
    tokens: Sequence[Token], analyses: Sequence[Analysis]
) -> Iterator[tuple[str, str]]:
    """Cells with other breaks than their morphemes have, which no layer holds."""
    for token, analysis in zip(tokens, analyses, strict=True):
        if token.word is None or len(analysis) <= len(token.word.morphemes):
            continue
        for role in ("tag", "gloss")[: 1 + is_filled(token.word.gloss)]:
            placed = "".join(getattr(morpheme, role) for morpheme in analysis)
            for cell in (getattr(morph, role) for morph in token.word.morphemes):
                parts = (one_line(part.strip(leipzig.BOUNDARIES)) for _, part in leipzig.cut(cell))
                if cell != token.word.gloss and any(
                    is_filled(p) and p not in placed for p in parts
                ):
                    yield role, cell
