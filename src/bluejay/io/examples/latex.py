"""Examples for the LaTeX packages gb4e and ExPex."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

import regex

from bluejay.io.examples.example import (
    Example,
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

_MACROS = {
    r"\guess": r"\providecommand{\guess}[1]{\underline{#1}} % not yet accepted",
    r"\otherscript": r"\providecommand{\otherscript}[1]{#1} % for a change of font",
    r"\rtltext": r"\TeXXeTstate=1 \providecommand{\rtltext}[1]{\leavevmode\beginR#1\endR}",
    r"\ltrtext": r"\providecommand{\ltrtext}[1]{\beginL#1\endL}",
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


def document(examples: Sequence[Example], style: Style) -> str:
    """A whole file for XeLaTeX."""
    body = [for_pasting(examples, style)]
    if labels := abbreviations(examples):
        listed = ", ".join(_spans([label]) for label in labels)
        body.append(_wrapped(rf"\paragraph{{Abbreviations}} {listed}") + "\n")
    text = "\n".join(body)
    preamble = _PREAMBLE + _OTHER_FONTS * (r"\otherscript" in text)
    preamble += _GUESSES * has_guesses(examples) + _PACKAGES[style]
    return f"{preamble}\n\\begin{{document}}\\sloppy\n\n{text}\n\\end{{document}}\n"


def for_pasting(examples: Sequence[Example], style: Style) -> str:
    """It needs only its package. A paper's own definitions of its macros outrank those here."""
    lines = _gb4e if style == "gb4e" else _expex
    text = "\n\n".join("\n".join(map(_wrapped, lines(example))) for example in examples)
    macros = "".join(f"{line}\n" for name, line in _MACROS.items() if name + "{" in text)
    return macros + "\n" * bool(macros) + text + "\n"


def _gb4e(example: Example) -> list[str]:
    lines = [_running(example.text)] * bool(example.text)
    for at, cells in enumerate(example.aligned.values()):
        start = "\\g" + "l" * len(example.aligned) if at == 0 else " " * (2 + len(example.aligned))
        lines.append(rf"{start} {' '.join(map(_cell, cells))}\\")
    lines += [rf"\glt {_running(line)}" for line in example.free_lines]
    if example.judgement:
        lines[0], lines[-1] = rf"\ex[{_escaped(example.judgement)}]{{{lines[0]}", lines[-1] + "}"
    else:
        lines[0] = rf"\ex {lines[0]}"
    return [r"\begin{exe}", *lines, r"\end{exe}"]


def _expex(example: Example) -> list[str]:
    judgement = rf"\ljudge{{{_escaped(example.judgement)}}}" * bool(example.judgement)
    free = list(map(_running, example.free_lines))
    if not example.aligned:
        return [rf"\ex {judgement}{_running(example.text)}", *(rf"\par {f}" for f in free), r"\xe"]
    lines = [rf"\glpreamble {judgement}{_running(example.text)} //"] * bool(example.text)
    for level, cells in zip("abc", example.aligned.values(), strict=False):
        start = judgement * (not lines)
        lines.append(rf"\gl{level} {start}{' '.join(map(_expex_cell, cells))} //")
    lines += [r"\glft " + r"\par ".join(free) + " //"] * bool(free)
    return [r"\ex\begingl", *lines, r"\endgl\xe"]


def _expex_cell(spans: Spans) -> str:
    """ExPex looks into a word of one character, and takes `+`, `@`, `[` and `]` for commands."""
    text = plain(spans)
    return rf"\mbox{{{_cell(spans)}}}" if len(text) == 1 and not text.isalnum() else _cell(spans)


def _cell(spans: Spans) -> str:
    """Both packages part words at spaces."""
    return _running(spans).replace(" ", "~") or "{}"


def _running(spans: Spans) -> str:
    if runs_backwards(spans):
        return rf"\rtltext{{{_spans(spans, True)}}}"
    return _spans(spans)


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
