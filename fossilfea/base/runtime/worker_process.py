"""Another interpreter, for calls side by side and for native code that can crash or hang.

`multiprocessing` runs the caller's script again, which fails in notebooks and in scripts with no
`__main__` guard, and its pools cannot start inside a Dask worker, which is a daemon. And one death
breaks such a pool for every call in it, where here it costs one call.
"""

from __future__ import annotations

import importlib
import math
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

import psutil

from fossilfea.base.files.reading import note_read, recording_reads
from fossilfea.base.files.scratch import temporary_folder
from fossilfea.base.runtime.memory import OverShare, collect_less_often, set_memory_share

Result = TypeVar("Result")

_START = "import sys; from fossilfea.base.runtime.worker_process import serve; serve(*sys.argv[1:])"
_LIBRARY_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_WATCH_S = 0.25
_LAST_BREATH_S = 30
_wanted: ContextVar[tuple[str, ...]] = ContextVar("modules", default=())


class WorkerFailed(Exception):
    """The process crashed or ran out of time. Callers fall back, or raise an error of their own."""


def run_in_worker(function: Callable[..., Result], *arguments: Any, timeout_s: float) -> Result:
    """`function(*arguments)` in a worker process of its own. It must be importable by name."""
    task = pickle.dumps(partial(_with_reads, function, *arguments), protocol=5)
    result: Result
    with closing(WorkerProcess()) as worker:
        result, read = unpack(worker.call(task, timeout_s=timeout_s, imports=_wanted.get()))
    for path in read:
        note_read(path)
    return result


@contextmanager
def importing_meanwhile(*modules: str) -> Iterator[None]:
    """Within the block, a wait for `run_in_worker` is spent on modules that will be needed."""
    token = _wanted.set((*_wanted.get(), *modules))
    try:
        yield
    finally:
        _wanted.reset(token)


class WorkerProcess:
    """It stays for many calls, and so keeps its imports and its solver.

    It works in `folder`, or else where we do. What it prints is kept only to explain a crash.
    """

    def __init__(self, library_threads: int | None = None, folder: Path | None = None) -> None:
        settings = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        if library_threads is not None:
            settings |= dict.fromkeys(_LIBRARY_THREADS, str(library_threads))
        # Importing OpenSim, here or in a parent, overwrites these with its package's folder, and
        # CasADi would then load OpenSim's older copy of it.
        for name in {"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} & set(os.environ):
            folders = os.environ[name].split(os.pathsep)
            kept = (f for f in folders if not os.path.isfile(os.path.join(f, "simbody.py")))
            settings[name] = os.pathsep.join(kept)
        self.peak_bytes = 0.0
        self.watch_s = _WATCH_S
        """How often a call looks at the clock and at the memory, which takes some milliseconds."""
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        # Its temporary files go here, because a process that is killed cannot remove them.
        self._scratch = temporary_folder(folder)
        self._line = ThreadPoolExecutor(1)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(os.getpid()), self._scratch.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=folder,
            env=os.environ | settings,
        )

    def call(
        self,
        task: bytes,
        threads: int | None = None,
        share_bytes: float = math.inf,
        timeout_s: float = math.inf,
        imports: Iterable[str] = (),
    ) -> bytes:
        """From a pickled function of no arguments to its pickled result and error.

        As many of `imports` as there is time for are made here meanwhile.
        """
        answer = self._line.submit(self._exchange, (task, threads, share_bytes))
        deadline = time.monotonic() + timeout_s
        for module in takewhile(lambda _: not answer.done(), imports):
            with suppress(ImportError):  # it is for the code that needs it to report
                importlib.import_module(module)
        while not wait([answer], self.watch_s).done:
            if time.monotonic() > deadline:
                raise WorkerFailed(f"did not finish within {timeout_s:.0f} s")
            self._weigh()
        try:
            pickled, needed_bytes = answer.result()
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_LAST_BREATH_S)
            self.kill()
            status = self._process.wait()
            self._log.seek(0)
            last_words = self._log.read().decode("utf-8", "replace").strip()[-200:]
            raise WorkerFailed(f"stopped with status {status} {last_words}".strip()) from None
        self._weigh()
        if needed_bytes:
            raise OverShare(needed_bytes)
        return bytes(pickled)

    def kill(self) -> None:
        """Any thread may do this, and a call under way then fails."""
        if self._process.poll() is None:
            _kill_family(self._process.pid)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._line.shutdown()
        self._scratch.cleanup()
        for stream in (self._process.stdin, self._process.stdout, self._log):
            with suppress(OSError):
                assert stream is not None
                stream.close()

    def _exchange(self, request: Any) -> Any:
        assert self._process.stdin is not None and self._process.stdout is not None
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _weigh(self) -> None:
        with suppress(psutil.Error):
            held = sum(member.memory_info().rss for member in _family(self._process.pid))
            self.peak_bytes = max(self.peak_bytes, held)


def unpack(answer: bytes) -> Any:
    """The result of a call, or its error raised again."""
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


def serve(parent: str, scratch: str) -> None:
    """The worker's side. The pipes move off the standard streams, where libraries would print."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    threading.Thread(target=_die_with, args=(int(parent), scratch), daemon=True).start()
    tempfile.tempdir = scratch
    collect_less_often()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_answer(*pickle.load(requests)), answers)
            answers.flush()
    shutil.rmtree(scratch, ignore_errors=True)


def _with_reads(function: Callable[..., Result], *arguments: Any) -> tuple[Result, set[Path]]:
    with recording_reads() as read:
        return function(*arguments), read


def _answer(task: bytes, threads: int | None, share_bytes: float) -> tuple[bytes, float]:
    if threads is not None:
        os.environ["FOSSILFEA_THREADS"] = str(threads)
    set_memory_share(share_bytes)
    try:
        function: Callable[[], Any] = pickle.loads(task)
        return pickle.dumps((function(), None), protocol=5), 0
    except OverShare as over:
        return b"", over.args[0]
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error)), 0


def _die_with(parent: int, scratch: str) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    shutil.rmtree(scratch, ignore_errors=True)
    _kill_family(os.getpid())


def _family(pid: int) -> list[Any]:
    head = psutil.Process(pid)
    return [*head.children(recursive=True), head]


def _kill_family(pid: int) -> None:
    with suppress(psutil.Error):
        for member in _family(pid):
            with suppress(psutil.Error):
                member.kill()
