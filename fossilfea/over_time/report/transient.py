"""The sections of a report on a solid that vibrates under a blow."""

from __future__ import annotations

from fossilfea.base.units import show_percent
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.over_time.report import modes
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary


def add_ratio(page: Page, response: Transient) -> None:
    static = response.quasi_static
    page.table(
        ["Transient peak (MPa)", "Quasi-static peak (MPa)", "Ratio", "First period (ms)", "Modes"],
        [
            [
                response.von_mises_MPa.max(),
                static.von_mises_MPa.max(),
                response.dynamic_ratio,
                1e3 / response.modes.frequency_Hz[0],
                len(response.modes.frequency_Hz),
            ]
        ],
        "The quasi-static peak is what the same loads would cause if they came slowly. The two "
        "von Mises peaks are raw ones of this mesh, and need not lie at the same place.",
    )


def add_methods(page: Page, summary: Summary) -> None:
    modes.add_methods(page, summary)
    page.methods.append(
        "The transient response was the static one plus each mode's departure from it (the "
        "mode-acceleration method), integrated exactly for loads that are linear between "
        f"instants, with an assumed {100 * summary['damping_ratio']:g}% of critical damping "
        "in every mode. The modes left out could change it by an estimated "
        f"{show_percent(summary['truncation_percent'])} at most, in the energy norm. The "
        "peak von Mises "
        f"stress was {summary['dynamic_ratio']:.3g} times the quasi-static one."
    )
