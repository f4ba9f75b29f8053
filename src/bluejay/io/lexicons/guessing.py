"""Telling a lexicon's format from its first lines."""

import re

from bluejay.io.formats import format_of
from bluejay.io.guessing import Opening, guess_tag_separator
from bluejay.io.lexicons.tagged import ANNOTATED_FORMATS
from bluejay.io.lexicons.unimorph import unimorph_delimiter
from bluejay.io.options import LexiconFormat
from bluejay.io.tables import is_workbook
from bluejay.io.text_file import TextFile

_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|lift\b)")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_TOOLBOX_RECORD = re.compile(r"^[ \t]*\\lx[ \t]", re.MULTILINE)


def guess_lexicon_format(file: TextFile) -> LexiconFormat:
    if is_workbook(file) or file.suffix == ".xlsx":
        return "xlsx"
    if file.suffix in (".flextext", ".eaf"):
        return "corpus"
    # XML names its own encoding, so it must be known before it is decoded.
    if (
        file.suffix == ".lift"
        or file.start().startswith(b"<?xml")
        or _XML.match(head := file.head())
    ):
        return "lift"
    if file.suffix == ".jsonl" or _JSON.match(head):
        return "kaikki"
    if _TOOLBOX_RECORD.search(head):
        return "toolbox"
    if _is_corpus(head, file.suffix):
        return "corpus"
    if head.lstrip().startswith("\\_sh"):
        return "toolbox"
    return "unimorph" if unimorph_delimiter(file) else "table"


def _is_corpus(head: str, suffix: str) -> bool:
    if suffix in (".tsv", ".csv"):
        return False
    if (format := format_of(Opening(head, suffix))) != "tagged":
        return format in ANNOTATED_FORMATS
    # One word|TAG on each line is a table, which may have a header.
    tokens = head.split()
    in_sentences = len(tokens) > head.count("\n") and all("|" in token for token in tokens)
    return "\t" not in head and (in_sentences or guess_tag_separator(head) != "|")
