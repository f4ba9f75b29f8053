"""The public API is what docs/api.md says. Programs depend on it, so that page only grows."""

import inspect
import re
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

import bluejay
from bluejay.cli.main import build_app
from bluejay.published.settings import TrainSettings

pytestmark = pytest.mark.quick

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def test_the_page_names_every_export():
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", PAGE.partition("## Functions")[2], re.M))
    assert set(re.findall(r"`(\w+)[(`]", first_cells)) == set(bluejay.__all__)


def test_type_checkers_see_every_export():
    source = (
        Path(bluejay.__file__).with_name("api").joinpath("public.py").read_text(encoding="utf-8")
    )
    assert set(re.findall(r"import (\w+) as \1", source)) == set(bluejay.__all__)


def test_each_function_has_the_stated_arguments():
    stated = dict(re.findall(r"^\| `(\w+)\((.*?)\)` \|", PAGE, re.M))
    for name in bluejay.__all__:
        if inspect.isfunction(function := getattr(bluejay, name)) and name != "train":
            parameters = inspect.signature(function).parameters.values()
            bare = [inspect.Parameter(parameter.name, parameter.kind) for parameter in parameters]
            assert f"({stated[name]})" == str(inspect.Signature(bare))


def test_train_takes_each_of_its_settings_as_a_keyword():
    keywords = inspect.signature(bluejay.train).parameters
    assert {setting.name for setting in fields(TrainSettings)} <= set(keywords)


def test_the_learner_has_the_stated_arguments():
    stated = re.search(r"`Learner\((.*?)\)`", PAGE)[1].replace("=", "").split(", ")
    assert stated == list(inspect.signature(bluejay.Learner).parameters)


def test_a_data_frame_has_the_stated_columns():
    section = PAGE.partition("## Data frames")[2].partition("##")[0]
    frame = bluejay.read([["ka", "mira"]]).to_pandas()
    assert re.findall(r"`([a-z_]+)`", section) == list(frame.columns)


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/walkthrough", tmp_path / "job"))
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert "('heron', 'NOUN'), ('walked', 'VERB')" in capsys.readouterr().out


def flags_of(command):
    app = build_app()
    arguments = app[command].assemble_argument_collection(default_parameter=app.default_parameter)
    return {name for argument in arguments for name in argument.names if name.startswith("-")}


def test_no_released_flag_is_gone():
    rows = map(str.split, (ROOT / "tests/saved/released-flags.txt").read_text().splitlines())
    for command, *flags in rows:
        assert set(flags) <= flags_of(command)


def test_results_can_be_passed_on(tmp_path):
    result = bluejay.tag([["ka", "mira"], ["tolu"]])
    bluejay.write(result, tmp_path / "a.conllu")
    assert bluejay.read(tmp_path / "a.conllu").upos[:] == bluejay.read(result).upos[:]
    assert result.corpus.take([-1, 0]).form[:2] == ["tolu", "ka"]
    with pytest.raises(bluejay.UsageError, match=r"pass \.model"):
        bluejay.tag(result, model=result)


@pytest.mark.parametrize("function", [bluejay.tag, bluejay.parse, bluejay.suggest])
def test_a_negative_seed_is_refused(function):
    with pytest.raises(bluejay.UsageError, match="seed"):
        function([["ka", "mira"]], seed=-1)


def test_an_output_replaces_no_text_and_poses_as_no_spreadsheet(run, tmp_path):
    text = tmp_path / "a.txt"
    text.write_text("Ka mira tolu.\n")
    for output in text, tmp_path / "a.xlsx":
        assert run("tag", text, "-o", output).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Ka mira tolu.\n"]
