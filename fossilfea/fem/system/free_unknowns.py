"""Equations given as operators, over the motions that a case's supports and the links allow."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats
from fossilfea.fem.model.constraints import Constraints
from fossilfea.fem.system.linkage import Linkage
from fossilfea.linalg.conjugate_gradients import Convergence, Operator, conjugate_gradients


class Stalled(SolveError):
    """The iterations ran out, which says nothing of stability."""


@dataclass(frozen=True, eq=False)
class FreeUnknowns:
    """Vectors have a row for each of the DOF map's, and nothing in a held or dependent one."""

    linkage: Linkage
    constraints: Constraints
    inverse: Operator
    """Nearly that of the stiffness, and positive definite."""
    most_iterations: int = 1500

    def gathered(self, forces_N: Floats) -> Floats:
        return self.constraints.freed(self.linkage.gathered(forces_N))

    def reduced(self, operator: Operator) -> Operator:
        """T'AT."""
        return lambda independent: self.gathered(operator(self.linkage.spread(independent)))

    def precondition(self, forces_N: Floats) -> Floats:
        return self.constraints.freed(self.inverse(forces_N))

    def noise(self) -> Floats:
        """Forces with a share in every mode, whatever the body's symmetry."""
        count = self.linkage.dof_map.count
        return self.constraints.freed(np.random.default_rng(0).standard_normal((count, 3)))

    def solve(self, stiffness: Operator, forces_N: Floats, aim: float) -> Floats | None:
        """The independent unknowns, or None if some motion meets a stiffness below zero."""
        answer, convergence = self.iterate(stiffness, forces_N, aim)
        if convergence.residual <= max(aim, min(convergence.allowed, 0.1)):
            return answer
        if convergence.iterations == self.most_iterations:
            raise Stalled(
                "The test for large deflection did not converge. Look for a piece that hangs by a "
                'thread, or set deflection = "small".'
            )
        return None

    def iterate(
        self, stiffness: Operator, forces_N: Floats, aim: float
    ) -> tuple[Floats, Convergence]:
        load, ratio = self.gathered(np.array(forces_N)), 0.0
        reduced = self.reduced(stiffness)
        if size := np.linalg.norm(noise := self.noise()):
            ratio = float(np.linalg.norm(reduced(noise)) / size)
        del noise
        answer, (convergence,) = conjugate_gradients(
            reduced,
            lambda u: 3 * ratio * u,  # about |K| |u|, from which rounding is judged
            self.precondition,
            load,
            aim=aim,
            most_iterations=self.most_iterations,
        )
        return answer, convergence
