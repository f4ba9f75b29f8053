"""One inside-outside pass beside torch-struct's, and `parse` beside `tag`, on one thread each.

python -m benchmarks.parsing_speed chart de.conllu      (needs torch and torch-struct)
python -m benchmarks.parsing_speed command en.conllu
"""

import os
import statistics
import subprocess
import sys
import tempfile
import warnings
from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np

import bluejay
from benchmarks.experiments import unlabelled
from benchmarks.parsing import without_trees
from bluejay.engine.arcs import Arcs


def median_cpu_seconds(
    contenders: Mapping[str, Callable[[], object]], runs: int
) -> dict[str, float]:
    """As `timing.median_seconds`, in processor time, which other work disturbs less."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(runs):
        for name, contender in contenders.items():
            start = sum(os.times()[:4])
            contender()
            seconds[name].append(sum(os.times()[:4]) - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def compare_charts(corpus: bluejay.Corpus, runs: int) -> None:
    import torch
    from torch_struct import DependencyCRF

    torch.set_num_threads(1)
    warnings.filterwarnings("ignore", message=".*arg_constraints")
    arcs = Arcs(corpus.offsets)
    scores = np.random.default_rng(0).normal(size=arcs.rows[-1])
    # By length, the cells of [sentence, head, child], with the root's on the diagonal.
    batches = []
    for length in np.unique(arcs.lengths):
        words = arcs.offsets[:-1][arcs.lengths == length, None] + np.arange(length)
        columns = np.arange(1, length + 1)[:, None] * (1 - np.eye(length, dtype=int))
        batches.append(arcs.rows[words][:, None, :] + columns)
    tensors = [torch.tensor(scores[cells], dtype=torch.float32) for cells in batches]

    def ours() -> np.ndarray:
        return Arcs(corpus.offsets).marginals(arcs.factors(scores.copy()))

    def theirs() -> list[torch.Tensor]:
        return [DependencyCRF(t.requires_grad_(), multiroot=False).marginals for t in tensors]

    marginals = ours()
    pairs = zip(batches, theirs(), strict=True)
    gap = max(np.abs(marginals[cells] - t.detach().numpy()).max() for cells, t in pairs)
    repeats = 20  # the clock ticks in hundredths of a second
    contenders = {"bluejay": lambda: [ours() for _ in range(repeats)], "torch-struct": theirs}
    seconds = median_cpu_seconds(contenders, runs)
    seconds["bluejay"] /= repeats
    for name, taken in seconds.items():
        print(f"{name:13}{len(corpus) / taken:9,.0f} sentences a second")
    print(f"ratio {seconds['torch-struct'] / seconds['bluejay']:.1f}; marginals within {gap:.0e}")


def compare_commands(corpus: bluejay.Corpus, runs: int) -> None:
    def command(*arguments: object) -> None:
        line = [sys.executable, "-m", "bluejay", *map(str, arguments), "--threads", "1"]
        subprocess.run(line, check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        words, tags, output = (Path(folder, f"{name}.conllu") for name in ("words", "tags", "out"))
        bluejay.write(unlabelled(corpus), words)
        bluejay.write(without_trees(corpus), tags)
        contenders = {
            "tag": partial(command, "tag", words, "-o", output),
            "parse, given UPOS": partial(command, "parse", tags, "-o", output),
            "parse, words alone": partial(command, "parse", words, "-o", output),
        }
        seconds = median_cpu_seconds(contenders, runs)
    for name, taken in seconds.items():
        print(f"{name:19}{taken:6.1f} s{taken / seconds['tag']:6.2f} times tag")


def main() -> None:
    comparisons = {"chart": compare_charts, "command": compare_commands}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("comparison", choices=list(comparisons))
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    comparisons[options.comparison](bluejay.read(options.corpus), options.runs)


if __name__ == "__main__":
    main()
