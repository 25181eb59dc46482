"""Layers of a given thickness, made by cutting tetrahedra along the surface at that distance."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.geometry.cells import TETRA
from fossilfea.geometry.regions.base import Everywhere
from fossilfea.geometry.topology import Block, find_topology
from fossilfea.meshing.options import Layer
from fossilfea.meshing.sizing import Zone
from fossilfea.meshing.stars import edge_lengths, edges_of, without_unused
from fossilfea.meshing.surface.outline import Outline
from fossilfea.meshing.surface.shell import Shell
from fossilfea.meshing.volume.improve import Editor, sine
from fossilfea.meshing.volume.quality import WORST_DEGREES, least_dihedral_degrees
from fossilfea.meshing.volume.solid import AIR, Solid

_HALVINGS = 10
_MOST_SLIVERS = 100
# A vertex this near the far side, for each unit of thickness, is taken to lie on it.
_ON_FRONT = 0.12


def base_of(solid: Solid, layer: Layer) -> Shell:
    """Closed cavities get no layer. A sheath lies on earlier sheaths; a cortex starts at bone."""
    inner = solid.regions > 0 if layer.grows_outward else solid.body
    base = solid.between(inner, (solid.regions >= AIR) & ~inner)
    return Shell(*without_unused(base.points, base.triangles))


def add_layer(
    solid: Solid, layer: Layer, bit: int, outline: Outline, size: float, *, rigid: bool
) -> Solid:
    """The layer's tetrahedra gain `bit` in their region."""
    thickness, outward = layer.thickness_m / outline.scale.unit_m, layer.grows_outward

    def host(solid: Solid) -> Mask:
        return solid.regions == AIR if outward else solid.body

    base = base_of(solid, layer)
    zone = Zone(layer.where, base, outline)
    covered = zone.over(base.centres) | zone.over(base.points)[base.triangles].any(1)
    if not covered.any():
        raise zone.empty(f"layer '{layer.name}'")

    def shallow(points: Floats) -> Mask:
        return base.closest(points)[0] < thickness

    chosen = base.part(covered)

    def nearby(solid: Solid) -> Mask:
        """The host's tetrahedra that the layer may reach."""
        close = chosen.closest(solid.points)[0] < thickness + size
        return np.asarray(host(solid) & close[solid.tets].any(1))

    solid = _resolved(solid, nearby, base, thickness, size)
    on_front = np.abs(base.closest(solid.points)[0] / thickness - 1) < _ON_FRONT
    solid, within = _cut(solid, nearby(solid), shallow, on_front)
    if not isinstance(layer.where, Everywhere):
        solid, within = _cut(solid, within, zone.over, np.zeros(len(solid.points), dtype=bool))
    solid = Solid(solid.points, solid.tets, np.where(within, solid.regions | bit, solid.regions))

    def front(solid: Solid) -> Shell:
        ours = solid.layer(bit)
        return solid.between(ours, host(solid) & ~ours)

    for _ in range(3):
        solid = _fitted(_thinned(solid, bit, size, thickness, rigid), front, base, thickness)
    return solid


def trimmed(solid: Solid, bit: int) -> Solid:
    """Drop flakes of sheath that no face joins to bone, and simplify the layer round slivers.

    Returns `solid` itself if there is neither.
    """
    matter, regions = np.flatnonzero(solid.regions > 0), solid.regions.copy()
    tets, body = solid.tets[matter], solid.body
    pieces = find_topology([Block(TETRA, tets)], matter).pieces
    regions[matter[np.bincount(pieces, body[matter])[pieces] == 0]] = AIR
    slivers = matter[least_dihedral_degrees(solid.points, tets) < 1.2 * WORST_DEGREES]
    regions[slivers[solid.regions[slivers] == bit]] = AIR
    for sliver in slivers[body[slivers]][:_MOST_SLIVERS]:
        beside = body & np.isin(solid.tets, solid.tets[sliver]).any(1)
        most = (solid.layer(bit) & beside).sum() > beside.sum() / 2
        regions[beside] = regions[beside] | bit if most else regions[beside] & ~bit
    return solid if (regions == solid.regions).all() else Solid(solid.points, solid.tets, regions)


def _resolved(
    solid: Solid, nearby: Callable[[Solid], Mask], base: Shell, thickness: float, size: float
) -> Solid:
    """Halve edges that would miss the layer's far side, or cross it too coarsely."""
    for _ in range(12):
        chosen = nearby(solid)
        edges, depths = edges_of(solid.tets[chosen]), base.closest(solid.points)[0]
        lengths, ends = edge_lengths(solid.points, edges), depths[edges]
        middles = solid.points[edges].mean(1)
        shallow, middle_depths = ends < (1 - _ON_FRONT) * thickness, base.closest(middles)[0]
        missed = (ends.max(1) < (1 + _ON_FRONT) * thickness) & (middle_depths > 1.3 * thickness)
        missed |= ~shallow.any(1) & (middle_depths < 0.75 * thickness)
        coarse = shallow.any(1) & (lengths > 1.6 * size) & (middle_depths > 1e-6 * size)
        coarse &= shallow.all(1) | (ends.min(1) + lengths / 2 < thickness + 2 * size)
        long = np.flatnonzero((missed & (lengths > 0.3 * size)) | (coarse & (thickness > size / 2)))
        if not len(long):
            break
        long = long[np.argsort(-lengths[long], kind="stable")]
        solid = solid.split(edges[long], middles[long])
    return solid


