"""FLEx, ELAN, Toolbox and CLDF files as people and their programs lay them out."""

import logging

import pytest

import bluejay
from bluejay import InputError, check, read, write
from bluejay.io import limits
from bluejay.io.interlinear import elan as elan_module
from bluejay.io.interlinear import flex as flex_module
from tests.io.interlinear_files import TEXT, eaf, elan, flex, table, timed, toolbox

pytestmark = pytest.mark.quick


def item(kind, value, language="qaa"):
    return f'<item type="{kind}" lang="{language}">{value}</item>'


def flextext(*phrases, about=""):
    inner = "".join(f"<phrase>{phrase}</phrase>" for phrase in phrases)
    text = f"<interlinear-text>{about}<phrases>{inner}</phrases></interlinear-text>"
    return f"<document>{text}</document>"


def words(*contents):
    return "<words>" + "".join(f"<word>{content}</word>" for content in contents) + "</words>"


def analysed(form, *morphs, status=""):
    inner = "".join(
        f'<morph type="{kind}">{item("txt", text)}{item("cf", head)}{item("hn", hn)}</morph>'
        for kind, text, head, hn in morphs
    )
    return f"{item('txt', form)}<morphemes {status}>{inner}</morphemes>"


def under(parent, values, name):
    """Annotations that divide one above them."""
    ids = [f"{name}{parent}{at}" for at in range(len(values))]
    links = ["", *(f' PREVIOUS_ANNOTATION="{id}"' for id in ids)]
    return [
        (id, f'ANNOTATION_REF="{parent}"{link}', v)
        for id, link, v in zip(ids, links, values, strict=False)
    ]


def test_headwords_become_lemmas_and_the_rest_is_carried_along(saved, tmp_path):
    verb = ("prefix", "wo-", "wo-", "2"), ("bound root", "*sit", "*sitam", "1")
    compound = ("stem", "pel", "pelu", ""), ("stem", "gondo", "gondo", "")
    phrase = words(
        analysed("wosit", *verb),
        analysed("pelgondo", *compound),
        analysed("wosit", *verb, status='analysisStatus="guess"'),
        analysed("we", ("enclitic", "=we", "=we", "")),
    )
    notes = (
        item("note", "Ask again.", "en") + item("note", "Fast.", "en") + item("lit", "So.", "en")
    )
    corpus = read(saved(flextext(phrase + notes, about=item("source", "Book 2", "en"))))
    write(corpus, draft := tmp_path / "draft.conllu")
    for (sentence,) in corpus, read(draft):
        assert [word.lemma for word in sentence] == ["sitam", "pelugondo", "sitam", "we"]
        assert [w.status["lemma"] for w in sentence] == ["given", "given", "guessed", "given"]
        entries = [(m.headword, m.homograph) for m in sentence[0].morphemes]
        assert entries == [("wo", "2"), ("sitam", "1")]
        assert [(m.boundary, m.form, m.kind) for m in sentence[3].morphemes] == [
            ("=", "we", "clitic")
        ]
    lines = (
        "# meta::source = Book 2\n# note = Ask again.\n# note = Fast.\n# literal_translation = So."
    )
    assert lines in draft.read_text()


def test_foreign_runs_are_cut_into_words(saved, tmp_path, caplog):
    run = item("punct", "«the big house» 3.5.", "en")
    corpus = read(saved(flextext(words(item("txt", "pelu"), run)), "in.flextext"))
    assert corpus.form.tolist() == ["pelu", "«", "the", "big", "house", "»", "3.5", "."]
    assert ["Lang=en" in misc for misc in corpus.misc] == [0, 0, 1, 1, 1, 0, 0, 0]
    write(bluejay.tag(corpus, fast=True), copy := tmp_path / "copy.flextext")
    assert copy.read_text().count('type="bluejay-tags"') == 1
    assert "until FLEx" not in caplog.text


def test_items_in_other_languages_are_used_or_named(saved, caplog):
    caplog.set_level(logging.INFO)
    both = item("txt", "pelu") + item("gls", "hen", "en") + item("gls", "poule", "fr")
    other = item("txt", "sita") + item("gls", "sentar", "es")
    twice = item("gls", "One.", "en") + item("gls", "Two.", "en")
    (sentence,) = read(saved(flextext(words(both, both, other) + twice)))
    assert [word.gloss for word in sentence] == ["hen", "hen", "sentar"]
    assert sentence.translations == {"en": "One.", "en-2": "Two."}
    assert "gloss=en,gloss=es and leaving gloss=fr" in caplog.text


