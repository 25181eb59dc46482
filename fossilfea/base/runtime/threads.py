"""Plain threads for compiled kernels, which release the interpreter's lock."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from itertools import pairwise
from typing import Any, TypeVar

from fossilfea.base.errors import InputError
from fossilfea.base.files.reading import still_watched

Result = TypeVar("Result")
Other = TypeVar("Other")

# Sparse kernels exhaust a laptop's memory bandwidth before they exhaust its cores.
_MOST_BY_DEFAULT = 8
# Within a job that is one of several, no core is spare, and waiting for the pool could hang it.
_is_sharing = ContextVar("is_sharing", default=False)


def thread_count() -> int:
    """FOSSILFEA_THREADS if it is set, otherwise the cores that this process may use."""
    setting = os.environ.get("FOSSILFEA_THREADS", "").strip()
    if setting:
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"FOSSILFEA_THREADS must be 1 or more, not '{setting}'.")
        return int(setting)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_BY_DEFAULT)


def run_ranges(work: Callable[[int, int], Result], bounds: list[int]) -> list[Result]:
    """Call `work(start, stop)` for each neighbouring pair of `bounds`, side by side."""
    return _side_by_side(*(functools.partial(work, *span) for span in pairwise(bounds)))


def shared_out(work: Callable[..., Result], jobs: Iterable[Iterable[Any]]) -> list[Result]:
    """`work(*arguments)` for each job, with a run of the jobs for each thread."""
    listed = list(jobs)

    def share(start: int, stop: int) -> list[Result]:
        return [work(*arguments) for arguments in listed[start:stop]]

    if len(bounds := even_bounds(len(listed), 1)) == 2:
        return share(*bounds)
    parts = run_ranges(functools.partial(_sharing, share), bounds)
    return [result for part in parts for result in part]


def both(first: Callable[[], Result], second: Callable[[], Other]) -> tuple[Result, Other]:
    """The results of two independent jobs, side by side if there is a thread to spare."""
    one, other = _side_by_side(first, second) if thread_count() > 1 else (first(), second())
    return one, other


def in_background(job: Callable[[], Result]) -> Future[Result]:
    return _pool(os.getpid()).submit(_sharing, still_watched(job))


def even_bounds(count: int, least: int = 0) -> list[int]:
    """Bounds that share `count` items among the threads, with at least `least` for each."""
    parts = max(1, min(thread_count(), count // least)) if least else thread_count()
    return [count * part // parts for part in range(parts + 1)]


def _side_by_side(first: Callable[[], Any], *others: Callable[[], Any]) -> list[Any]:
    if _is_sharing.get():
        return [job() for job in (first, *others)]
    pending = [in_background(job) for job in others]
    try:
        own = first()
    finally:
        for future in pending:
            future.exception()  # waits, so that no thread still writes when an error is handled
    return [own, *(future.result() for future in pending)]


def _sharing(job: Callable[..., Result], *arguments: Any) -> Result:
    token = _is_sharing.set(True)
    try:
        return job(*arguments)
    finally:
        _is_sharing.reset(token)


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, because a forked child inherits no threads."""
    return ThreadPoolExecutor(thread_name_prefix=f"fossilfea-{process}")
