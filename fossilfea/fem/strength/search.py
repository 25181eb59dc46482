"""Refine one hot spot after another, until none that is left could be the worst."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from scipy.sparse.csgraph import connected_components

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats, Mask
from fossilfea.fem.strength.estimate import Estimate
from fossilfea.fem.strength.relief import peak, relieved
from fossilfea.fem.strength.spot import TOLERANCE, Finding, Site, Spot
from fossilfea.fem.strength.state import State, Stressed
from fossilfea.fem.strength.zones import Margin

MOST_SPOTS = 16

Findings = dict[int, Finding]
"""By split node, from other states of the same mesh and loads."""


class Search:
    def __init__(self, case: Stressed, margin: Margin, length_m: float, earlier: Findings) -> None:
        self._margin, self.length_m, self._split = margin, length_m, case.system.split_nodes
        self._state = State.of(case)
        self._layout, self.clear = self._state.layout, ~margin.near[: len(self._split.nodes)]
        self.estimate = Estimate.of(self._state, case.samples.points_m, length_m)
        self._relieve(case.samples.points_m)
        self._known = self.estimate.places.utilisation * (1 - 3 * self.estimate.error)
        self.spots = [
            Spot(self._site(row, self.clear), self.estimate, finding)
            for row, finding in earlier.items()
            if self.estimate.places.utilisation[row]
        ]

    @property
    def findings(self) -> Findings:
        return {spot.row: finding for spot in self.spots if (finding := spot.finding)}

    def settle(
        self, inside: Mask, material: int, most: int, floor: float = 0.0
    ) -> tuple[list[Spot], float]:
        """The spots of one material among these split nodes, and what the rest might reach.

        There is always one, and up to `most` are refined while they might be over `floor`.
        """
        here = inside & (self._split.material == material)
        spots = [spot for spot in self.spots if here[spot.row]]
        while True:
            best = max((spot.utilisation for spot in spots), default=0)
            bounds = self._bounds(here, spots, best)
            row, enough = int(bounds.argmax()), max(best, floor) * (1 + TOLERANCE / 1.5)
            new = bounds[row] if sum(not s.is_carried_over for s in spots) < most else 0
            spot = max((s for s in spots if s.can_refine), key=lambda s: s.bound, default=None)
            if spot and spot.bound > max(enough, new):
                spot.refine()
            elif new > enough or not spots:
                spots.append(Spot(self._site(row, inside), self.estimate))
                self.spots.append(spots[-1])
            else:
                return spots, float(bounds[row])

    def _site(self, row: int, allowed: Mask) -> Site:
        place = row, self._layout.seeds[row], self._layout.node_sizes_m[row], allowed
        return Site(self._state, *place, self._margin, self.length_m)

    def _bounds(self, here: Mask, spots: list[Spot], best: float) -> Floats:
        """Potentials, corrected by what refinement found on the same ridge of high stress."""
        potential = self.estimate.potential
        bounds = np.where(here, potential, 0)
        if not spots:
            return bounds
        rows = np.array([spot.row for spot in spots])
        gains = np.array([spot.utilisation for spot in spots]) / potential[rows]
        bounds *= (usual := max(1, np.median(gains)))
        hot = np.union1d(np.flatnonzero(bounds > best), rows)
        around = np.unique(self._layout.elements_of[self._split.nodes[hot]].indices)
        uses = self._layout.rows_of[around][:, hot]
        ridges = connected_components(uses.T @ uses, directed=False)[1]
        for ridge in np.unique(own := ridges[hot.searchsorted(rows)]):
            found = gains[own == ridge]
            scatter = found.std(ddof=1) if len(found) > 1 else 0.06 * found[0]
            bounds[hot[ridges == ridge]] *= max(found.max(), found.mean() + 1.5 * scatter) / usual
        # Where the elements agree, the stress is known, whatever was found elsewhere on its ridge.
        bounds = np.maximum(bounds, self._known * here)
        bounds[np.concatenate([spot.covers for spot in spots])] = 0
        return bounds

    def _relieve(self, sample_points_m: Floats) -> None:
        """Only those rigid supports whose edge could decide a material's verdict."""
        layout, nodes, rigid = self._layout, self._split.nodes, self.estimate
        holds = [hold for hold in self._state.holds if not hold.is_exact]
        edges = {hold: layout.nodes_in(layout.touching(hold.rim))[nodes] for hold in holds}
        away = self.clear & ~np.any([*edges.values(), 0 * self.clear], axis=0)
        rivals = np.zeros(len(layout.system.properties.materials))
        np.maximum.at(rivals, self._split.material[away], rigid.places.utilisation[away])

        state = self._state
        for hold, edge in edges.items():
            if not (rigid.potential > 0.7 * rivals[self._split.material])[edge & self.clear].any():
                continue
            with suppress(SolveError):
                spread, zone = relieved(state, hold)
                # A thin wall is better judged as it is than bent by a spread that it cannot bear.
                most = rigid.potential[layout.nodes_in(zone)[nodes]].max(initial=0)
                if zone.any() and peak(spread, zone) < 1.3 * most:
                    state = spread
        if state is not self._state:
            del rigid, self.estimate  # before another as large is made
            self._state, self.estimate = state, Estimate.of(state, sample_points_m, self.length_m)
