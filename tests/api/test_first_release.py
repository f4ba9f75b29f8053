from pathlib import Path

import pytest

from tests.api import first_release_program

pytestmark = pytest.mark.quick


def test_a_program_written_for_the_first_release_still_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first_release_program.main(Path(__file__).parents[1] / "saved" / "format-1" / "tags.prior")
