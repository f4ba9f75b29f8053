"""The default parser's accuracy, and what each thing that it learns from the text adds.

python -m benchmarks.parsing benchmark de en bg zh tr pt --prior-treebanks prior
"""

from argparse import ArgumentParser
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

import bluejay
from benchmarks.experiments import (
    Figures,
    Results,
    add_common_options,
    digest,
    print_table,
    unlabelled,
)
from bluejay.annotator.format1.arc_prior.fitting import Recipe, fit_arc_prior
from bluejay.annotator.format1.guided_dmv import indifferent_parser
from bluejay.annotator.format1.arc_prior.prior import ArcPrior
from bluejay.annotator.format1.arc_prior.usage import Usage
from bluejay.annotator.prior_file import SHIPPED
from bluejay.data.column import Column
from bluejay.published.parsing.words import Words
from bluejay.published.training import Training

BLIND, ADAPTED, DEFAULT, UNTAGGED = SYSTEMS = (
    "the prior alone",
    "+ the corpus's statistics",
    "+ contrastive estimation: `parse`",
    "`parse` on the words alone",
)


def without_trees(corpus: bluejay.Corpus) -> bluejay.Corpus:
    blank = Column.filled(len(corpus.form))
    return replace(corpus, head=blank, deprel=blank, xpos=blank)


@cache
def blind_prior(folder: Path) -> ArcPrior:
    """Fitted with no statistics of any corpus. Made-up word orders would only mislead it."""
    treebanks = {path.stem: bluejay.read(path) for path in sorted(folder.glob("*.conllu"))}
    return fit_arc_prior(treebanks, 0, Recipe(forgetting=1.0, reordered=0.0))


def measure(system: str, path: Path, prior_treebanks: Path, threads: int | None) -> Figures:
    gold = bluejay.read(path)
    parse = partial(
        bluejay.parse, (unlabelled if system == UNTAGGED else without_trees)(gold), threads=threads
    )
    model = None
    if system in (BLIND, ADAPTED):
        prior = blind_prior(prior_treebanks) if system == BLIND else ArcPrior.load()
        prior = replace(prior, usage=Usage.of(Words.of(gold)))
        model = replace(indifferent_parser(Training()), prior=prior.record())
    rows = bluejay.score(gold, parse(model=model).corpus)["trees"]["without_punctuation"]
    names = "directed", "labelled", "attach_right"
    return {f"{name} {length}": rows[length][name] for name in names for length in ("10", "40")}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_common_options(parser, "parsing")
    parser.add_argument("languages", nargs="+")
    parser.add_argument("--prior-treebanks", type=Path, help=f"to fit {BLIND} to")
    options = parser.parse_args()
    results = Results(options.runs, options.report)
    shipped = {path.stem: digest(path.read_bytes()) for path in SHIPPED.glob("*.prior")}
    figures: dict[str, list[Figures | None]] = {}
    for system in SYSTEMS if options.prior_treebanks else SYSTEMS[1:]:
        priors = shipped if system == UNTAGGED else shipped["arcs"]
        for path in (options.folder / f"{language}.conllu" for language in options.languages):
            experiment = {"system": system, "corpus": digest(path.read_bytes()), "priors": priors}
            job = partial(measure, system, path, options.prior_treebanks, options.threads)
            figures.setdefault(system, []).append(results.get(experiment, job))

    def row(title: str, system: str, name: str) -> list[str]:
        table = np.array(
            [[f[f"{name} {n}"] if f else np.nan for n in (10, 40)] for f in figures[system]]
        )
        return [title, *(f"{short:.1f} / {long:.1f}" for short, long in (*table, table.mean(0)))]

    headings = [*options.languages, "mean"]
    baseline = row("attach to the next word", DEFAULT, "attach_right")
    print_table(["heads", *headings], [baseline, *(row(s, s, "directed") for s in figures)])
    labelled = [row("`parse`", DEFAULT, "labelled"), row(UNTAGGED, UNTAGGED, "labelled")]
    print_table(["heads and relations", *headings], labelled)


if __name__ == "__main__":
    main()
