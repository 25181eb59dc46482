"""From a model and its motion or posture to its mechanics, by OpenSim in a worker process."""

from __future__ import annotations

import importlib.util
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fossilfea.base import units
from fossilfea.base.errors import (
    InputError,
    SolveError,
    choose,
    list_of,
    require_distinct,
    warn_all,
)
from fossilfea.base.files.reading import absolute
from fossilfea.base.runtime.progress import progress
from fossilfea.base.runtime.worker_process import WorkerFailed, run_in_worker
from fossilfea.musculoskeletal import reserves as limits
from fossilfea.musculoskeletal.loads import PointLoad
from fossilfea.musculoskeletal.mechanics import Mechanics
from fossilfea.musculoskeletal.records import Recording, Task
from fossilfea.musculoskeletal.reserves import Reserves

File = str | os.PathLike[str]
_INSTALL = "Install it: pip install opensim --upgrade"


def solve_motion(
    model: File,
    motion: File,
    external_loads: File | None = None,
    *,
    time: units.Time | None = None,
    cutoff: units.Frequency | None = None,
    angles: str | None = None,
    loads: PointLoad | Sequence[PointLoad] = (),
    body_mass: units.Mass | None = None,
    muscle_forces: File | None = None,
    muscle_strength: float | Mapping[str, float] | None = None,
    reserve_limit: str | None = None,
    residual_limit: str | None = None,
) -> Mechanics:
    """The muscle and joint forces that make a model follow a motion.

    Parameters
    ----------
    model : path-like
        An OpenSim model, of any version that OpenSim opens.
    motion : path-like
        A table with a column for each free coordinate (.mot or .sto).
    external_loads : path-like, optional
        OpenSim's XML file of external loads, which names their table.
    time : two times, optional
        The start and the end. The default is all the time that every file covers.
    cutoff : frequency, optional
        Filters the motion before it is differentiated. By default one is chosen, if it is noisy.
    angles : {"degrees", "radians"}, optional
        Overrides the motion's header.
    loads : PointLoad or sequence of PointLoad
        Steady loads.
    body_mass : mass, optional
        The animal's, for figures in body weights. The default is that of a model that is free.
    muscle_forces : path-like, optional
        A table with each muscle's force in N. By default they share the load by least effort.
    muscle_strength : float or mapping, optional
        A factor on every muscle's greatest isometric force, or factors by muscle name.
    reserve_limit, residual_limit : str, optional
        The shares of the load, like "20%", beyond which the result is refused.

    Returns
    -------
    Mechanics
        The loads at each row of the motion.

    Notes
    -----
    The filter is OpenSim's: third-order Butterworth, run both ways. It flattens accelerations
    within one period of the cut-off from each end of the file. External loads are not filtered. A
    locked coordinate keeps the model's value, and a coupled one follows its constraint, whatever
    the file says.

    A reserve's peak is compared with the greatest moment at its joint, or at any that shares a
    muscle with it, and the model's own coordinate actuators count as reserves. A residual's root
    mean square is compared with the model's weight, or with the external force if that is more.
    Muscle forces that were stored by an older OpenSim may fall short with today's moment arms.
    """
    time_s = None
    if time is not None:
        start, end = units.vector(time, units.TIME, "time", 2).tolist()
        if end < start:
            raise InputError('time is the start and then the end, like "0.5 1.6 s".')
        time_s = start, end
    task = _task(
        *(model, loads, body_mass, muscle_forces, muscle_strength),
        motion=absolute(motion),
        external_loads=None if external_loads is None else absolute(external_loads),
        time_s=time_s,
        cutoff_Hz=None if cutoff is None else units.positive(cutoff, units.FREQUENCY, "cutoff"),
        angles=None if angles is None else choose(angles, ("degrees", "radians"), "angles"),
    )
    most = _percent(residual_limit, "residual_limit", limits.RESIDUAL_PERCENT)
    usual = limits.MOTION_PERCENT if muscle_forces is None else limits.GIVEN_FORCES_PERCENT
    mechanics = _solved(task, _percent(reserve_limit, "reserve_limit", usual))
    mechanics.reserves.require_small_residuals(most)
    more = warn_all(mechanics.reserves.warnings())
    return replace(mechanics, warnings=(*mechanics.warnings, *more))


