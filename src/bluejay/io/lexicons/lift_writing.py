"""Writing entries as LIFT 0.13, which FieldWorks (FLEx) imports."""

import uuid
from collections.abc import Iterable

from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.io.interlinear.xml_tree import branch, leaf

_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
OPENING = f'{_DECLARATION}<lift producer="bluejay"'.encode()


def lift_of(lexemes: Iterable[Lexeme], language: str, gloss_language: str) -> bytes:
    """FLEx adds an entry's allomorphs and senses to the entry that has its guid, if there is one.

    An affix's tag may be `v>n` if it derives nouns from verbs, or `v:` if it inflects verbs.
    """
    entries = (_entry(lexeme, language, gloss_language) for lexeme in lexemes)
    root = branch("lift", {"producer": "bluejay", "version": "0.13"}, *entries)
    return f"{_DECLARATION}{root}\n".encode()


def _entry(lexeme: Lexeme, language: str, gloss_language: str) -> str:
    def form(text: str) -> str:
        return branch("form", {"lang": language}, leaf("text", {}, text))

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
        parts.append(
            branch("gloss", {"lang": language}, leaf("text", {}, "; ".join(sense.glosses)))
        )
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
