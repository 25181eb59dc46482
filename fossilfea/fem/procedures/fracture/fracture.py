"""Raise one case's loads until the bone can carry no more, and follow the load down again."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, SolveError, about, suggest, warn
from fossilfea.base.records import set_fields
from fossilfea.base.runtime.progress import progress
from fossilfea.base.units import Quantity, show_mm, show_number
from fossilfea.base.units.annotations import of
from fossilfea.base.units.dimensions import Dimension
from fossilfea.fem.procedures.fracture.band import Band, Reading
from fossilfea.fem.procedures.fracture.curve import PAST_PEAK, Curve
from fossilfea.fem.procedures.fracture.path import steps
from fossilfea.fem.procedures.fracture.refining import LATE, MOST_ADDED, refined_at_notches
from fossilfea.fem.procedures.fracture.secant import Secant
from fossilfea.fem.procedures.fracture.second_order import Pose, eased_by_posing, equally_stressed
from fossilfea.fem.procedures.stability import CaseStability
from fossilfea.fem.procedures.static import solve_cases
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fracture import Fracture
from fossilfea.fem.strength.verdict import Failure
from fossilfea.fem.system.backends import MultigridBackend
from fossilfea.fem.system.system import System
from fossilfea.geometry.mesh import Mesh
from fossilfea.materials.strength import Share

_ENERGY = Dimension("energy per area", "J/m^2", "J/m^2")
FractureEnergy = Annotated[Quantity, of(_ENERGY)]

_USUAL_J_M2 = 827.0
_USUAL_SOURCE = (
    "published for human cortex that splits along its grain (Norman et al. 1995), and assumed "
    "for other directions, for crushing and for other tissues"
)


@dataclass(frozen=True, init=False)
class FractureSettings:
    """Raise the loads, with progressive damage, until the bone can carry no more.

    Parameters
    ----------
    energy : energy per area, or a mapping from materials' names to that, optional
        What a crack absorbs, like ``"1500 J/m^2"``. The default is 827 J/m², from human cortex.
    stop_at : proportion
        The share of the peak load to which the falling load is followed. "90 %" is quicker, and
        finds the peak alone.
    """

    energy_J_m2: Mapping[str | None, float]
    stop_at: float

    def __init__(
        self,
        energy: FractureEnergy | Mapping[str, FractureEnergy] | None = None,
        stop_at: Share = "1 %",
    ) -> None:
        given = energy if isinstance(energy, Mapping) else {} if energy is None else {None: energy}
        energies = {name: units.positive(each, _ENERGY, "energy") for name, each in given.items()}
        if not 0 < (share := units.positive(stop_at, units.SHARE, "stop_at")) <= PAST_PEAK:
            raise InputError(
                f"stop_at must be at most 90%, or the peak is not known: not {stop_at}."
            )
        set_fields(self, energy_J_m2=energies, stop_at=share)

    def energies(self, system: System) -> dict[str, float]:
        """Of each material that can break."""
        names = [material.name for material in system.properties.materials]
        for name in self.energy_J_m2.keys() - {None, *names}:
            raise InputError(f"energy: There is no material '{name}'. {suggest(str(name), names)}")
        usual = self.energy_J_m2.get(None, _USUAL_J_M2)
        judged = (m.name for _, m in system.materials_in_use() if m.criterion.judges)
        return {name: self.energy_J_m2.get(name, usual) for name in judged}

    def require_possible(self, system: System) -> None:
        """Whatever fracture cannot be combined with is refused here, before anything is solved."""
        if not self.energies(system):
            raise InputError('No material has a strength. Give one, or use = "compact".')
        for name, each in (*system.joints.items(), *system.ligaments.items()):
            if each.is_one_way:
                raise InputError(
                    f"Fracture is not solved with '{name}', which only pushes or only pulls. Join "
                    "the bodies by a layer or a hinge, or load one bone by the force found there."
                )
        for name, joint in system.described.items():
            if (tissue := joint.material) is not None and tissue.criterion.judges:
                raise InputError(
                    f"Fracture damages only elements, so the layer '{name}' would hold beyond its "
                    f"strength. Mesh '{tissue.name}' as a region, or give it no strength."
                )
        for _, material in system.materials_in_use():
            if material.criterion.volume_share:
                raise InputError(
                    f"Pistoia's criterion, which '{material.name}' has, does not say where damage "
                    'starts. For fracture, give it strains and criterion = "principal-strain".'
                )
        for case in system.cases.values():
            if case.constraints.displacement_m.any() and case.forces_N.any():
                raise InputError(
                    f"Case '{case.name}' has both loads and a prescribed displacement, so it has "
                    "no one load to raise to fracture. Keep one or the other."
                )


def solve_fracture(
    solved: CaseResult,
    settings: FractureSettings,
    margin: Quantity | None,
    failure: Failure | None,
    system_on: Callable[[Mesh], System] | None,
) -> Fracture:
    """Finer elements found the verdict's `failure`, so nothing breaks below that.

    `system_on` makes the system of another mesh, if one can be used.
    """
    settings.require_possible(solved.system)
    name, first = solved.name, failure.load_factor if failure else None
    energies, is_fine = settings.energies(solved.system), True
    with about(f"case '{name}'"), progress("Following the damage") as done:
        stability, pose, band = _posed(solved, energies, margin, first)
        if failure is not None:
            finer, is_fine = refined_at_notches(solved, band, failure, margin, system_on)
            if finer is not None:
                finer = replace(finer, cases={name: finer.cases[name]})
                solved = solve_cases(finer, "multigrid", None, stability.asked)[name]
                stability, pose, band = _posed(solved, energies, margin, first)
        case, secant = pose.case, Secant(pose.system, pose.case, pose.displacement_m)
        curve = Curve(case, band, settings.stop_at)
        try:
            for step in steps(band, secant, curve.by_displacement):
                done(curve.progress)
                if curve.ends_with(step, secant.displacement_m):
                    break
        except SolveError:
            curve.ended = "the damaged solid could not be solved"
    given = {None, *energies} & settings.energy_J_m2.keys()
    source = _USUAL_SOURCE if not given else "given by the user"
    if given and None not in given and len(given) < len(energies):
        source += f", or else {_USUAL_SOURCE}"
    found = _corrected(curve.result(energies, source), curve, stability, pose, band)
    if first is not None and found.mode != "buckling" and (more := first / found.load_factor) > 1:
        curves = {name: more * getattr(found, name) for name in ("loads_N", "displacements_m")}
        found = replace(found, load_factor=first, **curves)
    warnings = _warnings(found, curve)
    if not is_fine and first and found.load_factor > LATE * first:
        warnings.append(_too_coarse(found, first, can_refine=system_on is not None))
    return replace(found, warnings=tuple(warnings))


def _posed(
    solved: CaseResult, energies: Mapping[str, float], margin: Quantity | None, first: float | None
) -> tuple[CaseStability, Pose, Band]:
    stability = solved.stability
    assert isinstance(stability, CaseStability)
    pose = Pose.at(stability, first or np.inf)
    system, moved_m = pose.system, pose.displacement_m
    elastic = solved if pose.reached is None else pose.reached[1]
    if pose.reached is None and solved.deflection == "large":
        forces_N = MultigridBackend(system).forces(moved_m)
        elastic = CaseResult.of(system, pose.case, moved_m, forces_N, solved.convergence)
    listed = np.array([energies.get(m.name, 1.0) for m in system.properties.materials])
    band = Band(elastic, system, Reading.at(system, moved_m), listed, margin)
    if not (band.first.utilisation * band.relief).any():
        raise InputError("Nothing that has a strength is stressed, outside any margin.")
    return stability, pose, band


def _corrected(
    found: Fracture, curve: Curve, stability: CaseStability, pose: Pose, band: Band
) -> Fracture:
    """For large deflection and for buckling. `elastic` is the factor of that load, undamaged."""
    elastic = found.peak_load_N * curve.factors[1] / curve.loads_N[1]
    factor, state = equally_stressed(stability, pose, band, elastic)
    if (buckling := stability.buckling) is not None and buckling.load_factor < factor:
        factor, state = buckling.load_factor, None
        found = replace(found, mode="buckling", material=buckling.material, at_mm=buckling.at_mm)
    elif factor == np.inf:
        raise SolveError(
            "The bone's large deflection could not be followed up to its fracture. Look for a "
            'soft part that is crushed, or set deflection = "small".'
        )
    scale = moved = factor / elastic
    if state is not None and curve.by_displacement:
        prescribed_m = state.conditions.constraints.displacement_m[: state.mesh.node_count]
        stiffness = (state.nodal_reactions_N * prescribed_m).sum() / np.square(prescribed_m).sum(
            1
        ).max()
        scale *= stiffness * curve.displacements_m[1] / curve.loads_N[1]
    return replace(
        found,
        load_factor=moved * found.load_factor,
        loads_N=scale * found.loads_N,
        # As stressed, it holds as much energy.
        displacements_m=found.displacements_m
        * (moved if curve.by_displacement or state is None else 1 / scale),
        deflection_factor=float(scale) * eased_by_posing(stability, pose, band),
    )


def _warnings(found: Fracture, curve: Curve) -> list[ResultWarning]:
    if found.passed_peak or found.mode == "buckling":
        return []
    message = (
        f"In case '{found.case}', the load had not yet fallen when {curve.ended}, with damage at "
        f"{show_mm(np.divide(found.at_mm, 1e3))}. So {show_number(found.peak_load_N, 3)} N is only "
        "the least that it can bear. Check the fracture energy, and each tissue's strength."
    )
    return [warn("fracture-not-reached", message)]


def _too_coarse(found: Fracture, first: float, *, can_refine: bool) -> ResultWarning:
    why = f"it needs over {MOST_ADDED:,} more" if can_refine else "cannot be divided"
    message = (
        f"In case '{found.case}', the fracture load is {show_number(found.load_factor / first, 2)} "
        f"times that of first failure, and may be too high: elements are too large for the notch "
        f"there, and {why}. Quote the first failure, or give elements of about 1 mm there."
    )
    return warn("fracture-coarse", message)
