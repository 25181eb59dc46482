"""A response's figures, as JSON values and as a few lines."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fossilfea.base.units import show_number, show_percent
from fossilfea.fem.results import summary as static


def as_text(summary: Mapping[str, Any]) -> str:
    lines = [
        static.model_text(summary),
        f"{summary['instants']:,} instants from {summary['start_time_s']:g} to "
        f"{summary['end_time_s']:.4g} s, from {summary['unit_loads']} unit loads",
        f"peak von Mises {show_number(summary['peak_von_mises_MPa'])} MPa at "
        f"{summary['peak_time_s']:.4g} s, as the mesh gives it",
        f"least safety factor: {static.show_safety(summary)}",
    ]
    if (left := summary["imbalance"]) is not None:
        lines.append(
            f"no supports: inertia relief takes up to {show_number(left['force_N'], 3)} N and "
            f"{show_number(left['moment_N_m'], 3)} N m, {show_percent(left['percent'], 3)} of "
            "the largest load"
        )
    return "\n".join(lines)
