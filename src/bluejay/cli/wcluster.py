"""`bluejay-wcluster`, which takes the flags of Liang's wcluster."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from bluejay.cli.terminal import reporting, say

UNSUPPORTED = {
    "no_prune": "paths end at the classes, and not at single words",
    "map": "only the paths are written",
    "collocs": "only the paths are written",
}


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="bluejay-wcluster",
        description="Brown clustering, with the flags and the paths file of wcluster.",
        allow_abbrev=False,
    )
    flag = parser.add_argument
    flag("--text", type=Path, required=True, help="the tokenized corpus; line breaks are spaces")
    flag("--c", type=int, default=1000, help="how many classes to make (1000)")
    flag("--output_dir", type=Path, help="where `paths` goes (in-c50-p1.out for in.txt and --c 50)")
    flag("--paths", type=Path, help="the file to write instead")
    flag("--min-occur", type=int, default=1, help="rarer words are left out (1)")
    flag("--restrict", type=Path, help="only the words of this text get a class")
    flag("--log", type=Path, help="a file for the closing message")
    flag("--plen", type=int, choices=[1], help="only single words are clustered")
    flag("--threads", type=int, help="ignored: the merges run on one core")
    flag("--rand", type=int, help="ignored: nothing is random")
    for name, reason in UNSUPPORTED.items():
        flag(f"--{name}", nargs="?", const="yes", help=f"ignored, with a warning: {reason}")
    for name in "ncollocs", "max-ind-level", "ms-per-line", "comment", "chk":
        flag(f"--{name}", nargs="?", help="ignored")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    flags = _parser().parse_args(arguments)
    restricted = f"-R{flags.restrict.stem}" if flags.restrict else ""
    folder = flags.output_dir or Path(f"{flags.text.stem}-c{flags.c}-p1{restricted}.out")
    with reporting():
        from bluejay.api.cluster import ClassSearch
        from bluejay.cli.drop_ins import wcluster

        for name, reason in UNSUPPORTED.items():
            if getattr(flags, name):
                say(f"warning: --{name} is ignored: {reason}")
        search = ClassSearch("brown", flags.c, max(flags.min_occur, 1))
        wcluster(flags.text, flags.paths or folder / "paths", flags.restrict, flags.log, search)
