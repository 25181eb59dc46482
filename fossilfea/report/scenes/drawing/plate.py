"""A finished figure: views of a scene side by side, with a scale bar, axes and a colour bar."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.errors import about, choose
from fossilfea.base.records import Floats
from fossilfea.base.units import show_number
from fossilfea.report.charts.colours import BLUE, RED
from fossilfea.report.charts.frame import add_swatches
from fossilfea.report.scenes.drawing.marks import draw_marks
from fossilfea.report.scenes.drawing.plate_files import FORMATS, Place, save_plate
from fossilfea.report.scenes.drawing.render import Camera, start_render
from fossilfea.report.scenes.drawing.scene import ColourScale, Scene
from fossilfea.report.scenes.drawing.views import View, overview

_INCH_MM = 25.4
_FONT_PT = 8
# Page lengths in mm: above a panel, below it, the colour bar, and one row of the legend.
_TITLE, _FOOT, _BAR, _LEGEND_ROW = 5.0, 12.0, 15.0, 5.0
WINDOW_SHAPE = 0.7
"""The height of a scene's window, over its width."""
_AXIS_COLOURS = (RED, "#1e8449", BLUE)


def frame_views(points_mm: Floats, views: Sequence[View]) -> list[Camera]:
    """Cameras that show everything, all at one scale."""
    seen = [points_mm @ view.axes.T for view in views]
    width, height, _ = 1.06 * np.max([np.ptp(points, axis=0) for points in seen], axis=0)
    width, height = max(width, height), max(height, width / 6)
    return [
        Camera(view, (points.min(0) + points.max(0)) / 2 @ view.axes, width, height)
        for view, points in zip(views, seen, strict=True)
    ]


def draw_overview(scene: Scene, path: Path, up: Floats | None) -> None:
    """Save the four usual views of a scene whose first shape is the specimen."""
    size = np.ptp(scene.shapes[0].points_mm, axis=0)
    draw_plate(scene, [View.named(view, size, up) for view in overview(size)], path)


def draw_plate(
    scene: Scene,
    views: Sequence[View],
    path: Path,
    width_mm: float = 180,
    dpi: float = 220,
    copies: Sequence[str] = (),
) -> None:
    """Save the views of one scene. The suffix of `path` gives the format."""
    draw_panels([(scene, [view.title for view in views], views)], path, width_mm, dpi, copies)


def draw_panels(
    groups: Sequence[tuple[Scene, Sequence[str], Sequence[View]]],
    path: Path,
    width_mm: float = 180,
    dpi: float = 220,
    copies: Sequence[str] = (),
) -> None:
    """Save several scenes, each with titled views, under the first one's colour bar and legend.

    `copies` are the suffixes of other formats to save beside it.
    """
    with about(path):
        choose(path.suffix.lower(), FORMATS, "A picture's suffix")
    count = sum(len(views) for _, _, views in groups)
    columns = 1 if count == 1 or width_mm < 100 else 2
    panel_mm = width_mm / columns
    panels: list[tuple[str, Camera, Scene]] = []
    renders = []
    for scene, titles, views in groups:
        cameras = frame_views(scene.points_mm, views)
        if scene.window is not None:
            middle, across = scene.window
            cameras = [Camera(view, middle, across, WINDOW_SHAPE * across) for view in views]
        renders.append(start_render(scene, cameras, round(panel_mm / _INCH_MM * dpi)))
        panels += zip(titles, cameras, [scene] * len(views), strict=True)

    save_plate(
        partial(_figure, panels, columns, width_mm, dpi),
        lambda: [image for wait in renders for image in wait()],
        [path.with_suffix(suffix) for suffix in dict.fromkeys((path.suffix, *copies))],
    )


