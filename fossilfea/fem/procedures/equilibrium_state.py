"""A case's equations at one displacement and load factor, in large deflection."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats, evolve
from fossilfea.fem.joints.connection import TurningTerm
from fossilfea.fem.model.links import MultiPointConstraint
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.system.assembly import sparsity
from fossilfea.fem.system.backends import MultigridBackend
from fossilfea.fem.system.geometric_stiffness import TurningRods, link_arms, turning_rods
from fossilfea.fem.system.large_rotation.corotational import CorotationalSolid, Deformation
from fossilfea.fem.system.large_rotation.follower import Cord, Follower
from fossilfea.fem.system.large_rotation.turning_pivots import pivot_arms, with_pivots_moved
from fossilfea.fem.system.linkage import Linkage
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.fem.system.terms import Springs
from fossilfea.linalg.block_matrix import BlockMatrix
from fossilfea.linalg.conjugate_gradients import Convergence, Operator
from fossilfea.linalg.numbering import Numbering
from fossilfea.linalg.pattern import Pattern
from fossilfea.linalg.solver import MultigridSolver

_MOST_LINK_ITERATIONS, _LINKS_SETTLED = 20, 1e-10


@dataclass(frozen=True, eq=False)
class Equations:
    """What does not change along the path."""

    system: System
    case: LoadCase
    solid: CorotationalSolid
    rods: list[TurningRods]
    followers: dict[str, Follower | Cord]
    joined: list[TurningTerm]
    """The terms of joints."""

    @classmethod
    def of(cls, system: System, case: LoadCase) -> Equations:
        """Whatever has no form for large rotations is refused here."""
        rods, law = turning_rods(system.linkage), system.solid.law
        joints = {n: large for n, j in system.joints.items() if (large := j.in_large_deflection())}
        for name in (*system.joints.keys() - joints, *system.ligaments):
            raise InputError(
                f"Large deflection is not solved with '{name}'. Set deflection = \"small\"."
            )
        terms = [term for each in joints.values() for term in each.terms]
        joined = [term for term in terms if isinstance(term, TurningTerm)]
        system = replace(system, joints=joints)
        if len(rods) + len(joined) < len(system.terms):
            raise InputError(
                "Large deflection is solved for solids, with supports, links, rods and "
                'joints alone. Set deflection = "small".'
            )
        solid = CorotationalSolid(system.mesh, law)
        followers = Follower.each(system, case)
        return cls(replace(system, solid=solid), case, solid, rods, followers, joined)

    @cached_property
    def sparsity(self) -> tuple[Numbering, Pattern]:
        return sparsity(self.system.mesh)

    def linkage(self, displacement_m: Floats) -> Linkage:
        """For small motions from there."""
        linkage = self.system.linkage
        mesh = self.system.mesh
        mesh = evolve(mesh, points_m=mesh.points_m + displacement_m[: mesh.node_count])
        dof_map = replace(linkage.dof_map, mesh=mesh)
        rows = [k.follows(dof_map) for k in linkage.links if isinstance(k, MultiPointConstraint)]
        follows = sparse.vstack(rows, format="csr") if rows else linkage.follows
        return replace(linkage, dof_map=dof_map, follows=follows)

    def stepped(self, displacement_m: Floats, independent_m: Floats) -> Floats:
        """Links take the step as they lie halfway through it, which keeps their arms' lengths."""
        step = independent_m
        for _ in range(_MOST_LINK_ITERATIONS if self.system.linkage.mpc_names else 0):
            last, step = step, self.linkage(displacement_m + step / 2).spread(independent_m)
            if np.abs(step - last).max() <= _LINKS_SETTLED * self.system.dof_map.lever_m:
                break
        return displacement_m + step


