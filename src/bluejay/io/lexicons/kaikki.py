"""Wiktionary as kaikki.org gives it: a JSON object on each line, read one at a time."""

import json
from collections.abc import Iterator
from typing import Any

from bluejay.errors import Message, Option
from bluejay.io.lexicons.collector import PHRASE, Collector
from bluejay.io.options import LexiconOptions
from bluejay.io.text_file import TextFile

_NOT_WORDS = {
    **dict.fromkeys(["character", "syllable"], "that are characters"),
    "romanization": "that are romanizations",
    **dict.fromkeys(["hard-redirect", "soft-redirect"], "that are redirects"),
    **dict.fromkeys(["phrase", "prep_phrase", "adv_phrase", "proverb"], PHRASE),
    **dict.fromkeys(
        ["affix", "prefix", "suffix", "infix", "interfix", "circumfix", "combining_form", "root"],
        "that are affixes or roots",
    ),
}
_NOT_FORMS = frozenset(
    ["table-tags", "inflection-template", "class", "romanization", "transliteration", "auxiliary",
     "classifier", "counter", "root", "stem"]
)  # fmt: skip
# Forms with these tags are derived words, unless their entry has this part of speech itself.
_DERIVED = {
    **dict.fromkeys(["noun", "abstract-noun", "noun-from-verb", "agent"], "noun"),
    **dict.fromkeys(["adjective", "relational"], "adj"),
    "adverb": "adv",
}


def read_kaikki(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    language = options.lexicon_language
    for line, entry in _entries(file):
        word, tag = _string(entry, "word") or _string(entry, "title"), _string(entry, "pos")
        code = _string(entry, "lang_code")
        language = language or code
        if "redirect" in entry:
            found.skip(_NOT_WORDS["hard-redirect"], word, line)
        elif code and code != language:
            if not options.lexicon_language:
                cause = f"there are several languages, such as {language!r} and {code!r}"
                raise file.error(
                    line, Message("%s; choose one with %s", cause, Option("lexicon_language"))
                )
            found.skip(f"not in {language!r}", code, line)
        elif tag in _NOT_WORDS:
            found.skip(_NOT_WORDS[tag], word, line)
        else:
            for form in dict.fromkeys([word, *_forms(entry, tag)]):
                found.add(form, [tag], line)
    if language:
        found.notes.append(f"language {language!r}")


def _entries(file: TextFile) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, text in file.lines():
        if text.strip():
            try:
                entry = json.loads(text)
            except (ValueError, RecursionError):
                entry = None
            if not isinstance(entry, dict):
                raise file.error(line, "a kaikki file needs one whole JSON object on each line")
            yield line, entry


def _forms(entry: dict[str, Any], part_of_speech: str) -> Iterator[str]:
    for item in _list(entry, "forms"):
        if isinstance(item, dict):
            tags = [tag for tag in _list(item, "tags") if isinstance(tag, str)]
            derived = any(_DERIVED.get(tag, part_of_speech) != part_of_speech for tag in tags)
            form = _string(item, "form")
            if form.strip("-–— ") and not derived and _NOT_FORMS.isdisjoint(tags):
                yield form


def _string(item: dict[str, Any], key: str) -> str:
    return value if isinstance(value := item.get(key), str) else ""


def _list(item: dict[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := item.get(key), list) else []
