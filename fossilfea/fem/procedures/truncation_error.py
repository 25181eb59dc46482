"""How much is missed by treating part of a body's deflection as if it had no inertia.

That part is a sum of unknown modes, all above a known frequency. Mode i departs from its static
share s by D(ω) s, so the strain energy of what is missed is Σ (ω D s)² / 2. The part's stiffness
gives Σ ω² s² and its mass gives Σ s², so the greatest D bounds that sum, and so does the greatest
ω D. Sizes here are the root of twice the strain energy.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from fossilfea.base.records import Floats, read_only
from fossilfea.base.runtime.threads import both
from fossilfea.fem.procedures.modal_response import greatest_reach
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.system.loading import Loading
from fossilfea.fem.tensors import von_mises

_PROBES_IN_AN_OCTAVE = 24
# Loads that change by less than this share of their size are mostly steady.
_MOSTLY_STEADY = 0.5


@dataclass(frozen=True, eq=False)
class StaticPart:
    """The deflections of the unit loads, or what is left of them when some modes are taken out."""

    loading: Loading
    moved_m: Floats
    """Indexed by unit load, row of the DOF map and axis."""
    forces_N: Floats
    """What causes each of those."""
    steady: Floats
    """The factors that a response's size is measured from, when errors are set against it."""
    headroom: float = 1.0
    """What that size is then multiplied by."""

    @classmethod
    def of(cls, static: Response) -> StaticPart:
        numbers = range(len(static.loading.mixes))
        moved = np.array([static.deflections[number].displacement_m for number in numbers])
        forces = np.array([*map(static.loading.unit_load_N, numbers)])
        return cls(static.loading, moved, forces, np.zeros(len(moved)))._beside_steady(static)

    def _beside_steady(self, static: Response) -> StaticPart:
        """A steady load may store much energy at little stress, as in cartilage, and hide a blow.

        So the change is measured alone, and the steady load counts only by the stress that it adds.
        """
        factors, before = self.loading.factors, self.loading.before
        whole, changes = self.sizes(factors).max(), self.sizes(factors - before)
        if not 0 < changes.max() < _MOSTLY_STEADY * whole:
            return self
        change = factors[changes.argmax()] - before
        change_Pa = max(
            von_mises(np.tensordot(change, stresses[: len(change)], 1)).max(initial=0)
            for stresses in static.clear_stresses_Pa()
        )
        by_stress = 1e6 * static.von_mises_MPa.max() / change_Pa if change_Pa else np.inf
        headroom = np.clip(by_stress, 1, whole / changes.max())
        return replace(self, steady=before, headroom=float(headroom))

    def shares(self, shapes: Floats) -> Floats:
        """Each mode's static answer, with a row for each unit load."""
        return _products(self._inertias(self.moved_m), shapes)

    def without(self, shapes: Floats, angular: Floats) -> StaticPart:
        # Subtracting energies in place of vectors would leave only rounding, on soft supports.
        shares = self.shares(shapes)
        moved = self.moved_m - np.tensordot(shares, shapes, 1)
        forces = self.forces_N - self._inertias(np.tensordot(shares * angular**2, shapes, 1))
        return replace(self, moved_m=moved, forces_N=forces)

    def sizes(self, factors: Floats) -> Floats:
        return np.asarray(np.linalg.norm(factors @ self._stiffness_root, axis=1))

    def missed(self, lowest_angular: float, damping_ratio: float) -> Floats:
        """The most that inertia could add, from each of the loads' instants to the next."""
        by_stiffness, by_mass = self._stiffness_root, self._mass_root
        stiff, heavy = (
            np.linalg.norm(self.loading.factors @ root) for root in (by_stiffness, by_mass)
        )
        # Far above the part's own mean frequency, its mass cannot give the lesser bound.
        highest = 4 * max(lowest_angular, float(stiff / heavy) if heavy else 0.0)
        count = int(_PROBES_IN_AN_OCTAVE * np.log2(highest / lowest_angular))
        probes = np.geomspace(lowest_angular, highest, count)
        times_s, factors = read_only(self.loading.time_s), self.loading.factors

        def bound(root: Floats, weights: Floats) -> Floats:
            start = self.loading.before @ root
            return greatest_reach(
                times_s, factors @ root, start, probes, weights, float(damping_ratio)
            )

        pair = both(partial(bound, by_stiffness, np.ones(count)), partial(bound, by_mass, probes))
        return np.minimum(*pair)

    @cached_property
    def _stiffness_root(self) -> Floats:
        return _root(_products(self.moved_m, self.forces_N))

    @cached_property
    def _mass_root(self) -> Floats:
        return _root(_products(self.moved_m, self._inertias(self.moved_m)))

    def _inertias(self, moved_m: Floats) -> Floats:
        return np.array([*map(self.loading.unloaded.mass_times, moved_m)])


def _products(left: Floats, right: Floats) -> Floats:
    return np.tensordot(left, right, ((1, 2), (1, 2)))


def _root(products: Floats) -> Floats:
    values, vectors = np.linalg.eigh((products + products.T) / 2)
    return np.asarray(vectors * np.sqrt(np.abs(values)))