@pytest.mark.parametrize("code", ["fr", "gn", "id", "mr", "or", "ps", "eng", "not-x-etc"])
def test_the_code_of_a_language_is_no_role(saved, code):
    kinds = "phrase-segnum phrase-txt phrase-gls word-txt word-pos morph-txt morph-gls morph-msa"
    corpus = read(saved(elan(TEXT, " ".join(f"A_{kind}-{code}" for kind in kinds.split()))))
    named = read(saved(elan(TEXT)))
    assert (corpus.misc.tolist(), corpus.xpos.tolist()) == (
        named.misc.tolist(),
        named.xpos.tolist(),
    )
    assert corpus[0].translations == {"translation": "Free one 1"}


def test_turns_are_in_the_order_of_their_times_however_those_are_written(saved):
    turns = {
        "A": [(1, "one a"), (3, "%ignore%"), (7, "three a")],
        "B": [(5, "two b"), (9, "four b")],
    }
    tiers = [
        (f"tx@{who}", "", "", [timed(f"a{t}", t, t + 1, text) for t, text in own])
        for who, own in turns.items()
    ]
    content = (
        eaf(tiers, range(1, 11)).replace('VALUE="5"', 'VALUE="5.25"').replace(' TIME_VALUE="9"', "")
    )
    corpus = read(saved(content))
    assert [sentence.text for sentence in corpus] == ["one a", "two b", "three a", "four b"]
    assert corpus[1][0].misc == "AlignBegin=5"


@pytest.mark.parametrize("with_words", [False, True])
def test_tiers_beside_each_other_are_lined_up(saved, with_words):
    rows = {"Morphemes": "pelu -m sita =we", "Gloss": "hen PL sit Q"}
    rows |= {"Words": "pelum Rabo sitawe"} if with_words else {}
    tiers = [(n, "tx", "Symbolic_Subdivision", under("s", r.split(), n)) for n, r in rows.items()]
    free = "Translation", "tx", "Symbolic_Association", under("s", ["Do Rabo's hens sit?"], "f")
    path = saved(
        eaf([("tx", "", "", [timed("s", 1, 2, "pelum Rabo sitawe")]), *tiers, free], [1, 2]),
        "in.eaf",
    )
    (sentence,) = read(path)
    assert [(w.form, w.gloss) for w in sentence] == [
        ("pelum", "hen-PL"),
        ("Rabo", "_"),
        ("sitawe", "sit=Q"),
    ]
    assert sentence.translations == {"translation": "Do Rabo's hens sit?"}
    write(bluejay.tag(path, fast=True), copy := path.with_stem("copy"))
    assert read(copy).upos.annotated.all()


def test_annotations_may_skip_their_parent_tier_and_orphans_are_named(saved, caplog):
    content = elan(TEXT[:1]).replace('"a3" ANNOTATION_REF="a1"', '"a3" ANNOTATION_REF="s1"')
    assert content != elan(TEXT[:1])
    assert read(saved(content)).misc.tolist() == read(saved(elan(TEXT[:1]))).misc.tolist()
    assert "WARNING" not in caplog.text
    read(saved(content.replace('"a4" ANNOTATION_REF="a3"', '"a4" ANNOTATION_REF="gone"')))
    assert "'pro' on the tier wps@Ana belongs to no annotation" in caplog.text


def test_hyphens_at_the_edges_of_a_cell_stay(saved, tmp_path):
    pieces = under("s", ["pelu", "-ni", "ka="], "w")
    tiers = [
        ("tx", "", "", [timed("s", 1, 2, "pelu -ni ka=")]),
        ("words", "tx", "Symbolic_Subdivision", pieces),
    ]
    for name, values in {
        "gloss": ["hen", "-LOC", "Q="],
        "pos": ["n", "-ni", "cl"],
        "mb": ["pelu", "-ni", "ka="],
    }.items():
        cells = [
            under(piece[0], [value], name)[0] for piece, value in zip(pieces, values, strict=True)
        ]
        tiers.append((name, "words", "Symbolic_Association", cells))
    write(read(saved(eaf(tiers, [1, 2]))), draft := tmp_path / "draft.conllu")
    (sentence,) = read(draft)
    assert [(w.form, w.gloss, w.xpos) for w in sentence[1:]] == [
        ("-ni", "-LOC", "-ni"),
        ("ka=", "Q=", "cl"),
    ]
    assert [w.misc.partition("MSeg=")[2] for w in sentence[1:]] == ["-ni", "ka="]
    assert [(m.form, m.kind) for w in sentence[1:] for m in w.morphemes] == [
        ("ni", "suffix"),
        ("ka", "clitic"),
    ]


