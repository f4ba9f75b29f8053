"""The same analysed text as FLEx, ELAN, Toolbox and CLDF save it.

A sentence is a list of words, and a word is its tag (or "") and its morphemes, each with a form,
a gloss and a tag. The first morpheme is the stem, and the others are suffixes.
"""

import csv
import io
from html import escape
from itertools import count

TEXT = [
    [("pro", [("ka", "1SG", "pro")]), ("", [("tolú", "go", "v"), ("mi", "PST", "sfx")])],
    [
        ("n", [("ŋɔ̀ra", "river", "n"), ("ni", "PL", "sfx"), ("su", "LOC", "sfx")]),
        ("", [("sanu", "see", "v")]),
        ("", [("peku", "well", "adv")]),
    ],
]


def form_of(morphemes):
    return "".join(form for form, _, _ in morphemes)


def hyphenated(morphemes):
    return [tuple("-" * bool(at) + cell for cell in cells) for at, cells in enumerate(morphemes)]


def flex(text, phrase="phrase"):
    def item(kind, value):
        language = "qaa" if kind == "txt" else "en"
        return f'<item type="{kind}" lang="{language}">{escape(value)}</item>' * bool(value)

    def word(tag, morphemes):
        morphs = "".join(
            f'<morph type="{"suffix" if at else "stem"}">'
            f"{item('txt', '-' * bool(at) + form)}{item('gls', gloss)}{item('msa', own)}</morph>"
            for at, (form, gloss, own) in enumerate(morphemes)
        )
        parts = (
            item("txt", form_of(morphemes)),
            f"<morphemes>{morphs}</morphemes>",
            item("pos", tag),
        )
        return "<word>\n  " + "\n  ".join(filter(None, parts)) + "\n</word>\n"

    phrases = "".join(
        f'<{phrase} speaker="Ana" begin-time-offset="{n}000" end-time-offset="{n}500">'
        f"{item('segnum', f'r{n}')}<words>{''.join(word(*w) for w in words)}</words>"
        f"{item('gls', f'Free one {n}')}</{phrase}>\n"
        for n, words in enumerate(text, 1)
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<document><interlinear-text><paragraphs>'
        f"<paragraph><phrases>{phrases}</phrases></paragraph></paragraphs></interlinear-text>"
        "</document>\n"
    )


def eaf(tiers, times=()):
    """Each tier is its name, parent, constraint and annotations as (id, attributes, value)."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{time}" TIME_VALUE="{time}"/>' for time in times)
    lines = ["<ANNOTATION_DOCUMENT>", f"<TIME_ORDER>{slots}</TIME_ORDER>"]
    for name, parent, constraint, annotations in tiers:
        above = f' PARENT_REF="{parent}"' * bool(parent)
        lines.append(f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{constraint or "x"}"{above}>')
        for id, links, value in annotations:
            tag = "ALIGNABLE_ANNOTATION" if "TIME" in links else "REF_ANNOTATION"
            value = f"<ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE>"
            lines.append(
                f'<ANNOTATION><{tag} ANNOTATION_ID="{id}" {links}>{value}</{tag}></ANNOTATION>'
            )
        lines.append("</TIER>")
    for constraint in sorted({tier[2] for tier in tiers} - {""}):
        lines.append(
            f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{constraint}" CONSTRAINTS="{constraint}"/>'
        )
    return "\n".join(
        [*lines, '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="x"/>', "</ANNOTATION_DOCUMENT>"]
    )


def timed(id, begin, end, value):
    return id, f'TIME_SLOT_REF1="t{begin}" TIME_SLOT_REF2="t{end}"', value


def elan(text, names="ref tx ft wd wps mb ge ps"):
    cells, ids = [[] for _ in range(8)], count(1)

    def add(tier, parent, value, previous=None):
        links = f'ANNOTATION_REF="{parent}"' + f' PREVIOUS_ANNOTATION="{previous}"' * bool(previous)
        cells[tier].insert(0, (id := f"a{next(ids)}", links, value))  # the file's order is free
        return id

    for n, words in enumerate(text, 1):
        cells[0].append(timed(f"s{n}", f"{n}000", f"{n}500", f"r{n}"))
        utterance, word = add(1, f"s{n}", " ".join(form_of(own) for _, own in words)), None
        add(2, f"s{n}", f"Free one {n}")
        for tag, morphemes in words:
            word, morpheme = add(3, utterance, form_of(morphemes), word), None
            add(4, word, tag)
            for form, gloss, own in hyphenated(morphemes):
                morpheme = add(5, word, form, morpheme)
                add(6, morpheme, gloss)
                add(7, morpheme, own)
    names = [f"{name}@Ana" for name in names.split()]
    parents = ["", *(names[at] for at in (0, 0, 1, 3, 3, 5, 5))]
    kinds = [
        "",
        *(f"Symbolic_{'Subdivision' if at in (3, 5) else 'Association'}" for at in range(1, 8)),
    ]
    times = [f"{n}{rest}" for n in range(1, len(text) + 1) for rest in ("000", "500")]
    return eaf(list(zip(names, parents, kinds, cells, strict=True)), times)


def toolbox(text, markers="tx wps mb ge ps ft", width=len, wrap=2):
    """A `width` of None leaves single spaces, as an editor may."""

    def padded(cells):
        size = max(map(width, cells)) if width else 0
        return [cell + " " * (size - width(cell) + 1 if width else 1) for cell in cells]

    *aligned, free = markers.split()
    lines = ["\\_sh v3.0  400  Text", ""]
    for n, words in enumerate(text, 1):
        lines += [f"\\ref r{n}", f"\\ELANBegin {n}.000", f"\\ELANEnd 00:00:0{n}.500", "\\sp Ana"]
        for start in range(0, len(words), wrap):
            columns = []
            for tag, morphemes in words[start : start + wrap]:
                below = map("".join, zip(*map(padded, hyphenated(morphemes)), strict=True))
                columns.append(padded([form_of(morphemes), tag or "***", *map(str.rstrip, below)]))
            rows = map("".join, zip(*columns, strict=True))
            lines += [f"\\{m} {row.rstrip()}" for m, row in zip(aligned, rows, strict=True)] + [""]
        lines += [f"\\{free} Free one", f"{n}", ""]
    return "\n".join(lines)


def cldf(text, tab="\t"):
    rows = [["ID", "Primary_Text", "Analyzed_Word", "Gloss", "Part_Of_Speech", "Translated_Text"]]
    for n, words in enumerate(text, 1):
        cut, glosses = (tab.join("-".join(m[at] for m in own) for _, own in words) for at in (0, 1))
        forms, tags = (
            " ".join(form_of(own) for _, own in words),
            tab.join(t or "?" for t, _ in words),
        )
        rows.append([f"r{n}", forms, cut, glosses, tags, f"Free one {n}"])
    return table(*rows)


def table(*rows):
    csv.writer(stream := io.StringIO(), lineterminator="\n").writerows(rows)
    return stream.getvalue()
