"""What the workbench's edits do to the analyses that `gloss` guessed."""

import numpy as np
import pytest

from bluejay import read
from bluejay.data import provenance
from bluejay.data.layered_text import ANALYSES

pytestmark = pytest.mark.quick

OWN = "Gloss=went|MGloss=PST-go|MSeg=ka-lota"
GUESS = (
    "Gloss=hens|MGloss=hen-PL|MSeg=sanu-ni|GlossGuess=hens|MSegGuess=sanu-ni|MGlossGuess=hen-PL|"
    "MSegConfidence=0.90|MGlossConfidence=0.40|GlossConfidence=0.30"
)
WORDS = ("kalota", OWN), ("sanuni", GUESS), ("sanuni", GUESS)
DRAFT = "".join(f"{at}\t{w}\t_\t_\t_\t_\t_\t_\t_\t{m}\n" for at, (w, m) in enumerate(WORDS, 1))


@pytest.fixture
def after(start):
    def edit(*arguments):
        bench = start(DRAFT + "\n", "draft.conllu")
        bench.guess()
        bench.edit(1, *arguments)
        (path := bench.path.with_name("export.conllu")).write_bytes(bench.export("all"))
        return read(path)

    return edit


def own(corpus):
    return provenance.without_guesses(corpus, ANALYSES)


@pytest.mark.parametrize("edit", [("tag", 1, "VERB"), ("check",), ("break", 1)])
def test_guesses_keep_their_confidences(after, edit):
    corpus = after(*edit)
    assert provenance.analysis_confidence(corpus)[1:].tolist() == [0.3, 0.3]
    assert own(corpus).glosses.tolist() == ["went", "_", "_"]


def test_a_guess_that_is_merged_with_a_persons_analysis_does_not_become_theirs(after):
    merged = own(after("merge", 0))
    assert merged.gloss[0] == "went"
    assert [m[:2] for m in merged.morphemes[0]] == [("ka", "PST"), ("lota", "go"), ("sanuni", "_")]


@pytest.mark.parametrize("edit", [("respell", 1, "peku"), ("split", 1, "sanu ni"), ("merge", 1)])
def test_the_guess_for_a_word_that_is_gone_goes_too(after, edit):
    corpus = after(*edit)
    assert corpus.glosses.tolist()[:2] == ["went", "_"] and not corpus.morphemes[1]
    assert np.isnan(provenance.analysis_confidence(corpus)[1])
