from contextlib import ExitStack

import pytest

from tests.workbench.bench import TEXT, Bench
from tests.workbench.served import served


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


@pytest.fixture
def visit(browser, start):  # the pages must close before `start` closes their project
    """Open a new tab on a bench, at a place such as "sentences/2"."""
    from tests.workbench.person import at_the_page  # it needs Playwright

    with ExitStack() as stack:
        sessions = {}

        def open_tab(bench, place, **options):
            if bench not in sessions:
                sessions[bench] = stack.enter_context(served(bench))
            person = stack.enter_context(at_the_page(browser, sessions[bench], **options))
            person.open(place)
            return person

        yield open_tab
