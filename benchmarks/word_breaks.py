"""Cut text without spaces into words, beside UDPipe's tokenizer and Morfessor.

    python -m benchmarks.word_breaks peers zh.conllu th.conllu.gz ja.conllu.gz
    python -m benchmarks.word_breaks evidence zh.conllu th.conllu.gz ja.conllu.gz
    python -m benchmarks.word_breaks scale th.conllu.gz

A treebank's words are joined with no spaces, and its first sentences are given as cut. The score is
the F1 of the words after the 500th sentence. Times are of the processor, for learning and cutting.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

import bluejay
from benchmarks.timing import median_seconds
from benchmarks.tokenizing import f1
from bluejay.components.breaks import cohesion, component
from bluejay.components.breaks.runs import Runs
from bluejay.data.layered_text import LayeredText

Sentences = Sequence[Sequence[str]]
Cutter = Callable[[Sentences, Sequence[str]], Iterable[str]]
"""From the sentences that are cut and the text of the others, to the words of those."""
UNSCORED = 500


def ours(given: Sentences, lines: Sequence[str], lexicon: Iterable[str] = ()) -> list[str]:
    uncut = bluejay.Corpus.from_text("\n\n".join(lines))
    text = LayeredText.join([LayeredText.from_sentences(given), uncut]) if given else uncut
    cut = bluejay.Learner(text, lexicon=dict.fromkeys(lexicon, "X") or None, threads=1).corpus
    return cut.form[sum(map(len, given)) :]


def without_contrast(given: Sentences, lines: Sequence[str]) -> list[str]:
    with patch.object(cohesion, "ITERATIONS", 0):
        return ours(given, lines)


def with_swaps(given: Sentences, lines: Sequence[str]) -> list[str]:
    """The segmenter's own contrastive term, of swapped letters, in the place of ours."""

    def learn(lessons, cues, schedule, learn=component.learn):
        uncut = Runs.of(bluejay.Corpus.from_text("\n\n".join(lines))).strings
        return learn(uncut, cues, replace(schedule, contrast=0.1, most_contrasted=10_000))

    with patch.object(component, "learn", learn):
        return without_contrast(given, lines)


def udpipe(epochs: int, given: Sentences, lines: Sequence[str]) -> Iterable[str]:
    from ufal import udpipe as peer

    sentences, error = peer.Sentences(), peer.ProcessingError()
    for words in given:
        sentence = peer.Sentence()
        for form in words:
            sentence.addWord(form).setSpaceAfter(False)
        sentences.push_back(sentence)
    options = f"epochs={epochs};dimension=64", "none", "none"
    data = peer.Trainer.train("morphodita_parsito", sentences, peer.Sentences(), *options, error)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model")).write_bytes(data)
        model = peer.Model.load(str(path))
    tokenizer = model.newTokenizer("presegmented")
    tokenizer.setText("\n".join(lines))
    while tokenizer.nextSentence(sentence := peer.Sentence(), error):
        yield from (word.form for word in list(sentence.words)[1:])


def morfessor(given: Sentences, lines: Sequence[str]) -> Iterable[str]:
    """It gets our runs and syllables. Given sentences are its annotations, and tune its weight."""
    import morfessor as peer

    peer.utils.show_progress_bar = False
    random.seed(0)
    runs = Runs.of(bluejay.Corpus.from_text("\n\n".join(lines)))
    model, counts = peer.BaselineModel(), Counter(runs.strings.letters)
    model.load_data(((count, run) for run, count in counts.items()), init_rand_split=0.5)
    if given:
        cut = Runs.of(LayeredText.from_sentences(given)).strings
        ends = (
            np.flatnonzero(own > 0) + 1 for own in np.split(cut.known, cut.letters.offsets[1:-1])
        )
        annotations = {
            run: [[run[a:b] for a, b in pairwise([0, *own])]]
            for run, own in zip(cut.letters, ends, strict=True)
        }
        model.set_annotations(annotations)
        model.set_corpus_weight_updater(peer.baseline.AnnotationCorpusWeight(annotations))
    model.train_batch(max_epochs=8)
    found = (model.viterbi_segment(run, addcount=0)[0] for run in runs.strings.letters)
    sizes = list(map(len, chain.from_iterable(found)))  # with no smoothing, as its command has it
    text, ends = "".join(lines), np.union1d(runs.settled, runs.ends[np.cumsum(sizes) - 1])
    return (text[start:end] for start, end in pairwise([0, *ends]))


