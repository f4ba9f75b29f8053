import pytest

from tests.workbench.rounds import rounds


@pytest.mark.parametrize(
    "name", ["apalai.flextext", "tuwariInterlinear.xml", "tuwariToolbox.txt", "mc_arta_marry.eaf"]
)
def test_ten_rounds_of_export_edit_and_update_lose_nothing(name, shared, tmp_path):
    """The larger files take minutes; rounds.py says how to run those."""
    assert rounds(shared / "data/interlinear" / name, tmp_path)["labels"] > 10
