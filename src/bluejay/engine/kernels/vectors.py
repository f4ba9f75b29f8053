"""Rows of a fixed length as values that live in SIMD registers.

A loop over 12 or 17 tags is too short for the compiler to vectorize well. These rows have their
length in their type instead, so `a * b + c` becomes a few fused multiply-adds on any CPU.
A kernel learns the length from `lanes`, a tuple of that many zeros, and is compiled once for each.

numba's cache does not notice edits to this file: delete `__pycache__` after one.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

Lanes: TypeAlias = tuple[int, ...]

_FAST = ("reassoc", "contract")


def _pieces(length: int) -> Iterator[tuple[int, Any]]:
    """The start and type of each part of a row. LLVM handles only powers of two well."""
    start = 0
    for size in (8, 4, 2, 1):
        while start + size <= length:
            yield start, ir.VectorType(ir.DoubleType(), size)
            start += size


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, length: int) -> None:
        self.length = length
        self.layout = ir.LiteralStructType([piece for _, piece in _pieces(length)])
        super().__init__(f"Vector({length})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.layout)


def _parts(builder: Any, value: Any) -> list[Any]:
    return [builder.extract_value(value, index) for index in range(len(value.type.elements))]


def _addresses(context: Any, builder: Any, kind: Any, table: Any, row: Any, size: int) -> list[Any]:
    array = context.make_array(kind)(context, builder, table)
    if context.enable_boundscheck:
        rows, columns = cgutils.unpack_tuple(builder, array.shape)
        cgutils.do_boundscheck(context, builder, row, rows)
        cgutils.do_boundscheck(context, builder, columns.type(size - 1), columns)
    first = builder.gep(array.data, [builder.mul(row, row.type(size))])
    return [
        builder.bitcast(builder.gep(first, [row.type(start)]), piece.as_pointer())
        for start, piece in _pieces(size)
    ]


def _is_table(kind: Any) -> bool:
    return bool((kind.dtype, kind.ndim, kind.layout) == (types.float64, 2, "C"))


@intrinsic
def load(typing: Any, table: Any, row: Any, lanes: Any) -> Any:
    """``table[row]``, where the table has one column for each lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, table, arguments[0], arguments[1], len(lanes))
        return cgutils.pack_struct(builder, [builder.load(at, align=8) for at in addresses])

    return (Vector(len(lanes))(table, types.intp, lanes), generate) if _is_table(table) else None


@intrinsic
def store(typing: Any, table: Any, row: Any, vector: Any) -> Any:
    """``table[row] = vector``"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, table, arguments[0], arguments[1], vector.length)
        for part, address in zip(_parts(builder, arguments[2]), addresses, strict=True):
            builder.store(part, address, align=8)
        return context.get_dummy_value()

    return (types.void(table, types.intp, vector), generate) if _is_table(table) else None


@intrinsic
def filled(typing: Any, number: Any, lanes: Any) -> Any:
    """The number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = []
        for _, piece in _pieces(len(lanes)):
            first = builder.insert_element(piece(ir.Undefined), arguments[0], ir.IntType(32)(0))
            everywhere = ir.VectorType(ir.IntType(32), piece.count)(None)
            parts.append(builder.shuffle_vector(first, first, everywhere))
        return cgutils.pack_struct(builder, parts)

    return Vector(len(lanes))(types.float64, lanes), generate


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def half(part: Any, start: int) -> Any:
            size = part.type.count // 2
            picked = ir.VectorType(ir.IntType(32), size)(list(range(start, start + size)))
            return builder.shuffle_vector(part, part, picked)

        result, *parts = _parts(builder, arguments[0])
        while parts or result.type.count > 1:
            if parts and parts[0].type == result.type:
                result = builder.fadd(result, parts.pop(0))
            else:
                result = builder.fadd(half(result, 0), half(result, result.type.count // 2))
        return builder.extract_element(result, ir.IntType(32)(0))

    return types.float64(vector), generate


def _define(operators: list[Callable[[Any, Any], Any]], instruction: str) -> None:
    @intrinsic
    def by_lane(typing: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pairs = zip(*(_parts(builder, argument) for argument in arguments), strict=True)
            apply = getattr(builder, instruction)
            return cgutils.pack_struct(builder, [apply(a, b, flags=_FAST) for a, b in pairs])

        return left(left, right), generate

    def compute(left: Any, right: Any) -> Any:
        return by_lane(left, right)

    def choose(left: Any, right: Any) -> Any:
        return compute if isinstance(left, Vector) and left == right else None

    for symbol in operators:
        overload(symbol)(choose)


_define([operator.add, operator.iadd], "fadd")
_define([operator.mul, operator.imul], "fmul")
