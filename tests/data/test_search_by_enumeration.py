"""The search against one that looks at each word in turn, on random texts."""

import random
import re
import unicodedata
from collections import Counter
from dataclasses import replace

import pytest

from bluejay import Corpus, Morpheme
from bluejay.data.column import Column
from bluejay.data.header import Header
from bluejay.data.search.counting import Axis, Crosstab
from bluejay.data.search.finding import Condition, Search, find
from bluejay.data.search.layers import SearchedText
from bluejay.data.search.terms import Strictness

pytestmark = pytest.mark.quick

FORMS = ["ka", "Ka", "nu", "ñu", "n\u0303u", "ka\u0330", "oon", "moon", "kanu"]
VALUES = {
    "word": FORMS,
    "morpheme": FORMS,
    "gloss": ["go", "go.out", "3sg.nfut", "NFUT", "fut", "3sg", "PL"],
    "morpheme_tag": ["v", "n", "sfx"],
    "tag": ["NOUN", "VERB", "v", "n"],
    "feature": ["Case=Nom", "Case=Acc|Number=Plur", "Number=Plur"],
    "relation": ["nmod", "nmod:poss", "obj"],
    "speaker": ["Ana", "Ana Bo"],
    "translation": ["they go out", "a moon", "going"],
}
OF_MORPHEMES = {"morpheme": "form", "gloss": "gloss", "morpheme_tag": "tag"}
PLACES = ["word", "word", "word", "head", "before", "after"]
RANKS = {"unknown": 0, "guessed": 1, "given": 2}


def random_text(rng):
    def morpheme():
        cells = [rng.choice([*VALUES[layer], "_"]) for layer in OF_MORPHEMES]
        return Morpheme(*cells, guessed=frozenset(rng.sample(["form", "gloss", "tag"], 1)))

    lengths = [rng.randint(1, 6) for _ in range(12)]
    text = Corpus.from_sentences([rng.choices(FORMS, k=length) for length in lengths])
    size = sum(lengths)
    choices = {
        "upos": VALUES["tag"][:2],
        "xpos": VALUES["tag"][2:],
        "feats": VALUES["feature"],
        "deprel": VALUES["relation"],
        "gloss": VALUES["gloss"],
    }
    layers = {name: Column.of(rng.choices([*own, "_"], k=size)) for name, own in choices.items()}
    heads = [rng.choice([*{*range(n + 1)} - {at + 1}, "_"]) for n in lengths for at in range(n)]
    layers["head"] = Column.of(list(map(str, heads)))
    guesses = {
        name: Column.of([rng.choice([cell, "_"]) for cell in cells])
        for name, cells in layers.items()
    }
    analyses = [tuple(morpheme() for _ in range(rng.randint(0, 3))) for _ in range(size)]
    headers = [
        Header(
            speaker=rng.choice(VALUES["speaker"]),
            translations=(("en", rng.choice(VALUES["translation"])),),
            checked=rng.random() < 0.2,
        )
        for _ in lengths
    ]
    return replace(text, **layers, morphemes=Column.of(analyses), guesses=guesses, headers=headers)


def random_condition(rng):
    layer = rng.choice([*VALUES, *OF_MORPHEMES])
    term = rng.choice(re.split(r"[.:| ]", rng.choice(VALUES[layer])))
    term = rng.choice([term, term, term, f"-{term[-2:]}", f"{term[:2]}-"])
    return Condition(term, layer, rng.choice(PLACES), rng.random() < 0.3)


def has(value, term, layer, strictness):
    def letters(text):
        text = unicodedata.normalize("NFD", text if strictness.match_case else text.lower())
        return re.findall(".[\u0300-\u036f]*", text)

    def bare(text):
        return [letter[0] for letter in letters(text)]

    spelled = bare if strictness.ignore_accents else letters
    wanted = spelled(term.strip("-"))
    parts = [value] if layer in ("word", "morpheme", "tag") else re.split(r"[.:| ]", value)
    if layer == "feature":
        parts += re.split(r"[|=]", value)
    size = len(wanted)
    cut = slice(-size, None) if term[0] == "-" else slice(size if term[-1] == "-" else None)
    return value != "_" and any(spelled(part)[cut] == wanted for part in parts)


def cells(sentence, word, layer):
    """Values with their ranks: those that a count takes, and then the others."""

    def own(name):
        return getattr(word, name), RANKS[word.status[name]]

    if layer in OF_MORPHEMES:
        cell = OF_MORPHEMES[layer]
        found = [(getattr(m, cell), RANKS[m.status[cell]]) for m in word.morphemes] or [("_", 0)]
        is_unglossed = layer == "gloss" and not any(rank for _, rank in found)
        lines = [[own("gloss")] * len(found) if is_unglossed else found]
        is_hidden = max(rank for _, rank in found) == 1 and own("gloss")[1] == 2
        return lines + [[own("gloss") if is_hidden else ("_", 0)]] * (layer == "gloss")
    if layer == "tag":
        shown = own("upos" if word.xpos == "_" else "xpos")
        return [[shown], [own("upos")], *cells(sentence, word, "morpheme_tag")]
    if layer in ("feature", "relation"):
        return [[own("feats" if layer == "feature" else "deprel")]]
    values = {
        "word": word.form,
        "speaker": sentence.speaker,
        "translation": sentence.translations["en"],
    }
    return [[(values[layer], 2)]]


