"""How the analyses that learning guessed reach a sentence, and stay with it as guesses."""

import pytest

from bluejay import read
from bluejay.data.morphemes import line
from bluejay.workbench.draft import Draft

pytestmark = pytest.mark.quick

TEXT = """\
# sent_id = one
# speaker = Ana
# text_en = The hens went.
1\tsanuni\t_\t_\t_\t_\t_\t_\t_\t_
2\tkalota\t_\t_\t_\t_\t_\t_\t_\tMGloss=PST-go|MSeg=ka-lota|SpaceAfter=No
3\t.\t_\t_\t_\t_\t_\t_\t_\t_

"""


@pytest.fixture
def bench(start):
    bench = start(TEXT, "text.conllu")
    bench.guess()
    bench.guess_analyses({"sanuni": ["sanu-ni hen-PL hens", "sa-nuni NEG-sleep"]})
    return bench


@pytest.mark.parametrize("edit", [("tag", 1, "VERB"), ("check",)])
def test_a_new_version_keeps_the_guesses_and_stores_none_as_its_own(bench, edit):
    bench.edit(1, *edit)
    word = bench.workbench.sentence_at(0).words[0]
    assert (line(word.morphemes, "gloss"), word.gloss) == ("hen-PL", "hens")
    assert "gloss" in word.guessed and word.morphemes[0].guessed == {"form", "gloss"}
    assert word.sure_of["morpheme_glosses"] == 0.8
    assert read(bench.path).glosses.tolist() == ["_", "PST-go", "_"]


def test_a_kept_draft_has_the_whole_text(bench):
    draft = bench.workbench.snapshot().whole
    text = Draft.from_bytes(draft.to_bytes()).text
    assert text.headers == draft.text.headers and text.headers[0].speaker == "Ana"
    assert text.glosses.tolist() == ["hens", "PST-go", "_"]
    assert text.morphemes[:] == draft.text.morphemes[:] and text.spacing[:] == [" ", "", " "]
