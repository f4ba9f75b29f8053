"""How well and how fast `gloss` works, beside looking up each word's commonest gloss.

python -m benchmarks.glossing curve CORPUS... [--plot docs/glossing-curve.svg] [--priors FOLDER]
python -m benchmarks.glossing contrast CORPUS...
python -m benchmarks.glossing dictionary TEXTS LEXICON
python -m benchmarks.glossing speed CORPUS

A CORPUS is of the SIGMORPHON 2023 shared task: the path of its files without `-train.txt.gz`.
"""

import gzip
import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

import bluejay
from benchmarks.experiments import Figures, Results, add_common_options, print_table
from benchmarks.timing import median_seconds
from bluejay import Corpus
from bluejay.components.glossing import paths
from bluejay.data.arrays import Bools
from bluejay.data.morphemes import line
from bluejay.io.misc import lines_of

SIZES = 20, 100, 500, None
COLUMNS = "lookup", "glosses", "breaks", "first three", "sure", "sure and right"
SURE = 0.95
PUNCTUATION = '.,!?;:"«»“”()…'


def shared_task(corpus: Path, split: str) -> tuple[Corpus, int]:
    """The training sentences and then the scored ones, in the task's words; and where they meet."""
    parts = []
    for name in "train", split:
        text = gzip.decompress(Path(f"{corpus}-{name}.txt.gz").read_bytes()).decode()
        parts.append([*map(as_conllu, text.replace("|", "/").strip().split("\n\n"))])
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "text.conllu")).write_text("".join(parts[0] + parts[1]), "utf-8")
        return replace(bluejay.read(path), origin=None), len(parts[0])


def as_conllu(record: str) -> str:
    tiers = {tier[1]: tier[3:].split() for tier in record.splitlines()}
    rows = [f"# translation = {' '.join(tiers['l'])}"] if tiers.get("l") else []
    for number, (*spelled, gloss) in enumerate(zip(*map(tiers.get, "tmg"), strict=True), 1):
        word, breaks = (cell.strip(PUNCTUATION) or cell for cell in spelled)
        rows.append("\t".join([str(number), word, *"_______", f"MSeg={breaks}|MGloss={gloss}"]))
    return "\n".join([*rows, "\n"])


def hidden(gold: Corpus, given: int) -> Corpus:
    """With only the first sentences analysed."""
    kept = np.arange(len(gold.form)) < gold.offsets[given]
    layers = {name: gold.layer(name).only(kept) for name in ("gloss", "lemma", "upos", "xpos")}
    layers |= {name: gold.layer(name).only(kept, ()) for name in ("morphemes", "notes")}
    return replace(gold.with_layers(layers), origin=None)


def measure(gold: Corpus, given: int, first_scored: int, **options: object) -> Figures:
    """A word is right if its whole line is. Breaks are scored on words with a letter."""
    result = bluejay.gloss(hidden(gold, given), **options)
    truth, found = lines_of(gold), lines_of(result.corpus)
    words = gold.form.map(str.lower).tolist()
    seen = defaultdict[str, Counter[str]](Counter)
    for word, gloss in zip(words[: gold.offsets[given]], truth["gloss"], strict=False):
        seen[word][gloss] += 1
    scored = (np.arange(len(words)) >= gold.offsets[first_scored]) & truth["gloss"].annotated
    sentence, place = gold.by_word(np.arange(len(gold))), gold.positions - 1
    usual, offered = [], []
    for at in np.flatnonzero(scored).tolist():
        best = result.alternatives(int(sentence[at]), int(place[at]))[:3]
        offered.append(truth["gloss"][at] in [line(each.morphemes, "gloss") for each in best])
        usual.append(truth["gloss"][at] in dict(seen[words[at]].most_common(1)))
    right = truth["gloss"].equals(found["gloss"])
    cut = truth["form"].map(str.lower).equals(found["form"].map(str.lower))
    sure = result.corpus.record("confidences", "morpheme_glosses").array(float) > SURE
    lettered = gold.form.test(lambda form: any(map(str.isalpha, form)))
    shares = (
        usual,
        right[scored],
        cut[scored & lettered],
        offered,
        sure[scored],
        right[sure & scored],
    )
    return dict(zip(COLUMNS, map(percent, shares), strict=True))


def percent(flags: Bools | list[bool]) -> float:
    return 100 * float(np.mean(flags)) if len(flags) else float("nan")


