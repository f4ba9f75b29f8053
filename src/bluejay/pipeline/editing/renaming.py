"""From what a person typed to a renaming, and making one in a sentence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from bluejay.data import leipzig
from bluejay.data.column import BLANK
from bluejay.data.morpheme_list import Morph, MorphemeEntry, folded
from bluejay.data.morphemes import GAP
from bluejay.data.renaming.kinds import LabelRenaming, MorphemeRenaming, TagRenaming
from bluejay.data.universal_tags import UPOS, as_xpos
from bluejay.data.word_labels import WORD_CELLS, WORD_LAYERS, WordLabels
from bluejay.io.misc import with_unaligned
from bluejay.pipeline.editing import disputed
from bluejay.pipeline.editing.labelling import typed
from bluejay.pipeline.editing.sentence import EditedSentence, Refusal


def label_renaming(old: str, new: str, forms: tuple[str, ...] = ()) -> LabelRenaming:
    return LabelRenaming(_name(old, "label"), _changed(old, new, "label"), forms)


def tag_renaming(old: str, new: str, kinds: Mapping[str, str | None]) -> TagRenaming:
    """`kinds` has the UPOS of each of a person's names, where that is known."""
    if (old := as_xpos(_name(old, "tag"))) in UPOS:
        raise Refusal(f"{old} is a universal tag, and keeps its name.")
    new = _changed(old, new, "tag")
    kind = new if new in UPOS else kinds.get(as_xpos(new))
    return TagRenaming(old, new, kind if kind and kind != kinds.get(old) else BLANK)


def morpheme_renaming(
    entry: MorphemeEntry,
    names: Iterable[Sequence[str]],
    into: MorphemeEntry | None = None,
) -> MorphemeRenaming:
    """Each of `names` is a cell ("form", "gloss", "tag" or "headword"), its old name and its new.

    A merge gives both morphemes one headword, which makes their forms allomorphs.
    """
    new = dict[str, dict[str, str]]()
    for cell, old, name in names:
        new.setdefault(cell, {})[old] = _changed(old, name, cell)
    forms = {folded(old): (old, name) for old, name in new.get("form", {}).items()}
    target, shared = into or entry, dict[str, Any]()
    if into is entry:
        raise Refusal("Choose another morpheme to merge it with.")
    if into and into.kind != entry.kind:
        kinds = " and ".join(each.kind or "unknown" for each in (entry, into))
        raise Refusal(f"Only morphemes of one kind can be merged, and these are {kinds}.")
    if headword := next(iter(new.get("headword", {}).values()), None):
        shared["headword"] = headword
    elif into:
        shared["headword"] = into.cells("form")[0].name if into.headword == BLANK else into.headword
    elif folded(entry.headword) in forms:
        shared["headword"] = forms[folded(entry.headword)][1]
    if shared:
        shared["homograph"] = target.homograph

    def renamed(morph: Morph) -> Morph:
        shown, form = forms.get(folded(morph.form), (morph.form, morph.form))
        if morph.form[:1].isupper() and not shown[:1].isupper():
            form = form[:1].upper() + form[1:]
        gloss, tag = (new.get(c, {}).get(getattr(morph, c), getattr(morph, c)) for c in _MEANING)
        return morph._replace(form=form, gloss=gloss, tag=tag, **shared)

    pairs = {morph: renamed(morph) for morph, _ in entry.uses}
    pairs |= {morph: morph._replace(**shared) for morph, _ in (into.uses if into else ())}
    if not (changes := tuple(pair for pair in pairs.items() if pair[0] != pair[1])):
        raise Refusal("That changes nothing. Type a new form, gloss, tag or headword.")
    return MorphemeRenaming(entry.name, into.name if into else "", changes)


def rename_in(sentence: EditedSentence, renamed: Callable[[WordLabels], WordLabels]) -> None:
    """Its check stays, and so do its open disagreements."""
    held = disputed.take_off(sentence)
    for word in sentence.words:
        cells = (getattr(word, name) for name in WORD_LAYERS)
        old = WordLabels._make([*cells, frozenset(word.guessed & {*WORD_CELLS}), word.unaligned])
        if (new := renamed(old)) != old:
            for name in "morphemes", *WORD_CELLS:
                setattr(word, name, getattr(new, name))
                if word.drafted.get(name) == getattr(old, name):  # a right guess stays right
                    word.drafted[name] = getattr(new, name)
            word.guessed = (word.guessed - old.guessed) | new.guessed
            word.notes = with_unaligned(word.notes, old.unaligned, new.unaligned)
    disputed.put_back(held, [sentence])


_MEANING = ("gloss", "tag")


def _name(text: str, what: str) -> str:
    if (name := typed(text)) in ("", BLANK, GAP):
        raise Refusal(f"The {what} needs a name, which cannot be “{BLANK}” or “{GAP}”.")
    return name


def _changed(old: str, text: str, what: str) -> str:
    name = _name(text, what)
    if what in ("form", "headword"):  # its kind gives it these marks
        name = leipzig.edges(name)[1]
    elif name == old:
        raise Refusal(f"That changes nothing. Type another name for “{old}”.")
    if what != "tag" and (marks := {*name} & {*leipzig.BOUNDARIES} - {*old}):
        advice = " Join the parts of one gloss with a period." * (what in ("gloss", "label"))
        raise Refusal(
            f"“{min(marks)}” stands between morphemes, so a {what} cannot have it.{advice}"
        )
    return name
