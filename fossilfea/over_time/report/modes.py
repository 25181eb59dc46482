"""The sections of a report on natural frequencies."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.units import show_number
from fossilfea.fem.results.dynamic.modes import Modes, posed
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary
from fossilfea.report.scenes.drawing.plate import draw_panels
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.field_scene import field_scene
from fossilfea.report.scenes.mode_shape import shape_style
from fossilfea.report.scenes.style import Style

_MOST_SHAPES = 12


def frequency_columns(summary: Summary) -> dict[str, Any]:
    frequencies = np.array(summary["frequency_Hz"])
    columns = {
        "mode": np.arange(1, len(frequencies) + 1),
        "frequency_Hz": frequencies,
        "period_s": 1 / frequencies,
    }
    if (effective := summary.get("effective_mass_percent")) is not None:
        along = zip("xyz", np.transpose(effective), strict=True)
        columns |= {f"effective_mass_{axis}_percent": shares for axis, shares in along}
    return columns


def add_frequencies(page: Page, summary: Summary) -> None:
    modes, frequencies, periods, *effective = frequency_columns(summary).values()
    page.table(
        ["Mode", "Frequency (Hz)", "Period (ms)"]
        + [f"Effective mass in {axis} (%)" for axis in "xyz"[: len(effective)]],
        zip(modes, frequencies, periods * 1e3, *np.round(effective, 1), strict=True),
        (
            "Effective mass is the share of the specimen's mass that a mode moves along an axis; "
            "a twist has little. "
            if effective
            else "The specimen has no supports, and its six rigid motions are left out. "
        )
        + f"A load that rises and falls within {show_number(1e4 * periods[0], 2)} ms, which is ten "
        "periods of the first mode, may be too short for a static analysis.",
    )


def add_shapes(page: Page, modes: Modes, path: Path, up: Floats | None) -> None:
    style, size = shape_style(Style("displacement", deformed=True)), modes.mesh.size_m
    groups = []
    for mode, frequency_Hz in enumerate(modes.frequency_Hz[:_MOST_SHAPES], start=1):
        shape = modes.shapes[mode - 1]
        moving = (shape * (modes.system.mass.matrix @ shape)).sum(0)
        # From the side along which it moves least, so that the motion lies in the page.
        axis = min(np.argsort(size, kind="stable")[:2], key=lambda axis: moving[axis])
        view = View.named(f"+{'xyz'[axis]}", size, up)
        title = f"Mode {mode}: {show_number(frequency_Hz)} Hz, {view.title}"
        groups.append((field_scene(posed(modes, mode), style), [title], [view]))
    draw_panels(groups, path)
    page.picture(
        path,
        f"The shapes of the first {len(groups)} of the modes. A mode has no size of its own, so "
        "each is drawn to move by about a tenth of the specimen's length.",
    )


def add_methods(page: Page, summary: Summary) -> None:
    frequencies = summary["frequency_Hz"]
    densities = "; ".join(
        f"{material['name']}, {show_number(1e9 * material['mass_kg'] / material['volume_mm3'])}"
        for material in summary["materials"]
        if material["mass_kg"] is not None  # a joint's layer has none
    )
    page.methods.append(
        f"The lowest {len(frequencies)} of the undamped elastic modes, up to "
        f"{show_number(frequencies[-1])} Hz, were found with a consistent mass matrix "
        f"(mean densities in kg/m³: {densities}). No soft tissue or prestress was included "
        "beyond what the model's materials and supports stand for."
    )
