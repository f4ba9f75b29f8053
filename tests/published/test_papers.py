"""The benchmark of the papers' claims, on toy treebanks."""

from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from scipy import stats

import bluejay
from benchmarks.papers import corpora, dictionary, induction, parsing
from benchmarks.papers.__main__ import main
from benchmarks.papers.intervals import Estimate, over_seeds, over_sentences
from benchmarks.papers.series import Series, Store, in_turn
from bluejay.published.parsing.trainer import ParserLearner
from bluejay.published.tagging.trainer import TaggerLearner
from tests.language import treebank
from tests.published import toy


@pytest.fixture
def data(tmp_path):
    (tmp_path / "benchmark").mkdir()
    tagged = toy.corpus(60)
    for name in induction.FIVE:
        bluejay.write(tagged, tmp_path / "benchmark" / f"{name}.conllu")
    bluejay.write(replace(tagged, xpos=tagged.upos), tmp_path / "benchmark" / "en.conllu")
    return tmp_path


@pytest.fixture
def quick(monkeypatch):
    """Every tagger trains for three iterations, and only a supervised one is given labels."""
    learn = TaggerLearner.__call__

    def briefly(learner, run):
        assert (learner.task.gold is not None) == (run.method in ("crf", "hmm"))
        assert learner.held_out_gold is None
        return learn(learner, replace(run, iterations=3))

    monkeypatch.setattr(TaggerLearner, "__call__", briefly)


@pytest.fixture
def report(data, capsys, monkeypatch):
    """Runs some series, and then again with no way to train. Returns the cells by row."""

    def run_twice(pattern, *more):
        outputs = []
        for _ in range(2):
            options = "--runs", str(data / "runs"), "--threads", "1", "--only", pattern
            main([str(data), *options, *more])
            outputs.append(capsys.readouterr().out)
            for learner in TaggerLearner, ParserLearner:
                monkeypatch.setattr(learner, "__call__", None)
        assert outputs[0] == outputs[1]
        rows = (line[2:-2].split(" | ") for line in outputs[0].splitlines())
        return {name: cells for name, *cells in rows if any(cells)}

    return run_twice


def test_the_report_says_what_its_figures_rest_on(report, quick, monkeypatch):
    monkeypatch.setattr(induction, "SEEDS", (1, 2))
    rows = report("five / (Brown|trans1 . universal)")
    assert rows["trans1 beats Brown"][2] == "the five; 2 seeds"
    assert rows["headline beats trans1"][-1] == "not run"
    assert rows["induction / the five / PR"] == ["0 of 2"]
    assert "induction / the five / Brown" not in rows
    assert sum(map(int, rows["picks by agreement"])) == 2 * len(induction.FIVE)


def test_the_command_rewrites_the_tables_of_the_page_and_nothing_else(
    report, quick, data, monkeypatch
):
    monkeypatch.setattr(induction, "SEEDS", (1, 2))
    monkeypatch.setitem(induction.TEXTS, "da_cdt", induction.Texts(("da",)))
    old = (Path(__file__).parents[2] / "docs" / "papers.md").read_text("utf-8").splitlines()
    (data / "papers.md").write_text("\n".join(old), "utf-8")
    rows = report("da_cdt / trans1 . universal", "--docs", str(data))
    new = (data / "papers.md").read_text("utf-8").splitlines()
    assert [line for line in new if line[:1] != "|"] == [line for line in old if line[:1] != "|"]
    assert f"| da_cdt | {' | '.join(rows['da_cdt'])} |" in new
    assert len((data / "costs.tsv").read_text("utf-8").splitlines()) == 1 + 5 + 3
    assert (data / "costs.png").read_bytes().startswith(b"\x89PNG")


