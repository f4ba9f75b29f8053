import importlib.util
import logging
import pickle

import numpy as np
import pytest

import bluejay
from bluejay import Corpus
from bluejay.data.column import Column
from bluejay.data.relations import RELATIONS
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.errors import InputError
from bluejay.evidence.block import Sources
from bluejay.evidence.encoders import encoder, pretrained
from bluejay.evidence.encoders.pretrained import Pretrained
from bluejay.evidence.encoders.samples import covering_sample
from bluejay.evidence.table import Blocks, fit_blocks
from bluejay.io.model_file import Prior, read_record, write_record
from bluejay.threads import using_threads

XLMR = "FacebookAI/xlm-roberta-base"
needs_extra = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ("torch", "transformers"))),
    reason='needs the extra: pip install "bluejay[encoder]"',
)

# Each word is form/UPOS/head/relation.
GERMAN = """
Der/DET/3/det alte/ADJ/3/amod Hund/NOUN/4/nsubj schläft/VERB/0/root in/ADP/7/case dem/DET/7/det Garten/NOUN/4/obl ./PUNCT/4/punct
Wir/PRON/6/nsubj haben/AUX/6/aux gestern/ADV/6/advmod ein/DET/5/det Buch/NOUN/6/obj gekauft/VERB/0/root ./PUNCT/6/punct
Maria/PROPN/2/nsubj trinkt/VERB/0/root kalte/ADJ/4/amod Milch/NOUN/2/obj ./PUNCT/2/punct
Die/DET/2/det Kinder/NOUN/3/nsubj spielen/VERB/0/root mit/ADP/6/case zwei/NUM/6/nummod Katzen/NOUN/3/obl ./PUNCT/3/punct
"""  # noqa: E501


def german():
    sentences = [[w.split("/") for w in line.split()] for line in GERMAN.strip().split("\n")]
    words = Corpus.from_sentences([[word[0] for word in sentence] for sentence in sentences])
    _, upos, head, deprel = map(Column.of, zip(*(w for s in sentences for w in s), strict=True))
    return words, Corpus(**{**vars(words), "upos": upos, "head": head, "deprel": deprel})


def agreement(hints, gold):
    heads = [row.argmax() for row in np.split(hints.heads, Arcs(gold.offsets).rows[1:-1])]
    return min(
        np.mean(hints.tags.argmax(axis=1) == gold.upos.index_in(UPOS)),
        np.mean(heads == gold.heads),
        np.mean(hints.relations.argmax(axis=1) == gold.deprel.index_in(RELATIONS)),
    )


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "cache_folder", lambda: tmp_path)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The folder of an encoder with random weights, and room for 28 pieces."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny")
    letters = "abcdefghijklmnopqrstuvwxyz."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 32}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def own_prior(tiny, monkeypatch):
    monkeypatch.setattr("bluejay.evidence.encoders.probe_training.EPOCHS", 40)
    return Sources(
        encoder=tiny, prior=Prior(fit_blocks({"de": german()[1]}, Sources(encoder=tiny), 0), ())
    )


@needs_extra
def test_the_real_encoder_reads_german_and_declines_nonsense(caplog):
    words, gold = german()
    with caplog.at_level(logging.INFO):
        blocks = Blocks.adapt(words, Sources(encoder=XLMR))
    assert "seems to know this language" in caplog.text
    assert agreement(blocks.hints(words), gold) >= 0.85
    fields = blocks.record().parts["encoder"].fields
    assert (fields["encoder"], len(fields["revision"])) == (XLMR, 40)

    random = np.random.default_rng(0)
    syllables = random.choice([c + v for c in "qxwptkmn" for v in "aiu"], (8, 7, 2))
    nonsense = Corpus.from_sentences([list(map("".join, words)) for words in syllables])
    assert not Blocks.adapt(nonsense, Sources(encoder=XLMR))
    assert "does not seem to know this language" in caplog.text


@needs_extra
def test_parse_takes_an_encoder_and_its_model_keeps_it(own_prior, run, tmp_path):
    words, gold = german()
    text, prior, model = (tmp_path / name for name in ("text.txt", "prior", "model"))
    text.write_text("".join(" ".join(sentence) + "\n" for sentence in words.text), "utf-8")
    own_prior.prior.save(prior)
    flags = "--encoder", own_prior.encoder, "--prior", prior, "--save", model
    learned = run("parse", text, *flags, "-o", tmp_path / "first.conllu")
    assert learned.status == 0, learned.err
    assert "seems to know this language" in learned.err
    assert run("parse", text, "--model", model, "-o", tmp_path / "second.conllu").status == 0
    first, second = (bluejay.read(tmp_path / f"{name}.conllu") for name in ("first", "second"))
    assert np.mean(first.heads == gold.heads) >= 0.85
    assert first.heads.tolist() == second.heads.tolist()


