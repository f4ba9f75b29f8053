"""Words and their analyses, in files whose lines do not simply count alike."""

import random
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bluejay import check, read, write
from bluejay.data import leipzig
from bluejay.data.matching import Match, sure_matches
from bluejay.data.notes import unplaced_in
from tests.io.interlinear_files import cldf, eaf, elan, flex, table, timed, toolbox

pytestmark = pytest.mark.quick


def glossed(corpus, sentence=0):
    return " ".join(w.form + f"/{w.gloss}" * (w.gloss != "_") for w in corpus[sentence])


def as_cldf(text, morphemes, glosses):
    return table(
        ["Primary_Text", "Analyzed_Word", "Gloss"], [text, "\t".join(morphemes), "\t".join(glosses)]
    )


def as_toolbox(text, morphemes, glosses):
    return f"\\tx {text}\n\\mb {' '.join(morphemes)}\n\\ge {' '.join(glosses)}\n"


def as_elan_lines(text, morphemes, glosses):
    lines = ("mb", morphemes), ("ge", glosses)
    below = [
        (name, "tx", "Symbolic_Association", [(name, 'ANNOTATION_REF="s"', " ".join(cells))])
        for name, cells in lines
    ]
    return eaf([("tx", "", "", [timed("s", 1, 2, text)]), *below], [1, 2])


# A text, its morphemes, their glosses; then the words as read, and the cells that are left.
SPELLED = {
    "unglossed": """Rabo pelum sitak. ; pelu-m sita-k ; hen-PL sit-PST
        ; Rabo pelum/hen-PL sitak/sit-PST . ;""",
    "placeholder": """pelum Rabo sitak ; pelu-m … sita-k ; hen-PL … sit-PST
        ; pelum/hen-PL Rabo sitak/sit-PST ;""",
    "clitic": """pelum — sitakwe ; pelu-m sita-k =we ; hen-PL sit-PST =Q
        ; pelum/hen-PL — sitakwe/sit-PST=Q ;""",
    "shifted": """Rabo pelum sitak ; pelu-m sita-k gondo ; hen-PL sit-PST here
        ; Rabo pelum/hen-PL sitak/sit-PST ; gondo here""",
    "deleted": """pelum sitak ; pelu-m gondo sita-k ; hen-PL here sit-PST
        ; pelum/hen-PL sitak/sit-PST ; gondo here""",
    "suppletive": """pelum wengo sitak ; pelu-m ir-a sita-k ; hen-PL go-PST sit-PST
        ; pelum/hen-PL wengo/go-PST sitak/sit-PST ;""",
    "script": "пелум ситак ; pelu-m sita-k ; hen-PL sit-PST ; пелум/hen-PL ситак/sit-PST ;",
    "retyped": """mo ke su pelum sitak ; mo ke su gond-ro worr-yb ; not I so here-LOC eat-FUT
        ; mo/not ke/I su/so pelum sitak ; gond-ro worr-yb here-LOC eat-FUT""",
}


@pytest.mark.parametrize("saving", [as_cldf, as_toolbox, as_elan_lines])
@pytest.mark.parametrize("case", SPELLED)
def test_words_find_their_morphemes_by_spelling(saved, saving, case):
    text, morphemes, glosses, words, left = map(str.strip, SPELLED[case].split(";"))
    corpus = read(saved(saving(text, morphemes.split(), glosses.split())))
    assert glossed(corpus) == words
    unplaced = " ".join(cells for _, cells in unplaced_in(corpus.headers[0]))
    assert sorted(unplaced.split()) == sorted(left.split())


def test_a_cell_may_hold_several_words_and_a_word_several_cells(saved):
    cells = ["Tan Rabo", "de", "la", "sita-k"]
    corpus = read(saved(as_cldf("Tan Rabo dela sitak.", cells, ["T.R.", "of", "the", "sit-PST"])))
    assert glossed(corpus) == "Tan Rabo/T.R. de/of la/the sitak/sit-PST ."
    assert corpus[0].text == "Tan Rabo dela sitak."


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["母鸡", "坐-了", "这里"], "母鸡/hen 坐了/sit-PFV 这里/here 。"),
        (["muji", "zuo-le", "zheli"], "muji/hen zuole/sit-PFV zheli/here"),
    ],
)
def test_the_analysis_cuts_a_text_without_spaces(saved, cells, words):
    assert (
        glossed(read(saved(as_cldf("母鸡坐了这里。", cells, ["hen", "sit-PFV", "here"])))) == words
    )


