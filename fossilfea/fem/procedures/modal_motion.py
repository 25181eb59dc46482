"""How a solid's modes respond under its loads, and how far that can be trusted."""

from __future__ import annotations

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.fem.procedures.modal_response import ModalResponse
from fossilfea.fem.procedures.truncation_error import StaticPart
from fossilfea.fem.results.dynamic.modes import Modes
from fossilfea.fem.results.dynamic.response import Response

_PERIODS_AFTER = 3
_SAMPLING = 2e-3
"""The most by which a peak may be missed, as a share of the root of the strain energy."""
_MOST_INSTANTS = 20_000


class ModalMotion:
    """How some modes respond, at instants close enough to catch every peak."""

    def __init__(
        self,
        static: Response,
        whole: StaticPart,
        modes: Modes,
        damping_ratio: float,
        end_s: float | None,
    ) -> None:
        self.modes, loading, angular = modes, static.loading, 2 * np.pi * modes.frequency_Hz
        shares, rest = whole.shares(modes.vectors), whole.without(modes.vectors, angular)
        start = loading.before @ shares
        self.modal_response = ModalResponse.of(
            loading.time_s, loading.factors @ shares, angular, damping_ratio, start
        )
        rung_out_s = float(loading.time_s[-1] + _PERIODS_AFTER / modes.frequency_Hz[0])
        self.end_s = rung_out_s if end_s is None else end_s
        last_s = max(rung_out_s, self.end_s)

        def sizes(time_s: Floats) -> Floats:
            factors = interpolated(time_s, loading.time_s, loading.factors) - whole.steady
            modal = angular * (factors @ shares + self.modal_response.at(time_s))
            return np.asarray(np.hypot(np.linalg.norm(modal, axis=1), rest.sizes(factors)))

        rough = np.append(loading.time_s, np.linspace(loading.time_s[-1], rung_out_s, 100))
        scale = whole.headroom * max(float(sizes(rough).max()), float(np.finfo(float).tiny))
        bounds, steps = self.modal_response.instants(self.end_s, last_s, _SAMPLING * scale)
        within = bounds[:-1] < self.end_s
        self.thinning, beyond = (
            max(1.0, float(steps[spans].sum()) / _MOST_INSTANTS) for spans in (within, ~within)
        )
        counts = np.ceil(steps / np.where(within, self.thinning, beyond)).clip(1).astype(int)
        places = np.append(0, np.cumsum(counts))
        self.time_s: Floats = np.interp(np.arange(places[-1] + 1), places, bounds)
        every = sizes(self.time_s)
        peak = max(float(every[self.time_s <= self.end_s].max()), float(np.finfo(float).tiny))
        later, peak = every.max() - peak, whole.headroom * peak
        self.later_peak_s = self.time_s[every.argmax()] if later > 0.01 * peak else None
        self.leverage: Floats = angular * np.abs(self.modal_response.at(self.time_s)).max(0) / peak
        """How much an error in each shape is magnified: most where a mode cancels the statics."""
        self.truncation_percent = 100 * float(rest.missed(angular[-1], damping_ratio).max()) / peak


def interpolated(time_s: Floats, known_s: Floats, rows: Floats) -> Floats:
    return np.column_stack([np.interp(time_s, known_s, column) for column in rows.T])
