"""What the benchmarks of accuracy share: results that are kept, and Markdown."""

import hashlib
import json
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bluejay
from bluejay.io.files import atomic_write

Figures = dict[str, float]


def add_common_options(parser: ArgumentParser, name: str) -> None:
    runs = Path(__file__).parent / "runs" / name
    parser.add_argument("--runs", type=Path, default=runs, help="where finished work is kept")
    parser.add_argument("--threads", type=int, help="one for each core by default")
    parser.add_argument("--report", action="store_true", help="print what is done; train nothing")


@dataclass(frozen=True)
class Results:
    """Figures in a folder, a file for each experiment, so that the same command resumes."""

    folder: Path
    report_only: bool = False

    def get(self, experiment: dict[str, Any], measure: Callable[[], Figures]) -> Figures | None:
        """`experiment` holds all that decides the figures."""
        path = self.folder / f"{digest(json.dumps(experiment, sort_keys=True).encode())}.json"
        if path.exists():
            return json.loads(path.read_text(encoding="utf-8"))["figures"]
        if self.report_only:
            return None
        start, figures = time.process_time(), measure()
        kept = experiment | {"figures": figures, "cpu_seconds": time.process_time() - start}
        self.folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as stream:
            stream.write(json.dumps(kept).encode())
        print(json.dumps(kept), file=sys.stderr, flush=True)
        return figures


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def unlabelled(corpus: bluejay.Corpus) -> bluejay.Corpus:
    return bluejay.Corpus.from_sentences(corpus.text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(cells), "|")
    print()
