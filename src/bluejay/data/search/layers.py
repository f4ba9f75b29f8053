"""What can be searched and counted: each layer's cells, and whose they are."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import cached_property, partial
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import regex

from bluejay.data import leipzig, provenance
from bluejay.data.arrays import Bools, Ints, beside, offsets_of, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import (
    GAP,
    Analysis,
    Guessable,
    Morpheme,
    Unaligned,
    lemma_of,
    plain_line,
    stem_of,
)
from bluejay.data.notes import JUDGEMENT, text_name_of_each, unacceptable, unplaced_in
from bluejay.data.provenance import GIVEN, GUESSED, UNKNOWN
from bluejay.data.spelling import Casing, compose
from bluejay.data.trees import parents_of
from bluejay.errors import UsageError

Place: TypeAlias = Literal["word", "head", "before", "after"]
"""Which word is meant: the hit itself, its head, or a neighbour in its sentence."""
ONE_FEATURE = "feature:"
"""With a feature's name, as in `feature:Case`, it is a layer of that feature's values."""


class Layer(NamedTuple):
    title: str
    cells: tuple[str, ...]
    """Members of `SearchedText`. A term may match any of them, and a count takes the first."""
    kind: Literal["form", "gloss", "tag", "label", "sentence"]
    sure_of: Literal["upos", "head", "analysis", None] = None
    """The confidence that says how likely its guesses are to be right."""
    line: str | None = None
    """The layer in which a term of several morphemes is found."""


LAYERS = {
    "word": Layer("Word", ("form",), "form"),
    "morpheme": Layer("Morpheme", ("morpheme",), "form", "analysis", "segmented"),
    "gloss": Layer("Gloss", ("gloss", "gloss_over_guesses"), "gloss", "analysis", "glosses"),
    "headword": Layer("Headword", ("homograph", "headword", "lemma"), "form", "analysis"),
    "lemma": Layer("Lemma", ("lemma",), "form", "analysis"),
    "stem": Layer("Stem", ("stem",), "form", "analysis"),
    "segmented": Layer("All its morphemes", ("segmented",), "form", "analysis"),
    "glosses": Layer("All its glosses", ("glosses", "gloss_over_guesses"), "gloss", "analysis"),
    "grammar": Layer("Grammatical glosses", ("grammar",), "gloss", "analysis"),
    "word_gloss": Layer("Word's gloss", ("word_gloss",), "gloss", "analysis"),
    "kind": Layer("Kind of morpheme", ("kind",), "label", "analysis"),
    "tag": Layer("Tag", ("tag", "upos", "morpheme_tag"), "tag", "upos"),
    "upos": Layer("Universal tag", ("upos",), "tag", "upos"),
    "xpos": Layer("Own tag", ("xpos",), "tag", "upos"),
    "morpheme_tag": Layer("Morpheme's tag", ("morpheme_tag",), "tag", "analysis"),
    "feature": Layer("Features", ("feats", "single_feats"), "label", "upos"),
    "relation": Layer("Relation", ("relation",), "label", "head"),
    "order": Layer("Side of its head", ("order",), "label", "head"),
    "translation": Layer("Translation", ("translation",), "sentence"),
    "speaker": Layer("Speaker", ("speaker",), "sentence"),
    "text": Layer("Text", ("title",), "sentence"),
    "judgement": Layer("Judgement", ("judgement",), "sentence"),
    "unplaced": Layer("Does not line up", ("unplaced", "unaligned"), "sentence"),
}
OF_TREES = ("relation", "order")
OF_MORPHEMES = ("morpheme", "gloss", "headword", "kind", "morpheme_tag")

_NO_MORPHEME = (Morpheme(BLANK),)
_PARTS = regex.compile(r"[.:;\\]")  # Leipzig rule 4


class Cells(NamedTuple):
    values: Column
    status: Ints
    by_morpheme: bool = False
    """Otherwise there is a cell for each word."""


def layer_named(name: str) -> Layer:
    if name.startswith(ONE_FEATURE):
        return LAYERS["feature"]._replace(title=name.removeprefix(ONE_FEATURE))
    if name not in LAYERS:
        raise UsageError(f"{name!r} is no layer: choose from {', '.join(LAYERS)}")
    return LAYERS[name]


class SearchedText:
    """A text with its layers, each of which is worked out when it is first needed.

    A word with no morphemes has one blank one here, so that every word has a run of them.
    """

    def __init__(
        self,
        text: LayeredText,
        files: Mapping[int, str] | None = None,
        casing: Casing = "default",
        unaligned: Column[Unaligned] | None = None,
    ) -> None:
        """`files` has the position at which each one starts, and its name."""
        self.text, self.files, self.casing = text, files or {}, casing
        self._unaligned = unaligned or Column.filled(len(text.form), Unaligned())

    def cells(self, layer: str) -> list[Cells]:
        if layer.startswith(ONE_FEATURE):
            values = self.text.feats.map(partial(_value_of, layer.removeprefix(ONE_FEATURE)))
            return [self.feats._replace(values=values)]
        return [getattr(self, name) for name in layer_named(layer).cells]

    def at(self, place: Place) -> tuple[Ints, Ints]:
        """The word at that place from each word, or -1; and whose it is to say so."""
        text, words = self.text, np.arange(len(self.text.form))
        if place == "head":
            return parents_of(text.heads, text.offsets), provenance.status(text, "head")
        if place != "word":
            words = beside(words, text.offsets, -1 if place == "before" else 1, -1)
        return words, self.form.status

    @cached_property
    def starred(self) -> Bools:
        return self.text.by_word(unacceptable(self.text))

    @cached_property
    def feature_names(self) -> list[str]:
        features = chain.from_iterable(cell.split("|") for cell in self.text.feats.compact().values)
        return sorted({feature.partition("=")[0] for feature in features} - {BLANK})

    @property
    def runs(self) -> Ints:
        """Where each word's morphemes start among all morphemes, and where the last ones end."""
        return self._morphemes[2]

    def to_words(self, reduce: np.ufunc, by_morpheme: Ints) -> Ints:
        return reduce.reduceat(by_morpheme, self.runs[:-1])

    def to_morphemes(self, cells: Cells) -> Cells:
        counts = np.diff(self.runs)
        values = Column(cells.values.codes.repeat(counts), cells.values.values)
        return Cells(values, cells.status.repeat(counts), True)

    @cached_property
    def _analyses(self) -> Column[Analysis]:
        return self.text.morphemes.compact()

    @cached_property
    def _morphemes(self) -> tuple[list[Morpheme], Ints, Ints]:
        """Those of the distinct analyses; which of them each one in the text is; and `runs`."""
        analyses = [analysis or _NO_MORPHEME for analysis in self._analyses.values]
        offsets = offsets_of(list(map(len, analyses)))
        return list(chain.from_iterable(analyses)), *take_rows(offsets, self._analyses.codes)

    def _of_morphemes(self, cell: Guessable, value: Callable[[Morpheme], str]) -> Cells:
        distinct, which, _ = self._morphemes
        values = Column.of(list(map(value, distinct)))
        status = _status(values, np.array([cell in m.guessed for m in distinct], bool))
        return Cells(values.take(which), status[which], True)

    def _of_analyses(self, value: Callable[[Analysis], str], lines: Cells) -> Cells:
        """A value that is a person's only if all the word's cells on this line are."""
        values = Column.coded(self._analyses.codes, list(map(value, self._analyses.values)))
        return Cells(values, self.to_words(np.minimum, lines.status))

    def _of_words(self, layer: str) -> Cells:
        return Cells(self.text.layer(layer), provenance.status(self.text, layer))

    def _of_sentences(self, values: Iterable[str]) -> Cells:
        column = Column.of([value or BLANK for value in values])
        codes = column.codes.repeat(np.diff(self.text.offsets))
        return Cells(Column(codes, column.values), self.form.status)

    @cached_property
    def form(self) -> Cells:
        return Cells(self.text.form, np.full(len(self.text.form), GIVEN, np.int8))

    @cached_property
    def morpheme(self) -> Cells:
        return self._of_morphemes("form", lambda m: m.form)

    @cached_property
    def kind(self) -> Cells:
        return self._of_morphemes("form", lambda m: m.kind or BLANK)

    @cached_property
    def morpheme_tag(self) -> Cells:
        return self._of_morphemes("tag", lambda m: m.tag)

    @cached_property
    def headword(self) -> Cells:
        return self._of_morphemes("headword", lambda m: m.headword)

    @cached_property
    def homograph(self) -> Cells:
        """A headword with its number. The lemma stands in for a word with no headword."""
        own = self._of_morphemes("headword", _numbered)
        return self._or_the_words(own, self.lemma)

    @cached_property
    def gloss(self) -> Cells:
        """The word's own gloss stands in where none of its morphemes has one."""
        return self._or_the_words(self._morpheme_gloss, self._whole_gloss)

    @cached_property
    def _whole_gloss(self) -> Cells:
        """Its morphemes' glosses where those do not line up with them, and otherwise its own."""
        lines = _given(self._unaligned.map(lambda lines: lines.gloss))
        return _either(lines, lines.values.annotated, self.word_gloss)

    @cached_property
    def gloss_over_guesses(self) -> Cells:
        """A person's gloss of a word, which guesses for its morphemes must not hide."""
        own, parts = self.word_gloss, self.to_words(np.maximum, self._morpheme_gloss.status)
        kept = (own.status == GIVEN) & (parts == GUESSED)
        return Cells(own.values.only(kept), own.status * kept)

    @cached_property
    def _morpheme_gloss(self) -> Cells:
        return self._of_morphemes("gloss", lambda m: m.gloss)

    def _or_the_words(self, own: Cells, whole: Cells) -> Cells:
        filled = self.to_words(np.maximum, own.status) != UNKNOWN
        return _either(own, filled.repeat(np.diff(self.runs)), self.to_morphemes(whole))

    @cached_property
    def word_gloss(self) -> Cells:
        """Where a person glossed all the morphemes, a guess for the whole word does not count."""
        own = self._of_words("gloss")
        given = self.to_words(np.minimum, self._morpheme_gloss.status) == GIVEN
        kept = ~(given & (own.status == GUESSED))
        return Cells(own.values.only(kept), own.status * kept)

    @cached_property
    def segmented(self) -> Cells:
        return self._of_analyses(partial(plain_line, cell="form"), self.morpheme)

    @cached_property
    def glosses(self) -> Cells:
        own = self._of_analyses(plain_line, self._morpheme_gloss)
        return _either(own, own.values.annotated, self._whole_gloss)

    @cached_property
    def grammar(self) -> Cells:
        """The glosses without the stems' meanings, which name a word's place in its paradigm."""
        affixes = {m.gloss for m in self._morphemes[0] if _is_affix(m)}
        labels = partial(_grammar, set(chain.from_iterable(map(_PARTS.split, affixes))))
        whole = self._whole_gloss.values.map(
            lambda gloss: labels([Morpheme(BLANK, g, boundary=b) for b, g in leipzig.cut(gloss)])
        )
        own = self._of_analyses(labels, self._morpheme_gloss)
        glossed = self.to_words(np.maximum, self._morpheme_gloss.status) != UNKNOWN
        return _either(own, glossed, self._whole_gloss._replace(values=whole))

    @cached_property
    def stem(self) -> Cells:
        return self._of_analyses(lambda ms: (stem_of(ms) or _NO_MORPHEME[0]).form, self.morpheme)

    @cached_property
    def lemma(self) -> Cells:
        """The word's own, or its stem's headword. A person's outranks a guess."""
        own, listed = self._of_words("lemma"), self._analyses.map(lemma_of)
        guessed = self._analyses.test(
            lambda ms: any("headword" in m.guessed for m in ms if m.kind == "stem" or len(ms) == 1)
        )
        stems = Cells(listed, _status(listed, guessed))
        kept = (own.values.annotated & (own.status >= stems.status)) | ~listed.annotated
        return _either(own, kept, stems)

    @cached_property
    def tag(self) -> Cells:
        """A person's own name for it, or else the universal tag."""
        return _either(self.xpos, self.text.xpos.annotated, self.upos)

    @cached_property
    def upos(self) -> Cells:
        return self._of_words("upos")

    @cached_property
    def xpos(self) -> Cells:
        return self._of_words("xpos")

    @cached_property
    def feats(self) -> Cells:
        return self._of_words("feats")

    @cached_property
    def single_feats(self) -> Cells:
        """`Case=Acc,Nom` as `Case=Acc|Case=Nom`."""
        single = partial(regex.sub, r"(?<=(?:^|\|)([^|=]+=)[^|]*),", r"|\1")
        return self.feats._replace(values=self.text.feats.map(single))

    @cached_property
    def relation(self) -> Cells:
        return self._of_words("deprel")

    @cached_property
    def order(self) -> Cells:
        text, status = self.text, provenance.status(self.text, "head")
        unknown = (status == UNKNOWN) | (text.heads < 0)
        sides = np.select([unknown, text.heads == 0, text.heads > text.positions], [0, 1, 2], 3)
        return Cells(Column(sides, (BLANK, "root", "before", "after")), status * ~unknown)

    @cached_property
    def translation(self) -> Cells:
        lines = (dict(header.translations).values() for header in self.text.headers)
        return self._of_sentences(map("\n".join, lines))

    @cached_property
    def speaker(self) -> Cells:
        return self._of_sentences(header.speaker for header in self.text.headers)

    @cached_property
    def judgement(self) -> Cells:
        return self._of_sentences(header.note(JUDGEMENT) for header in self.text.headers)

    @cached_property
    def unplaced(self) -> Cells:
        lines = ((cells for _, cells in unplaced_in(header)) for header in self.text.headers)
        return self._of_sentences(map("\n".join, lines))

    @cached_property
    def unaligned(self) -> Cells:
        return _given(
            self._unaligned.map(
                lambda own: "\n".join(line for line in own if line != BLANK) or BLANK
            )
        )

    @cached_property
    def title(self) -> Cells:
        return self._of_sentences(text_name_of_each(self.text, self.files))


