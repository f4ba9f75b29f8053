"""CoNLL-U, CoNLL-X and CoNLL-U Plus. The reader and writer load numba, so are imported late."""

import re
from collections.abc import Iterator, Sequence
from typing import Self

import regex

from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.universal_tags import UPOS
from bluejay.io import limits
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.draft_keys import escaped
from bluejay.io.in_memory import TextInMemory
from bluejay.io.options import COLUMNS
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import BLOCK_BYTES, Block, TextFile
from bluejay.io.words import with_spaces, without_spaces

# Also rows that are too short or have lost their tabs, so that the reader can name the fault.
_ROW = regex.compile(r"^1(?:(?:\t[^\t\n]*){7,}|(?: +\S+){7}(?: +_){1,2} *)$", regex.M)
_ONLY_IN_CONLLU = regex.compile(r"^(?:#|[0-9]+[-.][0-9]+\t)|\t[^\t\n]*=[^\t\n]*$", regex.M)
_FOURTH_FIELD = regex.compile(r"^[0-9]+\t[^\t\n]*\t[^\t\n]*\t([^\t\n]*)", regex.M)

_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD = ["ID", *map(str.upper, COLUMNS)]
_KEYS = {"GLOSS": "Gloss", "MSEG": "MSeg", "MGLOSS": "MGloss"}


class ConlluFile(CorpusFile):
    has_ids = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return bool(_ROW.search(opening.head))

    def settled(self, opening: Opening) -> Self:
        """Refuse an endless first sentence here, since the reader must wait for numba."""
        first, beyond = 1, f"{limits.SENTENCE_WORDS + 1}\t"
        for line, text in () if "\n\n" in opening.head else self.file.lines():
            first = line if text.startswith("1\t") else first
            if text.startswith(beyond):
                raise self.file.error(first, limits.SENTENCE_TOO_LONG)
            if not text and line > first:
                break
        return self

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        from bluejay.io.conll_reading import read_conll

        return read_conll(self.file)

    @staticmethod
    def serialize(corpus: LayeredText) -> bytes:
        from bluejay.io.conll_writing import conllu_bytes

        return conllu_bytes(corpus)


def parse_conllu(text: str, name: str) -> LayeredText:
    """The sentences in a string, which errors call by the name."""
    from bluejay.io.conll_reading import read_conll

    return LayeredText.join(
        list(read_conll(TextInMemory.of(text, name))) or [LayeredText.from_sentences([])]
    )


class ConllxFile(ConlluFile):
    @staticmethod
    def recognizes(opening: Opening) -> bool:
        head, suffix = opening.head, opening.suffix
        return (
            suffix != ".conllu"
            and (suffix == ".conll" or ConlluFile.recognizes(opening))
            and not _ONLY_IN_CONLLU.search(head)
            and not set(_FOURTH_FIELD.findall(head)) <= {*UPOS, "_"}
        )

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        return map(with_spaces, super().read(tokenizer))

    @staticmethod
    def serialize(corpus: LayeredText) -> bytes:
        from bluejay.io.conll_writing import conllx_bytes

        return conllx_bytes(without_spaces(corpus))


class ConlluPlusFile(CorpusFile):
    """Its first line names its columns. Those that CoNLL-U lacks go to MISC."""

    has_ids = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        header = _HEADER.search(opening.head, 0, 1000)
        return header is not None and header[1].split() != _STANDARD

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        from bluejay.io.conll_reading import read_conll

        file = self.file
        return read_conll(_AsConllu(file.path, file.name, file.encoding, file.encoding_option))


class _AsConllu(TextFile):
    """The file with the ten standard columns, line for line."""

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[Block]:
        names, position = list[str](), 0
        for text, first in super().blocks(size):
            lines = text[:-1].split("\n")
            for at, line in enumerate(lines):
                if header := _HEADER.match(line):
                    names, lines[at] = header[1].upper().split(), ""
                elif not line.strip():
                    position = 0
                elif line[0] != "#" or (
                    names[:1] != ["ID"] and line.count("\t") == len(names) - 1 > 0
                ):
                    position += 1
                    lines[at] = self._row(line.split("\t"), names, position, first + at)
            yield Block("\n".join(lines) + "\n", first)

    def _row(self, cells: Sequence[str], names: Sequence[str], position: int, line: int) -> str:
        if "FORM" not in names:
            raise self.error(line, "CoNLL-U Plus needs a first line `# global.columns` with FORM")
        if len(cells) != len(names):
            raise self.error(line, f"global.columns has {len(names)} fields, and this {len(cells)}")
        row = {"ID": str(position), **dict(zip(names, cells, strict=True))}
        items = [
            (f"{_KEYS.get(name, name)}={escaped(cell)}" if name != "MISC" else cell)
            for name, cell in row.items()
            if name not in _STANDARD[:-1] and cell not in ("", BLANK, "*")
        ]
        row["MISC"] = "|".join(items) or BLANK
        return "\t".join(row.get(name, BLANK) for name in _STANDARD)
