"""A Numba type for a row of single-precision numbers, as `lanes` has for integers.

A row has WIDTH lanes, or is four such rows `joined`. ``+ - * /`` work lane by lane, and repeat a
single row to match a joined one. ``==`` gives 1 in the lanes where it is true, and 0 elsewhere.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types
from numba.cpython.unsafe.numbers import trailing_zeros

from .lanes import Lanes, address, intrinsic

WIDTH = 16
# A scale is never smaller than 2 to this power, which keeps clear of the slow subnormal numbers.
LEAST_POWER = -60

_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, WIDTH)
_FRACTION_BITS, _EXPONENT_BIAS = 23, 127


class _RealsType(types.Type):
    def __init__(self, count: int) -> None:
        self.llvm = ir.VectorType(ir.FloatType(), count)
        super().__init__(f"float32 x {count}")


@extending.register_model(_RealsType)
class _RealsModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, reals: _RealsType) -> None:
        super().__init__(manager, reals, reals.llvm)


_ROW, _JOINED = _RealsType(WIDTH), _RealsType(4 * WIDTH)


def _all(kind: ir.VectorType, value: Any) -> ir.Constant:
    return ir.Constant(kind, [value] * kind.count)


def _picked(builder: Any, places: Any, a: Any, b: Any = None) -> Any:
    chosen = ir.Constant(ir.VectorType(_INT, len(places)), list(places))
    return builder.shuffle_vector(a, a if b is None else b, chosen)


def _define(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Make `function` of two rows compile to what ``emit(builder, a, b)`` builds."""

    def result(a: Any, b: Any) -> Any:
        both = isinstance(a, _RealsType) and isinstance(b, _RealsType)
        return (a if a == b else _JOINED) if both else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        count = signature.return_type.llvm.count
        repeated = [lane % WIDTH for lane in range(count)]
        rows = [a if a.type.count == count else _picked(builder, repeated, a) for a in args]
        return emit(builder, *rows)

    extending.type_callable(function)(lambda context: result)
    extending.lower_builtin(function, _RealsType, _RealsType)(lower)


def greatest(a: Lanes, b: Lanes) -> Lanes:
    """The larger of each pair of lanes."""
    return max(a, b)


def _greatest(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _equal(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("==", a, b), _all(a.type, 1.0), _all(a.type, 0.0))


_define(greatest, _greatest)
_define(operator.eq, _equal)
_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)


def _place(context: Any, builder: Any, signature: Any, args: Any, kind: ir.VectorType) -> Any:
    start = builder.mul(args[1], args[1].type(kind.count))
    return address(context, builder, signature, (args[0], start), kind)


def _reader(reals: _RealsType) -> Any:
    @intrinsic
    def read(context: Any, array: Any, row: Any) -> Any:
        """That row of the array, taken as a series of such rows. No bound is checked."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_place(context, builder, signature, args, reals.llvm), align=4)

        return reals(array, types.intp), emit

    return read


read, read_joined = _reader(_ROW), _reader(_JOINED)


@intrinsic
def write(context: Any, array: Any, row: Any, reals: Any) -> Any:
    """Write what `read` or `read_joined` would read."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _place(context, builder, signature, args, reals.llvm), align=4)

    return types.void(array, types.intp, reals), emit


@intrinsic
def spread(context: Any, value: Any) -> Any:
    """`value` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_all(_ROW.llvm, 0.0), args[0], _INT(0))
        return _picked(builder, [0] * WIDTH, first)

    return _ROW(types.float32), emit


@intrinsic
def joined(context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Four rows as one."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        halves = [_picked(builder, range(2 * WIDTH), *args[k : k + 2]) for k in (0, 2)]
        return _picked(builder, range(4 * WIDTH), *halves)

    return _JOINED(a, b, c, d), emit


def _parts(builder: Any, whole: Any) -> list[Any]:
    return [_picked(builder, range(k * WIDTH, (k + 1) * WIDTH), whole) for k in range(4)]


@intrinsic
def parts(context: Any, whole: Any) -> Any:
    """The four rows that were `joined`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_tuple(builder, signature.return_type, _parts(builder, args[0]))

    return types.UniTuple(_ROW, 4)(whole), emit


@intrinsic
def total(context: Any, whole: Any) -> Any:
    """The sum of the four rows that were `joined`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b, c, d = _parts(builder, args[0])
        return builder.fadd(builder.fadd(builder.fadd(a, b), c), d)

    return _ROW(whole), emit


@intrinsic
def gather(context: Any, array: Any, index: Any) -> Any:
    """``array.flat[index]`` for each lane's index, which is a whole number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        places, found = builder.fptosi(args[1], _INTS), _all(_ROW.llvm, 0.0)
        for lane in map(_INT, range(WIDTH)):
            place = builder.zext(builder.extract_element(places, lane), cgutils.intp_t)
            found = builder.insert_element(found, builder.load(builder.gep(data, [place])), lane)
        return found

    return _ROW(array, index), emit


@intrinsic
def exponent(context: Any, reals: Any) -> Any:
    """The whole part of each positive lane's logarithm to base 2."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        biased = builder.lshr(builder.bitcast(args[0], _INTS), _all(_INTS, _FRACTION_BITS))
        return builder.sitofp(builder.sub(biased, _all(_INTS, _EXPONENT_BIAS)), _ROW.llvm)

    return _ROW(reals), emit


@intrinsic
def two_to(context: Any, power: Any) -> Any:
    """2 to each lane's power, which is a whole number, or to LEAST_POWER if that is greater."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = builder.fptosi(_greatest(builder, args[0], _all(_ROW.llvm, LEAST_POWER)), _INTS)
        biased = builder.add(whole, _all(_INTS, _EXPONENT_BIAS))
        return builder.bitcast(builder.shl(biased, _all(_INTS, _FRACTION_BITS)), _ROW.llvm)

    return _ROW(power), emit


@intrinsic
def lanes_above(context: Any, a: Any, b: Any) -> Any:
    """A number with bit k set where lane k of `a` exceeds that of `b`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(WIDTH))
        return builder.zext(bits, cgutils.intp_t)

    return types.intp(a, b), emit


# The first of the lanes that `lanes_above` found.
first_lane: Callable[..., Any] = trailing_zeros
