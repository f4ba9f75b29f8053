"""What can be said about a corpus and a lexicon before any training."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from bluejay.api.check_consistency import LabelledSentences, Placed, inconsistency_lines
from bluejay.components.breaks.component import WordBreaks
from bluejay.data import provenance
from bluejay.data.disagreements import Disagreement, disagreements_in
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.notes import acceptable, unplaced_in
from bluejay.data.provenance import GIVEN, GUESSED
from bluejay.data.spelling import compose
from bluejay.data.word_tags import unlisted_tags
from bluejay.errors import InputError, Message, Option, Wording, some_of
from bluejay.evidence.block import Sources
from bluejay.evidence.glosses.notation import spelled
from bluejay.evidence.glosses.survey import label_readings, tagged_glosses
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, opened
from bluejay.io.lexicons.gloss_map import LabelReading, write_gloss_map
from bluejay.io.lookalikes import lookalikes
from bluejay.io.source import CorpusLike, Source
from bluejay.pipeline.lexicons import combined
from bluejay.pipeline.sampling import MOST_WORDS, sample

LONG_SENTENCE = 200
LITTLE_TEXT, ENOUGH_TEXT = 1_000, 10_000
"""Rules of thumb, in words."""
_LOW_COVERAGE = 0.05


@dataclass(frozen=True)
class Coverage:
    """How much of a corpus a lexicon says something about. Punctuation is not counted."""

    words: float
    """The share of running words that are listed."""
    types: float
    """The share of distinct words that are listed."""
    by_parts: float
    """The share of running words that are not listed but hold a listed word, stem or affix."""
    unlisted: tuple[str, ...]
    """The commonest words that are not listed."""


class Unplaced(NamedTuple):
    """Analysis that lines up with no word of its sentence."""

    place: str
    """The file, and the sentence's line or number."""
    sentence: str
    tier: str
    cells: str


@dataclass(frozen=True)
class Findings:
    """What `check` found. Printing it gives the command's report."""

    sentences: int
    words: int
    types: int
    """Distinct words, in NFC."""
    types_seen_once: int
    longest_sentence: int
    tagged_words: int
    words_with_heads: int
    """These two count what a person gave, and the next two what a program guessed."""
    guessed_tags: int
    guessed_heads: int
    coverage: Coverage | None
    labels: tuple[LabelReading, ...]
    """Each label of the glosses, once for each of its readings."""
    starred: int
    """Sentences that are marked as unacceptable, and are not learned from."""
    unplaced: tuple[Unplaced, ...]
    disagreements: tuple[tuple[str, Disagreement], ...]
    """Those that a merge left open, each after its file and sentence."""
    inconsistencies: tuple[Placed, ...]
    """The likeliest of each kind first, each after its file and sentence."""
    messages: tuple[Message, ...]

    def save_gloss_map(self, path: PathLike) -> None:
        """Write `labels` as TSV, CSV or xlsx, to edit for ``read_lexicon(gloss_map=...)``."""
        if not self.labels:
            raise InputError("the text has no glosses with labels, so there is no gloss map")
        write_gloss_map(self.labels, path)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self.messages))

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, wording: Wording) -> str:
        rows = {
            "sentences": f"{self.sentences:,}, the longest of {self.longest_sentence:,} words",
            "words": f"{self.words:,}",
            "distinct words": f"{self.types:,}, of which {self.types_seen_once:,} occur once",
            "given": f"{self.tagged_words:,} tags and {self.words_with_heads:,} heads",
            "guessed": f"{self.guessed_tags:,} tags and {self.guessed_heads:,} heads",
            "enough text": "yes" if self.words >= ENOUGH_TEXT else "no",
        }
        if self.starred:
            rows["starred"] = f"{self.starred:,} sentences, which are not learned from"
        if covered := self.coverage:
            rows["in the lexicon"] = (
                f"{covered.words:.1%} of words, {covered.types:.1%} of distinct"
            )
            rows["by their parts"] = f"another {covered.by_parts:.1%} of words"
            rows["not listed"] = " ".join(covered.unlisted) or "none"
        lines = [f"{name:<16}{value}" for name, value in rows.items()]
        if met := [row for row in self.labels if row.words]:
            advice = Message("%s changes their features", Option("gloss_map")).worded(wording)
            lines += [f"{'gloss labels':<16}{advice}", *map(_label_line, met)]
        if self.unplaced:
            lines.append(f"{'not lined up':<16}analysis that fits no word; mend it in its file")
        for (place, sentence), own in groupby(self.unplaced, lambda row: row[:2]):
            lines += [f"  {place}: {sentence[:80]}", *(f"    {r.tier}: {r.cells}" for r in own)]
        if self.disagreements:
            lines.append(f"{'disagreements':<16}change the label, or delete the comment to keep it")
        lines += (f"  {place}: {one}" for place, one in self.disagreements)
        lines += inconsistency_lines(self.inconsistencies)
        return "\n".join([*lines, *(f"warning: {m.worded(wording)}" for m in self.messages)])


