"""A static study's [fracture]."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fossilfea.base.tables import write_table
from fossilfea.fem.results.export import bare_grid, write_grid
from fossilfea.fem.results.fracture import Fracture
from fossilfea.report.page.fracture import add_fracture
from fossilfea.studies.context import Context


def write_fracture(
    found: Fracture, figures: Mapping[str, Any], stem: str, context: Context
) -> None:
    """Its curve as a table, its damage for ParaView, and its part of the report."""
    if not context.full_output:
        return
    write_table(context.folder / f"{stem}_fracture.csv", figures["fracture"]["curve"])
    grid = bare_grid(found.system)
    grid.cell_data.update(
        {"damage_at_peak": found.damage(found.peak_step), "damage": found.damage()}
    )
    write_grid(grid, context.folder / f"{stem}_damage.vtu")
    add_fracture(context.page, found, figures, context.folder / stem, context.up)


def fracture_row(case: Mapping[str, Any]) -> dict[str, float]:
    """For the tidy table of an expanded study."""
    if (found := case.get("fracture")) is None:
        return {}
    return {
        "fracture_load_N": found["peak_load_N"],
        "fracture_load_factor": found["load_factor"],
        "work_to_peak_J": found["work_to_peak_J"],
    }
