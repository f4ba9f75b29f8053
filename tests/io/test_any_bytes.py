"""Whatever a file holds, a reader returns a result or raises one line that names the file."""

import io
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bluejay import InputError, read, read_lexicon
from bluejay.io.formats import CorpusFormat
from bluejay.io.lexicons.tag_map import read_tag_map
from bluejay.io.options import LexiconFormat
from bluejay.io.writing import serialize
from tests.io import interlinear_files as files


def workbook():
    (book := Workbook()).active.append(["ka", "DET"])
    book.save(data := io.BytesIO())
    return data.getvalue()


CONLL = b"# a\n1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_\n1\tka\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
SAMPLES = {
    "conllu": CONLL,
    "conllx": CONLL,
    "conllup": b"# global.columns = ID FORM GLOSS\n# a\n1\tka\tI\n2\tni\t_\n",
    "flex": files.flex(files.TEXT[:1]).encode(),
    "elan": files.elan(files.TEXT[:1]).encode(),
    "toolbox text": files.toolbox(files.TEXT).encode(),
    "cldf": files.cldf(files.TEXT).encode(),
    "usfm": b"\\id GEN\n\\c 1\n\\v 1 Ka \\w ni|a\\w*.\\f + b\\f*\n",
    "corpus": CONLL,
    "tagged": b"ka/D 1/2/N\nni/D\n",
    "tokenized": b"ka mira .\nni\n",
    "raw": "Ka 'mirá', k'olo. Ni!\n".encode(),
    "table": b'word,tag\nka,"DET, n"\n-ni,v\n',
    "xlsx": workbook(),
    "lift": b'<?xml version="1.0" encoding="ascii"?><lift><entry><lexical-unit><form lang="q">'
    b'<text>ka</text></form></lexical-unit><sense><grammatical-info value="n"/></sense></entry>'
    b"</lift>",
    "toolbox": b"\\lx ka\n\\ps n\n\\pl kani\n",
    "unimorph": b"ka\tkani\tN;PL\n",
    "kaikki": b'{"word": "ka", "pos": "n", "forms": [{"form": "ni", "tags": ["a"]}]}\n',
}
INSERTS = st.binary(max_size=2) | st.sampled_from([bytes([b]) for b in b'\t\n\r ",;/-.09#<\\[{_'])


@st.composite
def contents(draw, format):
    """Arbitrary bytes, or a good file with a few of its bytes replaced, which gets further."""
    if draw(st.integers(0, 3)) == 0:
        return draw(st.binary(max_size=60))
    data = SAMPLES.get(format) or draw(st.sampled_from(list(SAMPLES.values())))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(INSERTS) + data[at + draw(st.integers(0, 4)) :]
    return data


def attempt(reader, path, **options):
    try:
        return reader(path, **options)
    except InputError as error:
        message = str(error)
    assert message.startswith(str(path))
    assert "\n" not in message
    return None


@pytest.mark.parametrize("format", [None, *get_args(CorpusFormat)])
@given(data=st.data())
def test_corpora(saved, format, data):
    content = data.draw(contents("toolbox text" if format == "toolbox" else format))
    if corpus := attempt(read, saved(content), format=format):
        written = serialize(corpus)
        assert serialize(read(saved(written), format="conllu")) == written


@pytest.mark.parametrize("format", [None, *get_args(LexiconFormat)])
@given(data=st.data())
def test_lexicons(saved, format, data):
    if lexicon := attempt(read_lexicon, saved(data.draw(contents(format))), format=format):
        assert lexicon.tags
        assert all(tag.split() == [tag] for tag in lexicon.tags)


@given(contents("table"))
def test_tag_maps(saved, content):
    assert attempt(read_tag_map, saved(content)) != {}
