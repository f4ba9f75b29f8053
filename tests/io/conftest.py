from dataclasses import replace

import numpy as np
import pytest

from bluejay import write
from bluejay.data.column import Column


@pytest.fixture
def saved(tmp_path):
    """Put text or bytes in a file, and return its path."""

    def save(content, name="in.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def validation_errors(tmp_path_factory):
    """What the validator of Universal Dependencies finds in a corpus at level 2.

    It checks `# text` only in sentences that have a tree, so each gets a flat one.
    """
    from udtools.validator import Validator

    validator = Validator(lang="ud", level=2, output=None)
    path = tmp_path_factory.mktemp("validated") / "corpus.conllu"

    def validate(corpus):
        later = np.ones(len(corpus.form), np.int32)
        later[corpus.offsets[:-1]] = 0
        tree = {"head": Column(later, ("0", "1")), "deprel": Column(later, ("root", "dep"))}
        write(replace(corpus, upos=Column.filled(len(later), "X"), **tree), path)
        return [str(e) for e in validator.validate_files([str(path)]).error_tracker if e.is_error()]

    return validate