def on_shared_task(
    options: Namespace, corpus: Path, size: int | None, weight: float = paths.CONTRAST
) -> Figures | None:
    prior = options.priors and options.priors / f"{corpus.name}.prior"

    def run() -> Figures:
        gold, training = shared_task(corpus, options.split)
        with patch.object(paths, "CONTRAST", weight):
            given = min(size or training, training)
            return measure(gold, given, training, prior=prior, threads=options.threads)

    named = {"corpus": corpus.name, "sentences": size, "split": options.split}
    experiment = named | {"contrast": weight, "prior": prior and str(prior)}
    return Results(options.runs, options.report).get(experiment, run)


def means(rows: list[Figures | None]) -> Figures:
    return {name: float(np.nanmean([row[name] for row in rows if row])) for name in COLUMNS}


def show(label: str, rows: Mapping[str, Figures | None]) -> None:
    cells = ([name, *(f"{row[c]:.1f}" for c in COLUMNS)] for name, row in rows.items() if row)
    print_table([label, *COLUMNS], cells)


def curve(options: Namespace) -> None:
    found = {
        size: {corpus.name: on_shared_task(options, corpus, size) for corpus in options.files}
        for size in SIZES
    }
    for size, rows in found.items():
        show(f"{size or 'all'} sentences", rows | {"mean": means(list(rows.values()))})
    if options.plot:
        draw(found, options.plot)


def draw(found: Mapping[int | None, Mapping[str, Figures]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure, names = Figure(figsize=(8, 2.6), layout="constrained"), list(found[None])
    panels = figure.subplots(1, len(names), sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=True):
        for column, label, color in ("glosses", "bluejay", "#1f5fbf"), ("lookup", "lookup", "gray"):
            axes.plot([found[size][name][column] for size in SIZES], "o-", color=color, label=label)
        axes.set_xticks(range(len(SIZES)), [str(size or "all") for size in SIZES])
        axes.set(title=name, xlabel="glossed sentences")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    panels[0].set_ylabel("words glossed right (%)")
    panels[0].legend(frameon=False, loc="lower right")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def contrast(options: Namespace) -> None:
    rows = {
        f"{size or 'all'} sentences, contrastive weight {weight}": means(
            [on_shared_task(options, corpus, size, weight) for corpus in options.files]
        )
        for size in (20, 100, None)
        for weight in (0, paths.CONTRAST)
    }
    show("mean", rows)


def dictionary(options: Namespace) -> None:
    """The sentences are shuffled, and the last 1,000 are scored."""
    texts, lexicon = options.files
    gold = bluejay.read(texts)
    gold, rows = gold.take(np.random.default_rng(0).permutation(len(gold))), {}
    for size in 0, 20, 100, 1000:
        for listed in [None] * bool(size) + [lexicon]:
            name = f"{size} sentences{' and the dictionary' * bool(listed)}"
            run = partial(measure, gold, size, len(gold) - 1000, lexicon=listed)
            rows[name] = Results(options.runs, options.report).get({str(texts): name}, run)
    show("given", rows)


def speed(options: Namespace) -> None:
    """Whole commands, on the same words. `parse` is fastest when it gets them bare."""
    gold, training = shared_task(options.files[0], options.split)
    jobs = {
        "parse": ("parse", Corpus.from_sentences(gold.text)),
        "parse, all sentences glossed": ("parse", hidden(gold, training)),
        "gloss, all sentences given": ("gloss", hidden(gold, training)),
        "gloss, 100 given": ("gloss", hidden(gold, 100)),
    }
    memory = dict[str, float]()

    def run(name: str, source: Path) -> None:
        command = [sys.executable, "-m", "bluejay", jobs[name][0], source]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{name} failed")
        memory[name] = usage.ru_maxrss / 1024

    with tempfile.TemporaryDirectory() as folder:
        sources = {name: Path(folder, f"{number}.conllu") for number, name in enumerate(jobs)}
        for name, source in sources.items():
            bluejay.write(jobs[name][1], source)
        seconds = median_seconds(
            {name: partial(run, name, path) for name, path in sources.items()}, 5
        )
    rows = (
        [name, f"{time:.1f}", f"{time / seconds['parse']:.2f}", f"{memory[name]:.0f}"]
        for name, time in seconds.items()
    )
    print_table(["command", "seconds", "times parse's", "MB"], rows)


def main() -> None:
    jobs = {job.__name__: job for job in (curve, contrast, dictionary, speed)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--priors", type=Path, help="has CORPUS.prior, fitted without that corpus")
    parser.add_argument("--plot", type=Path)
    add_common_options(parser, "glossing")
    options = parser.parse_args()
    jobs[options.job](options)


if __name__ == "__main__":
    main()
