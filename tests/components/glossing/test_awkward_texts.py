"""Nothing crashes, warns or varies, and a saved model is checked."""

import os
import subprocess
import sys
import tracemalloc
from itertools import product

import numpy as np
import pytest

import bluejay
from bluejay.io.model_file import read_record, write_record
from bluejay.pretraining import glossing, hiding
from tests.components.glossing.languages import (
    PAST,
    STEMS,
    analysed,
    in_sentences,
    paradigms,
    shown,
    suffix,
    text_of,
)

pytestmark = pytest.mark.filterwarnings("error")

GIVEN, ASKED = paradigms(suffix("ni", "PL"))
SENTENCES, WORD = in_sentences(GIVEN), GIVEN[1]
LINES = [{"en": " ".join(word[2].lower() for word in sentence)} for sentence in SENTENCES]
TEXT = text_of([*SENTENCES, [w[:1] for w in ASKED], [("huxebta",)]], [*LINES, {}, {"en": "fly"}])
ODD = ["\u0301ta", "\u0301", "\u00ad", "-", "--ta", "ta-", "=", "~", "_", "?", "0", "<um>", "a\\"]
ODD += ["a b", "a\tb", "\tta", "\n", "a\nb", "a\0b", "\1", "İ", "ß", "12", "🙂", "любов", "水火"]
LONG = ["tolak" * 12, "ta" * 30, "tolak" * 13, "q" * 50_000]
HAN = [chr(0x4E00 + at) for at in range(6000)]

TEXTS = {
    "one analysed word": ([[WORD]], []),
    "one sentence": ([[*GIVEN, ("huxebta",)]], [{"en": "walk and fly"}]),
    "only punctuation": ([[(".", ".", ".")], [("!",), (".",)]], []),
    "only punctuation is open": ([*SENTENCES, [("!",)]], LINES),
    "only affixes": ([[("ta", "-ta", "PST")], [("wo", "wo-", "FUT")], [("wota",)]], []),
    "only labels": ([[("wota", "wo-ta", "FUT-PST")], [("tawo",)]], []),
    "only zeros": ([[("a", "Ø", "X")], [("a", "Ø-Ø", "X-Y")], [("b",)]], []),
    "unglossed and unspoken": (
        [*([(s[1:], f"{s}-h-ta")] for s in STEMS), [("ta", "ta-h")], [("olakta",), ("a", "a-x")]],
        [],
    ),
    "only an infix": ([[("um", "<um>", "<AV>")], [("tuma", "t<um>a", "go")], [("kuma",)]], []),
    "only the open are translated": ([[("huxebta",)], *SENTENCES], [{"en": "fly"}]),
    "only the given are translated": ([*SENTENCES, [("huxebta",)]], LINES),
    "translations with no word": ([[("huxebta",)], *SENTENCES], [{"en": "…"}, {"en": "\u0301"}]),
    "nothing open": (SENTENCES, LINES),
    "empty sentences": ([[], *SENTENCES, [], [("huxebta",)], []], [{"en": "a"}, *LINES] * 2),
    "odd words": ([*SENTENCES, [(word,) for word in ODD]], [*LINES, {"en": " ".join(ODD)}]),
    "odd morphemes": (
        [*SENTENCES, *([(w + "ta", w + "-ta", "odd-PST"), (w + "ni",)] for w in ODD)],
        [],
    ),
    "odd whole words": ([*SENTENCES, *([(w, w, w), (w, "", "", w), (w,)] for w in ODD)], []),
    "unlike its morphemes": ([*SENTENCES, [("x", "tolak-ta-ni", "a-B-C")], [("x",), ("xta",)]], []),
    "long words": ([*SENTENCES, *([(w,), (w + "a", w + "-a", "long-A")] for w in LONG)], LINES),
    "long sentence": ([[*GIVEN, *[("huxebta",)] * 1500], *SENTENCES], [{"en": "walk far " * 2000}]),
    "many morphemes": ([*SENTENCES, *([("ta" * n, "-".join(["ta"] * n))] for n in (20, 30))], []),
    "many homophones": ([*([("a", "a", f"sense{n}")] for n in range(200)), [("a" * 40,)]], []),
}


@pytest.mark.parametrize("name", TEXTS)
def test_an_awkward_text_keeps_what_was_given_and_gets_probabilities(name):
    result = bluejay.gloss(text := text_of(*TEXTS[name]))
    for number, (before, after) in enumerate(zip(text, result, strict=True)):
        for at, (old, new) in enumerate(zip(before, after, strict=True)):
            assert old.form == new.form
            assert all(own in ("_", now) for own, now in zip(shown(old), shown(new), strict=True))
            assert all(0 <= sure <= 1 for sure in new.confidences.values())
            assert sum(each.probability for each in result.alternatives(number, at)) < 1.001
            assert new.morphemes or not new.form.isalpha()


