"""The picture of a contact's pressure, on each of its two bodies."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.units import show_number
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.geometry.bodies import faces_of
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.vectors import area_vectors, unit_vectors
from fossilfea.report.scenes.drawing.plate import WINDOW_SHAPE, draw_panels, frame_views
from fossilfea.report.scenes.drawing.scene import ColourScale, Scene, compact
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.style import rounded_up

_SURROUNDINGS = 1.6


def draw_pressure(case: CaseResult, name: str, path: Path, up: Floats | None) -> str:
    """Save the picture of a joint that bears some pressure, and return the caption."""
    result, mesh, bodies = case.joints[name], case.mesh, case.system.described[name].between
    assert result.pressure_Pa is not None
    pressure, (triangles, faces) = result.pressure_Pa / 1e6, outer_triangles(mesh)
    peak = result.figures["peak_pressure_MPa"]
    scale, panels = ColourScale("Contact pressure (MPa)", 0.0, rounded_up(peak), "YlOrRd"), []
    for body in bodies:
        own = triangles[faces_of(mesh, body)[faces]]
        pressed = own[pressure[own].max(1) > 0]
        pushes = pressure[pressed].mean(1)[:, None] * area_vectors(mesh.points_m, pressed)
        way = pushes.sum(0)
        if np.linalg.norm(way) < 0.2 * np.linalg.norm(pushes, axis=1).sum():  # it is gripped
            way = pushes[np.linalg.norm(pushes, axis=1).argmax()]
        view = View.named(unit_vectors(way).round(2), mesh.size_m * 1e3, up)
        (camera,) = frame_views(mesh.points_mm[np.unique(pressed)], [view])
        width_mm = _SURROUNDINGS * max(camera.width_mm, camera.height_mm / WINDOW_SHAPE)
        shape = compact(mesh.points_mm, own, pressure)
        scene = Scene((shape,), scale, window=(camera.centre_mm, width_mm))
        panels.append((scene, [f"on {body}"], [view]))
    draw_panels(panels, path)
    doubt = "" if result.figures["peak_settled"] else ", which the size of the elements sets"
    return (
        f"The pressure in the joint '{name}', on each body with the other taken away. They touch "
        f"over {show_number(result.figures['area_mm2'], 3)} mm², and the peak is "
        f"{show_number(peak, 3)} MPa{doubt}."
    )
