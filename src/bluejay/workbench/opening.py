"""From a command's files to a running workbench."""

import logging
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError, Option, UsageError, some_of
from bluejay.io.options import ReadOptions
from bluejay.io.patterns import expanded
from bluejay.io.project.backup import is_sound, last_edit
from bluejay.io.project.database import DamageError, backup_of
from bluejay.io.project.editing import Project
from bluejay.io.project_signature import SUFFIX, is_project
from bluejay.pipeline.projects.adding import addition
from bluejay.pipeline.projects.holdings import Holdings
from bluejay.workbench import previews, texts
from bluejay.workbench.learning import Learning
from bluejay.workbench.routes import Routes
from bluejay.workbench.server import Server
from bluejay.workbench.splits import LearnedSplits
from bluejay.workbench.waiting import Waiting
from bluejay.workbench.workbench import Workbench

log = logging.getLogger(__name__)


def project_path(corpus: Sequence[Path], chosen: Path | None) -> Path:
    """The project among the files, or one that is named after the first."""
    if not corpus and not chosen:
        raise UsageError("name a text to start on, or a project to go on with")
    if chosen := chosen or next((f for f in corpus if is_project(f) or f.suffix == SUFFIX), None):
        if chosen.exists() and not is_project(chosen):
            raise InputError(f"{chosen} exists, and is no bluejay project")
        return chosen
    if str(corpus[0]) == "-":
        raise UsageError("text from standard input needs %s", Option("project"))
    first = corpus[0].resolve() if corpus[0].name in ("", "..") else corpus[0]
    return first.with_name((first.stem if first.is_file() else first.name) + SUFFIX)


def open_workbench(
    path: Path, corpus: Sequence[Path], reading: ReadOptions, lexicon: Lexicon | None
) -> Waiting:
    """Make or resume a project, and add the texts that it lacks. New versions of its own wait."""
    files = [file for file in corpus if file.resolve() != path.resolve()]
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: there is no such folder")
    resumed = path.exists() or backup_of(path).exists()
    if not resumed:  # read first, so that a bad text leaves no project behind
        named = texts.first_texts(files or [path], path, reading, lexicon)
    project = Project(path)
    try:
        if lexicon is not None:
            kept = project.given_lexicon()
            if lexicon.has_words:  # a gloss map is about the text, so it outlasts the words
                kept = replace(lexicon, gloss_map=kept.gloss_map)
            project.set_lexicon(kept.with_maps_of(lexicon))
        waiting = Waiting(workbench := Workbench(project))
        if resumed:
            named = texts.more_texts(files, project, reading)
        if named.new:
            workbench.apply(addition(Holdings(project), named.new))
            if remark := LearnedSplits(workbench).apply():
                log.info("%s", remark)
        if not len(outline := workbench.outline):
            raise InputError(f"{path} has no text yet; name one to add")
        sizes = f"{len(outline):,} sentences, {outline.checked.sum():,} of them checked"
        names = ", ".join(arrival.reading.name for arrival, _ in named.new)
        added = f", after adding {names}" * bool(resumed and names)
        log.info("%s %s%s: %s", "Resuming" if resumed else "Made", path, added, sizes)
        for proposal in waiting.line_up(named.others):
            summary = "; ".join(f"{count:,} {what}" for count, what in previews.counts(proposal))
            log.info(
                "%s would change %s: %s. Accept or decline that on the Files page",
                *(proposal.name, some_of(proposal.texts, 3) or "the project"),
                summary or "nothing of your work",
            )
    except BaseException:
        project.close()
        raise
    return waiting


def annotate(
    corpus: Sequence[Path],
    project: Path | None = None,
    *,
    port: int = 0,
    browser: bool = True,
    reading: ReadOptions | None = None,
    lexicon: Lexicon | None = None,
    announce: Callable[[str], None],
    may_restore: Callable[[DamageError, str], bool],
    **settings: Any,
) -> None:
    """Serve a project until Ctrl-C, and announce its address. The settings are the `Learner`'s.

    `may_restore` is asked if the project is damaged, and is told the backup's last edit.
    """
    corpus = list(map(Path, expanded(corpus)))
    path, reading = project_path(corpus, project), reading or ReadOptions()
    with closing(Server(port)) as server:
        try:
            waiting = open_workbench(path, corpus, reading, lexicon)
        except DamageError as error:
            # The damaged one may be a colleague's, which was named among the files.
            can_restore = backup_of(path).is_file() and not is_sound(path)
            if not can_restore or not may_restore(error, last_edit(path)):
                raise
            Project(path, restoring=True).close()
            log.info("Restored %s from its backup", path)
            waiting = open_workbench(path, corpus, reading, lexicon)
        workbench = waiting.workbench
        with closing(workbench.project), closing(Learning(workbench, settings)) as learning:
            learning.ask()
            with workbench.lock:
                workbench.snapshot()  # so that the first search is as quick as the others
            log.info("Every edit is saved at once. Keep this window open, and stop with Ctrl-C.")
            announce(server.url)
            if browser:
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            with suppress(KeyboardInterrupt):
                server.run(Routes(waiting, learning, reading))
    log.info("To go on, run the same command, or: bluejay annotate %s", path)
