"""The treebanks of the experiments, among them three corpora from NLTK's zip files.

Those three are for non-commercial use. They are converted in memory, and never copied.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TypeAlias
from zipfile import ZipFile

import numpy as np

from bluejay import Corpus, read
from bluejay.data.column import Column

Word: TypeAlias = tuple[str, str, int]
"""Its form, its tag and its head."""


def tag_map(groups: dict[str, str]) -> dict[str, str]:
    return {tag: coarse for coarse, tags in groups.items() for tag in tags.split()}


# To the twelve tags of Petrov, Das & McDonald (2012). Any other tag is X.
PENN_TWELVE = tag_map({
    "NOUN": "NN NNP NNPS NNS", "VERB": "MD VB VBD VBG VBN VBP VBZ", "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB", "PRON": "PRP PRP$ WP WP$", "DET": "DT EX PDT WDT", "ADP": "IN",
    "NUM": "CD", "CONJ": "CC", "PRT": "POS RP TO", ".": ". , : `` '' -LRB- -RRB- $ #",
})  # fmt: skip
FLORESTA_TWELVE = tag_map({
    "NOUN": "n prop pp", "VERB": "v-fin v-ger v-inf v-pcp vp", "ADJ": "adj", "ADV": "adv",
    "PRON": "pron-det pron-indp pron-pers", "DET": "art", "ADP": "prp", "NUM": "num",
    "CONJ": "conj-c conj-s", ".": "punc",
})  # fmt: skip
FLORESTA_HEADS = ("H", "P", "PAUX", "AUX", "PMV", "MV", "CJT", "COM")
"""A phrase's head is its first child with the earliest of these functions, or else its first."""


@dataclass(frozen=True)
class Corpora:
    data: Path
    """Has benchmark/CODE.conllu, and papers/da_cdt.conllu."""
    nltk: Path | None = None
    """Has dependency_treebank.zip, floresta.zip and mac_morpho.zip."""
    _read: dict[str, Corpus] = field(default_factory=dict)

    def path(self, name: str) -> Path | None:
        """The file of a corpus, if it is there."""
        if name in _NLTK:
            paths = [self.nltk / _NLTK[name][0]] if self.nltk else []
        else:
            paths = [self.data / part / f"{name}.conllu" for part in ("benchmark", "papers")]
        return next((path for path in paths if path.exists()), None)

    def __getitem__(self, name: str) -> Corpus:
        if name not in self._read:
            if (path := self.path(name)) is None:
                raise FileNotFoundError(f"the corpus {name} is in neither folder")
            self._read[name] = _NLTK[name][1](path) if name in _NLTK else read(path)
        return self._read[name]


def first_words(corpus: Corpus, words: int) -> Corpus:
    """The fewest first sentences that hold so many words, or all."""
    return corpus.take(np.arange(min(corpus.offsets.searchsorted(words), len(corpus))))


def read_wsj(path: Path) -> Corpus:
    """The Penn Treebank's free sample, in which a line has a word, its tag and its head."""
    blocks = chain.from_iterable(text.split("\n\n") for text in _members(path, ".dp"))
    rows = ([line.split("\t") for line in block.splitlines() if line] for block in blocks)
    return _treebank([[(w, t, int(h)) for w, t, h in row] for row in rows if row], PENN_TWELVE)


def read_floresta(path: Path) -> Corpus:
    """Phrase structures, given heads by rule. A tree that is not well formed is left out."""
    trees = re.split(r"^#.*$", "".join(_members(path, ".ptb")), flags=re.MULTILINE)
    return _treebank([words for tree in trees if (words := dependencies(tree))], FLORESTA_TWELVE)


def read_mac_morpho(path: Path) -> Corpus:
    """Portuguese news, as words alone. A line has WORD_TAG."""
    sentences: list[list[str]] = [[]]
    for line in chain.from_iterable(text.split() for text in _members(path, ".txt")):
        sentences[-1].append(word := line.rpartition("_")[0] or line)
        if word in (".", "!", "?"):
            sentences.append([])
    return Corpus.from_sentences(filter(None, sentences))


def dependencies(tree: str) -> list[Word]:
    """The words of ``(FUNCTION+phrase (FUNCTION+tag word) (mark) ...)``, or none."""
    words: list[Word] = []
    open_phrases: list[tuple[str, list[tuple[str, int]]]] = [("", [])]
    for leaf, opening in re.findall(r"\(([^()]*)\)|\((\S+)|\)", tree):
        if opening:
            open_phrases.append((opening.partition("+")[0], []))
        elif leaf:
            label, *form = leaf.split()
            function, _, tag = label.partition("+")
            if len(form) > 1 or bool(form) != bool(tag):
                return []
            words.append((form[0], tag.strip("-'"), 0) if form else (label, "punc", 0))
            open_phrases[-1][1].append((function, len(words) - 1))
        elif len(open_phrases) > 1 and open_phrases[-1][1]:
            function, children = open_phrases.pop()
            open_phrases[-1][1].append((function, _attach(children, words)))
        else:
            return []
    return words if len(open_phrases) == len(open_phrases[0][1]) == 1 else []


def _attach(children: list[tuple[str, int]], words: list[Word]) -> int:
    """Hang the head words of a phrase's children on the one that heads it, and return that."""

    def rank(child: tuple[str, int]) -> tuple[bool, int]:
        function, word = child
        return words[word][1] == "punc", (*FLORESTA_HEADS, function).index(function)

    head = min(children, key=rank)[1]
    for _, word in children:
        if word != head:
            words[word] = (*words[word][:2], head + 1)
    return head


def _members(path: Path, suffix: str) -> Iterator[str]:
    with ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if name.endswith(suffix):
                yield archive.read(name).decode("latin-1").replace("\r", "")


def _treebank(sentences: Sequence[Sequence[Word]], twelve: dict[str, str]) -> Corpus:
    corpus = Corpus.from_sentences([[form for form, _, _ in words] for words in sentences])
    xpos = Column.of([tag for words in sentences for _, tag, _ in words])
    head = Column.of([str(head) for words in sentences for _, _, head in words])
    return replace(corpus, upos=xpos.map(lambda tag: twelve.get(tag, "X")), xpos=xpos, head=head)


_NLTK = {
    "wsj": ("dependency_treebank.zip", read_wsj),
    "floresta": ("floresta.zip", read_floresta),
    "mac_morpho": ("mac_morpho.zip", read_mac_morpho),
}
