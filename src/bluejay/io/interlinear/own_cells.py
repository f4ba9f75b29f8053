"""The cells that we add to a file, and the record that tells our guesses from a person's edits.

A guessed tag ends in `?`, and so does the confidence under a guessed analysis. The record has a
checksum of each guessed cell, so a cell that was edited is a person's even if the `?` is left.
It also has one of each of the file's own labels that a correction in our cells stands in for.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from bluejay.data import leipzig, morphemes
from bluejay.data.as_read import checksum
from bluejay.data.column import BLANK
from bluejay.data.matching import matched_words
from bluejay.data.morphemes import FIELDS, Analysis, Field, Guessable, Morpheme
from bluejay.io.interlinear.labels import PARTS, Label, Labels, beyond, merged
from bluejay.io.interlinear.phrase import AnalysedWord, is_filled, one_line

NAMES = {
    "form": "bluejay-morphemes",
    "gloss": "bluejay-glosses",
    "tag": "bluejay-morpheme-tags",
    "headword": "bluejay-headwords",
    "homograph": "bluejay-homographs",
    "word_gloss": "bluejay-word-glosses",
    "lemma": "bluejay-lemmas",
    "word_tag": "bluejay-tags",
    "confidence": "bluejay-confidence",
}
"""By key in `AnalysedWord.own`: the name of our ELAN tier, CLDF column or FLEx item."""
RECORD = "bluejay-record"
CHECKS, GUESSED = "checks", "guessed"
"""More keys: a word's part of the record, and the keys of the cells that FLEx's status marks."""
_PART = "part:"
"""Before the confidence of a word that also has cells of a person's."""
_ENDS_LIKE_A_GUESS = re.compile(r"\?!*$")
_SIZE, _MOST_JOINED = "size", 8
"""The check of a word's number of morphemes, and how many fewer a person may have left it."""
_ROLES = {"form": "morphemes", "word_gloss": "gloss", "word_tag": "tag", "headword": "lemma"}

_IsGuess: TypeAlias = Callable[[str, str], bool]
"""Whether the record has a cell, given its key and spelling."""


class Reading(NamedTuple):
    shown: Labels
    """What the file's own tiers have."""
    labels: Labels
    stranded: Sequence[tuple[str, str]] = ()
    """A person's cells on our tiers that contradict the file's own, each after its role."""


@lru_cache(maxsize=1 << 14)
def own_cells(new: Labels, shown: Labels, added: Labels | None = None) -> Mapping[str, str]:
    """For a word with these new labels, of which the file's own tiers will show some."""
    added = beyond(new, shown) if added is None else added
    cells = lines_of(added) | {"word_tag": marked_tag(added.tag)}
    if new.has_guessed_analysis:
        cells["confidence"] = _PART * bool(lines_of(new.given)) + (new.confidence or "guess?")
    checks = [_check("file", *line) for line in _guessed_lines(shown)]
    checks += (_check("corrected", part, shown.said(part)) for part in shown.overruled_by(new))
    for place, labels in ("file", shown), ("own", added):
        guessed = _guesses(labels)
        checks += (_check(place, *cell) for cell in guessed)
    return {key: cell for key, cell in (cells | {CHECKS: "".join(checks)}).items() if cell}


def lines_of(labels: Labels) -> dict[str, str]:
    """Each line of its morphemes as one cell, such as `ka-lota`, and its gloss and lemma."""
    lines: dict[str, str] = {field: morphemes.line(labels.morphemes, field) for field in FIELDS}
    lines |= {"word_gloss": labels.gloss.text, "lemma": labels.lemma.text}
    return {key: line for key, line in lines.items() if line not in ("", BLANK)}


def marked_tag(tag: Label) -> str:
    """A guess ends in `?`. A name that ends so itself is closed with `!`."""
    return tag.text + "!" * bool(_ENDS_LIKE_A_GUESS.search(tag.text)) + "?" * tag.is_guess


def record_of(words: Sequence[AnalysedWord], cells: Sequence[Mapping[str, str]]) -> str:
    """It names every word, so that the checks can follow them when the text is changed."""
    if not any(CHECKS in own for own in cells):
        return ""
    forms = (re.sub(r"[\s:]", "", word.form) or BLANK for word in words)
    pairs = zip(forms, cells, strict=True)
    return " ".join(f"{form}:{own[CHECKS]}" if CHECKS in own else form for form, own in pairs)


def recorded_words(record: str) -> list[AnalysedWord]:
    parts = (entry.partition(":") for entry in record.split())
    return [AnalysedWord(form, own={CHECKS: checks} if checks else {}) for form, _, checks in parts]


