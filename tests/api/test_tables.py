"""The benchmarks that reproduce the papers' tables, on a toy treebank."""

import pytest

import bluejay
from benchmarks import dictionary, induction
from tests.published import toy


@pytest.fixture
def table(tmp_path, capsys, monkeypatch):
    """Runs a benchmark, and then again with no way to train. Returns its cells by row."""
    bluejay.write(toy.corpus(60), tmp_path / "toy.conllu")
    train = bluejay.train

    def watched(corpus, *, held_out, method="ce", **settings):
        assert corpus.upos.annotated.any() == (method in ("crf", "hmm"))
        assert not held_out.upos.annotated.any()
        quick = {} if method in ("brown", "exchange") else {"iterations": 3}
        return train(corpus, held_out=held_out, method=method, **settings, **quick)

    def run_twice(benchmark, arguments):
        outputs = []
        for trainer in watched, None:
            monkeypatch.setattr(bluejay, "train", trainer)
            benchmark.main([str(tmp_path), "--runs", str(tmp_path / "runs"), *arguments.split()])
            outputs.append(capsys.readouterr().out)
        assert outputs[0] == outputs[1]
        rows = (line.strip("| ").split(" | ") for line in outputs[0].splitlines())
        return {name: cells for name, *cells in rows}

    return run_twice


def test_the_induction_table(table):
    rows = table(induction, "--seeds 0 1 --alphas 0.01 0.1 --betas 1e-5")
    assert all(rows[name][0] == "2" and "±" in rows[name][1] for name in induction.systems([], []))


def test_the_dictionary_tables(table, monkeypatch):
    monkeypatch.setattr(dictionary, "HELD_OUT_WORDS", 40)
    sizes = "--language toy --labels upos --sizes 150 --diluted-size 30"
    rows = table(dictionary, f"{sizes} --l2 1 --smoothing 0.1")
    assert rows["supervised HMM"] == ["100.0"]
    assert float(rows["random"][0]) > float(rows["random"][3])
    assert set(rows) >= {*dictionary.WHOLE, *dictionary.DILUTED}
