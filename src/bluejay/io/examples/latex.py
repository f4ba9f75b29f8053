"""Examples for the LaTeX packages gb4e and ExPex."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

import regex

from bluejay.data import leipzig
from bluejay.data.spelling import is_right_to_left
from bluejay.io.examples.example import Example, Span, Spans, abbreviations, has_guesses, plain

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
_OTHER = r"[^\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}\p{Inherited}]"
_OTHER_SCRIPT = regex.compile(rf"({_OTHER}(?:[\p{{Common}}\p{{Inherited}}]*{_OTHER})*\p{{M}}*)")
_LEFT_TO_RIGHT = regex.compile(r"(\p{bc=L}(?:[^\p{bc=R}\p{bc=AL}]*\p{bc=L})?\p{M}*)")

_MACROS = {
    r"\guess": r"\providecommand{\guess}[1]{\underline{#1}} % not yet accepted",
    r"\otherscript": r"\providecommand{\otherscript}[1]{#1} % for a change of font",
    r"\rtltext": r"\TeXXeTstate=1 \providecommand{\rtltext}[1]{\leavevmode\beginR#1\endR}",
    r"\ltrtext": r"\providecommand{\ltrtext}[1]{\beginL#1\endL}",
}
_PACKAGES = {
    "gb4e": r"\usepackage{gb4e}\noautomath",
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
  {Times~New~Roman, Nirmala~UI, Ebrima, Leelawadee~UI, Microsoft~YaHei, Arial~Unicode~MS,
   FreeSerif, DejaVu~Sans, Droid~Sans~Fallback}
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
    return f"{preamble}\n\\begin{{document}}\n\n{text}\n\\end{{document}}\n"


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
    lines += [rf"\glt {line}" for line in _free_lines(example)]
    if example.judgement:
        lines[0], lines[-1] = rf"\ex[{_escaped(example.judgement)}]{{{lines[0]}", lines[-1] + "}"
    else:
        lines[0] = rf"\ex {lines[0]}"
    return [r"\begin{exe}", *lines, r"\end{exe}"]


def _expex(example: Example) -> list[str]:
    judgement = rf"\ljudge{{{_escaped(example.judgement)}}}" * bool(example.judgement)
    free = _free_lines(example)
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


def _free_lines(example: Example) -> list[str]:
    lines = [_running((Span(leipzig.quoted(line)),)) for line in example.translations]
    if example.reference:
        lines[-1:] = [" ".join([*lines[-1:], _spans([Span(example.reference)])])]
    return lines


def _cell(spans: Spans) -> str:
    """Both packages part words at spaces."""
    return _running(spans).replace(" ", "~") or "{}"


def _running(spans: Spans) -> str:
    if is_right_to_left(plain(spans).split()):
        return rf"\rtltext{{{_spans(spans, True)}}}"
    return _spans(spans)


def _spans(spans: Iterable[Span], backwards: bool = False) -> str:
    def labelled(own: Iterable[Span]) -> str:
        parts = []
        for is_label, run in groupby(own, lambda span: bool(span.for_small_capitals)):
            text = _scripts("".join(s.for_small_capitals or s.text for s in run), backwards)
            parts.append(_within(r"\textsc", text, is_label))
        return "".join(parts)

    def guessed(own: Iterable[Span]) -> str:
        return _grouped(own, "is_guess", r"\guess", labelled)

    return _grouped(spans, "is_hit", r"\textbf", guessed)


def _grouped(
    spans: Iterable[Span], flag: str, macro: str, inner: Callable[[Iterable[Span]], str]
) -> str:
    runs = groupby(spans, lambda span: getattr(span, flag))
    return "".join(_within(macro, inner(run), is_set) for is_set, run in runs)


def _scripts(text: str, backwards: bool) -> str:
    """TeX changes neither its font nor its direction by itself."""
    parts = []
    for at, part in enumerate(_OTHER_SCRIPT.split(text)):
        if at % 2:
            turns = is_right_to_left([part]) != backwards
            own = rf"\otherscript{{{_escaped(part)}}}"
            parts.append(_within(r"\ltrtext" if backwards else r"\rtltext", own, turns))
        else:
            runs = _LEFT_TO_RIGHT.split(part) if backwards else [part]
            parts += (_within(r"\ltrtext", _escaped(r), n % 2 == 1) for n, r in enumerate(runs))
    return "".join(parts)


def _within(macro: str, text: str, is_wanted: bool) -> str:
    return f"{macro}{{{text}}}" if is_wanted else text


def _escaped(text: str) -> str:
    return _LIGATURE.sub("{}", text.translate(_ESCAPES))


def _wrapped(line: str) -> str:
    options = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.fill(line, 100, subsequent_indent=" " * 8, **options)  # type: ignore[arg-type]
