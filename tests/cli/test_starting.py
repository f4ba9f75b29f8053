"""What happens before any work: imports, and compiling the kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import bluejay

USE_A_KERNEL = """
import logging, numpy
logging.basicConfig(level="INFO")
from bluejay.engine.kernels.linear import dot
print(dot(numpy.ones(3), numpy.ones(3)))
"""


def python(code, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=inherited | environment, capture_output=True, text=True)


def test_help_loads_no_heavy_library():
    done = python(
        "import sys; from bluejay.cli.main import main; main(['--help']);"
        "print({'numpy', 'numba', 'scipy', 'jinja2', 'openpyxl'} & set(sys.modules))"
    )
    assert "suggest" in done.stdout and done.stdout.endswith("set()\n")


def test_compiling_is_announced_once_and_cached_even_for_a_read_only_package(tmp_path):
    package = tmp_path / "site/bluejay"
    source = Path(bluejay.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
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


def test_help_can_be_written_in_a_legacy_encoding():
    code = "from bluejay.cli.main import main; main(['tag', '--help'])"
    done = python(code, PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    assert "--casing" in done.stdout


def test_tagging_with_a_saved_model_loads_none_of_the_compiler(tmp_path):
    (tmp_path / "a.txt").write_text("the dog ran .\n")
    model = Path(__file__).parents[1] / "saved/format-1/tagger.model"
    arguments = ["tag", f"{tmp_path}/a.txt", "--model", str(model), "-o", f"{tmp_path}/a.conllu"]
    code = (
        f"import sys; from bluejay.cli.main import main; main({arguments});"
        "print({'scipy.linalg', 'numba.np.arraymath'} & set(sys.modules))"
    )
    assert any(python(code).stdout == "set()\n" for _ in range(2))  # the first may have to compile
