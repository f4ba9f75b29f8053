"""`bluejay-mkcls`, which takes the flags of mkcls."""

import sys
from collections.abc import Sequence
from pathlib import Path

from bluejay.cli.terminal import reporting
from bluejay.errors import UsageError

USAGE = """\
Usage: bluejay-mkcls [-cCLASSES] [-nRUNS] [-pCORPUS] [-VOUT] [-mCOUNT] [-rSEED] [-hFILE] [opt]

Word classes by the exchange algorithm, with the flags and files of mkcls.

  -c  how many classes to make (100)
  -n  how many random starts to try (1)
  -p  the corpus, a tokenized sentence on each line (train)
  -V  where to write, with a class on each line of OUT.cats (standard output)
  -m  rarer words go in class 1 (1)
  -r  the seed (0)
  -h  a file with a word and its class on each line; these words stay there

These are accepted and ignored: -v -a -e -i -k -w -l -y -N -O -o -s -M"""
DEFAULTS = {"-c": "100", "-n": "1", "-p": "train", "-V": "", "-m": "1", "-r": "0", "-h": ""}
IGNORED = {f"-{letter}" for letter in "vaeikwlyNOosM"}


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if "--help" in arguments or list(arguments) == ["-h"]:
        print(USAGE)
        return
    with reporting():
        values = _values_of(arguments)
        classes, runs, min_count, seed = (_number(f"-{flag}", values) for flag in "cnmr")

        from bluejay.api.cluster import ClassSearch
        from bluejay.cli.drop_ins import mkcls

        # mkcls takes a minimum count of 0, and a negative seed.
        search = ClassSearch("exchange", classes, max(min_count, 1), runs, seed % 2**32)
        output, pins = (Path(values[flag]) if values[flag] else None for flag in ("-V", "-h"))
        mkcls(Path(values["-p"]), output, pins, search)


def _values_of(arguments: Sequence[str]) -> dict[str, str]:
    values, remaining = dict(DEFAULTS), iter(arguments)
    for argument in remaining:
        flag, value = argument[:2], argument[2:]
        if flag in values:
            if not value and flag != "-V":
                example = flag + (DEFAULTS[flag] or "FILE")
                raise UsageError(f"{flag} needs its value attached, as in {example}")
            values[flag] = value
        elif flag == "-e" or argument.lower() == "-iother":
            next(remaining, None)  # these two take the next argument as well
        elif flag not in IGNORED and argument.lower() != "opt":
            raise UsageError(f"{argument} is no known argument; see bluejay-mkcls --help")
    return values


def _number(flag: str, values: dict[str, str]) -> int:
    try:
        return int(values[flag])
    except ValueError:
        raise UsageError(f"{flag} needs a whole number, not {values[flag]!r}") from None
