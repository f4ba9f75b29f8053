"""The routes that write examples for a paper."""

from collections import defaultdict
from typing import Any, TypedDict

import numpy as np

from bluejay.io.examples import USUAL_LINES, Line, Style, excerpt, file_bytes, latex, spreadsheet
from bluejay.io.examples.example import NumberedExample, has_guesses
from bluejay.io.examples.setting import check_count, examples_of
from bluejay.workbench.routes.desk import Desk, route
from bluejay.workbench.workbench import Stale

FORMATS: dict[str, tuple[str, Style | None]] = {
    "gb4e": (".tex", "gb4e"),
    "expex": (".tex", "expex"),
    "docx": (".docx", None),
    "xlsx": (".xlsx", None),
    "csv": (".csv", None),
}
MOST_SHOWN = 20
SETTING = "examples"


class Chosen(TypedDict):
    id: int
    words: list[int]


class ExampleRoutes(Desk):
    @route
    def example_choice(self) -> dict[str, Any]:
        """The format and the lines that were chosen last."""
        with self._workbench.lock:
            return self._workbench.project.setting(
                SETTING, {"format": "docx", "lines": USUAL_LINES}
            )

    @route
    def example_preview(
        self, chosen: list[Chosen], format: str, lines: list[Line]
    ) -> dict[str, Any]:
        """The first examples, and all the LaTeX, since a browser copies only on a click."""
        examples, (ending, style) = self._examples(chosen, lines), FORMATS[format]
        with self._workbench.lock:
            if (choice := {"format": format, "lines": lines}) != self.example_choice():
                self._workbench.project.set(SETTING, choice)
        shown = examples[:MOST_SHOWN]
        return {
            "count": len(examples),
            "hasGuesses": has_guesses(examples),
            "ending": ending,
            "examples": [_shown(example.with_judgement_in_line()) for example in shown],
            "rows": spreadsheet.rows(shown) if ending in (".xlsx", ".csv") else None,
            "latex": style and latex.for_pasting(examples, style),
        }

    @route
    def example_file(self, chosen: list[Chosen], format: str, lines: list[Line]) -> bytes:
        return file_bytes(self._examples(chosen, lines), *FORMATS[format])

    def _examples(self, chosen: list[Chosen], lines: list[Line]) -> list[NumberedExample]:
        """Several hits in one sentence make one example."""
        hits = defaultdict[int, list[int]](list)
        for sentence in chosen:
            hits[sentence["id"]] += sentence["words"]
        check_count(len(hits))
        with self._workbench.lock:
            snapshot, files = self._workbench.snapshot(), self._workbench.file_names()
        positions = snapshot.outline.positions(np.array(list(hits)))
        if (positions < 0).any():
            raise Stale("A sentence", "since it was chosen, so choose it again")
        text = excerpt(snapshot.whole.text, positions, files)
        marked = [
            np.isin(np.arange(length), words)
            for length, words in zip(np.diff(text.offsets), hits.values(), strict=True)
        ]
        return examples_of(text, np.concatenate(marked), lines)


def _shown(example: NumberedExample) -> dict[str, Any]:
    return {
        "text": example.text,
        "words": list(zip(*example.aligned.values(), strict=True)),
        "free": example.free_lines,
        "isRightToLeft": example.is_right_to_left,
    }
