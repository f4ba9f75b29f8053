"""Splitting and merging words, multiword tokens and sentences. Labels go with their words."""

from collections import Counter
from collections.abc import Container, Mapping, Set
from itertools import chain, count, pairwise

import regex

from bluejay.data import enhanced
from bluejay.data.column import BLANK
from bluejay.data.header import EmptyNode, Header, joined
from bluejay.data.layered_text import TAGS
from bluejay.data.morphemes import given_part, plain_line, stem_of
from bluejay.data.notes import AS_READ, JUDGEMENT
from bluejay.data.recutting import divided_analysis, joined_analysis
from bluejay.data.spelling import compose
from bluejay.io import limits
from bluejay.pipeline.editing.labelling import typed
from bluejay.pipeline.editing.sentence import ROOT, EditedSentence, EditedWord, Refusal

_Translations = tuple[tuple[str, str], ...]
_TIE = 0.01
"""The person sees how a word's morphemes were divided, so only a tie is too close."""
_STOP = regex.compile(r"\p{Sentence_Terminal}+")
_BETWEEN_SENTENCES = regex.compile(r"(?<=\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*)\s+")
_OF_THE_SPEAKER = regex.compile("speaker|participant", regex.IGNORECASE)


def respell(sentence: EditedSentence, word: EditedWord, form: str) -> None:
    if not (form := typed(form)):
        raise Refusal("A word cannot be empty.")
    word.respell(form)
    sentence.update(text=sentence.written())


def split_word(
    sentence: EditedSentence, word: EditedWord, parts: str, multiword: bool
) -> str | None:
    """Each part gets its morphemes. That with the stem, or else the longest, keeps the labels.

    The others are guessed to depend on it.
    """
    forms = typed(parts).split()
    if len(forms) < 2:
        raise Refusal("Type a space where the word is to be split.")
    whole, analysis = word.form, given_part(word.morphemes)
    pieces = divided_analysis(analysis, forms, _TIE)
    kept = forms.index(max(forms, key=len))
    if any(pieces) and (stem := stem_of(analysis)):
        kept = [at for at, own in enumerate(pieces) for _ in own][analysis.index(stem)]
    if multiword and not word.token:
        word.token = _multiword_token(whole)
        _move_spacing(word, word.token)
    words = [word if at == kept else _part_of(word, at, form) for at, form in enumerate(forms)]
    word.respell(forms[kept])
    if any(pieces):
        repeats_glosses = word.gloss == plain_line(analysis)
        for part, piece in zip(words, pieces, strict=True):
            part.morphemes = piece
            if repeats_glosses:
                part.give("gloss", plain_line(piece))
    if not word.token:
        _move_spacing(word, words[-1])
        for part in words[:-1]:
            part.spacing = " " * (f"{part.form} " in whole)
    at = sentence.words.index(word)
    sentence.words[at : at + 1] = words
    _finish(sentence)
    if analysis and not any(pieces):
        return f"Its morphemes do not divide there, so they all stay with “{word.form}”."
    return None


def _part_of(word: EditedWord, number: int, form: str) -> EditedWord:
    part = EditedWord(f"new {number}", form, token=word.token, confidence={"upos": 0, "head": 0})
    part.guess("upos", word.upos)
    if word.head != BLANK:
        part.guess("head", word.id)
        part.guess("deprel", "dep")
    return part


def merge_words(sentence: EditedSentence, first: EditedWord) -> None:
    """Merge a word with the next. The one nearer the root keeps its labels."""
    second = _next_word(sentence, first)
    if first.token is not second.token:
        raise Refusal("Only one of the two words is in this multiword token. Ungroup it first.")
    kept, gone = sorted((first, second), key=lambda word: len(sentence.ancestors(word)))
    if kept.everywhere or not kept.is_tagged:
        for column in () if gone.everywhere else filter(lambda c: not gone.is_open(c), TAGS):
            kept.give(column, getattr(gone, column))
    for column in "lemma", "feats":
        if kept.is_open(column) and not gone.is_open(column):
            kept.give(column, getattr(gone, column))
    _merge_analyses(kept, first, second)
    keys = {note.partition("=")[0] for note in kept.notes}
    kept.notes += tuple(note for note in gone.notes if note.partition("=")[0] not in keys)
    kept.form = first.form + " " * bool(first.spacing and not first.token) + second.form
    kept.guessed.discard("form")
    kept.empty_nodes = first.empty_nodes + second.empty_nodes
    _move_spacing(second, kept)
    sentence.words.remove(gone)
    if (token := kept.token) and sum(word.token is token for word in sentence.words) == 1:
        kept.form, kept.token = token.form, None
        _move_spacing(token, kept)
    _finish(sentence, {gone.id: kept.id})


