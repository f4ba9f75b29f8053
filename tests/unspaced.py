"""An invented language that is written without spaces, in Yi syllables."""

from random import Random

_random = Random(0)
_LETTERS = [chr(0xA020 + at) for at in range(120)]
WORDS = sorted({"".join(_random.sample(_LETTERS, 1 + at % 3)) for at in range(60)})
_random.shuffle(WORDS)


def sentences(count, seed=0):
    random, weights = Random(seed), [1 / rank for rank in range(3, len(WORDS) + 3)]
    return [[*random.choices(WORDS, weights, k=random.randint(6, 10)), "。"] for _ in range(count)]


def written(some, gap=""):
    return "".join(gap.join(words[:-1]) + words[-1] + "\n" for words in some)


def words_of(corpus):
    return list(map(list, corpus.text))
