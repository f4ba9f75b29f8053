"""Telling a corpus's format from its first lines."""

import re

from bluejay.options import CorpusFormat


def guess_format(head: str) -> CorpusFormat:
    return "conllu" if re.search(r"^1(\t[^\t\n]*){9}$", head, re.MULTILINE) else "tokenized"
