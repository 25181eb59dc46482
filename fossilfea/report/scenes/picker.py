"""A window in which the right button picks or paints, and the left turns the specimen."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.geometry.vectors import area_vectors, unit_vectors
from fossilfea.report.charts.colours import LOADED
from fossilfea.report.scenes.drawing.plate import frame_views
from fossilfea.report.scenes.drawing.scene import Scene, Shape
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.drawing.window import aim
from fossilfea.report.scenes.plot import can_show

TITLE = "fossilfea pick"

_HELP = "Left button: turn.  Wheel: zoom.  Right button: {}.  Q: finish."


class Brush:
    """It paints the triangles within `radius_mm` of a point, on the side that was touched."""

    def __init__(self, points_mm: Floats, triangles: Ints, radius_mm: float) -> None:
        self.painted: Mask = np.zeros(len(triangles), dtype=bool)
        self._radius_mm = radius_mm
        self._centres = points_mm[triangles].mean(1)
        self._normals = unit_vectors(area_vectors(points_mm, triangles))

    def stroke(self, point_mm: Floats, triangle: int, paint: bool) -> None:
        near = np.linalg.norm(self._centres - point_mm, axis=1) <= self._radius_mm
        # The far side of thin bone is near too, but faces the other way.
        near &= self._normals @ self._normals[triangle] > 0
        self.painted[near] = self.painted[triangle] = paint


def pick_in_window(
    shape: Shape, radius_mm: float, painting: bool, on_pick: Callable[[Floats], None]
) -> Mask:
    """Run until the window is closed, and return which triangles were painted."""
    if not can_show():
        raise InputError(
            "pick needs a screen with OpenGL, and there is none here. Run it on a desktop, "
            "read points off 'fossilfea info --views views.png', or "
            "place landmarks in 3D Slicer and name the file in the study."
        )
    import pyvista
    from vtkmodules.vtkInteractionStyle import vtkInteractorStyleTrackballCamera
    from vtkmodules.vtkRenderingCore import vtkCellPicker

    brush, scene = Brush(shape.points_mm, shape.triangles, radius_mm), Scene((shape,))
    surface = pyvista.PolyData.from_regular_faces(np.array(shape.points_mm), shape.triangles)
    surface.cell_data["painted"] = brush.painted.astype(np.uint8)
    plotter = pyvista.Plotter(title=TITLE, off_screen=False, notebook=False)
    plotter.add_mesh(surface, cmap=[shape.colours, LOADED], clim=(0, 1), show_scalar_bar=False)
    plotter.add_text(_HELP.format("paint (with Ctrl, erase)" if painting else "pick"), font_size=10)
    plotter.add_axes()
    plotter.enable_parallel_projection()
    view = View.named("oblique", np.ptp(shape.points_mm, axis=0))
    aim(plotter, scene, frame_views(shape.points_mm, [view])[0])
    plotter.reset_camera()
    interactor, picker, style = (
        plotter.iren.interactor,
        vtkCellPicker(),
        vtkInteractorStyleTrackballCamera(),
    )
    picker.SetTolerance(1e-6)
    held = False

    def touch() -> None:
        if not picker.Pick(*interactor.GetEventPosition(), 0, plotter.renderer):
            return
        point = np.array(picker.GetPickPosition())
        if not painting:
            brush.painted[:] = False
            on_pick(point)
        brush.stroke(point, picker.GetCellId(), not (painting and interactor.GetControlKey()))
        surface.cell_data["painted"][:] = brush.painted
        plotter.render()

    def on_button(_: Any, event: str) -> None:
        nonlocal held
        if held := event == "RightButtonPressEvent":
            touch()

    def on_move(*_: Any) -> None:
        if held and painting:
            touch()
        else:
            style.OnMouseMove()

    style.AddObserver("RightButtonPressEvent", on_button)
    style.AddObserver("RightButtonReleaseEvent", on_button)
    style.AddObserver("MouseMoveEvent", on_move)
    plotter.iren.style = style
    plotter.show()
    return brush.painted
