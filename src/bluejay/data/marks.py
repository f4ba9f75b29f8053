"""The MISC keys that say what bluejay guessed, how sure it was, and what it was given."""

from collections.abc import Mapping
from dataclasses import replace

from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus

TAG_GUESS, TAG_CONFIDENCE, TAG_SOURCE = "TagGuess", "TagConfidence", "TagSource"
HEAD_GUESS, HEAD_SOURCE = "HeadGuess", "HeadSource"
HEAD_REJECTED = "HeadRejected"
GIVEN, LEXICON, GUESS = "given", "lexicon", "guess"


def read_mark(corpus: Corpus, key: str) -> Column:
    """Each word's value for a MISC key, blank where it has none."""
    prefix = f"{key}="

    def value(misc: str) -> str:
        found = (item for item in misc.split("|") if item.startswith(prefix))
        return next(found, prefix + BLANK).removeprefix(prefix)

    return corpus.misc.map(value)


def with_marks(corpus: Corpus, marks: Mapping[str, Column]) -> Corpus:
    """Set MISC keys and keep all others. A blank value removes its key."""

    def others(misc: str) -> str:
        items = misc.split("|") if misc != BLANK else []
        return "|".join(item for item in items if item.partition("=")[0] not in marks)

    def append(misc: str, item: str) -> str:
        return f"{misc}|{item}" if misc and item else misc or item

    misc = corpus.misc.map(others)
    for key, column in marks.items():
        items = [f"{key}={value}" if value != BLANK else "" for value in column.values]
        misc = misc.combine(Column.coded(column.codes, items), append)
    return replace(corpus, misc=misc.map(lambda cell: cell or BLANK))