def test_thousands_of_letters_take_little_memory():
    stems = {a + b: f"thing{n}" for n, (a, b) in enumerate(zip(HAN, HAN[:40][::-1], strict=False))}
    given, asked = paradigms(suffix("們", "PL"), stems=stems)
    given += [("".join(HAN[at : at + 3]),) for at in range(0, len(HAN), 3)]
    given += [(long := "".join(HAN[::-100]), long, "saying")]
    analysed(GIVEN, ASKED)
    tracemalloc.start()
    try:
        assert analysed(given, asked) == asked
        assert tracemalloc.get_traced_memory()[1] < 150e6
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("glosser")
    bluejay.write(TEXT, folder / "text.conllu")
    bluejay.write(result := bluejay.gloss(folder / "text.conllu"), folder / "first.conllu")
    result.model.save(folder / "first.model")
    return folder


def test_a_loaded_model_writes_and_saves_the_same_bytes(saved, tmp_path):
    (model := bluejay.load(saved / "first.model")).save(tmp_path / "first.model")
    bluejay.write(bluejay.gloss(saved / "text.conllu", model=model), tmp_path / "first.conllu")
    for name in "first.model", "first.conllu":
        assert (tmp_path / name).read_bytes() == (saved / name).read_bytes()


@pytest.mark.parametrize(("threads", "hashing"), [("1", "1"), ("3", "2")])
def test_threads_and_hashing_change_no_byte(saved, tmp_path, threads, hashing):
    command = [
        sys.executable,
        "-m",
        "bluejay",
        "gloss",
        saved / "text.conllu",
        "--threads",
        threads,
    ]
    command += ["-o", tmp_path / "first.conllu", "--save", tmp_path / "first.model"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": hashing})
    for name in "first.model", "first.conllu":
        assert (tmp_path / name).read_bytes() == (saved / name).read_bytes()


@pytest.mark.parametrize("words", [["любов", "水火", "ᚠᚢᚦ"], ["любов" * 20]])
def test_words_in_a_new_alphabet_are_unknown(saved, words):
    result = bluejay.gloss([words], model=saved / "first.model")
    assert [shown(word) for word in result[0]] == [(word, word, "_") for word in words]


def parts_of(record):
    yield record
    for part in record.parts.values():
        yield from parts_of(part)


DAMAGE = {
    "shorter": lambda array: array[:-1],
    "narrower": lambda array: array[..., :-1],
    "not finite": lambda array: np.full(array.shape, np.nan, np.float32),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_model_with_a_damaged_array_is_refused(saved, tmp_path, damage):
    record, accepted = read_record(saved / "first.model", lambda record: record), []
    for part in parts_of(record):
        for name, array in part.arrays.items():
            part.arrays[name] = np.ascontiguousarray(DAMAGE[damage](array))
            write_record(record, path := tmp_path / "bad.model")
            part.arrays[name] = array
            try:
                bluejay.load(path)
                accepted.append((part.kind, name))
            except bluejay.InputError as error:
                assert "damaged" in str(error)
    assert accepted == []


@pytest.mark.parametrize(
    ("at", "value"),
    [
        (0, 5),
        (1, []),
        (1, [[5]]),
        (2, None),
        (3, [["a", "", ""]]),
        (3, [[1, 2, 3]]),
        (4, [9]),
        (5, 9),
    ],
)
def test_a_model_with_a_damaged_example_is_refused(saved, tmp_path, at, value):
    record = read_record(saved / "first.model", lambda record: record)
    next(p for p in parts_of(record) if p.kind == "examples").fields["listed"][0][at] = value
    write_record(record, path := tmp_path / "bad.model")
    with pytest.raises(bluejay.InputError, match="damaged"):
        bluejay.load(path)


def test_a_users_prior_glosses_another_language(run, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(glossing, "MOST_STEPS", 150)
    monkeypatch.setattr(hiding, "CASES", hiding.CASES[:4] + hiding.CASES[7:8])
    stems = {a[:3] + b[2:]: STEMS[a] + STEMS[b] for a, b in product(list(STEMS)[:10], repeat=2)}
    words = paradigms(suffix("su", "DU"), stems=stems)[0]
    sentences = in_sentences([words[at] for at in np.random.default_rng(0).permutation(len(words))])
    lines = [{"en": " ".join(word[2] for word in sentence)} for sentence in sentences]
    bluejay.write(text_of(sentences, lines), text := tmp_path / "aa.conllu")
    outcome = run("prior", text, "--task", "gloss", "-o", prior := tmp_path / "own.prior")
    assert outcome.status == 0, outcome.err
    outcome = run(
        "gloss", saved / "text.conllu", "--prior", prior, "-o", out := tmp_path / "o.conllu"
    )
    assert outcome.status == 0, outcome.err
    assert [shown(word) for word in bluejay.read(out)[-2]] == ASKED
    assert out.read_bytes() != (saved / "first.conllu").read_bytes()


@pytest.mark.parametrize("words", [GIVEN, [PAST("tolak", "walk")] * 400])
def test_a_text_that_can_teach_no_prior_is_refused(words, monkeypatch):
    monkeypatch.setattr(glossing, "MOST_STEPS", 5)
    with pytest.raises(bluejay.InputError, match=r"needs 10 glossed|too small"):
        bluejay.prior({"aa": text_of(in_sentences(words))}, task="gloss")
