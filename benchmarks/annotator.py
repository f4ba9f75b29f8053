"""The accuracy of `tag` and `parse` on treebanks whose labels are hidden.

python -m benchmarks.annotator TREEBANKS... --tables words lexicon tagged 20 100 500 draft

A number gives so many finished sentences of the shuffled treebank, and scores those after the
500th. Finished figures are kept, so the same command resumes.
"""

import random
from argparse import ArgumentParser
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import bluejay
from benchmarks.experiments import Figures, Results, add_common_options, print_table, unlabelled
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats
from bluejay.data.column import Column
from bluejay.data.relations import universal
from bluejay.data.universal_tags import UPOS, to_twelve

FIRST_SCORED = 500
LABELS = "lemma", "upos", "feats", "head", "deprel"


def percent(hits: Bools) -> float:
    return 100 * float(hits.mean())


def shuffled(corpus: Corpus) -> Corpus:
    order = list(range(len(corpus)))
    random.Random(0).shuffle(order)
    return corpus.take(order)


def with_labels(corpus: Corpus, gold: Corpus, sentences: int) -> Corpus:
    given = np.arange(len(gold.form)) < gold.offsets[sentences]
    return replace(corpus, **{f: getattr(gold, f).where(given, getattr(corpus, f)) for f in LABELS})


def twelve(gold: Corpus, upos: Column) -> float:
    return percent(gold.upos.map(to_twelve).equals(upos.map(to_twelve)))


def arc_hits(gold: Corpus, result: Corpus) -> tuple[Bools, Bools]:
    attached = gold.heads == result.heads
    return attached, attached & gold.deprel.map(universal).equals(result.deprel.map(universal))


def calibration_error(confidence: Floats, hits: Bools) -> float:
    """The mean gap between confidence and accuracy over ten bins, in points."""
    known = ~np.isnan(confidence)
    gaps = np.bincount((confidence[known] * 9.999).astype(int), (confidence - hits)[known])
    return 100 * float(np.abs(gaps).sum() / known.sum())


def tag_figures(gold: Corpus, result: Corpus) -> Figures:
    hits = gold.upos.equals(result.upos)
    error = calibration_error(provenance.confidence(result, "upos"), hits)
    return {"12 tags": twelve(gold, result.upos), "UPOS": percent(hits), "tag calibration": error}


def tree_figures(gold: Corpus, result: Corpus) -> Figures:
    """Without punctuation, in sentences of up to 40 other words."""
    words = gold.upos.test("PUNCT".__ne__)
    short = np.add.reduceat(words.astype(int), gold.offsets[:-1]) <= 40
    scored = words & short.repeat(np.diff(gold.offsets))
    attached, labelled = (hits[scored] for hits in arc_hits(gold, result))
    return {"UAS": percent(attached), "LAS": percent(labelled)}


def learned_figures(gold: Corpus, result: Corpus) -> Figures:
    """As in the CoNLL 2018 task: punctuation counts, and relation subtypes do not."""
    attached, labelled = arc_hits(gold, result)
    feats = [c.feats.map(lambda cell: "|".join(sorted(cell.split("|")))) for c in (gold, result)]
    return {
        "UPOS": percent(gold.upos.equals(result.upos)),
        "UAS": percent(attached),
        "LAS": percent(labelled),
        "lemmas": percent(gold.lemma.equals(result.lemma) | ~gold.lemma.annotated),
        "feats": percent(feats[0].equals(feats[1])),
        "head calibration": calibration_error(provenance.confidence(result, "head"), attached),
    }


def from_words(gold: Corpus, threads: int | None) -> Figures:
    result = bluejay.parse(unlabelled(gold), threads=threads)
    tagger, text = result.model.tagger.tagging.model, gold.text
    allowed = np.ones((len(text.words), len(UPOS)), bool)
    tokens, _ = tagger.tokens(text, allowed, None)
    tables = {name: table for name, table in tagger.words.tables.items() if name != "means"}
    alone = replace(tagger, words=replace(tagger.words, tables=tables))
    stages = {
        "12 tags by word type": tokens.shares,
        "12 tags by CE": tokens.posteriors,
        "12 tags by the network": alone.posteriors(text, allowed, None),
    }
    figures = {name: twelve(gold, Column(p.argmax(axis=1), UPOS)) for name, p in stages.items()}
    return figures | tag_figures(gold, result.corpus) | tree_figures(gold, result.corpus)


