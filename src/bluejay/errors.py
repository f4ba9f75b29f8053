"""The two errors that bluejay raises on purpose. Each message is one line that names the cause.

Errors and log messages are written with command-line flags. For a caller in Python, this module
rewrites those as keywords.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

_SAME_NAME = """
    alpha anneal beta classes clean clusters count decoding dictionary dilution distance
    encoder fast features
    headline held_out initializer input_cost iterations l2 labels lexicon lm_text
    max_length method model neighborhood normalized order output_cost prior reparse restarts retag
    seed select smoothing sparsity spelling strict task threads tolerance vote
"""
KEYWORDS = {f"--{name.replace('_', '-')}": ("", name) for name in _SAME_NAME.split()} | {
    "--scheduler": ("", "client"),
    "--output-format": ("write", "format"),
    "--input-format": ("read", "format"),
    "--encoding": ("read", "encoding"),
    "--tag-separator": ("read", "tag_separator"),
    "--tiers": ("read", "tiers"),
    "--original": ("write", "original"),
    "--letters": ("read", "letters"),
    "--line-breaks": ("read", "line_breaks"),
    "--lexicon-format": ("read_lexicon", "format"),
    "--lexicon-encoding": ("read_lexicon", "encoding"),
    "--lexicon-columns": ("read_lexicon", "columns"),
    "--lexicon-language": ("read_lexicon", "language"),
    "--casing": ("read_lexicon", "casing"),
    "--ignore-stress": ("read_lexicon", "ignore_stress"),
    "--tag-map": ("read_lexicon", "tag_map"),
}
"""For a flag: the function that takes it, unless that is the one being called, and its keyword."""

_WITH_EXAMPLES = (
    "task|method|select|input-cost|casing|input-format|(?:lexicon-)?(?:encoding|columns)"
)
_NO_VALUES = "and|chooses|does|if|is|must|names|needs|or|overrides|to|weighs"
_FLAG_OR_USERS_TEXT = re.compile(
    rf"""
      ^(?!--)[^:\n]*[./\\]\w+(?=[:,]\ )     # the file's name that a message starts with
    | (?<!\w)(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`[^`\n]*`)    # quoted text
    | (?<![^\s(])(?:
        (?P<valued>--(?:{_WITH_EXAMPLES}))\ (?!(?:{_NO_VALUES})\b)(?P<value>\w+(?:[-,]\w+)*)
      | (?P<flag>--[a-z][a-z0-9-]*)(?![.:/\\]?\w)
    )
    """,
    re.VERBOSE,
)
_naming_flags = False


@contextmanager
def naming_flags() -> Iterator[None]:
    """Inside the block, on every thread, messages name command-line flags."""
    global _naming_flags
    before, _naming_flags = _naming_flags, True
    try:
        yield
    finally:
        _naming_flags = before


def in_callers_words(message: str) -> str:
    """The message with keywords for flags, unless a command is running."""

    def keyword(found: re.Match[str]) -> str:
        if (flag := found["valued"] or found["flag"]) not in KEYWORDS:
            return found[0]
        function, name = KEYWORDS[flag]
        value = f'"{found["value"]}"' if found["value"] else "..."
        if function:
            return f"`{function}({name}={value})`"
        return f"`{name}={value}`" if found["value"] else f"`{name}`"

    return message if _naming_flags else _FLAG_OR_USERS_TEXT.sub(keyword, message)


class _Rewording(logging.Handler):
    """Rewords a record before other handlers see it. A logger's filters skip its children's."""

    def emit(self, record: logging.LogRecord) -> None:
        if (message := in_callers_words(record.getMessage())) != record.getMessage():
            record.msg, record.args = message, ()
        # Python prints warnings when no handler is set up, and this one must not count as one.
        alone = _logger.handlers == [self] and not logging.getLogger().handlers
        if alone and logging.lastResort and record.levelno >= logging.lastResort.level:
            logging.lastResort.handle(record)


_logger = logging.getLogger("bluejay")
_logger.handlers.insert(0, _Rewording())


class InputError(ValueError):
    """A corpus, lexicon or model cannot be used. The commands exit with status 1."""

    def __str__(self) -> str:
        return in_callers_words(super().__str__())


class UsageError(ValueError):
    """The settings are impossible or contradict each other. The commands exit with status 2."""

    def __str__(self) -> str:
        return in_callers_words(super().__str__())


def check_choice(what: str, value: str | None, choices: object) -> None:
    """Refuse a value that is neither None nor in the Literal type `choices`."""
    if value is not None and value not in get_args(choices):
        raise UsageError(f"{value!r} is no {what}: choose from {', '.join(get_args(choices))}")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise UsageError(f"--seed must be at least 0, not {seed}")
