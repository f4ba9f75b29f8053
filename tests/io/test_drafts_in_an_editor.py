"""Random edits through udapi, with `tag` and `parse` between them."""

import random
from itertools import count

import pytest
from udapi.core.document import Document

import bluejay
from bluejay.data import provenance
from tests.language import treebank, without

FIELDS = "upos", "head", "deprel"


class Editor:
    """Follows each word by a MISC key of its own, which bluejay must carry along."""

    def __init__(self, seed):
        self.random, self.names = random.Random(seed), map(str, count())

    def open(self, path):
        self.document = Document()
        self.document.from_conllu_string(path.read_text())
        for node in self.document.nodes:
            node.misc["Name"] = node.misc["Name"] or next(self.names)

    def cells(self):
        return {
            (node.misc["Name"], field): cell
            for node in self.document.nodes
            for field, cell in zip(FIELDS, (node.upos, head_of(node), node.deprel), strict=True)
        }

    def checked_words(self):
        return {n.misc["Name"] for n in self.document.nodes if "checked = yes" in n.root.comment}

    def edit(self):
        node = self.random.choice(list(self.document.nodes))
        edits = self.retag, self.move, self.relabel, self.split, self.merge, self.insert
        self.random.choice([*edits, *edits, self.delete, self.delete, self.check])(node)

    def retag(self, node):
        node.upos = self.random.choice(["NOUN", "VERB", "ADV", "INTJ"])

    def move(self, node):
        heads = [n for n in node.root.descendants if n is not node and not n.is_descendant_of(node)]
        if heads:
            node.parent = self.random.choice(heads)

    def relabel(self, node):
        if not node.parent.is_root():
            node.deprel = self.random.choice(["obj", "nmod:poss", "vocative"])

    def insert(self, node):
        new = node.create_child(form="su", upos="PART", deprel="discourse")
        new.misc["Name"] = next(self.names)
        self.random.choice([new.shift_before_node, new.shift_after_node])(node)

    def split(self, node):
        """The new part has a copy of MISC, and hangs on the word or beside it."""
        beside = self.random.random() < 0.5 and not node.parent.is_root()
        upos = "SCONJ" if node.misc["TagGuess"] == "PART" else "PART"  # a correction must differ
        new = (node.parent if beside else node).create_child(form="ni", upos=upos, deprel="fixed")
        new.misc = str(node.misc)
        new.misc["Name"] = next(self.names)
        new.shift_after_node(node, without_children=True)
        if not node.multiword_token:
            node.root.create_multiword_token([node, new], node.form + new.form)

    def merge(self, node):
        other = node.next_node
        if other and not node.is_descendant_of(other):
            node.form += other.form
            for child in list(other.children):
                child.parent = node
            self.delete(other)

    def delete(self, node):
        if not node.parent.is_root():
            if node.multiword_token:
                node.multiword_token.remove()
            node.remove(children="rehang")

    def check(self, node):
        if "checked" not in node.root.comment:
            node.root.add_comment("checked = yes")


def head_of(node):
    return "root" if node.parent.is_root() else node.parent.misc["Name"]


@pytest.fixture(scope="module")
def default_parser():
    """What `parse` learns from the words alone. Seed 0 learns one anew at each run."""
    return bluejay.parse(without(treebank(60), *FIELDS)).model


@pytest.mark.parametrize("seed", range(8))
def test_no_cell_of_a_person_changes_and_an_untouched_guess_stays_one(
    seed, default_parser, tmp_path
):
    editor, path = Editor(seed), tmp_path / "draft.conllu"
    model = default_parser if seed else None
    bluejay.parse(without(treebank(12, seed), *FIELDS), model=model).write(path)
    editor.open(path)
    theirs, guesses_seen = set(), 0
    for _ in range(5):
        before = editor.cells()
        for _ in range(10):
            editor.edit()
        after, checked = editor.cells(), editor.checked_words()
        changed = {key for key, cell in after.items() if before.get(key) != cell}
        theirs |= changed | {key for key in after if key[0] in checked}
        theirs |= {(name, "head") for name, field in changed if field == "deprel"}
        doubtful = in_doubt(editor.document, changed)

        path.write_text(editor.document.to_conllu_string())
        editor.random.choice([bluejay.tag, bluejay.parse])(path, model=model).write(path)
        editor.open(path)
        result, draft = editor.cells(), bluejay.read(path)
        for position, node in enumerate(editor.document.nodes):
            for field in FIELDS:
                key, found = (node.misc["Name"], field), provenance.status(draft, field)[position]
                if key in theirs:
                    assert (result[key], found) == (after[key], provenance.GIVEN), key
                elif key in doubtful and found == provenance.GIVEN:
                    theirs.add(key)
                else:
                    assert found == provenance.GUESSED, key
                    guesses_seen += 1
    assert guesses_seen > 300 and len(theirs) > 40


def in_doubt(document, changed):
    """A split word whose new part has the old head, and its dependents, once its own has moved."""
    doubtful = set()
    for node in document.nodes:
        parts = [n for n in node.root.descendants if n.misc["DraftId"] == node.misc["DraftId"]]
        if parts[1:] and (node.misc["Name"], "head") in changed:
            doubtful |= {(node.misc["Name"], field) for field in FIELDS}
            doubtful |= {(child.misc["Name"], "head") for child in node.children}
    return doubtful
