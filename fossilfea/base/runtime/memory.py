"""Refuse at once a job that cannot fit in memory."""

from __future__ import annotations

import atexit
import ctypes
import gc
import math
import os
import sys
from contextlib import suppress
from pathlib import Path

from fossilfea.base.errors import InputError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_CONTAINER_USE = Path("/sys/fs/cgroup/memory.stat")
_LARGE_BYTES = 0.5e9

_share_bytes = math.inf


class OverShare(BaseException):
    """A job fits the machine, but not beside the other workers. Its argument is the bytes needed.

    It is no `Exception`, so that it passes every handler on its way to the pool.
    """


def collect_less_often() -> None:
    """For a process that is ours alone. The libraries make a million objects as they are imported.

    To search them for cycles again and again, and several times on leaving, costs half a second.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # This runs first. libigl lists each of its trees that a frozen cycle keeps as a leak.
    atexit.register(gc.collect)


def release_freed_memory(needed_bytes: float) -> None:
    """Before a large job. glibc keeps what small arrays have left, where large ones cannot go."""
    if sys.platform == "linux" and needed_bytes > _LARGE_BYTES:
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)


def set_memory_share(share_bytes: float) -> None:
    """What this process may ask for while others work beside it."""
    global _share_bytes
    _share_bytes = share_bytes


def memory_share_bytes() -> float:
    return min(_share_bytes, memory_limit_bytes())


def memory_limit_bytes() -> float:
    """FOSSILFEA_MEMORY_GB if it is set, otherwise the memory of this machine or container."""
    setting = os.environ.get("FOSSILFEA_MEMORY_GB", "").strip()
    if setting:
        with suppress(ValueError):
            if float(setting) > 0:
                return float(setting) * 1e9
        raise InputError(f"FOSSILFEA_MEMORY_GB must be a number above zero, not '{setting}'.")
    import psutil

    limit = float(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):
        limit = min(limit, float(_CONTAINER_LIMIT.read_text(encoding="ascii")))
    return limit


def available_memory_bytes() -> float:
    """The part of the limit that other programs are not using now."""
    import psutil

    free = min(memory_limit_bytes(), float(psutil.virtual_memory().available))
    with suppress(OSError, ValueError, KeyError):
        used = dict(line.split() for line in _CONTAINER_USE.read_text("ascii").splitlines())
        free = min(free, float(_CONTAINER_LIMIT.read_text("ascii")) - float(used["anon"]))
    return free


def require_memory(needed_bytes: float, job: str, remedy: str) -> None:
    """Raise unless `needed_bytes` fit. `remedy` names the setting that would make them."""
    limit = memory_limit_bytes()
    if needed_bytes > limit:
        raise InputError(
            f"{job} needs about {needed_bytes / 1e9:,.1f} GB of memory, "
            f"and this machine has {limit / 1e9:,.1f} GB. {remedy}"
        )
    if needed_bytes > _share_bytes:
        raise OverShare(needed_bytes)
