"""The elements, nodes or surface of a mesh that a region selects. Selecting nothing is an error."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.base.units import show_mm
from fossilfea.geometry.boundary.face_sets import is_among, nodes_on
from fossilfea.geometry.boundary.normals import CREASE_RAD
from fossilfea.geometry.cells import CellType
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Places, Region, Setting, Test, body_of
from fossilfea.geometry.regions.contents import Label
from fossilfea.geometry.topology import Block, incidence

# A face that a region's edge crosses is sampled on this many divisions of each side.
_DIVISIONS = 6
# A region that catches fewer of those samples is sampled again, on up to so many times more.
_FEW_POINTS, _MOST_FINER = 100, 8
_SAME_SIDE = np.cos(CREASE_RAD)


@dataclass(frozen=True, eq=False)
class Patch:
    """Part of a mesh's surface, as quadrature points. It may cover faces only in part.

    On voxels, its normals and areas are those of the smooth surface.
    """

    points_m: Floats
    normals: Floats
    areas_m2: Floats
    faces: Ints
    shapes: Any
    """A sparse matrix of the shape functions, with a row for each point and a column a node."""
    true_area_m2: float | None = None
    """That of its region on the surface that was meshed, if that was worked out."""

    @property
    def area_m2(self) -> float:
        return float(self.areas_m2.sum())

    @property
    def centre_m(self) -> Floats:
        return self.areas_m2 @ self.points_m / self.area_m2

    @cached_property
    def nodes(self) -> Ints:
        """The nodes of every face that the patch touches."""
        nodes: Ints = np.unique(self.shapes.indices)
        return nodes

    def where(self, chosen: Mask) -> Patch:
        parts: tuple[Any, ...] = self.points_m, self.normals, self.areas_m2, self.faces, self.shapes
        return Patch(*(part[chosen] for part in parts))

    def nodal_forces(self, tractions_Pa: Floats) -> Floats:
        """Consistent forces at all of the mesh's nodes, from one traction or one at each point."""
        forces: Floats = self.shapes.T @ (self.areas_m2[:, None] * tractions_Pa)
        return forces


def mesh_setting(mesh: Mesh, region: Region | None = None) -> Setting:
    """Given the `region` that it is for, only the surfaces that it names are worked out."""
    polygons, node_sets, face_sets = mesh.topology.polygons, dict(mesh.node_sets), {}
    parts = map(Label, node_sets) if region is None else region.simple_parts()
    named = {part.name for part in parts if isinstance(part, Label)}
    for name, keys in (mesh.face_sets or {}).items():
        if name in named and name in node_sets:
            face_sets[name] = is_among(mesh.node_ids[polygons], keys)
            # An edge between two of its nodes need not be an edge of one of its faces.
            strays = np.zeros(mesh.node_count, dtype=bool)
            for block in mesh.blocks:
                strays[block.nodes[:, len(block.kind.corners) :]] = True
            strays[nodes_on(mesh.blocks, mesh.node_ids, keys)] = False
            node_sets[name] = node_sets[name] & ~strays
    cut = mesh.cut_faces if mesh.cuts else None
    surface = mesh.cavities, None, mesh.staircase, face_sets, mesh.topology.owners, cut
    return Setting(mesh.points_m, polygons, mesh.values, mesh.labels, node_sets, *surface)


def select_elements(region: Region, mesh: Mesh) -> Mask:
    """The elements whose centroid is inside."""
    centroids = Places(mesh.centroids_m, np.arange(mesh.element_count))
    return np.asarray(_select(region, mesh, "element", lambda test: test(centroids)))


def select_nodes(region: Region, mesh: Mesh) -> Ints:
    """The surface nodes that are inside. A bare set of nodes is taken whole, wherever they lie."""
    if isinstance(region, Label):
        members = mesh_setting(mesh, region).node_sets.get(region.name)
        if members is not None and members[mesh.solid_nodes].any():
            return np.flatnonzero(members)

    def nodes_inside(test: Test) -> Mask:
        inside = np.zeros(mesh.node_count, dtype=bool)
        for block, faces in mesh.topology.spans():
            places = _sample(mesh, block, faces, block.kind.nodes, nodes=block.nodes.ravel())[0]
            inside[block.nodes.ravel()[test(places)]] = True
        return inside

    return np.flatnonzero(_select(region, mesh, "node on the surface", nodes_inside))


def select_patch(region: Region, mesh: Mesh) -> Patch:
    """The surface that is inside. Faces are cut at the region's edge, so area follows no mesh."""
    return joined_patches(_select(region, mesh, "surface", lambda test: _patches(test, mesh)))


def _select(region: Region, mesh: Mesh, noun: str, choose: Callable[[Test], Any]) -> Any:
    setting = mesh_setting(mesh, region)

    def is_empty(chosen: Any) -> bool:
        return not (chosen.any() if isinstance(chosen, np.ndarray) else chosen)

    def uncut(places: Places) -> Mask:
        return test(places) & (True if places.faces is None else ~mesh.cut_faces[places.faces])

    test = region.bind(setting)
    if not is_empty(chosen := choose(uncut)):
        return chosen
    setting = replace(setting, body=body_of(region))
    reasons = [
        part.why_empty(setting)
        for part in region.simple_parts()
        if is_empty(choose(part.bind(setting)))
    ]
    low, high = setting.outline_m.min(0), setting.outline_m.max(0)
    raise InputError(
        f"The region is empty: no {noun} is {region}. "
        f"{' '.join(reasons) or 'Each of its parts selects something, but not together.'} "
        f"The specimen spans {show_mm(low)} to {show_mm(high)}."
    )


