"""Score the tokenizer and the sentence splitter against treebanks.

    python benchmarks/tokenizing.py en_ewt-ud-dev.conllu tr_boun-ud-dev.conllu

The input is made of the `# text` lines, and is read with no lexicon and no options. A token or
sentence is right if it covers the same characters as a gold one. A multiword range is one token.
"""

import argparse
import tempfile
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import bluejay
from bluejay.data.spelling import compose


class Sentence(NamedTuple):
    text: str
    tokens: list[str]
    starts_paragraph: bool


def gold_sentences(path: Path) -> Iterator[Sentence]:
    for block in compose(path.read_text(encoding="utf-8")).strip("\n").split("\n\n"):
        text, tokens, covered = "", [], 0
        for line in block.split("\n"):
            number, *fields = line.split("\t")
            if line.startswith("# text = "):
                text = line.removeprefix("# text = ")
            elif line.startswith("#") or "." in number:
                continue
            elif "-" in number or int(number) > covered:
                tokens.append(fields[0])
                covered = int(number.rpartition("-")[2])
        yield Sentence(text, tokens, "# newpar" in block or "# newdoc" in block)


def f1(gold: Iterable[str], found: Iterable[str]) -> float:
    """The F1 of two ways to cut the same characters into pieces, as a percentage."""

    def spans(pieces: Iterable[str]) -> set[tuple[int, int]]:
        sizes = (len("".join(piece.replace("\u200b", "").split())) for piece in pieces)
        return set(pairwise(accumulate(sizes, initial=0)))

    right, guessed = spans(gold), spans(found)
    return 200 * len(right & guessed) / (len(right) + len(guessed))


def measure(path: Path) -> dict[str, tuple[float, float]]:
    """The token and sentence F1 for each way of laying the text out."""
    gold = list(gold_sentences(path))
    layouts = {
        "a sentence a line": "\n".join(s.text for s in gold),
        "a paragraph a line": "".join(("\n" if s.starts_paragraph else " ") + s.text for s in gold),
        "one line": " ".join(s.text for s in gold),
    }
    scores = {}
    with tempfile.TemporaryDirectory() as folder:
        for layout, text in layouts.items():
            (file := Path(folder) / "text.txt").write_text(text, encoding="utf-8")
            corpus = bluejay.read(file)
            scores[layout] = (
                f1((token for s in gold for token in s.tokens), corpus.form),
                f1(("".join(s.tokens) for s in gold), map("".join, corpus.text)),
            )
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description="Score tokenizing and sentence splitting.")
    parser.add_argument("treebanks", nargs="+", type=Path, help="CoNLL-U files with # text lines")
    print("| treebank | layout | token F1 | sentence F1 |\n|---|---|---|---|")
    for path in parser.parse_args().treebanks:
        for layout, (tokens, sentences) in measure(path).items():
            print(f"| {path.stem} | {layout} | {tokens:.2f} | {sentences:.2f} |")


if __name__ == "__main__":
    main()
