"""Which sentences of a script without spaces nobody has cut into words."""

import pytest

from bluejay import Corpus, InputError, cluster, read
from bluejay.data.provenance import open_breaks

pytestmark = pytest.mark.quick


def invented(first, letters):
    """Six words of so many letters each, from a script's first letter on."""
    return ["".join(chr(first + word + at) for at in range(letters)) for word in range(6)]


SCRIPTS = {
    "Han": invented(0x4E00, 2),
    "Yi": invented(0xA020, 2),
    "Tangut": invented(0x17000, 2),
    "Nushu": invented(0x1B170, 2),
    "Hiragana": invented(0x304B, 3),
    "Thai": invented(0xE01, 4),
    "Khmer": invented(0x1780, 4),
    "Myanmar": invented(0x1000, 4),
    "Tai Tham": invented(0x1A20, 4),
    "Javanese": invented(0xA98F, 4),
    "Balinese": invented(0x1B13, 4),
    "Tibetan": [f"{word}་{word}་" for word in invented(0xF5D, 2)],
}
scripts = pytest.mark.parametrize("words", SCRIPTS.values(), ids=SCRIPTS)
stops = pytest.mark.parametrize("stop", ["", "。"])


def uncut(corpus):
    return open_breaks(corpus).nonzero()[0].tolist()


@scripts
@stops
def test_clauses_are_found_wherever_they_stand(saved, words, stop):
    clause, other = "".join(words) + stop, "ka mira tolu ni soba" + stop + "\n"
    cut = " ".join(words) + stop + "\n"
    for before, after in ("", ""), (other * 4000, ""), (other * 5, other * 50), (cut * 50, ""):
        first, count = before.count("\n"), 8 if before.startswith(cut) else 1
        text, expected = before + f"{clause}\n" * count + after, [*range(first, first + count)]
        assert uncut(read(saved(text))) == expected
        assert uncut(Corpus.from_text(text)) == expected
        assert (
            uncut(read([line.split() for line in text.replace("。", "").splitlines()])) == expected
        )


@scripts
def test_clauses_beside_their_translations_and_in_a_bible(saved, words):
    line = "".join(words) + " ka mira tolu ni soba sanu kena lupa peku su\n"
    assert uncut(read(saved(line * 3))) == [0, 1, 2]
    bible = "\\id GEN\n\\c 1\n" + "\\v 1 Ka mira.\n" * 3000 + "\\v 2 " + "".join(words)
    assert uncut(read(saved(bible))) == [3000]


@scripts
@stops
@pytest.mark.parametrize("gap", [" ", "\u200b"])
def test_words_are_read(saved, words, stop, gap):
    expected = [(*words, *stop)] * 30
    for corpus in read(saved(f"{gap.join(words)}{stop}\n" * 30)), read(expected):
        assert (list(corpus.text), uncut(corpus)) == (expected, [])


def test_a_long_name_or_a_short_quotation_is_a_word(saved):
    words = SCRIPTS["Han"]
    name = "".join(words[:4])
    for text in f"{' '.join(words)} {name}\n" * 30, f"Ka mira {name} tolu ni soba.\n":
        assert name in (corpus := read(saved(text))).form.values
        assert not uncut(corpus)


def test_a_short_sentence_is_as_cut_as_its_neighbors():
    words = SCRIPTS["Han"]
    cut, clause, short = " ".join(words), "".join(words), words[0]
    lines = [cut, short, cut, short, clause, short, clause, f"{short} {short}", clause]
    assert uncut(Corpus.from_text("。\n".join(lines))) == [3, 4, 5, 6, 8]


def test_tokenized_text_keeps_its_words(saved):
    clause = "".join(SCRIPTS["Yi"])
    assert not uncut(read(saved(clause), format="tokenized"))
    assert not uncut(read(Corpus.from_sentences([[clause]])))
    assert uncut(read(saved("Ka mira.\n" * 9 + clause), format="raw")) == [9]


def test_a_script_that_is_written_both_ways_goes_by_the_text(saved):
    words = invented(0x1A00, 4)
    assert not uncut(read(saved(" ".join(words))))
    assert uncut(read(saved("".join(words)))) == [0]


def test_an_analysed_clause_stays_a_word_and_is_named(saved, caplog):
    clause = "".join(SCRIPTS["Yi"])
    assert not uncut(read(saved(f"\\ref 1\n\\tx {clause}\n\\mb {clause}\n\\ge go\n")))
    assert "looks like a clause, but has labels" in caplog.text


def test_sentences_end_without_a_space_on_a_line_of_any_length():
    clause = "".join(SCRIPTS["Han"])
    sentences = [f"{clause}。", f"12{clause}！”", f"“{clause}www.a.org{clause}？"]
    for times in 1, 2000:
        corpus = Corpus.from_text("".join(sentences) * times)
        assert [header.text for header in corpus.headers] == sentences * times


def test_a_sentence_that_might_have_too_many_words_is_refused():
    with pytest.raises(InputError, match="over 100,000 characters to cut"):
        Corpus.from_text(("".join(SCRIPTS["Thai"]) + " ") * 4200)


def test_what_cannot_cut_refuses_clauses(saved):
    path = saved("".join(SCRIPTS["Han"]) + "。\n")
    for corpus in path, read(path):
        with pytest.raises(InputError, match="not cut into words; `tag` cuts it"):
            cluster(corpus, classes=2)
