"""A solid's answer over time: a few displacement fields, times coefficients."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, with_warnings
from fossilfea.base.records import Floats, Mask, read_only
from fossilfea.base.runtime.progress import progress
from fossilfea.base.units import Quantity
from fossilfea.fem.results import plotting, summary
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.dynamic import response_export, response_summary
from fossilfea.fem.results.dynamic.instants import Instant, InstantSearch, Usage
from fossilfea.fem.results.dynamic.layer_instants import worst_in_layers
from fossilfea.fem.results.export import write_grid
from fossilfea.fem.results.imbalance import Imbalance
from fossilfea.fem.results.peaks import Peaks, PeakSearch
from fossilfea.fem.strength.verdict import Failure
from fossilfea.fem.strength.zones import region_places, within_margin
from fossilfea.fem.system.loading import Loading
from fossilfea.fem.system.system import System
from fossilfea.geometry.cells import CellType
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region
from fossilfea.geometry.topology import Block
from fossilfea.linalg.conjugate_gradients import Convergence

_BATCH = 20_000


@dataclass(frozen=True, eq=False)
class Deflection:
    """One displacement field and the forces that go with it, by row of the DOF map."""

    displacement_m: Floats
    internal_N: Floats
    """K u."""
    inertia_N: Floats | None
    """The part of those forces that the body's own inertia supplies, if any."""
    convergence: Convergence


class Stabiliser(Protocol):
    """Gives an instant its buckling, and a governing one its large deflection."""

    def linear(self, case: CaseResult, moved_m: Floats) -> CaseResult: ...
    def governing(self, case: CaseResult) -> CaseResult: ...
    def linear_error(self, case: CaseResult, load_factor: float) -> float | None: ...


