"""Von Mises stress over time as a GIF, which plays in any browser with no script."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.base.units import show_number
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.tensors import von_mises
from fossilfea.report.charts.colours import RED
from fossilfea.report.charts.frame import open_frame, pixels, save_gif, time_unit
from fossilfea.report.scenes.drawing.plate import frame_views
from fossilfea.report.scenes.drawing.render import render
from fossilfea.report.scenes.drawing.scene import ColourScale, Scene, Shape
from fossilfea.report.scenes.style import Style

_FRAMES = 30
_FRAME_MS = 130
_PANEL_PX = 400
_DPI = 100


def draw_animation(response: Response, style: Style, path: Path) -> str:
    """Save the animation, and return its caption."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    case = response.peak
    shown, triangles = np.unique(case.system.skin_triangles, return_inverse=True)
    skin = Shape(case.nodes.points_mm[shown], triangles.reshape(-1, 3))
    stresses = np.stack([stress[shown] for stress in response.node_stresses_Pa], axis=-1) / 1e6
    scale = style.colour_scale(response.nodes.stress_MPa["von_mises"][shown])
    cameras = frame_views(skin.points_mm, style.views_of(case.mesh.size_m)[:2])

    unit, per_second = time_unit(duration_s := float(np.ptp(response.time_s)))
    times = response.time_s * per_second
    shape = cameras[0].height_mm / cameras[0].width_mm / len(cameras)
    figure, picture, cursor = _frame(shape, scale, times, response.von_mises_MPa, unit)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    background, frames = canvas.copy_from_bbox(figure.bbox), []
    for instant in (instants := shown_instants(response)):
        values = von_mises(stresses @ response.coefficients[instant])
        scene = Scene((replace(skin, values=values),), scale)
        picture.set_data(np.hstack(render(scene, cameras, 2 * _PANEL_PX // len(cameras))))
        cursor.set_xdata([times[instant]] * 2)
        canvas.restore_region(background)
        for artist in (picture, cursor):
            figure.draw_artist(artist)
        frames.append(pixels(canvas))
    save_gif(frames, path, _FRAME_MS, int(response.von_mises_MPa[instants].argmax()))
    slower = len(frames) * _FRAME_MS / 1e3 / (duration_s or 1)
    return (
        f"Von Mises stress at {len(frames)} instants on one colour scale, "
        f"played in {show_number(slower, 2)} times the real time, and slowest where the loads "
        "change fastest."
    )


def shown_instants(response: Response) -> Ints:
    """Spaced half by time and half by the loads' change, so that a brief blow is seen.

    The one nearest to the peak gives way to it.
    """
    time_s, loading = response.time_s, response.loading
    steps = np.linalg.norm(np.diff(loading.factors, axis=0, prepend=loading.factors[:1]), axis=1)
    change = np.interp(time_s, loading.time_s, np.cumsum(steps) / (steps.sum() or 1))
    pace = change + (time_s - time_s[0]) / (np.ptp(time_s) or 1)
    wanted = np.interp(np.linspace(0, pace[-1], _FRAMES), pace, time_s)
    instants = np.abs(time_s[:, None] - wanted).argmin(0)
    peak = response.von_mises_MPa.argmax()
    instants[np.abs(wanted - time_s[peak]).argmin()] = peak
    return np.unique(instants) if len(time_s) < _FRAMES else instants


def _frame(
    shape: float, scale: ColourScale, times: Floats, stress_MPa: Floats, unit: str
) -> tuple[Any, Any, Any]:
    """The figure, and the two things in it that move. `shape` is the picture's height by width."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize
    from matplotlib.figure import Figure

    width, below = 2 * _PANEL_PX / _DPI, 1.7
    height = below + min(shape * width, 4.5)
    figure = Figure(figsize=(width, height), dpi=_DPI)
    view = figure.add_axes((0, below / height, 1, 1 - below / height))
    picture = view.imshow(np.ones((1, 1, 3)), extent=(0, 1, 0, shape), animated=True)
    view.set_axis_off()
    chart = figure.add_axes((0.09, 0.5 / height, 0.46, 1.05 / height))
    chart.plot(times, stress_MPa, color="black", linewidth=1)
    chart.set(xlabel=f"Time ({unit})", ylabel="Peak (MPa)", ylim=(0, None))
    open_frame(chart)
    bar = figure.add_axes((0.61, 0.95 / height, 0.35, 0.14 / height))
    colours = ScalarMappable(Normalize(scale.low, scale.high), scale.colour_map)
    figure.colorbar(colours, bar, orientation="horizontal", extend="max", label=scale.label)
    return figure, picture, chart.axvline(times[0], color=RED, animated=True)
