"""Inverse dynamics, muscle forces and joint reactions, one instant after another."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import opensim

from fossilfea.base.errors import InputError, about, suggest
from fossilfea.base.files.scratch import temporary_folder
from fossilfea.base.records import Floats
from fossilfea.musculoskeletal.engine.calls import of_kind, refusals, xyz
from fossilfea.musculoskeletal.engine.cords import CordWatcher
from fossilfea.musculoskeletal.engine.files import ExternalLoads, open_model
from fossilfea.musculoskeletal.engine.kinematics import Kinematics, chosen_rows, posture_values
from fossilfea.musculoskeletal.engine.other_loads import (
    OWN_LOAD,
    Constraints,
    OtherLoads,
    force_on_bodies,
)
from fossilfea.musculoskeletal.engine.skeleton import Skeleton, give_every_body_mass
from fossilfea.musculoskeletal.loads import PointLoad
from fossilfea.musculoskeletal.records import Coordinate, Recording, Task
from fossilfea.musculoskeletal.sharing import Sharing
from fossilfea.musculoskeletal.storage import Storage

_RESERVE = "fossilfea_reserve_"
# As a share of the greatest: simulations leave a slack muscle's force a little under zero.
_MOST_PUSH = 0.01


def record(task: Task) -> Recording:
    """It changes the working folder for a while, because OpenSim writes there."""
    with temporary_folder() as scratch, contextlib.chdir(scratch):
        opensim.Logger.removeFileSink()
        opensim.Logger.setLevelString("error")
        with refusals("solve the model", "Check that it runs in OpenSim."):
            return _record(task)


def _record(task: Task) -> Recording:
    model = open_model(task.model)
    give_every_body_mass(model)
    for controller in of_kind(opensim.Controller, model):
        controller.setEnabled(False)
    skeleton = Skeleton(model, model.initSystem())
    gravity = xyz(model.getGravity())
    body_mass_kg = task.body_mass_kg or (skeleton.mass_kg if skeleton.base_joints else None)
    given = Storage.read(task.muscle_forces) if task.muscle_forces else None
    for load in task.loads:
        with about(f"load '{load.name}'"):
            model.addForce(_steady(load, skeleton, load.vector_N(body_mass_kg, gravity)))
    if task.motion:
        motion = Storage.read(task.motion)
        external = ExternalLoads(task.external_loads) if task.external_loads else None
        rows = chosen_rows(
            motion, [each for each in (external and external.data, given) if each], task
        )
        if external:
            with about(task.external_loads):
                _add_external(external, skeleton, motion.time_s[rows])
    else:
        posture = posture_values(skeleton, task.posture)
        for name in (name for name in posture if skeleton.coordinates[name].getDefaultLocked()):
            skeleton.coordinates[name].setDefaultValue(posture[name])
        if given and len(given.time_s) > 1:
            raise InputError(f"{task.muscle_forces}: A posture takes one row of forces. Keep one.")
    reserves = [_add_reserve(skeleton, n, each) for n, each in enumerate(skeleton.coordinates)]
    state = model.initSystem()
    skeleton = Skeleton(model, state)
    kinematics = Kinematics(skeleton, state)
    if task.motion:
        kinematics.follow(motion, rows, task)
    else:
        kinematics.hold(posture)
    dynamics = _Dynamics(skeleton, state, kinematics, reserves, task, given)
    for instant in range(len(kinematics.time_s)):
        dynamics.solve(instant)
    return Recording(
        model.getName(),
        opensim.GetVersion().partition("-")[0],
        kinematics.time_s,
        kinematics.cutoff_Hz,
        kinematics.near_ends,
        gravity,
        body_mass_kg,
        skeleton.base_joints,
        skeleton.body_records(dynamics.motions),
        skeleton.joint_records(dynamics.reactions),
        dynamics.coordinates(),
        dynamics.cords(),
        dynamics.others.records(),
        tuple(kinematics.warnings),
    )


class _Dynamics:
    """Our own reserve on every coordinate stands in for the model's coordinate actuators."""

    def __init__(
        self,
        skeleton: Skeleton,
        state: Any,
        kinematics: Kinematics,
        reserves: list[Any],
        task: Task,
        given: Storage | None,
    ) -> None:
        self._skeleton, self._state, self._kinematics = skeleton, state, kinematics
        self._reserves, self._slots = reserves, skeleton.slots(state)[1]
        model, time_s = skeleton.model, kinematics.time_s
        self._actuators = of_kind(opensim.ScalarActuator, model)
        for actuator in self._actuators:
            actuator.overrideActuation(state, True)
        forces = [each for each in of_kind(opensim.Force, model) if each.appliesForce(state)]
        forces = [each for each in forces if not each.getName().startswith(_RESERVE)]
        watched = [(force, CordWatcher.of(force, skeleton)) for force in forces]
        self._muscles = [cord for _, cord in watched if cord and cord.muscle]
        self._passive = [
            (force, cord)
            for force, cord in watched
            if not (cord and cord.muscle) and not opensim.CoordinateActuator.safeDownCast(force)
        ]
        motors = [opensim.ScalarActuator.safeDownCast(force) for force, cord in watched if not cord]
        motors = [motor for motor in motors if motor]
        self._limits = np.reshape([muscle.limits for muscle in self._muscles], (-1, 3)).T
        self._limits[0] *= _factors(task.muscle_strength, [m.name for m in self._muscles])
        self._given_N, self._driven = None, []
        if given:
            self._given_N = _tensions_N(given, [muscle.name for muscle in self._muscles], time_s)
            self._driven = [
                (motor, _history(given, motor.getName(), time_s))
                for motor in motors
                if not opensim.CoordinateActuator.safeDownCast(motor)
                and given.find(motor.getName()) is not None
            ]
        self._solver = opensim.InverseDynamicsSolver(model)
        self._has_motor = self._moved_by(motors)
        self._constraints = Constraints(skeleton, state)
        self._crossed = np.zeros((len(self._slots), len(self._muscles)), bool)
        self._joint_loads: list[tuple[Floats, Floats, Floats]] = []
        self.others = OtherLoads(skeleton, len(time_s))
        self.motions: list[Any] = []
        self.reactions: list[Any] = []

    def solve(self, instant: int) -> None:
        skeleton, state, slots = self._skeleton, self._state, self._slots
        self._actuate([(motor, history[instant]) for motor, history in self._driven])
        rates = self._kinematics.pose(instant)
        net = self._solver.solve(state, rates).to_numpy()[slots]
        arms = [muscle.moment_arms(state)[slots] for muscle in self._muscles]
        arms_m = np.reshape(arms, (len(arms), len(slots))).T
        if not (np.isfinite(net).all() and np.isfinite(arms_m).all()):
            raise InputError(
                f"OpenSim found no finite loads at {state.getTime():g} s. Check the model for a "
                "joint in gimbal lock, or a muscle point inside its wrapping surface."
            )
        equations = self._constraints.equations(state)[:, slots]
        sharing = Sharing(net, arms_m, equations, skeleton.slides, skeleton.size_m / 10)
        if self._given_N is None:
            forces_N = sharing.least_effort(*self._limits)
        else:
            forces_N = self._given_N[instant]
        reserves = sharing.reserves(forces_N)
        self._crossed |= sharing.crossed
        shortfalls, (strengths_N, lowest, highest) = reserves, self._limits
        notable = self._crossed.any(1) & (np.abs(reserves) > 0.01 * np.abs(net))
        if self._given_N is None and notable.any():
            shortfalls = sharing.reserves(sharing.least_effort(strengths_N, 0 * lowest, highest))
        self._joint_loads.append((net, reserves, shortfalls))
        for muscle, force_N in zip(self._muscles, forces_N.tolist(), strict=True):
            muscle.watch(state, force_N)
        actuators = [*(each.muscle for each in self._muscles), *self._reserves]
        for actuator, force in zip(actuators, [*forces_N, *reserves], strict=True):
            actuator.setOverrideActuation(state, float(force))
        skeleton.model.realizeAcceleration(state)
        self.motions.append(skeleton.motion(state))
        self.reactions.append(skeleton.reactions(state))
        for force, cord in self._passive:
            on_bodies = force_on_bodies(force, skeleton, state)
            if cord:
                cord.watch(state, cord.passive_tension_N(state, on_bodies))
            else:
                self.others.watch(force, on_bodies, state, instant)
        for constraint, on_bodies in self._constraints.on_bodies(state):
            self.others.watch(constraint, on_bodies, state, instant)

    def cords(self) -> tuple[Any, ...]:
        muscles = map(CordWatcher.record, self._muscles, self._limits[0].tolist())
        return (*muscles, *(cord.record(None) for _, cord in self._passive if cord))

    def coordinates(self) -> dict[str, Coordinate]:
        net, reserve, shortfall = np.transpose(self._joint_loads, (1, 2, 0))
        joints = {each.getAbsolutePathString(): n for n, each in self._skeleton.joints.items()}
        return {
            name: Coordinate(
                joints[coordinate.getJoint().getAbsolutePathString()],
                bool(self._skeleton.slides[row]),
                frozenset(self._muscles[each].name for each in np.flatnonzero(self._crossed[row])),
                bool(self._has_motor[row]),
                net[row],
                reserve[row],
                shortfall[row],
            )
            for row, (name, coordinate) in enumerate(self._skeleton.coordinates.items())
        }

    def _actuate(self, forces: list[tuple[Any, float]]) -> None:
        """These, and no other."""
        for actuator, force in [*((each, 0.0) for each in self._actuators), *forces]:
            actuator.setOverrideActuation(self._state, float(force))

    def _moved_by(self, motors: list[Any]) -> Floats:
        """For each coordinate, whether one of the model's own actuators drives it."""
        nets = []
        for drive in (0.0, 1.0):
            self._actuate([(each, drive * np.sqrt(n)) for n, each in enumerate(motors, 2)])
            nets.append(self._solver.solve(self._state, self._kinematics.pose(0)).to_numpy().copy())
        return np.asarray(np.abs(nets[1] - nets[0])[self._slots] > 1e-6)


