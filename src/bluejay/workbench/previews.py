"""A proposal as a person is shown it: how much would change, and what."""

from collections import Counter
from itertools import groupby
from typing import Any

from bluejay.data.merging.result import Change
from bluejay.data.tokens import written
from bluejay.pipeline.projects.holdings import file_name
from bluejay.pipeline.projects.proposal import Proposal

MOST_CHANGES = 300
_KINDS = {
    "lost sentence": "sentence{s} removed",
    "lost label": "label{s} removed",
    "disagreement": "disagreement{s}",
    "lost check": "sentence{s} to check again",
    "label": "label{s} changed",
    "words": "sentence{s} reworded",
    "word tag": "word{s} tagged otherwise everywhere",
    "new label": "label{s} added",
    "new check": "sentence{s} checked",
    "text": "new text{s}",
    "new sentence": "new sentence{s}",
    "notes": "note{s} changed",
}
"""Those that a person most needs to see come first, and are the last to be cut from the list."""
_RANKS = {kind: rank for rank, kind in enumerate(_KINDS)}


def counts(proposal: Proposal) -> list[tuple[int, str]]:
    return [(count, what) for _, count, what in _counts(proposal)]


def preview(number: int, proposal: Proposal) -> dict[str, Any]:
    changes = sorted(_changes(proposal), key=lambda pair: _RANKS[pair[0]])
    listed = sorted(changes[:MOST_CHANGES], key=lambda pair: pair[1].sentence)
    groups = {at: list(own) for at, own in groupby(listed, lambda pair: pair[1].sentence)}
    merged, is_peer = proposal.merged, proposal.kind in ("draft", "project")
    texts = written(merged.text.take(list(groups))) if merged else []
    return {
        "number": number,
        "basis": str(proposal.basis),
        "kind": proposal.kind,
        "name": file_name(proposal.name),
        "texts": list(map(file_name, proposal.texts)),
        "description": proposal.description,
        "remarks": proposal.remarks,
        "counts": _counts(proposal),
        "added": [(file_name(name), size) for name, size in proposal.added],
        "wordTags": proposal.word_tags[:MOST_CHANGES],
        "sentences": [
            {"text": text, "changes": [{"kind": kind, **one._asdict()} for kind, one in own]}
            for text, own in zip(texts, groups.values(), strict=True)
        ],
        "unlisted": len(changes) - len(listed),
        "agreement": [
            {"layer": layer, **own._asdict()}
            for layer, own in (merged.agreement.items() if merged and is_peer else ())
        ],
    }


def _counts(proposal: Proposal) -> list[tuple[str, int, str]]:
    found = Counter(kind for kind, _ in _changes(proposal))
    found["disagreement"] = len(proposal.disagreements)
    found["word tag"], found["text"] = len(proposal.word_tags), len(proposal.added)
    found["new sentence"] += sum(size for _, size in proposal.added)
    return [
        (kind, found[kind], what.format(s="s" * (found[kind] != 1)))
        for kind, what in _KINDS.items()
        if found[kind]
    ]


def _changes(proposal: Proposal) -> list[tuple[str, Change]]:
    if not proposal.merged:
        return []
    clashes = (Change(d.sentence, d.form, d.layer, d.kept, d.other) for d in proposal.disagreements)
    return [("disagreement", one) for one in clashes] + [
        (_kind(one), one) for one in proposal.changes
    ]


def _kind(change: Change) -> str:
    if change.layer in ("words", "notes"):
        return change.layer
    what = {"sentence": "sentence", "checked": "check"}.get(change.layer, "label")
    return f"lost {what}" if not change.after else f"new {what}" if not change.before else what
