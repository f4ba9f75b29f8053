"""Small FLEx exports with morphemes, in an invented language."""

from random import Random
from uuid import NAMESPACE_OID, uuid5
from xml.sax.saxutils import escape

from bluejay.data.morphemes import line

SENTENCES = [
    "lu-tolu/3dl.nfut-see/vt mira/woman/n soba/river/n",
    "lu-peku/3dl.nfut-eat/vt/3du-eat lupo/fish/n xalu/3du/pro",
    "lo-sanu/3dl.nfut-swim/vi lupo-ni/fish-PL/n kalota",
    "mira-ne/woman-PLUR/n lu-tolu/3dl.nfut-see/vt lupo-ni/fish-PL/n",
    "kalota lusanu",
]


def analysed_flex(sentences=SENTENCES):
    """A word is `forms/glosses/tag/its own gloss`, and may stop after any of them.

    The longest morpheme is the stem. The word's gloss repeats its morphemes' unless it is given.
    """

    def item(kind, value, language="en"):
        return f'<item type="{kind}" lang="{language}">{escape(value)}</item>' * bool(value)

    def word(forms, glosses="", tag="", gloss=""):
        forms, morphs = forms.split("-"), ""
        stem = forms.index(max(forms, key=len))
        for at, (form, own) in enumerate(zip(forms, glosses.split("-"), strict=True)):
            kind = "stem" if at == stem else "prefix" if at < stem else "suffix"
            marked = {"stem": form, "prefix": f"{form}-", "suffix": f"-{form}"}[kind]
            cells = item("txt", marked, "zzz") + item("gls", own) + item("msa", tag * (at == stem))
            morphs += f'<morph type="{kind}">{cells}</morph>'
        inner = f"<morphemes>{morphs}</morphemes>{item('gls', gloss or glosses)}{item('pos', tag)}"
        return f"<word>{item('txt', ''.join(forms), 'zzz')}{inner * bool(glosses)}</word>\n"

    phrases = "".join(
        f'<paragraph><phrases><phrase guid="{uuid5(NAMESPACE_OID, str(at))}"><words>\n'
        + "".join(word(*own.split("/")) for own in words.split())
        + "</words></phrase></phrases></paragraph>\n"
        for at, words in enumerate(sentences)
    )
    text = f"<interlinear-text><paragraphs>\n{phrases}</paragraphs></interlinear-text>"
    return f'<?xml version="1.0" encoding="utf-8"?>\n<document version="2">{text}</document>\n'


def with_two_slips():
    """Enough regular text for the model's opinion, with a wrong gloss and a wrong tag in it."""
    random = Random(0)
    nouns = ["mira/woman/n", "soba/river/n", "lupo/fish/n", "keno/heron/n", "lupo-ni/fish-PL/n"]
    verbs = ["ka-tolu/PST-see/v", "ka-peku/PST-eat/v", "mu-tolu/FUT-see/v", "mu-sanu/FUT-swim/v"]
    found = [" ".join(map(random.choice, (nouns, verbs, nouns))) for _ in range(200)]
    found[50] = "keno/heron/n ka-peku/PST-swim/v lupo/fish/n"
    found[120] = "mira/woman/n ka-tolu/PST-see/v soba/river/v"
    return found


def lines(bench, number, cell="gloss"):
    """One line of a sentence's morphemes, whoever gave them."""
    return " ".join(line(w.morphemes, cell) for w in bench.workbench.sentence_at(number - 1).words)
