"""The table of the blocks of evidence, and those of them that apply to one corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bluejay.annotator.evidence.block import Block, Sources
from bluejay.annotator.evidence.encoders.encoder import Encoder
from bluejay.annotator.evidence.glosses.glossary import Glossary
from bluejay.annotator.evidence.hints import Hints
from bluejay.data.corpus import Corpus
from bluejay.errors import InputError
from bluejay.io.model_file import Record

BLOCKS: tuple[type[Block], ...] = (Glossary, Encoder)


def fit_blocks(treebanks: Mapping[str, Corpus], sources: Sources, seed: int) -> dict[str, Record]:
    """Parts of a prior, by name."""
    fitted = {kind.name: kind.fit(treebanks, sources, seed) for kind in BLOCKS}
    return {name: part for name, part in fitted.items() if part is not None}


@dataclass(frozen=True, eq=False)
class Blocks:
    adapted: Sequence[Block] = ()

    @classmethod
    def adapt(cls, corpus: Corpus, sources: Sources) -> "Blocks":
        return cls([block for kind in BLOCKS if (block := kind.adapt(corpus, sources))])

    def __bool__(self) -> bool:
        return bool(self.adapted)

    def hints(self, corpus: Corpus) -> Hints:
        return sum((block.hints(corpus) for block in self.adapted), Hints.silent(len(corpus.form)))

    def record(self) -> Record:
        parts = {}
        for block in self.adapted:
            saved = block.record()
            parts[block.name] = replace(saved, fields={**saved.fields, "version": block.version})
        return Record("evidence", parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "Blocks":
        kinds = {kind.name: kind for kind in BLOCKS}
        for name, part in record.parts.items():
            if name not in kinds or part.fields["version"] > kinds[name].version:
                raise InputError(f"the model uses {name} in a way that needs a newer bluejay")
        return cls([kinds[name].restore(part) for name, part in record.parts.items()])
