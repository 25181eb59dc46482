"""The sections of a report on a solid under loads that vary over time."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.units import show_number, show_percent
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.results.summary import condition_summaries, show_safety
from fossilfea.fem.system.loading import BALANCING_INERTIA
from fossilfea.report.charts.colours import BLUE, RED
from fossilfea.report.charts.frame import new_chart, save_chart, time_unit
from fossilfea.report.page.answer import at_load, most_stressed, solid_answer, weakest_case
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary

_VISIBLE_PERCENT, _NOTABLE_PERCENT = 0.01, 5


def answer(
    response: Response, summary: Summary, load: Callable[[float], str] | None = None
) -> dict[str, Any]:
    """The first sentence. `load` words the load at failure, from its factor."""
    if (case := weakest_case(summary["cases"])) is None:
        return solid_answer(summary, [most_stressed(summary["cases"])])
    factor, applied = case["failure"]["load_factor"], case["loads"]
    if isinstance(response, Transient):  # the blow may be over by then
        applied = condition_summaries(response.system, response.system.case)["loads"]
    applied = [each for each in applied if each["name"] != BALANCING_INERTIA]
    words = load(factor) if load else at_load(factor, {**case, "loads": applied})
    unit, per_second = time_unit(summary["end_time_s"] - summary["start_time_s"])
    when = f"at {show_number(case['time_s'] * per_second, 3)} {unit}" * (summary["instants"] > 1)
    # A place is named by a load that acts then, and not by an idle one that lies nearer.
    case = {**case, "loads": [each for each in case["loads"] if each["size_N"]] or case["loads"]}
    found = solid_answer(summary, [case], load=words, when=when)
    if (error := summary["linear_error_percent"] or 0) > _NOTABLE_PERCENT:
        found["sentence"] = found["sentence"].removesuffix(".") + (
            "; but it is linear, and large deflection at that load could change its deflection or "
            "stress by " + ("100% or more." if error >= 100 else f"about {error:.0f}%.")
        )
    return found


def add_headline(page: Page, summary: Summary) -> None:
    unit, per_second = time_unit(summary["end_time_s"] - summary["start_time_s"])
    failure, failed_s = summary["failure"], summary["failure_time_s"]
    rows = [
        ["Safety factor", failure and show_number(failure["load_factor"], 3)],
        ["Fails first by", failure and failure["mode"]],
        [f"Weakest at ({unit})", failure and failed_s * per_second],
        *([["By material", show_safety(summary)]] * (len(summary["materials"]) > 1)),
        ["Raw peak of von Mises stress (MPa)", summary["peak_von_mises_MPa"]],
        [f"That peak is at ({unit})", summary["peak_time_s"] * per_second],
        ["Instants", summary["instants"]],
    ]
    page.table(
        ["Over all instants", ""],
        rows,
        "The safety factor is the multiple of the whole history at which the specimen first fails. "
        "The raw peak depends on the mesh.",
    )


def add_stress_over_time(page: Page, response: Response, path: Path) -> None:
    left, (unit, per_second) = response.imbalance, time_unit(float(np.ptp(response.time_s)))
    shown = left is not None and left.percent.max() > _VISIBLE_PERCENT
    figure, grid = new_chart(3.9 if shown else 2.6, rows=1 + shown, sharex=True)
    grid[0].plot(response.time_s * per_second, response.von_mises_MPa, color="black", linewidth=1)
    grid[0].set(ylabel="Von Mises (MPa)", ylim=(0, None))
    caption = "The greatest von Mises stress at each instant, as the mesh gives it."
    if isinstance(response, Transient):
        static = response.quasi_static
        slow = np.interp(response.time_s, static.time_s, static.von_mises_MPa)
        grid[0].plot(response.time_s * per_second, slow, "--", color=BLUE, linewidth=1)
        grid[0].set_ylim(0, 1.05 * max(slow.max(), response.von_mises_MPa.max()))
        caption += " The dashed curve is the quasi-static stress, which leaves out vibration."
    if left is not None:
        worst = left.summary()
        caption += (
            " The body has no support, so its own inertia takes up what the loads leave over: at "
            f"most {show_number(worst['force_N'], 3)} N and "
            f"{show_number(worst['moment_N_m'], 3)} N·m."
        )
    if left is not None and shown:
        grid[1].plot(left.time_s * per_second, left.percent, color=RED, linewidth=1)
        grid[1].set(ylabel="Left over (%)", ylim=(0, None))
        caption += " The lower curve is that, as a share of the largest load."
    grid[-1].set(xlabel=f"Time ({unit})")
    save_chart(figure, path)
    page.picture(path, caption)


def add_methods(page: Page, summary: Summary) -> None:
    """These hold for a quasi-static response and for a transient one."""
    page.methods.append(
        f"The loads were reduced to {summary['unit_loads']} independent "
        f"{'pattern,' if summary['unit_loads'] == 1 else 'patterns, each'} solved once, and stress "
        f"was found by superposition at {summary['instants']:,} instants from "
        f"{summary['start_time_s']:.4g} to {summary['end_time_s']:.4g} s. The instants at which "
        "it could be weakest, by the failure criterion or by buckling, were each judged as a "
        "static case, with any inertia as a body load."
    )
    if (error := summary["linear_error_percent"]) is not None:
        page.methods.append(
            "The response was linear. Large deflection at the load of failure would change it by "
            + (
                "under 1%."
                if error < 1
                else f"an estimated {error:.0f}%{' or more' * (error >= 100)}."
            )
        )
    elif any(case["deflection"] == "large" for case in summary["cases"]):
        page.methods.append(
            "Those instants were solved in large deflection where that mattered, but the curves, "
            "the envelopes and the animation are linear."
        )
    if (left := summary["imbalance"]) is not None:
        page.methods.append(
            "Inertia relief took up what the loads left unbalanced, "
            f"which was at most {show_percent(left['percent'], 3)} of the largest load."
        )
