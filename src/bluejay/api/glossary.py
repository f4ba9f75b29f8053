"""`glossary`: the words of a translated text, with their likely meanings."""

import logging

from bluejay.components.glossing.meanings import likely_meanings
from bluejay.data.lexicon import NO_LEXICON
from bluejay.errors import InputError
from bluejay.io.glossary import FirstGlossary, flex_writing_systems
from bluejay.io.source import CorpusLike, Source
from bluejay.pipeline.first_glossary import first_glossary
from bluejay.threads import using_threads

log = logging.getLogger(__name__)


def glossary(corpus: CorpusLike, *, threads: int | None = None) -> FirstGlossary:
    """List the words of a translated corpus, each with its likely meanings and an example.

    The meanings are guessed from the translations alone. No gloss or other label is read.
    """
    source = Source.of(corpus)
    text = source.with_comments().load()
    keys, flex = (
        text.form.compact().map(NO_LEXICON.key),
        flex_writing_systems(source),
    )
    with using_threads(threads):
        meanings = likely_meanings(text, keys)
    try:
        found = first_glossary(text, keys, meanings, flex)
    except InputError as error:
        raise InputError(f"{source.name}: {error}; `bluejay check` shows how it was read") from None
    if meanings:
        log.info("Guessed meanings for %s of %s words", f"{len(meanings):,}", f"{len(found):,}")
    else:
        log.warning(
            "No word has a likely meaning: the translations are few, or do not fit the text"
        )
    return found
