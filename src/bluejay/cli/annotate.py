"""`bluejay annotate`."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.errors import check_seed

Port = Annotated[
    int, Parameter(help="The page's port. Any free one by default.", show_default=False)
]
NoBrowser = Annotated[
    options.Flag, Parameter(help="Only print the page's address.", show_default=False)
]


def annotate(
    corpus: Annotated[list[Path] | None, options.PATH_OR_HYPHEN] = None,
    /,
    *,
    project: Path | None = None,
    port: Port = 0,
    no_browser: NoBrowser = False,
    restore: options.Flag = False,
    strict: options.Strict = False,
    flags: options.LearningFlags | None = None,
) -> None:
    """Gloss, tag and parse in your browser, while bluejay learns from you.

    Parameters
    ----------
    corpus
        Files or folders of text, or a project to go on with. A new version of a text, or a
        colleague's project, waits on the page until you accept it.
    project
        The file that keeps your work. By default the first text's name, with `.bluejay`.
    restore
        If the project is damaged or missing, restore it from its backup without asking.
    """
    from bluejay.evidence.encoders.pretrained import Pretrained
    from bluejay.io.model_file import prior_of
    from bluejay.threads import using_threads
    from bluejay.workbench import opening

    flags = flags or options.LearningFlags()
    check_seed(flags.seed)
    with using_threads(flags.threads):  # a bad setting is refused here, and not later on the page
        if flags.prior:
            prior_of(flags.prior)
        if flags.encoder:
            Pretrained.find(flags.encoder)
    opening.annotate(
        corpus or [],
        project,
        port=port,
        browser=not no_browser,
        reading=flags.reading,
        announce=partial(print, flush=True),
        may_restore=lambda damage, last_edit: restore or _agrees_to_restore(damage, last_edit),
        strict=strict,
        **flags.keywords(),
    )


def _agrees_to_restore(damage: Exception, last_edit: str) -> bool:
    if not sys.stdin.isatty():
        return False
    from rich.prompt import Confirm
    from rich.text import Text

    question = f"{damage}.\nThe backup is sound, and its last edit is {last_edit}. Restore it now?"
    with suppress(EOFError):
        return Confirm.ask(Text(question), default=True)
    return False
