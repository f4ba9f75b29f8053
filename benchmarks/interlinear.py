"""Tag a linguist's own text in their own tags, after they have tagged its first sentences.

    python benchmarks/interlinear.py vatlongos.xml

Accuracy is on the later sentences' words that the linguist tagged, without punctuation. The
morphemes' tags are always hidden, since they would give the answer away.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import bluejay
from bluejay.data.column import BLANK, Column
from bluejay import Corpus


def with_keys(corpus: Corpus, keys: Sequence[str]) -> Corpus:
    def kept(misc: str) -> str:
        return "|".join(i for i in misc.split("|") if i.partition("=")[0] in keys) or BLANK

    return replace(corpus, misc=corpus.misc.map(kept))


def look_up(corpus: Corpus) -> Column:
    """Each word's commonest given tag, or else the commonest of all."""
    forms, tags = corpus.form.map(str.lower), defaultdict(Counter[str])
    for form, tag in zip(forms, corpus.xpos, strict=True):
        if tag != BLANK:
            tags[form][tag] += 1
            tags[""][tag] += 1
    return forms.map(lambda form: (tags.get(form) or tags[""]).most_common(1)[0][0])


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure tagging in a linguist's own tags.")
    parser.add_argument("corpus")
    parser.add_argument("--sentences", type=int, default=200, help="how many keep their tags")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    gold = bluejay.read(arguments.corpus)
    early = np.arange(len(gold.form)) < gold.offsets[arguments.sentences]
    blank = Column.filled(len(early))
    corpus = replace(gold, upos=gold.upos.where(early, blank), xpos=gold.xpos.where(early, blank))
    scored = ~early & gold.xpos.annotated & gold.form.test(lambda form: any(map(str.isalnum, form)))

    def tagged(*keys: str) -> Column:
        return bluejay.tag(with_keys(corpus, keys), threads=arguments.threads).corpus.xpos

    print(f"| tagger | accuracy on {scored.sum():,} words |\n|---|---|")
    for name, tags in [
        ("look-up", look_up(corpus)),
        ("`tag`, glosses hidden", tagged("SpaceAfter")),
        ("`tag`, with glosses", tagged("SpaceAfter", "Gloss", "MGloss", "MSeg")),
    ]:
        print(f"| {name} | {100 * tags.equals(gold.xpos)[scored].mean():.1f} |")


if __name__ == "__main__":
    main()
