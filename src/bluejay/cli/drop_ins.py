"""The jobs of mkcls and wcluster, which keep every word's bytes as they are."""

import logging
from pathlib import Path

from bluejay.api.cluster import ClassSearch, rows_of
from bluejay.cli.outputs import check_outputs
from bluejay.clustering.bigrams import Bigrams
from bluejay.clustering.classes import Clustering
from bluejay.clustering.graph import UNCLASSED, Pins
from bluejay.errors import InputError
from bluejay.io.classes import ClassedWord, class_file, mkcls_categories
from bluejay.io.files import atomic_write, is_device, output_stream
from bluejay.io.patterns import only_file
from bluejay.io.verbatim import BYTES_AS_TEXT, read_verbatim
from bluejay.threads import using_threads

log = logging.getLogger(__name__)


def mkcls(corpus: Path, output: Path | None, pins: Path | None, search: ClassSearch) -> None:
    categories = Path(f"{output}.cats") if output and not is_device(output) else None
    # Moses trusts any output that exists, so it is the last file to appear.
    with using_threads(None), atomic_write(output) if output else output_stream(None) as stream:
        check_outputs(output, categories, inputs=[corpus, pins])
        bigrams = Bigrams.of(read_verbatim(only_file(corpus), lines_are_sentences=True))
        pinned = _read_pins(pins, bigrams, search.classes) if pins else None
        clustering = search.run(bigrams, str(corpus), pinned)
        rows = _rows(clustering)
        stream.write(class_file(rows, "mkcls"))
        if categories:
            with atomic_write(categories) as file:
                file.write(mkcls_categories(rows))
    if output:
        log.info("%s", _written(clustering, output))


def wcluster(
    corpus: Path, paths: Path, restriction: Path | None, log_file: Path | None, search: ClassSearch
) -> None:
    outputs = [path for path in (paths, log_file) if path]
    # Missing folders are made only once there is a result, so the first of them stands in.
    check_outputs(*(path for path in outputs if path.parent.exists()), inputs=[corpus, restriction])
    for path in outputs:
        check_outputs(*[folder for folder in path.parents if not folder.exists()][-1:])
    bigrams = Bigrams.of(read_verbatim(only_file(corpus), lines_are_sentences=False))
    left_out = _unlisted(restriction, bigrams) if restriction else None
    clustering = search.run(bigrams, str(corpus), left_out)
    message = _written(clustering, paths)
    contents = class_file(_rows(clustering), "paths"), f"{message}\n".encode(errors="replace")
    for path, content in zip(outputs, contents, strict=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as stream:
            stream.write(content)
    log.info("%s", message)


def _read_pins(path: Path, bigrams: Bigrams, classes: int) -> Pins:
    """As in mkcls, 0 and 1 are the class of rare words, and other names are numbered in turn."""
    indices = {word: index for index, word in enumerate(bigrams.vocabulary)}
    rows = list(read_verbatim(only_file(path), lines_are_sentences=True))
    numbers, pinned = dict[str, int](), {}
    for word, *names in rows:
        if len(names) != 1:
            raise InputError(f"{path}: the line of {word[:40]!r} is not a word and its class")
        if word in indices:
            is_rare = names[0] in ("0", "1")
            pinned[indices[word]] = (
                UNCLASSED if is_rare else numbers.setdefault(names[0], len(numbers))
            )
    if len(numbers) > classes:
        raise InputError(f"{path} has {len(numbers):,} classes, and -c allows only {classes:,}")
    if absent := sum(row[0] not in indices for row in rows):
        log.warning("%s: words that are not in the corpus: %d", path, absent)
    return pinned


def _unlisted(path: Path, bigrams: Bigrams) -> Pins:
    listed = set(read_verbatim(only_file(path), lines_are_sentences=False).vocabulary)
    if listed.isdisjoint(bigrams.vocabulary):
        raise InputError(f"{path}: none of these words is in the text")
    return {index: UNCLASSED for index, word in enumerate(bigrams.vocabulary) if word not in listed}


def _rows(clustering: Clustering) -> list[ClassedWord]:
    return rows_of(clustering, [word.encode(BYTES_AS_TEXT) for word in clustering.vocabulary])


def _written(clustering: Clustering, path: Path) -> str:
    words = (clustering.classes != UNCLASSED).sum()
    return f"Wrote {words:,} words in {clustering.size:,} classes to {path}"
