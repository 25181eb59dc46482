"""Keep a stiffness and its solvers from one model to the next, for when only the loads change."""

from __future__ import annotations

import hashlib
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.fem.system.backends import Backend, Solver, assembled_backend
from fossilfea.fem.system.system import LoadCase, System


class SolverCache:
    """The last system's. Each is known by the content of all that it was made from."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._key = ""
        self._backend: Backend | None = None
        self._solvers: dict[str, Solver] = {}

    def backend(self, system: System, solver: str) -> Backend:
        """What this system cannot use is dropped before anything new is made."""
        terms = (term.definition for term in (system.solid, *system.terms))
        if (key := digest(solver, *system.linkage.definition, *chain(*terms))) != self._key:
            self.clear()
        wanted = {_supports_key(case) for case in system.cases.values()}
        self._solvers = {each: kept for each, kept in self._solvers.items() if each in wanted}
        self._backend, self._key = self._backend or assembled_backend(system, solver), key
        return self._backend

    def solver(self, backend: Backend, case: LoadCase) -> Solver:
        if (key := _supports_key(case)) not in self._solvers:
            self._solvers[key] = self._prepared(backend, case)
        return self._solvers[key]

    def _prepared(self, backend: Backend, case: LoadCase) -> Solver:
        return backend.solver(case.constraints, case.terms.values())


def _supports_key(case: LoadCase) -> str:
    """A prescribed displacement is a load, and is no part of it."""
    held, terms = case.constraints, (term.definition for term in case.terms.values())
    borders = () if held.borders is None else (held.borders.nodes, held.borders.rows)
    return digest(held.nodes, held.axes, held.held, *borders, *chain(*terms))


def digest(*parts: Any) -> str:
    """A key for the content of arrays and plain values."""
    total = hashlib.sha256()
    for part in parts:
        if sparse.issparse(part):
            entries = part.tocoo()
            part = digest(part.shape, entries.row, entries.col, entries.data)
        if isinstance(part, np.ndarray):
            total.update(np.ascontiguousarray(part).data)
            part = part.dtype.str, part.shape
        total.update(repr(part).encode())
    return total.hexdigest()