@dataclass(frozen=True, eq=False, repr=False)
class Response:
    """Stress over time. `elements` and `nodes` hold each place's peak, and `at` one instant."""

    loading: Loading
    time_s: Floats
    deflections: Sequence[Deflection]
    coefficients: Floats
    """A row for each instant, and a column for each deflection."""
    imbalance: Imbalance | None
    """None if the body has supports."""
    margin: Quantity | None
    length: Quantity | None
    """These two are as in a verdict."""
    solver: str
    stabiliser: Stabiliser
    warnings: tuple[ResultWarning, ...] = ()

    @property
    def system(self) -> System:
        return self.loading.system

    @property
    def mesh(self) -> Mesh:
        """The mesh as it was solved, with its mid-edge nodes."""
        return self.system.mesh

    def at(self, time: Quantity, name: str | None = None) -> CaseResult:
        """The response at one instant.

        Parameters
        ----------
        time : time
            Within `time_s`.
        name : str, optional
            A name for the case, if not its time.

        Returns
        -------
        CaseResult
            As of an ordinary load case, and linear.
        """
        time_s = units.scalar(time, units.TIME, "time")
        start, end = self.time_s[[0, -1]]
        if not start - 1e-9 * (end - start) <= time_s <= end + 1e-9 * (end - start):
            raise InputError(f"The response runs from {start:g} to {end:g} s, not to {time_s:g} s.")
        weights = [np.interp(time_s, self.time_s, column) for column in self.coefficients.T]

        def total(part: Callable[[Deflection], Floats | None]) -> Any:
            terms = zip(weights, map(part, self.deflections), strict=True)
            given = [weight * values for weight, values in terms if values is not None]
            return sum(given) if given else None

        case = self.loading.case_at(time_s, name or f"{time_s:g} s", total(lambda d: d.inertia_N))
        slowest = max((d.convergence for d in self.deflections), key=lambda c: c.residual)
        moved, internal = total(lambda d: d.displacement_m), total(lambda d: d.internal_N)
        result = CaseResult.of(self.system, case, moved, internal, slowest)
        return self.stabiliser.linear(result, moved)

    @cached_property
    def elements(self) -> Peaks:
        """At the centroid of each element."""
        return self._inside(lambda kind: kind.centre, None).peaks()

    @cached_property
    def nodes(self) -> Peaks:
        """Of stress averaged at nodes. One where materials meet has a value for each."""
        return self._at_nodes.peaks()

    @cached_property
    def von_mises_MPa(self) -> Floats:
        """At each instant, the greatest von Mises stress on this mesh, beyond any margin."""
        return read_only(np.maximum(self._at_nodes.highest_Pa, self._at_samples.highest_Pa) / 1e6)

    @property
    def peak_time_s(self) -> float:
        return float(self.time_s[self.von_mises_MPa.argmax()])

    @cached_property
    def peak(self) -> CaseResult:
        """The linear response when von Mises stress is greatest."""
        return self.at((self.peak_time_s, "s"), "peak")

    @property
    def cases(self) -> Mapping[str, CaseResult]:
        """The results at the "peak" of von Mises stress, and whenever a material is weakest."""
        return {name: each.case for name, each in self.governing().items()}

    @property
    def failure(self) -> Failure | None:
        """How it first fails as the whole history is scaled up, as in a case's verdict."""
        return min(self.governing().values(), key=lambda each: each.load_factor).verdict.failure

    @property
    def safety_factor(self) -> dict[str, float | None]:
        """Each material's least at any time, or None if it has no strength."""
        return _least([each.verdict.safety_factor for each in self.governing().values()])

    @property
    def safety_factor_with_artefacts(self) -> dict[str, float | None]:
        """The same, or that of the mesh's raw peak at those times if it is less."""
        verdicts = (each.verdict for each in self.governing().values())
        return _least([verdict.safety_factor_with_artefacts for verdict in verdicts])

    def governing(self, regions: Mapping[str, Region] | None = None) -> dict[str, Instant]:
        """The instants that decide, by name, with those of each region."""
        if (key := (*(regions or {}).items(),)) not in self._governing:
            count = len(self._clear[0])
            members = region_places(self.peak, regions or {})
            search = InstantSearch(
                self._usage,
                self._at_row,
                self.judged_at,
                lambda case: case.verdict(regions, self.margin, self.length),
            )
            inside = {name: members[name][:count] for name in regions or ()}
            with progress("Judging the worst instants"):
                moved = [each.displacement_m for each in self.deflections]
                layers = worst_in_layers(self.system, moved, self.coefficients)
                peak = int(self.von_mises_MPa.argmax())
                self._governing[key] = search.governing(peak, layers, inside)
        return self._governing[key]

    def judged_at(self, row: int) -> CaseResult:
        """One of the instants as a verdict takes it: in large deflection, where that is solved."""
        if row not in self._judged:
            self._judged[row] = self.stabiliser.governing(self._at_row(row))
        return self._judged[row]

    def summary(self, regions: Mapping[str, Region] | None = None) -> dict[str, Any]:
        """The figures of summary.json: as for steady loads, with the worst instants as cases.

        Parameters
        ----------
        regions : mapping of str to Region, optional
            Named parts that get figures of their own.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        instants = self.governing(regions).values()
        figures = summary.summarise(self.system, {}, self.solver)
        cases = [
            {
                **summary.case_summary(each.case, each.verdict),
                "time_s": float(self.time_s[each.row]),
            }
            for each in instants
        ]
        first = min(instants, key=lambda each: each.load_factor)
        failure = first.verdict.failure
        error = self.stabiliser.linear_error(first.case, failure.load_factor if failure else 1.0)
        return {
            **figures,
            "cases": cases,
            "instants": len(self.time_s),
            "start_time_s": float(self.time_s[0]),
            "end_time_s": float(self.time_s[-1]),
            "unit_loads": len(self.loading.mixes),
            "peak_von_mises_MPa": float(self.von_mises_MPa.max()),
            "peak_time_s": self.peak_time_s,
            **{
                key: _least([case[key] for case in cases])
                for key in ("safety_factor", "safety_factor_with_artefacts")
            },
            "failure": failure and asdict(failure),
            "failure_time_s": failure and float(self.time_s[first.row]),
            "linear_error_percent": None if error is None else 100 * min(error, 1.0),
            "imbalance": None if self.imbalance is None else self.imbalance.summary(),
        }

    def to_pyvista(self) -> Any:
        """The mesh with the peaks, at nodes and at centroids.

        Returns
        -------
        pyvista.UnstructuredGrid
            In mm, MPa and s.
        """
        return response_export.to_pyvista(self.peak, self.nodes, self.elements)

    def write_vtu(self, path: str | os.PathLike[str]) -> None:
        """Save what `to_pyvista` gives, for ParaView.

        Parameters
        ----------
        path : path-like
            The file to write.
        """
        write_grid(self.to_pyvista(), path)

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        """A row for each element, with the peaks at its centroid and their times.

        Parameters
        ----------
        path : path-like
            The file to write.
        """
        response_export.write_csv(self.system, self.elements, path)

    def plot(
        self,
        field: str = "von_mises",
        time: Quantity | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        **style: Any,
    ) -> None:
        """Show a field, or save its picture.

        Parameters
        ----------
        field, path, **style
            As for `Solution.plot`. With no `time`, a path that ends in .gif gets an animation.
        time : time, optional
            The instant to show. With none, each place is at its own peak.
        """
        if time is None:
            plotting.plot_response(self, field, path, **style)
        else:
            plotting.plot_field(self.at(time), field, path, **style)

    def _repr_html_(self) -> str:
        return plotting.result_html(self)

    def __repr__(self) -> str:
        figures = self.summary()
        warnings = self.warnings + summary.verdict_warnings(figures)
        return with_warnings(response_summary.as_text(figures), warnings)

    def _at_row(self, row: int) -> CaseResult:
        return self.at((float(self.time_s[row]), "s"))

    @cached_property
    def _governing(self) -> dict[object, dict[str, Instant]]:
        return {}

    @cached_property
    def _judged(self) -> dict[int, CaseResult]:
        return {}

    @cached_property
    def _usage(self) -> Usage:
        history = self.time_s, self.coefficients, self.node_stresses_Pa
        return Usage(self.system, *history, self.nodes, self._clear[0])

    @cached_property
    def node_stresses_Pa(self) -> list[Floats]:
        """Each deflection's stress, averaged at the rows of `system.split_nodes`."""
        chunks = list(self.mesh.chunks())
        return [
            self.system.split_nodes.average(
                np.vstack([self._stress(d, b, span, b.kind.quadrature()[0]) for b, span in chunks])
            )
            for d in self.deflections
        ]

    def clear_stresses_Pa(self) -> Iterator[Floats]:
        """The places of `von_mises_MPa` in batches, indexed by deflection, place and component."""
        nodes, samples = self._clear
        for start in range(0, len(nodes), _BATCH):
            rows = slice(start, start + _BATCH)
            yield np.array([stress[rows][nodes[rows]] for stress in self.node_stresses_Pa])
        for block, span in self.mesh.chunks():
            points = block.kind.quadrature()[0]
            clear, samples = np.split(samples, [len(points) * len(block.nodes)])
            yield np.array([self._stress(d, block, span, points)[clear] for d in self.deflections])

    @cached_property
    def _clear(self) -> tuple[Mask, Mask]:
        """The nodes and the quadrature points that lie beyond the margin, or all if none does."""
        if self.margin is None:
            counts = len(self.system.split_nodes.nodes), len(self.system.sample_volumes_m3)
            return np.ones(counts[0], dtype=bool), np.ones(counts[1], dtype=bool)
        nodes, samples = within_margin(self.at((self.loading.heaviest_time_s, "s")), self.margin)
        return (nodes, samples) if nodes.all() and samples.all() else (~nodes, ~samples)

    @cached_property
    def _at_nodes(self) -> PeakSearch:
        search, clear = PeakSearch(self.time_s, self.coefficients), self._clear[0]
        with progress("Finding peaks at nodes"):
            for start in range(0, len(clear), _BATCH):
                rows = slice(start, start + _BATCH)
                search.add([stress[rows] for stress in self.node_stresses_Pa], clear[rows])
        return search

    @cached_property
    def _at_samples(self) -> PeakSearch:
        return self._inside(lambda kind: kind.quadrature()[0], self._clear[1])

    def _inside(self, reference: Callable[[CellType], Floats], counted: Mask | None) -> PeakSearch:
        search, start = PeakSearch(self.time_s, self.coefficients), 0
        with progress("Finding peaks in elements"):
            for block, span in self.mesh.chunks():
                points = reference(block.kind)
                stop = start + len(points) * len(block.nodes)
                search.add(
                    [self._stress(d, block, span, points) for d in self.deflections],
                    np.zeros(stop - start, dtype=bool) if counted is None else counted[start:stop],
                )
                start = stop
        return search

    def _stress(self, deflection: Deflection, block: Block, span: slice, points: Floats) -> Floats:
        stress = self.system.solid.stress_Pa(deflection.displacement_m, block, span, points)
        return stress.reshape(-1, 6)


def _least(factors: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
    return {
        name: min(filter(None, (each[name] for each in factors)), default=None)
        for name in factors[0]
    }
