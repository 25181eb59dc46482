"""The report on a comparison, with its scatter plots and difference maps."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea import __version__
from fossilfea.base.records import Floats, Ints
from fossilfea.decks.comparison import text
from fossilfea.decks.comparison.comparison import Comparison
from fossilfea.decks.comparison.difference import Difference
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.field import Cells
from fossilfea.geometry.mesh import Mesh
from fossilfea.report.charts.colours import BLUE, RED
from fossilfea.report.charts.frame import save_figure
from fossilfea.report.page.document import Page
from fossilfea.report.scenes.drawing.plate import draw_plate
from fossilfea.report.scenes.drawing.render import rendering_warnings
from fossilfea.report.scenes.drawing.scene import ColourScale, Scene, compact
from fossilfea.report.scenes.drawing.views import View, overview

_MOST_DOTS = 20_000
_COLOURS = "viridis"
_LABEL = "Difference (% of the largest reference value)"


def write_report(comparison: Comparison, sources: Mapping[str, str], folder: Path) -> None:
    page = Page("Comparison of two results")
    page.heading(comparison.verdict)
    page.table(["Side", "Source"], sources.items())
    for number, difference in enumerate(comparison.differences, start=1):
        field = difference.matched.at
        stem = f"{number}_{field.quantity}_{field.place}"
        page.heading(difference.title)
        header, *rows = text.component_rows(difference)
        page.table(header, rows, text.caption(difference))
        _draw_scatter(difference, comparison.tolerance, path := folder / f"{stem}_scatter.png")
        page.picture(path, "Each dot is one place. Red dots are outside the tolerance.")
        if field.points is None:
            page.text("There is no map without coordinates. Give a mesh with --result-mesh.")
        else:
            path = folder / f"{stem}_map.png"
            page.picture(path, _draw_map(difference, path))
        header, *rows = text.worst_rows(difference)
        page.table(header, rows, "The worst places of each component.")
    page.methods.append(_methods(comparison))
    warnings = [*comparison.faults, *comparison.warnings, *rendering_warnings()]
    page.write(folder / "report.html", warnings)


def _methods(comparison: Comparison) -> str:
    compared = "; ".join(
        f"{d.title}, {len(d.values):,} places matched by {d.matched.method}"
        for d in comparison.differences
    )
    measure = "greatest" if comparison.percentile == 100 else f"p{comparison.percentile:g}"
    return (
        f"The two results were compared with fossilfea {__version__} ({compared or 'no places'}). "
        "Each difference was taken as a share of the reference's largest value of that quantity, "
        f"and the {measure} of them was held to {text.percent(comparison.tolerance)}."
    )


def _shown_rows(sizes: Floats) -> Ints:
    """Every row, or an even sample and the worst. The worst come last, and so on top."""
    order = np.argsort(sizes, kind="stable")
    rest, worst = order[: -_MOST_DOTS // 10], order[-_MOST_DOTS // 10 :]
    return np.concatenate([rest[:: len(rest) // _MOST_DOTS + 1], worst])


def _draw_scatter(difference: Difference, tolerance: float, path: Path) -> None:
    from matplotlib.figure import Figure

    matched, field = difference.matched, difference.matched.at
    columns = min(len(field.components), 3 if len(field.components) in (5, 6, 9) else 4)
    rows = math.ceil(len(field.components) / columns)
    figure = Figure(figsize=(max(2.5 * columns, 4), 2.3 * rows + 0.6), layout="constrained")
    for column, name in enumerate(field.components):
        axes = figure.add_subplot(rows, columns, column + 1)
        sizes = np.abs(difference.values[:, column]) / difference.scale
        shown = _shown_rows(sizes)
        theirs, ours = matched.reference[shown, column], matched.result[shown, column]
        colours = np.where(sizes[shown] > tolerance, RED, BLUE)
        axes.scatter(theirs, ours, 5 if len(shown) > 200 else 16, colours, linewidths=0)
        axes.plot(*[[theirs.min(), theirs.max()]] * 2, color="black", linewidth=0.6)
        axes.set_title(name.replace("_", " "), fontsize=10, loc="right")
        axes.tick_params(labelsize=8)
        axes.locator_params(nbins=4)
        axes.ticklabel_format(scilimits=(-3, 4))
    unit = field.unit or "the deck's units"
    figure.supxlabel(f"Reference ({unit})", fontsize=10)
    figure.supylabel(f"Result ({unit})", fontsize=10)
    save_figure(figure, path, dpi=150)


def _draw_map(difference: Difference, path: Path) -> str:
    """Save the picture, and return its caption."""
    field, percents = difference.matched.at, 100 * difference.shares
    scale = ColourScale(_LABEL, 0.0, float(percents.max()) or 1.0, _COLOURS)
    if field.cells is not None and field.length_unit and field.quantity != "reaction":
        scene = _surface(difference, field.cells, scale)
        if scene.shapes[0].triangles.size:
            size = np.ptp(scene.points_mm, axis=0)
            draw_plate(scene, [View.named(view, size) for view in overview(size)], path)
            return (
                "The greatest difference of any component, on the surface; grey was not compared. "
                "The scale runs to the worst place, which may lie inside."
            )
    _draw_dots(difference, scale, path)
    return "The greatest difference of any component. Larger ones are drawn larger and in front."


def _surface(difference: Difference, cells: Cells, scale: ColourScale) -> Scene:
    field = difference.matched.at
    mesh = Mesh((cells.points, "mm"), [(block.kind.name, block.nodes) for block in cells.blocks])
    triangles, faces = outer_triangles(mesh)
    percents = np.full(len(field.ids), np.nan)
    percents[difference.matched.rows] = 100 * difference.shares
    points = cells.points
    if field.place == "centroid":  # each triangle takes its own corners, and one flat colour
        percents = percents[mesh.topology.owners[faces]].repeat(3)
        points = points[triangles].reshape(-1, 3)
        triangles = np.arange(len(points)).reshape(-1, 3)
    known = np.isfinite(percents[triangles]).all(1)
    shapes = [compact(points, triangles[known], percents)]
    if not known.all():
        shapes.append(compact(points, triangles[~known], colours="#c8c8c8"))
    return Scene(tuple(shapes), scale)


def _draw_dots(difference: Difference, scale: ColourScale, path: Path) -> None:
    from matplotlib.figure import Figure

    field, percents = difference.matched.at, 100 * difference.shares
    assert field.points is not None
    shown = _shown_rows(percents)
    points = field.points[difference.matched.rows[shown]]
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes: Any = figure.add_subplot(projection="3d", computed_zorder=False)
    sizes = (4 if len(shown) > 500 else 20) * (1 + 4 * percents[shown] / scale.high)
    colours = {"c": percents[shown], "cmap": scale.colour_map, "vmin": 0, "vmax": scale.high}
    dots = axes.scatter(*points.T, s=sizes, linewidths=0, depthshade=False, **colours)
    extent = np.ptp(points, axis=0)
    axes.set_box_aspect(np.maximum(extent, extent.max() / 4 or 1), zoom=0.9)
    unit = f" ({field.length_unit})" if field.length_unit else ""
    axes.set(**{f"{axis}label": f"{axis}{unit}" for axis in "xyz"})
    axes.tick_params(labelsize=8)
    axes.locator_params(nbins=4)
    figure.colorbar(dots, orientation="horizontal", shrink=0.7, aspect=40, label=scale.label)
    save_figure(figure, path, dpi=150)
