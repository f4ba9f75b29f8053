"""`bluejay vote`."""

from pathlib import Path

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs
from bluejay.data.universal_tags import LabelColumn
from bluejay.errors import UsageError
from bluejay.published.settings import Voting


def vote(
    files: list[Path],
    /,
    *,
    output: options.Output = None,
    voting: Voting = "aligned",
    labels: LabelColumn | None = None,
    output_format: options.OutputFormat = None,
    reading: options.Reading = None,
) -> None:
    """Combine several taggings of one text, from any tools, by majority.

    Parameters
    ----------
    files
        The tagged files.
    voting
        `aligned` first matches the files' tags to each other; `naive` goes by their names.
    labels
        The column that votes. By default UPOS, or XPOS in a file with no universal tags.
    """
    from bluejay.api import vote as pipeline
    from bluejay.io import writing
    from bluejay.io.patterns import expanded

    if writing.is_copy(writing.output_format(output, output_format)):
        raise UsageError("vote cannot write a FLEx, ELAN, Toolbox or CLDF file; write .conllu")
    check_outputs(output, corpus=files)
    corpora = [options.open_corpus([file], reading) for file in map(Path, expanded(files))]
    voted = pipeline.vote(corpora, voting=voting, labels=labels)
    writing.write(voted, output, format=output_format)
