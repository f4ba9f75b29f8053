"""A Dask cluster with no workers, or whose scheduler stops, is reported in one line."""

import subprocess
import sys

import pytest

distributed = pytest.importorskip("distributed")

COMMAND = """
import sys
from bluejay.cli.main import main
from bluejay.io import distributing
distributing.SECONDS_TO_CONNECT = 2
main(sys.argv[1:])
"""


def test_no_workers_and_then_no_scheduler(tmp_path):
    (tmp_path / "in.txt").write_text("ka mira tolu\n")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=0, **options) as cluster:
        address = cluster.scheduler_address
        arguments = f"cluster in.txt --classes 2 -o out --scheduler {address}".split()
        process = subprocess.Popen(
            [sys.executable, "-c", COMMAND, *arguments],
            cwd=tmp_path,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert any("has no workers" in line for line in process.stderr)
    try:
        _, rest = process.communicate(timeout=60)
    finally:
        process.kill()
    assert rest == f"bluejay: the connection to the Dask scheduler at {address} was lost\n"
    assert (process.returncode, [path.name for path in tmp_path.iterdir()]) == (1, ["in.txt"])
