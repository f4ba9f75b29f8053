"""A lexicon's say on the tokens of a text: a law for words tagged everywhere, and else evidence."""

from collections import Counter
from dataclasses import replace

from bluejay.data import provenance
from bluejay.data.arrays import Bools
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.provenance import GIVEN, GUESSED, Layered
from bluejay.data.spelling import compose


def with_word_tags(text: Layered, lexicon: Lexicon, keys: Column | None = None) -> Layered:
    """Give each word that was tagged everywhere that tag, wherever a person gave no other.

    A word with several possible tags is left to the model. `keys` are the words' `Lexicon.key`.
    """
    cells = {
        word: lexicon.cells(*tags) for word, tags in lexicon.everywhere.items() if not tags[1:]
    }
    if not cells:
        return text
    word = (keys or text.form.map(lexicon.key)).index_in(list(cells))
    chosen = (word >= 0) & ~provenance.having(text, GIVEN, TAGS)
    for layer, names in zip(TAGS, zip(*cells.values(), strict=True), strict=True):
        text = provenance.with_given(text, layer, chosen, Column.coded(word, names))
    return replace(text, everywhere=Column.flags(text.everywhere.array(bool) | chosen))


def tagged_everywhere(text: LayeredText) -> Lexicon:
    """The words that a text shows to be tagged everywhere, as it spells them."""
    upos = text.upos.only(provenance.status(text, "upos") == GIVEN)
    found = _lexicon_of(replace(text, upos=upos), text.everywhere.array(bool))
    return replace(
        found, entries={}, everywhere={w: tags[-1:] for w, tags in found.entries.items()}
    )


def listed_in(draft: LayeredText) -> Lexicon:
    """The entries that a draft shows of the lexicon that it was tagged with."""
    listed = provenance.source(draft, "upos").test(provenance.FROM_LEXICON.__eq__)
    xpos = draft.xpos.only(provenance.status(draft, "xpos") == GUESSED)
    return _lexicon_of(
        replace(draft, xpos=xpos), listed & (provenance.status(draft, "upos") == GUESSED)
    )


def unlisted_tags(text: LayeredText, lexicon: Lexicon, words: Bools) -> Counter[str]:
    """Where these words have a tag that the lexicon does not list for them, as remarks."""
    found = Counter[str]()
    cells = (column.take(words) for column in (text.form, text.upos, text.xpos))
    for row, count in Counter(zip(*cells, strict=True)).items() if lexicon.entries else ():
        if remark := against_lexicon(lexicon, *row):
            found[remark] += count
    return found


def against_lexicon(lexicon: Lexicon, word: str, upos: str, xpos: str) -> str | None:
    if lexicon.key(word) in lexicon.everywhere:  # another tag is an exception, and no clash
        return None
    listed = lexicon.lookup(word)
    cells = [lexicon.cells(tag) for tag in listed]
    agrees = any(
        x == xpos if BLANK not in (x, xpos) or upos == BLANK else u == upos for u, x in cells
    )
    if not listed or agrees or upos == xpos == BLANK or not {upos, xpos}.isdisjoint(listed):
        return None
    return f"{word} is {upos if xpos == BLANK else xpos}, listed as {' or '.join(listed)}"


def _lexicon_of(text: LayeredText, words: Bools) -> Lexicon:
    names = text.xpos.where(text.xpos.annotated, text.upos)
    rows = zip(*(column.take(words) for column in (text.form, names, text.upos)), strict=True)
    entries: dict[str, tuple[str, ...]] = {}
    tag_map = {}
    for form, name, upos in dict.fromkeys(rows):
        if name != BLANK:
            entries[compose(form)] = (*entries.get(compose(form), ()), name)
        if upos not in (BLANK, name):
            tag_map[name] = upos
    return Lexicon(entries, tag_map=tag_map)
