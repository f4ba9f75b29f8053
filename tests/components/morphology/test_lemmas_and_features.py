import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import bluejay
from bluejay.components.features.component import FeatureGuesser
from bluejay.components.lemmas.lemmatizer import Lemmatizer
from bluejay.components.morphology.edits import edits_between
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.lexicon import Lexicon
from bluejay.io.model_file import read_record, write_record
from bluejay.pipeline.model import annotate
from tests.components.lessons import lesson
from tests.language import with_misc, without

pytestmark = pytest.mark.quick

STEMS = ["".join(letters) for letters in product("bdklmnprst", "aeiou", "bdklmnprst")]
NOUNS = {"a": "Case=Nom|Number=Sing", "um": "Case=Acc|Number=Sing", "ai": "Case=Nom|Number=Plur"}


def corpus_of(*sentences):
    """Each word is `form lemma upos feats misc`, and may stop early."""
    rows = [[*word.split(), *"_____"][:5] for sentence in sentences for word in sentence]
    corpus = bluejay.Corpus.from_sentences(sentences)
    fields = "form", "lemma", "upos", "feats"
    corpus = replace(corpus, **{f: Column.of([r[at] for r in rows]) for at, f in enumerate(fields)})
    return with_misc(corpus, [row[4] for row in rows])


def sentences(count, seed):
    """Nouns with suffixes, verbs with a circumfix, and a particle that decides their mood."""
    rng = random.Random(seed)
    for _ in range(count):
        noun, verb = rng.sample(STEMS, 2)
        ending, (particle, mood) = rng.choice([*NOUNS]), rng.choice([("ka", "Ind"), ("se", "Sub")])
        yield [
            f"{noun.title()}{ending} {noun}a NOUN {NOUNS[ending]}",
            f"{particle} {particle} PART",
            f"ge{verb}t {verb}en VERB Mood={mood}",
        ]


def learn(corpus, lexicon=None):
    learned = (kind.learn(lesson(corpus, lexicon)) for kind in (Lemmatizer, FeatureGuesser))
    return [component for component in learned if component]


def predict(model, corpus):
    found = annotate(model, without(corpus, "lemma", "feats"), {"lemma", "feats"})
    return {layer: found.layer(layer) for component in model for layer in component.writes}


def guess(model, *words):
    return {layer: cells.tolist() for layer, cells in predict(model, corpus_of(words)).items()}


def plurals(count):
    return [f"{stem}s _ NOUN Number=Plur" for stem in STEMS[:count]]


@pytest.fixture(scope="module")
def model():
    return learn(corpus_of(*sentences(40, 0)))


def test_new_words_get_their_lemmas_and_features(model):
    gold = corpus_of(*sentences(50, 1))
    found = predict(model, gold)
    assert found["lemma"].equals(gold.lemma).mean() > 0.97
    assert found["feats"].equals(gold.feats).mean() > 0.97


@pytest.mark.parametrize(
    ("word", "lemma", "expected"),
    [
        ("gesagt", "sagen", ((2, ""), (1, "en"))),
        ("walk", "walk", ((0, ""), (0, ""))),
        ("kuona", "-ona", ((2, "-"), (0, ""))),
        ("went", "go", None),
    ],
)
def test_edits(word, lemma, expected):
    assert edits_between(word, lemma) == expected


def test_a_column_without_examples_is_not_guessed():
    assert learn(corpus_of(["dogs _ NOUN"])) == []
    assert guess(
        learn(corpus_of(["dogs dog NOUN", "hens hen NOUN", "pigs pig NOUN"])),
        "cats _ NOUN",
        "it _ PRON",
    ) == {"lemma": ["cat", "it"]}
    assert guess(learn(corpus_of(plurals(3))), "cats _ NOUN", "it _ PRON") == {
        "feats": ["Number=Plur", "_"]
    }


def test_a_known_form_is_told_apart_by_its_tag_and_gloss():
    model = learn(
        corpus_of(["saw see VERB _ Gloss=see.PST", "saw saw VERB _ Gloss=cut", "saw saw NOUN"])
    )
    asked = "Saw _ VERB _ Gloss=see.PST", "saw _ VERB _ Gloss=cut", "saw _ NOUN"
    assert guess(model, *asked)["lemma"] == ["see", "saw", "saw"]


def test_a_gloss_finds_a_suppletive_lemma_and_its_features():
    given = [
        [f"{form} {stem} VERB Tense={tense} Gloss={stem}.{tense.upper()}"]
        for stem, other in zip(STEMS[:250:20], STEMS[253::20], strict=True)
        for form, tense in ((stem, "Pres"), (other, "Past"))
    ]
    model = learn(corpus_of(*given, ["gehe gehen VERB Tense=Pres Gloss=go.PRES"]))
    assert guess(model, "xyz _ VERB _ Gloss=go.PAST") == {
        "lemma": ["gehen"],
        "feats": ["Tense=Past"],
    }


