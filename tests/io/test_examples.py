"""Examples for a paper: what stands in each line, and that any text stays text in each format."""

import csv
import html
import re
import shutil
import subprocess
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pytest

from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.header import Header, MultiwordToken, Note
from bluejay.errors import UsageError
from bluejay.io import limits
from bluejay.io.examples import USUAL_LINES, excerpt, latex, write_examples
from bluejay.io.examples.example import plain
from bluejay.io.examples.setting import examples_of
from tests.glossed import glossed

HOSTILE = [
    *("a\\b", "\\input{x}", "a}", "{a", "$a$", "a&b", "a#1", "a%b", "a_b", "a^b", "^^5cpar", "a~b"),
    *("a--b", "a---b", "a//b", "a/", "//", "+", "@", "[", "]", "[a]", "*a", "<a>", "<<a>>", "a|b"),
    *(
        '"a"',
        "a''b",
        "``a",
        "!`a",
        "?‘a",
        "a,,b",
        "\\",
        "%",
        "$",
        "{",
        "~",
        "\\\\",
        "=1+1",
        "<w:p>",
    ),
    *("ŋɔʔ", "кицӀ"),
]


def told(text, **header):
    return replace(text, headers=[own._replace(**header) for own in text.headers])


def with_glosses(*sentences):
    """Each word is its form and a person's gloss."""
    text = Corpus.from_sentences([[form for form, _ in words] for words in sentences])
    return replace(text, gloss=Column.of([gloss for words in sentences for _, gloss in words]))


def lines_of(text, lines=USUAL_LINES):
    (example,) = examples_of(text, None, lines)
    return {name: list(map(plain, cells)) for name, cells in example.aligned.items()}


@pytest.fixture
def story():
    text = glossed("Kalota ka-lota PST-sleep 0.5, mirani mira-ni woman-3SG, bo, .")
    notes = (Note("newdoc id", "The river"), Note("ref", "7"), Note("judgement", "bad"))
    translations = (("en", "She slept."), ("fr", "Elle dormait."))
    text = told(text, id="s1", speaker="AB", notes=notes, translations=translations)
    return replace(text, spacing=Column.of([" ", " ", "", " "]))


@pytest.fixture
def hostile():
    """Each stands first in its line, over a word that is easily found, and then under one."""
    text = with_glosses(*([(own, f"under{n}"), (f"over{n}", own)] for n, own in enumerate(HOSTILE)))
    headers = [Header(id=f"{own}id", translations=(("en", f"so {own}"),)) for own in HOSTILE]
    return replace(text, headers=headers)


def test_both_latex_styles_follow_the_conventions(story):
    examples = examples_of(story, story.positions == 2, USUAL_LINES)
    macro = "\\providecommand{\\guess}[1]{\\underline{#1}} % not yet accepted"
    forms = r"\guess{ka-lota} \textbf{mira-ni} bo."
    glosses = r"\guess{\textsc{pst}-sleep} \textbf{woman-\textsc{3sg}} {}"
    assert latex.for_pasting(examples, "gb4e").splitlines() == [
        *(macro, "", r"\begin{exe}", r"\ex[*]{Kalota \textbf{mirani} bo."),
        *(rf"\gll {forms}\\", rf"     {glosses}\\"),
        *(r"\glt ‘She slept.’ (The river, 7, AB)}", r"\end{exe}"),
    ]
    assert latex.for_pasting(examples, "expex").splitlines()[2:] == [
        *(r"\ex \ljudge{*}\begingl", r"\glpreamble Kalota \textbf{mirani} bo. //"),
        *(rf"\gla {forms} //", rf"\glb {glosses} //"),
        *(r"\glft ‘She slept.’ (The river, 7, AB) //", r"\endgl", r"\xe"),
    ]
    document = latex.document(examples, "gb4e")
    assert r"\paragraph{Abbreviations} \textsc{pst}, \textsc{sg}" in document
    accepted = examples_of(provenance.accepted(story), None, USUAL_LINES)
    assert "guess" not in latex.document(accepted, "gb4e")