def measure(cutter: Cutter, gold: Sentences, given: int) -> str:
    lines, start = ["".join(words) for words in gold[given:]], time.process_time()
    found, seconds = list(cutter(gold[:given], lines)), time.process_time() - start
    skipped, bounds = sum(map(len, lines[: UNSCORED - given])), np.cumsum(list(map(len, found)))
    first = bounds.searchsorted(skipped, "right")
    found = [found[first][skipped - bounds[first] :], *found[first + 1 :]]
    return f"{f1(chain.from_iterable(gold[UNSCORED:]), found):.1f} in {seconds:.1f} s"


def with_lexicon(gold: Sentences, size: int | None) -> Cutter:
    counts = Counter(chain.from_iterable(gold[:UNSCORED]))
    return partial(ours, lexicon=[word for word, _ in counts.most_common(size)])


def scale(gold: Sentences) -> None:
    """The longer texts have the treebank's words in a random order."""
    words, sizes = list(chain.from_iterable(gold)), (25_000, 50_000, 100_000, 200_000, 400_000)
    print("| words | seconds | for 100,000 words |\n|---|---|---|")
    for size in sizes:
        drawn = random.Random(0).choices(words, k=size)
        lines = ["".join(drawn[at : at + 20]) for at in range(0, size, 20)]
        run = {"": partial(ours, [], lines)}
        (seconds,) = median_seconds(run, 1, time.process_time).values()
        print(f"| {size:,} | {seconds:.1f} | {seconds * 1e5 / size:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score and time finding word breaks.")
    parser.add_argument("job", choices=["peers", "evidence", "scale"])
    parser.add_argument("treebanks", nargs="+", type=Path)
    parser.add_argument("--epochs", type=int, default=3, help="of UDPipe's training")
    parser.add_argument("--only", default="", help="the rows whose names start so")
    options = parser.parse_args()
    golds = [
        [["".join(form.split()) for form in words] for words in bluejay.read(path).text]
        for path in options.treebanks
    ]
    ours(golds[0][:5], ["".join(words) for words in golds[0][5:50]])  # loads the kernels
    if options.job == "scale":
        scale(golds[0])
        return
    rows: list[tuple[str, int, Callable[[Sentences], Cutter]]] = {
        "peers": [
            ("bluejay", 0, lambda gold: ours),
            ("Morfessor", 0, lambda gold: morfessor),
            ("bluejay", 100, lambda gold: ours),
            ("Morfessor, tuned", 100, lambda gold: morfessor),
            ("UDPipe", 100, lambda gold: partial(udpipe, options.epochs)),
        ],
        "evidence": [
            *(("bluejay", given, lambda gold: ours) for given in (0, 10, 100, 500)),
            *(("no contrastive term", n, lambda gold: without_contrast) for n in (0, 10, 100)),
            ("swapped letters for neighbors", 0, lambda gold: with_swaps),
            ("200 words listed", 0, partial(with_lexicon, size=200)),
            ("500 sentences' words listed", 0, partial(with_lexicon, size=None)),
        ],
    }[options.job]
    print("| | given |", *(f"{path.name.partition('.')[0]} |" for path in options.treebanks))
    print("|---" * (2 + len(golds)) + "|")
    for name, given, cutter in rows:
        if name.startswith(options.only):
            cells = (f"{measure(cutter(gold), gold, given)} |" for gold in golds)
            print(f"| {name} | {given} |", *cells, flush=True)


if __name__ == "__main__":
    main()
