"""A stage of work in another thread, while this one goes on with the next."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from fossilfea.base.runtime.progress import stop_if_cancelled, watching

Result = TypeVar("Result")

_WATCH_S = 0.1


class Background:
    """Jobs run in turn. They show no progress, and the caller's `cancel` is not asked there."""

    def __init__(self) -> None:
        self._thread, self._is_closed = ThreadPoolExecutor(1), threading.Event()

    def start(self, job: Callable[[], Result]) -> Callable[[], Result]:
        """Returns a function that waits for the result, or raises the job's error."""

        def quietly() -> Result:
            with watching(lambda *_: None, self._is_closed.is_set):
                return job()

        future = self._thread.submit(copy_context().run, quietly)

        def result() -> Result:
            while not wait([future], _WATCH_S).done:
                stop_if_cancelled()
            return future.result()

        return result

    def close(self) -> None:
        """Cancel what is left, and wait until nothing more is being written."""
        self._is_closed.set()
        self._thread.shutdown(cancel_futures=True)
