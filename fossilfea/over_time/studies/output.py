"""The files and the report of a solid that has been solved over time."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fossilfea.base.runtime.progress import progress
from fossilfea.base.tables import write_table
from fossilfea.fem.results.dynamic.instants import renamed
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.dynamic.response_summary import as_text
from fossilfea.fem.results.dynamic.transient import Transient, ratio_text
from fossilfea.fem.results.summary import verdict_warnings
from fossilfea.geometry.regions.base import Region
from fossilfea.over_time.report import history, modes, transient
from fossilfea.report.page import solid, solid_methods
from fossilfea.report.page.answer import most_stressed, weakest_case
from fossilfea.report.scenes.animation import draw_animation
from fossilfea.report.scenes.envelope import draw_envelope, draw_peak_times, has_envelope
from fossilfea.report.scenes.style import Style
from fossilfea.report.viewer.content import time_states, viewer_content
from fossilfea.studies.context import Context, Outcome
from fossilfea.studies.file_names import file_names
from fossilfea.studies.geometry.named_points import named_points
from fossilfea.studies.places import PlaceResolver
from fossilfea.studies.solid.figures import FigureTable, styles_for
from fossilfea.studies.solid.grain import add_grain
from fossilfea.studies.solid.output import case_row, write_case
from fossilfea.studies.solid.preview import add_region_sizes, judged_regions

_DEFAULT_ENVELOPES = ("von_mises", "principal_stress_1", "principal_stress_3")


def summarise_response(
    response: Response,
    resolver: PlaceResolver,
    load: Callable[[float], str] | None = None,
    regions: Mapping[str, Region] | None = None,
) -> dict[str, Any]:
    """Its keys of summary.json, with a verdict on each named region. See `history.answer`."""
    regions = resolver.named_regions() if regions is None else regions
    judged, sizes = judged_regions(response.mesh, regions)
    summary = {**response.summary(judged), "regions": sizes, "landmarks": named_points(resolver)}
    return {"answer": history.answer(response, summary, load), **summary}


def write_response(
    response: Response,
    summary: dict[str, Any],
    figures: Sequence[FigureTable],
    resolver: PlaceResolver,
    context: Context,
    *,
    by_modes: bool = True,
) -> Outcome:
    """Everything that follows a kind's own headline. The kind may add to what is returned."""
    page = context.page
    solid.add_model(page, summary)
    add_grain(response.system, context)
    solid.add_landmarks(page, summary["landmarks"])
    lines = [*add_region_sizes(summary["regions"], context), as_text(summary)]
    moving = len(response.time_s) > 1
    if context.full_output and moving:
        _write_envelope(response, styles_for("peak", figures, resolver), context)
    names = [listed["name"] for listed in summary["cases"]]
    stems = file_names(["envelope", "over_time", *names])[2:]
    weakest = weakest_case(summary["cases"]) or most_stressed(summary["cases"])
    states = time_states(response) if context.full_output and moving else []
    for name, stem, listed in zip(names, stems, summary["cases"], strict=True):
        case = renamed(
            response.judged_at(int(response.time_s.searchsorted(listed["time_s"]))), name
        )
        styles = styles_for(case.name, figures, resolver) or {"von_mises": Style()}
        heading = f"At {listed['time_s']:.4g} s: {name}"
        heading = heading if moving else "Loads and stress"
        landmarks, lead = resolver.landmarks_mm, listed is weakest
        states += write_case(
            case, listed, styles, stem, context, heading, landmarks_mm=landmarks, lead=lead
        )
        if context.full_output:
            listed["files"] = {"vtu": f"{stem}.vtu", "csv": f"{stem}.csv"}
    if states:
        page.viewer = viewer_content(response.system, states, weakest["name"], context.up)
    solid.add_meshing(page, summary["mesh"])
    solid_methods.add_methods(page, summary, steady=False)
    history.add_methods(page, summary)
    warnings = tuple(dict.fromkeys(response.warnings + verdict_warnings(summary)))
    outcome = Outcome(summary, "\n".join(lines), [_row(summary)], warnings)
    if not isinstance(response, Transient):
        page.methods.append("Each instant was taken as static, with no vibration.")
        return outcome
    if not by_modes:
        return outcome
    page.heading("Modes")
    modes.add_frequencies(page, response.modes.summary())
    transient.add_methods(page, summary)
    row = {key: summary[key] for key in ("quasi_static_peak_von_mises_MPa", "dynamic_ratio")}
    text = f"{outcome.text}\n{ratio_text(response)}"
    return replace(outcome, text=text, rows=[{**outcome.rows[0], **row}])


def _write_envelope(response: Response, asked: Mapping[str, Style], context: Context) -> None:
    page, folder = context.page, context.folder
    with progress("Writing the peaks over time"):
        response.write_vtu(folder / "envelope.vtu")
        response.write_csv(folder / "envelope.csv")
        columns = {"time_s": response.time_s, "von_mises_MPa": response.von_mises_MPa}
        if (left := response.imbalance) is not None:
            columns["imbalance_percent"] = np.interp(response.time_s, left.time_s, left.percent)
        write_table(folder / "over_time.csv", columns)
    styles = {name: style for name, style in asked.items() if has_envelope(style)}
    styles = styles or {name: Style(name) for name in _DEFAULT_ENVELOPES}
    styles = {name: style.upright(context.up) for name, style in styles.items()}
    on_surface = (s for s in styles.values() if s.field.name == "von_mises" and s.cut is None)
    moving = next(on_surface, Style().upright(context.up))
    page.heading("Stress over time")
    with progress("Drawing the peaks over time"):
        history.add_stress_over_time(page, response, folder / "over_time.png")
        page.picture(path := folder / "over_time.gif", draw_animation(response, moving, path))
        for name, style in styles.items():
            path = folder / f"envelope_{name}.png"
            page.picture(path, draw_envelope(response, style, path))
        path = folder / "envelope_time.png"
        page.picture(path, draw_peak_times(response, moving, path))


def _row(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The instant of the peak, but with the least safety factors of any instant."""
    keys = ("failure", "safety_factor", "safety_factor_with_artefacts")
    row = case_row(summary, {**summary["cases"][0], **{key: summary[key] for key in keys}})
    return {**row, **{key: summary[key] for key in ("peak_von_mises_MPa", "peak_time_s")}}
