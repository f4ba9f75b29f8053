"""The arguments that several commands share, declared once."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from bluejay.io.options import CorpusFormat, IgnoredLabels, LexiconOptions, ReadOptions

if TYPE_CHECKING:
    from bluejay.data.lexicon import Lexicon
    from bluejay.io.source import Source


def _refuse_flags(_: object, paths: list[Path] | Path | None) -> None:
    """A path may be a hyphen, which would otherwise let a mistyped flag pass for a file."""
    for path in paths if isinstance(paths, list) else [paths]:
        if str(path).startswith("-") and str(path) != "-" and not Path(str(path)).exists():
            raise ValueError(f"{path} is neither a file nor a known option.")


PATH_OR_HYPHEN = Parameter(allow_leading_hyphen=True, validator=_refuse_flags)

Flag = Annotated[bool, Parameter(negative=())]
Strict = Annotated[Flag, Parameter(help="A word in the lexicon takes only the tags listed there.")]
Retag = Annotated[
    Flag,
    Parameter(
        help="Guess again all guessed tags, without the lexicon that a draft remembers. Yours stay."
    ),
]
CorpusPaths = Annotated[
    list[Path], PATH_OR_HYPHEN, Parameter(help="Files, folders or patterns; `-` is standard input.")
]
Output = Annotated[
    Path | None,
    PATH_OR_HYPHEN,
    Parameter(name=["--output", "-o"], help="Where to write. Standard output by default."),
]
OutputFormat = Annotated[
    CorpusFormat | None,
    Parameter(
        help="conllu, conllx, tagged, tokenized, raw, flex, elan, toolbox or cldf. "
        "CoNLL-U by default, or what the output's name says.",
        show_choices=False,
    ),
]
IgnoreLabels = Annotated[
    IgnoredLabels | None,
    Parameter(help="For measuring: guess these as if you had given none, in place of yours."),
]
Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]
Threads = Annotated[int | None, Parameter(help="How many cores to use. All by default.")]
LexiconPaths = Annotated[
    tuple[Path, ...],
    Parameter(
        help="Words and their tags or glosses: TSV, CSV, xlsx, LIFT, Toolbox, UniMorph or "
        "kaikki. May be repeated.",
        show_default=False,
    ),
]
Reading = Annotated[ReadOptions | None, Parameter(name="*", group="Reading the corpus")]
LexiconReading = Annotated[
    LexiconOptions | None, Parameter(name="*", group="Reading the lexicon", negative_bool=())
]


Scheduler = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler, to spread the work over.")
]
Encoder = Annotated[
    str | None,
    Parameter(help="A pretrained encoder, such as FacebookAI/xlm-roberta-base, or its folder."),
]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class CorpusFlags:
    """The flags of every command that learns from a corpus and a lexicon."""

    lexicon: LexiconPaths = ()
    seed: Seed = 0
    threads: Threads = None
    reading: Reading = None
    lexicon_reading: LexiconReading = None

    def keywords(self, lone_tag_map: bool = True) -> dict[str, Any]:
        """For the API."""
        options = self.lexicon_reading
        if options and not self.lexicon and not lone_tag_map:
            options = replace(options, tag_map=None)
        lexicon = open_lexicon(self.lexicon, options, maps_alone=True)
        return {"lexicon": lexicon, "seed": self.seed, "threads": self.threads}


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class LearningFlags(CorpusFlags):
    """The flags of every command that learns as `tag` does.

    Parameters
    ----------
    prior
        A file made by `bluejay prior`, instead of the one that ships.
    """

    prior: Path | None = None
    encoder: Encoder = None

    def keywords(self, lone_tag_map: bool = True) -> dict[str, Any]:
        return super().keywords(lone_tag_map) | {"prior": self.prior, "encoder": self.encoder}


def open_corpus(paths: list[Path], options: ReadOptions | None) -> "Source":
    from bluejay.io.source import Source

    return Source.of(paths, options)


def open_lexicon(
    paths: Path | tuple[Path, ...] | None, options: LexiconOptions | None, maps_alone: bool = False
) -> "Lexicon | None":
    """Maps alone are for the text's tags and glosses, and are a lexicon with no words."""
    from bluejay.io.lexicons import lexicon_of

    mapped = maps_alone and options is not None and (options.tag_map or options.gloss_map)
    return lexicon_of(paths or (), options) if paths or mapped else None
