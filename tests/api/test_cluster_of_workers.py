"""A real Dask cluster of worker processes gives what one machine does."""

import os
import signal
import threading
import time

import pytest

import bluejay
from benchmarks import invented
from bluejay.io.formats import FORMATS
from bluejay.io.source import Source
from bluejay.pipeline.sampling import sample


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for number in range(5):
        invented.write(600, folder / f"{number}.txt", seed=number)
    (folder / "2-empty.txt").touch()
    return folder


@pytest.mark.parametrize("command", [["tag"], ["parse"], ["cluster", "--classes", 8]])
def test_workers_read_the_files_and_give_the_same_bytes(
    run, client, folder, command, tmp_path, monkeypatch
):
    def results(*more):
        saving = ["--save", tmp_path / "model"] * (command[0] != "cluster")
        outcome = run(*command, *saving, *more, "-o", tmp_path / "out", "--", folder)
        assert outcome.status == 0, outcome.err
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    expected = results()
    for format in FORMATS.values():  # only the workers can still read a file
        monkeypatch.setattr(format.file_class, "read", None)
    assert results("--scheduler", client.scheduler.address) == expected


@pytest.mark.parametrize("words", [1, 700])
def test_workers_draw_the_same_sample(client, folder, words):
    here, there = (sample(Source.of(folder), words, 3, through) for through in (None, client))
    assert list(here.text) == list(there.text)
    assert words <= len(here.form) < words + max(here.text.lengths)


def test_a_grid_survives_the_death_of_a_busy_worker(client, folder, tmp_path):
    grid = {"input_cost": "match", "alpha": [0.01, 0.1], "restarts": 4, "vote": "aligned"}
    bluejay.train(folder, **grid).save(tmp_path / "expected")
    processes, killed = client.run(os.getpid), []

    def kill_one():
        deadline = time.monotonic() + 60
        while not killed and time.monotonic() < deadline:
            for worker, jobs in client.processing().items():
                if len(jobs) > 1 and not killed:
                    os.kill(processes[worker], getattr(signal, "SIGKILL", signal.SIGTERM))
                    killed.append(worker)

    killer = threading.Thread(target=kill_one)
    killer.start()
    bluejay.train(folder, client=client, **grid).save(tmp_path / "found")
    killer.join()
    assert killed and killed[0] not in client.nthreads()
    assert (tmp_path / "found").read_bytes() == (tmp_path / "expected").read_bytes()


def test_a_workers_error_is_one_line(run, client, tmp_path):
    good = "1\tka\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text(good * 5000 + "1\tka\n")
    outcome = run("tag", tmp_path / "a.conllu", "--scheduler", client.scheduler.address)
    assert outcome.status == 1
    assert "a.conllu" in outcome.err.splitlines()[-1] and "10001" in outcome.err.replace(",", "")
