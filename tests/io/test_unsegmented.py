"""Scripts without spaces are refused until someone has cut them into words."""

import pytest

from bluejay import Corpus, InputError, read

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


@scripts
@stops
def test_clauses_are_refused_wherever_they_stand(saved, words, stop):
    clause, other = "".join(words) + stop, "ka mira tolu ni soba" + stop + "\n"
    cut = " ".join(words) + stop + "\n"
    for before, after in ("", ""), (other * 4000, ""), (other * 5, other * 50), (cut * 50, ""):
        text = before + f"{clause}\n" * (8 if before.startswith(cut) else 1) + after
        with pytest.raises(InputError, match=f"line {before.count(chr(10)) + 1}: .*be segmented"):
            read(saved(text))
        with pytest.raises(InputError, match="be segmented"):
            Corpus.from_text(text)
        with pytest.raises(InputError, match="be segmented"):
            read([line.split() for line in text.replace("。", "").splitlines()])


@scripts
def test_clauses_beside_their_translations_and_in_a_bible(saved, words):
    with pytest.raises(InputError, match=r"line 1: .*be segmented"):
        read(saved(("".join(words) + " ka mira tolu ni soba sanu kena lupa peku su\n") * 3))
    with pytest.raises(InputError, match=r"line 3003: .*be segmented"):
        read(saved("\\id GEN\n\\c 1\n" + "\\v 1 Ka mira.\n" * 3000 + "\\v 2 " + "".join(words)))


@scripts
@stops
@pytest.mark.parametrize("gap", [" ", "\u200b"])
def test_words_are_read(saved, words, stop, gap):
    expected = [(*words, *stop)] * 30
    assert list(read(saved(f"{gap.join(words)}{stop}\n" * 30)).text) == expected
    assert list(read(expected).text) == expected


def test_a_long_name_or_a_short_quotation_is_a_word(saved):
    words = SCRIPTS["Han"]
    name = "".join(words[:4])
    assert name in read(saved(f"{' '.join(words)} {name}\n" * 30)).form.values
    assert name in read(saved(f"Ka mira {name} tolu ni soba.\n")).form.values


def test_naming_the_format_overrides_it(saved):
    clause = "".join(SCRIPTS["Yi"])
    assert read(saved(clause), format="tokenized").form.tolist() == [clause]
    assert read(saved("Ka mira.\n" * 9 + clause), format="raw").form[-1] == clause
    assert read(Corpus.from_sentences([[clause]])).form.tolist() == [clause]


def test_a_script_that_is_written_both_ways_goes_by_the_text(saved):
    words = invented(0x1A00, 4)
    assert read(saved(" ".join(words))).form.tolist() == words
    with pytest.raises(InputError, match="be segmented"):
        read(saved("".join(words)))
