"""A scene in a PyVista window."""

from __future__ import annotations

from typing import Any

import numpy as np

from fossilfea.report.scenes.drawing.opengl import AMBIENT, DIFFUSE, SHARP_DEGREES
from fossilfea.report.scenes.drawing.render import Camera
from fossilfea.report.scenes.drawing.scene import Scene


def make_plotter(scene: Scene) -> Any:
    import pyvista

    plotter = pyvista.Plotter()
    plotter.set_background("white")
    plotter.enable_parallel_projection()
    light = {"ambient": AMBIENT, "diffuse": DIFFUSE, "specular": 0.0, "show_scalar_bar": False}
    for shape in scene.shapes:
        surface = pyvista.PolyData.from_regular_faces(np.array(shape.points_mm), shape.triangles)
        if shape.values is not None and (scale := scene.scale) is not None:
            surface.point_data[scale.label] = np.array(shape.values)
            look = {
                "scalars": scale.label,
                "clim": (scale.low, scale.high),
                "cmap": scale.colour_map,
            }
        elif isinstance(shape.colours, str):
            look = {"color": shape.colours}
        else:
            surface.cell_data["colour"] = np.round(255 * shape.colours).astype(np.uint8)
            look = {"scalars": "colour", "rgb": True}  # type: ignore[dict-item]
        plotter.add_mesh(
            surface,
            smooth_shading=True,
            split_sharp_edges=True,
            feature_angle=SHARP_DEGREES,
            **look,
            **light,
        )
    return plotter


def aim(plotter: Any, scene: Scene, camera: Camera) -> None:
    *plotter.camera_position, height_mm = camera.eye(scene)
    plotter.camera.parallel_scale = height_mm / 2
    plotter.reset_camera_clipping_range()
