"""Time and peak memory of whole commands, on text in an invented language. Unix only.

python -m benchmarks.scale starting|files|train
"""

import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import invented
from benchmarks.timing import median_seconds

MILLION = 1_000_000
SMALL_FILES = 3000


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    busy: float
    """Seconds of processor time."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def measure(*arguments: object, **environment: str) -> Cost:
    """The wall time and peak memory of one command."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as notes:
        command = [sys.executable, "-m", "bluejay", *map(str, arguments)]
        process = subprocess.Popen(
            command, stdout=notes, stderr=notes, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            notes.seek(0)
            sys.exit(notes.read().decode(errors="replace"))
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(
        time.perf_counter() - start, usage.ru_maxrss / unit, usage.ru_utime + usage.ru_stime
    )


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells: object) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def written(path: Path, words: int, seed: int = 0) -> Path:
    invented.write(words, path, seed)
    return path


def starting(folder: Path, sizes: Sequence[int]) -> None:
    """Small jobs, from an empty cache of kernels."""
    text, five = written(folder / "text.txt", sizes[0]), folder / "five.txt"
    five.write_text("".join(text.read_text().splitlines(keepends=True)[:5]))
    model, fast, lexicon = (folder / name for name in ("model", "fast", "lexicon.tsv"))

    def tag(*arguments: object) -> float:
        cache = str(folder / "cache")
        return measure(
            "tag", *arguments, "-o", folder / "out.conllu", NUMBA_CACHE_DIR=cache
        ).seconds

    def twice(work: str, *arguments: object) -> None:
        row(work, *(f"{tag(*arguments):.1f} s" for _ in range(2)))

    header("command", "first run", "later runs")
    row("`--help`", "", f"{median(measure('--help').seconds for _ in range(5)):.2f} s")
    twice(f"`tag` on {sizes[0]:,} words", text, "--save", model)
    twice("the same with `--fast`", text, "--fast", "--save", fast)
    models = {"the network": model, "a fast model": fast}
    runs = {name: partial(tag, five, "--model", path) for name, path in models.items()}
    for name, seconds in median_seconds(runs, 9).items():
        row(f"`tag --model` on five sentences, with {name}", "", f"{seconds:.2f} s")
    words = list(dict.fromkeys(text.read_text().split()))
    for tags in 50, 500:
        lexicon.write_text("".join(f"{word}\tT{n % tags}\n" for n, word in enumerate(words)))
        twice(f"`tag` with {tags} tags of one's own", text, "--lexicon", lexicon)


def fast_model(folder: Path) -> Path:
    text, model = written(folder / "text.txt", 20_000), folder / "model"
    measure("tag", text, "-o", folder / "learned.conllu", "--fast", "--save", model)
    return model


def small_files(folder: Path, sizes: Sequence[int]) -> None:
    """With a fast model, which hides the least of what a file costs."""
    model, text, many = fast_model(folder), written(folder / "one.txt", sizes[0]), folder / "many"
    lines = text.read_bytes().splitlines(keepends=True)
    many.mkdir()
    for n in range(SMALL_FILES):
        part = lines[n * len(lines) // SMALL_FILES : (n + 1) * len(lines) // SMALL_FILES]
        (many / f"{n:04}.txt").write_bytes(b"".join(part))
    options = "--model", model, "-o", folder / "out.conllu"
    corpora = {"one file": text, f"{SMALL_FILES:,} files": many}
    runs = {name: partial(measure, "tag", path, *options) for name, path in corpora.items()}
    header(f"`tag --model`, {sizes[0]:,} words", "time")
    for name, seconds in median_seconds(runs, 5).items():
        row(name, f"{seconds:.1f} s")


def training(folder: Path, sizes: Sequence[int]) -> None:
    texts = (written(folder / "text.txt", words) for words in sizes)
    header("command", *(f"{words:,} words" for words in sizes))
    costs = (measure("train", text, "-o", folder / "model", "--iterations", 10) for text in texts)
    row("`train --iterations 10`", *costs)


PARTS = {
    "starting": (starting, [3000]),
    "files": (small_files, [300_000]),
    "train": (training, [MILLION, 10 * MILLION]),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--words", nargs="+", type=int, help="the sizes of the texts")
    options = parser.parse_args()
    run, sizes = PARTS[options.part]
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), options.words or sizes)


if __name__ == "__main__":
    main()
