"""Which way a material's grain runs, drawn on that material's own surface."""

from __future__ import annotations

import numpy as np

from fossilfea.base.records import evolve
from fossilfea.fem.system.system import System
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.topology import Block
from fossilfea.geometry.vectors import area_vectors, unit_vectors
from fossilfea.report.scenes.drawing.scene import Scene, compact, cylinder, glyphs, spread_out

_GRAIN = "#8c2d04"
_PLACES, _MOST_CANDIDATES = 450, 20_000


def grain_scene(system: System, number: int) -> Scene:
    """Bars along the grain, or discs where it runs every way in a plane."""
    mesh, material = system.mesh, system.properties.materials[number]
    assert material.grain is not None
    assert material.grain_field is not None
    here = system.properties.index == number
    blocks = tuple(Block(b.kind, b.nodes[here[s]]) for b, s in mesh.spans() if here[s].any())
    own = mesh if here.all() else evolve(mesh, blocks=blocks, element_ids=mesh.element_ids[here])
    triangles, faces = outer_triangles(own)
    some = np.arange(0, len(triangles), len(triangles) // _MOST_CANDIDATES + 1)
    middles_mm = mesh.points_mm[triangles[some]].mean(1)
    chosen = spread_out(middles_mm, _PLACES)
    places_mm, shown = middles_mm[chosen], some[chosen]
    spacing_mm = np.linalg.norm(places_mm[:-1] - places_mm[-1], axis=1).min()
    axes = unit_vectors(material.grain_field.axes[own.topology.owners[faces[shown]]])
    places_mm += 0.05 * spacing_mm * unit_vectors(area_vectors(mesh.points_m, triangles[shown]))
    if material.grain.is_planar:
        sign, along, words = cylinder(0.25, 0.04, sides=24), 0, "plane of the grain"
    else:
        sign, along, words = cylinder(0.07, 1.1), 2, "grain"
    signs = glyphs(sign, places_mm, spacing_mm * axes[:, along], _GRAIN)
    legend = ((f"{words} of {material.name}", _GRAIN),)
    return Scene((compact(mesh.points_mm, triangles), signs), legend=legend)
