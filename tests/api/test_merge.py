"""The rules of docs/merging.md, one by one."""

import pytest

import bluejay
from bluejay.data.disagreements import disagreements_in, settled
from bluejay.data.labels import UNITS
from bluejay.io.conll import parse_conllu
from bluejay.io.writing import serialize

pytestmark = pytest.mark.quick

COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps")


def conllu(*sentences):
    """A word is like `wulo,xpos=n,Gloss=river`. Comments come before it, each ending in `;`."""
    lines = []
    for sentence in sentences:
        *comments, words = sentence.split(";")
        lines += [f"# {comment.strip()}" for comment in comments]
        for id, word in enumerate(words.split(), 1):
            form, *cells = word.split(",")
            said = dict(cell.split("=", 1) for cell in cells)
            row = [said.pop(name, "_") for name in COLUMNS]
            misc = "|".join(f"{key}={value}" for key, value in said.items()) or "_"
            lines.append("\t".join([str(id), form, *row, misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


def text(*sentences):
    return bluejay.Corpus.like(parse_conllu(conllu(*sentences), "text"))


def merged(ours, theirs, base=None):
    """Each is a sentence, or several parted by slashes."""
    sides = [own and text(*own.split("/")) for own in (ours, theirs, base)]
    result = bluejay.merge(*sides[:2], base=sides[2])
    return serialize(result.corpus).decode(), [str(one) for one in result.disagreements]


def without_comments(found):
    return "".join(line for line in found.splitlines(True) if "# disagreement" not in line)


TREE = "mana,head=2,deprel=nsubj kité,head=0,deprel=root wulo,head=2,deprel=obj"
CASES = {
    "a change on one side wins": (
        "mana,xpos=pn kité,xpos=v", "mana,xpos=n kité,xpos=vt", "mana,xpos=n kité,xpos=v",
        "mana,xpos=pn kité,xpos=vt", [],
    ),
    "a label is taken back": (
        "mana,xpos=n kité,xpos=v", "mana kité,xpos=v", "mana,xpos=n kité,xpos=v",
        "mana kité,xpos=v", [],
    ),
    "a person beats a guess": (
        "mana,upos=ADJ,TagGuess=ADJ kité,upos=VERB", "mana,upos=NOUN kité,upos=X,TagGuess=X", None,
        "mana,upos=NOUN kité,upos=VERB", [],
    ),
    "two people disagree": (
        "mana,upos=NOUN,xpos=n", "mana,upos=PROPN,xpos=pn", None,
        "mana,upos=NOUN,xpos=n", ['tag of 1 "mana": "NOUN n" or "PROPN pn"'],
    ),
    "a name joins a UPOS that it fits": (
        "mana,upos=NOUN kité,upos=NOUN", "mana,xpos=n kité,xpos=v", None,
        "mana,upos=NOUN,xpos=n kité,upos=NOUN", ['tag of 2 "kité": "NOUN" or "v"'],
    ),
    "a corrected name outdates a checked UPOS": (
        "checked = yes; mana,upos=NOUN,xpos=n kité,upos=VERB,xpos=vt",
        "mana,xpos=adj kité,xpos=vi", "mana,xpos=n kité,xpos=vt",
        "mana,xpos=adj kité,upos=VERB,xpos=vi", ['tag of 1 "mana": "adj" or "NOUN n"'],
    ),
    "glosses of different morphemes": (
        "kalota,Gloss=FUT-go,MSeg=ka-lota,MGloss=FUT-go",
        "kalota,Gloss=PST-run,MSeg=ka-lota,MGloss=PST-run",
        "kalota,Gloss=PST-go,MSeg=ka-lota,MGloss=PST-go",
        "kalota,Gloss=FUT-run,MSeg=ka-lota,MGloss=FUT-run", [],
    ),
    "other breaks bring no gloss of theirs": (
        "kalota,MSeg=ka-lota,MGloss=PST-go", "kalota,Gloss=rain,MSeg=kalota,MGloss=rain", None,
        "kalota,MSeg=ka-lota,MGloss=PST-go,Gloss=PST-go",
        ['morphemes of 1 "kalota": "ka-lota | PST-go" or "kalota | rain"'],
    ),
    "a relation is to its own head": (
        "mana kité wulo,head=1,deprel=obj", "mana kité wulo,head=2,deprel=obl",
        "mana kité wulo,head=2,deprel=obj",
        "mana kité wulo,head=1,deprel=obj",
        ['head of 3 "wulo": "obj of 1 mana" or "obl of 2 kité"'],
    ),
    "two arcs make no cycle": (
        "mana,head=2,deprel=nsubj kité", "mana kité,head=1,deprel=acl", None,
        "mana,head=2,deprel=nsubj kité", ['head of 2 "kité": "" or "acl of 1 mana"'],
    ),
    "an export takes no tree or check away": (
        f"checked = yes; {TREE}", "mana,Gloss=child kité wulo", f"checked = yes; {TREE}",
        f"checked = yes; {TREE.replace('nsubj', 'nsubj,Gloss=child')}", [],
    ),
    "a check takes in no guess": (
        "checked = yes; mana,upos=NOUN", "mana,lemma=man,LemmaGuess=man", None,
        "checked = yes; mana,upos=NOUN", [],
    ),
    "new words must be checked again": (
        f"checked = yes; {TREE}", "na mana kitté wulo", "mana kité wulo",
        "na mana,head=3,deprel=nsubj kitté,head=0,deprel=root wulo,head=3,deprel=obj", [],
    ),
    "enhanced arcs are numbered anew": (
        "mana,deps=2:nsubj kité,deps=0:root wulo", "na mana kité wulo", "mana kité wulo",
        "na mana,deps=3:nsubj kité,deps=0:root wulo", [],
    ),
    "a deleted word's labels are listed": (
        TREE, "mana kité", "mana kité wulo",
        TREE.rpartition(" ")[0], ['head of "wulo": "" or "obj of 2 kité"'],
    ),
    "a split word's morphemes follow their letters": (
        "mana kalotami,xpos=v,MSeg=ka-lota-mi,MGloss=1SG-go-PST", "mana ka lotami", "mana kalotami",
        "mana ka,MGloss=1SG,MSeg=ka lotami,xpos=v,MSeg=lota-mi,MGloss=go-PST", [],
    ),
    "a joined word has the outer arc": (
        "ka,head=3,deprel=obj,Gloss=1SG lota,head=1,deprel=dep,Gloss=go mana,head=0,deprel=root",
        "kalota mana", "ka lota mana",
        "kalota,head=2,deprel=obj,Gloss=1SG-go mana,head=0,deprel=root",
        ['head of "lota": "" or "dep of 1 ka"'],
    ),
    "a split and a respelling both come in": (
        "mana kité wulo / taka lomi sipa", "mana kité wulo taka lomi sippa",
        "mana kité wulo taka lomi sipa", "mana kité wulo / taka lomi sippa", [],
    ),
    "two respellings clash": (
        "taka lomii sipa", "taka loomi,xpos=v sipa", "taka lomi sipa",
        "taka lomii,xpos=v sipa", ['words: "taka lomii sipa" or "taka loomi sipa"'],
    ),
    "a deleted sentence stays only with work": (
        "mana kité wulo / taka lomi,xpos=v sipa / peku sanu ŋora", "peku sanu ŋora",
        "mana kité wulo / taka lomi sipa / peku sanu ŋora",
        "taka lomi,xpos=v sipa / peku sanu ŋora", ['sentence: "kept" or "deleted"'],
    ),
    "a sentence that both added is there once": (
        "mana kité wulo / taka lomi,xpos=v sipa", "mana kité wulo / taka,xpos=n lomi sipa",
        "mana kité wulo", "mana kité wulo / taka,xpos=n lomi,xpos=v sipa", [],
    ),
    "ids tell equal sentences apart": (
        "ref = a1; oo,xpos=x / ref = a2; oo,xpos=y", "ref = a2; oo", "ref = a1; oo / ref = a2; oo",
        "ref = a1; oo,xpos=x / ref = a2; oo,xpos=y", ['sentence: "kept" or "deleted"'],
    ),
    "ids that were numbered again are ignored": (
        "ref = a1; mana,xpos=n kité wulo", "ref = a1; mana kité sipa / ref = a2; mana kité wulo",
        "ref = a1; mana kité wulo",
        "ref = a1; mana kité sipa / ref = a2; mana,xpos=n kité wulo", [],
    ),
    "two files only happen to share ids": (
        "annotation_id = a1; mana,xpos=n kité", "annotation_id = a1; peku sanu", None,
        "annotation_id = a1; mana,xpos=n kité / annotation_id = a1; peku sanu", [],
    ),
    "a new orthography": (
        "peluna ta,xpos=x soreka timula / ni,xpos=y kemusi", "pelunɑ tɑ sorekɑ timulɑ / no kemusi",
        "peluna ta soreka timula / ni kemusi",
        "pelunɑ tɑ,xpos=x sorekɑ timulɑ / no kemusi", ['tag of "ni": "" or "y"'],
    ),
    "another script": (
        "guid = g; mana,xpos=n kité", "guid = g; мана ките", "guid = g; mana kité",
        "guid = g; мана,xpos=n ките", [],
    ),
    "what a side has none of is not deleted": (
        rich := f"checked = yes; note = ask; text_fr = Hé; {TREE},Note=x,MGloss=a-b,MPos=n-s",
        "ref = 1; mana,feats=A=B,FeatsGuess=A:B kité wulo,AlignEnd=1,MGloss=a-b", rich,
        rich.replace("Hé;", "Hé; ref = 1;").replace("MGloss", "AlignEnd=1,MGloss") + ",StemTag=n",
        [],
    ),
    "numbers do not swap equal sentences": (
        "ref = 1; text_en = yes; oo,xpos=a / ref = 2; text_en = no; oo,xpos=b",
        "ref = 1; peku sanu / ref = 2; text_en = yes; oo / ref = 3; text_en = no; oo",
        "ref = 1; text_en = yes; oo / ref = 2; text_en = no; oo",
        "ref = 1; peku sanu / ref = 2; text_en = yes; oo,xpos=a / ref = 3; text_en = no; oo,xpos=b",
        [],
    ),
    "an equal sentence wins over a reference that passed to it": (
        "ref = a1; na kalota,xpos=pst wulo / ref = a2; na kalomi,xpos=fut wulo",
        "ref = a1; na kalomi wulo", "ref = a1; na kalota wulo / ref = a2; na kalomi wulo",
        "ref = a1; na kalota,xpos=pst wulo / ref = a1; na kalomi,xpos=fut wulo",
        ['sentence: "kept" or "deleted"'],
    ),
    "a paradigm's sentences have their own guids": (
        "guid = z; peku sanu / guid = a; mana kité wulo,xpos=pst",
        "guid = z; peku sanu / guid = b; mana kité wula", "guid = z; peku sanu",
        "guid = z; peku sanu / guid = b; mana kité wula / guid = a; mana kité wulo,xpos=pst", [],
    ),
    "or their own meanings": (
        "text_en = I went.; na kalota,xpos=pst", "text_en = I will go.; na kalomi", None,
        "text_en = I went.; na kalota,xpos=pst / text_en = I will go.; na kalomi", [],
    ),
    "enhanced arcs clash": (
        "mana,deps=2:obl kité", "mana,deps=2:obj kité", None,
        "mana,deps=2:obl kité", ['deps of 1 "mana": "2:obl" or "2:obj"'],
    ),
    "a note on a deleted word is listed": (
        "mana kité wulo,Note=rare", "mana kité", "mana kité wulo",
        "mana kité", ['notes of "wulo": "" or "Note=rare"'],
    ),
    "a line that fits no morphemes stays": (
        "kalota,MSeg=ka-lota,MGloss=x-y", "kalota,MSeg=ka-lota,MGloss=a-b-c", None,
        "kalota,UnfitMGloss=a-b-c,MGloss=x-y,MSeg=ka-lota", [],
    ),
    "a translation is one under two names": (
        "text_en = A.; mana / text_en = B.; taka", "translation = A.; mana / translation = C.;taka",
        None, "text_en = A.; mana / text_en = B.; taka", ['translation of "en": "B." or "C."'],
    ),
    "a disagreement follows its word": (
        'disagreement = tag of 2 "na": "x" or "y"; na na,xpos=x lomi sipa', "peku na na lomi sipa",
        "na na lomi sipa", "peku na na,xpos=x lomi sipa", ['tag of 3 "na": "x" or "y"'],
    ),
    "also into the other half, respelled": (
        'disagreement = tag of 4 "taka": "x" or "y"; mana kité wulo taka,xpos=x lomi sipa',
        "mana kité wulo / takka lomi sipa", "mana kité wulo taka lomi sipa",
        "mana kité wulo / takka,xpos=x lomi sipa", ['tag of 1 "takka": "x" or "y"'],
    ),
    "a joined sentence cannot be deleted for its part": (
        'disagreement = sentence: "kept" or "deleted"; mana kité wulo / taka lomi sipa',
        "mana kité wulo taka lomi sipa", "mana kité wulo / taka lomi sipa",
        "mana kité wulo taka lomi sipa", ['part: "kept" or "deleted"'],
    ),
    "translations and notes": (
        "text_en = A.; note = odd; mana", "text_en = B.; text_fr = C.; note = rare; mana", None,
        "text_en = A.; note = odd; note = rare; text_fr = C.; mana",
        ['translation of "en": "A." or "B."'],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_a_rule(name):
    *sides, wanted, listed = CASES[name]
    found, disagreements = merged(*sides)
    assert (without_comments(found), disagreements) == (conllu(*wanted.split("/")), listed)


def test_taking_every_other_value_gives_their_labels():
    ours = text(
        "text_en = A; ka,upos=X,lemma=a,feats=A=B lota,head=1,deprel=dep,MSeg=lo-ta,Gloss=b"
    )
    theirs = text(
        'text_en = "B" | C; ka,xpos=v,lemma=k,FeatsGuess=none '
        "lota,head=0,deprel=root,MSeg=l=ota,MGloss=?=a\\pb,MPos=n=v,Gloss=c"
    )
    found = bluejay.merge(ours, theirs).corpus
    assert {one.layer for one in disagreements_in(found)} == {*UNITS, "translation"}
    while left := disagreements_in(found):
        found = settled(found, left[0], take_other=True)
    assert bluejay.merge(found, theirs).disagreements == []
    assert (found.upos[:], found.xpos[:], found.heads.tolist()) == (["_"] * 2, ["v", "_"], [-1, 0])
    assert found[0][1].morphemes[1].gloss == "a|b"


@pytest.mark.parametrize("tag", ["xpos=ADV", "upos=CONJ,xpos=cc", "upos=CONJ", "upos=ADV,xpos=ADV"])
def test_a_tag_that_is_taken_goes_into_its_own_columns(tag):
    theirs = text(f"mana,{tag}")
    found = bluejay.merge(text("mana,upos=NOUN,xpos=n"), theirs)
    taken = settled(found.corpus, found.disagreements[0], take_other=True)
    assert (taken.upos[:], taken.xpos[:]) == (theirs.upos[:], theirs.xpos[:])


def test_taking_their_root_takes_the_arc_that_goes_with_it():
    ours = text("checked = yes; a,head=2,deprel=x b,head=0,deprel=root")
    found = bluejay.merge(ours, text("a,head=0,deprel=root b,head=1,deprel=y"))
    taken = settled(found.corpus, found.disagreements[0], take_other=True)
    assert (taken.heads.tolist(), taken.deprel[:], taken[0].checked) == (
        [0, 1],
        ["root", "y"],
        True,
    )


def test_empty_nodes_and_tokens_follow_their_words_and_clash_openly():
    def treebank(words, node):
        rows = conllu(words).splitlines(True)
        rows.insert(2, f"2.1\t{node}\t_\t_\t_\t_\t_\t_\t1:dep\t_\n")
        return parse_conllu(
            "3-4\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n".join(["".join(rows[:3]), "".join(rows[3:])]), ""
        )

    ours = treebank("manna ité de,deps=2.1:obj le", "saw")
    found = bluejay.merge(ours, text("na ka manna de le"), base=text("manna ité de le")).corpus
    (header,) = found.headers
    assert [(node.id, node.deps) for node in header.empty_nodes] == [("3.1", "3:dep")]
    assert ([token[:3] for token in header.tokens], found.deps[3]) == ([(3, 5, "du")], "3.1:obj")
    (clash,) = bluejay.merge(ours, treebank("manna ité de le", "ate")).disagreements
    assert "saw" in clash.kept and "ate" in clash.other


def test_two_peoples_corrections_of_a_file_both_go_back(tmp_path, caplog):
    files = {name: tmp_path / f"{name}.eaf" for name in ("base", "ana", "ben", "both")}
    for name, glosses in ("base", "ab"), ("ana", "Ab"), ("ben", "aB"):
        bluejay.write(text("mana,Gloss={} kité,Gloss={}".format(*glosses)), files[name])
    bluejay.merge(files["ana"], files["ben"], base=files["base"]).write(
        draft := tmp_path / "a.conllu"
    )
    for name in "base", "ana", "ben":
        bluejay.write(bluejay.read(draft), files["both"], original=files[name])
        assert bluejay.read(files["both"]).gloss[:] == ["A", "B"]
    assert "in common" not in caplog.text
    bluejay.merge(files["ana"], text("peku sanu"))
    assert "no sentence in common" in caplog.text


def test_a_learner_keeps_its_work_through_its_own_draft_and_then_an_export():
    learner = bluejay.Learner(export := text("mana,xpos=n kité wulo"))
    learner.correct(0, 1, xpos="v")
    learner.tag_word("wulo", "NOUN")
    learner.update(learner.corpus)
    learner.update(export)
    assert learner.corpus.xpos[:] == ["n", "v", "_"]
    learner.update(text("mana,xpos=n kité wullo"))
    assert (learner.corpus.xpos[:], learner.corpus.upos[2]) == (["n", "v", "_"], "_")


def test_a_disagreement_is_open_until_its_label_changes(run, tmp_path):
    found, _ = merged("mana kité,xpos=v", "mana kité,xpos=n")
    (draft := tmp_path / "a.conllu").write_text(found, encoding="utf-8")
    assert 'sentence 1: tag of 2 "kité": "v" or "n"' in run("check", draft).out
    draft.write_text(found.replace("\t_\tv\t", "\tVERB\tv\t"), encoding="utf-8")
    assert len(bluejay.check(draft).disagreements) == 1
    draft.write_text(found.replace("\tv\t", "\tadj\t"), encoding="utf-8")
    assert bluejay.check(draft).disagreements == ()


def test_the_command_prints_kappa_and_keeps_both_values(run, tmp_path):
    """20 and 15 agree, 5 and 10 do not: chance is 0.5, and kappa 0.4."""
    pairs = [("NOUN", "NOUN")] * 20 + [("VERB", "VERB")] * 15
    pairs += [("NOUN", "VERB")] * 5 + [("VERB", "NOUN")] * 10
    for side, name in enumerate("ab"):
        words = " ".join(f"w{at},upos={pair[side]}" for at, pair in enumerate(pairs))
        (tmp_path / f"{name}.conllu").write_text(conllu(f"{words} z,upos=X,TagGuess=X"))
    sides = tmp_path / "a.conllu", tmp_path / "b.conllu"
    outcome = run("merge", *sides, "-o", tmp_path / "c.conllu")
    assert outcome.out.splitlines()[1].split() == ["upos", "50", "70.0%", "0.40"]
    assert (tmp_path / "c.conllu").read_text().count("# disagreement") == 15
    assert run("merge", *sides, "-o", tmp_path / "c.tagged").status == 2
    assert run("merge", *sides, "-o", sides[1]).status == 2
    assert run("merge", *sides, "-o", tmp_path / "c.bluejay").status == 0
    assert len(bluejay.check(tmp_path / "c.bluejay").disagreements) == 15


@pytest.mark.parametrize("ending", ["conllu", "sfm"])
def test_a_learner_keeps_its_checked_trees_through_an_update(ending, tmp_path):
    old, new = tmp_path / f"old.{ending}", tmp_path / f"new.{ending}"
    bluejay.write(text("mana,Gloss=child kité wulo", "taka lomi sipa"), old)
    bluejay.write(text("peku sanu ŋora", "mana,Gloss=boy kité wulo", "taka lomi sipa"), new)
    learner = bluejay.Learner(old)
    for word, head in enumerate([2, 0, 2]):
        learner.correct(0, word, head=head, deprel="dep" if head else "root")
    learner.check(0)
    learner.update(new)
    assert [sentence.checked for sentence in learner.corpus] == [False, True, False]
    assert [(word.head, word.gloss) for word in learner.corpus[1]] == [
        (2, "boy"),
        (0, "_"),
        (2, "_"),
    ]


def test_a_draft_that_was_edited_elsewhere_wins_in_a_learner():
    learner = bluejay.Learner([["mana", "kité"]])
    learner.correct(0, 0, upos="NOUN")
    learner.update(text("mana,upos=PROPN kité"))
    assert learner.corpus.upos[:] == ["PROPN", "_"]
    assert [one.other for _, one in bluejay.check(learner).disagreements] == ["NOUN"]


def test_a_vote_keeps_what_people_did_in_any_file():
    guess = "mana,upos=DET,TagGuess=DET,TagSource=guess"
    drafts = [text(guess, guess), text(guess, guess)]
    drafts.append(text("checked = yes; mana,upos=NOUN", guess.replace("upos=DET", "upos=ADJ")))
    for first in drafts[0], text("mana,upos=DET", "mana,upos=DET"):
        voted = bluejay.vote([first, *drafts[1:]], voting="naive")
        assert [(s.checked, s[0].upos, s[0].status["upos"]) for s in voted] == [
            (True, "NOUN", "given"),
            (False, "ADJ", "given"),
        ]


def test_score_says_that_given_labels_differ(caplog):
    draft = text("mana,upos=ADJ,TagSource=given kité,upos=VERB,TagGuess=VERB,TagSource=guess")
    bluejay.score(text("mana,upos=ADJ kité,upos=X"), draft)
    assert "merge" not in caplog.text
    bluejay.score(text("mana,upos=NOUN kité,upos=VERB"), draft)
    assert "(1 in all)" in caplog.text and "bluejay merge" in caplog.text
