"""A FLEx text for a corpus that came from none, before it gets its labels."""

from collections import Counter
from collections.abc import Sequence

from bluejay.io.interlinear.flex_items import new_item, word_item
from bluejay.io.interlinear.new_files import VERNACULAR, language_of
from bluejay.io.interlinear.phrase import Phrase
from bluejay.io.interlinear.xml_tree import branch


def bare_file(phrases: Sequence[Phrase]) -> str:
    named = (language_of(name, "") for phrase in phrases for name, _ in phrase.translations)
    codes = [code for code, _ in Counter(filter(None, named)).most_common()] or ["en"]
    languages = [branch("language", {"lang": code}) for code in codes if code != VERNACULAR]
    languages.append(branch("language", {"lang": VERNACULAR, "vernacular": "true"}))
    starts = [at for at, phrase in enumerate(phrases) if phrase.title is not None or not at]
    texts = []
    for start, end in zip(starts, [*starts[1:], len(phrases)], strict=False):
        title = [new_item("title", codes[0], name)] if (name := phrases[start].title) else []
        own = (branch("phrases", {}, _phrase(phrase, codes[0])) for phrase in phrases[start:end])
        paragraphs = branch("paragraphs", {}, *(branch("paragraph", {}, one) for one in own))
        parts = *title, paragraphs, branch("languages", {}, *languages)
        texts.append(branch("interlinear-text", {}, *parts))
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n{branch("document", {"version": "2"}, *texts)}\n'
    )


def _phrase(phrase: Phrase, language: str) -> str:
    about = {"speaker": phrase.speaker} if phrase.speaker else {}
    if phrase.begin is not None and phrase.end is not None:
        about |= {"begin-time-offset": str(phrase.begin), "end-time-offset": str(phrase.end)}
    forms = ["*"] * bool(phrase.judgement) + [word.form for word in phrase.words]
    items = (word_item(form, VERNACULAR) for form in forms)
    return branch(
        "phrase",
        about,
        new_item("segnum", language, phrase.ref),
        branch("words", {}, *(branch("word", {}, item) for item in items)),
        *(new_item("gls", language_of(name, language), text) for name, text in phrase.translations),
        *(new_item("note", language, text) for _, text in phrase.notes),
    )