def word_at(sentence, word, place):
    if place == "head":
        return sentence[word.head - 1] if word.head else None, RANKS[word.status["head"]]
    at = word.id - 1 + {"word": 0, "before": -1, "after": 1}[place]
    return sentence[at] if 0 <= at < len(sentence) else None, 2


class Naive:
    def __init__(self, sentences, search):
        self.sentences, self.search = sentences, search

    def has(self, value, condition):
        return has(value, condition.term, condition.layer, self.search.strictness)

    def rank(self, condition, lines):
        """-1 if it does not hold."""
        found = [rank for line in lines for value, rank in line if self.has(value, condition)]
        if not condition.negated or found:
            return -1 if condition.negated else max(found, default=-1)
        others = [
            rank
            for at, line in enumerate(lines[1:], 1)
            for _, rank in line
            if rank == 1 and self.occurs(condition, at)
        ]
        return min([rank for _, rank in lines[0]] + others)

    def occurs(self, condition, line):
        lines = (cells(s, w, condition.layer)[line] for s in self.sentences for w in s)
        return any(self.has(value, condition) for own in lines for value, _ in own)

    def at_place(self, sentence, hit, place):
        """The rank of the conditions there, and the morphemes that met them."""
        own = [c for c in self.search.conditions if c.place == place]
        word, whose = word_at(sentence, hit, place)
        if not own or not word:
            return whose if own and all(c.negated for c in own) else -1 if own else 2, []
        joint = [c for c in own if c.layer in OF_MORPHEMES]
        each = [
            [self.rank(c, [[cells(sentence, word, c.layer)[0][at]]]) for c in joint]
            for at in range(len(word.morphemes) or 1)
        ]
        if self.search.same_morpheme and joint:
            own = [c for c in own if c not in joint]
            whose = min(whose, max(map(min, each)))
            met = [min(ranks) >= 0 for ranks in each]
        else:
            met = [
                any(rank >= 0 and not c.negated for c, rank in zip(joint, ranks, strict=True))
                for ranks in each
            ]
        ranks = [self.rank(c, cells(sentence, word, c.layer)) for c in own]
        return min([whose, *ranks]), [at for at, is_met in enumerate(met) if is_met]

    def hits(self):
        words = ((sentence, word) for sentence in self.sentences for word in sentence)
        for at, (sentence, word) in enumerate(words):
            if (rank := min(self.at_place(sentence, word, p)[0] for p in {*PLACES})) >= 0:
                yield at, rank, sentence, word

    def values(self, sentence, hit, axis):
        """Each with its rank, and its morpheme if it has one."""
        word, whose = word_at(sentence, hit, axis.place)
        if not word:
            return [("_", whose, None)]
        line, met = (
            cells(sentence, word, axis.layer)[0],
            self.at_place(sentence, hit, axis.place)[1],
        )
        if axis.layer not in OF_MORPHEMES:
            ((value, rank),) = line
            return [(value.lower() if axis.layer == "word" else value, min(rank, whose), None)]
        return [(v, min(r, whose), at) for at, (v, r) in enumerate(line) if at in met or not met]

    def counts(self, rows, columns):
        counts = Counter()
        for _, rank, sentence, word in self.hits():
            best = {}
            for row, first, one in self.values(sentence, word, rows):
                for column, second, other in self.values(sentence, word, columns):
                    if rows.place != columns.place or None in (one, other) or one == other:
                        cell = tuple(unicodedata.normalize("NFC", name) for name in (row, column))
                        best[cell] = max(best.get(cell, 0), min(rank, first, second))
            counts.update((*cell, rank) for cell, rank in best.items())
        return counts


@pytest.mark.parametrize("seed", range(6))
def test_hits_and_counts_are_those_of_looking_at_each_word(seed):
    rng, ranks = random.Random(seed), Counter()
    text = random_text(rng)
    searched, sentences = SearchedText(text), list(text)
    for _ in range(60):
        conditions = [random_condition(rng) for _ in range(rng.randint(0, 3))]
        strictness = Strictness(False, rng.random() < 0.3, rng.random() < 0.3)
        search = Search(conditions, strictness, same_morpheme=rng.random() < 0.5)
        matches, naive = find(searched, search), Naive(sentences, search)
        found = list(zip(matches.words.tolist(), matches.status.tolist(), strict=True))
        assert found == [hit[:2] for hit in naive.hits()], str(search)
        ranks.update(matches.status.tolist())

        axes = [Axis(rng.choice([*VALUES, *OF_MORPHEMES]), rng.choice(PLACES)) for _ in range(2)]
        table, counts = Crosstab(matches, axes), Counter()
        for cell in ((row, column) for row in table.rows for column in table.columns):
            counts.update({(*cell, 2 - at): n for at, n in enumerate(table.count(*cell)) if n})
        assert counts == naive.counts(*axes), (search, axes)
    assert min(ranks[rank] for rank in RANKS.values()) > 5