@dataclass(frozen=True, eq=False)
class State:
    """It need not be in equilibrium. Vectors have a row for each of the DOF map's."""

    equations: Equations
    load_factor: float
    displacement_m: Floats

    @cached_property
    def deformation(self) -> Deformation:
        return self.equations.solid.deformation(self.displacement_m)

    @cached_property
    def rotations(self) -> Floats:
        return self.equations.solid.rotations(self.displacement_m)

    @cached_property
    def linkage(self) -> Linkage:
        return self.equations.linkage(self.displacement_m)

    @cached_property
    def internal(self) -> tuple[Floats, float]:
        """The force of all but the supports' terms, and their strain energy."""
        moved = self.displacement_m
        forces_N, energy_J = self.equations.solid.force_and_energy(self.deformation)
        for term in (*self.equations.rods, *self.equations.joined):
            forces_N = forces_N + term.internal_force_N(moved)
            energy_J += term.energy_J(moved)
        return forces_N, energy_J

    @cached_property
    def case(self) -> LoadCase:
        """At a load factor of one, with its pressures and its pins as they now lie."""
        case = with_pivots_moved(self.equations.case, self.linkage, self.displacement_m)
        turned = {
            name: replace(case.loads[name], forces_N=follower.forces_N(self.displacement_m))
            for name, follower in self.equations.followers.items()
        }
        return replace(case, loads={**case.loads, **turned})

    @cached_property
    def unbalanced_N(self) -> Floats:
        internal_N = self.equations.case.with_supports_N(self.internal[0], self.displacement_m)
        return internal_N - self.load_factor * self.case.forces_N

    def tangent(self, before: State | None) -> Operator:
        """With the stress that a linear step from `before` would give, or with none."""
        equations, moved, count = self.equations, self.displacement_m, self.displacement_m.size
        solid = self._solid_tangent(before)
        others: list[Any] = [
            t.tangent(moved)
            for t in (*equations.rods, *equations.joined, *equations.case.terms.values())
        ]
        for follower in equations.followers.values():
            others.append(sparse.csr_array(-self.load_factor * follower.derivative(moved)))
            others[-1].resize((count, count))
        rest = [sparse.csr_array(other + other.T) / 2 for other in others]
        forces, dof_map = (self.linkage, self.unbalanced_N), equations.system.dof_map
        arms = [*link_arms(*forces), *pivot_arms(self.case, *forces)]

        def times(step: Floats) -> Floats:
            forces = dof_map.padded(solid.times_by_node(step[: len(solid)]))
            forces = sum((np.reshape(each @ step.ravel(), (-1, 3)) for each in rest), forces)
            return sum((each(step) for each in arms), forces)

        return times

    def preconditioner(self, exact: bool) -> Operator:
        """For the linear stiffness turned with the body, which stays positive definite."""
        equations, linkage = self.equations, self.linkage
        firm = (t.firm_tangent(self.displacement_m) for t in (*equations.rods, *equations.joined))
        system = replace(
            equations.system, linkage=linkage, terms=tuple(Springs(k, None) for k in firm)
        )
        turned = self._solid_tangent(None)
        held = self.case.constraints, self.case.terms.values()
        return MultigridSolver(
            MultigridBackend(system, turned).constrained(*held), exact
        ).precondition

    def result(self, how: Convergence) -> CaseResult:
        equations, (forces_N, energy_J) = self.equations, self.internal
        # Reactions are found on the body as it now lies, and all else on the mesh at rest.
        moved = replace(equations.system, mesh=self.linkage.dof_map.mesh, linkage=self.linkage)
        case = self.case.scaled(self.load_factor)
        result = CaseResult.of(moved, case, self.displacement_m, forces_N, how)
        case = replace(equations.case.scaled(self.load_factor), loads=case.loads)
        system = equations.system
        if system.properties.axes is not None:  # a verdict needs the grain as it now lies
            turned = system.properties.turned(self.rotations, system.mesh.centroids_m)
            system = replace(system, properties=turned)
        return replace(result, system=system, conditions=case, strain_energy_J=energy_J)

    def _solid_tangent(self, before: State | None) -> BlockMatrix:
        earlier, equations = None if before is None else before.deformation, self.equations
        return equations.solid.tangent_between(earlier, self.deformation, *equations.sparsity)
