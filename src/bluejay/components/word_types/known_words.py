"""What the network's tagger knows of each word of its corpus, and guesses of any other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import compress
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from bluejay.components.word_types.known_tags import (
    GUESS_COUNT,
    LEAST_SHARE,
    KnownTags,
    final_shares,
    normalized,
)
from bluejay.components.word_types.shapes import shapes_of
from bluejay.components.word_types.unseen import Speller, fit_speller
from bluejay.data.arrays import Bools, Floats, Ints, Tables
from bluejay.data.column import Column
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.record import Record
from bluejay.data.tagset import Tagset
from bluejay.data.universal_tags import UPOS
from bluejay.engine.features import rows_of
from bluejay.nn.feedforward import softmax

if TYPE_CHECKING:  # a saved model starts sooner without the code that learns
    from bluejay.components.word_types.contrastive import Chain
    from bluejay.components.word_types.guesser import TypeTags, WordGuesser
    from bluejay.components.word_types.profile import Profile


USUAL_LOG_ODDS, USUAL_COUNT = 2.0, 10
"""The most that a word's commonest given tag gains, and the count at which it gains half of it."""
LEAST_MEAN = 1e-4
MOST_GIVEN = 60_000
"""The tables have 16 bits."""
_FITTING = Lock()


def usual_odds(given: Floats) -> Floats:
    """Context must speak clearly to overrule the tag that a person usually gave a word.

    People's habits drift from text to text, so the network alone can lose to a plain look-up.
    """
    counts = given * (given == given.max(axis=1, keepdims=True))
    return USUAL_LOG_ODDS * counts / (counts + USUAL_COUNT)


def word_tables(profile: "Profile", type_tags: "TypeTags", chain: "Chain") -> Tables:
    """What `TokenTables` needs of each word of the original vocabulary. Shares are by UPOS."""
    by_row = np.zeros((len(profile.text.vocabulary), len(UPOS)), np.float32)
    by_row[profile.rows] = type_tags.shares
    tables = profile.traits | {"neighbors": np.hstack([p(by_row) for p in profile.neighbors[:2]])}
    tables = {name: table[profile.rows] for name, table in tables.items()}
    return tables | {"known": type_tags.known, "chain": chain.by_word}


