"""`tag`: real tags for a corpus, from a saved model or learned from the corpus itself."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from bluejay.api.annotated import Annotated
from bluejay.api.learning import ignored_layers, learner_of, opened, refuse_with_model
from bluejay.api.load import model_of
from bluejay.errors import InputError
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike
from bluejay.io.options import IgnoredLabels
from bluejay.io.prior_file import PriorLike
from bluejay.io.source import CorpusLike, Source
from bluejay.pipeline.drafting import Drafter
from bluejay.pipeline.model import Model, Tagger

if TYPE_CHECKING:
    from distributed import Client


def tag(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    model: "Model | PathLike | None" = None,
    prior: "PriorLike | None" = None,
    encoder: str | None = None,
    fast: bool = False,
    strict: bool = False,
    retag: bool = False,
    ignore_labels: IgnoredLabels | None = None,
    clean: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Annotated[Tagger]:
    """Tag a corpus. Without a model, learn one from the corpus.

    A person's tags are kept, and guide the rest. Guessed ones are guessed again.

    Parameters
    ----------
    lexicon
        Some words and their tags: a file, a `Lexicon`, or a mapping from word to tags.
    model
        A tagger, a parser that holds one, or the file of either.
    prior
        What `prior` made, or its file, to use instead of the one that ships.
    encoder
        A pretrained encoder: its name on the Hugging Face hub, or its folder.
    fast
        Make a simpler model from the network's tags, which tags many times as fast.
    strict
        A listed word takes only its listed tags.
    retag
        Forget an earlier run's guessed tags, and with them its lexicon. A person's tags stay.
    ignore_labels
        For measuring: guess the ``"tags"``, the ``"trees"`` or ``"all"`` as if a person had given
        none. The result lacks those labels, and no sentence of it is checked.
    clean
        Leave out the MISC keys that tell guesses from corrections.
    client
        A Dask client, whose workers read and tag the corpus's files.
    """
    ignored = ignored_layers(ignore_labels)
    if model is None:
        source = Source.of(corpus, lexicon=(listed := opened(lexicon)))
        drafter = learner_of(
            *(source, listed, ignored, client),
            retag=retag, trees=False, prior=prior, strict=strict, encoder=encoder,
            split=not fast, fast=fast, seed=seed, threads=threads,
        ).drafter  # fmt: skip
    else:
        refuse_with_model(
            lexicon=lexicon is not None, prior=prior, encoder=encoder, fast=fast, strict=strict
        )
        if (tagger := model_of(model).tagger) is None:
            raise InputError(f"{model}: this is a parser, not a tagger, and it holds none")
        source, drafter = Source.of(corpus, lexicon=tagger.lexicon), Drafter(tagger, tagger.layers)
    drafter = replace(drafter, ignored=ignored, clean=clean)
    return Annotated(cast(Tagger, drafter.model), source, drafter, threads, client)
