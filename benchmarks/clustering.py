"""Brown clustering and exchange beside wcluster, mkcls and clustercat, as whole processes.

python -m benchmarks.clustering en.conllu --wcluster PATH --mkcls PATH --clustercat PATH

The times are processor time, user and system, which other work on the machine disturbs least.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import entropy

import bluejay
from benchmarks.timing import median_seconds
from bluejay.clustering.bigrams import Bigrams
from bluejay.data.arrays import Ints
from bluejay.data.text import encode
from bluejay.io.verbatim import BYTES_AS_TEXT, read_verbatim

PEERS = {"brown": ["wcluster"], "exchange": ["mkcls", "clustercat"]}
CORPUS, OUTPUT = "corpus.txt", "out/paths"


@dataclass
class Tool:
    """A command that reads `CORPUS` and writes `OUTPUT`, and the outcome of its last run."""

    command: list[str]
    output: bytes | None = None
    timed_out: bool = False

    def run(self, corpus: Path, limit: float) -> None:
        if self.timed_out:
            return
        # A new folder each time, since wcluster would reuse the caches that it leaves.
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(corpus, Path(folder, CORPUS))
            Path(folder, OUTPUT).parent.mkdir()
            try:
                subprocess.run(
                    self.command, cwd=folder, capture_output=True, check=True, timeout=limit
                )
            except subprocess.TimeoutExpired:
                self.timed_out = True
            except subprocess.CalledProcessError as error:
                sys.exit(f"{error}\n{error.stderr.decode(errors='replace')}")
            else:
                self.output = Path(folder, OUTPUT).read_bytes()


def tools_for(algorithm: str, classes: int, options: Namespace) -> dict[str, Tool]:
    """Ours first, then the peers whose paths were given."""
    threads = f"--threads {options.threads}"
    wcluster = f"--text {CORPUS} --c {classes} --output_dir {Path(OUTPUT).parent} {threads}"
    cluster = f"cluster {CORPUS} -o {OUTPUT} --classes {classes} --input-format tokenized {threads}"
    clustercat = f"--in {CORPUS} --out {OUTPUT} --classes {classes} {threads}"
    peers = {
        "wcluster": {"wcluster": wcluster},
        "mkcls": {"mkcls -n2": f"-c{classes} -n2 -p{CORPUS} -V{OUTPUT} opt"},
        "clustercat": {
            "clustercat --min-count 1": f"{clustercat} --min-count 1",
            "clustercat": clustercat,
        },
    }
    ours = {
        "brown": ("bluejay-wcluster", wcluster),
        "exchange": ("bluejay cluster", f"{cluster} --algorithm exchange"),
    }
    name, arguments = ours[algorithm]
    tools = {name: Tool([str(Path(sys.executable).with_name(name.split()[0])), *arguments.split()])}
    for peer in PEERS[algorithm]:
        if program := getattr(options, peer):
            for name, arguments in peers[peer].items():
                tools[name] = Tool([str(program.resolve()), *arguments.split()])
        else:
            print(f"Skipping {peer}: give its path with --{peer}")
    return tools


def classes_in(output: bytes, vocabulary: tuple[str, ...]) -> Ints:
    """Each word's class in a file of any of the formats. The words left out share one."""
    rows = [line.split("\t") for line in output.decode(BYTES_AS_TEXT).split("\n") if line]
    labels = dict(row[1::-1] if len(row) == 3 else row for row in rows)
    return np.asarray(encode([labels.get(word, "") for word in vocabulary])[0])


def children_seconds() -> float:
    """The processor time of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(algorithm: str, classes: int, corpus: Path, options: Namespace) -> None:
    # Each comparison uses the objective of its main peer: only wcluster ignores line breaks.
    bigrams = Bigrams.of(read_verbatim(corpus, lines_are_sentences=algorithm == "exchange"))
    word_entropy = entropy(np.bincount(bigrams.first, bigrams.counts))

    def log_likelihood(classes: np.ndarray) -> float:
        """Of the class-bigram model, in nats for each word or sentence end."""
        return bigrams.mutual_information(classes) - word_entropy

    measure = bigrams.mutual_information if algorithm == "brown" else log_likelihood
    print(f"\n{algorithm}, {classes:,} classes; quality is {measure.__name__.replace('_', ' ')}")
    tools = tools_for(algorithm, classes, options)
    runs = {name: partial(tool.run, corpus, options.limit) for name, tool in tools.items()}
    ours = next(iter(tools))
    runs[ours]()  # compiles the kernels if they are not cached
    seconds = median_seconds(runs, options.runs, children_seconds)
    qualities = {
        name: measure(classes_in(tool.output, bigrams.vocabulary))
        for name, tool in tools.items()
        if tool.output and not tool.timed_out
    }
    print(f"{'':26}{'seconds':>9}{'/ ours':>9}{'quality':>10}{'ours better by':>16}")
    for name in tools:
        if name not in qualities:
            print(f"{name:26}did not finish in {options.limit:g} s", flush=True)
            continue
        row = f"{name:26}{seconds[name]:9.2f}{seconds[name] / seconds[ours]:9.1f}"
        lead = (qualities.get(ours, np.nan) - qualities[name]) / abs(qualities[name])
        print(f"{row}{qualities[name]:10.4f}{lead:+16.2%}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="in any format; every tool gets it tokenized")
    for peer in ("wcluster", "mkcls", "clustercat"):
        parser.add_argument(f"--{peer}", type=Path, help=f"the compiled {peer}")
    parser.add_argument("--algorithms", nargs="+", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--classes", nargs="+", type=int, default=[100])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1, help="for the tools that take them")
    parser.add_argument("--limit", type=float, default=600, help="seconds allowed for one run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, CORPUS)
        bluejay.write(bluejay.read(options.corpus), corpus, format="tokenized")
        for classes in options.classes:
            for algorithm in options.algorithms:
                compare(algorithm, classes, corpus, options)


if __name__ == "__main__":
    main()
