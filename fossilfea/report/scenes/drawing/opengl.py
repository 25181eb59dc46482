"""VTK's side of drawing. It runs in a process of its own, which keeps one window for all pictures.

It imports little, so that the process is ready by the time that there is something to draw.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]

# Enough shading to show form, and little enough to read a colour against the bar.
AMBIENT, DIFFUSE = 0.45, 0.6
SHARP_DEGREES = 50
_MOST_PIXELS_OVERSAMPLED = 3000


class Surface(NamedTuple):
    points: NDArray[Any]
    triangles: NDArray[Any]
    colours: NDArray[np.uint8]
    """Red, green and blue: for each triangle, or with `shares` along the colour bar."""
    shares: NDArray[Any] | None = None
    """Each point's place on the colour bar, from 0 to 1."""


class Eye(NamedTuple):
    position: NDArray[Any]
    focus: NDArray[Any]
    up: NDArray[Any]
    height: float


def can_draw() -> bool:
    try:
        return bool(_window().SupportsOpenGL())
    except ImportError:
        return False


def shoot(surfaces: Sequence[Surface], eyes: Sequence[Eye], size: tuple[int, int]) -> list[Image]:
    from PIL.Image import frombuffer
    from vtkmodules.vtkCommonCore import vtkUnsignedCharArray

    window, images = _window(), []
    larger = 2 if max(size) <= _MOST_PIXELS_OVERSAMPLED else 1
    width, height = (larger * pixels for pixels in size)
    window.SetSize(width, height)
    renderer = window.GetRenderers().GetFirstRenderer()
    camera = renderer.GetActiveCamera()
    for surface in surfaces:
        renderer.AddActor(_actor(surface))
    try:
        for eye in eyes:
            camera.SetPosition(*eye.position)
            camera.SetFocalPoint(*eye.focus)
            camera.SetViewUp(*eye.up)
            camera.SetParallelScale(eye.height / 2)
            renderer.ResetCameraClippingRange()
            window.Render()
            read = vtkUnsignedCharArray()
            window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 1, read)
            pixels = np.asarray(memoryview(read))
            upturned = frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1)
            images.append(np.asarray(upturned.reduce(larger).convert("RGB"))[::-1].copy())
    finally:
        renderer.RemoveAllViewProps()
    return images


@functools.cache
def _window() -> Any:
    import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (it registers the window classes)
    from vtkmodules.vtkRenderingCore import vtkLightKit, vtkRenderer, vtkRenderWindow

    window, renderer = vtkRenderWindow(), vtkRenderer()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)  # with no graphics card, it takes five times as long as oversampling
    window.AddRenderer(renderer)
    renderer.SetBackground(1, 1, 1)
    renderer.GetActiveCamera().ParallelProjectionOn()
    vtkLightKit().AddLightsToRenderer(renderer)
    window.Render()
    return window


def _actor(surface: Surface) -> Any:
    from vtkmodules.util import numpy_support
    from vtkmodules.vtkCommonCore import vtkLookupTable, vtkPoints
    from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
    from vtkmodules.vtkFiltersCore import vtkPolyDataNormals
    from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper

    as_vtk: Any = functools.partial(numpy_support.numpy_to_vtk, deep=True)
    data, points, cells, mapper = vtkPolyData(), vtkPoints(), vtkCellArray(), vtkPolyDataMapper()
    points.SetData(as_vtk(surface.points))
    cells.SetData(3, as_vtk(surface.triangles.ravel().astype(np.int64)))
    data.SetPoints(points)
    data.SetPolys(cells)
    if surface.shares is None:
        data.GetCellData().SetScalars(as_vtk(surface.colours))
    else:
        data.GetPointData().SetScalars(as_vtk(surface.shares))
        bar = vtkLookupTable()
        bar.SetTable(as_vtk(np.insert(surface.colours, 3, 255, axis=1)))
        mapper.SetLookupTable(bar)
        mapper.InterpolateScalarsBeforeMappingOn()
    normals = vtkPolyDataNormals()
    normals.SetInputData(data)
    normals.SetFeatureAngle(SHARP_DEGREES)
    normals.Update()
    mapper.SetInputData(normals.GetOutput())
    actor = vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().SetAmbient(AMBIENT)
    actor.GetProperty().SetDiffuse(DIFFUSE)
    actor.GetProperty().SetInterpolationToPhong()
    return actor
