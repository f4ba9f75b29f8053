"""What speaks for an analysis of a word, wherever the word stands. No feature names a language.

Each is scaled to about 1. Saved rankers know them by name, so a name keeps its meaning.
"""

from collections.abc import Callable

import numpy as np

from bluejay.components.glossing.analyses import Unit
from bluejay.components.glossing.candidates import Candidates
from bluejay.components.glossing.counting import Counts, Keyed
from bluejay.components.glossing.examples import STEM
from bluejay.components.glossing.paths import BEAM
from bluejay.components.glossing.processes import COPY, INFIX
from bluejay.components.glossing.ranker import Named, logged
from bluejay.data.arrays import Bools, Floats
from bluejay.data.leipzig import BOUNDARIES
from bluejay.engine.keys import key, keys, mixed, totals


def _letters_spelled(unit: Unit) -> int:
    """By its form. The marks of a zero, a copy and an infix are no letters."""
    return len(unit.piece if unit.is_zero or unit.form == COPY else unit.form.lstrip(INFIX))


class WordFeatures:
    def __init__(self, candidates: Candidates, counts: Counts) -> None:
        self.candidates, self.counts, self.own = candidates, counts, candidates.analyses
        self.words = [query.word for query in candidates.queries]
        self.asked = Keyed(self.own, keys(self.words)[candidates.word], counts.inventory)
        self._counted = dict[tuple[str, str], Floats]()
        self.listed = self.count("entry", "lexicon") > 0
        self.morpheme = ~self.own.is_end
        self.known = self.morpheme & ((self.count("entry") > 0) | self.listed)
        self.affix, self.main = self.morpheme & ~self.asked.is_main, self.asked.main
        self.has_new = self.own.sum(self.morpheme & ~self.known) > 0

    def named(self) -> Named:
        for group in self.recall, self.paths, self.order, self.company, self.spelling, self.shape:
            yield from group()

    def count(self, names: str, by: str = "types") -> Floats:
        """For some of the keys of `Keyed`, and one of the ways in which `Counts` counts."""
        if (names, by) not in self._counted:
            tally = self.counts.tally(names, by)
            self._counted[names, by] = tally(self.asked[names], self.candidates.view)
        return self._counted[names, by]

    def chance(
        self, event: str, given: str, usual: Floats | float, room: float, by: str = "types"
    ) -> Floats:
        """P(event | given), with `room` made-up counts that follow the usual chance."""
        return (self.count(f"{given} {event}", by) + room * usual) / (self.count(given, by) + room)

    def score(self, chances: Floats, among: Bools | None = None) -> Floats:
        return self.own.sum(np.log(chances) * (True if among is None else among))

    def best(self, values: Floats) -> Floats:
        """For each analysis, the most that one of its word has."""
        return np.maximum.reduceat(values, self.candidates.offsets[:-1])[self.candidates.word]

    def behind(self, values: Floats) -> Floats:
        return np.maximum(values - self.best(values), -20) / 5

    def by_word(self, measure: Callable[[str], float]) -> Floats:
        return np.fromiter(map(measure, self.words), np.float32)[self.candidates.word]

    def recall(self) -> Named:
        """How this word was analysed before."""
        count, examples, view = self.count, self.counts.inventory.examples, self.candidates.view
        yield "examples", np.log1p(examples.glossed[:, view].sum()) / 5 - 1
        yield "lexicon", np.log1p(examples.in_lexicon[:, view].sum()) / 5
        yield "word count", logged(count("Word", "tokens"))
        yield "word is new", count("Word", "cuts") == 0
        yield "word analyses", logged(count("Word"))
        for name, by in ("Whole", "tokens"), ("Glosses", "tokens"), ("Breaks", "cuts"):
            own, total = count(f"Word {name}", by), count("Word", by)
            yield f"{name} count", logged(own)
            yield f"{name} share", own / (total + 0.5)
            yield f"{name} log share", np.log((own + 0.1) / (total + 0.1)) / 3
            yield f"{name} in any word", logged(count(name, by))
        yield "spread", logged(count("Word Whole", "folds"))
        yield "near", logged(self.candidates.near)
        parts = (count("word entry", "tokens") + 0.1) / (
            count("Word", "tokens")[self.own.owner] + 0.1
        )
        yield "parts in word", np.maximum(self.score(np.minimum(parts, 1), self.morpheme), -15) / 5
        yield "stem in word", np.log(np.minimum(parts[self.main], 1)) / 3
        yield (
            "cut by a person",
            np.array([bool(q.given) for q in self.candidates.queries])[self.candidates.word],
        )

    def paths(self) -> Named:
        path, word = self.candidates.path, self.candidates.word
        best = self.best(np.maximum(path, -500))
        share = np.exp(np.maximum(path - best, -BEAM - 1))
        share /= totals(word, share)
        yield "has path", path > -np.inf
        yield "path", np.log(share) / 5
        yield "path share", share
        yield "paths with these breaks", np.log(totals(mixed(self.own.breaks, word), share)) / 5
        yield "best path", np.maximum(best, -60) / 15 + 1
        yield "paths with a new stem", totals(word, share * self.has_new)

    def order(self) -> Named:
        """How common its morphemes are, and their sequence."""
        count, chance, own, main, known = self.count, self.chance, self.own, self.main, self.known
        every = np.ones(len(known), bool)
        trigram = chance(
            "kind",
            "kind2 kind1",
            chance("kind", "kind1", chance("kind", "anything", 0.01, 1), 3),
            5,
        )
        yield "trigram", self.behind(self.score(trigram))
        yield "worst trigram", own.least(np.log(trigram), every) / 5
        yield "rarest pair", own.least(logged(count("framing1 framing")), every)
        for by in "types", "tokens":
            in_class = (count("entry", by) + 0.3) / (count("kind", by) + 1)
            sense = chance("gloss", "form", 0.05, 0.5, by)
            yield (
                f"bigram by {by}",
                self.behind(self.score(chance("entry", "entry1", trigram * in_class, 5, by))),
            )
            yield f"senses by {by}", self.score(sense, known) / 3
            yield f"stem's sense by {by}", (np.log(sense) * known)[main] / 3
            yield f"stem by {by}", logged(count("entry", by)[main])
            yield (
                f"rarest affix by {by}",
                own.least(logged(count("entry", by)), known & self.affix, 3),
            )
        for names in "form", "gloss", "piece", "piece entry":
            yield (
                f"stem's {names}",
                logged((count(names) * (~own.is_blank | (names != "gloss")))[main]),
            )
        yield "pieces' senses", self.score(chance("entry", "piece", 0.02, 1), known) / 5
        yield "stem is listed", self.listed[main]
        yield "stem's listed senses", logged(count("form", "lexicon")[main])
        yield "only listed", own.sum(self.listed & (count("entry") == 0) & self.affix)

    def company(self) -> Named:
        """What goes with this stem, which tells its inflection and what it agrees with."""
        count, chance, own, affix = self.count, self.chance, self.own, self.affix
        stems, stem = (count(name)[self.main][own.owner] for name in ("is_main", "entry"))
        for name in "entry", "gloss":
            usual = count(name) / (stems + 1) + 1e-4
            yield (
                f"{name} with stem",
                self.score((count(f"stem {name}") / usual + 3) / (stem + 3), affix) / 3,
            )
        sense = chance("gloss", "form", 0.05, 0.5)
        for name in "stem", "stem_form":
            yield f"rarest with {name}", own.least(logged(count(f"{name} entry")), affix)
            with_stem = chance("gloss", f"{name} form", sense, 2, "tokens")
            yield f"senses with {name}", self.score(with_stem, affix & self.known) / 3
        between = chance(
            "gloss", "form1 form next_form", chance("gloss", "kind1 form", sense, 2), 2
        )
        yield "senses between neighbors", self.score(between, self.known) / 3
        yield "paradigm", own.sum(self.counts.fit(self.asked, self.candidates.view)) / 2
        yield "frame", logged(count("Frame"))
        yield "outline", logged(count("Outline"))
        for by in "types", "tokens":
            yield f"frame of outline by {by}", np.log(chance("Frame", "Outline", 0.1, 1, by)) / 3

    def spelling(self) -> Named:
        """How the morphemes are spelled, alone and where they meet."""
        chance, own, morpheme, main = self.chance, self.own, self.morpheme, self.main
        zero = own.each(lambda unit: unit.is_zero, bool)
        same = (self.asked.piece == own.form) | zero
        spelled = chance("piece", "form", np.where(same, 0.8, 0.01), 1)
        yield "spelling", self.score(spelled, morpheme) / 5
        yield (
            "spelling after",
            self.score(chance("piece", "last1 form", spelled, 2) / spelled, self.affix) / 2,
        )
        yield (
            "spelling before",
            self.score(chance("piece", "form next_first", spelled, 2) / spelled, morpheme) / 2,
        )
        ending = chance("ending", "side last", np.where(self.asked.ending == key(""), 0.8, 0.02), 2)
        yield (
            "change of ending",
            self.score(chance("ending", "side last next_piece", ending, 2), morpheme) / 3,
        )
        usual = chance("last", "side", 0.03, 5)
        yield "last letter", np.log(usual[main]) / 3
        yield (
            "last letter here",
            np.log((chance("last", "side next_piece", usual, 5) / usual)[main]) / 2,
        )
        yield "unseen spellings", own.sum(self.known & ~same & (self.count("form piece") == 0))
        written = own.each(lambda unit: unit.piece.strip(BOUNDARIES) == unit.form, bool)
        yield "boundaries written", np.minimum(own.sum(written & ~same), 2)
        yield "changed", np.minimum(own.sum(~same), 6) / 2
        yield "stem changed", ~same[main]
        yield "empty", np.minimum(own.sum(morpheme & ~zero & (own.piece == key(""))), 3)

    def shape(self) -> Named:
        """Its parts, and what the unanalysed words say of its stem."""
        own, main, stems = self.own, self.main, self.counts.inventory.stems
        yield "morphemes", np.minimum(own.sum(self.morpheme), 8) / 3
        yield "stems", np.minimum(own.sum(self.asked.side == STEM), 3) - 1
        yield "open stems", np.minimum(own.sum(self.asked.is_open), 3) - 1
        yield "new", self.has_new
        yield "unglossed", own.sum(own.is_blank) > 0
        length, size = self.by_word(len), own.each(lambda unit: len(unit.piece))[main]
        yield "word length", np.log(np.minimum(length, 40)) - 1.5
        yield "has letters", self.by_word(lambda word: any(map(str.isalpha, word)))
        yield "spelled as the word", own.sum(own.each(_letters_spelled)) == length
        yield "stem length", np.minimum(size, 12) / 5
        yield "stem is short", size < 3
        yield "stem's share", np.minimum(size / length, 1)
        support = own.each(lambda unit: stems.support.get(unit.piece, 0))[main]
        support = logged(np.maximum(support - self.by_word(stems.words.__contains__), 0))
        yield "support", support
        yield "less support", self.behind(support * self.has_new * (size > 2)) * 5
        of_form = own.each(lambda unit: stems.support.get(unit.form, 0)) * (own.form != own.piece)
        yield "support of form", logged(of_form[main])
        is_word = own.each(lambda unit: unit.form in stems.words, bool)
        yield "stem is another word", (is_word & (own.form != self.asked.word))[main]
        yield "vocabulary", np.log1p(len(stems.words)) / 5 - 1