def follow(old: Sequence[AnalysedWord], words: Sequence[AnalysedWord]) -> list[AnalysedWord]:
    """Hand our cells from the words that we wrote to today's. Returns the words that are gone."""
    found = matched_words([w.form for w in words], [w.form for w in old]) if old else {}
    taken = set(found.values())
    gone = [word for at, word in enumerate(old) if at not in taken]
    # The guesses on the file's own lines may still stand under a word that was typed anew.
    spare = "".join(word.own.get(CHECKS, "") for word in gone)
    for at, word in enumerate(words):
        if at in found:
            word.own |= old[found[at]].own
            word.own_morphemes = old[found[at]].own_morphemes or word.own_morphemes
        elif spare:
            word.own[CHECKS] = spare
    return gone


def given_cells(words: Iterable[AnalysedWord]) -> list[tuple[str, str]]:
    """What a person put into our cells of these words, by role."""
    found: dict[str, list[str]] = {}
    for reading in (read(word, Labels()) for word in words):
        for role, cell in (*_by_role(reading.labels.given), *reading.stranded):
            found.setdefault(role, []).append(cell)
    return [(role, " ".join(cells)) for role, cells in found.items()]


def read(word: AnalysedWord, shown: Labels) -> Reading:
    """The labels of a word whose file's own tiers show these."""
    if not (word.own or word.own_morphemes):
        return Reading(shown, shown)
    own = {key: one_line(cell) for key, cell in word.own.items()}
    checks, marked = set(re.findall("...", own.get(CHECKS, ""))), own.get(GUESSED, "").split()
    confidence = own.get("confidence", "")
    is_open = confidence.endswith("?")
    is_confirmed = is_filled(confidence) and not is_open
    # With the record gone, only the `?` is left to go by.
    is_lost = is_open and not (checks or marked or confidence.startswith(_PART))

    def is_ours(key: str, cell: str) -> bool:
        if key == "word_tag":
            return own[key].endswith("?") and (not checks or _check("own", key, cell) in checks)
        is_recorded = is_lost or key in marked or _check("own", key, cell) in checks
        return is_recorded and not is_confirmed

    def is_shown_guess(key: str, cell: str) -> bool:
        return (is_lost and key != "word_tag") or _check("file", key, cell) in checks

    added, misfits = _added(own, word, shown.morphemes)
    added = _with_guesses(added, is_ours)
    if checks or is_lost:
        shown = _with_guesses(shown, is_shown_guess)
        shown = shown if is_lost else _with_stale_lines(word, shown, is_shown_guess)
    said = zip(PARTS, shown.sayings, strict=True)
    standing = [part for part, label in said if _check("corrected", part, label) not in checks]
    first = merged(added.given.without(standing), shown) if len(standing) < len(PARTS) else shown
    labels = merged(first, added)._replace(confidence=confidence.removeprefix(_PART) * is_open)
    if is_confirmed:
        gloss, lemma = Label(labels.gloss.text), Label(labels.lemma.text)
        labels = Labels(morphemes.accepted(labels.morphemes), gloss, lemma, labels.tag)
    stranded = _by_role(beyond(added.given, labels))
    for field, line in misfits.items():
        odd = _with_guesses(Labels(_analysis({field: line})), is_ours)
        stranded += _by_role(odd.given)
    return Reading(shown, labels, stranded)


def _with_stale_lines(word: AnalysedWord, shown: Labels, is_guess: _IsGuess) -> Labels:
    """A line of ours that no longer fits the breaks is read as the word's gloss or tag."""
    is_cut_anew = bool(_former_size(shown.morphemes, is_guess))
    gloss, tag = (
        Label(label.text, True) if is_loose and is_guess(f"{cell} line", label.text) else label
        for cell, label, is_loose in (
            ("gloss", shown.gloss, is_cut_anew or not is_filled(word.gloss)),
            ("tag", shown.tag, is_cut_anew),
        )
    )
    return shown._replace(gloss=gloss, tag=tag)


def _added(
    own: Mapping[str, str], word: AnalysedWord, shown: Analysis
) -> tuple[Labels, dict[Field, str]]:
    """What our cells say, and the lines among them that have another number of morphemes."""
    lines = {field: own[field] for field in FIELDS if is_filled(own.get(field, ""))}
    sizes = {field: len(_analysis({field: line})) for field, line in lines.items()}
    size = sizes.get("form") or len(shown) or next(iter(sizes.values()), 0)
    misfits = {field: lines.pop(field) for field in sizes if sizes[field] != size}
    analysis = AnalysedWord("", morphemes=word.own_morphemes).analysis() or _analysis(lines)
    tag = own["word_tag"].removesuffix("?") if is_filled(own.get("word_tag", "")) else ""
    tag = tag.removesuffix("!") if _ENDS_LIKE_A_GUESS.search(tag) else tag
    gloss, lemma = (own.get(key, "") for key in ("word_gloss", "lemma"))
    labels = Label(gloss * is_filled(gloss)), Label(lemma * is_filled(lemma)), Label(tag)
    return Labels(analysis, *labels), misfits


