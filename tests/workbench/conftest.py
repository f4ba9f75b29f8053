import pytest

from tests.workbench.bench import TEXT, Bench


@pytest.fixture
def start(tmp_path):
    """Open a project on a text. Starting again closes the workbench, and resumes the project."""
    opened = []

    def start_on(text=TEXT, name="story.txt", **options):
        while opened:
            opened.pop().close()
        (tmp_path / name).write_text(text, encoding="utf-8")
        opened.append(Bench(tmp_path / "story.bluejay", tmp_path / name, **options))
        return opened[0]

    yield start_on
    for bench in opened:
        bench.close()


@pytest.fixture
def bench(start):
    bench = start()
    bench.guess()
    return bench