def _status(values: Column, guessed: Bools) -> Ints:
    return np.where(guessed, np.int8(GUESSED), np.int8(GIVEN)) * values.annotated


def _given(values: Column) -> Cells:
    return Cells(values, np.int8(GIVEN) * values.annotated)


def _either(own: Cells, kept: Bools, other: Cells) -> Cells:
    values = own.values.where(kept, other.values)
    return Cells(values, np.where(kept, own.status, other.status), own.by_morpheme)


def _numbered(morpheme: Morpheme) -> str:
    number = morpheme.homograph
    return morpheme.headword + number * (BLANK not in (number, morpheme.headword))


def _is_affix(morpheme: Morpheme) -> bool:
    return morpheme.kind not in ("stem", None)


def _grammar(affix_labels: Set[str], morphemes: Iterable[Morpheme]) -> str:
    """Labels in small letters look like words. One counts in a stem if an affix has it too."""
    line = ""
    for morpheme in morphemes:
        gloss = GAP if morpheme.gloss == BLANK else morpheme.gloss
        if not _is_affix(morpheme):
            parts = enumerate(_PARTS.split(gloss))
            gloss = ".".join(
                part
                for at, part in parts
                if leipzig.is_grammatical(part) or (at and part in affix_labels)
            )
        line += gloss and morpheme.boundary * bool(line) + gloss
    return compose(line) or BLANK


def _value_of(name: str, feats: str) -> str:
    return dict(feature.partition("=")[::2] for feature in feats.split("|")).get(name) or BLANK
