"""What a renaming does to a lexicon, from which the old name would otherwise be guessed again."""

from collections.abc import Iterable
from dataclasses import replace

from bluejay.data import leipzig
from bluejay.data.column import BLANK
from bluejay.data.lexeme import Lexeme, Sense
from bluejay.data.lexicon import Entries, Lexicon, extend_entry
from bluejay.data.morpheme_list import Morph
from bluejay.data.renaming.kinds import LabelRenaming, Renaming, TagRenaming
from bluejay.data.universal_tags import UPOS, as_xpos


def renamed_lexicon(lexicon: Lexicon, renaming: Renaming) -> Lexicon:
    """Most entries are passed over, since a project repeats all its renamings when it opens."""

    def is_named(*cells: str) -> bool:
        return any(map(renaming.may_list, cells))

    def table(entries: Entries, marks: str) -> Entries:
        found: dict[str, tuple[str, ...]] = {}
        for form, tags in entries.items():
            senses = lexicon.glosses.get(marks.format(form), [BLANK])
            if form not in found and not is_named(form, *senses, *tags):
                found[form] = tags
                continue
            for gloss in senses:
                for tag in tags or [BLANK]:
                    new = renaming.listed(Morph(form, "", gloss, tag))
                    # A whole word is spelled as it was, whatever its morpheme is called.
                    spelled = form if entries is lexicon.entries else new.form
                    extend_entry(found, spelled, _names([as_xpos(new.tag)]))
        return found

    glosses: dict[str, tuple[str, ...]] = {}
    for written, senses in lexicon.glosses.items():
        before, form, after = leipzig.edges(written)
        if written not in glosses and not is_named(form, *senses):
            glosses[written] = senses
            continue
        for new in (renaming.listed(Morph(form, "", gloss)) for gloss in senses):
            extend_entry(glosses, before + new.form + after, [new.gloss])
    tag_map, gloss_map = dict(lexicon.tag_map), dict(lexicon.gloss_map)
    if isinstance(renaming, TagRenaming):
        for name in [name for name in tag_map if as_xpos(name) == renaming.old]:
            kind = tag_map.pop(name)
            if renaming.new not in UPOS:
                tag_map.setdefault(as_xpos(renaming.new), renaming.kind_after(kind))
    if isinstance(renaming, LabelRenaming) and not renaming.forms:
        for label in [own for own in gloss_map if own.upper() == renaming.old.upper()]:
            gloss_map.setdefault(renaming.new, gloss_map.pop(label))
    return replace(
        lexicon,
        entries=table(lexicon.entries, "{}"),
        stems=table(lexicon.stems, "-{}-"),
        prefixes=table(lexicon.prefixes, "{}-"),
        suffixes=table(lexicon.suffixes, "-{}"),
        glosses=glosses,
        tag_map=tag_map,
        gloss_map=gloss_map,
        lexemes=tuple(
            _renamed_lexeme(lexeme, renaming) if is_named(*_cells(lexeme)) else lexeme
            for lexeme in lexicon.lexemes
        ),
    )


def changed_entries(old: Lexicon, new: Lexicon) -> int:
    """Of a dictionary, or else the forms of a table."""
    if lexemes := sum(a != b for a, b in zip(old.lexemes, new.lexemes, strict=True)):
        return lexemes
    tables = ("entries", "stems", "prefixes", "suffixes", "glosses")
    changed = (getattr(old, name).items() - getattr(new, name).items() for name in tables)
    return len({form.strip("-") for rows in changed for form, _ in rows})


def _cells(lexeme: Lexeme) -> list[str]:
    names = [name for glosses, tags in lexeme.senses for name in glosses + tags]
    return names + [allomorph.form for allomorph in lexeme.allomorphs]


def _renamed_lexeme(lexeme: Lexeme, renaming: Renaming) -> Lexeme:
    entry = Morph("", "", BLANK, BLANK, lexeme.headword or BLANK, lexeme.homograph or BLANK)
    morphs = (
        (at, entry._replace(form=allomorph.form, gloss=gloss, tag=tag))
        for allomorph in lexeme.allomorphs
        for at, sense in enumerate(lexeme.senses or [Sense((), ())])
        for gloss in sense.glosses or [BLANK]
        for tag in sense.tags or [BLANK]
    )
    changes = [(at, old, new) for at, old in morphs if (new := renaming.listed(old)) != old]
    if not changes:
        return lexeme

    def renamed(cell: str, names: Iterable[str], sense: int | None = None) -> tuple[str, ...]:
        pairs = ((getattr(a, cell), getattr(b, cell)) for n, a, b in changes if sense in (None, n))
        table = {old: new for old, new in pairs if old != new}
        return _names(table.get(name, name) for name in (*names,) or [BLANK])

    allomorphs = (own._replace(form=renamed("form", [own.form])[0]) for own in lexeme.allomorphs)
    senses = (
        Sense(renamed("gloss", glosses, at), _names(map(as_xpos, renamed("tag", tags, at))))
        for at, (glosses, tags) in enumerate(lexeme.senses)
    )
    return lexeme._replace(
        headword="".join(renamed("headword", [entry.headword])),
        homograph="".join(renamed("homograph", [entry.homograph])),
        allomorphs=tuple(dict.fromkeys(allomorphs)),
        senses=tuple(dict.fromkeys(senses)),
    )


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if name != BLANK)
