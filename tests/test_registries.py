"""Tables that list the same things must agree."""

from typing import get_args

import pytest

from bluejay.io.formats import FORMATS
from bluejay.io.options import CorpusFormat
from bluejay.published.methods import METHODS
from bluejay.published.parsing import trainer as parsing
from bluejay.published.tagging import trainer as tagging

pytestmark = pytest.mark.quick


def test_every_format_can_be_named():
    assert set(get_args(CorpusFormat)) == set(FORMATS)


def test_every_method_has_a_trainer():
    trainers = {"tag": tagging.TRAINERS, "parse": parsing.TRAINERS}
    found = {(task, name) for task in trainers for name in trainers[task]}
    assert found == set(METHODS) - {("segment", "ce")}  # the only one of its task, so in no table
