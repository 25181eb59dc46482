"""Statistics that weight by volume, so that they do not depend on where the mesh is fine."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fossilfea.base.records import Floats

_PERCENTS = (1, 50, 95, 99)


def weighted_percentiles(values: Floats, weights: Floats, percents: Sequence[float]) -> list[float]:
    """For each percentage, the least value that this much of the weight does not exceed."""
    found = np.percentile(values, percents, weights=weights, method="inverted_cdf")
    return [float(value) for value in found]


def near_peak(values: Floats, volumes: Floats, percent: float) -> float:
    """The least of the greatest `percent` of the values, which are not negative.

    Refinement crowds elements into a singular speck, so they must also fill a tenth of that share
    of the volume.
    """
    by_count = float(np.percentile(values, 100 - percent, method="higher"))
    if volumes[values >= by_count].sum() >= percent / 1000 * volumes.sum():
        return by_count
    return weighted_percentiles(values, volumes, [100 - percent / 10])[0] or by_count


def volume_statistics(values: Floats, volumes: Floats) -> dict[str, float]:
    found = weighted_percentiles(values, volumes, _PERCENTS)
    percentiles = {f"p{percent}": value for percent, value in zip(_PERCENTS, found, strict=True)}
    return {"mean": float(np.average(values, weights=volumes)), **percentiles}