@needs_extra
def test_a_prior_is_fitted_for_another_encoder_and_saved_with_a_model(own_prior, tmp_path):
    words, gold = german()
    blocks = Blocks.adapt(words, own_prior)
    assert agreement(blocks.hints(words), gold) >= 0.9
    write_record(blocks.record(), tmp_path / "model")
    restored = read_record(tmp_path / "model", Blocks.restore)
    np.testing.assert_array_equal(restored.hints(words).heads, blocks.hints(words).heads)


@needs_extra
def test_the_shipped_probe_refuses_another_encoder(tiny):
    with pytest.raises(InputError, match=r"can only read FacebookAI.*`prior`"):
        Blocks.adapt(german()[0], Sources(encoder=tiny))


@needs_extra
def test_a_second_run_loads_no_encoder(tiny):
    text = german()[0].text
    first, second = Pretrained.find(tiny), Pretrained.find(tiny)
    np.testing.assert_array_equal(first.vectors(text), second.vectors(text))
    assert "_transformer" in vars(first)
    assert "_transformer" not in vars(second)


@needs_extra
def test_a_damaged_cache_only_costs_time(tiny, tmp_path):
    text = german()[0].text
    before = Pretrained.find(tiny).vectors(text)
    for path in tmp_path.glob("*.sqlite"):
        path.write_bytes(b"damaged" * 100)
    np.testing.assert_array_equal(Pretrained.find(tiny).vectors(text), before)


@needs_extra
def test_long_sentences_and_odd_words_lose_nothing(tiny):
    passage = ["abcd"] * 7
    text = Text.of([passage * 30, passage, ["x" * 90, "\u200b", "中", "a b"]])
    vectors = Pretrained.find(tiny).vectors(text).astype(float)
    assert vectors.shape == (len(text.words), 32)
    assert vectors.any(axis=1).all()
    np.testing.assert_allclose(vectors[203:210], vectors[210:217], atol=0.01)


@needs_extra
def test_threads_do_not_change_the_vectors(tiny):
    transformer, sentences = Pretrained.find(tiny)._transformer, list(german()[0].text) * 20
    alone = transformer.vectors(sentences)
    with using_threads(3):
        shared = transformer.vectors(sentences)
    np.testing.assert_array_equal(np.concatenate(alone), np.concatenate(shared))


@needs_extra
def test_words_beyond_the_sample_get_hints_from_it(own_prior, monkeypatch):
    words, gold = german()
    monkeypatch.setattr(encoder, "MOST_WORDS", len(words.form))
    backwards = Corpus.from_sentences([sentence[::-1] for sentence in words.text])
    blocks = Blocks.adapt(Corpus.join([words] * 9 + [backwards]), own_prior)
    assert agreement(blocks.hints(words), gold) >= 0.9
    hints = pickle.loads(pickle.dumps(blocks)).hints(Corpus.from_sentences([["Milch", "neu"]]))
    assert UPOS[hints.tags[0].argmax()] == "NOUN"
    assert not hints.tags[1].any()
    assert not hints.heads.any()


@needs_extra
def test_a_sentence_too_long_for_a_tree_gets_tags(own_prior, monkeypatch):
    blocks = Blocks.adapt(german()[0], own_prior)
    monkeypatch.setattr(encoder, "LONGEST_TREE", 5)
    hints = blocks.hints(german()[0])
    assert hints.heads is None
    assert hints.tags.any(axis=1).all()


def test_a_sample_covers_the_vocabulary():
    corpus = Corpus.from_sentences([["a", "b"]] * 50 + [["a", "c"], ["d", "b"]])
    assert covering_sample(corpus, 6).tolist() == [0, 50, 51]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"bluejay\[encoder\]"):
        Pretrained.find(XLMR)


@needs_extra
def test_a_wrong_name_or_folder_or_no_network_gives_one_line(tmp_path, monkeypatch):
    def unreachable(*arguments, **options):
        raise OSError("no route\nto the hub")

    monkeypatch.setattr("huggingface_hub.model_info", unreachable)
    (tmp_path / "partial").mkdir()
    (tmp_path / "partial" / "config.json").write_text('{"num_hidden_layers": 2}')
    for name, cause in [
        ("./no/such/folder", "no such folder"),
        (str(tmp_path), "not an encoder"),
        (str(tmp_path / "partial"), "cannot be loaded"),
        ("someone/encoder", "check the name and the network"),
    ]:
        with pytest.raises(InputError, match=cause) as raised:
            Pretrained.find(name).fingerprint.any()
        assert "\n" not in str(raised.value)
