import logging
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bluejay
from bluejay import Corpus
from bluejay.components.syntax.statistics import CorpusStatistics
from bluejay.data.column import Column
from bluejay.data.header import Header
from bluejay.data.relations import RELATIONS
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.errors import InputError
from bluejay.evidence.block import Sources
from bluejay.evidence.table import Blocks, fit_blocks
from bluejay.evidence.translations import aligner, calibration
from bluejay.evidence.translations.links import Pairs
from bluejay.evidence.translations.reader import Reader
from bluejay.evidence.translations.translated import Translated
from bluejay.evidence.translations.words import MOST_WORDS, Translations
from bluejay.io.model_file import Prior, read_record, write_record
from bluejay.pretraining import readers

NOUNS = {"kuna": "dog", "pilo": "girl", "sawe": "hunter", "temu": "bird", "rodi": "teacher"}
VERBS = {"banit": "followed", "golep": "saw", "hirus": "found", "juvak": "helped"}
ADJECTIVES = {"wez": "big", "fom": "young", "cig": "happy"}
ENGLISH = NOUNS | VERBS | ADJECTIVES


def invented(size=120):
    """Verb, object, its adjective and subject: an order that no English word keeps."""
    choose = random.Random(0).choice
    said = [[choose([*own]) for own in (VERBS, NOUNS, ADJECTIVES, NOUNS)] for _ in range(size)]
    lines = ["The {3} {0} the {2} {1}.".format(*map(ENGLISH.get, words)) for words in said]
    labels = {
        "upos": ["VERB", "NOUN", "ADJ", "NOUN"],
        "head": ["0", "1", "2", "1"],
        "deprel": ["root", "obj", "amod", "nsubj"],
    }
    columns = {name: Column.of(cells * size) for name, cells in labels.items()}
    return replace(translated(Corpus.from_sentences(said), lines), **columns), lines


def translated(corpus, lines, name="en"):
    headers = [Header(translations=((name, line),) * bool(line)) for line in lines]
    return Corpus.of(corpus.offsets, headers, form=corpus.form)


GOLD, LINES = invented()
TEXT = translated(GOLD, LINES)


@pytest.fixture(scope="module")
def block():
    return Translated.adapt(TEXT, Sources())


def best_tags(hints):
    return [UPOS[tag] for tag in hints.tags.argmax(axis=1)]


def test_words_are_linked_to_their_meanings():
    translations = Translations.of_lines(LINES)
    links = aligner.align(TEXT.text, translations)
    sums = np.zeros((len(TEXT.text.vocabulary), len(translations.small.vocabulary)))
    cells = TEXT.text.words[links.word], translations.small.words[links.translated]
    np.add.at(sums, cells, links.posterior)
    found = (translations.small.vocabulary[word] for word in sums.argmax(axis=1))
    assert dict(zip(TEXT.text.vocabulary, found, strict=True)) == ENGLISH


def test_a_name_and_a_number_that_occur_once_are_linked_by_their_spelling():
    text = Text.of([*TEXT.text, ["1987", "zub", "Karolinata"]])
    translations = Translations.of_lines([*LINES, "Then Carolina left in 1987"])
    links, written = aligner.align(text, translations), translations.written
    theirs = Column(written.words, written.vocabulary)
    for word, meaning in (len(text.words) - 3, "1987"), (len(text.words) - 1, "Carolina"):
        own = links.word == word
        assert theirs[int(links.translated[own][links.posterior[own].argmax()])] == meaning


def test_support_sums_the_links_of_neighbors_to_relatives():
    pairs, parents = Pairs(np.array([0, 3, 4, 6]), np.array([0, 3, 3, 5]), []), [1, -1, 1, 4, -1]
    posteriors = np.random.default_rng(0).random(len(pairs.word))
    listed = list(zip(pairs.word, pairs.translated, posteriors, strict=True))
    expected = [
        sum(p for k, m, p in listed if abs(i - k) == 1 and (parents[j] == m or parents[m] == j))
        for i, j, _ in listed
    ]
    assert pairs.steps(np.array(parents)).support(posteriors) == pytest.approx(expected)


def test_tags_heads_and_relations_are_projected(block):
    hints, rows = block.hints(TEXT), Arcs(TEXT.offsets).rows
    assert best_tags(hints) == GOLD.upos.tolist()
    by_arc = hints.heads.reshape(-1, 5).copy()
    by_arc[np.arange(len(by_arc)), GOLD.positions] = -np.inf
    assert len(hints.heads) == rows[-1] and (by_arc.argmax(axis=1) == GOLD.heads).mean() > 0.9
    subject_or_object = hints.relations[:, [RELATIONS.index("nsubj"), RELATIONS.index("obj")]]
    is_subject = (subject_or_object @ [1, -1]).reshape(-1, 4)
    assert (is_subject[:, 3] > is_subject[:, 1]).mean() > 0.75


