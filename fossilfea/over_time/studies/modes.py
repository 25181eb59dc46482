"""kind = "modes": a solid's natural frequencies and their shapes."""

from __future__ import annotations

from fossilfea.base import units
from fossilfea.base.errors import InputError
from fossilfea.base.tables import write_table
from fossilfea.fem.results.by_body import connection_summaries
from fossilfea.fem.results.dynamic.modes import Modes, as_text
from fossilfea.over_time.report import modes
from fossilfea.report.page import solid, solid_methods
from fossilfea.report.page.joints import joint_methods
from fossilfea.report.scenes.drawing.plate import draw_overview
from fossilfea.report.scenes.model_view import model_scene
from fossilfea.report.viewer.content import mode_states, viewer_content
from fossilfea.studies.context import Context, Inputs, Outcome
from fossilfea.studies.solid.grain import add_grain
from fossilfea.studies.solid.preview import preview_system
from fossilfea.studies.solid.study import SolidStudy


class Study(SolidStudy):
    """A solid's natural frequencies and their shapes."""

    modes: int = 6
    """How many to find. A free body's six rigid motions are not counted."""

    def check(self, inputs: Inputs) -> None:
        for key in ("load", "case", "figure", "verdict", "solver"):
            if key in self.model_fields_set:
                raise InputError(f"{key} has no meaning in a study of modes. Remove it.")
        units.whole(self.modes, "modes", 1)
        super().check(inputs)

    def preview(self, context: Context) -> Outcome:
        model, resolver = self.model(context.inputs)
        system = model.moving_system(loaded=False)
        system.properties.require_density()
        return preview_system(system, resolver.named_regions(), context, modes=self.modes)

    def solve(self, inputs: Inputs) -> Modes:
        return self.model(inputs)[0].modes(self.modes)

    def write(self, result: Modes, context: Context) -> Outcome:
        page, folder = context.page, context.folder
        summary, system = result.summary(), result.system
        if context.full_output:
            result.write_vtu(folder / "modes.vtu")
            write_table(folder / "modes.csv", modes.frequency_columns(summary))
            modes.add_frequencies(page, summary)
            modes.add_shapes(page, result, folder / "modes.png", context.up)
            page.viewer = viewer_content(system, mode_states(result), up=context.up)
            solid.add_model(page, summary)
            add_grain(system, context)
            scene = model_scene(system, system.cases["default"])
            draw_overview(scene, path := folder / "model.png", context.up)
            page.picture(path, "The materials at the surface, with any supports.")
        solid.add_meshing(page, summary["mesh"])
        solid_methods.add_model_methods(page, summary)
        page.methods += joint_methods(
            [{"bodies": system.mesh.bodies, **connection_summaries(system)}]
        )
        page.methods.append(solid_methods.conditions_sentence("supports", summary["supports"]))
        modes.add_methods(page, summary)
        numbered = enumerate(summary["frequency_Hz"], start=1)
        row = {
            "elements": summary["mesh"]["elements"],
            "mass_kg": summary["mass_kg"],
            **{f"frequency_{mode}_Hz": frequency_Hz for mode, frequency_Hz in numbered},
        }
        return Outcome(summary, as_text(summary), [row], result.warnings)
