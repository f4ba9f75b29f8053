"""Doing many runs, here or on a cluster, keeping each so that an interrupted grid resumes."""

import hashlib
import json
import logging
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np

from bluejay import progress
from bluejay.data.record import Record
from bluejay.data.text import Text
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.errors import InputError
from bluejay.io.distributing import DaskClient, map_on_cluster
from bluejay.io.model_file import read_record, write_record
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.runs import Run
from bluejay.published.settings import Selection
from bluejay.published.tagging.voting import agreement
from bluejay.version import __version__

log = logging.getLogger(__name__)

Trained: TypeAlias = ChainTagger | DmvParser
Ranking: TypeAlias = Callable[[Sequence[Run], Selection], list[Run]]
"""Sorts runs by a way to select, the best first."""

ALPHAS = (3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3)
BETAS = (3e-6, 1e-5, 3e-5, 1e-4, 3e-4)
SAFE_BETA = 1e-4
"""Above this, the universal cost merges tags."""


@dataclass(frozen=True, eq=False)
class Grid:
    learner: Callable[[Run], Trained]
    restore: Callable[[Record], Trained]
    text: Text
    """The text on which runs are compared for their agreement."""
    folder: Path | None = None
    client: DaskClient = None
    _trained: dict[Run, Trained] = field(default_factory=dict, init=False)

    def models(self, runs: Sequence[Run]) -> list[Trained]:
        if not self._trained.keys() >= set(runs):
            self._trained.update(self._finish(runs))
        return [self._trained[run] for run in runs]

    def _finish(self, runs: Sequence[Run]) -> dict[Run, Trained]:
        done = {run: model for run in runs if (model := self._kept(run))}
        if done:
            log.info("Resuming: %d of %d runs are in %s", len(done), len(runs), self.folder)
        waiting = [run for run in runs if run not in done]
        for run, model in self._train(waiting):
            if self.folder is not None:
                self.folder.mkdir(parents=True, exist_ok=True)
                write_record(model.record(), self._path(self.folder, run))
            done[run] = model
            if len(runs) > 1:
                scores = "".join(f", {k} {v:.6g}" for k, v in model.training.held_out.items())
                log.info("Run %d of %d: %s%s", len(done), len(runs), describe(run, runs), scores)
        return done

    def ranked(self, runs: Sequence[Run], selection: Selection) -> list[Run]:
        """The runs, the best first."""
        models = self.models(runs)
        if selection == "agreement":
            taggers = cast(list[ChainTagger], models)
            scores = agreement([tagger.predict(self.text).tags for tagger in taggers])
        else:
            scores = [model.training.held_out[selection] for model in models]
        return [runs[position] for position in np.argsort(np.negative(scores), kind="stable")]

    def _train(self, runs: Sequence[Run]) -> Iterator[tuple[Run, Trained]]:
        if self.client is not None:
            with progress.stage("Training on the cluster", len(runs)) as advance:
                jobs = map_on_cluster(self.client, operator.call, self.learner, runs)
                for position, model in jobs:
                    yield runs[position], model
                    advance(1)
        else:
            yield from ((run, self.learner(run)) for run in runs)

    def _kept(self, run: Run) -> Trained | None:
        if self.folder is None or not (path := self._path(self.folder, run)).exists():
            return None
        try:
            return read_record(path, self.restore)
        except InputError as error:
            log.warning("%s; training that run again", error)
            path.unlink()  # or it would be kept as a person's file is
            return None

    def _path(self, folder: Path, run: Run) -> Path:
        digest = _digest([__version__, self._data_digest, asdict(run.simplified())])
        return folder / f"{digest[:20]}.model"

    @cached_property
    def _data_digest(self) -> str:
        return _digest(self.learner)


def describe(run: Run, among: Sequence[Run]) -> str:
    """The settings in which a run differs from others."""
    varying = [f.name for f in fields(Run) if len({getattr(r, f.name) for r in among}) > 1]
    return ", ".join(f"{name} {getattr(run, name)}" for name in varying)


def _digest(value: object) -> str:
    def plain(part: Any) -> object:
        if is_dataclass(part):
            return {f.name: getattr(part, f.name) for f in fields(part) if f.compare}
        if isinstance(part, Mapping):
            return dict(part)
        return hashlib.sha256(np.ascontiguousarray(part).data).hexdigest()

    return hashlib.sha256(json.dumps(value, default=plain, sort_keys=True).encode()).hexdigest()


def voters(runs: Sequence[Run], ranked: Ranking, selection: Selection | None = None) -> list[Run]:
    """Those of Gimpel & Bansal's best system: the two best α crossed with the two best β.

    Each is found with the other cost switched off. The paper selects α by the likelihood and β by
    the objective. A `selection` replaces both.
    """
    by_alpha = list(dict.fromkeys(replace(run, beta=0.0) for run in runs))
    by_beta = list(dict.fromkeys(replace(run, alpha=0.0) for run in runs))
    alphas = [run.alpha for run in ranked(by_alpha, selection or "likelihood")[:2]]
    betas = [run.beta for run in ranked(by_beta, selection or "objective")[:2]]
    log.info("Selected alpha %s and beta %s", alphas, betas)
    # Each voter has a start of its own, as separate runs would.
    pairs = enumerate(product(alphas, betas))
    return [replace(runs[0], alpha=a, beta=b, restart=n) for n, (a, b) in pairs]
