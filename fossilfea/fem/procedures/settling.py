"""Refine a mesh whose size was left to the program, until its strain energy has settled."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Literal

import numpy as np

from fossilfea.base.errors import FossilFEAWarning, warn_all
from fossilfea.base.records import Floats, evolve
from fossilfea.base.runtime.memory import memory_limit_bytes, require_memory
from fossilfea.base.runtime.progress import progress
from fossilfea.fem.procedures.stability import Deflection
from fossilfea.fem.procedures.static import solve_static
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.energy_error import TOLERANCE_PERCENT, Settling, energy_errors
from fossilfea.fem.results.solution import Solution
from fossilfea.fem.system.cost import needed_bytes
from fossilfea.fem.system.solver_cache import SolverCache
from fossilfea.fem.system.system import System
from fossilfea.geometry.cells import TETRA
from fossilfea.geometry.mesh import Mesh
from fossilfea.meshing.subdivision import subdivided

MAX_ELEMENTS = 400_000
_MOST_ROUNDS = 8
# Each round aims below the tolerance, so that one is mostly enough.
_AIM = 0.6
_MOST_PARTS = 64
# To stay conforming, the mesh gains about this many elements for each that was asked for.
_SPREAD = 2.5
_WORTH_SOLVING = 1.1


def may_settle(mesh: Mesh) -> bool:
    chosen_by_us = mesh.record.get("element_size_from") == "default"
    return chosen_by_us and mesh.only_type is TETRA and not mesh.node_sets


def settle(
    mesh: Mesh,
    system: System,
    system_on: Callable[[Mesh], System],
    solver: str,
    cache: SolverCache | None,
    deflection: Deflection,
    max_elements: int | None,
) -> Solution:
    """`system` is that of `mesh`, and `system_on` makes that of another."""
    max_elements = max_elements or MAX_ELEMENTS
    start, rounds = mesh.element_count, 0
    stopped_by: Literal["memory", "budget"] | None = None
    while True:
        dofs_each = system.dofs / mesh.element_count
        fitting = fitting_dofs(solver) / dofs_each
        most, order = min(fitting, max_elements), system.mesh.blocks[0].kind.order
        has_room = most >= _WORTH_SOLVING * mesh.element_count
        # Buckling and large deflection cost several solves, which a mesh to be replaced is spared.
        may_go = has_room and rounds < _MOST_ROUNDS and not stopped_by
        with warnings.catch_warnings(action="ignore", category=FossilFEAWarning):
            solution = solve_static(
                system, solver, cache, deflection, _too_coarse if may_go else None
            )
        each = np.array([energy_errors(case) for case in solution.cases.values()])
        percent = 100 * each.sum(1)
        if percent.max() <= TOLERANCE_PERCENT:
            stopped_by = None
            break
        worst = each[percent > TOLERANCE_PERCENT].max(0)
        if not may_go or (finer := _finer(mesh, worst, order, most)) is None:
            stopped_by = "memory" if rounds < _MOST_ROUNDS and fitting < max_elements else "budget"
            if not may_go or deflection == "small":
                break
            del solution  # the mesh stays after all, so it is solved in full
            continue
        # Beside other workers it must wait for room, so that the mesh is the same as alone.
        needed = needed_bytes(int(dofs_each * finer.element_count), solver)
        require_memory(needed, "Refining the mesh", "Lower max_elements.")
        del solution
        with progress("Refining the mesh until its strain energy settles"):
            mesh, system, rounds = finer, system_on(finer), rounds + 1
    error = float(percent.max())
    settling = Settling(error, not stopped_by, stopped_by, rounds, start, max_elements)
    # Of several solutions, only the one that is returned raises its warnings.
    raised = warn_all(solution.warnings + settling.warnings)
    return evolve(solution, settling=settling, warnings=raised)


def _too_coarse(case: CaseResult) -> bool:
    return bool(100 * energy_errors(case).sum() > TOLERANCE_PERCENT)


def fitting_dofs(solver: str) -> float:
    """The most unknowns that leave room for results."""
    counts = np.geomspace(1e3, 1e9, 600)
    fits = [needed_bytes(int(count), solver) < 0.6 * memory_limit_bytes() for count in counts]
    return float(counts[fits].max(initial=0))


def _finer(mesh: Mesh, errors: Floats, order: int, most: float) -> Mesh | None:
    """With the error spread evenly over no more than `most` elements. None if there is no room."""
    room = (most - mesh.element_count) / _SPREAD
    for _ in range(4):
        parts = element_parts(errors, order, room)
        finer = subdivided(mesh, 1 / parts)
        if finer.element_count <= most:
            return finer if finer.element_count > mesh.element_count else None
        gained = finer.element_count - mesh.element_count
        room = 0.8 * (parts - 1).sum() * (most - mesh.element_count) / gained
    return None


def element_parts(errors: Floats, order: int, room: float) -> Floats:
    """Into how many each element should be cut, adding no more than `room` in all."""
    # Cut into n, an element's error falls as n to this power. Corners make it less than 2p / 3.
    rate, parts = 0.5 * order, np.ones(len(errors))
    for allowed in errors.max() * 0.85 ** np.arange(1, 150):
        trial = np.clip((errors / allowed) ** (1 / (1 + rate)), 1, _MOST_PARTS)
        trial = 2 ** np.round(np.log2(trial))
        if (trial - 1).sum() > room:
            break
        parts = trial
        if 100 * (errors / parts**rate).sum() < _AIM * TOLERANCE_PERCENT:
            break
    return parts
