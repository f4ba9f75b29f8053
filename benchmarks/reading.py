"""Time reading a corpus chunk by chunk and writing it as CoNLL-U, on one core.

    python benchmarks/reading.py big.conllu big.tok big.txt

The figure is the median of five passes in processor time. A pass before them loads the compiled
code and learns the tokenizer, and is not timed. The output is thrown away.
"""

import argparse
import time

from bluejay.io.source import Source
from bluejay.io.writing import serialize


def words_per_second(source: Source) -> tuple[int, float]:
    words, start = 0, time.process_time()
    for chunk in source.chunks():
        serialize(chunk)
        words += len(chunk.form)
    return words, words / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time reading and writing.")
    parser.add_argument("corpora", nargs="+")
    print("| corpus | words | words a second |\n|---|---|---|")
    for path in parser.parse_args().corpora:
        source = Source.of(path)
        words_per_second(source)
        words, speed = sorted(words_per_second(source) for _ in range(5))[2]
        print(f"| {path} | {words:,} | {speed:,.0f} |")


if __name__ == "__main__":
    main()
