"""A system's natural frequencies and their shapes."""

from __future__ import annotations

from fossilfea.fem.results import model_warnings
from fossilfea.fem.results.dynamic.modes import Modes
from fossilfea.fem.system.backends import Backend, MultigridBackend, assembled_backend
from fossilfea.fem.system.system import System
from fossilfea.linalg.eigenproblem import Eigenproblem
from fossilfea.linalg.eigenvalues import lowest_modes
from fossilfea.linalg.sparse_blocks import by_axis


def solve_modes(system: System, count: int) -> Modes:
    """`system` is a moving one."""
    system.properties.require_density()
    warnings = model_warnings.before_solving(system)
    return Modes.of(system, lowest_modes(free_vibration(system), count), warnings)


def free_vibration(system: System, backend: Backend | None = None) -> Eigenproblem:
    """Over the independent unknowns. A `backend` of the system lends its stiffness."""
    case, linkage, mass = system.case, system.linkage, system.mass.matrix
    if not isinstance(backend, MultigridBackend):
        backend = assembled_backend(system)
    assert isinstance(backend, MultigridBackend)
    if linkage.mpc_names:
        of_nodes = linkage.transform[: 3 * system.mesh.node_count]
        mass = of_nodes.T @ (by_axis(mass) @ of_nodes)
    is_free, held = system.relief is not None, int(case.constraints.held.sum())
    held += len(case.constraints.borders.basis) if case.constraints.borders else 0
    count = 3 * system.dof_map.count - held - linkage.massless(case.constraints) - 6 * is_free
    stiffness = backend.constrained(case.constraints, case.terms.values())
    return Eigenproblem(stiffness, mass, count, is_free=is_free)
