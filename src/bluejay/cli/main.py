"""The `bluejay` command."""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from cyclopts import App, CycloptsError, Parameter

from bluejay import __version__
from bluejay.cli.terminal import reporting

COMMANDS = (
    "demo", "check", "annotate", "tag", "suggest", "parse", "cluster", "train", "vote", "score",
    "prior",
)  # fmt: skip


def build_app(commands: Sequence[str] = COMMANDS) -> App:
    app = App(
        name="bluejay",
        help="Learn part-of-speech tags, word classes and dependency trees from unlabelled text.",
        version=__version__,
        default_parameter=Parameter(negative_iterable=(), negative_none=()),
    )
    for position, name in enumerate(commands):
        app.command(getattr(import_module(f"bluejay.cli.{name}"), name), sort_key=position)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    atexit.register(gc.freeze)  # collecting numba's objects at exit takes a tenth of a short run
    arguments = sys.argv[1:] if arguments is None else arguments
    app = build_app([name for name in COMMANDS if name in arguments[:1]] or COMMANDS)
    with reporting():  # settings check their own values as they are parsed
        try:
            command, bound, _ = app.parse_args(arguments, exit_on_error=False)
        except CycloptsError:
            sys.exit(2)
        command(*bound.args, **bound.kwargs)
