"""Weeks of work on one real file, both in the linguist's own program and in a project.

    python -m tests.workbench.rounds texts.flextext texts.eaf

The file is edited as text, so that none of bluejay's writers has a hand in those edits.
"""

import logging
import re
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import bluejay
from bluejay.data import labels
from bluejay.data.disagreements import disagreements_in
from bluejay.data.matching import letters
from tests.workbench.bench import Bench

RECORDS = re.compile(
    r"<phrase\b.*?</phrase>|<word><words>.*?</words>.*?</word>"
    r"|^\\ref .*?(?=^\\ref |^\\id )|^XV.*?\n",
    re.DOTALL | re.MULTILINE,
)
OWN_ITEMS = re.compile(rb'<item type="bluejay-.*?</item>|<!-- A copy.*?-->')
"""FLEx does not import them, so its next export has none."""


def with_word_changed(text, old, new):
    return re.sub(rf"(?<![^\s>,\-]){re.escape(old)}(?![^\s<,.\-])", lambda _: new, text)


def with_last_letter_changed(word):
    return word[:-1] + ("q" if word[-1] != "q" else "x")


def without_a_sentence(text, random):
    """And with two others swapped, except in ELAN, where they go by time."""
    if "<ANNOTATION_DOCUMENT" in text:
        root = ElementTree.fromstring(text)
        gone = {random.choice(list(root.iter("ALIGNABLE_ANNOTATION"))).get("ANNOTATION_ID")}
        for tier in list(root.iter("TIER")) * 5:
            for outer in list(tier):
                if gone & {outer[0].get("ANNOTATION_ID"), outer[0].get("ANNOTATION_REF")}:
                    gone.add(outer[0].get("ANNOTATION_ID"))
                    tier.remove(outer)
        return ElementTree.tostring(root, "unicode")
    if len(records := RECORDS.findall(text)) < 5:
        return text
    gone, one, other = random.sample(range(len(records)), 3)
    records[gone], records[one], records[other] = "", records[other], records[one]
    return RECORDS.sub(lambda _: records.pop(0), text)


def rounds(original, folder, count=10):
    """Check that nothing is lost after each update, and count what was done."""
    file, project, random = folder / original.name, folder / "work.bluejay", Random(0)
    file.write_bytes(original.read_bytes())
    marks, done, export = {}, Counter(), bluejay.read(file)
    bench, left_out = Bench(project, file), False
    for week in range(count):
        for action in "features", "features", "gloss":
            number = random.randint(1, bench.status()["sentences"])
            words = bench.sentence(number)["words"]
            at = random.randrange(len(words))
            if words[at]["form"].isalpha():
                marks.pop(words[at]["feats" if action == "features" else action], None)
                mark = (
                    f"Mark=M{done['labels']}" if action == "features" else f"mark{done['labels']}"
                )
                bench.edit(number, action, at, mark)
                marks[mark], done["labels"] = words[at]["form"], done["labels"] + 1
        if week % 3 == 2:  # the corrections go back
            bluejay.write(bluejay.read(project), copy := folder / f"copy{file.suffix}", **how(file))
            file.write_bytes(OWN_ITEMS.sub(b"", copy.read_bytes()))
        before = text = file.read_bytes().decode()
        long = sorted({form for form in export.form if len(form) > 4 and form.isalpha()})
        glosses = sorted(set(re.findall(r"[a-z]+", " ".join(export.glosses.values))))
        rare = [form for form in long if text.count(form) < 12]
        marked = [form for form in rare if form in marks.values()]
        respelled = {
            form: with_last_letter_changed(form) for form in [*marked[-1:], *rare[week::97]]
        }
        regloss = random.sample([g for g in glosses if len(g) > 4 and g not in long], 2)
        for old, new in (respelled | {g: with_last_letter_changed(g) for g in regloss}).items():
            text = with_word_changed(text, old, new)
        file.write_bytes((text := without_a_sentence(text, random)).encode())
        marks = {mark: form for mark, form in marks.items() if mark in text or mark not in before}
        bench.close()
        bench = Bench(project, file)
        left_out |= any("leaves out" in remark for remark in bench.accept()["remarks"])
        export = bluejay.read(file)
        marks = check(bluejay.read(project), export, marks, respelled, left_out)
    bench.close()
    done["left out"] = int(left_out)
    done["disagreements"] = len(bluejay.check(project).disagreements)
    return done


def how(file):
    return {"original": file, "format": bluejay.read(file).origin.files[0].format}


def check(project, export, marks, respelled, left_out):
    """The project has all of the export, and the marks. Returns the word that each is now on."""
    listed, found = disagreements_in(project), {}
    for form, *cells in zip(project.form, project.feats, project.gloss, strict=True):
        for mark in marks.keys() & cells:
            assert mark not in found
            # Whether a small file's words are read with their breaks can change with one sentence.
            assert letters(form) in map(letters, [marks[mark], respelled.get(marks[mark], "")])
            found[mark] = form
    assert marks.keys() <= found.keys() | {one.other for one in listed}
    deleted = {one.sentence for one in listed if one.layer == "sentence"}
    if left_out:  # a text that an export lacks is kept
        texts = {header.text for header in export.headers}
        deleted |= {at for at, header in enumerate(project.headers) if header.text not in texts}
    rest = project.take([at for at in range(len(project)) if at not in deleted])
    assert (rest.form[:], rest.offsets.tolist()) == (export.form[:], export.offsets.tolist())
    assert [h.translations for h in rest.headers] == [h.translations for h in export.headers]
    for unit in labels.UNITS:
        ours, theirs = (labels.shown(labels.persons_labels(own), unit) for own in (rest, export))
        is_held = theirs.test(bool).any() or unit == "features"  # else the project keeps its own
        for at in (~ours.equals(theirs) & is_held).nonzero()[0].tolist():
            assert ours[at] in marks, (export.form[at], ours[at], theirs[at])
    return found


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for name in sys.argv[1:]:
        with TemporaryDirectory() as scratch:
            print(Path(name).name, dict(rounds(Path(name), Path(scratch))))  # noqa: T201
