"""Python, the commands and the workbench give the same labels and statuses for the same edits."""

import re
from random import Random

import pytest

import bluejay
from bluejay.data.layered_text import LABELS
from bluejay.io.options import COLUMNS
from tests.language import treebank, without
from tests.workbench.bench import Bench

TEXT = without(treebank(40), "upos", "head", "deprel")
TAGS = {"AUX": "AUX", "VERB": "VERB", "NOUN": "NOUN", "n.anim": "NOUN"}


def cells_of(action, value):
    if action == "tag":
        return {"upos": TAGS[value], "xpos": "_" if value in TAGS.values() else value}
    return {{"relation": "deprel", "features": "feats"}.get(action, action): str(value)}


class InPython:
    def __init__(self, text):
        self.learner = bluejay.Learner(text)

    def edit(self, sentence, word, action, value):
        if action == "check":
            self.learner.check(sentence)
        elif action == "everywhere":
            self.learner.tag_word(self.learner.corpus[sentence][word].form, value, upos=TAGS[value])
        else:
            self.learner.correct(sentence, word, **cells_of(action, value))

    def learn(self):
        # Going on from an earlier network is quicker, but gives other guesses than a new run.
        self.learner = bluejay.Learner(self.learner.corpus, threads=1)
        return self.learner.learn().corpus


class InAnEditor:
    """A person types into the draft as docs/corrections.md says, and runs `parse` again."""

    def __init__(self, text, run):
        self.path, self.run = text.with_name("draft.conllu"), run
        self.path.write_bytes(text.read_bytes())

    def edit(self, sentence, word, action, value):
        blocks = self.path.read_text(encoding="utf-8").split("\n\n")
        lines = blocks[sentence].split("\n")
        comments = [line for line in lines if line.startswith("#")]
        rows = [
            dict(zip(("id", *COLUMNS), line.split("\t"), strict=True))
            for line in lines[len(comments) :]
        ]
        if action == "check":
            comments.append("# checked = yes")
        else:
            rows[word] |= cells_of("tag" if action == "everywhere" else action, value)
            rows[word]["misc"] = self._misc(rows[word], action)
        blocks[sentence] = "\n".join([*comments, *("\t".join(row.values()) for row in rows)])
        self.path.write_text("\n\n".join(blocks), encoding="utf-8")

    def _misc(self, row, action):
        """What is typed may equal the guess, which only deleting its record accepts."""
        record = {
            "head": r"(?<=HeadGuess=)\d+",
            "relation": r"HeadGuess=[^|]*",
            "lemma": r"LemmaGuess=[^|]*",
            "features": r"FeatsGuess=[^|]*",
        }.get(action, r"Tag\w+=[^|]*")
        items = re.sub(record, "_" * (action == "head"), row["misc"]).split("|")
        if action == "everywhere":
            items.append(f"TagEverywhere={row['upos']}:{row['xpos']}".removesuffix(":_"))
        return "|".join(filter(None, items))

    def learn(self):
        outcome = self.run("parse", self.path, "-o", self.path, "--threads", 1)
        assert outcome.status == 0, outcome.err
        return bluejay.read(self.path)


class InTheWorkbench:
    def __init__(self, text):
        self.bench = Bench(text.with_suffix(".bluejay"), text)

    def edit(self, sentence, word, action, value):
        if action in ("tag", "everywhere"):
            value = {"name": value, "upos": TAGS[value]}
        if action == "everywhere":
            self.bench.tag_word(self.bench.column(sentence + 1, "form")[word], value)
        else:
            self.bench.edit(sentence + 1, action, word, value)

    def learn(self):
        return self.bench.learned()


def random_edits(draft, random, everywhere):
    """One to a sentence, so that none can make a cycle, which only the workbench prevents."""
    for number in random.sample([n for n, s in enumerate(draft) if not s.checked], 12):
        words = list(draft[number])
        word = random.choice([word for word in words if word.head])
        below = {word.id}
        for _ in words:
            below |= {other.id for other in words if other.head in below}
        values = {
            "tag": list(TAGS),
            "head": [other.id for other in words if other.id not in below],
            "relation": ["obj", "nmod:poss", word.deprel],
            "lemma": [word.form[:3]],
            "features": ["Case=Erg", "Number=Plur"],
            "check": [None],
        }
        if word.status["upos"] == "guessed" and word.form not in everywhere:
            values["everywhere"] = list(TAGS)
        action = random.choice([*values, "tag"])
        everywhere.update([word.form] * (action == "everywhere"))
        yield number, word.id - 1, action, random.choice(values[action])


def table(corpus):
    return [
        (number, word.form, *(f"{getattr(word, name)} {word.status[name]}" for name in LABELS))
        for number, sentence in enumerate(corpus)
        for word in sentence
    ]


def given(corpus):
    return [[cell * str(cell).endswith(" given") for cell in row[2:]] for row in table(corpus)]


@pytest.mark.parametrize("seed", range(4))
def test_the_same_edits_give_the_same_labels_and_statuses(seed, run, tmp_path):
    bluejay.write(TEXT, text := tmp_path / "text.conllu")
    python, *others = InPython(text), InAnEditor(text, run), InTheWorkbench(text)
    warm, random, everywhere = InPython(text), Random(seed), set()
    for last in False, False, True:
        draft = python.learn()
        for other in others:
            found = other.learn()
            assert given(found) == given(draft), type(other).__name__
            assert table(found) == table(draft), type(other).__name__
        assert given(warm.learner.learn().corpus) == given(draft)
        # An editor shows a word's tag on its other tokens only after a run, so those come last.
        edits = sorted(random_edits(draft, random, everywhere), key=lambda e: e[2] == "everywhere")
        for edit in () if last else edits:
            for front_end in python, warm, *others:
                front_end.edit(*edit)
    others[-1].bench.close()
    assert sum(any(row) for row in given(draft)) > 20
