"""The inputs of the iterations in a prior of format 1, which does not list them."""

_OWN = [("shape", 7), ("frequency", 4), ("length", 3)]
_CONTEXT = [("affixes", 10), ("capitals", 3), ("left", 17), ("right", 17), ("position", 6)]
_POOLED = ("class 0", "class 2", "suffix 2", "nearest")
_RELATIVES = (
    "folded", "suffix 1", "suffix 2", "suffix 3", "suffix 4", "prefix 1", "prefix 2", "prefix 4",
    "stem", "class 0", "class 1", "class 2", "left", "right", "frame", "nearest",
)  # fmt: skip
_FIRST = [*_OWN, *_CONTEXT, *((f"traits by {name}", 67) for name in _POOLED)]
_LATER = [
    *_OWN,
    *[("listed parts", 17), ("last guess", 17), ("tags of neighbors", 68)],
    *((f"tags by {name}", 18) for name in _RELATIVES),
]


def first_layout(number: int) -> list[tuple[str, int]]:
    return [(f"{name} v1", width) for name, width in (_LATER if number else _FIRST)]
