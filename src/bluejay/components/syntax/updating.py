"""Taking a few new labels into a learned model, in a fraction of a second."""

from dataclasses import replace

import numpy as np

from bluejay.components.lesson import News
from bluejay.components.syntax.model import JointModel
from bluejay.components.syntax.tuning import LessonReader, tuned_briefly
from bluejay.components.word_types.known_words import KnownWords
from bluejay.components.word_types.labels import Labels, with_stem_tags
from bluejay.data.arrays import first_rows
from bluejay.data.layered_text import LayeredText

MOST_TUNED_WORDS = 400


def updated(model: JointModel, news: News) -> JointModel:
    """The words' counts change exactly. The network takes a few steps toward the latest labels."""
    words = model.words
    added, removed = (_labels(text, words) for text in (news.added, news.removed))
    forms = [*added.given.form, *removed.given.form]
    words = words.recounted(forms, np.vstack([added.counts, -removed.counts]), news.lexicon)
    taught = np.flatnonzero(news.added.any_word(added.trusted | (added.heads >= 0)))
    if len(taught):
        latest = first_rows(taught[::-1], np.diff(news.added.offsets), MOST_TUNED_WORDS)
        text = LayeredText.join([news.added.take(latest), news.rehearsed]).compact()
        # It reads the words' tables from before the news, or it would learn to copy them.
        reader = LessonReader(model, _labels(text, words), model.evidence.hints(text))
        model = tuned_briefly(reader, news.settings.seed)
    return replace(model, words=words)


def _labels(text: LayeredText, words: KnownWords) -> Labels:
    return Labels(with_stem_tags(text), words.tagset, words.uses(text.text.vocabulary))
