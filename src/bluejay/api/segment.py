"""`segment`: cutting words into morphs with a model from `train`."""

from collections.abc import Mapping
from dataclasses import dataclass

from bluejay.api.load import model_of
from bluejay.errors import InputError, Option
from bluejay.io.files import PathLike
from bluejay.io.word_lists import WordsLike, word_counts, write_segmentation
from bluejay.pipeline.model import Model
from bluejay.published.segmenting import Morphs


@dataclass(frozen=True, repr=False)
class Segmentation:
    """What `segment` returns: for each distinct word, its morphs and its count."""

    morphs: Mapping[str, tuple[str, ...]]
    counts: Mapping[str, int]

    def __repr__(self) -> str:
        return f"<Segmentation of {len(self.morphs):,} words>"

    def write(self, path: PathLike | None = None) -> None:
        """In Morfessor's format, with lines such as ``5 kahvi + kilo + n``."""
        write_segmentation(((self.counts[word], m) for word, m in self.morphs.items()), path)


def segment(words: WordsLike, *, model: Model | PathLike) -> Segmentation:
    """Cut words into morphs, which spell them letter for letter.

    Parameters
    ----------
    words
        Morfessor's word lists, corpora of any format, or a dict of words and their counts.
    model
        One from ``train(task="segment")``, or its file.
    """
    if not isinstance(part := model_of(model).writer("morphemes"), Morphs):
        raise InputError("%s: this model is not from train %s", model, Option("task", "segment"))
    counts = word_counts(words)
    cuts = zip(counts, part.cuts(list(counts)), strict=True)
    return Segmentation({word: each[0].pieces if each else (word,) for word, each in cuts}, counts)
