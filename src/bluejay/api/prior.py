"""`prior`: fit what other languages teach to treebanks of the user's choice."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import acceptable
from bluejay.errors import InputError, check_choice, check_seed
from bluejay.io.files import PathLike
from bluejay.io.formats import files_in
from bluejay.io.model_file import Prior
from bluejay.io.options import PriorTask
from bluejay.io.patterns import only_file
from bluejay.io.source import CorpusLike, Source
from bluejay.io.tables import Row, read_sheets
from bluejay.io.text_file import TextFile
from bluejay.threads import serial_blas, using_threads


def prior(
    treebanks: "PathLike | Iterable[PathLike] | Mapping[str, CorpusLike]",
    *,
    task: PriorTask | None = None,
    families: "Mapping[str, str] | PathLike | None" = None,
    encoder: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Prior:
    """Fit a prior. Save it, and give the file to `tag`, `parse` or `gloss`.

    Parameters
    ----------
    treebanks
        Files or folders with one file for each language, or corpora by the name of their language.
    task
        ``"tag"`` needs no trees: such a prior parses much as the shipped one does.
        ``"gloss"`` needs glossed texts, and fits only what `gloss` uses.
        ``"cut"`` needs only words, and fits only what finds word breaks.
        ``"read"`` fits only the tagger and parser of translations, for the treebanks' languages.
    families
        Each language's family, or a table with the columns `code` and `family`. Related languages
        share their weight, and are left out together.
    encoder
        Fit the weights that read this pretrained encoder. Without a `task`, fit nothing else.
    """
    from bluejay.evidence.block import Sources
    from bluejay.evidence.table import fit_blocks
    from bluejay.pretraining.breaks import fit_breaks
    from bluejay.pretraining.fitting import fit_prior
    from bluejay.pretraining.glossing import fit_rankers
    from bluejay.pretraining.readers import fit_readers

    check_choice("task", task, PriorTask)
    check_seed(seed)
    family_of = _families(families) if isinstance(families, str | os.PathLike) else families or {}
    corpora = _by_name(treebanks)
    with using_threads(threads), serial_blas():
        if task == "gloss":
            return Prior(fit_rankers(corpora, seed), tuple(corpora))
        if task == "cut":
            return Prior(fit_breaks(corpora, seed), tuple(corpora))
        if task == "read":
            return Prior(fit_readers(corpora, seed), tuple(corpora))
        parts = fit_blocks(corpora, Sources(encoder=encoder), seed)
        if encoder is not None and task is None:
            return Prior({"encoder": parts["encoder"]}, tuple(corpora))
        return Prior(fit_prior(corpora, family_of, task != "tag", seed) | parts, tuple(corpora))


def _families(path: PathLike) -> dict[str, str]:
    sheets = read_sheets(TextFile.at(only_file(path)))
    header, *rows = sheets[0].rows if sheets else [Row(1, [])]
    names = [name.lower() for name in header.cells]
    if not {"code", "family"} <= set(names):
        raise InputError(f"{path}: a table of families needs the columns `code` and `family`")
    code, family = names.index("code"), names.index("family")
    return {row.cell(code): row.cell(family) for row in rows if row.cell(family)}


def _by_name(
    treebanks: "PathLike | Iterable[PathLike] | Mapping[str, CorpusLike]",
) -> dict[str, LayeredText]:
    if isinstance(treebanks, Mapping):
        return {name: acceptable(Source.of(c).in_words().load()) for name, c in treebanks.items()}
    several = isinstance(treebanks, Iterable) and not isinstance(treebanks, str)
    corpora: dict[str, LayeredText] = {}
    for path in files_in(list(treebanks) if several else [treebanks]):  # type: ignore[arg-type, list-item]
        name = Path(path).name.partition(".")[0]
        while name in corpora:
            name += "+"
        corpora[name] = acceptable(Source.of(path).in_words().load())
    return corpora
