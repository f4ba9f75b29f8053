"""How the glosser would analyse the analysed words, if it had not seen their own analyses."""

import numpy as np

from bluejay.components.glossing.analyser import BLOCK, MOST_TAUGHT, PRIOR, HeldOut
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
from bluejay.threads import map_blocks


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
    choices = ranking.choices(held_out.context(random)[1], glosses)
    outcomes = map_blocks(lambda a, b: rankers.sentences(choices(np.arange(a, b))), size, BLOCK)
    bare = provenance.blanked(ranking.questions.text, ANALYSES, np.ones(size, bool))
    answers = Answers(bare, gathered.examples, Wording(knowledge.inventory), 1)
    answers.add(np.arange(size), ranking, np.concatenate(outcomes), glosses)
    known = (gathered.example >= 0) & (gathered.examples.source[gathered.example] != UNGLOSSED)
    words = np.flatnonzero(given.by_word(given.any_word(known))).tolist()
    found = zip(words, answers.analysed.alternatives, strict=True)
    return {word: best[0] for word, best in found if best and known[word]}
