"""Compiling the kernels, and the cache of their machine code."""

import ast
import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bluejay

USE_A_KERNEL = """
import logging, numpy
logging.basicConfig(level="INFO")
from bluejay.engine.kernels.linear import dot
print(dot(numpy.ones(3), numpy.ones(3)))
"""

CALLEE = """
from bluejay.engine.kernels.jit import inlined
@inlined
def number():
    return 2.0
"""
CALLER = """
from bluejay.engine.kernels.callee import number
from bluejay.engine.kernels.jit import kernel
@kernel
def answer():
    return number()
"""
ANSWER = "from bluejay.engine.kernels.caller import answer; print(answer())"


def python(code, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=inherited | environment, capture_output=True, text=True)


@pytest.fixture
def package(tmp_path):
    """A copy of bluejay with nothing compiled, and with a kernel that calls another file."""
    copy = tmp_path / "site/bluejay"
    source = Path(bluejay.__file__).parent
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "engine/kernels/callee.py").write_text(CALLEE)
    (copy / "engine/kernels/caller.py").write_text(CALLER)
    return copy


def answer(package, first="", **environment):
    home = str(package.parents[1] / "home")
    places = {"HOME": home, "XDG_CACHE_HOME": home, "PYTHONPATH": str(package.parent)}
    done = python(f"{first}\n{ANSWER}", PYTHONDONTWRITEBYTECODE="1", **places, **environment)
    assert done.returncode == 0, done.stderr
    return float(done.stdout)


def change_callee(package, number):
    """The file keeps its size and its time."""
    path = package / "engine/kernels/callee.py"
    before = path.stat()
    path.write_text(CALLEE.replace("2.0", str(number)))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_compiling_is_announced_once_and_cached_even_for_a_read_only_package(package, tmp_path):
    blocked = package / "engine/kernels/__pycache__"
    blocked.touch()  # a file where the folder would go stops even the root user

    def use(home):
        places = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "PYTHONPATH": str(package.parent)}
        done = python(USE_A_KERNEL, **places)
        assert done.stdout == "3.0\n", done.stderr
        return done.stderr

    assert use(tmp_path / "home").count("Compiling") == 1
    assert use(tmp_path / "home") == ""
    assert "set NUMBA_CACHE_DIR" in use(blocked)


def test_a_damaged_cache_is_replaced(tmp_path):
    assert python(USE_A_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "3.0\n"
    for pattern in "*.nbc", "*.nbi":
        for path in tmp_path.rglob(pattern):
            path.write_bytes(path.read_bytes()[:40])
        done = python(USE_A_KERNEL, NUMBA_CACHE_DIR=str(tmp_path))
        assert done.stdout == "3.0\n" and "were damaged" in done.stderr
    assert python(USE_A_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)).stderr == ""


@pytest.mark.parametrize("place", ["site", "home", "chosen"])
def test_a_change_to_a_called_file_replaces_the_machine_code(package, tmp_path, place):
    if place == "home":
        (package / "engine/kernels/__pycache__").touch()
    environment = {"NUMBA_CACHE_DIR": str(tmp_path / place)} if place == "chosen" else {}
    assert answer(package, **environment) == 2.0
    change_callee(package, 4.0)
    assert answer(package, **environment) == 4.0
    assert len(list((tmp_path / place).rglob("*.nbc"))) == 1


def test_a_failed_write_does_not_bring_back_the_old_code(package):
    full_disk = """
import os
def replace(source, target, replace=os.replace):
    if str(target).endswith(".nbc"):
        raise OSError("No space left on device")
    replace(source, target)
os.replace = replace
"""
    assert answer(package) == 2.0
    change_callee(package, 4.0)
    assert answer(package, full_disk) == 4.0
    assert answer(package) == 4.0


def test_code_that_changed_during_a_run_is_not_cached(package):
    upgrade = """
import pathlib, bluejay.engine.kernels.jit as jit
path = pathlib.Path(jit.__file__).with_name("callee.py")
path.write_text(path.read_text().replace("2.0", "4.0"))
"""
    assert answer(package, upgrade) == 4.0
    change_callee(package, 2.0)
    assert answer(package) == 2.0


def test_code_from_an_old_pyc_file_is_not_cached(package):
    compileall.compile_file(package / "engine/kernels/callee.py", quiet=1)
    change_callee(package, 4.0)
    answer(package)
    (package / "engine/kernels/callee.py").touch()  # only now does Python see the change
    assert answer(package) == 4.0


def test_kernels_take_only_type_aliases_from_files_outside_the_digest():
    imported = set()
    for path in (Path(bluejay.__file__).parent / "engine/kernels").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported |= {f"{'.' * node.level}{node.module}.{a.name}" for a in node.names}
    ours = {name for name in imported if name.startswith(("bluejay", "."))}
    outside = {name for name in ours if not name.startswith("bluejay.engine.kernels.")}
    assert {name.rpartition(".")[2] for name in outside} <= {"Bools", "Floats", "Ints"}
