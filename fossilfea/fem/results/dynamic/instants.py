"""Which instants of a response decide its verdict.

The mesh's own stress, rated by each material's criterion, says when each place is at its worst.
Only a verdict says how bad that is, since the mesh overstates a rigid support and understates a
notch. So one instant after another is judged, until no other could be worse.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.peaks import Peaks
from fossilfea.fem.strength.estimate import Estimate
from fossilfea.fem.strength.layout import Layout
from fossilfea.fem.strength.places import Places
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.verdict import Verdict
from fossilfea.fem.system.system import System
from fossilfea.fem.tensors import principal_values
from fossilfea.materials.rating import strain_times_modulus

_NEARLY, _TOLERANCE = 0.99, 0.03
# How far refinement might raise a stress, until its error has been estimated.
_MOST_RISE = 3.0
_MOST_ESTIMATES, _MOST_VERDICTS = 12, 5
_FOLLOWED_PLACES, _SHARE_PLACES = 100, 2000
_NORMAL = np.array([1.0, 1, 1, 0, 0, 0])


@dataclass(frozen=True, eq=False)
class Instant:
    row: int
    """Its place among the response's instants."""
    case: CaseResult
    verdict: Verdict

    @property
    def load_factor(self) -> float:
        return np.inf if self.verdict.failure is None else self.verdict.failure.load_factor

    def named(self, name: str) -> Instant:
        return replace(self, case=renamed(self.case, name))


def renamed(case: CaseResult, name: str) -> CaseResult:
    other = replace(case, conditions=replace(case.conditions, name=name))
    vars(other).update({**vars(case), **vars(other)})  # what has been worked out is costly
    return other


