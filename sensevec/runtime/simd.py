"""Short float32 vectors that compiled code holds in registers.

A `Vector` has its length in its type and takes `+ - * / < >` with other vectors and with scalars,
so the trainer's formulas read as they do on paper. It is built from power-of-two pieces, which
LLVM maps onto whatever registers the CPU has. `sums` has the operations that add one up.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from sensevec.runtime.blockwise import clip
from sensevec.runtime.jit import FAST_MATH, primitive

LANES = 16
FLOAT, INT = ir.FloatType(), ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, size: int) -> None:
        self.size = size
        self.widths = [LANES] * (size // LANES) + [width for width in (8, 4, 2, 1) if size & width]
        self.llvm_type = ir.LiteralStructType([ir.VectorType(FLOAT, w) for w in self.widths])
        super().__init__(f"{type(self).__name__}{size}")


class Lanes(Vector):
    """One scalar for each of several separate pairs, so `total` has nothing to add up."""


@register_model(Vector)
@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, kind.llvm_type)


def split(builder: Any, value: Any, kind: Vector) -> list[Any]:
    """The pieces of a vector; a scalar stands for the vector that repeats it."""
    if value.type != FLOAT:
        return [builder.extract_value(value, index) for index in range(len(kind.widths))]
    single = builder.insert_element(ir.VectorType(FLOAT, 1)(None), value, INT(0))
    repeated = {width: shuffled(builder, single, [0] * width) for width in set(kind.widths)}
    return [repeated[width] for width in kind.widths]


@lower_cast(types.float32, Vector)
def _repeated(context: Any, builder: Any, scalar: Any, kind: Vector, value: Any) -> Any:
    return cgutils.pack_struct(builder, split(builder, value, kind))


def vector_access(kind: Vector) -> tuple[Any, Any]:
    """`load(array, start)` and `store(array, start, vector)` for vectors of a kind.

    An array is contiguous and `start` counts through all of it. Loading turns int8 into float32,
    and storing a scalar repeats it.
    """

    def pointers(context: Any, builder: Any, array: Any, values: Any) -> Iterator[Any]:
        data = context.make_array(array)(context, builder, values[0]).data
        first, element = builder.gep(data, [values[1]]), context.get_data_type(array.dtype)
        for offset, width in zip(accumulate([0, *kind.widths]), kind.widths, strict=False):
            piece = ir.VectorType(element, width).as_pointer()
            yield builder.bitcast(builder.gep(first, [INT(offset)]), piece)

    @primitive
    def load(array: Any, start: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pieces = [builder.load(at, align=1) for at in pointers(context, builder, array, values)]
            if array.dtype == types.int8:
                pieces = [builder.sitofp(p, ir.VectorType(FLOAT, p.type.count)) for p in pieces]
            return cgutils.pack_struct(builder, pieces)

        return kind(array, types.intp), emit

    @primitive
    def store(array: Any, start: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
            pieces = split(builder, values[2], kind)
            for piece, at in zip(pieces, pointers(context, builder, array, values), strict=True):
                builder.store(piece, at, align=4)

        return types.void(array, types.intp, vector), emit

    return load, store


load_lanes, store_lanes = vector_access(Lanes(LANES))


@primitive
def full_like(like: Any, scalar: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, values[1], scalar, like)

    return like(like, scalar), emit


@primitive
def add_product(values: Any, a: Any, b: Any) -> Any:
    """`values + a * b` in one instruction, even where the product is used twice."""
    return values(values, a, b), piecewise(_add_product)


@primitive
def align_stack() -> Any:
    """Or a vector that is set aside may straddle two pages, which is several times slower."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        room = cgutils.alloca_once(builder, INT)
        room.align = 4 * LANES
        builder.asm(ir.FunctionType(ir.VoidType(), [room.type]), "", "r", [room], side_effect=True)

    return types.void(), emit


def shuffled(builder: Any, piece: Any, lanes: Sequence[int], padding: float = 0) -> Any:
    """The given lanes of a piece; any past its end are `padding`."""
    chosen = ir.VectorType(INT, len(lanes))([min(lane, piece.type.count) for lane in lanes])
    return builder.shuffle_vector(piece, piece.type(padding), chosen)


def _arithmetic(instruction: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=sorted(FAST_MATH))


add, subtract, multiply, divide = map(_arithmetic, ("fadd", "fsub", "fmul", "fdiv"))


def _add_product(builder: Any, value: Any, a: Any, b: Any) -> Any:
    name = "llvm.fmuladd." + ("f32" if a.type == FLOAT else f"v{a.type.count}f32")
    kind = ir.FunctionType(a.type, [a.type] * 3)
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a, b, value])


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a.type(1.0), a.type(0.0))


def _clip(builder: Any, value: Any, low: Any, high: Any) -> Any:
    value = builder.select(builder.fcmp_ordered("<", value, low), low, value)
    return builder.select(builder.fcmp_ordered(">", value, high), high, value)


def piecewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Lower a function of vectors and scalars, given the code for one piece."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = signature.return_type
        if kind == types.float32:
            return emit(builder, *values)
        operands = zip(*(split(builder, value, kind) for value in values), strict=True)
        return cgutils.pack_struct(builder, [emit(builder, *pieces) for pieces in operands])

    return lower


def _define_operator(emit: Callable[..., Any], *functions: Any) -> None:
    def result_type(a: Any, b: Any) -> Any:
        kinds = {a, b} - {types.float32}
        return kind if len(kinds) == 1 and isinstance(kind := kinds.pop(), Vector) else None

    for function in functions:
        type_callable(function)(lambda context: result_type)
        for operands in (Vector, Vector), (Vector, types.float32), (types.float32, Vector):
            lower_builtin(function, *operands)(piecewise(emit))


_define_operator(add, operator.add, operator.iadd)
_define_operator(subtract, operator.sub, operator.isub)
_define_operator(multiply, operator.mul, operator.imul)
_define_operator(divide, operator.truediv)
_define_operator(_greater, operator.gt)  # 1 or 0 in each lane
_define_operator(lambda builder, a, b: _greater(builder, b, a), operator.lt)
type_callable(clip)(lambda context: lambda values, low, high: values)
lower_builtin(clip, types.Any, types.float32, types.float32)(piecewise(_clip))
