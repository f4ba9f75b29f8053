"""What only a whole file shows: whether its hyphens are spelling, and whose its cells are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bluejay.data import leipzig
from bluejay.data.matching import UNLIKE, letters, likeness, share_a_script
from bluejay.io.interlinear.lines import cells_under
from bluejay.io.interlinear.phrase import AnalysedWord, Morph, Phrase, is_filled

_STAR = re.compile(r"\(?(\?{0,2}\*{1,2}\?{0,2})(?=[^*]*$)")
_DOUBT = re.compile(r"(\?{1,3}|[#%])(?=\w|$)")
_NEVER_SPELLED = re.compile(r"\w=\w|[<‹⟨]\w+[>›⟩]\w|[-=][Ø∅](?!\w)|^[Ø∅][-=]")
_CONSTITUENT = re.compile(r"^\[+(?=[^\]]*$)|(?:\]+_?[A-Z]*)+(?=\W*$)")


def take_judgements(phrases: Sequence[Phrase], are_examples: bool) -> None:
    """Move the star of an unacceptable sentence from its words to its judgement.

    Among examples, an opening `?`, `#` or `%` counts too, unless it is used as a letter.
    """
    forms = [word.form for phrase in phrases for word in phrase.words]
    if 5 * sum(form.startswith("*") for form in forms) > 4 * len(forms) > 8:
        return  # reconstructed forms
    inner = (" ".join(word.form for word in own.words).lstrip("?#%") for own in phrases)
    as_letters = set(re.findall(r"[?#%](?=\w)", "\n".join(inner)))
    for phrase in phrases:
        for at, word in enumerate(phrase.words):
            found = _STAR.match(word.form)
            if are_examples and not at and not found:
                found = None if word.form[0] in as_letters else _DOUBT.match(word.form)
                found = found or _STAR.match(word.line("form"))
            rest = found.string[found.end() :] if found else ""
            if found and (letters(rest) or (not at and not rest and phrase.words[1:])):
                _unmark(word, found[1])
                if rest[:1] != "(":  # `*(ka)` is a word that cannot be left out
                    phrase.judgement = phrase.judgement or found[1]
        phrase.words = [word for word in phrase.words if word.form]


def _unmark(word: AnalysedWord, mark: str) -> None:
    word.form = word.form.replace(mark, "", 1)
    for morpheme in word.morphemes[:1]:
        morpheme.form = morpheme.form.removeprefix(mark)


def take_notation(phrases: Sequence[Phrase]) -> None:
    """Where words are typed with their breaks as a rule, as in `toba-k`, they lose the marks."""
    words = [word for phrase in phrases for word in phrase.words]
    sizes = [(word, size) for word in words if (size := _morpheme_count(word)) > 1]
    broken = {word for word, size in sizes if leipzig.pieces(word.form) == size}
    sure = {word for word in broken if _NEVER_SPELLED.search(word.form)}
    # Doubled words and a few others may be spelled with hyphens. A line of morphemes suggests so.
    fewest, share = (3, 0.9) if any(word.morphemes for word in broken) and not sure else (1, 0.8)
    telling = {w.form for w in broken if len(set(w.form.lower().split("-"))) > 1 or w in sure}
    is_rule = len(telling) >= fewest and len(broken) >= share * len(sizes)
    for phrase in phrases:
        typed = " ".join(word.form for word in phrase.words)
        for word in phrase.words:
            _without_brackets(word)
            if (is_rule or word in sure) and (bare := leipzig.unsegmented(word.form)) != word.form:
                is_glossed = is_filled(word.gloss or word.line("gloss"))
                if _morpheme_count(word) != 1 if leipzig.pieces(word.form) > 1 else is_glossed:
                    word.morphemes, word.form = word.morphemes or [Morph(word.form)], bare
                    phrase.text = phrase.text or typed


def _without_brackets(word: AnalysedWord) -> None:
    """Those around a phrase, as in `[nuli sena-k]RC`, belong to no one word."""

    def bare(cell: str) -> str:
        return cell if cell.count("[") == cell.count("]") else _CONSTITUENT.sub("", cell) or cell

    word.form, word.gloss = re.sub(r"(?<=\])_?[A-Z]+(?=\W*$)", "", word.form), bare(word.gloss)
    for morph in word.morphemes:
        morph.form, morph.gloss = bare(morph.form), bare(morph.gloss)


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
    if role == "tag" or word.line("gloss") == cell:
        setattr(word, role, "")


def part_clitics(phrases: Sequence[Phrase]) -> None:
    """Where `kelu na` has the one cell `kelu=na`, each word gets its part."""
    for phrase in phrases:
        for left, right in pairwise(phrase.words):
            if len(both := [*left.morphemes, *right.morphemes]) != 1 or "=" not in both[0].form:
                continue
            (cell,), spelled = both, [letters(left.form), letters(right.form)]
            texts = cell.form, cell.gloss, cell.tag, cell.lemma, cell.homograph
            lines = [text.split("=") for text in texts]
            if list(map(letters, lines[0])) == spelled and all(
                len(c) == 2 or c == [""] for c in lines
            ):
                for side, word in enumerate((left, right)):
                    form, gloss, tag, *entry = (own[side] if own[1:] else "" for own in lines)
                    word.morphemes = [Morph(form, gloss, tag, None, *entry)]
                    word.gloss = "" if word.gloss == cell.gloss else word.gloss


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
    rare = (p for p, count in counts.items() if count == 1 and p not in alike and len(p[1]) > 3)
    # A short word may be all that is left of a long morpheme.
    odd = {p for p in rare if share_a_script(*p) and (len(p[0]) > 3 or not likeness(*p))}
    for phrase, row in zip(phrases, rows, strict=True):
        for at, pair in enumerate(row):
            if pair in odd and (pair[1] in known or len(odd & {*row[max(at - 1, 0) : at + 2]}) > 1):
                word = phrase.words[at]
                phrase.unplaced += cells_under(word)
                word.morphemes, word.gloss, word.tag, word.lemma = (), "", "", ""


def _spelled(word: AnalysedWord) -> str:
    return "".join(letters(morpheme.form) for morpheme in word.morphemes)
