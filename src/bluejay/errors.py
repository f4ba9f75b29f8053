"""The two errors that bluejay raises on purpose, and the options that messages name.

A message holds an `Option`, and not its name. Python sees a keyword, and a command shows a flag.
"""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, get_args

_TAKEN_BY = {
    "read": ("input_format", "encoding", "tag_separator", "tiers", "letters", "line_breaks"),
    "read_lexicon": (
        *("lexicon_format", "lexicon_encoding", "lexicon_columns", "lexicon_language"),
        *("casing", "ignore_stress", "tag_map", "gloss_map"),
    ),
    "write": ("original",),
}
"""The options that Python gives to another function than the one that has the fault."""


@dataclass(frozen=True)
class Option:
    name: str
    """Its flag, with `_` for `-`."""
    value: str | None = None

    def __str__(self) -> str:
        value = "..." if self.value is None else f'"{self.value}"'
        for function, names in _TAKEN_BY.items():
            if self.name in names:
                keyword = self.name.removeprefix("lexicon_").removeprefix("input_")
                return f"`{function}({keyword}={value})`"
        return f"`{self.name}`" if self.value is None else f"`{self.name}={value}`"


def as_flag(option: Option) -> str:
    flag = "--" + option.name.replace("_", "-")
    return flag if option.value is None else f"{flag} {shlex.quote(option.value)}"


Wording: TypeAlias = Callable[[Option], str]


class Message:
    """A template and its values, as `logging` takes them. A value may be an option or a message."""

    def __init__(self, template: object, *values: object) -> None:
        self.template, self.values = template, values

    @classmethod
    def joined(cls, separator: str, parts: Iterable[object]) -> "Message":
        values = tuple(parts)
        return Message(separator.join(["%s"] * len(values)), *values)

    @property
    def options(self) -> list[Option]:
        found: list[Option] = []
        self.worded(lambda option: found.append(option) or "")  # type: ignore[func-returns-value]
        return found

    def worded(self, wording: Wording) -> str:
        """The text, with each option as one front end calls it."""

        def shown(part: object) -> object:
            if isinstance(part, Message):
                return part.worded(wording)
            return wording(part) if isinstance(part, Option) else part

        text = str(shown(self.template))
        return text % tuple(map(shown, self.values)) if self.values else text

    def __str__(self) -> str:
        return self.worded(str)


class InputError(Message, ValueError):
    """A corpus, lexicon or model cannot be used. The commands exit with status 1."""


class UsageError(Message, ValueError):
    """The settings are impossible or contradict each other. The commands exit with status 2."""


def some_of(names: Sequence[str], most: int, separator: str = ", ") -> str:
    """The first names, and how many others there are."""
    return separator.join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def check_choice(what: str, value: str | None, choices: object) -> None:
    """Refuse a value that is neither None nor in the Literal type `choices`."""
    if value is not None and value not in get_args(choices):
        raise UsageError(f"{value!r} is no {what}: choose from {', '.join(get_args(choices))}")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise UsageError("%s must be at least 0, not %s", Option("seed"), seed)
