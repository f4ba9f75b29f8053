"""`bluejay check`."""

import pytest

from bluejay import check

pytestmark = pytest.mark.quick


def test_sizes_and_coverage_leave_nothing_to_guess():
    sentences = [["Ka", "mira", "mirani", "."], ["ka", "bé", "be\u0301", "bé", "zu", "."]]
    found = check(sentences, lexicon={"ka": "DET", "mira": "NOUN"})
    assert (found.sentences, found.words, found.types, found.types_seen_once) == (2, 10, 7, 5)
    covered = found.coverage
    assert (covered.words, covered.types, covered.by_parts) == (3 / 8, 3 / 6, 1 / 8)
    assert covered.unlisted == ("bé", "mirani", "zu")


@pytest.mark.parametrize(
    ("words", "lexicon", "warning"),
    [
        (["k'o", "k’a"], None, "look-alike characters are mixed: ' (U+0027, 1 words), ’"),
        (["mir\u0430"], None, "mix Latin, Cyrillic or Greek"),
        (["mi\u00adra"], None, "invisible characters"),
        (["mirÃ¡"], None, "decoded wrongly"),
        (["bé", "be\u0301"], None, "both composed and separate"),
        (["ka"] * 201, None, "over 200 words: 1; the longest is in the corpus, sentence 5,001"),
        (["su"], {"su": "N"}, "is it in the same orthography"),
        (["KIR", "kır"] * 99, {"ka": "D", "kır": "N"}, 'casing="turkish"'),
    ],
)
def test_each_fault_gets_one_warning(words, lexicon, warning):
    found = check([["ka", "ka"]] * 5000 + [words], lexicon=lexicon)
    assert [warning in text for text in found.warnings] == [True]


def test_the_command_reports_little_text_stress_marks_and_clashes(run, tmp_path):
    (corpus := tmp_path / "in.tagged").write_text("ka/NOUN mira/NOUN\n", encoding="utf-8")
    (lexicon := tmp_path / "in.csv").write_text("ka,det\nmíra,n\n", encoding="utf-8")
    outcome = run("check", corpus, "--lexicon", lexicon, "--save-tag-map", tmp_path / "map.tsv")
    assert outcome.status == 0
    assert "2 words are too few to learn from" in outcome.out
    assert "with --ignore-stress the lexicon would cover 100.0% of words, not 50.0%" in outcome.out
    assert "ka is NOUN, listed as det" in outcome.out
    assert (tmp_path / "map.tsv").read_text() == "tag\tupos\ndet\tDET\nn\tNOUN\n"


def test_the_tag_map_cannot_replace_the_lexicon(run, tmp_path):
    (lexicon := tmp_path / "in.csv").write_text("ka,det\n")
    assert run("check", lexicon, "--lexicon", lexicon, "--save-tag-map", lexicon).status == 2
    assert lexicon.read_text() == "ka,det\n"
