"""SIMD vectors as a numba type, in single or double precision.

numba vectorizes only long, simple loops. A `Vector` has its length in its type instead, so it lives
in registers, and `a * b + c` becomes a few fused multiply-adds on any CPU. A number that meets a
vector is copied to every lane. A kernel learns the length from `lanes`, a tuple of that many zeros.
"""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from bluejay.data.arrays import Floats

Lanes: TypeAlias = tuple[int, ...]
Vectors: TypeAlias = Any
"""What `as_vectors` returns."""

ZERO_EXPONENT = -1e20
"""Stands for the logarithm of 0. Unlike -inf, it can be subtracted from itself."""

ROWS_AHEAD = 16
"""How early to `prefetch`."""

CACHE_LINE = 64

_INDEX = ir.IntType(32)


def aligned_table(rows: int, columns: int, precision: type[np.floating] = np.float64) -> Floats:
    """An empty table that starts on a cache line. A vector across two lines is slower."""
    room = np.empty(rows * columns + CACHE_LINE, precision)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + rows * columns].reshape(rows, columns)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, length: int) -> None:
        self.dtype, self.length = dtype, length
        number = ir.FloatType() if dtype == types.float32 else ir.DoubleType()
        self.layout = ir.VectorType(number, length)
        super().__init__(f"Vector({dtype}, {length})")


class VectorArray(types.Type):  # type: ignore[misc]
    def __init__(self, array: Any, length: int) -> None:
        self.array, self.vector = array, Vector(array.dtype, length)
        super().__init__(f"VectorArray({array}, {length})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.layout)


@register_model(VectorArray)
class _VectorArrayModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vectors: VectorArray) -> None:
        super().__init__(manager, vectors, [("array", vectors.array)])


@intrinsic
def as_vectors(typing: Any, array: Any, lanes: Any) -> Any:
    """A view of a C-ordered array whose items are vectors along the last axis.

    With an index for every axis, the vector starts there. If the last index is left out, that
    axis must have one number for each lane. Negative indices do not count from the end.
    """
    view = VectorArray(array, len(lanes))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return impl_ret_borrowed(
            context, builder, view, cgutils.pack_struct(builder, arguments[:1])
        )

    return (view(array, lanes), generate) if array.layout == "C" else None


def address(context: Any, builder: Any, kind: Any, array: Any, at: list[Any], layout: Any) -> Any:
    """A pointer to the vector that starts at some indices of an array."""
    array = context.make_array(kind)(context, builder, array)
    shape = cgutils.unpack_tuple(builder, array.shape)
    whole = len(at) < len(shape)
    at = [*at, cgutils.intp_t(0)] if whole else at
    if context.enable_boundscheck:
        last = builder.add(at[-1], cgutils.intp_t(layout.count - 1))
        for index, size in zip([*at, last], [*shape, shape[-1]], strict=True):
            cgutils.do_boundscheck(context, builder, index, size)
    if whole:
        shape[-1] = cgutils.intp_t(layout.count)
    offset = at[0]
    for index, size in zip(at[1:], shape[1:], strict=True):
        offset = builder.add(builder.mul(offset, size), index)
    return builder.bitcast(builder.gep(array.data, [offset]), layout.as_pointer())


def shuffle(builder: Any, left: Any, right: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(_INDEX, len(picks))(picks))


def convert(builder: Any, value: Any, layout: Any) -> Any:
    """The vector in the precision of the layout."""
    if value.type == layout:
        return value
    return (builder.fpext if layout.element == ir.DoubleType() else builder.fptrunc)(value, layout)


def _broadcast(context: Any, builder: Any, kind: Any, value: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return convert(builder, value, vector.layout)
    number = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(vector.layout(ir.Undefined), number, _INDEX(0))
    return shuffle(builder, first, first, [0] * vector.length)


def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    view, kinds = signature.args[:2]
    if isinstance(kinds, types.BaseTuple):
        indices = zip(cgutils.unpack_tuple(builder, arguments[1]), kinds, strict=True)
    else:
        indices = zip([arguments[1]], [kinds], strict=True)
    at = [context.cast(builder, index, kind, types.intp) for index, kind in indices]
    array = builder.extract_value(arguments[0], 0)
    return address(context, builder, view.array, array, at, view.vector.layout)


@lower_builtin(operator.getitem, VectorArray, types.Any)
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_item(context, builder, signature, arguments), align=4)


@lower_builtin(operator.setitem, VectorArray, types.Any, types.Any)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    value = _broadcast(context, builder, signature.args[2], arguments[2], signature.args[0].vector)
    builder.store(value, _item(context, builder, signature, arguments), align=4)
    return context.get_dummy_value()


@type_callable(operator.getitem)
def _type_load(typing: Any) -> Any:
    return lambda view, at: view.vector if isinstance(view, VectorArray) else None


@type_callable(operator.setitem)
def _type_store(typing: Any) -> Any:
    return lambda view, at, value: types.void if isinstance(view, VectorArray) else None


def _type_arithmetic(typing: Any) -> Any:
    return lambda left, right: left if isinstance(left, Vector) else None