@dataclass(frozen=True, eq=False)
class KnownWords:
    vocabulary: tuple[str, ...]
    counts: Ints
    tables: Tables
    """By word. "scores" is log P(tag). They are rounded as in a file, so saving changes nothing."""
    tagset: Tagset
    lexicon: Lexicon | None = None
    strict: bool = False
    fitted: list[Speller] = field(default_factory=list)
    """The speller, once it is needed: a corpus that is only learned from has no new words."""

    @classmethod
    def of(cls, guesser: "WordGuesser", type_tags: "TypeTags", chain: "Chain") -> "KnownWords":
        text, profile, tagset = guesser.text, guesser.profile, guesser.tagset
        tables = word_tables(
            profile, type_tags._replace(shares=tagset.merge(type_tags.shares)), chain
        )
        with np.errstate(divide="ignore"):
            tables["scores"] = np.log(type_tags.shares)
        tables["classes"] = np.column_stack(profile.clusterings)[profile.rows].astype(float)
        tables |= {} if guesser.hinted is None else {"hinted": guesser.hinted}
        rounded: Tables = {name: table.astype(np.float16) for name, table in tables.items()}
        return cls(text.vocabulary, text.counts, rounded, tagset, guesser.lexicon, guesser.strict)

    def limited(self) -> "KnownWords":
        """With each word that is tagged everywhere limited to those tags."""
        lexicon = self.lexicon or NO_LEXICON
        scores = self.tables["scores"].copy()
        for row, word in enumerate(self.vocabulary):
            if tags := lexicon.everywhere.get(lexicon.key(word)):
                scores[row, ~np.isin(self.tagset.tags, tags)] = -np.inf
        return self.with_table("scores", scores)

    def recounted(self, forms: Sequence[str], counts: Floats, lexicon: Lexicon) -> "KnownWords":
        """With more or fewer given tags, and other words tagged everywhere.

        `counts` is [form, tag]. What those words say about similar ones takes a whole lesson.
        """
        change = defaultdict[str, Floats](lambda: np.zeros(len(self.tagset.tags)))
        for at in np.flatnonzero(counts.any(axis=1)).tolist():
            change[lexicon.key(forms[at])] += counts[at]
        old, words = (self.lexicon or NO_LEXICON).everywhere, replace(self, lexicon=lexicon)
        retagged = {word for word, _ in old.items() ^ lexicon.everywhere.items()}
        keys = self._keys
        if not len(rows := np.flatnonzero(keys.test({*change, *retagged}.__contains__))):
            return words
        given = self._given[rows].astype(float)
        guess = np.exp(self.tables["scores"][rows].astype(float))
        guess = (guess * (given.sum(axis=1, keepdims=True) + GUESS_COUNT) - given).clip(LEAST_SHARE)
        guess *= np.isfinite(self.tables["scores"][rows])
        spellings = [self.vocabulary[row] for row in rows.tolist()]
        if (anew := keys.take(rows).test(retagged.__contains__)).any():
            guess[anew] = np.exp(words._new_words([*compress(spellings, anew)])["scores"])
        given = (given + np.array([change[key] for key in keys.take(rows)])).clip(0, MOST_GIVEN)
        shares = normalized(given + GUESS_COUNT * normalized(guess))
        listed = np.array([bool(lexicon.lookup(word)) for word in spellings])
        with np.errstate(divide="ignore"):
            new = {"scores": np.log(shares), "given": given, "usual": usual_odds(given)}
        new["known"] = (given.max(axis=1) + listed).clip(0, 1)[:, None]
        new["means"] = np.log(self.tagset.merge(shares) + LEAST_MEAN)
        tables = dict(self.tables)
        for name in new.keys() & tables.keys():
            tables[name] = tables[name].copy()
            tables[name][rows] = new[name]
        return replace(words, tables=tables)

    def uses(self, words: Sequence[str]) -> Ints:
        """How often its corpus has each."""
        return np.append(self.counts, 0)[self._rows_of(words)]

    def are_tagged(self, words: Sequence[str]) -> Bools:
        """Whether a person had tagged each somewhere in its corpus."""
        return np.append(self._given.any(axis=1), False)[self._rows_of(words)]

    def with_table(self, name: str, table: Floats) -> "KnownWords":
        return replace(self, tables=self.tables | {name: table}, fitted=[])

    @property
    def speller(self) -> Speller:
        with _FITTING:  # the threads that annotate all want it at once
            if not self.fitted:
                scores = self.tables["scores"].astype(float)
                self.fitted.append(fit_speller(self.vocabulary, self.counts, scores, self.tagset))
        return self.fitted[0]

    def describe(self, words: Sequence[str]) -> Tables:
        """The tables for any words."""
        rows = self._rows_of(words)
        tables = {name: table.take(rows, 0).astype("f4") for name, table in self.tables.items()}
        if len(new := np.flatnonzero(rows < 0)):
            for name, values in self._new_words([words[w] for w in new.tolist()]).items():
                tables[name][new] = values
        return tables

    def _new_words(self, words: list[str]) -> Tables:
        """A new word is like the average rare one, but for what its spelling says.

        A listed one takes a listed tag, since the corpus says nothing against it.
        """
        evidence = KnownTags.by_name(words, self.lexicon, self.tagset.tags)
        permitted = evidence.named | ~np.isin(self.tagset.tags, self.tagset.closed)
        shares = final_shares(softmax(self.speller.scores(words)), evidence, True, permitted)
        with np.errstate(divide="ignore"):
            own = {"scores": np.log(shares), "known": evidence.known}
        return self._rare_word | own | {"shape": shapes_of(words).astype(np.float32)}

    @cached_property
    def _rare_word(self) -> Tables:
        rarest = self.counts == self.counts.min()
        means = {name: t[rarest].mean(axis=0, dtype=np.float32) for name, t in self.tables.items()}
        neutral = {"hinted": 0, "means": 0, "usual": 0, "given": 0, "classes": -1}
        return means | {
            name: np.full(1, neutral[name], np.float32) for name in neutral.keys() & means
        }

    @property
    def _given(self) -> Floats:
        return self.tables.get("given", np.zeros_like(self.tables["scores"]))

    @cached_property
    def _keys(self) -> Column:
        return Column.of([*map((self.lexicon or NO_LEXICON).key, self.vocabulary)])

    def _rows_of(self, words: Sequence[str]) -> Ints:
        return rows_of(words, self._rows, (self.lexicon or NO_LEXICON).key)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.vocabulary)}

    def record(self) -> Record:
        fields = {
            "vocabulary": self.vocabulary,
            **asdict(self.tagset),
            "lexicon": self.lexicon and self.lexicon.to_json(),
            "strict": self.strict,
        }
        speller = self.speller
        weights = {"base": speller.base, "weights": speller.weights}
        parts = {
            "tables": Record("tables", arrays=self.tables),
            "speller": Record("speller", {"names": speller.names}, weights),
        }
        return Record("words", fields, {"counts": self.counts}, parts)

    @classmethod
    def restore(cls, record: Record) -> "KnownWords":
        fields = record.fields
        saved = record.parts["speller"]
        tables = record.parts["tables"].arrays
        speller = Speller(names=tuple(saved.fields["names"]), **saved.arrays)
        tagset = Tagset.restore(fields)
        counts = record.arrays["counts"]
        size, tags = len(fields["vocabulary"]), len(tagset.tags)
        fits = counts.shape == (size,) and tables["scores"].shape == (size, len(tagset.columns))
        fits &= (*speller.base.shape, *speller.weights.shape) == (tags, len(speller.names), tags)
        others = (table for name, table in tables.items() if name != "scores")
        finite = (*others, tables["scores"].max(axis=1), speller.base, speller.weights)
        fits &= all(table.ndim == 2 and len(table) == size for table in tables.values())
        if not fits or not all(np.isfinite(table).all() for table in finite):
            raise ValueError("its arrays do not fit together")
        lexicon = fields["lexicon"] and Lexicon.from_json(fields["lexicon"])
        vocabulary, strict = tuple(fields["vocabulary"]), bool(fields["strict"])
        return cls(vocabulary, counts, dict(tables), tagset, lexicon, strict, [speller])
