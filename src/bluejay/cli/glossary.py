"""`bluejay glossary`."""

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs


def glossary(
    corpus: options.CorpusPaths,
    /,
    *,
    output: options.Output = None,
    threads: options.Threads = None,
    reading: options.Reading = None,
) -> None:
    """List the words of a translated text with their likely meanings, as TSV, CSV, xlsx or LIFT."""
    check_outputs(output, corpus=corpus)
    source = options.open_corpus(corpus, reading)
    from bluejay.api import glossary as api  # after the refusals, since numba loads slowly

    api.glossary(source, threads=threads).write(output)
