"""Text in an invented language whose vocabulary never stops growing, as in real ones.

python -m benchmarks.invented 10000000 corpus.txt
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

SYLLABLES = ["".join(pair) for pair in product("ptkbdgmnslrv", "aeiou")]
CLOSED = {
    "DET": ("ta", "un", "ki", "es"),
    "ADP": ("o", "im", "da", "pe", "sul", "ak"),
    "PRON": ("mi", "tu", "el", "nos"),
    "AUX": ("ha", "wer", "is"),
    "CCONJ": ("e", "ma"),
}
ENDINGS = {"NOUN": ("n", "ns", "k"), "VERB": ("ti", "tor", "ved"), "ADJ": ("lish", "ly")}
TAIL = 0.4
"""The number of distinct words grows as the text's size to the power 1 / (1 + TAIL)."""
Tagged = list[tuple[str, str]]


@cache
def _stem(rank: int) -> str:
    return SYLLABLES[rank % len(SYLLABLES)] + (_stem(rank // len(SYLLABLES)) if rank >= 60 else "")


def sentences(words: int, seed: int = 0) -> Iterator[Tagged]:
    """Sentences of (word, tag) pairs, until there are so many words."""
    random = Random(seed)

    def word(tag: str) -> Tagged:
        if tag in CLOSED:
            return [(random.choice(CLOSED[tag][: random.randint(1, 6)]), tag)]
        rank = min(int(5 * random.paretovariate(TAIL)), 60**5)
        return [(_stem(rank + 60 * len(tag)) + random.choice(ENDINGS[tag]), tag)]

    def maybe(chance: float, tag: str) -> Tagged:
        return word(tag) if random.random() < chance else []

    def noun_phrase() -> Tagged:
        phrase = maybe(0.7, "DET") + maybe(0.3, "ADJ") + word("NOUN")
        return phrase + (word("ADP") + noun_phrase() if random.random() < 0.3 else [])

    def clause() -> Tagged:
        verb = (maybe(0.4, "PRON") or noun_phrase()) + maybe(0.4, "AUX") + word("VERB")
        more = [(",", "PUNCT"), *word("CCONJ"), *clause()] if random.random() < 0.4 else []
        return verb + maybe(0.3, "ADP") + noun_phrase() + more

    while words > 0:
        sentence = [*clause(), (".", "PUNCT")]
        words -= len(sentence)
        yield sentence


def write(words: int, path: Path, seed: int = 0) -> None:
    """Tokenized text, a sentence a line."""
    with path.open("w", encoding="utf-8") as file:
        for sentence in sentences(words, seed):
            print(*(word for word, _ in sentence), file=file)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", type=int)
    parser.add_argument("path", type=Path)
    write(**vars(parser.parse_args()))
