"""How fast `tag` and `parse` are, and what more threads and workers gain. Unix only.

python -m benchmarks.annotating learning --old CHECKOUT
python -m benchmarks.annotating threads|dask|arithmetic

The text is invented. All but the last time whole commands, which write to a file.
"""

import filecmp
import os
import shutil
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.scale import MILLION, header, measure, row, written
from benchmarks.timing import median_seconds

FILE_WORDS = 250_000
MODELS = {"fast": ["--fast"], "network": []}


def files_of(folder: Path, words: int) -> list[Path]:
    """Eight different ones, and then copies, since inventing text is slower than tagging it."""
    files = [folder / f"{number}.txt" for number in range(words // FILE_WORDS)]
    for number, path in enumerate(files):
        if number >= 8:
            shutil.copy(files[number % 8], path)
        elif not path.exists():
            written(path, FILE_WORDS, number)
    return files


def models(folder: Path, names: list[str]) -> Iterator[tuple[str, Path]]:
    """Each learned from 20,000 words, and has been run, so that its kernels are compiled."""
    text, (other,) = written(folder / "small.txt", 20_000), files_of(folder, FILE_WORDS)
    for name in names:
        measure("tag", text, "-o", os.devnull, "--save", folder / name, *MODELS[name])
        measure("tag", other, "-o", os.devnull, "--model", folder / name)
        yield name, folder / name


def check_same(*outputs: Path) -> None:
    """And remove them, as replacing a file takes longer than writing one."""
    if not filecmp.cmp(*outputs, shallow=False):
        sys.exit("the outputs differ")
    for path in outputs:
        path.unlink()


def learning(folder: Path, options: Namespace) -> None:
    """Beside another checkout, on all cores."""
    words, output = options.words or 2 * MILLION, folder / "out.conllu"
    text, small = written(folder / "text.txt", words), written(folder / "small.txt", 70_000)
    versions = [{"PYTHONPATH": str(options.old.resolve() / "src")}, {}]
    if not (options.old / "src/bluejay").is_dir():
        sys.exit(f"{options.old} is no checkout of bluejay")
    for version in versions:  # to compile the kernels
        measure("parse", small, "-o", os.devnull, **version)
    header(f"{words:,} words, learning included", options.old.name, "now", "times as fast")
    for command in options.commands:
        costs = []
        for version in versions:
            costs.append(measure(command, text, "-o", output, **version))
            output.unlink()
        row(f"`{command}`", *costs, f"{costs[0].seconds / costs[1].seconds:.2f}")


def threads(folder: Path, options: Namespace) -> None:
    """The limit is what two cores gain for two separate commands, each with half of the files."""
    sizes = {"fast": [2 * MILLION, 10 * MILLION], "network": [2 * MILLION]}
    outputs = {count: folder / f"{count}.conllu" for count in (1, 2)}
    header("`tag --model`", "words", "one thread", "two", "times as fast", "the limit")
    for name, model in models(folder, options.models):
        for words in [options.words] if options.words else sizes[name]:
            files, tag = files_of(folder, words), partial(measure, "tag", "--model", model)
            one, two = (tag(*files, "--threads", n, "-o", outputs[n]) for n in outputs)
            check_same(*outputs.values())
            with ThreadPoolExecutor(2) as pool:
                halves = [
                    pool.submit(tag, *files[n - 1 :: 2], "--threads", 1, "-o", outputs[n])
                    for n in outputs
                ]
            apart = max(half.result().seconds for half in halves)
            for path in outputs.values():
                path.unlink()
            row(
                name,
                f"{words:,}",
                one,
                two,
                *(f"{one.seconds / t:.2f}" for t in (two.seconds, apart)),
            )


def dask(folder: Path, options: Namespace) -> None:
    """On a local cluster whose workers have started and loaded their kernels."""
    from distributed import Client, LocalCluster

    from bluejay.io.source import Source
    from bluejay.pipeline import sampling

    words, outputs = options.words or 20 * MILLION, [folder / f"{n}.conllu" for n in (1, 2)]
    files, saved = files_of(folder, words), dict(models(folder, options.models))
    settings = {"threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, **settings) as one, LocalCluster(n_workers=2, **settings) as two:
        work = f"`tag --model`, {words:,} words"
        header(work, "one worker", "two", "times as fast", "the client's processor time")
        for name, model in saved.items():
            costs = []
            for cluster, output in zip((one, two), outputs, strict=True):
                command = "tag", "--model", model, "--scheduler", cluster.scheduler_address
                measure(*command, *files[: len(cluster.workers)], "-o", os.devnull)
                costs.append(measure(*command, *files, "-o", output))
            size = outputs[0].stat().st_size
            check_same(*outputs)
            ratio = costs[0].seconds / costs[1].seconds
            row(name, *costs, f"{ratio:.2f}", f"{costs[1].busy:.1f} s")
        with Client(two) as client:
            start = time.perf_counter()
            sampling.sample(Source.of(files), sampling.MOST_WORDS, 0, client)
    print(f"\nTwo workers drew the sample in {time.perf_counter() - start:.1f} s.")
    print(f"The output has {size / words:.0f} bytes a word.")


def arithmetic(folder: Path, options: Namespace) -> None:
    """The shipped network on one thread, beside a loop that does nothing but multiply."""
    import numba

    from bluejay.components.syntax.decoding import BATCH_WORDS
    from bluejay.components.syntax.model import NetworkPrior
    from bluejay.engine.kernels.quantized import ByteMatrix, multiply
    from bluejay.io.model_file import prior_part
    from bluejay.nn.examples import Examples
    from bluejay.nn.inference import FrozenNetwork, Scores
    from bluejay.nn.network import Pass
    from bluejay.threads import serial_blas

    @numba.njit
    def only_multiply(inputs: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
        for _ in range(2000):
            multiply(inputs, len(inputs), weights, sums)

    network, random = (
        prior_part("network", None, NetworkPrior.restore).network,
        np.random.default_rng(0),
    )
    frozen, weights, offsets = (
        FrozenNetwork.of(network),
        network.weights,
        np.arange(0, BATCH_WORDS, 15),
    )
    widths = len(weights["input"]) - 1, len(network.upos)
    batch = Examples(offsets, *(random.random((offsets[-1], n), np.float32) for n in widths))
    square, heads = random.random((700, 700), np.float32), np.ones(offsets[-1], int)
    tile = np.ones((16, 384), np.uint8), ByteMatrix.of(square[:384, :64], square[0, :64]).weights

    def in_bytes() -> None:
        scores = Scores(frozen, batch)
        scores.heads(), scores.relations(heads)

    def in_floats() -> None:
        scores = Pass(network, batch)
        scores.head_scores(), scores.relation_scores(heads)

    per_word = sum(table.size for table in weights.values())
    work = {
        "bytes, in the first cache": (
            lambda: only_multiply(*tile, np.empty((16, 64), "i4")),
            2000 * 16 * 384 * 64,
        ),
        "the network in bytes": (in_bytes, per_word * offsets[-1]),
        "floats, by BLAS": (lambda: square @ square, 700**3),
        "the network in floats": (in_floats, per_word * offsets[-1]),
    }
    with serial_blas():
        seconds = median_seconds({name: run for name, (run, _) in work.items()}, 31)
    header(f"{per_word:,} multiply-adds a word", "billions a second", "words a second")
    for name, (_, products) in work.items():
        rate = products / seconds[name]
        row(name, f"{rate / 1e9:.0f}", f"{rate / per_word:,.0f}")


def main() -> None:
    parts = {part.__name__: part for part in (learning, threads, dask, arithmetic)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--words", type=int)
    parser.add_argument("--old", type=Path, help="a checkout of the commit to compare with")
    parser.add_argument("--commands", nargs="+", choices=("tag", "parse"), default=("tag", "parse"))
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()
    if options.part == "learning" and not options.old:
        parser.error("learning needs --old")
    with tempfile.TemporaryDirectory() as folder:
        parts[options.part](Path(folder), options)


if __name__ == "__main__":
    main()