def test_no_break_spaces_and_invisible_marks_around_a_marker(saved):
    typed = toolbox(TEXT).replace("\\ft ", "\\ft\xa0").replace("\\ge ", "\u200e\\ge\xa0")
    assert list(map(repr, read(saved(typed)).headers)) == list(
        map(repr, read(saved(toolbox(TEXT))).headers)
    )
    assert read(saved(typed)).misc.tolist() == read(saved(toolbox(TEXT))).misc.tolist()


def test_a_tables_own_columns_are_used_or_named(saved, caplog):
    caplog.set_level(logging.INFO)
    header = ["Primary_Text", "Analyzed_Word", "Gloss", "gls_fr", "POS", "Comment", "Page"]
    rows = [
        [
            "pelum sitak mo",
            "pelu-m\tsita-k\tmo",
            "hen-PL\tsit-PST\tnot",
            "Pas de poules.",
            "\t\tadv",
            "Fast.",
            "4",
        ],
        ["Rabo sitak mo", "\tsita-k\t", "\tsit-PST\t", "Rabo ne siégea pas.", "\tv\t", "", "5"],
    ]
    corpus = read(saved(table(header, *rows)))
    assert corpus.xpos.tolist() == ["_", "_", "adv", "_", "v", "_"]
    assert corpus[0].translations == {"translation": "Pas de poules."}
    assert corpus[0].comments["note"] == "Fast."
    assert "and leaving Page" in caplog.text


def test_examples_of_several_languages_are_not_mixed_unasked(saved):
    path = saved(
        table(["Language_ID", "Primary_Text"], ["a", "pelu sita"], ["b", "rabo mo"], ["c", "ke"])
    )
    with pytest.raises(InputError, match=r'examples of a, b, c\. .*tiers="language=a"'):
        read(path)
    assert [
        len(read(path, tiers=t)) for t in ("language=b", "language=a,language=c", "language=")
    ] == [1, 2, 3]


STARRED = {
    "column": table(
        ["Primary_Text", "Grammaticality_Judgement"], ["pelu sita", "OK"], ["zuzu pelu", "*"]
    ),
    "star": table(
        ["Primary_Text", "Analyzed_Word"], ["pelu sita", ""], ["*zuzu pelu", "*zuzu\tpelu"]
    ),
    "doubt": table(["ID", "Primary_Text"], ["1", "pelu sita"], ["2", "??zuzu pelu"]),
    "inside": "\\tx pelu sita\n\\ft A.\n\\tx zuzu *pelu\n\\ft B.\n",
    "flex": flextext(
        words(item("txt", "pelu"), item("txt", "sita")),
        words(item("punct", "*"), item("txt", "zuzu"), item("txt", "pelu")),
    ),
}


@pytest.mark.parametrize("kind", STARRED)
def test_a_starred_sentence_is_kept_and_marked(saved, tmp_path, kind):
    write(read(saved(STARRED[kind])), draft := tmp_path / "draft.conllu")
    corpus = read(draft)
    assert list(corpus.text) == [("pelu", "sita"), ("zuzu", "pelu")]
    assert corpus[1].comments["judgement"] == ("??" if kind == "doubt" else "*")
    assert check(draft).starred == 1


def test_a_starred_sentence_is_never_learned_from(saved):
    good = "\\tx pelu sita rabo\n\\ps n v adj\n\\ft A.\n\\tx rabo mo pelu\n\\ft B.\n"
    plain, mixed = (
        saved(good, "a.txt"),
        saved(good + "\\tx *mo zuzu pelu\n\\ps v v v\n\\ft C.\n", "b.txt"),
    )
    tagged = [list(bluejay.tag(path, fast=True).corpus) for path in (plain, mixed)]
    shown = [[(w.upos, w.xpos, w.confidence) for s in own[:2] for w in s] for own in tagged]
    assert shown[0] == shown[1]
    assert [word.xpos for word in tagged[1][2]] == ["v"] * 3
    assert "zuzu" not in repr(bluejay.cluster(mixed, classes=2))
    assert not bluejay.read_lexicon(mixed).lookup("zuzu")
    with pytest.raises(InputError, match="starred"):
        bluejay.tag(saved("\\tx *mo zuzu pelu\n\\ft C.\n"))


