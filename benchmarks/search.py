"""The speed of searching and counting a million words.

python -m benchmarks.search
"""

import time

import numpy as np

from bluejay import Corpus, Morpheme
from bluejay.data.column import Column
from bluejay.data.header import Header
from bluejay.data.search.counting import Axis, Crosstab
from bluejay.data.search.finding import Condition, Search, find
from bluejay.data.search.layers import SearchedText
from bluejay.data.search.terms import Strictness

WORDS, KINDS, PREFIXES, LENGTH = 1_000_000, 100_000, 20, 10
TASKS = {
    "A word": (Search([Condition("p1s1", "word")]), []),
    "A gloss": (Search([Condition("nfut", "gloss")]), []),
    "A term on any layer": (Search([Condition("nfut")]), []),
    "A pattern on any layer": (Search([Condition("^p1.*9$")], Strictness(pattern=True)), []),
    "Word order, of all words": (Search(), ["relation", "order"]),
    "A paradigm of all stems": (Search(), ["grammar", "stem"]),
}


def invented() -> Corpus:
    codes = (KINDS * np.random.default_rng(0).random(WORDS) ** 3).astype(np.int32)
    analyses = tuple(
        (
            Morpheme(f"p{prefix}", f"{prefix}.nfut", kind="prefix"),
            Morpheme(f"s{stem}", f"g{stem}", "v", "stem", "-", headword=f"s{stem}"),
        )
        for stem in range(KINDS // PREFIXES)
        for prefix in range(PREFIXES)
    )
    said = (f"the dog {number} walks home again" for number in range(WORDS // LENGTH))
    return Corpus.of(
        np.arange(0, WORDS + 1, LENGTH),
        [Header(translations=(("en", line),)) for line in said],
        form=Column(codes, tuple(prefix.form + stem.form for prefix, stem in analyses)),
        morphemes=Column(codes, analyses),
        upos=Column(codes % 2, ("NOUN", "VERB")),
        head=Column(codes % LENGTH, tuple(map(str, range(LENGTH)))),
        deprel=Column(codes % 3, ("nsubj", "obj", "obl")),
    )


def main() -> None:
    text = invented()
    print("| search | the first | the next |\n|---|---|---|")
    for name, (search, axes) in TASKS.items():
        searched, seconds = SearchedText(text), []
        for _ in range(2):
            start = time.process_time()
            matches = find(searched, search)
            if axes:
                Crosstab(matches, list(map(Axis, axes)))
            seconds.append(f"{time.process_time() - start:.2f}")
        print(f"| {name} | {' | '.join(seconds)} |")


if __name__ == "__main__":
    main()
