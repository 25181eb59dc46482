"""Divide the elements at a notch, until they feel the stress that the verdict found there.

Large ones take it for a gentle hollow, and can put the fracture load several times too high.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fossilfea.base.records import Mask
from fossilfea.base.units import Quantity
from fossilfea.fem.joints.contact.finer import as_tetrahedra, divided
from fossilfea.fem.procedures.fracture.band import BRITTLE, Band, Reading
from fossilfea.fem.procedures.stability import CaseStability
from fossilfea.fem.procedures.static import solve_cases
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.strength.estimate import Estimate
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.verdict import Failure
from fossilfea.fem.system.system import System
from fossilfea.geometry.mesh import Mesh

LATE = 1.15
"""Damage that starts at over this many times the load of first failure starts too late."""
MOST_ADDED = 10_000
_MOST_ROUNDS = 8
# A notch's elements disagree by this share of their stress, and have this of the most there is.
_ROUGH, _HOT = 0.1, 0.6


def refined_at_notches(
    solved: CaseResult,
    band: Band,
    failure: Failure,
    margin: Quantity | None,
    system_on: Callable[[Mesh], System] | None,
) -> tuple[System | None, bool]:
    """A finer system if one was made, and whether it is fine enough. `band` is that of `solved`."""
    lateness = band.onset / failure.load_factor
    if failure.mode == "buckling" or lateness <= LATE:
        return None, True
    # The rounds are linear, so they aim to lower the onset of a linear answer by as much.
    assert isinstance(solved.stability, CaseStability)
    system, name = solved.stability.at_rest[0], solved.name
    most, finer, aim = system.mesh.element_count + MOST_ADDED, None, None
    for _ in range(_MOST_ROUNDS):
        if finer is not None or solved.deflection == "large":
            solved = solve_cases(replace(system, cases={name: system.cases[name]}), "multigrid")[
                name
            ]
            reading = Reading.at(system, solved.displacement_m)
            band = Band(solved, system, reading, band.energies_J_m2, margin)
        if band.onset <= (aim := aim or LATE * band.onset / lateness):
            return finer, True
        if not (coarse := _too_large(solved, band, failure)).any():
            return finer, True
        if system_on is None:
            break
        whole = as_tetrahedra(system.mesh)
        if whole.element_count != len(coarse):  # other elements are first split, in their own round
            mesh, most = whole, whole.element_count + MOST_ADDED
        elif (found := divided(whole, [], np.where(coarse, 8.0, 1.0), most)) is None:
            break
        else:
            mesh = found
        finer = system = system_on(mesh)
    return finer, False


def _too_large(solved: CaseResult, band: Band, failure: Failure) -> Mask:
    """Elements that would snap, where it first fails and along any notch that is as stressed."""
    layout, estimate = band.layout, Estimate.of(State.of(solved), solved.samples.points_m, 1e-12)
    rough = layout.rows_of @ (estimate.error > _ROUGH) > 0
    used = band.first.utilisation * band.relief * band.gradient
    away = np.square(layout.mesh.points_m - np.divide(failure.at_mm, 1e3)).sum(1)
    chosen = layout.touching(away == away.min()) | (rough & (used > _HOT * used.max()))
    return np.asarray(chosen & (band.brittleness(band.first) > BRITTLE))
