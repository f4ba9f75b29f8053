import numpy as np

from bluejay.components.word_types.clauses import clause_traits
from bluejay.components.word_types.profile import Profile
from bluejay.data.text import Text


def test_an_ending_that_comes_once_a_clause_is_told_from_one_that_crowds():
    random = np.random.default_rng(0)

    def clause():
        nouns = [f"{random.choice(list('bcdf'))}o" for _ in range(random.choice([0, 4]))]
        return [*nouns, "ki", f"{random.choice(list('glmn'))}a"]

    profile = Profile.of(Text.of([*clause(), ",", *clause(), "."] for _ in range(200)))
    by_word = dict(zip(profile.text.vocabulary, clause_traits(profile), strict=True))
    length, place, sharing, meeting = 0, 1, 7, 8
    verb, noun = by_word["ga"], by_word["bo"]
    assert verb[place] > by_word["ki"][place] > noun[place]
    assert noun[length] - verb[length] > 0.4
    assert (noun - verb)[[sharing, meeting]].min() > 3


def test_a_text_of_marks_alone_has_finite_traits():
    traits = clause_traits(Profile.of(Text.of([["."], ["!", "?"]])))
    assert traits.shape == (3, 39) and np.isfinite(traits).all()