def _label_line(row: LabelReading) -> str:
    where = f" on {' '.join(row.tags)}" * bool(row.tags)
    fewer = f"; {row.applied:,} of them get it" * (bool(row.features) and row.applied < row.words)
    example = f", as in {row.example}" * (row.example.upper() not in ("", row.label.upper()))
    return f"  {row.label:<13} {row.words:>7,}  {row.features or 'none'}{where}{example}{fewer}"


def check(corpus: CorpusLike, *, lexicon: LexiconLike | None = None) -> Findings:
    """Measure a corpus and a lexicon's coverage of it, and look for common faults."""
    listed = opened(lexicon)
    source = Source.of(corpus, lexicon=listed)
    found = combined(listed, source.kept_lexicons)
    listed = found if found.has_words or found.everywhere else None
    tally, glosses = _Tally(listed), Counter[tuple[str, str]]()
    unplaced, disagreements, starred = list[Unplaced](), list[tuple[str, Disagreement]](), 0
    labelled = LabelledSentences()
    breaks = cache(lambda: WordBreaks.learn(sample(source, MOST_WORDS, 0), Sources(found)))
    for part in source.split():
        done = 0
        for chunk in part.chunks():
            if provenance.open_breaks(chunk).any():
                chunk = breaks().annotate(chunk)
            tally.add(chunk, part.name, done)
            labelled.add(chunk, part.name, done)
            unplaced += _unplaced(chunk, part, done)
            for one in disagreements_in(chunk):
                name = chunk.headers[one.sentence].id or done + one.sentence + 1
                place = f"{part.name}, sentence {name}"
                disagreements.append((place, one._replace(sentence=done + one.sentence)))
            glosses += tagged_glosses(kept := acceptable(chunk), found)
            starred += len(chunk) - len(kept)
            done += len(chunk)
    counts = Counter[str]()
    for form, count in tally.forms.items():
        counts[compose(form)] += count
    lettered = {word: count for word, count in counts.most_common() if any(map(str.isalpha, word))}
    labels = label_readings(glosses, found)
    warnings = chain(
        _size_warnings(counts.total()),
        tally.warnings(),
        lookalikes(tally.forms),
        _unused_labels(labels, found),
        _matching_warnings(lettered, listed) if listed else (),
    )
    return Findings(
        sentences=tally.sentences,
        words=counts.total(),
        types=len(counts),
        types_seen_once=sum(count == 1 for count in counts.values()),
        longest_sentence=tally.longest,
        tagged_words=tally.tags[GIVEN],
        words_with_heads=tally.heads[GIVEN],
        guessed_tags=tally.tags[GUESSED],
        guessed_heads=tally.heads[GUESSED],
        coverage=_coverage(lettered, listed) if listed else None,
        labels=tuple(labels),
        starred=starred,
        unplaced=tuple(unplaced),
        disagreements=tuple(disagreements),
        inconsistencies=tuple(labelled.inconsistencies(source, found)),
        messages=tuple(map(Message, warnings)),
    )


def _unplaced(chunk: LayeredText, file: Source, sentences_before: int) -> Iterator[Unplaced]:
    lines = file.files[0].lines if file.files else ()
    for at, header in enumerate(chunk.headers, sentences_before):
        for tier, cells in unplaced_in(header):
            place = f"line {lines[at]}" if lines else f"sentence {at + 1}"
            refs = (f" ({note.value})" for note in header.notes if note.key == "ref")
            yield Unplaced(f"{file.name}, {place}{next(refs, '')}", header.text, tier, cells)


