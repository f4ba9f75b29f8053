"""ELAN's annotation files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from bluejay.data.leipzig import unsegmented
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear.document import Document, InterlinearFile, read_own_cell
from bluejay.io.interlinear.elan_layout import (
    OWN_TAGS,
    OWN_TYPES,
    OWN_WORDS,
    Layout,
    choose_layouts,
)
from bluejay.io.interlinear.elan_tiers import Annotation, ElanTier, read_tiers
from bluejay.io.interlinear.elan_writing import Utterance, with_tags
from bluejay.io.interlinear.original import Original
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, group_by_hyphens, words_of
from bluejay.io.interlinear.roles import Wanted, translation_keys
from bluejay.io.interlinear.xml_tree import line_of, parse_xml, root_name


class ElanFile(InterlinearFile):
    is_plain_text = False
    takes_tags = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return root_name(opening) == "ANNOTATION_DOCUMENT"

    def parse(self, wanted: Wanted) -> Document:
        original = Original.of(self.file.as_xml())
        root = parse_xml(original.file, [original.data])
        if root.tag != "ANNOTATION_DOCUMENT":
            raise self.file.error(line_of(root), "ELAN's <ANNOTATION_DOCUMENT> is missing")
        tiers = read_tiers(root, self.file)
        named = {tier.name: tier for tier in tiers}
        layouts = choose_layouts(self.file, tiers, wanted) if any(t.values for t in tiers) else []
        pairs = [pair for layout in layouts for pair in _sentences(layout, named)]
        pairs.sort(key=lambda pair: pair[0].begin or 0)
        chosen: dict[str, list[str]] = defaultdict(list)
        for layout in layouts:
            chosen["words"].append((layout.words or layout.sentences).name)
            chosen["morphemes"] += [layout.morphemes.name] if layout.morphemes else []
            for role, found in layout.others.items():
                chosen[role] += (tier.name for tier in found)
        read = {tier for layout in layouts for tier in (layout.sentences, layout.text)}
        unused = [t.name for t in tiers if t.values and t not in read and t.type not in OWN_TYPES]
        write = partial(with_tags, original, root, [utterance for _, utterance in pairs])
        return Document([sentence for sentence, _ in pairs], chosen, unused, write)


def _sentences(layout: Layout, named: Mapping[str, ElanTier]) -> Iterator[tuple[Phrase, Utterance]]:
    tiers = {role: [named[tier.name] for tier in own] for role, own in layout.others.items()}
    keys = translation_keys(layout.others["translation"])
    for annotation in layout.sentences.annotations:
        text = annotation.value_on(layout.text)
        words, places = _words(annotation, text, layout, named)
        sentence = Phrase(
            line_of(annotation.element),
            words,
            " ".join(map(annotation.value_on, tiers["ref"])),
            text,
            dict(zip(keys, map(annotation.value_on, tiers["translation"]), strict=True)),
            (layout.words or layout.sentences).speaker,
            *annotation.times,
        )
        yield sentence, Utterance(annotation, words, places)


def _words(
    sentence: Annotation, text: str, layout: Layout, named: Mapping[str, ElanTier]
) -> tuple[list[AnalysedWord], list[Annotation]]:
    """The words, and the annotation that each one's tag belongs under if there is any."""
    places = [piece for piece in sentence.related(layout.words) if piece.value]
    if not places:
        places = [p for p in sentence.related(sentence.tier.child_of_type(OWN_WORDS)) if p.value]
        words = [AnalysedWord(place.value) for place in places] or words_of(text)
    elif layout.morphemes is not layout.words:
        words = [_word(p, p.related(layout.morphemes), layout, named) for p in places]
    else:
        groups = group_by_hyphens([piece.value for piece in places])
        parts = [places[group.start : group.stop] for group in groups]
        words, places = [_word(p[0], p, layout, named) for p in parts], [p[0] for p in parts]
        forms = text.split()
        if len(forms) != len(words):
            forms = [unsegmented("".join(piece.value for piece in part)) for part in parts]
        for word, form in zip(words, forms, strict=True):
            word.form = form
    for word, place in zip(words, places, strict=False):
        read_own_cell(word, place.value_on(place.tier.child_of_type(OWN_TAGS)))
    return words, places


def _word(
    first: Annotation, cut: Sequence[Annotation], layout: Layout, named: Mapping[str, ElanTier]
) -> AnalysedWord:
    word = AnalysedWord(first.value, morphemes=[Morph(piece.value) for piece in cut])
    for role in "gloss", "tag":
        for tier in layout.others[role]:
            if tier.level == "morpheme":
                for morpheme, piece in zip(word.morphemes, cut, strict=True):
                    setattr(morpheme, role, piece.value_on(named[tier.name], "."))
            elif tier.level == "word":
                cells = (a.value.strip("-") for a in first.related(named[tier.name]) if a.value)
                setattr(word, role, "-".join(cells).replace("-=", "=").replace("=-", "="))
    return word
