"""Learning where words end, apart from any label."""

from collections import Counter

from bluejay.components.breaks.component import WordBreaks
from bluejay.components.lesson import Settings
from bluejay.components.morphology.words import commonest
from bluejay.components.multiword.cuts import cuts_in, is_cut
from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import acceptable
from bluejay.evidence.block import Sources
from bluejay.pipeline.model import annotate
from bluejay.pipeline.teaching import Teacher


def with_learned_splits(given: LayeredText, breaks: WordBreaks) -> LayeredText:
    """The text with its clauses cut into words, and then split as its finished sentences are."""
    given = breaks.annotate(given)
    components, _ = Teacher(Settings({"form"})).teach(acceptable(given), Sources(None, None, None))
    return annotate(components, given, {"form"})


def usual_cuts(text: LayeredText, whole: bool = False) -> dict[str, str]:
    """The joined words of each token that is usually cut, or with `whole` of every token."""
    tokens, words, _ = cuts_in(text)
    seen = Counter(zip(tokens, words, strict=True))
    usual = commonest((token, own, times) for (token, own), times in seen.items())
    return {str(token): own for token, own in usual.items() if whole or is_cut(own)}
