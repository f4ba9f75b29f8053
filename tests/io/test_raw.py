"""Cutting raw text into sentences and words."""

import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bluejay import read
from bluejay.data.tokens import written
from bluejay.io.lexicons import lexicon_of
from bluejay.io.words import without_lone_invisibles

pytestmark = pytest.mark.quick

AWKWARD = "aB é3.,!?'’\"«»()-:/#_|=\u0301\u200c\u200b\u00a0\u2028\t\n।؟ب"


@pytest.fixture
def cut(saved):
    def sentences(text, **options):
        return [" ".join(words) for words in read(saved(text), format="raw", **options).text]

    return sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ka mira, ni (tolu). Ni soba?!", ["Ka mira , ni ( tolu ) .", "Ni soba ?!"]),
        ('Ka tolu: "Ni soba." Ka lupa.', ['Ka tolu : " Ni soba . "', "Ka lupa ."]),
        ("« Ka mira. » Ni soba.", ["« Ka mira . »", "Ni soba ."]),
        ("Ka 3.14, 1,000 ma-ma 12:30.", ["Ka 3.14 , 1,000 ma-ma 12:30 ."]),
        ("Ka a@b.example, http://b.example/c.", ["Ka a@b.example , http://b.example/c ."]),
        ("Dr. Mira tolu. Ka Dr. Soba k.n. ni.", ["Dr. Mira tolu .", "Ka Dr. Soba k.n. ni ."]),
        ("ka mira. ni soba.", ["ka mira .", "ni soba ."]),
        ("पानी ठंडा है। घर दूर है।", ["पानी ठंडा है ।", "घर दूर है ।"]),
        ("کتاب\u200cها کجاست؟ اینجا.", ["کتاب\u200cها کجاست ؟", "اینجا ."]),
        ("ሰላም ነው። ደህና ነኝ።", ["ሰላም ነው ።", "ደህና ነኝ ።"]),
        ("kɔ\u0303\u0301, be\u0301 7ats.", ["kɔ\u0303\u0301 , bé 7ats ."]),
    ],
)
def test_sentences_and_words(cut, text, expected):
    assert cut(text) == expected


def test_the_text_shows_whether_an_apostrophe_is_a_letter_or_a_quote(cut):
    assert cut("Ri ja' k'o chi’.\n" * 3)[0] == "Ri ja' k'o chi’ ."
    assert cut("Ka 'mira' tolu mira.\nNi 'soba tolu' soba.")[0] == "Ka ' mira ' tolu mira ."


def test_the_lexicon_or_an_option_makes_marks_letters(cut):
    text, lexicon = "’ena su:m lo’, 'ek.", lexicon_of({"'ena": "N", "ka:n": "V", "lo'": "N"})
    assert cut(text, lexicon=lexicon) == cut(text, letters="':") == ["’ena su:m lo’ , 'ek ."]
    assert cut(text, letters="") == ["’ ena su : m lo ’ , ' ek ."]


def test_wrapped_lines_are_joined_and_a_blank_line_still_ends_a_sentence(cut):
    sentence = "Ka mira tolu ni soba lupa kena sanu peku ni mirani."
    text = "Title\n\n" + textwrap.fill(f"{sentence} " * 8, 70)
    assert cut(text) == ["Title", *[sentence.replace(".", " .")] * 8]
    assert len(cut(text, line_breaks="sentence")) > 9


@given(st.text(AWKWARD, max_size=40) | st.text(st.characters(codec="utf-8"), max_size=20))
def test_no_character_is_lost_and_the_spacing_can_be_restored(saved, text):
    text = "ka " + text.replace("\0", "").replace("\ufeff", "")
    corpus = read(saved(text), format="raw")
    spaced = unicodedata.normalize("NFC", text).replace("\u200b", " ")
    expected = without_lone_invisibles(spaced).split()
    gaps = [" " * (corpus.misc[end - 1] == "_") for end in corpus.offsets[1:].tolist()]
    assert "".join(map(str.__add__, written(corpus), gaps)).split() == expected
    comments = (header.text for header in corpus.headers)
    assert "".join(map(str.__add__, comments, gaps)).split() == expected


@given(st.lists(st.text(AWKWARD, max_size=30), min_size=5, max_size=10))
def test_the_validator_accepts_what_is_made_from_raw_text(saved, validation_errors, lines):
    corpus = read(saved("\n".join(["ka", *lines])), format="raw")
    assert validation_errors(corpus) == []


def test_the_validator_notices_a_wrong_text(saved, validation_errors):
    assert validation_errors(read(saved("# sent_id = 1\n# text = ni\n1\tka" + "\t_" * 8)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Μίρα τόλου; Κένα σάνου\u037e Σόμπα.", ["Μίρα τόλου ;", "Κένα σάνου ;", "Σόμπα ."]),
        ("Ka mira; Ni soba.", ["Ka mira ; Ni soba ."]),
        ("Միրա սա՞նու։ Կենա։", ["Միրա սա՞նու ։", "Կենա ։"]),
        ("ሚራ ቶሉ።ኬና ሳኑ።ሶባ፡ፔኩ።ሚራ", ["ሚራ ቶሉ ።", "ኬና ሳኑ ።", "ሶባ ፡ ፔኩ ።", "ሚራ"]),
        ("Ka mira.[5][6] Ni soba.² Ka.", ["Ka mira . [ 5 ] [ 6 ]", "Ni soba . ²", "Ka ."]),
        ("Ka, mira\u2029ni soba.", ["Ka , mira", "ni soba ."]),
        ("ka mira\u2029ni \u200f soba", ["ka mira", "ni soba"]),
        ("Ka \u200e mi\xadra. \u200f", ["Ka mi\xadra ."]),
    ],
)
def test_sentence_ends_and_invisible_characters(saved, text, expected):
    assert [" ".join(word.form for word in words) for words in read(saved(text))] == expected