@pytest.mark.parametrize("ending", "ao")
def test_the_text_or_the_lexicon_settles_which_rule_applies(ending):
    given = [f"{stem}i {stem}{'ao'[at % 2]} NOUN" for at, stem in enumerate(STEMS[:200:7])]
    listed = learn(corpus_of(given), Lexicon({f"wuz{ending}": ("NOUN",)}))
    assert guess(listed, "wuzi _ NOUN")["lemma"] == [f"wuz{ending}"]
    seen = learn(corpus_of(given, [f"wuz{ending}", *(word.split()[1] for word in given)]))
    assert guess(seen, "wuzi _ NOUN")["lemma"] == [f"wuz{ending}"]


def test_capitals_and_stress_marks_follow_the_examples():
    given = ["Annas Anna PROPN", "Do\u0301gs dog NOUN", "ca\u0301ts cat NOUN", "Bens Ben PROPN"]
    found = guess(learn(corpus_of(given)), "McCoys _ PROPN", "He\u0301ns _ NOUN")
    assert found["lemma"] == ["McCoy", "hen"]


def test_which_blanks_mean_no_features():
    done = [*plurals(10), "one _ NOUN Number=Sing", "rice _ NOUN"]
    assert guess(learn(corpus_of(done)), "rice _ NOUN")["feats"] == ["_"]
    unfinished = corpus_of([*done, "and"])
    assert guess(learn(unfinished), "rice _ NOUN")["feats"] == ["Number=Plur"]
    assert guess(learn(provenance.with_checked(unfinished, [0])), "rice _ NOUN")["feats"] == ["_"]
    rice = unfinished.form.test("rice".__eq__)
    emptied = provenance.with_given(unfinished, "feats", rice, Column.filled(len(rice)))
    assert guess(learn(provenance.without_guesses(emptied)), "rice _ NOUN")["feats"] == ["_"]


@pytest.mark.parametrize("tagged", [False, True])
def test_a_lone_feature_goes_only_to_its_word(tagged):
    others = [[f"{stem} _ {'NOUN' if tagged else '_'}", "ka"] for stem in STEMS[:20]]
    model = learn(corpus_of(["herons _ NOUN Animacy=Anim"], *others))
    assert guess(model, "Herons _ NOUN", "stones _ NOUN")["feats"] == ["Animacy=Anim", "_"]


def test_features_of_a_few_picked_words_go_only_to_those():
    model = learn(corpus_of([*plurals(4), "and"]))
    assert guess(model, "babs _ NOUN", "rice _ NOUN")["feats"] == ["Number=Plur", "_"]


def test_sentences_that_were_only_tagged_do_not_teach_blanks():
    tagged = [[" ".join(word.split()[:3]) for word in words] for words in sentences(200, 2)]
    found = guess(learn(corpus_of(*sentences(20, 0), *tagged)), "wuzum _ NOUN", "ka _ PART")
    assert found["feats"] == [NOUNS["um"], "_"]


def test_odd_words_and_no_words(model):
    odd = ["_", "\u0301", "İ", "a b", "ge t", "1 000", "ß" * 200]
    corpus = bluejay.Corpus.from_sentences([odd])
    for tag in "NOUN", "VERB", "SYM":
        lemmas = predict(model, replace(corpus, upos=Column.filled(len(odd), tag)))["lemma"]
        assert all(lemma and lemma == lemma.strip() for lemma in lemmas)
    assert guess(model) == {"lemma": [], "feats": []}


def test_features_are_written_in_order():
    model = learn(corpus_of(["one _ NUM NumType=Card|Number=Sing|Case=Nom"]))
    assert guess(model, "one _ NUM")["feats"] == ["Case=Nom|Number=Sing|NumType=Card"]


def test_a_saved_model_has_the_same_bytes_and_guesses(model, tmp_path):
    paths, restored = (tmp_path / "first", tmp_path / "second"), []
    for components in zip(model, learn(corpus_of(*sentences(40, 0))), strict=True):
        for component, path in zip(components, paths, strict=True):
            write_record(component.record(), path)
        assert paths[0].read_bytes() == paths[1].read_bytes()
        restored.append(read_record(paths[0], component.restore))
    words = next(sentences(1, 5))
    assert guess(restored, *words) == guess(model, *words)


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("feats", "cues", ["one"]),
        ("feats", "bundles", [[99, "A=B"]]),
        ("lemma", "examples", [["a", "NOUN", "", "a", 1]]),
        ("lemma", "weights", {}),
    ],
)
def test_a_damaged_model_is_refused(model, tmp_path, part, field, value):
    component = model[part == "feats"]
    record = component.record()
    record.parts.get("classifier", record).fields[field] = value
    write_record(record, tmp_path / "model")
    with pytest.raises(bluejay.InputError, match="damaged"):
        read_record(tmp_path / "model", component.restore)


def test_accuracy_on_a_real_treebank(shared):
    gold = bluejay.read(shared / "data" / "prior" / "azz.conllu.gz")
    gold = gold.take(np.random.default_rng(0).permutation(len(gold)))
    rest = without(gold.take(range(100, len(gold))), "lemma", "feats")
    text = bluejay.Corpus.join([gold.take(range(100)), rest])
    found, new = predict(learn(text), text), slice(gold.offsets[100], None)
    assert found["lemma"].equals(gold.lemma)[new].mean() > 0.85
    assert found["feats"].equals(gold.feats)[new].mean() > 0.87
