"""`bluejay-wcluster`, which takes the flags of Liang's wcluster."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from bluejay.cli.terminal import reporting


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="bluejay-wcluster",
        description="Brown clustering, with the flags and the paths file of wcluster.",
        allow_abbrev=False,
    )
    flag = parser.add_argument
    flag("--text", required=True, help="the tokenized corpus; line breaks are plain white space")
    flag("--c", type=int, default=1000, help="how many classes to make (1000)")
    flag("--output_dir", help="where to write `paths` (in-c50-p1.out for in.txt and 50 classes)")
    flag("--min-occur", type=int, default=1, help="rarer words are left out (1)")
    flag("--plen", type=int, choices=[1], help="only single words are clustered")
    flag("--threads", type=int, help="ignored: the merges run on one core")
    flag("--rand", type=int, help="ignored: nothing is random")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    flags = _parser().parse_args(arguments)
    folder = Path(flags.output_dir or f"{Path(flags.text).stem}-c{flags.c}-p1.out")
    with reporting():
        from bluejay.api.cluster import ClassSearch
        from bluejay.cli.drop_ins import wcluster

        wcluster(flags.text, folder, ClassSearch("brown", flags.c, max(flags.min_occur, 1)))


if __name__ == "__main__":
    main()
