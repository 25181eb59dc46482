"""Figures of results, with their captions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from fossilfea.base.units import show_mm, show_number
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fields import BUCKLING
from fossilfea.report.scenes.drawing.plate import draw_panels, draw_plate
from fossilfea.report.scenes.drawing.scene import Scene
from fossilfea.report.scenes.field_scene import field_scene, magnification, scene_values
from fossilfea.report.scenes.style import Style

OWN_SCALE_BARS = " Each has its own scale bar."


def draw_field(case: CaseResult, style: Style, path: Path) -> str:
    """Save the figure, and return its caption."""
    scene = field_scene(case, style)
    views = style.views_of(case.mesh.size_m)
    draw_plate(scene, views, path, style.width_mm, style.dpi, style.copies)
    if style.field is BUCKLING and case.buckling:
        factor = show_number(case.buckling.load_factor, 3)
        return f"The shape in which it buckles at {factor} times the loads, at an arbitrary size."
    return _caption([scene], style) + _magnified(magnification(case, style))


def draw_together(scenes: Mapping[str, Scene], style: Style, path: Path) -> str:
    """Save several specimens' scenes on one colour scale, and return the caption."""
    listed = list(scenes.values())
    scale = None if style.vectors else style.colour_scale(np.hstack([*map(scene_values, listed)]))
    views = style.views_of(np.ptp(listed[0].points_mm, axis=0))[: None if style.views else 2]
    groups = [
        (replace(scene, scale=scale), [f"{name}: {view.title}" for view in views], views)
        for name, scene in scenes.items()
    ]
    draw_panels(groups, path, style.width_mm, style.dpi, style.copies)
    listed = [scene for scene, _, _ in groups]
    return f"{_caption(listed, style)}{_magnified(style.deformed)}{OWN_SCALE_BARS}"


def _magnified(factor: float) -> str:
    size = "at its true size" if factor == 1 else f"{show_number(factor)} times its size"
    return f" The deformation is drawn {size}." if factor else ""


def _caption(scenes: list[Scene], style: Style) -> str:
    cut = "" if style.cut is None else f"a cut through {show_mm(style.cut[0])}"
    if style.vectors:
        return (
            f"The directions of the greatest tension and compression on {cut or 'the surface'}. "
            "A bar's length goes with its stress."
        )
    field, of = style.field, "" if style.body is None else f" of '{style.body}'"
    return (
        f"{field.title} on the surface{of}{cut and f' and on {cut}'}. "
        f"{show_scale(scenes, field.unit)}"
        + " Tension is positive."
        * (field.signed and field.unit != "mm" and field.name != "change")
    )


def show_scale(scenes: list[Scene], unit: str, with_peaks: bool = True) -> str:
    """The ends of the first scene's colour bar, and the values that lie beyond them."""
    scale, values = scenes[0].scale, np.hstack([*map(scene_values, scenes)])
    assert scale is not None
    unit = unit if unit == "%" else f" {unit}"
    low, high = (show_number(end, beside=scale.high - scale.low) for end in (scale.low, scale.high))
    under, over = scale.passed_by(values)
    beyond = [f"down to {show_number(values.min(), 3)}"] * under
    beyond += [f"up to {show_number(values.max(), 3)}"] * over
    ends = "its pointed ends stand" if len(beyond) == 2 else "its pointed end stands"
    more = f", and {ends} for values {' and '.join(beyond)}{unit}" * bool(beyond)
    return f"The colour bar runs from {low} to {high}{unit}{more * with_peaks}."
