"""Keep the linear algebra library's threads off the cores that our own threads need.

After each product they spin for a while, waiting for the next. Between our kernels that keeps every
core busy, so that two cores are slower than one.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_lock, _limits, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Also a decorator. The limit is the whole process's, so the last thread to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()


@functools.cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401 (it loads a library of its own, besides NumPy's)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
