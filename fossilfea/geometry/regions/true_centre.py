"""Give a patch the centre that its region has on the surface that was meshed.

Coarse facets cut a rounded edge unevenly, which moves a patch's centre by a fraction of a voxel.
That bends a strut, and tilts a part that rests on soft tissue: an offset of a hundredth of its
width adds 6% to the stress at one edge.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Places, Region
from fossilfea.geometry.regions.selection import Patch, mesh_setting, select_patch
from fossilfea.geometry.topology import split_polygons
from fossilfea.geometry.vectors import area_vectors, closest_on, unit_vectors

# Of the square root of a patch's area: the longest edge of a sample, and what is no distance.
_SAMPLE, _NOTHING = 1 / 15, 1e-5
# A direction in which a patch spreads by less than this share of its most is across it.
_THIN = 0.2
# The most by which an area may change, as a share of itself. It must stay above zero.
_MOST_CHANGE = 0.9


def recentred_m2(areas_m2: Floats, points_m: Floats, centre_m: Floats) -> Floats:
    """Weighted linearly, with the same sum, to have that centre or the nearest that they can."""
    arms = points_m - (own := areas_m2 @ points_m / areas_m2.sum())
    spread = (arms.T * areas_m2) @ arms / areas_m2.sum()
    changes = arms @ np.linalg.pinv(spread, _THIN**2, hermitian=True) @ (centre_m - own)
    return np.asarray(areas_m2 * (1 + changes / max(1, np.abs(changes).max() / _MOST_CHANGE)))


def loaded_patch(region: Region, mesh: Mesh) -> Patch:
    """The surface over which a total force is spread."""
    patch = select_patch(region, mesh)
    if (surface := mesh.true_surface or mesh.bodies_surface) is None or mesh.staircase:
        return patch
    size_m = np.sqrt(patch.area_m2)
    reach_m = mesh.resolution_m + 0.1 * size_m
    corners = _samples_m(*surface, patch, reach_m, _SAMPLE * max(size_m, reach_m / 3))
    if not len(corners):
        return patch
    rows, gaps_m, feet_m = _in_region(corners, region, mesh, patch, reach_m)
    back_m, own_m = np.split(
        _distances_m(np.vstack([feet_m, patch.points_m]), corners), [len(rows)]
    )
    # Bone under a sheath is true surface too, but the sheath's own lies nearer to the mesh.
    outermost = gaps_m < 2 * back_m + mesh.resolution_m / 4 + 100 * _NOTHING * size_m
    # A body that came as a mesh is its own true surface.
    corners, bare = corners[rows[outermost]], own_m > reach_m
    shares = np.append(np.linalg.norm(_areas_m2(corners), axis=1), patch.areas_m2[bare])
    if not len(shares):
        return replace(patch, true_area_m2=0.0)
    if gaps_m[outermost].max(initial=0) < _NOTHING * size_m:  # the mesh is exact, and they are not
        return patch
    centre_m = shares @ np.vstack([corners.mean(1), patch.points_m[bare]]) / shares.sum()
    areas_m2 = recentred_m2(patch.areas_m2, patch.points_m, centre_m)
    return replace(patch, areas_m2=areas_m2, true_area_m2=float(shares.sum()))


def _in_region(
    corners: Floats, region: Region, mesh: Mesh, patch: Patch, reach_m: float
) -> tuple[Ints, Floats, Floats]:
    """The samples that are, how far each lies from the mesh, and the nearest point on that."""
    points, polygons = corners.mean(1), mesh.topology.polygons
    # Faces beyond the patch take their own samples, such as those of a cavity beneath it.
    box = points.min(0) - reach_m, points.max(0) + reach_m
    near = np.flatnonzero(_reach_into(mesh.points_m, polygons, *box) & ~mesh.cut_faces)
    near = np.union1d(near, patch.faces)
    triangles, rows = split_polygons(polygons[near])
    gaps_m, found, feet_m = closest_on(points, mesh.points_m, triangles)
    faces, normals = near[rows[found]], unit_vectors(area_vectors(mesh.points_m, triangles))[found]
    inside = (gaps_m < reach_m) & np.isin(polygons[faces], polygons[patch.faces]).any(1)
    inside &= (_areas_m2(corners) * normals).sum(1) > 0
    test = region.bind(mesh_setting(mesh, region))
    inside &= test(Places(points, mesh.topology.owners[faces], normals, faces))
    return np.flatnonzero(inside), gaps_m[inside], feet_m[inside]


def _areas_m2(corners: Floats) -> Floats:
    return area_vectors(*_as_surface(corners))


def _distances_m(points_m: Floats, corners: Floats) -> Floats:
    return closest_on(points_m, *_as_surface(corners))[0]


def _as_surface(corners: Floats) -> tuple[Floats, Ints]:
    return corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3)


def _reach_into(points_m: Floats, cells: Ints, low_m: Floats, high_m: Floats) -> Mask:
    """Whether no side of a box has the whole cell beyond it."""
    beyond = np.hstack([points_m < low_m, points_m > high_m]) @ 2 ** np.arange(6)
    return np.asarray(np.bitwise_and.reduce(beyond.astype(np.uint8)[cells.T]) == 0)


def _samples_m(
    points_m: Floats, triangles: Ints, patch: Patch, reach_m: float, longest_m: float
) -> Floats:
    """The corners of the triangles within reach of a patch, halved until no edge is longer."""
    from scipy.spatial import KDTree

    # No part of the patch is further than this from one of its points.
    reach_m += 2 * np.sqrt(patch.areas_m2.max())
    box = patch.points_m.min(0) - reach_m, patch.points_m.max(0) + reach_m
    corners = points_m[triangles[_reach_into(points_m, triangles, *box)]]
    small, tree = [corners[:0]], KDTree(patch.points_m)
    while len(corners):
        edges = np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)
        small.append(corners[~(long := edges.max(1) > longest_m)])
        long[long] = tree.query(corners[long].mean(1))[0] < reach_m + edges[long].max(1)
        order = (edges[long].argmax(1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(corners[long], order[..., None], axis=1).swapaxes(0, 1)
        corners = np.hstack([[a, (a + b) / 2, c], [(a + b) / 2, b, c]]).swapaxes(0, 1)
    return np.vstack(small)
