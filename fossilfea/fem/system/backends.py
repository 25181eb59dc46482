"""The two solver backends: compiled multigrid, and the scikit-fem reference that checks it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.errors import choose
from fossilfea.base.records import Floats
from fossilfea.base.runtime.memory import release_freed_memory, require_memory
from fossilfea.base.runtime.progress import progress
from fossilfea.fem.model.constraints import Constraints
from fossilfea.fem.system.cost import needed_bytes
from fossilfea.fem.system.linkage import Linkage
from fossilfea.fem.system.system import System
from fossilfea.fem.system.terms import Solid, Term
from fossilfea.linalg.block_matrix import BlockMatrix
from fossilfea.linalg.conjugate_gradients import Convergence, Operator
from fossilfea.linalg.solver import ConstrainedMatrix, MultigridSolver

SOLVERS = ("multigrid", "scikit-fem")

Loads = Iterable[tuple[Floats, Floats]]
Answers = Iterator[tuple[Floats, Convergence]]

_BYTES_FOR_EACH_FILLED_ENTRY = 50


@dataclass(frozen=True, eq=False)
class Solver:
    each: Callable[[Loads], Answers]
    precondition: Operator
    """Nearly the inverse of the independent unknowns' stiffness, and positive definite."""

    def __call__(self, loads: Loads) -> Answers:
        """For each pair of forces and prescribed displacement, the whole displacement."""
        return self.each(loads)


def assembled_backend(system: System, solver: str = "multigrid") -> Backend:
    choose(solver, SOLVERS, "solver")
    job, needed = f"Solving {system.dofs:,} unknowns", needed_bytes(system.dofs, solver)
    release_freed_memory(needed)
    with progress("Assembling"):
        if solver == "multigrid":
            require_memory(needed, job, "Raise element_size.")
            return MultigridBackend(system)
        require_memory(needed, f"{job} with scikit-fem", 'Use solver = "multigrid".')
        return SkfemBackend(system)


class Backend(ABC):
    """A system's tangent at rest, assembled. Vectors have a row for each of the DOF map's."""

    def __init__(self, system: System, matrix: Any = None) -> None:
        self._linkage, self._parts = system.linkage, system.parts
        self._tangents = [term.tangent() for term in system.terms]
        if system.linkage.mpc_names:
            _require_room(system.linkage, self._tangents)
        self.matrix = self._assemble(system.solid) if matrix is None else matrix
        """The solid's alone."""

    def forces(self, displacement_m: Floats) -> Floats:
        """K u, without the terms of any one case."""
        dof_map = self._linkage.dof_map
        forces = dof_map.padded(self._solid_forces(displacement_m[: dof_map.mesh.node_count]))
        return sum(((k @ displacement_m.ravel()).reshape(-1, 3) for k in self._tangents), forces)

    def solver(self, constraints: Constraints, terms: Iterable[Term] = ()) -> Solver:
        """The set-up that all loads share which have these held directions and further terms."""
        independent = self._solver(constraints, terms)
        return replace(independent, each=partial(_solve_linked, self._linkage, independent))

    def _besides(self, terms: Iterable[Term]) -> Any:
        """T'KT of all terms but the solid, or None if there are no others."""
        if not (tangents := [*self._tangents, *(term.tangent() for term in terms)]):
            return None
        total, linkage = sum(tangents[1:], tangents[0]), self._linkage
        return linkage.transform.T @ (total @ linkage.transform) if linkage.mpc_names else total

    @abstractmethod
    def _assemble(self, solid: Solid) -> Any: ...

    @abstractmethod
    def _solid_forces(self, displacement_m: Floats) -> Floats: ...

    @abstractmethod
    def _solver(self, constraints: Constraints, terms: Iterable[Term]) -> Solver:
        """For the independent unknowns."""


class MultigridBackend(Backend):
    matrix: BlockMatrix

    def constrained(self, constraints: Constraints, terms: Iterable[Term]) -> ConstrainedMatrix:
        """The stiffness of the independent unknowns."""
        linkage, matrix, besides = self._linkage, self.matrix, self._besides(terms)
        if linkage.mpc_names or linkage.dof_map.count > len(matrix):
            matrix = BlockMatrix.from_sparse_half(self._half(besides))
        elif besides is not None:
            matrix = matrix.plus(besides)
        dependent, ends = np.unique(linkage.dependent.nodes), linkage.dof_map.edge_ends()

        def modes() -> Floats:
            motions = linkage.dof_map.rigid_modes()
            free = constraints.free[constraints.nodes.searchsorted(dependent)]
            motions[dependent] = free @ motions[dependent]
            return motions

        if len(dependent):
            # A mid-edge node beside a dependent one cannot be interpolated, so it stays a corner.
            kept = np.union1d(dependent, np.flatnonzero(np.isin(ends, dependent).any(1)))
            ends[kept] = kept[:, None]
        held = matrix.numbering.rows[constraints.nodes], constraints.free
        return ConstrainedMatrix(matrix, held, modes, ends, constraints.borders, self._parts)

    def _half(self, besides: Any) -> Any:
        dofs = (3 * self.matrix.numbering.nodes[:, None] + np.arange(3)).ravel()
        transform = self._linkage.transform[dofs].tobsr(blocksize=(3, 3))
        lower, diagonal = self.matrix.triangles()
        half = transform.T @ (lower @ transform + 0.5 * (diagonal @ transform))
        return half if besides is None else half + sparse.bsr_array(besides / 2, blocksize=(3, 3))

    def _assemble(self, solid: Solid) -> BlockMatrix:
        return solid.tangent()

    def _solid_forces(self, displacement_m: Floats) -> Floats:
        return self.matrix.times_by_node(displacement_m)

    def _solver(self, constraints: Constraints, terms: Iterable[Term]) -> Solver:
        solver = MultigridSolver(self.constrained(constraints, terms))
        return Solver(solver.each, solver.precondition)


class SkfemBackend(Backend):
    def _assemble(self, solid: Solid) -> Any:
        return solid.reference_tangent()

    def _solid_forces(self, displacement_m: Floats) -> Floats:
        return np.reshape(self.matrix @ displacement_m.ravel(), (-1, 3))

    def _solver(self, constraints: Constraints, terms: Iterable[Term]) -> Solver:
        from fossilfea.fem.system.skfem_reference import condensed_solver

        matrix, besides = self.matrix, self._besides(terms)
        if self._linkage.mpc_names:
            of_nodes = self._linkage.transform[: matrix.shape[0]]
            matrix = of_nodes.T @ matrix @ of_nodes
        matrix = matrix if besides is None else matrix + besides
        solve = condensed_solver(matrix, constraints)
        return Solver(partial(starmap, solve), lambda forces: solve(forces, 0 * forces)[0])


def _solve_linked(linkage: Linkage, independent: Solver, loads: Loads) -> Answers:
    answers = independent((linkage.gathered(forces), prescribed) for forces, prescribed in loads)
    return ((linkage.spread(moved), convergence) for moved, convergence in answers)


def _require_room(linkage: Linkage, tangents: list[Any]) -> None:
    """Stiffness at a node that follows many others couples each of them to every other."""
    stiff = np.repeat(linkage.dof_map.on_solid, 3)
    for tangent in tangents:
        stiff |= tangent.diagonal() > 0
    followed = np.diff(linkage.transform.indptr)[stiff].astype(float)
    require_memory(
        _BYTES_FOR_EACH_FILLED_ENTRY * np.square(followed[followed > 6]).sum() / 3,
        "Joining rods or elements to a node that follows so many others",
        "List fewer nodes in that spreading link (RBE3), or make it rigid (RBE2).",
    )
