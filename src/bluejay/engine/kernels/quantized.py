"""A trained network's products in bytes, of which a processor multiplies two to four times as many
in a cycle as it does floats. Their sums are exact, so a row's result depends on that row alone.

A weight is a whole number from -127 to 127, times its column's scale. An input has seven bits, so
that it is the same byte with a sign or without, and no instruction's sum of two products overflows.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import borrowing, kernel
from bluejay.engine.kernels.neural import tanh
from bluejay.engine.kernels.vectors import address, shuffle

ROWS, COLUMNS, DEPTH = 4, 64, 4
"""The size of a tile of a product, and how many inputs of a row an instruction takes."""
ROWS_AT_A_TIME = 4 * ROWS
ZERO, STEPS = 64, 63
"""The byte of an input of 0, and how far from it those of -1 and 1 are."""


class ByteMatrix(NamedTuple):
    weights: Ints
    """[tile of columns, group of inputs, column and input]"""
    scale: Floats
    at_zero: Ints
    """The sums for inputs of 0."""
    bias: Floats

    @classmethod
    def of(cls, matrix: Floats, bias: Floats) -> "ByteMatrix":
        """Zeros fill up its last tile."""
        rows, columns = (0, -len(matrix) % DEPTH), (0, -len(bias) % COLUMNS)
        matrix = np.pad(matrix, (rows, columns))
        unit = np.abs(matrix).max(axis=0).clip(1e-20) / 127
        whole, scale = np.rint(matrix / unit), unit / STEPS
        bias, at_zero = np.pad(bias, columns).astype("f4"), ZERO * whole.sum(axis=0).astype("i4")
        tiles = whole.astype(np.int8).reshape(-1, DEPTH, len(bias) // COLUMNS, COLUMNS)
        weights = tiles.transpose(2, 0, 3, 1).reshape(len(bias) // COLUMNS, -1, COLUMNS * DEPTH)
        return cls(np.ascontiguousarray(weights), scale.astype("f4"), at_zero, bias)


def _vector(bits: int, lanes: int) -> Any:
    return ir.VectorType(ir.IntType(bits), lanes)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _vnni(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    name = f"llvm.x86.avx512.vpdpbusd.{32 * sums.type.count}"
    operands = (builder.bitcast(each, sums.type) for each in (inputs, weights))
    return _call(builder, name, sums.type, sums, *operands)


def _avx2(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    pairs = _call(builder, "llvm.x86.avx2.pmadd.ub.sw", _vector(16, 16), inputs, weights)
    fours = _call(builder, "llvm.x86.avx2.pmadd.wd", sums.type, pairs, pairs.type([1] * 16))
    return builder.add(sums, fours)


def _arm(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    return _call(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", sums.type, sums, inputs, weights)


def _plain(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    def halves(vector: Any, bits: int) -> tuple[Any, Any]:
        """The even numbers and the odd ones, widened by shifts, which any processor has."""
        pairs = builder.bitcast(vector, _vector(2 * bits, vector.type.count // 2))
        shift = pairs.type([bits] * pairs.type.count)
        return builder.ashr(builder.shl(pairs, shift), shift), builder.ashr(pairs, shift)

    products = map(builder.mul, halves(inputs, 8), halves(weights, 8))
    return builder.add(sums, builder.add(*halves(builder.add(*products), 16)))


def instruction(cpu: str, features: str) -> tuple[Callable[..., Any], int, int]:
    """What adds four products to each lane, its lanes, and how many vectors a row has room for."""
    has = {name[1:] for name in features.split(",") if name.startswith("+")}
    if "avx512vnni" in has:
        return _vnni, 16, 4
    if "avx2" in has:
        return _vnni if "avxvnni" in has else _avx2, 8, 2
    if "dotprod" in has or cpu.startswith("apple-m"):  # LLVM may list no features on macOS
        return _arm, 4, 4
    return _plain, 4, 2


@intrinsic
def _tile(typing: Any, inputs: Any, row: Any, weights: Any, tile: Any, sums: Any) -> Any:
    """Fill a tile of ``sums = inputs @ weights``, from this row on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        add_products, lanes, vectors = instruction(*context.codegen().magic_tuple()[1:])
        whole, quads, size = _vector(32, lanes), _vector(8, DEPTH * lanes), cgutils.intp_t
        rows = [builder.add(arguments[1], size(at)) for at in range(ROWS)]

        def place(number: int, layout: Any, *at: Any) -> Any:
            return address(
                context, builder, signature.args[number], arguments[number], [*at], layout
            )

        shape = context.make_array(weights)(context, builder, arguments[2]).shape
        for first in range(0, COLUMNS, lanes * vectors):
            columns = range(first, first + lanes * vectors, lanes)
            totals = [
                [cgutils.alloca_once_value(builder, whole(None)) for _ in columns] for _ in rows
            ]
            with cgutils.for_range(builder, builder.extract_value(shape, 1)) as group:
                at = arguments[3], group.index
                loaded = [
                    builder.load(place(2, quads, *at, size(DEPTH * c)), align=1) for c in columns
                ]
                for own, slots in zip(rows, totals, strict=True):
                    start = builder.mul(group.index, size(DEPTH))
                    four = builder.load(place(0, _vector(32, 1), own, start), align=1)
                    spread = builder.bitcast(shuffle(builder, four, four, [0] * lanes), quads)
                    for slot, factors in zip(slots, loaded, strict=True):
                        builder.store(
                            add_products(builder, builder.load(slot), spread, factors), slot
                        )
            left = builder.mul(arguments[3], size(COLUMNS))
            for own, slots in zip(rows, totals, strict=True):
                for slot, column in zip(slots, columns, strict=True):
                    target = place(4, whole, own, builder.add(left, size(column)))
                    builder.store(builder.load(slot), target, align=4)
        return context.get_dummy_value()

    return types.void(inputs, types.intp, weights, types.intp, sums), generate


