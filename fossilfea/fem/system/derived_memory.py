"""A limit on the memory that results spend on what they can derive again.

A case's stresses take over 1 kB an element, so those of a dozen cases would outgrow the solve.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from weakref import WeakKeyDictionary

from fossilfea.base.runtime.memory import memory_limit_bytes

_SHARE_OF_MEMORY = 0.2
_lock = threading.Lock()  # results are written while others are judged


class DerivedMemory:
    """What the results of one system hold between them."""

    def __init__(self) -> None:
        self._bytes: WeakKeyDictionary[object, float] = WeakKeyDictionary()
        """By result, from the one that derived something longest ago."""
        self.keeper: Callable[..., AbstractContextManager[Any]] = _made_anew
        """From a submodel's solid, its held directions and a way to make its solver: the solver."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return DerivedMemory, ()  # weak references cannot be pickled

    def make_room(self, result: object, cached: Sequence[str], more_bytes: float) -> None:
        """Before `result` derives more, have the oldest others forget their `cached` properties."""
        with _lock:
            self._bytes[result] = self._bytes.pop(result, 0.0) + more_bytes
            excess = sum(self._bytes.values()) - _SHARE_OF_MEMORY * memory_limit_bytes()
            for other in list(self._bytes)[:-1]:
                if excess <= 0:
                    return
                excess -= self._bytes.pop(other)
                for name in cached:
                    vars(other).pop(name, None)


def _made_anew(solid: object, held: object, make: Callable[[], Any]) -> AbstractContextManager[Any]:
    return nullcontext(make())
