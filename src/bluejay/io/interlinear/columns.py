"""Interlinear sentences as a corpus, with the comments and MISC keys that UD treebanks use."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.spelling import compose
from bluejay.data.tagsets import UPOS
from bluejay.io.interlinear.sentence import Sentence, Word, is_filled
from bluejay.io.interlinear.tokens import Cutter, Token
from bluejay.io.text_file import TextFile
from bluejay.io.words import within_limits


def corpus_of(sentences: Sequence[Sentence], cut: Cutter, file: TextFile) -> Corpus:
    rows = list(map(cut, sentences))
    corpus = Corpus.from_sentences([[one_line(token.form) for token in row] for row in rows])
    within_limits(corpus, (sentence.line for sentence in sentences), file)
    pairs = list(zip(sentences, rows, strict=True))
    words = [token.word for row in rows for token in row]
    tags = Column.of([word.tag if word else "" for word in words]).map(as_xpos)
    corpus = replace(
        corpus,
        upos=tags if set(tags.values) <= {*UPOS, BLANK} else corpus.upos,
        xpos=tags,
        misc=Column.of([cell for pair in pairs for cell in _misc_cells(*pair)]),
        other_lines={at: tuple((0, line) for line in _comments(*p)) for at, p in enumerate(pairs)},
    )
    guesses = Column.of([word.guess if word and not is_filled(word.tag) else "" for word in words])
    return _with_guesses(corpus, guesses.map(as_xpos))


def one_line(text: str) -> str:
    return compose(" ".join(text.split()))


def as_xpos(tag: str) -> str:
    return one_line(tag).replace(" ", "_") if is_filled(tag) else BLANK


def _with_guesses(corpus: Corpus, guesses: Column) -> Corpus:
    if not guesses.annotated.any():
        return corpus
    columns = {
        "upos": guesses.map(lambda tag: tag if tag in UPOS else BLANK),
        "xpos": guesses.map(lambda tag: BLANK if tag in UPOS else tag),
    }
    source = guesses.map(lambda tag: BLANK if tag == BLANK else provenance.FROM_MODEL)
    return provenance.write_guesses(corpus, columns, tag_source=source)


def _misc_cells(sentence: Sentence, tokens: Sequence[Token]) -> Iterator[str]:
    for at, (form, word, space_after) in enumerate(tokens):
        items = _analysis(form, word) if word and (word.morphemes or word.gloss) else []
        if at == 0 and sentence.begin is not None:
            items.append(f"AlignBegin={sentence.begin}")
        if at == len(tokens) - 1 and sentence.end is not None:
            items.append(f"AlignEnd={sentence.end}")
        if not space_after:
            items.append("SpaceAfter=No")
        yield one_line("|".join(sorted(items))) or BLANK


def _analysis(form: str, word: Word) -> list[str]:
    glosses = word.joined("gloss")
    keys = {"Gloss": word.gloss if is_filled(word.gloss) else glosses}
    if any(map(str.isalnum, form)):
        before, _, after = word.form.partition(form)  # its punctuation
        keys["MSeg"] = word.joined("form").removeprefix(before).removesuffix(after)
        keys["MGloss"], keys["MPos"] = glosses, word.joined("tag")
        if keys["MPos"] and not is_filled(word.tag) and (stem_tag := word.stem_tag):
            keys["StemTag"] = as_xpos(stem_tag)
    return [f"{key}={text.strip()}".replace("|", "\\p") for key, text in keys.items() if text]


def _comments(sentence: Sentence, tokens: Sequence[Token]) -> Iterator[str]:
    if sentence.title is not None:
        yield f"# newdoc id = {title}" if (title := one_line(sentence.title)) else "# newdoc"
    text = "".join(one_line(token.form) + " " * token.space_after for token in tokens).rstrip()
    comments = {
        "text": text,
        "text_orig": "" if one_line(sentence.text) == text else sentence.text,
        **sentence.translations,
        "ref": sentence.ref,
        "speaker_id": sentence.speaker,
    }
    yield from (f"# {key} = {one_line(value)}" for key, value in comments.items() if value.strip())
