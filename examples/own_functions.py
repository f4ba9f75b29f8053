"""Contrastive estimation with a neighborhood, two costs and features of your own.

python examples/own_functions.py CORPUS MODEL
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

import bluejay


def moves(sentence: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Move one word to the right by one or two places."""
    for start, word in enumerate(sentence):
        rest = sentence[:start] + sentence[start + 1 :]
        for end in start + 1, start + 2:
            yield (*rest[:end], word, *rest[end:])


def wrong_edge(sentence: tuple[str, ...], previous: str | None, word: str | None) -> float:
    """It is worse to change how a sentence starts or ends."""
    if previous is None:
        return float(word != sentence[0])
    return float(word is None and previous != sentence[-1])


def repeated_tag(tags: Sequence[str], words: Sequence[str]) -> dict[str, np.ndarray]:
    """A tag seldom follows itself. The last row and column are the sentence's start and end."""
    return {"transition": np.eye(len(tags) + 1)}


def shape(word: str) -> list[str]:
    return [f"first={word[0].lower()}", f"length={min(len(word), 8)}"]


def main(corpus: str, model_file: str) -> None:
    bluejay.train(
        corpus,
        neighborhood=moves,
        input_cost=wrong_edge,
        alpha=0.5,
        output_cost=repeated_tag,
        beta=0.001,
        features=shape,
    ).save(model_file)

    # A model file holds no code, so the feature function is given again.
    model = bluejay.load(model_file, features=shape)
    tagged = bluejay.tag(corpus, model=model, ignore_labels="tags").corpus
    classes = defaultdict(Counter)
    for word, tag in zip(tagged.form, tagged.xpos, strict=True):
        classes[tag][word] += 1
    for tag, words in classes.items():
        print(f"{tag}:", *(word for word, _ in words.most_common(8)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
