"""The [scaling] and [measures] tables: several specimens, made comparable and set side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from pydantic import Field

from fossilfea.base import units
from fossilfea.base.errors import InputError, about
from fossilfea.base.records import evolve
from fossilfea.base.schema.table import Names, Table
from fossilfea.base.tables import write_rows
from fossilfea.base.units import Quantity
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fields import BUCKLING, scalar_field
from fossilfea.fem.results.solution import Solution
from fossilfea.fem.solid_model import Model
from fossilfea.measures import scaling
from fossilfea.measures import specimens as measures
from fossilfea.measures.charts import add_measures
from fossilfea.report.scenes.drawing.scene import Scene
from fossilfea.report.scenes.field_scene import field_scene, fixed_scales
from fossilfea.report.scenes.field_view import draw_together
from fossilfea.report.scenes.style import Style
from fossilfea.studies.context import Context, Inputs
from fossilfea.studies.file_names import file_names
from fossilfea.studies.places import PlaceResolver

_MOST_SIDE_BY_SIDE = 24


class ScalingTable(Table):
    """Scale each specimen's loads by its size, so that shapes can be compared."""

    by: Literal["area", "volume", "energy"]
    """Force goes with the surface's area, or with volume to the power 2/3, so that equal shapes
    have equal stress. For equal strain energy, it goes with volume to the power 1/6."""
    reference: Any = None
    """The area or volume at which loads are as written. By default, the first run's."""

    def check(self) -> None:
        if self.reference is not None:
            units.positive(self.reference, scaling.RULES[self.by][0], "scaling: reference")

    def apply(self, model: Model, inputs: Inputs) -> tuple[Model, dict[str, Any]]:
        def first_size() -> Quantity:
            if not inputs.is_first_run:
                raise InputError(
                    "scaling: the first run is the reference, and it has no size to give. "
                    "Repair that run, or give 'reference'."
                )
            return scaling.size_of(model.mesh, self.by)

        reference = self.reference or inputs.agreed(f"size by {self.by}", first_size)
        dimension = scaling.RULES[self.by][0]
        size = units.scalar(reference, dimension, "reference") / units.factor(
            dimension.usual, dimension, ""
        )
        with about("scaling"):
            length, force = scaling.ratios(model.mesh, self.by, reference)
            return scaling.scale_loads(model, self.by, reference), {
                "by": self.by,
                f"reference_{dimension.usual.replace('^', '')}": size,
                "load_factor": force,
                "length_factor": length,
            }


@dataclass(frozen=True, eq=False)
class Kept:
    """What the comparison needs of one load case of one run."""

    table: MeasuresTable
    case: str
    choices: Mapping[str, Any]
    measured: measures.Measured
    scenes: Mapping[str, tuple[Style, Scene]]


class MeasuresTable(Table):
    """Draw all runs on one colour scale, and write their statistics to measures.csv."""

    field: str = "von_mises"
    """What is measured, as for a figure."""
    intervals: int = 10
    """The number of bins for the intervals method."""
    upper: Any = None
    """Where the last, open bin starts. The default is the greatest 98th percentile of any run."""
    landmarks: Names = Field(default_factory=list)
    """The landmarks at which to read the field, each at the closest point of the surface."""
    axis: Any = None
    """A direction along which to follow the field, in slabs."""
    stations: int | None = None
    """The number of those slabs: 20 by default."""

    def check(self, resolver: PlaceResolver) -> None:
        with about("measures"):
            dimension = scalar_field(self.field).dimension
            for name, count in self.given("intervals", "stations").items():
                measures.require_count(count, name)
            if self.upper is not None:
                units.positive(self.upper, dimension, "upper")
            if self.axis is None:
                self.refuse("without an axis", "stations")
            else:
                units.direction(self.axis, "axis")
            for name in self.landmarks:
                resolver.landmarks.point_m(name)

    def methods(self) -> str:
        return (
            f"{scalar_field(self.field).title} was summarised by its mesh-weighted mean and median "
            f"(Marcé-Nogué et al. 2016), and by the share of the volume in each of "
            f"{self.intervals} intervals (Marcé-Nogué et al. 2017)."
        )

    def measure(self, solution: Solution, resolver: PlaceResolver) -> dict[str, measures.Measured]:
        points = {name: resolver.landmarks[name] for name in self.landmarks}
        options = {"landmarks": points, **self.given("axis", "stations")}
        with about("measures"):
            return {
                n: measures.measure(c, self.field, **options) for n, c in solution.cases.items()
            }

    def keep(
        self,
        case: CaseResult,
        measured: measures.Measured,
        styles: Mapping[str, Style],
        context: Context,
    ) -> Kept:
        styles = {name: style for name, style in styles.items() if style.field is not BUCKLING}
        styles = (styles or {self.field: Style(self.field)}) if context.choices else {}
        scenes = {}
        for name, style in styles.items() if context.full_output else ():
            # Lengths of bars and of deformations must mean the same in every run's panel.
            slot = repr(("figure", name, case.name, style.deformed, style.vectors, style.range))
            own, chosen = (
                partial(fixed_scales, case, style),
                style.deformed is True or style.vectors,
            )
            pinned = context.inputs.agreed(slot, own) if chosen else own()
            alike = evolve(style, **pinned).upright(context.up)
            scenes[name] = alike, field_scene(case, alike)
        return Kept(self, case.name, context.choices, measured, scenes)


def write_comparison(runs: Mapping[str, Sequence[Kept]], context: Context) -> None:
    """measures.csv, and for each load case and field the charts and the figures on one scale."""
    groups: dict[tuple[str, str], dict[str, Kept]] = {}
    for label, run in runs.items():
        for kept in run:
            groups.setdefault((kept.case, kept.table.field), {})[label] = kept
    rows = []
    stems = file_names(case for case, _ in groups)
    for ((case, _), group), stem in zip(groups.items(), stems, strict=True):
        first, measured = next(iter(group.values())), {n: k.measured for n, k in group.items()}
        edges = measures.interval_edges(
            [*measured.values()], first.table.intervals, first.table.upper
        )
        for kept in group.values():
            keys = {**kept.choices, "case": case}
            rows += [{**keys, **row} for row in measures.tidy_rows(kept.measured, edges)]
        if not context.full_output:
            continue
        context.page.heading(f"Measures: {case}")
        add_measures(context.page, measured, edges, context.folder / stem)
        for name, (style, _) in first.scenes.items():
            alike = {n: k.scenes[name] for n, k in group.items() if name in k.scenes}
            scenes = {
                label: scene for label, (own, scene) in alike.items() if own.field is style.field
            }
            if len(scenes) <= _MOST_SIDE_BY_SIDE:
                path = context.folder / f"{stem}_{name}.png"
                context.page.picture(path, draw_together(scenes, style, path))
    write_rows(context.folder / "measures.csv", rows)
