"""Gimpel & Bansal's best system: a grid for each cost, and a vote of the best weights."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeAlias

from bluejay.published.runs import Run
from bluejay.published.settings import Selection

log = logging.getLogger(__name__)

ALPHAS = (3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3)
BETAS = (3e-6, 1e-5, 3e-5, 1e-4, 3e-4)

Ranking: TypeAlias = Callable[[Sequence[Run], Selection], list[Run]]
"""Sorts runs by a way to select, the best first."""


def voters(runs: Sequence[Run], ranked: Ranking, selection: Selection | None = None) -> list[Run]:
    """The two best α crossed with the two best β, each found with the other cost switched off.

    The paper selects α by the likelihood and β by the objective. A `selection` replaces both.
    """
    by_alpha = list(dict.fromkeys(replace(run, beta=0.0) for run in runs))
    by_beta = list(dict.fromkeys(replace(run, alpha=0.0) for run in runs))
    alphas = [run.alpha for run in ranked(by_alpha, selection or "likelihood")[:2]]
    betas = [run.beta for run in ranked(by_beta, selection or "objective")[:2]]
    log.info("Selected alpha %s and beta %s", alphas, betas)
    # Each voter has a start of its own, as separate runs would.
    pairs = enumerate(product(alphas, betas))
    return [replace(runs[0], alpha=a, beta=b, restart=n) for n, (a, b) in pairs]
