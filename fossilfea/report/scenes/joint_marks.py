"""Joints and ligaments, drawn as they will act. They lie between bodies, so marks show them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.fem.joints.band import Band
from fossilfea.fem.joints.connection import Connection
from fossilfea.fem.joints.interface import Interface
from fossilfea.fem.joints.proximity import closest_approach
from fossilfea.fem.system.system import System
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.report.scenes.drawing.scene import Mark, Scene, spread_out

_COLOURS = ("#00875a", "#7a3fd1", "#0097b2", "#5a6b00", "#b0478f", "#37474f")
_MOST_DOTS, _MOST_NAMED = 40, 16


def with_joints(scene: Scene, system: System) -> Scene:
    """`scene` is a model's, whose first shape is its outer triangles."""
    from matplotlib.colors import to_rgb

    if not system.described and not system.ligaments:
        return scene
    skin, faces = scene.shapes[0], outer_triangles(system.mesh)[1]
    colours, marks, legend = np.array(skin.colours), [], []
    for (noun, key, name, touched, own), colour in zip(_each(system), cycle(_COLOURS)):
        colours[np.isin(faces, touched)] = to_rgb(colour)
        marks += [replace(m, colour=colour, text=key * (m.style == "badge")) for m in own]
        legend.append((f"{noun} {key}: {name}", colour))
    if len(legend) > _MOST_NAMED:
        # So many badges would hide the specimen.
        marks = [
            replace(m, style="dot", text="", from_mm=None) for m in marks if m.style == "badge"
        ]
        legend = [(f"dots: {len(legend)} joints and ligaments", _COLOURS[0])]
    return replace(
        scene,
        shapes=(replace(skin, colours=colours), *scene.shapes[1:]),
        marks=(*scene.marks, *marks),
        legend=(*scene.legend, *legend),
    )


def _each(system: System) -> Iterator[tuple[str, str, str, Ints, list[Mark]]]:
    """Its kind, its key, its name, the faces that it acts on, and its marks."""
    for number, (name, joint) in enumerate(system.described.items(), start=1):
        if pivoted := system.pivot_joints.get(name):
            faces = np.concatenate([pivot.patch.faces for pair in pivoted.pairs for pivot in pair])
            first, last = (pivoted.pairs[end][0].point_m for end in (0, -1))
            if joint.axis is not None:
                last = first + 0.15 * system.mesh.size_m.max() * joint.axis
            marks = [_badge(first, last if joint.type == "hinge" else None)]
            marks += [_badge(last)] * (joint.through_m is not None)
        else:
            faces, marks = _of_surfaces(system.joints[name])
            marks = marks or [_badge(closest_approach(joint, system.mesh)[1])]
        yield joint.type, f"J{number}", name, faces, marks
    for number, (name, band) in enumerate(system.ligaments.items(), start=1):
        assert isinstance(band, Band)
        start, end = (patch.centre_m for patch in band.ends)
        marks = [_badge((start + end) / 2, each) for each in (start, end)]
        yield "ligament", f"L{number}", name, np.concatenate([p.faces for p in band.ends]), marks


def _of_surfaces(joint: Connection) -> tuple[Ints, list[Mark]]:
    if not isinstance(joint, Interface):
        return np.empty(0, dtype=int), []
    first, second = joint.sides.first, joint.sides.second
    middles_m = (first.points_m + second.points_m) / 2
    dots = [Mark(at * 1e3, "dot", "") for at in middles_m[spread_out(middles_m, _MOST_DOTS)]]
    return np.append(first.faces, second.faces), [*dots, _badge(first.centre_m)]


def _badge(at_m: Floats, from_m: Floats | None = None) -> Mark:
    return Mark(at_m * 1e3, "badge", "", "", None if from_m is None else from_m * 1e3)
