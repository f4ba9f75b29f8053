"""Messages name flags for a command, and keywords for a caller in Python."""

import inspect
import subprocess
import sys

import pytest

import bluejay
from bluejay.errors import KEYWORDS, in_callers_words


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("--lm-text needs --input-cost match-lm", '`lm_text` needs `input_cost="match-lm"`'),
        ("a.txt, line 2: try --encoding cp1252", 'a.txt, line 2: try `read(encoding="cp1252")`'),
        ("Raw (--input-format overrides this)", "Raw (`read(format=...)` overrides this)"),
        ("a word's tag, and a lexicon's: --strict.", "a word's tag, and a lexicon's: `strict`."),
    ],
)
def test_flags_become_keywords(message, reworded):
    assert in_callers_words(message) == reworded


@pytest.mark.parametrize(
    "message",
    [
        "cannot write the word 'a --seed b'",
        "my --model notes.txt: there are no words",
        "Reading --seed.txt and a--seed and --other",
    ],
)
def test_a_users_text_stays(message):
    assert in_callers_words(message) == message


def test_each_keyword_exists():
    for function, keyword in KEYWORDS.values():
        names = [function] if function else ["tag", "parse", "train", "suggest"]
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
    script = "import bluejay.errors, logging; logging.getLogger('bluejay.io').warning('use --seed')"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stderr == "use `seed`\n"
