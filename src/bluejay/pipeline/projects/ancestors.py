"""The last state that two projects shared, which is the base for merging them.

A colleague's project is often a copy of ours, so it has no name of its own. But a project keeps
every version, and so shows by itself whether it was ever in some state.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import NamedTuple

from bluejay.data.layered_text import LayeredText
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import Reading, base_lines, base_of, readings

_CONTENT = {"sentences": "checked, conllu", "word_tags": "word, tag"}
_MOST_READINGS = 30


class Ancestor(NamedTuple):
    texts: list[LayeredText]
    word_tags: dict[str, str]


class State(NamedTuple):
    """The rows that were current after an edit."""

    position: int
    sentences: list[int]
    word_tags: list[int]
    digest: str = ""

    @classmethod
    def of(cls, project: ProjectReader, position: int) -> "State":
        query = "SELECT id FROM {} WHERE added_by <= ? AND coalesce(removed_by > ?, 1) ORDER BY {}"
        sentences, tags = (
            [id for (id,) in project.rows(query.format(*names), position, position)]
            for names in (("sentences", "text, place"), ("word_tags", "id"))
        )
        state = cls(position, sentences, tags)
        return state._replace(digest=state._digest_in(project))

    def was_of(self, project: ProjectReader) -> bool:
        return self._digest_in(project) == self.digest

    def rows(self, project: ProjectReader, table: str) -> list[tuple[str, str]]:
        query = f"SELECT {_CONTENT[table]} FROM json_each(?) JOIN {table} ON {table}.id = value"
        return project.rows(f"{query} ORDER BY key", json.dumps(getattr(self, table)))

    def _digest_in(self, project: ProjectReader) -> str:
        content = json.dumps([self.rows(project, table) for table in _CONTENT])
        return hashlib.sha256(content.encode()).hexdigest()


def common_ancestor(ours: ProjectReader, theirs: ProjectReader) -> Ancestor:
    """What one last took in of the other, or else where they parted, or else a file both read."""
    shared = _shared_edits(ours, theirs)
    project, state, since = ours, State.of(ours, shared), shared
    if (taken := _last_taken(ours, theirs)) and taken[1].position > shared:
        project, (since, state) = theirs, taken
    if (taken := _last_taken(theirs, ours)) and taken[1].position >= since:
        project, state = ours, taken[1]
    versions = list(project.versions(state.sentences))
    by_text: dict[int, list[int]] = {}
    for at, version in enumerate(versions):
        by_text.setdefault(version.text, []).append(at)
    texts = [project.corpus_of([versions[at] for at in rows]) for rows in by_text.values()]
    other, known = theirs if project is ours else ours, set(by_text)
    both = {_way(reading) for reading in readings(other, past=True)}
    for reading in readings(project, past=True):
        if _way(reading) in both and known.isdisjoint(reading.texts):
            known.update(reading.texts)
            texts.append(base_of(project, [reading]))
    return Ancestor(texts, dict(state.rows(project, "word_tags")))


def closest_readings(project: ProjectReader, texts: set[int], draft: bytes) -> Iterator[Reading]:
    """Those that a draft was made from. A later one would make its old labels look like changes."""
    own = [r for r in readings(project, past=True) if not texts.isdisjoint(r.texts)]
    lines, known = set(draft.decode().splitlines()), set[int]()
    latest = {text: [r for r in own if text in r.texts][:_MOST_READINGS] for text in texts}
    scores = {
        id: len(lines.intersection(base_lines(project, reading).splitlines()))
        for id, reading in {r.id: r for some in latest.values() for r in some}.items()
    }
    for reading in sorted(own, key=lambda r: (-scores.get(r.id, -1), r.id)):
        if known.isdisjoint(reading.texts):
            known.update(reading.texts)
            yield reading


def _way(reading: Reading) -> tuple[str, str]:
    return reading.digest, json.dumps(reading.options, sort_keys=True)


def _last_taken(project: ProjectReader, other: ProjectReader) -> tuple[int, State] | None:
    """The latest state of the other that a project took in, after the edit that did so."""
    rows = project.rows("SELECT added_by, state FROM current_colleagues WHERE state IS NOT NULL")
    taken = [(edit, State(*json.loads(state))) for edit, state in rows]
    taken.sort(key=lambda pair: (pair[1].position, pair[0]), reverse=True)
    return next((pair for pair in taken if pair[1].was_of(other)), None)


def _shared_edits(ours: ProjectReader, theirs: ProjectReader) -> int:
    def events(project: ProjectReader) -> Iterator[tuple[int, int]]:
        for table, content in _CONTENT.items():
            query = f"SELECT added_by, removed_by, id, {content} FROM {table} WHERE added_by"
            for added, removed, *row in project.rows(query):
                yield added, hash((table, *row))
                if removed:
                    yield removed, hash((table, row[0]))

    differing = set(events(ours)).symmetric_difference(events(theirs))
    return min(ours.position, theirs.position, *(edit - 1 for edit, _ in differing))
