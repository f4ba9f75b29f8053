"""Examples for the LaTeX packages gb4e and ExPex."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

import regex

from bluejay.io.examples.example import (
    NumberedExample,
    Span,
    Spans,
    abbreviations,
    has_guesses,
    plain,
    runs_backwards,
)

Style: TypeAlias = Literal["gb4e", "expex"]

_NAMES = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde", "`": "asciigrave"}
_NAMES |= {"<": "less", ">": "greater", "|": "bar", '"': "quotedbl", "'": "quotesingle"}
_ESCAPES = str.maketrans(
    {mark: rf"\text{name}{{}}" for mark, name in _NAMES.items()}
    | {mark: f"\\{mark}" for mark in "{}$&#%_"}
    | {"[": "{[}"}  # it would start an optional argument
)
_LIGATURE = regex.compile(r"(?<=([-,/]))(?=\1)|(?<=[!?])(?=‘)")
"""Fonts join `--` and `,,`, and `//` ends a line of ExPex."""
_USUAL = "".join(rf"\p{{scx={name}}}" for name in ("Latn", "Grek", "Cyrl", "Zyyy", "Zinh"))
_OTHER_SCRIPT = regex.compile(
    rf"((?:(?:[^{_USUAL}\p{{M}}]|[\uff01-\uffee])[\p{{M}}\u200c\u200d]*)+)"
)
_AGAINST = {
    backwards: regex.compile(rf"([{own}](?:[^{other}]*[{own}])?\p{{M}}*)")
    for backwards, own, other in [
        (False, r"\p{bc=R}\p{bc=AL}", r"\p{bc=L}"),
        (True, r"\p{bc=L}\p{bc=EN}", r"\p{bc=R}\p{bc=AL}"),
    ]
}
"""By whether a line runs from right to left: a stretch of it that runs the other way."""
_PAGE_CHARACTERS = 1_500

_MACROS = {
    r"\guess": r"\providecommand{\guess}[1]{\underline{#1}} % not yet accepted",
    r"\otherscript": r"\providecommand{\otherscript}[1]{#1} % for a change of font",
    r"\rtltext": r"\TeXXeTstate=1 \providecommand{\rtltext}[1]{\leavevmode\beginR#1\endR}",
    r"\ltrtext": r"\providecommand{\ltrtext}[1]{\leavevmode\beginL#1\endL}",
    r"\rtlexample": r"\TeXXeTstate=1 \providecommand{\rtlexample}[1]{\leavevmode\beginR"
    "\n"
    r"  \parbox[t]{\dimexpr\linewidth-\leftskip\relax}{#1\strut}\endR}",
}
_PACKAGES = {
    "gb4e": r"\usepackage{gb4e}\noautomath\glossglue=0.3em"
    r" \renewenvironment{flushleft}{\par\raggedright}{\par}",
    "expex": r"\usepackage{expex}\lingset{everygla=, aboveglftskip=0pt, belowglpreambleskip=0pt}",
}
_PREAMBLE = r"""% !TeX program = xelatex
\documentclass{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{fontspec}
\tracinglostchars=2 % warn of a letter that the font lacks
% The first of these that is installed. Put your own font in place of them.
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
  \IfFontExistsTF{Times New Roman}{\setmainfont{Times New Roman}}{%
    \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{}}}
