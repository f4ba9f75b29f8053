"""Each claim of the papers as a gain of one system over another, and our measure of that gain."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks.papers import dictionary, induction, parsing
from benchmarks.papers.intervals import Estimate, over_sentences
from benchmarks.papers.series import Finished, Table


class Finding(NamedTuple):
    gain: Estimate
    basis: str
    mixed: bool = False
    """Some treebanks gain and others lose, which an interval over their sentences hides."""


class Claim(NamedTuple):
    statement: str
    published: float | None
    measure: Callable[[Finished], Finding | None]


def _induction(
    statement: str,
    published: float | None,
    part: str,
    first: str,
    second: str = "plain",
    measure: str = "M-1",
) -> Claim:
    def find(finished: Finished) -> Finding | None:
        if not (rounds := finished[induction.name_of(induction.WHOLE, part)]):
            return None
        gain = induction.gain(rounds, first, second, measure)
        return Finding(gain, f"{induction.WHOLE}; {len(rounds)} seeds")

    return Claim(statement + ", 1-1" * (measure == "1-1"), published, find)


def _baseline(name: str, published: float) -> Claim:
    return _induction(f"trans1 beats {name}", published, name, "plain", name)


def _cost(part: str, published: float, measure: str = "M-1") -> Claim:
    neighborhood, cost = induction.WITH_COSTS[part]
    statement, how = f"{cost} helps {neighborhood}", induction.published_selection(cost)
    return _induction(statement, published, part, how, "plain", measure)


def _dictionary(
    condition: dictionary.Condition, statement: str, published: float | None, *systems: str
) -> Claim:
    def find(finished: Finished) -> Finding | None:
        estimate = dictionary.gain(finished, condition, *(systems or statement.split(" beats ")))
        return estimate and Finding(estimate, f"wsj, {condition.heading}")

    return Claim(statement, published, find)


def _parsing(
    statement: str,
    published: float | None,
    *systems: str,
    selection: str = "oracle",
    group: str = parsing.LIKE_THE_PAPERS,
) -> Claim:
    def find(finished: Finished) -> Finding | None:
        names = systems or statement.split(" beats ")
        if not all(both := [finished[parsing.name_of(group, name)] for name in names]):
            return None
        gains = parsing.gains(both, selection)
        wins = sum(int(by_sentence.sum() > 0) for by_sentence, _ in gains)
        basis = f"wins on {wins} of {len(gains)} treebanks"
        return Finding(over_sentences(gains), basis, 0 < wins < len(gains))

    return Claim(statement, published, find)


_whole = partial(_dictionary, dictionary.SIZES[1])
_diluted = partial(_dictionary, dictionary.DILUTIONS[-1])
_EDITS, _SPELLING = "del-or-trans1", "del-or-trans1 + spelling"
_AGREEING, _RESTARTS = "headline by agreement", "four plain restarts"

CLAIMS = {
    "Gimpel & Bansal 2014": [
        _baseline("EM", 10.9),
        _baseline("stepwise EM", 4.1),
        _baseline("Brown", 4.2),
        _baseline("exchange", 3.4),
        _baseline("PR", 0.9),
        _baseline("shuffle", 10.5),
        _cost("shuffle + match", 2.0),
        _cost("shuffle + match-lm", 2.6),
        _cost("trans1 + match", 1.3),
        _cost("trans1 + match-lm", 1.0),
        _cost("trans1 + match-lm", 2.7, "1-1"),
        _cost("trans1 + universal", 4.1, "1-1"),
        _induction(
            "likelihood selects α better", 0.6, "trans1 + match-lm", "likelihood", "objective"
        ),
        _induction("aligned vote beats naive", 3.7, "votes", "headline", "headline, naive"),
        _induction("headline beats trans1", 2.5, "votes", "headline"),
        _induction("headline beats trans1", 4.5, "votes", "headline", measure="1-1"),
    ],
    "Smith & Eisner 2005, tagging": [
        _whole("length beats EM", 23.2),
        _whole("trans1 beats EM", 21.7),
        _whole("del-or-trans1 beats EM", 23.1),
        _whole("trans1 beats del1", 18.6),
        _whole("trans1 beats del1-subsequence", 22.2),
        _diluted("diluted: spelling helps", 13.3, _SPELLING, _EDITS),
        _diluted("diluted: with it CE beats EM", 11.8, _SPELLING, "EM"),
    ],
    "Smith & Eisner 2005 and 2006, parsing": [
        _parsing("del-or-trans1 beats EM", 8.4),
        _parsing("the same, selected without labels", 2.3, _EDITS, "EM", selection="objective"),
        _parsing("del-or-trans1 beats del1", 21.2),
        _parsing("del-or-trans1 beats trans1", 13.5),
        _parsing("del-or-trans1 beats length", 12.1),
        _parsing("del-or-trans1 beats dynasearch", 11.9),
        _parsing("a fixed δ helps EM", None, parsing.FIXED, "EM"),
        _parsing("annealing beats a fixed δ", None, parsing.ANNEALED, parsing.FIXED),
        _parsing("annealing beats EM, by at least", 8.0, parsing.ANNEALED, "EM"),
        _parsing("annealing beats CE, by at least", 1.0, parsing.ANNEALED, _EDITS),
    ],
    "Our own": [
        _induction("headline by agreement beats trans1", None, "votes", _AGREEING),
        _induction("four plain restarts beat one", None, "votes", _RESTARTS),
        _induction("the costs help that vote", None, "votes", _AGREEING, _RESTARTS),
        _whole("length beats itself as an HMM", None, "length", "length, as an HMM"),
        _parsing("del-or-trans1 beats EM on UD heads", None, _EDITS, "EM", group="UD heads"),
    ],
}


def table(finished: Finished) -> Table:
    rows = [["claim", "published", "ours", "from", "verdict"]]
    for paper, claims in CLAIMS.items():
        rows.append([f"**{paper}**", "", "", "", ""])
        for statement, published, measure in claims:
            cells = ["", "", "not run"]
            if finding := measure(finished):
                verdict = "mixed" if finding.mixed else finding.gain.verdict(published)
                cells = [str(finding.gain), finding.basis, verdict]
            rows.append([statement, "" if published is None else f"+{published}", *cells])
    return rows
