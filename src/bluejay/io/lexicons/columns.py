"""Finding a table's header, and its columns of words, tags and glosses."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from bluejay.data.tag_names import is_familiar, words_of
from bluejay.errors import Message, Option, UsageError
from bluejay.io.lexicons.cells import (
    are_flags,
    are_glosses,
    are_ids,
    describe_words,
    familiar_share,
    recur,
)
from bluejay.io.lexicons.collector import Collector
from bluejay.io.sheet import LIKELY
from bluejay.io.tables import Row

# The best first, each as its letters alone.
_WORD_NAMES = (
    "word words wordform form forms token headword lexeme lexemeform citationform entry lx "
    "vernacular orthography lemma term mot forme palabra palavra forma lema wort kata kelime "
    "sozcuk слово"
)
_TAG_NAMES = (
    "tag pos postag partofspeech partsofspeech tags upos xpos ps wordclass lexicalcategory "
    "grammaticalcategory grammaticalinfo gramcat category cat class categorie "
    "categoriegrammaticale nature categoria categoriagramatical clase classe classegramatical "
    "wortart kelaskata tur частьречи"
)
_GLOSS_NAMES = (
    "gloss glosses ge english meaning translation definition glose glosa sens signification "
    "traduction significado traduccion traducao definicion bedeutung arti anlam значение перевод"
)
_NEVER_TAGS = regex.compile("domain|topic|source|speaker|dialect|note|comment|date|status")
_GLOSS_HEADINGS = _GLOSS_NAMES.split()
_WORD_HEADINGS, _TAG_HEADINGS = _WORD_NAMES.split(), _TAG_NAMES.split()
_UNMISTAKABLE = frozenset(_TAG_HEADINGS[: _TAG_HEADINGS.index("gramcat")])
_VAGUE = frozenset(
    [
        "tags",
        "category",
        "cat",
        "class",
        "categorie",
        "nature",
        "categoria",
        "clase",
        "classe",
        "tur",
    ]
)
_HEADER_ROWS = 30
_SAMPLE_ROWS = 1000
_HINT = Message("name the word's and the tag's, as in %s", Option("lexicon_columns", "1,3"))


class Columns(NamedTuple):
    word: int
    tags: tuple[int, ...]
    gloss: int | None
    header: Row | None
    body: Sequence[Row]

    @property
    def is_sheet(self) -> bool:
        """Whether `bluejay suggest` or `bluejay glossary` wrote the table."""
        cells = self.header.cells if self.header else ()
        return "guess" in map(_letters, cells) or any(map(_is_guessed, cells))

    @property
    def upos(self) -> int | None:
        """A column of that name beside the tags', which says what kind each of them is."""
        headings = [_letters(cell) for cell in self.header.cells] if self.header else []
        found = (at for at in _named(["upos"], headings) if at not in (self.word, *self.tags))
        return next(found, None) if self.tags else None

    def __str__(self) -> str:
        def name(column: int) -> str:
            heading = self.header.cell(column) if self.header else ""
            return f"{column + 1} ({heading[:40]!r})" if heading else str(column + 1)

        tags = " and ".join(map(name, self.tags))
        parts = [f"words from column {name(self.word)}"]
        parts.append(f"tags from column {tags}" if tags else "no tags")
        parts += [] if self.gloss is None else [f"glosses from column {name(self.gloss)}"]
        return ", ".join(parts)


