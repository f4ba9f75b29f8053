"""The table of the blocks of evidence, and those of them that apply to one corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.errors import InputError
from bluejay.evidence.block import Block, Hints, Sources
from bluejay.evidence.encoders.encoder import Encoder
from bluejay.evidence.glosses.glossary import Glossary
from bluejay.evidence.translations.translated import Translated

BLOCKS: tuple[type[Block], ...] = (Glossary, Encoder, Translated)


def fit_blocks(
    treebanks: Mapping[str, LayeredText], sources: Sources, seed: int
) -> dict[str, Record]:
    """Parts of a prior, by name."""
    fitted = {kind.name: kind.fit(treebanks, sources, seed) for kind in BLOCKS}
    return {name: part for name, part in fitted.items() if part is not None}


@dataclass(frozen=True, eq=False)
class Blocks:
    adapted: Sequence[Block] = ()

    @classmethod
    def adapt(cls, corpus: LayeredText, sources: Sources) -> "Blocks":
        return cls([block for kind in BLOCKS if (block := kind.adapt(corpus, sources))])

    def __bool__(self) -> bool:
        return bool(self.adapted)

    def hints(self, corpus: LayeredText) -> Hints | None:
        """None if no block applies."""
        found = (block.hints(corpus) for block in self.adapted)
        return sum(found, Hints.silent(len(corpus.form))) if self else None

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
