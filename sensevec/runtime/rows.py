"""A structured array of float32 fields as compiled code sees it.

`rows[i]` is a row, `row.mean` loads a field as a `simd.Vector` (or a float32, if it has one
value), and assigning to it stores one. The layout is part of the type, so each is compiled for its
own lengths. Numba's own records will not do: two layouts that were cached by different processes
can share a symbol name.
"""

import operator
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    unbox,
)

from sensevec.runtime.bytes import emit_prefetch
from sensevec.runtime.jit import primitive
from sensevec.runtime.memory import CACHE_LINE
from sensevec.runtime.simd import FLOAT, INT, LANES, Lanes, Vector, split

_BYTE_POINTER = ir.IntType(8).as_pointer()


class Rows:
    """Hands a contiguous structured array to compiled code, which checks no bounds."""

    def __init__(self, array: np.ndarray) -> None:
        self._array = array  # keeps the memory alive
        self.address = array.ctypes.data
        self._numba_type_ = _type_of(array.dtype)

    def __getitem__(self, index: Any) -> Any:
        return self._array[index]


class _RowsType(types.Type):  # type: ignore[misc]
    def __init__(self, stride: int, fields: dict[str, tuple[int, Any]]) -> None:
        self.stride, self.fields = stride, fields
        layout = "_".join(f"{name}{offset}{kind}" for name, (offset, kind) in fields.items())
        super().__init__(f"Rows{stride}_{layout}")


@cache  # making it takes as long as training a small batch
def _type_of(dtype: np.dtype) -> _RowsType:
    fields = {
        name: (offset, Vector(kind.itemsize // 4) if kind.itemsize > 4 else types.float32)
        for name, (kind, offset, *_) in (dtype.fields or {}).items()
    }
    return _RowsType(dtype.itemsize, fields)


register_model(_RowsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BYTE_POINTER))


@unbox(_RowsType)
def _unbox(kind: _RowsType, rows: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(rows, "address")
    pointer = unboxer.pyapi.long_as_voidptr(address)
    unboxer.pyapi.decref(address)
    return NativeValue(pointer)


@type_callable(operator.getitem)
def _type_row(context: Any) -> Any:
    return lambda rows, index: rows if isinstance(rows, _RowsType) else None


@lower_builtin(operator.getitem, _RowsType, types.Integer)
def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(values[0], [builder.mul(index, index.type(signature.args[0].stride))])


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _RowsType

    def generic_resolve(self, rows: _RowsType, name: str) -> Any:
        return rows.fields[name][1] if name in rows.fields else None


def _piece_pointers(builder: Any, rows: _RowsType, row: Any, name: str) -> list[Any]:
    (offset, kind), pointers = rows.fields[name], []
    for piece in kind.llvm_type if isinstance(kind, Vector) else [FLOAT]:
        pointers.append(builder.bitcast(builder.gep(row, [INT(offset)]), piece.as_pointer()))
        offset += 4 * getattr(piece, "count", 1)
    return pointers


@lower_getattr_generic(_RowsType)
def _load(context: Any, builder: Any, rows: _RowsType, row: Any, name: str) -> Any:
    pieces = [builder.load(at, align=4) for at in _piece_pointers(builder, rows, row, name)]
    return pieces[0] if pieces[0].type == FLOAT else cgutils.pack_struct(builder, pieces)


@lower_setattr_generic(_RowsType)
def _store(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    rows, (row, value) = signature.args[0], values
    kind = rows.fields[name][1]
    pieces = split(builder, value, kind) if isinstance(kind, Vector) else [value]
    for piece, at in zip(pieces, _piece_pointers(builder, rows, row, name), strict=True):
        builder.store(piece, at, align=4)


def is_scalar(rows: _RowsType, name: str) -> bool:
    return bool(rows.fields[name][1] == types.float32)


def _narrowed(kind: Any) -> Any:
    @primitive
    def view(row: _RowsType, at: Any) -> Any:
        fields = {name: (offset, kind) for name, (offset, _) in row.fields.items()}

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.gep(values[0], [builder.mul(values[1], values[1].type(4))])

        return _RowsType(row.stride, fields)(row, types.intp), emit

    return view


# `lane(row, at)` is the row with only that value of each field, `lanes` with `LANES` from there on.
lane, lanes = _narrowed(types.float32), _narrowed(Lanes(LANES))


@primitive
def prefetch(row: _RowsType) -> Any:
    """Start to bring a row into the cache, for writing."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for offset in range(0, row.stride, CACHE_LINE):
            emit_prefetch(builder, builder.gep(values[0], [INT(offset)]), for_writing=True)

    return types.void(row), emit