class _Tally:
    """Counts that grow chunk by chunk, so that the corpus is never in memory."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon
        self.forms, self.clashes = Counter[str](), Counter[str]()
        self.tags, self.heads = Counter[int](), Counter[int]()
        self.sentences = self.longest = self.long_sentences = 0
        self.longest_at = ""

    def add(self, chunk: LayeredText, name: str, sentences_before: int) -> None:
        counts = np.bincount(chunk.form.codes, minlength=len(chunk.form.values)).tolist()
        self.forms.update({w: n for w, n in zip(chunk.form.values, counts, strict=True) if n})
        self.sentences += len(chunk)
        upos, xpos, head = (
            provenance.status(chunk, layer) * chunk.layer(layer).annotated
            for layer in (*TAGS, "head")
        )
        self.tags.update(dict(enumerate(np.bincount(tags := np.maximum(upos, xpos)).tolist())))
        self.heads.update(dict(enumerate(np.bincount(head).tolist())))
        lengths = np.diff(chunk.offsets)
        self.long_sentences += int((lengths > LONG_SENTENCE).sum())
        if lengths[at := int(lengths.argmax())] > self.longest:
            start, self.longest = chunk.offsets[at], int(lengths[at])
            opening = " ".join(chunk.form.take(slice(start, start + 5)))[:60]
            self.longest_at = f"{name}, sentence {sentences_before + at + 1:,} ({opening} …)"
        if self.lexicon:
            self.clashes += unlisted_tags(chunk, self.lexicon, tags == GIVEN)

    def warnings(self) -> Iterator[str]:
        if self.long_sentences:
            yield (
                f"sentences of over {LONG_SENTENCE} words: {self.long_sentences:,}; the longest is "
                f"in {self.longest_at}; line breaks or punctuation may be missing"
            )
        if self.clashes:
            commonest = "; ".join(clash for clash, _ in self.clashes.most_common(3))
            yield f"given tags that the lexicon lacks: {self.clashes.total():,} ({commonest})"


def _size_warnings(words: int) -> Iterator[str]:
    if words < ENOUGH_TEXT:
        verdict = "too few to learn from" if words < LITTLE_TEXT else "few to learn from"
        yield f"{words:,} words are {verdict}; aim for {ENOUGH_TEXT:,} or more, tagged or not"


def _unused_labels(labels: Sequence[LabelReading], lexicon: Lexicon) -> Iterator[str]:
    met = {row.label for row in labels}
    if unused := [label for label in lexicon.gloss_map if spelled(label) not in met]:
        yield f"labels of the gloss map that no gloss has: {some_of(unused, 10)}"


def _is_listed(word: str, lexicon: Lexicon) -> bool:
    return bool(lexicon.lookup(word) or lexicon.glosses_of(word))


def _listed_share(counts: Mapping[str, int], lexicon: Lexicon) -> float:
    listed = sum(count for word, count in counts.items() if _is_listed(word, lexicon))
    return listed / max(sum(counts.values()), 1)


def _coverage(counts: Mapping[str, int], lexicon: Lexicon) -> Coverage:
    unlisted = [word for word in counts if not _is_listed(word, lexicon)]
    by_parts = sum(counts[word] for word in unlisted if lexicon.parts(word))
    return Coverage(
        words=_listed_share(counts, lexicon),
        types=(len(counts) - len(unlisted)) / max(len(counts), 1),
        by_parts=by_parts / max(sum(counts.values()), 1),
        unlisted=tuple(unlisted[:10]),
    )


def _matching_warnings(counts: Mapping[str, int], lexicon: Lexicon) -> Iterator[str | Message]:
    """Options under which more words would be found, and a lexicon that fits too little."""
    share = _listed_share(counts, lexicon)
    others = {Option("ignore_stress"): (replace(lexicon, ignore_stress=True), share + 0.02)}
    if any("ı" in word for word in counts):
        others[Option("casing", "turkish")] = replace(lexicon, casing="turkish"), share
    for option, (other, to_beat) in others.items():
        if other != lexicon and (better := _listed_share(counts, other)) > to_beat:
            covered = f"{better:.1%} of words, not {share:.1%}"
            yield Message("with %s the lexicon would cover %s", option, covered)
    if share < _LOW_COVERAGE:
        yield f"the lexicon lists only {share:.1%} of words; is it in the same orthography?"
