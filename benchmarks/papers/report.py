"""The tables and the plot of the manual's page, from whatever has finished."""

import re
from itertools import product
from pathlib import Path

from benchmarks.papers import claims, dictionary, induction, induction_tables, parsing
from benchmarks.papers.series import Finished, Table


def tables(finished: Finished) -> list[Table]:
    parsers = product(parsing.GROUPS, ("directed", "undirected"))
    return [
        claims.table(finished),
        induction_tables.systems(finished),
        *(induction_tables.gains(finished, measure) for measure in induction.MEASURES),
        induction_tables.picks(finished),
        *dictionary.tables(finished),
        *(parsing.table(finished, group, measure) for group, measure in parsers),
    ]


def markdown(table: Table) -> str:
    headings, *rows = table
    lines = (f"| {' | '.join(cells)} |" for cells in rows)
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines])


def update(docs: Path, finished: Finished) -> None:
    """On the page, a table is known by its first heading. That of another benchmark stays."""
    page, new = docs / "papers.md", {table[0][0]: markdown(table) for table in tables(finished)}
    old = page.read_text("utf-8")
    rewritten = re.sub(r"(?m)^\| (.+?) \|.*(\n\|.*)+", lambda m: new.get(m[1], m[0]), old)
    page.write_text(rewritten, "utf-8")
    gains = induction_tables.by_weight(finished)
    (docs / "costs.tsv").write_text("".join("\t".join(row) + "\n" for row in gains), "utf-8")
    induction_tables.plot(gains, docs / "costs.png")
