"""kind = "static": the stress in a solid under steady loads."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from fossilfea.base import units
from fossilfea.base.errors import about
from fossilfea.base.records import evolve
from fossilfea.base.runtime.blas import one_blas_thread
from fossilfea.base.runtime.progress import stop_if_cancelled
from fossilfea.base.schema.derived import Keys
from fossilfea.base.units import Quantity
from fossilfea.fem.procedures.fracture.fracture import FractureSettings, solve_fracture
from fossilfea.fem.procedures.stability import Deflection
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fracture import Fracture
from fossilfea.fem.results.solution import Solution
from fossilfea.fem.results.summary import as_text, verdict_warnings
from fossilfea.fem.solid_model import Model
from fossilfea.fem.strength.verdict import Verdict
from fossilfea.geometry.regions.base import Region
from fossilfea.measures.charts import add_convergence
from fossilfea.measures.convergence import MeshConvergence, converge
from fossilfea.measures.specimens import Measured
from fossilfea.report.page import solid, solid_methods
from fossilfea.report.page.answer import most_stressed, solid_answer, weakest_case
from fossilfea.report.page.blow import with_blow
from fossilfea.report.page.fracture import (
    add_fracture_range,
    fracture_methods,
    gives_way,
    with_fracture,
)
from fossilfea.report.page.headline import add_headline, bite_lines
from fossilfea.report.viewer.content import viewer_content
from fossilfea.studies.context import Context, Inputs, Outcome
from fossilfea.studies.geometry.named_points import named_points
from fossilfea.studies.places import PlaceResolver
from fossilfea.studies.solid.blow import blow_figures
from fossilfea.studies.solid.differences import Skin, add_differences
from fossilfea.studies.solid.figures import styles_for
from fossilfea.studies.solid.fracture import fracture_row, write_fracture
from fossilfea.studies.solid.grain import add_grain
from fossilfea.studies.solid.head_start import HeadStart, case_stems
from fossilfea.studies.solid.output import Captions, case_row, write_case
from fossilfea.studies.solid.preview import (
    add_region_sizes,
    judged_regions,
    preview_system,
)
from fossilfea.studies.solid.specimen_comparison import (
    MeasuresTable,
    ScalingTable,
    write_comparison,
)
from fossilfea.studies.solid.study import ConvergenceTable, SolidStudy

_MOST_IN_HEADLINE = 24


@dataclass(frozen=True, eq=False)
class Solved:
    solution: Solution
    resolver: PlaceResolver
    summary: dict[str, Any]
    measured: dict[str, Measured]
    convergence: MeshConvergence | None
    fractures: dict[str, Fracture]
    written: Mapping[str, Captions]
    """By case, what a head start has drawn already."""


class Study(SolidStudy):
    """The stress in a solid under steady loads."""

    deflection: Deflection | None = None
    """"small" gives a linear answer, and "large" solves in the deformed shape. The default, "auto",
    is large where that changes the answer by over 5%. A deck's default is "small"."""
    convergence: ConvergenceTable | None = None
    scaling: ScalingTable | None = None
    measures: MeasuresTable | None = None
    fracture: Keys[FractureSettings] | None = None
    blow_energy: units.Energy | None = None
    """Takes the loads for a blow of this energy, and asks whether the bone can store so much
    before it first fails. Runs are then compared by that, and not by their safety factors. With
    `scaling` it is the reference specimen's, and is scaled as the loads' energy is."""

    @property
    def follows_first_run(self) -> bool:
        """Figures side by side take their magnification and their bars from the first."""
        chosen = any(figure.deformed is True or figure.vectors for figure in self.figure)
        return chosen and self.measures is not None

    def check(self, inputs: Inputs) -> None:
        super().check(inputs)
        if self.convergence is not None:
            self.convergence.check(self.geometry, inputs, self.region)
        self._fracture_settings()
        if self.blow_energy is not None:
            units.positive(self.blow_energy, units.ENERGY, "blow_energy")
        if self.scaling is not None:
            self.scaling.check()
        if self.measures is not None:
            self.measures.check(self.geometry.check(inputs, self.region))

    def missing(self, inputs: Inputs) -> list[str]:
        if self._deck_source(inputs) is not None:
            return []
        moved = any("displacement" in table for table in self.support)
        lacks = {"support": not self.support, "load": not (self.load or moved)}
        return [*super().missing(inputs), *(table for table in lacks if lacks[table])]

    def model(self, inputs: Inputs) -> tuple[Model, PlaceResolver]:
        return self._scaled_model(inputs)[:2]

    def preview(self, context: Context) -> Outcome:
        model, resolver, _ = self._scaled_model(context.inputs)
        self._fracture_settings(model)
        return preview_system(
            model.system, resolver.named_regions(), context, landmarks=named_points(resolver)
        )

    @one_blas_thread()
    def solve(self, inputs: Inputs, head_start: HeadStart | None = None) -> Solved:
        model, resolver, scaled = self._scaled_model(inputs)
        self._fracture_settings(model)
        budget = self.geometry.max_elements
        solution = model.solve(self.solver, cache=inputs.solver_cache, max_elements=budget)
        if head_start is not None:
            head_start.begin(solution, resolver)
        judged, sizes = judged_regions(solution.mesh, resolver.named_regions())
        figures = solution.summary(judged, self.verdict.margin, self.verdict.length)
        summary = {**figures, "regions": sizes, **scaled}
        summary["landmarks"] = named_points(resolver)
        measured = {} if self.measures is None else self.measures.measure(solution, resolver)
        for case in summary["cases"] if self.blow_energy is not None else ():
            case["blow"] = blow_figures(
                solution.case(case["name"]), case, self.blow_energy, scaled.get("scaling")
            )
        fractures = {}
        for case in summary["cases"] if self.fracture is not None else ():
            solved = solution.case(case["name"])
            verdict = solved.verdict(judged, self.verdict.margin, self.verdict.length)
            found = self._fracture(model, solved, verdict)
            fractures[found.case], case["fracture"] = found, found.summary()
        refined = self._converge(model, solution, fractures, judged, inputs)
        written = {} if head_start is None else head_start.written()
        return Solved(solution, resolver, summary, measured, refined, fractures, written)

    @one_blas_thread()
    def write(self, result: Solved, context: Context) -> Outcome:
        solution, summary, page = result.solution, dict(result.summary), context.page
        summary = {"answer": with_blow(solid_answer(summary), summary), **summary}
        if result.fractures:
            summary["answer"] = with_fracture(summary["answer"], summary)
        add_headline(page, {case["name"]: case for case in summary["cases"]})
        solid.add_model(page, summary)
        add_grain(solution.system, context)
        landmarks = result.resolver.landmarks_mm
        solid.add_landmarks(page, summary["landmarks"])
        weakest = weakest_case(summary["cases"]) or most_stressed(summary["cases"])
        lines, warnings = (
            [*add_region_sizes(summary["regions"], context), as_text(summary)],
            solution.warnings + verdict_warnings(summary),
        )
        lines += [line for case in summary["cases"] for line in bite_lines(case)]
        kept, skins, states, stems = [], [], [], case_stems(solution)
        for case, figures, stem in zip(
            solution.cases.values(), summary["cases"], stems, strict=True
        ):
            styles = styles_for(case.name, self.figure, result.resolver)
            write = partial(write_case, landmarks_mm=landmarks, lead=figures is weakest)
            states += write(
                case, figures, styles, stem, context, written=result.written.get(case.name)
            )
            if (broken := result.fractures.get(case.name)) is not None:
                write_fracture(broken, figures, stem, context)
                warnings += broken.warnings
                lines.append(f"case '{case.name}': with damage, {gives_way(figures)}")
            if context.full_output and context.choices:
                skins.append(Skin.of(case, styles, context))
            if context.full_output:
                figures["files"] = {"vtu": f"{stem}.vtu", "csv": f"{stem}.csv"}
            if self.measures is not None:
                kept.append(self.measures.keep(case, result.measured[case.name], styles, context))
        if states:
            page.viewer = viewer_content(solution.system, states, weakest["name"], context.up)
        if self.measures is not None and not context.choices:
            write_comparison({page.title: kept}, context)
        if (refined := result.convergence) is not None:
            add_convergence(page, refined, context.folder / "convergence.png")
            summary["mesh_convergence"] = refined.summary()
            lines, warnings = [*lines, str(refined)], warnings + refined.warnings
        solid.add_meshing(page, summary["mesh"])
        solid_methods.add_methods(page, summary)
        if self.measures is not None:
            page.methods.append(self.measures.methods())
        page.methods += [fracture_methods(found) for found in result.fractures.values()][:1]
        rows = [case_row(summary, case) | fracture_row(case) for case in summary["cases"]]
        return Outcome(summary, "\n".join(lines), rows, warnings, (kept, skins))

    def headline(self, outcomes: Mapping[str, Outcome], context: Context) -> None:
        cases = {
            label + f", {case['name']}" * (len(outcome.summary["cases"]) > 1): case
            for label, outcome in outcomes.items()
            for case in outcome.summary["cases"]
        }
        if context.full_output and len(cases) <= _MOST_IN_HEADLINE:
            add_headline(context.page, cases, "Run")
        if self.fracture is not None and cases:
            add_fracture_range(context.page, cases.values())

    def compare(self, outcomes: Mapping[str, Outcome], context: Context) -> None:
        kept = {label: outcome.kept for label, outcome in outcomes.items() if outcome.kept}
        add_differences({label: skins for label, (_, skins) in kept.items()}, context)
        if runs := {label: measured for label, (measured, _) in kept.items() if measured}:
            write_comparison(runs, context)

    def _solve_and_write(self, context: Context) -> Outcome:
        with closing(HeadStart(context, self.figure)) as head_start:
            result = self.solve(context.inputs, head_start)
        stop_if_cancelled()
        return self.write(result, context)

    def _fracture_settings(self, model: Model | None = None) -> FractureSettings | None:
        if self.fracture is None:
            return None
        system = None if model is None else model.system
        with about("fracture"):
            settings = self.fracture.build()
            if system is not None:
                settings.require_possible(system)
        return settings

    def _scaled_model(self, inputs: Inputs) -> tuple[Model, PlaceResolver, dict[str, Any]]:
        model, resolver = super().model(inputs)
        model = evolve(model, deflection=self.deflection or model.deflection)
        if self.scaling is None:
            return model, resolver, {}
        model, record = self.scaling.apply(model, inputs)
        return model, resolver, {"scaling": record}

    def _fracture(self, model: Model, case: CaseResult, verdict: Verdict) -> Fracture:
        settings = self._fracture_settings()
        assert settings is not None
        return solve_fracture(case, settings, self.verdict.margin, verdict.failure, model.system_on)

    def _converge(
        self,
        model: Model,
        own: Solution,
        fractures: Mapping[str, Fracture],
        regions: Mapping[str, Region],
        inputs: Inputs,
    ) -> MeshConvergence | None:
        if (table := self.convergence) is None:
            return None

        def solve(size: Quantity) -> Solution:
            given = [each for each in (size, self.geometry.element_size) if each is not None]
            if len(given) == 2 and len({units.scalar(s, units.LENGTH, "size") for s in given}) == 1:
                return own
            resized = self.model_copy(update={"geometry": table.at_size(self.geometry, size)})
            options = self.geometry.given("max_elements")
            return resized.model(inputs)[0].solve(self.solver, cache=inputs.solver_cache, **options)

        def fracture_load(case: CaseResult, verdict: Verdict) -> dict[str, float]:
            found = fractures[case.name]
            if case is not own.cases[case.name]:
                found = self._fracture(model, case, verdict)
            return {"fracture load (N)": found.peak_load_N}

        with about("convergence"):
            options = {"tolerance": table.tolerance, **dict(self.verdict)}
            also = fracture_load if fractures else None
            return converge(solve, table.element_sizes, regions=regions, also=also, **options)
