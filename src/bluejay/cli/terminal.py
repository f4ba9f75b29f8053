"""Notes, progress and errors on standard error, and the exit status."""

import io
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn

from bluejay import progress
from bluejay.errors import InputError, Message, UsageError, as_flag
from bluejay.io.files import STANDARD_OUTPUT, naming_failures

SECONDS_BETWEEN_LINES = 10


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def fail(message: str, status: int) -> NoReturn:
    say(f"bluejay: {message}")
    sys.exit(status)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        line = Message(record.msg, *record.args or ()).worded(as_flag)
        say(("warning: " if record.levelno >= logging.WARNING else "") + line)


@contextmanager
def _plain_lines(title: str, total: int | None) -> Iterator[progress.Advance]:
    done, last_line = 0, time.monotonic()

    def advance(steps: int) -> None:
        nonlocal done, last_line
        done += steps
        if time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            say(f"{title}: {done:,}" + (f" of {total:,}" if total else ""))
            last_line = time.monotonic()

    say(title)
    yield advance


def _bars() -> progress.Listener:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    display = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    @contextmanager
    def bar(title: str, total: int | None) -> Iterator[progress.Advance]:
        task = display.add_task(title, total=total)
        display.start()
        try:
            yield partial(display.advance, task)
        finally:
            display.remove_task(task)
            if not display.tasks:
                display.stop()

    return bar


class _Stopped(KeyboardInterrupt):
    """A signal to stop. Its number is the only argument."""


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind the program as Ctrl-C does, so no temporary file is left."""

    def stop(number: int, frame: object) -> None:
        raise _Stopped(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_main = threading.current_thread() is threading.main_thread()
    fatal = [number for number in numbers if in_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _discard_output() -> None:
    """Otherwise Python tries to write it again on exit, and complains."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def reporting() -> Iterator[None]:
    """Show what the library says, and turn an expected error into one line and an exit status."""
    with _exiting_on_errors(), _stopping_cleanly(), _showing_notes():
        yield
        with naming_failures(STANDARD_OUTPUT):
            sys.stdout.flush()


@contextmanager
def _showing_notes() -> Iterator[None]:
    logger, notes = logging.getLogger("bluejay"), _Notes()
    logger.setLevel(logging.INFO)
    logger.addHandler(notes)
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it is often cp1252
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with progress.listening(_bars() if sys.stderr.isatty() else _plain_lines):
            yield
    finally:
        logger.removeHandler(notes)


@contextmanager
def _exiting_on_errors() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        fail(error.worded(as_flag), 2)
    except InputError as error:
        fail(error.worded(as_flag), 1)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        _discard_output()
        sys.exit(141)
    except OSError as error:
        if error.filename == STANDARD_OUTPUT:
            _discard_output()
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except MemoryError:
        fail("out of memory", 1)
    except _Stopped as stopped:
        fail("stopped", 128 + stopped.args[0])
    except KeyboardInterrupt:
        fail("interrupted", 130)
