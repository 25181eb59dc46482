"""What a report says of the load at which a bone gives way."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.units import show_number, significant
from fossilfea.fem.results.fracture import Fracture
from fossilfea.report.charts.colours import BLUE, INK, RED
from fossilfea.report.charts.frame import new_chart, save_chart
from fossilfea.report.page.answer import at_load, head_and_detail
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary, show_point
from fossilfea.report.scenes.damage_view import draw_damage, shown_steps

COMPARATIVE = (
    "No strength or toughness has been measured in a fossil, so its fracture load serves to "
    "compare specimens and loadings, and is no prediction. A sweep over the strengths gives its "
    "range."
)
_LABEL = {"boxstyle": "round,pad=0.15", "color": "white", "alpha": 0.85}
_LONGEST_TAIL = 1.5


def with_fracture(answer: dict[str, Any], summary: Summary) -> dict[str, Any]:
    """A solid's answer, with the load at which its weakest case gives way."""
    case = min(summary["cases"], key=lambda each: each["fracture"]["load_factor"])
    head, detail = head_and_detail(answer)
    # A blow is judged by its energy, of which the multiple of the loads says nothing.
    if (
        "blow" not in answer
        and (answer["safety_factor"] or 1) < 1 < case["fracture"]["load_factor"]
    ):
        head = "It is damaged, but does not break"
    which = f"in '{case['name']}' " * (len(summary["cases"]) > 1)
    detail = detail.replace("the figure ", "the latter figure ")
    sentence = f"{head}: {which}{gives_way(case)}, a figure that serves to compare; {detail}."
    return answer | {"sentence": sentence}


def gives_way(case: Summary) -> str:
    found = case["fracture"]
    load = at_load(found["load_factor"], case)
    if found["by_displacement"]:
        peak_N = significant(found["peak_load_N"])
        load = (
            f"at a load of {show_number(peak_N, 3)} N "
            f"({show_number(found['load_factor'], 3)} times the prescribed displacement)"
        )
    if found["mode"] == "buckling":
        return f"it buckles before it breaks, {load}"
    return f"it {'gives way' if found['passed_peak'] else 'has not yet given way'} {load}"


def add_fracture(page: Page, found: Fracture, case: Summary, stem: Path, up: Floats | None) -> None:
    """The pictures are named from `stem`."""
    figures, size_mm = case["fracture"], found.system.mesh.size_m.max() * 1e3
    page.heading(f"Fracture: {found.case}", 3)
    page.text(
        f"With progressive damage {gives_way(case)}. {COMPARATIVE}"
        if found.mode == "buckling"
        else f"With progressive damage {gives_way(case)}, in {found.mode}, in {found.material} at "
        f"{show_point(found.at_mm, size_mm)}. {COMPARATIVE}"
    )
    work = "Work to fracture (J)" if found.is_complete else "Work absorbed by the last step (J)"
    rows = [
        ["Peak load (N)", significant(found.peak_load_N)],
        ["Displacement along the load, at the peak (mm)", figures["displacement_at_peak_mm"]],
        ["Work to the peak (J)", found.work_to_peak_J],
        [work, found.work_to_fracture_J],
    ]
    caption = (
        "The work to the peak is what a blow must bring. The work to fracture is what the damage "
        "absorbs, and in a sudden break the rest is set free."
    )
    page.table(["Figure", "Value"], rows, caption)
    if found.deflection_factor != 1:
        cause = "Buckling" if found.mode == "buckling" else "Large deflection"
        page.text(
            f"{cause} makes the peak about {show_number(found.deflection_factor, 2)} times that of "
            "small deflection."
        )
    _draw_curve(found, path := stem.with_name(f"{stem.name}_fracture_curve.png"))
    caption = "The load that a testing machine would record, as it steadily displaces the bone."
    if (np.diff(found.envelope[0]) == 0).any():
        caption += " Where the line drops straight down, the crack runs by itself."
    if found.passed_peak and not found.is_complete:
        caption += f" It was followed down to {show_number(significant(found.loads_N[-1]), 3)} N."
    if (last_mm := found.displacements_mm[-1]) > _LONGEST_TAIL * found.displacements_mm[:-1].max():
        caption += f" Its tail runs on to {show_number(last_mm, 2)} mm."
    page.picture(path, caption)
    page.picture(path := stem.with_name(f"{stem.name}_damage.png"), draw_damage(found, path, up))


def add_fracture_range(page: Page, cases: Iterable[Summary]) -> None:
    """Over the runs of an expanded study."""
    if loads_N := [case["fracture"]["peak_load_N"] for case in cases if "fracture" in case]:
        low, high = (show_number(significant(f(loads_N)), 3) for f in (min, max))
        page.text(f"The fracture load runs from {low} to {high} N. {COMPARATIVE}")


def fracture_methods(found: Fracture) -> str:
    energies = "; ".join(f"{name}, {show_number(g)} J/m²" for name, g in found.energy_J_m2.items())
    return (
        "Fracture was followed by a crack band with linear softening (Bažant & Oh 1983), in which "
        f"damage began by each material's criterion. The fracture energy ({energies}) was "
        f"{found.energy_source}."
    )


def _draw_curve(found: Fracture, path: Path) -> None:
    figure, (axes,) = new_chart(3.2)
    moved, loads = found.envelope
    peak, furthest = int(loads.argmax()), np.maximum.accumulate(found.displacements_mm)
    axes.plot(moved[: peak + 1], loads[: peak + 1], color=BLUE, label="up to the peak")
    axes.plot(moved[peak:], loads[peak:], color=RED, label="past the peak")
    # The last of a crack may open very far under next to no load.
    widest = min(moved.max(), _LONGEST_TAIL * furthest[-2])
    for number, step in enumerate(shown_steps(found), start=1):
        # A step from which the path has turned back is passed through during a drop.
        drop = loads[moved == furthest[step]]
        at = min(furthest[step], widest), np.clip(found.loads_N[step], drop.min(), drop.max())
        axes.plot(*at, "o", color=INK, ms=4, zorder=4, clip_on=False)
        axes.annotate(
            str(number), at, xytext=(5, 7), textcoords="offset points", zorder=5, bbox=_LABEL
        )
    axes.set(xlabel="Displacement (mm)", ylabel="Load (N)", xlim=(0, 1.08 * widest))
    axes.set_ylim(0, 1.12 * loads.max())
    axes.yaxis.set_major_formatter(lambda load, _: show_number(load))
    save_chart(figure, path)
