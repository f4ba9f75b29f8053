"""`bluejay parse`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import Results


def parse(
    corpus: options.CorpusPaths,
    /,
    *,
    output: options.Output = None,
    lexicon: options.LexiconPaths = (),
    strict: Annotated[bool, Parameter(negative=())] = False,
    retag: Annotated[bool, Parameter(negative=())] = False,
    reparse: Annotated[bool, Parameter(negative=())] = False,
    ignore_labels: options.IgnoreLabels = None,
    clean: Annotated[bool, Parameter(negative=())] = False,
    model: Path | None = None,
    save: Path | None = None,
    report: Path | None = None,
    gold: Path | None = None,
    prior: options.PriorPath = None,
    encoder: options.Encoder = None,
    output_format: options.OutputFormat = None,
    original: options.Original = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    reading: options.Reading = None,
    lexicon_reading: options.LexiconReading = None,
) -> None:
    """Give each sentence a dependency tree, learning from the corpus itself.

    Parameters
    ----------
    strict
        A word in the lexicon takes only the tags listed there.
    retag
        Guess again all guessed tags, without the lexicon that a draft remembers. Yours stay.
    reparse
        Guess again all guessed trees, as every run does. Yours stay.
    clean
        Write the final treebank, without the MISC keys that tell guesses from corrections.
    model
        Parse with this saved model. If it has no tagger and one is needed, only that is learned.
    save
        Keep the model in this file.
    report
        Write an HTML page that shows the result.
    gold
        The same text with gold labels, for the report to compare with.
    """
    from bluejay.api import parse as pipeline
    from bluejay.io.distributing import connected

    results = Results(output, output_format, save, report, gold, original, reading)
    open_lexicon = options.open_lexicon if model else options.open_lexicon_or_tag_map
    results.check(corpus, *lexicon, lexicon_reading, model, prior)
    with connected(scheduler) as client:
        result = pipeline.parse(
            options.open_corpus(corpus, reading),
            lexicon=open_lexicon(lexicon, lexicon_reading),
            model=model,
            prior=prior,
            encoder=encoder,
            strict=strict,
            retag=retag,
            reparse=reparse,
            ignore_labels=ignore_labels,
            clean=clean,
            seed=seed,
            threads=threads,
            client=client,
        )
        results.write(result)