USUAL = "\\tx pelu sita gondo rabo\n\\ge hen sit here old\n\\ft A.\n" * 2


@pytest.mark.parametrize(
    ("lines", "words", "left"),
    [
        (["pelu sita gondo", "hen here"], "pelu/hen sita gondo/here", []),
        (
            ["tiwa pelu sita gondo", "hen sit here now"],
            "tiwa pelu/hen sita/sit gondo/here",
            ["now"],
        ),
        (
            ["tiwa pelu sita gondo", "big tree hen sithere"],
            "tiwa/big tree pelu/hen sita/sit gondo/here",
            [],
        ),
        (["tiwaluma mo   ke", "big tree      not"], "tiwaluma/big tree mo ke/not", []),
        (["tiwa mo ke", "at the big river"], "tiwa mo ke", ["at the big river"]),
    ],
    ids=["gap", "shifted", "run together", "columns", "no telling"],
)
def test_glosses_are_held_against_the_rest_of_the_file(saved, lines, words, left):
    corpus = read(saved(USUAL + "\\tx {}\n\\ge {}\n\\ft B.\n".format(*lines)))
    assert glossed(corpus, 2) == words
    assert unplaced_in(corpus.headers[2]) == [("gloss", cells) for cells in left]


def test_check_lists_each_place_in_the_file_and_in_its_draft(saved, run, tmp_path):
    records = (
        f"\\ref r{n}\n\\tx pelu sita\n\\mb pelu {m}sita\n"
        for n, m in enumerate(["", "gondo ", "rabo "])
    )
    path = saved("".join(records))
    write(read(path), draft := tmp_path / "draft.conllu")
    assert [row[1:] for row in check(draft).unplaced] == [
        ("pelu sita", "morphemes", "gondo"),
        ("pelu sita", "morphemes", "rabo"),
    ]
    printed = run("check", path).out
    assert f"{path}, line 5 (r1): pelu sita\n    morphemes: gondo\n" in printed
    assert f"{path}, line 8 (r2): pelu sita\n    morphemes: rabo\n" in printed


def test_tags_with_other_breaks_than_their_morphemes_are_carried_along(saved):
    corpus = read(
        saved("\\tx pelum sitak rabon\n\\mb pelu-m sita-k rabo-n\n\\ps n-sfx v-sfx a-b-c\n")
    )
    assert unplaced_in(corpus.headers[0]) == [("tag", "a-b-c")]


def test_an_analysis_may_wrap_or_stand_without_its_text(saved):
    wrapped = "\\ref 1\n\\tx pelum sitak\n\\mb pelu -m\n\\ge hen -PL\n\\mb sita -k\n\\ge sit -PST\n"
    corpus = read(saved(wrapped * 2 + "\\ref 2\n\\mb pelu -m sita -k\n\\ge hen -PL sit -PST\n"))
    assert [glossed(corpus, at) for at in range(3)] == ["pelum/hen-PL sitak/sit-PST"] * 3


@pytest.mark.parametrize("seed", range(20))
def test_no_edit_of_a_text_moves_or_loses_a_gloss(saved, seed):
    draw = random.Random(seed)
    stems = draw.sample(["".join(s) for s in product("ptkms", "aiu", "lrnw", "eo", "bdg")], 30)
    sentences, records = [], []
    for number in range(12):
        analysed = draw.sample(stems, 6)
        text = [stem + "ya" for stem in analysed]
        del text[draw.randrange(6)]
        text.insert(draw.randrange(6), "Zhx" + "cfqv"[number % 4])
        sentences.append(analysed)
        cells = ([f"{stem}-ya" for stem in analysed], [f"{stem.upper()}-PL" for stem in analysed])
        records.append(as_toolbox(" ".join(text), *cells) + "\\ft So.\n")
    corpus = read(saved("".join(records)))
    for analysed, sentence, header in zip(sentences, corpus, corpus.headers, strict=True):
        placed = [word for word in sentence if word.gloss != "_"]
        # A new word in the very place of the old one may be suppletive.
        assert all(
            word.gloss == f"{word.form[:-2].upper()}-PL" or word.form[0] == "Z" for word in placed
        )
        kept = " ".join([*(word.gloss for word in placed), *(c for _, c in unplaced_in(header))])
        assert all(stem.upper() in kept for stem in analysed)
        assert len(placed) >= 4


