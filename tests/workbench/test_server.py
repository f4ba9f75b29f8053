"""The real command: who may call it, and what survives its death."""

import os
import signal
import threading
from contextlib import closing, suppress
from itertools import count
from random import Random

import httpx
import pytest

from benchmarks.workbench_client import Session
from bluejay import read
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.learning import Learning
from tests.workbench.bench import TEXT


@pytest.fixture
def text(tmp_path):
    (path := tmp_path / "story.txt").write_text(TEXT, encoding="utf-8")
    return path


def test_only_its_own_page_may_call_it(tmp_path):
    with Session("demo", "--annotate", "--threads", "1", folder=tmp_path) as session:
        url = httpx.URL(session.address)
        origin, post = f"http://127.0.0.1:{url.port}", session.http.post
        assert url.host == "127.0.0.1" and len(url.path) > 20
        assert post("api/status", headers={"Origin": origin}).status_code == 200
        for refused in [
            post(f"{origin}/api/status"),
            post(f"{origin}/{'é' * 24}/api/status"),
            session.http.get(f"{origin}/"),
            post("api/status", headers={"Host": f"other.invalid:{url.port}"}),
            post("api/status", headers={"Origin": "http://other.invalid"}),
            post("api/status", headers={"Origin": "null"}),
        ]:
            assert refused.status_code == 403
        assert session.http.get("api/status").status_code == 405
        assert session.http.get("workbench/assets/%2e%2e/server.py").status_code == 404
        assert "default-src 'self'" in session.http.get("").headers["Content-Security-Policy"]
        assert session.call("uses", word="Python", limit=1)["total"] > 10
        assert session.stop(signal.SIGINT) == 0
    assert (tmp_path / "demo.bluejay").is_file()


def test_when_learning_fails_it_says_why_and_editing_goes_on(bench, tmp_path):
    with closing(Learning(bench.workbench, {"prior": tmp_path / "story.txt"})) as learning:
        learning.ask()
        with pytest.raises(Refusal, match=r"learning failed: .*story\.txt"):
            learning.model()
        assert learning.status()["state"] == "failed"
    assert bench.edit(1, "tag", 0, "DET")["sentence"]["words"][0]["upos"] == "DET"


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_kill_9_loses_no_acknowledged_edit(text):
    random, numbers, acknowledged = Random(0), count(1), 0
    for _ in range(3):
        with Session("annotate", text, "--threads", "1") as session, suppress(httpx.TransportError):
            sentence = session.call("sentence", number=1)
            sentence = session.change(sentence, "lemma", 0, str(acknowledged := next(numbers)))
            threading.Timer(random.uniform(0, 0.3), session.process.kill).start()
            for number in numbers:
                sentence = session.change(sentence, "lemma", 0, str(number))
                acknowledged = number
        assert session.process.returncode == -signal.SIGKILL
        assert int(read(text.with_suffix(".bluejay")).lemma[0]) - acknowledged in (0, 1)


def test_the_token_of_one_run_is_of_no_use_in_the_next(text):
    with Session("annotate", text, "--threads", "1") as first:
        proof = first.http.post("api/status").headers["Bluejay-Run"]
    port = httpx.URL(first.address).port
    with Session("annotate", text, "--threads", "1", "--port", port) as second:
        refused = second.http.post(f"{first.address}api/status")
        assert (refused.status_code, refused.headers.get("Bluejay-Run")) == (403, None)
        assert second.http.post("api/status").headers["Bluejay-Run"] != proof
