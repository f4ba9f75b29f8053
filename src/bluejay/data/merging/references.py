"""What names a word of a reworded sentence by its number: tokens, nodes, arcs and disagreements."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from bluejay.data import labels
from bluejay.data.column import BLANK
from bluejay.data.disagreements import Disagreement, read_note
from bluejay.data.header import EmptyNode, Header, MultiwordToken, Note

_HEAD = re.compile(r"[0-9]+(?:\.[0-9]+)?(?=:|$)")


class References:
    """Those of one side's sentence, as they are in one merged sentence."""

    def __init__(
        self, header: Header, forms: list[str], places: Sequence[int | None], new: list[str]
    ) -> None:
        """`places` has each word's among the `new` words. It may lie outside them, or be None."""
        self._header, self._forms, self._new = header, forms, new
        self._places = [at if at is not None and 0 <= at < len(new) else None for at in places]
        self._gone = [at is None for at in places]
        self._ids = {
            str(id): str(at + 1) for id, at in enumerate(self._places, 1) if at is not None
        }
        self._ids["0"], counts = "0", Counter[int]()
        placed = [(id, at + 1) for id, at in enumerate(places, 1) if at is not None]
        for node in header.empty_nodes if placed else ():
            # It follows the last word before it that is left, or else precedes the first.
            before = [number for id, number in placed if id <= node.place]
            if 0 < (before[-1] if before else placed[0][1]) <= len(new):
                counts[after := before[-1] if before else placed[0][1] - 1] += 1
                self._ids[node.id] = f"{after}.{counts[after]}"

    def arcs(self, cell: str) -> str:
        """Enhanced or rejected ones. An arc from a word that is not here goes."""
        heads = ((_HEAD.match(arc), arc) for arc in cell.split("|"))
        kept = (
            self._ids[head[0]] + arc[head.end() :] if head else arc
            for head, arc in heads
            if not head or head[0] in self._ids
        )
        return "|".join(kept) or BLANK

    def tokens(self) -> Iterator[MultiwordToken]:
        for token in self._header.tokens:
            own = self._places[token.start : token.end]
            if own[0] is not None and own == list(range(own[0], own[0] + len(own))):
                yield token._replace(start=own[0], end=own[0] + len(own))

    def nodes(self) -> Iterator[EmptyNode]:
        for node in self._header.empty_nodes:
            if node.id in self._ids:
                yield node._replace(id=self._ids[node.id], deps=self.arcs(node.deps))

    def disagreements(self, is_home: bool) -> Iterator[Note]:
        """Each goes with its word. Without one, it stays where its sentence starts."""
        for note in self._header.notes:
            if not (one := read_note(note, 0, self._forms)):
                continue
            if one.word is None:
                yield from [note] * is_home
            elif (at := self._places[one.word]) is not None:
                moved = self._with_heads(one._replace(word=at, form=self._new[at]))
                yield note if moved == one else Note(note.key, str(moved))
            elif self._gone[one.word] and is_home:
                yield Note(note.key, str(one._replace(word=None)))

    def _with_heads(self, one: Disagreement) -> Disagreement:
        def moved(label: str) -> str:
            head, relation = labels.arc_in(self._forms, label) or (BLANK, BLANK)
            if head == "0" or head not in self._ids:
                return label
            return labels.shown_arc(relation, id := self._ids[head], self._new[int(id) - 1])

        is_arc = one.layer == "head"
        return one._replace(kept=moved(one.kept), other=moved(one.other)) if is_arc else one
