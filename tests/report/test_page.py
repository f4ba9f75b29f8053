"""What goes into the report, and how it stays small."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from bluejay import Corpus
from bluejay.data.column import Column
from bluejay.errors import InputError
from bluejay.report import tally
from bluejay.report.page import write_report
from bluejay.report.tally import ShownLabels
from tests.language import with_misc


def data_of(path):
    found = re.search(r'<script id="data"[^>]*>(.*?)</script>', path.read_text(encoding="utf-8"))
    return json.loads(found[1])


def random_chunks(chunks, words, spelling):
    random, size = np.random.default_rng(0), 100_000
    for _ in range(chunks):
        types, codes = np.unique(random.zipf(1.2, size) % words, return_inverse=True)
        blank = Corpus.from_sentences([["_"] * 20] * (size // 20))
        yield replace(
            blank,
            form=Column(codes, tuple(spelling.format(word) for word in types)),
            xpos=Column(types[codes] % 200, tuple(f"C{tag}" for tag in range(200))),
            head=Column(random.integers(0, 21, size), tuple(map(str, range(21)))),
        )


def test_a_million_long_words_with_trees_stay_under_five_megabytes(tmp_path):
    chunks = random_chunks(10, 60_000, "{}" + "ሀ" * 40)
    write_report(path := tmp_path / "page.html", chunks, (), {}, "")
    assert 1_000_000 < path.stat().st_size < 5_000_000
    page = path.read_text(encoding="utf-8")
    assert "<dd>1,000,000</dd>" in page
    assert 'id="sampled"' in page
    tenths = np.bincount([(passage[0] - 1) // 5000 for passage in data_of(path)["passages"]])
    assert len(tenths) == 10
    assert tenths.min() > 0.7 * tenths.max()


def test_rare_words_are_dropped_to_bound_memory_and_the_page_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "MOST_ENTRIES", 100)
    write_report(path := tmp_path / "page.html", random_chunks(1, 1000, "w{}"), (), {}, "")
    assert "<dd>over 50</dd>" in path.read_text(encoding="utf-8")
    assert len(data_of(path)["words"]) == 1000


def test_a_very_long_sentence_is_shown_in_pieces_with_the_heads_inside_each(report):
    first, second = data_of(report([[f"w NOUN 0.5 {n}" for n in range(123)]]))["passages"]
    assert first[5] == list(range(120))
    assert second[5] == [-1, 1, 2]


@pytest.mark.parametrize(
    ("upos", "xpos", "misc", "shown"),
    [
        ("NOUN", "NN", "TagGuess=NOUN", "NOUN"),
        ("NOUN", "n", "TagGuess=NOUN:n", "n"),
        ("VERB", "own", "TagSource=given", "own"),
        ("X", "C3", "TagConfidence=nan", "C3"),
        ("_", "NN", "TagConfidence=high", "NN"),
    ],
)
def test_the_tag_shown_is_the_one_that_the_model_chose(upos, xpos, misc, shown):
    corpus = replace(Corpus.from_sentences([["w"]]), upos=Column.of([upos]), xpos=Column.of([xpos]))
    labels = ShownLabels.of(with_misc(corpus, [misc]), {"own"})
    assert (labels.tag[0], labels.confidence[0]) == (shown, 1)


def test_given_tags_are_not_scored_and_unmatched_gold_is_reported(report, caplog):
    page = report([["ka DET"]], gold=[["ka DET"], ["ni DET"]]).read_text(encoding="utf-8")
    assert "1 tags were given" in page
    assert "are right" not in page
    assert "only 1 of its 2 sentences" in caplog.text


def test_a_failure_leaves_the_old_page(tmp_path):
    def chunks():
        yield Corpus.from_sentences([["ka"]])
        raise InputError("bad line")

    (path := tmp_path / "page.html").write_text("old")
    with pytest.raises(InputError):
        write_report(path, chunks(), (), {}, "")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
