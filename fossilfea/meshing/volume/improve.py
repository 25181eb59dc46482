"""Remove slivers, moving the surface only as far as each one makes necessary."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.base.runtime.threads import even_bounds, run_ranges
from fossilfea.meshing.stars import (
    MOST_CELLS,
    edge_lengths,
    edges_of,
    make_stars,
    without_unused,
)
from fossilfea.meshing.volume.cavity import Work
from fossilfea.meshing.volume.cavity_moves import collapse_all, mend_all, move_all, qualities
from fossilfea.meshing.volume.quality import POOR_DEGREES, POOR_SHARE, WORST_DEGREES
from fossilfea.meshing.volume.solid import BODY, Solid

# The angle below which a tetrahedron is worked on, and how far a surface may then move for each
# unit of that tetrahedron's size.
_STAGES = (
    (20, 0.0),
    (15, 0.0),
    (15, 0.02),
    (12, 0.05),
    (10.2, 0.1),
    (6, 0.15),
    (4, 0.3),
    (3, 0.6),
    (2.2, 1.2),
)
ALL_SPENT = 1e30
_FLAT_AIR = 0.005
_LONGEST = 1.5
_WORTH_A_THREAD = 10_000


class Editor:
    """A `Solid` while it changes. If `rigid`, the specimen's own surface keeps its shape.

    `firmness` and `drifts` are as in `Work`.
    """

    def __init__(
        self,
        solid: Solid,
        *,
        rigid: bool = False,
        firmness: tuple[int, int] = (1, 1),
        drifts: Floats | None = None,
    ) -> None:
        if drifts is None:
            points, body = solid.points, solid.body
            drifts = np.where(rigid & solid.touched(body) & solid.touched(~body), ALL_SPENT, 0.0)
            drifts[((points == points.min(0)) | (points == points.max(0))).any(1)] = np.inf
        self._firmness = np.array(firmness)
        self._origins: Ints = np.arange(len(drifts))
        self._open(solid, drifts)

    def _open(self, solid: Solid, drifts: Floats) -> None:
        spare = len(solid.points) // 4 + 1000
        regions = np.pad(solid.regions, (0, 8 * spare))
        self._stars = make_stars(solid.tets, len(solid.points) + spare, len(regions))
        self._origins = np.pad(self._origins, (0, spare), constant_values=-1)
        self._work = Work(
            np.pad(solid.points, ((0, spare), (0, 0))),
            np.pad(drifts, (0, spare)),
            regions,
            np.array([len(solid.points), len(solid.tets)]),
            np.zeros(MOST_CELLS, dtype=np.int64),
            np.zeros((2 * MOST_CELLS + 1, 5), dtype=np.int64),
            np.zeros((2 * MOST_CELLS + 1, 4), dtype=np.int64),
            self._firmness,
        )

    @property
    def origins(self) -> Ints:
        """The number that each vertex of `solid()` first had, or -1 if it is new."""
        return self._origins[self._stars.first >= 0]

    @property
    def drifts(self) -> Floats:
        return self._work.drifts[self._stars.first >= 0]

    def solid(self) -> Solid:
        alive = self._stars.cells[:, 0] >= 0
        tets = self._stars.cells[alive]
        return Solid(*without_unused(self._work.points, tets), self._work.regions[alive])

    def qualities(self, solid: bool) -> Floats:
        """The least sine in each tetrahedron of solid, or of air. It is one in the others."""
        values = np.empty(self._work.used[1])
        points, tets = self._work.points, self._stars.cells
        run_ranges(
            lambda start, stop: qualities(points, tets[start:stop], values[start:stop]),
            even_bounds(len(values), _WORTH_A_THREAD),
        )
        return np.where((self._work.regions[: len(values)] > 0) == solid, values, 1.0)

    def mend(self, below: float, give: float, *, solid: bool = True, thorough: bool = True) -> None:
        """Work on what is below that quality, until little more is gained."""
        before = np.inf
        for _ in range(8):
            if self._work.used[1] > 0.95 * len(self._stars.cells):
                self._origins = self.origins
                self._open(self.solid(), self.drifts)
            values = self.qualities(solid)
            bad = np.flatnonzero(values < below)
            shortfall = (below - values[bad]).sum()
            if not len(bad) or shortfall > (0.85 if len(bad) > 50 else 0.99) * before:
                return
            before, worst_first = shortfall, np.argsort(np.floor(values[bad] * 20), kind="stable")
            mend_all(self._work, self._stars, bad[worst_first], solid, below, give, thorough)

    def mend_air(self) -> None:
        """Flat tetrahedra of air would stop the surface beside them from moving."""
        self.mend(_FLAT_AIR, 0.0, solid=False, thorough=False)

    def collapse(self, edges: Ints, slacks: Floats, enough: float) -> None:
        collapse_all(self._work, self._stars, np.ascontiguousarray(edges), slacks, enough)

    def move(self, vertices: Ints, moves: Floats, enough: float) -> None:
        move_all(self._work, self._stars, vertices, np.ascontiguousarray(moves), enough)


def improve(solid: Solid, *, rigid: bool, advance: Callable[[float], None]) -> Solid:
    """If `rigid`, the specimen's surface moves only when quality would otherwise be poor."""
    editor = Editor(solid, rigid=rigid)
    # A thin layer is made of flat elements, and must not be thickened merely to plump them.
    layered = (solid.regions > BODY).any()
    stages = [(angle, 0.0 if layered and angle > 11 else give) for angle, give in _STAGES]
    for done, (angle, give) in enumerate(dict.fromkeys(stages)):
        editor.mend_air()
        editor.mend(sine(angle), give, thorough=done > 0)
        advance((done + 1) / len(_STAGES))
    values, solid = editor.qualities(True), editor.solid()
    poor = np.count_nonzero(values < sine(POOR_DEGREES)) / np.count_nonzero(solid.regions > 0)
    if rigid and (poor > 0.6 * POOR_SHARE or values.min() < sine(1.5 * WORST_DEGREES)):
        return improve(solid, rigid=False, advance=advance)
    return solid


def refine(solid: Solid, sizes_at: Callable[[Solid], Floats]) -> Solid:
    """Halve edges until none is long for the size that is wanted at its ends."""
    for _ in range(40):
        sizes = sizes_at(solid)
        edges = edges_of(solid.tets[(solid.regions > 0) & np.isfinite(sizes[solid.tets]).any(1)])
        lengths = edge_lengths(solid.points, edges)
        long = np.flatnonzero(lengths > _LONGEST * sizes[edges].mean(1))
        if not len(long):
            break
        edges = edges[long[np.argsort(-lengths[long], kind="stable")]]
        solid = solid.split(edges, solid.points[edges].mean(1))
    return solid


def sine(degrees: float) -> float:
    return float(np.sin(np.radians(degrees)))
