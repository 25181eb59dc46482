"""A linear answer, with what is needed to ask how its stress changes the stiffness."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.records import Floats
from fossilfea.base.runtime.threads import shared_out
from fossilfea.fem.system.backends import Backend, Solver
from fossilfea.fem.system.free_unknowns import FreeUnknowns
from fossilfea.fem.system.geometric_stiffness import (
    Arms,
    GeometricStiffness,
    link_arms,
    turning_rods,
)
from fossilfea.fem.system.large_rotation.follower import Follower
from fossilfea.fem.system.large_rotation.turning_pivots import pivot_arms
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.geometry.topology import Block
from fossilfea.linalg.conjugate_gradients import Convergence

_TRIAL_AIM = 1e-6


def stresses_Pa(system: System, displacement_m: Floats) -> list[Floats]:
    """For each of the mesh's chunks, by element, quadrature point and component.

    They are held beside the solver, where memory is shortest, and need no more than seven figures.
    """

    def stress(block: Block, span: slice) -> Floats:
        points = block.kind.quadrature()[0]
        return system.solid.stress_Pa(displacement_m, block, span, points).astype(np.float32)

    return shared_out(stress, system.mesh.chunks())


@dataclass(frozen=True, eq=False)
class Prestress:
    """It holds the assembled stiffness, so no result may keep it."""

    system: System
    case: LoadCase
    moved_m: Floats
    """With a row for each of the DOF map's."""
    backend: Backend
    solver: Solver
    convergence: Convergence | None = field(default=None, kw_only=True)
    """That of `moved_m`, if it was found by such a solver."""

    @cached_property
    def trial(self) -> Convergence:
        """How quickly the solver converges."""
        unknowns = self.unknowns
        return self.convergence or unknowns.iterate(self.stiffness, unknowns.noise(), _TRIAL_AIM)[1]

    @cached_property
    def unknowns(self) -> FreeUnknowns:
        return FreeUnknowns(self.system.linkage, self.case.constraints, self.solver.precondition)

    def stiffness(self, displacement_m: Floats) -> Floats:
        return self.case.with_supports_N(self.backend.forces(displacement_m), displacement_m)

    @property
    def internal_N(self) -> Floats:
        return self.stiffness(self.moved_m)

    @cached_property
    def stresses_Pa(self) -> list[Floats]:
        return stresses_Pa(self.system, self.moved_m)

    @property
    def geometric(self) -> GeometricStiffness:
        return GeometricStiffness(self.system.mesh, self.stresses_Pa)

    def links(self, displacement_m: Floats) -> Floats:
        """The geometric stiffness of all but the solid, times a displacement."""
        rods = (np.reshape(k @ displacement_m.ravel(), (-1, 3)) for k in self._rods)
        turned = (arms(displacement_m) for arms in self._arms)
        return sum((*rods, *turned), np.zeros(displacement_m.shape))

    @cached_property
    def following(self) -> Any:
        """How the forces of follower loads change with displacement, or None if there are none."""
        if not (followers := Follower.each(self.system, self.case).values()):
            return None
        total = sparse.csr_array(sum(each.derivative(0 * self.moved_m) for each in followers))
        total.resize((self.moved_m.size,) * 2)
        return total

    @cached_property
    def _rods(self) -> list[Any]:
        system, rods = self.system, turning_rods(self.system.linkage)
        each: Any = *rods, *system.joints.values(), *system.ligaments.values()
        return [k for term in each if (k := term.geometric_stiffness(self.moved_m)) is not None]

    @cached_property
    def _arms(self) -> list[Arms]:
        if not self.system.linkage.mpc_names and self.case.constraints.borders is None:
            return []
        unbalanced_N = self.internal_N - self.case.forces_N
        linkage = self.system.linkage
        return [*link_arms(linkage, unbalanced_N), *pivot_arms(self.case, linkage, unbalanced_N)]
