"""The grain's part of a check and of a report."""

from __future__ import annotations

from fossilfea.fem.system.system import System
from fossilfea.report.scenes.drawing.plate import draw_overview
from fossilfea.report.scenes.grain_view import grain_scene
from fossilfea.studies.context import Context
from fossilfea.studies.file_names import file_names


def add_grain(system: System, context: Context) -> list[str]:
    """A picture for each material that has one. It returns lines for the terminal."""
    grained = {m.name: (n, m.grain) for n, m in system.materials_in_use() if m.grain}
    for stem, (name, (number, grain)) in zip(file_names(grained), grained.items(), strict=True):
        if context.full_output:
            path = context.folder / f"grain_{stem}.png"
            draw_overview(grain_scene(system, number), path, context.up)
            caption = f"The grain of {name} lies {grain}. Only that material is drawn."
            context.page.picture(path, caption)
    return [f"material '{name}': its grain lies {grain}" for name, (_, grain) in grained.items()]
