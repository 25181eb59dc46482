"""Roughly what a solve will take, from its size alone, as `benchmarks/run.py` measures it."""

from __future__ import annotations

from fossilfea.fem.system.system import System

# Beyond Python's own share, a solve takes about 700, and buckling and the verdict more.
_BYTES_FOR_EACH_DOF = 850
# On one core, for a bulky solid. Thin walls can take three times as long.
_FIRST_CASE_S, _FURTHER_CASE_S = 7e-6, 2e-6
# A factorisation of a bulky solid grows with this power of the unknowns.
_FACTOR_BYTES, _FACTOR_POWER = 250, 4 / 3
# As shares of the first solve's time. A mode takes about two further solves.
_TIME_OF_LOAD, _TIME_OF_MODE = 0.3, 0.6
_BYTES_FOR_EACH_DOF_AND_LOAD, _BYTES_FOR_EACH_DOF_AND_MODE = 75, 290


def needed_bytes(dofs: int, solver: str) -> float:
    if solver == "multigrid":
        return _BYTES_FOR_EACH_DOF * dofs
    return float(_FACTOR_BYTES * dofs**_FACTOR_POWER)


def estimate(system: System, unit_loads: int = 1, modes: int = 0) -> tuple[float, float]:
    """Seconds and bytes."""
    firsts = len({id(case.constraints) for case in system.cases.values()})
    seconds = _FIRST_CASE_S * firsts + _FURTHER_CASE_S * (len(system.cases) - firsts)
    seconds *= 1 + _TIME_OF_LOAD * (unit_loads - 1) + _TIME_OF_MODE * modes
    kept = _BYTES_FOR_EACH_DOF_AND_LOAD * (unit_loads - 1) + _BYTES_FOR_EACH_DOF_AND_MODE * modes
    return seconds * system.dofs, (_BYTES_FOR_EACH_DOF + kept) * system.dofs
