"""What the page is sent, as plain data."""

import json
from collections import Counter
from typing import Any

import numpy as np

from bluejay.data.column import BLANK
from bluejay.data.labels import shown_tag
from bluejay.data.layered_text import LABELS
from bluejay.data.morphemes import FIELDS, plain_line
from bluejay.data.provenance import DOUBTFUL
from bluejay.data.spelling import fold_case, is_right_to_left, without_accents
from bluejay.data.word_labels import WordLabels
from bluejay.io.project.readings import has_file, readings
from bluejay.pipeline.editing.remarks import breaches
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord
from bluejay.pipeline.projects.holdings import file_name
from bluejay.pipeline.projects.updating import INTERLINEAR
from bluejay.workbench import names
from bluejay.workbench.shown import guesses
from bluejay.workbench.snapshot import Snapshot
from bluejay.workbench.workbench import Workbench

MOST_LEMMAS = 300
_LINES = ("morphemes", "glosses", "morphemes' tags", "headwords", "homographs")


def status(workbench: Workbench) -> dict[str, Any]:
    project, outline = workbench.project, workbench.outline
    position = project.position
    return {
        "project": project.path.name,
        "position": position,
        "revision": workbench.revision,
        "hasAnalyses": workbench.has_analyses,
        "undo": project.description(position),
        "redo": project.description(position + 1),
        "draft": workbench.drafts_taken,
        "sentences": len(outline),
        "checked": int(outline.checked.sum()),
        "taggedWords": len(workbench.lexicon.everywhere),
        "preferences": workbench.preferences,
        "ownTags": workbench.own_tags(),
    }


def sentence(workbench: Workbench, position: int) -> dict[str, Any]:
    shown, outline = workbench.sentence_at(position), workbench.outline
    query = "SELECT name FROM texts WHERE id = ?"
    ((text,),) = workbench.project.rows(query, int(outline.texts[position]))
    return {
        "id": int(outline.ids[position]),
        "number": position + 1,
        "text": file_name(text),
        "name": shown.header.id,
        "speaker": shown.header.speaker,
        "checked": shown.checked,
        "direction": direction(shown),
        "translations": [text for _, text in shown.header.translations],
        "words": [shown_word(workbench, word) for word in shown.words],
        "meanings": [workbench.meanings_of(word.form) for word in shown.words],
        "tokens": [
            {
                "form": token.form,
                "first": int(words[0].id) - 1,
                "size": len(words),
                "space": bool(token.spacing),
            }
            for token, words in shown.tokens()
        ],
        "guesses": guesses(shown),
        "remarks": [
            {"word": int(word.id) - 1, "text": remark}
            for word, remark in breaches(shown, workbench.lexicon, workbench.preferences["trees"])
        ],
    }


def shown_word(workbench: Workbench, word: EditedWord) -> dict[str, Any]:
    guessed = word.guessed
    kinds = workbench.text_tags.get(word.xpos), word.xpos
    named = not word.is_open("xpos") and word.upos in kinds
    if kind_is_guessed := named and "upos" in guessed:
        guessed = guessed - {"upos"}  # the tag that the page shows is the person's own name
    lines = {
        "gloss": word.gloss,
        "morphemes": plain_line(word.morphemes, "form"),
        "morphemeGlosses": plain_line(word.morphemes),
    }
    for line, cell in ("morphemes", "form"), ("morphemeGlosses", "gloss"):
        if any(cell in morpheme.guessed for morpheme in word.morphemes):
            guessed = guessed | {line}
    return {
        "form": word.form,
        **{name: getattr(word, name) for name in LABELS},
        **{name: "" if line == BLANK else line for name, line in lines.items()},
        "guessed": sorted(guessed),
        "kindIsGuessed": kind_is_guessed,
        "confidence": word.confidence,
        "doubtful": [c for c, sure in word.confidence.items() if c in guessed and sure < DOUBTFUL],
    }


def shown_lines(word: WordLabels) -> dict[str, str]:
    lines = {
        name: plain_line(word.morphemes, cell) for name, cell in zip(_LINES, FIELDS, strict=True)
    }
    lines |= {
        name: own for name, own in zip(_LINES[1:], word.unaligned, strict=False) if own != BLANK
    }
    tag = shown_tag(word.upos, word.xpos) or BLANK
    return lines | {"word's gloss": word.gloss, "lemma": word.lemma, "tag": tag}


def direction(shown: EditedSentence) -> str:
    return "rtl" if is_right_to_left(word.form for word in shown.words) else "ltr"


def labels(snapshot: Snapshot) -> dict[str, Any]:
    """What completion offers: the universal labels, and those that the project uses."""
    drafts = [draft for draft, _ in snapshot.drafts]
    relations = {name for draft in drafts for name in draft.text.deprel.values}
    features = {f for d in drafts for cell in d.text.feats.values for f in cell.split("|")}
    own_relations = dict.fromkeys(sorted(relations - {BLANK, *names.RELATIONS}), "")
    return {
        "tags": names.TAGS,
        "relations": names.RELATIONS | own_relations,
        "features": list(dict.fromkeys([*sorted(features - {BLANK}), *names.FEATURES])),
    }


def lemmas(snapshot: Snapshot, form: str) -> list[str]:
    """The lemmas and headwords that share a word's start, or that it holds."""
    known = {lemma for draft, _ in snapshot.drafts for lemma in draft.text.lemma.values}
    word = form.lower()
    near = [
        lemma
        for lemma in known.union(snapshot.lexicon.entries) - {BLANK}
        if lemma[:2].lower() == word[:2] or (len(lemma) > 2 and lemma.lower() in word)
    ]
    letters = Counter(without_accents(fold_case(form)))
    near.sort(
        key=lambda lemma: (
            -(Counter(without_accents(fold_case(lemma))) & letters).total(),
            len(lemma),
            lemma,
        )
    )
    return list(dict.fromkeys([word, form, *near[:MOST_LEMMAS]]))


def progress(workbench: Workbench) -> dict[str, Any]:
    # A sentence keeps its place through edits, so its first check there gives its turn.
    query = """SELECT score FROM current_sentences JOIN (
            SELECT text, place, min(added_by) AS turn FROM sentences WHERE score IS NOT NULL
            GROUP BY text, place
        ) USING (text, place) WHERE score IS NOT NULL ORDER BY turn, id"""
    scores = [json.loads(score) for (score,) in workbench.project.rows(query)]
    return {"texts": _texts(workbench), "scores": scores}


def files(workbench: Workbench) -> dict[str, Any]:
    """The texts, and the files that they were last read from."""
    project = workbench.project
    read = [
        {
            **reading._asdict(),
            "name": file_name(reading.name),
            "isStored": has_file(project, reading.digest),
            "takesCopy": reading.format in INTERLINEAR,
        }
        for reading in readings(project)
    ]
    return {"texts": _texts(workbench), "readings": read}


def _texts(workbench: Workbench) -> list[dict[str, Any]]:
    outline, project, texts = workbench.outline, workbench.project, []
    for id, name in project.texts().items():
        rows = np.flatnonzero(outline.texts == id)
        words, checked = outline.words[rows], outline.checked[rows]
        texts.append({
            "id": id,
            "name": file_name(name),
            "first": int(rows[0]) + 1,
            "sentences": len(rows),
            "words": int(words.sum()),
            "checkedSentences": int(checked.sum()),
            "checkedWords": int(words[checked].sum()),
        })  # fmt: skip
    return texts
