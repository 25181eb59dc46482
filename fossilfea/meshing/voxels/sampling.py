"""Carry a scan's values and labels over to the elements that cover it."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Iterator

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask, evolve
from fossilfea.base.runtime.threads import both
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.scan import Scan
from fossilfea.geometry.segmentation import FILLED, Segmentation
from fossilfea.scans.cleanup.confine import bounds

_CHUNK = 100_000
_MOST_KEPT_VOXELS = 30_000_000
_MOST_DIVISIONS = 5
# Gaps between slices that differ by less than this share differ only by a file's rounding.
_EVEN = 1e-5
_CELL = np.indices((2, 2, 2)).reshape(3, -1).T


def nearest_voxels(mask: Mask, indices: Floats) -> Ints:
    """The flat index of the nearest of the eight voxels round each place, in the mask if any is."""
    best, least = np.zeros(len(indices), dtype=np.int64), np.full(len(indices), np.inf)
    low = np.floor(indices).astype(np.int64)
    for offset in _CELL:
        voxels = np.clip(low + offset, 0, np.array(mask.shape) - 1)
        cost = ((voxels - indices) ** 2).sum(1) + 100 * ~mask[tuple(voxels.T)]
        nearer = cost < least
        best[nearer] = np.ravel_multi_index(tuple(voxels[nearer].T), mask.shape)
        least[nearer] = cost[nearer]
    return best


def mean_values(mesh: Mesh, scan: Scan) -> Floats:
    from scipy.ndimage import map_coordinates

    means = np.empty(mesh.element_count)
    values = scan.values.astype(np.float32) if scan.values.dtype == np.float16 else scan.values
    chunks, lock = _samples(mesh, scan), threading.Lock()

    def work() -> None:
        while True:
            with lock:
                chunk = next(chunks, None)
            if chunk is None:
                return
            chosen, indices = chunk
            sampled = map_coordinates(values, indices.T, output=float, order=1, mode="nearest")
            means[chosen] = sampled.reshape(len(chosen), -1).mean(1)

    both(work, work)
    return means


def tissue_values(mesh: Mesh, scan: Scan, voxels: Ints, corner: Ints, own: Ints) -> Floats:
    """As `mean_values`, but an element takes nothing from the voxels of other tissues.

    `voxels` holds the tissues of the scan from `corner` on, and `own` those of the elements.
    """
    window = scan.values[tuple(map(slice, corner, corner + voxels.shape))]
    inside, count = voxels > 0, int(voxels.max()) + 1
    counts = np.maximum(np.bincount(voxels[inside], minlength=count), 1)
    theirs = np.bincount(voxels[inside], window[inside], count) / counts
    # A sliver may hold no voxel of its own.
    means = np.where(own > 0, theirs[own], mean_values(mesh, scan))
    for chosen, indices in _samples(mesh, scan, fewest=3):
        at = tuple(np.clip(np.rint(indices).astype(int) - corner, 0, np.array(voxels.shape) - 1).T)
        ours = voxels[at].reshape(len(chosen), -1) == own[chosen, None]
        values = window[at].reshape(ours.shape)
        some = ours.any(1)
        means[chosen[some]] = values[some].mean(1, float, where=ours[some])
    # Smoothing trims some voxels more than others, which must not change a tissue's mean.
    held = np.bincount(own, mesh.volumes_m3)[own]
    means += (own > 0) * (theirs[own] - np.bincount(own, means * mesh.volumes_m3)[own] / held)
    return means


def around_mask(scan: Scan, mask: Mask) -> Scan | None:
    """The part of a scan that a mesh keeps, or None if that would outweigh the mesh by far."""
    window = bounds(mask, 2)
    if scan.values[window].size > _MOST_KEPT_VOXELS:
        return None
    first = [(k, window[1].start, window[2].start) for k in range(window[0].start, window[0].stop)]
    values = scan.values[window].astype(np.float32)
    return evolve(scan, values=values, origins_m=scan.positions_m(first))


def holding_filling(mesh: Mesh, segmentation: Segmentation) -> Mask:
    """Every element that holds any, since a crack is thinner than an element."""
    holds = np.zeros(mesh.element_count, dtype=bool)
    for chosen, indices in _samples(mesh, segmentation.scan):
        voxels = nearest_voxels(segmentation.mask, indices).reshape(len(chosen), -1)
        holds[chosen] = segmentation.labels[FILLED].flat[voxels].any(1)
    return holds


def _samples(mesh: Mesh, scan: Scan, fewest: int = 2) -> Iterator[tuple[Ints, Floats]]:
    """Elements, and the scan indices of points spread evenly in each, about one to a voxel."""
    tets = mesh.blocks[0].nodes
    voxels = mesh.volumes_m3 / np.median(scan.voxel_volumes_m3)
    divisions = np.clip(np.ceil(np.cbrt(voxels)), fewest, _MOST_DIVISIONS).astype(int)
    # Between evenly spaced slices indices are linear in position, so only nodes need them found.
    steps = np.diff(scan.origins_m, axis=0)
    even = np.abs(steps - steps[:1]).max(initial=0) < _EVEN * np.linalg.norm(scan.slice_step_m)
    nodes = scan.indices(mesh.points_m) if even else mesh.points_m
    for count in np.unique(divisions):
        weights, elements = _even_points(count), np.flatnonzero(divisions == count)
        for chosen in np.array_split(elements, 1 + len(elements) * len(weights) // _CHUNK):
            places = (weights @ nodes[tets[chosen]]).reshape(-1, 3)
            yield chosen, places if even else scan.indices(places)


def _even_points(divisions: int) -> Floats:
    """Barycentric centres of the `divisions` cubed equal parts of Freudenthal's subdivision."""
    within_cube = np.array(list(itertools.permutations((0.25, 0.5, 0.75))))
    cubes = np.indices((divisions,) * 3).reshape(3, -1).T
    points = (cubes[:, None] + within_cube).reshape(-1, 3) / divisions
    return np.asarray(np.diff(points[(np.diff(points) > 0).all(1)], prepend=0, append=1))
