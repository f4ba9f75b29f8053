"""What an edit does to the rest of a sentence. Nothing of a person's gives way unannounced."""

from collections.abc import Collection, Sequence
from itertools import chain

from bluejay.data import enhanced
from bluejay.data.column import BLANK
from bluejay.errors import some_of
from bluejay.pipeline.editing.sentence import ROOT, EditedSentence, EditedWord

_NAMES = {"upos": "tag", "xpos": "tag", "lemma": "lemma", "feats": "features", "deprel": "relation"}


class Before:
    """The words of some sentences as they were, to compare with what an edit made of them."""

    def __init__(self, sentences: Sequence[EditedSentence]) -> None:
        self._arcs = {w: _arc(own, w) for own in sentences for w in own.words}
        self._forms = {word: word.form for word in self._arcs}
        self._labels = {word: _given(word) for word in self._arcs}
        self._heads = {word for word in self._arcs if not word.is_open("head")}

    def losses(
        self, parts: Sequence[EditedSentence], meant: Collection[tuple[EditedWord, str]]
    ) -> str:
        """A remark on the person's labels that are gone, but for those they meant to change."""
        arcs = {word: _arc(part, word) for part in parts for word in part.words}
        # What was a word's may have gone to its parts, or to the word that it was merged with.
        recut = [word for word in arcs if word.form != self._forms.get(word)]
        moved = set(chain.from_iterable(_given(word).items() for word in recut))
        lost = list[str]()
        for word, labels in self._labels.items():
            now = _given(word).items() if word in arcs and word not in recut else moved
            gone = {
                _NAMES[layer]: value
                for layer, value in labels.items()
                if (layer, value) not in now and (word, layer) not in meant and value != "root"
            }
            head = self._arcs[word][0]
            has_moved = word in arcs and head in arcs and arcs[word][0] is not head
            if head and has_moved and word in self._heads and (word, "head") not in meant:
                gone["head"] = f"“{self._forms[head]}”"
            lost += (f"the {name} {value} of “{self._forms[word]}”" for name, value in gone.items())
        return f"This replaced what you had given: {some_of(lost, 6)}." if lost else ""

    def follow_in_graph(self, sentence: EditedSentence) -> None:
        """An enhanced arc that repeated the tree's goes with that. A guess takes no place there."""
        if not any(enhanced.arcs_in(word.deps) for word in sentence.words):
            return
        for word in sentence.words:
            head, relation = self._arcs.get(word, now := _arc(sentence, word))
            if (head, relation) == now:
                continue
            old = head.id if head and head in sentence.words else None
            if relation == "root":
                old = ROOT
            arcs = [arc for arc in enhanced.arcs_in(word.deps) if arc[0] not in (old, word.head)]
            if not (word.is_open("head") or word.is_open("deprel")):
                arcs.append((word.head, word.deprel))
            word.deps = enhanced.cell_of(arcs)


def _arc(sentence: EditedSentence, word: EditedWord) -> tuple[EditedWord | None, str]:
    return sentence.head_of(word), word.deprel


def _given(word: EditedWord) -> dict[str, str]:
    """A tag that a word has everywhere is not this token's to lose."""
    layers = (name for name in _NAMES if not (word.everywhere and _NAMES[name] == "tag"))
    return {
        n: getattr(word, n) for n in layers if not word.is_open(n) and getattr(word, n) != BLANK
    }
