"""The interlinear text that FieldWorks (FLEx) exports. Its tiers are writing systems."""

import re
from functools import partial

from bluejay.io import limits
from bluejay.io.corpus_file import Opening
from bluejay.io.interlinear import flex_new, flex_writing, xml_tree
from bluejay.io.interlinear.document import Document, InterlinearFile
from bluejay.io.interlinear.flex_export import Export
from bluejay.io.interlinear.original import Original
from bluejay.io.interlinear.roles import Wanted

_WORDS = re.compile(rb"<words[\s>]")


class FlexFile(InterlinearFile):
    """To write a copy, its `lexicon` may be set to that of its FLEx project."""

    is_plain_text = False
    is_typed = False
    bare_file = staticmethod(flex_new.bare_file)

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        is_named = xml_tree.root_name(opening) in ("document", "interlinear-text")
        return is_named and "<interlinear-text" in xml_tree.text_of(opening)

    def parse(self, wanted: Wanted) -> Document:
        _check_sizes(original := Original.of(self.file.as_xml()))
        export = Export(original, wanted)
        sentences = list(export.sentences())
        chosen = {
            role: [name for name in names if name and (role, name) in export.read]
            for role, names in export.languages.items()
        }
        unused = [f"{role}={name}" for role, name in export.present - export.read]
        write = partial(flex_writing.copy, export, self.lexicon)
        return Document(sentences, chosen, sorted(unused), write)


def _check_sizes(original: Original) -> None:
    """Counting bytes is far quicker than parsing them."""
    if original.data.count(b"</word>") > limits.SENTENCE_WORDS:
        for start in (found.start() for found in _WORDS.finditer(original.data)):
            size = original.data.count(b"</word>", start, original.data.find(b"</words", start) + 1)
            original.check_sentence_size(size, start)
