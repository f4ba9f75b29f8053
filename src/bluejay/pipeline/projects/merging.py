"""Merging a newcomer into the texts that it is a version of."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bluejay.data.arrays import Bools, offsets_of
from bluejay.data.disagreements import (
    Disagreement,
    disagreements_in,
    with_disagreements,
)
from bluejay.data.header import DISAGREEMENT
from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import documents
from bluejay.io.merging import merge_texts
from bluejay.io.project.reading import persons_part
from bluejay.pipeline.projects import word_tags
from bluejay.pipeline.projects.holdings import Holdings
from bluejay.pipeline.projects.old_names import old_name_remarks
from bluejay.pipeline.projects.placing import rewrite
from bluejay.pipeline.projects.proposal import Proposal, counted
from bluejay.pipeline.projects.recognising import overlaps


def merge_into(
    proposal: Proposal,
    held: Holdings,
    covered: Mapping[int, Bools],
    theirs: Sequence[LayeredText],
    base: LayeredText | None,
    clashes: list[word_tags.Clash],
    *,
    is_whole: bool = False,
) -> None:
    """`covered` has, for each of our texts, the sentences that theirs speak for."""
    rows = np.concatenate([held.rows_of(text)[own] for text, own in sorted(covered.items())])
    other = persons_part(LayeredText.join(theirs))
    is_newer = proposal.kind in ("update", "rereading")
    merged = merge_texts(ours := held.take(rows), other, base, is_whole=is_whole, is_newer=is_newer)
    found = [*merged.disagreements, *(more := word_tags.placed(clashes, merged.text, held.lexicon))]
    text, settled = with_disagreements(merged.text, more), set[Disagreement]()
    if not is_newer:
        settled, known = _seen_before(held, text)
        found = [one for one in found if one not in settled and one not in known]
        text = _without(text, settled)
    is_same = merged.unchanged >= 0
    is_same[[one.sentence for one in (*more, *settled)]] = False
    sources = np.where(is_same, merged.unchanged, merged.ours_sentences)
    starts = np.isin(merged.their_sentences, offsets_of(list(map(len, theirs)))).nonzero()[0]
    plan = rewrite(
        held, rows, text, np.where(sources < 0, -1, rows[sources]), is_same, documents(text, starts)
    )
    proposal.merged, proposal.disagreements = merged, found
    proposal.texts = [held.names[number] for number in sorted(covered)]
    proposal.steps.append(plan.write)
    proposal.remarks += old_name_remarks(held.project, text, ours)
    if left_out := sum(map(len, covered.values())) - len(rows):
        proposal.remarks.append(
            f"It leaves out {counted(left_out, 'sentence')} of yours, which the project keeps."
        )


def part_of(
    bases: Sequence[LayeredText], theirs: LayeredText, *, deletes: bool = True
) -> LayeredText | None:
    """The sentences of some bases that theirs speak for."""
    if not (bases := [base for base in bases if len(base)]):
        return None
    found = overlaps(bases, theirs, [True] * len(bases))
    chosen = np.concatenate([own.covered if deletes else own.matched for own in found])
    return LayeredText.join(bases).take(np.flatnonzero(chosen)) if chosen.any() else None


def _seen_before(held: Holdings, text: LayeredText) -> tuple[set[Disagreement], set[Disagreement]]:
    """Those of a merged text that were settled in the project once, and those that it has open."""

    def names(text: LayeredText) -> dict[Disagreement, tuple[object, ...]]:
        return {
            d: (d.layer == "everywhere" or text.headers[d.sentence].id, *d[2:])
            for d in disagreements_in(text)
        }

    query = "SELECT id FROM sentences, history WHERE added_by <= position AND instr(conllu, ?)"
    if not (ids := [id for (id,) in held.project.rows(query, f"# {DISAGREEMENT}")]):
        return set(), set()
    present, still_open = names(text), set(names(held.corpus).values())
    settled = set(names(held.project.corpus(ids)).values()) - still_open
    return (
        {one for one, name in present.items() if name in settled},
        {one for one, name in present.items() if name in still_open},
    )


def _without(text: LayeredText, settled: set[Disagreement]) -> LayeredText:
    headers = list(text.headers)
    for one in settled:
        notes = (note for note in headers[one.sentence].notes if note.value != str(one))
        headers[one.sentence] = headers[one.sentence]._replace(notes=tuple(notes))
    return replace(text, headers=headers)
