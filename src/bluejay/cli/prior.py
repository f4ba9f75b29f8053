"""`bluejay prior`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_not_input, check_outputs
from bluejay.published.settings import Task


def prior(
    treebanks: list[Path],
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    task: Task | None = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> None:
    """Fit a prior to treebanks of other languages, for `--prior`.

    Parameters
    ----------
    treebanks
        CoNLL-U files, or folders of them, with one file for each language.
    output
        The prior file to write.
    task
        Fit only the part that `tag` or `parse` needs. By default both.
    """
    from bluejay.api import prior as pipeline

    check_outputs(output)
    check_not_input(output, *treebanks)
    pipeline.prior(treebanks, task=task, seed=seed, threads=threads).save(output)
