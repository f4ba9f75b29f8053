"""What FLEx would hold after importing our copy, by a model of its importers."""

import re
from copy import deepcopy
from dataclasses import replace
from xml.etree.ElementTree import parse, tostring

import pytest

from bluejay import read, read_lexicon, write
from bluejay.data import morphemes, provenance
from bluejay.data.column import Column
from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.morphemes import Morpheme
from bluejay.io.lexicons.lift_writing import lift_of
from bluejay.io.source import Source
from bluejay.io.writing import copies
from tests.io.flex_importer import Flex, Stored, categories_in, cells, nfd
from tests.io.test_glossed_copies import analysis_of, glossed, view

# A word is its tag and its morphs, each with its form, lexeme form, number, gloss and tag.
GO, PAST = ("tolú", "tolú", "", "go", "v"), ("-mi", "-mi", "1", "PST", "v:Any")
SUBJECT, PLURAL = ("ka-", "ga-", "", "1sg.subject", "v:Any"), ("=ni", "=ni", "", "PL", "n")
WORDS = {
    "tolúmi": ("v", [GO, PAST]),
    "sanu": ("n", [("sanu", "sanu", "1", "old hen", "n")]),
    "kasanumi": ("v", [SUBJECT, ("sanu", "sanu", "2", "see", "v"), PAST]),
    "pekuni": ("poss cl", [("peku", "peku", "", "a<b&c", "poss cl"), PLURAL]),
    "zo": ("adv", [("zo", "zo", "", "well", "adv")]),
}  # fmt: skip
LEXICON = [
    Lexeme("tolúa", "", (Allomorph("tolú", "stem"),), (Sense(("go",), ("Verb",)),), "g1"),
    Lexeme("", "2", (Allomorph("sanu", "stem"),), (Sense(("see",), ("Verb",)),), "g2"),
    Lexeme("lupa", "", (Allomorph("lup", "stem"),), (Sense(("eat up", "gulp"), ("Verb",)),), "g3"),
    Lexeme("", "", (Allomorph("bel", "bound stem"),), (Sense(("hand",), ("Noun",)),), "g4"),
]


def item(kind, text):
    language = "qaa" if kind in ("txt", "cf", "hn") else "en"
    text = nfd(text).replace("&", "&amp;").replace("<", "&lt;")
    return f'<item type="{kind}" lang="{language}">{text}</item>' * bool(text)


def export(*sentences):
    """A word that is not in `WORDS` has no analysis."""

    def morph(own):
        kinds = {"-": "suffix", "=": "enclitic"}
        kind = kinds.get(own[0][0], "prefix" if own[0][-1] == "-" else "stem")
        items = "".join(map(item, ("txt", "cf", "hn", "gls", "msa"), own))
        return f'<morph type="{kind}" guid="{kind}">{items}</morph>'

    def word(form):
        if form not in WORDS:
            return f'<word guid="{form}">{item("txt", form)}</word>'
        tag, morphs = WORDS[form]
        rest = item("gls", "-".join(own[3] for own in morphs)) + item("pos", tag)
        analysis = f"<morphemes>{''.join(map(morph, morphs))}</morphemes>"
        return f'<word guid="{form}">{item("txt", form)}{analysis}{rest}</word>'

    phrases = (
        f'<phrase guid="p{at}"><words>{"".join(map(word, words.split()))}</words></phrase>\n'
        for at, words in enumerate(sentences)
    )
    return (
        '<document version="2"><interlinear-text guid="t"><paragraphs><paragraph><phrases>\n'
        f"{''.join(phrases)}</phrases></paragraph></paragraphs></interlinear-text></document>"
    )


def hidden(source, path):
    """The export as if every third word had not been analysed."""
    tree = parse(source)
    for at, word in enumerate(tree.iterfind(".//words/word")):
        if at % 3 == 0 and word.find("morphemes") is not None:
            word[:] = word.findall("item[@type='txt']")
            word.attrib = {"guid": f"form{at}"} if word.get("guid") else {}
    tree.write(path, "utf-8")
    return path


