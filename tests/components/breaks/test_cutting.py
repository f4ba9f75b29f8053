"""Where words are cut, and what that is learned from."""

from dataclasses import replace
from itertools import accumulate, product
from random import Random

import numpy as np
import pytest
import regex

import bluejay
from benchmarks.tokenizing import f1
from bluejay import Corpus, Learner
from bluejay.components.breaks.cohesion import LONGEST, WordModel, _contrast
from bluejay.components.breaks.syllables import syllabifier
from bluejay.data.tokens import written as spelled
from bluejay.engine.objective import Objective
from bluejay.engine.segmenter.spans import Spans, Strings
from tests.unspaced import WORDS, sentences, words_of, written

pytestmark = pytest.mark.quick


def cut(text, **options):
    return Learner(Corpus.from_text(text), **options).corpus


def accuracy(gold, corpus):
    found = words_of(corpus)[-len(gold) :]
    return f1((w for words in gold for w in words), (w for words in found for w in words))


@pytest.mark.parametrize(
    "pieces",
    [
        "เก|มี|น้ำ|กา|กั|นต์",
        "ក្កា|ខ|គ្រឿ",
        "ကျွန်|ကော|သင်္ကာ",
        "ཀྲ་|ཁོག་|གང",
        "きゃ|カー|一々|丁\U000e0100|ｶﾞ",
        "一|3.5|丁|1,000|七|e-mail|万|A4|丈|https://a.org/b?c=1|三|๒๕|……|上",
        "一\u2060丁|七",
    ],
)
def test_what_is_never_cut(pieces):
    token = pieces.replace("|", "")
    sizes = [size for size, _ in syllabifier(token)(token)]
    assert sizes == list(map(len, pieces.split("|")))


def test_any_text_comes_back_letter_for_letter():
    pieces = [*"一丁七กขเาิ่ំក្ကျ်ཀོ་།きゃー_，。“”(·-. \n\u200d\u0301\xad", "ab", "12", "👨\u200d👩"]
    for seed in range(12):
        random = Random(seed)
        uncut = Corpus.from_text(
            "一丁七万丈三上下。\n" * 9 + "".join(random.choices(pieces, k=400))
        )
        corpus = Learner(uncut).corpus
        assert len(corpus.form) > len(uncut.form)
        assert spelled(corpus) == spelled(uncut)
        clusters = (piece for form in uncut.form for piece in regex.findall(r"\X", form))
        assert {*accumulate(map(len, corpus.form))} <= {*accumulate(map(len, clusters))}


def test_the_text_alone_shows_most_words_and_cut_sentences_the_rest():
    gold = sentences(200)
    assert accuracy(gold, cut(written(gold))) > 80
    for gap in " ", "\u200b":
        corpus = cut(written(given := sentences(20, 1), gap) + written(gold))
        assert words_of(corpus)[:20] == given
        assert accuracy(gold, corpus) > 97


def test_a_lexicon_cuts_a_text_that_is_too_small_to_show_anything():
    gold = sentences(3)
    assert words_of(cut(written(gold))) != gold
    assert words_of(cut(written(gold), lexicon=dict.fromkeys(WORDS, "NOUN"))) == gold


def test_spaces_numbers_and_latin_words_part_the_words():
    word = next(word for word in WORDS if len(word) == 3)
    text = f"{word * 3}1,200{word}Wi-Fi{word[:2]} {word[2]}{word}http://a.org/b{word}。"
    found = words_of(cut(f"{text}\n{word * 4}。", lexicon={word: "NOUN"}))[0]
    assert found[:6] == [word, word, word, "1,200", word, "Wi-Fi"]
    assert "".join(found[6:-5]) == word[:2]
    assert found[-5:] == [word[2], word, "http://a.org/b", word, "。"]


def test_the_neighborhood_is_every_string_of_the_length():
    chances, listed = {"a": 0.7, "b": 0.3}, ["a", "ab", "bb", "aba"]
    chance = np.array([np.prod([chances[letter] for letter in word]) for word in listed])
    model = WordModel.of(np.array([len(word) - 1 for word in listed]), chance, np.arange(2, 6))
    weights = np.random.default_rng(0).normal(size=model.size)
    scores = model.scores(weights)

    def symbol(word):
        return LONGEST + listed.index(word) if word in listed else len(word) - 1

    def total(string):
        ends = range(1, len(string) + 1)
        ways = (np.exp(scores[symbol(string[:end])]) * total(string[end:]) for end in ends)
        return sum(ways) if string else 1

    spans = Spans.of(Strings.of([real := "abab"]), LONGEST)
    symbols = np.array([symbol(real[a:b]) for a, b in zip(spans.start, spans.end, strict=True)])
    objective = Objective(model, _contrast(spans, symbols, model.size, np.zeros(len(spans))))
    everything = sum(
        total("".join(letters)) * np.prod([chances[letter] for letter in letters])
        for letters in product("ab", repeat=4)
    )
    value, gradient = objective(weights)
    assert value == pytest.approx(np.log(total(real) / everything))
    slopes = [(objective(weights + step)[0] - value) / 1e-6 for step in 1e-6 * np.eye(model.size)]
    assert gradient == pytest.approx(slopes, abs=1e-4)


def test_a_prior_is_fitted_to_words_with_their_spaces_removed(monkeypatch):
    monkeypatch.setattr("bluejay.pretraining.breaks.STEPS", 300)
    syllables = {
        chr(0xA020 + at): "ptkbdgmnlrsvzfhjwxcq"[at // 6] + "aeiouy"[at % 6] for at in range(120)
    }
    spaced = [["".join(map(syllables.get, w)) for w in words[:-1]] for words in sentences(200, 1)]
    prior, gold = bluejay.prior({"x": spaced}, task="cut"), sentences(200)
    assert accuracy(gold, cut(written(gold), prior=prior)) > 90
    with pytest.raises(bluejay.InputError, match="as short as"):
        bluejay.prior({"x": [["katalamanapa", "tikitikitiki"]]}, task="cut")
    broken = replace(prior.parts["breaks"], arrays={"0": np.zeros((3, 1))})
    with pytest.raises(bluejay.InputError, match="damaged"):
        cut(written(gold), prior=replace(prior, parts={"breaks": broken}))
