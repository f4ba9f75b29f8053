"""What is offered for the word that a person is glossing, and what their typing makes of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import regex

from bluejay.data import leipzig
from bluejay.data.column import BLANK
from bluejay.data.morphemes import GAP, Analysis, Morpheme, line, plain_line, with_guess
from bluejay.pipeline.editing.analysing import WORD_GLOSS, WordAnalysis, agree, cut_line
from bluejay.pipeline.editing.glossary import Glossary
from bluejay.pipeline.editing.sentence import EditedWord

MOST_OFFERS = 7
_SPACED_MARK = regex.compile(r"\s*(?<!\\)([-=~])(?:\s+[-=~])?\s*")
_TRANSLATED = regex.compile(r"[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)?")


class Place(NamedTuple):
    """A cell of a word. The forms of all its morphemes are typed as one."""

    line: str
    at: int = 0


BREAKS = Place("form")


class Offer(NamedTuple):
    analysis: WordAnalysis
    """The word as it would be with it."""
    source: str
    """"yours", "lexicon", "translation" or "guess"."""
    uses: int = 0
    probability: float | None = None


@dataclass(frozen=True)
class Offering:
    word: EditedWord
    glossary: Glossary
    translation: str = ""

    def first(self) -> WordAnalysis:
        """What the word shows: the guess, unless the person has always analysed it otherwise."""
        guess = WordAnalysis.of(self.word)
        own = guess.given
        earlier = [
            found
            for found, _ in self.glossary.analyses(self.word.form)
            if found != own and agree(own, found) and (found.morphemes or not guess.morphemes)
        ]
        earlier = [found for found in earlier if _is_whole(found.morphemes) or not guess.morphemes]
        is_settled = _is_whole(own.morphemes)
        if is_settled or not earlier or self._name(guess) in map(self._name, earlier):
            return guess
        gloss = earlier[0].gloss if own.gloss == BLANK else own.gloss
        return WordAnalysis(
            with_guess(own.morphemes, earlier[0].morphemes), gloss, gloss != own.gloss
        )

    def uncut(self) -> Analysis:
        """Where a word starts from if nothing is known of it."""
        form = self.word.form
        form = self.glossary.lexicon.key(form) if self._is_capital_by_place() else form
        return self._glossed((Morpheme(form, guessed=frozenset({"form"})),), ())

    def with_typed(self, shown: WordAnalysis, place: Place, text: str) -> WordAnalysis:
        """What is typed is the person's, and so are the breaks then. `?` empties a cell."""
        if place.line == WORD_GLOSS:
            return WordAnalysis(shown.morphemes, _cell(text))
        if place.line == "form":
            if _cell(text) == BLANK:
                return self._with(shown, ())
            cut = cut_line(_SPACED_MARK.sub(r"\1", text))
            return self._with(shown, self._glossed(cut, shown.morphemes))
        found = list(shown.morphemes)
        text = leipzig.edges(text)[1] if found[1:] else text
        cells = [cell for _, cell in leipzig.cut(text)]
        for at, cell in enumerate(
            cells if place.at + len(cells) <= len(found) else [text], place.at
        ):
            found[at] = self._with_cell(found, at, place.line, _cell(cell))
        return self._with(shown, _with_breaks(found))

    def offers(self, shown: WordAnalysis, place: Place, text: str) -> list[Offer]:
        """Those for one cell that start as the text does, the best first."""
        key, start = self.glossary.key, self.glossary.key(text)
        found: dict[object, Offer] = {}
        offered = (
            self._analyses(shown) if place.line == "form" else self._cells(shown, place, start)
        )
        for offer in offered:
            if key(text_at(offer.analysis, place)).startswith(start):
                found.setdefault(self._name(offer.analysis, place), offer)
                if len(found) > MOST_OFFERS:
                    break
        if not text:
            found.pop(self._name(shown, place), None)
        return list(islice(found.values(), MOST_OFFERS))

    def _analyses(self, shown: WordAnalysis) -> Iterator[Offer]:
        own = WordAnalysis.of(self.word).given

        def offered(morphemes: Analysis, gloss: str) -> WordAnalysis:
            kept = {(m.form, m.gloss): m for m in own.morphemes}
            cells = (
                with_guess((kept[m.form, m.gloss],), (m,))[0]._replace(
                    boundary=m.boundary, closing=m.closing
                )
                if (m.form, m.gloss) in kept
                else m._replace(guessed=m.filled)
                for m in morphemes
            )
            is_kept = own.gloss not in (BLANK, plain_line(own.morphemes))
            return WordAnalysis(tuple(cells), own.gloss if is_kept else gloss, not is_kept)

        guesses = [
            Offer(offered(morphemes, gloss), "guess", probability=probability)
            for morphemes, gloss, probability in self.word.alternatives
        ]
        chances = {self._name(offer.analysis): offer.probability or 0 for offer in guesses}
        earlier = [
            Offer(offered(found.morphemes, found.gloss), "yours", uses)
            for found, uses in self.glossary.analyses(self.word.form)
            if found.morphemes
        ]
        yield from sorted(earlier, key=lambda offer: -chances.get(self._name(offer.analysis), 0))
        yield from guesses
        for morpheme, uses in self.glossary.senses(self.word.form):
            yield Offer(offered((morpheme,), BLANK), "yours" if uses else "lexicon", uses)

    def _cells(self, shown: WordAnalysis, place: Place, start: str) -> Iterator[Offer]:
        def labelled(label: str, source: str, uses: int = 0) -> Offer:
            typed = label if place.line == WORD_GLOSS else leipzig.joined([("", label)])
            return Offer(self.with_typed(shown, place, typed), source, uses)

        glossary, morphemes = self.glossary, shown.morphemes
        if place.line == WORD_GLOSS:
            for found, uses in glossary.analyses(self.word.form):
                if found.gloss != BLANK:
                    yield labelled(found.gloss, "yours", uses)
            for label in glossary.lexicon.glosses_of(self.word.form):
                yield labelled(label, "lexicon")
        else:
            for sense, uses in self._senses(morphemes, place.at):
                source = "yours" if uses else "lexicon"
                if place.line == "gloss":
                    found_ = list(morphemes)
                    found_[place.at] = _as_sense(found_[place.at], sense)
                    yield Offer(self._with(shown, _with_breaks(found_)), source, uses)
                elif place.line in sense.filled:
                    yield labelled(getattr(sense, place.line), source, uses)
        if place.line == "gloss":
            for other in self.word.alternatives:
                for morpheme in other.morphemes:
                    if morpheme.form == morphemes[place.at].form and morpheme.gloss != BLANK:
                        yield labelled(morpheme.gloss, "guess")
        if start and place.line in ("gloss", WORD_GLOSS):
            for label in _TRANSLATED.findall(self.translation):
                if glossary.key(label).startswith(start) and len(label) > len(start) + 1:
                    is_first = self.translation.lstrip("“‘\"'").startswith(label)
                    yield labelled(label.lower() if is_first else label, "translation")
        if start or place.line == "tag":
            labels = glossary.labels(place.line)
            near = [label for label in labels if label.casefold().startswith(start.casefold())]
            for label in sorted(near, key=lambda label: -labels[label]):
                yield labelled(label, "yours" if labels[label] else "lexicon", labels[label])

    def _glossed(self, cut: Analysis, old: Analysis) -> Analysis:
        """The morphemes that stay keep a person's cells, and the others get a guess."""
        forms = [self.glossary.key(m.form) for m in cut]
        guesses = (other.morphemes for other in self.word.alternatives)
        earlier = (found.morphemes for found, _ in self.glossary.analyses(self.word.form))
        alike = (
            a for a in (old, *guesses, *earlier) if [self.glossary.key(m.form) for m in a] == forms
        )
        same_cut, left, found = next(alike, ()), list(old), []
        for at, typed in enumerate(cut):
            stays = next((m for m in left if self.glossary.key(m.form) == forms[at]), None)
            if stays:
                left.remove(stays)
            elif len(cut) == len(old) and "gloss" in old[at].filled - old[at].guessed:
                # A form that is only spelled anew, as when it is made the underlying one.
                stays = None if self.glossary.key(old[at].form) in forms else old[at]
            own = stays.only(stays.filled - stays.guessed) if stays else typed
            guesses_ = [*same_cut[at : at + 1], *filter(None, [stays])]
            guesses_ += [sense for sense, _ in self._senses(cut, at)]
            fitting = (m for m in guesses_ if m.gloss != BLANK and own.gloss in (BLANK, m.gloss))
            guess = next(fitting, own)
            cells = own.filled | {"form"}
            found.append(
                own.only(cells, guess)._replace(
                    form=typed.form,
                    kind=own.kind or guess.kind if stays or same_cut else None,
                    boundary=typed.boundary,
                    closing=typed.closing,
                    guessed=(guess.filled - cells) | typed.guessed,
                )
            )
        return tuple(found)

    def _senses(self, morphemes: Analysis, at: int) -> list[tuple[Morpheme, int]]:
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
        senses = (sense for sense, _ in self._senses(tuple(morphemes), at) if sense.gloss == text)
        rest = next(senses, Morpheme(old.form, tag=old.tag))
        own = (new.filled - new.guessed) | {"form", "gloss"}
        return new.only(own, rest)._replace(guessed=rest.filled - own)

    def _with(self, shown: WordAnalysis, morphemes: Analysis) -> WordAnalysis:
        """A word's gloss that only repeats those of its morphemes follows them."""
        gloss, is_guess = shown.gloss, shown.gloss_is_guess
        if (
            gloss != BLANK
            and gloss == plain_line(shown.morphemes)
            and (is_guess or _is_whole(morphemes))
        ):
            gloss = plain_line(morphemes) if _is_whole(morphemes) else BLANK
        return WordAnalysis(morphemes, gloss, is_guess)

    def _name(self, analysis: WordAnalysis, place: Place = BREAKS) -> object:
        """What tells offers apart."""
        if place.line == "form":
            return self.glossary.key(line(analysis.morphemes, "form")), line(
                analysis.morphemes, "gloss"
            )
        if place.line == "gloss":
            m = analysis.morphemes[place.at]
            return m.gloss, m.tag, m.headword, m.homograph
        return text_at(analysis, place)

    def _is_capital_by_place(self) -> bool:
        return self.word.id == "1" and self.word.form.istitle()


def text_at(analysis: WordAnalysis, place: Place) -> str:
    """What a person would type to fill the cell so."""
    if place.line == "form":
        text = line(analysis.morphemes, "form")
    elif place.line == WORD_GLOSS:
        text = analysis.gloss
    else:
        text = getattr(analysis.morphemes[place.at], place.line)
    return "" if text == BLANK else text


def _cell(text: str) -> str:
    return BLANK if text.strip() in ("", GAP) else text.strip()


def _is_whole(morphemes: Analysis) -> bool:
    return bool(morphemes) and all({"form", "gloss"} <= m.filled for m in morphemes)


def _with_breaks(morphemes: Iterable[Morpheme]) -> Analysis:
    return tuple(m._replace(guessed=m.guessed - {"form"}) for m in morphemes)


def _as_sense(morpheme: Morpheme, sense: Morpheme) -> Morpheme:
    """It was chosen with its tag and headword in view, so those are the person's too."""
    cells = sense.filled - {"form"}
    own = morpheme.only({"form"} | (morpheme.filled - morpheme.guessed))
    return own.only({"form"} | (own.filled - cells), sense)._replace(guessed=frozenset())