def solve_posture(
    model: File,
    posture: Mapping[str, units.Quantity],
    loads: PointLoad | Sequence[PointLoad] = (),
    *,
    body_mass: units.Mass | None = None,
    muscle_forces: File | None = None,
    muscle_strength: float | Mapping[str, float] | None = None,
    reserve_limit: str | None = None,
) -> Mechanics:
    """The muscle and joint forces that hold a model still against its loads and its own weight.

    Parameters
    ----------
    model : path-like
        An OpenSim model. Its base, such as the pelvis or the skull, is held.
    posture : mapping
        Angles or lengths by the names of coordinates. The others keep their default values.
    loads : PointLoad or sequence of PointLoad
        The ground force, or the bite.
    body_mass, muscle_forces, muscle_strength, reserve_limit : optional
        As for `solve_motion`. A table of muscle forces has one row.

    Returns
    -------
    Mechanics
        The loads at one instant.
    """
    task = _task(model, loads, body_mass, muscle_forces, muscle_strength, posture=dict(posture))
    mechanics = _solved(task, _percent(reserve_limit, "reserve_limit", limits.POSTURE_PERCENT))
    mechanics.reserves.require_held()
    return mechanics


def require_opensim() -> None:
    if importlib.util.find_spec("opensim") is None:
        raise InputError(f"A musculoskeletal model needs OpenSim. {_INSTALL}")


def _task(
    model: File,
    loads: PointLoad | Sequence[PointLoad],
    body_mass: units.Mass | None,
    muscle_forces: File | None,
    strength: float | Mapping[str, float] | None,
    **more: Any,
) -> Task:
    listed = list_of(loads, PointLoad, "loads")
    require_distinct((load.name for load in listed), "loads are named")
    if strength is not None and muscle_forces is not None:
        raise InputError("muscle_strength has no meaning beside muscle_forces. Remove one.")
    factors = 1.0 if strength is None else strength
    for factor in factors.values() if isinstance(factors, Mapping) else [factors]:
        if units.number(factor, "muscle_strength") < 0:
            raise InputError("muscle_strength is a factor, like 1.5, and cannot be negative.")
    return Task(
        absolute(model),
        listed,
        None if body_mass is None else units.positive(body_mass, units.MASS, "body_mass"),
        None if muscle_forces is None else absolute(muscle_forces),
        dict(factors) if isinstance(factors, Mapping) else float(factors),
        **more,
    )


def _percent(given: str | None, name: str, usual: float) -> float:
    return usual if given is None else 100 * units.positive(given, units.SHARE, name)


def _solved(task: Task, limit_percent: float) -> Mechanics:
    require_opensim()
    try:
        with progress("Solving muscle and joint forces"):
            recording = run_in_worker(_record, task, timeout_s=math.inf)
    except WorkerFailed as failure:
        raise SolveError(
            f"{Path(task.model)}: OpenSim {failure}. Check that the model opens in OpenSim."
        ) from None
    reserves = Reserves(recording, limit_percent, not task.motion, bool(task.muscle_forces))
    return Mechanics(task, recording, reserves, warn_all(recording.warnings))


def _record(task: Task) -> Recording:
    try:
        import opensim
    except ImportError as error:
        raise InputError(f"OpenSim does not load ({error}). {_INSTALL}") from None
    if tuple(map(int, re.findall(r"\d+", version := opensim.GetVersion())[:2])) < (4, 6):
        raise InputError(f"This is OpenSim {version}, and 4.6 or later is needed. {_INSTALL}")
    from fossilfea.musculoskeletal.engine.run import record

    return record(task)
