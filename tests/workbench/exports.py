"""Small FLEx and Toolbox exports in an invented language."""

from uuid import NAMESPACE_OID, uuid5
from xml.sax.saxutils import escape

RIVER = {
    "r1": ("ka/the mira/woman tolu/see soba/river", "The woman sees the river."),
    "r2": ("ni/a keno/heron peku/eat lupo/fish", "A heron eats fish."),
    "r3": ("ka/the lupo/fish sanu/swim wele/far", "The fish swims far."),
    "r4": ("mira/woman dako/go ti/to bunu/house", "The woman goes home."),
}
MARKET = {
    "m1": ("zuri/child hama/buy gelo/salt ra/today", "The child buys salt today."),
    "m2": ("oku/rain fise/fall yema/much ra/today", "It rains a lot today."),
}
NIGHT = {"n1": ("vesh/moon arnu/rise olti/over pagu/hill", "The moon rises over the hill.")}


def changed(text, old, new):
    return {id: (words.replace(old, new), said) for id, (words, said) in text.items()}


def flex(**texts):
    """By title, each text's sentences. A word is `form/gloss`, glossed in two languages."""

    def item(kind, language, value):
        return f'<item type="{kind}" lang="{language}">{escape(value)}</item>'

    def word(form, gloss):
        glosses = item("gls", "en", gloss) + item("gls", "fr", gloss.upper())
        return f"<word>{item('txt', 'qaa', form)}{glosses}</word>\n"

    def phrase(id, words, translation):
        inner = "".join(word(*own.split("/")) for own in words.split())
        return (
            f'<paragraph><phrases><phrase guid="{uuid5(NAMESPACE_OID, id)}"><words>\n{inner}'
            f"</words>{item('gls', 'en', translation)}</phrase></phrases></paragraph>\n"
        )

    body = "".join(
        f"<interlinear-text>{item('title', 'en', title)}<paragraphs>\n"
        + "".join(phrase(id, *sentence) for id, sentence in sentences.items())
        + "</paragraphs></interlinear-text>\n"
        for title, sentences in texts.items()
    )
    return f'<?xml version="1.0" encoding="utf-8"?>\n<document version="2">\n{body}</document>\n'


def toolbox(text):
    def line(words, side):
        pairs = (word.split("/") for word in words.split())
        return " ".join(pair[side].ljust(max(map(len, pair))) for pair in pairs).rstrip()

    return "".join(
        f"\\ref {id}\n\\tx {line(words, 0)}\n\\ge {line(words, 1)}\n\\ft {said}\n\n"
        for id, (words, said) in text.items()
    )


def counts(preview):
    return {kind: count for kind, count, _ in preview["counts"]}
