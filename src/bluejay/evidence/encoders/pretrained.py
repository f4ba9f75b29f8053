"""Finding a pretrained encoder, on the model hub or in a folder."""

import hashlib
import json
import logging
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from bluejay import progress
from bluejay.data.arrays import Floats
from bluejay.data.text import Text
from bluejay.errors import InputError

log = logging.getLogger(__name__)

if TYPE_CHECKING:
    from bluejay.evidence.encoders.transformer import Transformer


DEPTH = 0.6
"""Syntax is plainest a little past an encoder's middle: layer 7 of 12."""
WORDS_A_STEP = 2000
"""So many are encoded between two writes to the cache, which an interrupted run keeps."""
_FILES = (".json", ".txt", ".model", ".safetensors")

Sentence: TypeAlias = tuple[str, ...]
_FAILURES = (OSError, sqlite3.Error)


class VectorCache:
    """Sentences' vectors on disk. A cache that cannot be read or written only costs time."""

    def __init__(self, path: Path) -> None:
        self.path, self.warned = path, False

    def load(self, sentences: Iterable[Sentence]) -> dict[Sentence, Floats]:
        """Those that it has."""
        found: dict[Sentence, Floats] = {}
        query = "SELECT vectors FROM sentences WHERE digest = ?"
        with suppress(*_FAILURES), self._connect() as database:
            for sentence in sentences:
                for (saved,) in database.execute(query, [_sentence_key(sentence)]):
                    found[sentence] = np.frombuffer(saved, "<f2").reshape(len(sentence), -1)
        return found

    def save(self, vectors: Mapping[Sentence, Floats]) -> None:
        rows = [
            (_sentence_key(words), table.astype("<f2").tobytes())
            for words, table in vectors.items()
        ]
        try:
            with self._connect() as database:
                database.executemany("INSERT OR REPLACE INTO sentences VALUES (?, ?)", rows)
        except _FAILURES as error:
            if not self.warned:
                log.warning("%s: cannot keep vectors for the next run (%s)", self.path, error)
            self.warned = True

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
            columns = "digest BLOB PRIMARY KEY, vectors BLOB"
            database.execute(f"CREATE TABLE IF NOT EXISTS sentences ({columns})")
            yield database


@dataclass(frozen=True, eq=False)
class Pretrained:
    name: str
    revision: str
    """The hub's commit, or a digest of a folder's weights."""
    folder: Path
    layer: int

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Pretrained":
        """The encoder in this folder, or else of this name on the hub, downloaded once."""
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError('an encoder needs more libraries: pip install "bluejay[encoder]"')
        local = Path(name).is_dir()
        folder = Path(name) if local else _snapshot(name, revision)
        try:
            settings = json.loads((folder / "config.json").read_bytes())
            layers = settings.get("num_hidden_layers") or settings["n_layers"]
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"{name}: not an encoder: no config.json gives its layers") from error
        found = _digest(folder) if local else folder.name
        return cls(
            str(folder.resolve()) if local else name, found, folder, max(round(DEPTH * layers), 1)
        )

    def __reduce__(self) -> tuple[Callable[..., "Pretrained"], tuple[str, str]]:
        """A cluster's workers find the encoder for themselves."""
        return self.find, (self.name, self.revision)

    @cached_property
    def fingerprint(self) -> Floats:
        """The vectors of a fixed sentence, which tell the encoder under any name or in a folder."""
        return self.vectors(Text.of([["The", "jays", "sing", "."]]))

    def matches(self, fingerprint: Floats) -> bool:
        own = self.fingerprint
        return own.shape == fingerprint.shape and np.allclose(own, fingerprint, 0.02, 0.05)

    def vectors(self, text: Text) -> Floats:
        """[token, width], in half precision. No sentence is encoded twice, even in a later run."""
        sentences, cache = list(text), self._cache
        found = cache.load(set(sentences))
        missing = sorted(set(sentences) - set(found), key=lambda words: (len(words), words))
        if missing:
            ends = np.cumsum([len(sentence) for sentence in missing])
            steps = ends // WORDS_A_STEP
            with progress.stage("Encoding the words", int(ends[-1])) as advance:
                for step in np.unique(steps):
                    part = [missing[number] for number in np.flatnonzero(steps == step)]
                    encoded = dict(zip(part, self._transformer.vectors(part), strict=True))
                    cache.save(encoded)
                    found |= encoded
                    advance(sum(map(len, part)))
        return np.concatenate([found[sentence] for sentence in sentences])

    @cached_property
    def _cache(self) -> VectorCache:
        return VectorCache(cache_folder() / f"{self.revision}-layer{self.layer}-v1.sqlite")

    @cached_property
    def _transformer(self) -> "Transformer":
        from bluejay.evidence.encoders.transformer import Transformer

        return Transformer(self.folder, self.layer)


def cache_folder() -> Path:
    """Beside the hub's own cache, so that HF_HOME moves both."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "bluejay"


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.suffix in _FILES and path.is_file():
            with path.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:40]


def _snapshot(name: str, revision: str | None) -> Path:
    """The folder of a hub's model. Once it is whole, the network is never asked again."""
    import huggingface_hub as hub

    try:
        config = hub.try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str) and _has_weights(Path(config).parent):
            return Path(config).parent
        return _download(name, revision)
    except (hub.errors.HFValidationError, hub.errors.RepositoryNotFoundError) as error:
        raise InputError(f"{name}: no such folder, and no such model on the hub") from error
    except InputError:
        raise
    except Exception as error:  # those of the HTTP library, which differs between versions
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{name}: cannot be downloaded; check the name and the network ({reason})"
        ) from error


def _has_weights(folder: Path) -> bool:
    """In one file, or up to the last of several."""
    return (folder / "model.safetensors").exists() or any(
        re.search(r"-(\d+)-of-\1\.safetensors$", path.name) for path in folder.iterdir()
    )


def _download(name: str, revision: str | None) -> Path:
    import huggingface_hub as hub

    listed = hub.model_info(name, revision=revision, timeout=20).siblings or ()
    files = [file.rfilename for file in listed if "/" not in file.rfilename]
    weights = [file for file in files if file.endswith(".safetensors")]
    if not weights:
        raise InputError(f"{name}: has no weights in safetensors, the format that runs no code")
    addresses = (hub.hf_hub_url(name, file, revision=revision) for file in weights)
    size = sum(hub.get_hf_file_metadata(address).size or 0 for address in addresses)
    log.warning("Downloading %s, once: %s MB", name, f"{size / 1e6:,.0f}")
    # The weights come last, so that their presence shows that the rest is there.
    for file in sorted((file for file in files if file.endswith(_FILES)), key=weights.__contains__):
        path = hub.hf_hub_download(name, file, revision=revision)
    return Path(path).parent


def _sentence_key(sentence: Sentence) -> bytes:
    return hashlib.sha256(json.dumps(sentence).encode()).digest()
