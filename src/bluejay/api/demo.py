"""`demo`: the main job, on the English of Python's language reference."""

from bluejay.api.annotated import Annotated
from bluejay.api.tag import tag
from bluejay.data.corpus import Corpus
from bluejay.io.python_reference import reference_sentences
from bluejay.published.loading import AnyTagger


def demo(*, seed: int = 0, threads: int | None = None) -> Annotated[AnyTagger]:
    """Tag the prose of Python's language reference, with no labels and no lexicon."""
    return tag(Corpus.from_sentences(reference_sentences()), seed=seed, threads=threads)
