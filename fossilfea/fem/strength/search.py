"""Refine one hot spot after another, until none that is left could be the worst."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from scipy.sparse.csgraph import connected_components

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats, Mask
from fossilfea.base.runtime.lookahead import Lookahead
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
        self._lookahead, self._guesses = Lookahead(), dict[int, Spot]()
        in_use = case.system.materials_in_use()
        self._judged = [n for n, material in in_use if not material.criterion.volume_share]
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
            if not (spot and spot.bound > max(enough, new)):
                if spots and not new > enough:
                    return spots, float(bounds[row])
                spots.append(spot := self._new_spot(row, inside))
                self.spots.append(self._guesses.pop(row))
                bounds[spot.covers] = 0
            if spot.can_refine:
                room = most - sum(not s.is_carried_over for s in spots)
                likely = self._likely(spots, bounds, enough, room, inside)
                steps = (each.steps for each in likely if each.steps)
                spot.refine(partial(self._lookahead.next, likely=steps))

    def close(self) -> None:
        """Spots and their steps refer to each other, so they would linger with their submodels."""
        self._lookahead.close()
        for spot in (*self.spots, *self._guesses.values()):
            spot.steps = None

    def _new_spot(self, row: int, inside: Mask) -> Spot:
        if not (row in self._guesses and np.array_equal(self._guesses[row].site.allowed, inside)):
            self._guesses[row] = Spot(self._site(row, inside), self.estimate)
        return self._guesses[row]

    def _likely(
        self, spots: list[Spot], bounds: Floats, enough: float, room: int, inside: Mask
    ) -> Iterator[Spot]:
        """Those that will be refined next, if what is under way changes nothing."""
        used, material = self.estimate.places.utilisation, self._split.material
        enough = max(enough, *(used[spot.row] for spot in spots))
        yield from sorted((s for s in spots if s.bound > enough), key=lambda s: -s.bound)
        for number in np.setdiff1d(self._judged, material[[spot.row for spot in self.spots]]):
            potential = self.estimate.potential * (self.clear & (material == number))
            if potential.any():
                yield self._new_spot(int(potential.argmax()), self.clear)
        for _ in range(room):
            if bounds[row := int(bounds.argmax())] <= enough:
                break
            yield (spot := self._new_spot(row, inside))
            bounds[spot.covers] = 0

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
