"""The `sent_id` and `text` comments that Universal Dependencies wants on every sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bluejay.data.corpus import Corpus

SENT_ID = re.compile(r"^#[ \t]*sent_id[ \t]*=[ \t]*(.*)", re.MULTILINE)
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})\t([^\t]*)\t.*\t([^\t]*)")


def with_comments(corpus: Corpus, ids: Iterator[str]) -> Corpus:
    """Add each `sent_id` and `text` that is missing, taking the ids from an iterator."""
    other_lines, texts = {}, None
    for sentence in range(len(corpus)):
        lines = corpus.other_lines.get(sentence, ())
        if _has_both(lines):
            other_lines[sentence] = lines
            continue
        has_id = has_text = False
        leading = text_at = 0
        for position, line in lines:
            if position or line[0] != "#":
                break
            leading += 1
            has_id = has_id or bool(SENT_ID.match(line))
            if _TEXT.match(line):
                has_text, text_at = True, leading - 1
        if not has_text:
            texts = texts or sentence_texts(corpus)
            lines = (*lines[:leading], (0, f"# text = {texts[sentence]}"), *lines[leading:])
            text_at = leading
        if not has_id:
            lines = (*lines[:text_at], (0, f"# sent_id = {next(ids)}"), *lines[text_at:])
        other_lines[sentence] = lines
    return replace(corpus, other_lines=other_lines)


def with_ids(corpus: Corpus, ids: Iterator[str]) -> Corpus:
    """Put a `sent_id` before the comments of sentences that are known to lack one."""
    lines = {}
    for sentence, old in corpus.other_lines.items():
        at = old[0][1].startswith("# newdoc")
        lines[sentence] = (*old[:at], (0, f"# sent_id = {next(ids)}"), *old[at:])
    return replace(corpus, other_lines=lines)


def _has_both(lines: Sequence[tuple[int, str]]) -> bool:
    """A quick test for the usual order and spacing."""
    has_id = False
    for _, line in lines:
        if has_id and line.startswith("# text = "):
            return True
        has_id = has_id or line.startswith("# sent_id = ")
    return False


def sentence_texts(corpus: Corpus) -> list[str]:
    """Each sentence as it was written, from its forms, ranges and `SpaceAfter=No`."""
    spaces = corpus.misc.map(_space_after)
    tokens = corpus.form.combine(spaces, str.__add__).tolist()
    texts = []
    for sentence, (start, end) in enumerate(pairwise(corpus.offsets.tolist())):
        words = tokens[start:end]
        for _, line in corpus.other_lines.get(sentence, ()):
            if (span := _RANGE.fullmatch(line)) and 0 < int(span[1]) <= int(span[2]) <= len(words):
                first, last = int(span[1]) - 1, int(span[2])
                words[first:last] = [span[3] + _space_after(span[4]), *[""] * (last - first - 1)]
        texts.append("".join(words).rstrip(" "))
    return texts


def _space_after(misc: str) -> str:
    return "" if "SpaceAfter=No" in misc.split("|") else " "
