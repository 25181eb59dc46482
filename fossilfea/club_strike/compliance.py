"""Whether the club is stiff enough for the force to be that of a rigid one."""

from __future__ import annotations

import numpy as np

from fossilfea.base.errors import ResultWarning
from fossilfea.base.records import Floats
from fossilfea.chains.impact.result import Impact
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.dynamic.transient import Transient

# As springs in series, a club that stores this share would lower the force by about 5%.
_NOTABLE_PERCENT = 10


def stiffness_products(response: Response) -> Floats:
    """u K u, for each pair of its deflections."""
    fields = response.deflections
    return np.array([[np.vdot(a.displacement_m, b.internal_N) for b in fields] for a in fields])


def compliance_percent(response: Response, impact: Impact, products: Floats) -> float:
    """The most strain energy that the blow adds to the club, against the contact's.

    The contact's is half its peak force times its greatest depth.
    """
    # What a brief blow sets vibrating turns into strain only afterwards.
    half_period_s = 0.5 / response.modes.frequency_Hz[0] if isinstance(response, Transient) else 0.0
    first, last = impact.motion.time_s[[impact.touch, impact.release]]
    start, stop = np.searchsorted(response.time_s, [first, last + half_period_s], "right")
    added = response.coefficients[start - 1 : stop] - response.coefficients[start - 1]
    contact = impact.peak_force_N * impact.depth_m[impact.blow].max()
    return float(100 * ((added @ products) * added).sum(1).max() / contact)


def compliance_warnings(percent: float) -> list[ResultWarning]:
    message = (
        f"The force is that of a rigid club, but this one stores {percent:.0f}% as much energy as "
        "the contact does. It would cushion the blow, so the force and the stress are likely too "
        "high. Remove transient = false, so that it bends."
    )
    return [ResultWarning("club-not-rigid", message)] if percent > _NOTABLE_PERCENT else []