def test_the_lines_can_be_chosen(story):
    tags = Column.of(["VERB", "_", "_", "PUNCT"])
    story = provenance.with_guesses(story, {"upos": tags})
    (example,) = examples_of(story, None, ["tags", "other translations"])
    assert lines_of(story, ["tags"]) == {
        "morphemes": ["Kalota", "mirani", "bo."],
        "tags": ["VERB", "", ""],
    }
    assert [span.text for span in example.spans if span.is_guess] == ["VERB"]
    assert (example.text, [*map(plain, example.free_lines)]) == ((), ["‘Elle dormait.’"])
    unglossed = latex.for_pasting(examples_of(story, None, ["text", "morphemes"]), "gb4e")
    assert r"\ex[*]{Kalota mirani bo.\newline \guess{ka-lota} mira-ni bo.}" in unglossed


@pytest.mark.parametrize(
    ("written", "columns"),
    [
        ("« ka , lo » , mi ?", ["«ka,", "lo»,", "mi?"]),
        ('ka " lo " ( mi ) —', ["ka", '"lo"', "(mi) —"]),
        ("ka »|lo|« ¿|mi|?", ["ka", "»lo«", "¿mi?"]),
    ],
)
def test_punctuation_has_no_column(written, columns):
    forms, spacing = re.split("[ |]", written), [*re.findall("[ |]", written), " "]
    text = with_glosses([(form, "x" if form.isalpha() else form) for form in forms])
    text = replace(text, spacing=Column.of([gap.strip("|") for gap in spacing]))
    assert lines_of(text) == {"morphemes": columns, "glosses": ["x"] * 3}


def test_a_glossed_apostrophe_is_a_word_and_a_token_is_written_whole():
    text = with_glosses([("de", "of"), ("le", "the"), ("'", "Q")])
    (example,) = examples_of(
        told(text, tokens=(MultiwordToken(0, 2, "du"),)), text.positions == 2, USUAL_LINES
    )
    assert lines_of(text)["morphemes"] == ["de", "le", "'"]
    assert [(span.text, span.is_hit) for span in example.text[::2]] == [("du", True), ("'", False)]


def test_a_persons_gloss_outranks_guessed_morphemes_and_their_spelling_is_no_guess():
    text = glossed("kalota ka-lota PST-sleep 0.5, bo bo go 0.5, mirani mira-ni ?-PL")
    text = provenance.with_given(text, "gloss", text.positions == 1, Column.filled(3, "slept"))
    assert lines_of(text) == {
        "morphemes": ["kalota", "bo", "mira-ni"],
        "glosses": ["slept", "go", "?-PL"],
    }
    (example,) = examples_of(text, None, USUAL_LINES)
    assert [span.text for span in example.spans if span.is_guess] == ["go"]


def test_an_excerpt_keeps_each_sentences_own_title():
    notes = [(), (Note("newdoc id", "Rain"),), (Note("ref", "2"),), ()]
    headers = [Header(id=f"s{n}", notes=own) for n, own in enumerate(notes)]
    text = replace(glossed("a", "b", "c", "d"), headers=headers)
    examples = examples_of(excerpt(text, [3, 2, 0], {0: "a.txt", 3: "b.txt"}), None, USUAL_LINES)
    assert [own.reference[:2] for own in examples] == [
        ("b.txt", "s3"),
        ("Rain", "2"),
        ("a.txt", "s0"),
    ]


