"""The table of corpus formats. A new one is a subclass of `CorpusFile` and a line here.

The commands' help lists the names, so this module imports a format's class only when it is used.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from bluejay.io.corpus_file import CorpusFile


class Format(NamedTuple):
    description: str
    location: str
    """The class that recognizes, reads and writes it, as `module:name` within `bluejay.io`."""
    suffixes: tuple[str, ...] = ()
    """The endings that choose it for an input or an output, and that a folder is searched for."""

    @property
    def file_class(self) -> "type[CorpusFile]":
        found: type[CorpusFile] = resolve_name(f"bluejay.io.{self.location}")
        return found


# A file has the first format that claims its suffix or recognizes its start.
FORMATS = {
    "project": Format("a workbench project", "project.reading:ProjectFile"),
    "conllx": Format("CoNLL-X", "conll:ConllxFile", (".conllx",)),
    "conllu": Format("CoNLL-U", "conll:ConlluFile", (".conllu", ".conll")),
    "tagged": Format("word/TAG text", "plain:TaggedFile", (".tagged",)),
    "raw": Format("raw text", "raw.text:RawFile"),
    "tokenized": Format("tokenized text", "plain:TokenizedFile", (".tok",)),
}

if TYPE_CHECKING:
    CorpusFormat: TypeAlias = str
else:
    from typing import Literal

    CorpusFormat = Literal[tuple(FORMATS)]