def test_a_glottal_stop_or_an_aside_is_no_judgement(saved):
    corpus = read(saved(table(["ID", "Primary_Text"], ["1", "?ama ?ita"], ["2", "*laughs* pelu"])))
    assert corpus.form.tolist() == ["?ama", "?ita", "*laughs*", "pelu"]
    assert check(corpus).starred == 0


@pytest.mark.parametrize(("module", "saving"), [(flex_module.xml_tree, flex), (elan_module, elan)])
def test_an_overlong_sentence_is_refused_before_it_is_parsed(saved, monkeypatch, module, saving):
    monkeypatch.setattr(limits, "SENTENCE_WORDS", 5)
    assert len(read(saved(saving([TEXT[1]] * 4)))) == 4
    monkeypatch.delattr(module, "parse_xml")
    with pytest.raises(InputError, match=r"line \d+: a sentence has over"):
        read(saved(saving([TEXT[1] * 2])))


def spoken(name, *values, start=1, parent="", constraint=""):
    times = range(start, start + 2 * len(values), 2)
    return (
        name,
        parent,
        constraint,
        [timed(f"{name}{t}", t, t + 1, v) for t, v in zip(times, values, strict=True)],
    )


def shown(corpus):
    cells = (
        " ".join("/".join(c for c in (w.form, w.gloss, w.xpos) if c != "_") for w in s)
        for s in corpus
    )
    return list(cells)


@pytest.mark.parametrize("names", [("tx-MB", "tx-JK"), ("GE_tx", "JK_tx"), ("PS", "JK")])
def test_no_speaker_is_lost_for_their_initials_or_for_saying_little(saved, names):
    content = eaf([spoken(names[0], "ee"), spoken(names[1], "pelu sita", start=3)], range(5))
    for name in names:
        who = name.strip("tx-_")
        content = content.replace(f'TIER_ID="{name}"', f'TIER_ID="{name}" PARTICIPANT="{who}"')
    assert shown(read(saved(content))) == ["ee", "pelu sita"]


def test_a_speaker_without_a_tier_of_words_and_words_that_a_tier_lacks(saved):
    cut = "words@A", "A_text@A", "Symbolic_Subdivision", under("A_text@A1", ["pelu", "mo"], "w")
    tiers = [
        spoken("A_text@A", "pelu sita mo (laughs)"),
        cut,
        spoken("tx@B", "<p:>", "ke su", start=3),
    ]
    assert shown(read(saved(eaf(tiers, range(8))))) == ["pelu sita mo", "ke su"]


def test_tiers_with_no_parents_go_together_by_their_times(saved):
    tiers = [
        ("sentence", "", "", [timed("s", 0, 9, "pelu sita")]),
        ("translation", "", "", [timed("f", 1, 10, "Hens sit.")]),
        spoken("words", "pelu", "sita"),
        spoken("gloss", "sit", start=3),
        spoken("pos", "n", "v"),
    ]
    corpus = read(saved(eaf(tiers, range(11))))
    assert shown(corpus) == ["pelu/n sita/sit/v"]
    assert corpus[0].translations == {"translation": "Hens sit."}


def test_morphemes_need_no_hyphens_under_a_transcription(saved):
    cut = "morph", "tx", "Symbolic_Subdivision", under("tx1", ["pelu", "m", "sita"], "m")
    corpus = read(saved(eaf([spoken("tx", "pelum sita"), cut], range(3))))
    assert corpus.form.tolist() == ["pelum", "sita"]
    assert "MSeg=pelu-m" in corpus.misc[0]


RECORDS = {
    "morphemes first": (
        "ref 1|mb pelu -m mo|ge hen -PL not|tx Pelum mo|" * 3,
        ["Pelum/hen-PL mo/not"] * 3,
    ),
    "tabs": ("tx pelu\tsita\tmo|ge old hen\t\tnot", ["pelu/old hen sita mo/not"]),
    "untranslated": (
        "tx pelu mo|ft A.||tx sita ke||tx su mo|ft B.",
        ["pelu mo", "sita ke", "su mo"],
    ),
    "failed parse": ("ref 1|mb pelu *zuzu|ge hen ***|ps n *zuzu", ["pelu/hen/n zuzu"]),
    "corrected": (
        "tx pelum sitak|mb pelu-m sita-k|ps n-sfx v-sfx|bj adj v?",
        ["pelum/adj sitak/v"],
    ),
    "doubled": ("tx mo-mo ke-ke su-su|mb mo -mo ke -ke su -su", ["mo-mo ke-ke su-su"]),
    "replaced": (
        "ref 1|tx pelu mo|mb pelu mo|ge hen not|ref 2|tx ka mo|mb pelu mo|ge hen not|bj adj _",
        ["pelu/hen mo/not", "ka/adj mo/not"],
    ),
}