def worked_on(corpus, whole):
    """Hidden words are confirmed or guessed, and some of FLEx's own are corrected."""
    rows = []
    tags = sorted({tag for tag in whole.xpos if tag.isalpha()})
    for at, form in enumerate(corpus.form):
        analysis, gloss, tag = whole.morphemes[at], whole.gloss[at], whole.xpos[at]
        is_hidden = bool(analysis) and not corpus.morphemes[at]
        if is_hidden and at % 2:
            analysis, gloss, tag = (), "_", "_"
        elif analysis and gloss != "_" and all(m.headword != "_" for m in analysis):
            if at % 7 == 1:
                tag = tags[at % len(tags)]
            elif at % 7 == 2:
                gloss += " too"
            elif at % 7 == 4:
                analysis = (analysis[0]._replace(gloss=f"sénse{at % 2}"), *analysis[1:])
                gloss = morphemes.plain_line(analysis)
            elif at % 7 == 5 and form.isalpha():
                analysis = analysis_of(f"{form}o-zq thing{at % 2}-NEW n-sfx")
                gloss = morphemes.plain_line(analysis)
        rows.append((analysis, gloss, morphemes.lemma_of(analysis), tag))
    columns = map(Column.of, zip(*rows, strict=True))
    own = replace(
        corpus, **dict(zip(("morphemes", "gloss", "lemma", "xpos"), columns, strict=True))
    )
    guesses = [new * (not old) for old, new in zip(own.morphemes, whole.morphemes, strict=True)]
    upos = [("X", "NOUN", "PUNCT", "SYM")[at % 4] for at in range(len(rows))]
    is_word = own.form.test(str.isalpha)
    return provenance.with_guesses(glossed(own, guesses), {"upos": Column.of(upos).only(is_word)})


def confirmed(corpus, source):
    """A person's labels, as FLEx would store them."""
    corpus = provenance.without_guesses(corpus, ["morphemes", "gloss", "upos", "xpos"])
    layers = corpus.form, corpus.morphemes, corpus.gloss, corpus.xpos, corpus.upos
    rows = zip(*layers, strict=True)
    for word in filter(
        lambda word: "txt" in word, map(cells, parse(source).iterfind(".//words/word"))
    ):
        _, analysis, gloss, xpos, upos = next(r for r in rows if nfd(r[0]) == nfd(word["txt"]))
        morphs = tuple((nfd(m.form), nfd(m.gloss) * (m.gloss != "_")) for m in analysis)
        gloss, tag = nfd(gloss) * (gloss != "_"), xpos.replace("_", " ").strip()
        yield Stored(morphs, gloss, tag or "n" * (upos == "NOUN")) if morphs or gloss else Stored()


def in_senses(analyses, source):
    """FLEx shows the gloss of an inflected variant with more after it than its sense has."""
    morphs = (own for own in map(cells, parse(source).iter("morph")) if "glsAppend" in own)
    senses = {own["gls"] + own["glsAppend"]: own["gls"] for own in morphs}
    return [
        own._replace(morphs=tuple((form, senses.get(gloss, gloss)) for form, gloss in own.morphs))
        for own in analyses
    ]


def imported(copy, source, lift=None):
    project = Flex(source, lift)
    if copy.with_suffix(".lift").exists():
        project.import_lift(copy.with_suffix(".lift"))
    return project, project.import_text(copy)


@pytest.fixture
def lift(saved):
    return saved(lift_of(LEXICON, "qaa", "en"), "project.lift")


@pytest.fixture(
    params=[pytest.param("made up", marks=pytest.mark.quick), "apalai.flextext", "vatlongos.xml"]
)
def files(request, saved, lift, clean):
    """An export and its lexicon."""
    if request.param == "made up":
        forms = [*WORDS, "lup", *WORDS, *list(WORDS)[1:3]]
        text = export(*(" ".join(forms[at:] + forms[:at]) for at in range(8)))
        return saved(text, "whole.flextext"), lift
    path = request.getfixturevalue("shared") / "data/interlinear" / request.param
    if path.suffix == ".flextext":
        return path, path.with_suffix(".lift")
    root = parse(path).getroot()
    del root[2 if clean else len(root) :]  # all ten texts are too slow to try twice
    return saved(tostring(root), "whole.xml"), None


