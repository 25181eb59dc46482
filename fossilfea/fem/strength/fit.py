"""The stress that is judged: a linear field, fitted within a radius and read at its centre.

Unlike a nodal peak it has a limit at a sharp corner, and unlike a mean it keeps a wall's bending.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from fossilfea.base.records import Floats, Ints, read_only
from fossilfea.base.runtime.kernels import kernel
from fossilfea.base.runtime.threads import even_bounds, run_ranges
from fossilfea.geometry.mesh import Mesh

_USUAL_LENGTH_M, _OF_SPECIMEN = 0.5e-3, 0.02
_FEWEST_SAMPLES, _LEAST_FITS_FOR_A_THREAD = 12, 100
# Each step of a staircase is a notch, which a fit over fewer voxels takes for the specimen's own.
_VOXELS_OVER_STEPS = 3
# Stress goes as the length to minus this power: at the least in a notch, and at a crack's tip.
_NOTCH_POWER, _CRACK_POWER = 0.15, 0.5


def default_length_m(mesh: Mesh) -> float:
    least_m = mesh.resolution_m * (_VOXELS_OVER_STEPS if mesh.staircase else 1)
    return max(least_m, _tissue_length_m(mesh))


def _tissue_length_m(mesh: Mesh) -> float:
    return min(_USUAL_LENGTH_M, _OF_SPECIMEN * float(mesh.size_m.max()))


def is_set_by_resolution(mesh: Mesh, length_m: float) -> bool:
    return length_m == default_length_m(mesh) > 1.01 * _tissue_length_m(mesh)


def blur_percent(mesh: Mesh, length_m: float, steepness: float) -> float | None:
    """How far a safety factor would fall at the tissue's own length, if its notch is sharp.

    `steepness` is the fit over `length_m`, divided by that over twice as far.
    """
    if not is_set_by_resolution(mesh, length_m):
        return None
    if steepness < 2**_NOTCH_POWER:
        return 0.0
    power = min(np.log2(steepness), _CRACK_POWER)
    return float(100 * (1 - (_tissue_length_m(mesh) / length_m) ** power))


class Fit:
    """Over one mesh's samples. It reaches only what is joined to the centre by one material."""

    def __init__(
        self, mesh: Mesh, material: Ints, starts: Ints, points_m: Floats, volumes_m3: Floats
    ) -> None:
        pairs = mesh.topology.neighbours
        pairs = pairs[material[pairs[:, 0]] == material[pairs[:, 1]]]
        entries = np.ones(pairs.size, dtype=bool), (pairs.ravel(), pairs[:, ::-1].ravel())
        graph = sparse.csr_array(entries, shape=(mesh.element_count,) * 2)
        self._indices = [np.array(each, np.int64) for each in (graph.indptr, graph.indices, starts)]
        self._samples = read_only(points_m), read_only(volumes_m3)

    def at(
        self, centres_m: Floats, seeds: Ints, radius_m: float, stress_Pa: Floats, strain: Floats
    ) -> Floats:
        """Both tensors in a row, or NaN if samples are too few. Each centre is in its seed."""
        sums, counts = np.zeros((len(seeds), 4, 16)), np.zeros(len(seeds), np.int64)
        queries = np.array(centres_m), np.array(seeds, np.int64), float(radius_m)
        starts, others, firsts = self._indices
        samples = *self._samples, read_only(stress_Pa), read_only(strain)

        def gather(start: int, stop: int) -> None:
            _gather(*queries, starts, others, firsts, *samples, sums, counts, start, stop)

        run_ranges(gather, even_bounds(len(seeds), _LEAST_FITS_FOR_A_THREAD))
        normal, sums = np.split(sums, [4], axis=2)
        enough = counts >= _FEWEST_SAMPLES
        normal[~enough] = np.eye(4)
        normal += 1e-7 * normal[:, :1, :1] * np.diag([0, 1, 1, 1])
        return np.where(enough[:, None], np.linalg.solve(normal, sums)[:, 0], np.nan)


@kernel
def _gather(
    centres: Floats,
    seeds: Ints,
    radius: float,
    starts: Ints,
    neighbours: Ints,
    samples: Ints,
    points: Floats,
    volumes: Floats,
    stress: Floats,
    strain: Floats,
    sums: Floats,
    counts: Ints,
    start: int,
    stop: int,
) -> None:
    """The normal equations, with weights 1 - d²/r², from a walk out from each seed."""
    seen, queue = np.full(len(starts) - 1, -1), np.empty(len(starts) - 1, dtype=np.int64)
    row = np.ones(16)  # the linear field's four terms, and then the two tensors
    for query in range(start, stop):
        queue[0], seen[seeds[query]], head, tail = seeds[query], query, 0, 1
        while head < tail:
            element, reached = queue[head], head < 8
            head += 1
            for sample in range(samples[element], samples[element + 1]):
                x = (points[sample, 0] - centres[query, 0]) / radius
                y = (points[sample, 1] - centres[query, 1]) / radius
                z = (points[sample, 2] - centres[query, 2]) / radius
                weight = 1 - x * x - y * y - z * z
                reached |= weight > -0.3
                if weight <= 0:
                    continue
                counts[query] += 1
                row[1], row[2], row[3] = x, y, z
                for j in range(6):
                    row[4 + j], row[10 + j] = stress[sample, j], strain[sample, j]
                for j in range(16):
                    share = weight * volumes[sample] * row[j]
                    sums[query, 0, j] += share
                    sums[query, 1, j] += share * x
                    sums[query, 2, j] += share * y
                    sums[query, 3, j] += share * z
            for place in range(starts[element], starts[element + 1] if reached else 0):
                if seen[neighbours[place]] != query:
                    seen[neighbours[place]], queue[tail] = query, neighbours[place]
                    tail += 1
