import inspect
import re
import runpy
import signal
import subprocess
import sys
from dataclasses import fields, replace
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

import bluejay
from bluejay.published.methods import METHODS
from bluejay.published.settings import TrainSettings
from bluejay.published.tagging.trainer import TaggerLearner
from tests.published import toy

CORPUS, HELD_OUT = toy.corpus(40), toy.corpus(20, seed=1)
QUICK = {"classes": 3, "iterations": 6}


@pytest.fixture
def text(tmp_path):
    bluejay.write(toy.unlabelled(CORPUS), tmp_path / "text.conllu")
    return tmp_path / "text.conllu"


@pytest.fixture
def trained(monkeypatch):
    """Each run that was trained, with its model."""
    models, learn = {}, TaggerLearner.__call__
    monkeypatch.setattr(TaggerLearner, "__call__", lambda s, r: models.setdefault(r, learn(s, r)))
    return models


def saved(model, tmp_path):
    model.save(tmp_path / "saved")
    return (tmp_path / "saved").read_bytes()


def test_train_tag_and_score(run, text, tmp_path):
    gold, model, tagged = (tmp_path / name for name in ("gold.conllu", "model", "tagged.conllu"))
    bluejay.write(CORPUS, gold)
    costs = "--input-cost", "match-lm", "--alpha", 0.01, "--output-cost", "universal"
    assert run("train", gold, "-o", model, *costs, "--beta", 1e-5, "--lm-text", text).status == 0
    assert run("tag", text, "--model", model, "-o", tagged).status == 0
    headings, twelve, *_ = run("score", gold, tagged).out.splitlines()
    assert headings.split()[:5] == ["tags", "scored", "given", "accuracy", "many-to-1"]
    assert twelve.split()[2:4] == [str(len(CORPUS.form)), "0"]
    assert float(twelve.split()[5]) > 90


@pytest.mark.parametrize(
    "settings",
    [
        *(
            {"method": name}
            for (task, name), m in METHODS.items()
            if task == "tag" and not m.supervised
        ),
        {"l2": [0.1, 1], "select": "likelihood"},
        {"dictionary": toy.DICTIONARY, "l2": [0.1, 1]},
        {"headline": True, "alpha": [0.01, 0.1], "beta": [1e-5]},
        {"restarts": 3, "select": "agreement"},
    ],
    ids=str,
)
def test_unsupervised_methods_ignore_labels(settings, tmp_path):
    clustering = settings.get("method") in ("brown", "exchange")
    settings = settings | {"iterations": None if clustering else 3}
    labelled, bare = (bluejay.train(c, **settings) for c in (CORPUS, toy.unlabelled(CORPUS)))
    assert saved(labelled, tmp_path) == saved(bare, tmp_path)


@pytest.mark.parametrize(
    "settings",
    [{"input_cost": "match-lm", "clusters": False}, {"method": "em", "classes": 3, "order": 3}],
)
def test_one_seed_gives_the_same_bytes_at_any_thread_count(settings, tmp_path):
    # Enough words and sentences for every kind of work to be cut into pieces.
    words = np.random.default_rng(0).zipf(1.1, (4500, 8)) % 40_000
    corpus = bluejay.Corpus.from_sentences(words.astype(str).tolist())
    assert len(corpus.text.vocabulary) > 12_000
    one, three, other = (
        saved(bluejay.train(corpus, iterations=3, threads=n, seed=seed, **settings), tmp_path)
        for n, seed in [(1, 0), (3, 0), (1, 1)]
    )
    assert one == three != other


@pytest.mark.parametrize("select", ["objective", "likelihood", "oracle"])
def test_a_grid_trains_every_point_and_selects_the_best(trained, select):
    grid = {"input_cost": "match", "alpha": [0, 1], "l2": [0.01, 5], "restarts": 2}
    model = bluejay.train(CORPUS, held_out=HELD_OUT, select=select, **grid, **QUICK)
    assert {(r.alpha, r.l2, r.restart) for r in trained} == set(product([0, 1], [0.01, 5], [0, 1]))
    scores = [other.training.held_out[select] for other in trained.values()]
    assert model.training.held_out[select] == max(scores) > min(scores)
    assert ("oracle" in model.training.held_out) == (select == "oracle")


def test_every_tenth_sentence_is_held_out_by_default():
    sentences = [[*sentence, f"w{number}"] for number, sentence in enumerate(CORPUS.text)]
    model = bluejay.train(bluejay.Corpus.from_sentences(sentences), restarts=2, **QUICK)
    assert [n for n in range(40) if f"w{n}" not in model.tagging.vocabulary] == [9, 19, 29, 39]


