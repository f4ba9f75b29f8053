"""The lists of the page: each tag's words, the least sure words, and what the search reads."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from bluejay.data import provenance
from bluejay.report.sample import Passage
from bluejay.report.tally import Pair, Tally

LISTED_TAGS, WORDS_OF_A_TAG = 500, 12
UNSURE_WORDS, UNSURE_COUNT = 30, 3
_SOURCE_LETTERS = {
    provenance.FROM_MODEL: "?",
    provenance.FROM_LEXICON: "l",
    provenance.FROM_PERSON: "g",
}


class TagRow(NamedTuple):
    tag: str
    occurrences: int
    confidence: float
    words: list[str]


class UnsureWord(NamedTuple):
    confidence: float
    word: str
    occurrences: int
    tags: list[tuple[str, int]]


def tag_rows(tally: Tally) -> list[TagRow]:
    words = defaultdict[str, list[str]](list)
    for (word, tag), _ in tally.entries.most_common():
        if len(words[tag]) < WORDS_OF_A_TAG:
            words[tag].append(word)
    return [
        TagRow(tag, count, tally.tag_confidence[tag] / count, words[tag])
        for tag, count in tally.tags.most_common(LISTED_TAGS)
    ]


def unsure_words(tally: Tally, passages: Sequence[Passage]) -> list[UnsureWord]:
    """The words of lowest mean confidence among those that the page can show in context.

    Words that recur come first, since correcting them helps more.
    """
    in_context = {word for passage in passages for word in passage.words}
    tags = defaultdict[str, Counter[str]](Counter)
    for (word, tag), count in tally.entries.items():
        if word in in_context:
            tags[word][tag] = count
    words = []
    for word, counts in tags.items():
        confidence = sum(tally.entry_confidence[word, tag] for tag in counts) / counts.total()
        if round(confidence, 2) < 1:
            words.append(UnsureWord(confidence, word, counts.total(), counts.most_common(4)))
    words.sort(key=lambda word: (word.occurrences < UNSURE_COUNT, word))
    return sorted(words[:UNSURE_WORDS])


def searchable(tally: Tally, passages: Sequence[Passage], listed: int) -> dict[str, Any]:
    """The data for the page's script: the commonest entries and those in the passages.

    An entry is a word with one tag. Passages refer to entries by their position.
    """
    in_context = Counter[Pair](e for p in passages for e in zip(p.words, p.tags, strict=True))
    counts = Counter(dict(tally.entries.most_common(listed)))
    counts |= Counter({entry: max(n, tally.entries[entry]) for entry, n in in_context.items()})
    entries = {entry: at for at, (entry, _) in enumerate(counts.most_common())}
    used = {tag for _, tag in entries}
    tags = [tag for tag, _ in tally.tags.most_common() if tag in used]
    tag_ids = {tag: at for at, tag in enumerate(tags)}
    relations: dict[str, int] = {}

    def packed(passage: Passage) -> list[Any]:
        fields = [
            passage.sentence,
            int(passage.right_to_left),
            [entries[entry] for entry in zip(passage.words, passage.tags, strict=True)],
            passage.percents,
            "".join(_SOURCE_LETTERS[source] for source in passage.sources),
        ]
        if max(passage.heads) < 0:
            return fields
        labels = [relations.setdefault(name, len(relations)) for name in passage.relations]
        return [*fields, passage.heads, labels]

    return {
        "tags": tags,
        "words": [word for word, _ in entries],
        "wordTags": [tag_ids[tag] for _, tag in entries],
        "counts": [counts[entry] for entry in entries],
        "passages": [packed(passage) for passage in passages],
        "relations": list(relations),
    }
