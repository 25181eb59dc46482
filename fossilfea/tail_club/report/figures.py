"""The pictures of the tail-club study. Each function saves one, and returns its caption."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.units import show_number
from fossilfea.report.charts.colours import HELD, LOADED
from fossilfea.report.charts.frame import new_chart, save_figure
from fossilfea.report.scenes.drawing.plate import draw_panels
from fossilfea.report.scenes.drawing.scene import Shape
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.field_scene import field_scene, scene_values
from fossilfea.report.scenes.model_view import model_scene
from fossilfea.report.scenes.style import Style
from fossilfea.tail_club.plane_strain import first_principal
from fossilfea.tail_club.runs import Run
from fossilfea.tail_club.section import Section

DPI = 170
OBLIQUE = (-0.7, 0.6, -0.4)


def draw_runs(runs: Mapping[str, Run], path: Path, field: str = "von_mises", **look: Any) -> str:
    """Runs on one colour scale. `look` takes the keys of a `Style`; a cut shows its face alone."""
    style, groups = Style(field, **{"view": [OBLIQUE], **look}), []
    for title, run in runs.items():
        scene = field_scene(run.case, style)
        if style.cut is not None:
            bars = len([shape for shape in scene.shapes if shape.colours != Shape.colours])
            scene = replace(scene, shapes=scene.shapes[-1 - bars :])
        views = style.views_of(run.mesh.size_m)
        titles = [title + f": {view.title}" * view.title.isalpha() for view in views]
        groups.append((scene, titles, views))
    place = "the surface"
    if style.cut is not None:
        axis = np.abs(style.cut[1]).argmax()
        place = f"a cut at {'xyz'[axis]} = {show_number(round(1e3 * style.cut[0][axis], 1))} mm"
    if style.vectors:
        draw_panels(groups, path, dpi=DPI)
        return f"Principal stresses on {place}: each bar lies along one, and goes with its size."
    scale = style.colour_scale(np.hstack([scene_values(scene) for scene, _, _ in groups]))
    draw_panels([(replace(s, scale=scale), t, v) for s, t, v in groups], path, dpi=DPI)
    return f"{style.field.title} on {place}. Values go past a pointed end of the colour bar."


def draw_setups(runs: Mapping[str, Run], path: Path) -> str:
    groups = []
    for title, run in runs.items():
        scene = replace(model_scene(run.case.system, run.case.conditions), legend=())
        groups.append((scene, [title], [View.named(OBLIQUE, run.mesh.size_m)]))
    draw_panels(groups, path, dpi=DPI)
    return "Where each model is held (blue, with turquoise for a centrum) and loaded (red)."


def draw_profiles(runs: Mapping[str, Run], path: Path) -> str:
    figure, (axes,) = new_chart(3, dpi=DPI)
    for label, run in runs.items():
        stress = run.profile_MPa()
        axes.plot(100 * (np.arange(len(stress)) + 0.5) / len(stress), stress, ".-", label=label)
    axes.set(xlabel="From the support to the knob (%)", ylabel="Mean von Mises stress (MPa)")
    axes.set(xlim=(0, 100), ylim=(0, None))
    axes.legend(frameon=False)
    save_figure(figure, path)
    return "The profile along the handle: the mean by volume in equal slices."


def draw_sections(sections: Sequence[Section], path: Path) -> str:
    from matplotlib.collections import LineCollection

    strains = [1e6 * first_principal(section.solved.strain) for section in sections]
    top = float(np.percentile(np.vstack(strains), 99))
    height = 3.0 if len(sections) > 1 else 4.4
    figure, panels = new_chart(height, columns=len(sections), dpi=DPI, sharex=True, sharey=True)
    for axes, section, strain in zip(panels, sections, strains, strict=True):
        x, y = 1e3 * section.solved.corners_m.reshape(-1, 2).T
        triangles = np.arange(len(x)).reshape(-1, 3)
        colours = axes.tripcolor(x, y, triangles, strain.ravel(), shading="gouraud")
        colours.set_clim(0, top)
        for edges, colour, width in (
            (section.borders_m, "white", 0.5),
            (section.held_m, HELD, 3),
            (section.loaded_m, LOADED, 3),
        ):
            axes.add_collection(LineCollection(list(1e3 * edges), colors=colour, linewidths=width))
        axes.set(title=section.name.capitalize(), xlabel="x (mm)", aspect="equal")
    panels[0].set_ylabel("y (mm)")
    label = "First principal strain (microstrain)"
    figure.colorbar(
        colours, ax=panels, location="bottom", label=label, extend="max", shrink=0.7, aspect=30
    )
    save_figure(figure, path)
    return (
        f"The transverse section at z = {show_number(sections[0].z_m * 1e3)} mm, in plane strain. "
        "It is held along the blue edges and pushed on the red one. White lines part the materials."
    )
