"""The jobs of mkcls and wcluster, which keep every word's bytes as they are."""

from pathlib import Path

from bluejay.api.cluster import ClassSearch, rows_of
from bluejay.clustering.bigrams import Bigrams
from bluejay.io.classes import ClassedWord, class_file, mkcls_categories
from bluejay.io.files import atomic_write, output_stream
from bluejay.io.verbatim import BYTES_AS_TEXT, read_verbatim
from bluejay.threads import using_threads


def mkcls(corpus: str, output: str | None, search: ClassSearch) -> None:
    # Moses trusts any output that exists, so it is the last file to appear.
    with using_threads(None), atomic_write(output) if output else output_stream(None) as stream:
        rows = _classed_words(corpus, search, lines_are_sentences=True)
        stream.write(class_file(rows, "mkcls"))
        if output and not _is_device(output):
            with atomic_write(f"{output}.cats") as categories:
                categories.write(mkcls_categories(rows))


def wcluster(corpus: str, folder: Path, search: ClassSearch) -> None:
    rows = _classed_words(corpus, search, lines_are_sentences=False)
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_write(folder / "paths") as stream:
        stream.write(class_file(rows, "paths"))


def _classed_words(
    corpus: str, search: ClassSearch, *, lines_are_sentences: bool
) -> list[ClassedWord]:
    bigrams = Bigrams.of(read_verbatim(corpus, lines_are_sentences=lines_are_sentences))
    spellings = [word.encode(BYTES_AS_TEXT) for word in bigrams.vocabulary]
    return rows_of(search.run(bigrams, corpus), spellings)


def _is_device(path: str) -> bool:
    return Path(path).exists() and not Path(path).is_file()
