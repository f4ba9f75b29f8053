"""One inside-outside pass beside torch-struct's, on one thread each.

python -m benchmarks.parsing_speed de.conllu      (needs torch and torch-struct)
"""

import time
import warnings
from argparse import ArgumentParser
from pathlib import Path

import numpy as np

import bluejay
from benchmarks.timing import median_seconds
from bluejay.engine.arcs import Arcs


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
        fresh = Arcs(corpus.offsets)
        model = fresh.model(np.zeros_like(fresh.positions), 1)
        tables = model.factors(np.zeros(model.size)) | {"pair": arcs.factors(scores.copy())}
        return model.expect(tables, fresh.lattices)[1]["pair"]

    def theirs() -> list[torch.Tensor]:
        return [DependencyCRF(t.requires_grad_(), multiroot=False).marginals for t in tensors]

    marginals = ours()
    pairs = zip(batches, theirs(), strict=True)
    gap = max(np.abs(marginals[cells] - t.detach().numpy()).max() for cells, t in pairs)
    repeats = 20
    contenders = {"bluejay": lambda: [ours() for _ in range(repeats)], "torch-struct": theirs}
    seconds = median_seconds(contenders, runs, time.process_time)
    seconds["bluejay"] /= repeats
    for name, taken in seconds.items():
        print(f"{name:13}{len(corpus) / taken:9,.0f} sentences a second")
    print(f"ratio {seconds['torch-struct'] / seconds['bluejay']:.1f}; marginals within {gap:.0e}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    compare_charts(bluejay.read(options.corpus), options.runs)


if __name__ == "__main__":
    main()
