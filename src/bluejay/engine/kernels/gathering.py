"""Moving numbers between the rows of a table and the lanes of vectors, four columns at a time."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from bluejay.engine.kernels.vectors import Vector, address, convert, shuffle

TILE = 4


@intrinsic  # type: ignore[untyped-decorator]
def gather(typing: Any, table: Any, rows: Any, first: Any, column: Any, like: Any) -> Any:
    """Four vectors, of which the nth has ``table[rows[first + lane], column + n]``."""
    vector = like.vector

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = _places(context, builder, signature, arguments, vector.length)
        pieces = [builder.load(place, align=4) for place in places]
        joined = [_joined(builder, pieces[start::TILE]) for start in range(TILE)]
        return context.make_tuple(builder, signature.return_type, _transposed(builder, joined))

    return types.UniTuple(vector, TILE)(table, rows, types.intp, types.intp, like), generate


@intrinsic  # type: ignore[untyped-decorator]
def scatter_add(typing: Any, table: Any, rows: Any, first: Any, column: Any, vectors: Any) -> Any:
    """Add four vectors to where `gather` would take them from. Rows may repeat."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        joined = _transposed(builder, cgutils.unpack_tuple(builder, arguments[4]))
        places = _places(context, builder, signature, arguments, vectors.dtype.length)
        for lane, place in enumerate(places):
            part, start = joined[lane % TILE], lane - lane % TILE
            piece = shuffle(builder, part, part, list(range(start, start + TILE)))
            old = builder.load(place, align=4)
            builder.store(builder.fadd(old, convert(builder, piece, old.type)), place, align=4)
        return context.get_dummy_value()

    return types.void(table, rows, types.intp, types.intp, vectors), generate


def _places(context: Any, builder: Any, signature: Any, arguments: Any, lanes: int) -> list[Any]:
    """Where each lane's four numbers are in the table."""
    (table_type, rows_type), (table, rows, first, column) = signature.args[:2], arguments[:4]
    listed = ir.VectorType(context.get_data_type(rows_type.dtype), lanes)
    start = address(context, builder, rows_type, rows, [first], listed)
    start = builder.bitcast(start, listed.element.as_pointer())
    piece, places = Vector(table_type.dtype, TILE).layout, []
    for lane in range(lanes):
        row = builder.zext(builder.load(builder.gep(start, [first.type(lane)])), first.type)
        places.append(address(context, builder, table_type, table, [row, column], piece))
    return places


def _joined(builder: Any, parts: list[Any]) -> Any:
    while len(parts) > 1:
        everything = list(range(2 * parts[0].type.count))
        pairs = zip(parts[::2], parts[1::2], strict=True)
        parts = [shuffle(builder, left, right, everything) for left, right in pairs]
    return parts[0]


def _transposed(builder: Any, vectors: list[Any]) -> list[Any]:
    """Transpose each 4 × 4 tile of four vectors, with the shuffles that every CPU has."""
    size = vectors[0].type.count

    def mix(left: Any, right: Any, *picks: int) -> Any:
        tiles = range(0, size, TILE)
        return shuffle(builder, left, right, [tile + pick for tile in tiles for pick in picks])

    a, b, c, d = vectors
    halves = [
        (mix(a, b, *picks), mix(c, d, *picks))
        for picks in ((0, size, 1, size + 1), (2, size + 2, 3, size + 3))
    ]
    return [mix(*half, at, at + 1, size + at, size + at + 1) for half in halves for at in (0, 2)]
