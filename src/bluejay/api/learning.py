"""What `tag`, `parse` and `suggest` share: a `Learner` for a corpus of any size."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bluejay.data import provenance
from bluejay.data.layered_text import ARCS, TAGS
from bluejay.data.lexicon import Lexicon
from bluejay.errors import Option, UsageError, check_choice
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.options import IgnoredLabels
from bluejay.io.source import Source
from bluejay.pipeline import lexicons, sampling
from bluejay.pipeline.learner import Learner

if TYPE_CHECKING:
    from distributed import Client


def ignored_layers(ignore_labels: IgnoredLabels | None) -> tuple[str, ...]:
    check_choice("kind of label to ignore", ignore_labels, IgnoredLabels)
    return {None: (), "tags": TAGS, "trees": ARCS, "all": (*TAGS, *ARCS)}[ignore_labels]


def opened(lexicon: "LexiconLike | None") -> Lexicon | None:
    return None if lexicon is None else lexicon_of(lexicon)


def refuse_with_model(**options: object) -> None:
    for name, value in options.items():
        if value not in (None, False):
            raise UsageError(
                "%s is for learning, so it cannot go with %s", Option(name), Option("model")
            )


def learner_of(
    source: Source,
    lexicon: Lexicon | None,
    ignored: tuple[str, ...],
    client: "Client | None" = None,
    *,
    retag: bool,
    seed: int,
    strict: bool = False,
    **settings: Any,
) -> Learner:
    """It holds a sample of a large corpus. The other settings are the `Learner`'s."""
    listed = lexicons.combined(lexicon, source.kept_lexicons)
    if strict and not listed.tags:
        needs = "%s needs %s" + " to have tags" * (lexicon is not None)
        raise UsageError(needs, Option("strict"), Option("lexicon"))
    drawn = replace(
        sampling.sample(source, sampling.MOST_WORDS, seed, client, ignored), origin=None
    )
    if retag:  # and with them the lexicon words that a draft remembers
        drawn = provenance.without_guesses(drawn, TAGS)
    if "upos" in ignored:
        listed = replace(listed, everywhere={})
    return Learner(drawn, lexicon=listed, strict=strict, seed=seed, **settings)
