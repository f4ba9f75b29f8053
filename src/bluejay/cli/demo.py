"""`bluejay demo`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.annotate import NoBrowser, Port
from bluejay.cli.outputs import check_outputs
from bluejay.errors import UsageError

if TYPE_CHECKING:
    from bluejay.data.layered_text import LayeredText

WIDTH, SENTENCES = 79, 3
NEXT_STEPS = """\
Now try your own text, in any language:
  bluejay annotate text.txt      # correct it in your browser, while it learns
  bluejay tag text.txt -o tagged.conllu --report tags.html
  bluejay parse text.txt -o trees.conllu"""


def demo(
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    report: Path | None = None,
    annotate: options.Flag = False,
    port: Port = 0,
    no_browser: NoBrowser = False,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> None:
    """Find the parts of speech in Python's language reference, with no labels.

    Parameters
    ----------
    output
        Write the tagged text here.
    report
        Write an HTML page that shows the result.
    annotate
        Open the text in the workbench instead, as the project `demo.bluejay`.
    """
    from bluejay.api import demo as texts
    from bluejay.io.files import output_stream

    if annotate:
        if output or report:
            raise UsageError("--annotate writes no --output or --report; export from its page")
        return _annotate(port, no_browser, options.LearningFlags(seed=seed, threads=threads))
    check_outputs(output, report)
    result = texts.demo(seed=seed, threads=threads)
    corpus = result.corpus
    opening = (
        f"bluejay read {len(corpus.form):,} words of Python's language reference. It has never\n"
        "seen an English label or dictionary. These are its tags, mistakes and all:"
    )
    parts = [opening, "\n".join(_commonest_words(corpus)), *_examples(corpus), NEXT_STEPS]
    with output_stream(None) as stream:
        stream.write("\n\n".join(parts).encode() + b"\n")
    if output:
        result.write(output)
    if report:
        result.report(report)
    return None


def _annotate(port: int, no_browser: bool, flags: options.LearningFlags) -> None:
    from bluejay.cli.annotate import annotate
    from bluejay.data.layered_text import LayeredText
    from bluejay.io.python_reference import reference_sentences
    from bluejay.io.writing import write

    project = Path("demo.bluejay")
    with TemporaryDirectory() as folder:
        texts = [] if project.exists() else [Path(folder, "python-reference.tok")]
        for text in texts:
            write(LayeredText.from_sentences(reference_sentences()), text)
        annotate(texts, project=project, port=port, no_browser=no_browser, flags=flags)


def _commonest_words(corpus: "LayeredText") -> Iterator[str]:
    pairs = Counter(zip(corpus.upos, map(str.lower, corpus.form), strict=True)).most_common()
    for tag, count in Counter(corpus.upos).most_common():
        if (share := count / len(corpus.form)) >= 0.005:
            words = " ".join(word for (its_tag, word), _ in pairs if its_tag == tag)
            yield f"  {tag:<6}{share:4.0%}  {words} "[: WIDTH + 1].rpartition(" ")[0]


def _examples(corpus: "LayeredText") -> list[str]:
    """Sentences from all over the text that fit on a line, each above its tags."""
    forms, tags, fitting = corpus.form.tolist(), corpus.upos.tolist(), []
    for start, end in zip(corpus.offsets[:-1], corpus.offsets[1:], strict=True):
        pairs = list(zip(forms[start:end], tags[start:end], strict=True))
        above = " ".join(word.ljust(len(tag)) for word, tag in pairs)
        below = " ".join(tag.ljust(len(word)) for word, tag in pairs)
        if WIDTH - 20 < len(above) <= WIDTH - 2 and forms[start].istitle():
            fitting.append(f"  {above.rstrip()}\n  {below.rstrip()}")
    return fitting[:: len(fitting) // SENTENCES + 1]
