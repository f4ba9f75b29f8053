import pytest

from bluejay import read
from bluejay.io.draft_keys import _quoted as quoted
from bluejay.io.source import Source
from bluejay.report.page import write_report


def conllu(sentences):
    """Each word is `form tag confidence head`, and may stop after any of them."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence, 1):
            form, tag, confidence, head = [*word.split(" "), "_", "_", "_"][:4]
            relation = {"_": "_", "0": "root"}.get(head, f"<{tag}>")
            marks = f"TagConfidence={confidence}|TagGuess={quoted(tag)}|TagSource=guess"
            marks += f"|HeadGuess={head}:{relation}|HeadSource=guess|DraftId={number}"
            misc = "_" if confidence == "_" else marks
            lines.append(f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}\n")
        lines.append("\n")
    return "".join(lines)


@pytest.fixture
def report(tmp_path):
    """Write the report on some sentences, and return its path."""

    def corpus_of(sentences):
        (path := tmp_path / "corpus.conllu").write_text(conllu(sentences), encoding="utf-8")
        return read(path)

    def write(sentences, model=None, gold=None, name="corpus"):
        reference = gold and Source.of(corpus_of(gold))
        own_tags, curves = (model.tags, model.curves) if model else ((), {})
        chunks = iter([corpus_of(sentences)])
        write_report(tmp_path / "page.html", chunks, own_tags, curves, name, reference)
        return tmp_path / "page.html"

    return write


@pytest.fixture
def visit(browser):
    """Open a page offline. The test fails if it logs an error or asks for anything else."""
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 900})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda note: faults.append(note))
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r))

    def open_page(path):
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert not faults
