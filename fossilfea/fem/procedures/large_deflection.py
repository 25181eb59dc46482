"""The path of stable equilibrium as a case's loads grow, by Newton's method in load steps.

A step is taken again, shorter, if it meets a stiffness below zero or ends far from where it was
aimed. So the path never leaps over a snap-through, and ends at the load where stability does.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.runtime.progress import progress
from fossilfea.fem.procedures.equilibrium_state import Equations, State
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.statistics import near_peak
from fossilfea.fem.system.free_unknowns import FreeUnknowns, Stalled
from fossilfea.fem.system.large_rotation.turning_pivots import back_to_pivots_m
from fossilfea.fem.system.recovery import displacement_gradients
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.linalg.conjugate_gradients import Convergence, Operator

_MOST_TURN = 0.4
"""In radians, in one step, leaving out the few elements that turn most."""
_MOST_CORRECTION, _MOST_RATE_CHANGE = 0.6, 3.5
_SHORTEST_STEP = 5e-4
# A step takes this share of what is left to the buckling load, until that is near.
_OF_ROOM, _NEAR = 0.33, 0.01
_MOST_STEPS, _MOST_ITERATIONS = 100, 20
# The last correction, in the energy norm. Newton's method leaves about its square.
_ON_THE_WAY, _AT_THE_END = 3e-3, 2e-5
_AIM, _ROUGH_ITERATIONS = 1e-3, 2
# A new preconditioner is made once a hundredth of the elements have turned this far from the last,
# or any one has turned further, as a flake of bone does: even that can double the iterations.
_STALE, _STALE_ANYWHERE = 0.03, 0.1
_MOST_DOFS_TO_FACTOR_FIRST, _MOST_DOFS_TO_FACTOR = 8_000, 60_000
_MOST_ITERATIONS_BEFORE_FACTORING = 300


@dataclass(frozen=True, eq=False)
class Station:
    """A stable equilibrium. Vectors have a row for each of the DOF map's."""

    load_factor: float
    displacement_m: Floats
    rate_m: Floats
    """How the independent unknowns change with the load factor."""
    softest: Floats
    """The answer to random forces, in which a mode that is about to give way swamps the rest."""
    convergence: Convergence


class LoadPath:
    """It keeps the states that it has passed through, and nothing that is assembled."""

    def __init__(self, system: System, case: LoadCase, linear_m: Floats, buckling: float) -> None:
        """`buckling` is the load factor at which linear theory has it, or infinity."""
        self._buckling, self._is_factored = buckling, system.dofs <= _MOST_DOFS_TO_FACTOR_FIRST
        self._equations = Equations.of(system, case)
        self.system, own = self._equations.system, system.linkage.own
        rate = linear_m - np.reshape(own.T @ (own @ linear_m.ravel()), (-1, 3))
        self._stations = [Station(0.0, 0 * rate, rate, rate, Convergence(0, 0.0, 0.0))]
        self.end: Station | None = None
        """The last state, once a greater load has been tried in vain."""
        self.is_unstable = False
        """Whether it ended because stability did, and not because the steps ran out."""

    def at(self, load_factor: float, *, exactly: bool = False) -> CaseResult | None:
        """None if the path ends sooner. Unless it is solved `exactly`, it has about five digits."""
        if self.end is not None and load_factor > self.end.load_factor:
            return None
        with progress("Solving for large deflection") as done, np.errstate(all="ignore"):
            if (station := self._followed(load_factor, exactly, done)) is None:
                return None
        state = State(self._equations, load_factor, station.displacement_m)
        return state.result(station.convergence)

    def _followed(
        self, load_factor: float, exactly: bool, done: Callable[[float], object]
    ) -> Station | None:
        below = (station for station in self._stations if station.load_factor <= load_factor)
        station = max(below, key=lambda station: station.load_factor)
        newton, step, growth = _Newton(self._equations, self._is_factored), np.inf, 2.0
        for _ in range(_MOST_STEPS):
            if not (left := load_factor - station.load_factor):
                return station
            step = min(step, _MOST_TURN / (self._turning(station) or 1e-300))
            if (room := self._buckling - station.load_factor) > _NEAR * self._buckling:
                step = min(step, _OF_ROOM * room)
            step = left if left < 1.2 * step else min(step, left / 2)
            target = load_factor if step == left else station.load_factor + step
            try:
                tolerance = _AT_THE_END if exactly and step == left else _ON_THE_WAY
                is_passed = any(each.load_factor > target for each in self._stations)
                reached = newton.step(station, target, tolerance, is_passed)
            except Stalled:
                if self._is_factored or self.system.dofs > _MOST_DOFS_TO_FACTOR:
                    break
                self._is_factored, newton = True, _Newton(self._equations, True)
                continue
            if reached is not None:
                self._stations.append(station := reached)
                step, growth = step * growth, 2.0
                done(station.load_factor / load_factor)
            elif step > _SHORTEST_STEP * station.load_factor:
                step, growth = step / 2.5, 1.2
            else:
                self.is_unstable = all(s.load_factor <= station.load_factor for s in self._stations)
                break
        self.end = station
        return None

    def _turning(self, station: Station) -> float:
        mesh, turns = self._equations.system.mesh, []
        rate = self._equations.system.linkage.spread(station.rate_m)
        for block, span in mesh.chunks():
            slopes = displacement_gradients(mesh, block, span, rate, block.kind.centre)
            turns.append(np.sqrt(np.square(slopes).sum((1, 2, 3)) / 2))
        return near_peak(np.concatenate(turns), mesh.volumes_m3, 1.0)


