"""`tag`: real tags for a corpus, from a saved model or learned from the corpus itself."""

from typing import TYPE_CHECKING

from bluejay.annotator import sampling
from bluejay.annotator.drafting import Drafter
from bluejay.annotator.learner import Learner
from bluejay.annotator.models import tagger_of
from bluejay.annotator.network_tagger import NetworkTagger
from bluejay.annotator.prior_file import PriorLike
from bluejay.api.annotated import Annotated
from bluejay.api.load import model_of
from bluejay.data import provenance
from bluejay.data.lexicon import Lexicon
from bluejay.data.provenance import TAGS
from bluejay.errors import UsageError
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.source import CorpusLike, Source
from bluejay.published.loading import AnyModel, AnyTagger
from bluejay.threads import serial_blas, using_threads

if TYPE_CHECKING:
    from distributed import Client


def tag(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    model: "AnyModel | PathLike | None" = None,
    prior: "PriorLike | None" = None,
    encoder: str | None = None,
    fast: bool = False,
    strict: bool = False,
    retag: bool = False,
    clean: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Annotated[AnyTagger]:
    """Tag a corpus. Without a model, learn one from the corpus.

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
        Ignore the tags that the corpus has. By default they are kept, and guide the rest.
    clean
        Leave out the MISC keys that tell guesses from corrections.
    client
        A Dask client, whose workers read and tag the corpus's files.
    """
    ignored = TAGS if retag else ()
    listed = checked_lexicon(lexicon, strict)
    if model is None:
        source = Source.of(corpus, lexicon=listed)
        drawn = sampling.sample(source, sampling.MOST_WORDS, seed, client, ignored)
        learner = Learner(
            drawn,
            lexicon=listed,
            trees=False,
            prior=prior,
            strict=strict,
            encoder=encoder,
            split=not fast,
            seed=seed,
            threads=threads,
        )
        tagger = tagger_of(learner.model)
        if fast and isinstance(tagger, NetworkTagger):
            from bluejay.annotator.quick_tagger import distill

            with using_threads(threads), serial_blas():
                tagger = distill(tagger, provenance.given(drawn))
    elif lexicon is not None or prior is not None:
        raise UsageError("a lexicon or a prior is for learning, so it cannot go with --model")
    elif encoder is not None or fast:
        raise UsageError("--encoder and --fast are for learning, so they cannot go with --model")
    else:
        tagger = tagger_of(model_of(model), model)
        source = Source.of(corpus, lexicon=tagger.lexicon)
    return Annotated(tagger, source, Drafter(tagger, ignored, clean), threads, client)


def checked_lexicon(lexicon: "LexiconLike | None", strict: bool) -> Lexicon | None:
    listed = None if lexicon is None else lexicon_of(lexicon)
    if strict and not (listed and listed.tags):
        raise UsageError("--strict needs --lexicon" + (" to have tags" if listed else ""))
    return listed
