"""`bluejay segment`."""

from pathlib import Path

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs


def segment(
    corpus: options.CorpusPaths,
    /,
    *,
    model: Path,
    output: options.Output = None,
    reading: options.Reading = None,
) -> None:
    """Cut the words of a list or a text into morphs, and write them as Morfessor does.

    Parameters
    ----------
    model
        A file made by `bluejay train --task segment`.
    """
    from bluejay.io.word_lists import word_counts

    check_outputs(output, corpus=corpus, inputs=[model])
    counts = word_counts(corpus, reading)
    from bluejay.api import segment as api  # after the refusals, since numba loads slowly

    api.segment(counts, model=model).write(output)
