"""Words' likely meanings, in a glossary, in `suggest` and in `gloss`."""

import csv
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

import bluejay
from bluejay.components.glossing.meanings import LastMeanings
from bluejay.data.likely_meanings import meanings_from_json
from tests.translated import MEANINGS, as_conllu, translated

pytestmark = pytest.mark.quick


@pytest.fixture
def write(tmp_path):
    def written(content, name="text.conllu"):
        (path := tmp_path / name).write_text(content, encoding="utf-8")
        return path

    return written


@pytest.fixture
def text(write):
    return write(translated())


def firsts(rows):
    return {row.word: row.meanings[0].text for row in rows if row.meanings}


def test_each_word_gets_its_meaning_its_count_and_an_example(text):
    glossary, forms = bluejay.glossary(text), bluejay.read(text).form.tolist()
    assert firsts(glossary) == MEANINGS and len(glossary) == len(MEANINGS)
    counts = [row.occurrences for row in glossary]
    assert counts == [forms.count(row.word) for row in glossary] == sorted(counts, reverse=True)
    for word, _, meanings, _, example, translation in glossary:
        assert meanings[0].strength > 0.7 and sum(each.strength for each in meanings) <= 1.01
        assert word in example and meanings[0].text in translation
    assert bluejay.glossary(text, threads=1).rows == glossary.rows


def test_shuffled_translations_give_none(write, caplog):
    glossary = bluejay.glossary(write(translated(shuffled=True)))
    assert len(glossary) == len(MEANINGS) and not firsts(glossary)
    assert "No word has a likely meaning" in caplog.text


def test_a_partly_translated_text_with_a_starred_sentence(write):
    starred = "# judgement = *\n" + as_conllu(["wuga"], "Dog.")
    more = as_conllu(["nima", "mira"], "") * 200 + starred + as_conllu(["yoo"], "Then, don't!")
    glossary = bluejay.glossary(write(translated() + more))
    rows = {row.word: row for row in glossary}
    assert firsts(glossary).items() >= MEANINGS.items() and "wuga" not in rows
    assert rows["nima"][1:3] == (200, ()) and not rows["nima"].translation
    assert "river" in rows["mira"].translation
    assert {each.text for each in rows["yoo"].meanings} == {"then", "don't"}


def test_they_are_found_again_only_when_a_word_or_a_translation_changes(write):
    def found(content):
        corpus = bluejay.read(write(content))
        return last.of(corpus, corpus.form)

    last = LastMeanings()
    assert found(translated()) is found(translated())
    changed = translated().replace("river", "brook")
    assert found(changed)["mira"][0].text == "brook"
    assert found(changed.replace("mira", "nima"))["nima"][0].text == "brook"


def test_of_two_lines_that_are_as_common_the_one_that_can_be_parsed_is_read(write):
    both = translated().replace("# text_en", "# text_ipa = ŋa ʃo\n# text_en")
    assert "text_ipa" in both and firsts(bluejay.glossary(write(both))) == MEANINGS


@pytest.mark.parametrize(
    ("line", "code"),
    [("Он не был в доме и на реке.", "ru"), ("He was in the house.", "en"), ("Ŋa ʃo kwe.", "und")],
)
def test_a_language_that_the_file_does_not_name_is_told_from_the_words(write, line, code):
    unnamed = as_conllu(["ka", "mira"], line).replace("text_en", "translation")
    assert bluejay.glossary(write(unnamed * 20)).translated_into == code


def test_a_list_of_words_is_a_translated_text(write):
    listed = "".join(as_conllu([word], meaning) for word, meaning in MEANINGS.items())
    assert firsts(bluejay.glossary(write(listed))) == MEANINGS


@pytest.mark.parametrize(
    ("words", "translation"), [(["."], "Well."), (["ka"], "…"), (["ka"] * 200, "Go.")]
)
def test_nothing_to_link(write, words, translation):
    assert not firsts(bluejay.glossary(write(as_conllu(words, translation))))


def test_a_text_with_no_translations_is_refused(run, write, tmp_path):
    outcome = run("glossary", write("Ka mira tolu.", "a.txt"), "-o", tmp_path / "out.csv")
    assert outcome.status == 1 and "a.txt: no sentence has a translation" in outcome.err
    assert not (tmp_path / "out.csv").exists()


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def read_back(rows, path, without=()):
    with path.open("w", encoding="utf-8", newline="") as stream:
        names = [name for name in rows[0] if name not in without]
        (writer := csv.DictWriter(stream, names, extrasaction="ignore")).writeheader()
        writer.writerows(rows)
    lexicon = bluejay.read_lexicon(path)
    return lexicon.entries, lexicon.glosses


@pytest.mark.parametrize("command", ["glossary", "suggest"])
def test_a_table_reads_back_with_only_what_was_typed(command, run, text, tmp_path):
    path = tmp_path / "words.csv"
    assert run(command, text, "-o", path).status == 0
    rows = [row for row in table(path) if row["word"] != "."]
    column = "likely meanings" if command == "suggest" else "likely meaning 1"
    assert {row["word"]: row[column].split()[0] for row in rows} == MEANINGS
    for without in (), ["tag"], ["gloss"], ["tag", "gloss"], ["tag", "gloss", "guess"]:
        with pytest.raises(bluejay.InputError):
            read_back(rows, path, without)
    with pytest.raises(bluejay.InputError, match="likely meanings are guesses"):
        read_back(rows, path, set(rows[0]) - {"word", column})
    rows[0]["tag"], rows[1]["gloss"] = "NOUN", "mine"
    tagged, glossed = {rows[0]["word"]: ("NOUN",)}, {rows[1]["word"]: ("mine",)}
    assert read_back(rows, path) == (tagged, glossed)
    assert read_back(rows, path, ["gloss"]) == (tagged, {})
    assert read_back(rows, path, ["tag", "guess"]) == ({}, glossed)


