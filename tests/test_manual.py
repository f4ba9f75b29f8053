"""The manual's commands run, and its links lead somewhere, and it states what the code has."""

import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from benchmarks.workbench_client import Session
from bluejay import read
from bluejay.clustering.classes import MAX_CLASSES
from bluejay.components import lesson
from bluejay.data import provenance
from bluejay.engine.dmv import LONGEST_SENTENCE
from bluejay.engine.lattices.building import MOST_ARCS
from bluejay.io import draft_keys, limits
from bluejay.pipeline.sampling import MOST_WORDS
from bluejay.published.settings import MOST_TAGS
from bluejay.report.sample import SAMPLE_WORDS

ROOT = Path(__file__).resolve().parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)).splitlines()


def validate(*arguments):
    program = shutil.which("udvalidate", path=sysconfig.get_path("scripts"))
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def work_on_the_page(arguments):
    """Steps 3 to 5. tests/web/workbench/test_page.py does the like in a browser."""
    with Session(*arguments) as session:
        session.call("tag_word", word="the", tag={"name": "DET"})
        session.wait()
        title = session.change(session.call("sentence", number=1), "tag", 1, {"name": "adv"})
        session.change(title, "check")
        Path("story-checked.conllu").write_bytes(session.call("export", what="checked"))


def test_the_walkthrough(run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/walkthrough", tmp_path / "job"))
    text, printed = page("walkthrough.md"), ""
    for program, *arguments in map(shlex.split, blocks(text, "sh")):
        if program == "udvalidate":
            validate(*arguments)
        elif arguments[0] == "annotate":
            work_on_the_page(arguments)
        else:
            outcome = run(*arguments)
            assert outcome.status == 0, outcome.err
            printed += outcome.err + outcome.out
    assert set(blocks(text, "text")) <= set(printed.splitlines())

    trees = read("trees.conllu")
    assert (trees.upos[1], provenance.status(trees, "upos")[1]) == ("ADV", provenance.GIVEN)
    tags = dict(zip(trees.form, trees.upos, strict=True))
    assert (tags["heron"], tags["walked"], tags["the"]) == ("NOUN", "VERB", "DET")
    assert 'id="forest"' in Path("trees.html").read_text(encoding="utf-8")
    validate("--lang", "ud", "--level", "2", "trees.conllu")
    for glossed in read("glossed.conllu"), read("glossed.sfm"):
        assert provenance.GUESSED in provenance.status(glossed[40:], "morpheme_glosses")
    assert '<aside id="interlinear"' in Path("glosses.html").read_text(encoding="utf-8")


def test_a_tagged_file_passes_the_validator_as_the_manual_says(run, tmp_path):
    tagged, report = tmp_path / "tagged.conllu", tmp_path / "tags.html"
    run("tag", ROOT / "examples/walkthrough/story.txt", "-o", tagged, "--report", report)
    assert "<polyline" in report.read_text(encoding="utf-8")
    command = re.search(r"`udvalidate (.*?)`", page("formats.md"))[1]
    validate(*(tagged if part == "FILE" else part for part in command.split()))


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


def test_each_misc_key_is_described():
    first_cells = " ".join(re.findall(r"^\| (`[A-Z].*?) \|", page("corrections.md"), re.M))
    assert set(re.findall(r"`(\w+)`", first_cells)) == {*draft_keys.KEYS, "TakenBack"}


def test_the_stated_support_for_a_name_is_the_real_one():
    assert (lesson.FEWEST_WORDS, lesson.FEWEST_OF_A_CLASS) == (3, 10)
    assert "three different words" in page("corrections.md")
    assert "ten different words" in page("corrections.md")


def test_the_files_that_the_developers_page_names_exist():
    files = [path.as_posix() for path in (ROOT / "src").rglob("*.py")]
    for name in re.findall(r"`([\w/]+\.py)`", page("developing.md")):
        assert any(file.endswith(f"/{name}") for file in files), name


def test_each_link_leads_to_a_file_and_a_heading():
    for path in ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md"):
        links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = path.parent / name if name else path
            assert target.exists(), (path.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, (path.name, name, anchor)
