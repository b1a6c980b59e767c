"""Living within the machine's memory."""

import ctypes
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from sensevec.errors import SensevecError

CACHE_LINE = 64

_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_model_fits(tokens: int, bytes_each: int, more: int = 0) -> None:
    """The system would grant the memory, and kill the process once it was used."""
    if (needed := tokens * bytes_each + more) > machine_memory():
        raise SensevecError(
            f"A model of {tokens:,} tokens needs {needed / 1e9:,.1f} GB, and this machine has "
            f"{machine_memory() / 1e9:,.1f} GB. Train with a lower --size or a higher --min-count."
        )


def return_freed_memory() -> None:
    """glibc would keep what reading left behind: half a gigabyte after a large corpus."""
    with suppress(AttributeError, OSError, TypeError):  # other C libraries
        ctypes.CDLL(None).malloc_trim(0)


@cache
def machine_memory() -> float:
    """In bytes, within a container's limit; infinite where it cannot be learnt."""
    limits = [float("inf")]
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):  # no such file, or "max"
        limits.append(int(_CGROUP_LIMIT.read_text()))
    return min(limits)


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """While millions of small objects are made, Python would search them for cycles many times."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
