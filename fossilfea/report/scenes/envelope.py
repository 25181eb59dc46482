"""Pictures of the greatest stress that each place meets over time, and of when it does."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from fossilfea.base.errors import InputError, suggest
from fossilfea.base.records import evolve
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.fields import ScalarField
from fossilfea.report.charts.frame import time_unit
from fossilfea.report.scenes.field_view import draw_field
from fossilfea.report.scenes.style import Style

# The fields that have a peak over time, each with its measure and its title.
ENVELOPES = {
    "von_mises": ("von_mises", "Peak von Mises stress"),
    "principal_stress_1": ("tension", "Peak tension"),
    "principal_stress_3": ("compression", "Peak compression"),
    "max_shear": ("shear", "Peak shear stress"),
}


def has_envelope(style: Style) -> bool:
    return style.field.name in ENVELOPES and not style.vectors


def envelope_style(response: Response, style: Style) -> Style:
    """`style`, made to draw its field's peak over time on any of the response's cases."""
    if not has_envelope(style):
        raise InputError(
            f"Only {', '.join(ENVELOPES)} have a peak over time, and not as vectors. "
            f"{suggest(style.field.name, ENVELOPES)} For the others, give a time."
        )
    measure, title = ENVELOPES[style.field.name]
    peaks = response.nodes.stress_MPa[measure]
    field = ScalarField(measure, title, "MPa", False, lambda _: peaks)
    if not style.field.signed:
        return evolve(style, field=field, deformed=False)
    # Both principal stresses are drawn as sizes, which a scale about zero would not suit.
    limits = style.range and (0.0, max(map(abs, style.range)))
    return evolve(style, field=field, deformed=False, range=limits, colour_map="viridis")


def draw_envelope(response: Response, style: Style, path: Path) -> str:
    """Save the picture, and return its caption."""
    caption = draw_field(response.peak, envelope_style(response, style), path)
    return f"{caption} Each place is shown at its own worst instant."


def draw_peak_times(response: Response, style: Style, path: Path) -> str:
    unit, per_second = time_unit(np.ptp(response.time_s))
    times = response.nodes.time_s["von_mises"] * per_second
    field = ScalarField("time", "Time of the peak von Mises stress", unit, False, lambda _: times)
    start, end = response.time_s[[0, -1]] * per_second
    drawn = evolve(style, field=field, deformed=False, range=(start, end), colour_map="turbo")
    draw_field(response.peak, drawn, path)
    return "When each place on the surface meets its greatest von Mises stress."
