"""From a corpus's translations, as its files have them, to their words, tags and trees."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.data.text import Text
from bluejay.evidence.translations.aligner import Bitext
from bluejay.evidence.translations.languages import Languages
from bluejay.evidence.translations.parser import Parser
from bluejay.evidence.translations.words import Translations, lines_in
from bluejay.io.model_file import PriorLike, prior_part

MOST_NAMES, LINES_FOR_SHARES = 8, 300
FOR_TAGS, FOR_MEANINGS = 0.05, 0.8
"""What a translation that cannot be parsed is worth, beside one that can."""


@dataclass(frozen=True, eq=False)
class Reader:
    parser: Parser
    languages: Languages
    names: Sequence[str]
    """Of the translations, the best first, for a sentence that has several."""
    shares: Floats
    """Of the languages, among the translations."""

    @classmethod
    def of(
        cls, corpus: LayeredText, prior: "PriorLike | None", worth: float = FOR_TAGS
    ) -> "Reader | None":
        """None if there is no translation."""
        lines = defaultdict[str, list[str]](list)
        for header in corpus.headers:
            for name, line in header.translations:
                lines[name] += [line] * bool(line.strip())
        if not any(lines.values()):
            return None
        parser, languages = prior_part("readers", prior, _restore_parts)

        def shares(own: Sequence[str]) -> Floats:
            some = own[:: len(own) // LINES_FOR_SHARES + 1]
            return languages.shares(Text.of(map(parser.words_of, some)))

        names = sorted(lines, key=lambda name: -len(lines[name]))[:MOST_NAMES]
        if len(names) > 1:
            names.sort(key=lambda n: len(lines[n]) * ((1 - worth) * shares(lines[n])[-1] - 1))
        return cls(parser, languages, names, shares([*filter(None, lines_in(corpus, *names))]))

    @property
    def language(self) -> str:
        """The code of most translations' language, told from their words."""
        return (*self.languages.names, "und")[self.shares.argmax()]

    def lines(self, corpus: LayeredText) -> list[str]:
        return lines_in(corpus, *self.names)

    def bitext(self, text: Text, lines: Sequence[str]) -> Bitext:
        translations = Translations(Text.of(map(self.parser.words_of, lines)))
        known = np.flatnonzero(self.languages.known(translations.written, self.shares))
        return Bitext(text, translations, self.parser.read(translations, known))

    def record(self) -> Record:
        parts = {"parser": self.parser.record(), "languages": self.languages.record()}
        return Record("reader", {"names": self.names}, {"shares": self.shares}, parts)

    @classmethod
    def restore(cls, record: Record) -> "Reader":
        (parser, languages), shares = _restore_parts(record), record.arrays["shares"]
        if shares.shape != (len(languages.names) + 1,) or not (shares >= 0).all():
            raise ValueError("its arrays do not fit together")
        return cls(parser, languages, [*map(str, record.fields["names"])], shares)


def _restore_parts(record: Record) -> tuple[Parser, Languages]:
    return Parser.restore(record.parts["parser"]), Languages.restore(record.parts["languages"])