def test_a_supervised_grid_selects_by_accuracy():
    model = bluejay.train(CORPUS, method="hmm", smoothing=[1e6, 0.1], held_out=HELD_OUT)
    assert model.training.settings["smoothing"] == 0.1
    assert model.training.held_out["oracle"] == pytest.approx(100 * toy.accuracy(model, HELD_OUT))


def test_with_selection_the_best_of_each_restart_votes(trained):
    settings = {"l2": [0.1, 1e4], "restarts": 3, "select": "objective", "vote": "aligned"}
    members = [
        m.training.settings for m in bluejay.train(CORPUS, classes=3, **settings).tagging.members
    ]
    assert len(trained) == 6
    assert sorted((m["restart"], m["l2"]) for m in members) == [(0, 0.1), (1, 0.1), (2, 0.1)]


def test_the_headline_crosses_the_best_two_of_each_grid(trained):
    model = bluejay.train(CORPUS, headline=True, iterations=4)
    scores = {run: tagger.training.held_out for run, tagger in trained.items()}
    alphas = sorted((-s["likelihood"], run.alpha) for run, s in scores.items() if not run.beta)
    betas = sorted((-s["objective"], run.beta) for run, s in scores.items() if not run.alpha)
    assert (len(alphas), len(betas), len(trained)) == (7, 5, 16)
    voters = [
        (m.training.settings["alpha"], m.training.settings["beta"]) for m in model.tagging.members
    ]
    assert sorted(voters) == sorted((a, b) for _, a in alphas[:2] for _, b in betas[:2])


def test_agreement_selects_the_most_typical_run_and_holds_nothing_out(trained):
    model = bluejay.train(CORPUS, restarts=4, select="agreement", classes=3, iterations=2)
    taggings = {tagger: tagger.predict(CORPUS.text).tags for tagger in trained.values()}

    def shared(a, b):
        return max((np.array(names)[a] == b).sum() for names in permutations(range(3)))

    totals = [sum(shared(own, other) for other in taggings.values()) for own in taggings.values()]
    assert totals[list(taggings).index(model.tagging)] == max(totals) > min(totals)
    whole = bluejay.train(CORPUS, classes=3, iterations=2)
    assert next(iter(taggings)).training == whole.training


@pytest.mark.parametrize("betas", [[0.03, 1e-5, 3e-5], [0.03, 1e-5], [0.01, 0.03, 1e-5]])
def test_several_betas_are_selected_by_agreement_without_labels(run, text, tmp_path, betas):
    settings = {"output_cost": "universal", "beta": betas, "iterations": 10}
    model = bluejay.train(CORPUS, **settings)
    assert model.tagging.training.settings["beta"] < 0.01
    assert not model.tagging.training.held_out
    flags = "--output-cost", "universal", "--iterations", 10, "--beta", *betas
    run("train", text, "-o", tmp_path / "model", *flags)
    assert (tmp_path / "model").read_bytes() == saved(model, tmp_path)


def test_the_headline_by_agreement_leaves_out_a_harmful_weight():
    grids = {"alpha": [0.01], "beta": [0.03, 1e-5, 3e-5]}
    model = bluejay.train(CORPUS, headline=True, select="agreement", iterations=10, **grids)
    assert sorted(member.training.settings["beta"] for member in model.tagging.members) == [
        1e-5,
        3e-5,
    ]


def test_every_setting_is_a_typed_keyword_with_the_same_default():
    keywords = inspect.signature(bluejay.train).parameters
    for setting in fields(TrainSettings):
        assert keywords[setting.name].default == setting.default
        assert keywords[setting.name].annotation is not inspect.Parameter.empty


