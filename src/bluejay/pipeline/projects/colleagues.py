"""Taking in a colleague's project, or a draft that someone has corrected."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from bluejay.data.arrays import Bools
from bluejay.data.disagreements import with_disagreements
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.universal_tags import UPOS
from bluejay.data.word_tags import tagged_everywhere
from bluejay.errors import InputError, UsageError
from bluejay.io.conll import ConlluFile
from bluejay.io.options import ReadOptions
from bluejay.io.project import readings
from bluejay.io.project.database import StorageError
from bluejay.io.project.editing import Edit
from bluejay.io.project.reading import ProjectReader, persons_part
from bluejay.io.project.upgrading import in_memory
from bluejay.pipeline.projects import word_tags
from bluejay.pipeline.projects.adding import add_text
from bluejay.pipeline.projects.ancestors import State, closest_readings, common_ancestor
from bluejay.pipeline.projects.holdings import Holdings, with_free_ids
from bluejay.pipeline.projects.merging import merge_into, part_of
from bluejay.pipeline.projects.offers import Arrival
from bluejay.pipeline.projects.proposal import Proposal
from bluejay.pipeline.projects.recognising import Overlap


@contextmanager
def foreign_project(path: Path, name: str) -> Iterator[ProjectReader]:
    """Someone else's file may hold anything in its cells, and a fault in it is not one of ours."""
    try:
        with closing(ProjectReader(Path(name), in_memory(path, name))) as project:
            _check(project)
            yield project
    except StorageError as error:
        raise InputError(str(error)) from None


def from_project(
    held: Holdings, project: ProjectReader, digest: str, base: LayeredText | None = None
) -> Proposal:
    theirs, ancestor = Holdings(project), common_ancestor(held.project, project)
    proposal = Proposal("project", project.path.as_posix(), held.basis)
    proposal.description = "a workbench project"
    past = readings.readings(held.project, past=True)
    removed = {r.digest for r in past if held.names.keys().isdisjoint(r.texts)}
    covered, shared, new = dict[int, Bools](), list[LayeredText](), dict[int, LayeredText]()
    for number, name, first in project.rows(
        "SELECT id, name, digest FROM current_texts ORDER BY 1"
    ):
        if not len(text := theirs.text(number)):
            continue
        if related := held.shelf.related(text, held.named(name)):
            shared.append(text)
            covered |= {n: own.covered | covered.get(n, False) for n, own in related.items()}
        elif first and first in removed:
            proposal.remarks.append(f"Their {name} is left out, since you have removed that text.")
        else:
            new[number] = text
    tags = _own_words(theirs)
    clashes = word_tags.merge_word_tags(proposal, held.lexicon, tags, ancestor.word_tags)
    if shared:
        bases = ancestor.texts if base is None else [base]
        merge_into(
            proposal, held, covered, shared, part_of(bases, LayeredText.join(shared)), clashes
        )
    elif new:
        number, text = next(iter(new.items()))
        proposal.disagreements = word_tags.placed(clashes, text, held.lexicon)
        new[number] = with_disagreements(text, proposal.disagreements)
    if new:
        _add_texts(proposal, theirs, new, held.project)
    state = json.dumps(State.of(project, project.position))
    proposal.steps.append(partial(Edit.add_colleague, digest=digest, state=state))
    return proposal


def from_draft(
    held: Holdings,
    arrival: Arrival,
    related: Mapping[int, Overlap],
    base: LayeredText | None = None,
) -> Proposal:
    """A draft may have only some sentences, so it deletes none. It is never a text's next base."""
    (reading, text), project = arrival, held.project
    proposal = Proposal("draft", reading.name, held.basis, description=reading.description)
    proposal.remarks += reading.warnings
    if base is None:
        made_from = closest_readings(
            project, set(related), ConlluFile.serialize(persons_part(text))
        )
        bases = [readings.base_of(project, [one]) for one in made_from]
    else:
        bases = [base]
    clashes = word_tags.merge_word_tags(proposal, held.lexicon, tagged_everywhere(text), {})
    covered = {number: overlap.matched for number, overlap in related.items()}
    merge_into(proposal, held, covered, [text], part_of(bases, text, deletes=False), clashes)
    proposal.steps.append(partial(Edit.add_colleague, digest=reading.digest, state=None))
    return proposal


def _own_words(held: Holdings) -> Lexicon:
    """What was said in a project's workbench, and the kinds of the tags that were used for it."""
    everywhere, kinds = held.lexicon.everywhere, held.lexicon.tag_map
    names = {*held.project.own_tags(), *(tags[0] for tags in everywhere.values())}
    return Lexicon({}, everywhere=everywhere, tag_map={n: kinds[n] for n in names & kinds.keys()})


def _add_texts(
    proposal: Proposal, theirs: Holdings, new: Mapping[int, LayeredText], ours: ProjectReader
) -> None:
    """With their readings and files, so that these texts can be updated and written back too."""
    project, digests = theirs.project, dict(theirs.project.rows("SELECT id, digest FROM texts"))
    kept: Sequence[tuple[readings.Reading, bytes, bytes | None]] = [
        (r, readings.packed_base(readings.base_of(project, [r])), _file(project, r.digest))
        for r in reversed(theirs.readings)
        if not new.keys().isdisjoint(r.texts)
    ]
    ids = ours.sentence_ids()

    def write(edit: Edit) -> None:
        taken = set(ids)
        numbers = {
            n: add_text(edit, theirs.names[n], digests[n], with_free_ids(text, taken))
            for n, text in new.items()
        }
        for reading, base, file in kept:
            texts = tuple(numbers[n] for n in reading.texts if n in numbers)
            edit.add_reading(reading._replace(texts=texts), base, file)

    proposal.added = [(theirs.names[number], len(text)) for number, text in new.items()]
    proposal.steps.append(write)


def _file(project: ProjectReader, digest: str) -> bytes | None:
    data = readings.stored_file(project, digest)
    return readings.packed(data) if data and hashlib.sha256(data).hexdigest() == digest else None


_TYPES = {
    "history": {"position": "integer"},
    "texts": {"name": "text", "digest": "text"},
    "sentences": {"text": "integer", "place": "real", "checked": "integer", "conllu": "text"},
    "word_tags": {"word": "text", "tag": "text"},
    "own_tags": {"tag": "text", "upos": "text"},
    "renamings": {"about": "text"},
    "readings": {"base": "blob"},
    "files": {"bytes": "blob"},
}


def _check(project: ProjectReader) -> None:
    try:
        for table, cells in _TYPES.items():
            wrong = " OR ".join(f"typeof({cell}) != '{kind}'" for cell, kind in cells.items())
            if project.rows(f"SELECT 1 FROM {table} WHERE {wrong}"):
                raise ValueError(f"its table of {table} is faulty")
        for reading in readings.readings(project, past=True):
            ReadOptions(**reading.options)
            "".join([*reading[:4], *reading.warnings, *reading.options.values()])
            float(reading.modified or 0)
        for (state,) in project.rows("SELECT state FROM colleagues WHERE state IS NOT NULL"):
            int(State(*json.loads(state)).position)
        project.lexicon(project.given_lexicon())
        tags = project.own_tags()
        if len(project.rows("SELECT * FROM history")) != 1 or not {*tags.values()} <= {*UPOS}:
            raise ValueError("its history or its tags are faulty")
    except (ValueError, TypeError, LookupError, AttributeError, UsageError) as error:
        raise InputError(f"{project.path}: the project is damaged ({error})") from None
