"""`demo`: the main job, on the English of Python's language reference."""

from bluejay.corpus import Corpus
from bluejay.formats.python_reference import reference_sentences
from bluejay.models.loading import AnyTagger
from bluejay.pipelines.annotated import Annotated
from bluejay.pipelines.tag import tag


def demo(*, seed: int = 0, threads: int | None = None) -> Annotated[AnyTagger]:
    """Tag the prose of Python's language reference, with no labels and no lexicon."""
    return tag(Corpus.from_sentences(reference_sentences()), seed=seed, threads=threads)
