"""`score` on files whose tokens, words and sentences differ, with `udeval` as the oracle."""

import json
import random
from dataclasses import replace
from itertools import pairwise

import pytest
from udtools import udeval

import bluejay
from bluejay.data import provenance
from bluejay.data.column import Column

pytestmark = pytest.mark.quick

CHOICES = {
    "lemma": ["x", "x", "x", "y", "_"],
    "upos": ["NOUN"] * 5 + ["VERB"],
    "xpos": ["n"] * 5 + ["_"],
    "feats": ["Case=Nom|Number=Sing"] * 4 + ["Number=Sing|Case=Nom|Own=Yes", "Case=Acc", "_"],
    "deprel": ["obj"] * 4 + ["obj:lvc", "case", "case", "det", "punct", "own"],
}


def pieces(text, chance, rng):
    cuts = [at for at in range(1, len(text)) if rng.random() < chance]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def annotation(words, rng):
    """A random segmentation and annotation of a text, whose tokens are often its `words`."""
    tokens = [
        token for run in pieces(words, 0.95, rng) for token in pieces("".join(run), 0.05, rng)
    ]
    lines = []
    for sentence in pieces(tokens, 0.25, rng):
        number = 0
        for token in sentence:
            forms = pieces(token, 0.2, rng)
            if len(forms) > 1:
                lines.append(f"{number + 1}-{number + len(forms)}\t{token}" + "\t_" * 8)
                forms = [rng.choice([form, form, form.upper(), "de", "le"]) for form in forms]
            for form in forms:
                head = rng.choice([number, number, max(number - 1, min(number, 1))])
                number += 1
                lemma, upos, xpos, feats, deprel = map(rng.choice, CHOICES.values())
                cells = number, form, lemma, upos, xpos, feats, head, deprel, "_", "_"
                lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


def write(folder, *texts):
    paths = [folder / name for name in ("gold.conllu", "predicted.conllu")]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


@pytest.mark.parametrize("seed", range(8))
def test_every_measure_agrees_with_udeval(tmp_path, seed):
    rng = random.Random(seed)
    words = pieces("".join(rng.choices("abdelé", k=2000)), 0.35, rng)
    paths = write(tmp_path, annotation(words, rng), annotation(words, rng))
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in paths))
    theirs = {name.lower(): row for name, row in theirs.items()}
    ours = bluejay.score(*paths)
    assert len(ours["ud"]) == 14
    assert ours["ud"]["blex"]["f1"] > 0
    for name in sorted(ours["ud"].keys() - {"feats"}):
        row, expected = ours["ud"][name], theirs[name.replace("_", "")]
        assert row["f1"] < 100
        for key in row.keys() - {"scored", "given"}:
            assert row[key] == pytest.approx(100 * getattr(expected, key)), (name, key)
    trees = ours["trees"]["with_punctuation"]["all"]
    assert trees["labelled"] == pytest.approx(100 * theirs["las"].recall)
    assert ours["tags"]["upos"]["accuracy"] == pytest.approx(100 * theirs["upos"].recall)
    assert ours["ud"]["feats"]["f1"] < ours["ud"]["ufeats"]["f1"]


def lines(*rows):
    cells = ([*row.split(), *["_"] * 10][:10] for row in rows)
    return "".join("\t".join(row) + "\n" for row in cells) + "\n"


def test_a_multiword_token_that_was_not_split(run, tmp_path):
    gold = lines("1 Il il PRON", "2-3 du", "2 de de ADP", "3 le le DET", "4 vin vin NOUN")
    paths = write(tmp_path, gold, lines("1 Il il PRON", "2 du de ADP", "3 vin vins NOUN"))
    rows = json.loads(run("score", *paths, "--json").out)["ud"]
    found = {name: (round(row["precision"]), round(row["recall"])) for name, row in rows.items()}
    assert found == {
        "tokens": (100, 100),
        "sentences": (100, 100),
        "words": (67, 50),
        "upos": (67, 50),
        "lemmas": (33, 25),
    }
    assert "Lemmas 4 0 33.3 25.0 28.6 50.0" in " ".join(run("score", *paths).out.split())


def test_the_same_words_pair_up_although_one_file_has_no_ranges(tmp_path):
    words = "1 de de ADP", "2 le le DET"
    scores = bluejay.score(*write(tmp_path, lines("1-2 du", *words), lines(*words)))
    assert scores["ud"]["upos"]["f1"] == scores["tags"]["upos"]["accuracy"] == 100


def test_tokens_alone_can_be_scored():
    gold, predicted = map(bluejay.Corpus.from_sentences, ([["a", "b", "c"]], [["ab"], ["c"]]))
    rows = bluejay.score(gold, predicted)["ud"]
    assert {name: row["f1"] for name, row in rows.items()} == {
        "tokens": 40,
        "sentences": 0,
        "words": 40,
    }


def test_given_lemmas_and_features_are_left_out():
    text = bluejay.Corpus.from_sentences([["a", "b"], ["c", "d"]])
    gold = replace(text, lemma=Column.of("ABCD"), feats=Column.of(["N=1", "_", "N=1", "_"]))
    given = replace(text, lemma=Column.of("AB__"), feats=Column.of(["N=1", "_", "_", "_"]))
    guesses = {"lemma": "ABCX", "feats": "____", "upos": "XXXX"}
    draft = provenance.with_guesses(given, {f: Column.of(cells) for f, cells in guesses.items()})
    rows = bluejay.score(gold, draft)["ud"]
    for row in rows["lemmas"], rows["feats"]:
        assert (row["scored"], row["given"], row["f1"]) == (2, 2, 50)
