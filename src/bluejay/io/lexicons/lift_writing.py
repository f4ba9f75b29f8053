"""Writing entries as LIFT 0.13, which FieldWorks (FLEx) imports."""

import uuid
from collections.abc import Iterable, Sequence
from functools import partial

from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.likely_meanings import LikelyMeaning
from bluejay.io.interlinear.xml_tree import branch, leaf

_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
OPENING = f'{_DECLARATION}<lift producer="bluejay"'.encode()
GUESS = "Guessed by bluejay: "
"""How the note on a guessed sense starts. The gloss that was guessed follows."""


def lift_of(lexemes: Iterable[Lexeme], language: str, gloss_language: str) -> bytes:
    """FLEx adds an entry's allomorphs and senses to the entry that has its guid, if there is one.

    An affix's tag may be `v>n` if it derives nouns from verbs, or `v:` if it inflects verbs.
    """
    return _lift("bluejay", (_entry(lexeme, language, gloss_language) for lexeme in lexemes))


def lift_of_guesses(entries: Iterable[str]) -> bytes:
    """It has another `OPENING`, so that the morphemes of a FLEx output never replace it."""
    return _lift("bluejay glossary", entries)


def guessed_entry(
    word: str,
    meanings: Sequence[LikelyMeaning],
    example: tuple[str, str],
    language: str,
    gloss_language: str,
) -> str:
    """Each sense's note records the guess. The first has the example and its translation."""
    translation = branch("translation", {}, _form(example[1], gloss_language))
    shown = branch("example", {}, _form(example[0], language), translation)
    senses = (
        branch(
            "sense",
            {},
            _form(text, gloss_language, "gloss"),
            *[shown] * (rank == 0),
            branch("note", {}, _form(f"{GUESS}{text} (strength {strength:.2f})", gloss_language)),
        )
        for rank, (text, strength) in enumerate(meanings)
    )
    return branch("entry", {}, branch("lexical-unit", {}, _form(word, language)), *senses)


def _lift(producer: str, entries: Iterable[str]) -> bytes:
    root = branch("lift", {"producer": producer, "version": "0.13"}, *entries)
    return f"{_DECLARATION}{root}\n".encode()


def _form(text: str, language: str, name: str = "form") -> str:
    return branch(name, {"lang": language}, leaf("text", {}, text))


def _entry(lexeme: Lexeme, language: str, gloss_language: str) -> str:
    form = partial(_form, language=language)

    def traits(allomorph: Allomorph) -> list[str]:
        environments = (_trait("environment", where) for where in allomorph.environments)
        return [_trait("morph-type", allomorph.kind), *environments]

    first, *others = lexeme.allomorphs
    first = first._replace(kind=lexeme.stated_kind or first.kind)
    about = {"id": f"{first.marked}_{lexeme.guid}", "guid": lexeme.guid} if lexeme.guid else {}
    is_cited = lexeme.headword not in ("", first.form, first.marked)
    return branch(
        "entry",
        about | ({"order": lexeme.homograph} if lexeme.homograph else {}),
        branch("lexical-unit", {}, form(first.marked)),
        *traits(first),
        *[branch("citation", {}, form(lexeme.headword))] * is_cited,
        *(branch("variant", {}, form(other.marked), *traits(other)) for other in others),
        *(_sense(sense, lexeme, gloss_language) for sense in lexeme.senses),
    )


def _sense(sense: Sense, lexeme: Lexeme, language: str) -> str:
    parts = [_grammar(tag, lexeme.allomorphs[0].kind.endswith("fix")) for tag in sense.tags[:1]]
    if sense.glosses:
        parts.append(_form("; ".join(sense.glosses), language, "gloss"))
    # With the same id each time, a second import does not add the sense again.
    name = " ".join([lexeme.guid, *sense.glosses, *sense.tags])
    about = {"id": str(uuid.uuid5(uuid.NAMESPACE_OID, name))} if lexeme.guid else {}
    return branch("sense", about, *parts)


def _grammar(tag: str, is_affix: bool) -> str:
    if not is_affix:
        return branch("grammatical-info", {"value": tag})
    source, derives, result = tag.rpartition(">")
    name, inflects, _ = result.partition(":")
    traits = [_trait("type", "derivAffix" if derives else "inflAffix" if inflects else "affix")]
    traits += [_trait("from-part-of-speech", source)] * bool(source)
    return branch("grammatical-info", {"value": name}, *traits)


def _trait(name: str, value: str) -> str:
    return branch("trait", {"name": name, "value": value})
