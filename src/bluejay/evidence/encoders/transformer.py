"""A pretrained encoder, run with torch. Only this module imports the extra `encoder`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import numpy as np
import regex
import torch
import transformers

from bluejay.data.arrays import Floats, offsets_of
from bluejay.errors import InputError
from bluejay.threads import map_threads

Pieces: TypeAlias = list[list[int]]
"""The subword ids of each word of a passage."""

MOST_PIECES = 12
"""A longer word is read by its first and last pieces."""
BATCH_PIECES = 768
_UNSPACED = regex.compile(r"[\p{P}\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]")


class Transformer:
    """The first layers of an encoder, in single precision.

    Plain 8-bit arithmetic is faster by half, but XLM-R has a few very large dimensions, and its
    vectors then keep a cosine of only 0.75 with the true ones.
    """

    def __init__(self, folder: Path, layer: int) -> None:
        options = {"local_files_only": True, "trust_remote_code": False}
        try:
            with _quiet():
                self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
                model = transformers.AutoModel.from_pretrained(
                    folder, num_hidden_layers=layer, use_safetensors=True, **options
                )
        except Exception as error:  # the libraries raise many kinds, and plain Exception too
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"{folder}: cannot be loaded as an encoder ({reason})") from error
        self.ends = [self.tokenizer.cls_token_id, self.tokenizer.sep_token_id]
        if None in self.ends or model.config.is_encoder_decoder:
            raise InputError(f"{folder}: not an encoder of BERT's kind")
        self.device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self.model = model.float().to(self.device).eval()
        self.room = min(model.config.max_position_embeddings, 512) - 4

    def vectors(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """For each sentence, [word, width]: the mean of each word's pieces."""
        pieces = self._pieces(list(dict.fromkeys(chain.from_iterable(sentences))))
        passages = [
            passage for words in sentences for passage in self._cut([pieces[w] for w in words])
        ]
        batches = list(_batches([sum(map(len, passage)) for passage in passages]))
        with one_thread():
            results = map_threads(lambda batch: self._run([passages[i] for i in batch]), batches)
        found = dict(zip(chain(*batches), chain(*results), strict=True))
        words = np.concatenate([found[number] for number in range(len(passages))])
        return np.split(words, offsets_of([len(sentence) for sentence in sentences])[1:-1])

    def _pieces(self, words: list[str]) -> dict[str, list[int]]:
        split = self.tokenizer(
            [f" {word}" for word in words], add_special_tokens=False, verbose=False
        )
        pieces = {}
        for word, ids in zip(words, split["input_ids"], strict=True):
            # The encoder never saw a space before a comma or inside Chinese.
            if (
                len(ids) > 1
                and _UNSPACED.match(word)
                and not self.tokenizer.decode(ids[:1]).strip()
            ):
                ids = ids[1:]
            if len(ids) > MOST_PIECES:
                ids = ids[: MOST_PIECES // 2] + ids[-MOST_PIECES // 2 :]
            pieces[word] = ids or [self.tokenizer.unk_token_id]
        return pieces

    def _cut(self, words: Pieces) -> Iterator[Pieces]:
        """A sentence in passages that the encoder has room for."""
        start = size = 0
        for end, word in enumerate(words):
            if size + len(word) > self.room:
                yield words[start:end]
                start, size = end, 0
            size += len(word)
        yield words[start:]

    def _run(self, passages: list[Pieces]) -> list[Floats]:
        rows = [[self.ends[0], *chain(*passage), self.ends[1]] for passage in passages]
        shown = np.arange(max(map(len, rows))) < np.array([len(row) for row in rows])[:, None]
        ids = np.full(shown.shape, self.tokenizer.pad_token_id or 0)
        ids[shown] = list(chain(*rows))
        with torch.inference_mode():
            inputs = [torch.from_numpy(array).long().to(self.device) for array in (ids, shown)]
            states = self.model(*inputs).last_hidden_state.cpu().numpy()
        means = []
        for passage, state in zip(passages, states, strict=True):
            sizes = np.array([len(word) for word in passage])
            starts = offsets_of(sizes)
            sums = np.add.reduceat(state[1 : starts[-1] + 1], starts[:-1])
            means.append((sums / sizes[:, None]).astype(np.float16))
        return means


def _batches(sizes: Sequence[int]) -> Iterator[list[int]]:
    """Passages of about one length, so that little work goes into padding."""
    batch: list[int] = []
    for number in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (
            (len(batch) + 1) * sizes[number] > BATCH_PIECES
            or sizes[number] > 1.2 * sizes[batch[0]] + 2
        ):
            yield batch
            batch = []
        batch.append(number)
    yield batch


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep torch's work on the calling thread, for the same bits at any thread count."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _quiet() -> Iterator[None]:
    """Without the library's bars, and its report on the layers that we leave out."""
    switches = transformers.utils.logging
    level, bars = switches.get_verbosity(), switches.is_progress_bar_enabled()
    switches.set_verbosity_error()
    switches.disable_progress_bar()
    try:
        yield
    finally:
        switches.set_verbosity(level)
        if bars:
            switches.enable_progress_bar()
