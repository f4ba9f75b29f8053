"""`bluejay suggest`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_not_input, check_outputs
from bluejay.errors import InputError, UsageError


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
    from bluejay.pipelines import suggest as pipeline

    check_outputs(output)
    check_not_input(output, *corpus, *lexicon, prior)
    if output is not None and output.is_file() and _has_tags(output):
        raise UsageError(f"{output} has tags filled in, which would be lost: choose another name")
    pipeline.suggest(
        options.open_corpus(corpus, reading),
        lexicon=options.open_lexicon(lexicon, lexicon_reading),
        count=count,
        prior=prior,
        retag=retag,
        seed=seed,
        threads=threads,
    ).write(output)


def _has_tags(path: Path) -> bool:
    try:
        return options.open_lexicon(path, None) is not None
    except InputError:
        return False
