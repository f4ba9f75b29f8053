"""Where results go, checked before the work that makes them starts."""

import errno
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bluejay.errors import UsageError
from bluejay.io.options import CorpusFormat

if TYPE_CHECKING:
    from bluejay.api.annotated import Annotated


class Results(NamedTuple):
    """The files that `tag` and `parse` write."""

    output: Path | None
    output_format: CorpusFormat | None
    save: Path | None
    report: Path | None
    gold: Path | None

    def check(self, corpus: Sequence[Path], *other_inputs: Path | None) -> None:
        from bluejay.io.writing import output_format

        output_format(self.output, self.output_format)
        if self.gold and not self.report:
            raise UsageError("--gold needs --report")
        check_outputs(self.output, self.save, self.report)
        check_not_input(self.output, *other_inputs, self.gold)
        for path in self.save, self.report:
            check_not_input(path, *corpus, *other_inputs, self.gold)

    def write(self, result: "Annotated[Any]") -> None:
        if self.save:
            result.model.save(self.save)
        if self.report:  # first, since the output may replace the corpus
            result.report(self.report, gold=self.gold)
        result.write(self.output, format=self.output_format)


def check_outputs(*paths: Path | None) -> None:
    files = [path for path in paths if path is not None and str(path) != "-"]
    for path in files:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
        if not path.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, "there is no such folder", str(path.parent))
        if [other.resolve() for other in files].count(path.resolve()) > 1:
            raise UsageError(f"two results cannot both go to {path}")


def check_not_input(path: Path | None, *inputs: Path | None) -> None:
    """A model, a page or a sheet must not replace what it is made from."""
    if path is not None and path.exists():
        for other in inputs:
            if other is not None and other.exists() and path.samefile(other):
                raise UsageError(f"{path} is an input, and would be overwritten")
