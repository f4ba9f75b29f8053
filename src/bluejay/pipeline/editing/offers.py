"""What is offered for the word that a person is glossing, and what their typing makes of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import regex

from bluejay.data import leipzig
from bluejay.data.column import BLANK
from bluejay.data.likely_meanings import LikelyMeaning
from bluejay.data.morphemes import (
    GAP,
    Analysis,
    Guessable,
    Morpheme,
    is_glossed,
    line,
    plain_line,
    with_guess,
)
from bluejay.data.spelling import fold_case
from bluejay.pipeline.editing.analysing import WORD_GLOSS, WordAnalysis, agree, cut_line
from bluejay.pipeline.editing.glossary import Glossary
from bluejay.pipeline.editing.sentence import EditedWord

MOST_OFFERS = 7
EARLY_OF_ONE_CUT = 2
"""More guesses with the same breaks wait until the other breaks have had their turn."""
_FORM, _GLOSS = frozenset[Guessable](["form"]), frozenset[Guessable](["gloss"])
_SPACED_MARK = regex.compile(r"\s*(?<!\\)([-=~])(?:\s+[-=~])?\s*")
_INNER_MARK = regex.compile(r"\w[-=]\w")
_TRANSLATED = regex.compile(r"[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)?")


class Place(NamedTuple):
    """A cell of a word. The forms of all its morphemes are typed as one."""

    line: str
    at: int = 0


class Offer(NamedTuple):
    analysis: WordAnalysis
    """The word as it would be with it."""
    source: str
    """Such as "yours", "lexicon", "translation", "spelling" or "guess". The page shows it."""
    uses: int = 0
    probability: float | None = None


@dataclass(frozen=True)
class Offering:
    word: EditedWord
    glossary: Glossary
    translation: str = ""
    meanings: Sequence[LikelyMeaning] = ()

    def first(self) -> WordAnalysis:
        """What the word shows: the guess, unless the person has always analysed it otherwise.

        One that nothing is known of is a single morpheme.
        """
        found = WordAnalysis.of(self.word)
        own = found.given
        earlier = [
            other
            for other, _ in self.glossary.analyses(self.word.form)
            if agree(own, other) and (is_glossed(other.morphemes) or not found.morphemes)
        ]
        is_open = not is_glossed(own.morphemes)
        if is_open and earlier and self._name(found) not in map(self._name, earlier):
            gloss = earlier[0].gloss if own.gloss == BLANK else own.gloss
            morphemes = with_guess(own.morphemes, earlier[0].morphemes)
            found = WordAnalysis(morphemes, gloss, gloss != own.gloss)
        return found if found.morphemes else self._guessed(found, self._whole())

    def with_typed(self, shown: WordAnalysis, place: Place, text: str) -> WordAnalysis:
        """What is typed is the person's, and so are the breaks then. `?` empties a cell."""
        if place.line == WORD_GLOSS:
            return WordAnalysis(shown.morphemes, _cell(text))
        if place.line == "form":
            cut = () if _cell(text) == BLANK else cut_line(_SPACED_MARK.sub(r"\1", text))
            return _following(shown, self._recut(shown.morphemes, cut))
        found = list(shown.morphemes)
        text = leipzig.edges(text)[1] if found[1:] else text
        cells = [cell for _, cell in leipzig.cut(text)]
        fits = place.at + len(cells) <= len(found)
        for at, cell in enumerate(cells if fits else [text], place.at):
            found[at] = self._with_cell(found, at, place.line, _cell(cell))
        return _following(shown, _with_breaks(found))

    def offers(self, shown: WordAnalysis, place: Place, text: str) -> list[Offer]:
        """Those for one cell that start as the text does, the best first."""
        if place.line == "form":
            return self._analyses(shown, text)
        start, found = self.glossary.key(text), dict[object, Offer]()
        for offer in self._labels(shown, place, start):
            entry = _entry(offer.analysis, place)
            fits = self.glossary.key(_text_at(offer.analysis, place)).startswith(start)
            if fits and (text or entry != _entry(shown, place)):
                found.setdefault(entry, offer)
            if len(found) == MOST_OFFERS:
                break
        return list(found.values())

    def _analyses(self, shown: WordAnalysis, text: str) -> list[Offer]:
        """One that only has blanks where a better one has glosses is left out."""
        start = self.glossary.key(text)
        taken = [] if text else [self._name(shown)]
        early, late, cuts = list[Offer](), list[Offer](), Counter[str]()
        completed = list(self._spelled_analyses(shown, text))
        for offer in (*self._known_analyses(shown), *completed):
            cut, glosses = self._name(offer.analysis)
            is_weaker = any(
                cut == other and all(g in (BLANK, o) for g, o in zip(glosses, others, strict=False))
                for other, others in taken
            )
            if (cut.startswith(start) or offer in completed) and not is_weaker:
                taken.append((cut, glosses))
                cuts[cut] += 1
                is_late = offer.source == "guess" and cuts[cut] > EARLY_OF_ONE_CUT
                (late if is_late else early).append(offer)
        return [*early, *late][:MOST_OFFERS]

    def _known_analyses(self, shown: WordAnalysis) -> Iterator[Offer]:
        guesses = [
            Offer(self._instead(morphemes, gloss), "guess", probability=probability)
            for morphemes, gloss, probability in self.word.alternatives
        ]
        chances = {self._name(offer.analysis): offer.probability or 0 for offer in guesses}
        earlier = [
            Offer(self._instead(found.morphemes, found.gloss), "yours", uses)
            for found, uses in self.glossary.analyses(self.word.form)
            if found.morphemes
        ]
        yield from sorted(earlier, key=lambda offer: -chances.get(self._name(offer.analysis), 0))
        if _INNER_MARK.search(self._whole()):
            cut = self._recut(shown.morphemes, cut_line(self._whole()))
            yield Offer(_following(shown, _with_guessed_breaks(cut)), "spelling")
        yield from guesses[:EARLY_OF_ONE_CUT]
        for sense, uses in self.glossary.senses(self.word.form):
            yield Offer(self._instead((sense,), BLANK), "yours" if uses else "lexicon", uses)
        yield Offer(self._guessed(shown, self._whole()), "guess")
        yield from guesses[EARLY_OF_ONE_CUT:]

    def _spelled_analyses(self, shown: WordAnalysis, text: str) -> Iterator[Offer]:
        """After `ka-`, or before `-ni`, comes the rest of the word."""
        word, (opening, _, closing) = self._whole(), leipzig.edges(text)
        letters = regex.sub(r"[-=~\s]", "", text)
        if closing and not opening and (rest := word.removeprefix(letters)) not in ("", word):
            yield Offer(self._guessed(shown, text + rest), "spelling")
        if opening and not closing and (rest := word.removesuffix(letters)):
            yield Offer(self._guessed(shown, rest + text), "spelling")

    def _labels(self, shown: WordAnalysis, place: Place, start: str) -> Iterator[Offer]:
        def labelled(label: str, source: str, uses: int = 0) -> Offer:
            typed = label if place.line == WORD_GLOSS else leipzig.joined([("", label)])
            return Offer(self.with_typed(shown, place, typed), source, uses)

        glossary, morphemes, form = self.glossary, shown.morphemes, self.word.form
        if place.line == WORD_GLOSS:
            earlier = ((found.gloss, uses) for found, uses in glossary.analyses(form))
            yield from (labelled(gloss, "yours", n) for gloss, n in earlier if gloss != BLANK)
            yield from (labelled(gloss, "lexicon") for gloss in glossary.lexicon.glosses_of(form))
            if is_glossed(morphemes):
                yield labelled(plain_line(morphemes), "morphemes")
        else:
            for sense, uses in self._senses(morphemes, place.at):
                source = "yours" if uses else "lexicon"
                if place.line == "gloss":
                    yield Offer(_with_sense(shown, place.at, sense), source, uses)
                elif place.line in sense.filled:
                    yield labelled(getattr(sense, place.line), source, uses)
        if place.line == "gloss":
            if (whole := WordAnalysis.of(self.word).given.own_gloss) != BLANK:
                yield from (labelled(part, "word's gloss") for _, part in leipzig.cut(whole))
            for morpheme in (m for other in self.word.alternatives for m in other.morphemes):
                if morpheme.form == morphemes[place.at].form and morpheme.gloss != BLANK:
                    yield labelled(morpheme.gloss, "guess")
        is_stem = place.line == "gloss" and morphemes[place.at].kind in ("stem", None)
        if is_stem or place.line == WORD_GLOSS:
            yield from (labelled(meaning.text, "likely meaning") for meaning in self.meanings)
        if start and place.line in ("gloss", WORD_GLOSS):
            for at, label in enumerate(_TRANSLATED.findall(self.translation)):
                if glossary.key(label).startswith(start) and len(label) > len(start) + 1:
                    yield labelled(label if at else label.lower(), "translation")
        if start or place.line == "tag":
            for label, uses in glossary.labels(place.line, start):
                yield labelled(label, "yours" if uses else "lexicon", uses)

    def _whole(self) -> str:
        """The word, without the capital that begins a sentence."""
        form = self.word.form
        is_capital_by_place = self.word.id == "1" and form.istitle()
        return fold_case(form, self.glossary.lexicon.casing) if is_capital_by_place else form

    def _guessed(self, shown: WordAnalysis, breaks: str) -> WordAnalysis:
        """With other breaks, which are not yet the person's."""
        is_whole = breaks == self._whole()
        cut = (Morpheme(breaks),) if is_whole else cut_line(_SPACED_MARK.sub(r"\1", breaks))
        found = self._recut(shown.morphemes, cut)
        return _following(shown, _with_guessed_breaks(found))

    def _instead(self, morphemes: Analysis, gloss: str) -> WordAnalysis:
        """Another analysis as a guess. A morpheme that stays keeps what the person gave it."""
        own = WordAnalysis.of(self.word).given
        kept = {(m.form, m.gloss): (m,) for m in own.morphemes}
        cells = (
            with_guess(kept.get((m.form, m.gloss), ()), (m,))[0]._replace(
                boundary=m.boundary, closing=m.closing
            )
            for m in morphemes
        )
        is_kept = own.own_gloss != BLANK
        return WordAnalysis(tuple(cells), own.gloss if is_kept else gloss, not is_kept)

    def _recut(self, old: Analysis, cut: Analysis) -> Analysis:
        """The morphemes that stay keep a person's cells, and the other cells get a guess."""

        def keys(analysis: Analysis) -> list[str]:
            return [self.glossary.key(m.form) for m in analysis]

        known = [old, *(other.morphemes for other in self.word.alternatives)]
        known += [found.morphemes for found, _ in self.glossary.analyses(self.word.form)]
        forms, found = keys(cut), []
        same_cuts = [analysis for analysis in known if keys(analysis) == forms]
        for at, stays in enumerate(_staying(old, keys(old), forms)):
            own = stays.only(stays.filled - stays.guessed) if stays else cut[at]
            guesses = [analysis[at] for analysis in same_cuts] + [stays] * bool(stays)
            guesses += [sense for sense, _ in self._senses(cut, at)]
            fitting = (
                m for m in guesses if m and m.gloss != BLANK and own.gloss in (BLANK, m.gloss)
            )
            guess, cells = next(fitting, own), own.filled | _FORM
            found.append(
                own.only(cells, guess)._replace(
                    form=cut[at].form,
                    kind=same_cuts[0][at].kind if same_cuts else None,
                    boundary=cut[at].boundary,
                    closing=cut[at].closing,
                    guessed=guess.filled - cells,
                )
            )
        return tuple(found)

    def _senses(self, morphemes: Sequence[Morpheme], at: int) -> list[tuple[Morpheme, int]]:
        """Those that can stand there come first: no word begins with a suffix."""
        misplaced = {*["suffix"] * (at == 0), *["prefix"] * (at == len(morphemes) - 1)}
        senses = self.glossary.senses(morphemes[at].form)
        return sorted(senses, key=lambda pair: pair[0].kind in misplaced)

    def _with_cell(self, morphemes: list[Morpheme], at: int, cell: Any, text: str) -> Morpheme:
        old = morphemes[at]
        new = old._replace(**{cell: text}, guessed=old.guessed - {cell})  # type: ignore[arg-type]
        if cell == "headword" and text != old.headword:
            return new._replace(homograph=BLANK)
        if cell != "gloss" or text == old.gloss:
            return new
        # What was guessed for another gloss gives way to what goes with this one.
        senses = (sense for sense, _ in self._senses(morphemes, at) if sense.gloss == text)
        rest = next(senses, Morpheme(old.form, tag=old.tag))
        own = (new.filled - new.guessed) | _FORM | _GLOSS
        return new.only(own, rest)._replace(guessed=rest.filled - own)

    def _name(self, analysis: WordAnalysis) -> tuple[str, tuple[str, ...]]:
        """What tells two analyses apart."""
        morphemes = analysis.morphemes
        return self.glossary.key(line(morphemes, "form")), tuple(m.gloss for m in morphemes)


