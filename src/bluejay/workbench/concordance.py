"""The lines of a search."""

from typing import Any

from bluejay.pipeline.editing.sentence import EditedSentence
from bluejay.workbench.snapshot import Query
from bluejay.workbench.views import direction, shown_word
from bluejay.workbench.workbench import Workbench

CONTEXT_WORDS = 9
SENTENCES_AT_ONCE = 100
"""Edits can come between these batches of a concordance."""


def concordance(workbench: Workbench, query: Query, limit: int) -> dict[str, Any]:
    with workbench.lock:
        snapshot = workbench.snapshot()
    total, hits = snapshot.search(query, limit)
    ids = [int(snapshot.outline.ids[hit.position]) for hit in hits]
    distinct, sentences, lines = list(dict.fromkeys(ids)), dict[int, EditedSentence](), []
    for start in range(0, len(distinct), SENTENCES_AT_ONCE):
        with workbench.lock:
            sentences |= workbench.sentences(distinct[start : start + SENTENCES_AT_ONCE])
    for id, hit in zip(ids, hits, strict=True):
        found = sentences[id]
        forms = [word.form for word in found.words]
        lines.append({
            "id": id,
            "number": hit.position + 1,
            "index": hit.word,
            "before": " ".join(forms[max(hit.word - CONTEXT_WORDS, 0) : hit.word]),
            "after": " ".join(forms[hit.word + 1 : hit.word + 1 + CONTEXT_WORDS]),
            "word": shown_word(workbench, found.words[hit.word]),
            "checked": found.checked,
            "direction": direction(found),
            "translation": next((text for _, text in found.header.translations), ""),
        })  # fmt: skip
    return {"total": total, "lines": lines}
