"""A Numba type for a row of integers that one instruction works on together.

The type is a generic LLVM vector, so the same kernel compiles for AVX-512, AVX2 and NEON.
``+ - * & | ^ ~ << >>`` work lane by lane. ``== < >`` give masks: all bits set in a lane where true.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending
from numba.core import cgutils, codegen, config, types

from .jit import Whole, subroutine

_FEATURES = getattr(config, "CPU_FEATURES", None)
_HAS = codegen.get_host_cpu_features() if _FEATURES is None else _FEATURES
LANES = 64 if "+avx512bw" in _HAS else 32

# One byte shuffle can choose among TABLE entries for SHUFFLED lanes.
TABLE, SHUFFLED = (64, 64) if "+avx512vbmi" in _HAS else (16, 32)
# A copy of so few lanes less often straddles two cache lines.
FEW = 32

Lanes = Any

_INDEX = ir.IntType(32)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Lanes]:
    """Numba's decorator, typed as kernels see it: they do not pass the `context` argument."""
    return extending.intrinsic(definition)


class _LanesType(types.Type):
    def __init__(self, item: Any, count: int = LANES) -> None:
        self.item = item
        self.llvm = ir.VectorType(ir.IntType(item.bitwidth), count)
        super().__init__(f"{item} x {count}")


@extending.register_model(_LanesType)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, lanes.llvm)


def _define(function: Callable[..., Any], emit: Callable[..., Any], arity: int = 2) -> None:
    """Make `function` of like vectors compile to what ``emit(builder, *vectors)`` builds."""

    def result(a: Any, b: Any = None) -> Any:
        return a if isinstance(a, _LanesType) and b in (a, None) else None

    extending.type_callable(function)(lambda context: result)
    extending.lower_builtin(function, *[_LanesType] * arity)(
        lambda context, builder, signature, args: emit(builder, *args)
    )