def _cut(
    solid: Solid, chosen: Mask, holds: Callable[[Floats], Mask], on_cut: Mask
) -> tuple[Solid, Mask]:
    """Split the chosen tetrahedra where `holds` changes. Returns those in which it holds."""
    every, sides = edges_of(solid.tets[chosen]), np.zeros(len(solid.points), dtype=int)
    used = solid.touched(chosen) & ~on_cut
    sides[used] = np.where(holds(solid.points[used]), 1, -1)
    edges = every[sides[every].prod(1) < 0]
    edges = np.where(sides[edges[:, :1]] > 0, edges, edges[:, ::-1])
    start, shares = solid.points[edges[:, 0]], np.full(len(edges), 0.5)
    way = solid.points[edges[:, 1]] - start
    for halving in range(_HALVINGS):
        shares += np.where(holds(start + shares[:, None] * way), 1, -1) * 0.25 / 2**halving
    # A vertex that the cut passes very close to is taken to lie on it.
    reach = np.linalg.norm(way, axis=1)
    shortest = np.full(len(sides), np.inf)
    np.minimum.at(shortest, every.ravel(), edge_lengths(solid.points, every).repeat(2))
    gaps = np.column_stack([shares, 1 - shares]) * reach[:, None]
    sides[edges[gaps < 0.02 * shortest[edges]]] = 0
    still = np.flatnonzero(sides[edges].prod(1) < 0)
    still = still[np.argsort(-reach[still], kind="stable")]
    # The flag rides through the split in the lowest bit.
    flagged = Solid(solid.points, solid.tets, 2 * solid.regions + chosen)
    cut = flagged.split(edges[still], (start + shares[:, None] * way)[still])
    corners, chosen = np.pad(sides, (0, len(still)))[cut.tets], cut.regions & 1 > 0
    within = chosen & (corners.sum(1) > 0)
    unsure = np.flatnonzero(chosen & ~corners.any(1))
    within[unsure] = holds(cut.points[cut.tets[unsure]].mean(1))
    return Solid(cut.points, cut.tets, cut.regions >> 1), within


def _thinned(solid: Solid, bit: int, size: float, thickness: float, rigid: bool) -> Solid:
    """Collapse the short edges that cutting leaves, and mend the slivers."""
    for share in (0.2, 0.45):
        edges = edges_of(solid.tets[solid.layer(bit)])
        lengths = edge_lengths(solid.points, edges)
        short = np.flatnonzero(lengths < share * size)
        short = short[np.argsort(lengths[short], kind="stable")]
        editor = Editor(solid, rigid=rigid)
        editor.collapse(edges[short], np.full(len(short), 0.05 * min(size, thickness)), sine(14))
        editor.mend_air()
        editor.mend(sine(12), 0.01, thorough=False)
        solid = editor.solid()
    return solid


def _fitted(solid: Solid, front: Callable[[Solid], Shell], base: Shell, thickness: float) -> Solid:
    """Move the layer's far side so that its flat faces lie, on average, at the right distance."""
    faces = front(solid)
    distances, _, nearest = base.closest(faces.centres)
    away = (faces.centres - nearest) / np.maximum(distances, 1e-300)[:, None]
    # The rim of a layer that covers only a region stands square to the surface, and stays.
    facing = np.einsum("ti,ti->t", away, faces.normals) > 0.7
    corners, count = faces.triangles[facing], len(solid.points)
    places = solid.points[corners]
    # The middles of the sides integrate a quadratic exactly.
    middles = (places + places[:, [1, 2, 0]]).reshape(-1, 3) / 2
    gaps = thickness - base.closest(middles)[0].reshape(-1, 3)
    gaps, areas = (gaps + gaps[:, [2, 0, 1]]) / 2, faces.areas[facing, None]
    moves, weights = np.zeros((count, 3)), np.bincount(corners.ravel(), areas.repeat(3), count)
    np.add.at(moves, corners, (gaps * areas)[..., None] * away[facing, None])
    vertices: Ints = np.flatnonzero(weights > 0)
    vertices = vertices[base.closest(solid.points[vertices])[0] > thickness / 2]
    editor = Editor(solid)
    editor.move(vertices, moves[vertices] / weights[vertices, None], sine(11))
    return editor.solid()