def fast(gold: Corpus, threads: int | None) -> Figures:
    return tag_figures(gold, bluejay.tag(unlabelled(gold), fast=True, threads=threads).corpus)


def with_lexicon(gold: Corpus, threads: int | None) -> Figures:
    """Of the 200 commonest words, each with its commonest tag."""
    tags = defaultdict(Counter)
    for word, tag in zip(gold.form, gold.upos, strict=True):
        if any(map(str.isalpha, word)):
            tags[word.lower()][tag] += 1
    commonest = sorted(tags, key=lambda word: (-tags[word].total(), word))[:200]
    lexicon = {word: tags[word].most_common(1)[0][0] for word in commonest}
    return tag_figures(gold, bluejay.tag(unlabelled(gold), lexicon=lexicon, threads=threads).corpus)


def with_tags(gold: Corpus, threads: int | None) -> Figures:
    tagged = replace(unlabelled(gold), upos=gold.upos)
    return tree_figures(gold, bluejay.parse(tagged, threads=threads).corpus)


def with_sentences(count: int, in_draft: bool, gold: Corpus, threads: int | None) -> Figures:
    gold = shuffled(gold)
    text, scored = unlabelled(gold), np.arange(FIRST_SCORED, len(gold))
    if in_draft:
        text = provenance.with_checked(bluejay.parse(text, threads=threads).corpus, range(count))
    result = bluejay.parse(with_labels(text, gold, count), threads=threads).corpus
    return learned_figures(gold.take(scored), result.take(scored))


def with_suggestions(gold: Corpus, threads: int | None) -> Figures:
    """After 20 sentences, 600 more words of the first 500: suggested, or as they were shuffled."""
    gold = shuffled(gold)
    text, scored = unlabelled(gold), np.arange(FIRST_SCORED, len(gold))
    learner = bluejay.Learner(with_labels(text, gold, 20), threads=threads).learn()
    pool, figures = np.arange(20, FIRST_SCORED), {}
    orders = {"suggested": pool[np.argsort(-learner.priorities()[pool])], "random": pool}
    for name, order in orders.items():
        chosen = np.append(range(20), order[np.cumsum(text.text.lengths[order]) <= 600])
        order = np.append(chosen, np.setdiff1d(range(len(gold)), chosen))
        given = with_labels(text.take(order), gold.take(order), len(chosen))
        result = bluejay.parse(given, threads=threads).corpus
        found = learned_figures(gold.take(scored), result.take(scored))
        figures |= {f"{measure}, {name}": found[measure] for measure in ("UPOS", "LAS")}
    return figures


TABLES = {
    "suggested": with_suggestions,
    "words": from_words,
    "fast": fast,
    "lexicon": with_lexicon,
    "tagged": with_tags,
    "draft": partial(with_sentences, 100, True),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument("--tables", nargs="+", default=["words"], metavar="|".join([*TABLES, "N"]))
    add_common_options(parser, "annotator")
    options = parser.parse_args()
    results = Results(options.runs, options.report)
    for table in options.tables:
        measure = TABLES.get(table) or partial(with_sentences, int(table), False)
        found = {
            path.name.partition(".")[0]: results.get(
                {"table": table, "treebank": path.name},
                lambda m=measure, p=path: m(bluejay.read(p), options.threads),
            )
            for path in options.treebanks
        }
        done = {name: figures for name, figures in found.items() if figures}
        rows = {key: [row[key] for row in done.values()] for key in next(iter(done.values()), ())}
        cells = ([key, *(f"{v:.1f}" for v in (*row, np.mean(row)))] for key, row in rows.items())
        print_table([table, *done, "mean"], cells)


if __name__ == "__main__":
    main()
