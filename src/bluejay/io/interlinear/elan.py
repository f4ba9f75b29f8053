"""ELAN's annotation files."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from bluejay.io.guessing import Opening
from bluejay.io.interlinear.document import Document, InterlinearFile, read_own_cell
from bluejay.io.interlinear.elan_layout import OWN_TAGS, Layout, choose_layouts
from bluejay.io.interlinear.elan_tiers import Annotation, ElanTier, read_tiers
from bluejay.io.interlinear.elan_writing import Utterance, with_tags
from bluejay.io.interlinear.original import Original
from bluejay.io.interlinear.roles import Wanted, translation_keys
from bluejay.io.interlinear.sentence import (
    Morpheme,
    Sentence,
    Word,
    group_by_hyphens,
    unsegmented,
    words_of,
)
from bluejay.io.interlinear.xml_tree import line_of, parse_xml, root_name


class ElanFile(InterlinearFile):
    is_plain_text = False
    takes_tags = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return root_name(opening) == "ANNOTATION_DOCUMENT"

    def parse(self, wanted: Wanted) -> Document:
        original = Original.of(self.file.as_xml())
        root = parse_xml(original)
        if root.tag != "ANNOTATION_DOCUMENT":
            raise self.file.error(line_of(root), "ELAN's <ANNOTATION_DOCUMENT> is missing")
        tiers = read_tiers(root, self.file)
        named = {tier.name: tier for tier in tiers}
        layouts = choose_layouts(self.file, tiers, wanted) if any(t.values for t in tiers) else []
        pairs = [pair for layout in layouts for pair in _sentences(layout, named)]
        pairs.sort(key=lambda pair: pair[0].begin or 0)
        chosen: dict[str, list[str]] = {}
        for layout in layouts:
            own = {"words": [layout.words or layout.sentences], "morphemes": [layout.morphemes]}
            for role, found in (*own.items(), *layout.others.items()):
                chosen.setdefault(role, []).extend(tier.name for tier in found if tier)
        read = {tier for layout in layouts for tier in (layout.sentences, layout.text)}
        unused = [t.name for t in tiers if t.values and t not in read and t.type != OWN_TAGS]
        write = partial(with_tags, original, root, [utterance for _, utterance in pairs])
        return Document([sentence for sentence, _ in pairs], chosen, unused, write)


def _sentences(
    layout: Layout, named: Mapping[str, ElanTier]
) -> Iterator[tuple[Sentence, Utterance]]:
    tiers = {role: [named[tier.name] for tier in own] for role, own in layout.others.items()}
    keys = translation_keys(layout.others["translation"])
    for annotation in layout.sentences.annotations:
        text = annotation.value_on(layout.text)
        pieces = [piece for piece in annotation.related(layout.words) if piece.value]
        if layout.morphemes is layout.words:
            groups = group_by_hyphens([piece.value for piece in pieces])
            parts = [[pieces[at] for at in group] for group in groups]
        else:
            parts = [[piece] for piece in pieces]
        words = [_word(part, layout, named) for part in parts] or words_of(text)
        if layout.morphemes is layout.words and len(text.split()) == len(words):
            for word, form in zip(words, text.split(), strict=True):
                word.form = form
        sentence = Sentence(
            line_of(annotation.element),
            words,
            " ".join(map(annotation.value_on, tiers["ref"])),
            text,
            dict(zip(keys, map(annotation.value_on, tiers["translation"]), strict=True)),
            (layout.words or layout.sentences).speaker,
            *annotation.times,
        )
        yield sentence, Utterance(annotation, layout.words, words, [part[0] for part in parts])


def _word(part: Sequence[Annotation], layout: Layout, named: Mapping[str, ElanTier]) -> Word:
    """A word from its annotation, or from those of its morphemes if it has none."""
    first = part[0]
    cut = part if layout.morphemes is layout.words else first.related(layout.morphemes)
    word = Word(first.value, morphemes=[Morpheme(piece.value) for piece in cut])
    if layout.morphemes is layout.words:
        word.form = unsegmented("".join(piece.value for piece in part))
    for role in "gloss", "tag":
        for tier in layout.others[role]:
            if tier.level == "morpheme":
                for morpheme, piece in zip(word.morphemes, cut, strict=True):
                    setattr(morpheme, role, piece.value_on(named[tier.name], "."))
            elif tier.level == "word":
                cells = (a.value.strip("-") for a in first.related(named[tier.name]) if a.value)
                setattr(word, role, "-".join(cells).replace("-=", "=").replace("=-", "="))
    for tier in first.tier.children:
        if tier.type == OWN_TAGS:
            read_own_cell(word, first.value_on(tier))
    return word
