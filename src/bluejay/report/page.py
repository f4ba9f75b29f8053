"""The report: one HTML page that needs no other file and no network."""

import base64
import hashlib
import logging
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from importlib import resources
from pathlib import PurePath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bluejay import progress
from bluejay.data.glossed_words import analysed, glossed_words
from bluejay.data.layered_text import LayeredText
from bluejay.evaluation.glossing import SURE
from bluejay.io import glossed_html
from bluejay.io.files import PathLike, output_stream
from bluejay.io.source import Source
from bluejay.report import lists, pictures
from bluejay.report.analyses import LISTED_MORPHEMES, Analyses
from bluejay.report.gold import Comparison
from bluejay.report.interlinear import InterlinearText
from bluejay.report.sample import SAMPLE_WORDS, Sample
from bluejay.report.tally import ShownLabels, Tally
from bluejay.version import __version__

log = logging.getLogger(__name__)

MOST_BYTES = 4_500_000
INTERLINEAR_SHARES = {False: 0.85, True: 0.3}
"""Of those bytes, by whether the page also has tags and their concordance."""
STYLES = ("drawing/theme.css", "drawing/interlinear.css", "report/assets/page.css")
TAG_SCRIPTS = (
    "drawing/tree.js",
    *("report/assets/words.js", "report/assets/trees.js", "report/assets/search.js"),
)
"""Modules, each after those that it imports. The page holds them as one, without the imports."""
_IMPORT = re.compile(r"^import .*\n", re.MULTILINE)


def write_report(
    path: PathLike,
    chunks: Iterator[LayeredText],
    own_tags: Collection[str],
    curves: Mapping[str, Sequence[float]],
    name: str,
    gold: Source | None = None,
    *,
    with_tags: bool = True,
) -> None:
    """Write the page for an annotated corpus, whole or not at all.

    Without tags, it is about morphemes and glosses alone.
    """
    tally, sample, analyses = Tally(), Sample(), Analyses()
    comparison = None if gold is None else Comparison(gold)
    with progress.stage("Making the report") as advance:
        for chunk in chunks:
            labels = ShownLabels.of(chunk, own_tags)
            tally.add(labels, chunk.offsets)
            glossed = glossed_words(chunk) if analysed(chunk).any() or not with_tags else None
            sample.add(chunk, labels, glossed)
            if glossed:
                analyses.add(glossed)
            if comparison:
                comparison.add(chunk, labels)
            advance(len(chunk.form))
    if comparison and comparison.found_sentences < comparison.gold_sentences:
        log.warning(
            "%s: only %d of its %d sentences are in %s, word for word; the report compares those",
            *(comparison.name, comparison.found_sentences, comparison.gold_sentences, name),
        )
    drawn = [curve for title in curves if (curve := pictures.curve(title, curves[title]))]
    fields = {
        **{"name": name, "curves": drawn, "gold": comparison, "with_tags": with_tags},
        **{"analyses": analyses, "morphemes": analyses.morphemes(), "doubtful": analyses.unsure()},
    }
    words = SAMPLE_WORDS
    while len(page := _render(tally, sample, words, fields)) > MOST_BYTES and words:
        words = int(0.9 * words * MOST_BYTES / len(page))
    with output_stream(path) as stream:
        stream.write(page)


def _render(tally: Tally, sample: Sample, words: int, fields: dict[str, Any]) -> bytes:
    """The page with about so many words in context."""
    passages, rows, gold = sample.within(words), lists.tag_rows(tally), fields["gold"]
    order = [row.tag for row in rows]
    room = INTERLINEAR_SHARES[fields["with_tags"]] * MOST_BYTES * words / SAMPLE_WORDS
    interlinear = InterlinearText.of(passages, room)
    scripts = ["drawing/elements.js", *TAG_SCRIPTS * fields["with_tags"]]
    scripts += ["report/assets/interlinear.js"] * bool(interlinear.sentences)
    script = _IMPORT.sub("", _joined(scripts))
    page = _environment().get_template("page.html")
    return page.render(
        **fields,
        version=__version__,
        style=_joined(STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        tally=tally,
        interlinear=interlinear,
        types=len({word for word, _ in tally.entries}),
        words_in_context=sum(len(passage.words) for passage in passages),
        direction="rtl" if 2 * sum(p.right_to_left for p in passages) > len(passages) else "ltr",
        has_trees=any(max(passage.heads) >= 0 for passage in passages),
        tags=rows,
        ranks={tag: rank for rank, tag in enumerate(order)},
        unsure=lists.unsure_words(tally, passages),
        transitions=pictures.matrix(tally.transitions, order),
        confusion=gold and pictures.matrix(gold.confusion, order, gold.agreeing),
        curve_size=(pictures.CURVE_WIDTH, pictures.CURVE_HEIGHT),
        data=lists.searchable(tally, passages, listed=words // 3),
    ).encode(errors="replace")  # a file's name may be no valid text


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("bluejay.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(number="{:,}".format, percent="{:.0%}".format, files=_file_names)
    environment.globals.update(
        gloss_html=glossed_html.gloss_html,
        legend=glossed_html.LEGEND,
        sure=SURE,
        listed_morphemes=LISTED_MORPHEMES,
    )
    return environment


def _file_names(paths: str) -> str:
    """A page gets passed on, and its reader has no use for the author's folders."""
    return ", ".join(PurePath(path).name for path in paths.split(", "))


def _joined(names: Iterable[str]) -> str:
    return "".join((resources.files("bluejay") / n).read_text(encoding="utf-8") for n in names)