def test_kept_runs_are_reused_only_for_the_same_data_and_settings(trained, tmp_path):
    def runs_trained(corpus=CORPUS, **settings):
        trained.clear()
        bluejay.train(corpus, runs_folder=tmp_path, iterations=2, **settings)
        return len(trained)

    assert runs_trained(classes=3, l2=[1, 2]) == 2
    next(tmp_path.iterdir()).write_bytes(b"damaged")
    assert runs_trained(classes=3, l2=[1, 2]) == 1
    assert runs_trained(classes=3, l2=[1, 2, 3]) == 1
    assert runs_trained(classes=3, l2=[1, 2], seed=1) == 2
    assert runs_trained(HELD_OUT, classes=3, l2=[1, 2]) == 2
    assert [runs_trained(dictionary=toy.DICTIONARY) for _ in range(2)] == [1, 0]
    assert runs_trained(dictionary=toy.DICTIONARY | {"dog": "VERB"}) == 1
    assert [runs_trained(method="crf") for _ in range(2)] == [1, 0]
    assert runs_trained(replace(CORPUS, upos=CORPUS.upos.map(str.lower)), method="crf") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_the_same_command_resumes_after_a_kill(run, text, tmp_path, stop):
    grid = "train", text, "--method", "em", "--classes", 3, "--restarts", 4, "--iterations", 300
    model = tmp_path / "model"
    # A shell starts its background jobs with Ctrl-C ignored, and their children inherit that.
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    program += "from bluejay.cli.main import main; main()"
    command = [sys.executable, "-c", program, *map(str, grid), "-o", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Run 1 of 4"))
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == {"SIGKILL": -9, "SIGINT": 130}[stop]
    assert not model.exists()
    assert re.search("Resuming: [123] of 4 runs", run(*grid, "-o", model).err)
    run(*grid, "-o", tmp_path / "whole")
    assert model.read_bytes() == (tmp_path / "whole").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {text.name, "model", "whole"}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--neighborhood length --input-cost match", 2, "cannot share a lattice"),
        ("--neighborhood corpus --input-cost match-lm", 2, "cannot share a lattice"),
        ("--alpha 0.1", 2, "needs --input-cost"),
        ("--input-cost match --alpha nan", 2, "--alpha must be a number"),
        ("--output-cost universal --classes 5", 2, "has 12 tags"),
        ("--method em --l2 1", 2, "--l2 does not apply"),
        ("--dilution count-2", 2, "needs --dictionary"),
        ("--classes 0", 2, "from 1 to 1000"),
        ("--seed -1", 2, "--seed must be"),
        ("--vote aligned", 2, "several runs"),
        ("--vote aligned --l2 1 2 --select objective", 2, "several runs"),
        ("--restarts 2 --select agreement", 2, "at least three runs"),
        ("--task parse --method pr", 2, "trained by ce or em"),
        ("--headline --restarts 2", 2, "drop --restarts"),
        ("--method crf --l2 1 2 --select objective", 2, "use --select oracle"),
        ("--classes 100", 1, "too few for 100 classes"),
        ("--method crf", 1, "has none"),
        ("--restarts 2 --select oracle", 1, "held-out text with UPOS"),
    ],
)
def test_refusals_name_their_cause_and_leave_no_file(run, text, arguments, status, message):
    outcome = run("train", text, "-o", text.with_name("model"), *arguments.split())
    assert outcome.status == status
    assert message in outcome.err
    assert list(text.parent.iterdir()) == [text]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"clases": 3}, "no setting named 'clases'"),
        ({"method": "gibbs"}, "gibbs"),
        ({"iterations": 2.5}, "whole number"),
        ({"features": str.lower}, "a list of names"),
        ({"features": list, "runs_folder": "runs"}, "cannot be kept"),
        ({"partition": len}, "needs neighborhood"),
        ({"output_cost": lambda tags, words: np.ones(3)}, "must give a dict"),
        ({"output_cost": lambda tags, words: {"arcs": 1}}, "a table 'arcs'"),
        ({"output_cost": lambda tags, words: {"transition": np.ones(2)}}, "has the shape"),
        ({"output_cost": lambda tags, words: {"emission": np.inf}}, "must be finite"),
    ],
)
def test_refusals_in_python(settings, message):
    with pytest.raises(bluejay.UsageError, match=message):
        bluejay.train(CORPUS, **settings)


def test_a_dictionary_of_glosses_alone_is_refused():
    with pytest.raises(bluejay.InputError, match="no tags"):
        bluejay.train(CORPUS, dictionary=bluejay.Lexicon({}, glosses={"dog": ("hound",)}))


def test_the_example_of_own_functions(text, tmp_path, capsys):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "own_functions.py"))
    example["main"](str(text), str(tmp_path / "model"))
    classes = [set(line.split()[1:]) for line in capsys.readouterr().out.splitlines()]
    assert {"the", "a", "this"} in classes
    model = bluejay.load(tmp_path / "model", features=example["shape"])
    assert "own=first=t" in model.tagging.feature_names
    for part in "neighborhood", "input_cost", "output_cost":
        assert model.training.settings[part] == "own"
