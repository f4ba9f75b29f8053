"""The table of corpus formats. A new one is a `CorpusFile`, a line here, and a `CorpusFormat`."""

from typing import NamedTuple

from bluejay.io.conll import ConlluFile, ConllxFile
from bluejay.io.conll_plus import ConlluPlusFile
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.guessing import Opening
from bluejay.io.interlinear.cldf import CldfFile
from bluejay.io.interlinear.elan import ElanFile
from bluejay.io.interlinear.flex import FlexFile
from bluejay.io.interlinear.toolbox import ToolboxFile
from bluejay.io.options import CorpusFormat, ReadOptions
from bluejay.io.plain import TaggedFile, TokenizedFile
from bluejay.io.project.reading import ProjectFile
from bluejay.io.running_text import RawFile
from bluejay.io.text_file import TextFile
from bluejay.io.usfm import UsfmFile


class Format(NamedTuple):
    description: str
    file_class: type[CorpusFile]
    """It recognizes, reads and writes the format."""
    suffixes: tuple[str, ...] = ()
    """The endings that choose it for an input or an output, and that a folder is searched for."""
    shared_suffixes: tuple[str, ...] = ()
    """Endings that other kinds of file have too, so that an input must also be recognized."""


_TOOLBOX_SUFFIXES = (".sfm", ".db", ".tbt", ".tbx", ".itx", ".sht")

# A file has the first format that claims its suffix or recognizes its start.
FORMATS: dict[CorpusFormat, Format] = {
    "project": Format("a workbench project", ProjectFile),
    "flex": Format("FLEx text", FlexFile, (".flextext",), (".xml",)),
    "elan": Format("ELAN annotations", ElanFile, (".eaf",)),
    "usfm": Format("USFM verses", UsfmFile, (".usfm",), (".sfm", ".ptx")),
    "toolbox": Format("Toolbox text", ToolboxFile, (), _TOOLBOX_SUFFIXES),
    "cldf": Format("CLDF examples", CldfFile, (), (".csv",)),
    "conllup": Format("CoNLL-U Plus", ConlluPlusFile, (".conllup", ".cupt")),
    "conllx": Format("CoNLL-X", ConllxFile, (".conllx",)),
    "conllu": Format("CoNLL-U", ConlluFile, (".conllu", ".conll")),
    "tagged": Format("word/TAG text", TaggedFile, (".tagged",)),
    "raw": Format("raw text", RawFile),
    "tokenized": Format("tokenized text", TokenizedFile, (".tok",)),
}


def format_of(opening: Opening) -> CorpusFormat:
    return next(
        name
        for name, format in FORMATS.items()
        if opening.suffix in format.suffixes or format.file_class.recognizes(opening)
    )


def corpus_file(file: TextFile, options: ReadOptions) -> CorpusFile:
    """Guess whatever the options leave open."""
    opening = Opening.of(file, options.tag_separator)
    format = options.input_format or format_of(opening)
    entry = FORMATS[format].file_class(file, format, FORMATS[format].description, options)
    if opening.data and entry.is_plain_text:
        file.head()  # raises the reason why it is not text
    return entry.settled(opening)
