"""Solve K u = f with some directions held, by conjugate gradients with a multigrid."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, starmap

import numpy as np

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats, Ints
from fossilfea.linalg.block_matrix import BlockMatrix, Held
from fossilfea.linalg.borders import Borders
from fossilfea.linalg.conjugate_gradients import TOLERANCE, Convergence, conjugate_gradients
from fossilfea.linalg.factoring import Preconditioner, factor
from fossilfea.linalg.multigrid import multigrid
from fossilfea.linalg.simd import WIDTH
from fossilfea.linalg.vectors import reordered

# Up to this size, extra digits and an exact factorisation both cost little.
_SMALL_DOFS = 60_000
_SMALL_AIM = 1e-12
_MOST_ITERATIONS = 4000
_MOST_ITERATIONS_BEFORE_FACTORING = 400
# Below this, loads side by side would never repay the compiling of their kernels.
_FEWEST_DOFS_TOGETHER = 20_000


@dataclass(frozen=True, eq=False)
class ConstrainedMatrix:
    """A stiffness, with its held directions and what the multigrid needs to know of its mesh."""

    matrix: BlockMatrix
    held: Held
    rigid_modes: Callable[[], Floats]
    """They are as large as six vectors, and are needed only for a moment."""
    edge_ends: Ints
    borders: Borders | None = None
    """By node."""
    parts: Ints | None = None
    """For the multigrid."""

    @cached_property
    def borders_by_row(self) -> Borders | None:
        return self.borders and self.borders.renumbered(self.matrix.numbering.rows)

    def sprung(self) -> BlockMatrix:
        """The matrix to precondition with, which is firm without the borders."""
        if self.borders is None:
            return self.matrix
        diagonal = np.einsum("nii->ni", self.matrix.diagonal)[self.matrix.numbering.rows]
        return self.matrix.plus(self.borders.springs(diagonal))

    def bordered(self, inverse: Preconditioner) -> Preconditioner:
        """From an inverse of `sprung`, one that holds the borders."""
        borders = self.borders_by_row
        return inverse if borders is None else borders.constrained(inverse, len(self.matrix))

    def freed(self, vector: Floats) -> Floats:
        """Take out, in place, all that is held."""
        (rows, free), borders = self.held, self.borders_by_row
        vector[rows] = np.einsum("nij,nj...->ni...", free, vector[rows])
        return vector if borders is None else borders.project(vector)


class MultigridSolver:
    """From forces and a prescribed displacement, the whole displacement. All are by node."""

    def __init__(self, stiffness: ConstrainedMatrix, exact: bool = False) -> None:
        self._matrix, self._held = stiffness.matrix, stiffness.held
        self._stiffness, self._freed = stiffness, stiffness.freed
        self._dofs = 3 * len(self._matrix)
        self._small = self._dofs <= _SMALL_DOFS
        self._cycle = (
            self._exact
            if exact
            else stiffness.bordered(
                multigrid(
                    stiffness.sprung(),
                    stiffness.rigid_modes(),
                    stiffness.edge_ends,
                    self._held,
                    stiffness.parts,
                )
            )
        )

    def __call__(self, forces_N: Floats, prescribed_m: Floats) -> tuple[Floats, Convergence]:
        load = self._load(forces_N, prescribed_m)
        u, (convergence,) = self._iterate(self._cycle, load)
        return self._finished(load, prescribed_m, u, convergence)

    def each(self, loads: Iterable[tuple[Floats, Floats]]) -> Iterator[tuple[Floats, Convergence]]:
        """What a call gives for each of these pairs of arguments, but sooner.

        The multigrid takes WIDTH loads in each pass over its matrix, for the price of about half
        as many. A load that does not converge raises its error when its own answer is due.
        """
        waiting, width = iter(loads), WIDTH if self._dofs >= _FEWEST_DOFS_TOGETHER else 1
        while batch := list(islice(waiting, width)):
            yield from self._together(batch) if len(batch) > WIDTH // 2 else starmap(self, batch)

    def precondition(self, forces_N: Floats) -> Floats:
        """One cycle, or an exact solve if a load has needed that."""
        numbering, inverse = self._matrix.numbering, vars(self).get("_exact", self._cycle)
        return reordered(inverse(reordered(forces_N, numbering.nodes)), numbering.rows)

    def _together(self, loads: list[tuple[Floats, Floats]]) -> Iterator[tuple[Floats, Convergence]]:
        wide = np.zeros((len(self._matrix), 3, WIDTH))
        for lane, load in enumerate(loads):
            wide[..., lane] = self._load(*load)
        u, convergences = self._iterate(self._cycle, wide)
        for lane, (_, prescribed_m) in enumerate(loads):
            yield self._finished(wide[..., lane], prescribed_m, u[..., lane], convergences[lane])

    def _load(self, forces_N: Floats, prescribed_m: Floats) -> Floats:
        nodes = self._matrix.numbering.nodes
        load = np.take(np.asarray(forces_N, dtype=float), nodes, axis=0)
        if prescribed_m.any():
            load -= self._matrix @ self._start(prescribed_m)[nodes]
        return self._freed(load)

    def _finished(
        self, load: Floats, prescribed_m: Floats, u: Floats, convergence: Convergence
    ) -> tuple[Floats, Convergence]:
        if self._small and not convergence.reached:
            u, (convergence,) = self._iterate(self._exact, np.ascontiguousarray(load))
        require_converged(convergence)
        moved = np.take(u, self._matrix.numbering.rows, axis=0)
        return self._start(prescribed_m) + moved, convergence

    def _start(self, prescribed_m: Floats) -> Floats:
        borders = self._stiffness.borders
        return prescribed_m if borders is None else borders.satisfied(prescribed_m)

    @cached_property
    def _exact(self) -> Preconditioner:
        return self._stiffness.bordered(factor(self._stiffness.sprung().held(*self._held).whole()))

    def _iterate(self, inverse: Preconditioner, load: Floats) -> tuple[Floats, list[Convergence]]:
        return conjugate_gradients(
            lambda u: self._freed(self._matrix @ u),
            lambda u: self._freed(self._matrix.magnitudes_times(u)),
            lambda residual: self._freed(inverse(residual)),
            load,
            aim=_SMALL_AIM if self._small else TOLERANCE,
            most_iterations=_MOST_ITERATIONS_BEFORE_FACTORING if self._small else _MOST_ITERATIONS,
        )


def require_converged(convergence: Convergence) -> None:
    if not convergence.reached:
        raise SolveError(
            f"The solve did not converge: after {convergence.iterations} iterations "
            f"{convergence.residual:.1e} of the load is unbalanced. Look for a piece that hangs "
            "by a thread, moduli that differ a millionfold, or a Poisson's ratio above 0.49."
        )
