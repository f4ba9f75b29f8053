"""Whose each label is: nobody's yet, our guess, or a person's.

Only this module reads and writes our MISC keys and `# checked = yes`; docs/corrections.md lists
them. A guess is recorded in MISC, and a cell that differs from its record is a person's. So is a
cell whose history cannot be told, because a lost correction costs more than a kept guess.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bluejay.data import old_drafts
from bluejay.data.arrays import Bools, Floats, Ints, any_in_row, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.misc import join_misc, split_misc
from bluejay.data.trees import NONE, impossible_heads, parents_of

TAGS, ARCS = ("upos", "xpos"), ("head", "deprel")
LABELS = ("lemma", *TAGS, "feats", *ARCS)

UNKNOWN, GUESSED, GIVEN = range(3)
"""The status of a cell."""
STATUS_NAMES = ("unknown", "guessed", "given")
FROM_MODEL, FROM_LEXICON, FROM_PERSON = SOURCES = ("guess", "lexicon", "given")
"""What decided a tag or a head."""

_KEYS = (
    *("TagConfidence", "TagGuess", "TagSource"),
    *("HeadConfidence", "HeadGuess", "HeadRejected", "HeadSource"),
    *("DraftId", "LemmaGuess", "FeatsGuess"),
)
_CHECKED = re.compile(r"#\s*checked\s*=\s*(yes|true)\s*", re.IGNORECASE)
_CHECKED_KEY = re.compile(r"#\s*checked\s*=", re.IGNORECASE)
_HUNDREDTHS = (*(f"{hundredths / 100:.2f}" for hundredths in range(101)), BLANK)


def checked(corpus: Corpus) -> Bools:
    """By sentence: whether a person has marked it as checked."""
    found = np.zeros(len(corpus), bool)
    for sentence, lines in corpus.other_lines.items():
        for _, line in lines:
            if _CHECKED.fullmatch(line):
                found[sentence] = True
    return found


def with_checked(corpus: Corpus, sentences: Iterable[int], value: bool = True) -> Corpus:
    """The corpus with these sentences marked as checked, or no longer."""
    other_lines = dict(corpus.other_lines)
    for sentence in map(int, sentences):
        lines = [pair for pair in other_lines.get(sentence, ()) if not _CHECKED_KEY.match(pair[1])]
        if value:
            comments = sum(place == 0 and line.startswith("#") for place, line in lines)
            lines.insert(comments, (0, "# checked = yes"))
        other_lines[sentence] = tuple(lines)
    return replace(corpus, other_lines=other_lines)


def status(corpus: Corpus) -> dict[str, Ints]:
    """For each field of `LABELS`, each word's `UNKNOWN`, `GUESSED` or `GIVEN`."""
    return _reading(corpus).status


def given(corpus: Corpus) -> Corpus:
    """The corpus with only a person's labels: guesses are blank, and our keys are gone.

    Its heads may still clash; see `trees.impossible_heads`.
    """
    reading, blank = _reading(corpus), Column.filled(len(corpus.form))
    cells = {f: getattr(corpus, f).where(reading.status[f] == GIVEN, blank) for f in LABELS}
    cells["head"] = blank.where(_unparsed(corpus), cells["head"])
    keys = {
        "HeadRejected": reading.keys["HeadRejected"],
        "FeatsGuess": reading.keys["FeatsGuess"].where(reading.emptied_feats, blank),
    }
    return corpus.with_columns(cells | {"misc": join_misc(reading.others, keys)})


def clean(corpus: Corpus) -> Corpus:
    """The corpus without our MISC keys. All its labels then count as a person's."""
    return replace(corpus, misc=_reading(corpus).others)


def without(corpus: Corpus, fields: Collection[str]) -> Corpus:
    """The corpus with these fields blank, whoever filled them. No sentence is checked any more."""
    if not fields:
        return corpus
    blank = Column.filled(len(corpus.form))
    corpus = with_checked(write_guesses(corpus, {}), np.flatnonzero(checked(corpus)), False)
    return corpus.with_columns(dict.fromkeys(fields, blank))


