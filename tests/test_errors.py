"""Messages name flags for a command, and keywords for a caller in Python."""

import ast
import inspect
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import bluejay
from bluejay.cli.main import COMMANDS, build_app
from bluejay.errors import Message, Option, as_flag

pytestmark = pytest.mark.quick

SOURCE = Path(bluejay.__file__).parent


@pytest.mark.parametrize(
    ("option", "keyword", "flag"),
    [
        (Option("lm_text"), "`lm_text`", "--lm-text"),
        (Option("input_cost", "match-lm"), '`input_cost="match-lm"`', "--input-cost match-lm"),
        (Option("encoding", "cp1252"), '`read(encoding="cp1252")`', "--encoding cp1252"),
        (Option("input_format"), "`read(format=...)`", "--input-format"),
        (Option("tiers", "words=a b"), '`read(tiers="words=a b")`', "--tiers 'words=a b'"),
    ],
)
def test_each_front_end_words_an_option(option, keyword, flag):
    error = pickle.loads(
        pickle.dumps(bluejay.InputError("%s: %s", "a.txt", Message("try %s", option)))
    )
    assert (str(error), error.worded(as_flag)) == (f"a.txt: try {keyword}", f"a.txt: try {flag}")
    assert error.options == [option]


@pytest.mark.parametrize("text", ["my --model notes.txt", "100%s of %d", "`strict`"])
def test_a_users_text_stays(text):
    for error in bluejay.InputError(text), bluejay.InputError("%s", text):
        assert str(error) == error.worded(as_flag) == text


def test_each_option_in_the_source_is_a_flag_and_a_keyword():
    calls = (
        node for path in SOURCE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    )
    named = (
        c.args[0] for c in calls if isinstance(c, ast.Call) and ast.unparse(c.func) == "Option"
    )
    options = {Option(name.value) for name in named if isinstance(name, ast.Constant)}
    app = build_app()
    arguments = (app[command.__name__].assemble_argument_collection() for command in COMMANDS)
    flags = {name for collection in arguments for argument in collection for name in argument.names}
    assert len(options) > 20 and set(map(as_flag, options)) <= flags
    for option in options - {Option("scheduler"), Option("project")}:  # only commands meet these
        function, _, keyword = str(option).strip("`").removesuffix("=...)").rpartition("(")
        names = [function] if function else ["gloss", "tag", "parse", "suggest", "train", "prior"]
        assert any(keyword in inspect.signature(getattr(bluejay, n)).parameters for n in names)


def test_one_fault_is_told_in_each_callers_words(run, tmp_path, caplog):
    caplog.set_level("INFO", "bluejay")
    (tmp_path / "a.txt").write_text("Ka mira tolu.\n")
    assert "--strict needs --lexicon" in run("tag", tmp_path / "a.txt", "--strict").err
    with pytest.raises(bluejay.UsageError, match="`strict` needs `lexicon`"):
        bluejay.tag([["ka"]], strict=True)
    caplog.clear()
    bluejay.read(tmp_path / "a.txt")
    assert "`read(format=...)`" in caplog.text and " --" not in caplog.text


def test_a_script_that_sets_up_no_logging_sees_a_warning_once():
    script = "import bluejay; bluejay.cluster([['ka', 'mira']], classes=3)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stderr.count("3 classes were asked for") == 1
