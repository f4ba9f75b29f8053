"""The table of examples of a CLDF data set."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeAlias

from bluejay.errors import InputError, Option
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear import cldf_writing, roles
from bluejay.io.interlinear.cldf_writing import OWN_COLUMNS, SEPARATOR, Example, Table, cells_of
from bluejay.io.interlinear.columns import Line
from bluejay.io.interlinear.document import Document, InterlinearFile
from bluejay.io.interlinear.fitting import FIELD_OF
from bluejay.io.interlinear.lines import Lines, line_up
from bluejay.io.interlinear.own_cells import NAMES, RECORD
from bluejay.io.interlinear.own_lines import take_own_lines
from bluejay.io.interlinear.phrase import Phrase
from bluejay.io.interlinear.roles import PART_ROLES, Level, Tier, Wanted, listing
from bluejay.io.sheet import unescaped
from bluejay.io.tables import delimited_rows
from bluejay.io.unsegmented import with_visible_gaps
from bluejay.io.words import check_sentence_size

Record: TypeAlias = Mapping[str, str]

_STANDARD = {
    "words": "primarytext", "morphemes": "analyzedword", "gloss": "gloss", "tag": "partofspeech",
    "translation": "translatedtext", "ref": "id", "speaker": "speakerid",
    "judgement": "grammaticalityjudgement",
}  # fmt: skip
_HEADER = re.compile(
    r'(?:^|[,;\t])[ "]*(?:primary[_ ]?text|analy[sz]ed[_ ]?word)[ "]*(?:[,;\t]|$)', re.I | re.M
)
_OWN_COLUMNS = {name.replace("-", ""): name for name in OWN_COLUMNS}


class CldfFile(InterlinearFile):
    holds_examples = True
    bare_file = staticmethod(cldf_writing.bare_file)

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return bool(_HEADER.search(opening.head[:2000]))

    def parse(self, wanted: Wanted) -> Document:
        # Tabs inside the cells would mislead a guess of the delimiter.
        found = _HEADER.search(self.file.head())
        marks = re.search("[,;\t]", found[0]) if found else None
        rows = list(delimited_rows(self.file, marks[0] if marks else None, padding=" "))
        first = next((at for at, r in enumerate(rows) if _HEADER.search("\t".join(r.cells))), 0)
        names = [name.strip() for name in rows[first].cells] if rows else []
        header = [_OWN_COLUMNS.get(_bare(name), name) for name in names]
        records: Mapping[int, Record] = {
            row.line: dict(zip(header, map(unescaped, row.cells), strict=False))
            for row in rows[first + 1 :]
            if row.cells != rows[first].cells
        }
        records = self._of_one_language(records, header, wanted.get("language"))
        wanted = {role: names for role, names in wanted.items() if role != "language"}
        every, header = header, [name for name in header if name not in OWN_COLUMNS]
        roles.check_wanted(self.file, wanted, header, listing(header))
        chosen = _columns(header, list(records.values()), wanted)
        if not (chosen["words"] or chosen["morphemes"]):
            raise roles.ambiguous(self.file, "column", header)
        has_bars = _has_bars(list(records.values()), chosen)
        analyses = [_lines(record, chosen, has_bars) for record in records.values()]
        for line, lines in zip(records, analyses, strict=True):
            check_sentence_size(len(lines.text.tokens), line, self.file)
        line_up(analyses)
        take_own_lines(analyses)
        sentences = [
            _sentence(line, record, lines, chosen)
            for (line, record), lines in zip(records.items(), analyses, strict=True)
        ]
        filled = [name for name in header if any(r.get(name) for r in records.values())]
        unused = [name for name in filled if _bare(name) != "languageid"]
        examples = dict(zip(records, map(Example, records.values(), analyses), strict=True))
        columns = _writable(header, filled, chosen) if not has_bars else {}
        others: dict[str, str] = {
            FIELD_OF[role]: n for role in ("tag", "lemma") for n in chosen.get(role, ())[:1]
        }
        delimiter = marks[0] if marks else ","
        table = Table(
            self.file, rows[first].line, delimiter, every, columns, others if columns else {}
        )
        return Document(sentences, chosen, unused, partial(cldf_writing.copy, table, examples))

    def _of_one_language(
        self, records: Mapping[int, Record], header: Sequence[str], wanted: Sequence[str] | None
    ) -> Mapping[int, Record]:
        column = next((name for name in header if _bare(name) == "languageid"), "")
        names = {line: record.get(column, "").strip() for line, record in records.items()}
        found = sorted(set(names.values()) - {""})
        if wanted and not set(wanted).isdisjoint(found):
            return {line: records[line] for line, name in names.items() if name in wanted}
        if found[1:] if wanted is None else wanted and found:
            raise InputError(
                "%s has examples of %s. Choose with %s, or read them as one language with %s",
                *(self.file.name, listing(found, 8), Option("tiers", f"language={found[0]}")),
                Option("tiers", "language="),
            )
        return records


def _bare(name: str) -> str:
    return (
        re.sub("[-_ ]", "", name.lower()).replace("analysed", "analyzed").replace("judgm", "judgem")
    )


def _columns(header: Sequence[str], records: Sequence[Record], wanted: Wanted) -> Wanted:
    """The standard's columns, and for the roles that they leave, others by name and content."""
    filled = [name for name in header if any(record.get(name) for record in records)]
    chosen = {role: [n for n in filled if _bare(n) == own][:1] for role, own in _STANDARD.items()}
    told = {name for names in wanted.values() for name in names}
    chosen = {role: [name for name in names if name not in told] for role, names in chosen.items()}
    chosen |= {role: [name for name in names if name in header] for role, names in wanted.items()}
    taken = {name for names in chosen.values() for name in names}
    upper = next(iter([*chosen["morphemes"], *chosen["words"]]), "")
    others = [name for name in filled if name not in taken and not re.search("_ids?$", name, re.I)]
    tiers = [_tier(name, upper, records[:: len(records) // 500 + 1]) for name in others]
    for role, found in roles.choose(tiers, {}).items():
        if role not in wanted and (role == "translation" or not chosen.get(role)):
            named = [tier.name for tier in found if tier.role or role == "tag"]
            chosen[role] = [*chosen.get(role, ()), *named]
    return chosen


def _writable(header: Sequence[str], filled: Sequence[str], chosen: Wanted) -> dict[str, str]:
    """The columns of the morphemes and of their glosses: those that were read, or new ones."""
    found = {}
    for key, role, usual in ("form", "morphemes", "Analyzed_Word"), ("gloss", "gloss", "Gloss"):
        name = next((name for name in header if _bare(name) == _STANDARD[role]), usual)
        if chosen[role] or name not in filled:
            found[key] = next(iter(chosen[role]), name)
    return found if chosen["words"] else {}


def _tier(name: str, upper: str, records: Sequence[Record]) -> Tier:
    role = roles.role_of(name)
    texts = [(record.get(upper, ""), record[name]) for record in records if record.get(name)]
    cut = [(cells_of(above), cells_of(own)) for above, own in texts]
    has_tabs = [any(SEPARATOR.search(pair[side]) for pair in texts) for side in (0, 1)]
    fits = 3 * sum(len(above) == len(own) for above, own in cut) > 2 * len(cut)
    level: Level = "sentence"
    if has_tabs[1] or role in ("tag", "lemma") or (role == "gloss" and fits and not has_tabs[0]):
        level, texts = "word", [pair for both in cut for pair in zip(*both, strict=False)]
    return Tier(name, role, level, texts)


def _has_bars(records: Sequence[Record], chosen: Wanted) -> bool:
    """A data set may choose `|` to part its cells, but a gloss may have one of its own."""
    text, cut, glosses = (
        "".join(_first(record, chosen, role) for record in records)
        for role in ("words", "morphemes", "gloss")
    )
    bars = cut.count("|") if cut else min(glosses.count("|"), text.count(" "))
    return not SEPARATOR.search(cut + glosses) and bars > (cut or glosses).count(" ")


def _lines(record: Record, chosen: Wanted, has_bars: bool) -> Lines:
    def line(role: str) -> Line:
        cells = _first(record, chosen, role)
        return Line(role, "", cells_of(cells.replace("|", "\t") if has_bars else cells))

    typed = SEPARATOR.sub(" ", _first(record, chosen, "words"))
    text = Line("words", "", with_visible_gaps(typed).split())
    below = [(role, "morpheme", own) for role in PART_ROLES if any((own := line(role)).tokens)]
    cut = line("morphemes")
    lines = Lines(text, cut if any(cut.tokens) else None, below, cells_are_words=True)  # type: ignore[arg-type]
    ours = {key: record[name] for key, name in NAMES.items() if record.get(name)}
    lines.own = {key: Line(key, "", SEPARATOR.split(cells)) for key, cells in ours.items()}
    lines.record = record.get(RECORD, "")
    return lines


def _sentence(line: int, record: Record, lines: Lines, chosen: Wanted) -> Phrase:
    for word in lines.words:
        if len(word.morphemes) == 1:  # the cell is the whole word's
            (cell,) = word.morphemes
            word.tag, word.lemma, cell.tag, cell.lemma = cell.tag, cell.lemma, "", ""
    tiers = [Tier(name, "", "sentence", ()) for name in chosen["translation"]]
    translations = (record.get(tier.name, "") for tier in tiers)
    return Phrase(
        line,
        lines.words,
        _first(record, chosen, "ref"),
        _first(record, chosen, "words"),
        list(zip(roles.translation_keys(tiers), translations, strict=True)),
        _first(record, chosen, "speaker"),
        judgement=_first(record, chosen, "judgement"),
        notes=[("note", record.get(name, "")) for name in chosen.get("note", ())],
        unplaced=lines.unplaced,
    )


def _first(record: Record, chosen: Wanted, role: str) -> str:
    return next((record.get(name, "") for name in chosen.get(role, ())), "")
