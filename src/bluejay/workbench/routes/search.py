"""The routes of the Search view."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bluejay.data.search.counting import PLACE_TITLES, Axis, Count, Crosstab, paradigm_layers
from bluejay.data.search.finding import Condition, HitStatus, Matches, Search, find
from bluejay.data.search.layers import LAYERS, OF_TREES, ONE_FEATURE, SearchedText, layer_named
from bluejay.data.search.terms import Strictness
from bluejay.errors import UsageError
from bluejay.io.examples.setting import check_count
from bluejay.io.sheet import table_bytes
from bluejay.workbench import concordance
from bluejay.workbench.routes.desk import MOST_LINES, Desk, route
from bluejay.workbench.workbench import Tag

WATCHED_LINES = 20


class _Asked(NamedTuple):
    """The state of the view's boxes."""

    conditions: Sequence[Sequence[Any]] = ()
    pattern: bool = False
    match_case: bool = False
    ignore_accents: bool = False
    same_morpheme: bool = False
    status: HitStatus | None = None
    least_sure_first: bool = False
    trees: bool = True
    axes: Sequence[str] = ()
    with_words: bool = False
    cell: Sequence[str] | None = None
    """The row and column whose lines are wanted."""

    def answer(self, searched: SearchedText) -> tuple[Matches, Crosstab | None]:
        conditions = [Condition(*condition) for condition in self.conditions]
        strictness = Strictness(self.pattern, self.match_case, self.ignore_accents)
        search = Search(conditions, strictness, self.same_morpheme, self.status, self.trees)
        matches = find(searched, search)
        table = Crosstab(matches, list(map(Axis.named, self.axes))) if self.axes else None
        if table and self.cell:
            matches = table.matches(*self.cell)
        return matches.least_sure_first() if self.least_sure_first else matches, table


class SearchRoutes(Desk):
    @route
    def search_layers(self, trees: bool) -> dict[str, Any]:
        """What the menus offer."""
        _, searched = concordance.searched_text(self._workbench)
        names = [name for name in LAYERS if trees or name not in OF_TREES]
        names += [ONE_FEATURE + name for name in searched.feature_names]
        return {
            "layers": {name: layer_named(name).title for name in names},
            "places": {
                place: title for place, title in PLACE_TITLES.items() if trees or place != "head"
            },
            "paradigm": paradigm_layers(searched),
        }

    @route
    def search(
        self, limit: int, kept: Sequence[tuple[int, int]] = (), **boxes: Any
    ) -> dict[str, Any]:
        """A pattern is often half typed, so its fault is an answer and no refusal."""
        asked = _Asked(**boxes)
        snapshot, searched = concordance.searched_text(self._workbench)
        try:
            matches, table = asked.answer(searched)
        except UsageError as error:
            return {"problem": str(error)}
        if matches.are_sentences:
            matches = matches.take(np.sort(np.unique(matches.places[0], return_index=True)[1]))
        shown = concordance.first_and_kept(matches, min(limit, MOST_LINES), kept)
        self._learning.watch(list(dict.fromkeys(shown.places[0][:WATCHED_LINES].tolist())))
        return {
            "total": len(matches),
            "count": Count.of(matches.status)._asdict(),
            "areSentences": matches.are_sentences,
            "foundOn": [[name, n, name in matches.layers] for name, n in matches.found_on.items()],
            "lines": concordance.lines(self._workbench, snapshot, shown),
            "table": table and concordance.shown_table(table, asked.with_words),
        }

    @route
    def uses(self, word: str, limit: int) -> dict[str, Any]:
        """The lines of one word, with its spellings as tagging it everywhere takes them."""
        snapshot, searched = concordance.searched_text(self._workbench)
        is_use = snapshot.whole.keys.test(snapshot.lexicon.key(word).__eq__)
        matches = find(searched, Search()).take(is_use)
        shown = matches.take(slice(min(limit, MOST_LINES)))
        return {"total": len(matches), "lines": concordance.lines(self._workbench, snapshot, shown)}

    @route
    def hit_sentences(self, **boxes: Any) -> list[dict[str, Any]]:
        """All of them, to be made into examples."""
        snapshot, searched = concordance.searched_text(self._workbench)
        found = _Asked(**boxes).answer(searched)[0].by_sentence()
        check_count(len(found))
        return [{"id": int(snapshot.outline.ids[at]), "words": own} for at, own in found.items()]

    @route
    def counts_sheet(self, **boxes: Any) -> bytes:
        asked = _Asked(**boxes)
        _, table = asked.answer(concordance.searched_text(self._workbench)[1])
        if table is None:
            raise UsageError("first choose a layer to count by")
        return table_bytes(table.sheet(asked.with_words), ".xlsx", widths=(24, 14))

    @route
    def retag(self, hits: list[tuple[int, int]], tag: dict[str, str]) -> None:
        with self._workbench.lock:
            self._workbench.retag(hits, Tag(**tag))
            self._learning.ask()