def compiled(path):
    """The words of its pages, each with its left and its top edge."""
    if not (shutil.which("xelatex") and shutil.which("pdftotext")):
        pytest.skip("needs XeLaTeX, with gb4e and ExPex, and pdftotext")
    arguments = ["xelatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
    done = subprocess.run(arguments, cwd=path.parent, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in done.stdout
    arguments = ["pdftotext", "-bbox", path.with_suffix(".pdf"), "-"]
    boxes = subprocess.run(arguments, capture_output=True, encoding="utf-8").stdout
    found = re.findall(r'<word xMin="(\d+)\S* yMin="(\d+)[^>]*>(.*)</word>', boxes)
    return [(html.unescape(word), int(x), int(y)) for x, y, word in found]


@pytest.mark.parametrize("style", ["gb4e", "expex"])
def test_latex_prints_any_text_as_it_is_and_in_its_column(hostile, style, tmp_path):
    write_examples(hostile, path := tmp_path / "out.tex", style=style)
    words = compiled(path)
    texts, left = [word for word, _, _ in words], {word: x for word, x, _ in words}
    for number, own in enumerate(HOSTILE):
        assert (f"({number + 1})" in texts, f"{own}’" in texts, f"({own}id)" in texts) == (
            True,
        ) * 3
        columns = [x for word, x, _ in words if word == own]
        assert sorted(columns) == [left[f"under{number}"], left[f"over{number}"]], own


@pytest.mark.parametrize("style", ["gb4e", "expex"])
def test_latex_takes_gaps_spaces_long_lines_and_either_direction(story, style, tmp_path):
    others = [
        with_glosses([("a b", "_"), ("kx", "two words"), ("lx", "end\0\n\nless")]),
        with_glosses([("c d", "one thing")]),
        with_glosses([(f"w{n}", f"g{n}") for n in range(limits.EXAMPLE_WORDS)]),
        told(glossed("[no, gloss"), notes=(Note("judgement", "#"),), translations=(("en", "t"),)),
        glossed("אבג אב-ג go-PL 0.5, דה דה now"),
    ]
    text = Corpus.join([provenance.with_guesses(story, {"upos": Column.filled(4, "X")}), *others])
    path, lines = tmp_path / "out.tex", [*USUAL_LINES, "tags", "other translations"]
    write_examples(text, path, marked=text.positions == 2, style=style, lines=lines)
    # Without its first choice of a font, and with the marks of guesses turned off as it says.
    source = path.read_text("utf-8").replace("Charis SIL", "No Such Font")
    if style == "expex":
        source = source.replace(r"\newcommand{\guess}[1]{\underline{#1}}", r"\def\guess#1{#1}")
    path.write_text(source, encoding="utf-8")
    words = compiled(path)
    place = {word: (x, y) for word, x, y in words}
    assert {"PST", "dormait.’", "thing", "less", "(6)"} <= {*place}
    assert (place["kx"][0], place["lx"][0]) == (place["two"][0], place["end\ufffd"][0])
    assert all(place[f"w{n}"][0] == place[f"g{n}"][0] < 560 for n in range(limits.EXAMPLE_WORDS))
    hebrew = [word for word, _, _ in words if re.search("[א-ת]", word)]
    assert hebrew == ["הד", "גבא", "הד", "ג-בא"]  # as they stand from the left
    assert place["now"][0] < place["ג-בא"][0]


def cells_of(table):
    return [[cell.text for cell in row.cells[1:]] for row in table.rows]


def test_word_has_automatic_numbers_and_named_styles(story, tmp_path):
    text = Corpus.join([story, with_glosses([("ka", "go")])])
    write_examples(text, tmp_path / "out.docx", marked=text.positions == 2)
    document = docx.Document(tmp_path / "out.docx")
    assert [(own.style.name, own.text) for own in document.paragraphs if own.text] == [
        ("Example Number", "*Kalota mirani bo."),
        ("Example Translation", "‘She slept.’ (The river, 7, AB)"),
        ("Example", "Abbreviations: pst, sg"),
    ]
    first, second = document.tables
    assert cells_of(first) == [["ka-lota", "mira-ni", "bo."], ["pst-sleep", "woman-3sg", ""]]
    runs = [run for cell in first.rows[1].cells for run in cell.paragraphs[0].runs]
    assert [(run.text, run.style.name, bool(run.bold)) for run in runs] == [
        ("pst", "Guessed Label", False),
        ("-sleep", "Guess", False),
        ("woman-", "Default Paragraph Font", True),
        ("3sg", "Gloss Label", True),
    ]
    styles = document.styles
    assert (
        styles["Guessed Label"].base_style.font.underline and styles["Gloss Label"].font.small_caps
    )
    assert second.cell(0, 0).paragraphs[0].style.name == "Example Number"
    (id,) = styles["Example Number"].element.xpath(".//w:numId/@w:val")
    numbering = document.part.numbering_part.element
    kind = f"w:num[@w:numId={id}]/w:abstractNumId/@w:val"
    assert numbering.xpath(f"w:abstractNum[@w:abstractNumId=../{kind}]//w:lvlText/@w:val") == [
        "(%1)"
    ]


def test_word_wraps_turns_and_holds_any_text(hostile, tmp_path):
    long = [(f"w{n}", f"g{n}") for n in range(100)]
    others = with_glosses([("אב", "go"), ("ג\1\ufffe\ud800", "now")], long)
    write_examples(Corpus.join([hostile, others]), tmp_path / "out.docx")
    tables = docx.Document(tmp_path / "out.docx").tables
    assert list(map(cells_of, tables[: len(HOSTILE)])) == [
        [[own, f"over{n}"], [f"under{n}", own]] for n, own in enumerate(HOSTILE)
    ]
    turned, *wrapped = tables[len(HOSTILE) :]
    assert cells_of(turned)[0] == ["אב", "ג" + "\ufffd" * 3]
    assert turned.table_direction and not wrapped[0].table_direction
    assert [turned.cell(row, 1).paragraphs[0].runs[0].font.rtl for row in (0, 1)] == [True, None]
    assert [pair for table in wrapped for pair in zip(*cells_of(table), strict=True)] == long
    assert all(sum(own.width.inches for own in table.columns) <= 6 for table in wrapped)


def test_a_sheet_has_a_row_for_each_line(story, tmp_path):
    write_examples(story, tmp_path / "out.tsv", marked=story.positions == 2)
    header, *rows = (tmp_path / "out.tsv").read_text("utf-8").splitlines()
    assert header == "example\ttext\tsentence\tspeaker\tline\tword 1\tword 2\tword 3"
    assert [row.removeprefix("1\tThe river\t7\tAB\t").split("\t") for row in rows] == [
        ["judgement", "*", "", ""],
        ["text", "Kalota mirani bo.", "", ""],
        ["morphemes", "ka-lota", "mira-ni", "bo."],
        ["glosses", "PST-sleep", "woman-3SG", ""],
        ["guessed morphemes", "ka-lota", "", ""],
        ["guessed glosses", "PST-sleep", "", ""],
        ["hits", "", "mira-ni", ""],
        ["translation", "She slept.", "", ""],
    ]


def test_a_sheet_has_no_formula(hostile, tmp_path):
    for ending in "xlsx", "csv":
        write_examples(hostile, tmp_path / f"out.{ending}")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows)
    assert [row[5].value for row in rows if row[4].value == "morphemes"] == HOSTILE
    assert not [cell for row in rows for cell in row if cell.data_type == "f"]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert "'=1+1id" in cells and not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize(
    ("sentences", "name", "options", "error"),
    [
        ([["a"]], "out.pdf", {}, "must end in one of .tex, .docx"),
        ([["a"]], "out.docx", {"style": "expex"}, "expex is a LaTeX package"),
        ([["a"]], "out.tex", {"style": "linguex"}, "choose from gb4e, expex"),
        ([["a"]], "out.tex", {"lines": ["trees"]}, "'trees' is no line"),
        ([["a"]], "out.tex", {"marked": np.ones(2, bool)}, "2 marks"),
        ([[]], "out.tex", {}, "no sentence"),
        ([["a"]] * (limits.EXAMPLES + 1), "out.tex", {}, "at most 2,000"),
        ([["a"] * (limits.EXAMPLE_WORDS + 1)], "out.tex", {}, "too long"),
        ([["a" * 6000] * 2], "out.tex", {}, "too long"),
    ],
)
def test_what_cannot_be_written_is_refused(sentences, name, options, error, tmp_path):
    with pytest.raises(UsageError, match=error):
        write_examples(Corpus.from_sentences(sentences), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
