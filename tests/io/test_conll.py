"""CoNLL-U and CoNLL-X."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bluejay import InputError, read, write
from bluejay.io.options import COLUMNS
from bluejay.io.source import Source
from bluejay.io.writing import serialize

pytestmark = pytest.mark.quick

cells = st.text(st.characters(codec="utf-8", exclude_characters="\t\n\r\0"), min_size=1, max_size=3)
cells |= st.sampled_from(["_", "#", "1", "2 000", "a\u2028b", "e\u0301"])


def row(number, form="ka", head="_", misc="_"):
    return f"{number}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t{misc}\n"


@st.composite
def sentences(draw):
    """The text of a sentence, and the cells of its words."""
    length = draw(st.integers(1, 4))
    lines, words = [f"#{text}\n" for text in draw(st.lists(cells, max_size=2))], []
    for number in range(1, length + 1):
        word = draw(st.lists(cells, min_size=9, max_size=9))
        word[5] = draw(st.sampled_from(["_", *map(str, range(length + 1))]))
        lines += [row(f"{number}-{number + 1}")] * draw(st.booleans())
        lines += ["\t".join([str(number), *word]) + "\n"]
        lines += [row(f"{number}.1")] * draw(st.booleans())
        words.append(tuple(word))
    return "".join(lines) + "\n", words


@given(st.lists(sentences(), min_size=1, max_size=3))
def test_reading_finds_the_cells_and_writing_restores_the_bytes(saved, drawn):
    text = "".join(text for text, _ in drawn)
    corpus = read(saved(text, "in.conllu"))
    found = zip(*(getattr(corpus, name) for name in COLUMNS), strict=True)
    assert list(found) == [word for _, words in drawn for word in words]
    assert serialize(corpus) == text.encode()


def test_sentences_and_line_numbers_carry_over_from_block_to_block(saved, monkeypatch):
    monkeypatch.setattr("bluejay.io.source._LEAST_CHUNK_WORDS", 1)
    text = "".join(f"# n = {n}\n{row(1, f'w{n}', 2)}{row(2, 'é', 0)}\n" for n in range(40_000))
    chunks = list(Source.of(saved(text)).chunks())
    assert len(chunks) > 1
    assert b"".join(map(serialize, chunks)) == text.encode()
    with pytest.raises(InputError, match="line 160001: the ID"):
        read(saved(text + row(2)))


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        ("2\tka\t_\n", "10 fields .* has 3"),
        (row(2).replace("\t", " "), "10 fields .* has 1"),
        (row(2, misc="_\t_"), "has 11"),
        (row(1), "is a blank line missing"),
        (row(3), "'3' where 2 is due"),
        (row(2, form=""), "FORM is empty"),
        (row(2, head="-1"), "HEAD must be a number"),
        (row(2, head="9" * 30), "HEAD must be a number"),
        (row(2, head=3), "past the end"),
    ],
)
def test_a_faulty_row_is_named(saved, faulty, cause):
    with pytest.raises(InputError, match=rf"in\.conllu, line 3: .*{cause}"):
        read(saved("# c\n" + row(1) + faulty, "in.conllu"))


def test_loose_blank_lines_and_empty_cells_are_mended(saved):
    corpus = read(saved(f"\n{row(1, misc='')} \t\n\n{row(1)[:-1]}"))
    assert serialize(corpus).decode() == f"{row(1)}\n{row(1)}\n"
    assert corpus.heads.tolist() == [-1, -1]


def test_missing_comments_are_made_from_ranges_and_spacing(saved):
    rows = row("1-2", "tolun", misc="SpaceAfter=No") + row(1) + row(2) + row(3, "!")
    written = serialize(Source.of(saved("# note\n" + rows)).with_comments().load()).decode()
    assert written == f"# sent_id = in-1\n# text = tolun!\n# note\n{rows}\n"


def test_conllx_has_no_comments_misc_or_spaces(saved):
    corpus = read(saved("# note\n" + row("1-2") + row(1, "2 000", misc="A=b") + row(2)))
    assert serialize(corpus, "conllx").decode() == row(1, "2␣000") + row(2) + "\n"


LOOSE = "# sent_id = gone\n# checked = yes\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{row(1)}\n{LOOSE}",
        f"{row(1)}\n{LOOSE}\n# more\n\n",
        f"{LOOSE}\n{row(1)}\n",
        f"{row(1)}\n{LOOSE}\n# more\n\n# own = 1\n{row(1)}\n{row('0.1')}",
    ],
)
def test_comments_of_no_sentence_come_back_and_say_nothing_of_one(saved, text):
    for typed in text, text.replace("\n", "\r\n"), text.replace("\n\n", "\n \t\n\n"):
        corpus = read(saved(typed, "in.conllu"))
        assert serialize(corpus).decode() == text
        assert not any(s.checked or "sent_id" in s.comments for s in corpus)


@pytest.mark.parametrize("least_words", [1, 100])
def test_a_last_comment_stays_apart_from_the_next_file(saved, tmp_path, monkeypatch, least_words):
    monkeypatch.setattr("bluejay.io.source._LEAST_CHUNK_WORDS", least_words)
    text = f"{row(1)}\n{LOOSE}"
    source = Source.of([saved(text[:-1], "a.conllu"), saved(text, "b.conllu")])
    write(source.chunks(), joined := tmp_path / "out.conllu")
    assert joined.read_text() == f"{text}\n{text}"
    assert not read(joined).checked.any()


def test_loose_comments_carry_over_from_block_to_block(saved, tmp_path, monkeypatch):
    monkeypatch.setattr("bluejay.io.source._LEAST_CHUNK_WORDS", 1)
    text = "".join(f"# {n}\n\n{row(1)}\n" for n in range(40_000)) + "# the end\n" * 120_000
    write(Source.of(saved(text, "in.conllu")).chunks(), out := tmp_path / "out.conllu")
    assert out.read_text() == text


def test_a_file_of_comments_alone_is_joined_with_the_others(saved):
    notes, words = saved(LOOSE, "notes.conllu"), saved(row(1), "words.conllu")
    corpus = read([notes, words, notes])
    assert serialize(corpus).decode() == f"{LOOSE}\n{row(1)}\n{LOOSE}\n"
    assert not corpus.checked.any()
