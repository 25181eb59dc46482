"""A static study's [fracture]."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fossilfea.base.errors import ResultWarning, warn
from fossilfea.base.tables import write_table
from fossilfea.base.units import show_number
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.export import bare_grid, write_grid
from fossilfea.fem.results.fracture import Fracture
from fossilfea.report.page.fracture import add_fracture
from fossilfea.studies.context import Context


def write_fracture(
    found: Fracture, case: CaseResult, figures: Mapping[str, Any], stem: str, context: Context
) -> None:
    """Its curve as a table, its damage for ParaView, and its part of the report."""
    if not context.full_output:
        return
    write_table(context.folder / f"{stem}_fracture.csv", figures["fracture"]["curve"])
    grid = bare_grid(case)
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


def coarse_warnings(found: Fracture, case: Mapping[str, Any]) -> tuple[ResultWarning, ...]:
    """Elements that snap cannot see a notch that the verdict's finer ones do."""
    failure = case["failure"]
    if not found.is_sudden or not failure or found.load_factor < 1.5 * failure["load_factor"]:
        return ()
    ratio = show_number(found.load_factor / failure["load_factor"], 2)
    message = (
        f"In case '{found.case}', the fracture load is {ratio} times that of first failure, "
        "on elements too large to show the damage between the two, so it may be too high. Use "
        "elements of about 1 mm where it first fails."
    )
    return (warn("fracture-coarse", message),)
