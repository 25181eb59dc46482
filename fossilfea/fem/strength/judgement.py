"""The judged stress of each material in each region, and how the whole first fails."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from fossilfea.base.records import Ints, Mask
from fossilfea.base.units import show_mm
from fossilfea.fem.strength.fit import blur_percent
from fossilfea.fem.strength.places import Places
from fossilfea.fem.strength.search import MOST_SPOTS, Findings, Search
from fossilfea.fem.strength.spot import TOLERANCE, Spot
from fossilfea.fem.strength.state import Stressed
from fossilfea.fem.strength.verdict import WHOLE, Failure
from fossilfea.fem.strength.zones import Margin
from fossilfea.materials.criteria import MODES

# Forces that statics does not settle are shared by stiffness, which the mesh has only roughly.
_SHARING_OF_ENERGY_ERROR = 0.25


@dataclass(frozen=True, eq=False)
class Part:
    """One material in one region."""

    places: Places
    rows: Ints
    """The case's place that each is at, or was found from."""
    worst: int | None = None
    """The place that decides, if any has a strength and a stress."""
    least_factor: float = 0.0
    """Above zero where a share of the volume must fail, and not one point."""
    uncertainty: float = 0.0
    unrefined: float = 0.0
    """The greatest utilisation that finer elements might find."""
    spot: Spot | None = None

    @property
    def utilisation(self) -> float:
        return 0.0 if self.worst is None else float(self.places.utilisation[self.worst])


class Judgement:
    def __init__(
        self,
        case: Stressed,
        margin: Margin,
        length_m: float,
        regions: Mapping[str, Mask],
        findings: Findings,
    ) -> None:
        """It starts from the `findings`, and adds its own to them."""
        self._case, self._margin = case, margin
        self._search = search = Search(case, margin, length_m, findings)
        material, potential = search.estimate.places.material, search.estimate.potential
        numbers = sorted(np.unique(material), key=lambda n: -potential[material == n].max())
        self.parts: dict[tuple[str, int], Part] = {}
        # The whole comes last too, since a region's own search may find a worse spot.
        with closing(search):
            for region in [*regions, WHOLE][: None if len(regions) > 1 else 1]:
                worst = 0.0
                for number in map(int, numbers):
                    part = self._part(regions[region], number, worst, is_whole=region == WHOLE)
                    self.parts[region, number], worst = part, max(worst, part.utilisation)
        findings |= search.findings
        whole = [part for (region, _), part in self.parts.items() if region == WHOLE]
        self._first = max(whole, key=lambda part: part.utilisation)
        self.failure = self._failure(max(part.unrefined for part in whole))
        self._is_at_point_load = bool(self._first.spot and self._first.spot.is_at_point_load)
        # Spots hold their submodels and a whole state, which would outweigh the tables to come.
        self.parts = {key: replace(part, spot=None) for key, part in self.parts.items()}
        del self._search, self._first

    def warnings(self) -> Iterator[tuple[str, str]]:
        if self.failure and self._is_at_point_load:
            yield (
                "verdict-at-point-load",
                f"the worst stress, at {show_mm(np.divide(self.failure.at_mm, 1e3))}, is under a "
                "force on single nodes, so the size of the elements sets it. Spread that load or "
                "support over its true area, or leave it out with a margin.",
            )

    def _part(self, inside: Mask, number: int, rival: float, *, is_whole: bool) -> Part:
        search, estimate = self._search, self._search.estimate
        clear = inside[: len(search.clear)] & search.clear
        here = clear & (estimate.places.material == number)
        criterion = estimate.places.materials[number].criterion
        if criterion.volume_share and (part := self._by_volume(inside, here, number)):
            return part
        rows = np.flatnonzero(here)
        if not (used := estimate.places.utilisation[rows]).any():
            return Part(estimate.places.taken(rows), rows)
        if is_whole:
            search.settle(clear, number, MOST_SPOTS, rival)
        spots, unrefined = search.settle(clear, number, 1 + is_whole)
        first = max(spots, key=lambda spot: spot.utilisation)
        # What a coarse mesh puts above the refined stress is its error.
        most = np.full(len(here), first.utilisation)
        for spot in sorted(spots, key=lambda spot: spot.utilisation):
            most[spot.covers] = spot.utilisation
        scaled = estimate.places.taken(rows, 0.9999 * most[rows] / np.maximum(used, most[rows]))
        places = Places.of(scaled.materials, *(spot.places for spot in spots), scaled)
        rows = np.concatenate([*([spot.row] * len(spot.places.material) for spot in spots), rows])
        reach = max(spot.bound for spot in spots)
        worst, uncertainty = int(places.utilisation.argmax()), reach / first.utilisation - 1
        return Part(places, rows, worst, 0.0, uncertainty, max(unrefined, reach), first)

    def _by_volume(self, inside: Mask, here: Mask, number: int) -> Part | None:
        """A share of the volume is no peak, so it needs no refinement."""
        case, count, estimate = self._case, len(here), self._search.estimate
        chosen = (inside & ~self._margin.near)[count:] & (case.samples.material == number)
        if not len(rows := np.flatnonzero(chosen)):
            return None
        samples = Places.of(estimate.places.materials, case.samples).taken(rows)
        factors, volumes = samples.rating.load_factor, case.system.sample_volumes_m3[rows]
        worst = samples.materials[number].criterion.governing(factors, volumes)
        if not np.isfinite(least := float(factors[worst])):
            return None
        failing = here & (estimate.places.rating.load_factor <= 1.05 * least)
        error = float(np.median(estimate.error[failing if failing.any() else here]))
        places = Places.of(samples.materials, samples, estimate.places.taken(np.flatnonzero(here)))
        return Part(places, np.append(count + rows, np.flatnonzero(here)), worst, least, error / 2)

    def _failure(self, unrefined: float) -> Failure | None:
        part, rating = self._first, self._first.places.rating
        if (row := part.worst) is None:
            return None
        uncertainty = max(part.uncertainty, unrefined / part.utilisation - 1)
        if part.spot is not None and not part.spot.is_whole:
            driven = self._case.conditions.constraints.displacement_m.any()
            share = 1 if driven else _SHARING_OF_ENERGY_ERROR
            uncertainty = max(uncertainty, share * self._search.estimate.energy_error)
        if part.spot is not None and part.spot.is_at_point_load:
            uncertainty = max(uncertainty, 1.0)
        mesh, length_m = self._case.system.mesh, self._search.length_m
        return Failure(
            float(rating.load_factor[row]),
            MODES[rating.mode[row]],
            part.places.materials[part.places.material[row]].name,
            part.places.at_mm(row),
            float(rating.stress_MPa[row]),
            length_m * 1e3,
            bool(uncertainty < TOLERANCE),
            100 * float(uncertainty),
            blur_percent=blur_percent(mesh, length_m, part.spot.steepness) if part.spot else None,
        )
