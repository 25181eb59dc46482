"""Use spare cores on a search whose next step depends on its last, by guessing what will follow."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from fossilfea.base.runtime.progress import stop_if_cancelled, watching
from fossilfea.base.runtime.threads import Result, in_background, thread_count

# Guesses further ahead are seldom right, and each takes memory.
_MOST_AT_ONCE, _PATIENCE_S = 4, 0.1


class Lookahead:
    """A step counts only once it is asked for, so results do not depend on the number of threads.

    That holds if the iterators change nothing that they share.
    """

    def __init__(self) -> None:
        self._started: dict[Iterator[Any], Future[Any]] = {}
        self._closed, self._most = threading.Event(), min(thread_count(), _MOST_AT_ONCE)

    def next(self, steps: Iterator[Result], likely: Iterator[Iterator[Result]]) -> Result | None:
        """Its next value, or None at its end. Meanwhile, others are advanced by one step each."""
        if self._most == 1:
            return next(steps, None)
        self._start(steps)
        while not self._started[steps].done():
            busy = [future for future in self._started.values() if not future.done()]
            if len(busy) < self._most and (other := next(likely, None)) is not None:
                self._start(other)
            elif not self._started[steps].done():
                wait(busy, _PATIENCE_S, FIRST_COMPLETED)
                stop_if_cancelled()
        found: Result | None = self._started.pop(steps).result()
        return found

    def close(self) -> None:
        """Drop the steps that nobody asked for, with any error that they met."""
        self._closed.set()
        wait(self._started.values())
        self._started.clear()

    def _start(self, steps: Iterator[Any]) -> None:
        def step() -> Any:
            with watching(lambda *_: None, self._closed.is_set):
                return next(steps, None)

        if steps not in self._started:
            self._started[steps] = in_background(step)
