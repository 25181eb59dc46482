"""Would it break? Stress against strength, by material and region."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import warn
from fossilfea.base.records import Ints, Mask
from fossilfea.base.runtime.blas import one_blas_thread
from fossilfea.base.runtime.memory import release_freed_memory
from fossilfea.base.runtime.progress import progress
from fossilfea.base.units import Quantity
from fossilfea.fem.strength.fit import default_length_m
from fossilfea.fem.strength.judgement import Judgement
from fossilfea.fem.strength.layers import with_layers
from fossilfea.fem.strength.places import Places, Rated
from fossilfea.fem.strength.search import Findings
from fossilfea.fem.strength.state import Stressed
from fossilfea.fem.strength.verdict import WHOLE, Check, Failure, HotSpot, Peak, Verdict
from fossilfea.fem.strength.zones import Margin, places_of, region_places
from fossilfea.fem.system.cost import needed_bytes
from fossilfea.geometry.regions.base import Region
from fossilfea.geometry.segmentation import FILLED
from fossilfea.materials.criteria import MODES

_HOT_SPOTS, _NEAREST_SAMPLES = 5, 8
_HOT_SPOT_SPACING_OF_LENGTH = 0.05


@one_blas_thread()
def check_strength(
    case: Stressed,
    regions: Mapping[str, Region],
    margin: Quantity | None,
    length: Quantity | None = None,
    findings: Findings | None = None,
) -> Verdict:
    """The verdict on any state of equilibrium. States on one smooth path may share `findings`."""
    length_m = default_length_m(case.system.mesh)
    if length is not None:
        length_m = units.positive(length, units.LENGTH, "length")
    release_freed_memory(size := needed_bytes(case.system.dofs, "multigrid"))
    zone, members = Margin(case, margin), region_places(case, regions)
    with progress("Refining the hot spots"):
        judgement = Judgement(case, zone, length_m, members, {} if findings is None else findings)
        release_freed_memory(size)
        tables = _Tables(case, zone, judgement)
    checks = [
        check
        for region, inside in members.items()
        for number, _ in case.system.materials_in_use()
        if (here := inside & (tables.raw.material == number)).any()
        for check in tables.checks(region, number, here)
    ]
    volumes, near = tables.volumes_m3, tables.margin.near
    verdict = Verdict(
        tables.margin.length_m * 1e3,
        100 * float(volumes[near].sum() / volumes.sum()),
        tuple(checks),
        tuple(tables.hot_spots()),
        tables.judgement.failure,
    )
    found = [*tables.judgement.warnings(), *_warnings(verdict)]
    verdict = with_layers(verdict, case.joints, length_m)
    warnings = [warn(code, f"In case '{case.conditions.name}', {text}") for code, text in found]
    return replace(verdict, warnings=tuple(warnings))


def utilisation_near(case: Stressed, failure: Failure) -> float:
    """That of the mesh as it is, round a place of failure. It grows as the judged stress does."""
    samples, used = case.samples, case.system.materials_in_use()
    numbers = [number for number, material in used if material.name == failure.material]
    if not len(rows := np.flatnonzero(np.isin(samples.material, numbers))):
        return 0.0  # a joint's layer has no elements
    away = np.square(samples.points_m[rows] - np.divide(failure.at_mm, 1e3)).sum(1)
    near = Places.of(case.system.properties.materials, samples).taken(
        rows[away.argsort()[:_NEAREST_SAMPLES]]
    )
    return float(near.utilisation.max(initial=0))


def _warnings(verdict: Verdict) -> Iterator[tuple[str, str]]:
    """Ways in which a safety factor could reassure when it should not."""
    margin = f"{verdict.margin_mm:.3g} mm of a support or load"
    for material, factor in verdict.safety_factor.items():
        if factor is None:
            continue
        own = {c.mode: c for c in verdict.checks if (c.region, c.material) == (WHOLE, material)}
        within = [c.artefact.safety_factor or np.inf for c in own.values() if c.artefact]
        if (least := min(within, default=np.inf)) < 1 <= factor:
            yield (
                "over-strength-within-margin",
                f"'{material}' has a safety factor of {factor:.3g}, but of {least:.3g} within "
                f"{margin}. Take the margin away to have that judged too.",
            )
        main = max(own["tension"], own["compression"], key=lambda check: check.judged.stress_MPa)
        rated = [own[mode].judged for mode in MODES[:2] if own[mode].judged.safety_factor]
        others = max((peak.stress_MPa for peak in rated), default=0)
        if main.judged.safety_factor is None and main.judged.stress_MPa > 1.5 * others:
            yield (
                "mode-not-judged",
                f"'{material}' is mainly in {main.mode} ({main.judged.stress_MPa:.3g} MPa), for "
                "which it has no strength, so its safety factor leaves that out. Give one.",
            )


class _Tables:
    """The peaks of the stress as the mesh gives it, and of the stress that is judged."""

    def __init__(self, case: Stressed, margin: Margin, judgement: Judgement) -> None:
        self._system, self.margin, self.judgement = case.system, margin, judgement
        self._materials = case.system.properties.materials
        self.raw = Rated.of(self._materials, case.nodes, case.samples)
        self.volumes_m3 = np.pad(case.system.sample_volumes_m3, (len(case.nodes.material), 0))
        filled = case.system.mesh.labels.get(FILLED)
        self._filled = None if filled is None else places_of(case, filled)

    def checks(self, region: str, number: int, here: Mask) -> list[Check]:
        material, near = self._materials[number], self.margin.near
        limits = material.criterion.limits_MPa
        part = self.judgement.parts[region, number]
        clear = self._peaks(part.places, np.arange(len(part.rows)), here & ~near, part.least_factor)
        within = self._peaks(self.raw, np.flatnonzero(here & near), here & near)
        raw = self._peaks(self.raw, np.flatnonzero(here), here)
        return [
            Check(
                region,
                material.name,
                mode,
                limits.get(mode),
                clear.get(mode),
                within.get(mode),
                peak,
            )
            for mode, peak in raw.items()
        ]

    def _peaks(
        self, places: Places | Rated, rows: Ints, zone: Mask, least: float = 0.0
    ) -> dict[str, Peak]:
        """Each mode's greatest stress, and the least safety factor where that mode governs."""
        if not len(rows):
            return {}
        criterion, peaks = self._materials[places.material[rows[0]]].criterion, {}
        rating, failing = places.rating, zone & (self.raw.rating.load_factor < 1)
        for number, (mode, demand) in enumerate(places.demands_MPa.items(), start=-1):
            top = int(rows[demand[rows].argmax()])
            stress, limit = float(demand[top]), criterion.limits_MPa.get(mode)
            factor = rating.load_factor[rows[rating.mode[rows] == number]].min(initial=np.inf)
            if limit is None and factor == np.inf:
                peaks[mode] = Peak(stress, places.at_mm(top), None, None)
                continue
            if factor == np.inf and limit and stress:  # it governs nowhere
                factor = max(limit / stress, rating.load_factor[top])
            over_mm3 = self.volumes_m3[failing & (self.raw.rating.mode == number)].sum() * 1e9
            peaks[mode] = Peak(
                stress, places.at_mm(top), max(float(factor), least), float(over_mm3)
            )
        return peaks

    def hot_spots(self) -> Iterator[HotSpot]:
        """The highest von Mises stresses that lie apart, then the raw peak at each source."""
        whole = [part for (region, _), part in self.judgement.parts.items() if region == WHOLE]
        places = Rated.of(self._materials, *(part.places for part in whole))
        rows, length_m = (
            np.concatenate([part.rows for part in whole]),
            self._system.mesh.size_m.max(),
        )
        spacing = max(_HOT_SPOT_SPACING_OF_LENGTH * length_m, self.margin.length_m)
        left = np.arange(len(rows))
        for _ in range(_HOT_SPOTS):
            if len(left):
                top = places.points_m[left[places.demands_MPa["von_mises"][left].argmax()]]
                offsets = places.points_m[left] - top
                close = np.einsum("ni,ni->n", offsets, offsets) <= spacing**2
                yield self._hot_spot(places, left[close], rows[left[close]], None)
                left = left[~close]
        for source, near in self.margin.around.items():
            if len(near):
                yield self._hot_spot(self.raw, near, near, source)

    def _hot_spot(self, places: Rated, rows: Ints, nearest: Ints, source: str | None) -> HotSpot:
        """Its safety factor is the least among `rows`, which need not be at the same one."""
        stress = places.demands_MPa["von_mises"]
        top = int(rows[stress[rows].argmax()])
        material = self._materials[places.material[top]]
        factor = places.rating.load_factor[rows[places.material[rows] == places.material[top]]]
        return HotSpot(
            places.at_mm(top),
            material.name,
            float(stress[top]),
            float(factor.min()) if material.criterion.judges else None,
            source,
            self._filled is not None and bool(self._filled[nearest[stress[rows].argmax()]]),
        )
