"""A scene to pixels: VTK where there is OpenGL, and Matplotlib where there is none.

Without OpenGL, VTK aborts its whole process. So it draws in another, while this one works on.
"""

from __future__ import annotations

import atexit
import functools
import os
import pickle
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError, ResultWarning, warn
from fossilfea.base.records import Floats
from fossilfea.base.runtime.worker_process import WorkerFailed, WorkerProcess, unpack
from fossilfea.report.charts.frame import pixels
from fossilfea.report.scenes.drawing import opengl
from fossilfea.report.scenes.drawing.opengl import AMBIENT, DIFFUSE, Eye, Image, Surface
from fossilfea.report.scenes.drawing.scene import ColourScale, Scene, Shape
from fossilfea.report.scenes.drawing.views import View

_LONGEST_S = 600
_LONGEST_START_S = 120


@dataclass(frozen=True, eq=False)
class Camera:
    view: View
    centre_mm: Floats
    width_mm: float
    height_mm: float

    def eye(self, scene: Scene) -> Eye:
        _, up, towards = self.view.axes
        distance = 3 * np.linalg.norm(np.ptp(scene.points_mm, axis=0))
        return Eye(self.centre_mm + distance * towards, self.centre_mm, up, self.height_mm)


def render(scene: Scene, cameras: Sequence[Camera], width_px: int) -> list[Image]:
    """One image for each camera. They must all have the same proportions."""
    return start_render(scene, cameras, width_px)()


def start_render(
    scene: Scene, cameras: Sequence[Camera], width_px: int
) -> Callable[[], list[Image]]:
    """As `render`, but it returns at once, with a function that waits for the images."""
    size = width_px, max(1, round(width_px * cameras[0].height_mm / cameras[0].width_mm))
    if not has_opengl():
        return lambda: [_paint(scene, camera, size) for camera in cameras]
    surfaces = [_surface(shape, scene.scale) for shape in scene.shapes]
    renderer = _renderer(os.getpid())
    eyes = [camera.eye(scene) for camera in cameras]
    return renderer.queue.submit(renderer.shoot, surfaces, eyes, size).result


def start_renderer() -> None:
    """Called before long work whose results will be drawn, it brings the first picture sooner."""
    if _wants_opengl():
        _renderer(os.getpid())


@functools.cache
def has_opengl() -> bool:
    return _wants_opengl() and _renderer(os.getpid()).works.result()


def rendering_warnings() -> tuple[ResultWarning, ...]:
    """What a report should say about the pictures that this process has drawn."""
    if not has_opengl.cache_info().currsize or has_opengl():
        return ()
    message = (
        "There is no OpenGL here, so Matplotlib drew the pictures, with flat triangles. The "
        "numbers are the same. On Linux, install libegl1 and libgl1-mesa-dri for smooth ones."
    )
    return (warn("no-opengl", message),)


def _wants_opengl() -> bool:
    return os.environ.get("FOSSILFEA_RENDERER", "").lower() != "matplotlib"


class _Renderer:
    """The process that draws, and the thread that hands it one scene after another."""

    def __init__(self) -> None:
        self._process: WorkerProcess | None = None
        self.queue = ThreadPoolExecutor(1)
        self.works = self.queue.submit(self._try)
        atexit.register(self._close)

    def shoot(self, *arguments: Any) -> list[Image]:
        task = functools.partial(opengl.shoot, *arguments)
        try:
            try:
                return list(self._call(task, _LONGEST_S))
            except WorkerFailed:  # it may have been killed while it waited
                return list(self._call(task, _LONGEST_S))
        except WorkerFailed as failure:
            raise InputError(
                f"OpenGL could not draw a picture: it {failure}. Lower the figure's dpi, or set "
                "FOSSILFEA_RENDERER=matplotlib."
            ) from None

    def _try(self) -> bool:
        try:
            return bool(self._call(opengl.can_draw, _LONGEST_START_S))
        except WorkerFailed:
            return False

    def _call(self, task: Callable[[], Any], timeout_s: float) -> Any:
        # It outlives this run, so it must not hold on to the folder that we are in.
        self._process = self._process or WorkerProcess(1, Path(tempfile.gettempdir()))
        try:
            return unpack(self._process.call(pickle.dumps(task, protocol=5), timeout_s=timeout_s))
        except WorkerFailed:
            self._close()
            raise

    def _close(self) -> None:
        if self._process is not None:
            self._process.close()
        self._process = None


@functools.cache
def _renderer(process: int) -> _Renderer:
    """One for each process, because a forked child inherits no threads."""
    return _Renderer()


def _surface(shape: Shape, scale: ColourScale | None) -> Surface:
    from matplotlib import colormaps

    if shape.values is None or scale is None:
        colours, shares = _flat_colours(shape, None), None
    else:
        bar = colormaps[scale.colour_map]
        colours = bar(np.arange(bar.N))[:, :3]
        shares = (shape.values - scale.low) / (scale.high - scale.low)
    return Surface(shape.points_mm, shape.triangles, np.round(255 * colours).astype("u1"), shares)


def _paint(scene: Scene, camera: Camera, size: tuple[int, int]) -> Image:
    """Flat triangles, from the furthest to the nearest."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

    corners = np.vstack([shape.points_mm[shape.triangles] for shape in scene.shapes])
    corners = (corners - camera.centre_mm) @ camera.view.axes.T
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facing = np.abs(normals[:, 2:]) / np.maximum(np.linalg.norm(normals, axis=1)[:, None], 1e-300)
    colours = np.vstack([_flat_colours(shape, scene.scale) for shape in scene.shapes])
    colours = np.clip(colours * (AMBIENT + DIFFUSE * facing), 0, 1)
    order = np.argsort(corners[..., 2].mean(1))
    figure = Figure(figsize=(size[0] / 100, size[1] / 100), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(
        xlim=np.array([-0.5, 0.5]) * camera.width_mm, ylim=np.array([-0.5, 0.5]) * camera.height_mm
    )
    axes.set_axis_off()
    flat = corners[order, :, :2]
    axes.add_collection(PolyCollection(flat, color=colours[order], linewidths=0.3))  # type: ignore[arg-type]
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return pixels(canvas)


def _flat_colours(shape: Shape, scale: ColourScale | None) -> Floats:
    from matplotlib import colormaps
    from matplotlib.colors import to_rgba_array

    if shape.values is None or scale is None:
        return np.broadcast_to(to_rgba_array(shape.colours)[:, :3], (len(shape.triangles), 3))
    shares = (shape.values[shape.triangles].mean(1) - scale.low) / (scale.high - scale.low)
    return np.asarray(colormaps[scale.colour_map](shares))[:, :3]