def test_punctuation_may_start_late(saved):
    corpus = read(saved("ka mira tolu ni soba sanu kena lupa\n" * 3000 + "Ka mira, ni tolu.\n" * 3))
    assert corpus.form[-3:] == ["ni", "tolu", "."]


@pytest.mark.parametrize("stop", ["፡፡", "።።", "::", "፡ ፡", ": :", "፡:", "।।", "||", "|", "།", "?!"])
@pytest.mark.parametrize(("before", "after"), [("", " "), ("", ""), (" ", " "), (" ", "")])
def test_a_stop_of_two_marks_or_a_stand_in_ends_a_sentence(saved, stop, before, after):
    sentences = ["ሚራ ቶሉ ኬና", "ሶባ ፔኩ ሉፓ", "ሳኑ ሚራ ቶሉ"]
    line = "".join(sentence + before + stop + after for sentence in sentences).strip()
    if stop == "?!" and before:  # that is tokenized text
        return
    corpus = read(saved(f"{line}\n" * 2))
    assert [" ".join(words[:3]) for words in corpus.text] == sentences * 2
    assert {"".join(words[3:]) for words in corpus.text} == {stop.replace(" ", "")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ሚራ፡ቶሉ፡፡ኬና፡ሳኑ፡፡", ["ሚራ ፡ ቶሉ ፡፡", "ኬና ፡ ሳኑ ፡፡"]),
        ("ሚራ:ቶሉ:ሶባ::ኬና:ሳኑ:ፔኩ::", ["ሚራ : ቶሉ : ሶባ ::", "ኬና : ሳኑ : ፔኩ ::"]),
        ("ሚራ፡ቶሉ፡ሶባ፡\nኬና፡ሳኑ፡", ["ሚራ ፡ ቶሉ ፡ ሶባ ፡", "ኬና ፡ ሳኑ ፡"]),
        ("«ሚራ ቶሉ፡፡» ኬና፣ ሳኑ፡፡", ["« ሚራ ቶሉ ፡፡ »", "ኬና ፣ ሳኑ ፡፡"]),
        ("ka mira:: ni soba::", ["ka mira ::", "ni soba ::"]),
        ("ka mira| ni soba|| su tolu||", ["ka mira | ni soba ||", "su tolu ||"]),
        ("Միրա սանու: Կենա տոլու:", ["Միրա սանու :", "Կենա տոլու :"]),
        ("मीरा तोलु ॥ १ ॥ सोबा केना ॥२॥ सानु ।", ["मीरा तोलु ॥ १ ॥", "सोबा केना ॥ २ ॥", "सानु ।"]),
        ("Ka mira.. Ni soba?! Su.", ["Ka mira ..", "Ni soba ?!", "Su ."]),
        ("Ka mira.Ni soba?Su tolu!Ka.", ["Ka mira .", "Ni soba ?", "Su tolu !", "Ka ."]),
        ("Ka mira.txt, Dr.Soba, www.ka.Example.", ["Ka mira.txt , Dr.Soba , www.ka.Example ."]),
        ("Ka mira:: Ni soba.", ["Ka mira :: Ni soba ."]),
        ("Ka tolu: ni soba:", ["Ka tolu: ni soba:"]),
        ("𐀀𐀁𐄁𐀂𐀃𐄁𐀄. 𐀂𐀃𐄁𐀀𐀁.", ["𐀀𐀁 𐄁 𐀂𐀃 𐄁 𐀄 .", "𐀂𐀃 𐄁 𐀀𐀁 ."]),
    ],
)
def test_the_text_shows_what_its_stops_are(saved, text, expected):
    assert [" ".join(words) for words in read(saved(text)).text] == expected


@pytest.mark.parametrize("line", ["ka:n mi::ra tolu::", "||ka mi||ra |ni to||", "ки:ра ма:н со:"])
def test_long_vowels_and_clicks_are_no_stops(saved, line):
    assert list(read(saved(f"{line} {line}\n")).text) == [tuple(line.split() * 2)]


def test_wrapped_lines_may_have_typed_stops(cut):
    sentence = "ሚራ ቶሉ ኬና ሶባ ፔኩ ሉፓ ሳኑ ሚራ ቶሉ ኬና ሶባ::"
    assert cut(textwrap.fill(f"{sentence} " * 9, 60)) == [sentence.replace("::", " ::")] * 9


def test_a_long_line_is_cut_as_a_short_one_is(saved):
    corpus = read(saved("Ka mira,  ni tolu soba. " * 10_000))
    assert [header.text for header in corpus.headers] == ["Ka mira,  ni tolu soba."] * 10_000
