"""`bluejay gloss`, `bluejay tag`, `bluejay parse` and `bluejay suggest`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from bluejay.cli import options
from bluejay.cli.outputs import check_outputs
from bluejay.errors import UsageError
from bluejay.io.options import ReadOptions


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class ResultFlags(options.CorpusFlags):
    """Those that `gloss`, `tag` and `parse` all take.

    Parameters
    ----------
    clean
        Accept all guesses: leave out the marks that tell them from corrections.
    save
        Keep the model in this file.
    report
        Write an HTML page that shows the result.
    gold
        The same text with gold labels, for the report to compare with.
    original
        The FLEx, ELAN, Toolbox or CLDF file that the output is a copy of. By default, the corpus.
    """

    output: options.Output = None
    clean: options.Flag = False
    save: Path | None = None
    report: Path | None = None
    gold: Path | None = None
    output_format: options.OutputFormat = None
    original: Path | None = None
    scheduler: options.Scheduler = None


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags(ResultFlags, options.LearningFlags):
    """Those that `tag` and `parse` both take."""

    strict: options.Strict = False
    retag: options.Retag = False
    ignore_labels: options.IgnoreLabels = None

    def keywords(self, lone_tag_map: bool = True) -> dict[str, Any]:
        own = {"strict": self.strict, "retag": self.retag, "ignore_labels": self.ignore_labels}
        return super().keywords(lone_tag_map) | own


def gloss(
    corpus: options.CorpusPaths,
    /,
    *,
    flags: ResultFlags | None = None,
    model: Path | None = None,
    prior: Path | None = None,
    accept_above: float | None = None,
) -> None:
    """Break words into morphemes and gloss them, learning from those that you have analysed.

    Parameters
    ----------
    model
        Gloss with this saved model, and learn nothing.
    prior
        A file made by `bluejay prior --task gloss`, instead of the one that ships.
    accept_above
        Accept as your own each word whose confidence is above this, such as 0.95.
    """
    from bluejay.io.writing import output_format

    flags = flags or ResultFlags()
    format = output_format(flags.output, flags.output_format)
    if format in ("conllx", "tagged", "tokenized", "raw"):
        raise UsageError(f"the format {format} cannot hold glosses; use a name in .conllu")
    _run("gloss", corpus, flags, model, prior=prior, accept_above=accept_above)


def tag(
    corpus: options.CorpusPaths,
    /,
    *,
    flags: Flags | None = None,
    model: Path | None = None,
    fast: options.Flag = False,
) -> None:
    """Give each word its part of speech, learning from the corpus itself.

    Parameters
    ----------
    model
        Tag with this saved tagger or parser, and learn nothing.
    fast
        Make a simpler model from the network's tags, which tags many times as fast.
    """
    _run("tag", corpus, flags or Flags(), model, fast=fast)


def parse(
    corpus: options.CorpusPaths,
    /,
    *,
    flags: Flags | None = None,
    model: Path | None = None,
    reparse: options.Flag = False,
) -> None:
    """Give each sentence a dependency tree, learning from the corpus itself.

    Parameters
    ----------
    model
        Parse with this saved model. Tags are learned anew with --lexicon, or if it has no tagger.
    reparse
        Guess again all guessed trees, as every run does. Yours stay.
    """
    _run("parse", corpus, flags or Flags(), model, reparse=reparse)


def suggest(
    corpus: options.CorpusPaths,
    /,
    *,
    output: options.Output = None,
    count: Annotated[int, Parameter(name=["--count", "-n"])] = 100,
    sentences: options.Flag = False,
    glosses: options.Flag = False,
    retag: options.Retag = False,
    ignore_labels: options.IgnoreLabels = None,
    flags: options.LearningFlags | None = None,
) -> None:
    """List the words most worth tagging next. Filled in, the sheet is a lexicon.

    Parameters
    ----------
    count
        How many words or sentences to list.
    sentences
        List the sentences most worth correcting instead.
    glosses
        List the words most worth breaking into morphemes and glossing instead.
    """
    flags = flags or options.LearningFlags()
    inputs = *flags.lexicon, flags.lexicon_reading, flags.prior
    check_outputs(output, corpus=corpus, inputs=inputs)
    source, keywords = options.open_corpus(corpus, flags.reading), flags.keywords()
    from bluejay.api import annotator

    annotator.suggest(
        source,
        count=count,
        sentences=sentences,
        glosses=glosses,
        retag=retag,
        ignore_labels=ignore_labels,
        **keywords,
    ).write(output)


def _run(
    command: Literal["gloss", "tag", "parse"],
    corpus: list[Path],
    flags: ResultFlags,
    model: Path | None,
    **own: Any,
) -> None:
    from bluejay.io.distributing import connected
    from bluejay.io.source import Source

    _check(corpus, flags, model, own.get("prior"))
    source, keywords = Source.of(corpus, flags.reading), flags.keywords(lone_tag_map=not model)
    from bluejay.api import annotator, glossing  # after the refusals, since numba loads slowly

    with connected(flags.scheduler) as client:
        run = getattr(glossing if command == "gloss" else annotator, command)
        result = run(source, model=model, clean=flags.clean, client=client, **keywords, **own)
        if flags.save:
            result.model.save(flags.save)
        if flags.report:  # first, since the output may replace the corpus
            result.report(flags.report, gold=flags.gold)
        reading = replace(flags.reading or ReadOptions(), input_format=None)
        original = Source.of(flags.original, reading) if flags.original else None
        result.write(flags.output, format=flags.output_format, original=original)


def _check(corpus: list[Path], flags: ResultFlags, model: Path | None, prior: Path | None) -> None:
    from bluejay.io.writing import check_original, is_copy, lift_path, output_format

    format = output_format(flags.output, flags.output_format)
    if flags.gold and not flags.report:
        raise UsageError("--gold needs --report")
    if flags.original and not is_copy(format):
        raise UsageError("--original is for an output that is a FLEx, ELAN, Toolbox or CLDF file")
    prior = flags.prior if isinstance(flags, Flags) else prior
    inputs = *flags.lexicon, flags.lexicon_reading, model, prior, flags.gold, flags.original
    draft = flags.output if format in ("conllu", "conllx") else None
    lift = lift_path(flags.output) if format == "flex" else None
    outputs = flags.output, flags.save, flags.report, lift
    check_outputs(*outputs, corpus=corpus, inputs=inputs, draft=draft)
    check_original(format, corpus, flags.original)
