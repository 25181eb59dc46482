"""What `plot` does: a window where there is a display, or a file."""

from __future__ import annotations

import inspect
import os
import sys
from pathlib import Path
from typing import Any

from fossilfea.base.errors import InputError, suggest, warn
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.dynamic.modes import Modes, posed
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.report.scenes.animation import draw_animation
from fossilfea.report.scenes.drawing.plate import frame_views
from fossilfea.report.scenes.drawing.render import has_opengl, rendering_warnings
from fossilfea.report.scenes.drawing.window import aim, make_plotter
from fossilfea.report.scenes.envelope import envelope_style
from fossilfea.report.scenes.field_scene import field_scene
from fossilfea.report.scenes.field_view import draw_field
from fossilfea.report.scenes.mode_shape import shape_style
from fossilfea.report.scenes.style import Style


def plot_field(
    case: CaseResult, field: str, path: str | os.PathLike[str] | None, **options: Any
) -> None:
    _plot(case, _style(field, options), path)


def plot_response(
    response: Response, field: str, path: str | os.PathLike[str] | None, **options: Any
) -> None:
    style = _style(field, options)
    if path is None or Path(path).suffix.lower() != ".gif":
        _plot(response.peak, envelope_style(response, style), path)
    elif field != "von_mises" or style.vectors or style.cut is not None or style.deformed:
        raise InputError("An animation shows von_mises on the undeformed surface, with no cut.")
    else:
        draw_animation(response, style, Path(path))


def plot_mode(modes: Modes, mode: int, path: str | os.PathLike[str] | None, **options: Any) -> None:
    style = _style("displacement", {"deformed": True, **options})
    _plot(posed(modes, mode), shape_style(style), path)


def _style(field: str, options: dict[str, Any]) -> Style:
    known = inspect.signature(Style).parameters
    for name in options.keys() - known.keys():
        raise InputError(f"plot has no option '{name}'. {suggest(name, known)}")
    return Style(field, **options)


def _plot(case: CaseResult, style: Style, path: str | os.PathLike[str] | None) -> None:
    if path is None and not can_show():
        path = _unused_name(style.field.name)
        warn("no-display", f"There is no display, so the picture is saved as {path}.")
    if path is not None:
        draw_field(case, style, Path(path))
        rendering_warnings()
        return
    scene = field_scene(case, style)
    plotter = make_plotter(scene)
    if scene.scale is not None:
        plotter.add_scalar_bar(scene.scale.label, color="black")
    plotter.add_axes()
    aim(plotter, scene, frame_views(scene.points_mm, style.views_of(case.mesh.size_m)[:1])[0])
    plotter.reset_camera()
    plotter.show()


def can_show() -> bool:
    """Whether there is a screen or a notebook to draw on."""
    screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    return (screen or "ipykernel" in sys.modules) and has_opengl()


def _unused_name(field: str) -> Path:
    path, number = Path(f"{field}.png"), 1
    while path.exists():
        number += 1
        path = Path(f"{field}-{number}.png")
    return path
