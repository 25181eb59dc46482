"""On a first run, compile later stages' kernels on spare cores."""

from __future__ import annotations

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from numba.core import event

from fossilfea.base.runtime.threads import thread_count
from fossilfea.base.runtime.worker_process import WorkerProcess


@contextmanager
def rehearsing(job: Callable[[], None], once_compiling: str) -> Iterator[None]:
    """If a kernel of that package must be compiled, those that `job` needs must probably be too.

    It is then run in another process, which leaves them on disk. The block's end stops it.
    """
    with ExitStack() as stack:
        if thread_count() > 1:
            listener = _Starter(job, once_compiling, stack)
            stack.enter_context(event.install_listener("numba:compile", listener))
        yield


class _Starter(event.Listener):  # type: ignore[misc]
    def __init__(self, job: Callable[[], None], package: str, stack: ExitStack) -> None:
        self._job, self._package, self._stack = job, package, stack
        self._has_started = False

    def on_start(self, event: Any) -> None:
        module = str(event.data["dispatcher"].py_func.__module__)
        if not self._has_started and module.startswith(self._package):
            self._has_started = True
            with suppress(OSError):
                worker = self._stack.enter_context(closing(WorkerProcess(library_threads=1)))
                threading.Thread(target=self._call, args=(worker,), daemon=True).start()

    def on_end(self, event: Any) -> None:
        pass

    def _call(self, worker: WorkerProcess) -> None:
        worker.watch_s = 60
        with suppress(Exception):  # whatever it leaves undone is compiled when it is needed
            worker.call(pickle.dumps(self._job), threads=1)
        worker.kill()
