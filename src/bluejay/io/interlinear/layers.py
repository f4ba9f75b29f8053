"""The layered text of the phrases that an interlinear file was parsed to."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from operator import attrgetter

from bluejay.data import as_read, leipzig, morphemes, provenance, universal_tags
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header, Note
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import GAP, LINES, Analysis
from bluejay.data.notes import ANNOTATION_ID, GUID, JUDGEMENT, REF, TITLE, UNPLACED
from bluejay.data.universal_tags import UPOS
from bluejay.io.interlinear import own_cells
from bluejay.io.interlinear.labels import Label, Labels
from bluejay.io.interlinear.own_cells import Reading
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, is_filled, one_line
from bluejay.io.interlinear.tokens import Token
from bluejay.io.misc import times
from bluejay.io.text_file import TextFile
from bluejay.io.words import within_limits

_WORD_CELLS = attrgetter(
    "form", "gloss", "tag", "guess", "lemma", "gloss_is_guess", "morphemes_are_guesses"
)
_MORPH_CELLS = attrgetter(*(field.name for field in fields(Morph)))


def corpus_of(
    phrases: Sequence[Phrase], rows: Sequence[Sequence[Token]], file: TextFile
) -> LayeredText:
    """`rows` has the tokens of each phrase."""
    corpus = LayeredText.from_sentences([[one_line(token.form) for token in row] for row in rows])
    within_limits(corpus, (phrase.line for phrase in phrases), file)
    tokens = [token for row in rows for token in row]
    known, mark = readings(tokens), Reading(Labels(), Labels())
    read = [known[token.word] if token.word else mark for token in tokens]
    labels = Column.of([reading.labels for reading in read])
    whole = {
        "gloss": labels.map(attrgetter("word_gloss")),
        "lemma": labels.map(attrgetter("word_lemma")),
    }
    tags = labels.map(lambda own: as_xpos(own.tag.given.text))
    headers = [
        _header(phrase, row, read[start : start + len(row)])
        for phrase, row, start in zip(phrases, rows, corpus.offsets.tolist(), strict=False)
    ]
    cells = {layer: column.map(lambda own: own.text or BLANK) for layer, column in whole.items()}
    corpus = replace(
        corpus.with_layers(cells),
        headers=headers,
        upos=tags if set(tags.values) <= {*UPOS, BLANK} else corpus.upos,
        xpos=tags,
        guesses={n: cells[n].only(own.test(attrgetter("is_guess"))) for n, own in whole.items()},
        morphemes=labels.map(attrgetter("morphemes")),
        spacing=Column.of([" " * token.space_after for token in tokens]),
        notes=Column.of([own for pair in zip(phrases, rows, strict=True) for own in _notes(*pair)]),
    )
    if any(own.confidence for own in labels.values):  # the least sure line's stands for them all
        sure = labels.map(lambda own: _probability(own.confidence))
        corpus = replace(corpus, confidences=dict.fromkeys((*LINES, "gloss"), sure))
    guesses = labels.map(lambda own: as_xpos(own.tag.text * own.tag.is_guess))
    if guesses.annotated.any():
        universal = guesses.index_in(UPOS) >= 0
        cells = {"upos": guesses.only(universal), "xpos": guesses.only(~universal)}
        source = guesses.map(lambda tag: BLANK if tag == BLANK else provenance.FROM_MODEL)
        corpus = provenance.with_guesses(corpus, cells, sources={"upos": source})
    return provenance.with_morpheme_tags(corpus)


def _probability(confidence: str) -> float | None:
    found = re.fullmatch(r"(100|[0-9]{1,2}) ?%\?", confidence)
    return int(found[1]) / 100 if found else None


def as_xpos(tag: str) -> str:
    return universal_tags.as_xpos(one_line(tag)) if is_filled(tag) else BLANK


def readings(tokens: Iterable[Token]) -> dict[AnalysedWord, Reading]:
    """Most words recur with the same cells, and are worked out once."""
    known, found = dict[object, Reading](), {}
    for token in tokens:
        if word := token.word:
            own = *word.own.items(), *map(_MORPH_CELLS, word.own_morphemes)
            key = token.form, _WORD_CELLS(word), own, *map(_MORPH_CELLS, word.morphemes)
            if key not in known:
                known[key] = own_cells.read(word, _shown(word, _analysis(token)))
            found[word] = known[key]
    return found


def _shown(word: AnalysedWord, analysis: Analysis) -> Labels:
    """What the file's own tiers say."""
    if word.morphemes_are_guesses:
        analysis = morphemes.with_guess((), analysis)
    gloss, lemma, tag, guess = (
        one_line(cell) * is_filled(cell) for cell in (word.gloss, word.lemma, word.tag, word.guess)
    )
    label = Label.of(gloss, word.gloss_is_guess)
    line = one_line(word.line("gloss"))
    with_gaps = "".join(mark + (c if is_filled(c) else GAP) for mark, c in leipzig.cut(line))
    if not gloss and morphemes.plain_line(analysis) not in (line, with_gaps):
        label = Label.of(line, word.morphemes_are_guesses)  # it has other breaks than they have
    return Labels(analysis, label, Label(lemma), Label(tag) if tag else Label.of(guess, True))


def _analysis(token: Token) -> Analysis:
    """Without the punctuation that was split from the word."""
    if not token.word or not token.word.morphemes or not any(map(str.isalnum, token.form)):
        return ()
    before, _, after = token.word.form.partition(token.form)
    if found := list(token.word.analysis()):
        found[0] = found[0]._replace(form=found[0].form.removeprefix(before) or BLANK)
        found[-1] = found[-1]._replace(form=found[-1].form.removesuffix(after) or BLANK)
    return tuple(found)


def _notes(phrase: Phrase, tokens: Sequence[Token]) -> Iterator[tuple[str, ...]]:
    for at, token in enumerate(tokens):
        own = times(None if at else phrase.begin, None if tokens[at + 1 : at + 2] else phrase.end)
        language = token.word.language if token.word else ""
        yield (*own, f"Lang={language}") if language else own


def _header(phrase: Phrase, tokens: Sequence[Token], read: Sequence[Reading]) -> Header:
    text = "".join(one_line(token.form) + " " * token.space_after for token in tokens).rstrip()
    title, original = one_line(phrase.title or ""), one_line(phrase.text)
    unplaced = [
        *phrase.unplaced,
        *_beside_morphemes(tokens, [reading.shown.morphemes for reading in read]),
        *(cell for reading in read for cell in reading.stranded),
    ]
    said = [
        ("text_orig", "" if original == text else original),
        (REF, phrase.ref),
        (GUID, phrase.guid),
        (ANNOTATION_ID, phrase.annotation_id),
        (JUDGEMENT, phrase.judgement),
        *phrase.notes,
        *((UNPLACED + role, cells) for role, cells in unplaced),
    ]
    notes = [Note(TITLE if title else "newdoc", title)] * (phrase.title is not None)
    notes += [Note(key, one_line(value)) for key, value in said if value.strip()]
    header = Header("", text, one_line(phrase.speaker), (*_translations(phrase),))
    labels = [reading.labels.sayings for reading in read]
    notes.append(as_read.note_of([one_line(token.form) for token in tokens], labels, header))
    return header._replace(notes=(*notes,))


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
