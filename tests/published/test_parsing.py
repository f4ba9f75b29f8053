from dataclasses import replace

import numpy as np
import pytest

import bluejay
from bluejay.data.text import Text
from bluejay.engine.dmv import DependencyModel
from bluejay.published.parsing.dmv_parser import DmvParser, decode
from bluejay.published.parsing.trainer import distances, harmonic_counts
from bluejay.published.parsing.words import Words
from bluejay.published.parts import Part
from bluejay.published.runs import Run
from tests.engine import tree_reference as reference
from tests.language import corpus_of, heads_by_sentence, treebank, without


def dmv(parser):
    return parser.components[0].parser


def train(corpus, **settings):
    return bluejay.train(corpus, task="parse", **{"iterations": 5} | settings)


@pytest.mark.parametrize("initializer", ["zero", "random", "harmonic", "local"])
def test_em_never_lowers_the_likelihood(tagged, initializer):
    parser = train(tagged, method="em", initializer=initializer)
    curve = parser.training.curve
    assert np.diff(curve).min() > -1e-9
    assert curve[0] < curve[-1] < 0
    assert np.exp(dmv(parser).scores["attach"]).sum(axis=-1) == pytest.approx(1)


def test_each_initializer_is_a_start_of_its_own(tagged):
    names = "zero", "random", "harmonic", "local"
    starts = {train(tagged, initializer=name, iterations=0).training.curve[0] for name in names}
    assert len(starts) == len(names)


@pytest.mark.parametrize("name", ["del1", "trans1", "del-or-trans1", "length", "dynasearch"])
def test_the_reported_objective_is_that_of_the_saved_parser(name):
    sentences = ["a/DET b/NOUN c/VERB ./PUNCT", "b/NOUN c/VERB b/NOUN b/NOUN", "c/VERB"]
    parser = train(corpus_of(*sentences), neighborhood=name, distance=-0.3, l2=2, iterations=3)
    tables = dmv(parser).scores | {"distance": -0.3 * np.arange(5)}
    corpus = [(0, 1, 2), (1, 2, 1, 1), (2,)]
    value = -sum((table**2).sum() for table in dmv(parser).scores.values())
    for sentence in corpus:
        rivals = dict.fromkeys(reference.neighbors(name, sentence, corpus, 3), 0)
        value += reference.expect(tables, {sentence: 0})[0] - reference.expect(tables, rivals)[0]
    assert parser.training.curve[-1] == pytest.approx(value)
    assert parser.training.curve[-1] > parser.training.curve[0]


@pytest.mark.parametrize("seed", range(6))
def test_both_decodings_match_enumeration(seed):
    model, tags = DependencyModel(2), (0, 1, 1, 0, 1)
    scores = model.tables(np.random.default_rng(seed).normal(size=model.size))
    parser = DmvParser(tags=("NOUN", "VERB"), scores=scores, distance=-0.2)
    words = Words.of(corpus_of(" ".join(f"x/{parser.tags[tag]}" for tag in tags)))
    trees = np.array(reference.trees(len(tags)))
    tables = scores | {"distance": -0.2 * np.arange(5)}
    weights = np.exp([reference.score(tables, tags, heads) for heads in trees])
    expected_hits = (trees[:, None] == trees).sum(axis=2) @ weights
    for decoding, worth in ("viterbi", weights), ("posterior", expected_hits):
        chosen = (trees == decode(replace(parser, decoding=decoding), words)).all(axis=1)
        assert worth[chosen] == pytest.approx([worth.max()])


def test_annealing_moves_in_tenths_and_leaves_no_bias_for_decoding(tagged):
    assert distances(Run(distance=-0.3, anneal=0.05)) == [-0.3, -0.2, -0.1, 0, 0.05]
    assert distances(Run(distance=0.2, anneal=0.0)) == [0.2, 0.1, 0]
    parser = train(tagged, method="em", distance=-0.2, anneal=0.1, iterations=2)
    assert (dmv(parser).distance, len(parser.training.curve)) == (0, 4 * 3)


def test_the_oracle_picks_where_annealing_stops(gold, tagged):
    def stopped_at(last, **settings):
        return train(tagged, method="em", distance=-1, anneal=last, held_out=gold, **settings)

    def accuracy(parser):
        parsed = bluejay.parse(tagged, model=parser).corpus
        return bluejay.score(gold, parsed)["trees"]["without_punctuation"]["10"]["directed"]

    each = {last: accuracy(stopped_at(last)) for last in distances(Run(distance=-1, anneal=1))}
    chosen = stopped_at(1, select="oracle")
    assert accuracy(chosen) == each[chosen.training.settings["anneal"]] == max(each.values())
    assert max(each.values()) > min(each.values())


