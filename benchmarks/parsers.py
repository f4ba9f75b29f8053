"""`parse --model` on one thread, beside UDPipe 1 and spaCy's pipeline for the CPU.

python -m benchmarks.parsers pt.conllu

All three learn tags and trees from the same first sentences, and then get the next ones' words. The
peers have their default architectures and train only briefly, which is enough to time them. Our
time is the whole command's. Theirs leaves out starting, loading the model and writing a file.
"""

import os
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import bluejay
from benchmarks.learning_curve import udpipe_parser
from benchmarks.scale import header, measure, row
from bluejay import Corpus
from bluejay.io.writing import serialize

EPOCHS = 2


def udpipe(given: Corpus, text: Corpus) -> Callable[[], object]:
    parse, words = udpipe_parser(given, EPOCHS), serialize(text).decode()
    return lambda: parse(words)


def spacy(given: Corpus, text: Corpus) -> Callable[[], object]:
    from spacy.cli.init_config import init_config
    from spacy.tokens import Doc
    from spacy.training import Example
    from spacy.util import load_model_from_config, minibatch

    config = init_config(lang="xx", pipeline=["tagger", "parser"], optimize="efficiency")
    pipeline, examples = load_model_from_config(config, auto_fill=True), []
    for sentence in given:
        labels = {
            "tags": [word.upos for word in sentence],
            "heads": [(word.head or word.id) - 1 for word in sentence],
            "deps": [word.deprel if word.head else "ROOT" for word in sentence],
        }
        doc = Doc(pipeline.vocab, [word.form for word in sentence])
        examples.append(Example.from_dict(doc, labels))
    optimizer = pipeline.initialize(lambda: examples)
    for batch in minibatch(examples * EPOCHS, 8):
        pipeline.update(batch, sgd=optimizer)
    docs = [Doc(pipeline.vocab, list(words)) for words in text.text]
    return lambda: list(pipeline.pipe(docs, batch_size=256))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--given", type=int, default=100, help="sentences to learn from")
    parser.add_argument("--words", type=int, default=100_000, help="about so many are parsed")
    options = parser.parse_args()
    gold = bluejay.read(options.treebank)
    given, last = gold.take(range(options.given)), gold.offsets[options.given] + options.words
    rest = gold.take(np.arange(options.given, gold.offsets[:-1].searchsorted(last)))
    text = Corpus.from_sentences(rest.text)
    with tempfile.TemporaryDirectory() as name:
        model, words, output = (Path(name, file) for file in ("model", "in.conllu", "out.conllu"))
        bluejay.parse(given).model.save(model)
        bluejay.write(text, words)
        command = "parse", words, "--model", model, "--threads", 1, "-o"
        measure(*command, os.devnull)  # to compile the kernels
        ours = measure(*command, output).seconds
    header(f"{len(text.form):,} words", "time", "words a second", "times ours")
    row("bluejay", f"{ours:.1f} s", f"{len(text.form) / ours:,.0f}", "")
    for peer, train in {"UDPipe": udpipe, "spaCy": spacy}.items():
        with threadpool_limits(1):
            parse, start = train(given, text), time.perf_counter()
            parse()
        seconds = time.perf_counter() - start
        row(peer, f"{seconds:.1f} s", f"{len(text.form) / seconds:,.0f}", f"{seconds / ours:.1f}")


if __name__ == "__main__":
    main()
