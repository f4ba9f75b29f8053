"""Accuracy against the number of finished sentences, beside UDPipe 1 with its default settings.

python -m benchmarks.learning_curve TREEBANKS... --plot docs/learning-curve.svg

It needs the `benchmarks` extra. Each treebank is shuffled, and its sentences from the 2,000th to
the 2,700th are scored. UDPipe trains for 10 iterations, on UPOS and trees alone.
"""

import tempfile
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import bluejay
from benchmarks.annotator import learned_figures, shuffled, with_labels
from benchmarks.experiments import Figures, Results, add_common_options, print_table, unlabelled
from bluejay import Corpus
from bluejay.io.writing import serialize

SIZES = 0, 20, 100, 500, 2000
SCORED = np.arange(2000, 2700)
MEASURES = "UPOS", "LAS"


def by_bluejay(gold: Corpus, size: int, threads: int | None) -> Corpus:
    return bluejay.parse(with_labels(unlabelled(gold), gold, size), threads=threads).corpus.take(
        SCORED
    )


def udpipe_parser(given: Corpus, iterations: int) -> Callable[[str], str]:
    """A function from words in CoNLL-U to their tags and trees."""
    from ufal import udpipe

    reader, training = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(serialize(given).decode())
    while reader.nextSentence(sentence := udpipe.Sentence()):
        training.push_back(sentence)
    unused = ";".join(
        f"{verb}_{column}=0"
        for verb in ("use", "provide")
        for column in ("lemma", "xpostag", "feats")
    )
    options = "none", f"iterations={iterations};{unused}", f"iterations={iterations}"
    model = udpipe.Trainer.train("morphodita_parsito", training, udpipe.Sentences(), *options)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(model)
        loaded, default = udpipe.Model.load(str(Path(folder, "model"))), udpipe.Pipeline.DEFAULT
    return lambda words: udpipe.Pipeline(loaded, "conllu", default, default, "conllu").process(
        words
    )


def by_udpipe(gold: Corpus, size: int, threads: int | None) -> Corpus:
    parse = udpipe_parser(gold.take(np.arange(size)), 10)
    parsed = parse(serialize(unlabelled(gold.take(SCORED))).decode())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "parsed.conllu").write_text(parsed, encoding="utf-8")
        return bluejay.read(Path(folder, "parsed.conllu"))


SYSTEMS = {"bluejay": by_bluejay, "UDPipe": by_udpipe}


def measure(system: str, path: Path, size: int, threads: int | None) -> Figures:
    full = shuffled(bluejay.read(path))
    gold = replace(unlabelled(full), upos=full.upos, head=full.head, deprel=full.deprel)
    figures = learned_figures(gold.take(SCORED), SYSTEMS[system](gold, size, threads))
    return {name: figures[name] for name in MEASURES}


def draw(curves: dict[str, dict[int, Figures]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.1), layout="constrained")
    titles = "Tags right (UPOS, %)", "Heads and relations right (LAS, %)"
    for axes, name, title in zip(figure.subplots(1, 2), MEASURES, titles, strict=True):
        for (system, curve), color in zip(curves.items(), ("#1f5fbf", "#8a8a8a"), strict=True):
            places, values = [*map(SIZES.index, curve)], [point[name] for point in curve.values()]
            axes.plot(places, values, "o-", color=color, label=system)
        axes.set_xticks(range(len(SIZES)), [f"{size:,}" for size in SIZES])
        axes.set(title=title, xlabel="finished sentences")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--plot", type=Path)
    add_common_options(parser, "curve")
    options = parser.parse_args()
    results, curves = Results(options.runs, options.report), {name: {} for name in options.systems}
    for size in SIZES:
        for system, curve in curves.items():
            if system == "UDPipe" and not size:
                continue
            found = [
                results.get(
                    {"system": system, "treebank": path.name, "sentences": size},
                    partial(measure, system, path, size, options.threads),
                )
                for path in options.treebanks
            ]
            if all(found):
                curve[size] = {name: np.mean([row[name] for row in found]) for name in MEASURES}

    def cell(point: Figures | None) -> str:
        return " / ".join(f"{point[name]:.1f}" for name in MEASURES) if point else ""

    rows = ([name, *(cell(curve.get(size)) for size in SIZES)] for name, curve in curves.items())
    print_table([" / ".join(MEASURES), *(f"{size:,}" for size in SIZES)], rows)
    if options.plot:
        draw(curves, options.plot)


if __name__ == "__main__":
    main()
