from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def parser_file():
    """A parser that holds a tagger, so that a test need not learn one."""
    return Path(__file__).parents[1] / "data" / "format-1" / "parser.model"
