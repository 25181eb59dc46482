"""A body's stress through a blow: the static answer to its loads, plus how its shapes depart."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats, read_only, set_fields
from fossilfea.base.units import Quantity, show_number
from fossilfea.fem.impact.basis import Basis
from fossilfea.fem.impact.meeting import Settled
from fossilfea.fem.model.conditions import Condition
from fossilfea.fem.model.loads import AppliedLoad, Load
from fossilfea.fem.model.mass import MassDistribution
from fossilfea.fem.model.varying_loads import LoadOverTime, UnitLoads
from fossilfea.fem.procedures.history import quasi_static, with_model_warnings
from fossilfea.fem.procedures.modal_motion import interpolated
from fossilfea.fem.procedures.transient import vibrating
from fossilfea.fem.results.dynamic.modes import Modes
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.solid_model import Model
from fossilfea.fem.system.loading import Loading
from fossilfea.fem.system.system import System
from fossilfea.geometry.regions.selection import Patch

CONTACT = "contact"
# What may be left out of the pressures, and of the departures, as a share of their greatest.
_OF_PRESSURE, _OF_STRAIN = 0.005, 0.002


@dataclass(frozen=True, eq=False, init=False)
class Blow(LoadOverTime):
    """The other body's push, as a few patterns of traction."""

    patch: Patch
    tractions_Pa: Floats
    time_s: Floats
    factors: Floats
    peak_N: float

    def __init__(self, settled: Settled, side: int) -> None:
        Condition.__init__(self, None, CONTACT, None)
        cells, forces = settled.meeting.cells, settled.record.forces_N
        interface, roots = cells.interface, np.sqrt(cells.areas_m2)
        factors, patterns = _principal(forces / roots, _OF_PRESSURE)
        whole = interface.patches[side]
        pressed = forces.max(0)[cells.of_points] > 0
        kept = np.isin(whole.faces, whole.faces[pressed])
        pressures = (patterns / roots)[:, cells.of_points] * interface.areas_m2 / whole.areas_m2
        set_fields(
            self,
            patch=whole.where(kept),
            tractions_Pa=pressures[:, kept, None] * interface.way * (1 if side else -1),
            time_s=settled.record.time_s,
            factors=factors,
            peak_N=float(forces.sum(1).max()),
        )

    def unit_loads(self, body: MassDistribution) -> UnitLoads:
        def combine(factors: Floats) -> AppliedLoad:
            return AppliedLoad.on(self.patch, np.tensordot(factors, self.tractions_Pa, 1))

        return UnitLoads.recorded(combine, self.time_s, self.factors)

    def __str__(self) -> str:
        return f"the other body's push, of up to {show_number(self.peak_N)} N"


def struck_system(model: Model) -> System:
    """A held body may bear steady loads besides, such as the animal's weight."""
    if not isinstance(model, Model):
        raise InputError(f"A body that collides must be a Model, not {model!r}.")
    if model.links:
        raise InputError("A body that collides cannot have a deck's links. Give its mesh alone.")
    for name, load in model.loads.items():
        if isinstance(load, LoadOverTime) or not model.supports:
            raise InputError(
                f"Beside the blow, only a held body takes loads, and only steady ones. Remove the "
                f"load '{name}'{'' if model.supports else ', or add a support'}."
            )
        if name == CONTACT:
            raise InputError(f"The blow's own load is named '{name}'. Rename the other.")
    system = model.moving_system()
    system.properties.require_density()
    return system


def response_of(
    basis: Basis,
    settled: Settled,
    side: int,
    damping_ratio: float,
    margin: Quantity | None,
    length: Quantity | None,
    more: Mapping[str, Load] | None = None,
) -> Transient:
    """`more` holds any loads that a swing adds."""
    reduced, record = settled.meeting.reduced[side], settled.record
    loads = {**basis.system.loads, CONTACT: Blow(settled, side), **(more or {})}
    loading = Loading.of(system := replace(basis.system, loads=loads))
    static = quasi_static(loading, basis.statics, margin, length)
    if not more:  # nothing should balance the blow but the body's inertia
        static = replace(static, imbalance=None)
    angular, shapes = reduced.angular[reduced.rigid :], reduced.shapes[reduced.rigid :]
    scale = np.linalg.norm(record.positions[side] * angular, axis=1).max()
    factors, mixes = _principal(record.departures[side] * angular, _OF_STRAIN, scale)
    moved, inertias = (np.tensordot(mixes * angular**n, shapes, 1) for n in (-1, 1))
    backend = basis.statics.backend
    departures = [vibrating(system, backend, *each) for each in zip(moved, inertias, strict=True)]
    response = Transient(
        loading,
        static.time_s,
        [*static.deflections, *departures],
        read_only(
            np.hstack([static.coefficients, interpolated(static.time_s, record.time_s, factors)])
        ),
        static.imbalance,
        margin,
        length,
        static.solver,
        static.stabiliser,
        modes=Modes(system, read_only(angular / (2 * np.pi)), read_only(shapes)),
        damping_ratio=damping_ratio,
        truncation_percent=settled.change_percent,
        quasi_static=static,
    )
    return with_model_warnings(response)


def _principal(rows: Floats, share: float, scale: float | None = None) -> tuple[Floats, Floats]:
    """The fewest patterns, with their factors, that leave no row out by more than that share."""
    left, sizes, patterns = np.linalg.svd(rows, full_matrices=False)
    factors = left * sizes
    missed = np.sqrt(np.cumsum(np.square(factors[:, ::-1]), axis=1).max(0))[::-1]
    count = max(int((missed > share * (scale or missed[0])).sum()), 1)
    return factors[:, :count], patterns[:count]
