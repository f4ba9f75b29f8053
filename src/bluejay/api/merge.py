"""`merge`: two people's work on one text, or two versions of it, as one."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from bluejay.data.disagreements import Disagreement, disagreements_in
from bluejay.data.merging.agreement import Agreement
from bluejay.data.merging.result import Change
from bluejay.errors import UsageError
from bluejay.io.corpus import Corpus
from bluejay.io.files import PathLike, refuse_project, suffix_of
from bluejay.io.merging import merge_texts
from bluejay.io.project_signature import SUFFIX
from bluejay.io.source import CorpusLike, Source
from bluejay.io.writing import output_format, write
from bluejay.pipeline.projects import whole

log = logging.getLogger(__name__)

SHOWN_DISAGREEMENTS = 10


@dataclass(frozen=True, eq=False)
class Merge:
    """The result of `merge`. Printing it gives the command's report."""

    corpus: Corpus
    agreement: dict[str, Agreement]
    """By layer, on the words that both have a person's label for."""
    _counts: dict[str, int] = field(repr=False)
    _project: Callable[[], bytes] = field(repr=False)

    def chunks(self) -> Iterator[Corpus]:
        """`corpus`, so that the result can stand wherever a corpus can."""
        yield self.corpus

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        """All that are open in `corpus`."""
        return disagreements_in(self.corpus)

    def write(self, path: PathLike | None = None) -> None:
        """Write CoNLL-U, or a new project if the name ends in ``.bluejay``."""
        refuse_project(path or "-")
        if path is not None and suffix_of(path) == SUFFIX:
            whole.write_project(self._project(), Path(path))
        elif output_format(path) != "conllu":
            raise UsageError(
                f"{path}: only CoNLL-U and a project hold all of a merge; use a name in .conllu or "
                f"{SUFFIX}, and make other files from that"
            )
        else:
            write(self.corpus, path)

    def __str__(self) -> str:
        lines = [f"{'agreement':<18}{'words':>8}{'agreed':>9}{'kappa':>8}"] * bool(self.agreement)
        for layer, (words, agreed, kappa) in self.agreement.items():
            shown = "-" if kappa is None else f"{kappa:.2f}"
            lines.append(f"{layer:<18}{words:>8,}{agreed / words:>9.1%}{shown:>8}")
        lines = lines or ["No word has a person's label of one kind on both sides."]
        found = self.disagreements
        counts = self._counts | {"disagreements": len(found)}
        lines += ["", *(f"{name:<18}{count:>8,}" for name, count in counts.items())]
        for one in found[:SHOWN_DISAGREEMENTS]:
            lines.append(f"  {self.corpus.headers[one.sentence].id or one.sentence + 1}: {one}")
        if found[SHOWN_DISAGREEMENTS:]:
            lines.append("  and so on; `bluejay check` lists them all")
        return "\n".join(lines)


def merge(ours: CorpusLike, theirs: CorpusLike, *, base: "CorpusLike | None" = None) -> Merge:
    """Put two versions of a text together, so that no person's work is lost.

    A change on one side wins, and a person beats a guess. Where two people disagree, ours stays,
    and a `disagreement` comment keeps theirs.

    Parameters
    ----------
    ours, theirs
        Drafts, projects, or any other corpora.
    base
        The version that both started from. Without it, nothing counts as deleted, and any two
        labels that differ are a disagreement. If ours is a project, it finds its own.
    """
    one, other = Source.of(ours), Source.of(theirs)
    known = None if base is None else Source.of(base).whole()
    if [entry.format for entry in one.files] != ["project"]:
        merged = merge_texts(one.whole(), other.whole(), known)
        if merged.shares_nothing:
            log.warning("%s and %s have no sentence in common", one.name, other.name)
        elif known and not merged.uses_base:
            log.warning("The base has none of their sentences, and is not used")
        corpus = replace(Corpus.like(merged.text), origin=one.origin)
        project = partial(whole.new_project, corpus, Path(one.name).name)
        return Merge(corpus, merged.agreement, _counts(merged.changes), project)
    proposal, text, data = whole.merged_project(one.files[0].file.path, other, known)
    for remark in proposal.remarks:
        log.warning("%s: %s", proposal.name, remark)
    counts = _counts(proposal.changes)
    counts["sentences added"] += sum(size for _, size in proposal.added)
    agreement = proposal.merged.agreement if proposal.merged else {}
    return Merge(replace(Corpus.like(text), origin=one.origin), agreement, counts, lambda: data)


def _counts(changes: Sequence[Change]) -> dict[str, int]:
    sentences = [change for change in changes if change.layer == "sentence"]
    return {
        "sentences added": sum(bool(change.after) for change in sentences),
        "sentences removed": sum(not change.after for change in sentences),
        "sentences reworded": sum(change.layer == "words" for change in changes),
        "other changes": sum(change.layer not in ("sentence", "words") for change in changes),
    }