@pytest.mark.parametrize("clean", [False, True])
def test_an_import_finds_exactly_the_confirmed_analyses(files, tmp_path, caplog, clean):
    whole, lift = files
    corpus = read(source := hidden(whole, tmp_path / "in.flextext"))
    write(worked_on(corpus, read(whole)), draft := tmp_path / "draft.conllu")
    work = provenance.accepted(read(draft)) if clean else read(draft)
    write(work, copy := tmp_path / "copy.flextext", original=source, lexicon=lift)
    project, found = imported(copy, source, lift)
    rows = zip(confirmed(work, source), confirmed(corpus, source), project.held, strict=True)
    wanted = [held if now == before else now for now, before, held in rows]
    assert in_senses(found, whole) == in_senses(wanted, whole)
    assert sum(a != b for a, b in zip(wanted, project.held, strict=True)) > len(found) / 4
    assert {*project.made} <= categories_in(parse(whole))  # some were only on hidden words
    assert "will not read back" not in caplog.text
    words = [at for at, form in enumerate(work.form) if form.isalpha()]
    ours, back = view(work), view(read(copy))
    assert [back[at] for at in words] == [ours[at] for at in words]


@pytest.fixture
def handed_back(saved, lift):
    """Give the last words of a text these analyses or tags, and import the copy."""

    def hand_back(words, analyses=(), tags=(), lexicon=lift, text=None):
        corpus = read(source := saved(text or export(words), "in.flextext"))
        size = len(corpus.form)
        own = [analysis_of(one) if isinstance(one, str) else one for one in analyses]
        own = Column.of([*corpus.morphemes.tolist()[: size - len(own)], *own])
        gloss = corpus.gloss.where(corpus.gloss.annotated, own.map(morphemes.plain_line))
        xpos = Column.of([*corpus.xpos.tolist()[: size - len(tags)], *tags])
        corpus = replace(corpus, morphemes=own, gloss=gloss, xpos=xpos)
        write(corpus, copy := source.with_stem("copy"), lexicon=lexicon)
        return imported(copy, source, lift)

    return hand_back


def entries(path):
    return [
        (entry.get("guid")[:2], entry.get("order"), [text.text for text in entry.iter("text")])
        for entry in parse(path).iter("entry")
    ]


@pytest.mark.quick
def test_the_lift_has_only_what_the_project_lacks(handed_back, tmp_path, caplog):
    cited = Morpheme("lup", "eat.up", "Verb", "stem", headword="lupa")
    seen = Morpheme("san", "see", "v", "stem", headword="sanu", homograph="2")
    analyses = (cited,), "bel-mi hand-PST n-v:Any", "tolú walk v", (seen,), "ŋa-ki tree-NMLZ n-v>n"
    project, found = handed_back("sanu kasanumi lup belmi tolú san ŋaki", analyses)
    assert [[gloss for _, gloss in word.morphs] for word in found[2:]] == [
        ["eat up; gulp"], ["hand", "PST"], ["walk"], ["see"], ["tree", "NMLZ"],
    ]  # fmt: skip
    old, new = (added := entries(path := tmp_path / "copy.lift"))[:2], added[2:]
    assert old == [("g1", None, ["tolú", "walk"]), ("g2", "2", ["sanu", "san"])]
    assert [texts for *_, texts in new] == [["ŋa", "tree"], ["-ki", "NMLZ"]]
    assert '<trait name="from-part-of-speech" value="v"/>' in path.read_text("utf-8")
    assert f"import it before {tmp_path / 'copy.flextext'}" in caplog.text
    assert read(tmp_path / "copy.flextext").morphemes[2] == (cited,)
    before = deepcopy(project.entries)
    project.import_lift(path)
    assert project.entries == before
    # The copy's morphemes are not yet the project's, so a second run needs the same file.
    write(
        read(path.with_suffix(".flextext")),
        tmp_path / "again.flextext",
        lexicon=tmp_path / "project.lift",
    )
    assert (tmp_path / "again.lift").read_bytes() == path.read_bytes()


