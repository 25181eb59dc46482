"""How near each element is to its strength, and how much energy it can absorb."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats, Ints
from fossilfea.base.units import Quantity
from fossilfea.fem.procedures.fracture.width import found_areas_m2, supposed_areas_m2
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.strength.estimate import averaged
from fossilfea.fem.strength.layout import Layout
from fossilfea.fem.strength.relief import peak, relieved
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.zones import within_margin
from fossilfea.fem.system.system import System
from fossilfea.fem.tensors import principal_axes, principal_values
from fossilfea.geometry.mesh import Mesh
from fossilfea.materials.rating import rate_along
from fossilfea.materials.voigt import ENGINEERING

BRITTLE = 0.8
"""An element of greater brittleness cannot soften stably, and breaks at once."""
_MOST_GRADIENT, _MOST_BENDING = 3.0, 1.3
# Shares of the greatest utilisation: that of a tie, and that of a section which fails as one.
_TIED, _EVEN = 0.995, 0.95
_MOST_SECTIONS = 12


@dataclass(frozen=True, eq=False)
class Reading:
    """As if there were no damage, of each element's mean stress, scaled up to hold its energy."""

    stress_Pa: Floats
    energy_J_m3: Floats
    utilisation: Floats
    mode: Ints
    greatest_Pa: Floats
    """The size of the largest principal stress."""

    @classmethod
    def at(cls, system: System, displacement_m: Floats) -> Reading:
        moved, solid = displacement_m[: system.mesh.node_count], system.solid
        parts = [
            [
                each.reshape(-1, 6)
                for each in solid.stress_and_strain(moved, block, span, block.kind.quadrature()[0])
            ]
            for block, span in system.mesh.chunks()
        ]
        return cls.of(system, *map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def of(cls, system: System, stress_Pa: Floats, strain: Floats) -> Reading:
        """From values at the quadrature points."""
        properties, volumes = system.properties, system.sample_volumes_m3[:, None]
        counts = [np.full(len(b.nodes), len(b.kind.quadrature()[1])) for b in system.mesh.blocks]
        starts = np.append(0, np.concatenate(counts).cumsum()[:-1])
        values = np.column_stack([stress_Pa, strain, (stress_Pa * strain) @ ENGINEERING / 2])
        means = np.add.reduceat(values * volumes, starts) / np.add.reduceat(volumes, starts)
        stress_Pa, strain, energy = means[:, :6], means[:, 6:12], means[:, 12]
        principal = principal_values(stress_Pa)
        used, mode = np.zeros(len(means)), np.zeros(len(means), dtype=int)
        for number, material in system.materials_in_use():
            if not (criterion := material.criterion).judges:
                continue
            here = properties.index == number
            if properties.axes is not None and material.grain is not None:
                rating = rate_along(material, properties.axes[here], stress_Pa[here], strain[here])
            else:
                strains = None if criterion.modulus_MPa else principal_values(strain[here])
                rating = criterion.rate(principal[here] / 1e6, strains)
            used[here], mode[here] = 1 / rating.load_factor, rating.mode
        # An element that hangs by a corner is highly strained, though its mean stress is slight.
        of_mean = (stress_Pa * strain) @ ENGINEERING / 2
        uneven = np.sqrt(np.divide(energy, of_mean, out=np.ones(len(means)), where=of_mean > 0))
        return cls(stress_Pa, energy, used * uneven, mode, np.abs(principal).max(1) * uneven)


class Band:
    """What the elastic answer says of each element, for all that follows.

    Damage is followed on `posed`, whose answer is `first`. `case` lies likewise, at any load.
    """

    def __init__(
        self,
        case: CaseResult,
        posed: System,
        first: Reading,
        energies_J_m2: Floats,
        margin: Quantity | None,
    ) -> None:
        """There is an energy for each material."""
        self.energies_J_m2, energy_J_m2 = energies_J_m2, energies_J_m2[posed.properties.index]
        system, state = case.system, State.of(case)
        self.layout = layout = state.layout
        self.posed, self.first = posed, first
        axes = principal_axes(first.stress_Pa)[1]
        normals = np.where((first.mode == 1)[:, None], axes[:, 2], axes[:, 0])
        self._normals, self._energy_J_m2 = normals, energy_J_m2
        self._supposed_J = self.capacity_J = energy_J_m2 * supposed_areas_m2(posed.mesh, normals)

        at_points = np.bincount(state.point_loads, minlength=system.mesh.node_count) > 0
        near = np.logical_or.reduceat(within_margin(case, margin)[1], layout.sample_starts[:-1])
        smooth = _relieved(state)
        eased = Reading.of(system, smooth.stress_Pa, smooth.strain).utilisation
        used = np.maximum(Reading.of(system, state.stress_Pa, state.strain).utilisation, 1e-300)
        self.relief = np.minimum(eased / used, 1) * ~(near | layout.touching(at_points))
        """The share of its utilisation that is the bone's, and not a rigid support's."""
        # A crack starts within its own length of the surface, and not at a large element's middle.
        nodal = averaged(smooth).utilisation[layout.rows_of.indices]
        top = np.maximum.reduceat(nodal, layout.rows_of.indptr[:-1])
        rise = np.clip(top / np.maximum(eased, used * self.relief + 1e-300), 1, _MOST_GRADIENT)
        self.gradient = 1 + (rise - 1) * (1 - 1 / np.maximum(self.brittleness(first), 1))
        """How much more the stress is where a crack would start, than in the mean."""
        self.relief *= _localised(
            posed.mesh, layout, first.utilisation * self.relief * self.gradient, normals
        )

    @property
    def onset(self) -> float:
        """The load factor at which damage starts."""
        return 1 / float((self.first.utilisation * self.relief * self.gradient).max())

    def follow(self, strength: Floats) -> None:
        """Set the widths by the crack that this share of each element's strength shows."""
        rows, areas_m2 = found_areas_m2(self.posed.mesh, self._normals, 1 - strength)
        self.capacity_J = self._supposed_J.copy()
        self.capacity_J[rows] = self._energy_J_m2[rows] * areas_m2

    def brittleness(self, reading: Reading, utilisation: Floats | None = None) -> Floats:
        used = reading.utilisation if utilisation is None else utilisation
        held_J = reading.energy_J_m3 * self.layout.mesh.volumes_m3
        return np.asarray(held_J / np.maximum(used**2, 1e-200) / self.capacity_J)


def _relieved(state: State) -> State:
    """With each rigid support's reaction spread as in the verdict."""
    for hold in [hold for hold in state.holds if not hold.is_exact]:
        with suppress(SolveError):
            spread, zone = relieved(state, hold)
            # A thin wall is better taken as it is than bent by a spread that it cannot bear.
            if zone.any() and peak(spread, zone) < _MOST_BENDING * peak(state, zone):
                state = spread
    return state


def _localised(mesh: Mesh, layout: Layout, used: Floats, normals: Floats) -> Floats:
    """Factors on utilisation, which let an evenly stressed bar break once and not all along.

    Where a whole section fails as one, it unloads the rest. So the rest is kept a little stronger.
    """
    nodes_of, top = layout.nodes_of, used.max()
    tied = np.flatnonzero(used > _TIED * top)
    for element in tied[np.argsort(-used[tied])][:: len(tied) // _MOST_SECTIONS + 1]:
        heights = ((mesh.points_m - mesh.centroids_m[element]) @ normals[element])[nodes_of.indices]
        below = np.minimum.reduceat(heights, nodes_of.indptr[:-1]) < 0
        section = below & (np.maximum.reduceat(heights, nodes_of.indptr[:-1]) > 0)
        if used[section].min() > _EVEN * top:
            return np.asarray(np.where(section, 1, _EVEN * top / np.maximum(used, _EVEN * top)))
    return np.ones(len(used))
