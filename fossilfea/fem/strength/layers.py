"""The tissue of a joint's layer, which has no elements, against its own strength."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fossilfea.fem.joints.connection import JointResult
from fossilfea.fem.strength.places import Places
from fossilfea.fem.strength.verdict import WHOLE, Check, Failure, Peak, Verdict, joint_region
from fossilfea.materials.criteria import MODES

# A layer's stress is uniform through its thickness, which is rough at its edge.
_UNCERTAINTY_PERCENT = 3.0


def with_layers(verdict: Verdict, joints: Mapping[str, JointResult], length_m: float) -> Verdict:
    """Each layer is a region of its own, as a body is, and counts towards the whole specimen."""
    checks = {(check.region, check.material, check.mode): check for check in verdict.checks}
    failure = verdict.failure
    for joint, result in joints.items():
        if not (layer := result.layer) or not layer.material.criterion.judges:
            continue
        name, numbers = layer.material.name, np.zeros(len(layer.points_m), int)
        places = Places([layer.material], layer.points_m, numbers, layer.stress_Pa, layer.strain)
        rating, limits = places.rating, layer.material.criterion.limits_MPa
        for number, (mode, demand) in enumerate(places.demands_MPa.items(), start=-1):
            least = float(rating.load_factor[rating.mode == number].min(initial=np.inf))
            factor, top = least if least < np.inf else None, int(demand.argmax())
            peak = Peak(float(demand[top]), places.at_mm(top), factor, None)
            for region in (WHOLE, joint_region(joint)):
                own = Check(region, name, mode, limits.get(mode), peak, None, peak)
                so_far = checks.get(key := (region, name, mode), own)
                clear, raw = _worse(so_far.clear or peak, peak), _worse(so_far.raw, peak)
                checks[key] = replace(so_far, clear=clear, raw=raw)
        worst = int(rating.load_factor.argmin())
        if rating.load_factor[worst] < (failure.load_factor if failure else np.inf):
            failure = Failure(
                float(rating.load_factor[worst]),
                MODES[rating.mode[worst]],
                name,
                places.at_mm(worst),
                float(rating.stress_MPa[worst]),
                length_m * 1e3,
                True,
                _UNCERTAINTY_PERCENT,
                joint,
            )
    order = list(dict.fromkeys(key[:2] for key in checks))
    listed = sorted(
        checks.values(), key=lambda c: (c.region != WHOLE, order.index((c.region, c.material)))
    )
    return replace(verdict, checks=tuple(listed), failure=failure)


def _worse(first: Peak, second: Peak) -> Peak:
    factors = [peak.safety_factor for peak in (first, second) if peak.safety_factor]
    highest = max(first, second, key=lambda peak: peak.stress_MPa)
    least = min(factors, default=None)
    return replace(first, stress_MPa=highest.stress_MPa, at_mm=highest.at_mm, safety_factor=least)
