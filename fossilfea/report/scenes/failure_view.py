"""The picture of where a specimen first fails: the whole of it, and that place close up."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.records import Floats, evolve
from fossilfea.base.units import show_number
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fields import ScalarField
from fossilfea.fem.tensors import Tensors
from fossilfea.geometry.vectors import area_vectors, unit_vectors
from fossilfea.materials.rating import rate_at
from fossilfea.report.scenes.drawing.marks import hidden
from fossilfea.report.scenes.drawing.plate import WINDOW_SHAPE, draw_panels, draw_plate, frame_views
from fossilfea.report.scenes.drawing.scene import Mark, Shape
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.field_scene import field_scene
from fossilfea.report.scenes.field_view import show_scale
from fossilfea.report.scenes.mode_shape import shape_style
from fossilfea.report.scenes.style import Style, rounded_up

_RING = "#0b57d0"
_CLOSE_UP = 0.2
_BUCKLED = 0.1
_MOST_SPOTS = 5
_STEEPEST = 0.75


def draw_failure(
    case: CaseResult, summary: Mapping[str, Any], path: Path, up: Floats | None = None
) -> str:
    """Save the picture for a case and its summary, and return the caption.

    With no verdict, the place is that of the greatest von Mises stress.
    """
    failure = summary["failure"]
    if failure and failure["mode"] == "buckling":
        return _draw_buckling(case, np.array(failure["at_mm"]), path, up)
    if failure is None:
        at_mm, style = np.array(summary["von_mises_peak_at_mm"]), Style()
        what, note = "the stress is greatest", ""
    else:
        at_mm, style = np.array(failure["at_mm"]), share_style(case, failure["load_factor"])
        what = "it first fails"
        note = (
            " The colours are the mesh's raw values, which can be far too high at single points,"
            " such as sharp corners. The verdict comes from refining those places."
        )
        if joint := failure.get("joint"):
            note += f" What fails is the layer of the joint '{joint}', which is not drawn."
    whole = field_scene(case, style)
    view, is_inside = facing_view(whole.shapes[0], at_mm, up)
    close = whole
    if is_inside:
        close = field_scene(case, evolve(style, cut=(at_mm / 1e3, view.axes[2])))
    ring = Mark(at_mm, "ring", _RING)
    (camera,) = frame_views(whole.points_mm, [view])
    width_mm = 1.1 * max(camera.width_mm, camera.height_mm / WINDOW_SHAPE)
    spots = _hot_spots(summary, at_mm, 0.03 * width_mm)
    whole = replace(whole, marks=(*spots, ring), window=(camera.centre_mm, width_mm))
    close = replace(close, scale=whole.scale, marks=(ring,), window=(at_mm, _CLOSE_UP * width_mm))
    titles = f"where {what}", "close up" + ", cut open" * is_inside
    draw_panels([(whole, titles[:1], [view]), (close, titles[1:], [view])], path)
    # A raw peak of several times the strength would seem to contradict the answer above it.
    scale = show_scale([whole, close], style.field.unit, with_peaks=failure is None)
    return (
        f"The ring marks where {what}{', which is inside' * is_inside}"
        f"{', and the numbers mark the other hot spots' * bool(spots)}. "
        f"{scale}{note}"
    )


def _draw_buckling(case: CaseResult, at_mm: Floats, path: Path, up: Floats | None) -> str:
    assert case.buckling is not None
    shape, size_mm = case.buckling.shape, case.mesh.size_m * 1e3
    style = shape_style(Style("displacement", deformed=_BUCKLED * size_mm.max()))
    scene = field_scene(replace(case, displacement_m=shape / 1e3), style)
    motion = shape[np.linalg.norm(case.mesh.points_mm - at_mm, axis=1).argmin()]
    ring = Mark(at_mm + _BUCKLED * size_mm.max() * motion, "ring", _RING)
    across = int(np.argmin(np.abs(motion) + size_mm / size_mm.max()))
    views = [View.named(view, size_mm, up) for view in (f"+{'xyz'[across]}", "oblique")]
    draw_plate(replace(scene, marks=(ring,)), views, path)
    return (
        "The shape in which it buckles, at an arbitrary size. The ring marks where it moves most."
    )


def share_style(case: CaseResult, load_factor: float) -> Style:
    def used_percent(places: Tensors) -> Floats:
        shares = np.zeros(len(places.material))
        for number, material in case.system.materials_in_use():
            here = places.material == number
            states = places.points_m[here], places.stress_Pa[here], places.strain[here]
            shares[here] = 100 / rate_at(material, *states).load_factor
        return shares

    field = ScalarField("strength_used", "Share of the strength used", "%", False, used_percent)
    limits = 0.0, rounded_up(100 / load_factor)
    return evolve(Style(), field=field, range=limits, colour_map="YlOrRd")


def _hot_spots(summary: Mapping[str, Any], failure_mm: Floats, apart_mm: float) -> list[Mark]:
    spots = enumerate(summary["verdict"]["hot_spots"][:_MOST_SPOTS], start=1)
    return [
        Mark(np.array(spot["at_mm"]), "dot", _RING, show_number(number))
        for number, spot in spots
        if not spot["artefact_of"] and np.linalg.norm(spot["at_mm"] - failure_mm) > apart_mm
    ]


def facing_view(skin: Shape, at_mm: Floats, up: Floats | None) -> tuple[View, bool]:
    """A view that shows the point and the specimen's length, and whether none can show it."""
    size = np.ptp(skin.points_mm, axis=0)
    distances = np.linalg.norm(skin.points_mm[skin.triangles].mean(1) - at_mm, axis=1)
    nearest = skin.triangles[distances <= 1.5 * distances.min()]
    normal = unit_vectors(area_vectors(skin.points_mm, nearest).sum(0, keepdims=True))[0]
    ways = np.array(
        [way for way in product((-1, -0.45, 0, 0.45, 1), repeat=3) if 1 in map(abs, way)]
    )
    ways = unit_vectors(ways)
    # Square-on views look flat, and one along the specimen shows little of it.
    oblique = np.count_nonzero(ways, axis=1)
    scores = ways @ normal + 0.35 * oblique - 0.9 * np.abs(ways[:, size.argmax()])
    if up is not None:  # from above or below, nothing looks upright
        scores -= 2 * (np.abs(ways @ up) > _STEEPEST)
    views = [View.named(way, size, up) for way in ways[np.argsort(-scores, kind="stable")]]
    clear = next((view for view in views if not hidden(at_mm[None], skin, view)[0]), None)
    return clear or views[0], clear is None
