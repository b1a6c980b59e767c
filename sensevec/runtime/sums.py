"""Adding up a `simd.Vector`: its values, their ratios, or their logs.

Import the sums of `blockwise` from here to use them in compiled code.
"""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from sensevec.runtime.blockwise import count, log_total, ratio_total, total
from sensevec.runtime.jit import primitive
from sensevec.runtime.simd import (
    FLOAT,
    INT,
    LANES,
    Lanes,
    Vector,
    add,
    divide,
    multiply,
    piecewise,
    shuffled,
    split,
    subtract,
)

__all__ = ["SUBTOTALS", "count", "finish_totals", "subtotals", "sum_lanes", "total"]

SUBTOTALS = 4


@primitive
def sum_lanes(lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _total(builder, split(builder, values[0], lanes))

    return types.float32(lanes), emit


@primitive
def subtotals(vector: Any) -> Any:
    """A `total` without its last additions, which `finish_totals` makes for many at once."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pieces = split(builder, values[0], vector if isinstance(vector, Vector) else Vector(1))
        even = (shuffled(builder, p, range(SUBTOTALS)) for p in _folded(builder, pieces, SUBTOTALS))
        return cgutils.pack_struct(builder, [reduce(partial(add, builder), even)])

    return Vector(SUBTOTALS)(vector), emit


@primitive
def finish_totals(vector: Any) -> Any:
    """From `LANES` sets of `subtotals`, end to end, the total of each."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pieces = split(builder, values[0], vector)
        sides = [ir.VectorType(INT, LANES)(list(range(side, 2 * LANES, 2))) for side in (0, 1)]
        while len(pieces) > 1:
            pieces = [
                add(builder, *(builder.shuffle_vector(a, b, side) for side in sides))
                for a, b in zip(pieces[::2], pieces[1::2], strict=True)
            ]
        return cgutils.pack_struct(builder, pieces)

    return Lanes(LANES)(vector), emit


def _total(builder: Any, pieces: list[Any]) -> Any:
    summed = reduce(partial(add, builder), _folded(builder, pieces, 1))
    return builder.extract_element(summed, INT(0))


def _folded(builder: Any, pieces: list[Any], most: int) -> list[Any]:
    """Add the widest pieces and fold the sum in half, until none is wider than `most`."""
    add_in_order = partial(builder.fadd, flags=["contract"])  # LLVM would make one slow chain
    while (width := max(piece.type.count for piece in pieces)) > most:
        summed = reduce(add_in_order, (piece for piece in pieces if piece.type.count == width))
        pieces = _halves(builder, summed) + [piece for piece in pieces if piece.type.count < width]
    return pieces


def _halves(builder: Any, piece: Any) -> list[Any]:
    half = piece.type.count // 2
    return [shuffled(builder, piece, range(start, start + half)) for start in (0, half)]


def _groups(builder: Any, pieces: list[Any], padding: float) -> list[list[Any]]:
    """Pieces of one width, by fours: `options.VARIANCE_RANGE` keeps such a product finite."""
    even = [shuffled(builder, piece, range(pieces[0].type.count), padding) for piece in pieces]
    return [even[start : start + 4] for start in range(0, len(even), 4)]


def _ratios(builder: Any, tops: list[Any], bottoms: list[Any]) -> list[Any]:
    """One division for each group, since a/b + c/d = (ad + cb)/bd."""
    times = partial(multiply, builder)

    def add_fractions(first: Any, second: Any) -> tuple[Any, Any]:
        (a, b), (c, d) = first, second
        return add(builder, times(a, d), times(c, b)), times(b, d)

    groups = map(zip, _groups(builder, tops, 0), _groups(builder, bottoms, 1))
    return [divide(builder, *reduce(add_fractions, fractions)) for fractions in groups]


def _logs(builder: Any, pieces: list[Any]) -> list[Any]:
    """One log in all, since Σ log m·2ᵉ = log Π m + Σ e·log 2."""
    times = partial(multiply, builder)
    products = (reduce(times, group) for group in _groups(builder, pieces, 1))
    mantissas, exponents = zip(*(_split_float(builder, each) for each in products), strict=True)
    mantissa, exponent = reduce(times, mantissas), reduce(builder.add, exponents)
    if mantissa.type.count == LANES:  # half of that fills a register of most processors
        mantissa = times(*_halves(builder, mantissa))
        exponent = builder.add(*_halves(builder, exponent))
    return [_log(builder, mantissa, exponent)]


def _split_float(builder: Any, piece: Any) -> tuple[Any, Any]:
    """The m in [√½, √2) and the e of m·2ᵉ."""
    ints = ir.VectorType(INT, piece.type.count)
    root_of_half, mantissa_bits = ints(0x3F3504F3), ints(23)
    bits = builder.bitcast(piece, ints)
    exponent = builder.ashr(builder.sub(bits, root_of_half), mantissa_bits)
    mantissa = builder.sub(bits, builder.shl(exponent, mantissa_bits))
    return builder.bitcast(mantissa, piece.type), exponent


def _log(builder: Any, piece: Any, doublings: Any = None) -> Any:
    """log(m·2ᵉ) = e·log 2 + 2·atanh z, for z = (m − 1)/(m + 1). Any `doublings` add to e."""
    floats, (mantissa, exponent) = piece.type, _split_float(builder, piece)
    exponent, one = builder.add(exponent, doublings or exponent.type(0)), floats(1.0)
    z = divide(builder, subtract(builder, mantissa, one), add(builder, mantissa, one))
    z_squared, series = multiply(builder, z, z), floats(2 / 7)
    for coefficient in 2 / 5, 2 / 3, 2.0:
        series = add(builder, multiply(builder, series, z_squared), floats(coefficient))
    whole = multiply(builder, builder.sitofp(exponent, floats), floats(math.log(2)))
    return add(builder, whole, multiply(builder, series, z))


def _define_sum(function: Any, term: Callable[..., Any], terms: Callable[..., list[Any]]) -> None:
    """`term` works on one piece. `terms` turns a vector's pieces into any with the right sum."""

    def result_type(kind: Any, other: Any = None) -> Any:
        return kind if isinstance(kind, Lanes) else types.float32

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if (kind := signature.args[0]) == signature.return_type:
            return piecewise(term)(context, builder, signature, values)
        return _total(builder, terms(builder, *(split(builder, each, kind) for each in values)))

    type_callable(function)(lambda context: result_type)
    lower_builtin(function, types.VarArg(types.Any))(lower)


_define_sum(total, lambda builder, piece: piece, lambda builder, pieces: pieces)
_define_sum(ratio_total, divide, _ratios)
_define_sum(log_total, _log, _logs)
type_callable(count)(lambda context: lambda values: types.float32)
lower_builtin(count, Vector)(lambda context, builder, signature, _: FLOAT(signature.args[0].size))
lower_builtin(count, Lanes)(lambda *_: FLOAT(1))