def _merge_analyses(kept: EditedWord, first: EditedWord, second: EditedWord) -> None:
    """Only a person's, since a guess that was joined to theirs would become theirs."""
    glosses = [word.gloss for word in (first, second) if not word.is_open("gloss")]
    kept.give("gloss", "-".join(glosses) or BLANK)
    kept.morphemes = joined_analysis([(w.form, given_part(w.morphemes)) for w in (first, second)])


def cut_like(sentence: EditedSentence, other: EditedSentence, kept: Set[EditedWord]) -> None:
    """Take the words of another cut of its text, except in a stretch with one that is `kept`."""
    own, new = _token_ends(sentence), _token_ends(other)
    cuts = [(0, 0), *((own[end], new[end]) for end in own if end in new)]
    if max(own) != max(new):  # they are not spelled alike
        cuts[1:] = [(len(sentence.words), len(other.words))]
    words = list[EditedWord]()
    for (start, first), (end, last) in pairwise(cuts):
        stretch = sentence.words[start:end]
        words += other.words[first:last] if kept.isdisjoint(stretch) else stretch
    if [word.form for word in words] != [word.form for word in sentence.words]:
        for number, word in enumerate(words, 1):
            word.id = str(number)
        sentence.words, sentence.header = words, sentence.header.with_notes_first()


def _token_ends(sentence: EditedSentence) -> dict[int, int]:
    """By the letters up to the end of each token, the words up to there."""
    letters, ends = 0, {}
    for token, words in sentence.tokens():
        letters += len("".join(compose(token.form).split()))
        ends[letters] = int(words[-1].id)
    return ends


def group(sentence: EditedSentence, first: EditedWord) -> None:
    """Make one multiword token of a word's token and the next one."""
    tokens = list(sentence.tokens())
    at = next(at for at, (_, words) in enumerate(tokens) if first in words)
    left, words = tokens[at]
    _next_word(sentence, words[-1])
    right, more_words = tokens[at + 1]
    token = _multiword_token(left.form + " " * bool(left.spacing) + right.form)
    _move_spacing(right, token)
    left.spacing = " "
    for word in words + more_words:
        word.token = token


def _multiword_token(form: str) -> EditedWord:
    if " " in form:
        raise Refusal(f"A multiword token is written as one, and “{form}” has a space.")
    return EditedWord("", form)


def ungroup(sentence: EditedSentence, word: EditedWord) -> None:
    if not (token := word.token):
        raise Refusal("This word is in no multiword token.")
    words = [other for other in sentence.words if other.token is token]
    if "".join(other.form for other in words) != token.form:
        raise Refusal(f"These words do not spell “{token.form}”. Merge them to get it back.")
    for other in words:
        other.token = None
        other.spacing = ""
    _move_spacing(token, words[-1])


def split_sentence(
    sentence: EditedSentence, word: EditedWord, taken_ids: Container[str]
) -> EditedSentence:
    """Cut off and return the part that starts with this word. The first keeps most notes."""
    if (at := sentence.words.index(word)) == 0:
        raise Refusal("Choose the word that is to start the new sentence.")
    if word.token and word.token is sentence.words[at - 1].token:
        raise Refusal("A sentence cannot end inside a multiword token.")
    names = (f"{sentence.header.id or 's'}.{number}" for number in count(2))
    header = Header(next(n for n in names if n not in taken_ids), speaker=sentence.header.speaker)
    shared = tuple(
        note
        for note in sentence.header.notes
        if note.key in (JUDGEMENT, AS_READ) or _OF_THE_SPEAKER.search(note.key)
    )
    first, second = _divided_translations(sentence, at)
    header = header._replace(notes=shared, translations=second, after=sentence.header.after)
    rest = EditedSentence(header, sentence.words[at:])
    sentence.update(after="", translations=first)
    above = {other: sentence.ancestors(other) for other in sentence.words}
    below = Counter(chain.from_iterable(above.values()))
    del sentence.words[at:]
    for part in sentence, rest:
        inside = {BLANK, *(other.id for other in part.words)}
        tops = [other for other in part.words if other.head not in inside]
        _join_roots(sorted(tops, key=lambda w: (_is_mark(w), len(above[w]), -below[w])))
        _finish(part)
    return rest


