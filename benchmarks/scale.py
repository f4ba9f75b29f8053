"""Time and peak memory of whole commands as the corpus grows, and of starting up. Unix only.

python -m benchmarks.scale
"""

import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from benchmarks import invented

MILLION = 1_000_000


def measure(*arguments: object, **environment: str) -> tuple[float, float]:
    """The seconds and peak megabytes of one command."""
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
    return time.perf_counter() - start, usage.ru_maxrss / unit


def show(work: str, words: int, seconds: float, megabytes: float) -> None:
    figures = f"{words:,} | {seconds:.1f} | {words / seconds:,.0f} | {megabytes:,.0f}"
    print(f"| {work} | {figures} |", flush=True)


def starting(folder: Path) -> None:
    print(f"--help: {median(measure('--help')[0] for _ in range(9)):.2f} s")
    cold, warm = (measure("demo", NUMBA_CACHE_DIR=str(folder / "cache"))[0] for _ in range(2))
    print(f"demo: {cold:.1f} s at first and then {warm:.1f} s, so {cold - warm:.1f} s of compiling")


def growing(folder: Path, sizes: list[int]) -> None:
    print("\n| command | words | seconds | words a second | peak MB |\n|---|---|---|---|---|")
    text, tagged, again, model = (folder / name for name in ("a.txt", "b.conllu", "c.conllu", "m"))
    for words in sizes:
        invented.write(words, text)
        show("`tag`", words, *measure("tag", text, "-o", tagged, "--save", model))
        show("`tag --model`, text", words, *measure("tag", text, "-o", again, "--model", model))
        retagging = measure("tag", tagged, "-o", again, "--model", model)
        show("`tag --model`, its own CoNLL-U", words, *retagging)
        show(
            "`train`, 10 iterations",
            words,
            *measure("train", text, "-o", again, "--iterations", 10),
        )
        sizes_of = ", ".join(f"{p.stat().st_size / 2**20:,.0f} MB" for p in (text, tagged, model))
        print(f"| text, output and model: {sizes_of} | | | | |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--words", nargs="*", type=int, default=[MILLION, 2 * MILLION, 10 * MILLION]
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        starting(Path(folder))
        growing(Path(folder), options.words)


if __name__ == "__main__":
    main()
