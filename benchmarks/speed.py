"""Training beside hmmlearn and python-crfsuite, as ratios in one run.

python -m benchmarks.speed da.conllu --large en.conllu --earlier OLD/src
"""

import logging
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np
import pycrfsuite
from hmmlearn.hmm import CategoricalHMM
from threadpoolctl import threadpool_limits

import bluejay
from benchmarks.timing import median_seconds
from bluejay import Corpus
from bluejay.data.text import Text
from bluejay.data.universal_tags import to_twelve
from bluejay.engine.lbfgs import ascend
from bluejay.engine.objective import Objective, Term
from bluejay.engine.optimize import em_steps
from bluejay.published.runs import Run
from bluejay.published.tagging.contrastive import contrastive_objective
from bluejay.published.tagging.supervised import supervised_objective
from bluejay.published.tagging.task import Setup, TaggingTask
from bluejay.threads import using_threads

STATES, ITERATIONS = 12, 30
CRF = Run(method="crf", l2=0.1, spelling=True)
TRANS1 = Run(
    input_cost="match-lm", alpha=0.01, output_cost="universal", beta=1e-5,
    l2=1e-4, spelling=True, clusters=True, initializer="random",
)  # fmt: skip
STEPWISE = """
import sys, time, bluejay
corpus = bluejay.read(sys.argv[1])
for passes in 1, 20:
    start = time.process_time()
    bluejay.train(corpus, method="stepwise-em", iterations=passes, threads=1)
print(time.process_time() - start)
"""
Timer = Callable[[], float]
"""Runs some iterations, and returns the seconds that one took, without any setting up."""


def stepping(
    steps: Callable[[], Iterator[object]], threads: int = 1, clock: Timer = time.process_time
) -> Timer:
    def timer() -> float:
        with using_threads(threads):
            iterations = steps()
            next(iterations)
            start = clock()
            done = sum(1 for _ in islice(iterations, ITERATIONS))
            return (clock() - start) / done

    return timer


def our_em(task: TaggingTask) -> Timer:
    setup = Setup(task, Run(method="em", initializer="random"))
    likelihood = Objective(setup.hmm, [Term(1, task.part.sentences)])
    return stepping(partial(em_steps, likelihood, setup.start_factors()))


def our_crf(setup: Setup) -> Timer:
    return stepping(partial(ascend, supervised_objective(setup), setup.start_weights()))


def trans1_steps(task: TaggingTask) -> Callable[[], Iterator[object]]:
    setup, objective = contrastive_objective(task, TRANS1)
    return partial(ascend, objective, setup.start_weights())


def fit_hmmlearn(text: Text, iterations: int) -> None:
    model = CategoricalHMM(
        STATES, n_iter=iterations, tol=-np.inf, implementation="scaling", random_state=0
    )
    model.fit(text.words[:, None], text.lengths)


def hmmlearn_em(text: Text) -> Timer:
    def timer() -> float:
        fits = {str(n): partial(fit_hmmlearn, text, n) for n in (1, 5)}
        seconds = median_seconds(fits, 1, time.process_time)
        return (seconds["5"] - seconds["1"]) / 4

    return timer


class _ClockedTrainer(pycrfsuite.Trainer):
    def message(self, message: str) -> None:
        if message.startswith("***** Iteration"):
            self.moments.append(time.process_time())


def crfsuite_crf(setup: Setup) -> Timer:
    """The same features as ours, each with a weight for every tag."""
    features, text, gold = setup.log_linear.features, setup.task.text, setup.task.gold.tolist()
    names = [list(map(str, row)) for row in np.split(features.columns, features.offsets[1:-1])]
    trainer = _ClockedTrainer("lbfgs")
    for start, end in zip(text.offsets[:-1], text.offsets[1:], strict=True):
        trainer.append([names[word] for word in text.words[start:end]], gold[start:end])
    dense = {"feature.possible_states": True, "feature.possible_transitions": True}
    trainer.set_params({"c1": 0, "c2": CRF.l2 / 2, "max_iterations": ITERATIONS + 1, **dense})

    def timer() -> float:
        trainer.moments = []
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "model")))
        return float(np.diff(trainer.moments).mean())

    return timer


