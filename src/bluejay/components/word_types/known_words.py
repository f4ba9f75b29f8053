"""What the network's tagger knows of each word of its corpus, and guesses of any other."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bluejay.components.word_types.known_tags import KnownTags, final_shares
from bluejay.components.word_types.shapes import shape
from bluejay.components.word_types.unseen import Speller, fit_speller
from bluejay.data.arrays import Floats, Ints, Tables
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

    def with_table(self, name: str, table: Floats) -> "KnownWords":
        return replace(self, tables=self.tables | {name: table}, fitted=[])

    @property
    def speller(self) -> Speller:
        if not self.fitted:
            scores = self.tables["scores"].astype(float)
            self.fitted.append(fit_speller(self.vocabulary, self.counts, scores, self.tagset))
        return self.fitted[0]

    def describe(self, words: Sequence[str]) -> Tables:
        """The tables for any words."""
        rows = rows_of(words, self._rows, (self.lexicon or NO_LEXICON).key)
        tables = {name: table[rows].astype(np.float32) for name, table in self.tables.items()}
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
        return self._rare_word | own | {"shape": np.array(list(map(shape, words)))}

    @cached_property
    def _rare_word(self) -> Tables:
        rarest = self.counts == self.counts.min()
        means = {name: t[rarest].mean(axis=0, dtype=np.float32) for name, t in self.tables.items()}
        neutral = {"hinted": 0, "means": 0, "usual": 0, "classes": -1}
        return means | {
            name: np.full(1, neutral[name], np.float32) for name in neutral.keys() & means
        }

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
        base, names, weights = self.speller
        parts = {
            "tables": Record("tables", arrays=self.tables),
            "speller": Record("speller", {"names": names}, {"base": base, "weights": weights}),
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
