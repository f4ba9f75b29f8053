"""The edits of one sentence's labels and words."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bluejay.data.column import BLANK
from bluejay.pipeline.editing import disputed, labelling, segmenting
from bluejay.pipeline.editing.aftermath import Before
from bluejay.pipeline.editing.analysing import noting_taken_back
from bluejay.pipeline.editing.sentence import EditedSentence, Refusal
from bluejay.workbench import shown
from bluejay.workbench.workbench import Tag, Workbench

_RECUTS = ("respell", "split", "split multiword", "merge", "break", "join")
_DESCRIPTIONS = {
    **{name: f"the {name} of {{word}}" for name in ("tag", "head", "relation", "lemma", "gloss")},
    "features": "the features of {word}",
    "translation": "the translation of sentence {at}",
    "check": "checking sentence {at}",
    "reopen": "reopening sentence {at}",
    "respell": "the spelling of {word}",
    "split": "splitting {word}",
    "split multiword": "splitting {word}",
    "merge": "merging {word} with the next word",
    "group": "grouping {word} with the next word",
    "ungroup": "ungrouping {word}",
    "break": "splitting sentence {at}",
    "join": "joining sentence {at} with the next",
}
_CELLS = {
    "tag": ("upos", "xpos"),
    "head": ("head",),
    "relation": ("head", "deprel"),
    "lemma": ("lemma",),
    "features": ("feats",),
}
"""Those that the person means to replace."""
_BOTH_TRANSLATED = "Both sentences have the whole translation, since its place to cut is not clear."


class Change(NamedTuple):
    action: str
    word: int
    value: Any
    trees: bool
    """Whether the page showed the tree."""


def make(
    workbench: Workbench, id: int, seen: Sequence[Mapping[str, Any]], change: Change
) -> tuple[int, str]:
    """Edit a sentence as the page showed it, whatever has been learned since.

    Returns its position, and a remark on what else had to change.
    """
    action, value, position = change.action, change.value, workbench.position(id)
    sentences = {id: (sentence := workbench.sentence_at(position))}
    shown.take_guesses(sentence, seen)
    if action == "join":
        sentences |= _following(workbench, position)
    stored = {id: shown.stored_guesses(own) for id, own in sentences.items()}
    held = [
        one for own in sentences.values() if action in _RECUTS for one in disputed.take_off(own)
    ]
    before, word = Before([*sentences.values()]), sentence.words[change.word]
    parts, remark = [sentence], None
    with workbench.edit(
        _DESCRIPTIONS[action].format(word=f"“{word.form}”", at=position + 1)
    ) as edit:
        match action:
            case "tag":
                labelling.set_tag(word, workbench.tag_name(edit, Tag(**value)), workbench.lexicon)
            case "head":
                head = sentence.words[value - 1] if value else None
                remark = labelling.set_head(sentence, word, head)
            case "relation":
                remark = labelling.set_relation(sentence, word, value)
            case "features":
                labelling.set_features(word, value)
            case "lemma" | "gloss":
                with noting_taken_back(sentence):
                    word.give(action, labelling.typed(value) or BLANK)
            case "translation":
                labelling.set_translation(sentence, value)
            case "check":
                labelling.check(sentence, change.trees)
            case "reopen":
                sentence.update(checked=False)
            case "respell":
                segmenting.respell(sentence, word, value)
            case "split" | "split multiword":
                remark = segmenting.split_word(sentence, word, value, action == "split multiword")
            case "merge":
                segmenting.merge_words(sentence, word)
            case "group":
                segmenting.group(sentence, word)
            case "ungroup":
                segmenting.ungroup(sentence, word)
            case "break":
                taken = workbench.project.sentence_ids(holding=sentence.header.id)
                parts.append(rest := segmenting.split_sentence(sentence, word, taken))
                if {*rest.header.translations} & {*sentence.header.translations}:
                    remark = _BOTH_TRANSLATED
            case "join":
                segmenting.join_sentences(*sentences.values())
        for part in parts:
            before.follow_in_graph(part)
        losses = before.losses(parts, [(word, cell) for cell in _CELLS.get(action, ())])
        disputed.put_back(held, parts)
        workbench.replace(edit, stored, shown.versions(parts))
    return position, " ".join(filter(None, [remark, losses]))


def _following(workbench: Workbench, position: int) -> dict[int, EditedSentence]:
    outline = workbench.outline
    if outline.texts[position + 1 :][:1].tolist() != [outline.texts[position]]:
        raise Refusal("This is the last sentence of its text.")
    return workbench.sentences([int(outline.ids[position + 1])])
