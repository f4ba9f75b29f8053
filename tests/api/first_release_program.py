"""A program written for release 0.1.0, using every public name of it. It must never need a change.

It works in the current folder, and passes on that release too.
"""

import logging
from pathlib import Path

import bluejay

SENTENCES = [
    [article, noun, verb, "."]
    for article in ("ka", "ni")
    for noun in ("mirot", "sobot", "kenot")
    for verb in ("toluk", "sanuk")
]
TAGS = ["DET", "NOUN", "VERB", "PUNCT"]
ARCS = [(2, "det"), (3, "nsubj"), (0, "root"), (3, "punct")]
USUAL = {"seed": 1, "threads": 1}


def write_inputs():
    Path("text.txt").write_text("".join(" ".join(s[:-1]) + ".\n" for s in SENTENCES))
    Path("words.csv").write_text("ka,art\nni,art\nmirot,n\ntoluk,v\n")
    Path("map.tsv").write_text("art\tDET\n")
    lines = []
    for sentence in SENTENCES:
        for number, (word, tag, arc) in enumerate(zip(sentence, TAGS, ARCS, strict=True), 1):
            lines.append(f"{number}\t{word}\t_\t{tag}\t_\t_\t{arc[0]}\t{arc[1]}\t_\t_\n")
        lines.append("\n")
    Path("gold.conllu").write_text("".join(lines))


def reading():
    lexicon = bluejay.read_lexicon(
        "words.csv", format="table", encoding="utf-8", columns="1,2", language=None,
        casing="default", ignore_stress=False, tag_map="map.tsv",
    )  # fmt: skip
    assert isinstance(lexicon, bluejay.Lexicon) and lexicon.summary
    assert lexicon.entries["ka"] == lexicon.lookup("Ka") == ("art",)
    assert (lexicon.tags, lexicon.tag_map["art"]) == (("art", "n", "v"), "DET")
    assert not (lexicon.stems or lexicon.prefixes or lexicon.suffixes)
    text = bluejay.read(
        "text.txt", format="raw", encoding="utf-8", tag_separator=None, letters="",
        line_breaks=None, lexicon=lexicon,
    )  # fmt: skip
    assert text.form.tolist() == list(bluejay.Corpus.from_sentences(SENTENCES).form)
    gold = bluejay.read(Path("gold.conllu")).take([1, 0])
    assert (len(gold), list(gold.offsets), list(gold.heads[:4])) == (2, [0, 4, 8], [2, 3, 0, 3])
    assert (gold.upos[:4], gold.head[0], gold.deprel[0]) == (TAGS, "2", "det")
    assert {*gold.lemma, *gold.xpos, *gold.feats, *gold.deps, *gold.misc} == {"_"}
    bluejay.write(gold, "two.out", format="tagged")
    assert Path("two.out").read_text().startswith("ka/DET mirot/NOUN sanuk/VERB")

    found = bluejay.check("gold.conllu", lexicon=lexicon)
    assert isinstance(found, bluejay.Findings) and found.warnings
    assert (found.sentences, found.words, found.types, found.types_seen_once) == (12, 48, 8, 0)
    assert (found.longest_sentence, found.tagged_words, found.words_with_heads) == (4, 48, 48)
    assert found.coverage.words > 0 < found.coverage.types
    assert found.coverage.by_parts is not None and found.coverage.unlisted


