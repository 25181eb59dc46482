"""Bring a closed surface to the wanted size of triangle, without ever letting it cross itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.base.runtime.threads import both
from fossilfea.geometry.topology import edge_keys
from fossilfea.meshing.stars import (
    MOST_CELLS,
    edge_lengths,
    edges_of,
    make_stars,
    split_edges,
    without_unused,
)
from fossilfea.meshing.surface.contour import drawn_towards
from fossilfea.meshing.surface.crossings import make_tree
from fossilfea.meshing.surface.outline import Outline
from fossilfea.meshing.surface.shell import Shell
from fossilfea.meshing.surface.skin import Change, Samples, mark_cramped
from fossilfea.meshing.surface.skin_moves import (
    CORNER,
    FREE,
    ON_CREASE,
    Vertices,
    collapse_edges,
    flip_edges,
    shift_vertices,
)

# Edges are first cut below the wanted size, so that collapses can choose where vertices go.
_CUT_ABOVE = 0.75
_COLLAPSE_BELOW = 0.75
_CORNER_COSINE = np.cos(np.radians(25))
_MOST_SWEEPS = 60
_MOST_FOR_WALLS = 400_000
# If coarsening stops with this share of the triangles still thin, it has jammed.
_JAMMED = 1 / 3
_THIN = 0.7
_SLACK = 0.3
# A chord may sag by this share of its length, which puts a dozen or more round any circle.
_SAG = 0.04


class Remesher:
    """`sizes_at` gives the wanted edge length at points. `creases` are edges that must stay."""

    def __init__(
        self, outline: Outline, size: float, sizes_at: Callable[[Floats], Floats], creases: Ints
    ) -> None:
        shell, creases = _subdivided(outline.shell, sizes_at, creases)
        if not outline.contoured:
            shell, creases = _fit_for_walls(shell, sizes_at(shell.points).max(), creases)
        elif outline.original is not outline.shell:
            shell = _onto_original(shell, outline, sizes_at(shell.points) < size)
        self._outline, self._size, self._looser = outline, size, 1.0
        self._wall_tolerance = 0.06 * outline.shell.volume / outline.shell.area
        points, count = shell.points.copy(), len(shell.triangles)
        changed = np.ones(len(points), dtype=bool)
        self._vertices = Vertices(points, sizes_at(points), *_ranks(points, creases), changed)
        self._triangles = shell.triangles
        # The vertices on creases carry no area, but hold the triangles close to them.
        held = np.unique(creases)
        homes = np.zeros(len(points), dtype=np.int64)
        homes[shell.triangles] = np.arange(count)[:, None]
        homes = np.concatenate([np.arange(count), homes[held]])
        order = np.argsort(homes, kind="stable")
        starts = np.diff(homes[order], prepend=-1) > 0
        self._samples = Samples(
            np.vstack([shell.centres, points[held]])[order],
            np.concatenate([shell.areas, np.zeros(len(held))])[order],
            np.flatnonzero(starts),
            np.where(np.roll(starts, -1), -1, np.arange(len(order)) + 1),
            0.0,
            0.0,
        )
        rows = [np.zeros((MOST_CELLS, 3), dtype=np.int64) for _ in range(2)]
        lists = [np.zeros(len(order), dtype=np.int64) for _ in range(3)]
        self._change = Change(np.zeros(MOST_CELLS, dtype=np.int64), *rows, *lists)

    @property
    def unrefined_triangles(self) -> int:
        return int((self._vertices.sizes[self._triangles[:, 0]] >= self._size).sum())

    def run(self, looser: float, advance: Callable[[float], None]) -> Shell:
        """Coarsen as far as the tolerances allow. A later run may go on with `looser` ones."""
        self._looser = looser
        self._coarsen(advance, slack=0.0)
        # Rows of like thin triangles, as on a surface of revolution, allow no collapse that does
        # not at first leave one of them a little thinner.
        if self._thin_share() > _JAMMED:
            self._coarsen(advance, slack=_SLACK)
            self._coarsen(advance, slack=0.0)
        for _ in range(2):
            self._sweep(np.ones(len(self._vertices.points), dtype=bool), fit=True, slack=0.0)
        return Shell(*without_unused(self._vertices.points, self._triangles))

    def _coarsen(self, advance: Callable[[float], None], slack: float) -> None:
        active = np.ones(len(self._vertices.points), dtype=bool)
        for sweep in range(_MOST_SWEEPS):
            before = len(self._triangles)
            active = self._sweep(active, fit=sweep % 3 == 2, slack=slack)
            advance(1 - 0.8**sweep)
            if sweep >= 5 and len(self._triangles) > 0.985 * before:
                break

    def _thin_share(self) -> float:
        corners = self._vertices.points[self._triangles]
        sides = corners - np.roll(corners, 1, axis=1)
        doubled_areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
        return float(np.mean(2 * 3**0.5 * doubled_areas < _THIN * (sides**2).sum((1, 2))))

    def _sweep(self, active: Mask, *, fit: bool, slack: float) -> Mask:
        """Work where things changed last time. Returns where they changed this time."""
        vertices, triangles = self._vertices, self._triangles
        stars = make_stars(triangles, len(vertices.points), len(triangles))
        tree, short = both(
            partial(make_tree, vertices.points, triangles), partial(self._short_edges, active)
        )
        state = vertices, stars, tree
        vertices.changed[:] = False
        for samples, chosen in short:
            collapse_edges(*state, samples, self._change, chosen, slack)
        edges = edges_of(stars.cells[stars.cells[:, 0] >= 0])
        for samples, chosen in self._by_tolerance(edges[active[edges].any(1)]):
            flip_edges(*state, samples, self._change, chosen)
        if fit:
            for samples, chosen in self._by_tolerance(np.flatnonzero(stars.first >= 0)[:, None]):
                shift_vertices(*state, samples, self._change, chosen.ravel())
        alive = stars.cells[:, 0] >= 0
        self._triangles = stars.cells[alive]
        self._samples = self._samples._replace(first=self._samples.first[alive])
        stirred = np.zeros_like(active)
        stirred[self._triangles[vertices.changed[self._triangles].any(1)]] = True
        return stirred

    def _short_edges(self, active: Mask) -> list[tuple[Samples, Ints]]:
        vertices, edges = self._vertices, edges_of(self._triangles)
        edges = edges[active[edges].any(1)]
        ratios = edge_lengths(vertices.points, edges) / vertices.sizes[edges].mean(1)
        short = np.flatnonzero(ratios < _COLLAPSE_BELOW)
        # Coarse classes of length keep neighbours together, which is kinder to the cache.
        classes = np.floor(2 * np.log2(ratios[short] + 1e-9))
        return list(self._by_tolerance(edges[short[np.argsort(classes, kind="stable")]]))

    def _by_tolerance(self, rows: Ints) -> Iterator[tuple[Samples, Ints]]:
        """Rows of vertices, by the tolerance that their own size asks for: refining is local."""
        sizes, outline = self._vertices.sizes[rows].min(1), self._outline
        steps = np.ceil(2 * np.log2(self._size / sizes))
        for step in np.unique(steps):
            chosen = steps == step
            grain = outline.fine_grain if step > 0 else outline.grain
            wanted = min(0.03 * self._size / 2 ** (step / 2), self._wall_tolerance)
            tolerance, sag = self._looser * max(grain, wanted), self._looser * _SAG
            yield self._samples._replace(tolerance=float(tolerance), sag=sag), rows[chosen]


def _onto_original(shell: Shell, outline: Outline, refined: Mask) -> Shell:
    """Where it is refined, a rebuilt surface follows the input more closely than its grid could."""
    chosen = np.flatnonzero(refined)
    if not len(chosen):
        return shell
    distances, faces, onto = outline.original.closest(shell.points[chosen])
    _, under, _ = outline.shell.closest(shell.points[chosen])
    alike = np.einsum("ni,ni->n", outline.original.normals[faces], outline.shell.normals[under])
    near = (alike > 0.5) & (distances < 0.3 * np.sqrt(2 * outline.shell.areas.max()))
    targets = shell.points.copy()
    targets[chosen[near]] += 0.96 * (onto - targets[chosen])[near]
    return drawn_towards(shell, targets)


def _subdivided(
    shell: Shell, sizes_at: Callable[[Floats], Floats], creases: Ints
) -> tuple[Shell, Ints]:
    """Halve edges that are too long. The shape stays exactly as it is."""
    while True:
        edges = edges_of(shell.triangles)
        lengths = edge_lengths(shell.points, edges)
        long = lengths > _CUT_ABOVE * sizes_at(shell.points)[edges].min(1)
        if not long.any():
            return shell, creases
        long &= lengths > 0.6 * lengths[long].max()
        shell, creases = _halved(shell, edges[long], creases)


def _fit_for_walls(shell: Shell, size: float, creases: Ints) -> tuple[Shell, Ints]:
    """Halve triangles that are large for the wall behind them. A contour's never are."""
    # At a knife edge no size is small enough.
    shortest, most = (
        min(size, np.ptp(shell.points, axis=0).max() / 10) / 16,
        len(shell.triangles) + _MOST_FOR_WALLS,
    )
    while len(shell.triangles) < most:
        points, triangles = shell.points, shell.triangles
        cramped = np.zeros(len(triangles), dtype=bool)
        found = np.empty(len(triangles), dtype=np.int64)
        mark_cramped(make_tree(points, triangles), points, triangles, found, cramped)
        sides = shell.sides.reshape(-1, 3, 2)[cramped]
        lengths = edge_lengths(points, sides.reshape(-1, 2)).reshape(-1, 3)
        longest = sides[np.arange(len(sides)), lengths.argmax(1)][lengths.max(1) > shortest]
        if len(longest) <= len(triangles) // 2000:
            break
        shell, creases = _halved(shell, edges_of(longest), creases)
    return shell, creases


