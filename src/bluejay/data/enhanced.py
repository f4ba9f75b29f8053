"""Enhanced dependencies. bluejay guesses none, and keeps a treebank's in step with its trees."""

from dataclasses import replace
from itertools import pairwise

from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText

Arc = tuple[str, str]
"""The id of a head, and a relation."""
ROOT = "0"


def arcs_in(cell: str) -> list[Arc]:
    found = (arc.partition(":") for arc in cell.split("|"))
    return [(head, relation) for head, _, relation in found if relation]


def cell_of(arcs: list[Arc]) -> str:
    """In the order that CoNLL-U asks for."""
    ordered = sorted(set(arcs), key=lambda arc: ([(len(n), n) for n in arc[0].split(".")], arc[1]))
    return "|".join(map(":".join, ordered)) or BLANK


def with_whole_graphs(text: LayeredText) -> LayeredText:
    """If a file has enhanced arcs, the root must reach every word by them, in every sentence.

    A word that it does not reach gains its arc from the tree.
    """
    if not text.deps.test(arcs_in).any():
        return text
    cells, headers = text.deps.tolist(), list(text.headers)
    tree = list(zip(text.head, text.deprel, strict=True))
    for row, (start, end) in enumerate(pairwise(text.offsets.tolist())):
        basic = {str(id): arc for id, arc in enumerate(tree[start:end], 1)}
        if any(BLANK in arc for arc in basic.values()):
            continue
        nodes = headers[row].empty_nodes
        old = dict(zip(basic, cells[start:end], strict=True)) | {n.id: n.deps for n in nodes}
        new = old | _mended({id: arcs_in(cell) for id, cell in old.items()}, basic)
        cells[start:end] = (new[id] for id in basic)
        mended = tuple(node._replace(deps=new[node.id]) for node in nodes)
        headers[row] = headers[row]._replace(empty_nodes=mended)
    return replace(text, deps=Column.of(cells), headers=headers)


def _mended(graph: dict[str, list[Arc]], basic: dict[str, Arc]) -> dict[str, str]:
    """The cells that change. An empty node has no arc in the tree, and hangs on its root."""
    root = next((id for id, (head, _) in basic.items() if head == ROOT), ROOT)
    spare = basic | {id: (root, "dep") for id in graph if id not in basic}
    reached, changed = {ROOT}, {}
    while rest := [id for id in graph if id not in reached]:
        if found := [id for id in rest if any(head in reached for head, _ in graph[id])]:
            reached.update(found)
        elif joinable := [id for id in rest if spare[id][0] in reached]:
            id = min(joinable, key=lambda id: bool(graph[id]))
            changed[id] = cell_of([*graph[id], spare[id]])
            reached.add(id)
        else:  # the tree has a cycle
            break
    return changed