def _add_reserve(skeleton: Skeleton, number: int, coordinate: str) -> Any:
    reserve = opensim.CoordinateActuator(skeleton.coordinates[coordinate].getName())
    reserve.setName(f"{_RESERVE}{number}")
    skeleton.model.addForce(reserve)
    return reserve


def _add_external(external: ExternalLoads, skeleton: Skeleton, time_s: Floats) -> None:
    external.supply(time_s)
    for force in external.forces:
        with about(force.getName()):
            skeleton.body(force.get_applied_to_body().rpartition("/")[2])
            for frame in (force.get_force_expressed_in_body(), force.get_point_expressed_in_body()):
                if (name := frame.rpartition("/")[2]) != skeleton.model.getGround().getName():
                    skeleton.body(name)
        skeleton.model.addForce(force)


def _steady(load: PointLoad, skeleton: Skeleton, force_N: Floats) -> Any:
    force = opensim.PrescribedForce(
        f"{OWN_LOAD}{load.name.encode().hex()}", skeleton.body(load.body)
    )
    point_m, markers = load.at, skeleton.markers_m(load.body)
    if isinstance(point_m, str):
        if point_m not in markers:
            raise InputError(f"{load.body} has no marker '{point_m}'. {suggest(point_m, markers)}")
        point_m = markers[point_m]
    force.setForceIsInGlobalFrame(True)
    force.setPointIsInGlobalFrame(False)
    force.setForceFunctions(*map(opensim.Constant, force_N.tolist()))
    force.setPointFunctions(*map(opensim.Constant, point_m.tolist()))
    return force


def _factors(strength: float | Mapping[str, float], muscles: list[str]) -> Floats:
    if not isinstance(strength, Mapping):
        return np.full(len(muscles), strength)
    for name in strength.keys() - set(muscles):
        raise InputError(f"muscle_strength: There is no muscle '{name}'. {suggest(name, muscles)}")
    return np.array([strength.get(name, 1.0) for name in muscles])


def _tensions_N(given: Storage, muscles: list[str], time_s: Floats) -> Floats:
    forces_N = np.reshape([_history(given, name, time_s) for name in muscles], (-1, len(time_s)))
    if (least_N := forces_N.min(initial=0)) < -_MOST_PUSH * np.abs(forces_N).max(initial=0):
        raise InputError(
            f"{given.table.source}: {muscles[forces_N.min(1).argmin()]} reaches {least_N:.4g} N, "
            "but a muscle cannot push. Give each tension as a positive force."
        )
    return forces_N.T


def _history(given: Storage, name: str, time_s: Floats) -> Floats:
    column = given.find(name, ("", "|tendon_force", "|actuation", "|tension"))
    if column is None:
        raise given.missing(name, "the force of a muscle of the model")
    return np.asarray(np.interp(time_s, given.time_s, given.values(column)))
