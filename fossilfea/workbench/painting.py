"""Painted triangles as a patch file, which outlives any mesh, and a patch as triangles again."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError
from fossilfea.base.records import Ints
from fossilfea.geometry.regions.base import Places, Setting
from fossilfea.geometry.regions.painted import OnPatch
from fossilfea.geometry.vectors import area_vectors, unit_vectors
from fossilfea.report.scenes.drawing.scene import compact
from fossilfea.report.viewer.packing import pack
from fossilfea.studies.file_names import file_names
from fossilfea.studies.places import write_patch
from fossilfea.workbench.faults import as_where
from fossilfea.workbench.specimen import Body, shown_bodies


def save_patch(key: str, number: int, runs: Ints, folder: Path, name: str) -> tuple[Path, bool]:
    """The file, and whether it is new. Its name follows its content, so no patch is replaced."""
    body = shown_bodies(key)[number]
    points_mm, triangles = body.surface
    if runs[-1] > len(triangles) or (runs[::2] == runs[1::2]).any():
        raise InputError("Those are not triangles of the specimen. Reload the page.")
    chosen = np.searchsorted(runs, np.arange(len(triangles)), side="right") % 2 == 1
    patch = compact(points_mm, triangles[chosen])
    points = body.undone_m(patch.points_mm / 1e3)[2] * 1e3
    digest = hashlib.sha256(points.tobytes() + patch.triangles.tobytes()).hexdigest()
    path = folder / f"{file_names([name])[0]}-{digest[:10]}.stl"
    if path.exists():
        return path, False
    write_patch(path, points, patch.triangles)
    return path, True


def painted_triangles(key: str, where: dict[str, Any]) -> bytes:
    """For each body, the triangles under a region's patch, so that painting can go on."""
    return pack([_under(where, body) for body in shown_bodies(key)])


def _under(where: dict[str, Any], body: Body) -> Ints:
    from scipy.spatial import KDTree

    if body.name and body.name != where.get("body", body.name):
        return np.empty(0, int)
    patch = as_where({name: where.get(name) for name in ("patch", "units")})
    region = body.resolver.posed(body.pose).region(patch)
    assert isinstance(region, OnPatch)
    points_m, triangles = body.surface[0] / 1e3, body.surface[1]
    middles, areas = points_m[triangles].mean(1), area_vectors(points_m, triangles)
    own = region.patch.points_m[region.patch.triangles].mean(1)
    gaps, nearest = KDTree(middles, compact_nodes=False, balanced_tree=False).query(own)
    if gaps.max() < 1e-5 * np.abs(points_m).max():  # it was painted on these very triangles
        return np.unique(nearest)
    try:
        test = region.bind(Setting(points_m, triangles[:, [0, 1, 2, 2]]))
    except InputError:
        return np.empty(0, int)
    return np.flatnonzero(test(Places(middles, normals=unit_vectors(areas))))
