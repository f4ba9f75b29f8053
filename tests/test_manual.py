"""The manual's commands run, and its limits are those of the code."""

import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from bluejay import read
from bluejay.annotator.sampling import MOST_WORDS
from bluejay.clustering.classes import MAX_CLASSES
from bluejay.data import provenance
from bluejay.engine.dmv import LONGEST_SENTENCE
from bluejay.engine.lattices.building import MOST_ARCS
from bluejay.io import limits
from bluejay.published.settings import MOST_TAGS
from bluejay.web.report.sample import SAMPLE_WORDS

ROOT = Path(__file__).resolve().parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)).splitlines()


def validate(*arguments):
    program = shutil.which("udvalidate", path=sysconfig.get_path("scripts"))
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def correct_by_hand(path):
    text, changed = re.subn(r"(\tHeron\t_\t)\w+", r"\1ADV", path.read_text(encoding="utf-8"))
    assert changed == 1
    path.write_text(text, encoding="utf-8")


def test_the_walkthrough(run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/walkthrough", tmp_path / "job"))
    text, printed = page("walkthrough.md"), ""
    for program, *arguments in map(shlex.split, blocks(text, "sh")):
        if program == "udvalidate":
            validate(*arguments)
            continue
        if "corrected.conllu" in arguments and arguments[0] == "tag":
            correct_by_hand(Path("tagged.conllu"))
        outcome = run(*arguments)
        assert outcome.status == 0, outcome.err
        printed += outcome.err + outcome.out
    assert set(blocks(text, "text")) <= set(printed.splitlines())

    trees = read("trees.conllu")
    assert (trees.upos[1], provenance.source(trees, "tag")[1]) == ("ADV", "given")
    tags = dict(zip(trees.form, trees.upos, strict=True))
    assert (tags["heron"], tags["walked"], tags["them"]) == ("NOUN", "VERB", "PRON")
    assert 'id="forest"' in Path("trees.html").read_text(encoding="utf-8")
    assert "<polyline" in Path("tags.html").read_text(encoding="utf-8")
    command = re.search(r"`udvalidate (.*?)`", page("formats.md"))[1]
    validate(*command.replace("FILE", "tagged.conllu").split())


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ("A word,", limits.WORD_CHARACTERS),
        ("A sentence |", limits.SENTENCE_WORDS),
        ("A line", limits.LINE_CHARACTERS),
        ("LIFT", limits.XML_DEPTH),
        ("A tagger's tags", MOST_TAGS),
        ("The classes", MAX_CLASSES),
        ("The neighborhoods", MOST_ARCS),
        ("The corpus", MOST_WORDS),
        ("A sentence to parse", LONGEST_SENTENCE),
        ("Words in concordances", SAMPLE_WORDS),
    ],
)
def test_a_stated_limit_is_the_real_one(row, limit):
    (line,) = (line for line in page("limits.md").splitlines() if line.startswith(f"| {row}"))
    assert f"{limit:,}" in re.findall(r"\d+(?:,\d{3})*", line)
