"""`prior`: fit what other languages teach to treebanks of the user's choice."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from bluejay.annotator.augmentation import variants_of
from bluejay.annotator.families import Families
from bluejay.annotator.prior_file import Prior
from bluejay.data.corpus import Corpus
from bluejay.errors import check_choice, check_seed
from bluejay.io.files import PathLike
from bluejay.io.folders import files_in
from bluejay.io.model_file import Record
from bluejay.io.source import CorpusLike, Source
from bluejay.published.settings import Task
from bluejay.threads import serial_blas, using_threads


def prior(
    treebanks: "PathLike | Iterable[PathLike] | Mapping[str, CorpusLike]",
    *,
    task: Task | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Prior:
    """Fit a prior. Save it, and give the file to `tag` or `parse`.

    Parameters
    ----------
    treebanks
        Files or folders with one file for each language, or corpora by the name of their language.
    task
        Fit only the part that `tag` or `parse` needs. By default both.
    """
    check_choice("task", task, Task)
    check_seed(seed)
    corpora = _by_name(treebanks)
    parts: dict[str, Record] = {}
    with using_threads(threads), serial_blas():
        if task != "parse":
            from bluejay.annotator.tag_prior.fitting import fit_tag_prior

            random = np.random.default_rng(seed)
            variants = [v for n, c in corpora.items() for v in variants_of(n, c, random)]
            parts["tags"] = fit_tag_prior(variants, Families.of(corpora, {}), seed)[0].record()
        if task != "tag":
            from bluejay.annotator.arc_prior.fitting import fit_arc_prior

            parts["arcs"] = fit_arc_prior(corpora, seed).record()
    return Prior(parts, tuple(corpora))


def _by_name(
    treebanks: "PathLike | Iterable[PathLike] | Mapping[str, CorpusLike]",
) -> dict[str, Corpus]:
    if isinstance(treebanks, Mapping):
        return {name: Source.of(corpus).load() for name, corpus in treebanks.items()}
    several = isinstance(treebanks, Iterable) and not isinstance(treebanks, str)
    corpora: dict[str, Corpus] = {}
    for path in files_in(list(treebanks) if several else [treebanks]):  # type: ignore[arg-type, list-item]
        name = Path(path).name.partition(".")[0]
        while name in corpora:
            name += "+"
        corpora[name] = Source.of(path).load()
    return corpora
