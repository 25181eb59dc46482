"""A model as it was set up: its materials, with its supports, loads and landmarks drawn on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask, evolve
from fossilfea.fem.model.constraints import Restraint
from fossilfea.fem.model.loads import AppliedLoad, Load
from fossilfea.fem.model.muscles import Muscle
from fossilfea.fem.model.muscles_between import MuscleBetween
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region
from fossilfea.geometry.regions.selection import Patch, select_patch
from fossilfea.geometry.vectors import area_vectors
from fossilfea.report.charts.colours import HELD, LOADED
from fossilfea.report.scenes.drawing.marks import LANDMARK_COLOUR, labelled, landmark_marks
from fossilfea.report.scenes.drawing.scene import (
    Mark,
    Scene,
    Shape,
    compact,
    glyphs,
    spread_out,
    turned,
)
from fossilfea.report.scenes.joint_marks import with_joints

_MATERIAL_COLOURS = ("#e3d5b5", "#9c8468", "#8fa58a", "#b9b3c9", "#7d8791", "#d8b9a8")
_SUPPORT_COLOURS = (HELD, "#14a3b8", "#6a4cc2", "#1c8f5a")
_LOAD_COLOURS = (
    *(LOADED, "#f08a00", "#d6339a", "#b3a000", "#8c2d04", "#fb8d8d"),
    *("#7a1f6e", "#6b8e23", "#ffc61a", "#4d4d4d", "#c98bdb", "#a0662c"),
)
_REGION_COLOUR, _FAULT_COLOUR = "#1c8f5a", "#ff00c8"
_ARROW = turned([(0, 0), (0, 0.025), (0.72, 0.025), (0.72, 0.08), (1, 0)])
_BEAD = turned(
    [(-0.5, 0), (-0.43, 0.25), (-0.25, 0.43), (0, 0.5), (0.25, 0.43), (0.43, 0.25), (0.5, 0)], 10
)
_MOST_MARKS = 14
_MOST_NAMED_LOADS = 36
# A force under this share of the case's largest is only rounding, and has no direction.
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Layout:
    """What there is to draw of a model, which need not be one that can be solved."""

    mesh: Mesh
    materials: Sequence[str]
    material_index: Ints
    """For each element, its place in `materials`."""
    restraints: Mapping[str, Restraint]
    applied: Mapping[str, AppliedLoad]
    loads: Mapping[str, Load]
    landmarks_mm: Mapping[str, Any] = field(default_factory=dict)
    faulty: Mapping[str, Mask] = field(default_factory=dict)
    """Elements to pick out, by what is wrong with them."""
    empty_mm: Mapping[str, Floats] = field(default_factory=dict)
    """Where each thing that missed the specimen was aimed."""


def model_scene(
    system: System, case: LoadCase, landmarks_mm: Mapping[str, Any] | None = None
) -> Scene:
    names = [material.name for material in system.properties.materials]
    conditions = case.restraints, case.loads, system.loads
    layout = Layout(system.mesh, names, system.properties.index, *conditions, landmarks_mm or {})
    return with_joints(layout_scene(layout), system)


def layout_caption(scene: Scene) -> str:
    styles = {
        mark.style for mark in scene.marks if mark.text.isdigit() or mark.colour == LANDMARK_COLOUR
    }
    keys = {mark.text[:1] for mark in scene.marks if mark.style == "badge"}
    return (
        "The materials at the surface, with the supports and the loads."
        + " A dashed line runs from each muscle to its number, at its focus." * ("badge" in styles)
        + " Dots are landmarks, and are hollow where the specimen hides them." * ("dot" in styles)
        + " J marks a joint, with its surfaces in its colour." * ("J" in keys)
        + " L marks a ligament, on its line." * ("L" in keys)
    )


def layout_scene(layout: Layout) -> Scene:
    from matplotlib.colors import to_rgb

    mesh = layout.mesh
    triangles, faces = outer_triangles(mesh)
    owners = mesh.topology.owners[faces]
    palette = [colour for _, colour in zip(layout.materials, cycle(_MATERIAL_COLOURS))]
    colours = np.array([*map(to_rgb, palette)])[layout.material_index[owners]]
    legend = [(layout.materials[n], palette[n]) for n in np.unique(layout.material_index)]
    shapes: list[Shape] = []
    marks = list(landmark_marks(layout.landmarks_mm))
    for fault, elements in layout.faulty.items():
        colours[elements[owners]] = to_rgb(_FAULT_COLOUR)
        middles_mm = mesh.centroids_m[elements] * 1e3
        marks.append(Mark(middles_mm[spread_out(middles_mm, 1)[0]], "ring", _FAULT_COLOUR, fault))
        legend.append((fault, _FAULT_COLOUR))
    marks += [Mark(at, "ring", _FAULT_COLOUR, name) for name, at in layout.empty_mm.items()]
    for (name, restraint), colour in zip(layout.restraints.items(), cycle(_SUPPORT_COLOURS)):
        colours[np.isin(triangles, restraint.touched_nodes).all(1)] = to_rgb(colour)
        shapes.append(_support_marks(mesh, restraint, colour))
        legend.append((labelled("support", name), colour))
    largest_N = max((np.abs(load.forces_N).sum() for load in layout.applied.values()), default=0)
    named, muscles = [], 0
    for (name, load), colour in zip(layout.applied.items(), cycle(_LOAD_COLOURS)):
        if load.patch is not None:
            colours[_mostly_covered(mesh, load.patch, triangles, faces)] = to_rgb(colour)
        shapes += _load_arrows(mesh, load, colour, _ROUNDING * largest_N)
        if isinstance(muscle := layout.loads.get(name), Muscle) and load.patch is not None:
            muscles += 1
            patch = load.patch
            if isinstance(muscle, MuscleBetween):
                patch, insertion = muscle.ends(mesh)
                muscle = evolve(muscle, towards_m=insertion.centre_m)
            marks.append(_line_of_action(mesh, muscle, patch, colour, muscles))
            legend.append((f"muscle {muscles}: {name}", colour))
        else:
            named.append((labelled("load", name), colour))
    if len(named) > _MOST_NAMED_LOADS:
        named = [(f"{len(named)} loads, in repeating colours", _LOAD_COLOURS[0])]
    legend += named + [("landmarks", LANDMARK_COLOUR)] * bool(layout.landmarks_mm)
    skin = compact(mesh.points_mm, triangles, colours=colours)
    return Scene((skin, *shapes), legend=tuple(legend), marks=tuple(marks))


def region_scene(mesh: Mesh, name: str, region: Region) -> Scene:
    from matplotlib.colors import to_rgba_array

    triangles, faces = outer_triangles(mesh)
    inside = _mostly_covered(mesh, select_patch(region, mesh), triangles, faces)
    colours = to_rgba_array([_MATERIAL_COLOURS[0], _REGION_COLOUR])[inside.astype(int), :3]
    shape = compact(mesh.points_mm, triangles, colours=colours)
    return Scene((shape,), legend=((f"region: {name}", _REGION_COLOUR),))


def _mostly_covered(mesh: Mesh, patch: Patch, triangles: Ints, faces: Ints) -> Mask:
    whole = np.bincount(faces, np.linalg.norm(area_vectors(mesh.points_m, triangles), axis=1))
    return np.asarray(np.bincount(patch.faces, patch.areas_m2, len(whole)) > whole / 2)[faces]


def _line_of_action(mesh: Mesh, muscle: Muscle, patch: Patch, colour: str, number: int) -> Mark:
    """A focus that is further off than the specimen is long is drawn nearer, on the same line."""
    line_m = muscle.towards_m - patch.centre_m
    line_m = line_m / max(1, float(np.linalg.norm(line_m)) / mesh.size_m.max())
    return Mark((patch.centre_m + line_m) * 1e3, "badge", colour, str(number), patch.centre_m * 1e3)


def _support_marks(mesh: Mesh, restraint: Restraint, colour: str) -> Shape:
    """Beads, so that a support on an edge, a point or a hidden face still shows."""
    points = mesh.points_mm[restraint.touched_nodes]
    if restraint.pivots:
        points = np.array([pivot.point_m for pivot in restraint.pivots]) * 1e3
    places = points[spread_out(points, 2 * _MOST_MARKS)]
    share = 0.012 if len(places) > 2 else 0.03
    size = np.tile([mesh.size_m.max() * 1e3 * share, 0, 0], (len(places), 1))
    return glyphs(_BEAD, places, size, colour)


def _load_arrows(mesh: Mesh, load: AppliedLoad, colour: str, rounding_N: float) -> Iterator[Shape]:
    starts, arrows = load_arrows(mesh, load, rounding_N)
    if len(starts):
        yield glyphs(_ARROW, starts, arrows, colour)


def load_arrows(mesh: Mesh, load: AppliedLoad, rounding_N: float) -> tuple[Floats, Floats]:
    """Where each starts, and its vector, in millimetres."""
    length = 0.11 * mesh.size_m.max() * 1e3
    loaded, size_N = load.nodes, np.abs(load.forces_N).sum()
    if size_N <= rounding_N:
        return np.empty((0, 3)), np.empty((0, 3))
    if load.patch is not None and load.tractions_Pa is not None:
        points, vectors, outward = load.patch.points_m * 1e3, load.tractions_Pa, load.patch.normals
    elif load.on_whole_body and np.abs(load.total_N).sum() > max(rounding_N, 1e-6 * size_N):
        # A load on the whole body is one arrow that leaves the specimen below its middle.
        vectors = outward = load.total_N[None] / np.linalg.norm(load.total_N)
        middle = mesh.points_mm[loaded].mean(0)
        points = middle + ((mesh.points_mm[loaded] - middle) @ vectors[0]).max() * vectors
    else:
        points, vectors = mesh.points_mm[loaded], load.forces_N[loaded]
        outward = points - mesh.points_mm.mean(0)
    room = np.linalg.norm(np.ptp(points, axis=0)) / length
    chosen = spread_out(points, int(np.clip(6 * room, 1, _MOST_MARKS)))
    arrows = vectors[chosen] * length / np.linalg.norm(vectors, axis=1).max()
    # A push ends on the surface and a pull starts there, so that neither is buried.
    pushing = np.einsum("ni,ni->n", arrows, outward[chosen])[:, None] < 0
    return points[chosen] - pushing * arrows, arrows
