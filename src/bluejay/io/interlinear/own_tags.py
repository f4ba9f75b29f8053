"""The cells of the tier that we add to a file which cannot otherwise mark a guess."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bluejay.io.interlinear.phrase import AnalysedWord, is_filled

_ENDS_LIKE_A_GUESS = re.compile(r"\?!*$")


class NewTag(NamedTuple):
    name: str
    is_guess: bool

    def __str__(self) -> str:
        """A guess ends in `?`. A name that ends so itself is closed with `!`."""
        return self.name + "!" * bool(_ENDS_LIKE_A_GUESS.search(self.name)) + "?" * self.is_guess


def take_own_tags(words: Iterable[AnalysedWord]) -> None:
    """Last of all, since only then is it known which words have a tag on the file's own tiers."""
    for word in words:
        if is_filled(cell := word.own_cell):
            name = cell.removesuffix("?")
            name = name.removesuffix("!") if _ENDS_LIKE_A_GUESS.search(name) else name
            if cell.endswith("?"):
                word.guess = name
            elif not is_filled(word.tag):
                word.tag = name
