"""A small text in an invented language, with translations."""

from random import Random

NOUNS = {"mira": "river", "soba": "heron", "kenu": "stone", "lupe": "fish", "zinda": "reed"}
NOUNS |= {"Tomasi": "Thomas"}
VERBS = {"tolu": "follow", "sanu": "watch", "peki": "touch", "dorra": "want"}
MEANINGS = NOUNS | VERBS


def translated(size=60, shuffled=False):
    """As CoNLL-U. The verb comes last, and its translation has several forms."""
    random, sentences, lines = Random(0), [], []
    for _ in range(size):
        (first, second), verb = random.sample([*NOUNS], 2), random.choice([*VERBS])
        one, other = ("the " * noun.islower() + NOUNS[noun] for noun in (first, second))
        done = random.choice(["{}ed", "{}ed", "will {}"]).format(VERBS[verb])
        sentences.append([first, second, verb, "."])
        lines.append(f"{one[0].upper()}{one[1:]} {done} {other}.")
    if shuffled:
        random.shuffle(lines)
    return "".join(map(as_conllu, sentences, lines))


def as_conllu(words, translation):
    rows = ("\t".join([str(at), word, *"________"]) for at, word in enumerate(words, 1))
    return "\n".join([*[f"# text_en = {translation}"] * bool(translation), *rows, "\n"])
