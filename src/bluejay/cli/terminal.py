"""Notes, progress and errors on standard error, and the exit status."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from bluejay import progress
from bluejay.errors import InputError, UsageError

SECONDS_BETWEEN_LINES = 10


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def fail(message: str, status: int) -> NoReturn:
    say(f"bluejay: {message}")
    sys.exit(status)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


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
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    display = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    @contextmanager
    def bar(title: str, total: int | None) -> Iterator[progress.Advance]:
        task, done = display.add_task(title, total=total, count=""), 0

        def advance(steps: int) -> None:
            nonlocal done
            done += steps
            count = f"{done:,}" + (f"/{total:,}" if total else "")
            display.update(task, completed=done, count=count)

        display.start()
        try:
            yield advance
        finally:
            display.remove_task(task)
            if not display.tasks:
                display.stop()

    return bar


@contextmanager
def reporting() -> Iterator[None]:
    """Show what the library says, and turn an expected error into one line and an exit status."""
    logger, notes = logging.getLogger("bluejay"), _Notes()
    logger.setLevel(logging.INFO)
    logger.addHandler(notes)
    try:
        with progress.listening(_bars() if sys.stderr.isatty() else _plain_lines):
            yield
            sys.stdout.flush()
    except UsageError as error:
        fail(str(error), 2)
    except InputError as error:
        fail(str(error), 1)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except MemoryError:
        fail("out of memory", 1)
    except KeyboardInterrupt:
        fail("interrupted", 130)
    finally:
        logger.removeHandler(notes)