def test_words_keep_their_evidence_where_there_is_no_translation(caplog):
    partly = translated(TEXT, [line * (at % 2) for at, line in enumerate(LINES)])
    with caplog.at_level(logging.INFO):
        block = Translated.adapt(partly, Sources())
    assert "Translations cover 50% of the words, and are read as English." in caplog.text
    assert best_tags(block.hints(partly)) == GOLD.upos.tolist()
    hints = block.hints(Corpus.from_sentences([["golep", "xyzzy"]]))
    assert best_tags(hints)[0] == "VERB" and not hints.tags[1].any()


@pytest.mark.parametrize(
    "lines",
    [random.Random(0).sample(LINES, len(LINES)), LINES[1:] + LINES[:1], LINES[-3:] + LINES[:-3]],
)
def test_translations_of_other_sentences_are_not_used(lines, caplog):
    assert Translated.adapt(translated(TEXT, lines), Sources()) is None
    assert "seem to be of other sentences" in caplog.text


@pytest.mark.parametrize("line", ["", " ", "...", "TODO"])
def test_placeholders_are_not_used(line):
    assert Translated.adapt(translated(TEXT, [line] * len(TEXT)), Sources()) is None


SAID = {
    "en": ("The woman didn't sell the fish at the market.", "sell", "woman"),
    "es": ("La mujer vendió el pescado del río en el mercado.", "vendió", "mujer"),
    "fr": ("La femme a vendu l'eau du lac dans le village.", "vendu", "femme"),
    "ru": ("Эта женщина продала рыбу на рынке, но не в городе.", "продала", "женщина"),
    "id": ("Perempuan itu menjual ikan yang besar di pasar.", "menjual", "Perempuan"),
}


def read(lines, name="translation", prior=None):
    corpus = translated(Corpus.from_sentences([["a"]] * len(lines)), lines, name)
    reader = Reader.of(corpus, prior)
    bitext = reader.bitext(corpus.text, reader.lines(corpus))
    return reader, [w for words in bitext.translations.written for w in words], bitext.reading


@pytest.mark.parametrize("code", SAID)
def test_each_language_is_told_and_parsed_whatever_the_file_calls_it(code):
    line, verb, subject = SAID[code]
    reader, words, reading = read([line], "de")
    assert reader.languages.names[reader.shares.argmax()] == code
    verb, subject = words.index(verb), words.index(subject)
    assert [UPOS[tag] for tag in reading.tags[[verb, subject]].argmax(axis=1)] == ["VERB", "NOUN"]
    assert reading.parents[[verb, subject]].tolist() == [-1, verb]
    assert RELATIONS[reading.relations[subject].argmax()] == "nsubj"


def test_clitics_and_contractions_are_words_as_in_the_treebanks():
    words = read(["I can’t, he's l'eau du 3.5..."])[1]
    assert " ".join(words) == "I ca n't , he 's l' eau de le 3.5 ..."


def test_in_a_mixture_an_unknown_language_gives_only_names_and_numbers():
    other = "Eilen naapurimme Maija myi torilla 12 isoa kalaa vanhalle miehelle"
    _, words, reading = read([SAID["en"][0], SAID["ru"][0], other] * 3)
    tags = {w: UPOS[row.argmax()] for w, row in zip(words, reading.tags, strict=True) if row.any()}
    assert tags["sell"] == tags["продала"] == "VERB"
    assert {w: tags[w] for w in other.split() if w in tags} == {"Maija": "PROPN", "12": "NUM"}


def test_a_relative_of_a_known_language_counts_for_less(block):
    meanings = "собака дівчина мисливець птах вчитель наздогнав побачив знайшов врятував"
    ukrainian = dict(zip(ENGLISH, [*meanings.split(), "цього", "свого", "іншого"], strict=True))
    lines = ["і {3} не {0} ще {2} {1} на ній".format(*map(ukrainian.get, own)) for own in TEXT.text]
    assert Translated.adapt(translated(TEXT, lines), Sources()).scale < 0.75
    assert block.scale == 1


def test_of_several_translations_the_one_that_can_be_read_is_taken():
    headers = [Header(translations=(("tpi", "Dok i lukim meri"), ("x", line))) for line in LINES]
    assert Reader.of(replace(TEXT, headers=headers), None).names == ["x", "tpi"]


def test_a_sentence_without_the_best_line_has_the_next_best_and_then_any():
    lines = [(("en", line),) for line in LINES[:80]]
    lines += [(("tpi", "Dok i lukim meri"), ("eng", line)) for line in LINES[80:]]
    text = replace(TEXT, headers=[Header(translations=own) for own in lines])
    assert Reader.of(text, None).lines(text) == LINES
    assert Reader.of(TEXT, None).lines(text)[-1] == "Dok i lukim meri"


