"""The one lexicon that learning uses, from all the places in which a person may have kept one."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.word_tags import listed_in, tagged_everywhere
from bluejay.errors import Option

log = logging.getLogger(__name__)


def combined(given: Lexicon | None, kept: Iterable[Lexicon]) -> Lexicon:
    """A lexicon that is given replaces the words of a project's, but not what was said in it."""
    found = given or NO_LEXICON
    for other in kept:
        listing = found if found.has_words else other
        merged = replace(listing.with_maps_of(other).with_maps_of(found), everywhere={})
        found = merged.with_everywhere(other.everywhere).with_everywhere(found.everywhere)
    return found


def with_draft(lexicon: Lexicon, draft: LayeredText) -> Lexicon:
    """With a draft's words that are tagged everywhere, and its listed ones if there are none."""
    if not lexicon.has_words and (listed := listed_in(draft)).entries:
        count, option = len(listed.entries), Option("lexicon")
        log.info("Using the %d lexicon words in the draft; %s gives all of it", count, option)
        lexicon = combined(lexicon, [listed])
    return with_word_tags_of(lexicon, draft)


def with_word_tags_of(lexicon: Lexicon, text: LayeredText) -> Lexicon:
    found = tagged_everywhere(text)
    if not found.everywhere:
        return lexicon
    merged = replace(lexicon, tag_map={**found.tag_map, **lexicon.tag_map})
    return merged.with_everywhere(found.everywhere).with_everywhere(lexicon.everywhere)
