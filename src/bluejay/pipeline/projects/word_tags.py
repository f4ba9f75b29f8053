"""Merging the words that are tagged everywhere, and the tag names that people have made up."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from bluejay.data.arrays import row_of_each
from bluejay.data.disagreements import Disagreement
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.merging.cells import chosen
from bluejay.io.project.editing import Edit
from bluejay.pipeline.projects.proposal import Proposal

Clash = tuple[str, str, str]
"""A word, our tag and theirs."""


def merge_word_tags(
    proposal: Proposal, ours: Lexicon, theirs: Lexicon, base: Mapping[str, str]
) -> list[Clash]:
    """A change on one side wins, and a tag wins over its withdrawal."""
    for name, upos in sorted(theirs.tag_map.items()):
        if name not in ours.tag_map:
            proposal.steps.append(partial(Edit.add_own_tag, tag=name, upos=upos))
        elif (own := ours.tag_map[name]) != upos:
            proposal.remarks.append(
                f"Their “{name}” is a kind of {upos}. Yours stays one of {own}."
            )
    earlier = {ours.key(word): tag for word, tag in base.items()}
    later = {ours.key(word): tags[0] for word, tags in theirs.everywhere.items()}
    clashes = []
    for word in sorted(earlier | later):
        own, other = ours.everywhere.get(word, [""])[0], later.get(word, "")
        tag, is_clash = chosen(earlier.get(word, ""), own, other)
        if tag != own:
            proposal.word_tags.append((word, own, tag))
            proposal.steps.append(partial(Edit.tag_word, word=word, tag=tag or None))
        elif is_clash:
            clashes.append((word, own, other))
    return clashes


def placed(clashes: list[Clash], text: LayeredText, lexicon: Lexicon) -> list[Disagreement]:
    """Each at its word's first use, or else on the first sentence."""
    if not clashes:
        return []
    which = text.form.map(lexicon.key).index_in([word for word, _, _ in clashes])
    numbers, places = np.unique(which, return_index=True)
    first, rows = (
        dict(zip(numbers.tolist(), places.tolist(), strict=True)),
        row_of_each(text.offsets),
    )
    found = []
    for number, (word, own, other) in enumerate(clashes):
        found.append(Disagreement(0, None, word, "everywhere", own, other))
        if (at := first.get(number)) is not None:
            index = int(at - text.offsets[rows[at]])
            found[-1] = found[-1]._replace(sentence=int(rows[at]), word=index, form=text.form[at])
    return found
