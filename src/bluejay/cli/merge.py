"""`bluejay merge`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs
from bluejay.cli.terminal import say


def merge(
    ours: Path,
    theirs: Path,
    /,
    *,
    output: Annotated[Path, options.PATH_OR_HYPHEN, Parameter(name=["--output", "-o"])],
    base: Path | None = None,
    reading: options.Reading = None,
) -> None:
    """Combine two people's work on one text, and show how far they agree.

    Parameters
    ----------
    ours
        A draft or a project. Where two people disagree, its label stays in place.
    theirs
        Another version of the same text.
    output
        A CoNLL-U file, or a new project if the name ends in `.bluejay`.
    base
        The version that both started from, which shows who changed what.
    """
    from bluejay.api import merge as pipeline

    check_outputs(output, corpus=[ours, theirs, base])
    one, other = (options.open_corpus([path], reading) for path in (ours, theirs))
    merged = pipeline.merge(one, other, base=base and options.open_corpus([base], reading))
    merged.write(output)
    (say if str(output) == "-" else print)(str(merged))
