"""Time `tag --model` on many small files, and on the same text in one.

    python -m benchmarks.small_files MODEL TEXT

TEXT has a sentence on each line. The figures are medians of three runs of the command, in seconds
of processor time on one thread.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import median_seconds

FILES = 3000


def tag(corpus: Path, model: str) -> None:
    command = [sys.executable, "-m", "bluejay", "tag", str(corpus), "--model", model]
    subprocess.run([*command, "--threads", "1"], capture_output=True, check=True)


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description="Time tagging many small files.")
    parser.add_argument("model")
    parser.add_argument("text", type=Path)
    arguments = parser.parse_args()
    lines = arguments.text.read_bytes().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(FILES):
            part = lines[number * len(lines) // FILES : (number + 1) * len(lines) // FILES]
            Path(folder, f"{number:04}.txt").write_bytes(b"".join(part))
        corpora = {"one file": arguments.text, f"{FILES:,} files": Path(folder)}
        runs = {name: partial(tag, path, arguments.model) for name, path in corpora.items()}
        for name, seconds in median_seconds(runs, clock=children_seconds).items():
            print(f"{name}: {seconds:.1f} s")


if __name__ == "__main__":
    main()
