"""ELAN's annotation files."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from bluejay.data.matching import letters, matched_words, share_a_script
from bluejay.data.morphemes import FIELDS
from bluejay.io import limits
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear import own_cells
from bluejay.io.interlinear.columns import Line, hyphenated
from bluejay.io.interlinear.document import Document, InterlinearFile
from bluejay.io.interlinear.elan_correcting import Source
from bluejay.io.interlinear.elan_layout import OWN_TYPES, OWN_WORDS, Layout, choose_layouts
from bluejay.io.interlinear.elan_markup import bare_file
from bluejay.io.interlinear.elan_tiers import Annotation, ElanTier, read_tiers
from bluejay.io.interlinear.elan_writing import Utterance, copy
from bluejay.io.interlinear.lines import Lines, line_up
from bluejay.io.interlinear.original import Original
from bluejay.io.interlinear.own_cells import NAMES, RECORD
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase
from bluejay.io.interlinear.roles import PART_ROLES, Wanted, translation_keys
from bluejay.io.interlinear.xml_tree import line_of, parse_xml, root_name
from bluejay.io.unsegmented import has_unspaced_script, with_visible_gaps
from bluejay.io.words import check_sentence_size

log = logging.getLogger(__name__)

_NO_SPEECH = ("%ignore%", "%junk%", "<p:>")
"""What SayMore writes for a stretch that is not to be transcribed, and aligners for a pause."""
_ASIDE = re.compile(r"[(\[{<][^)\]}>]*[)\]}>]+")
_PARENT = re.compile(rb"""ANNOTATION_REF=["']([^"']*)""")


class ElanFile(InterlinearFile):
    is_plain_text = False
    bare_file = staticmethod(bare_file)

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return root_name(opening) == "ANNOTATION_DOCUMENT"

    def parse(self, wanted: Wanted) -> Document:
        original = Original.of(self.file.as_xml())
        _check_sizes(original)
        root = parse_xml(original.file, [original.data])
        if root.tag != "ANNOTATION_DOCUMENT":
            raise self.file.error(line_of(root), "ELAN's <ANNOTATION_DOCUMENT> is missing")
        tiers = read_tiers(root, self.file)
        layouts = choose_layouts(self.file, tiers, wanted) if any(t.values for t in tiers) else []
        readings = [
            _Reading(annotation, layout)
            for layout in layouts
            for annotation in layout.sentences.annotations
            if annotation.value_on(layout.text) not in _NO_SPEECH
        ]
        readings.sort(key=lambda reading: reading.sentence.start)
        for reading in readings:
            size, line = len(reading.lines.text.tokens), line_of(reading.sentence.element)
            check_sentence_size(size, line, self.file)
        line_up([reading.lines for reading in readings])
        utterances = [reading.utterance() for reading in readings]
        chosen: dict[str, list[str]] = defaultdict(list)
        for layout in layouts:
            chosen["words"].append((layout.words or layout.sentences).name)
            chosen["morphemes"] += [layout.morphemes.name] if layout.morphemes else []
            for role, found in layout.others.items():
                chosen[role] += (tier.name for tier in found)
        self._name_orphans(tiers)
        read = {tier for layout in layouts for tier in (layout.sentences, layout.text)}
        unused = [t.name for t in tiers if t.values and t not in read and t.type not in OWN_TYPES]
        write = partial(copy, original, root, utterances)
        return Document([reading.phrase() for reading in readings], chosen, unused, write)

    def _name_orphans(self, tiers: Sequence[ElanTier]) -> None:
        """ELAN itself shows no such annotation."""
        for tier in (tier for tier in tiers if tier.parent):
            if lost := [a for a in tier.annotations if a.value and not a.parent]:
                log.warning(
                    "%s, line %d: %r on the tier %s belongs to no annotation above it (%d in all)",
                    *(
                        self.file.name,
                        line_of(lost[0].element),
                        lost[0].value,
                        tier.name,
                        len(lost),
                    ),
                )


def _check_sizes(original: Original) -> None:
    """Counting bytes is far quicker than parsing them."""
    if original.data.count(b"ANNOTATION_REF") > limits.SENTENCE_WORDS:
        start = 0
        for tier in original.data.split(b"</TIER>"):
            size = max(Counter(_PARENT.findall(tier)).values(), default=0)
            original.check_sentence_size(size, start + tier.find(b"<TIER"))
            start += len(tier) + len(b"</TIER>")


class _Reading:
    """One sentence. What ELAN does not tie to a word or a morpheme waits in `lines`."""

    def __init__(self, sentence: Annotation, layout: Layout) -> None:
        self.sentence, self.layout = sentence, layout
        self.text = with_visible_gaps(sentence.value_on(layout.text))
        self.places: dict[int, Annotation] = {}
        """By the `id` of each word and morpheme that has an annotation of its own."""
        self.is_cut_straight = layout.words is not None and layout.morphemes is layout.words
        pieces = [] if self.is_cut_straight else self._pieces(layout.words)
        words = list(map(self._word, pieces))
        if words and not layout.loose:
            words = _with_missing(words, self.text)
        forms = [word.form for word in words] or self.text.split()
        self.lines = Lines(Line("", "", forms), words=words)
        cut: list[Annotation] = []
        if (below := layout.morphemes) and layout.words not in below.lineage[1:]:
            cut = self._pieces(below) if below.is_divided else []
            self.lines.morphemes = list(map(self._morpheme, cut))
            cells = [piece.value for piece in cut] or sentence.cells_on(below)
            self.lines.cut = Line("", "", cells)
            shows_words = share_a_script(self.text, "".join(cells)) and not has_unspaced_script(
                self.text
            )
            self.lines.cells_are_words = self.is_cut_straight and not shows_words
        self.lines.below = [
            (role, tier.level, Line("", "", cells))
            for role in PART_ROLES
            for tier in layout.others[role]
            if (own := layout.tiers[tier.name]) in layout.loose
            if any(cells := sentence.cells_on(own, cut if tier.level == "morpheme" else pieces))
        ]

    def _pieces(self, tier: ElanTier | None) -> list[Annotation]:
        found = [piece for piece in self.sentence.related(tier) if piece.value not in _NO_SPEECH]
        return found if any(piece.value for piece in found) else []

    def _word(self, piece: Annotation) -> AnalysedWord:
        below = self.layout.morphemes
        cut = piece.related(below) if below and piece.tier in below.lineage else []
        word = AnalysedWord(piece.value, morphemes=list(map(self._morpheme, cut)))
        self._annotate(word, piece, "word")
        return word

    def _morpheme(self, piece: Annotation) -> Morph:
        self._annotate(morpheme := Morph(piece.value), piece, "morpheme")
        return morpheme

    def _annotate(self, item: AnalysedWord | Morph, piece: Annotation, level: str) -> None:
        self.places[id(item)] = piece
        for role in PART_ROLES:
            for tier in self.layout.others[role]:
                own = self.layout.tiers[tier.name]
                if tier.level == level and own not in self.layout.loose and hasattr(item, role):
                    cells = [annotation.value for annotation in piece.related(own)]
                    setattr(item, role, hyphenated(cells, "." if level == "morpheme" else "-"))

    def utterance(self) -> Utterance:
        """Read the cells that we added, and find where more would go."""
        words, places = self.lines.words, list[Annotation]()
        for word in words:
            first = word.morphemes[0] if self.is_cut_straight and word.morphemes else word
            if place := self.places.get(id(first)):
                _take_own_cells(word, place)
                places.append(place)
        ours = self.sentence.below(OWN_WORDS)
        old = [_take_own_cells(AnalysedWord(piece.value), piece) for piece in ours]
        recorded = own_cells.recorded_words(_own_value(self.sentence, RECORD))
        own_cells.follow(recorded, old or words)
        self.lines.set_aside(own_cells.given_cells(own_cells.follow(old, words)))
        if len(places) != len(words) or ours:
            places = ours * ([word.form for word in words] == [word.form for word in old])
        known = self.places.get
        sources = [Source(known(id(w)), [known(id(m)) for m in w.morphemes]) for w in words]
        return Utterance(self.sentence, words, places, sources, self.layout)

    def phrase(self) -> Phrase:
        def values(role: str) -> list[str]:
            return [self.sentence.value_on(tiers[tier.name]) for tier in self.layout.others[role]]

        tiers, keys = self.layout.tiers, translation_keys(self.layout.others["translation"])
        return Phrase(
            line_of(self.sentence.element),
            self.lines.words,
            " ".join(values("ref")),
            self.text,
            list(zip(keys, values("translation"), strict=True)),
            (self.layout.words or self.layout.sentences).speaker,
            *self.sentence.times,
            judgement="".join(values("judgement")),
            notes=[("note", value) for value in values("note")],
            unplaced=self.lines.unplaced,
            annotation_id=self.sentence.id,
        )


def _with_missing(words: list[AnalysedWord], text: str) -> list[AnalysedWord]:
    """Where a tier has only some of the transcription's words, the others come from that."""
    forms = _ASIDE.sub("", text).split()
    if len(forms) == len(words):
        for word, form in zip(words, forms, strict=True):
            word.form = word.form or form
    elif sum(map(bool, map(letters, forms))) > sum(len(w.form.split()) or 1 for w in words):
        found = matched_words(forms, [word.form for word in words])
        if len(found) == len(words):
            return [
                words[found[at]] if at in found else AnalysedWord(f) for at, f in enumerate(forms)
            ]
    return words


def _take_own_cells(word: AnalysedWord, place: Annotation) -> AnalysedWord:
    cells = ((key, _own_value(place, name)) for key, name in NAMES.items() if key not in FIELDS)
    word.own = {key: cell for key, cell in cells if cell}
    word.own_morphemes = [
        Morph(piece.value, gloss, tag, None, *entry)
        for piece in place.below(NAMES["form"])
        for gloss, tag, *entry in [[_own_value(piece, NAMES[field]) for field in FIELDS[1:]]]
    ]
    return word


def _own_value(annotation: Annotation, type: str) -> str:
    return " ".join(child.value for child in annotation.below(type))