class _Newton:
    def __init__(self, equations: Equations, is_factored: bool) -> None:
        self._equations, self._is_factored = equations, is_factored
        self._prepared: tuple[State, Operator] | None = None

    def step(
        self, start: Station, load_factor: float, tolerance: float, is_passed: bool
    ) -> Station | None:
        """A load that the path `is_passed` already needs no test of stability."""
        equations = self._equations
        before = State(equations, start.load_factor, start.displacement_m)
        predicted = (load_factor - start.load_factor) * start.rate_m
        aimed = equations.stepped(start.displacement_m, predicted)
        state, last = State(equations, load_factor, aimed), np.inf
        leeway = _MOST_CORRECTION * np.linalg.norm(predicted) + _ON_THE_WAY * np.linalg.norm(aimed)
        for iteration in range(1, _MOST_ITERATIONS + 1):
            if not np.isfinite(state.unbalanced_N).all():
                return None
            unknowns, tangent = self._unknowns(state), state.tangent(before)
            back = back_to_pivots_m(equations.case, state.case)
            correction = _solved(unknowns, tangent, -state.unbalanced_N, back)
            if is_rough := correction is None and iteration <= _ROUGH_ITERATIONS:
                # Far from equilibrium, a stiffness below zero may be the step's own doing.
                tangent = state.tangent(None)
                correction = _solved(unknowns, tangent, -state.unbalanced_N, back)
            if correction is None:
                return None
            work = ((whole := state.linkage.spread(correction)) * tangent(whole)).sum()
            left = float(np.sqrt(abs(work) / self._scale_J(state)))
            moved = equations.stepped(state.displacement_m, correction)
            if np.linalg.norm(moved - aimed) > leeway or (iteration > 4 and left > last):
                return None
            before, state, last = state, State(equations, load_factor, moved), left
            if left <= tolerance and not is_rough:
                how = Convergence(iteration, left, tolerance)
                station = self._station(start, state, unknowns, tangent, how)
                return (
                    station if is_passed or not station else _if_stable(station, unknowns, tangent)
                )
            del unknowns, tangent  # one of each in memory at a time
        return None

    def _station(
        self,
        start: Station,
        state: State,
        unknowns: FreeUnknowns,
        tangent: Operator,
        how: Convergence,
    ) -> Station | None:
        """None if it is found unstable, or so unlike the start that it may be on another path."""
        held = unknowns.constraints
        prescribed = held.displacement_m
        prescribed = prescribed if held.borders is None else held.borders.satisfied(prescribed)
        if (rate := _solved(unknowns, tangent, state.case.forces_N, prescribed)) is None:
            return None
        change = np.linalg.norm(rate) / np.linalg.norm(start.rate_m)
        if not 1 / _MOST_RATE_CHANGE < change < _MOST_RATE_CHANGE:
            return None
        return Station(state.load_factor, state.displacement_m, rate, start.softest, how)

    def _unknowns(self, state: State) -> FreeUnknowns:
        if self._prepared is None or _is_stale(self._prepared[0], state):
            self._prepared = None  # one in memory at a time
            self._prepared = state, state.preconditioner(self._is_factored)
        unknowns = FreeUnknowns(state.linkage, state.case.constraints, self._prepared[1])
        if self._is_factored or self._equations.system.dofs > _MOST_DOFS_TO_FACTOR:
            return unknowns
        return replace(unknowns, most_iterations=_MOST_ITERATIONS_BEFORE_FACTORING)

    def _scale_J(self, state: State) -> float:
        """Twice the energy, but no less than rounding leaves in a body that only turns."""
        case, system, moved = self._equations.case, self._equations.system, state.displacement_m
        in_beds = (case.with_supports_N(0 * moved, moved) * moved).sum()
        floor = 1e-16 * system.properties.youngs_modulus_Pa @ system.mesh.volumes_m3
        return float(2 * state.internal[1] + in_beds + floor)


def _if_stable(station: Station, unknowns: FreeUnknowns, tangent: Operator) -> Station | None:
    """Conjugate gradients cannot get rid of a share of an unstable mode without meeting it."""
    noise = unknowns.noise()
    if (softest := unknowns.solve(tangent, noise, 0.01 / np.sqrt(noise.size))) is None:
        return None
    return replace(station, softest=unknowns.linkage.spread(softest))


def _solved(
    unknowns: FreeUnknowns, tangent: Operator, forces_N: Floats, prescribed_m: Floats
) -> Floats | None:
    left_N = forces_N - tangent(unknowns.linkage.spread(prescribed_m))
    answer = unknowns.solve(tangent, left_N, _AIM)
    return None if answer is None else answer + prescribed_m


def _is_stale(prepared: State, now: State) -> bool:
    turns = np.abs(prepared.rotations - now.rotations).max((1, 2))
    return bool(np.percentile(turns, 99) > _STALE or turns.max() > _STALE_ANYWHERE)
