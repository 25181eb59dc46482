"""What one user's next run of a study may take over from the last, when a load has changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.runtime.memory import memory_share_bytes
from fossilfea.fem.system.backends import Answers, Backend, Loads, Solver
from fossilfea.fem.system.cost import needed_bytes
from fossilfea.fem.system.solver_cache import SolverCache, digest
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.fem.system.terms import Solid
from fossilfea.linalg.conjugate_gradients import Convergence

_MOST_BYTES_FOR_PARTS, _SHARE_FOR_PARTS = 4e8, 0.05
_ROUNDING = 1e-13


class RerunCache(SolverCache):
    """Also the solvers of the verdict's submodels, and the answer to the last lone load.

    A scaled answer differs from a solved one by rounding. So sweeps do without this, since their
    figures must not depend on which process ran what.
    """

    def clear(self) -> None:
        super().clear()
        self._parts: dict[str, tuple[Any, float]] = {}

    def backend(self, system: System, solver: str) -> Backend:
        system.derived.keeper = self.part_solver
        return super().backend(system, solver)

    def _prepared(self, backend: Backend, case: LoadCase) -> Solver:
        solver = super()._prepared(backend, case)
        return replace(solver, each=_Scaling(solver))

    @contextmanager
    def part_solver(self, solid: Solid, held: Floats, make: Callable[[], Any]) -> Iterator[Any]:
        """It is taken out while in use, so that no two threads share one."""
        key, size = digest(*solid.definition, held), needed_bytes(3 * len(held), "multigrid")
        solver = self._parts.pop(key, (None,))[0] or make()
        yield solver
        self._parts[key] = solver, size
        room = min(_MOST_BYTES_FOR_PARTS, _SHARE_FOR_PARTS * memory_share_bytes())
        for other, (_, size) in reversed(list(self._parts.items())):
            if (room := room - size) < 0:
                self._parts.pop(other, None)


class _Scaling:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._last: tuple[tuple[Floats, ...], Floats, Convergence] | None = None

    def __call__(self, loads: Loads) -> Answers:
        first = list(islice(rest := iter(loads), 2))
        if len(first) != 1:
            return self._solver(chain(first, rest))
        if self._last is not None and (factor := _multiple(first[0], self._last[0])):
            return iter([(factor * self._last[1], self._last[2])])
        return self._solved(first[0])

    def _solved(self, load: tuple[Floats, Floats]) -> Answers:
        for moved, how in self._solver([load]):
            self._last = tuple(map(np.array, load)), moved.copy(), how
            yield moved, how


def _multiple(new: tuple[Floats, ...], old: tuple[Floats, ...]) -> float:
    """The factor that turns the old forces and displacements into the new, or zero if none does."""
    pairs = list(zip(new, old, strict=True))
    ours, theirs = next((pair for pair in pairs if pair[1].any()), pairs[0])
    top = np.abs(theirs).argmax()
    factor = float(ours.flat[top] / (theirs.flat[top] or np.inf))
    alike = (np.abs(a - factor * b).max() <= _ROUNDING * np.abs(a).max() for a, b in pairs)
    return factor if all(alike) else 0.0
