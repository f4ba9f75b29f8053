"""Files that have a structure which no reader knows. They must not be taken for prose."""

import logging
import re

from bluejay.io.guessing import Opening
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)

_MARKUP = re.compile(r"\s*<(\?xml|!DOCTYPE|html)\b", re.IGNORECASE)


def refuse_structured(file: TextFile, opening: Opening) -> None:
    head = opening.head
    if _MARKUP.match(head):
        raise file.error(1, "this is XML or HTML; export its text, or give --input-format raw")
    if head.count("\t") > max(head.count(" "), head.count("\n") / 2):
        log.warning("%s looks like a table, and each row is read as a sentence", file.name)
