"""Splitting and merging words, multiword tokens and sentences. Labels go with their words."""

from collections.abc import Container, Iterator, Mapping
from itertools import count

from bluejay.data.column import BLANK
from bluejay.io import limits
from bluejay.web.workbench.labelling import typed
from bluejay.web.workbench.sentence import ROOT, Refusal, Sentence, Word

_SPACING = ("SpaceAfter", "SpacesAfter")


def respell(sentence: Sentence, word: Word, form: str) -> None:
    if not (form := typed(form)):
        raise Refusal("A word cannot be empty.")
    word.form = form
    sentence.set_comment("text", sentence.written())


def split_word(sentence: Sentence, word: Word, parts: str, multiword: bool) -> None:
    """The longest part keeps the labels, and the others are guessed to depend on it."""
    forms = typed(parts).split()
    if len(forms) < 2:
        raise Refusal("Type a space where the word is to be split.")
    whole, kept = word.form, forms.index(max(forms, key=len))
    if multiword and not word.token:
        word.token = _multiword_token(whole)
        _move_spacing(word, word.token)
    words = [word if at == kept else _part_of(word, at, form) for at, form in enumerate(forms)]
    word.form = forms[kept]
    if not word.token:
        _move_spacing(word, words[-1])
        for part in words[:-1]:
            part.set_note("SpaceAfter", "" if f"{part.form} " in whole else "No")
    at = sentence.words.index(word)
    sentence.words[at : at + 1] = words
    _finish(sentence)


def _part_of(word: Word, number: int, form: str) -> Word:
    part = Word(f"new {number}", form, token=word.token, tag_confidence=0, head_confidence=0)
    part.guess("upos", word.upos)
    if word.head != BLANK:
        part.guess("head", word.id)
        part.guess("deprel", "dep")
    return part


def merge_words(sentence: Sentence, first: Word) -> None:
    """Merge a word with the next. The one nearer the root keeps its labels."""
    second = _next_word(sentence, first)
    if first.token is not second.token:
        raise Refusal("Only one of the two words is in this multiword token. Ungroup it first.")
    kept, gone = sorted((first, second), key=lambda word: len(sentence.ancestors(word)))
    for column in "lemma", "upos", "xpos", "feats":
        if kept.is_open(column) and not gone.is_open(column):
            kept.give(column, getattr(gone, column))
    for key in "Gloss", "MSeg", "MGloss":
        kept.set_note(key, "-".join(filter(None, (first.note(key), second.note(key)))))
    for key, _, value in (item.partition("=") for item in gone.misc.split("|")):
        if key not in _SPACING and not kept.note(key):
            kept.set_note(key, value)
    kept.form = first.form + " " * (first.space_after and not first.token) + second.form
    kept.empty_nodes = first.empty_nodes + second.empty_nodes
    _move_spacing(second, kept)
    sentence.words.remove(gone)
    if (token := kept.token) and sum(word.token is token for word in sentence.words) == 1:
        kept.form, kept.token = token.form, None
        _move_spacing(token, kept)
    _finish(sentence, {gone.id: kept.id})


def group(sentence: Sentence, first: Word) -> None:
    """Make one multiword token of a word's token and the next one."""
    tokens = list(sentence.tokens())
    at = next(at for at, (_, words) in enumerate(tokens) if first in words)
    left, words = tokens[at]
    _next_word(sentence, words[-1])
    right, more_words = tokens[at + 1]
    token = _multiword_token(left.form + " " * left.space_after + right.form)
    _move_spacing(right, token)
    left.set_note("SpaceAfter", "")
    for word in words + more_words:
        word.token = token


def _multiword_token(form: str) -> Word:
    if " " in form:
        raise Refusal(f"A multiword token is written as one, and “{form}” has a space.")
    return Word("", form)


def ungroup(sentence: Sentence, word: Word) -> None:
    if not (token := word.token):
        raise Refusal("This word is in no multiword token.")
    words = [other for other in sentence.words if other.token is token]
    if "".join(other.form for other in words) != token.form:
        raise Refusal(f"These words do not spell “{token.form}”. Merge them to get it back.")
    for other in words:
        other.token = None
        other.set_note("SpaceAfter", "No")
    _move_spacing(token, words[-1])


