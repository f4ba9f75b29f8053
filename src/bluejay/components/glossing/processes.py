"""Infixes and reduplication, made into morphemes that stand in a row like any others.

An infix is moved before its host, so `tumoba` is cut as `‹um`, `toba`. A morpheme that copies its
neighbor has the form `COPY`, so that what is learned of `su~sulat` holds for `ba~basa`.
"""

from collections.abc import Iterator, Mapping, Sequence

import regex

from bluejay.components.glossing.analyses import Unit, letters_of
from bluejay.data.column import BLANK
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import Analysis, Morpheme

INFIX = "\t"
"""It starts the form and the piece of an infix, and is in no word."""
COPY = "\n"
DEEPEST = 3
"""An infix is sought after so many letters of its host, or more if it was seen further in."""

_UNMARKED = str.maketrans("", "", BOUNDARIES)
_BRACKETED = regex.compile(r"[<‹⟨]([^<‹⟨>›⟩]+)[>›⟩]")
_AFTER_HOST = "after"
"""The `closing` of an unfolded infix that this person writes, or glosses, after its host."""


def is_plain(form: str) -> bool:
    """Whether it is neither an infix nor a copy."""
    return not form.startswith((INFIX, COPY))


def unfolded(analysis: Analysis, word: str) -> Analysis:
    """With each infix as a morpheme before its host, even one in brackets (Leipzig rule 9)."""
    if not any(m.kind == "infix" or _BRACKETED.search(m.form) for m in analysis):
        return analysis
    found = list[Morpheme]()
    for morpheme in analysis:
        host = found[-1] if found and morpheme.kind == "infix" else None
        if host and depth_of(form_of(morpheme), letters_of(host.form), letters_of(word)):
            infix = morpheme._replace(boundary=host.boundary, closing=_AFTER_HOST)
            found[-1:] = infix, host._replace(boundary=morpheme.boundary)
        else:
            found += _unbracketed(morpheme)
    return tuple(found)


def _unbracketed(host: Morpheme) -> list[Morpheme]:
    forms, glosses = ([m[0] for m in _BRACKETED.finditer(c)] for c in (host.form, host.gloss))
    form, gloss = _BRACKETED.sub("", host.form), _BRACKETED.sub("", host.gloss)
    if host.gloss == BLANK:
        glosses = [BLANK] * len(forms)
    if not (forms and len(forms) == len(glosses) and form and gloss):
        return [host]
    closing = _AFTER_HOST * (not host.gloss.startswith(glosses[0]))
    infixes = (
        Morpheme(*cells, BLANK, "infix", host.boundary, closing=closing)
        for cells in zip(forms, glosses, strict=True)
    )
    return [*infixes, host._replace(form=form, gloss=gloss)]


def refolded(analysis: Analysis, pieces: Sequence[str], word: str) -> Analysis:
    """The inverse of `unfolded`, for a word's letters and its morphemes' pieces."""
    found, waiting = list[Morpheme](), list[Morpheme]()
    for morpheme, piece in zip(analysis, pieces, strict=True):
        is_inside = morpheme.closing == _AFTER_HOST or _BRACKETED.fullmatch(morpheme.form)
        if morpheme.kind == "infix" and is_inside:
            waiting.append(morpheme)
        elif not waiting:
            found.append(morpheme)
        else:
            if _BRACKETED.fullmatch(waiting[0].form):
                depth = depth_of("".join(map(form_of, waiting)), piece, word) or 1
                morpheme, after = _bracketed(waiting, morpheme, depth), []
            else:
                after = [m._replace(boundary=morpheme.boundary, closing="") for m in waiting]
            found += morpheme._replace(boundary=waiting[0].boundary), *after
            waiting = []
    return (*found, *(infix._replace(closing="") for infix in waiting))


def _bracketed(infixes: Sequence[Morpheme], host: Morpheme, depth: int) -> Morpheme:
    form, glosses = host.form, "".join(infix.gloss for infix in infixes)
    ends = (letter.end() for letter in regex.finditer(r"\X", form))
    at = next((end for end in ends if len(letters_of(form[:end])) >= depth), len(form))
    gloss = host.gloss + glosses if infixes[0].closing == _AFTER_HOST else glosses + host.gloss
    return host._replace(
        form=form[:at] + "".join(infix.form for infix in infixes) + form[at:],
        gloss=gloss if all(m.gloss != BLANK for m in (host, *infixes)) else BLANK,
    )


def depth_of(infixes: str, host: str, word: str) -> int:
    """After how many of the host's letters the word has the infixes, or 0."""
    letters = infixes.replace(INFIX, "")
    return next((n for n in range(1, len(host)) if host[:n] + letters + host[n:] in word), 0)


def form_of(morpheme: Morpheme) -> str:
    if morpheme.kind == "infix":
        return INFIX + letters_of(_BRACKETED.sub(r"\1", morpheme.form))
    return letters_of(morpheme.form)


def respellings(word: str, infixes: Mapping[tuple[str, ...], int]) -> Iterator[str]:
    """The word with a run of infixes moved before each place where their host might start.

    Each run has the most letters of a host that it may follow.
    """
    for run, deepest in infixes.items():
        letters = "".join(run).replace(INFIX, "")
        for found in regex.finditer(regex.escape(letters), word, pos=1, overlapped=True):
            at, rest = found.start(), word[found.end() :]
            for start in range(max(at - deepest, 0), at):
                yield word[:start] + "".join(run) + word[start:at] + rest


def infixes_in(forms: Sequence[str]) -> list[tuple[str, ...]]:
    """Each run of them."""
    marked = "\0".join(form if form[0] == INFIX else "\1" for form in forms)
    return [tuple(run.strip("\0").split("\0")) for run in marked.split("\1") if INFIX in run]


def copies_in(word: str) -> list[str]:
    """The strings that the word has twice in a row, or with a hyphen between."""
    word, found = word.translate(_UNMARKED), []
    for start, letter in enumerate(word):
        end = start
        while (end := word.find(letter, end + 1)) > 0:
            if word.startswith(word[start:end], end):
                found.append(word[start:end])
    return found


def is_copy(units: Sequence[Unit], at: int) -> bool:
    pieces = [unit.piece.strip(BOUNDARIES) for unit in units]
    before, after = "".join(pieces[:at]), "".join(pieces[at + 1 :])
    return bool(pieces[at]) and (after.startswith(pieces[at]) or before.endswith(pieces[at]))


def is_possible(units: Sequence[Unit]) -> bool:
    """Each copy is one, and each infix has a host."""
    return all(
        is_copy(units, at) if unit.form == COPY else at + 1 < len(units) and units[at + 1].piece
        for at, unit in enumerate(units)
        if not is_plain(unit.form)
    )
