"""`bluejay cluster`."""

from bluejay.cli.options import CorpusPaths, Output, Reading, Scheduler, Seed, Threads, open_corpus
from bluejay.cli.outputs import check_outputs
from bluejay.cli.terminal import say
from bluejay.clustering import Algorithm
from bluejay.io.classes import ClassFormat


def cluster(
    corpus: CorpusPaths,
    /,
    *,
    classes: int,
    output: Output = None,
    algorithm: Algorithm = "brown",
    output_format: ClassFormat | None = None,
    min_count: int = 1,
    restarts: int = 1,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    reading: Reading = None,
) -> None:
    """Group the words of a corpus into classes.

    Parameters
    ----------
    classes
        How many classes to make.
    algorithm
        `brown` also gives a hierarchy; `exchange`, as in mkcls, usually fits the text better.
    output_format
        By default `paths` for Brown clustering and `mkcls` for exchange.
    min_count
        Rarer words are left out, or put in class 1 in the mkcls format.
    restarts
        How many random starts exchange tries. The likeliest result is kept.
    """
    from bluejay.io.distributing import connected

    check_outputs(output, corpus=corpus)
    source = open_corpus(corpus, reading)
    from bluejay.api import cluster as pipeline  # after the refusals, since numba loads slowly

    with connected(scheduler) as client:
        clustering = pipeline.cluster(
            source,
            classes=classes,
            algorithm=algorithm,
            min_count=min_count,
            restarts=restarts,
            seed=seed,
            threads=threads,
            output=output or "-",
            output_format=output_format,
            client=client,
        )
    say(clustering.summary())
