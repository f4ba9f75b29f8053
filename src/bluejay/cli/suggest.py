"""`bluejay suggest`."""

from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_not_input, check_outputs


def suggest(
    corpus: options.CorpusPaths,
    /,
    *,
    output: options.Output = None,
    lexicon: options.LexiconPaths = (),
    count: Annotated[int, Parameter(name=["--count", "-n"])] = 100,
    retag: Annotated[bool, Parameter(negative=())] = False,
    prior: options.PriorPath = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    reading: options.Reading = None,
    lexicon_reading: options.LexiconReading = None,
) -> None:
    """List the words most worth tagging next. Filled in, the sheet is a lexicon.

    Parameters
    ----------
    count
        How many words to list.
    retag
        Ignore the tags in the corpus.
    """
    from bluejay.api import suggest as pipeline
    from bluejay.io.sheet import check_replaceable

    check_outputs(output)
    check_not_input(output, *corpus, *lexicon, prior)
    check_replaceable(output)
    pipeline.suggest(
        options.open_corpus(corpus, reading),
        lexicon=options.open_lexicon(lexicon, lexicon_reading),
        count=count,
        prior=prior,
        retag=retag,
        seed=seed,
        threads=threads,
    ).write(output)