@pytest.mark.parametrize(
    ("cell", "form"),
    [
        ("s‹um›ita", "sumita"),
        ("s<um>ita-k", "sumitak"),
        ("pelu-Ø", "pelu"),
        ("∅-sita=we", "sitawe"),
        ("si~sita-0", "sisita"),
        ("[pelu-m]", "pelum"),
        ("pelu+gondo", "pelugondo"),
        ("sø-øl", "søøl"),
    ],
)
def test_leipzig_notation_is_no_part_of_a_word(saved, cell, form):
    corpus = read(saved(table(["Analyzed_Word", "Gloss"], [f"{cell}\trabo", "x\told"])))
    assert corpus.form.tolist() == [form, "rabo"]
    assert f"MSeg={cell}" in corpus.misc[0]


def test_words_typed_with_their_breaks_lose_them_unless_they_are_spelling(saved):
    typed = read(saved("\\tx pelu-m sita-k=we rabo-n\n\\ge hen-PL sit-PST=Q\n" * 2))
    assert typed.form[:3] == ["pelum", "sitakwe", "rabon"]
    assert typed.misc[1] == "Gloss=sit-PST=Q|MGloss=sit-PST=Q|MSeg=sita-k=we"
    spelled = read(saved("\\tx pelu-pelu sitak rabom\n\\ge hen-RED sit-PST old-PL\n"))
    assert spelled.form.tolist() == ["pelu-pelu", "sitak", "rabom"]


odd = st.sampled_from(["a|b", "a\\pb", "a\\", "a\\\\b", "n?", "a%7Cb", "a:b", "a&b", "x(?)"])


@pytest.mark.parametrize("saving", [flex, elan, toolbox, cldf])
@given(first=odd, second=odd, tag=odd)
def test_cells_come_back_as_they_were(saved, tmp_path, saving, first, second, tag):
    assume(saving is not cldf or first[-1] != "\\")  # `\-` is a hyphen inside a cell
    word = tag, [("pelu", first, "n"), ("m", second, "sfx")]
    corpus = read(saved(saving([[word, ("v", [("sita", "sit", "v")])], [word, word]])))
    write(corpus, draft := tmp_path / "draft.conllu")
    for text in corpus, read(draft):
        assert [morpheme.gloss for morpheme in text[0][0].morphemes] == [first, second]
        assert (text[0][0].xpos, text[0][0].gloss) == (tag, f"{first}-{second}")


@given(st.lists(st.text("a\\-=p", min_size=1, max_size=4), min_size=1, max_size=3))
def test_any_cells_can_be_joined_and_cut_again(cells):
    pairs = [("-" * bool(at), cell) for at, cell in enumerate(cells)]
    assert leipzig.cut(leipzig.joined(pairs)) == pairs


@pytest.mark.parametrize("seed", range(30))
def test_sure_matches_are_those_that_all_near_best_paths_share(seed):
    draw = random.Random(seed)
    sizes, costs = (draw.randint(1, 4), draw.randint(1, 4)), {}

    def cost(upper, lower):
        return costs.setdefault(
            (upper.start, len(upper), lower.start, len(lower)), 3 * draw.random()
        )

    def paths(i, j):
        if (i, j) == sizes:
            yield []
        for down, across in (1, 0), (0, 1), (1, 1), (1, 2), (2, 1):
            if i + down <= sizes[0] and j + across <= sizes[1]:
                step = Match(range(i, i + down), range(j, j + across))
                yield from ([step, *rest] for rest in paths(i + down, j + across))

    totals = [(sum(cost(*step) for step in path), path) for path in paths(0, 0)]
    best = min(total for total, _ in totals)
    first, *near = (path for total, path in totals if total < best + 0.5)
    shared = [m for m in first if m.upper and m.lower and all(m in path for path in near)]
    assert sure_matches(sizes, cost, (2, 2), 0.5) == shared
