"""`bluejay demo`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.annotate import NoBrowser, Port
from bluejay.cli.outputs import check_outputs
from bluejay.errors import UsageError

if TYPE_CHECKING:
    from bluejay.api.demo import GlossingDemo
    from bluejay.data.layered_text import LayeredText

WIDTH, SENTENCES = 79, 3
NEXT_STEPS = """\
Now try your own text, in any language:
  bluejay annotate text.txt      # correct it in your browser, while it learns
  bluejay gloss texts.flextext -o glossed.flextext --report glosses.html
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
    """Tag Python's language reference with no labels, and gloss an invented language.

    Parameters
    ----------
    output
        Write the tagged text here.
    report
        Write an HTML page that shows the tags.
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
    parts = [opening, "\n".join(_commonest_words(corpus)), *_examples(corpus)]
    parts += [*_glosses(texts.glossing_demo(seed=seed, threads=threads)), NEXT_STEPS]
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
        above, below = _aligned(list(zip(forms[start:end], tags[start:end], strict=True)), " ")
        if WIDTH - 20 < len(above) <= WIDTH - 2 and forms[start].istitle():
            fitting.append(f"  {above.rstrip()}\n  {below.rstrip()}")
    return fitting[:: len(fitting) // SENTENCES + 1]


def _glosses(result: "GlossingDemo") -> list[str]:
    """What was asked, sentences that have a new word whether right or wrong, and the score."""
    from bluejay.api.demo import GIVEN_SENTENCES
    from bluejay.data.column import BLANK
    from bluejay.data.glossed_words import glossed_words
    from bluejay.data.morphemes import GAP, plain_line

    text, fitting = result.guessed, []
    cells = [
        (
            word.form,
            *(plain_line(word.morphemes, cell).strip(BLANK) or GAP for cell in ("form", "gloss")),
            ("" if word.confidence is None else f"{word.confidence:.0%} ") + "new" * unseen,
        )
        for word, unseen in zip(glossed_words(text), result.unseen.tolist(), strict=True)
    ]
    for header, start, end in zip(text.headers, text.offsets, text.offsets[1:], strict=False):
        lines = [*_aligned(cells[start:end], "  "), f"‘{header.translations[0][1]}’"]
        if result.unseen[start:end].any() and max(map(len, lines)) <= WIDTH - 2:
            fitting.append("\n".join(f"  {line.rstrip()}" for line in lines))
    opening = (
        f"Next, a language that a program invented. Given {GIVEN_SENTENCES} glossed sentences, "
        f"bluejay glossed {len(text)} more, from their words and translations. Under each guess is "
        "its confidence. A new word is in none of the given sentences:"
    )
    closing = (
        f"All glosses are right in {result.accuracy:.0f}% of the {len(text.form)} words, and in "
        f"{result.unseen_accuracy:.0f}% of the {result.unseen.sum()} new ones. "
        "Real languages are harder."
    )
    examples = fitting[:: len(fitting) // SENTENCES + 1]
    return [fill(opening, WIDTH), *examples, fill(closing, WIDTH)]


def _aligned(words: Sequence[Sequence[str]], gap: str) -> list[str]:
    """Lines in which each word's cells stand under each other."""
    padded = ([cell.ljust(max(map(len, word))) for cell in word] for word in words)
    return [gap.join(line) for line in zip(*padded, strict=True)]