def write_guesses(
    corpus: Corpus,
    cells: Mapping[str, Column],
    *,
    tag_confidence: Floats | None = None,
    head_confidence: Floats | None = None,
    tag_source: Column | None = None,
) -> Corpus:
    """Write guesses into every cell of their fields that is not a person's, and record them.

    `cells` has a column for any fields of `LABELS`; the others keep their cells and status.
    `tag_source` has one of `SOURCES` for each word. A blank source or a NaN writes no key.

    Outside checked sentences, a person's arc that no tree can hold moves to `HeadRejected`: one of
    `trees.impossible_heads`, or a relation with no head that disagrees about the root.
    """
    reading, blank = _reading(corpus), Column.filled(len(corpus.form))
    keys = dict(reading.keys)
    kept = {field: reading.status[field] == GIVEN for field in LABELS}
    if "head" in cells:
        rejected = _rejected(corpus, kept, cells["head"]) & ~reading.checked
        arcs = corpus.head.combine(corpus.deprel, _pair)
        keys["HeadRejected"] = arcs.where(rejected, keys["HeadRejected"])
        kept |= {field: kept[field] & ~rejected for field in ARCS}
    filled = {field: getattr(corpus, field).where(kept[field], cells[field]) for field in cells}
    written = corpus.with_columns(filled)
    ours = {field: reading.status[field] == GUESSED for field in LABELS}
    ours |= {field: ~kept[field] for field in cells}
    keys |= _records(written, ours)
    keys["FeatsGuess"] = reading.keys["FeatsGuess"].where(reading.emptied_feats, keys["FeatsGuess"])

    person = Column.filled(len(blank), FROM_PERSON)
    model = Column.filled(len(blank), FROM_MODEL)
    if cells.keys() & TAGS:
        source = model if tag_source is None else tag_source
        by_person = kept["upos" if "upos" in cells else "xpos"]
        keys["TagSource"] = person.where(by_person & source.annotated, source)
        keys["TagConfidence"] = blank if tag_confidence is None else _rounded(tag_confidence)
    if "head" in cells:
        keys["HeadSource"] = person.where(kept["head"], model)
        sure = blank if head_confidence is None else _rounded(head_confidence)
        keys["HeadConfidence"] = blank.where(kept["head"], sure)
    return replace(written, misc=join_misc(reading.others, keys))


def write_given(corpus: Corpus, field: str, words: Bools, cells: Column) -> Corpus:
    """Write a person's labels for the chosen words, even those that equal our guess.

    A blank hands the cell back to be guessed, except in FEATS, where it means no features.
    """
    reading = _reading(corpus)
    written = corpus.with_columns({field: cells.where(words, getattr(corpus, field))})
    ours = {name: reading.status[name] == GUESSED for name in LABELS}
    ours[field] = ours[field] & ~words
    if field == "deprel":
        ours["head"] = ours["head"] & ~(words & cells.annotated)
    keys = reading.keys | _records(written, ours)
    emptied = np.where(words, ~cells.annotated, reading.emptied_feats)
    emptied = emptied if field == "feats" else reading.emptied_feats
    keys["FeatsGuess"] = Column.filled(len(words), "none").where(emptied, keys["FeatsGuess"])
    return replace(written, misc=join_misc(reading.others, keys))


def confidence(corpus: Corpus, of: Literal["tag", "head"]) -> Floats:
    """The probability that was written for each word's tag or head, or NaN."""
    written = _reading(corpus).keys[f"{of.title()}Confidence"]
    return np.array([_probability(value) for value in written.values])[written.codes]


def source(corpus: Corpus, of: Literal["tag", "head"]) -> Column:
    """What decided each word's tag or head in the last run: one of `SOURCES`, or blank."""
    return _reading(corpus).keys[f"{of.title()}Source"]


def rejected_arcs(corpus: Corpus) -> Column:
    """Each word's given `HEAD:DEPREL` that no tree could hold, or blank."""
    return _reading(corpus).keys["HeadRejected"]


def once_guessed(corpus: Corpus, field: str) -> Bools:
    """Where a guess is on record for this field, whether or not the cell still has it."""
    return _recorded(_reading(corpus).keys)[field].annotated


def not_predicted(corpus: Corpus, field: str) -> Bools:
    """The cells that a score must leave out: given to us, steered by a given tag, or corrected.

    A sentence with none of our keys is another tool's, and all of it is predicted.
    """
    reading = _reading(corpus)
    ours = any_in_row(reading.marked, corpus.offsets)[row_of_each(corpus.offsets)]
    left_out = ours & (reading.status[field] == GIVEN)
    if field in TAGS:
        return left_out | reading.keys["TagSource"].test(FROM_PERSON.__eq__)
    if field in ARCS:  # `tag` predicts no heads
        return left_out | (ours & (reading.status["head"] == UNKNOWN))
    return left_out