def test_a_column_of_meanings_that_is_named_is_accepted(text, tmp_path):
    bluejay.glossary(text).write(path := tmp_path / "words.tsv")
    glosses = bluejay.read_lexicon(path, columns="word,likely meaning 1").glosses
    assert glosses == {word: (meaning,) for word, meaning in MEANINGS.items()}


def test_text_stays_text(write, tmp_path):
    text = as_conllu(["=ka"], "=SUM(1) <b> & \x01") * 2 + as_conllu(["mi"], "Go.")
    glossary = bluejay.glossary(write(text))
    for ending in "csv", "xlsx", "lift":
        glossary.write(tmp_path / f"words.{ending}")
    assert table(tmp_path / "words.csv")[0]["translated"].startswith("'=SUM(1)")
    cells = load_workbook(tmp_path / "words.xlsx").active[2]
    assert cells[0].value == "=ka" and {cells[0].data_type, cells[-1].data_type} == {"s"}
    lift = ElementTree.parse(tmp_path / "words.lift")
    assert lift.findtext(".//translation/form/text").strip() == "=SUM(1) <b> &"


def test_lift_reads_back_with_only_what_was_accepted_or_changed(text, tmp_path):
    bluejay.glossary(text).write(path := tmp_path / "words.lift")
    with pytest.raises(bluejay.InputError, match="skipped 10 with only guessed glosses"):
        bluejay.read_lexicon(path)
    lift = ElementTree.parse(path)
    senses = {e.findtext("lexical-unit/form/text"): e.find("sense") for e in lift.iter("entry")}
    assert {word: sense.findtext("gloss/text") for word, sense in senses.items()} == MEANINGS
    senses["mira"].remove(senses["mira"].find("note"))
    senses["soba"].find("gloss/text").text = "egret"
    ElementTree.SubElement(senses["kenu"], "grammatical-info", value="Noun")
    lift.write(path, encoding="utf-8")
    lexicon = bluejay.read_lexicon(path)
    assert lexicon.glosses == {"mira": ("river",), "soba": ("egret",)}
    assert [*lexicon.entries] == ["kenu"] and len(lexicon.lexemes) == 3


def test_lift_has_the_writing_systems_of_flex_and_no_copy_replaces_it(write, tmp_path):
    phrases = "".join(
        f"""<phrase><words><word><item type="txt" lang="xyz">{word}</item></word></words>
        <item type="gls" lang="es">{meaning}</item></phrase>"""
        for word, meaning in MEANINGS.items()
    )
    export = f"""<document><interlinear-text><paragraphs><paragraph><phrases>{phrases}
    </phrases></paragraph></paragraphs></interlinear-text></document>"""
    source = write(export, "a.flextext")
    bluejay.glossary(bluejay.read(source)).write(path := tmp_path / "b.lift")
    lift, before = ElementTree.parse(path), path.read_bytes()
    languages = [lift.find(f".//{name}").get("lang") for name in ("lexical-unit/form", "gloss")]
    assert languages == ["xyz", "es"]
    bluejay.gloss(source, clean=True).write(tmp_path / "b.flextext")
    assert path.read_bytes() == before


def test_the_words_to_analyse_have_meanings_only_if_there_are_translations(text, tmp_path):
    sheet = bluejay.suggest(text, glosses=True)
    sheet.write(path := tmp_path / "words.csv")
    assert firsts(sheet) == MEANINGS
    assert {row["word"]: row["likely meanings"].split()[0] for row in table(path)} == MEANINGS
    bluejay.suggest(list(bluejay.read(text).text), glosses=True).write(path)
    assert [*table(path)[0]][-4:] == ["alternatives", "sentence", "example", "translation"]


def test_gloss_guesses_stems_from_translations_alone(text, tmp_path):
    result = bluejay.gloss(text, accept_above=0.95)
    result.model.save(model := tmp_path / "model")
    result.write(draft := tmp_path / "draft.conllu")
    again, bare = bluejay.gloss(draft), bluejay.gloss(list(result.corpus.text), model=model)
    for glossed in result, again, bare:
        words = [word for sentence in glossed for word in sentence if word.form != "."]
        assert {(word.form, word.gloss) for word in words} == {*MEANINGS.items()}
        for word in words:
            (stem,) = (morpheme for morpheme in word.morphemes if morpheme.gloss != "_")
            assert stem.gloss == word.gloss and stem.kind == "stem"
            assert word.status["gloss"] == stem.status["gloss"] == "guessed"
            assert 0 < word.confidences["gloss"] <= 0.5


@pytest.mark.parametrize("saved", [{"ka": []}, {"ka": [["go", 2]]}, {"ka": [["go"]]}])
def test_malformed_saved_meanings_are_refused(saved):
    with pytest.raises(ValueError, match=r"malformed|unpack"):
        meanings_from_json(saved)
