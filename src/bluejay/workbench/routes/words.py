"""The routes of the Words view."""

from collections.abc import Sequence
from typing import Any

from bluejay.data.column import BLANK
from bluejay.pipeline.suggestions import word_types, words_to_tag
from bluejay.workbench.routes.desk import MOST_LINES, Desk, route
from bluejay.workbench.workbench import Tag

WATCHED_WORDS, WATCHED_USES = 4, 10


class WordRoutes(Desk):
    @route
    def words(
        self, tagged: bool, limit: int, kept: Sequence[str] = (), at: int = 0
    ) -> list[dict[str, Any]]:
        """The words that were tagged last, or the others with the most expected mistakes.

        Those whose keys are `kept` come first. The page has the one `at` open.
        """
        snapshot, limit = self._snapshot(), min(limit, MOST_LINES)
        text, keys, lexicon = snapshot.whole.text, snapshot.whole.keys, snapshot.lexicon
        if tagged:
            others = word_types(text, keys, list(lexicon.everywhere)[::-1][:limit])
        else:
            others = words_to_tag(text, keys, lexicon, limit)
        by_key = {word.key: word for word in (*word_types(text, keys, kept[:MOST_LINES]), *others)}
        found = list(by_key.values())
        uses = [use for word in found[at:][:WATCHED_WORDS] for use in word.tokens[:WATCHED_USES]]
        positions, _ = text.places_of(uses)
        self._learning.watch(dict.fromkeys(positions.tolist()))
        return [
            {
                "key": word.key,
                "form": word.form,
                "count": len(word.tokens),
                "guess": None if word.upos == BLANK else {"upos": word.upos, "xpos": word.xpos},
                "confidence": round(word.confidence, 2),
                "tag": lexicon.everywhere.get(word.key, [None])[0],
                "glosses": lexicon.glosses_of(word.form),
                "meanings": self._workbench.meanings_of(word.form),
            }
            for word in found
        ]

    @route
    def tag_word(self, word: str, tag: dict[str, str] | None, shown: str | None = None) -> None:
        with self._workbench.lock:
            self._workbench.tag_word(word, Tag(**tag) if tag else None, shown)
            self._learning.ask()
