"""When the tissue of each joint's layer, which has no elements, is at its worst."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.fem.results.peaks import PeakSearch
from fossilfea.fem.strength.places import Places
from fossilfea.fem.system.system import System


def worst_in_layers(
    system: System, displacements_m: Sequence[Floats], coefficients: Floats
) -> dict[str, int]:
    """For each tissue that has a strength, the row of `coefficients` at which it uses most."""
    found: dict[str, tuple[float, int]] = {}
    for name, joint in system.described.items():
        if (tissue := joint.material) is None or not tissue.criterion.judges:
            continue
        results = (system.joints[name].result(moved) for moved in displacements_m)
        layers = [each.layer for each in results if each.layer is not None]
        stresses, strains = [each.stress_Pa for each in layers], [each.strain for each in layers]
        search = PeakSearch(np.arange(len(coefficients), dtype=float), coefficients)
        search.add(stresses, np.zeros(len(stresses[0]), dtype=bool))
        # Each point is rated at the peak of each of its stresses.
        rows = np.array([*search.peaks().time_s.values()], dtype=int)
        stress, strain = (
            np.einsum("mpd,dpc->mpc", coefficients[rows], np.array(each)).reshape(-1, 6)
            for each in (stresses, strains)
        )
        points_m = np.tile(layers[0].points_m, (len(rows), 1))
        used = Places([tissue], points_m, np.zeros(rows.size, int), stress, strain).utilisation
        worst = float(used.max()), int(rows.flat[used.argmax()])
        found[tissue.name] = max(worst, found.get(tissue.name, worst))
    return {name: row for name, (_, row) in found.items()}
