"""The table of corpus formats. A new one is a subclass of `CorpusFile` and a line here.

The commands' help lists the names, so this module imports a format's class only when it is used.
"""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from bluejay.io.corpus_file import CorpusFile

_imported = cache(resolve_name)


class Format(NamedTuple):
    description: str
    location: str
    """The class that recognizes, reads and writes it, as `module:name` within `bluejay.io`."""
    suffixes: tuple[str, ...] = ()
    """The endings that choose it for an input or an output, and that a folder is searched for."""
    shared_suffixes: tuple[str, ...] = ()
    """Endings that other kinds of file have too, so that an input must also be recognized."""

    @property
    def file_class(self) -> "type[CorpusFile]":
        found: type[CorpusFile] = _imported(f"bluejay.io.{self.location}")
        return found


_TOOLBOX_SUFFIXES = (".sfm", ".db", ".tbt", ".tbx", ".itx", ".sht")

# A file has the first format that claims its suffix or recognizes its start.
FORMATS = {
    "project": Format("a workbench project", "project.reading:ProjectFile"),
    "flex": Format("FLEx text", "interlinear.flex:FlexFile", (".flextext",), (".xml",)),
    "elan": Format("ELAN annotations", "interlinear.elan:ElanFile", (".eaf",)),
    "usfm": Format("USFM verses", "usfm:UsfmFile", (".usfm",), (".sfm", ".ptx")),
    "toolbox": Format("Toolbox text", "interlinear.toolbox:ToolboxFile", (), _TOOLBOX_SUFFIXES),
    "cldf": Format("CLDF examples", "interlinear.cldf:CldfFile", (), (".csv",)),
    "conllup": Format("CoNLL-U Plus", "conll_plus:ConlluPlusFile", (".conllup", ".cupt")),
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