def test_the_harmonic_counts_of_one_sentence():
    counts = harmonic_counts(DependencyModel(3), Part(Text.of(["abc"])))
    assert counts["root"] == pytest.approx([0.1 + 1 / 3] * 3)
    # Two thirds of a word, shared 2:1 by a near and a far head, or equally by two near ones.
    right = np.array([[0, 1 / 3, 2 / 9], [0, 0, 4 / 9], [0, 0, 0]])
    assert counts["attach"][:, 1] == pytest.approx(0.1 + right)
    assert counts["attach"][:, 0] == pytest.approx(0.1 + right[::-1, ::-1])
    shift = 0.9 * (0.1 + 4 / 9)
    assert counts["stop"][0] == pytest.approx(np.array([[1.1, 0.1], [1.1 - shift, 0.1 + shift]]))
    assert counts["go"][0, 1] == pytest.approx([0.1 + shift, 0.1 + 5 / 9 - shift])
    assert harmonic_counts(DependencyModel(1), Part(Text.of(["a"])))["stop"].tolist() == [
        [[1.1, 0.1]] * 2
    ]


@pytest.mark.parametrize("method", ["em", "ce"])
def test_a_parser_over_xpos_reads_only_punctuation_from_upos(run, tagged, tmp_path, method):
    coarse = tagged.upos.map(lambda tag: tag if tag == "PUNCT" else "X")
    own = replace(tagged, upos=coarse, xpos=tagged.upos.map(str.lower))
    bluejay.write(own, corpus := tmp_path / "in.conllu")
    flags = "--task", "parse", "--labels", "xpos", "--method", method, "--iterations", 5
    assert run("train", corpus, "-o", tmp_path / "model", *flags).status == 0
    assert set(bluejay.load(tmp_path / "model").components[0].parser.tags) == {
        "det",
        "adj",
        "noun",
        "adp",
        "verb",
    }
    run("parse", corpus, "--model", tmp_path / "model", "-o", tmp_path / "out.conllu")
    expected = bluejay.parse(tagged, model=train(tagged, method=method)).corpus
    assert bluejay.read(tmp_path / "out.conllu").heads.tolist() == expected.heads.tolist()
    with pytest.raises(bluejay.InputError, match="reads XPOS tags"):
        list(bluejay.parse(tagged, model=tmp_path / "model").chunks())


def test_a_strong_distance_bias_makes_every_arc_short(tagged):
    parser = train(tagged, iterations=0)
    trees = replace(parser.components[0], parser=replace(dmv(parser), distance=-10))
    saved_by_0_1_0 = replace(parser, components=(trees,))
    parsed = bluejay.parse(tagged, model=saved_by_0_1_0).corpus
    for heads in heads_by_sentence(parsed):
        assert all(head in (0, word - 1, word + 1) for word, head in enumerate(heads[:-1], 1))


def test_only_the_oracle_reads_heads(gold, tagged):
    grid = {"neighborhood": ["del1", "trans1"], "initializer": ["zero", "harmonic"]}
    blind, shown = (train(corpus, **grid) for corpus in (tagged, gold))
    assert blind.training == shown.training
    assert list(shown.training.held_out) == ["objective"]

    held_out = treebank(20, seed=1)

    def accuracy(parser):
        parsed = bluejay.parse(without(held_out, "head", "deprel"), model=parser).corpus
        return bluejay.score(held_out, parsed)["trees"]["without_punctuation"]["10"]["directed"]

    each = [
        accuracy(train(tagged, neighborhood=neighborhood, initializer=initializer))
        for neighborhood in grid["neighborhood"]
        for initializer in grid["initializer"]
    ]
    chosen = train(tagged, held_out=held_out, select="oracle", **grid)
    assert accuracy(chosen) == chosen.training.held_out["oracle"] == max(each) > min(each)


def test_costs_change_what_is_learned(tagged):
    def no_noun_roots(tags, words):
        return {"root": [tag == "NOUN" for tag in tags]}

    plain = train(tagged)
    for cost in "match", "match-lm":
        assert train(tagged, input_cost=cost, alpha=1).training.curve[0] < plain.training.curve[0]
    costly = train(tagged, output_cost=no_noun_roots, beta=2)
    assert costly.training.curve[0] < plain.training.curve[0]


def test_a_tag_that_training_never_saw_is_parsed(tagged):
    unseen = corpus_of("oh/INTJ mirot/NOUN 3/NUM toluk/VERB")
    parser = train(tagged, method="em", held_out=unseen, select="objective")
    assert np.isfinite(parser.training.held_out["objective"])
    assert reference.is_tree(bluejay.parse(unseen, model=parser).corpus.heads.tolist())


def test_unusable_corpora_are_refused(tagged):
    with pytest.raises(bluejay.InputError, match="learns from UPOS tags"):
        train(without(tagged, "upos"))
    with pytest.raises(bluejay.InputError, match="reads XPOS tags"):
        train(tagged, labels="xpos")
    with pytest.raises(bluejay.InputError, match="no sentence of at most 1 words"):
        train(tagged, max_length=1)
    with pytest.raises(bluejay.InputError, match="with heads"):
        train(tagged, select="oracle")


def test_the_command_trains_a_grid_that_resumes(run, tagged, tmp_path):
    bluejay.write(tagged, corpus := tmp_path / "in.conllu")
    command = "train", corpus, "--task", "parse", "--iterations", 2, "--l2", 1, 10
    assert run(*command, "-o", tmp_path / "a", "--runs-folder", tmp_path / "runs").status == 0
    again = run(*command, "-o", tmp_path / "b", "--runs-folder", tmp_path / "runs")
    assert "Resuming: 2 of 2" in again.err
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert "\troot\t" in run("parse", corpus, "--model", tmp_path / "b").out
