"""Spreading work over the cores that this process may really use."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sensevec.errors import OptionError

Job = TypeVar("Job")
Result = TypeVar("Result")

_CGROUP_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_threads(wanted: int | None = None) -> int:
    """`wanted`, or all cores for None, but no more than affinity and a container's quota allow."""
    if wanted is not None and wanted < 1:
        raise OptionError(f"--threads must be at least 1, not {wanted}.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores, wanted]
    with suppress(OSError, ValueError):  # no such file, or "max"
        quota, period = map(int, _CGROUP_QUOTA.read_text().split())
        limits.append(math.ceil(quota / period))
    return min(filter(None, limits), default=1)


def map_in_order(
    pool: Executor, work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int
) -> Iterator[Result]:
    """Like `pool.map`, but holding at most `ahead` jobs, so that memory stays flat."""
    pending: deque[Future[Result]] = deque()
    for job in jobs:
        pending.append(pool.submit(work, job))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
