"""`bluejay demo`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs

if TYPE_CHECKING:
    from bluejay.data.corpus import Corpus

WIDTH, SENTENCES = 79, 3
NEXT_STEPS = """\
Now try your own text, in any language:
  bluejay tag text.txt -o tagged.conllu --report tags.html
  bluejay suggest text.txt -o words.xlsx       # tag these 100 words yourself
  bluejay parse text.txt --lexicon words.xlsx -o trees.conllu"""


def demo(
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    report: Path | None = None,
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
    """
    from bluejay.api import demo as pipeline
    from bluejay.io.writing import output_stream

    check_outputs(output, report)
    result = pipeline.demo(seed=seed, threads=threads)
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


def _commonest_words(corpus: "Corpus") -> Iterator[str]:
    pairs = Counter(zip(corpus.upos, map(str.lower, corpus.form), strict=True)).most_common()
    for tag, count in Counter(corpus.upos).most_common():
        if (share := count / len(corpus.form)) >= 0.005:
            words = " ".join(word for (its_tag, word), _ in pairs if its_tag == tag)
            yield f"  {tag:<6}{share:4.0%}  {words} "[: WIDTH + 1].rpartition(" ")[0]


def _examples(corpus: "Corpus") -> list[str]:
    """Sentences from all over the text that fit on a line, each above its tags."""
    forms, tags, fitting = corpus.form.tolist(), corpus.upos.tolist(), []
    for start, end in zip(corpus.offsets[:-1], corpus.offsets[1:], strict=True):
        pairs = list(zip(forms[start:end], tags[start:end], strict=True))
        above = " ".join(word.ljust(len(tag)) for word, tag in pairs)
        below = " ".join(tag.ljust(len(word)) for word, tag in pairs)
        if WIDTH - 20 < len(above) <= WIDTH - 2 and forms[start].istitle():
            fitting.append(f"  {above.rstrip()}\n  {below.rstrip()}")
    return fitting[:: len(fitting) // SENTENCES + 1]
