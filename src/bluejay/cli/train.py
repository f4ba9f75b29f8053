"""`bluejay train`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs
from bluejay.published.settings import TrainSettings


def train(
    corpus: options.CorpusPaths,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    dictionary: Path | None = None,
    held_out: Path | None = None,
    lm_text: list[Path] | None = None,
    runs_folder: Path | None = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    settings: Annotated[
        TrainSettings | None, Parameter(name="*", group="The method", consume_multiple=True)
    ] = None,
    reading: options.Reading = None,
    lexicon_reading: options.LexiconReading = None,
) -> None:
    """Train a tagger, a parser or a segmenter by a method of your choice, and save it.

    Parameters
    ----------
    output
        The model file to write.
    dictionary
        The only tags that each listed word may take: any lexicon file, or a tagged corpus.
    held_out
        The text to select on. By default every tenth sentence, if there is anything to select.
    lm_text
        More text for the language model of `match-lm`.
    runs_folder
        Keep each run here. By default a grid keeps its runs beside the model until it ends.
    """
    from bluejay.io.distributing import connected
    from bluejay.io.word_lists import word_counts

    check_outputs(
        output, corpus=[*corpus, held_out, *(lm_text or ())], inputs=[dictionary, lexicon_reading]
    )
    settings, temporary = settings or TrainSettings(), output.with_name(f"{output.name}.runs")
    source = (word_counts if settings.task == "segment" else options.open_corpus)(corpus, reading)
    listed = options.open_lexicon(dictionary, lexicon_reading)
    from bluejay.api import train as pipeline  # after the refusals, since numba loads slowly

    with connected(scheduler) as client:
        model = pipeline.train(
            source,
            dictionary=listed,
            held_out=options.open_corpus([held_out], reading) if held_out else None,
            lm_text=options.open_corpus(lm_text, reading) if lm_text else None,
            runs_folder=runs_folder or (temporary if settings.several_runs else None),
            seed=seed,
            threads=threads,
            client=client,
            **settings.chosen,
        )
    model.save(output)
    if settings.several_runs and not runs_folder:
        for kept in temporary.glob("[0-9a-f]" * 20 + ".model"):
            kept.unlink()
        with suppress(OSError):  # the user has put something else there
            temporary.rmdir()
