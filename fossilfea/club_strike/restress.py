"""The club's peak stress in other strikes, from the solves and the modes of the first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.chains.impact.result import Impact
from fossilfea.club_strike.club import RigidClub
from fossilfea.club_strike.compliance import (
    compliance_percent,
    compliance_warnings,
    stiffness_products,
)
from fossilfea.fem.model.varying_loads import LoadOverTime
from fossilfea.fem.procedures.modal_motion import ModalMotion
from fossilfea.fem.procedures.transient import ENOUGH_PERCENT
from fossilfea.fem.procedures.truncation_error import StaticPart
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.results.peaks import PeakSearch
from fossilfea.fem.tensors import von_mises

_SAME_LOAD = 1e-6
_BATCH = 200


@dataclass(frozen=True)
class Stresses:
    """Peak von Mises stress, as the mesh gives it."""

    quasi_static_MPa: float
    transient_MPa: float | None
    time_s: float
    """Of the transient peak, if there is one."""
    warnings: tuple[str, ...]


def peak_stresses(
    response: Response, club: RigidClub, impacts: Sequence[Impact]
) -> list[Stresses | None]:
    """None for a strike whose loads are no mixture of the first one's."""
    products = stiffness_products(response)
    sizes = np.sqrt(products.diagonal())
    searches: dict[Response, _Highest] = {}
    others = [_reloaded(response, club.loads(impact)) for impact in impacts]
    for other in filter(None, others):
        static = other.quasi_static if isinstance(other, Transient) else other
        searches |= {each: _Highest(each, sizes) for each in (static, other)}
    for stresses in response.clear_stresses_Pa():
        for search in searches.values():
            search.add(stresses)

    def found(other: Response | None, impact: Impact) -> Stresses | None:
        if other is None:
            return None
        peak = searches[other]
        if not isinstance(other, Transient):
            stiff = compliance_warnings(compliance_percent(other, impact, products))
            return Stresses(peak.stress_MPa, None, peak.time_s, tuple(n.code for n in stiff))
        warnings = ("too-few-modes",) * (other.truncation_percent > ENOUGH_PERCENT)
        slow = searches[other.quasi_static]
        return Stresses(slow.stress_MPa, peak.stress_MPa, peak.time_s, warnings)

    return [found(other, impact) for other, impact in zip(others, impacts, strict=True)]


def _reloaded(response: Response, loads: Sequence[LoadOverTime]) -> Response | None:
    """Only its instants and its coefficients are those of the new loads."""
    loading = response.loading
    parts = [load.unit_loads(loading.unloaded.mass) for load in loads]
    wanted, time_s = np.hstack([part.factors for part in parts]), parts[0].time_s
    factors = np.linalg.lstsq(loading.mixes.T, wanted.T, rcond=None)[0].T
    if np.abs(factors @ loading.mixes - wanted).max() > _SAME_LOAD * np.abs(wanted).max():
        return None
    if not isinstance(response, Transient):
        return replace(response, time_s=time_s, coefficients=factors)
    loading = replace(loading, time_s=time_s, factors=factors, before=factors[0])
    static = replace(response.quasi_static, loading=loading, time_s=time_s, coefficients=factors)
    motion = ModalMotion(
        static, StaticPart.of(static), response.modes, response.damping_ratio, None
    )
    slow = [np.interp(motion.time_s, time_s, column) for column in factors.T]
    return replace(
        response,
        time_s=motion.time_s,
        coefficients=np.column_stack([*slow, motion.modal_response.at(motion.time_s)]),
        truncation_percent=motion.truncation_percent,
        quasi_static=static,
    )


class _Highest:
    """The greatest von Mises stress anywhere at any time, without visiting most places.

    Von Mises stress is a norm, so the sum of each pattern's own peak bounds it. The patterns are
    the history's principal ones, in strain energy, which keeps that bound close.
    """

    def __init__(self, response: Response, sizes: Floats) -> None:
        self._response, sizes = response, sizes[: len(response.deflections)]
        left, weights, right = np.linalg.svd(response.coefficients * sizes, full_matrices=False)
        self._patterns = (np.abs(left).max(0) * weights)[:, None] * right / sizes
        self.stress_MPa = self.time_s = 0.0

    def add(self, stresses_Pa: Floats) -> None:
        """Indexed by deflection, place and component."""
        response = self._response
        stresses = stresses_Pa[: len(response.deflections)]
        bounds = von_mises(np.tensordot(self._patterns, stresses, 1)).sum(0) / 1e6
        order = np.argsort(-bounds)
        for start in range(0, len(order), _BATCH):
            places = order[start : start + _BATCH]
            if bounds[places[0]] <= self.stress_MPa:
                return
            search = PeakSearch(response.time_s, response.coefficients)
            search.add(list(stresses[:, places]), np.ones(len(places), dtype=bool))
            if (highest_MPa := float(search.highest_Pa.max()) / 1e6) > self.stress_MPa:
                self.stress_MPa = highest_MPa
                self.time_s = float(response.time_s[search.highest_Pa.argmax()])
