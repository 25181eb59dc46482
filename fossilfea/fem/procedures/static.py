"""The static answer to every load case: linear, unless it deflects too far for that."""

from __future__ import annotations

from collections.abc import Callable

from fossilfea.base.errors import ResultWarning, about, choose
from fossilfea.base.runtime.blas import one_blas_thread
from fossilfea.base.runtime.memory import memory_share_bytes
from fossilfea.base.runtime.progress import progress
from fossilfea.fem.procedures.one_way.stability import solve_one_way
from fossilfea.fem.procedures.prestress import Prestress
from fossilfea.fem.procedures.stability import CaseStability, Deflection
from fossilfea.fem.results import model_warnings
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.solution import Solution
from fossilfea.fem.system.backends import SOLVERS, assembled_backend
from fossilfea.fem.system.cost import needed_bytes
from fossilfea.fem.system.solver_cache import SolverCache
from fossilfea.fem.system.system import LoadCase, System

TooCoarse = Callable[[CaseResult], bool]


@one_blas_thread()
def solve_static(
    system: System,
    solver: str = "multigrid",
    cache: SolverCache | None = None,
    deflection: Deflection = "small",
    too_coarse: TooCoarse | None = None,
) -> Solution:
    choose(solver, SOLVERS, "solver")
    warnings = model_warnings.before_solving(system)
    if system.one_way:
        return solution_of(system, solve_one_way(system, solver, deflection), solver, warnings)
    cases = solve_cases(system, solver, cache, deflection, too_coarse)
    return solution_of(system, cases, solver, warnings)


def solution_of(
    system: System, cases: dict[str, CaseResult], solver: str, warnings: tuple[ResultWarning, ...]
) -> Solution:
    for case in cases.values():
        warnings += model_warnings.after_solving(case)
    return Solution(system, cases, solver, warnings)


@one_blas_thread()
def solve_cases(
    system: System,
    solver: str,
    cache: SolverCache | None = None,
    deflection: Deflection = "small",
    too_coarse: TooCoarse | None = None,
) -> dict[str, CaseResult]:
    """Once a linear answer is `too_coarse` to be kept, it and the rest are left linear."""
    groups: dict[int, list[LoadCase]] = {}
    for case in system.cases.values():
        groups.setdefault(id(case.constraints), []).append(case)
    # What is kept stays in memory while results are worked out, and while the next mesh is made.
    if cache and 2 * len(groups) * needed_bytes(system.dofs, solver) > memory_share_bytes():
        cache.clear()
        cache = None
    backend = cache.backend(system, solver) if cache else assembled_backend(system, solver)
    results, stability = {}, {}
    for cases in groups.values():
        with progress("Preparing the solver"):
            held = cases[0].constraints, cases[0].terms.values()
            solve = cache.solver(backend, cases[0]) if cache else backend.solver(*held)
        answers = solve((case.forces_N, case.constraints.displacement_m) for case in cases)
        for case in cases:
            with about(f"case '{case.name}'"):
                moved, how = next(answers)
            results[case.name] = CaseResult.of(system, case, moved, backend.forces(moved), how)
            if deflection != "small" and too_coarse and too_coarse(results[case.name]):
                deflection = "small"
            stability[case.name] = CaseStability(system, case, moved, solver, deflection, how)
            if deflection != "small":  # whose buckling is looked for only if it is asked for
                stability[case.name].examine(
                    Prestress(system, case, moved, backend, solve, convergence=how)
                )
        del solve, answers  # one set-up in memory at a time
    del backend
    return {name: stability[name].answer(results[name]) for name in system.cases}
