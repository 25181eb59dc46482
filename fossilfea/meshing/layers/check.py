"""Whether a layer came out where it was asked for, judged by points that should lie in it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from fossilfea.base.errors import InputError, ResultWarning
from fossilfea.base.records import Floats
from fossilfea.meshing.layers.cutting import base_of
from fossilfea.meshing.options import Layer
from fossilfea.meshing.sizing import Zone
from fossilfea.meshing.surface.outline import Outline
from fossilfea.meshing.volume.solid import Solid

_PROBES, _PROBES_PER_TRIANGLE = 4000, 4
NOTABLE_MISS = 0.15
_REMEDY = "Refine its region, or use a smaller element_size."


def layer_probes(solid: Solid, layer: Layer, outline: Outline) -> Floats:
    """Points spread through the space that the layer, not yet added, should take up."""
    base = base_of(solid, layer)
    zone = Zone(layer.where, base, outline)
    reached = zone.over(base.centres)
    if not reached.all():
        faces, points = base.scattered(_PROBES + _PROBES_PER_TRIANGLE * len(reached))
        reached[faces[zone.over(points)]] = True
    if not reached.any():
        return np.zeros((0, 3))
    part, thickness = base.part(reached), layer.thickness_m / outline.scale.unit_m
    faces, points = part.scattered(_PROBES)
    depths = thickness * np.linspace(0.1, 0.9, _PROBES)
    points += (depths if layer.grows_outward else -depths)[:, None] * part.normals[faces]
    # A probe may have gone through a thin wall, or across a narrow gap.
    wanted = (base.closest(points)[0] > 0.9 * depths) & zone.over(points)
    if not layer.grows_outward:
        wanted &= solid.between(solid.body, ~solid.body).winding(points) > 0.5
    return np.asarray(points[wanted])


def missing_share(solid: Solid, bit: int, probes: Floats) -> float:
    if not (members := solid.layer(bit)).any():
        return 1.0
    outside = np.count_nonzero(solid.between(members, ~members).winding(probes) < 0.5)
    return outside / max(len(probes), 1)


def layer_warnings(solid: Solid, layer: Layer, bit: int, missing: float) -> Iterator[ResultWarning]:
    """Raises if the layer has no element."""
    if not solid.layer(bit).any():
        raise InputError(
            f"The layer '{layer.name}' has no element, because its region is narrower than they "
            f"are. {_REMEDY}"
        )
    if missing > NOTABLE_MISS:
        yield ResultWarning(
            "layer-coarse",
            f"About {missing:.0%} of the layer '{layer.name}' is missing, because "
            f"its region is narrow for the elements there. {_REMEDY}",
        )
