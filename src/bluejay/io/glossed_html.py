"""Interlinear text as HTML with no script, for notebooks and for the report."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from html import escape
from importlib import resources

from bluejay.data import leipzig
from bluejay.data.column import BLANK
from bluejay.data.glossed_words import GlossedWord
from bluejay.data.header import Header
from bluejay.data.morphemes import GAP, Analysis, Cell, plain_line
from bluejay.data.spelling import compose, is_right_to_left

UNSURE = 0.5
UNKNOWN = f'<bdi class="igt-unknown" title="unknown">{GAP}</bdi>'
LEGEND = (
    'A <bdi class="igt-guess">guess</bdi> comes with its confidence, and '
    f"{UNKNOWN} is unknown. The rest was given."
)
_MARK = '<mark style="background: #2f7bff26; color: inherit">'
_ROWS: dict[str, Cell] = {"forms": "form", "glosses": "gloss", "tags": "tag"}


def rows_of(words: Sequence[GlossedWord]) -> tuple[str, ...]:
    """The rows that any of a sentence's words fills. All its words have them, and so line up."""
    filled = {
        row: any(getattr(morpheme, cell) != BLANK for w in words for morpheme in w.morphemes)
        for row, cell in _ROWS.items()
    }
    filled["gloss"] = any(word.gloss != BLANK for word in words)
    filled["glosses"] |= filled["forms"] and not filled["gloss"]
    filled["sure"] = any(word.confidence is not None for word in words)
    filled["tag"] = any(word.tag != BLANK for word in words)
    return ("form", *(row for row in filled if filled[row]))


def word_html(word: GlossedWord, rows: Sequence[str]) -> str:
    """A column for each morpheme keeps its gloss under it, whichever way either is written."""
    if not word.is_spelled and plain_line(word.morphemes) == word.form:  # a mark glossed as itself
        word = word._replace(morphemes=(), confidence=None)
    span = f' colspan="{len(word.morphemes)}"' * (len(word.morphemes) > 1)
    lines = (
        "".join(f"<td>{cell}" for cell in _morpheme_cells(word, _ROWS[row]))
        if row in _ROWS
        else f"<td{span}>{_whole_cell(word, row)}"
        for row in rows
    )
    body = (f'<tr class="igt-{row}">{line}' for row, line in zip(rows, lines, strict=True))
    return f"<table>{''.join(body)}</table>"


def sentence_html(
    words: Sequence[GlossedWord],
    header: Header,
    number: int | None = None,
    *,
    empty: bool = False,
    marked: Collection[int] = (),
) -> str:
    """With `empty`, the place for the words is left for a script to fill."""
    rows, direction = rows_of(words), "rtl" if is_right_to_left(w.form for w in words) else "ltr"
    names = filter(None, ["" if number is None else f"({number})", header.id, header.speaker])
    caption = " ".join(map(_text, names))
    tables = "".join(
        f"{_MARK}{word_html(word, rows)}</mark>" if at in marked else word_html(word, rows)
        for at, word in enumerate(() if empty else words)
    )
    free = (
        f'<div class="igt-free">{_text(leipzig.quoted(line))}</div>'
        for _, line in header.translations
    )
    return (
        f'<figure class="igt" dir="{direction}"><figcaption>{caption}</figcaption>'
        f'<div class="igt-words">{tables}</div>{"".join(free)}</figure>'
    )


def gloss_html(gloss: str, is_guess: bool = False) -> str:
    """Grammatical labels are set in small capitals (Leipzig rule 3)."""
    parts = (
        f'<span class="igt-label">{part}</span>' if is_label else escape(part)
        for part, is_label in leipzig.typeset(gloss)
    )
    return UNKNOWN if gloss == BLANK else _isolated("".join(parts), is_guess)


def marks(analysis: Analysis) -> list[tuple[str, str]]:
    """Those before and after each morpheme. They stand away from the stem: `ka- lota -ni`."""
    stem = next((at for at, morpheme in enumerate(analysis) if morpheme.kind == "stem"), 0)
    return [
        (m.boundary * (at == 0 or at > stem), analysis[at + 1].boundary if at < stem else m.closing)
        for at, m in enumerate(analysis)
    ]


def for_notebook(figures: Iterable[str], note: str = "") -> str:
    """It brings its own style. MathJax would take the text between two dollar signs."""
    return (
        f'<style>{_style()}</style><div class="interlinear tex2jax_ignore mathjax_ignore">'
        f'{"".join(figures)}<div class="igt-note">{note} {LEGEND}</div></div>'
    )


@cache
def _style() -> str:
    return (resources.files("bluejay") / "drawing/interlinear.css").read_text(encoding="utf-8")


def _morpheme_cells(word: GlossedWord, cell: Cell) -> list[str]:
    if not word.morphemes:
        return [UNKNOWN if cell == "gloss" and word.is_spelled and not word.is_analysed else ""]
    cells = []
    for morpheme, (before, after) in zip(word.morphemes, marks(word.morphemes), strict=True):
        text, is_guess = getattr(morpheme, cell), cell in morpheme.guessed
        if text == BLANK and (cell == "tag" or not word.is_spelled):
            cells.append("")
        elif cell == "gloss" or text == BLANK:
            cells.append(escape(before) + gloss_html(text, is_guess) + escape(after))
        else:
            cells.append(escape(before) + _text(text, is_guess) + escape(after))
    return cells


def _whole_cell(word: GlossedWord, row: str) -> str:
    if row == "form":
        return _text(word.form)
    if row == "sure":
        return _percent(word.confidence)
    if row == "gloss":
        return "" if word.gloss == BLANK else gloss_html(word.gloss, word.gloss_is_guess)
    tag = "" if word.tag == BLANK else _text(word.tag, word.tag_is_guess)
    return f"{tag} {_percent(word.tag_confidence)}".strip()


def _percent(confidence: float | None) -> str:
    if confidence is None:
        return ""
    low = ' class="igt-low"' * (confidence < UNSURE)
    return f'<span dir="ltr"{low}>{confidence:.0%}</span>'


def _text(text: str, is_guess: bool = False) -> str:
    return _isolated(escape(compose(text)), is_guess)


def _isolated(markup: str, is_guess: bool) -> str:
    return f'<bdi class="igt-guess">{markup}</bdi>' if is_guess else f"<bdi>{markup}</bdi>"