@pytest.mark.quick
@pytest.mark.parametrize(("shown", "added"), [("v", [["tolú", "go"]]), ("&lt;Not Sure>", [])])
def test_another_tag_makes_another_sense_only_if_the_old_has_one(
    handed_back, tmp_path, shown, added
):
    text = export("sanu tolúmi tolú").replace('"msa" lang="en">v<', f'"msa" lang="en">{shown}<', 1)
    handed_back("", ["tolú go n"], text=text)
    assert [own[2] for path in tmp_path.glob("copy.lift") for own in entries(path)] == added


@pytest.mark.quick
def test_without_the_lexicon_a_new_sense_of_a_homograph_gets_an_entry(handed_back, caplog):
    hen = Morpheme("sanu", "egg", "n", "stem", headword="sanu", homograph="1")
    _, found = handed_back("sanu kasanumi sanuu", [(hen,)], lexicon=None)
    assert [word.morphs[-1][1] for word in found] == ["old hen", "PST", "egg"]
    assert "To avoid doubled entries" in caplog.text


@pytest.mark.quick
def test_a_universal_tag_takes_the_projects_name_or_none(handed_back, tmp_path, caplog):
    tags = "NOUN", "ADV", "ADJ", "X", "PUNCT", "C12", "nprop"
    project, found = handed_back("tolúmi sanu zo " + "na " * 7, ["na a _"] * 7, tags)
    assert [word.category for word in found[3:]] == ["n", "adv", "", "", "", "", "nprop"]
    assert project.made == ["nprop"]
    assert "unless the project has it: nprop" in caplog.text
    assert "shows no category: 'na' (4 in all)" in caplog.text
    assert read(tmp_path / "copy.flextext").xpos.tolist()[3:] == [*tags]


@pytest.mark.quick
def test_what_an_import_will_not_bring_in_is_said(handed_back, caplog):
    _, found = handed_back("zo su", ["zo good adv", ()], ["adv", "n"])
    assert found[1] == Stored()
    assert "no gloss or morphemes of yours: 'su' (1 in all)" in caplog.text
    assert "the same word gloss and tag: 'zo' (1 in all)" in caplog.text


@pytest.mark.quick
def test_an_old_export_becomes_a_new_text(handed_back, caplog):
    text = re.sub(r"<(/?)phrase\b[^>]*>", r"<\1word>", export("tolúmi su"))
    _, found = handed_back("", ["su sun n"], text=re.sub(r'<word guid="\w+"', "<word", text))
    assert [word.morphs for word in found] == [
        ((nfd("tolú"), "go"), ("mi", "PST")),
        (("su", "sun"),),
    ]
    assert "will import it as a new text" in caplog.text


@pytest.mark.quick
@pytest.mark.parametrize("words", ["", "<words/>"])
def test_a_phrase_that_flex_has_not_cut_gets_words(handed_back, tmp_path, words):
    text = re.sub("<words>.*</words>", item("txt", "Su, na") + words, export("su"))
    _, found = handed_back("", ["na sun n"], text=text)
    assert found == [Stored(), Stored((("na", "sun"),), "sun", "n")]
    assert read(tmp_path / "copy.flextext").form.tolist() == ["Su", ",", "na"]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("old", "new", "stored"),
    [
        ("(?<=>)PST(?=<)", "FUT", Stored((("tolu", "go"), ("mi", "FUT")), "go-FUT")),
        ("go-PST", "went", Stored((), "went")),
        (
            r'(<morphemes|"gls"[^>]*) analysisStatus="\w+"',
            r"\1",
            Stored((("tolu", "go"), ("mi", "PST")), "go-PST"),
        ),
    ],
)
def test_a_guess_that_was_edited_in_the_file_is_approved_by_the_next_copy(saved, old, new, stored):
    source = saved(export("tolumi kasanu"), "in.flextext")
    write(glossed(read(source)), copy := source.with_stem("copy"))
    assert imported(copy, source)[1] == [Stored()] * 2
    first, mark, rest = copy.read_text("utf-8").partition("kasanu")
    edited = saved(re.sub(old, new, first) + mark + rest, "edited.flextext")
    write(read(edited), again := source.with_stem("again"))
    assert imported(again, source)[1] == [stored, Stored()]
    assert read(again).morphemes.tolist() == read(edited).morphemes.tolist()