def find_layout(
    rows: Sequence[Row], columns: str | None, found: Collector, header: Row | None = None
) -> Columns:
    """Columns are chosen by their headings and by their cells."""
    if columns:
        return _chosen_layout(rows, columns, found, header)
    header = header or find_header(rows) or _unfamiliar_header(rows)
    body = _below(header, rows)
    headings = [_letters(cell) for cell in header.cells] if header else []
    sample = [row for row in body[:: len(body) // _SAMPLE_ROWS + 1] if len(row.cells) > 1]
    by_column = _filled_columns(sample or body[:_SAMPLE_ROWS])
    glossed = _gloss_columns(header)
    if header and any(map(_is_guessed, header.cells)):  # all the rest is ours, and no person's
        theirs = (*glossed, *_named([*_WORD_HEADINGS, *_TAG_HEADINGS], headings))
        by_column = {at: cells for at, cells in by_column.items() if at in theirs}
        if not glossed and not _named([*_TAG_HEADINGS, "guess"], headings):
            advice = "copy those that you accept to a column named gloss"
            raise found.error(header.line, f"likely meanings are guesses; {advice}")
    word = _word_column(headings, by_column, glossed)
    tag = _tag_column(headings, by_column, word, glossed)
    forms = (
        by_column.get(word, []) if word in _named(["form"], headings) and word is not None else []
    )
    if len(forms) > 1 and describe_words(forms):
        cause = Message("no column holds words, only such as %r; %s", forms[0][:40], _HINT)
        raise found.error(rows[0].line, cause)
    if tag is None and "guess" in headings and header:
        raise found.error(header.line, "the sheet has lost its column named tag")
    if tag is None:  # a column named Gloss may hold nothing but tags
        tagged = (
            at
            for at in glossed
            if recur(cells := by_column.get(at, [])) and familiar_share(cells) == 1
        )
        tag = next(tagged, None)
    glossed = [at for at in glossed if at not in (word, tag)]
    if word is None and set(by_column) <= {*glossed, tag} and glossed:
        if "english" not in (headings[at] for at in glossed):
            raise found.error(
                rows[0].line, Message("there are glosses but no column of words; %s", _HINT)
            )
        glossed.remove(word := headings.index("english"))  # a lexicon of English
    gloss = _gloss_column(glossed, by_column)
    by_column = {at: cells for at, cells in by_column.items() if at not in glossed}
    if tag is not None:  # such as "POS 1" and "POS 2"
        twins = (
            at for at, name in enumerate(headings) if name and [name] == headings[tag : tag + 1]
        )
        tags = tuple(twins) or (tag,)
    elif glossed:
        remarks = [at for at, heading in enumerate(headings) if _NEVER_TAGS.search(heading)]
        candidates = {at: cells for at, cells in by_column.items() if at not in remarks}
        tags = _tags_beside_glosses(candidates, word, rows[0].line, found)
    else:
        tags = _tag_columns(by_column, word, rows[0].line, found)
        if are_glosses(by_column[first := min(tags)]):
            glossed, gloss, tags = [first], first, ()
    if word is None:
        word = next((at for at in by_column if at not in (*tags, *glossed)), 0)
    return Columns(word, tags, gloss, header, body)


def _word_column(
    headings: Sequence[str], columns: dict[int, list[str]], glossed: Sequence[int]
) -> int | None:
    """A column named Entry or Form may hold row numbers, or such as "singular" and "past"."""
    named = _named(_WORD_HEADINGS, headings)
    if not named or ("guess" in headings and "word" in headings):
        return next(iter(named), None)
    possible = {
        at: len({regex.sub(r"[\W_]*\d.*", "", cell) for cell in cells})  # `mira_2` is an id
        for at, cells in columns.items()
        if not are_ids(cells) and not describe_words(cells)
    }
    if worded := [at for at in named if at in possible]:
        # Words differ from row to row, more than what is said about them.
        most = max(possible[at] for at in worded)
        return next(at for at in worded if 3 * possible[at] > 2 * most)
    first = columns.get(named[0], [])
    if headings[named[0]] == "word" and first and familiar_share(first) <= 0.8:
        return named[0]  # numerals, or a list of grammatical terms
    remarks = (at for at, heading in enumerate(headings) if _NEVER_TAGS.search(heading))
    for at in sorted(possible.keys() - {*glossed, *remarks}):
        if 2 * possible[at] > len(columns[at]) and (
            at not in _named(_TAG_HEADINGS, headings) or familiar_share(first) > 0.8
        ):
            return at
    return named[0]


def _tag_column(
    headings: Sequence[str], columns: dict[int, list[str]], word: int | None, glossed: Sequence[int]
) -> int | None:
    """A column named Tags or Category may hold topics, and one named Pos positions."""
    named = _named(_TAG_HEADINGS, headings)
    if not named or "guess" in headings:
        return next(iter(named), None)
    filled = [at for at in named if at in columns and at != word] or named
    if headings[filled[0]] == "upos":  # it is familiar in any case
        return filled[0]
    rivals = [at for at in filled if headings[at] != "upos" or headings[filled[0]] == "tags"]
    cells = columns.get(filled[0], [])
    if filled[0] == word or are_ids(cells) or are_flags(cells) or headings[filled[0]] in _VAGUE:
        others = [at for at in columns if at not in (*named, *glossed, word)]
        rivals += [at for at in (*filled, *others) if familiar_share(columns.get(at, [])) > 0.8]
    familiar = (at for at in rivals if at != word and familiar_share(columns.get(at, [])) > 0.5)
    return next(familiar, filled[0])


def _gloss_column(glossed: Sequence[int], columns: dict[int, list[str]]) -> int | None:
    """A column named Meaning or English may be empty, number the senses, or say yes and no."""
    filled = {at: columns[at] for at in glossed if at in columns and not are_flags(columns[at])}
    worded = [at for at, cells in filled.items() if not are_ids(cells)]
    numerals = [at for at, cells in filled.items() if len(set(cells)) == len(cells)]
    empty = [at for at in glossed if at not in columns]  # at least in the sample
    return next(iter(worded or numerals or empty), None)


def _is_guessed(heading: str) -> bool:
    return " ".join(words_of(heading)).startswith(LIKELY)


def _gloss_columns(header: Row | None, chosen: Sequence[int] = ()) -> list[int]:
    """The columns with headings such as `Gloss (English)`, the English ones first.

    One of likely meanings is among them only if the person has `chosen` it.
    """
    ranks = {}
    for at, heading in enumerate(header.cells if header else ()):
        words = words_of(heading)
        if _is_guessed(heading) and at not in chosen:
            continue
        if len(words) <= 3 and (named := _named(_GLOSS_HEADINGS, words)):
            is_english = not {"en", "eng", "english"}.isdisjoint(words)
            ranks[at] = (not is_english, len(words) > 1, _GLOSS_HEADINGS.index(words[named[0]]))
    return sorted(ranks, key=ranks.__getitem__)


def _tags_beside_glosses(
    columns: dict[int, list[str]], word: int | None, line: int, found: Collector
) -> tuple[int, ...]:
    """A glossed list needs no tags, so a column of notes is not taken for them."""
    word = min(columns, default=0) if word is None else word
    likely = {
        at: cells
        for at, cells in columns.items()
        if at == word or familiar_share(cells) > 0.5 or recur(cells)
    }
    return _tag_columns(likely, word, line, found) if len(likely) > 1 else ()


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row near the top that has the usual headings."""
    top = [row for row in rows[:_HEADER_ROWS] if len(row.cells) > 1]
    for row in top:
        headings = set(map(_letters, row.cells))
        if any(map(_is_guessed, row.cells)):
            return row
        if headings & set(_WORD_HEADINGS) and headings & {*_TAG_HEADINGS, "guess"}:
            return None if _is_entry(row) else row  # such as the word "word", glossed "class"
    for row in top:
        if _is_entry(row):
            break
        if set(map(_letters, row.cells[1:])) & _UNMISTAKABLE:
            return row
    for row in top:
        if any(_is_tag(cell) for cell in row.cells):
            break
        has_word = not set(_WORD_HEADINGS).isdisjoint(map(_letters, row.cells))
        glossed = any(_letters(cell) in _GLOSS_HEADINGS for cell in row.cells[1:])
        if (glossed and row is top[0]) or (has_word and _gloss_columns(row)):
            return row
    return None


def _is_entry(row: Row) -> bool:
    return any(map(_is_tag, row.cells[1:2]))


def _is_tag(cell: str) -> bool:
    """Headings such as Number and Name only look like tags."""
    names = ("number", "name", "n", "num", "nom", "nombre", "nome", "numero", "pos", "article")
    return _letters(cell) not in ("", *names) and is_familiar(cell)


def _unfamiliar_header(rows: Sequence[Row]) -> Row | None:
    """A first row that has a heading or capitals where familiar tags and small letters follow."""
    wide = [row for row in rows[:_SAMPLE_ROWS] if len(row.cells) > 1]
    if len(wide) < 2 or any(map(is_familiar, wide[0].cells)):
        return None
    first, *rest = wide
    tagged = sum(any(map(is_familiar, row.cells)) for row in rest) > 0.8 * len(rest)
    titled = all(cell[:1].isupper() for cell in first.cells if cell[:1].isalpha())
    small = sum(row.cells[0][:1].isupper() for row in rest) < len(rest) / 2
    named = _letters(first.cells[0]) in _WORD_HEADINGS
    repeated = any(first.cells[1] == row.cells[1] for row in rest)
    return first if tagged and not repeated and (named or (titled and small)) else None


def _chosen_layout(
    rows: Sequence[Row], columns: str, found: Collector, header: Row | None
) -> Columns:
    choices = [choice.strip() for choice in columns.split(",")]
    if len(choices) < 2 or not all(choices) or any(c.isdecimal() and not int(c) for c in choices):
        raise UsageError("%r does not give two columns, counted from 1: %s", columns, _HINT)
    names = {_spelling(choice) for choice in choices if not choice.isdecimal()}
    if names:
        named = (row for row in rows[:_HEADER_ROWS] if names <= set(map(_spelling, row.cells)))
        if (header := next(named, None)) is None:
            closest = find_header(rows) or rows[0]
            cause = f"the columns {columns!r} are not among {[c[:20] for c in closest.cells[:12]]}"
            raise found.error(closest.line, cause)
    else:
        header = header or find_header(rows) or _unfamiliar_header(rows)
    headings = [_spelling(cell) for cell in header.cells] if header else []
    word, *tags = (int(c) - 1 if c.isdecimal() else headings.index(_spelling(c)) for c in choices)
    glossed = [at for at in _gloss_columns(header, tags) if at != word]
    gloss = next((at for at in (*tags, *glossed) if at in glossed), None)
    return Columns(
        word, tuple(at for at in tags if at not in glossed), gloss, header, _below(header, rows)
    )


def _filled_columns(rows: Sequence[Row]) -> dict[int, list[str]]:
    """The filled cells of each column, other than a first column that numbers the rows."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for at, cell in enumerate(row.cells):
            if cell:
                columns.setdefault(at, []).append(cell)
    filled = sorted(columns.items())
    if len(filled) > 2 and all(map(str.isdecimal, filled[0][1])):
        del filled[0]
    return dict(filled)


def _tag_columns(
    columns: dict[int, list[str]], word: int | None, line: int, found: Collector
) -> tuple[int, ...]:
    others = {at: cells for at, cells in columns.items() if at != word}
    if len(columns) < 2:
        raise found.error(line, "a lexicon needs a column of words and a column of tags")
    shares = {at: familiar_share(cells) for at, cells in others.items()}
    best = max(reversed(others), key=lambda at: round(shares[at] * len(others[at])))
    if shares[best] > 0.5 and (best != min(columns) or len(set(others[best])) < len(others[best])):
        familiar = [at for at in others if shares[at] > 0.5 and at != min(columns)]
        first = best if best == min(columns) else familiar[0]
        return (first, *(at for at in familiar if at > first and shares[at] == 1))
    if word is None:
        del others[min(columns)]
    first = min(others)
    if all(set(cells) <= set(others[first]) for cells in others.values()):
        return tuple(others)
    repeating = [at for at, cells in others.items() if 1 < len(set(cells)) <= len(cells) / 2]
    if len(repeating) != 1:
        raise found.error(line, Message("cannot tell which column holds the tags; %s", _HINT))
    return (repeating[0],)


def _below(header: Row | None, rows: Sequence[Row]) -> Sequence[Row]:
    return [row for row in rows if row.line > header.line] if header else rows


def _named(wanted: Sequence[str], headings: Sequence[str]) -> list[int]:
    """The columns that have one of the wanted headings, the best first."""
    return [headings.index(heading) for heading in wanted if heading in headings]


def _letters(heading: str) -> str:
    """A heading's letters, without a remark in brackets."""
    return "".join(words_of(heading.partition("(")[0]))


def _spelling(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())
