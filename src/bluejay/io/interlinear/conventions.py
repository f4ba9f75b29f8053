"""What only a whole file shows: whether its hyphens are spelling, and whose its cells are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bluejay.data import leipzig
from bluejay.data.matching import UNLIKE, letters, likeness
from bluejay.io.interlinear.lines import cells_under
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, is_filled

_STAR = re.compile(r"(\(?)(\?{0,2}\*{1,2}\?{0,2})(?=[^*]*$)")
_DOUBT = re.compile(r"()(\?{1,3}|[#%])(?=\w)")


def take_judgements(phrases: Sequence[Phrase], are_examples: bool) -> None:
    """Move the star of an unacceptable sentence from its words to its judgement.

    Among examples, `?`, `#` and `%` count too, unless they also start words inside a sentence.
    """
    forms = [word.form for phrase in phrases for word in phrase.words]
    if 5 * sum(form.startswith("*") for form in forms) > 4 * len(forms) > 8:
        return  # reconstructed forms
    inner = {word.form[0] for phrase in phrases for word in phrase.words[1:] if word.form[1:]}
    for phrase in phrases:
        for at, word in enumerate(phrase.words):
            may_doubt = are_examples and not at and word.form[0] not in inner
            if found := _STAR.match(word.form) or (may_doubt and _DOUBT.match(word.form)):
                rest = word.form[found.end() :]
                if letters(rest) or (not at and not rest and phrase.words[1:]):
                    _unmark(word, found[2])
                    phrase.judgement = phrase.judgement or found[2]
        phrase.words = [word for word in phrase.words if word.form]


def _unmark(word: AnalysedWord, mark: str) -> None:
    word.form = word.form.replace(mark, "", 1)
    for morpheme in word.morphemes[:1]:
        morpheme.form = morpheme.form.removeprefix(mark)


def take_notation(words: Sequence[AnalysedWord]) -> None:
    """Where words are typed with their breaks as a rule, as in `toba-k`, they lose the marks."""
    sizes = [(word, size) for word in words if (size := _morpheme_count(word)) > 1]
    broken = [word for word, size in sizes if leipzig.pieces(word.form) == size]
    # A few words may have hyphens in the spelling too, and a line of morphemes suggests that.
    fewest = 3 if any(word.morphemes for word in broken) else 1
    if len({word.form for word in broken}) < fewest or 5 * len(broken) < 4 * len(sizes):
        return
    for word in words:
        bare, size = leipzig.unsegmented(word.form), _morpheme_count(word)
        if bare != word.form and (size != 1 or leipzig.pieces(word.form) == 1):
            word.morphemes, word.form = word.morphemes or [Morph(word.form)], bare


def _morpheme_count(word: AnalysedWord) -> int:
    """By its morphemes, or else its gloss. 0 if it has neither."""
    cells = [m.form for m in word.morphemes] or [word.gloss] * is_filled(word.gloss)
    return sum(leipzig.pieces(cell) for cell in cells if cell.strip(leipzig.BOUNDARIES))


def hand_down(words: Sequence[AnalysedWord]) -> None:
    """Where `na-bit` has `1SG-want` or `pfx-v` as a rule, those are the cells of its morphemes."""
    for role in "gloss", "tag":
        having = [word for word in words if is_filled(getattr(word, role))]
        if role == "gloss" and any(m.gloss for word in having for m in word.morphemes):
            continue
        sizes = [
            (
                len(leipzig.cut(word.line("form") or word.form)),
                len(leipzig.cut(getattr(word, role))),
            )
            for word in having
        ]
        parallel = [pieces == cells for pieces, cells in sizes if pieces > 1]
        if 2 * sum(parallel) > len(parallel):
            for word, (pieces, cells) in zip(having, sizes, strict=True):
                _hand_down(word, role, pieces, cells)


def _hand_down(word: AnalysedWord, role: str, pieces: int, cells: int) -> None:
    cell = getattr(word, role)
    if role == "gloss" and (not word.morphemes or pieces != cells):
        return
    if role == "tag" and (cells == 1 < pieces or word.line("tag")):
        return
    if len(word.morphemes) == cells > 1:
        for morpheme, (_, own) in zip(word.morphemes, leipzig.cut(cell), strict=True):
            setattr(morpheme, role, own)
    else:
        whole = Morph(word.line("form") or word.form, word.line("gloss") or word.gloss)
        whole = replace(word.morphemes[0], gloss=whole.gloss) if len(word.morphemes) == 1 else whole
        setattr(whole, role, cell)
        word.morphemes = [whole]
    if role == "tag":
        word.tag = ""


def set_aside_stale(phrases: Sequence[Phrase]) -> None:
    """Take from a word the analysis of another that stood there before the text was changed.

    Suppletion looks the same, so the rest of the file or a second such word must bear it out.
    """
    rows = [[(letters(w.form), _spelled(w)) for w in phrase.words] for phrase in phrases]
    counts = Counter(pair for row in rows for pair in row if pair[1])
    alike = {pair for pair in counts if likeness(*pair) >= UNLIKE}
    if 2 * sum(map(counts.__getitem__, alike)) < counts.total():
        return  # the morphemes are in another orthography
    known = {analysis for _, analysis in alike}
    odd = {p for p, n in counts.items() if n == 1 and p not in alike and min(map(len, p)) > 3}
    for phrase, row in zip(phrases, rows, strict=True):
        for at, pair in enumerate(row):
            if pair in odd and (pair[1] in known or len(odd & {*row[max(at - 1, 0) : at + 2]}) > 1):
                word = phrase.words[at]
                phrase.unplaced += cells_under(word)
                word.morphemes, word.gloss, word.tag, word.lemma = (), "", "", ""


def _spelled(word: AnalysedWord) -> str:
    return "".join(letters(morpheme.form) for morpheme in word.morphemes)
