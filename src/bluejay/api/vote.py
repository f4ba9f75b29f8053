"""`vote`: the majority of several taggings of one text, from any tools."""

import logging
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools, Floats
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.universal_tags import LabelColumn
from bluejay.errors import InputError, UsageError, check_choice
from bluejay.evaluation.alignment import check_same_words, main_column
from bluejay.io.corpus import Corpus
from bluejay.io.files import PathLike
from bluejay.io.merging import merge_texts
from bluejay.io.patterns import expanded
from bluejay.io.source import CorpusLike, Source
from bluejay.published.settings import Voting
from bluejay.published.tagging.voting import align, majority

log = logging.getLogger(__name__)


def vote(
    corpora: Sequence[CorpusLike] | PathLike,
    *,
    voting: Voting = "aligned",
    labels: LabelColumn | None = None,
) -> Corpus:
    """Give each word the tag that most of the corpora give it.

    Parameters
    ----------
    corpora
        Each file that a pattern matches is one.
    voting
        ``"aligned"`` first matches each corpus's tags to those of the most typical one.
        ``"naive"`` takes tags of the same name to be the same.
    labels
        The column that votes. By default UPOS, or XPOS in a corpus with no universal tags.
    """
    check_choice("kind of vote", voting, Voting)
    check_choice("column", labels, LabelColumn)
    if len(corpora := _each_corpus(corpora)) < 2:
        raise UsageError("a vote needs at least two tagged corpora")
    sources = [Source.of(corpus) for corpus in corpora]
    voters = [source.load() for source in sources]
    names = [labels or main_column(voter.upos) for voter in voters]
    columns: list[Column] = [getattr(v, name) for v, name in zip(voters, names, strict=True)]
    for source, voter, column in zip(sources, voters, columns, strict=True):
        check_same_words(voters[0], voter, [sources[0].name, source.name])
        if not column.annotated.any():
            raise InputError(f"{source.name}: there are no tags to vote with")

    if voting == "naive":
        backbone, tags = 0, sorted({tag for column in columns for tag in column.values} - {BLANK})
        votes = [column.index_in(tags) for column in columns]
    else:
        own = [np.where(column.annotated, column.codes, -1) for column in columns]
        backbone, renamings = align(own)
        tags = list(columns[backbone].values)
        votes = [np.append(new, -1)[old] for new, old in zip(renamings, own, strict=True)]
    winners, support = majority([votes.pop(backbone), *votes])

    chosen = Column.coded(winners, [*tags, BLANK])
    name = names[backbone]
    base = _with_peoples_work(voters[backbone], [*voters[:backbone], *voters[backbone + 1 :]], name)
    return Corpus.like(_with_winners(voters, base, name, chosen, support))


def _each_corpus(corpora: Sequence[CorpusLike] | PathLike) -> Sequence[CorpusLike]:
    given: Sequence[Any] = [corpora] if isinstance(corpora, str | os.PathLike) else corpora
    is_path = [isinstance(corpus, str | os.PathLike) for corpus in given]
    if all(is_path):
        return expanded(given)
    pairs = zip(given, is_path, strict=True)
    return [each for corpus, named in pairs for each in (expanded([corpus]) if named else [corpus])]


def _with_peoples_work(
    base: LayeredText, others: Sequence[LayeredText], name: LabelColumn
) -> LayeredText:
    """One voter without its votes, and with what people corrected and checked in the others."""
    is_tool, count = ~_is_persons(base), 0
    works = [
        provenance.blanked(provenance.without_guesses(voter), LABELS, ~_is_persons(voter))
        for voter in others
    ]
    for layer in LABELS:
        given = np.any([provenance.status(w, layer) == provenance.GIVEN for w in works], axis=0)
        base = provenance.blanked(base, [layer], is_tool & (given | (layer == name)))
    for work in works:
        if provenance.having(work, provenance.GIVEN, LABELS).any():
            merged = merge_texts(base, work)
            base, count = merged.text, count + len(merged.disagreements)
    if count:
        log.warning("People gave different labels (%d in all); `check` lists both", count)
    return base


def _is_persons(text: LayeredText) -> Bools:
    """Where a given tag is a person's. Another tool's tags are only votes."""
    is_ours = text.record("sources", "upos").annotated.any()
    return text.by_word(text.checked) | is_ours


def _with_winners(
    voters: Sequence[LayeredText],
    base: LayeredText,
    name: LabelColumn,
    chosen: Column,
    support: Floats,
) -> LayeredText:
    """A tag that a person gave is kept, and a word that any voter was given stays marked so."""
    steered = np.any(
        [provenance.source(voter, "upos").test(provenance.FROM_PERSON.__eq__) for voter in voters],
        axis=0,
    )
    kept = provenance.status(base, name) == provenance.GIVEN
    source = Column((steered | kept).astype(int), (provenance.FROM_MODEL, provenance.FROM_PERSON))
    opened, confidence = provenance.blanked(base, [name], ~kept), np.where(kept, 1.0, support)
    return provenance.with_guesses(opened, {name: chosen}, {"upos": confidence}, {"upos": source})
