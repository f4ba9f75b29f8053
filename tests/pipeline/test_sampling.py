import pytest

import bluejay
from bluejay.io.source import Source
from bluejay.pipeline.sampling import sample

pytestmark = pytest.mark.quick


def test_a_sample_keeps_translations_speakers_and_glosses(tmp_path):
    sentence = (
        "# text_en = Word {0}.\n# speaker_id = S{0}\n1\tw{0}" + "\t_" * 7 + "\tGloss=g{0}\n\n"
    )
    (path := tmp_path / "in.conllu").write_text("".join(map(sentence.format, range(200))))
    drawn = bluejay.Corpus.like(sample(Source.of(path), 20, seed=0))
    assert 10 < len(drawn) < 30
    for found in drawn:
        n = found[0].form[1:]
        assert (found.speaker, found[0].gloss) == (f"S{n}", f"g{n}")
        assert dict(found.translations) == {"en": f"Word {n}."}