def _halved(shell: Shell, edges: Ints, creases: Ints) -> tuple[Shell, Ints]:
    """Cut sorted edges in two, the longest first."""
    points, count = shell.points, len(shell.points)
    order = np.argsort(-edge_lengths(points, edges), kind="stable")
    middles = count + np.argsort(order)
    keys, wanted = edge_keys(*edges.T), edge_keys(*creases.T)
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    cut = keys[found] == wanted
    halves = [np.column_stack([ends, middles[found[cut]]]) for ends in creases[cut].T]
    triangles = split_edges(shell.triangles, count, edges[order])[0]
    points = np.vstack([points, points[edges[order]].mean(1)])
    return Shell(points, triangles), np.vstack([creases[~cut], *halves])


def _ranks(points: Floats, creases: Ints) -> tuple[Ints, Ints]:
    """Whether each vertex is free, on a crease or a corner, and its neighbours along a crease."""
    both_ways = np.vstack([creases, creases[:, ::-1]])
    both_ways = both_ways[np.argsort(both_ways[:, 0], kind="stable")]
    degrees = np.bincount(both_ways[:, 0], minlength=len(points))
    middles = np.flatnonzero(degrees == 2)
    neighbours = both_ways[degrees[both_ways[:, 0]] == 2, 1].reshape(-1, 2)
    ways = points[neighbours] - points[middles, None]
    ways /= np.linalg.norm(ways, axis=2, keepdims=True)
    smooth = -(ways[:, 0] * ways[:, 1]).sum(1) > _CORNER_COSINE
    ranks, along = np.where(degrees > 0, CORNER, FREE), np.full((len(points), 2), -1)
    ranks[middles[smooth]], along[middles[smooth]] = ON_CREASE, neighbours[smooth]
    return ranks, along
