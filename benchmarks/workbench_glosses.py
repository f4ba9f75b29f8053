"""The part `glosses` of benchmarks/workbench.py."""

import operator
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

import bluejay
from benchmarks.workbench_client import Json, Session
from benchmarks.workbench_timing import Times, first_words, on_screen, place_of, undo
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.layered_text import ANALYSES, TAGS
from bluejay.data.morphemes import CELLS, Analysis, stem_of
from bluejay.pipeline.editing.analysing import WORD_GLOSS, WordAnalysis
from bluejay.workbench.interlinear import analysis_data

SECONDS_A_WORD = 1.5
MADE_UP = "zebra"


def glosses(folder: Path, corpus: list[Path], words: int, rounds: int) -> None:
    """How soon new analyses follow a glossed word. The first half of the text comes analysed."""
    gold, times = first_words(Corpus.join([*map(bluejay.read, corpus)]), words), Times()
    print(gold)
    half = len(gold) // 2
    hidden = np.arange(len(gold.form)) >= gold.offsets[half]
    given = provenance.blanked(gold, (*ANALYSES, *TAGS, "lemma"), hidden)
    bluejay.write(given, text := folder / "text.conllu")
    with times.opening(text, lambda own: own.call("gloss_page", number=half + 1)) as session:
        with times.of("all first guesses, after those"):
            session.wait()
        gloss_on(session, times, gold, half, 3 * rounds)
        for pair in islice(pairs(gold, half, of_one_word=True), rounds):
            gloss_a_stem(session, times, gold, pair, "a new analysis, for another use")
        for pair in islice(pairs(gold, half, of_one_word=False), rounds):
            gloss_a_stem(session, times, gold, pair, "a new stem, in another word")
        with times.of("all guesses, after the last edit"):
            session.wait()


def on_page(page: Json, number: int) -> Json:
    return next(sentence for sentence in page["sentences"] if sentence["number"] == number)


def save(session: Session, sentence: Json, index: int, analysis: Analysis) -> None:
    words = [(index, analysis_data(WordAnalysis(analysis)))]
    session.call("gloss_save", id=sentence["id"], words=words, accepted=[*CELLS, WORD_GLOSS])


def gloss_on(session: Session, times: Times, gold: Corpus, start: int, count: int) -> None:
    """Word by word at a person's pace, so that whole rounds run meanwhile."""
    analysed = np.flatnonzero(gold.morphemes.test(bool))
    for token in analysed[analysed >= gold.offsets[start]][:count].tolist():
        (number, index), begun = place_of(gold, token), time.perf_counter()
        look = partial(session.call, "gloss_page", number=number)
        sentence, right = on_page(look(), number), gold.morphemes[token]
        guess = map(
            operator.itemgetter("form", "gloss"), sentence["words"][index]["analysis"]["morphemes"]
        )
        name = f"{'an accepted' if [*guess] == [m[:2] for m in right] else 'a corrected'} analysis"
        times.until_on_screen(session, name, partial(save, session, sentence, index, right), look)
        time.sleep(max(begun + SECONDS_A_WORD - time.perf_counter(), 0))


def pairs(gold: Corpus, start: int, of_one_word: bool) -> Iterator[list[int]]:
    """Two later tokens, of one word or of two, which spell out a stem that is not yet glossed."""
    stems = gold.morphemes.map(lambda analysis: (stem := stem_of(analysis)) and stem.form).tolist()
    first = gold.offsets[start + 50]
    known, tokens = set(stems[:first]), defaultdict[str, list[int]](list)
    for token, stem in enumerate(stems[first:], first):
        if stem not in known and stem in gold.form[token].lower():
            tokens[stem].append(token)
    for own in tokens.values():
        forms = {gold.form[token].lower() for token in own[:2]}
        if own[1:] and (len(forms) == 1) == of_one_word:
            yield own[:2]


def gloss_a_stem(session: Session, times: Times, gold: Corpus, pair: list[int], name: str) -> None:
    """The gloss is made up, so the other token's guess can only have it from this edit."""
    (number, index), (other, at) = (place_of(gold, token) for token in pair)
    stem = stem_of(analysis := gold.morphemes[pair[0]])
    new = tuple(m._replace(gloss=MADE_UP) if m is stem else m for m in analysis)
    look = partial(session.call, "gloss_page", number=number, ahead=[other])
    with times.of("another page, with its alternatives"):
        sentence = on_page(look(), number)
        on_screen(session)

    def has_it(page: Json) -> bool:
        guess = session.call("sentence", number=other)["words"][at]["morphemeGlosses"]
        look()
        return MADE_UP in guess

    times.until_on_screen(session, name, partial(save, session, sentence, index, new), look, has_it)
    back = partial(undo, session)
    times.until_on_screen(session, "undoing either", back, look, lambda page: not has_it(page))
