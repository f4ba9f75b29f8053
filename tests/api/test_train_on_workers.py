"""One run that a cluster's workers share gives what one machine does."""

import os
import signal
from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bluejay
from benchmarks import invented
from bluejay import progress
from bluejay.errors import InputError
from bluejay.io.formats import FORMATS

COSTS = {"input_cost": "match-lm", "alpha": 0.3, "output_cost": "universal", "beta": 0.01}
PARSE = {"task": "parse", "max_length": 8}
DICTIONARY = {"dictionary": {"ta": ["DET"], "o": ["ADP"], "un": ["DET", "NOUN"], ".": ["PUNCT"]}}
SETTINGS = [
    COSTS,
    {"neighborhood": "shuffle", "input_cost": "match-lm", "lm_text": [["ta", "new", "o"]]},
    {"neighborhood": "length", "normalized": True, "clusters": False},
    {"output_cost": lambda tags, words: {"emission": np.arange(len(words))[:, None] % 3}},
    DICTIONARY | {"dilution": "count-3"},
    {"method": "em"},
    {"method": "exchange", "iterations": None},
    {"method": "crf"},
    {"method": "hmm"},
    PARSE | {"input_cost": "match-lm", "distance": -0.1, "anneal": 0.0},
    PARSE | {"method": "em", "initializer": "local"},
]


@pytest.fixture
def folder(tmp_path):
    """Each file has words that the others lack."""
    folder = tmp_path / "corpus"
    folder.mkdir()
    for number in range(3):
        text = "".join(
            "".join(
                f"{n}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (w, tag) in enumerate(words, 1)
            )
            + "\n"
            for words in invented.sentences(300, number)
        )
        (folder / f"{number}.conllu").write_text(text)
    (folder / "empty.conllu").touch()
    return folder


def assert_alike(found, expected):
    found, expected = (model.components[0].record() for model in (found, expected))
    while expected.parts:
        (found,), (expected,) = found.parts.values(), expected.parts.values()
    curves = (record.fields["training"].pop("curve") for record in (found, expected))
    assert_allclose(*curves, rtol=1e-6)
    assert found.fields == expected.fields
    for name, table in expected.arrays.items():
        assert_allclose(found.arrays[name], table, atol=1e-4)


@contextmanager
def after_an_iteration(action):
    actions = [action]

    @contextmanager
    def listener(title, total):
        yield lambda steps: title == "Training" and actions and actions.pop()()

    with progress.listening(listener):
        yield
    assert not actions


def kill_a_worker(client):
    """One that holds something."""
    address = next(address for address, keys in client.has_what().items() if keys)
    os.kill(client.run(os.getpid)[address], getattr(signal, "SIGKILL", signal.SIGTERM))


@pytest.mark.parametrize("settings", SETTINGS)
def test_workers_read_the_files_and_reach_the_same_model(client, folder, settings, monkeypatch):
    settings = {"iterations": 2} | settings
    expected = bluejay.train(folder, **settings)
    for format in FORMATS.values():  # only the workers can still read a file
        monkeypatch.setattr(format.file_class, "read", None)
    assert_alike(bluejay.train(folder, client=client, **settings), expected)


@pytest.mark.parametrize("settings", [{"method": "stepwise-em"}, {"neighborhood": "corpus"}])
def test_what_cannot_be_shared_goes_to_one_worker(client, folder, settings, caplog):
    found = bluejay.train(folder, client=client, iterations=1, **settings)
    assert "one Dask worker gets the whole corpus" in caplog.text
    assert_alike(found, bluejay.train(folder, iterations=1, **settings))


def test_a_kept_run_is_that_of_the_same_text(client, folder, tmp_path):
    def kept():
        bluejay.train(folder, method="em", iterations=0, client=client, runs_folder=tmp_path / "r")
        return len(list((tmp_path / "r").iterdir()))

    assert (kept(), kept()) == (1, 1)
    (folder / "2.conllu").write_text(
        (folder / "2.conllu").read_text().replace("\tta\t", "\tun\t", 1)
    )
    assert kept() == 2


def test_a_run_survives_the_death_of_a_worker(client, folder):
    with after_an_iteration(lambda: kill_a_worker(client)):
        found = bluejay.train(folder, client=client, iterations=3, **COSTS)
    assert_alike(found, bluejay.train(folder, iterations=3, **COSTS))


def test_a_file_that_changed_before_it_is_read_again_is_refused(client, folder):
    def change_and_kill():
        for path in folder.iterdir():
            path.write_text(path.read_text().replace("\tta\t", "\tun\t"))
        kill_a_worker(client)

    with after_an_iteration(change_and_kill), pytest.raises(InputError, match="changed during"):
        bluejay.train(folder, client=client, method="em")
