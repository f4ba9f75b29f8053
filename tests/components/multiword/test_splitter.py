from itertools import repeat

import numpy as np
import pytest

import bluejay
from bluejay.components.multiword.splitter import Splitter
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.tokens import Tokens
from bluejay.io.comments import with_ids
from bluejay.io.model_file import read_record, write_record
from tests.components.lessons import lesson
from tests.language import with_misc

pytestmark = pytest.mark.quick


def block(tokens, upos="_"):
    """A sentence in CoNLL-U. `du=de+le` is a multiword token."""
    lines, number = [], 0
    for token in tokens.split():
        form, _, split = token.partition("=")
        words = split.split("+") if split else [form]
        if split:
            lines.append(f"{number + 1}-{number + len(words)}\t{form}" + "\t_" * 8)
        for word in words:
            number += 1
            lines.append(f"{number}\t{word}\t_\t{upos}" + "\t_" * 6)
    return "\n".join(lines) + "\n\n"


def learn(corpus):
    return Splitter.learn(lesson(corpus))


def split_by(splitter, corpus):
    """As running text, which has a `# text`."""
    return splitter.annotate(with_ids(corpus, repeat("1")), {"form"})


@pytest.fixture
def read(tmp_path):
    def read_blocks(*blocks):
        (tmp_path / "in.conllu").write_text("".join(blocks), encoding="utf-8")
        return bluejay.read(tmp_path / "in.conllu")

    return read_blocks


@pytest.fixture
def splitter(read):
    given = "del=de+el verlo=ver+lo comerlo=comer+lo pelo hacerlo=hacer+lo ver comer solo hacer"
    return learn(read(block(given, "X"), block("beber")))


def test_only_ranges_in_finished_sentences_teach(read):
    assert learn(read(block("del mar", "X"))) is None
    ours = read(block("del=de+el mar"))
    assert learn(ours) is None
    assert learn(provenance.with_checked(ours, [0])) is not None


def test_known_and_new_tokens_are_split(splitter, read):
    split = split_by(splitter, read(block("Del pelo Beberlo mar"), block("solo"), block("DEL")))
    assert " ".join(split.form) == "De el pelo Beber lo mar solo DE el"
    assert split.offsets.tolist() == [0, 6, 7, 9]
    assert " ".join(Tokens.of(split).form) == "Del pelo Beberlo mar solo DEL"


def test_the_written_sentence_keeps_its_text_and_spacing(splitter, read, tmp_path):
    corpus = read(block("a verlo ."))
    corpus = with_misc(corpus, ["_", "Note=it|SpaceAfter=No", "_"])
    draft = provenance.with_guesses(corpus, {"upos": Column.of("XXX"), "head": Column.of("011")})
    bluejay.write(split_by(splitter, draft), tmp_path / "out.conllu")
    lines = (tmp_path / "out.conllu").read_text().replace("\t_", "").splitlines()
    assert lines[1:] == [
        "# text = a verlo.",
        "1\ta",
        "2-3\tverlo\tNote=it|SpaceAfter=No",
        "2\tver",
        "3\tlo",
        "4\t.",
        "",
    ]


def test_sentences_that_a_person_worked_on_stay(splitter, read):
    corpus = read(
        block("del mar", "X"),
        "# checked = yes\n" + block("del mar"),
        block("del verlo=ver+lo"),
        block("del mar").replace("\n2", "\n1.1\tes" + "\t_" * 8 + "\n2"),
        block("del mar"),
        block("del mar"),
    )
    split = split_by(
        splitter, corpus := with_misc(corpus, ["_"] * 9 + ["Gloss=of.the"] + ["_"] * 3)
    )
    assert (np.diff(split.offsets) - np.diff(corpus.offsets)).tolist() == [0, 0, 0, 0, 0, 1]
    assert split.upos[:3] == ["X", "X", "_"]
    assert [h[1:] for h in split.headers[:5]] == [
        h[1:] for h in with_ids(corpus, repeat("1")).headers[:5]
    ]
    assert splitter.annotate(listed := read(block("del mar")), {"form"}) is listed


def test_saving(splitter, read, tmp_path):
    record = splitter.record()
    write_record(record, tmp_path / "model")
    restored = read_record(tmp_path / "model", Splitter.restore)
    assert " ".join(split_by(restored, read(block("del beberlo"))).form) == "de el beber lo"
    record.fields["examples"] = [["del", "de\t", 1]]
    write_record(record, tmp_path / "model")
    with pytest.raises(bluejay.InputError, match="damaged"):
        read_record(tmp_path / "model", Splitter.restore)


def test_words_of_a_real_treebank(shared):
    gold = bluejay.read(shared / "data" / "prior" / "nhi.conllu.gz")
    gold = gold.take(np.random.default_rng(0).permutation(len(gold)))
    given, rest = gold.take(range(200)), gold.take(range(200, len(gold)))
    tokens = Tokens.of(rest)
    raw = bluejay.Corpus.of(tokens.offsets, form=tokens.form)
    split = split_by(learn(bluejay.Corpus.join([given, raw])), raw)
    rows = bluejay.score(rest, split)["ud"]
    assert rows["tokens"]["f1"] == 100
    assert rows["words"]["f1"] > 96 > 90 > bluejay.score(rest, raw)["ud"]["words"]["f1"]
