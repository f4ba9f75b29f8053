"""One version's labels on the words of the merged text, and those of them that fit no word."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial, reduce

import numpy as np

from bluejay.data import morphemes, provenance
from bluejay.data.arrays import Bools, Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.disagreements import Disagreement
from bluejay.data.header import DISAGREEMENT, Header, as_part, joined
from bluejay.data.labels import REPEATS
from bluejay.data.layered_text import ARCS, LayeredText
from bluejay.data.merging.references import References
from bluejay.data.merging.side import Side
from bluejay.data.merging.wording import Recut, Wording, followed, inverse
from bluejay.data.recutting import divided_analysis, joined_analysis
from bluejay.data.trees import parents_of


class Placed:
    """A side's `text` with the merged words. Where it has no such word, its cells are blank."""

    def __init__(self, side: Side, number: int, wording: Wording, forms: Column) -> None:
        self.side, self._number, self._wording, self._forms = side, number, wording, forms
        self.words: Ints = wording.words[number]
        self._rows, self._own_rows = row_of_each(wording.offsets), row_of_each(side.text.offsets)
        self._places = inverse(self.words, len(side.text.form))
        self._unplaced = defaultdict[str, Bools](partial(np.less, self._places.copy(), 0))
        self._references = cache(self._new_references)
        self._arcs = self.words.copy()
        text = gathered(side.text, self.words, wording.offsets)
        if wording.passages:
            text = self._with_references(self._with_arcs(self._with_recuts(text)))
        self.text = replace(text, form=forms)

    def unplaced(self, work: dict[str, Bools]) -> Iterator[Disagreement]:
        """Its new labels that have no place, each in the sentence of the nearest word that has."""
        for unit, words in work.items():
            for word in np.flatnonzero(words & self._unplaced[unit]).tolist():
                form, label = self.side.text.form[word], self.side.shown[unit][word]
                yield Disagreement(self._row_near(word), None, form, unit, "", label)

    def source(self, row: int) -> Header | None:
        """That of its sentence which a merged one comes from."""
        at = self._wording.sentences.item(self._number, row)
        return None if at < 0 else self.side.headers[at]

    def header(self, row: int) -> Header | None:
        """What it says of a merged sentence, if it has that."""
        if (passage := self._wording.passages.get(row)) is None:
            return self.source(row)
        starting = [self.side.headers[at] for at in passage.sentences[self._number]]
        if not (sentences := self._sentences_in(row)) and not starting:
            return None
        header = reduce(joined, starting) if starting else Header()
        homes = passage.sentences[self._number]
        parts = {at: self._references(at, row) for at in (*homes, *sentences)}
        notes = [note for note in header.notes if note.key != DISAGREEMENT]
        for at, own in parts.items():
            listed = own.disagreements(is_home=at in homes)
            notes += map(as_part, listed) if len(parts) > 1 else listed
        return header._replace(
            checked=self.has_words(row) and self.side.headers[sentences[0]].checked,
            tokens=tuple(token for own in parts.values() for token in own.tokens()),
            empty_nodes=tuple(node for own in parts.values() for node in own.nodes()),
            notes=(*notes,),
        )

    def has_words(self, row: int) -> bool:
        """Whether it has a merged sentence word for word."""
        at, (start, end) = self._wording.sentences.item(self._number, row), self._span(row)
        first, last = self.side.text.offsets[[at, at + 1]]
        return at >= 0 and self.side.text.form[first:last] == self._forms[start:end]

    def _with_recuts(self, text: LayeredText) -> LayeredText:
        """A guessed analysis of another spelling goes. A person's follows the letters."""
        respelled = ~text.form.equals(self._forms) | (self.words < 0)
        text = provenance.without_word_tags(text, respelled)
        given = text.morphemes.with_cells(
            {
                at: morphemes.given_part(text.morphemes[at])
                for at in np.flatnonzero(respelled & (self.words >= 0)).tolist()
            }
        )
        guessed = provenance.status(text, "gloss") == provenance.GUESSED
        text = replace(provenance.blanked(text, ["gloss"], respelled & guessed), morphemes=given)
        cells: dict[str, dict[int, object]] = defaultdict(dict)
        others = [inverse(words, words.max(initial=0) + 2) for words in self._wording.words]
        for recut in self._wording.recuts:
            places = others[recut.other].take(recut.pieces, mode="clip").tolist()
            if recut.side == self._number and self._applies(recut, places, respelled):
                self._recut(recut.words, places, cells)
        for layer, own in cells.items():
            chosen = np.isin(np.arange(len(text.form)), list(own))
            text = provenance.with_given(text, layer, chosen, text.layer(layer).with_cells(own))
        return text

    def _applies(self, recut: Recut, places: list[int], respelled: Bools) -> bool:
        """Not if the other side's pieces gave way, or this side has cut the same ones."""
        return min(*recut.words, *places) >= 0 and bool(respelled[places].all())

    def _recut(
        self, words: list[int], places: list[int], cells: dict[str, dict[int, object]]
    ) -> None:
        own = self.side.own
        if len(places) == 1:
            analyses = [joined_analysis([(own.form[word], own.morphemes[word]) for word in words])]
            self._join_arcs(words, places[0])
        else:
            analyses = divided_analysis(own.morphemes[words[0]], [self._forms[at] for at in places])
        cells["morphemes"].update(zip(places, analyses, strict=True))
        self._unplaced["morphemes"][words] = not any(analyses)
        for layer, said in REPEATS.items():
            labelled = [word for word in words if own.layer(layer)[word] != BLANK]
            if labelled and all(own.layer(layer)[w] == said(own.morphemes[w]) for w in labelled):
                cells[layer].update(zip(places, map(said, analyses), strict=True))
                self._unplaced[layer][words] = not any(analyses)
            elif layer == "gloss":  # that of a whole is not that of a part, nor the other way round
                is_whole = len(labelled) == len(words) > 1
                gloss = "-".join(own.gloss[word] for word in words) if is_whole else BLANK
                cells[layer].update(dict.fromkeys(places, gloss))
                self._unplaced[layer][words] = not is_whole

    def _join_arcs(self, words: list[int], place: int) -> None:
        """The joined word has the arcs to all its parts, and the one arc that leaves them."""
        own = self.side.own
        first = own.offsets.item(self._own_rows.item(words[0]))
        outward = [w for w in words if own.heads[w] >= 0 and first + own.heads[w] - 1 not in words]
        self._places[words] = place
        if outward and self._arcs[place] not in outward:
            self._arcs[place] = outward[0]

    def _with_arcs(self, text: LayeredText) -> LayeredText:
        """Heads are numbered anew. An arc goes if its head is gone, or in another sentence."""
        side, offsets = self.side.text, self._wording.offsets
        arcs = gathered(side, self._arcs, offsets)
        parents = followed(self._arcs, parents_of(side.heads, side.offsets))
        targets = followed(parents, self._places)
        is_lost = (followed(targets, self._rows) != self._rows) | (
            targets == np.arange(len(targets))
        )
        is_lost &= parents >= 0
        heads = np.where(parents < 0, arcs.heads, targets - offsets[self._rows] + 1)
        names = (*map(str, range(heads.max(initial=0) + 1)), BLANK)
        cells = Column(np.where(is_lost | (heads < 0), len(names) - 1, heads), names)
        guessed = arcs.head.equals(arcs.record("guesses", "head"))
        guesses = {"head": cells.only(guessed), "deprel": arcs.record("guesses", "deprel")}
        self._unplaced["head"][:] = True
        self._unplaced["head"][self._arcs[(self._arcs >= 0) & ~is_lost]] = False
        text = replace(text, head=cells, deprel=arcs.deprel, guesses={**text.guesses, **guesses})
        return provenance.blanked(text, ARCS, is_lost)

    def _with_references(self, text: LayeredText) -> LayeredText:
        """Enhanced and rejected arcs name their heads by number too."""
        moved = np.isin(self._rows, list(self._wording.passages))
        for layer in "deps", "rejected":
            cells, old = {}, text.layer(layer)
            for at in np.flatnonzero(moved & old.annotated).tolist():
                own = self._references(self._own_rows.item(self.words[at]), self._rows.item(at))
                cells[at] = own.arcs(old[at])
            text = text.with_layers({layer: old.with_cells(cells)})
        return text

    def _new_references(self, sentence: int, row: int) -> References:
        words, (start, end) = slice(*self.side.text.offsets[sentence:][:2]), self._span(row)
        places = [at - start if at >= 0 else None for at in self._places[words].tolist()]
        header, forms = self.side.headers[sentence], self.side.text.form[words]
        return References(header, forms, places, self._forms[start:end])

    def _sentences_in(self, row: int) -> list[int]:
        words = self.words[slice(*self._span(row))]
        return list(dict.fromkeys(self._own_rows[words[words >= 0]].tolist()))

    def _span(self, row: int) -> list[int]:
        return self._wording.offsets[row : row + 2].tolist()

    def _row_near(self, word: int) -> int:
        first, last = self.side.text.offsets[self._own_rows[word] :][:2].tolist()
        if near := [at for at in range(first, last) if self._places[at] >= 0]:
            return self._rows.item(self._places[min(near, key=lambda at: abs(at - word))])
        passages, sentence = self._wording.passages.items(), self._own_rows[word]
        return next(row for row, own in passages if sentence in own.sentences[self._number])


def gathered(text: LayeredText, words: Ints, offsets: Ints) -> LayeredText:
    """These words in sentences with blank headers. -1 gives a blank word."""
    if (words < 0).any():
        text = LayeredText.join([text, LayeredText.from_sentences([[BLANK]])])
    return text.with_words(words, offsets, [Header()] * (len(offsets) - 1))
