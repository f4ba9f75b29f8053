"""An entry of a dictionary: one morpheme or word, with its allomorphs and its senses."""

from collections.abc import Sequence
from typing import Any, NamedTuple

_MARKS = {
    "prefix": "{}-", "suffix": "-{}", "infix": "-{}-", "proclitic": "{}=", "enclitic": "={}",
    "bound stem": "*{}", "bound root": "*{}", "simulfix": "={}=", "suprafix": "~{}~",
    "prefixing interfix": "{}-", "suffixing interfix": "-{}", "infixing interfix": "-{}-",
}  # fmt: skip


class Allomorph(NamedTuple):
    form: str
    """Without the marks of its kind, such as the hyphen of a suffix."""
    kind: str
    """FLEx's name for it, such as "stem", "bound stem", "suffix", "infix" or "enclitic"."""
    environments: tuple[str, ...] = ()
    """Where it occurs, as the dictionary writes that: `/ [C] _`."""

    @property
    def marked(self) -> str:
        """With the marks that FLEx gives its kind."""
        return _MARKS.get(self.kind, "{}").format(self.form)


class Sense(NamedTuple):
    glosses: tuple[str, ...]
    tags: tuple[str, ...]


class Lexeme(NamedTuple):
    headword: str
    """The citation form, or else the first allomorph, with its marks."""
    homograph: str
    """Its number among the entries with that headword, or empty."""
    allomorphs: tuple[Allomorph, ...]
    senses: tuple[Sense, ...]
    guid: str = ""
    """What its FLEx project calls it."""
    stated_kind: str = ""
    """That of its first allomorph there. A stem with another citation form is bound only to us."""

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "Lexeme":
        headword, homograph, allomorphs, senses, *in_flex = data
        return cls(
            headword,
            homograph,
            tuple(Allomorph(form, kind, tuple(where)) for form, kind, where in allomorphs),
            tuple(Sense(tuple(glosses), tuple(tags)) for glosses, tags in senses),
            *in_flex,
        )
