"""Each claim of the papers as a gain of one system over another, and our measure of that gain."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from benchmarks.papers import dictionary, induction, parsing
from benchmarks.papers.intervals import Estimate, over_sentences
from benchmarks.papers.series import Finished


class Finding(NamedTuple):
    gain: Estimate
    basis: str
    mixed: bool = False
    """Some treebanks gain and others lose, which an interval over their sentences hides."""
    scope: str = ""
    """Qualifies a verdict from texts smaller than the paper's."""


class Claim(NamedTuple):
    statement: str
    published: float | None
    measure: Callable[[Finished], Finding | None]


def _induction(
    part: str,
    first: str,
    second: str,
    measure: str,
    finished: Finished,
    *,
    group: str = induction.FIVE,
    sizes: Sequence[str] = ("whole", "20K", "5K"),
) -> Finding | None:
    """On the largest texts that have the two seeds that an interval needs.

    One seed on larger texts is noted beside it.
    """
    larger = ""
    for size in sizes:
        if rounds := finished[induction.name_of(group, size, part)]:
            gain = induction.gain(rounds, first, second, measure)
            if len(rounds) >= 2:
                scope = "" if size == "whole" else f" ({size})"
                return Finding(gain, f"{len(rounds)} seeds{larger}", scope=scope)
            larger += f"; {size}: {gain}"
    return None


def _dictionary(
    condition: dictionary.Condition, first: str, second: str, finished: Finished
) -> Finding | None:
    estimate = dictionary.gain(finished, condition, first, second)
    return estimate and Finding(estimate, f"n={len(finished[condition.name])}")


def _parsing(first: str, second: str, selection: str, finished: Finished) -> Finding | None:
    """Two systems with the same kind of grid are compared on the points that both have finished."""
    both = [finished[parsing.name_of(parsing.LIKE_THE_PAPERS, name)] for name in (first, second)]
    if not all(both):
        return None
    if len(parsing.GRIDS[first]) == len(parsing.GRIDS[second]):
        both = [rounds[: min(map(len, both))] for rounds in both]
    gains = parsing.gains(both, selection)
    wins = sum(int(by_sentence.sum() > 0) for by_sentence, _ in gains)
    basis = f"n={len(both[0]) * len(parsing.SHARED['initializer'])}; wins {wins}/{len(gains)}"
    return Finding(over_sentences(gains), basis, 0 < wins < len(gains))


def _baseline(name: str, published: float) -> Claim:
    return Claim(f"trans1 beats {name}", published, partial(_induction, name, "plain", name, "M-1"))


def _cost(neighborhood: str, cost: str, measure: str, published: float) -> Claim:
    selection = "objective" if cost == "universal" else "likelihood"
    finding = partial(_induction, f"{neighborhood} + {cost}", selection, "plain", measure)
    return Claim(f"{cost} helps {neighborhood}{', 1-1' * (measure == '1-1')}", published, finding)


def _vote(
    statement: str, published: float | None, first: str, second: str, measure: str = "M-1"
) -> Claim:
    return Claim(statement, published, partial(_induction, "votes", first, second, measure))


_WHOLE = partial(_dictionary, dictionary.Condition("wsj", 24_000))
_DILUTED = partial(_dictionary, dictionary.Condition("wsj", 24_000, True, "count-3"))
_UNIVERSAL = partial(_induction, "trans1 + universal", "objective", "plain", "1-1")
_MATCH_LM = partial(_induction, "trans1 + match-lm", "likelihood", "plain", "M-1")
_SPELLING = "del-or-trans1 + spelling"

CLAIMS = {
    "Gimpel & Bansal 2014": [
        _baseline("EM", 10.9),
        _baseline("Brown", 4.2),
        _baseline("PR", 0.9),
        _baseline("shuffle", 10.5),
        _cost("shuffle", "match", "M-1", 2.0),
        _cost("shuffle", "match-lm", "M-1", 2.6),
        _cost("trans1", "match", "M-1", 1.3),
        _cost("trans1", "match-lm", "M-1", 1.0),
        _cost("trans1", "match-lm", "1-1", 2.7),
        _cost("trans1", "universal", "1-1", 4.1),
        Claim(
            "likelihood selects α better",
            0.6,
            partial(_induction, "trans1 + match-lm", "likelihood", "objective", "M-1"),
        ),
        _vote("aligned vote beats naive", 3.7, "headline", "headline, naive"),
        _vote("headline beats trans1", 2.5, "headline", "plain"),
        _vote("headline beats trans1, 1-1", 4.5, "headline", "plain", "1-1"),
    ],
    "Smith & Eisner 2005, tagging": [
        Claim("length beats EM", 23.2, partial(_WHOLE, "length", "EM")),
        Claim("trans1 beats EM", 21.7, partial(_WHOLE, "trans1", "EM")),
        Claim("del-or-trans1 beats EM", 23.1, partial(_WHOLE, "del-or-trans1", "EM")),
        Claim("trans1 beats del1", 18.6, partial(_WHOLE, "trans1", "del1")),
        Claim("diluted: spelling helps", 13.3, partial(_DILUTED, _SPELLING, "del-or-trans1")),
        Claim("diluted: with it CE beats EM", 11.8, partial(_DILUTED, _SPELLING, "EM")),
    ],
    "Smith & Eisner 2005 and 2006, parsing": [
        Claim("del-or-trans1 beats EM", 8.4, partial(_parsing, "del-or-trans1", "EM", "oracle")),
        Claim(
            "the same, selected without labels",
            2.3,
            partial(_parsing, "del-or-trans1", "EM", "objective"),
        ),
        Claim(
            "del-or-trans1 beats trans1",
            13.5,
            partial(_parsing, "del-or-trans1", "trans1", "oracle"),
        ),
        Claim(
            "del-or-trans1 beats length",
            12.1,
            partial(_parsing, "del-or-trans1", "length", "oracle"),
        ),
        Claim("a fixed δ helps EM", None, partial(_parsing, parsing.FIXED, "EM", "oracle")),
        Claim(
            "annealing beats a fixed δ",
            None,
            partial(_parsing, parsing.ANNEALED, parsing.FIXED, "oracle"),
        ),
    ],
    "Ours": [
        Claim("universal at 5K, 1-1", None, partial(_UNIVERSAL, sizes=["5K"])),
        Claim("universal at 20K, 1-1", None, partial(_UNIVERSAL, sizes=["20K"])),
        Claim("match-lm with Mac-Morpho", None, partial(_MATCH_LM, group=induction.LARGE_TEXT)),
        _vote("headline by agreement beats trans1", None, "headline by agreement", "plain"),
        _vote("four plain restarts beat one", None, "four plain restarts", "plain"),
        _vote("the costs help that vote", None, "headline by agreement", "four plain restarts"),
    ],
}


def table(finished: Finished) -> list[list[str]]:
    rows = [["claim", "published", "ours", "from", "verdict"]]
    for paper, claims in CLAIMS.items():
        rows.append([f"**{paper}**", "", "", "", ""])
        for statement, published, measure in claims:
            cells = ["", "", "not run"]
            if finding := measure(finished):
                verdict = "mixed" if finding.mixed else finding.gain.verdict(published)
                cells = [str(finding.gain), finding.basis, verdict + finding.scope]
            rows.append([statement, "" if published is None else f"+{published}", *cells])
    return rows
