"""A study's estimate and its run, each in a worker process."""

from __future__ import annotations

import itertools
import json
import os
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from fossilfea.base.errors import Cancelled, FossilFEAError, explained
from fossilfea.base.files.scratch import temporary_folder
from fossilfea.base.runtime.progress import watching
from fossilfea.fem.system.rerun_cache import RerunCache
from fossilfea.studies.run import carry_out, check_study
from fossilfea.workbench.folder import Folder
from fossilfea.workbench.workers import Worker

_TIME_TO_STOP_S = 3
# A worker that stays has its libraries, renderer and solvers ready for the next run. After a run
# this large, those seconds matter less than the memory that it would hold on to.
_MOST_KEPT_BYTES = 2e9
_kept = RerunCache()


class Run:
    """It starts at once. Two small files carry its progress out, and a wish to cancel in."""

    def __init__(self, study: Path, folder: Folder, worker: Worker) -> None:
        results = folder.inside(study.with_name(f"{study.stem}-results"))
        numbered = (results / f"run-{number}" for number in itertools.count(1))
        # A run that was stopped has no summary, and a sweep goes on from what it left.
        self.out = folder.inside(next(f for f in numbered if not (f / "summary.json").exists()))
        self._names = {"study": folder.name_of(study), "folder": folder.name_of(self.out)}
        self._worker, self._scratch = worker, temporary_folder()
        self._signals = Path(self._scratch.name)
        self._start, self._end = time.monotonic(), dict[str, Any]()
        self._thread = threading.Thread(target=self._carry_out, args=(study,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return not self._end

    def state(self) -> dict[str, Any]:
        stages: list[Any] = []
        with suppress(OSError, ValueError):
            stages = json.loads((self._signals / "progress").read_text("utf-8"))
        going = {"status": "running", "seconds": time.monotonic() - self._start}
        return {**self._names, "stages": stages, **(self._end or going)}

    def cancel(self) -> None:
        """It is asked first, so that it can tidy up."""
        (self._signals / "cancel").touch()
        self._thread.join(_TIME_TO_STOP_S)
        if self._thread.is_alive():
            self._worker.stop()
            self._thread.join()

    def close(self) -> None:
        self.cancel()
        self._scratch.cleanup()

    def _carry_out(self, study: Path) -> None:
        try:
            end = {
                "status": "done",
                "text": self._worker.call(_run, study, self.out, self._signals),
            }
        except Cancelled:
            end = {"status": "cancelled"}
        except Exception as error:
            end = {"status": "failed", "text": explain(error).removeprefix(f"{study}: ")}
        if self._worker.peak_bytes > _MOST_KEPT_BYTES:
            self._worker.stop()
        self._end = {**end, "seconds": time.monotonic() - self._start}


def explain(error: Exception) -> str:
    if isinstance(error, FossilFEAError | MemoryError | OSError):
        return explained(error)
    traceback.print_exception(error)
    return (
        f"This is a bug in fossilfea: {error!r}. Please report it with the lines in the terminal."
    )


def estimate(study: Path) -> dict[str, Any]:
    """What `fossilfea check` finds."""
    with temporary_folder() as scratch:
        try:
            checked = check_study(study, scratch)
        except FossilFEAError as error:
            lines = str(error).removeprefix(f"{study}: ").splitlines()
            return {"faults": [line for line in lines if scratch not in line]}
    runs = checked.summary.get("runs", [checked.summary])
    costs = [run["estimate"] for run in runs if "estimate" in run]
    return {
        "faults": [],
        "missing": sorted({table for run in runs for table in run.get("missing", ())}),
        "text": checked.text,
        "warnings": [warning["message"] for warning in checked.summary["warnings"]],
        "runs": len(runs),
        "elements": max((run["mesh"]["elements"] for run in runs if "mesh" in run), default=None),
        "seconds": sum(cost["solve_time_s"] for cost in costs) or None,
        "memory_GB": max((cost["memory_GB"] for cost in costs), default=None),
    }


def _run(study: Path, out: Path, signals: Path) -> str:
    stages: dict[str, float | None] = {}

    def report(stage: str, fraction: float | None) -> None:
        stages.pop(stage, None)
        stages[stage] = fraction
        with suppress(OSError):  # Windows replaces no file that is being read
            (signals / "next").write_text(json.dumps([*stages.items()]), "utf-8")
            os.replace(signals / "next", signals / "progress")

    with watching(report, (signals / "cancel").exists):
        return carry_out(study, out, cache=_kept).text
