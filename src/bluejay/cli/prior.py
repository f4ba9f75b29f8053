"""`bluejay prior`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs
from bluejay.io.options import PriorTask


def prior(
    treebanks: list[Path],
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    task: PriorTask | None = None,
    families: Path | None = None,
    encoder: options.Encoder = None,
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
        `tag` needs no trees: such a prior parses much as the shipped one does.
        `gloss` needs glossed texts, and fits only what `gloss` uses.
        `cut` needs only words, and fits only what finds word breaks.
        `read` fits only the tagger and parser of translations, for the treebanks' languages.
    families
        A table with the columns `code` (a file's name without its ending) and `family`.
    """
    from bluejay.api import prior as pipeline

    check_outputs(output, corpus=treebanks, inputs=[families])
    pipeline.prior(
        treebanks, task=task, families=families, encoder=encoder, seed=seed, threads=threads
    ).save(output)
