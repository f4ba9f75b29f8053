"""What translations add to `parse` on untagged text, and how the aligner compares with eflomal.

python -m benchmarks.translations TREEBANK... [--tables kinds glosses cues eflomal] [--words N]

`kinds` has translations as users may bring them. For "unknown language", all but their names is
enciphered. `glosses` takes the treebanks that have some. `cues` leaves out each of the aligner's
cues in turn. `eflomal` puts that aligner's links in the place of ours, and keeps all the rest.
Times are of one thread in a running process, and are means like all the figures.
"""

import logging
import random
import re
import time
from argparse import ArgumentParser
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import bluejay
from benchmarks.evidence import accuracies, shown, start_of
from bluejay.data.header import Header
from bluejay.evidence.translations import aligner, links
from bluejay.evidence.translations.reader import Reader
from bluejay.evidence.translations.words import plain

CIPHER = str.maketrans(
    ascii_lowercase + ascii_uppercase,
    "".join(letters[7:] + letters[:7] for letters in (ascii_lowercase, ascii_uppercase)),
)
NO_NAME = re.compile(r"^\W*\w+|\b[a-z]\w*|\b\w\w?\b")


def none(headers):
    return [Header()] * len(headers)


def shuffled(headers):
    return random.Random(0).sample(headers, len(headers))


def a_third(headers):
    return [own if at % 3 == 0 else Header() for at, own in enumerate(headers)]


def half_shuffled(headers):
    return [pair[at % 2] for at, pair in enumerate(zip(headers, shuffled(headers), strict=True))]


def enciphered(headers):
    def encipher(word):
        return word[0].translate(CIPHER)

    return [
        Header(
            translations=tuple(("xx", NO_NAME.sub(encipher, line)) for _, line in own.translations)
        )
        for own in headers
    ]


def eflomal_links(bitext, letters):
    """Each direction's link counts for half."""
    from eflomal import Aligner

    sides = bitext.text, bitext.translations.written
    used = np.flatnonzero(bitext.pair_counts)
    lines = [
        [" ".join(plain(word).replace(" ", "_")[:letters] or "_" for word in own) for own in side]
        for side in (side.take(used) for side in sides)
    ]
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("forward", "reverse")]
        Aligner().align(*lines, *map(str, paths))
        found = [
            [side.offsets[at] + int(n) for side, n in zip(sides, link.split("-"), strict=True)]
            for path in paths
            for at, line in zip(used, path.read_text().splitlines(), strict=True)
            for link in line.split()
        ]
    return aligner.Links(*np.array(found).T, np.full(len(found), 0.5, np.float32))


def parsed(gold, change=list, glossed=False, patched=None):
    nothing = np.zeros(len(gold.form), bool)
    text = shown(gold, nothing, nothing | glossed)
    text, start = replace(text, headers=change(text.headers)), time.perf_counter()
    with patched or nullcontext():
        found = bluejay.parse(text, threads=1).corpus
    return [*accuracies(gold, found, nothing)[:4], time.perf_counter() - start]


def aligned(gold, letters=0):
    """By eflomal on so many of each word's letters, or by bluejay. The time is the aligner's."""
    reader = Reader.of(gold, None)
    bitext, start = reader.bitext(gold.text, reader.lines(gold)), time.perf_counter()
    found = eflomal_links(bitext, letters) if letters else bitext.links(bitext.sample().learn())
    seconds = time.perf_counter() - start
    return [
        *parsed(gold, patched=patch.object(aligner.Bitext, "links", lambda *_: found))[:4],
        seconds,
    ]


def without(module, **constants):
    return lambda gold: parsed(gold, patched=patch.multiple(module, **constants))


TABLES = {
    "kinds": {
        "none": lambda gold: parsed(gold, none),
        "all": parsed,
        "a third of the sentences": lambda gold: parsed(gold, a_third),
        "half of them shuffled": lambda gold: parsed(gold, half_shuffled),
        "shuffled": lambda gold: parsed(gold, shuffled),
        "unknown language": lambda gold: parsed(gold, enciphered),
    },
    "glosses": {
        "translations": parsed,
        "glosses": lambda gold: parsed(gold, none, True),
        "both": lambda gold: parsed(gold, glossed=True),
    },
    "cues": {
        "all cues": parsed,
        "no affixes with tags": without(aligner, AFFIXES=(slice(0),) * 2),
        "no places": without(aligner, PLACES=1),
        "no neighbors with trees": without(links, SUPPORT=0),
        "no spelling": without(aligner, SPELLING=0),
        "whole words alone": without(aligner, VIEWS=aligner.VIEWS[:1]),
    },
    "eflomal": {
        "bluejay": aligned,
        "eflomal": lambda gold: aligned(gold, 100),
        "eflomal, on 4 letters": lambda gold: aligned(gold, 4),
    },
}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=["kinds"])
    parser.add_argument("--words", type=int)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    treebanks = [start_of(path, options.words) for path in options.treebanks]
    parsed(treebanks[0])  # loads the kernels
    for table in options.tables:
        golds = [gold for gold in treebanks if table != "glosses" or gold.gloss.annotated.any()]
        print(f"\n| {table} | 12 tags | UPOS | UAS | LAS | seconds | 12 tags of each |")
        print("|---" * 7 + "|")
        for name, run in TABLES[table].items():
            rows = np.array([run(gold) for gold in golds])
            means, each = rows.mean(axis=0), " ".join(f"{own:.1f}" for own in rows[:, 0])
            cells = [name, *(f"{mean:.1f}" for mean in means[:4]), f"{means[4]:.2f}", each]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
