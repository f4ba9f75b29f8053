"""`demo`: what can be shown with no text of the user's."""

from bluejay.api.annotated import Annotated
from bluejay.api.annotator import tag
from bluejay.data.layered_text import LayeredText
from bluejay.io.python_reference import reference_sentences
from bluejay.pipeline.model import Tagger


def demo(*, seed: int = 0, threads: int | None = None) -> Annotated[Tagger]:
    """Tag the prose of Python's language reference, with no labels and no lexicon."""
    return tag(LayeredText.from_sentences(reference_sentences()), seed=seed, threads=threads)
