"""Where every lexicon reader puts what it reads, and accounts for what it skips."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.lexicon import extend_entry
from bluejay.data.spelling import compose, visible
from bluejay.data.tag_names import mentions_affix, tag_name, words_of
from bluejay.errors import InputError, Message
from bluejay.io import limits

Kind: TypeAlias = Literal["word", "stem", "prefix", "suffix"]

NO_TAG, PHRASE = "with no tag", "of several words"
_PLURALS = {"word": "words", "stem": "stems", "prefix": "prefixes", "suffix": "suffixes"}
_HYPHENS = {"word": "{}", "stem": "-{}-", "prefix": "{}-", "suffix": "-{}"}
_INDEXED: dict[str, Kind] = {
    "bound stem": "stem", "bound root": "stem", "prefix": "prefix", "suffix": "suffix",
}  # fmt: skip
_ZEROS = ("0", "^0", "∅", "Ø")
_MARKED = re.compile(r"([-=‐‑<‹]*)(.*?)([-=‐‑>›]*)$", re.DOTALL)
_ONLY_GLOSSED = "with a gloss and no tag"
_EXAMPLES = 3
_HYPHENATED = re.compile(r"([-=‐‑]*)([^\W\d_].*?)([-=‐‑]*)")
_UNWRITABLE = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")


class Collector:
    def __init__(self, name: str, unit: str = "line") -> None:
        self.name, self.unit = name, unit
        self.tables: dict[Kind, dict[str, tuple[str, ...]]] = defaultdict(dict)
        self.glosses: dict[str, tuple[str, ...]] = {}
        self.lexemes: list[Lexeme] = []
        self.kinds: dict[str, set[str]] = defaultdict(set)
        """The UPOS tags that stand beside each tag name."""
        self.notes: list[str | Message] = []
        """How the file was understood."""
        self._skipped: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)
        self._tag_sets: dict[tuple[str, ...], tuple[str, ...]] = {}

    def error(self, line: int | None, cause: str | Message) -> InputError:
        return InputError("%s%s: %s", self.name, f", {self.unit} {line}" if line else "", cause)

    def add(
        self,
        form: str,
        tags: Iterable[str],
        line: int | None = None,
        kind: Kind = "word",
        *,
        glosses: Sequence[str] = (),
        spaces: bool = False,
    ) -> None:
        """Add a form, or count it as skipped. It may hold a space only if `spaces` says so."""
        form, names = compose(form.strip()), self._names(tuple(tags))
        if len(form) > limits.WORD_CHARACTERS:
            raise self.error(line, limits.WORD_TOO_LONG)
        is_affix = kind in ("prefix", "suffix")
        if is_affix:  # "sfx" says what the entry is, and nothing about the words that it is in
            names = tuple(name for name in names if not mentions_affix(name))
        if not form:
            self.skip("with no word", " ".join(names), line)
        elif _UNWRITABLE.search(form + "".join(names)):
            self.skip("with a control character", form, line)
        elif not spaces and len(form.split()) > 1:
            self.skip(PHRASE, form, line)
        else:
            if senses := glosses and _senses(glosses):
                extend_entry(self.glosses, _HYPHENS[kind].format(form), senses)
            if not names and not is_affix:
                self.skip(_ONLY_GLOSSED if senses else NO_TAG, form, line)
            elif self.tables[kind].setdefault(form, names) != names:
                extend_entry(self.tables[kind], form, names)

    def add_morph(
        self, morph: Allomorph, tags: Sequence[str], glosses: Sequence[str], line: int
    ) -> None:
        """Index a form of a dictionary, if it is of a kind that words are matched against."""
        if morph.kind in _INDEXED and not (morph.kind.endswith("fix") and morph.form in _ZEROS):
            self.add(morph.form, tags, line, _INDEXED[morph.kind], glosses=glosses)
        elif not morph.kind.endswith("fix"):
            self.add(morph.form, tags, line, glosses=glosses)

    def add_lexeme(
        self,
        headword: str,
        homograph: str,
        morphs: Iterable[Allomorph],
        senses: Iterable[Sense],
        *in_flex: str,
    ) -> None:
        """Keep a dictionary's entry whole."""
        kept = (m._replace(form=compose(m.form)) for m in morphs if not _UNWRITABLE.search(m.form))
        named = (Sense(tuple(_senses(s.glosses)), self._names(s.tags)) for s in senses)
        if allomorphs := tuple(dict.fromkeys(morph for morph in kept if morph.form)):
            filled = tuple(sense for sense in named if any(sense))
            self.lexemes.append(Lexeme(compose(headword), homograph, allomorphs, filled, *in_flex))

    def _names(self, tags: tuple[str, ...]) -> tuple[str, ...]:
        """One tuple for all the entries with the same tags, since a dump has millions."""
        if tags not in self._tag_sets:
            self._tag_sets[tags] = tuple(dict.fromkeys(filter(None, map(tag_name, tags))))
        return self._tag_sets[tags]

    def skip(self, reason: str, example: str = "", line: int | None = None) -> None:
        self._skipped[reason] += 1
        if len(self._examples[reason]) < _EXAMPLES and (example or line):
            place = f"({self.unit} {line})" if line else ""
            shown = repr(example[:40]) if example else ""
            self._examples[reason].append(f"{shown} {place}".strip())

    def sizes(self) -> str:
        sizes = [(len(table), kind) for kind, table in self.tables.items() if table]
        sizes.sort(key=lambda size: list(_PLURALS).index(size[1]))
        shown = [f"{n:,} {kind if n == 1 else _PLURALS[kind]}" for n, kind in sizes]
        kinds = Counter(lexeme.allomorphs[0].kind for lexeme in self.lexemes)
        others = {k: n for k, n in kinds.items() if k.endswith("fix") and k not in _INDEXED}
        shown += [f"{n:,} {kind}{'es' * (n > 1)}" for kind, n in others.items()]
        return ", ".join(shown + [f"{len(self.glosses):,} glossed"] * bool(self.glosses))

    def skips(self) -> list[str]:
        lines = []
        for reason, count in self._skipped.items():
            examples = self._examples[reason]
            shown = f": {', '.join(examples)}{', …' * (count > len(examples))}" if examples else ""
            if reason != _ONLY_GLOSSED:
                lines.append(f"skipped {count:,} {reason}{shown}")
            elif self.tables["word"]:
                lines.append(f"took only the gloss of {count:,} {NO_TAG}{shown}")
        return lines


