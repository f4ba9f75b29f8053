"""Files that must not be taken for prose, since they have a structure that we do not read."""

import csv
import re
from collections import Counter

from bluejay.errors import Message, Option
from bluejay.io.corpus_file import Opening
from bluejay.io.text_file import TextFile

_EXPORT = "export its text"
# Each kind with how it starts and what to do about it.
_KINDS = [
    (
        "a LIFT dictionary",
        r"(?:\s*<[?!][^>]*>)*+\s*<lift\b",
        Message("give it as %s", Option("lexicon")),
    ),
    ("a FLEx project", r"(?:\s*<[?!][^>]*>)*+\s*<languageproject\b", "export its texts"),
    ("XML or HTML", r"""\s*<(?:\?xml|!DOCTYPE|!--|(?i:html)\b|[\w:]+\s+[\w:-]+=["'])""", _EXPORT),
    ("XML or HTML", r"\s*<(?!s>|unk>)([\w:]+)>(?:\s*<[\w:]+[ >]|[^<]*</\1>)", _EXPORT),
    ("JSON or JSON Lines", r"""\s*(?:\[\s*)*+\{\s*"[^"\n]*"\s*:""", _EXPORT),
    ("JSON or JSON Lines", r"""\s*(?:\[\s*)++"[^"\n]*"\s*[,\]]""", _EXPORT),
    ("a Praat TextGrid", r'\s*(?:File type = )?"ooTextFile', "import it into ELAN"),
    ("a CHAT transcript", r"\s*@(?:UTF8|Begin|PID|Languages)\b", "import it into ELAN"),
    ("a file of subtitles", r"\s*(?:WEBVTT|\d+\s*\n[\d:,.]+ --> )", "import it into ELAN"),
    ("LaTeX", r"(?:\s*%.*\n)*+\s*\\(?:[a-z]+\*?[{\[]|ea\b|ex\b|gll\b)", _EXPORT),
    ("a file of bracketed trees", r"\s*\(\s*(?:[A-Z][\w-]*\s*)?\([A-Z][\w$-]*\s", _EXPORT),
    (
        "Toolbox or USFM",
        r"(?:(?:.*\n){0,9}?\\[a-z]+\d? .*\n){3}",
        Message("name it with %s", Option("input_format")),
    ),
]
_STARTS = [(kind, re.compile(start), advice) for kind, start, advice in _KINDS]
_SAMPLE_LINES = 200


def refuse_structured(file: TextFile, opening: Opening) -> None:
    found = ((kind, advice) for kind, start, advice in _STARTS if start.match(opening.head))
    kind, advice = next(found, None) or (_table_kind(opening), "save its column of text alone")
    if kind:
        raw = Option("input_format", "raw")
        raise file.error(
            1, Message("this is %s; %s, or if it is prose, give %s", kind, advice, raw)
        )


def _table_kind(opening: Opening) -> str:
    lines = [line.strip() for line in opening.head.split("\n") if line.strip()][:_SAMPLE_LINES]
    tabbed = [line for line in lines if "\t" in line]
    if 2 * len(tabbed) > len(lines) and (tabbed[1:] or opening.suffix == ".tsv"):
        is_timed = re.search(r"\t\d\d:\d\d:\d\d\.\d+\t", opening.head)
        return "a table that ELAN exported (bluejay reads the .eaf)" if is_timed else "a table"
    if 2 * sum(line.startswith("|") and line.endswith("|") for line in lines) > len(lines) > 1:
        return "a table"
    return "a table" if any(_is_delimited(lines, mark, opening.suffix) for mark in ",;") else ""


def _is_delimited(lines: list[str], mark: str, suffix: str) -> bool:
    """Rows have the same number of cells, and unlike in prose no space follows the marks."""
    if len(lines) < (1 if suffix == ".csv" else 3):
        return False
    if suffix != ".csv" and not re.search(f"{mark}[^ ]", " ".join(lines[:10])):
        return False
    rows = list(csv.reader((line[:10_000] for line in lines[:10]), delimiter=mark))
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if suffix == ".csv":
        return width > 1
    cells = [cell for row in rows for cell in row[1:] if cell]
    tight = sum(not cell.startswith(" ") for cell in cells)
    return width > 1 and count >= max(3, 0.8 * len(rows)) and tight > 0.8 * len(cells)