def _figure(
    panels: Sequence[tuple[str, Camera, Scene]],
    columns: int,
    width_mm: float,
    dpi: float,
) -> tuple[Any, list[Place]]:
    """All but the rendered images, and the place for each of those."""
    from matplotlib.figure import Figure

    first, panel_mm = panels[0][2], width_mm / columns
    longest = max((len(label) for label, _ in first.legend), default=0)
    legend_columns = max(1, int(width_mm // max(55, 14 + 1.7 * longest)))
    below = _BAR * (first.scale is not None)
    below += _LEGEND_ROW * math.ceil(len(first.legend) / legend_columns) + 2 * bool(first.legend)
    picture_mm = panel_mm * max(camera.height_mm / camera.width_mm for _, camera, *_ in panels)
    row_mm = _TITLE + picture_mm + _FOOT
    height_mm = math.ceil(len(panels) / columns) * row_mm + below
    figure = Figure(figsize=(width_mm / _INCH_MM, height_mm / _INCH_MM), dpi=dpi)

    def area(left: float, bottom: float, width: float, height: float) -> Any:
        """Axes placed in millimetres on the page."""
        share = (left / width_mm, bottom / height_mm, width / width_mm, height / height_mm)
        return figure.add_axes(share)

    places = []
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        axes = area(column * panel_mm, height_mm - (row + 1) * row_mm, panel_mm, row_mm)
        places.append(_draw_panel(axes, *panel, panel_mm, row_mm))
    if first.scale is not None:
        values = [s.values for *_, scene in panels for s in scene.shapes if s.values is not None]
        bar = area(0.15 * width_mm, below - _BAR + 10, 0.7 * width_mm, 3)
        _draw_colour_bar(bar, first.scale, np.concatenate(values))
    if first.legend:
        add_swatches(
            figure, first.legend, loc="lower center", ncols=legend_columns, fontsize=_FONT_PT + 1
        )
    return figure, places


def _draw_panel(
    axes: Any, title: str, camera: Camera, scene: Scene, width: float, height: float
) -> Place:
    on_page = width / camera.width_mm
    middle, half = (_FOOT + height - _TITLE) / 2, camera.height_mm * on_page / 2
    axes.set(xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    axes.text(2, height - 1, title, va="top", fontsize=_FONT_PT + 1, parse_math=False)

    def to_page(point_mm: Floats) -> Floats:
        return camera.view.axes[:2] @ (point_mm - camera.centre_mm) * on_page + (width / 2, middle)

    draw_marks(axes, scene, camera.view, to_page, _FONT_PT - 1)
    decade = 10 ** math.floor(math.log10(camera.width_mm / 4))
    bar_mm = max(step * decade for step in (1, 2, 5) if step * decade <= camera.width_mm / 4)
    start = width - 4 - bar_mm * on_page
    axes.plot([start, width - 4], [3, 3], color="black", linewidth=1.5, solid_capstyle="butt")
    label = f"{show_number(bar_mm)} mm"
    axes.text((start + width - 4) / 2, 4, label, ha="center", va="bottom", fontsize=_FONT_PT)
    _draw_triad(axes, camera.view)
    return axes, (0, width, middle - half, middle + half)


def _draw_triad(axes: Any, view: View) -> None:
    """Stood on the panel's lower edge, it stays within `_FOOT` whichever way its arms point."""
    arms = [
        (name, colour, 4 * seen, seen * (4 + 1.5 / length))
        for name, colour, seen in zip("xyz", _AXIS_COLOURS, view.axes[:2].T, strict=True)
        if (length := np.linalg.norm(seen)) > 0.2
    ]
    origin = np.array([9.0, 1.7 - min(0, *(label[1] for *_, label in arms))])
    for name, colour, tip, label in arms:
        axes.plot(*np.column_stack([origin, origin + tip]), color=colour, linewidth=1)
        axes.text(*origin + label, name, color=colour, ha="center", va="center", fontsize=_FONT_PT)


def _draw_colour_bar(axes: Any, scale: ColourScale, values: Floats) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    # A pointed end says that values go on past it.
    under, over = scale.passed_by(values)
    extend = ("neither", "min", "max", "both")[under + 2 * over]
    colours = ScalarMappable(Normalize(scale.low, scale.high), scale.colour_map)
    bar = axes.figure.colorbar(colours, cax=axes, orientation="horizontal", extend=extend)
    # Both ends are numbered, so that the caption's figures can be found on the bar.
    span = scale.high - scale.low
    inner = [t for t in bar.get_ticks() if 0.08 < (t - scale.low) / span < 0.92]
    ticks = [scale.low, *inner, scale.high]
    bar.set_ticks(ticks, labels=[show_number(tick, beside=span) for tick in ticks])
    bar.set_label(scale.label, fontsize=_FONT_PT + 1, labelpad=2, parse_math=False)
    axes.tick_params(labelsize=_FONT_PT, length=2, pad=1)
