"""`bluejay parse`."""

from pathlib import Path

from bluejay.cli import options
from bluejay.cli.outputs import check_not_input, check_outputs
from bluejay.errors import UsageError


def parse(
    corpus: options.CorpusPaths,
    /,
    *,
    output: options.Output = None,
    lexicon: options.LexiconPaths = (),
    model: Path | None = None,
    save: Path | None = None,
    report: Path | None = None,
    gold: Path | None = None,
    prior: options.PriorPath = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    reading: options.Reading = None,
    lexicon_reading: options.LexiconReading = None,
) -> None:
    """Give each sentence a dependency tree, learning from the corpus itself.

    Parameters
    ----------
    model
        Parse with this saved model. If it has no tagger and one is needed, only that is learned.
    save
        Keep the model in this file.
    report
        Write an HTML page that shows the result.
    gold
        The same text with gold labels, for the report to compare with.
    """
    from bluejay.pipelines import parse as pipeline
    from bluejay.pipelines.distributing import connected

    if gold and not report:
        raise UsageError("--gold needs --report")
    check_outputs(output, save, report)
    check_not_input(output, *lexicon, model, prior, gold)
    for path in save, report:
        check_not_input(path, *corpus, *lexicon, prior, gold)
    with connected(scheduler) as client:
        result = pipeline.parse(
            options.open_corpus(corpus, reading),
            lexicon=options.open_lexicon(lexicon, lexicon_reading),
            model=model,
            prior=prior,
            seed=seed,
            threads=threads,
            client=client,
        )
        if save:
            result.model.save(save)
        if report:  # first, since the output may replace the corpus
            result.report(report, gold=gold)
        result.write(output)
