"""One run of an expanded study, in a form that any process on any machine can carry out."""

from __future__ import annotations

import traceback
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fossilfea.base.errors import FossilFEAError, FossilFEAWarning, explained
from fossilfea.base.files.hashing import visible_files
from fossilfea.base.files.scratch import temporary_folder
from fossilfea.base.records import evolve
from fossilfea.fem.system.solver_cache import SolverCache
from fossilfea.report.page.document import Page
from fossilfea.report.scenes.drawing.render import rendering_warnings
from fossilfea.studies.context import BaseStudy, Context, Inputs, Outcome, Shared, Value
from fossilfea.studies.output import Provenance, as_json

# What this process's runs share, for each sweep that it serves.
_shared: dict[str, Shared] = {}


@dataclass(frozen=True, eq=False)
class Done:
    outcome: Outcome
    page: Page
    files: Mapping[str, bytes]
    provenance: Provenance
    agreed: Mapping[str, Any] = field(default_factory=dict)
    """The values of `Inputs.agreed` that it used."""
    made: tuple[str, ...] = ()
    """Those of them that were its own."""


@dataclass(frozen=True)
class Failed:
    error: str
    agreed: Mapping[str, Any] = field(default_factory=dict)
    bug: str | None = None
    """The traceback, if the fault is ours."""


@dataclass(frozen=True)
class Waiting:
    """It stopped for a value that an earlier run is to make, or for a file that was not sent."""

    slot: str | None = None
    file: str | None = None


@dataclass(frozen=True)
class Job:
    sweep: str
    study: BaseStudy
    study_file: str
    places: Mapping[str, str] | None
    """On a machine that does not share our files: where each that was sent lies, by its name."""
    title: str
    cells: Mapping[str, Any]
    solving: bool
    full_output: bool
    is_first_run: bool
    leads: bool
    """Whether every earlier run has ended, so that what is not yet agreed is for it to make."""
    agreed: Mapping[str, Any]
    workers: int | None = None
    scheduler: str | None = None

    def __call__(self) -> Done | Failed | Waiting:
        inputs = _JobInputs(self)
        inputs.solver_cache = inputs.shared("solver", "", SolverCache)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", FossilFEAWarning)  # the outcome carries them
                with inputs.watching():
                    return self._run(inputs)
        except _Stopped as stopped:
            waiting: Waiting = stopped.args[0]
            return waiting
        except (FossilFEAError, MemoryError, OSError) as error:
            return Failed(explained(error), inputs.used)
        except Exception as error:
            return Failed(f"A bug in fossilfea: {error!r}", inputs.used, traceback.format_exc())

    def _run(self, inputs: _JobInputs) -> Done:
        self.study.check(inputs)
        inputs.hashes()
        with temporary_folder() as scratch:
            folder, page = Path(scratch), Page(self.title)
            sharing, up = (self.workers, self.scheduler), self.study.upward
            context = Context(inputs, folder, page, self.cells, self.full_output, *sharing, up)
            outcome = self.study.run(context) if self.solving else self.study.inspect(context)
            names = visible_files(folder) if self.full_output else []
            files = {name: (folder / name).read_bytes() for name in names}
        # As plain data, which any process can read back.
        rows = [dict(row) for row in outcome.rows]
        outcome = evolve(outcome, summary=as_json(outcome.summary), rows=rows)
        if self.full_output:
            outcome = evolve(outcome, warnings=(*outcome.warnings, *rendering_warnings()))
        else:
            page = Page(self.title)
            page.methods = context.page.methods
        made = tuple(slot for slot in inputs.used if slot not in self.agreed)
        return Done(outcome, page, files, Provenance(inputs.hashes()), inputs.used, made)


def forget(sweep: str) -> None:
    """Free the mesh and the solver that a sweep's runs have left in this process."""
    _shared.pop(sweep, None)


class _Stopped(BaseException):
    """It is no `Exception`, so that no handler in a study can take it for a fault."""


class _JobInputs(Inputs):
    def __init__(self, job: Job) -> None:
        super().__init__(Path(job.study_file), _shared.setdefault(job.sweep, {}))
        self.is_first_run = job.is_first_run
        self.used: dict[str, Any] = {}
        self._job = job

    def agreed(self, slot: str, make: Callable[[], Value]) -> Value:
        if slot not in self.used:
            if slot not in self._job.agreed and not self._job.leads:
                raise _Stopped(Waiting(slot=slot))
            self.used[slot] = self._job.agreed[slot] if slot in self._job.agreed else make()
        value: Value = self.used[slot]
        return value

    def _find(self, written: str) -> tuple[str, Path]:
        if (places := self._job.places) is None:
            return super()._find(written)
        if (name := written.replace("\\", "/")) in places:
            return name, Path(places[name])
        # A file that another file names comes here as a path of this machine.
        for known, place in places.items():
            if Path(place).resolve() == Path(name):
                return known, Path(place)
        raise _Stopped(Waiting(file=name))
