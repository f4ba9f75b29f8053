"""A plain `pip install` gets wheels, also on Intel Macs."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

pytestmark = pytest.mark.quick

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
RELEASES = ["0.61.2", "0.62.1", "0.63.0b1", "0.63.0", "0.68.1"]


@pytest.mark.parametrize(
    ("system", "machine", "python", "newest"),
    [
        *(("darwin", "x86_64", python, "0.62.1") for python in ("3.11", "3.12", "3.13")),
        ("darwin", "x86_64", "3.14", "0.63.0b1"),
        ("darwin", "arm64", "3.13", "0.68.1"),
        ("linux", "x86_64", "3.14", "0.68.1"),
        ("win32", "AMD64", "3.11", "0.68.1"),
    ],
)
def test_the_newest_numba_allowed_has_a_wheel(system, machine, python, newest):
    computer = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    releases = RELEASES
    for needed in map(Requirement, PROJECT["project"]["dependencies"]):
        if needed.name == "numba" and (not needed.marker or needed.marker.evaluate(computer)):
            releases = list(needed.specifier.filter(releases, prereleases=True))
    assert releases[-1] == newest