def _divided_translations(sentence: EditedSentence, at: int) -> tuple[_Translations, _Translations]:
    """One with as many sentences as the original is cut in the same place. Others go to both."""
    words = [word.form for word in sentence.words]
    before, after = (
        sum(map(_ends_sentence, own, own[1:])) for own in (words[: at + 1], words[at:])
    )
    first, second = [], []
    for language, text in sentence.header.translations:
        pieces = _BETWEEN_SENTENCES.split(text)
        fits = _ends_sentence(*words[at - 1 : at + 1]) and len(pieces) == before + after + 1
        first.append((language, " ".join(pieces[:before]) if fits else text))
        second.append((language, " ".join(pieces[before:]) if fits else text))
    return (*first,), (*second,)


def _ends_sentence(word: str, following: str) -> bool:
    return bool(_STOP.fullmatch(word) and not _STOP.fullmatch(following))


def _is_mark(word: EditedWord) -> bool:
    return word.upos == "PUNCT" or not any(map(str.isalnum, word.form))


def join_sentences(sentence: EditedSentence, following: EditedSentence) -> None:
    """The second root is guessed to depend on the first."""
    sentence.header = joined(sentence.header, following.header)
    _renumber(following, {id: f"next {id}" for id in _ids(following)})
    sentence.words[-1].empty_nodes += following.empty_nodes
    sentence.words += following.words
    if len(sentence.words) > limits.SENTENCE_WORDS:
        raise Refusal(f"A sentence cannot have over {limits.SENTENCE_WORDS:,} words.")
    _join_roots([word for word in sentence.words if word.head == ROOT], "parataxis")
    _finish(sentence)


def _join_roots(tops: list[EditedWord], relation: str | None = None) -> None:
    """Make the first of some words the root, and attach the others to it."""
    for word in tops:
        if word is not tops[0]:
            word.guess("head", tops[0].id)
            word.guess("deprel", relation or ("dep" if word.deprel == "root" else word.deprel))
            word.confidence["head"] = 0.0
        elif word.head != ROOT:
            word.guess("head", ROOT)
            word.guess("deprel", "root")


def _next_word(sentence: EditedSentence, word: EditedWord) -> EditedWord:
    if word is sentence.words[-1]:
        raise Refusal("No word follows this one in the sentence.")
    return sentence.words[sentence.words.index(word) + 1]


def _move_spacing(source: EditedWord, target: EditedWord) -> None:
    source.spacing, target.spacing = " ", source.spacing


def _ids(sentence: EditedSentence) -> list[str]:
    return [word.id for word in sentence.words] + [n.id for n in chain(*sentence.node_lists())]


def _finish(sentence: EditedSentence, merged: Mapping[str, str] | None = None) -> None:
    """Number the words anew. With other words than were checked, it is no longer checked."""
    ids = {node.id: f"0.{k}" for k, node in enumerate(sentence.empty_nodes, 1)}
    for number, word in enumerate(sentence.words, 1):
        ids[word.id] = str(number)
        ids |= {node.id: f"{number}.{k}" for k, node in enumerate(word.empty_nodes, 1)}
    _renumber(sentence, ids | {gone: ids[kept] for gone, kept in (merged or {}).items()})
    sentence.header = sentence.header.with_notes_first()
    sentence.update(text=sentence.written(), checked=False)


def _renumber(sentence: EditedSentence, ids: Mapping[str, str]) -> None:
    """Change the ids, and all that points to them. An enhanced arc from elsewhere is dropped."""
    ids = {**ids, ROOT: ROOT}

    def deps(cell: str, own: str) -> str:
        arcs = enhanced.arcs_in(cell)
        return enhanced.cell_of(
            [(ids[head], name) for head, name in arcs if ids.get(head, own) != own]
        )

    for word in sentence.words:
        word.id, word.head = ids[word.id], ids.get(word.head, BLANK)
        word.deps = deps(word.deps, word.id)
        if "head" in word.drafted:
            word.drafted["head"] = ids.get(word.drafted["head"], BLANK)
    for nodes in sentence.node_lists():
        nodes[:] = [EmptyNode(ids[id], deps(arcs, ids[id]), cells) for id, arcs, cells in nodes]