def _analysis(lines: Mapping[Field, str]) -> Analysis:
    """The inverse of `lines_of`, for lines that have the same number of morphemes."""
    opening, forms, closing = leipzig.edges(lines.get("form", ""))
    cut = {field: leipzig.cut(forms if field == "form" else line) for field, line in lines.items()}
    found = []
    for row in zip(*cut.values(), strict=True):
        cells = {f: cell for f, (_, cell) in zip(cut, row, strict=True) if is_filled(cell)}
        form, gloss, tag, *entry = (cells.get(field, BLANK) for field in FIELDS)
        kind = morphemes.bound_kind(opening, closing) if len(cut.get("form", ())) == 1 else None
        found.append(Morpheme(form, gloss, tag, kind, row[0][0] or opening, frozenset(), *entry))
    if closing:
        found[-1] = found[-1]._replace(closing=closing)
    return morphemes.with_kinds(tuple(found))


def _by_role(labels: Labels) -> list[tuple[str, str]]:
    lines = lines_of(labels) | ({"word_tag": labels.tag.text} if labels.tag.text else {})
    return [(_ROLES.get(key, key), line) for key, line in lines.items()]


def _guesses(labels: Labels) -> list[tuple[str, str]]:
    """The key and the recorded spelling of each guessed cell."""
    found: list[tuple[str, str]] = [
        (cell, _spelled(labels.morphemes, at, cell))
        for at, morpheme in enumerate(labels.morphemes)
        for cell in sorted(morpheme.guessed & morpheme.filled)
    ]
    found += [(_SIZE, str(len(labels.morphemes)))] * bool(found)
    whole = ("word_gloss", labels.gloss), ("lemma", labels.lemma), ("word_tag", labels.tag)
    return found + [(key, _unspaced(label.text)) for key, label in whole if label.is_guess]


def _guessed_lines(shown: Labels) -> Iterator[tuple[str, str]]:
    """For `_with_stale_lines`. A person's label of the word may be spelled like such a line."""
    given = morphemes.given_part(shown.morphemes)
    for cell, label in (("gloss", shown.gloss), ("tag", shown.tag)):
        own, line = (morphemes.plain_line(one, cell) for one in (given, shown.morphemes))  # type: ignore[arg-type]
        if own == BLANK != line and not label.is_given:
            yield f"{cell} line", line


def _with_guesses(labels: Labels, is_guess: _IsGuess) -> Labels:
    """The inverse of `_guesses`."""
    analysis = labels.morphemes
    rounds: tuple[set[Guessable], ...] = ({"gloss", "tag", "headword"}, {"form"})
    if size := _former_size(analysis, is_guess):
        analysis, rounds = _with_untouched_lines(analysis, rounds[0], size, is_guess), ()
    for cells in rounds:
        found = (
            {cell for cell in m.filled & cells if is_guess(cell, _spelled(analysis, at, cell))}
            for at, m in enumerate(analysis)
        )
        pairs = zip(analysis, found, strict=True)
        analysis = tuple(m._replace(guessed=m.guessed | more) for m, more in pairs)
    whole = ("word_gloss", labels.gloss), ("lemma", labels.lemma), ("word_tag", labels.tag)
    gloss, lemma, tag = (
        Label(text, bool(text) and is_guess(key, _unspaced(text))) for key, (text, _) in whole
    )
    return Labels(analysis, gloss, lemma, tag)


def _former_size(analysis: Analysis, is_guess: _IsGuess) -> int:
    """How many morphemes we gave a word that a person has cut into more or fewer. Otherwise 0."""
    if not analysis or is_guess(_SIZE, str(len(analysis))):
        return 0
    sizes = range(1, len(analysis) + _MOST_JOINED)
    return next((size for size in sizes if is_guess(_SIZE, str(size))), 0)


def _with_untouched_lines(
    analysis: Analysis, lines: Iterable[Guessable], size: int, is_guess: _IsGuess
) -> Analysis:
    """In a word that was cut anew, cells have moved. A line with a new one is all a person's."""

    def is_ours(morpheme: Morpheme, cell: Guessable) -> bool:
        places = (_spelled((morpheme,) * size, at, cell) for at in range(size))
        is_line = is_guess(f"{cell} line", getattr(morpheme, cell))
        return is_line or any(is_guess(cell, spelling) for spelling in places)

    for cell in lines:
        if all(is_ours(m, cell) for m in analysis if cell in m.filled):
            analysis = tuple(m._replace(guessed=m.guessed | {cell} & m.filled) for m in analysis)
    return analysis


def _spelled(analysis: Analysis, at: int, cell: Guessable) -> str:
    """A break's check covers a person's cells: whoever corrects one has accepted the breaks."""
    morpheme = analysis[at]
    if cell != "form":
        return f"{at} {getattr(morpheme, cell)} {morpheme.homograph * (cell == 'headword')}"
    given = (getattr(m, c) for m in analysis for c in sorted(m.filled - m.guessed - {"form"}))
    return " ".join([str(at), morphemes.plain_line(analysis, "form"), *given])


def _unspaced(label: str) -> str:
    """A tag may have `_` for a space."""
    return "_".join(one_line(label).split())


def _check(place: str, key: str, cell: str) -> str:
    return checksum(f"{place} {key} {cell}")