def _mask(comparison: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.sext(builder.icmp_signed(comparison, a, b), a.type)


def least(a: Lanes, b: Lanes) -> Lanes:
    """The smaller of each pair of lanes."""
    return min(a, b)


def zip_low(a: Lanes, b: Lanes) -> Lanes:
    """The first halves of `a` and `b`, a lane of each in turn."""
    return np.ravel([a, b], "F")[:LANES]


def zip_high(a: Lanes, b: Lanes) -> Lanes:
    """The same of their second halves."""
    return np.ravel([a, b], "F")[LANES:]


def _zipped(half: Callable[..., Any]) -> Callable[..., Any]:
    order = half(range(LANES), range(LANES, 2 * LANES)).tolist()
    return lambda builder, a, b: builder.shuffle_vector(a, b, ir.VectorType(_INDEX, LANES)(order))


_define(zip_low, _zipped(zip_low))
_define(zip_high, _zipped(zip_high))
_define(least, lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.invert, ir.IRBuilder.not_, arity=1)
_define(operator.eq, _mask("=="))
_define(operator.lt, _mask("<"))
_define(operator.gt, _mask(">"))


@subroutine
def aligned(size: Whole, dtype: Any) -> np.ndarray:
    """An empty array in which no row of lanes straddles two cache lines."""
    room = np.empty(size + 64, dtype)
    start = (-np.int64(room.ctypes.data) & 63) // room.itemsize
    return room[start : start + size]


def address(context: Any, builder: Any, signature: Any, args: Any, vector: ir.VectorType) -> Any:
    """Where ``args[0].flat[args[1]]`` is, as the address of a vector. No bound is checked."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(array.data, [args[1]]), vector.as_pointer())


def _spread(context: Any, builder: Any, value: Any, lanes: _LanesType) -> Any:
    item = context.cast(builder, value, types.int64, lanes.item)
    first = builder.insert_element(ir.Constant(lanes.llvm, None), item, _INDEX(0))
    everywhere = ir.Constant(ir.VectorType(_INDEX, lanes.llvm.count), None)
    return builder.shuffle_vector(first, first, everywhere)


def _loader(count: int) -> Any:
    @intrinsic
    def load(context: Any, array: Any, start: Any) -> Any:
        """``array[start : start + count]``."""
        lanes = _LanesType(array.dtype, count)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(address(context, builder, signature, args, lanes.llvm), align=1)

        return lanes(array, types.intp), emit

    return load


load, load_to_shuffle, load_few = map(_loader, (LANES, SHUFFLED, FEW))


@intrinsic
def store(context: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Write the lanes to `array`, from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], address(context, builder, signature, args, lanes.llvm), align=1)

    return types.void(array, types.intp, _LanesType(array.dtype, lanes.llvm.count)), emit


@intrinsic
def prefetch(context: Any, array: Any, start: Any) -> Any:
    """Start to bring ``array.flat[start]`` into the cache. It may lie past the array's end."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        place = address(context, builder, signature, args, ir.VectorType(ir.IntType(8), 1))
        kind = ir.FunctionType(ir.VoidType(), [place.type, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [place, _INDEX(0), _INDEX(2), _INDEX(1)])

    return types.void(array, types.intp), emit


@intrinsic
def peek(context: Any, array: Any, at: Any) -> Any:
    """``array[at]``, which LLVM may not turn into a gather: those are slower than plain loads."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return builder.load_atomic(
            builder.gep(data, [args[1]]), "unordered", array.dtype.bitwidth // 8
        )

    return array.dtype(array, types.intp), emit


@intrinsic
def fill(context: Any, like: Any, value: Any) -> Any:
    """`value` in every lane, as integers of the array `like`."""
    lanes = _LanesType(like.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _spread(context, builder, args[1], lanes)

    return lanes(like, types.int64), emit


@intrinsic
def convert(context: Any, like: Any, lanes: Any) -> Any:
    """The same values, as integers of the array `like`."""
    converted = _LanesType(like.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrows = like.dtype.bitwidth < lanes.item.bitwidth
        return (builder.trunc if narrows else builder.sext)(args[1], converted.llvm)

    return converted(like, lanes), emit


@intrinsic
def widen(context: Any, like: Any, lanes: Any) -> Any:
    """The same values, taken as unsigned, as the wider integers of the array `like`."""
    wide = _LanesType(like.dtype)
    return wide(like, lanes), lambda context, builder, _, args: builder.zext(args[1], wide.llvm)


@intrinsic
def where(context: Any, mask: Any, a: Any, b: Any) -> Any:
    """`a` in the lanes where `mask` is set, and `b` in the others."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.icmp_signed("<", args[0], ir.Constant(mask.llvm, None))
        return builder.select(chosen, args[1], args[2])

    return a(mask, a, a), emit


@intrinsic
def add_bits(context: Any, a: Any, b: Any, c: Any) -> Any:
    """Bit by bit, the sum of three rows of bytes, and its carry."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if "+avx512f" in _HAS and LANES == 64:
            # Each is one instruction, given its truth table. LLVM would take two.
            words = ir.VectorType(ir.IntType(64), 8)
            kind, name = ir.FunctionType(words, [words] * 3 + [_INDEX]), "avx512.pternlog.q.512"
            logic = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.{name}")
            rows = [builder.bitcast(row, words) for row in args]
            found = [builder.call(logic, [*rows, _INDEX(table)]) for table in (0x96, 0xE8)]
            found = [builder.bitcast(row, a.llvm) for row in found]
        else:
            odd, both = builder.xor(*args[:2]), builder.and_(*args[:2])
            found = [builder.xor(odd, args[2]), builder.or_(both, builder.and_(odd, args[2]))]
        return context.make_tuple(builder, signature.return_type, found)

    return types.UniTuple(a, 2)(a, a, a), emit


@intrinsic
def any_set(context: Any, mask: Any) -> Any:
    """Whether `mask` is set in any lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.icmp_signed("<", args[0], ir.Constant(mask.llvm, None))
        bits = ir.IntType(LANES)
        return builder.icmp_unsigned("!=", builder.bitcast(chosen, bits), bits(0))

    return types.boolean(mask), emit


@intrinsic
def look_up(context: Any, array: Any, start: Any, index: Any, first: Any, otherwise: Any) -> Any:
    """``array[start + index]`` where ``first <= index < first + TABLE``, and else `otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        entries = ir.VectorType(index.llvm.element, TABLE)
        place = args[0], builder.add(args[1], args[3])
        table = builder.load(address(context, builder, signature, place, entries), align=1)
        offset = builder.sub(args[2], _spread(context, builder, args[3], index))
        # LLVM turns this pattern into one byte shuffle.
        found = wanted = builder.and_(offset, ir.Constant(index.llvm, [TABLE - 1] * SHUFFLED))
        for lane in map(_INDEX, range(SHUFFLED)):
            entry = builder.extract_element(table, builder.extract_element(wanted, lane))
            found = builder.insert_element(found, entry, lane)
        return builder.select(builder.icmp_signed("==", wanted, offset), found, args[4])

    return index(array, types.intp, index, types.int64, index), emit