def _define(instruction: str, *symbols: Any) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        right = _broadcast(context, builder, signature.args[1], arguments[1], signature.args[0])
        return getattr(builder, instruction)(arguments[0], right, flags=("contract",))

    for symbol in symbols:
        type_callable(symbol)(_type_arithmetic)
        lower_builtin(symbol, Vector, types.Any)(generate)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub)
_define("fdiv", operator.truediv)
_define("fmul", operator.mul, operator.imul)


@intrinsic
def filled(typing: Any, like: Any, number: Any) -> Any:
    """The number in every lane of a vector that is like the items of `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _broadcast(context, builder, number, arguments[1], like.vector)

    return like.vector(like, number), generate


@intrinsic
def lane(typing: Any, vector: Any, index: Any) -> Any:
    """``vector[index]``, in double precision."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, builder.extract_element(*arguments), vector.dtype, types.f8)

    return types.float64(vector, types.intp), generate


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes, in double precision."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = convert(builder, arguments[0], Vector(types.float64, vector.length).layout)
        while (half := value.type.count // 2) > 0:
            halves = (shuffle(builder, value, value, [*range(at, at + half)]) for at in (0, half))
            value = builder.fadd(*halves)
        return builder.extract_element(value, _INDEX(0))

    return types.float64(vector), generate


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@intrinsic
def maximum(typing: Any, left: Any, right: Any) -> Any:
    return left(left, left), lambda context, builder, _, arguments: _larger(builder, *arguments)


class _Bits:
    """The layout of a vector's floating-point numbers."""

    def __init__(self, vector: Vector) -> None:
        limits = np.finfo(str(vector.dtype))
        self.fraction, self.bias = int(limits.nmant), int(limits.maxexp) - 1
        self.integers = ir.VectorType(ir.IntType(limits.bits), vector.length)
        # AVX2 converts only 32-bit integers to and from floating point.
        self.short = ir.VectorType(_INDEX, vector.length)


def _all(layout: Any, number: float) -> Any:
    return layout([layout.element(number)] * layout.count)


@intrinsic
def frexp(typing: Any, vector: Any) -> Any:
    """Mantissas from 1 to 2, and whole exponents, of numbers that are not negative.

    Zero has `ZERO_EXPONENT`. Zero, infinity and NaN are their own mantissas.
    """
    bits, layout = _Bits(vector), vector.layout

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number, raw = arguments[0], builder.bitcast(arguments[0], bits.integers)
        biased = builder.lshr(raw, _all(bits.integers, bits.fraction))
        exponent = builder.sitofp(builder.trunc(biased, bits.short), layout)
        exponent = builder.fsub(exponent, _all(layout, bits.bias))
        fraction = builder.and_(raw, _all(bits.integers, (1 << bits.fraction) - 1))
        mantissa = builder.or_(fraction, _all(bits.integers, bits.bias << bits.fraction))
        positive = builder.fcmp_ordered(">", exponent, _all(layout, -bits.bias))
        finite = builder.fcmp_ordered("<=", exponent, _all(layout, bits.bias))
        parts = [
            builder.select(
                builder.and_(positive, finite), builder.bitcast(mantissa, layout), number
            ),
            builder.select(positive, exponent, _all(layout, ZERO_EXPONENT)),
        ]
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(vector, 2)(vector), generate


@intrinsic
def exp2(typing: Any, vector: Any) -> Any:
    """2 to whole powers: 0 below the precision's range, and its largest power above."""
    bits, layout = _Bits(vector), vector.layout

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        biased = builder.fadd(arguments[0], _all(layout, bits.bias))
        biased, most = _larger(builder, biased, _all(layout, 0)), _all(layout, 2 * bits.bias)
        biased = builder.select(builder.fcmp_ordered("<", biased, most), biased, most)
        whole = builder.zext(builder.fptosi(biased, bits.short), bits.integers)
        return builder.bitcast(builder.shl(whole, _all(bits.integers, bits.fraction)), layout)

    return vector(vector), generate


@intrinsic
def prefetch(typing: Any, table: Any, row: Any) -> Any:
    """Ask for the two ends of a row of a C-ordered table, so that they are in cache when needed."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(table)(context, builder, arguments[0])
        width = builder.extract_value(array.shape, 1)
        first = builder.mul(arguments[1], width)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in first, builder.add(first, builder.sub(width, width.type(1))):
            place = builder.bitcast(builder.gep(array.data, [offset]), cgutils.voidptr_t)
            builder.call(function, [place, _INDEX(0), _INDEX(3), _INDEX(1)])  # to read, as data
        return context.get_dummy_value()

    return types.void(table, types.intp), generate


@intrinsic
def set_float_mode(typing: Any, mode: Any) -> Any:
    """Set this thread's MXCSR register, and return the old value. Only x86 has one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if not builder.module.triple.startswith("x86_64"):
            return arguments[0]
        slot = cgutils.alloca_once(builder, _INDEX)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])

        def call(name: str) -> None:
            function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.sse.{name}")
            builder.call(function, [builder.bitcast(slot, cgutils.voidptr_t)])

        call("stmxcsr")
        old = builder.load(slot)
        builder.store(arguments[0], slot)
        call("ldmxcsr")
        return old

    return types.uint32(types.uint32), generate


FLUSH_TO_ZERO = 0x9FC0
"""The usual mode, but with 0 for subnormal numbers, which can be a hundred times slower."""
