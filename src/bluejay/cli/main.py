"""The `bluejay` command."""

import atexit
import gc
import sys
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path

from cyclopts import App, CycloptsError, Parameter

from bluejay.cli import (
    annotate,
    annotator,
    check,
    cluster,
    demo,
    glossary,
    merge,
    prior,
    score,
    segment,
    train,
    vote,
)
from bluejay.cli.terminal import reporting
from bluejay.io.backups import original_of
from bluejay.io.patterns import note_left_out
from bluejay.version import __version__

COMMANDS: tuple[Callable[..., None], ...] = (
    demo.demo, check.check, annotate.annotate, annotator.gloss, glossary.glossary, annotator.tag,
    annotator.suggest, annotator.parse, merge.merge, cluster.cluster, train.train, segment.segment,
    vote.vote, score.score, prior.prior,
)  # fmt: skip
_ONE_INPUT = (
    *("--lexicon", "--dictionary", "--tag-map", "--gloss-map", "--families"),
    *("--model", "--prior", "--original", "--base", "--held-out", "--lm-text"),
)


def build_app(commands: Sequence[Callable[..., None]] = COMMANDS) -> App:
    app = App(
        name="bluejay",
        help="Learn glosses, tags, word classes and dependency trees from few labels or none.",
        version=__version__,
        default_parameter=Parameter(negative_iterable=(), negative_none=()),
    )
    for position, command in enumerate(commands):
        app.command(command, sort_key=position)
    return app


def _without_copies(arguments: Sequence[str]) -> list[str]:
    """Of `--lexicon words*`, a shell would give the flag a kept copy, and the corpus the rest."""
    copies = set[int]()
    for start, flag in enumerate(arguments, 1):
        if flag in _ONE_INPUT:
            paths = [Path(a) for a in takewhile(lambda a: a[:1] != "-", arguments[start:])]
            copies |= {at for at, path in enumerate(paths, start) if original_of(path) in paths}
    note_left_out([arguments[at] for at in sorted(copies)])
    return [argument for at, argument in enumerate(arguments) if at not in copies]


def main(arguments: Sequence[str] | None = None) -> None:
    atexit.register(gc.freeze)  # collecting numba's objects at exit takes a tenth of a short run
    gc.set_threshold(100_000)  # by default, a fifth of `gloss` goes into searching for cycles
    arguments = sys.argv[1:] if arguments is None else arguments
    app = build_app(
        [command for command in COMMANDS if command.__name__ in arguments[:1]] or COMMANDS
    )
    with reporting():  # settings check their own values as they are parsed
        try:
            command, bound, _ = app.parse_args(_without_copies(arguments), exit_on_error=False)
        except CycloptsError:
            sys.exit(2)
        command(*bound.args, **bound.kwargs)
