"""One hot spot, on finer and finer elements."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.base.runtime.memory import memory_share_bytes
from fossilfea.fem.strength.estimate import Estimate
from fossilfea.fem.strength.fit import is_set_by_resolution
from fossilfea.fem.strength.places import Places
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.submodel.part import Submodel
from fossilfea.fem.strength.zones import Margin
from fossilfea.fem.system.cost import needed_bytes

TOLERANCE = 0.03
MOST_ELEMENTS = 40_000
# The longest edge, in lengths, at which a fit begins to mean something.
_FIRST_SIZE = 1.5
_SMOOTH = 0.03
_LEAST_UNCERTAINTY, _FIRST_UNCERTAINTY = 0.01, 0.2
# How far a finding may be out in another state, where stress is shared a little differently.
_DRIFT = 0.15
_DOFS_FOR_EACH_ELEMENT = 5
# Stress that is this much higher at the rim of what was searched goes on rising beyond it.
_RISING, _MOST_WALKS = 1.015, 8

Step = tuple[Places, float]
"""What a finer submodel gives, and its uncertainty."""


@dataclass(frozen=True, eq=False)
class Site:
    """Where a spot starts from."""

    state: State
    row: int
    """A split node."""
    element: int
    size_m: float
    """Of the elements there."""
    allowed: Mask
    """The split nodes among which the peak may be sought."""
    margin: Margin
    length_m: float


@dataclass(frozen=True)
class Finding:
    """What refinement found at a spot, for judging it again under a greater or lesser load."""

    gain: float
    """Its utilisation, over that of the mesh as it is."""
    uncertainty: float
    steepness: float


class Spot:
    def __init__(self, site: Site, estimate: Estimate, earlier: Finding | None = None) -> None:
        """It is refined only when it is asked to be. It may start from an `earlier` finding."""
        self.row, self.site, mesh = site.row, site, site.state.layout.mesh
        self.places = estimate.places.taken(np.array([site.row]))
        self.uncertainty = abs(float(estimate.potential[site.row] / self.utilisation - 1))
        self.is_whole = self._took_whole = False
        """Whether its submodel is the whole specimen."""
        self.steepness = earlier.steepness if earlier else 1.0
        """Its utilisation over that at twice the length, if a scan's resolution set the length."""
        self._nodes = estimate.places
        self._centre_m, self._material = (
            self._nodes.points_m[site.row],
            int(self.places.material[0]),
        )
        self.covers = self._near(self._centre_m)
        """The split nodes that it speaks for."""
        loaded = np.linalg.norm(mesh.points_m[site.state.point_loads] - self._centre_m, axis=1)
        self.is_at_point_load = bool((loaded < 2 * site.size_m + site.length_m).any())
        self._is_smooth = estimate.error[site.row] < _SMOOTH and not mesh.resolution_m
        self.steps: Iterator[Step] | None = None
        """Those that are left. They change nothing that is public, so they may be taken early."""
        self._is_refined, self.is_carried_over = False, earlier is not None
        if earlier is not None:
            self.places = self.places.taken(np.array([0]), earlier.gain)
            self.steps, self.uncertainty = self._refinements(), earlier.uncertainty + _DRIFT
        elif self.uncertainty > TOLERANCE / 1.2 or mesh.resolution_m:
            self.steps, self.uncertainty = (
                self._refinements(),
                max(self.uncertainty, 2 * TOLERANCE),
            )

    @property
    def utilisation(self) -> float:
        return float(self.places.utilisation.max())

    @property
    def bound(self) -> float:
        return self.utilisation * (1 + self.uncertainty)

    @property
    def can_refine(self) -> bool:
        return self.steps is not None

    @property
    def finding(self) -> Finding | None:
        """None unless it has been refined."""
        coarse = float(self._nodes.utilisation[self.row])
        if not (self._is_refined and coarse):
            return None
        return Finding(self.utilisation / coarse, self.uncertainty, self.steepness)

    def refine(self, take: Callable[[Iterator[Step]], Step | None]) -> None:
        """If that fails, or is over the budget, what was found so far stands, unsettled."""
        assert self.steps is not None
        step = None
        with suppress(SolveError):
            step = take(self.steps)
        self.is_whole = self._took_whole
        if step is not None:
            self.places, self.uncertainty = step
            self._is_refined, self.is_carried_over = True, False
        if step is None or self.uncertainty < TOLERANCE or self.is_at_point_load:
            self.steps = None

    def _near(self, centre_m: Floats) -> Ints:
        offsets, site = self._nodes.points_m - centre_m, self.site
        reach_m = max(0.8 * site.size_m, 1.5 * site.length_m)
        near = np.flatnonzero(np.einsum("ni,ni->n", offsets, offsets) <= reach_m**2)
        return np.asarray(near[self._nodes.material[near] == self._material])

    def _edges_m(self, first_m: float) -> list[float]:
        """Steps on the way down let the centre move to the peak, which a node only lay near."""
        size_m = self.site.size_m
        steps = int(np.ceil(np.log(max(size_m / first_m, 1)) / np.log(4) - 0.4))
        edges = [*np.geomspace(size_m, first_m, steps + 1)[1:-1], *first_m / 2 ** np.arange(4)]
        if self._is_smooth and size_m > 3 * first_m:
            return [0.6 * size_m, *(edge for edge in edges if edge < 0.4 * size_m)]
        return edges

    def _refinements(self) -> Iterator[Step]:
        site, centre, length_m = self.site, self._centre_m, self.site.length_m
        radius_m, middle = site.size_m + 2 * length_m, centre
        submodel = Submodel(site.state, site.element, middle, radius_m)
        self._took_whole, system = submodel.is_whole, site.state.layout.system
        allowed = np.zeros(system.mesh.node_count)
        allowed[system.split_nodes.nodes[site.allowed]] = 1
        room = memory_share_bytes() / needed_bytes(_DOFS_FOR_EACH_ELEMENT, "multigrid") / 2
        first_m = min(_FIRST_SIZE * length_m, 1.8 * site.size_m)
        reach_m, last = max(0.6 * site.size_m, length_m), 0.0
        edges, walks = self._edges_m(first_m), 0
        while edges:
            edge_m = edges[0]
            reach_m, fitted_m = min(reach_m, 2.5 * edge_m), max(length_m, edge_m / _FIRST_SIZE)
            submodel.tetrahedra.refine(centre, max(reach_m, 0.9 * fitted_m), edge_m)
            if len(submodel.tetrahedra.corners) > min(MOST_ELEMENTS, room):
                return
            submodel.solve()
            if not (reading := submodel.read(self._material, centre, reach_m, fitted_m, allowed)):
                return
            kept = reading.shares >= min(0.999, reading.shares.max())
            if site.margin.length_m:
                kept |= (reading.shares > 0) & ~site.margin.holds(reading.places.points_m)
            places = reading.places.taken(np.flatnonzero(kept))
            top = int(places.utilisation.argmax())
            away = np.linalg.norm(places.points_m - centre, axis=1)
            within = places.utilisation[away <= max(0.7 * reach_m, away.min())].max()
            centre, used = places.points_m[top], float(places.utilisation[top])
            is_rising = used > _RISING * within and not last
            if is_rising and walks < _MOST_WALKS:
                has_left = np.linalg.norm(centre - middle) > site.size_m + length_m
                if has_left and not self._took_whole:
                    seed, middle = submodel.parent_at(centre), centre
                    submodel = Submodel(site.state, seed, middle, radius_m)
                walks += 1
                continue
            edges.pop(0)
            reach_m, is_fine = max(0.8 * edge_m, 0.7 * length_m), edge_m <= first_m
            around = np.linalg.norm(reading.places.points_m - centre, axis=1) <= fitted_m
            roughness = float(np.sqrt(np.mean(reading.roughness[around] ** 2)))
            if is_fine and is_set_by_resolution(site.state.layout.mesh, length_m):
                wider = submodel.read(self._material, centre, 0.0, 2 * length_m, allowed)
                eased = float(wider.places.utilisation.max()) if wider else used
                self.steepness = used / eased if eased else 1.0
            if is_rising:
                yield places, _FIRST_UNCERTAINTY
            elif last:
                yield places, max(abs(used / last - 1), _LEAST_UNCERTAINTY)
            elif is_fine or (self._is_smooth and roughness < TOLERANCE / 2):
                # Elements that agree with each other are near the answer.
                yield places, float(np.clip(2 * roughness, _LEAST_UNCERTAINTY, _FIRST_UNCERTAINTY))
            last = used * is_fine