@pytest.mark.quick
def test_a_guess_of_flex_that_we_replace_loses_its_guid(saved):
    text = export("tolúmi").replace("<morphemes>", '<morphemes analysisStatus="guess">')
    source = saved(text, "in.flextext")
    write(glossed(read(source), [analysis_of("tolúmi run v")]), copy := source.with_stem("copy"))
    assert [word.get("guid") for word in parse(copy).iter("word")] == [None]


@pytest.mark.quick
def test_the_lift_replaces_no_lexicon_and_keeps_no_guess_of_an_earlier_run(saved, run, lift):
    text = export(*["tolúmi sanu kasanumi pekuni zo"] * 3, "ŋami")
    source, before = saved(text, "in.flextext"), lift.read_text("utf-8").replace("bluejay", "FLEx")
    lift.write_text(before, "utf-8")
    corpus = read(source)
    draft = glossed(corpus, [()] * 15 + [analysis_of("ŋa-mi run-PST v-v:Any")])
    write(provenance.accepted(draft), copy := lift.with_suffix(".flextext"), lexicon=lift)
    ours = lift.with_stem("project-new")
    assert len(entries(ours)) == 1
    assert {*copies(Source.of(source), provenance.accepted(draft))} == {".flextext", ".lift"}
    assert {*copies(Source.of(source), draft, read_lexicon(lift))} == {".flextext"}
    refused = run("gloss", source, "--lexicon", ours, "-o", copy)
    assert (refused.status, "is an input" in refused.err) == (2, True)
    write(draft, copy)
    assert (entries(ours), lift.read_text("utf-8")) == ([], before)
    assert len(entries(lift.with_name("project-new.old-1.lift"))) == 1


def test_the_command_goes_by_its_lexicon(saved, run, lift):
    source = saved(export(*["tolúmi sanu kasanumi pekuni zo"] * 3, "lupmi"), "in.flextext")
    copy = source.with_stem("copy")
    assert run("gloss", source, "--lexicon", lift, "--clean", "-o", copy).status == 0
    assert imported(copy, source, lift)[1][-1].morphs == (("lup", "eat up; gulp"), ("mi", "PST"))
    assert not copy.with_suffix(".lift").exists()


@pytest.mark.quick
def test_our_reader_gets_back_the_entries_of_a_lift_file(saved):
    suffix = Allomorph("ni", "suffix", ("/ [C] _",)), Allomorph("i", "suffix")
    lexemes = Lexeme("-ni", "1", suffix, (Sense(("a<b&c",), ("Noun",)), Sense(("PL",), ())), "g")
    (back,) = read_lexicon(saved(lift_of([lexemes], "qaa", "en"), "a.lift")).lexemes
    assert back == lexemes._replace(stated_kind="suffix")


@pytest.mark.parametrize(
    ("name", "word", "tag"), [("21_respelled", 8, "adj"), ("21_corrected", 2, "nprop")]
)
def test_a_corrected_tag_reaches_flex(shared, tmp_path, name, word, tag):
    source = shared / "cases/21_texts.flextext"
    write(
        read(source.with_name(f"{name}.conllu")),
        copy := tmp_path / "copy.flextext",
        original=source,
    )
    project, found = imported(copy, source)
    wanted = [
        own._replace(category=tag) if at == word else own for at, own in enumerate(project.held)
    ]
    assert found == wanted
