"""Sentences as numbered, aligned examples for a paper: in LaTeX, Word or a spreadsheet."""

from collections.abc import Collection, Sequence

from bluejay.data.arrays import Bools
from bluejay.data.layered_text import LayeredText
from bluejay.errors import UsageError, check_choice
from bluejay.io.examples import latex, spreadsheet, word
from bluejay.io.examples.example import USUAL_LINES, Line, NumberedExample
from bluejay.io.examples.latex import Style
from bluejay.io.examples.setting import examples_of, excerpt
from bluejay.io.files import PathLike, output_stream, suffix_of
from bluejay.io.sheet import same_office_file

__all__ = ["ENDINGS", "USUAL_LINES", "Line", "Style", "excerpt", "file_bytes", "write_examples"]

ENDINGS = (".tex", ".docx", ".xlsx", ".csv", ".tsv")


def write_examples(
    text: LayeredText,
    path: PathLike,
    *,
    marked: Bools | None = None,
    style: Style | None = None,
    lines: Collection[Line] = USUAL_LINES,
) -> None:
    """Write each sentence as an example, with the `marked` words in bold.

    The path's ending gives the format. The `style` is LaTeX's package, by default gb4e.
    """
    ending = suffix_of(path)
    data = file_bytes(examples_of(text, marked, lines), ending, style)
    with output_stream(path, same_office_file) as stream:
        stream.write(data)


def file_bytes(
    examples: Sequence[NumberedExample], ending: str, style: Style | None = None
) -> bytes:
    check_choice("style of examples", style, Style)
    if ending not in ENDINGS:
        raise UsageError(f"the name of a file of examples must end in one of {', '.join(ENDINGS)}")
    if ending == ".tex":
        return latex.document(examples, style or "gb4e").encode()
    if style:
        raise UsageError(f"{style} is a LaTeX package, so the file's name must end in .tex")
    return word.document(examples) if ending == ".docx" else spreadsheet.table(examples, ending)