class _Reading(NamedTuple):
    others: Column
    """MISC without our keys."""
    keys: dict[str, Column]
    marked: Bools
    checked: Bools
    """By word."""
    emptied_feats: Bools
    """Where a person deleted the features. No other blank cell is a correction."""
    status: dict[str, Ints]


_readings: WeakKeyDictionary[Corpus, _Reading] = WeakKeyDictionary()


def _reading(corpus: Corpus) -> _Reading:
    """A draft's MISC differs in nearly every word, so it is taken apart once for each corpus."""
    if corpus not in _readings:
        _readings[corpus] = _read(corpus)
    return _readings[corpus]


def _read(corpus: Corpus) -> _Reading:
    others, keys = split_misc(corpus.misc, _KEYS)
    marked = np.any([column.annotated for column in keys.values()], axis=0)
    in_checked = checked(corpus)[row_of_each(corpus.offsets)]
    filled = {field: getattr(corpus, field).annotated for field in LABELS}
    filled["head"] &= ~_unparsed(corpus)
    emptied = keys["FeatsGuess"].annotated & ~filled["feats"]
    filled["feats"] |= emptied
    same = _same_as_recorded(corpus, keys, marked) if marked.any() else {}
    statuses: dict[str, Ints] = {}
    for field in LABELS:
        statuses[field] = np.where(filled[field], np.int8(GIVEN), np.int8(UNKNOWN))
        statuses[field][filled[field] & same.get(field, False)] = GUESSED
        statuses[field][in_checked] = GIVEN
    return _Reading(others, keys, marked, in_checked, emptied, statuses)


def _unparsed(corpus: Corpus) -> Bools:
    """udapi writes HEAD 0 with no relation for a word with no head, and never writes a blank HEAD.

    A sentence's only HEAD 0, or one beside a blank HEAD, is a root that a person typed.
    """
    sentence, size = row_of_each(corpus.offsets), len(corpus)
    roots, blanks = (np.bincount(sentence, corpus.heads == head, size) for head in (0, -1))
    by_udapi = ((roots > 1) & (blanks == 0)) | (np.diff(corpus.offsets) == 1)
    return (corpus.heads == 0) & ~corpus.deprel.annotated & by_udapi[sentence]


def _same_as_recorded(corpus: Corpus, keys: dict[str, Column], marked: Bools) -> dict[str, Bools]:
    recorded = _recorded(keys)
    same = {
        field: getattr(corpus, field).map(spelled).equals(recorded[field])
        for field, spelled in _SPELLINGS.items()
    }
    guessed, ids = _numbers(recorded["head"]), _numbers(keys["DraftId"])
    same["head"], copies = _heads_unchanged(corpus, guessed, ids)
    old = (guessed >= 0) & ~any_in_row(ids >= 0, corpus.offsets)[row_of_each(corpus.offsets)]
    if old.any():
        same["head"][old] = old_drafts.heads_unchanged(corpus, guessed, marked)[old]
    changed = {field: recorded[field].annotated & ~same[field] for field in LABELS}
    # Whoever corrects a relation and leaves its head has accepted that head.
    same["head"] &= ~(changed["deprel"] & corpus.deprel.annotated)
    # The record that a split copied is about another word. Once a person has worked on the new
    # word, nothing tells the cells that they typed from the copied ones.
    reworked = np.zeros_like(copies)
    for field in LABELS:
        unlike_previous = np.diff(getattr(corpus, field).codes, prepend=-1) != 0
        reworked |= copies & np.where(recorded[field].annotated, changed[field], unlike_previous)
    return {field: unchanged & ~reworked for field, unchanged in same.items()}


