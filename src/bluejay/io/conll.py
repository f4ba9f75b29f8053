"""CoNLL-U and CoNLL-X. Their reader and writer load numba, so they are imported late."""

from collections.abc import Iterator

import regex

from bluejay.data.layered_text import LayeredText
from bluejay.data.universal_tags import UPOS
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.guessing import Opening
from bluejay.io.in_memory import TextInMemory
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.words import without_spaces

# Also rows that are too short or have lost their tabs, so that the reader can name the fault.
_ROW = regex.compile(r"^1(?:(?:\t[^\t\n]*){7,}|(?: +\S+){7}(?: +_){1,2} *)$", regex.M)
_ONLY_IN_CONLLU = regex.compile(r"^(?:#|[0-9]+[-.][0-9]+\t)|\t[^\t\n]*=[^\t\n]*$", regex.M)
_FOURTH_FIELD = regex.compile(r"^[0-9]+\t[^\t\n]*\t[^\t\n]*\t([^\t\n]*)", regex.M)


class ConlluFile(CorpusFile):
    has_ids = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return bool(_ROW.search(opening.head))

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

    @staticmethod
    def serialize(corpus: LayeredText) -> bytes:
        from bluejay.io.conll_writing import conllx_bytes

        return conllx_bytes(without_spaces(corpus, "conllx"))
