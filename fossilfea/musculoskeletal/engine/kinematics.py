"""From a motion's file, or a posture, to Simbody's positions, speeds and accelerations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import opensim
from scipy.interpolate import make_interp_spline

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, about, suggest
from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.musculoskeletal.engine.calls import filled, to_vector
from fossilfea.musculoskeletal.engine.skeleton import Skeleton
from fossilfea.musculoskeletal.filtering import needed_cutoff_Hz, smoothed
from fossilfea.musculoskeletal.records import Task
from fossilfea.musculoskeletal.storage import Storage

_ROWS_BEYOND = 20
_LEAST_ROWS = 4
# In radians, or in metres: how far a file may break a constraint, or stray from a locked value.
_SLACK = 2e-3
_FULL_TURN = 2 * np.pi


def chosen_rows(motion: Storage, others: Sequence[Storage], task: Task) -> Ints:
    """Within `time`, or else wherever every file has data."""
    if task.time_s is None:
        kept = np.all([each.covers(motion.time_s) for each in (motion, *others)], axis=0)
        if not kept.any():
            spans = "; ".join(each.span for each in (motion, *others))
            raise InputError(f"The files share no time: {spans}. Check that all are in seconds.")
        return np.flatnonzero(kept)
    start, end = task.time_s
    for each in (motion, *others):
        if not each.covers(np.array(task.time_s)).all():
            raise InputError(f"time is {start:g} to {end:g} s, but {each.span}. Shorten time.")
    slack = 1e-3 * np.median(np.diff(motion.time_s)) if len(motion.time_s) > 1 else 1e-6
    rows = np.flatnonzero((motion.time_s >= start - slack) & (motion.time_s <= end + slack))
    if not len(rows):
        raise InputError(f"The motion has no row from {start:g} to {end:g} s. Lengthen time.")
    return rows


def posture_values(skeleton: Skeleton, posture: Mapping[str, object]) -> dict[str, float]:
    values, names = {}, list(skeleton.coordinates)
    with about("posture"):
        for name, given in posture.items():
            if name not in names:
                raise InputError(f"The model has no coordinate '{name}'. {suggest(name, names)}")
            slides, coordinate = skeleton.slides[names.index(name)], skeleton.coordinates[name]
            values[name] = units.scalar(given, units.LENGTH if slides else units.ANGLE, name)
            low, high = coordinate.getRangeMin(), coordinate.getRangeMax()
            if not low - _SLACK <= values[name] <= high + _SLACK:
                scale, unit = (1, "m") if slides else (180 / np.pi, "deg")
                raise InputError(
                    f"{name} is {values[name] * scale:.4g} {unit}, but the model allows "
                    f"{low * scale:.4g} to {high * scale:.4g}. Check its sign, or widen the range."
                )
    return values


class Kinematics:
    """Positions, with their first and second derivatives, at each instant."""

    def __init__(self, skeleton: Skeleton, state: Any) -> None:
        self._skeleton, self._state = skeleton, state
        self._matter = skeleton.model.getMatterSubsystem()
        self._slots = skeleton.slots(state)[0]
        self._default = state.getQ().to_numpy().copy()
        self.time_s: Floats
        self.near_ends: Mask
        self.cutoff_Hz: float | None = None
        self.warnings: list[ResultWarning] = []

    def hold(self, values: Mapping[str, float]) -> None:
        names = list(self._skeleton.coordinates)
        given = np.isin(names, list(values))
        with about("posture"):
            row = np.array([[values[name] for name in names if name in values]])
            positions = self._assembled(np.zeros(1), row, given)
        self._derivatives = np.array([positions, 0 * positions, 0 * positions])
        self.time_s, self.near_ends = np.zeros(1), np.zeros(1, bool)

    def follow(self, motion: Storage, rows: Ints, task: Task) -> None:
        time_s = motion.time_s
        given, values = self._columns(motion, task.angles)
        with about(motion.table.source):
            if 1 < len(time_s) < _LEAST_ROWS:
                raise InputError(f"Accelerations need {_LEAST_ROWS} rows or more. Give a posture.")
            near = slice(max(rows[0] - _ROWS_BEYOND, 0), rows[-1] + _ROWS_BEYOND)
            self.cutoff_Hz = task.cutoff_Hz or needed_cutoff_Hz(time_s[near], values[near])
            if self.cutoff_Hz and len(time_s) > 1:
                values = smoothed(time_s, values, self.cutoff_Hz)
            positions = self._assembled(time_s[near], values[near], given)
        self.time_s = time_s[rows]
        margin_s = np.minimum(self.time_s - time_s[0], time_s[-1] - self.time_s)
        self.near_ends = margin_s < (1 / self.cutoff_Hz if self.cutoff_Hz else 0)
        if len(time_s) == 1:
            self._derivatives = np.array([positions, 0 * positions, 0 * positions])
            return
        spline = make_interp_spline(time_s[near], positions, k=5 if len(positions) > 5 else 3)
        self._derivatives = np.array([spline(self.time_s, order) for order in range(3)])

    def pose(self, instant: int) -> Any:
        """Put the state at this instant, and return the rates of its speeds.

        A ball joint's speeds are an angular velocity, and not the rates of its angles.
        """
        state, matter, model = self._state, self._matter, self._skeleton.model
        position, rate, second_rate = self._derivatives[:, instant]
        state.setTime(float(self.time_s[instant]))
        state.setQ(to_vector(position))
        model.realizePosition(state)
        speeds, turning, rates = (opensim.Vector() for _ in range(3))
        matter.multiplyByNInv(state, False, to_vector(rate), speeds)
        state.setU(speeds)
        model.realizeVelocity(state)
        matter.calcQDotDot(state, opensim.Vector(state.getNU(), 0.0), turning)
        matter.multiplyByNInv(state, False, to_vector(second_rate - turning.to_numpy()), rates)
        return rates

    def _columns(self, motion: Storage, angles: str | None) -> tuple[Mask, Floats]:
        """Which coordinates the file sets, and their values in radians and metres."""
        state, coordinates = self._state, self._skeleton.coordinates
        found = {name: motion.find(name, ("", "/value")) for name in coordinates}
        read = {
            name: motion.values(column)
            for name, column in found.items()
            if column is not None
            and not coordinates[name].isDependent(state)
            and not coordinates[name].isPrescribed(state)
        }
        with about(motion.table.source):
            read = self._in_si(read, motion, angles)
        for name in [name for name in read if coordinates[name].getLocked(state)]:
            if np.abs(read.pop(name) - coordinates[name].getValue(state)).max() > 10 * _SLACK:
                message = (
                    f"The motion moves {name}, but the model locks it, so it stayed still. Unlock "
                    "it in the model if it should move."
                )
                self.warnings.append(ResultWarning("locked-coordinate", message))
        given = np.isin(list(coordinates), list(read))
        self._skeleton.model.realizePosition(state)
        held = filled(self._matter.calcPq, state, state.getNQ())[:, self._slots[~given]]
        loose = np.diag(np.eye(held.shape[1]) - np.linalg.pinv(held) @ held) > 1e-6
        for name in np.array(list(coordinates))[~given][loose].tolist():
            raise motion.missing(name, "a coordinate of the model that is not locked")
        return given, np.reshape(list(read.values()), (len(read), len(motion.time_s))).T

    def _in_si(
        self, read: dict[str, Floats], motion: Storage, angles: str | None
    ) -> dict[str, Floats]:
        coordinates, size_m = self._skeleton.coordinates, self._skeleton.size_m
        turns = [n for n in read if coordinates[n].getMotionType() == opensim.Coordinate.Rotational]
        widest = max((np.abs(read[name]).max() for name in turns), default=0.0)
        said = angles or motion.angles
        if said is None:
            # A file of states, which has speeds too, is in radians unless it has been converted.
            speeds = any(motion.find(name, ("_u", "/speed")) is not None for name in turns)
            beyond = any(self._beyond(name, read[name]) > 1 for name in turns)
            if widest > _FULL_TURN and (beyond or not speeds):
                said = "degrees"
            elif widest and not speeds:
                raise InputError(
                    'Its header does not give the unit of its angles. Set angles = "degrees" or '
                    '"radians".'
                )
        elif said == "degrees" and not angles and 0.01 < widest < 1.1 * np.pi:
            raise InputError(
                f"Its header says degrees, but no angle exceeds {widest:.3g}, so they look like "
                'radians. Set angles = "radians", or "degrees" if the motion is truly so small.'
            )
        # OpenSim leaves in radians an angle that also slides its joint, but other programs do not.
        sliding = [
            n for n, slides in zip(coordinates, self._skeleton.slides, strict=True) if slides
        ]
        turns += [
            name
            for name in read
            if name not in (*turns, *sliding)
            and (self._beyond(name, read[name]) > 0.5 or np.abs(read[name]).max() > 1.1 * np.pi)
        ]
        if said == "degrees":
            read = read | {name: np.radians(read[name]) for name in turns}
        for name in turns:
            jump = np.abs(np.diff(unwrapped := np.unwrap(read[name]))).max(initial=0)
            wild = self._beyond(name, read[name]) > 1 or jump > 1
            if said != "degrees" and wild and np.abs(read[name]).max() > _FULL_TURN:
                raise InputError(
                    f"{name} reaches {np.abs(read[name]).max():.4g} radians, which the model's "
                    'joint cannot do. If the file is in degrees, set angles = "degrees".'
                )
            read[name] = unwrapped
        for name in sliding:
            if name in read and self._beyond(name, read[name]) > 30 * size_m:
                raise InputError(
                    f"{name} reaches {np.abs(read[name]).max():.4g} m, far beyond the model's "
                    "range. If it is in millimetres, convert it to metres."
                )
        return read

    def _beyond(self, name: str, values: Floats) -> float:
        coordinate = self._skeleton.coordinates[name]
        low, high = coordinate.getRangeMin(), coordinate.getRangeMax()
        return float(np.abs(values - np.clip(values, low, high)).max())

    def _assembled(self, time_s: Floats, values: Floats, given: Mask) -> Floats:
        """The other coordinates follow the constraints, from the default pose in small steps."""
        position, rows = self._default.copy(), []
        set_slots, free_slots = self._slots[given], self._slots[~given]
        lead_in = np.linspace(position[set_slots], values[0], 10, endpoint=False)
        for step, row in enumerate([*lead_in, *values], -len(lead_in)):
            position[set_slots] = row
            error = self._project(position, free_slots, float(time_s[max(step, 0)]))
            if step >= 0 and not error <= _SLACK:
                raise InputError(
                    f"The coordinates break the model's constraints by {error:.3g} (in metres or "
                    f"radians){f' at {time_s[step]:g} s' * (len(time_s) > 1)}. Leave out those "
                    "that follow from others, or bring them within reach."
                )
            rows.append(position.copy())
        return np.array(rows[len(lead_in) :])

    def _project(self, position: Floats, free: Ints, time_s: float) -> float:
        """Newton's method. OpenSim's assembler also nudges the given values, which is noise."""
        state, error = self._state, 0.0
        for _ in range(20 if state.getNQErr() else 0):
            state.setTime(time_s)
            state.setQ(to_vector(position))
            self._skeleton.model.realizePosition(state)
            slopes = filled(self._matter.calcPq, state, len(position))[:, free]
            errors = state.getQErr().to_numpy()[: len(slopes)]
            error = float(np.abs(errors).max(initial=0))
            step = np.linalg.lstsq(slopes, errors, rcond=1e-9)[0]
            if np.abs(step).max(initial=0) < 1e-13:
                break
            position[free] -= step
        return error