def _heads_unchanged(corpus: Corpus, guessed: Ints, ids: Ints) -> tuple[Bools, Bools]:
    """Which words still hang on the word that was guessed, and which are copies made by a split.

    Editors renumber HEAD but leave MISC alone, so a guess names its head by that word's `DraftId`.
    """
    sentence, parents = row_of_each(corpus.offsets), parents_of(corpus.heads, corpus.offsets)
    unchanged = (np.where(parents == NONE, corpus.heads, ids[parents]) == guessed) & (guessed >= 0)
    words = np.flatnonzero(ids >= 0)
    steps = np.diff(sentence[words] << 32 | ids[words], prepend=-1)
    # Neighbors with one id are the parts of a split word, and a dependent of a later part was
    # moved there. If only a later part kept the word's head, any of them may be the original.
    split = np.cumsum(steps != 0)
    some_part_kept = np.bincount(split, unchanged[words])[split] > 0
    copies = np.zeros(len(ids), bool)
    copies[words] = (steps == 0) | (some_part_kept & ~unchanged[words])
    # Where the ids start again, two sentences were joined, and no guess crosses the seam.
    seams = np.zeros(len(ids), int)
    seams[words] = steps < 0
    part = np.cumsum(seams)
    return unchanged & ((parents == NONE) | (~copies[parents] & (part[parents] == part))), copies


def _rejected(corpus: Corpus, kept: Mapping[str, Bools], guessed_heads: Column) -> Bools:
    impossible = impossible_heads(np.where(kept["head"], corpus.heads, -1), corpus.offsets)
    disagrees = corpus.deprel.test("root".__eq__) != guessed_heads.test("0".__eq__)
    return impossible | (kept["deprel"] & ~kept["head"] & disagrees)


def _records(corpus: Corpus, ours: Mapping[str, Bools]) -> dict[str, Column]:
    """The keys that record these cells as guesses."""
    blank, sentence = Column.filled(len(corpus.form)), row_of_each(corpus.offsets)
    cells = {
        field: getattr(corpus, field).map(_SPELLINGS.get(field, str)).where(words, blank)
        if words.any()
        else blank
        for field, words in ours.items()
    }
    numbered = any_in_row(cells["head"].annotated, corpus.offsets)[sentence]
    ids = np.where(numbered, np.arange(len(blank)) - corpus.offsets[sentence] + 1, 0)
    return {
        "TagGuess": cells["upos"].combine(cells["xpos"], _pair),
        "HeadGuess": cells["head"].combine(cells["deprel"], _pair),
        "DraftId": Column(ids, (BLANK, *map(str, range(1, ids.max(initial=0) + 1)))),
        "LemmaGuess": cells["lemma"],
        "FeatsGuess": cells["feats"],
    }


def _recorded(keys: Mapping[str, Column]) -> dict[str, Column]:
    """The guess on record for each field, as `_SPELLINGS` spells it."""
    cells = {"lemma": keys["LemmaGuess"], "feats": keys["FeatsGuess"]}
    for (first, second), key in (TAGS, "TagGuess"), (ARCS, "HeadGuess"):
        cells[first] = keys[key].map(lambda pair: pair.partition(":")[0])
        cells[second] = keys[key].map(lambda pair: pair.partition(":")[2] or BLANK)
    return cells


def _pair(first: str, second: str) -> str:
    return first if second == BLANK else f"{first}:{second.replace('|', '%7C')}"


def _escaped(label: str) -> str:
    return re.sub(r"[%|:=]", lambda found: f"%{ord(found[0]):02X}", label)


def _sorted_features(feats: str) -> str:
    """`Case:Nom+Number:Sing`. Editors reorder features, which corrects nothing."""
    return "+".join(sorted(feats.replace("=", ":").split("|")))


_SPELLINGS: dict[str, Callable[[str], str]] = {
    "lemma": _escaped,
    "upos": _escaped,
    "xpos": _escaped,
    "feats": _sorted_features,
    "deprel": lambda relation: relation.replace("|", "%7C"),
}
"""How a label stands in a MISC value."""


def _numbers(column: Column) -> Ints:
    numbers = [int(v) if re.fullmatch("[0-9]{1,9}", v) else -1 for v in column.values]
    return np.array(numbers, np.int64)[column.codes]


def _rounded(probabilities: Floats) -> Column:
    hundredths = np.nan_to_num(np.rint(100 * np.clip(probabilities, 0, 1)), nan=101)
    return Column(hundredths.astype(np.int32), _HUNDREDTHS)


def _probability(value: str) -> float:
    return float(value) if re.fullmatch(r"0(\.[0-9]*)?|1(\.0*)?", value) else np.nan
