"""Lexicons, tag maps and sheets in TSV, CSV and xlsx."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from bluejay import InputError, UsageError, read_lexicon
from bluejay.io.lexicons.tag_map import write_tag_map
from bluejay.io.sheet import Suggestion, word_rows, write_table

pytestmark = pytest.mark.quick

ROWS = [["mirá", "n"], ["NA", "part"], ["null", "v"], ["soba", "n"], ["soba", "adv"]]
ENTRIES = {"mirá": ("n",), "NA": ("part",), "null": ("v",), "soba": ("n", "adv")}
LAYOUTS = {
    "bare": ROWS,
    "header": [["word", "tag"], *ROWS],
    "capitals": [["HEADWORD ", "Part of Speech"], *ROWS],
    "unfamiliar header": [["Tzij", "Uwach"], *ROWS],
    "title": [["Word list"], [], ["word", "pos"], *ROWS],
    "empty rows": [[], *ROWS[:2], ["", ""], *ROWS[2:], []],
    "glosses": [[word, f"a {word}, or; so", tag] for word, tag in ROWS],
    "numbered": [[str(n), *row] for n, row in enumerate(ROWS)],
    "reordered": [["gloss", "POS", "Lexeme"], *(["noun", tag, f" {word} "] for word, tag in ROWS)],
    "two tags in a cell": [*ROWS[:3], ["soba", "n, adv"]],
    "two tag columns": [["word", "pos 1", "pos 2"], *ROWS[:3], ["soba", "n", "adv"]],
    "decomposed": [["mira\u0301", "n"], *ROWS[1:]],
}


def delimited(rows, delimiter=",", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_a_table_gives_the_same_entries_however_it_is_saved(saved, rows):
    for content in [
        *(delimited(rows, delimiter) for delimiter in "\t,;|"),
        delimited(rows, ";", quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        delimited(rows, "\t", lineterminator="\r").encode("utf-16"),
        "sep=;\r\n" + delimited(rows, ";"),
        workbook([["Notes"]], rows),
    ]:
        assert read_lexicon(saved(content)).entries == ENTRIES, content


def test_a_quotation_mark_is_a_word_in_tsv(saved):
    lexicon = read_lexicon(saved('"\tPUNCT\nka\tDET\n"\tSYM\n,\t,\n'))
    assert lexicon.entries == {'"': ("PUNCT", "SYM"), "ka": ("DET",), ",": (",",)}


def test_the_summary_says_what_was_skipped_and_hyphens_mark_affixes(saved):
    rows = [["word", "pos"], ["ka", "det"], ["kena", "?"], ["#NAME?", "n"], ["-ni", "v"]]
    lexicon = read_lexicon(saved(delimited([*rows, ["ma-", "n"], ["-tol-", "v"]])))
    assert [*lexicon.prefixes, *lexicon.stems, *lexicon.suffixes] == ["ma", "tol", "ni"]
    assert "skipped 1 with no tag: 'kena' (line 3)" in lexicon.summary
    assert "skipped 1 that the spreadsheet took for a formula" in lexicon.summary


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ka\nni\n", "line 1: a lexicon needs a column of words and a column of tags"),
        ("ka,qa,xa\nni,qb,xb\n", "line 1: cannot tell which column .*columns="),
        ('ka,det\n"ni,det\nsu,n\n', "line 2: a cell opens with"),
        ("ka,det\nñi,det\n".encode("cp1252"), "line 2: .*encoding="),
        ("pos,gloss\nn,river\n", "line 1: there are glosses but no column of words"),
        ("word,tag\nka,\n", "no word with a tag"),
        (b"PK\x03\x04ka", "damaged"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_lexicon(saved(content))


def test_columns_can_be_chosen(saved):
    path = saved("word,stem,tag,Own class\nkani,ka,DET,q\n")
    for columns in "2,4", "stem,own class":
        assert read_lexicon(path, columns=columns).entries == {"ka": ("q",)}
    with pytest.raises(InputError, match="not among"):
        read_lexicon(path, columns="word,kind")
    with pytest.raises(UsageError, match="counted from 1"):
        read_lexicon(path, columns="0,1")


@pytest.mark.parametrize("name", ["map.tsv", "map.csv", "map.xlsx"])
def test_tag_names_get_universal_tags_that_the_user_can_change(saved, tmp_path, name):
    path = saved("a\tTransitive verb\nb\tnom propre\nc\tideo\nd\tn\n")
    guessed = {"Transitive_verb": "VERB", "nom_propre": "PROPN", "n": "NOUN"}
    assert read_lexicon(path).tag_map == guessed
    edited = read_lexicon(path, tag_map=saved("UPOS;tag\nadv;ideo\n;n\n", "edited.csv"))
    assert edited.tag_map == {"Transitive_verb": "VERB", "nom_propre": "PROPN", "ideo": "ADV"}
    write_tag_map(edited, tmp_path / name)
    assert read_lexicon(path, tag_map=tmp_path / name) == edited
    with pytest.raises(InputError, match="line 2: 'NON' is not one of the UPOS tags"):
        read_lexicon(path, tag_map=saved("ideo,ADV\nn,NON\n", "edited.csv"))


@pytest.mark.parametrize("name", ["sheet.tsv", "sheet.csv", "sheet.xlsx"])
@given(st.lists(st.text("=+-@'\",;|#1aé", min_size=1, max_size=4), min_size=1, unique=True))
def test_a_sheet_holds_no_formula_and_is_a_lexicon_once_filled_in(tmp_path, name, words):
    (path := tmp_path / name).unlink(missing_ok=True)
    write_table(word_rows(Suggestion(w, 2, "X", 0.5, (f"{w} ka",)) for w in words), path)
    if name.endswith("xlsx"):
        book = load_workbook(path)
        for word, tag, *_, example in book.active.iter_rows(min_row=2):
            assert word.data_type == example.data_type == "s"
            tag.value = "NOUN"
        book.save(path)
    else:
        delimiter = "," if name.endswith("csv") else "\t"
        header, *rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=delimiter)
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
        filled = [header, *([word, "NOUN", *rest] for word, _, *rest in rows)]
        path.write_text(delimited(filled, delimiter), encoding="utf-8")
    assert read_lexicon(path).entries == dict.fromkeys(words, ("NOUN",))


@pytest.mark.parametrize(
    "header",
    [
        ["word", "pos", "tags"],
        ["word", "category", "tags"],
        ["Lemma", "POS", "Category"],
        ["word", "class", "tag"],
    ],
)
def test_columns_are_chosen_by_their_cells_as_well_as_their_headings(saved, header):
    rows = [[f"e{n}", *row, f"topic {row[0]}"] for n, row in enumerate(ROWS)]
    assert read_lexicon(saved(delimited([["Entry", *header], *rows]))).entries == ENTRIES


def test_own_tags_are_preferred_to_a_column_of_upos(saved):
    assert read_lexicon(saved("word,tag,upos\nka,q1,DET\n")).entries == {"ka": ("q1",)}


def test_excel_s_escaped_line_ends_and_invisible_marks_are_dropped(saved):
    rows = [["word", "tag"], ["kena_x000D_\n", "n\u200e"], ["\u200f-ni", "v_x000D_"]]
    lexicon = read_lexicon(saved(workbook(rows)))
    assert (lexicon.lookup("kena"), lexicon.suffixes) == (("n",), {"ni": ("v",)})


GLOSSED = [["mira", "river; stream"], ["tolu", "go"], ["-ni", "PL"], ["kena", "?"]]
GLOSSES = {"mira": ("river", "stream"), "tolu": ("go",), "-ni": ("PL",)}


@pytest.mark.parametrize(
    "rows",
    [
        [["word", "gloss"], *GLOSSED],
        [
            ["word", "gloss", "Semantic domain"],
            *([*row, "ab"[n % 2]] for n, row in enumerate(GLOSSED)),
        ],
        [["Tzij", "English"], *GLOSSED],
        [["Word list"], ["Meaning", "Headword"], *(row[::-1] for row in GLOSSED)],
        [["word", "tag", "Gloss (en)"], *([word, "", gloss] for word, gloss in GLOSSED)],
        [["word", "Gloss (fr)", "Gloss (en)", "notes"], *([w, "eau", g, w] for w, g in GLOSSED)],
    ],
)
def test_a_list_with_glosses_and_no_tags_is_a_lexicon(saved, rows):
    lexicon = read_lexicon(saved(delimited(rows, "\t")))
    assert (lexicon.glosses, lexicon.tags) == (GLOSSES, ())
    assert lexicon.glosses_of("Mira") == ("river", "stream")
    assert "skipped 1 with no tag: 'kena'" in lexicon.summary


def test_glosses_beside_tags_and_without_a_header(saved):
    path = saved("word,gloss,Uwach\nmira,river,n\ntolu,go,v\n")
    for lexicon in read_lexicon(path), read_lexicon(path, columns="1,3"):
        assert (lexicon.lookup("tolu"), lexicon.glosses_of("tolu")) == (("v",), ("go",))
    own = read_lexicon(saved("Tzij,Uwach,Gloss\nka,qa,the\nni,qb,dog\nsu,qa,a\n"))
    assert (own.lookup("ni"), own.glosses_of("ni")) == (("qb",), ("dog",))
    rows = [[f"ka{letter}", f"thing {letter}"] for letter in "abcdefghijklmnopqrstuvwxyz"]
    lexicon = read_lexicon(saved(delimited(rows)))
    assert (lexicon.tags, lexicon.glosses_of("kab")) == ((), ("thing b",))


def test_a_dataframe_is_a_table():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([*ROWS, ["kena", None]], columns=["Tzij", "Uwach"])
    lists = pandas.DataFrame({"pos": map(list, ENTRIES.values()), "word": list(ENTRIES)})
    for table in (
        frame,
        frame.set_index("Tzij"),
        frame.convert_dtypes(),
        pandas.DataFrame(ROWS),
        lists,
    ):
        assert read_lexicon(table).entries == ENTRIES
    assert "no tag: 'kena' (row 6)" in read_lexicon(frame).summary
    with pytest.raises(InputError, match=r"DataFrame.*no word with a tag"):
        read_lexicon(frame[:0])


def test_a_tag_map_in_utf8_goes_with_a_lexicon_in_another_encoding(saved):
    path, tag_map = saved("ka,idéo\n".encode("cp1252")), saved("idéo,ADV\n", "map.csv")
    assert read_lexicon(path, encoding="cp1252", tag_map=tag_map).upos("idéo") == "ADV"
