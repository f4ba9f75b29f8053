import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import bluejay
from benchmarks import invented
from bluejay.cli.main import main
from tests.language import treebank, without

settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")

BROWSERS = {
    "chromium": (["chromium", "chromium-browser"], {}),
    # This channel drives an ordinary Firefox, by WebDriver BiDi.
    "firefox": (["firefox-esr", "firefox"], {"channel": "moz-firefox"}),
}


@pytest.fixture(scope="session")
def shared():
    """The folder of public treebanks and cases that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the treebanks and cases in ../shared")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def run(capfd):
    """Run a `bluejay` command in this process."""

    def run_command(*arguments):
        capfd.readouterr()
        status = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
        return Outcome(status, *capfd.readouterr())

    return run_command


@pytest.fixture(scope="session")
def gold():
    return treebank(150)


@pytest.fixture(scope="session")
def tagged(gold):
    return without(gold, "head", "deprel")


@pytest.fixture(scope="session")
def parser(tagged):
    return bluejay.parse(tagged).model


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(request, downloads):
    """Chromium, or the one that a test's parameter or else BLUEJAY_BROWSER names."""
    name = getattr(request, "param", os.environ.get("BLUEJAY_BROWSER", "chromium"))
    programs, options = BROWSERS[name]
    program = next(filter(None, map(shutil.which, programs)), None)
    if program is None:
        pytest.skip(f"needs {name.title()}")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver[name].launch(executable_path=program, downloads_path=downloads, **options)


@pytest.fixture(scope="session")
def language():
    """Sentences of an invented language, and the right tag of each word."""
    sentences = list(invented.sentences(6000))
    words = bluejay.Corpus.from_sentences(
        [[word for word, _ in sentence] for sentence in sentences]
    )
    return words, [tag for sentence in sentences for _, tag in sentence]


@pytest.fixture(scope="session")
def parser_file():
    """A parser that holds a tagger, so that a test need not learn one."""
    return Path(__file__).parent / "saved" / "format-1" / "parser.model"
