"""The table of examples of a CLDF data set."""

import logging
import re
from collections.abc import Mapping
from itertools import zip_longest

from bluejay.data.leipzig import unsegmented
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear.document import Document, InterlinearFile
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase
from bluejay.io.interlinear.roles import Wanted, ambiguous, check_wanted, listing
from bluejay.io.tables import delimited_rows

log = logging.getLogger(__name__)

_COLUMNS = {
    "words": "primary_text", "morphemes": "analyzed_word", "gloss": "gloss",
    "tag": "part_of_speech", "translation": "translated_text", "ref": "id", "speaker": "speaker_id",
}  # fmt: skip
_HEADER = re.compile(
    r'(?:^|[,;\t])[ "]*(?:primary[_ ]?text|analyzed[_ ]?word)[ "]*(?:[,;\t]|$)', re.I | re.M
)
_SEPARATOR = re.compile(r"\t|\\t")  # many data sets spell the tab with a backslash


class CldfFile(InterlinearFile):
    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return bool(_HEADER.search(opening.head[:2000]))

    def parse(self, wanted: Wanted) -> Document:
        # Tabs inside the cells would mislead a guess of the delimiter.
        found = _HEADER.search(self.file.head())
        marks = re.search("[,;\t]", found[0]) if found else None
        rows = list(delimited_rows(self.file, marks[0] if marks else None))
        first = next((at for at, r in enumerate(rows) if _HEADER.search("\t".join(r.cells))), 0)
        header = list(rows[first].cells) if rows else []
        check_wanted(self.file, wanted, header, listing(header))
        usual = {re.sub("[_ ]", "", name.lower()): name for name in header}
        chosen = {role: usual.get(name.replace("_", ""), "") for role, name in _COLUMNS.items()}
        chosen |= {role: names[0] if names else "" for role, names in wanted.items()}
        chosen = {role: name for role, name in chosen.items() if name and name in header}
        if not chosen.keys() & {"words", "morphemes"}:
            raise ambiguous(self.file, "column", header)
        records = {
            row.line: dict(zip(header, row.cells, strict=False)) for row in rows[first + 1 :]
        }
        languages = {record.get(usual.get("languageid", ""), "") for record in records.values()}
        if len(languages - {""}) > 1:
            names = listing(sorted(languages - {""}), 5)
            log.warning(
                "%s mixes several languages, which are read as one: %s", self.file.name, names
            )
        sentences = [
            _sentence(line, {role: record.get(name, "") for role, name in chosen.items()})
            for line, record in records.items()
            if list(record.values()) != header
        ]
        return Document(sentences, {role: [name] for role, name in chosen.items()}, [])


def _sentence(line: int, cells: Mapping[str, str]) -> Phrase:
    """The analysis cuts the words. The text spells them, if it has as many."""
    text = cells.get("words", "")
    analysed, glosses, tags = (_cells(cells.get(r, "")) for r in ("morphemes", "gloss", "tag"))
    forms = text.split()
    if analysed and len(forms) != len(analysed):
        forms = list(map(unsegmented, analysed))
    is_misaligned = any(len(own) not in (0, len(forms)) for own in (glosses, tags))
    glosses, tags = (own if len(own) == len(forms) else [] for own in (glosses, tags))
    words = [
        AnalysedWord(form, gloss, tag, morphemes=[Morph(cut, gloss)] if cut else ())
        for form, cut, gloss, tag in zip_longest(forms, analysed, glosses, tags, fillvalue="")
    ]
    translations = {"translation": cells.get("translation", "")}
    ref, speaker = cells.get("ref", ""), cells.get("speaker", "")
    return Phrase(line, words, ref, text, translations, speaker, is_misaligned=is_misaligned)


def _cells(text: str) -> list[str]:
    return [c.strip() for c in _SEPARATOR.split(text)] if _SEPARATOR.search(text) else text.split()
