"""Questions about the whole project as it is at one moment. None of them holds up an edit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import Unaligned
from bluejay.io.misc import unaligned_lines
from bluejay.workbench.draft import Draft
from bluejay.workbench.outline import Outline


@dataclass(frozen=True, eq=False)
class Snapshot:
    outline: Outline
    drafts: Sequence[tuple[Draft, Ints]]
    """Each has the position of its sentences in the outline: -1 if outdated or in another."""
    lexicon: Lexicon

    @cached_property
    def _tagged(self) -> list[tuple[Draft, Ints]]:
        return [(draft.with_word_tags(self.lexicon), where) for draft, where in self.drafts]

    @cached_property
    def whole(self) -> Draft:
        """One draft of all the sentences, in their order."""
        positions = np.concatenate([where for _, where in self._tagged])
        rows = np.argsort(positions)[np.count_nonzero(positions < 0) :]
        return Draft.join([draft for draft, _ in self._tagged], rows)

    @cached_property
    def unaligned(self) -> Column[Unaligned]:
        return unaligned_lines(self.whole.text)

    def take(self, positions: Ints) -> LayeredText:
        """The sentences at some ascending positions, without the cost of `whole`."""
        parts = [(draft, np.flatnonzero(np.isin(at, positions)), at) for draft, at in self.drafts]
        text = LayeredText.join([draft.text.take(rows).compact() for draft, rows, _ in parts])
        return text.take(np.argsort(np.concatenate([at[rows] for _, rows, at in parts])))

    def most_useful(self, skipped: Collection[int]) -> int | None:
        """The position of the unchecked sentence that should teach the most."""
        return next(iter(self.by_usefulness(1, skipped)), None)

    def by_usefulness(self, count: int, skipped: Collection[int] = ()) -> list[int]:
        usefulness = np.zeros(len(self.outline))
        for draft, where in self.drafts:
            usefulness[where[where >= 0]] = draft.usefulness[where >= 0]
        choices = np.flatnonzero(~self.outline.checked & ~np.isin(self.outline.ids, list(skipped)))
        return choices[np.argsort(-usefulness[choices], kind="stable")[:count]].tolist()