@given(st.lists(st.tuples(st.integers(1, 4), st.text(max_size=30)), min_size=1, max_size=4))
def test_any_translation_gives_finite_hints(block, sentences):
    corpus = Corpus.from_sentences([["kuna", "?", "7", "\u0301"][:size] for size, _ in sentences])
    corpus = translated(corpus, [line for _, line in sentences])
    hints = block.hints(corpus)
    assert len(hints.tags) == len(corpus.form)
    assert all(np.isfinite(odds).all() for odds in (hints.tags, hints.heads, hints.relations))
    assert Translated.adapt(corpus, Sources()) is None


def test_long_sentences_and_translations_are_bounded(block):
    long = translated(Corpus.from_sentences([["kuna"] * 50_000, ["golep"]]), ["dog " * 10**6] * 2)
    hints = block.hints(long)
    assert hints.heads is None and best_tags(hints)[0] == "NOUN"
    assert len(block.reader.parser.words_of("dog " * 10**6)) == MOST_WORDS


def test_a_large_text_is_learned_from_a_sample_and_linked_in_runs(block, monkeypatch):
    monkeypatch.setattr(aligner, "PAIRS_AT_A_TIME", 500)
    assert replace(block, seen=None).hints(TEXT).tags == pytest.approx(block.hints(TEXT).tags)
    monkeypatch.setattr(aligner, "MOST_PAIRS", 1400)
    assert len(block.reader.bitext(TEXT.text, LINES).sample().text) == 50
    assert best_tags(Translated.adapt(TEXT, Sources()).hints(TEXT)) == GOLD.upos.tolist()


def test_a_saved_model_drafts_the_same_and_takes_new_text(tmp_path):
    result = bluejay.parse(TEXT)
    assert result.corpus.upos.tolist() == GOLD.upos.tolist()
    result.model.save(tmp_path / "model")
    again = bluejay.parse(TEXT, model=tmp_path / "model").corpus
    for layer in "upos", "head", "deprel":
        assert again.layer(layer).tolist() == result.corpus.layer(layer).tolist()
    new = Corpus.from_sentences([["hirus", "temu", "fom", "kuna"]])
    for text in new, translated(new, ["The dog found the young bird."]):
        assert bluejay.tag(text, model=tmp_path / "model").corpus.upos.tolist() == GOLD.upos[:4]


@pytest.mark.parametrize("damaged", ["pool 0 counts", "words 1 keys", "kinds 2 counts"])
@pytest.mark.parametrize("damage", [lambda table: table[1:], lambda table: table + np.inf])
def test_a_damaged_block_is_refused(block, tmp_path, damaged, damage):
    record = Blocks([block]).record()
    arrays = record.parts["translations"].arrays
    arrays[damaged] = damage(arrays[damaged])
    write_record(record, tmp_path / "block")
    with pytest.raises(InputError, match="damaged"):
        read_record(tmp_path / "block", Blocks.restore)


def test_a_contraction_with_an_empty_word_is_refused(block):
    parser = replace(block.reader.parser, contractions={"the": [""]})
    with pytest.raises(ValueError, match="lacks a word"):
        parser.restore(parser.record())


def test_an_edited_translation_is_learned_from():
    statistics, edited = CorpusStatistics.of(TEXT, Sources(), 0), translated(TEXT, ["", *LINES[1:]])
    assert statistics.holds_for(replace(TEXT, upos=GOLD.upos), None)
    assert not statistics.holds_for(edited, None)


def test_a_prior_learns_what_the_links_mean_from_its_treebanks(monkeypatch):
    monkeypatch.setattr(calibration, "EXAMPLES_A_TEXT", 100)
    swapped = GOLD.upos.map({"NOUN": "VERB", "VERB": "NOUN", "ADJ": "ADJ"}.get)
    prior = Prior(fit_blocks({"xx": replace(GOLD, upos=swapped)}, Sources(), 0), ("xx",))
    assert best_tags(Translated.adapt(TEXT, Sources(prior=prior)).hints(TEXT)) == swapped.tolist()
    assert (
        Translated.fit({"xx": replace(GOLD, headers=[Header()] * len(GOLD))}, Sources(), 0) is None
    )


def test_a_prior_can_read_another_language(monkeypatch):
    monkeypatch.setattr(readers, "DESCENT", replace(readers.DESCENT, steps=30))
    prior = bluejay.prior({"xx": GOLD}, task="read")
    reader, _, reading = read(["hirus temu fom kuna"], prior=prior)
    assert reader.languages.names == ("xx",) and reading.parents.tolist() == [-1, 0, 1, 0]
    with pytest.raises(InputError, match="needs UPOS tags and trees"):
        bluejay.prior({"xx": TEXT}, task="read")


@pytest.mark.parametrize("ending", ["conllu", "flextext", "eaf", "sfm", "csv"])
def test_the_translations_of_every_format_arrive(block, tmp_path, ending):
    bluejay.write(TEXT, path := tmp_path / f"text.{ending}")
    corpus = bluejay.read(path)
    assert Translated.adapt(corpus, Sources()).hints(corpus).tags == pytest.approx(
        block.hints(TEXT).tags
    )
