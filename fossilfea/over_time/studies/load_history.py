"""kind = "load-history": the stress in a solid whose loads vary over time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from fossilfea.base import units
from fossilfea.base.errors import InputError, about
from fossilfea.base.records import evolve
from fossilfea.base.schema.table import Table
from fossilfea.base.tables import write_rows
from fossilfea.beams.series import positions_percent
from fossilfea.fem.procedures.stability import Deflection
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.solid_model import Model
from fossilfea.fem.system.loading import Loading
from fossilfea.gait.bone_loads import StrideLoads
from fossilfea.over_time.report import history, transient
from fossilfea.over_time.report.shaft import add_shaft, add_stride
from fossilfea.over_time.shaft import ShaftStress, shaft_stress
from fossilfea.over_time.studies.output import summarise_response, write_response
from fossilfea.over_time.studies.stride import StrideTable
from fossilfea.over_time.studies.tables import OverTimeStudy
from fossilfea.studies.context import Context, Inputs, Outcome
from fossilfea.studies.places import PlaceResolver


class ShaftTable(Table):
    """Set the solid's stress beside that of beam theory. A stride always does."""

    at: float | list[float] | None = None
    """The sections, as percentages of the length."""
    axis: Any = None
    """The direction from 0 to 100%."""

    def check(self) -> None:
        if not all(0 < percent < 100 for percent in positions_percent(self.at)):
            raise InputError("at takes percentages of the length, between 0 and 100.")
        if self.axis is not None:
            units.direction(self.axis, "axis")


@dataclass(frozen=True, eq=False)
class Solved:
    response: Response
    resolver: PlaceResolver
    summary: dict[str, Any]
    stride: StrideLoads | None
    shaft: ShaftStress | None


class Study(OverTimeStudy):
    """The stress in a solid whose loads vary over time."""

    transient: bool = True
    """Whether loads that are too quick for statics are solved with the vibration that they
    cause."""
    deflection: Deflection | None = None
    """As in a static study, for the governing instants of slow loads on a held body."""
    stride: StrideTable | None = None
    shaft: ShaftTable | None = None

    def check(self, inputs: Inputs) -> None:
        super().check(inputs)
        if self.stride is not None:
            if self.support:
                raise InputError(
                    "A stride's loads hold the bone by themselves. Remove [[support]]."
                )
            self.stride.check(inputs, self.geometry.check(inputs, self.region))
        if self.shaft is not None:
            with about("shaft"):
                self.shaft.check()

    def preview(self, context: Context) -> Outcome:
        model, resolver, stride = self._loaded(context.inputs)
        outcome = self._preview(Loading.of(model.moving_system()), resolver, context)
        return replace(outcome, warnings=(*(stride.warnings if stride else ()), *outcome.warnings))

    def solve(self, inputs: Inputs) -> Solved:
        model, resolver, stride = self._loaded(inputs)
        response = model.solve_over_time(
            self.solver, transient=self.transient, **dict(self.verdict)
        )
        summary = summarise_response(response, resolver)
        if stride is not None:
            summary["stride"] = stride.summary()
        shaft = None
        if table := self.shaft or (stride and ShaftTable()):
            with about("shaft"):
                shaft = shaft_stress(response, **table.given("at", "axis"))
            summary["shaft"] = shaft.summary()
        return Solved(response, resolver, summary, stride, shaft)

    def write(self, result: Solved, context: Context) -> Outcome:
        summary, page = result.summary, context.page
        history.add_headline(page, summary)
        if isinstance(result.response, Transient):
            page.text("The loads change too fast for statics, so they were solved as a transient.")
            transient.add_ratio(page, result.response)
        if result.stride is not None:
            add_stride(page, summary["stride"])
        if result.shaft is not None:
            write_rows(context.folder / "shaft.csv", result.shaft.rows())
            add_shaft(page, result.shaft, context.folder / "shaft.png")
        about_loads, page.methods = page.methods, []
        outcome = write_response(result.response, summary, self.figure, result.resolver, context)
        page.methods += about_loads
        return _with_extras(outcome, result.stride, result.shaft)

    def _loaded(self, inputs: Inputs) -> tuple[Model, PlaceResolver, StrideLoads | None]:
        model, resolver = self.model(inputs)
        if self.deflection is not None:
            model = evolve(model, deflection=self.deflection)
        if self.stride is None:
            return model, resolver, None
        if model.supports or len(model.loads) > len(self.load):
            raise InputError(
                "A stride's loads hold the bone by themselves, but the deck has supports or "
                "loads of its own. Give its mesh alone."
            )
        stride = self.stride.build(model.mesh, inputs, resolver)
        loads = [*model.loads.values(), *stride]
        named = Model(model.mesh, model.materials, (), loads).loads
        return evolve(model, loads=named), resolver, stride


def _with_extras(
    outcome: Outcome, stride: StrideLoads | None, shaft: ShaftStress | None
) -> Outcome:
    warnings = [*(stride.warnings if stride else ()), *outcome.warnings]
    if shaft is None:
        return replace(outcome, warnings=warnings)
    middle = {f"shaft_{key}": value for key, value in shaft.rows()[shaft.middle].items()}
    return replace(
        outcome,
        text=f"{outcome.text}\n{shaft}",
        rows=[{**row, **middle} for row in outcome.rows],
        warnings=list(dict.fromkeys([*warnings, *shaft.warnings])),
    )