def _staying(old: Analysis, before: list[str], after: list[str]) -> Iterator[Morpheme | None]:
    """For each new form, the morpheme that had it. A glossed one may be spelled anew in place."""
    left = dict(enumerate(before))
    for at, form in enumerate(after):
        place = next((place for place, other in left.items() if other == form), None)
        if place is None and len(before) == len(after) and before[at] not in after:
            place = at if "gloss" in old[at].filled - old[at].guessed else None
        left.pop(-1 if place is None else place, None)
        yield None if place is None else old[place]


def _following(shown: WordAnalysis, morphemes: Analysis) -> WordAnalysis:
    """With other morphemes. A word's gloss that only repeats theirs follows them."""
    _, gloss, is_guess = shown
    if gloss != shown.own_gloss:
        gloss = plain_line(morphemes) if is_glossed(morphemes) else BLANK
        is_guess |= any("gloss" in m.guessed for m in morphemes)
    return WordAnalysis(morphemes, gloss, is_guess)


def _with_sense(shown: WordAnalysis, at: int, sense: Morpheme) -> WordAnalysis:
    """It is chosen with its tag and headword in view, so those are the person's too."""
    found = list(shown.morphemes)
    own = found[at].only(_FORM | (found[at].filled - found[at].guessed))
    found[at] = own.only(_FORM | (own.filled - sense.filled), sense)
    return _following(shown, _with_breaks(found))


def _with_breaks(morphemes: Iterable[Morpheme]) -> Analysis:
    return tuple(m._replace(guessed=m.guessed - {"form"}) for m in morphemes)


def _with_guessed_breaks(morphemes: Iterable[Morpheme]) -> Analysis:
    return tuple(m._replace(guessed=m.guessed | _FORM) for m in morphemes)


def _text_at(analysis: WordAnalysis, place: Place) -> str:
    is_of_word = place.line == WORD_GLOSS
    return analysis.gloss if is_of_word else getattr(analysis.morphemes[place.at], place.line)


def _entry(analysis: WordAnalysis, place: Place) -> object:
    """What tells the offers for one cell apart."""
    if place.line != "gloss":
        return _text_at(analysis, place)
    morpheme = analysis.morphemes[place.at]
    return morpheme.gloss, morpheme.tag, morpheme.headword, morpheme.homograph


def _cell(text: str) -> str:
    return BLANK if text.strip() in ("", GAP) else text.strip()
