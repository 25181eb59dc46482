"""Damage as it spreads: the whole bone at the end, and the place close up at several steps."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.units import show_number, significant
from fossilfea.fem.results.fracture import Fracture
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.report.charts.colours import BONE
from fossilfea.report.scenes.drawing.plate import WINDOW_SHAPE, draw_panels, frame_views
from fossilfea.report.scenes.drawing.scene import Mark, Scene, compact
from fossilfea.report.scenes.failure_view import facing_view

_SHADES = (("sound", BONE), ("under half of its strength lost", "#f6b93b"))
_MORE_SHADES = (("over half lost", "#e8590c"), ("broken", "#7a0c0c"))
_SHARES_OF_WORK = (0.15, 0.5)


def shown_steps(fracture: Fracture) -> list[int]:
    """The peak, two on the way down, and the last."""
    volumes, peak = fracture.system.mesh.volumes_m3, fracture.peak_step
    lost = np.array([volumes[elements] @ shares for elements, shares in fracture.damaged])
    marks = lost[peak] + np.multiply(_SHARES_OF_WORK, lost[-1] - lost[peak])
    reached = lost[np.searchsorted(lost, marks).clip(peak, len(lost) - 1)]
    # Of two points with the same damage, the first is only a dip in the curve.
    steps = (np.searchsorted(lost, reached, "right") - 1).clip(peak)
    return sorted({peak, *steps.tolist(), len(lost) - 1})


def draw_damage(fracture: Fracture, path: Path, up: Floats | None) -> str:
    """Save the picture, and return its caption."""
    from matplotlib.colors import to_rgb

    mesh, at_mm, steps = fracture.system.mesh, np.array(fracture.at_mm), shown_steps(fracture)
    triangles, faces = outer_triangles(mesh)
    skin, shades = compact(mesh.points_mm, triangles), (*_SHADES, *_MORE_SHADES)
    colours = np.array([to_rgb(colour) for _, colour in shades])

    def scene(step: int) -> Scene:
        lost = fracture.damage(step)[mesh.topology.owners[faces]]
        shade = np.digitize(lost, [0.005, 0.5, 0.99])
        return Scene((replace(skin, colours=colours[shade]),), legend=shades)

    view = facing_view(skin, at_mm, up)[0]
    (camera,) = frame_views(skin.points_mm, [view])
    width_mm = 1.1 * max(camera.width_mm, camera.height_mm / WINDOW_SHAPE)
    ring, end = Mark(at_mm, "ring", "#0b57d0"), scene(-1)
    whole = replace(end, marks=(ring,), window=(camera.centre_mm, width_mm))
    behind = replace(view, axes=view.axes * [[-1], [1], [-1]])
    groups = [(whole, ["at the end"], [view])]
    groups.append((replace(whole, marks=()), ["at the end, from behind"], [behind]))
    worst = mesh.centroids_m[fracture.damage() >= 0.5 * fracture.damage().max()] * 1e3
    reach_mm = np.quantile(np.linalg.norm(worst - at_mm, axis=1), 0.9)
    window = at_mm, float(np.clip(3.5 * reach_mm, 0.2 * width_mm, width_mm))
    for number, step in enumerate(steps, start=1):
        load = f"{show_number(significant(fracture.loads_N[step]), 3)} N"
        is_peak = step == fracture.peak_step
        close = replace(scene(step), window=window, marks=(ring,) * is_peak)
        when = f"at {'the peak, ' * is_peak}{load}" if fracture.loads_N[step] else "broken through"
        groups.append((close, [f"{number}: {when}"], [view]))
    draw_panels(groups, path)
    return (
        "The damage that shows at the surface, as it spreads. The ring marks where it grows at the "
        "peak, and the numbers are those on the curve."
    )