def _senses(glosses: Sequence[str]) -> list[str]:
    """`river; stream` has two senses."""
    senses = (" ".join(compose(sense).split()) for sense in ";".join(glosses).split(";"))
    return [sense for sense in senses if sense.strip("?*_-–— ") and not _UNWRITABLE.search(sense)]


def is_bound(lexeme: str, citation: str) -> bool:
    """A root that cannot stand alone is cited in an inflected form. Tone marks inflect nothing."""
    return len(citation.split()) == 1 and words_of(lexeme) != words_of(citation)


def allomorph(form: str, kind: str = "") -> Allomorph:
    """A dictionary's form without its marks. Where no kind is given, they tell it."""
    left, bare, right = _MARKED.findall(visible(form).strip())[0]
    if not (left or right) or not bare:
        return Allomorph(form, kind or "stem")
    if "=" in left + right:
        marked = "clitic" if left and right else "enclitic" if left else "proclitic"
    elif left and right:
        marked = "infix" if left in "<‹" else "bound stem"
    else:
        marked = "suffix" if left else "prefix"
    return Allomorph(bare, marked if kind in ("", "stem", "root") else kind)


def by_hyphens(form: str) -> tuple[str, Kind]:
    """A form without the hyphens that mark `-suffix`, `prefix-` and `-stem-`, and which it is."""
    match = _HYPHENATED.fullmatch(visible(form))
    if not match or not (match[1] or match[3]) or form.isupper():  # -LRB- is a word
        return form, "word"
    return match[2], "stem" if match[1] and match[3] else "suffix" if match[1] else "prefix"
