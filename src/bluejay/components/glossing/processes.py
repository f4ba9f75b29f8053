"""Infixes and reduplication, made into morphemes that stand in a row like any others.

An infix is moved before its host, so `tumoba` is cut as `‹um`, `toba`. A morpheme that copies its
neighbor has the form `COPY`, so that what is learned of `su~sulat` holds for `ba~basa`.
"""

from collections.abc import Collection, Iterator, Sequence

import regex

from bluejay.components.glossing.analyses import Unit, letters_of
from bluejay.data.column import BLANK
from bluejay.data.morphemes import Analysis, Morpheme

INFIX = "\t"
"""It starts the form and the piece of an infix, and is in no word."""
COPY = "\n"
DEEPEST = 3
"""An infix follows at most so many letters of its host."""

_BRACKETED = regex.compile(r"[<‹⟨]([^<‹⟨>›⟩]+)[>›⟩]")


def unfolded(analysis: Analysis) -> Analysis:
    """With each infix in angle brackets (Leipzig rule 9) as a morpheme before its host."""
    if not any(_BRACKETED.search(morpheme.form) for morpheme in analysis):
        return analysis
    found = list[Morpheme]()
    for host in analysis:
        forms, glosses = (list(_BRACKETED.finditer(cell)) for cell in (host.form, host.gloss))
        bare = _BRACKETED.sub("", host.form), _BRACKETED.sub("", host.gloss)
        if forms and len(forms) == len(glosses) and all(bare):
            for form, gloss in zip(forms, glosses, strict=True):
                # `closing` remembers that this person writes its gloss after the host's.
                after = gloss[0] * (not host.gloss.startswith(glosses[0][0]))
                found.append(
                    Morpheme(form[0], gloss[0], BLANK, "infix", host.boundary, closing=after)
                )
            host = host._replace(form=bare[0], gloss=bare[1])
        found.append(host)
    return tuple(found)


def refolded(analysis: Analysis, pieces: Sequence[str], word: str) -> Analysis:
    """The inverse of `unfolded`, for a word's letters and its morphemes' pieces."""
    found, waiting = list[Morpheme](), list[Morpheme]()
    for morpheme, piece in zip(analysis, pieces, strict=True):
        if morpheme.kind == "infix" and _BRACKETED.fullmatch(morpheme.form):
            waiting.append(morpheme)
            continue
        if waiting:
            letters = "".join(form_of(infix)[1:] for infix in waiting)
            depths = range(1, DEEPEST + 1)
            at = next((n for n in depths if piece[:n] + letters + piece[n:] in word), 1)
            form = morpheme.form
            at = next((n for n in range(len(form)) if len(letters_of(form[:n])) >= at), len(form))
            before = "".join(infix.gloss for infix in waiting if not infix.closing)
            gloss = before + morpheme.gloss + "".join(infix.closing for infix in waiting)
            morpheme = morpheme._replace(
                form=form[:at] + "".join(infix.form for infix in waiting) + form[at:],
                gloss=BLANK if morpheme.gloss == BLANK else gloss,
                boundary=waiting[0].boundary,
            )
        found.append(morpheme)
        waiting = []
    return tuple(found)


def form_of(morpheme: Morpheme) -> str:
    if morpheme.kind == "infix":
        return INFIX + letters_of(_BRACKETED.sub(r"\1", morpheme.form))
    return letters_of(morpheme.form)


def respellings(word: str, infixes: Collection[tuple[str, ...]]) -> Iterator[str]:
    """The word with a run of infixes moved before each place where their host might start."""
    for run in infixes:
        letters = "".join(run).replace(INFIX, "")
        for found in regex.finditer(regex.escape(letters), word, pos=1, overlapped=True):
            at, rest = found.start(), word[found.end() :]
            for start in range(max(at - DEEPEST, 0), at):
                yield word[:start] + "".join(run) + word[start:at] + rest


def infixes_in(forms: Sequence[str]) -> list[tuple[str, ...]]:
    """Each run of them."""
    marked = "\0".join(form if form[0] == INFIX else "\1" for form in forms)
    return [tuple(run.strip("\0").split("\0")) for run in marked.split("\1") if INFIX in run]


def copies_in(word: str) -> list[str]:
    """The strings that the word has twice in a row."""
    spans = ((start, end) for end in range(len(word)) for start in range(end))
    return [word[start:end] for start, end in spans if word.startswith(word[start:end], end)]


def is_copy(units: Sequence[Unit], at: int) -> bool:
    pieces = [unit.piece for unit in units]
    before, after = "".join(pieces[:at]), "".join(pieces[at + 1 :])
    return bool(pieces[at]) and (after.startswith(pieces[at]) or before.endswith(pieces[at]))


def with_copies(units: Sequence[Unit], glosses: Collection[str]) -> tuple[Unit, ...]:
    """With `COPY` as the form of each that has one of these glosses and is a copy."""
    return tuple(
        unit._replace(form=COPY) if unit.gloss in glosses and is_copy(units, at) else unit
        for at, unit in enumerate(units)
    )


def is_possible(units: Sequence[Unit]) -> bool:
    """Each copy is one, and each infix has a host."""
    return all(
        is_copy(units, at) if unit.form == COPY else at + 1 < len(units) and units[at + 1].piece
        for at, unit in enumerate(units)
        if unit.form[0] in (COPY, INFIX)
    )
