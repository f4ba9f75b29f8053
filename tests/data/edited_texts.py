"""Random texts and edits to them, in which every word and label knows where it came from."""

from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

from bluejay.io.conll import parse_conllu
from bluejay.io.corpus import Corpus

LAYERS = ("xpos", "lemma", "gloss", "morpheme", "deprel")
_NUMBERS = count(1)


@dataclass(eq=False)
class Word:
    form: str
    origins: set = field(default_factory=lambda: {next(_NUMBERS)})
    labels: dict = field(default_factory=dict)
    """Each label is like `x17.18x205`: its word's origins, and then a number of its own."""
    guessed: bool = False
    head: "Word | None" = None

    def label(self, layer):
        self.labels[layer] = f"x{'.'.join(map(str, sorted(self.origins)))}x{next(_NUMBERS)}"


@dataclass(eq=False)
class Sentence:
    words: list
    translation: str = ""
    guid: int = field(default_factory=lambda: next(_NUMBERS))
    checked: bool = False


def new_form(random):
    return "".join(random.choice("ptkmnslrwgbd") + random.choice("aeiou") for _ in range(4))


def new_sentence(random, common):
    forms = [
        random.choice(common) if common and random.random() < 0.3 else new_form(random)
        for _ in range(random.randint(3, 9))
    ]
    return Sentence([Word(form) for form in [*forms, "."]])


def random_text(random, common=(), sentences=12):
    text = [new_sentence(random, common) for _ in range(sentences)]
    for _ in range(4 * sentences):
        label(random, text, common)
    for sentence in text[::2]:
        translate(random, [sentence], common)
    return text


def label(random, text, common):
    words = random.choice(text).words
    at, layer = random.randrange(len(words)), random.choice(LAYERS)
    if layer == "deprel":
        if not at:
            return
        words[at].head = random.choice(words[:at])
    words[at].label(layer)


def guess(random, text, common):
    random.choice(random.choice(text).words).guessed = True


def translate(random, text, common):
    random.choice(text).translation = f"x0x{next(_NUMBERS)}"


def check(random, text, common):
    sentence = random.choice(text)
    sentence.checked = True


def _place(random, text):
    sentence = random.choice(text)
    sentence.checked = False
    return sentence.words, random.randrange(len(sentence.words))


def respell(random, text, common):
    words, at = _place(random, text)
    if len(form := words[at].form) > 4:
        words[at].form = random.choice([form + "h", form[1:], form.replace("a", "á"), form.title()])


def insert_word(random, text, common):
    words, at = _place(random, text)
    words.insert(at, Word(new_form(random)))


def delete_word(random, text, common):
    words, at = _place(random, text)
    if len(words) > 3:
        del words[at]


def split_word(random, text, common):
    words, at = _place(random, text)
    if len(form := words[at].form) > 5:
        words[at].form = form[:-2]
        words.insert(at + 1, Word(form[-2:], set(words[at].origins)))


def join_words(random, text, common):
    words, at = _place(random, text)
    if at + 1 < len(words) and "." not in (words[at].form, words[at + 1].form):
        second = words.pop(at + 1)
        words[at].form += second.form
        words[at].origins |= second.origins


def split_sentence(random, text, common):
    at = random.randrange(len(text))
    if len(words := text[at].words) > 3:
        cut = random.randint(2, len(words) - 2)
        text[at].words, text[at].checked = words[:cut], False
        text.insert(at + 1, Sentence(words[cut:]))


def join_sentences(random, text, common):
    at = random.randrange(len(text) - 1)
    first, second = text[at], text.pop(at + 1)
    first.words, first.checked = first.words + second.words, False
    first.translation = f"{first.translation} {second.translation}".strip()


def insert_sentence(random, text, common):
    text.insert(random.randrange(len(text) + 1), new_sentence(random, common))


def delete_sentence(random, text, common):
    del text[random.randrange(len(text))]


def move_sentence(random, text, common):
    text.insert(random.randrange(len(text)), text.pop(random.randrange(len(text))))


LABELLING = [label] * 6 + [guess, translate, check]
REWORDING = [
    respell, insert_word, delete_word, split_word, join_words, split_sentence, join_sentences,
    insert_sentence, delete_sentence, move_sentence,
]  # fmt: skip


def edited(text, random, edits, common=()):
    text = deepcopy(text)
    for edit in edits:
        edit(random, text, common)
    return text


def labels_in(text):
    """Those that its file has."""
    found = {part for sentence in text for part in sentence.translation.split()}
    for sentence in text:
        for word in sentence.words:
            lost = {"deprel"} if word.head not in sentence.words else set()
            found |= {own for layer, own in word.labels.items() if layer not in lost}
    return found


def corpus_of(text, side, guids):
    """Each word's origins are in MISC, under the side's name. Its sentences are numbered anew."""
    lines = []
    for number, sentence in enumerate(text, 1):
        lines.append(f"# sent_id = {number}")
        lines += [f"# guid = g{sentence.guid}"] * guids
        lines += [f"# text_en = {sentence.translation}"] * bool(sentence.translation)
        lines += ["# checked = yes"] * sentence.checked
        for id, word in enumerate(sentence.words, 1):
            own = dict.fromkeys(LAYERS, "_") | word.labels
            misc = [f"{side}={'.'.join(map(str, sorted(word.origins)))}"] * bool(side)
            misc += [f"Gloss={own['gloss']}"] * ("gloss" in word.labels)
            misc += [f"MSeg={word.form}|MGloss={own['morpheme']}"] * ("morpheme" in word.labels)
            if word.guessed and "xpos" not in word.labels and not sentence.checked:
                own["xpos"], misc = "guess", [*misc, "TagGuess=_:guess"]
            has_head = word.head in sentence.words
            arc = (sentence.words.index(word.head) + 1, own["deprel"]) if has_head else "__"
            cells = id, word.form, own["lemma"], "_", own["xpos"], "_", *arc, "_"
            lines.append("\t".join(map(str, [*cells, "|".join(misc) or "_"])))
        lines.append("")
    return Corpus.like(parse_conllu("\n".join(lines) + "\n", side))
