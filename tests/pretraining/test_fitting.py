from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bluejay
from bluejay.data.column import Column
from bluejay.io.model_file import SHIPPED, read_record, write_record
from bluejay.pretraining import word_types as fitting

FORMAT_1 = Path(__file__).parents[1] / "saved/format-1/tags.prior"


def swapped(tags):
    return [{"NOUN": "VERB", "VERB": "NOUN"}.get(tag, tag) for tag in tags]


def agreement(words, tags, prior):
    return np.mean(np.array(bluejay.tag(words, prior=prior).corpus.upos.tolist()) == tags)


def test_a_users_prior_teaches_what_its_treebanks_say(language, run, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "STEPS", 100)
    words, tags = language[0], swapped(language[1])
    bluejay.write(replace(words, upos=Column.of(tags)), tmp_path / "aa.conllu")
    outcome = run("prior", tmp_path / "aa.conllu", "--task", "tag", "-o", tmp_path / "own.prior")
    assert outcome.status == 0, outcome.err
    assert agreement(words, tags, tmp_path / "own.prior") > 0.95


def test_a_prior_need_not_be_a_file(language):
    prior = bluejay.Prior(read_record(FORMAT_1, lambda record: record).parts, ("invented",))
    assert agreement(language[0], swapped(language[1]), prior) > 0.95


def test_a_prior_of_format_1_still_works(language):
    """It was fitted to the invented language with nouns and verbs swapped."""
    assert agreement(language[0], swapped(language[1]), FORMAT_1) > 0.95


def test_a_treebank_without_tags_is_refused(language):
    with pytest.raises(bluejay.InputError, match="aa: no word has a UPOS tag"):
        bluejay.prior({"aa": language[0]}, task="tag")


@pytest.mark.parametrize("name", ["scaling", "typical"])
def test_a_prior_whose_arrays_do_not_fit_is_refused(name, tmp_path):
    record = read_record(FORMAT_1, lambda record: record)
    arrays = record.parts["tags"].parts["1"].arrays
    arrays[name] = arrays[name][..., 1:]
    write_record(record, tmp_path / "bad.prior")
    with pytest.raises(bluejay.InputError, match="damaged"):
        bluejay.tag([["ka", "mira"]], prior=tmp_path / "bad.prior")


def test_the_shipped_priors_are_small_and_hold_only_numbers():
    def text_in(record):
        assert all(array.dtype.kind == "f" for array in record.arrays.values())
        return [*record.fields, *(name for part in record.parts.values() for name in text_in(part))]

    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10_000_000
    for name in "tags", "network":
        assert set(read_record(SHIPPED / f"{name}.prior", text_in)) == {"treebanks", "inputs"}