def alternate(timers: dict[str, Timer], runs: int) -> dict[str, float]:
    """Medians, after one run each that compiles and warms up."""
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(runs + 1)][1:]
    return {name: median(times[name] for times in rounds) for name in timers}


def show(work: str, seconds: dict[str, float], ours: str, peer: str) -> None:
    unit, size = ("s", 1) if seconds[ours] >= 1 else ("ms", 1000)
    times = " | ".join(f"{size * seconds[name]:.1f} {unit}" for name in (peer, ours))
    print(f"| {work} | {peer} | {times} | {seconds[peer] / seconds[ours]:.3g} |", flush=True)


def iterations(corpus: Corpus, runs: int) -> None:
    task = TaggingTask(corpus.text)
    supervised = Setup(replace(task, gold=corpus.upos.map(to_twelve)), CRF)
    timers = {
        "hmmlearn": hmmlearn_em(task.text),
        "em": our_em(task),
        "CRFsuite": crfsuite_crf(supervised),
        "crf": our_crf(supervised),
        "trans1": stepping(trans1_steps(task)),
    }
    seconds = alternate(timers, runs)
    show("an EM iteration", seconds, "em", "hmmlearn")
    show("a CRF iteration", seconds, "crf", "CRFsuite")
    show("a trans1 iteration with both costs", seconds, "trans1", "CRFsuite")


def stepwise(path: Path, earlier: Path, runs: int) -> None:
    """Each version runs in a process of its own, and first loads its kernels."""

    def timer(source: Path) -> float:
        command, found_in = [sys.executable, "-c", STEPWISE, path], {"PYTHONPATH": str(source)}
        return float(subprocess.check_output(command, env=os.environ | found_in))

    if not (earlier / "bluejay").is_dir():
        sys.exit(f"{earlier} has no package named bluejay")
    sources = {"the earlier version": earlier, "ours": Path(bluejay.__file__).parents[1]}
    seconds = alternate({name: partial(timer, source) for name, source in sources.items()}, runs)
    show("20 passes of stepwise EM", seconds, "ours", "the earlier version")


def whole_jobs(corpus: Corpus) -> None:
    """One run each, since the peer's is long."""
    words = Corpus.from_sentences(corpus.text)
    jobs = {
        "100 iterations of hmmlearn": partial(fit_hmmlearn, words.text, 100),
        "train": partial(bluejay.train, words, threads=1),
        "tag": lambda: bluejay.tag(words, threads=1).corpus,
    }
    jobs["tag"]()
    seconds = median_seconds(jobs, 1)
    show("`train`: clusters and 100 iterations of trans1", seconds, "train", next(iter(jobs)))
    show("`tag`, learning included", seconds, "tag", next(iter(jobs)))


@cache
def _steps_on(path: Path) -> Callable[[], Iterator[object]]:
    return trans1_steps(TaggingTask(bluejay.read(path).text))


def _iteration_on(path: Path, threads: int = 1) -> float:
    with threadpool_limits(1):
        return stepping(_steps_on(path), threads, time.perf_counter)()


def two_threads(path: Path, runs: int) -> None:
    """Two processes that share nothing show what the machine's second core is worth."""
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        timers = {
            "one thread": partial(_iteration_on, path),
            "threads": partial(_iteration_on, path, 2),
            "processes": lambda: sum(pool.map(_iteration_on, [path, path])) / 4,
        }
        seconds = alternate(timers, 3 * runs)
    show("that iteration on two threads, large corpus", seconds, "threads", "one thread")
    show("the limit: two separate runs at once", seconds, "processes", "one thread")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="with UPOS tags, for the CRFs")
    parser.add_argument("--large", type=Path, help="the corpus on which to compare thread counts")
    parser.add_argument("--earlier", type=Path, help="the src folder of an earlier bluejay")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only-iterations", action="store_true", help="skip the whole jobs")
    options = parser.parse_args()
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    corpus = bluejay.read(options.corpus)
    print("| work | peer | peer's time | ours | times as fast |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        iterations(corpus, options.runs)
        if options.earlier:
            stepwise(options.corpus, options.earlier, options.runs)
        if options.large:
            two_threads(options.large, options.runs)
        if not options.only_iterations:
            whole_jobs(corpus)


if __name__ == "__main__":
    main()
