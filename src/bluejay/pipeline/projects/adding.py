"""Adding whole texts to a project, and removing them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from bluejay.data import provenance
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.word_tags import with_word_tags
from bluejay.io.merging import merge_texts
from bluejay.io.project.editing import Edit
from bluejay.io.project.reading import versions_of
from bluejay.io.project.readings import base_of, packed_base
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.pipeline.lexicons import with_word_tags_of
from bluejay.pipeline.projects.holdings import Holdings, with_free_ids
from bluejay.pipeline.projects.offers import Arrival
from bluejay.pipeline.projects.old_names import old_name_remarks
from bluejay.pipeline.projects.proposal import Proposal, counted
from bluejay.pipeline.projects.recognising import overlaps


def addition(held: Holdings, arrivals: Sequence[tuple[Arrival, bytes | None]]) -> Proposal:
    """Put texts after all others, without their guessed labels. Each comes with its packed file."""
    known, ids = held.lexicon, held.project.sentence_ids()

    def write(edit: Edit) -> None:
        lexicon, taken = known, set(ids)
        for (reading, text), file in arrivals:
            text, lexicon = _adopt_word_tags(with_free_ids(text, taken), edit, lexicon)
            number = add_text(edit, reading.name, reading.digest, text)
            edit.add_reading(reading._replace(texts=(number,)), packed_base(text), file)

    read = [arrival.reading for arrival, _ in arrivals]
    old_names = (old_name_remarks(held.project, arrival.text) for arrival, _ in arrivals)
    return Proposal(
        "addition",
        counted(len(read), "text") if read[1:] else read[0].name,
        held.basis,
        added=[(reading.name, len(text)) for (reading, text), _ in arrivals],
        description=read[0].description,
        remarks=[*chain(*(reading.warnings for reading in read), *old_names)],
        steps=[write],
    )


def add_text(edit: Edit, name: str, digest: str, text: LayeredText) -> int:
    number = edit.add_text(name, digest)
    for version, place in zip(versions_of(text), text.offsets.tolist(), strict=False):
        edit.add_sentence(version._replace(text=number, place=place))
    return number


def removal(held: Holdings, number: int) -> Proposal:
    if number not in held.names:
        raise Refusal("That text is no longer in the project.")
    if len(held.names) == 1:
        raise Refusal("A project needs a text. Add another before you remove this one.")
    name, text = held.names[number], held.text(number)
    read = base_of(held.project, (reading for reading in held.readings if number in reading.texts))
    read = read.take(overlaps([read], text, [True])[0].covered.nonzero()[0])
    checked = f"{text.checked.sum():,} of them checked"
    return Proposal(
        "removal",
        name,
        held.basis,
        texts=[name],
        merged=merge_texts(read, text, read),
        remarks=[
            f"It has {counted(len(text), 'sentence')}, {checked}. Its own file is not touched."
        ],
        steps=[partial(Edit.remove_text, id=number)],
    )


def _adopt_word_tags(
    text: LayeredText, edit: Edit, lexicon: Lexicon
) -> tuple[LayeredText, Lexicon]:
    """A draft's words that are tagged everywhere become the project's, unless it says otherwise."""
    merged = with_word_tags_of(lexicon, text)
    for name in sorted(merged.tag_map.keys() - lexicon.tag_map.keys()):
        edit.add_own_tag(name, merged.tag_map[name])
    for word in sorted(merged.everywhere.keys() - lexicon.everywhere.keys()):
        edit.tag_word(word, *merged.everywhere[word])
    again = with_word_tags(provenance.without_word_tags(text), merged)
    same = again.upos.equals(text.upos) & again.xpos.equals(text.xpos)
    return replace(text, everywhere=text.everywhere.only(same, False)), merged
