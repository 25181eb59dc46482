"""The best periodic step near a guess, by direct collocation and IPOPT.

Collocation asks for no stability, so it finds running as readily as walking, and it takes stress as
a constraint. Every instant obeys the same equations, so they are differentiated once, and the
derivatives of the whole problem are put together from those.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import casadi as ca
import numpy as np
import scipy.sparse as sparse

from fossilfea.base.records import Floats
from fossilfea.gait.animal.model import Animal
from fossilfea.gait.planning.equations import LEAST_EXCITATION, MOST_EXCITATION, instant
from fossilfea.gait.planning.unknowns import Step, layout_of, phases, resample

# The slopes of an interval's parabola at its two points, from its start and those points.
_SLOPES = ((-2.0, 1.5, 0.5), (2.0, -4.5, 2.5))
_WEIGHTS = (0.75, 0.25)
_SLIDING = 10.0  # the cost of a foot that slides under load
_CLEAR_OF_STOPS_RAD = math.radians(2)


@dataclass(frozen=True)
class Stage:
    """How finely a problem is posed. Coarse, soft ones converge from further away."""

    intervals: int
    rounding: float  # the depth over which contact sets in, in hip heights
    slip_factor: float
    effort_weight: float
    barrier: float  # IPOPT's first; the larger, the further it roams from the guess
    iterations: int
    most_force: float = 10.0  # on a foot, in body weights
    gentleness: float = 0.0  # the cost of landing fast, whose blow falls between the instants


class Collocation:
    """Solves one animal's problems. `violation` is how far the last plan broke its conditions."""

    violation = 0.0

    def __init__(self, animal: Animal) -> None:
        self.animal, self.layout = animal, layout_of(animal)
        self.time_s = animal.hip_height_m / animal.froude_speed_m_s
        scale, size = self.layout.scale, len(self.layout.scale)
        # The scaled unknowns, their slopes over a step, and the step's scaled duration.
        local = ca.SX.sym("local", 2 * size + 1)
        settings = ca.SX.sym("settings", 6)
        rounding, slip_factor, effort_weight, haste, most_force, gentleness = ca.vertsplit(settings)
        values, rates = ca.SX.sym("values", size), ca.SX.sym("rates", size)
        now = instant(animal, self.layout, values, rates, rounding, slip_factor)
        speed = values[self.layout.speed][0] / animal.froude_speed_m_s
        cost = effort_weight * now.effort - haste * speed
        cost += _SLIDING * now.scuffing[0] + gentleness * now.scuffing[1]
        upward = [ca.sum1(values[foot][1::2]) / animal.weight_N for foot in self.layout.contacts]
        positive = ca.vertcat(now.positive, most_force - ca.vertcat(*upward))
        cost, conditions = ca.substitute(
            [cost, ca.vertcat(now.zero, positive)],
            [values, rates],
            [local[:size] * scale, local[size:-1] * scale / (local[-1] * self.time_s)],
        )
        self.most = np.repeat([0, np.inf], [now.zero.numel(), positive.numel()])
        weight, multipliers = ca.SX.sym("weight"), ca.SX.sym("multipliers", conditions.numel())
        hessian, _ = ca.hessian(weight * cost + ca.dot(multipliers, conditions), local)
        given, options = [local, settings], {"cse": True}
        self.cost = ca.Function("cost", given, [cost], options)
        self.conditions = ca.Function("conditions", given, [conditions], options)
        self.jacobian = ca.Function("jacobian", given, [ca.jacobian(conditions, local)], options)
        self.hessian = ca.Function("hessian", [*given, weight, multipliers], [hessian], options)

    def solve(
        self, guess: Step, stage: Stage, limits_Pa: Floats, speed_m_s: float | None = None
    ) -> Step:
        """The fastest step within each bone's limit, or else the easiest at `speed_m_s`.

        It is returned whether or not IPOPT converged: the engine is the judge of it.
        """
        layout, animal = self.layout, self.animal
        start = resample(guess.values, layout.mirror, phases(stage.intervals)) / layout.scale
        lower, upper = (np.tile(b / layout.scale, len(start)) for b in self._bounds(limits_Pa))
        solver, aim = self._solver(stage), speed_m_s and speed_m_s / animal.froude_speed_m_s
        result = solver(
            x0=np.append(start, guess.duration_s / self.time_s),
            p=[
                stage.rounding * animal.hip_height_m,
                stage.slip_factor,
                stage.effort_weight,
                speed_m_s is None,
                stage.most_force,
                stage.gentleness,
            ],
            lbx=np.append(lower, 0.4),
            ubx=np.append(upper, 3.0),
            lbg=np.append(np.zeros(len(start) * len(self.most)), aim or 0),
            ubg=np.append(np.tile(self.most, len(start)), aim or np.inf),
        )
        if solver.stats()["return_status"] == "NonIpopt_Exception_Thrown":
            raise KeyboardInterrupt  # CasADi swallows it, and would hand back half a search
        found = result["x"].full().ravel()
        # IPOPT records no iterations if it cannot even evaluate the start.
        self.violation = solver.stats().get("iterations", {"inf_pr": [math.inf]})["inf_pr"][-1]
        return Step(found[:-1].reshape(start.shape) * layout.scale, found[-1] * self.time_s)

    def _bounds(self, limits_Pa: Floats) -> tuple[Floats, Floats]:
        layout, animal = self.layout, self.animal
        lower, upper = np.full((2, len(layout.scale)), np.inf) * [[-1], [1]]
        ranges = [animal.pitch_rad, *2 * [part.range_rad for part in animal.leg]]
        angles = np.add(ranges, [_CLEAR_OF_STOPS_RAD, -_CLEAR_OF_STOPS_RAD])
        heights = np.array([0.6, 1.4]) * animal.hip_height_m
        lower[layout.pose], upper[layout.pose] = np.vstack([heights, angles]).T
        for muscles, active, stresses in zip(
            layout.muscles, layout.activations, layout.stresses, strict=True
        ):
            lower[muscles], lower[active], upper[active] = 0, LEAST_EXCITATION, MOST_EXCITATION
            lower[stresses], upper[stresses] = -np.repeat(limits_Pa, 2), np.repeat(limits_Pa, 2)
        return lower, upper

    def _solver(self, stage: Stage) -> Any:
        count, spread = 2 * stage.intervals, self._spread(stage.intervals)
        unknowns, settings = ca.MX.sym("unknowns", spread.size2()), ca.MX.sym("settings", 6)
        given = [ca.reshape(spread @ unknowns, -1, count), settings]
        # IPOPT's barrier pushes on every instant, so the cost must grow with their number too.
        weights = 10 * ca.DM(np.tile(_WEIGHTS, stage.intervals))
        cost = self.cost.map(count)(*given) @ weights
        conditions = ca.vec(self.conditions.map(count)(*given))
        # The last condition is on the mean speed. It is linear, so has no part in the Hessian.
        forward = np.eye(1, len(self.layout.scale), self.layout.speed.start)
        mean = ca.sparsify(ca.DM(np.append(np.kron(weights.full().T, forward), 0))).T
        mean /= ca.sum1(weights)
        conditions = ca.vertcat(conditions, mean @ unknowns)
        factor, multipliers = ca.MX.sym("factor"), ca.MX.sym("multipliers", conditions.numel())
        jacobians = self.jacobian.map(count)(*given)
        hessians = self.hessian.map(count)(
            *given, factor * weights.T, ca.reshape(multipliers[:-1], -1, count)
        )
        jacobian, hessian = (
            ca.diagcat(*ca.horzsplit_n(blocks, count)) @ spread for blocks in (jacobians, hessians)
        )
        options: Any = {
            "jac_g": ca.Function(
                "jac_g", [unknowns, settings], [conditions, ca.vertcat(jacobian, mean)]
            ),
            "hess_lag": ca.Function(
                "hess_lag", [unknowns, settings, factor, multipliers], [ca.triu(spread.T @ hessian)]
            ),
            "print_time": False,
            "calc_lam_p": False,
            "no_nlp_grad": True,
            "show_eval_warnings": False,
            "ipopt": {
                "print_level": 0,
                "sb": "yes",
                "max_iter": stage.iterations,
                "mu_init": stage.barrier,
                "bound_push": min(stage.barrier, 1e-2),
                "bound_frac": min(stage.barrier, 1e-2),
                "nlp_scaling_method": "none",
                "tol": 1e-3,
                "constr_viol_tol": 1e-3,
                "compl_inf_tol": 1e-3,
                # The problem is scaled already. These settings halve the time of an iteration.
                "mumps_permuting_scaling": 0,
                "mumps_scaling": 0,
                "mumps_pivot_order": 5,
                "mumps_pivtol": 1e-8,
                "mumps_mem_percent": 100,
                "fast_step_computation": "yes",
            },
        }
        problem: Any = {"x": unknowns, "p": settings, "f": cost, "g": conditions}
        return ca.nlpsol("step", "ipopt", problem, options)

    def _spread(self, intervals: int) -> Any:
        """The matrix that takes all the unknowns to each instant's own."""
        size, count = len(self.layout.scale), 2 * intervals
        same = sparse.eye_array(size, format="csr")
        rows = []
        for point in range(count):
            first = point - point % 2
            slopes = intervals * np.array(_SLOPES[point % 2])
            own, slope = (np.zeros((1, count)) for _ in range(2))
            own[0, point], slope[0, first : first + 2] = 1, slopes[1:]
            before = sparse.eye_array(1, count, k=(first - 1) % count)
            start = sparse.kron(before, slopes[0] * (same if first else same[self.layout.mirror]))
            change = sparse.kron(sparse.csr_array(slope), same) + start
            both = sparse.vstack([sparse.kron(sparse.csr_array(own), same), change])
            rows.append(sparse.block_diag([both, [[1.0]]]))
        matrix = sparse.csc_matrix(sparse.vstack(rows))
        matrix.eliminate_zeros()
        return ca.DM(matrix)