def test_the_votes_are_those_of_train(data, quick):
    trial = induction.Trial(Store(data / "runs", corpora.Corpora(data)), ("da",), 5000, 7)
    learner, test, votes = trial.split().learner, trial.split().test, induction.votes(trial)
    training, held_out = map(bluejay.Corpus.from_sentences, (learner.task.text, learner.held_out))
    for system, settings in {
        "headline": {"headline": True},
        "headline, naive": {"headline": True, "vote": "naive"},
        "headline by agreement": {"headline": True, "select": "agreement"},
        "four plain restarts": {"restarts": 4, "vote": "aligned"},
    }.items():
        model = bluejay.train(training, held_out=held_out, seed=7, runs_folder=data, **settings)
        tags = model.tagging.predict(test.text).tags
        assert votes[system] == [
            score(test.upos.codes, tags) for score in induction.MEASURES.values()
        ]


def test_the_dictionary_table(report, quick, monkeypatch):
    monkeypatch.setattr(dictionary, "CORPUS", "en")
    monkeypatch.setattr(dictionary, "HELD_OUT_WORDS", 40)
    monkeypatch.setattr(dictionary, "GRID", dictionary.GRID[:2])
    rows = report("Penn tags / 12K")
    assert rows["supervised HMM"] == ["100.0 (99.3)", "", "", ""]
    assert rows["chance"] == ["50.0 (35.2)", "", "", ""]


def test_the_parsing_table(report, data, monkeypatch):
    bluejay.write(gold := treebank(20), data / "benchmark" / "de.conllu")
    monkeypatch.setitem(parsing.GROUPS, "UD heads", ("de",))
    monkeypatch.setitem(parsing.GRIDS, "EM", parsing.GRIDS["EM"][:1])
    training, held_out = gold.take(np.delete(range(20), np.s_[4::5])), gold.take(range(4, 20, 5))
    expected = []
    for select in "objective", "oracle":
        settings = parsing.SHARED | parsing.GRIDS["EM"][0]
        parser = bluejay.train(training, held_out=held_out, select=select, **settings)
        parsed = bluejay.parse(training, model=parser, ignore_labels="trees").corpus
        scored = bluejay.score(training, parsed)["trees"]["without_punctuation"]["all"]
        expected.append(f"{scored['undirected']:.1f}")
    assert report("UD heads / EM$")["EM"] == [*["/".join(expected)] * 2, "59.4/63.6"]


def test_series_advance_at_the_same_rate():
    design = [Series(name, [], range(rounds), None) for name, rounds in [("short", 2), ("long", 4)]]
    assert "".join(series.name[0] for series, _ in in_turn(design)) == "sllsll"


def test_the_interval_over_seeds_is_students():
    gains = np.array([1.0, 4, 2, 5])
    expected = stats.ttest_1samp(gains, 0).confidence_interval()
    assert over_seeds(gains[:, None]) == pytest.approx((3, *expected))
    welch = stats.ttest_ind(gains, -(gains**2), equal_var=False).confidence_interval()
    assert over_seeds(np.array([gains, gains**2]).T)[1:] == pytest.approx(np.divide(welch, 2))


def test_the_interval_over_sentences_is_near_the_binomial():
    estimate = over_sentences([(np.arange(400) % 2, np.ones(400, int))])
    assert estimate == pytest.approx((50, 45.1, 54.9), abs=0.5)


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (1, 3, "holds"),
        (0.5, 1.5, "holds, smaller"),
        (-1, 1, "not found"),
        (-1, 3, "undecided"),
        (-2, -1, "reversed"),
    ],
)
def test_verdicts(low, high, verdict):
    assert Estimate((low + high) / 2, low, high).verdict(published=2) == verdict


def test_floresta_gets_its_heads_by_rule(tmp_path):
    tree = "(STA+fcl (SUBJ+np (>N+art A) (H+n garça))\n (P+vp (AUX+v-fin vai) (MV+v-inf voar)) (.))"
    with ZipFile(tmp_path / "floresta.zip", "w") as archive:
        archive.writestr("a.ptb", f"#1 (text\n{tree}\n#2\n{tree[:-1]}\n".encode("latin-1"))
    corpus = corpora.Corpora(tmp_path, tmp_path)["floresta"]
    assert list(corpus.form) == ["A", "garça", "vai", "voar", "."]
    assert list(corpus.upos) == ["DET", "NOUN", "VERB", "VERB", "."]
    assert corpus.heads.tolist() == [2, 3, 0, 3, 3]
