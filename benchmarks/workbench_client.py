"""`bluejay annotate` in a process of its own, called as its page calls it. The tests use it too."""

import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx

Json = dict[str, Any]


class RefusedError(Exception):
    pass


class Session:
    def __init__(self, *arguments: object, folder: Path | None = None, **popen: Any) -> None:
        command = [sys.executable, "-m", "bluejay", *map(str, arguments), "--no-browser"]
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, text=True, **popen
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, "the workbench did not start"
        self.http = httpx.Client(base_url=self.address, timeout=3600, trust_env=False)
        self.status: Json = {}

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self, how: int = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        self.process.wait()
        self.process.stdout.close()
        self.http.close()
        return self.process.returncode

    def call(self, route: str, **values: object) -> Any:
        response = self.http.post(f"api/{route}", json=values)
        if response.is_error:
            raise RefusedError(response.json()["error"])
        if route == "export":
            return response.content
        self.status = response.json()["status"]
        return response.json()["result"]

    def change(self, sentence: Json, action: str, word: int = 0, value: object = None) -> Json:
        shown = {"id": sentence["id"], "guesses": sentence["guesses"]}
        return self.call("change", **shown, action=action, word=word, value=value)["sentence"]

    def wait(self) -> None:
        """Until every edit has been learned from."""
        while (learning := self.call("status")["learning"])["state"] != "current":
            assert learning["state"] != "failed", learning
            time.sleep(0.02)

    def correct(self, number: int, gold: Sequence[Json]) -> int:
        """Change what is wrong in a sentence, as a person would, and check it. Counts the edits."""

        def depth(at: int) -> int:
            return 0 if gold[at]["head"] == "0" else 1 + depth(int(gold[at]["head"]) - 1)

        sentence, edits = self.call("sentence", number=number), 1
        for at in sorted(range(len(gold)), key=depth):
            right = gold[at]
            for column, action, value in [
                ("upos", "tag", {"name": right["upos"]}),
                ("head", "head", int(right["head"])),
                ("deprel", "relation", right["deprel"]),
                ("lemma", "lemma", right["lemma"]),
                ("feats", "features", right["feats"]),
            ]:
                if sentence["words"][at][column] != right[column]:
                    sentence, edits = self.change(sentence, action, at, value), edits + 1
        self.change(sentence, "check")
        return edits