% A font with no small capitals would make labels look like words.
\ExplSyntaxOn\normalfont
\fontspec_if_small_caps:TF{}{\RenewDocumentCommand{\textsc}{m}{{\footnotesize\MakeUppercase{#1}}}}
\ExplSyntaxOff
"""
_OTHER_FONTS = r"""% Other scripts take the first of these fonts that has their letters.
\ExplSyntaxOn
\clist_map_inline:nn
  {Times~New~Roman, Nirmala~UI, ebrima.ttf, Leelawadee~UI, Microsoft~YaHei, Arial~Unicode~MS,
   FreeSerif.otf, DejaVu~Sans, Droid~Sans~Fallback}
  {\IfFontExistsTF{#1}{\clist_gput_right:Nn \g_tmpa_clist {#1}}{}}
\clist_const:Nx \c_example_fonts_clist {\g_tmpa_clist}
\NewDocumentCommand{\otherscript}{m}{{
  \clist_map_inline:Nn \c_example_fonts_clist
    {\iffontchar\font\int_eval:n{\exp_last_unbraced:Nf ` \tl_head:n{#1}}
     \else\fontspec{##1}[Script=Default]\fi}
  #1}}
\ExplSyntaxOff
"""
_GUESSES = r"""% To show guesses like the rest, make this \newcommand{\guess}[1]{#1}
\newcommand{\guess}[1]{\underline{#1}}
"""


def document(examples: Sequence[NumberedExample], style: Style) -> str:
    """A whole file for XeLaTeX."""
    body = [for_pasting(examples, style)]
    if labels := abbreviations(examples):
        listed = ", ".join(_spans([label]) for label in labels)
        body.append(_wrapped(rf"\paragraph{{Abbreviations}} {listed}") + "\n")
    text = "\n".join(body)
    preamble = _PREAMBLE + _OTHER_FONTS * (r"\otherscript" in text)
    preamble += _GUESSES * has_guesses(examples) + _PACKAGES[style]
    return f"{preamble}\n\\begin{{document}}\\sloppy\n\n{text}\n\\end{{document}}\n"


def for_pasting(examples: Sequence[NumberedExample], style: Style) -> str:
    """It needs only its package. A paper's own definitions of its macros outrank those here."""
    lines = _gb4e if style == "gb4e" else _expex
    placed = (own.with_judgement_in_line() if _is_turned(own) else own for own in examples)
    text = "\n\n".join("\n".join(map(_wrapped, lines(example))) for example in placed)
    macros = "".join(f"{line}\n" for name, line in _MACROS.items() if name + "{" in text)
    return macros + "\n" * bool(macros) + text + "\n"


def _gb4e(example: NumberedExample) -> list[str]:
    running, aligned, free = _lines(example, _cell)
    lines = [r"\newline ".join(running)] * bool(running)
    for at, words in enumerate(aligned):
        start = " " * (2 + len(aligned)) if at else "\\g" + "l" * len(aligned)
        lines.append(rf"{start} {words}\\")
    lines = _turned(example, [*lines, *(rf"\glt {line}" for line in free)])
    if example.judgement:
        lines = _between(rf"\ex[{_escaped(example.judgement)}]{{", lines, "}")
    else:
        lines = _between(r"\ex ", lines, "")
    return [r"\begin{exe}", *lines, r"\end{exe}"]


def _expex(example: NumberedExample) -> list[str]:
    running, aligned, free = _lines(example, _expex_cell)
    if aligned:
        lines = [r"\begingl" + "[glbreaking]" * _is_long(example)]
        lines += [rf"\glpreamble {line} //" for line in running]
        lines += [rf"\gl{level} {words} //" for level, words in zip("abc", aligned, strict=False)]
        lines += [r"\glft " + r"\par ".join(free) + " //"] * bool(free) + [r"\endgl"]
    else:
        lines = [r"\par " * bool(at) + line for at, line in enumerate([*running, *free])]
    judgement = rf"\ljudge{{{_escaped(example.judgement)}}}" * bool(example.judgement)
    return [*_between(rf"\ex {judgement}", _turned(example, lines), ""), r"\xe"]


def _lines(
    example: NumberedExample, cell: Callable[[Spans, bool], str]
) -> tuple[list[str], list[str], list[str]]:
    """Those above the columns, in them and below. Morphemes with nothing under them need none."""
    running, aligned = [example.text] * bool(example.text), list(example.aligned.values())
    if len(aligned) == 1:
        running.append(tuple(span for word in aligned.pop() for span in (Span(" "), *word))[1:])
    turned = _is_turned(example)
    return (
        [_running(line, turned) for line in running],
        [" ".join(cell(word, turned) for word in words) for words in aligned],
        [_running(line, turned) for line in example.free_lines],
    )


def _is_long(example: NumberedExample) -> bool:
    """Whether it may need more than a page, and so cannot be set in a box."""
    return sum(len(span.text) for span in example.spans) > _PAGE_CHARACTERS


def _is_turned(example: NumberedExample) -> bool:
    return example.is_right_to_left and not _is_long(example)


def _turned(example: NumberedExample, lines: list[str]) -> list[str]:
    """Neither package knows of directions, but a box mirrors all that is in it."""
    return _between(r"\rtlexample{", lines, "}") if _is_turned(example) else lines


def _between(start: str, lines: list[str], end: str) -> list[str]:
    return (start + "\n".join(lines) + end).split("\n")


def _expex_cell(spans: Spans, is_turned: bool) -> str:
    """ExPex looks into a word of one character, and takes `+`, `@`, `[` and `]` for commands."""
    text = plain(spans)
    return _within(r"\mbox", _cell(spans, is_turned), len(text) == 1 and not text.isalnum())


def _cell(spans: Spans, is_turned: bool) -> str:
    """Both packages part words at spaces."""
    return _running(spans, is_turned).replace(" ", "~") if spans else "{}"


def _running(spans: Spans, is_turned: bool) -> str:
    backwards = runs_backwards(spans)
    turn = r"\rtltext" if backwards else r"\ltrtext"
    return _within(turn, _spans(spans, backwards), backwards != is_turned)


def _spans(spans: Iterable[Span], backwards: bool = False) -> str:
    def labelled(own: Iterable[Span]) -> str:
        parts = []
        for is_label, run in groupby(own, lambda span: bool(span.for_small_capitals)):
            text = _scripts("".join(s.for_small_capitals or s.text for s in run), backwards)
            parts.append(_within(r"\textsc", text, is_label))
        return "".join(parts)

    parts = []
    for (is_hit, is_guess), run in groupby(spans, lambda span: (span.is_hit, span.is_guess)):
        # Underlining forgets the direction.
        text = _within(r"\rtltext", labelled(run), is_guess and backwards)
        parts.append(_within(r"\textbf", _within(r"\guess", text, is_guess), is_hit))
    return "".join(parts)


def _scripts(text: str, backwards: bool) -> str:
    """TeX changes neither its direction nor its font by itself."""

    def in_fonts(stretch: str) -> str:
        return _alternating(_OTHER_SCRIPT.split(stretch), r"\otherscript", _escaped)

    turn = r"\ltrtext" if backwards else r"\rtltext"
    return _alternating(_AGAINST[backwards].split(text), turn, in_fonts)


def _alternating(parts: Sequence[str], macro: str, inner: Callable[[str], str]) -> str:
    return "".join(_within(macro, inner(part), at % 2 == 1) for at, part in enumerate(parts))


def _within(macro: str, text: str, is_wanted: bool) -> str:
    return f"{macro}{{{text}}}" if is_wanted else text


def _escaped(text: str) -> str:
    return _LIGATURE.sub("{}", text.translate(_ESCAPES))


def _wrapped(line: str) -> str:
    return textwrap.fill(
        line, 100, subsequent_indent=" " * 8, break_long_words=False, break_on_hyphens=False
    )