@borrowing
def multiply(inputs: Ints, rows: int, weights: Ints, sums: Ints) -> None:
    """The first rows of the product, and as many more as fill a tile."""
    for tile in range(len(weights)):
        for row in range(0, rows, ROWS):
            _tile(inputs, row, weights, tile, sums)


@borrowing
def _round(numbers: Floats, bound: float, out: Ints) -> None:
    factor = np.float32(STEPS / bound)
    for at in range(len(numbers)):
        out[at] = np.int32(numbers[at] * factor + np.float32(ZERO + 0.5))


@borrowing
def _largest(numbers: Floats) -> float:
    """In size. Their bits are in the same order, and a maximum of integers vectorizes."""
    bits = np.float32(1e-20).view(np.int32)
    for at in range(len(numbers)):
        bits = max(bits, np.float32(abs(numbers[at])).view(np.int32))
    return np.int32(bits).view(np.float32)  # type: ignore[return-value]


@kernel
def product(inputs: Floats, matrix: ByteMatrix) -> Floats:
    """``inputs @ matrix + bias``. Each row of the inputs is rounded on a scale of its own."""
    weights, scale, at_zero, bias = matrix
    rounded = np.empty((ROWS_AT_A_TIME, DEPTH * weights.shape[1]), np.uint8)
    sums = np.empty((ROWS_AT_A_TIME, len(bias)), np.int32)
    outputs = np.empty((len(inputs), len(bias)), np.float32)
    bounds = np.empty(ROWS_AT_A_TIME, np.float32)
    for first in range(0, len(inputs), ROWS_AT_A_TIME):
        rows = min(ROWS_AT_A_TIME, len(inputs) - first)
        for row in range(rows):
            bounds[row] = _largest(inputs[first + row])
            _round(inputs[first + row], bounds[row], rounded[row])
        multiply(rounded, rows, weights, sums)
        for row in range(rows):
            bound = bounds[row]
            for at in range(len(bias)):
                total = np.float32(np.int32(sums[row, at] - at_zero[at]))
                outputs[first + row, at] = total * scale[at] * bound + bias[at]
    return outputs


@kernel
def lstm_states(
    inputs: Floats, firsts: Ints, lengths: Ints, side: int, matrix: ByteMatrix, states: Floats
) -> None:
    """Fill in ``states[word, side]``. Side 1 reads backwards. Inputs are from -1 to 1.

    The sentences start at these words, the longest first. The matrix has rows for the inputs and
    for the last state. Its sums for the gates are halved, as a sigmoid is (1 + tanh(x / 2)) / 2.
    """
    weights, scale, at_zero, bias = matrix
    real, width, units, step = np.float32, inputs.shape[1], states.shape[2], 1 - 2 * side
    rounded = np.empty((ROWS_AT_A_TIME, DEPTH * weights.shape[1]), np.uint8)
    sums = np.empty((ROWS_AT_A_TIME, len(bias)), np.int32)
    cells, gates = np.empty((ROWS_AT_A_TIME, units), real), np.empty(len(bias), real)
    forget, output, candidate = gates[units:], gates[2 * units :], gates[3 * units :]
    half = real(0.5)
    for first in range(0, len(firsts), ROWS_AT_A_TIME):
        rows = min(ROWS_AT_A_TIME, len(firsts) - first)
        for row in range(rows):
            for at in range(units):
                cells[row, at], rounded[row, width + at] = 0, ZERO
        for time in range(lengths[first]):
            while lengths[first + rows - 1] <= time:
                rows -= 1
            for row in range(rows):
                _round(inputs[firsts[first + row] + step * time], 1.0, rounded[row])
            multiply(rounded, rows, weights, sums)
            for row in range(rows):
                cell, state = cells[row], states[firsts[first + row] + step * time, side]
                for at in range(len(bias)):
                    total = real(np.int32(sums[row, at] - at_zero[at]))
                    gates[at] = tanh(total * scale[at] + bias[at], real)
                for at in range(units):
                    new = (half + half * gates[at]) * candidate[at]
                    cell[at] = new + (half + half * forget[at]) * cell[at]
                    state[at] = (half + half * output[at]) * tanh(cell[at], real)
                _round(state, 1.0, rounded[row, width:])
