"""A specimen from six sides, each on a grid of its coordinates, to read points off."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.files.atomic import atomic_file
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.segmentation import Segmentation
from fossilfea.geometry.surface import Surface
from fossilfea.report.charts.colours import BLUE
from fossilfea.report.scenes.drawing.marks import LANDMARK_COLOUR, draw_marks
from fossilfea.report.scenes.drawing.opengl import Image
from fossilfea.report.scenes.drawing.plate import frame_views
from fossilfea.report.scenes.drawing.render import Camera, render
from fossilfea.report.scenes.drawing.scene import Mark, Scene, Shape, compact
from fossilfea.report.scenes.drawing.views import View

_PIXELS, _MOST_VOXELS_A_SIDE = 900, 400
_PANEL_INCHES = 6.0


def outside(specimen: Segmentation | Surface | Mesh) -> Shape:
    if isinstance(specimen, Surface):
        return Shape(specimen.points_mm, specimen.triangles)
    if isinstance(specimen, Mesh):
        return compact(specimen.points_mm, outer_triangles(specimen)[0])
    from scipy.ndimage import gaussian_filter
    from skimage.measure import block_reduce, marching_cubes

    # A block with any specimen in it counts, so that thin walls show no holes.
    group = -(-max(specimen.mask.shape) // _MOST_VOXELS_A_SIDE)
    mask = np.pad(block_reduce(specimen.mask, group, np.max), 2).astype(np.float32)
    field = 0.2 * mask + 0.8 * gaussian_filter(mask, 0.5)
    indices, triangles, *_ = marching_cubes(field, 0.5)
    points_m = specimen.scan.positions_m((indices - 2) * group + (group - 1) / 2)
    return Shape(points_m * 1e3, triangles)


def draw_grid_views(
    shape: Shape, path: Path, landmarks_mm: Mapping[str, Any] | None = None
) -> None:
    from matplotlib.figure import Figure

    size = np.ptp(shape.points_mm, axis=0)
    views = [View.named(sign + "xyz"[axis], size) for axis in np.argsort(size) for sign in "+-"]
    named = (landmarks_mm or {}).items()
    marks = tuple(Mark(np.array(at), "dot", LANDMARK_COLOUR, name) for name, at in named)
    scene = Scene((shape,), marks=marks)
    cameras = frame_views(scene.points_mm, views)
    images = render(scene, cameras, _PIXELS)
    row_inches = _PANEL_INCHES * cameras[0].height_mm / cameras[0].width_mm + 0.7
    figure: Any = Figure(figsize=(2 * _PANEL_INCHES + 1.4, 3 * row_inches), layout="constrained")
    for axes, camera, image in zip(figure.subplots(3, 2).flat, cameras, images, strict=True):
        draw_on_grid(axes, camera, image)
        draw_marks(axes, scene, camera.view, np.abs(camera.view.axes[:2]).dot, 8)
    with atomic_file(path) as scratch:
        figure.savefig(scratch, dpi=130, facecolor="white")


def draw_on_grid(axes: Any, camera: Camera, image: Image) -> None:
    """The camera must be square to the axes. A coordinate may run either way along the page."""
    extent, labels = [], []
    for way, span in zip(camera.view.axes, (camera.width_mm, camera.height_mm), strict=False):
        axis = int(np.abs(way).argmax())
        extent += [camera.centre_mm[axis] + side * way[axis] * span / 2 for side in (-1, 1)]
        labels.append(f"{'xyz'[axis]} (mm)")
    axes.imshow(image, extent=extent)
    axes.set(title=camera.view.title, xlabel=labels[0], ylabel=labels[1])
    axes.minorticks_on()
    axes.grid(which="major", color=BLUE, alpha=0.4, linewidth=0.6)
    axes.grid(which="minor", color=BLUE, alpha=0.12, linewidth=0.5)
