"""What happens before any work: imports, and printing help."""

import os
import subprocess
import sys
from pathlib import Path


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