@pytest.mark.parametrize("case", RECORDS)
def test_toolbox_records_as_people_leave_them(saved, case):
    lines, sentences = RECORDS[case]
    path = saved("".join(f"\\{line}\n" if line else "\n" for line in lines.split("|")))
    assert shown(read(path)) == sentences
    assert check(path).starred == 0


def test_what_leads_a_toolbox_sentence_belongs_to_it(saved):
    corpus = read(
        saved("\\ref 1\n\\sp A\n\\ft One.\n\\tx pelu mo\n\\sp B\n\\ft Two.\n\\tx sita ke\n\\ft\n")
    )
    assert [(s.speaker, s.translations["translation"]) for s in corpus] == [
        ("A", "One."),
        ("B", "Two."),
    ]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (["pelum mo", "pelu-m|mo", "hen-PL|not"], "pelum/hen-PL mo/not"),
        (["pelu we mo", "pelu=we\tmo", "hen=Q\tnot"], "pelu/hen we/Q mo/not"),
        (["[pelu mo]NP su", "[pelu\tmo]NP\tsu", "[hen\tnot]\tso"], "[ pelu/hen mo/not ] su/so"),
        (["s<um>ita pelum", "s<um>ita\tpelu-m", "<AV>sit\tx-PL"], "sumita/<AV>sit pelum/x-PL"),
        (["pelu *(mo)", "pelu\t*(mo)", "hen\tnot"], "pelu/hen ( mo/not )"),
        (["?ama sa?a", "?ama\tsa?a", "dad\thit"], "?ama/dad sa?a/hit"),
    ],
)
def test_examples_as_linguists_type_them(saved, row, words):
    path = saved(table(["Primary_Text", "Analyzed_Word", "Gloss"], row))
    assert shown(read(path)) == [words]
    assert check(path).starred == 0


@pytest.mark.parametrize(
    "saving",
    [
        lambda text: table(["ID", "Primary_Text"], ["1", text]),
        lambda text: f"\\ref 1\n\\tx {text}\n",
        lambda text: eaf([spoken("tx", text)], range(3)),
        lambda text: flextext(item("txt", text)),
    ],
    ids=["cldf", "toolbox", "elan", "flex"],
)
def test_a_script_without_spaces_is_cut_unless_its_words_are_parted(saved, saving):
    parts = ["ꀀꀁꀂ", "ꀃꀄꀅ", "ꀆꀇꀈ", "ꀉꀊꀋ", "ꀌꀍꀎ"]
    assert read(saved(saving("\u200b".join(parts)))).form.tolist() == parts
    path = saved(saving("".join(parts)))
    assert bluejay.Learner(path, lexicon=dict.fromkeys(parts, "NOUN")).corpus.form.tolist() == parts


def test_a_star_in_the_text_stays_a_judgement_where_toolbox_fails_to_parse_it(saved):
    path = saved("\\ref 1\n\\tx *pelu mo\n\\mb *pelu mo\n\\ge *** not\n")
    assert shown(read(path)) == ["pelu mo/not"]
    assert check(path).starred == 1


@pytest.mark.parametrize("cut", [["Analyzed_Word"], []])
def test_a_bar_in_the_gloss_of_a_lone_word_parts_no_cells(saved, cut):
    path = saved(table(["Primary_Text", *cut, "Gloss"], ["pelu", *["pelu"] * len(cut), "a|b"]))
    assert shown(read(path)) == ["pelu/a|b"]


def test_a_clitic_that_is_written_apart_keeps_its_headword(saved):
    record = "\\ref 1\n\\tx pelu we mo\n\\mb pelu=we mo\n\\lem pel=wen mo\n\\ge hen=Q not\n"
    (sentence,) = read(saved(record), tiers="lemma=lem")
    assert [word.lemma for word in sentence] == ["pel", "wen", "mo"]