def _patches(test: Test, mesh: Mesh) -> list[Patch]:
    spans = [_whole_and_cut(test, mesh, *span) for span in mesh.topology.spans()]
    whole, cut = (np.concatenate(masks) for masks in zip(*spans, strict=True))
    found = _on_faces(mesh, whole) + _on_faces(mesh, cut, test)
    # A region smaller than a face can fall between the probes.
    found = found or _on_faces(mesh, np.ones_like(cut), test)
    if whole.any() or not 0 < (count := sum(len(patch.faces) for patch in found)) < _FEW_POINTS:
        return found
    speck, polygons = joined_patches(found), mesh.topology.polygons
    about = np.asarray(np.isin(polygons, polygons[speck.faces]).any(1))
    finer = min(int(np.sqrt(2 * _FEW_POINTS / count)) + 1, _MOST_FINER)
    ways = speck.normals[np.unique(speck.faces, return_index=True)[1]]

    def beside(places: Places) -> Mask:
        assert places.normals is not None and places.faces is not None
        same = ((places.normals @ ways.T).max(1) > _SAME_SIDE) | np.isin(places.faces, speck.faces)
        return np.asarray(test(places) & same)

    return _on_faces(mesh, about, beside, finer * _DIVISIONS) or found


def _on_faces(
    mesh: Mesh, chosen: Mask, cutter: Test | None = None, divisions: int = _DIVISIONS
) -> list[Patch]:
    patches = []
    for block, faces in mesh.topology.spans():
        rule = block.kind.quadrature() if cutter is None else fine_rule(block.kind, divisions)
        rows = np.flatnonzero(chosen[faces])
        for part in np.array_split(rows, len(rows) * len(rule[1]) // 500_000 + 1):
            if len(part):
                some = Block(block.kind, block.nodes[part])
                patches.append(_patch(mesh, some, faces[part], *rule, cutter))
    return [patch for patch in patches if len(patch.faces)]


def _whole_and_cut(test: Test, mesh: Mesh, block: Block, faces: Ints) -> tuple[Mask, Mask]:
    """Faces wholly inside, and faces that the region's edge crosses.

    A sliver of a face counts only where it continues the surface that is inside. So a thin end
    of a bar is its end face, with no hairline of the sides to take a share of the load.
    """
    corners, count = np.array(block.kind.corners), len(block.kind.corners)
    rim = np.vstack([corners, (corners + np.roll(corners, 1, axis=0)) / 2])
    probes = np.vstack([rim, (block.kind.centre + corners) / 2, block.kind.centre])
    places = _sample(mesh, block, faces, probes)[0]
    assert places.normals is not None
    inside = test(places).reshape(len(faces), -1)
    normals, nodes = places.normals[len(probes) - 1 :: len(probes)], block.nodes[:, :count]
    whole, well_in = np.asarray(inside.all(1)), np.asarray(inside[:, len(rim) :].any(1))
    slivers, others = np.flatnonzero(inside.any(1) & ~well_in), np.flatnonzero(well_in)
    uses = incidence(nodes, mesh.node_count)
    first, second = (uses[slivers] @ uses[others].T).nonzero()
    sliver, neighbour = slivers[first], others[second]
    well_in[sliver[np.einsum("ni,ni->n", normals[sliver], normals[neighbour]) > _SAME_SIDE]] = True
    return whole, well_in & ~whole


def _patch(
    mesh: Mesh, block: Block, faces: Ints, reference: Floats, weights: Floats, cutter: Test | None
) -> Patch:
    places, stretch = _sample(mesh, block, faces, reference)
    assert places.normals is not None
    kept = np.arange(len(stretch)) if cutter is None else np.flatnonzero(cutter(places))
    row, point = np.divmod(kept, len(reference))
    shapes = incidence(block.nodes[row], mesh.node_count, block.kind.shape(reference)[point])
    areas = stretch[kept] * weights[point]
    return Patch(places.points_m[kept], places.normals[kept], areas, faces[row], shapes)


def _sample(
    mesh: Mesh, block: Block, faces: Ints, reference: Floats, nodes: Ints | None = None
) -> tuple[Places, Floats]:
    """The same reference points on every face, and the area for each unit of reference area."""
    points = (block.kind.shape(reference) @ mesh.points_m[block.nodes]).reshape(-1, 3)
    tangents = block.tangents(mesh.points_m, reference).reshape(-1, 2, 3)
    normals = np.cross(tangents[:, 0], tangents[:, 1])
    stretch = np.linalg.norm(normals, axis=1)
    normals /= np.where(stretch > 0, stretch, 1)[:, None]
    on = np.repeat(faces, len(reference))
    if mesh.staircase:
        normals = mesh.staircase.normals_at(faces, reference).reshape(-1, 3)
        stretch *= mesh.staircase.area_shares[on]
    return Places(points, mesh.topology.owners[on], normals, on, nodes), stretch


def fine_rule(kind: CellType, divisions: int) -> tuple[Floats, Floats]:
    """A low rule repeated over a grid of small copies of the face."""
    points, weights = kind.quadrature(2)
    cells = np.indices((divisions, divisions)).reshape(2, -1).T[:, None]
    copies = cells + points
    if len(kind.corners) == 3:
        reach = cells.sum((1, 2))
        copies = np.vstack([copies[reach < divisions], (cells + 1 - points)[reach < divisions - 1]])
    return copies.reshape(-1, 2) / divisions, np.tile(weights, len(copies)) / divisions**2


def joined_patches(patches: list[Patch]) -> Patch:
    return Patch(
        np.concatenate([patch.points_m for patch in patches]),
        np.concatenate([patch.normals for patch in patches]),
        np.concatenate([patch.areas_m2 for patch in patches]),
        np.concatenate([patch.faces for patch in patches]),
        sparse.vstack([patch.shapes for patch in patches], format="csr"),
    )
