"""What becomes of a word's morphemes when it is split, or joined with its neighbors."""

from collections.abc import Sequence

from bluejay.data import morphemes
from bluejay.data.matching import MARGIN, spelling_cost, sure_matches
from bluejay.data.morphemes import Analysis, Morpheme


def joined_analysis(parts: Sequence[tuple[str, Analysis]]) -> Analysis:
    """Of some words in a row, each with its own. One that has none is a morpheme."""
    if not any(analysis for _, analysis in parts):
        return ()
    first, *others = (analysis or (Morpheme(form),) for form, analysis in parts)
    later = (
        m._replace(boundary=m.boundary or "-", closing="") for analysis in others for m in analysis
    )
    return *(m._replace(closing="") for m in first), *later


def divided_analysis(
    analysis: Analysis, forms: Sequence[str], margin: float = MARGIN
) -> list[Analysis]:
    """The morphemes of each part of a word. None has any if another way is within the margin."""
    cost = spelling_cost(forms, [morpheme.form for morpheme in analysis])
    found = sure_matches((len(forms), len(analysis)), cost, (1, max(len(analysis), 1)), margin)
    if len(found) < len(forms) or sum(len(lower) for _, lower in found) < len(analysis):
        return [()] * len(forms)
    parts = (analysis[lower.start : lower.stop] for _, lower in found)
    return [
        morphemes.with_kinds(
            (first._replace(boundary="", kind=first.kind if rest else None), *rest)
        )
        for first, *rest in parts
    ]