def annotating(prior):
    tagged = bluejay.tag(
        ["text.txt"], lexicon="words.csv", prior=None, strict=True, retag=True, client=None, **USUAL
    )
    assert isinstance(tagged, bluejay.Annotated) and isinstance(tagged.model, bluejay.Tagger)
    assert (tagged.corpus.upos[:4], tagged.corpus.xpos[0]) == (TAGS, "art")
    assert "TagSource=lexicon" in tagged.corpus.misc[0]
    assert dict(zip(tagged.model.tags, tagged.model.upos, strict=True))["n"] == "NOUN"
    assert sum(len(chunk) for chunk in tagged.chunks()) == 12
    tagged.write("tagged.conllu", format="conllu")
    tagged.report("page.html", gold="gold.conllu")
    tagged.model.save("tagger.model")
    assert bluejay.tag([SENTENCES[0], []], model="tagger.model").corpus.upos[:] == TAGS

    parsed = bluejay.parse(tagged, lexicon=None, prior=None, reparse=True, client=None, **USUAL)
    assert isinstance(parsed.model, bluejay.Parser) and parsed.model.training.settings
    assert parsed.corpus.xpos[:] == tagged.corpus.xpos[:]
    assert parsed.model.tagger is None or isinstance(parsed.model.tagger, bluejay.Tagger)
    parsed.model.save("parser.model")
    again = bluejay.parse("tagged.conllu", model=bluejay.load("parser.model")).corpus
    assert list(again.heads) == list(parsed.corpus.heads)
    scores = bluejay.score("gold.conllu", parsed, lengths=[10])
    assert scores["tags"]["upos"]["accuracy"] > 70
    assert scores["trees"]["with_punctuation"]["10"]["scored"] == 48
    voted = bluejay.vote([tagged, "tagged.conllu", "gold.conllu"], voting="naive", labels="upos")
    assert voted.upos[:] == tagged.corpus.upos[:]

    sheet = bluejay.suggest(
        SENTENCES, lexicon={"ka": ["DET"]}, count=2, prior=prior, retag=False, **USUAL
    )
    assert isinstance(sheet, bluejay.Sheet) and len(sheet.rows) == 2
    row = sheet.rows[0]
    assert row.word in row.examples[0] and row.guess and row.occurrences >= row.confidence
    sheet.write("sheet.tsv")


def training():
    def swap(sentence):
        arcs = [(place, word, place + 1) for place, word in enumerate(reversed(sentence))]
        return bluejay.Lattice(arcs, 0, [len(sentence)])

    def shape(word):
        return [word[-1]]

    model = bluejay.train(
        SENTENCES, neighborhood=swap, input_cost=lambda sentence, previous, word: 0.0, alpha=0.5,
        output_cost=None, features=shape, partition=None, dictionary=None, held_out=SENTENCES[:2],
        lm_text=None, runs_folder=None, client=None, classes=3, iterations=3, **USUAL,
    )  # fmt: skip
    assert len(model.tags) == 3 and model.training.curve[-1] > model.training.curve[0]
    assert model.training.held_out is not None
    model.save("own.model")
    assert bluejay.load("own.model", features=shape).tags == model.tags
    vote = bluejay.train(SENTENCES, classes=3, iterations=2, restarts=2, vote="aligned", **USUAL)
    assert isinstance(vote, bluejay.VotingTagger) and len(vote.tags) == len(vote.upos) == 3
    assert len(bluejay.tag(SENTENCES, model=vote).corpus) == 12
    parser = bluejay.train("gold.conllu", task="parse", method="em", iterations=2, **USUAL)
    assert isinstance(parser, bluejay.Parser)

    classes = bluejay.cluster(
        SENTENCES, classes=4, algorithm="brown", min_count=1, restarts=1, output="paths",
        output_format=None, client=None, **USUAL,
    )  # fmt: skip
    assert isinstance(classes, bluejay.Clustering) and classes.size == len(classes.paths) == 4
    assert len(classes.vocabulary) == len(classes.classes) == 8 and sum(classes.counts) == 48


def failing():
    for error, call in [
        (bluejay.InputError, lambda: bluejay.read("missing.txt")),
        (bluejay.UsageError, lambda: bluejay.demo(seed=-1, threads=1)),
        (bluejay.InputError, lambda: bluejay.prior({"aa": SENTENCES}, task="tag", **USUAL)),
        (OSError, lambda: bluejay.load("missing.model")),
    ]:
        try:
            call()
        except error as raised:
            assert isinstance(raised, ValueError | OSError)
        else:
            raise AssertionError(f"no {error}")


def main(prior):
    """`prior` is a file that `bluejay.prior` made, which takes too long to do here."""
    notes = []
    handler = logging.Handler()
    handler.emit = notes.append
    logging.getLogger("bluejay").addHandler(handler)
    try:
        write_inputs()
        reading()
        annotating(prior)
        training()
        failing()
    finally:
        logging.getLogger("bluejay").removeHandler(handler)
    assert any("too few" in note.getMessage() for note in notes)
    assert callable(bluejay.Prior.save)
