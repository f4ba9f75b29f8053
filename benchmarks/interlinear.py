"""Tag a linguist's own text in their own tags, after they have analysed its first sentences.

    python -m benchmarks.interlinear vatlongos.xml --sentences 200
    python -m benchmarks.interlinear usp-train.txt.gz --share 0.333

A word's right tag is its own, or else its stem's. Accuracy is on the later sentences' words that
have one, without punctuation. A word is seen if the first sentences have it with a tag.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

import bluejay
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.arrays import Bools
from bluejay.data.column import Column


def look_up(forms: Column, tags: Column, given: Bools) -> tuple[Column, Bools]:
    """Each word's commonest given tag, or else the commonest of all; and which words are seen."""
    counts = defaultdict(Counter[str])
    for form, tag in zip(forms.take(given), tags.take(given), strict=True):
        counts[form][tag] += 1
        counts[""][tag] += 1
    guessed = forms.map(lambda form: (counts.get(form) or counts[""]).most_common(1)[0][0])
    return guessed, forms.test(counts.__contains__)


def analysed(gold: Corpus, early: Bools, glossed: bool) -> Corpus:
    """The later words keep nothing but, if they are `glossed`, their glosses."""
    tags = {name: gold.layer(name).only(early) for name in ("lemma", "upos", "xpos")}
    gloss = gold.gloss.only(early | glossed)
    return replace(gold, **tags, gloss=gloss, morphemes=gold.morphemes.only(early, ()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure tagging in a linguist's own tags.")
    parser.add_argument("corpus")
    parser.add_argument("--sentences", type=int, default=200, help="how many keep their analysis")
    parser.add_argument("--share", type=float, help="or what share of them does")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    gold = bluejay.read(arguments.corpus)
    first = int(arguments.share * len(gold)) if arguments.share else arguments.sentences
    early = np.arange(len(gold.form)) < gold.offsets[first]
    right = gold.xpos.where(gold.xpos.annotated, provenance.stem_tags(gold))
    tagged = right.annotated & gold.form.test(lambda form: any(map(str.isalnum, form)))
    looked_up, seen = look_up(gold.form.map(str.lower), right, tagged & early)
    groups = [tagged & ~early & words for words in (True, seen, ~seen)]

    def tags(glossed: bool) -> Column:
        return bluejay.tag(analysed(gold, early, glossed), threads=arguments.threads).corpus.xpos

    sizes = (f"{words.sum():,}" for words in groups)
    print("| tagger | all {} words | {} seen | {} new |\n|---|---|---|---|".format(*sizes))
    for name, found in [
        ("look-up", looked_up),
        ("`tag`", tags(False)),
        ("`tag`, all words glossed", tags(True)),
    ]:
        print(f"| {name} |", *(f"{100 * found.equals(right)[w].mean():.1f} |" for w in groups))


if __name__ == "__main__":
    main()
