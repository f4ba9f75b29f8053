"""A FLEx text in an invented language, of which only the start is analysed."""

from xml.sax.saxutils import escape

TALE = {
    "mira:woman:n ka-lota:PST-go:v .": "The woman went.",
    "keno ka-peku:PST-eat:v lupo .": "The heron ate fish.",
    "mira kalota sobati .": "The woman went in the river.",
    "zuriŋa kasanu , mira kapeku .": "The children swam, and the woman ate.",
    "Kalota <b>x</b> .": "<i>Markup</i> went.",
    "כתב ספרים חדשים": "He wrote new books.",
}


def flex_with_morphemes(sentences=TALE):
    """A word is its spelling, or `breaks:glosses:tag`. The last morpheme is a listed stem."""

    def item(kind, value, language="qaa"):
        return f'<item type="{kind}" lang="{language}">{escape(value)}</item>'

    def word(written):
        breaks, *labels = written.split(":")
        if not any(map(str.isalpha, breaks)):
            return f"<word>{item('punct', breaks)}</word>"
        inner = item("txt", breaks.replace("-", ""))
        if labels:
            *prefixes, (stem, gloss) = zip(breaks.split("-"), labels[0].split("-"), strict=True)
            morphs = [("prefix", item("txt", f"{f}-") + item("gls", g, "en")) for f, g in prefixes]
            entry = item("cf", f"{stem}n") + item("hn", "2") + item("msa", labels[1], "en")
            morphs.append(("stem", item("txt", stem) + item("gls", gloss, "en") + entry))
            cells = "".join(f'<morph type="{kind}">{own}</morph>' for kind, own in morphs)
            inner += f"<morphemes>{cells}</morphemes>"
        return f"<word>{inner}</word>"

    body = "".join(
        f"<paragraph><phrases><phrase><words>{''.join(map(word, words.split()))}</words>"
        f"{item('gls', translation, 'en')}</phrase></phrases></paragraph>\n"
        for words, translation in sentences.items()
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<document version="2"><interlinear-text>'
        f"{item('title', 'Tale', 'en')}<paragraphs>\n{body}</paragraphs>"
        "</interlinear-text></document>"
    )


def own(bench, number):
    """What the person gave each word of a sentence."""
    sentences = bench.gloss_page(number)["sentences"]
    return [word["own"] for word in next(s for s in sentences if s["number"] == number)["words"]]
