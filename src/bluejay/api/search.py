"""Search and counts, as the workbench has them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from html import escape
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np

from bluejay.data.column import BLANK
from bluejay.data.glossed_words import glossed_words
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import NO_LEXICON
from bluejay.data.morphemes import Morpheme, plain_line
from bluejay.data.provenance import GIVEN, GUESSED
from bluejay.data.search.counting import Axis, Count, Crosstab, listed_forms
from bluejay.data.search.finding import ANY, Condition, HitStatus, Matches, Search, find
from bluejay.data.search.layers import Place, SearchedText
from bluejay.data.search.terms import Strictness
from bluejay.errors import UsageError
from bluejay.io.corpus import SHOWN_SENTENCES, Corpus, counted
from bluejay.io.examples import USUAL_LINES, Line, Style, excerpt, write_examples
from bluejay.io.files import PathLike
from bluejay.io.glossed_html import for_notebook, sentence_html
from bluejay.io.misc import unaligned_lines
from bluejay.io.project.reading import ProjectFile, ProjectReader
from bluejay.io.sheet import write_table
from bluejay.io.source import CorpusLike, Source
from bluejay.io.views import Sentence, Word
from bluejay.pipeline.projects.holdings import file_name

Terms: TypeAlias = str | Sequence[str]
Conditions: TypeAlias = Mapping[str, Any]

SHOWN_HITS, SHOWN_ROWS, SHOWN_COLUMNS, CONTEXT_WORDS = 20, 60, 20, 5
_PLACES: dict[str, Place] = {"head": "head", "before": "before", "after": "after"}


class Hit(NamedTuple):
    """One word that a search found."""

    word: Word
    sentence: Sentence
    position: int
    """Of its sentence in the corpus, counted from 0."""
    morphemes: tuple[Morpheme, ...]
    """Those of its morphemes that met a condition."""
    status: str
    """``"checked"``, ``"guessed"`` or ``"blank"``, by the cells that made it a hit."""

    def __repr__(self) -> str:
        return f"<Hit {self.word.form!r} in sentence {self.position}: {self.status}>"

    def __str__(self) -> str:
        forms, at = [word.form for word in self.sentence], self.word.id - 1
        before, after = forms[max(at - CONTEXT_WORDS, 0) : at], forms[at + 1 :][:CONTEXT_WORDS]
        lines = plain_line(self.word.morphemes, "form"), plain_line(self.word.morphemes)
        if self.word.status["gloss"] == "given" and lines[1] == BLANK:
            lines = lines[0], self.word.gloss
        is_guess = self.status == "guessed" or any(
            m.guessed & m.filled & {"form", "gloss"} for m in self.word.morphemes
        )
        notes = [*(line for line in lines if line != BLANK), *["(guessed)"] * is_guess]
        return "  ".join([" ".join([*before, f"[{forms[at]}]", *after]), *notes])


class Hits:
    """The words that a search found, in the order of the text. Index, slice or loop."""

    def __init__(self, corpus: Corpus, matches: Matches) -> None:
        self._corpus, self._matches = corpus, matches

    def __len__(self) -> int:
        return len(self._matches)

    def __iter__(self) -> Iterator[Hit]:
        return (self[at] for at in range(len(self)))

    @overload
    def __getitem__(self, at: int) -> Hit: ...

    @overload
    def __getitem__(self, at: slice) -> "Hits": ...

    def __getitem__(self, at: int | slice) -> "Hit | Hits":
        if isinstance(at, slice):
            return Hits(self._corpus, self._matches.take(at))
        at = counted(at, len(self), "hit")
        one = self._matches.take(slice(at, at + 1))
        position, index = (int(each[0]) for each in one.places)
        sentence = self._corpus[position]
        word = sentence[index]
        met = one.morphemes_of(int(one.words[0])) if word.morphemes else []
        status = {GIVEN: "checked", GUESSED: "guessed"}.get(one.status[0], "blank")
        return Hit(word, sentence, position, tuple(word.morphemes[m] for m in met), status)

    @property
    def found_on(self) -> dict[str, int]:
        """For a query with no layer: how many words, or sentences, have it on each layer."""
        return dict(self._matches.found_on)

    @cached_property
    def sentences(self) -> Corpus:
        """Those that have a hit."""
        return self._corpus.take(np.unique(self._matches.places[0]))

    def count(self, rows: str, columns: str | None = None, *, words: bool = False) -> "Counts":
        """Count the hits by one layer, or by two. A layer may be another word's, as `head.tag`.

        With `words`, the table also lists the words in each cell, as a paradigm does.
        """
        axes = [Axis.named(name) for name in (rows, columns) if name is not None]
        return Counts(self._corpus, Crosstab(self._matches, axes), words)

    def write(
        self, path: PathLike, *, style: Style | None = None, lines: Collection[Line] = USUAL_LINES
    ) -> None:
        """Write their sentences as numbered examples: .tex, .docx, .xlsx, .csv or .tsv.

        `style` is LaTeX's package, ``"gb4e"`` or ``"expex"``, and `lines` are those to print.
        """
        chosen, files = self._matches.by_sentence(), self._matches.searched.files
        text = excerpt(self._corpus, list(chosen), files)
        marked = np.zeros(len(text.form), bool)
        for start, words in zip(text.offsets, chosen.values(), strict=False):
            marked[start:][words] = True
        write_examples(text, path, marked=marked, style=style, lines=lines)

    def __repr__(self) -> str:
        return f"<{self._summary()}>"

    def __str__(self) -> str:
        lines = [f"{hit.position:>6}  {hit}" for hit in self[:SHOWN_HITS]]
        more = [f"and {len(self) - SHOWN_HITS:,} more"] * (len(self) > SHOWN_HITS)
        return "\n".join([self._summary(), *lines, *more])

    def _repr_html_(self) -> str:
        chosen = list(self._matches.by_sentence().items())[:SHOWN_SENTENCES]
        figures = []
        for position, marked in chosen:
            text = self._corpus.take([position]).compact()
            words = glossed_words(text).tolist()
            figures.append(sentence_html(words, text.headers[0], position, marked=marked))
        return for_notebook(figures, f"{self._summary()}, of which {len(chosen)} are shown.")

    def _summary(self) -> str:
        sentences = len(np.unique(self._matches.places[0]))
        return (
            f"{len(self):,} hit{'s' * (len(self) != 1)} in "
            f"{sentences:,} sentence{'s' * (sentences != 1)}"
        )


class Counts:
    """A table of hits. ``counts[row]`` or ``counts[row, column]`` is a cell's `Count`."""

    def __init__(self, corpus: Corpus, table: Crosstab, words: bool) -> None:
        self._corpus, self._table, self._with_words = corpus, table, words
        self.rows = list(table.rows)
        self.columns = list(table.columns) if table.axes[1:] else []
        self.starred = table.starred
        """How many hits are left out, since their sentences are judged unacceptable."""

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __getitem__(self, cell: str | tuple[str, str]) -> Count:
        return self._table.count(*self._named(*[cell] if isinstance(cell, str) else cell))

    def hits(self, *cell: str) -> Hits:
        """Those of a row, or of a row and a column."""
        return Hits(self._corpus, self._table.matches(*self._named(*cell)))

    def words(self, *cell: str) -> list[str]:
        """The distinct words of a cell, the commonest first."""
        return [form for form, _ in self._table.forms(*self._named(*cell))]

    def write(self, path: PathLike | None = None) -> None:
        """Write TSV, or CSV or xlsx if the name ends so."""
        write_table(self._table.sheet(self._with_words), path, widths=(24, 14))

    def to_pandas(self) -> Any:
        """A DataFrame with the columns that `write` gives."""
        import pandas

        header, *rows = self._table.sheet(self._with_words)
        return pandas.DataFrame(rows, columns=header).set_index(header[0])

    def __repr__(self) -> str:
        rows = self._shown()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([*lines, self._legend()]).rstrip()

    def _repr_html_(self) -> str:
        rows = (
            "".join(
                f"<{(kind := 'td' if at and number else 'th')}><bdi>{escape(cell)}</bdi></{kind}>"
                for at, cell in enumerate(row)
            )
            for number, row in enumerate(self._shown())
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table class="tex2jax_ignore mathjax_ignore">{table}</table>{self._legend()}'

    def _named(self, *cell: str) -> tuple[str, ...]:
        if len(cell) != len(self._table.axes):
            raise UsageError(f"name a cell by its row{' and column' * len(self._table.axes[1:])}")
        return cell

    def _shown(self) -> list[list[str]]:
        table = self._table
        columns = table.columns[:SHOWN_COLUMNS]

        def cell(row: str, column: str) -> str:
            count = table.count(row, column)
            parts = (str(count.checked), f"+{count.guessed}?", f"({count.blank})")
            numbers = " ".join(part for part, number in zip(parts, count, strict=True) if number)
            forms = listed_forms(table.forms(row, column), 3) if self._with_words else ""
            return f"{forms} {numbers}".strip()

        header = [table.axes[0].title, *(columns if self.columns else ["hits"] * len(columns))]
        return [header, *([r, *(cell(r, c) for c in columns)] for r in self.rows[:SHOWN_ROWS])]

    def _legend(self) -> str:
        total = self._table.total
        notes = {
            "+n? are guessed.": total.guessed,
            "(n) rest on a blank label.": total.blank,
            f"{self.starred:,} in starred sentences are left out.": self.starred,
            f"There are {len(self.rows):,} rows in all.": self.rows[SHOWN_ROWS:],
            f"There are {len(self.columns):,} columns in all.": self.columns[SHOWN_COLUMNS:],
        }
        return " ".join(note for note, applies in notes.items() if applies)


def search(
    corpus: CorpusLike,
    query: Terms = "",
    *,
    head: Conditions | None = None,
    before: Conditions | None = None,
    after: Conditions | None = None,
    without: Conditions | None = None,
    same_morpheme: bool = False,
    pattern: bool = False,
    match_case: bool = False,
    ignore_accents: bool = False,
    status: HitStatus | None = None,
    **layers: Terms,
) -> Hits:
    """Find the words that meet all the conditions, as in ``search(text, gloss="PST", tag="v")``.

    A term is a whole value, or one label of a gloss. ``"-oon"`` is an ending, and ``"ka-"``
    a beginning. With a list of terms, each must hold.

    Parameters
    ----------
    query
        A term on whichever layers have it.
    layers
        Terms by layer: `word`, `morpheme`, `gloss`, `headword`, `lemma`, `stem`, `tag`, `feature`,
        `relation`, `translation`, `speaker`, `text`, and the others in the manual's Search page.
    head, before, after
        Terms by layer, for the word's head, the word before it, and the word after it.
    without
        Terms by layer that must not hold. It may have `head`, `before` and `after` in it.
    same_morpheme
        The conditions on a word's morphemes must hold of a single one.
    pattern
        Terms are regular expressions.
    match_case, ignore_accents
        By default capitals are overlooked, and accents are not.
    status
        Only hits that are ``"checked"`` or ``"guessed"``, or have such as a ``"doubtful tag"``.
    """
    places = {"head": head or {}, "before": before or {}, "after": after or {}}
    conditions = list(_conditions({ANY: query, **layers, **places, "without": without or {}}))
    strictness = Strictness(pattern, match_case, ignore_accents)
    source = Source.of(corpus)
    text, files = _with_files(source)
    casing = next(iter(source.kept_lexicons), NO_LEXICON).casing
    found = find(
        SearchedText(text, files, casing, unaligned_lines(text)),
        Search(conditions, strictness, same_morpheme, status),
    )
    return Hits(text, found)


def _conditions(
    given: Conditions, place: Place = "word", negated: bool = False
) -> Iterator[Condition]:
    for name, value in given.items():
        if name == "without" or name in _PLACES:
            if not isinstance(value, Mapping):
                raise UsageError(f"`{name}` takes terms by layer, such as {{'tag': 'VERB'}}")
            if negated if name == "without" else place != "word":
                raise UsageError(f"`{name}` cannot stand inside another of its kind")
            yield from _conditions(value, _PLACES.get(name, place), negated or name == "without")
            continue
        for term in value if isinstance(value, list | tuple) else [value]:
            if not isinstance(term, str) or not (term.strip() or name == ANY):
                raise UsageError(f"{term!r} is nothing to search for as `{name}`")
            yield Condition(term, name, place, negated)


def _with_files(source: Source) -> tuple[Corpus, dict[int, str]]:
    """The text, and by the position of its first sentence the name of each file that is known."""
    if source.corpus is not None:
        files = source.origin.files if source.origin else ()
        text = source.corpus
        corpus = text if isinstance(text, Corpus) else Corpus.like(text)
        return corpus, {0: file_name(files[0].file.name)} if len(files) == 1 else {}
    chunks, names = list[LayeredText](), list[str]()
    for own in source.split():
        (entry,), read = own.files, list(own.chunks())
        chunks += read
        held = [entry.file.name] * sum(map(len, read))
        if isinstance(entry, ProjectFile):
            with closing(ProjectReader(entry.file.path)) as project:
                stored = project.text_of_each_sentence()
            held = stored if len(stored) == len(held) else held  # it may be edited meanwhile
        names += held
    starts = {at: file_name(n) for at, n in enumerate(names) if not at or n != names[at - 1]}
    return Corpus.join(chunks or [source.load()]), starts
