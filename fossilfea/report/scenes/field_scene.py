"""A result as a scene: on the surface or on a cut, as colour or as principal-stress vectors."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats, Mask
from fossilfea.base.units import show_mm, show_number, significant
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.export import bare_grid
from fossilfea.fem.results.fields import BUCKLING
from fossilfea.fem.tensors import principal_axes
from fossilfea.geometry.bodies import members
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.report.charts.colours import BLUE, RED
from fossilfea.report.scenes.drawing.scene import (
    Scene,
    Shape,
    compact,
    cylinder,
    glyphs,
    spread_out,
)
from fossilfea.report.scenes.style import Style

_TENSION, _COMPRESSION = RED, BLUE
_VECTOR_PLACES = 350
_AUTOMATIC_DEFLECTION = 0.1


def field_scene(case: CaseResult, style: Style) -> Scene:
    if style.field is BUCKLING:
        case = _buckled(case)
    points = case.nodes.points_mm + magnification(case, style) * case.nodes.displacement_m * 1e3
    values = case.nodes.stress_MPa if style.vectors else style.field.of(case.nodes)
    mesh, triangles = case.mesh, case.system.skin_triangles
    shown = np.ones(mesh.element_count, dtype=bool)
    if style.body is not None:
        shown = members(mesh, style.body)
        triangles = triangles[shown[mesh.topology.owners[outer_triangles(mesh)[1]]]]
        if not len(triangles):
            raise InputError(f"'{style.body}' has no surface of its own. Draw a cut through all.")
    skin = compact(points, triangles, values)
    shapes = (skin,) if style.cut is None else _cut(case, points, values, skin, style.cut, shown)
    if style.vectors:
        return _vector_scene(shapes, _longest_bar_MPa(case, style))
    return Scene(shapes, style.colour_scale(scene_values(Scene(shapes))))


def _buckled(case: CaseResult) -> CaseResult:
    """Its shape, moving by at most 1 mm."""
    if case.buckling is None:
        raise InputError(
            f"Case '{case.name}' has no buckling shape: a steady load would break it long before "
            "it buckled. Draw another field."
        )
    return replace(case, displacement_m=case.buckling.shape / 1e3)


def scene_values(scene: Scene) -> Floats:
    return np.concatenate([shape.values for shape in scene.shapes if shape.values is not None])


def magnification(case: CaseResult, style: Style) -> float:
    """How many times larger than life the deformation is drawn."""
    if style.deformed is not True:
        return float(style.deformed)
    wanted = _AUTOMATIC_DEFLECTION * case.mesh.size_m.max() * 1e3
    return significant(wanted / (case.max_displacement_mm or wanted), 1)


def fixed_scales(case: CaseResult, style: Style) -> dict[str, Any]:
    """What `style` leaves to be chosen for this case, as changes that fix it for others too."""
    bars = {"range": (0.0, _longest_bar_MPa(case, style))} if style.vectors else {}
    return {"deformed": magnification(case, style), **bars}


def _longest_bar_MPa(case: CaseResult, style: Style) -> float:
    if style.range is not None:
        return max(map(abs, style.range))
    shown = np.unique(case.system.skin_triangles)
    if style.cut is not None:
        shown = np.argsort(np.abs((case.nodes.points_m - style.cut[0]) @ style.cut[1]))[
            :_VECTOR_PLACES
        ]
    largest = np.abs(case.nodes.principal_stress_MPa[shown]).max(1)
    return significant(float(np.percentile(largest, 95)), 2) or 1.0


def _cut(
    case: CaseResult,
    points_mm: Floats,
    values: Floats,
    skin: Shape,
    plane: tuple[Floats, Floats],
    shown: Mask,
) -> tuple[Shape, ...]:
    """The surface behind the plane, then the face of the cut."""
    import pyvista

    origin_mm, normal = plane[0] * 1e3, plane[1]
    heights = (points_mm - origin_mm) @ normal
    if not heights.min() < 0 < heights.max():
        raise InputError(
            f"The cut through {show_mm(plane[0])} misses the specimen by "
            f"{show_mm(np.abs(heights).min() / 1e3)}. Move its point."
        )
    grid = bare_grid(case.system)
    grid.points, grid.point_data["values"] = points_mm, np.array(values)
    # VTK merges points that coincide, which would blend two materials, so each is cut alone.
    index = case.system.properties.index
    # A little to spare keeps elements that only touch the plane, whichever way VTK rounds.
    spare = 1e-6 * np.ptp(heights)
    above, below = heights >= -spare, heights <= spare
    crossed = np.concatenate([above[c].any(1) & below[c].any(1) for c in case.split_nodes.cells])
    crossed &= shown
    crossed[0] |= not crossed.any()  # the plane may pass between two pieces
    parts = [
        grid.extract_cells(crossed & (index == number)).slice(normal, origin=origin_mm)
        for number in np.unique(index[crossed])
    ]
    face = pyvista.merge([part for part in parts if part.n_cells] or parts, merge_points=False)
    surface = pyvista.PolyData.from_regular_faces(skin.points_mm, skin.triangles)
    surface.point_data["values"] = skin.values
    pieces = (
        piece.triangulate()
        for piece in (surface.clip(normal, origin=origin_mm), face)
        if piece.n_cells
    )
    return tuple(Shape(np.array(p.points), p.regular_faces, np.array(p["values"])) for p in pieces)


def _vector_scene(shapes: tuple[Shape, ...], full: float) -> Scene:
    """Bars along the greatest tension and compression, on the cut if there is one."""
    shown = shapes[-1]
    assert shown.values is not None
    chosen = spread_out(shown.points_mm, _VECTOR_PLACES)
    places, (stresses, directions) = shown.points_mm[chosen], principal_axes(shown.values[chosen])
    spacing = np.linalg.norm(places[:-1] - places[-1], axis=1).min()
    bar = cylinder(0.05, 1)
    bars = []
    for rank, sign, colour in ((0, 1, _TENSION), (2, -1, _COMPRESSION)):
        lengths = 2 * spacing * np.clip(sign * stresses[:, rank] / full, 0, 1)
        if (seen := lengths > 0.05 * spacing).any():
            bars.append(
                glyphs(bar, places[seen], (lengths[:, None] * directions[:, rank])[seen], colour)
            )
    longest = f"longest bar {show_number(full, 2)} MPa or more"
    legend = ((f"tension ({longest})", _TENSION), ("compression", _COMPRESSION))
    return Scene((*(replace(shape, values=None) for shape in shapes), *bars), legend=legend)
