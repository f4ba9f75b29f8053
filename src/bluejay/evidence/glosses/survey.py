"""Each label of a text's glosses, with its count and its reading."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain

from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.tag_names import guess_upos
from bluejay.data.universal_tags import UPOS
from bluejay.evidence.glosses.features import FeatureReader, pairs_in, reading
from bluejay.evidence.glosses.gloss import Gloss, Style
from bluejay.evidence.glosses.guesses import own_glosses
from bluejay.evidence.glosses.model import expected
from bluejay.evidence.glosses.usage import Usage
from bluejay.io.lexicons.gloss_map import LabelReading


def tagged_glosses(text: LayeredText, lexicon: Lexicon) -> Counter[tuple[str, str]]:
    """The words' glosses, each with the UPOS tag of its word or stem, or a blank."""
    glosses = own_glosses(text)
    if lexicon.glosses:
        listed = text.form.map(lambda form: next(iter(lexicon.glosses_of(form)), BLANK))
        glosses = glosses.where(glosses.annotated, listed)
    if not (glossed := glosses.annotated).any():
        return Counter()
    tags = Column.filled(len(glosses))
    for names in text.upos, text.xpos, provenance.stem_tags(text):
        known = names.map(lambda name: lexicon.upos(name) or guess_upos(name) or BLANK)
        tags = tags.where(tags.annotated, known)
    return Counter(zip(glosses.take(glossed), tags.take(glossed), strict=True))


def label_readings(counts: Mapping[tuple[str, str], int], lexicon: Lexicon) -> list[LabelReading]:
    """The commonest label first. A word with no tag has the one that its gloss suggests."""
    if not counts:
        return []
    every = {*(gloss for gloss, _ in counts), *chain.from_iterable(lexicon.glosses.values())}
    style = Style.of(every)
    reader = FeatureReader(style, Usage.of(every, style), lexicon.gloss_map)
    examples: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    totals, applied = Counter[str](), Counter[tuple[str, str]]()
    for (gloss, tag), count in counts.items():
        read = Gloss.read(gloss, style)
        if read.numeral or not (labels := {x for part in reader.parts(gloss) for x in part.labels}):
            continue
        tag = UPOS[expected(read, style).argmax()] if tag == BLANK else tag
        given = {(name.partition("[")[0], value) for name, value in reader.pairs(gloss, tag)}
        for label in labels:
            feats = reading(reader.readings(label), tag)
            totals[label] += count
            examples[label, feats][gloss] += count
            meant = {(name.partition("[")[0], value) for name, value in pairs_in(feats)}
            applied[label, feats] += count * bool(meant & given)
    rows = []
    for label in totals:
        readings = reader.readings(label)
        for feats in dict.fromkeys([*readings.values(), *[""] * ((label, "") in examples)]):
            others = feats == readings.get("", "")
            tags = () if others else tuple(tag for tag in UPOS if readings.get(tag) == feats)
            found = examples[label, feats]
            example = max(found, key=found.__getitem__, default="")
            rows.append(
                LabelReading(label, feats, tags, found.total(), applied[label, feats], example)
            )
    return sorted(rows, key=lambda row: (-totals[row.label], row.label, -row.words))
