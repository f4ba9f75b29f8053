"""`bluejay score`."""

from json import dumps
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from bluejay.cli import options

_TAGSETS = {"twelve": "12 tags", "upos": "UPOS", "xpos": "XPOS"}
_MEASURES = {"feats": "FEATS", "ufeats": "UFeats", "all_tags": "AllTags"} | {
    name: name.title() for name in ("tokens", "sentences", "words", "lemmas")
}
_HEADINGS = {
    "f1": "F1",
    "aligned_accuracy": "aligned",
    "many_to_one": "many-to-1",
    "one_to_one_greedy": "1-1 greedy",
    "one_to_one_optimal": "1-1 optimal",
    "v_measure": "V-measure",
    "attach_left": "attach left",
    "attach_right": "attach right",
    "sure_accuracy": "right if sure",
}


def score(
    gold: Annotated[Path, options.PATH_OR_HYPHEN],
    predicted: Annotated[Path, options.PATH_OR_HYPHEN],
    /,
    *,
    json: options.Flag = False,
    lengths: Annotated[tuple[int, ...], Parameter(consume_multiple=True)] = (10, 40),
    reading: options.Reading = None,
) -> None:
    """Compare words, morphemes, glosses, tags, lemmas, features and trees with gold ones.

    Labels that were given are left out.

    Parameters
    ----------
    gold
        The corpus with the right labels.
    predicted
        The same text with the labels to score.
    json
        Print JSON instead of tables.
    lengths
        Also score trees on the sentences of at most so many words, besides punctuation.
    """
    from bluejay.api import score as pipeline
    from bluejay.io.files import output_stream

    corpora = (options.open_corpus([path], reading) for path in (gold, predicted))
    scores = pipeline.score(*corpora, lengths=lengths)
    text = dumps(scores, indent=2) if json else _tables(scores)
    with output_stream(None) as stream:
        stream.write(f"{text}\n".encode())


def _tables(scores: dict[str, Any]) -> str:
    tables = {"tags": {_TAGSETS[name]: row for name, row in scores["tags"].items()}}
    for group, rows in scores["trees"].items():
        labelled = {name if name == "all" else f"up to {name}": row for name, row in rows.items()}
        tables[f"trees {group.replace('_', ' ')}"] = labelled
    for title in "glossing", "morphemes":
        tables[title] = {name.replace("_", " "): row for name, row in scores[title].items()}
    tables["CoNLL 2018"] = {_MEASURES.get(n, n.upper()): row for n, row in scores["ud"].items()}
    return "\n\n".join(_table(title, rows) for title, rows in tables.items() if rows)


def _table(title: str, rows: dict[str, dict[str, Any]]) -> str:
    keys = max((list(row) for row in rows.values()), key=len)
    lines = [[title, *(_HEADINGS.get(key, key) for key in keys)]]
    lines += [[name, *(_cell(row.get(key)) for key in keys)] for name, row in rows.items()]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([line[0].ljust(first), *map(str.rjust, line[1:], widths)]) for line in lines
    )


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.1f}"
