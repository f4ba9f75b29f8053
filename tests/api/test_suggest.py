import csv

import numpy as np
import pytest

import bluejay
from bluejay.io.sheet import HEADER, Suggestion, write_table


def test_suggested_words_fix_more_than_the_commonest_ones(language):
    words, gold = language
    answers = dict(zip(words.form, gold, strict=True))

    def accuracy(chosen):
        tags = bluejay.tag(words, lexicon={word: answers[word] for word in chosen}).corpus.upos
        return np.mean(np.array(tags.tolist()) == gold)

    commonest = [words.text.vocabulary[word] for word in np.argsort(-words.text.counts)]
    suggested = [row.word for row in bluejay.suggest(words, count=15)]
    assert accuracy(suggested) > accuracy([word for word in commonest if word.isalpha()][:15])


def test_a_row_counts_every_spelling_and_shows_contexts():
    text = [["Ka", "mira", "tolu"], ["tolu", "ka", "soba"], ["soba", "ka", "mira"]]
    rows = {row.word: row for row in bluejay.suggest(text, lexicon={"mira": "NOUN"})}
    assert set(rows) == {"ka", "tolu", "soba"}
    assert rows["ka"].occurrences == 3
    assert rows["ka"].examples == ("[Ka] mira tolu", "tolu [ka] soba", "soba [ka] mira")


def test_a_filled_sheet_is_a_lexicon_and_is_kept(run, tmp_path):
    text, sheet = tmp_path / "text.tok", tmp_path / "sheet.tsv"
    text.write_text("=ka +mira -tolu @soba .\n" * 3)
    for _ in range(2):  # an empty sheet may be replaced
        assert run("suggest", text, "--input-format", "tokenized", "-o", sheet).status == 0
    header, *rows = csv.reader(sheet.read_text().splitlines(), delimiter="\t")
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    filled = "".join(
        "\t".join(row) + "\n" for row in [header, *([r[0], "ADV", *r[2:]] for r in rows)]
    )
    sheet.write_text(filled)
    assert {"=ka", "+mira", "@soba"} <= set(bluejay.read_lexicon(sheet).entries)

    outcome = run("suggest", text, "-o", sheet)
    assert [path.read_text() for path in tmp_path.glob("*.old-*")] == [filled]
    assert "sheet.old-1.tsv" in outcome.err


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.xlsx", "a.tsv.gz", "a.xlsx.gz"])
def test_only_the_same_sheet_is_replaced_unkept(name, tmp_path):
    path, sheet = tmp_path / name, bluejay.Sheet([Suggestion("é", 2, "X", 0.5, ("[é] ka",))])
    sheet.write(path)
    sheet.write(path)
    assert list(tmp_path.iterdir()) == [path]
    write_table([HEADER, ("é", "", "X", 0.5, 2, "ask about this one")], path)
    edited = path.read_bytes()
    sheet.write(path)
    assert (tmp_path / name.replace("a.", "a.old-2.")).read_bytes() == edited


def test_a_sheet_joins_a_lexicon_in_its_names_and_its_encoding(tmp_path):
    first, sheet = tmp_path / "first.tsv", tmp_path / "sheet.tsv"
    first.write_text("mira\tn\ntolu\tvt\nsanu\tvi\n")
    sheet.write_bytes("word\ttag\nsobé\tNOUN\npeku\tVERB\n".encode("cp1252"))
    lexicon = bluejay.read_lexicon([first, sheet], encoding="cp1252")
    assert (lexicon.lookup("sobé"), lexicon.lookup("peku")) == (("n",), ("VERB",))


def test_the_sentence_in_most_doubt_comes_first():
    learner = bluejay.Learner(
        [["ka", "mira", "."]] * 20 + [["zog", "blurt", "fen", "quix"]]
    ).learn()
    learner.check(0)
    priorities = learner.learn().priorities()
    assert priorities.argmax() == 20 and priorities[0] == 0 < priorities[1]
