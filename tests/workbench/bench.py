"""A workbench in this process, whose guesses a test supplies in place of learning."""

import base64
import shutil
import subprocess
import sysconfig
from dataclasses import replace
from itertools import starmap

import numpy as np

from bluejay import read
from bluejay.data.morphemes import Alternative, given_part, with_guess
from bluejay.io.options import ReadOptions
from bluejay.pipeline.editing.analysing import with_lines
from bluejay.pipeline.editing.sentence import packed
from bluejay.workbench.draft import Draft
from bluejay.workbench.opening import open_workbench
from bluejay.workbench.rounds import State
from bluejay.workbench.routes import Routes
from bluejay.workbench.shown import guessed_analysis, guesses, take_guesses
from bluejay.workbench.worker import QuickWorker, Worker

TEXT = """\
The old man saw the river.
His daughter didn't see it.
The river grew thin.
"""


def validate(path, level=2):
    program = shutil.which("udvalidate", path=sysconfig.get_path("scripts"))
    arguments = [program, "--lang", "ud", "--level", str(level), path]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def copy_of(bench, folder, clean=False):
    made = bench.write_back(bench.files()["readings"][0]["id"], clean)
    (file,) = (own for own in made["files"] if not own["name"].endswith(".lift"))
    (path := folder / file["name"]).write_bytes(base64.b64decode(file["bytes"]))
    return path


class NoLearning:
    def status(self):
        return {"state": "current", "detail": None, "onScreen": True}

    def ask(self):
        pass

    def watch(self, positions):
        self.watched = list(positions)


class Bench(Routes):
    def __init__(self, path, *files, lexicon=None, **reading):
        waiting = open_workbench(path, files, ReadOptions(**reading), lexicon)
        self.path, self.workbench = path, waiting.workbench
        self.workbench.project.rows("PRAGMA synchronous = OFF")  # hundreds of edits, quickly
        self._workers, self._rounds = [], 0
        super().__init__(waiting, NoLearning(), ReadOptions())

    def close(self):
        self.workbench.project.close()

    def guess(self, tag="NOUN", confidence=0.9):
        """Guess one tag for all words, and hang each word on the one before it."""
        workbench = self.workbench
        sentences = workbench.sentences(workbench.outline.ids.tolist())
        for sentence in sentences.values():
            has_heads = any(not word.is_open("head") for word in sentence.words)
            guesses = []
            for at, word in enumerate(sentence.words):
                arc = {"head": str(at), "deprel": "dep" if at else "root"}
                if has_heads:
                    arc = {"head": word.head, "deprel": word.deprel}
                guesses.append({"cells": {"upos": tag, **arc}, "confidence": [confidence] * 2})
            take_guesses(sentence, guesses)
        draft = Draft.of(workbench.outline.ids, packed(list(sentences.values())), workbench.lexicon)
        workbench.take_draft(Draft.from_bytes(draft.to_bytes()))

    def guess_analyses(self, analyses, confidence=0.8):
        """As in {"kalota": ["ka-lota PST-go", "kal-ota fish-PL fishes"]}, with a word's gloss last.

        A word's first analysis is its guess, and all of them are its alternatives.
        """

        def alternative(rank, typed):
            forms, glosses, gloss, *_ = *typed.split(), "_"
            analysis = with_lines((), {"form": forms, "gloss": glosses})
            return Alternative(with_guess((), analysis), gloss, confidence / 4**rank)

        workbench, offered = self.workbench, {}
        sentences = workbench.sentences(workbench.outline.ids.tolist())
        for id, sentence in sentences.items():
            seen, offered[id] = guesses(sentence), []
            for word, guess in zip(sentence.words, seen, strict=True):
                typed = [] if given_part(word.morphemes) else analyses.get(word.form, [])
                offered[id].append(found := tuple(starmap(alternative, enumerate(typed))))
                sure = dict.fromkeys(("morphemes", "morpheme_glosses", "gloss"), confidence)
                guess["analysis"] = guessed_analysis(*found[0][:2], sure) if found else None
            take_guesses(sentence, seen)
        draft = Draft.of(workbench.outline.ids, packed(list(sentences.values())), workbench.lexicon)
        workbench.take_draft(replace(Draft.from_bytes(draft.to_bytes()), alternatives=offered))

    def learn(self, watched=()):
        """A whole round, as the server has it done. The `watched` positions get alternatives."""
        if not self._workers:
            self._workers = [kind(self.path, {"threads": 1}) for kind in (Worker, QuickWorker)]
        state = self._state()
        learned = self._workers[0].learn(state)
        self.workbench.take_draft(replace(learned.draft, asked=state.asked))
        self._workers[1].start_from(learned.model)
        if len(watched):
            self.learn_quickly(watched)

    def learn_quickly(self, watched):
        """A quick round for some positions, after `learn`."""
        state, positions = self._state(), np.unique(watched)
        text = self.workbench.snapshot().take(positions)
        self.workbench.take_draft(self._workers[1].redraft(state, state.ids[positions], text))

    def _state(self):
        workbench, self._rounds = self.workbench, self._rounds + 1
        trees = workbench.preferences["trees"]
        return State(workbench.outline.ids, trees, self._rounds, self._rounds)

    def learned(self):
        """Learn, and return the export of all sentences."""
        self.learn()
        (export := self.path.with_name("export.conllu")).write_bytes(self.export("all"))
        return read(export)

    def edit(self, number, action, word=0, value=None):
        shown = self.sentence(number)
        value = {"name": value} if action == "tag" and isinstance(value, str) else value
        trees = self.workbench.preferences["trees"]
        return self.change(shown["id"], shown["guesses"], action, word, value, trees)

    def accept(self, choice="accept"):
        """Decide on the proposal that waits, and return its preview."""
        shown = self.proposal()
        self.decide(shown["number"], shown["basis"], choice)
        return shown

    def undo(self, back=True):
        return self.step(back, self.status()["revision"])

    def column(self, number, name):
        return [word[name] for word in self.sentence(number)["words"]]

    def stored(self):
        """A person's cells of all sentences, and which are checked."""
        versions = self.workbench.project.versions(self.workbench.outline.ids.tolist())
        return [(version.conllu, version.checked) for version in versions]
