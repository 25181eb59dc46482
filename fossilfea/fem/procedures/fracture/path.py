"""Follow the damage, with the load as the unknown, so that the path can turn back.

Each step supposes a little more damage, solves once, and finds the load at which the softening law
absorbs just that much energy. An element too large to soften stably breaks at once instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.fem.procedures.fracture.band import BRITTLE, Band, Reading
from fossilfea.fem.procedures.fracture.damage import Damage
from fossilfea.fem.procedures.fracture.secant import Secant

_NEAR_PEAK = 0.9
# Near the peak and well past it: how far ahead brittle elements are broken, the most that a
# softening one's strain may grow in a step, and the most strength that it may lose.
_FINE, _COARSE = (0.015, 0.15, 0.08), (0.25, 0.3, 0.3)
_QUICKENING = 1.5
_HOTTEST, _LEAST_LOSS = 200, 0.03


@dataclass(frozen=True, eq=False)
class Step:
    """A state of equilibrium."""

    load_factor: float
    work_J: float
    """u'Ku under the loads as given."""
    damage: Damage
    next_to_fail: int
    mode: Ints
    has_snapped: bool
    """Whether elements broke at once on the way to it."""
    is_apart: bool = False
    """Whether only broken elements hold it together. It then bears no load."""


def steps(band: Band, secant: Secant, by_displacement: bool) -> Iterator[Step]:
    system, reading = band.posed, band.first
    damage = Damage.none(count := system.mesh.element_count)
    onset_Pa, before = np.full(count, np.inf), np.zeros(count)
    supposed_J, peak, snapped = 0.0, 0.0, np.zeros(count, dtype=bool)
    # A sliver is not worth many steps.
    hottest = np.argsort(reading.utilisation * band.relief)[-_HOTTEST:]
    least_J = _LEAST_LOSS * float(np.median(band.capacity_J[hottest]))
    while True:
        used, brittleness, brittle = _demands(band, reading, damage, onset_Pa)
        soft = ~brittle & ~damage.is_broken & (used > 0)
        breaking = used * brittle
        factor = min(
            1 / max(breaking.max(), 1e-300),
            _absorbing(supposed_J, damage.taken(soft), used[soft], brittleness[soft], band, soft),
        )
        nearest = int((used / damage.threshold).argmax())
        now, work_J = factor * used * soft, secant.work_J
        damage, last = damage.grown(now, brittleness), damage
        snapped |= damage.is_broken & ~last.is_broken
        yield Step(factor, work_J, damage, nearest, reading.mode, bool(snapped.any()))

        peak = max(peak, load := factor * (work_J if by_displacement else 1))
        ahead, most_growth, most_loss = _FINE if load > _NEAR_PEAK * peak else _COARSE
        snapped = factor * breaking * max(1 + _FINE[0], min(1 + ahead, peak / load)) >= 1
        snapped &= factor * breaking.max() * (1 + _FINE[0]) > 1
        softening = now > 0.98 * damage.threshold
        growth = _growth(now, before, softening, most_growth)
        furthest = damage.utilisation_after(most_loss, brittleness)
        for least in np.geomspace(ahead / 2, most_growth, 4):
            later = np.minimum(now * np.exp(np.maximum(growth, least * softening)), furthest)
            trial = damage.grown(later, brittleness)
            supposed_J = float(band.capacity_J @ (damage.strength - trial.strength))
            if supposed_J > least_J:
                break
        # What a break throws upon softening elements is theirs to absorb.
        supposed_J += band.capacity_J[snapped].sum() / 2
        starts = (damage.compliance == 1) | np.isinf(onset_Pa)
        onset_Pa = np.where(starts, (reading.greatest_Pa + 1e-100) / (used + 1e-200), onset_Pa)
        damage, trial, before = damage.broken(snapped), trial.broken(snapped), now

        secant.solve(trial.compliance)
        reading = Reading.at(system, secant.displacement_m)
        band.follow(trial.strength)
        held_J = reading.energy_J_m3 * system.mesh.volumes_m3 / trial.compliance
        if held_J[trial.is_broken].sum() > secant.work_J / 4:
            yield Step(0.0, secant.work_J, trial, nearest, reading.mode, True, is_apart=True)
            return


def _demands(
    band: Band, reading: Reading, damage: Damage, onset_Pa: Floats
) -> tuple[Floats, Floats, Mask]:
    """Each element's utilisation at a load factor of one, its brittleness, and if it will snap."""
    sound, used = damage.compliance == 1, reading.utilisation * band.relief
    # A soft band is confined by its neighbours, which must not let it bear more than at first.
    used = np.where(sound, used * band.gradient, np.maximum(used, reading.greatest_Pa / onset_Pa))
    own = band.brittleness(reading)
    brittle = sound & (own > BRITTLE)
    # At a crack's tip, a large element gives way when it holds its fracture energy (Bažant 1983).
    # A flaw that is smaller than the element releases less.
    nodes_of, volumes_m3 = band.layout.nodes_of, band.layout.mesh.volumes_m3
    flaws_m3 = (nodes_of.T @ (volumes_m3 * damage.is_broken))[nodes_of.indices]
    flaw = np.cbrt(np.minimum(np.maximum.reduceat(flaws_m3, nodes_of.indptr[:-1]) / volumes_m3, 1))
    used = np.maximum(used, brittle * reading.utilisation * band.relief * np.sqrt(own * flaw))
    return used, np.where(sound, own, band.brittleness(reading, used)), brittle


def _absorbing(
    energy_J: float, damage: Damage, used: Floats, brittleness: Floats, band: Band, rows: Mask
) -> float:
    """The least load factor at which these elements absorb that energy."""
    if not len(used):
        return np.inf
    onsets, capacity_J = damage.threshold / used, band.capacity_J[rows]

    def is_enough(factor: float) -> bool:
        near = onsets < factor
        some = damage.taken(near)
        lost = some.strength - some.grown(factor * used[near], brittleness[near]).strength
        return bool(capacity_J[near] @ lost >= (1 - 1e-9) * energy_J)

    low = float(onsets.min())
    if energy_J <= 0:
        return low
    energy_J, high = min(energy_J, float(capacity_J @ damage.strength)), 1.1 * low
    while not is_enough(high):
        low, high = high, 1.5 * high
    for _ in range(18):
        middle = (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def _growth(now: Floats, before: Floats, softening: Mask, most: float) -> Floats:
    """The logarithm of each strain's growth in the next step, carried on from the last."""
    known = (now > 0) & (before > 0)
    growth = np.log(np.divide(now, before, out=np.ones(len(now)), where=known))
    fastest = np.quantile(growth[softening], 0.9) if softening.any() else 0.0
    return np.asarray(np.clip(growth * min(_QUICKENING, most / max(fastest, 1e-9)), 0, 2 * most))
