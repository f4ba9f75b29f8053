"""One `train` run on a local Dask cluster, with one worker and with two. Linux only.

python -m benchmarks.shared_training

The invented language is learned in about 20 iterations. After that, rounding decides how long the
line searches are, and so two runs do not do the same work.
"""

import resource
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster

import bluejay
from benchmarks import invented
from bluejay import progress

FILES = 8
COLUMNS = (
    "workers", "time", "times as fast", "before the first step", "an iteration",
    "a worker's memory", "last objective",
)  # fmt: skip


def megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def trained(files: list[Path], workers: int, iterations: int) -> tuple[float, list[str]]:
    """The seconds that the run took, and the cells that follow the ratio."""
    moments = []

    @contextmanager
    def listener(title: str, total: int | None) -> Iterator[progress.Advance]:
        yield lambda steps: moments.append(time.perf_counter()) if title == "Training" else None

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=workers, **options) as cluster,
        Client(cluster) as client,
    ):
        for seed in range(workers):  # so that each process has its kernels
            invented.write(12_000, Path(folder, f"{seed}.txt"), seed)
        bluejay.train(folder, client=client, iterations=1)
        start = time.perf_counter()
        with progress.listening(listener):
            model = bluejay.train(files, client=client, iterations=iterations)
        seconds = time.perf_counter() - start
        return seconds, [
            f"{moments[0] - start:.1f} s",
            f"{np.diff(moments).mean():.2f} s",
            f"{max(client.run(megabytes).values()):,.0f} MB",
            f"{model.training.curve[-1]:.7g}",
        ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=10_000_000)
    parser.add_argument("--files", nargs="+", type=Path, help="in the place of invented ones")
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--workers", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = options.files or [Path(folder, f"{seed}.txt") for seed in range(FILES)]
        if not options.files:
            with ProcessPoolExecutor() as pool:
                list(pool.map(invented.write, repeat(options.words // FILES), files, range(FILES)))
        runs = [trained(files, workers, options.iterations) for workers in options.workers]
    print(f"| {' | '.join(COLUMNS)} |\n" + "|---" * len(COLUMNS) + "|")
    for workers, (seconds, cells) in zip(options.workers, runs, strict=True):
        print(f"| {workers} | {seconds:.1f} s | {runs[0][0] / seconds:.2f} | {' | '.join(cells)} |")
    print(f"The client and the scheduler took {megabytes():,.0f} MB.")


if __name__ == "__main__":
    main()
