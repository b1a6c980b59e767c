"""Moving bytes in compiled code: between arrays, and into the cache."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from sensevec.arrays import Bytes, Integer
from sensevec.runtime.jit import inlined, primitive
from sensevec.runtime.memory import CACHE_LINE


@inlined
def copy_bytes(data: Bytes, start: int, stop: int, kept: Bytes, size: int) -> int:
    """Append `data[start:stop]` to the first `size` bytes of `kept`, and return the new size."""
    for offset in range(np.uint64(stop - start)):
        kept[np.uint64(size) + offset] = data[np.uint64(start) + offset]
    return size + stop - start


@inlined
def prefetch_row(array: np.ndarray, row: Integer) -> None:
    """Start to bring a row of a contiguous array into the cache, for reading."""
    start = np.intp(array.ctypes.data) + row * array.strides[0]
    for offset in range(0, array.strides[0], CACHE_LINE):
        _prefetch_address(start + offset)
    _prefetch_address(start + array.strides[0] - 1)


@primitive
def _prefetch_address(address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = builder.inttoptr(values[0], ir.IntType(8).as_pointer())
        emit_prefetch(builder, pointer, for_writing=False)

    return types.void(types.intp), emit


def emit_prefetch(builder: Any, pointer: Any, *, for_writing: bool) -> None:
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, flag, flag, flag])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [pointer, flag(int(for_writing)), flag(3), flag(1)])  # all levels, data