def split_sentence(sentence: Sentence, word: Word, taken_ids: Container[str]) -> Sentence:
    """Cut off and return the part that starts with this word. The first keeps the comments."""
    if (at := sentence.words.index(word)) == 0:
        raise Refusal("Choose the word that is to start the new sentence.")
    if word.token and word.token is sentence.words[at - 1].token:
        raise Refusal("A sentence cannot end inside a multiword token.")
    name = sentence.keyed_comments().get("sent_id", "s")
    rest = Sentence([], sentence.words[at:])
    rest.set_comment("sent_id", next(n for k in count(2) if (n := f"{name}.{k}") not in taken_ids))
    depths = {other: len(sentence.ancestors(other)) for other in sentence.words}
    del sentence.words[at:]
    for part in sentence, rest:
        inside = {BLANK, *(other.id for other in part.words)}
        _join_roots(sorted((w for w in part.words if w.head not in inside), key=depths.__getitem__))
        _finish(part)
    return rest


def join_sentences(sentence: Sentence, following: Sentence) -> None:
    """The second root is guessed to depend on the first. Comments with one key are joined."""
    known = sentence.keyed_comments()
    for line in following.comments:
        key, value = next(iter(Sentence([line], []).keyed_comments().items()), ("", ""))
        if key not in known:
            if not key.startswith(("newdoc", "newpar")) and line not in sentence.comments:
                sentence.comments.append(line)
        elif key not in ("sent_id", "text") and value != known[key]:
            sentence.set_comment(key, f"{known[key]} {value}")
    _renumber(following, {row.id: f"next {row.id}" for row in _rows(following)})
    sentence.words[-1].empty_nodes += following.empty_nodes
    sentence.words += following.words
    if len(sentence.words) > limits.SENTENCE_WORDS:
        raise Refusal(f"A sentence cannot have over {limits.SENTENCE_WORDS:,} words.")
    _join_roots([word for word in sentence.words if word.head == ROOT], "parataxis")
    _finish(sentence)


def _join_roots(tops: list[Word], relation: str | None = None) -> None:
    """Make the first of some words the root, and attach the others to it."""
    for word in tops:
        if word is not tops[0]:
            word.guess("head", tops[0].id)
            word.guess("deprel", relation or ("dep" if word.deprel == "root" else word.deprel))
            word.head_confidence = 0.0
        elif word.head != ROOT:
            word.guess("head", ROOT)
            word.guess("deprel", "root")


def _next_word(sentence: Sentence, word: Word) -> Word:
    if word is sentence.words[-1]:
        raise Refusal("No word follows this one in the sentence.")
    return sentence.words[sentence.words.index(word) + 1]


def _move_spacing(source: Word, target: Word) -> None:
    for key in _SPACING:
        value = source.note(key)
        source.set_note(key, "")
        target.set_note(key, value)


def _rows(sentence: Sentence) -> Iterator[Word]:
    yield from sentence.empty_nodes
    for word in sentence.words:
        yield from (word, *word.empty_nodes)


def _finish(sentence: Sentence, merged: Mapping[str, str] | None = None) -> None:
    """Number the words anew. With other words than were checked, it is no longer checked."""
    ids = {node.id: f"0.{k}" for k, node in enumerate(sentence.empty_nodes, 1)}
    for number, word in enumerate(sentence.words, 1):
        ids[word.id] = str(number)
        ids |= {node.id: f"{number}.{k}" for k, node in enumerate(word.empty_nodes, 1)}
    _renumber(sentence, ids | {gone: ids[kept] for gone, kept in (merged or {}).items()})
    sentence.set_comment("text", sentence.written())
    sentence.checked = False


def _renumber(sentence: Sentence, ids: Mapping[str, str]) -> None:
    """Change the ids, and all that points to them. An enhanced arc from elsewhere is dropped."""
    ids = {**ids, ROOT: ROOT}
    for row in _rows(sentence):
        row.id, row.head = ids[row.id], ids.get(row.head, BLANK)
        if "head" in row.drafted:
            row.drafted["head"] = ids.get(row.drafted["head"], BLANK)
        arcs = (arc.partition(":") for arc in row.deps.split("|"))
        kept = (f"{ids[head]}:{name}" for head, _, name in arcs if ids.get(head, row.id) != row.id)
        row.deps = "|".join(dict.fromkeys(kept)) or BLANK
