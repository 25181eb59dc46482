"""How a field on one specimen's surface changes from one run to others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from fossilfea.base.records import Floats, evolve
from fossilfea.report.scenes.drawing.scene import Scene, Shape
from fossilfea.report.scenes.field_view import OWN_SCALE_BARS, draw_together
from fossilfea.report.scenes.style import Style

# Surfaces that lie further apart than this share of their length are of different specimens.
_SAME_SHAPE = 0.02


def draw_differences(
    first: str, skins: Mapping[str, Shape], style: Style, path: Path
) -> str | None:
    """Save each run less the `first`, and return the caption. None if none can be compared."""
    own = skins[first].values
    assert own is not None
    scenes = {}
    for label, skin in skins.items():
        if label != first and (before := values_on(skin, skins[first])) is not None:
            assert skin.values is not None
            change = skin.values - before
            # What the solver leaves unconverged would otherwise fill the colour bar.
            change[np.abs(change) < 1e-5 * np.abs(own).max()] = 0
            scenes[label] = Scene((replace(skin, values=change),))
    if not scenes:
        return None
    title = style.field.title
    title = f"Change in {title[0].lower()}{title[1:]}"
    field = replace(style.field, name="change", title=title, signed=True)
    caption = draw_together(
        scenes, evolve(Style("stress_xx"), field=field, views=style.views, up=style.up), path
    )
    caption = caption.removesuffix(OWN_SCALE_BARS)
    return f"Each run less “{first}”: red is higher, and blue is lower. {caption}"


def values_on(target: Shape, source: Shape) -> Floats | None:
    """The source's values at the target's points, or None if their surfaces are not the same."""
    import pyvista

    assert source.values is not None
    if np.array_equal(target.points_mm, source.points_mm):
        return source.values
    surface = pyvista.PolyData.from_regular_faces(np.array(source.points_mm), source.triangles)
    cells, closest = surface.find_closest_cell(target.points_mm, return_closest_point=True)
    gaps = np.linalg.norm(closest - target.points_mm, axis=1)
    if np.percentile(gaps, 90) > _SAME_SHAPE * np.ptp(source.points_mm, axis=0).max():
        return None
    triangles = source.triangles[cells]
    arms = source.points_mm[triangles] - np.asarray(closest)[:, None]
    areas = np.linalg.norm(np.cross(np.roll(arms, -1, axis=1), np.roll(arms, -2, axis=1)), axis=2)
    values: Floats = np.average(source.values[triangles], axis=1, weights=areas + 1e-300)
    return values