@dataclass(frozen=True, eq=False)
class Usage:
    """The share of its strength that each split node uses over time, as the mesh gives it."""

    system: System
    time_s: Floats
    coefficients: Floats
    stresses_Pa: Sequence[Floats]
    peaks: Peaks
    clear: Mask

    def at(self, rows: Ints | int, nodes: Ints | slice = slice(None)) -> Floats:
        """At one instant, or each node at an instant of its own."""
        split, materials = self.system.split_nodes, self.system.properties.materials
        weights = np.atleast_2d(self.coefficients[rows]).T[:, :, None]
        stress = np.asarray(
            sum(w * s[nodes] for w, s in zip(weights, self.stresses_Pa, strict=True))
        )
        ratio = np.array([each.poisson_ratio for each in materials])[split.material[nodes], None]
        strain = (1 + ratio) * stress - ratio * (stress @ _NORMAL)[:, None] * _NORMAL
        for number, material in enumerate(materials):
            if material.grain_field is not None:
                here = split.material[nodes] == number
                axes = material.grain_field.at(split.points_m[nodes][here])
                strain[here] = strain_times_modulus(material, axes, stress[here])
        strain /= self._by_node[0][nodes, None]
        places = Places(materials, split.points_m[nodes], split.material[nodes], stress, strain)
        return np.asarray(places.utilisation * self.clear[nodes])

    @cached_property
    def worst(self) -> tuple[Floats, Ints]:
        """Each node's greatest, and its instant.

        That lies at or beside a peak of one of its stresses, so only the worst are followed.
        """
        rows = np.searchsorted(self.time_s, [*self.peaks.time_s.values()])
        tried = np.array([*map(self.at, rows)])
        used, when = tried.max(0), np.take_along_axis(rows, tried.argmax(0)[None], 0)[0]
        for number, _ in self.system.materials_in_use():
            own = np.flatnonzero((self.system.split_nodes.material == number) & (used > 0))
            if len(nodes := own[np.argsort(-used[own])[:_FOLLOWED_PLACES]]):
                history = self._history(nodes)
                used[nodes], when[nodes] = history.max(0), history.argmax(0)
        return used, when

    def worst_share(self, number: int) -> int:
        """The instant that is worst for a material of which a share of the volume must fail."""
        nodes = np.flatnonzero((self.system.split_nodes.material == number) & (self.worst[0] > 0))
        nodes = nodes[:: len(nodes) // _SHARE_PLACES + 1]
        criterion, volumes = self.system.properties.materials[number].criterion, self._by_node[1]
        with np.errstate(divide="ignore"):
            factors = 1 / self._history(nodes)
        return int(np.argmin([each[criterion.governing(each, volumes[nodes])] for each in factors]))

    @cached_property
    def compression(self) -> Floats:
        """At each instant, that of the stress summed over the volume, in which bending cancels."""
        sums = np.array([self._by_node[1] @ stress for stress in self.stresses_Pa])
        return np.asarray(np.maximum(-principal_values(self.coefficients @ sums)[:, 2], 0))

    def _history(self, nodes: Ints) -> Floats:
        batches = np.array_split(np.arange(len(self.time_s)), len(self.time_s) // 200 + 1)
        parts = [self.at(rows.repeat(len(nodes)), np.tile(nodes, len(rows))) for rows in batches]
        return np.concatenate(parts).reshape(-1, len(nodes))

    @cached_property
    def _by_node(self) -> tuple[Floats, Floats]:
        """Young's modulus, and the volume that each stands for."""
        rows_of, system = Layout(self.system).rows_of, self.system
        moduli = rows_of.T @ system.properties.youngs_modulus_Pa / rows_of.sum(0)
        return moduli, rows_of.T @ (system.mesh.volumes_m3 / rows_of.sum(1))


class InstantSearch:
    """`case_at` gives an instant as it is to be judged, and `linear_at` as it was summed."""

    def __init__(
        self,
        usage: Usage,
        linear_at: Callable[[int], CaseResult],
        case_at: Callable[[int], CaseResult],
        judge: Callable[[CaseResult], Verdict],
    ) -> None:
        self._usage, self._linear_at, self._case_at, self._judge = usage, linear_at, case_at, judge
        self._judged: dict[int, Instant] = {}
        self._seen = np.zeros(len(usage.clear))
        """Each node's greatest utilisation at an instant that has been judged."""

    def governing(
        self, peak: int, layers: Mapping[str, int], regions: Mapping[str, Mask]
    ) -> dict[str, Instant]:
        """The `peak` of von Mises stress, and each other instant at which something is weakest.

        `layers` has the worst instant of each tissue in a joint.
        """
        usage, found = self._usage, {peak: "peak"}
        for row in (peak, *layers.values()):
            self._instant(row)
        materials = [(n, m) for n, m in usage.system.materials_in_use() if m.criterion.judges]
        for number, material in materials:
            if not (own := usage.system.split_nodes.material == number) @ usage.worst[0]:
                continue
            if material.criterion.volume_share:
                self._instant(usage.worst_share(number))
            else:
                self._cover(own)
                self._look_further(own, material.name)
        self._most_compressed()
        for name in (*(material.name for _, material in materials), *layers):
            if (weakest := self._weakest(name)) is not None:
                found.setdefault(weakest[1], f"weakest {name}")
        first = min(self._judged.values(), key=lambda each: each.load_factor)
        if first.load_factor < _NEARLY * min(self._judged[row].load_factor for row in found):
            found[first.row] = "buckling"
        for name, row in self._of_regions(regions, found):
            found.setdefault(row, name)
        return {name: self._instant(row).named(name) for row, name in found.items()}

    def _instant(self, row: int) -> Instant:
        if row not in self._judged:
            case = self._case_at(row)
            self._judged[row] = Instant(row, case, self._judge(case))
            self._seen = np.maximum(self._seen, self._usage.at(row))
        return self._judged[row]

    def _weakest(self, material: str) -> tuple[float, int] | None:
        factors = (
            (each.verdict.safety_factor[material], row) for row, each in self._judged.items()
        )
        return min(((f, row) for f, row in factors if f), key=lambda each: each[0], default=None)

    def _cover(self, own: Mask) -> None:
        used, when = self._usage.worst
        if self._seen[top := (used * own).argmax()] < _NEARLY * used[top]:
            self._instant(int(when[top]))

    def _look_further(self, own: Mask, material: str) -> None:
        """A place can beat the verdicts so far only by as much as its stress beats theirs."""
        usage, verdicts = self._usage, 0
        (used, when), rise = usage.worst, np.where(own, _MOST_RISE, 0)
        for _ in range(_MOST_ESTIMATES):
            if (weakest := self._weakest(material)) is None or verdicts == _MOST_VERDICTS:
                return
            enough = (1 + _TOLERANCE) / min(each.load_factor for each in self._judged.values())
            by_verdicts = 1 / (weakest[0] * np.maximum(self._seen, 1e-300))
            bounds = used * np.minimum(rise, by_verdicts)
            if bounds[top := bounds.argmax()] <= enough:
                return
            now, potential = usage.at(row := int(when[top])), self._potential(row)
            near_peak = own & (now > 0.5 * used)
            rise[near_peak] = np.minimum(rise[near_peak], potential[near_peak] / now[near_peak])
            if (np.minimum(potential, now * by_verdicts)[own] > enough).any():
                verdicts += 1
                self._instant(row)

    def _potential(self, row: int) -> Floats:
        failures = (each.verdict.failure for each in self._judged.values())
        length_m, case = max(f.length_mm for f in failures if f) / 1e3, self._linear_at(row)
        return Estimate.of(State.of(case), case.samples.points_m, length_m).potential

    def _most_compressed(self) -> None:
        """A column that is pulled harder than it is pushed still buckles when it is pushed."""
        compression = self._usage.compression
        if compression[[*self._judged]].max() < _NEARLY * compression.max():
            buckling = self._case_at(row := int(compression.argmax())).buckling
            least = min(each.load_factor for each in self._judged.values())
            if buckling is not None and buckling.load_factor < _MOST_RISE * least:
                self._instant(row)

    def _of_regions(
        self, regions: Mapping[str, Mask], found: Mapping[int, str]
    ) -> Iterator[tuple[str, int]]:
        """Instants at which a region is worse than at any in `found`, which grows meanwhile."""
        usage, (used, when) = self._usage, self._usage.worst
        stress, times = usage.peaks.stress_MPa["von_mises"], usage.peaks.time_s["von_mises"]
        for name, inside in regions.items():
            inside = inside & usage.clear if (inside & usage.clear).any() else inside
            shown = (self._linear_at(row).nodes.von_mises_MPa[inside].max() for row in found)
            if max(shown) < _NEARLY * stress[top := (stress * inside).argmax()]:
                yield f"peak in {name}", int(np.searchsorted(usage.time_s, times[top]))
            top = (used * inside).argmax()
            if max(usage.at(row)[inside].max() for row in found) < _NEARLY * (used * inside)[top]:
                yield f"weakest in {name}", int(when[top])
