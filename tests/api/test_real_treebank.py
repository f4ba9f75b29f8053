"""The default's accuracy on a real treebank, and the validator's opinion of its trees."""

import re
import shutil
import subprocess
import sysconfig

import numpy as np
import pytest

import bluejay
from benchmarks import annotator
from benchmarks.experiments import unlabelled


@pytest.fixture(scope="module")
def gold(shared):
    return annotator.shuffled(bluejay.read(shared / "data/field/sjo.conllu.gz"))


@pytest.mark.parametrize(("given", "upos", "las"), [(0, 55, 20), (50, 85, 55)])
def test_accuracy_and_validity(gold, given, upos, las, tmp_path):
    rest = np.arange(annotator.FIRST_SCORED, len(gold))
    result = bluejay.parse(annotator.with_labels(unlabelled(gold), gold, given)).corpus.take(rest)
    figures = annotator.learned_figures(gold.take(rest), result)
    assert figures["UPOS"] > upos and figures["LAS"] > las

    bluejay.write(result, tmp_path / "draft.conllu")
    program = shutil.which("udvalidate", path=sysconfig.get_path("scripts"))
    command = [program, "--lang", "ud", "--level", "3", "--max-err", "0", tmp_path / "draft.conllu"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, set(re.findall(r"\[L\d .*?\]", done.stderr + done.stdout))


def test_a_model_tags_the_new_words_of_other_text(gold):
    seen, new = gold.take(range(300)), gold.take(range(annotator.FIRST_SCORED, len(gold)))
    model = bluejay.tag(annotator.with_labels(unlabelled(seen), seen, 30)).model
    unknown = new.form.index_in(seen.text.vocabulary) < 0
    assert (
        bluejay.tag(unlabelled(new), model=model).corpus.upos.equals(new.upos)[unknown].mean()
        > 0.65
    )
