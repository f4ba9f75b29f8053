"""`bluejay suggest`."""

from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs


def suggest(
    corpus: options.CorpusPaths,
    /,
    *,
    output: options.Output = None,
    lexicon: options.LexiconPaths = (),
    count: Annotated[int, Parameter(name=["--count", "-n"])] = 100,
    sentences: options.Flag = False,
    retag: options.Retag = False,
    ignore_labels: options.IgnoreLabels = None,
    prior: options.PriorPath = None,
    encoder: options.Encoder = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    reading: options.Reading = None,
    lexicon_reading: options.LexiconReading = None,
) -> None:
    """List the words most worth tagging next. Filled in, the sheet is a lexicon.

    Parameters
    ----------
    count
        How many words or sentences to list.
    sentences
        List the sentences most worth correcting instead.
    """
    from bluejay.api import annotator
    from bluejay.io.sheet import check_replaceable

    check_outputs(output, corpus=corpus, inputs=[*lexicon, lexicon_reading, prior])
    check_replaceable(output)
    annotator.suggest(
        options.open_corpus(corpus, reading),
        lexicon=options.open_lexicon_or_tag_map(lexicon, lexicon_reading),
        count=count,
        sentences=sentences,
        prior=prior,
        encoder=encoder,
        retag=retag,
        ignore_labels=ignore_labels,
        seed=seed,
        threads=threads,
    ).write(output)
