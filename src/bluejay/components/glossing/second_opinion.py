"""How the glosser would analyse the analysed words, if it had not seen their own analyses."""

import numpy as np

from bluejay.components.glossing.analyser import MOST_TAUGHT, PRIOR, HeldOut, outcomes_of
from bluejay.components.glossing.answers import Answers
from bluejay.components.glossing.examples import UNGLOSSED
from bluejay.components.glossing.gathering import gather
from bluejay.components.glossing.knowledge import Knowledge
from bluejay.components.glossing.ranking import Rankers
from bluejay.components.glossing.wording import Wording
from bluejay.data import provenance
from bluejay.data.layered_text import ANALYSES, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import Alternative
from bluejay.io.model_file import prior_part


def second_opinions(given: LayeredText, lexicon: Lexicon | None) -> dict[int, Alternative]:
    """By word, from the other folds. The rankers are the prior's, which saw none of the text."""
    assert len(given.form) <= MOST_TAUGHT
    gathered, random = gather(given, lexicon), np.random.default_rng(0)
    if not gathered.examples.listed:
        return {}
    rankers = prior_part(PRIOR, None, Rankers.restore)
    knowledge = Knowledge.learn(given, gathered, random)
    if (held_out := HeldOut.of(given, gathered, knowledge, rankers.words, random)) is None:
        return {}
    ranking, size = held_out.ranking, len(held_out.known)
    glosses = ranking.gloss_chances(rankers.stems)
    outcomes = outcomes_of(ranking, rankers.sentences, held_out.context(random)[1], glosses)
    bare = provenance.blanked(ranking.questions.text, ANALYSES, np.ones(size, bool))
    answers = Answers(bare, gathered.examples, Wording(knowledge.inventory), 1)
    answers.add(np.arange(size), ranking, outcomes, glosses)
    known = (gathered.example >= 0) & (gathered.examples.source[gathered.example] != UNGLOSSED)
    words = np.flatnonzero(given.by_word(given.any_word(known))).tolist()
    found = zip(words, answers.analysed.answers, strict=True)
    return {word: best[0].alternative for word, best in found if best and known[word]}
