"""Time updating a project from a file in which 1% of the words changed, beside reading that file.

    python -m benchmarks.updating --words 50000 500000

The text is invented and fully glossed, and a tenth of the project's sentences have a correction. An
update reads the file, merges it and saves the result. The changed words lie all over the text: half
are respelled, and half have another gloss.
"""

import logging
import shutil
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import bluejay
from benchmarks import invented
from benchmarks.timing import median_seconds
from bluejay.io.project.editing import Project
from bluejay.io.writing import serialize
from bluejay.pipeline.projects.updating import update
from tests.io import interlinear_files as files

Word = tuple[str, list[tuple[str, str, str]]]
Text = list[list[Word]]


def conllu(text: Text) -> str:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "text.flextext")).write_text(files.flex(text), encoding="utf-8")
        return serialize(bluejay.read(path)).decode()


FORMATS: dict[str, Callable[[Text], str]] = {
    "flextext": files.flex,
    "eaf": files.elan,
    "sfm": lambda text: files.toolbox(text, wrap=6),
    "conllu": conllu,
}


def analysed(form: str, tag: str) -> Word:
    ending = next((own for own in invented.ENDINGS.get(tag, ()) if form.endswith(own)), "")
    stem, name = form.removesuffix(ending), tag.lower()
    return name, [(stem, stem[::-1], name), *[(ending, ending.upper(), "sfx")] * bool(ending)]


def changed(text: Text, random: Random) -> Text:
    def word(own: Word) -> Word:
        (stem, gloss, tag), *rest = own[1]
        first = (stem + "h", gloss, tag) if random.random() < 0.5 else (stem, gloss + "s", tag)
        return own[0], [first, *rest]

    return [[word(own) if random.random() < 0.01 else own for own in words] for words in text]


def times(words: int, ending: str, folder: Path, runs: int) -> dict[str, float]:
    tagged = invented.sentences(2 * words)
    text, size = list[list[Word]](), 0
    while size < words:
        text.append([analysed(*word) for word in next(tagged) if word[0].isalpha()])
        size += len(text[-1])
    file, first = folder / f"text.{ending}", folder / "first.bluejay"
    file.write_text(FORMATS[ending](text), encoding="utf-8")
    corpus = bluejay.read(file)
    feats = corpus.feats.with_cells(dict.fromkeys(corpus.offsets[:-1:10].tolist(), "Case=Erg"))
    bluejay.write(replace(corpus, feats=feats), draft := folder / "draft.conllu")
    with closing(Project(first)) as project:
        update(project, file)
        update(project, draft)
    file.write_text(FORMATS[ending](changed(text, Random(0))), encoding="utf-8")
    projects = [Project(shutil.copy(first, folder / f"{run}.bluejay")) for run in range(runs)]
    waiting = list(projects)

    def updating() -> None:
        merged = update(waiting.pop(), file).merged
        assert merged and len(merged.text) == len(text) and not merged.disagreements

    try:
        return median_seconds({"read": lambda: bluejay.read(file), "update": updating}, runs)
    finally:
        for project in projects:
            project.close()


def main() -> None:
    parser = ArgumentParser(description="Time updating a project.")
    parser.add_argument("--words", type=int, nargs="+", default=[50_000, 500_000])
    parser.add_argument("--formats", nargs="+", default=list(FORMATS), choices=list(FORMATS))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    print("| file | words | reading | updating | times reading | times the first |")
    print("|---|---|---|---|---|---|")
    for ending in arguments.formats:
        first = 0.0
        for words in arguments.words:
            with TemporaryDirectory() as folder:
                read, updated = times(words, ending, Path(folder), arguments.runs).values()
            first = first or updated
            ratios = f"{updated / read:.2f} | {updated / first:.1f}"
            print(
                f"| {ending} | {words:,} | {read:.2f} s | {updated:.2f} s | {ratios} |", flush=True
            )


if __name__ == "__main__":
    main()
