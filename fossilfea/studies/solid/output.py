"""The files and the report of a solved solid model."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from fossilfea.base.records import Floats
from fossilfea.base.runtime.progress import progress, stop_if_cancelled
from fossilfea.base.runtime.threads import both
from fossilfea.fem.results import export
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fields import BUCKLING
from fossilfea.report.page import solid
from fossilfea.report.page.joints import add_bodies, add_joints, joint_row
from fossilfea.report.page.verdict import add_verdict
from fossilfea.report.scenes.contact_view import draw_pressure
from fossilfea.report.scenes.drawing.plate import draw_overview
from fossilfea.report.scenes.drawing.plate_files import plates_together
from fossilfea.report.scenes.failure_view import draw_failure
from fossilfea.report.scenes.field_view import draw_field
from fossilfea.report.scenes.model_view import layout_caption, model_scene
from fossilfea.report.scenes.style import Style
from fossilfea.report.viewer.content import State, case_states
from fossilfea.studies.context import Context
from fossilfea.studies.file_names import file_names

Captions = dict[str, str]
"""By the picture's name."""
Drawer = Callable[[Path], str]
"""It saves a picture, and returns the caption."""

_DEFAULT_FIELDS = ("von_mises", "principal_stress_1", "principal_stress_3", "displacement")
_MOST_BODIES_DRAWN, _MOST_CONTACTS_DRAWN = 4, 3


def write_case(
    case: CaseResult,
    summary: Mapping[str, Any],
    styles: Mapping[str, Style],
    stem: str,
    context: Context,
    heading: str | None = None,
    *,
    landmarks_mm: Mapping[str, Any] | None = None,
    lead: bool = False,
    written: Captions | None = None,
) -> list[State]:
    """One case's VTU, CSV and pictures, all named from `stem`, and its part of the report.

    If it is the `lead` case, the picture of where it fails follows the report's answer.
    `written` is what `write_unjudged` gave, if that has been called.
    It returns what the viewer is to show of it.
    """
    if not context.full_output:
        return []
    page, path = context.page, context.folder / stem
    drawers = _drawers(case, summary, styles, landmarks_mm, lead, context.up)
    captions = dict(written or {})

    def draw() -> None:
        with progress(f"Drawing case '{case.name}'"), plates_together():
            captions.update(_draw({n: d for n, d in drawers.items() if n not in captions}, path))

    with progress(f"Writing case '{case.name}'"):
        both(draw, lambda: None if written else _write_tables(case, path))
    pictures = {name: (_picture_path(path, name), captions[name]) for name in drawers}
    page.heading(heading or f"Load case: {case.name}")
    if "failure" in pictures:
        page.picture(*pictures.pop("failure"), lead=lead)
    page.picture(*pictures.pop("model"))
    solid.add_conditions(page, summary, case.mesh.size_m.max() * 1e3)
    add_joints(page, summary, case.mesh.size_m.max() * 1e3)
    solid.add_stress_table(page, summary)
    if case.buckling is None and any(style.field is BUCKLING for style in styles.values()):
        page.text("There is no buckling shape to draw: it would break long before.")
    for picture in pictures.values():
        page.picture(*picture)
    add_verdict(page, summary["verdict"])
    add_bodies(page, summary)
    return case_states(case, summary, styles.values(), f"{stem}.vtu")


def write_unjudged(
    case: CaseResult,
    styles: Mapping[str, Style],
    stem: Path,
    landmarks_mm: Mapping[str, Any],
    up: Floats | None,
) -> Captions:
    """The files and pictures that need no verdict, and so need not wait for it."""
    with plates_together():
        captions = _draw(_drawers(case, None, styles, landmarks_mm, False, up), stem)
        _write_tables(case, stem)
    return captions


def _write_tables(case: CaseResult, stem: Path) -> None:
    for suffix, write in (("vtu", export.write_vtu), ("csv", export.write_csv)):
        stop_if_cancelled()
        write(case, stem.with_name(f"{stem.name}.{suffix}"))


def _draw(drawers: Mapping[str, Drawer], stem: Path) -> Captions:
    captions = {}
    for name, drawer in drawers.items():
        stop_if_cancelled()
        captions[name] = drawer(_picture_path(stem, name))
    return captions


def _picture_path(stem: Path, name: str) -> Path:
    return stem.with_name(f"{stem.name}_{name}.png")


def _drawers(
    case: CaseResult,
    summary: Mapping[str, Any] | None,
    styles: Mapping[str, Style],
    landmarks_mm: Mapping[str, Any] | None,
    lead: bool,
    up: Floats | None,
) -> dict[str, Drawer]:
    """With no `summary`, buckling is left out too, since the verdict may find another shape."""

    def draw_model(path: Path) -> str:
        draw_overview(scene := model_scene(case.system, case.conditions, landmarks_mm), path, up)
        return layout_caption(scene)

    drawers: dict[str, Drawer] = {"model": draw_model}
    if summary is not None and (lead or summary["failure"]):
        drawers["failure"] = partial(draw_failure, case, summary, up=up)
    for name, style in (styles or _default_styles(case)).items():
        if style.field is not BUCKLING or (summary is not None and case.buckling is not None):
            drawers[name] = partial(draw_field, case, style.upright(up))
    pressed = _most_pressed(case)
    for number, name in enumerate(case.joints, start=1):
        if name in pressed:
            drawers[f"contact_{number}"] = partial(draw_pressure, case, name, up=up)
    return drawers


def _most_pressed(case: CaseResult) -> list[str]:
    """The contacts that get a picture. The VTU file has the pressure of all."""
    peaks = {n: j.pressure_Pa.max() for n, j in case.joints.items() if j.pressure_Pa is not None}
    return sorted((n for n in peaks if peaks[n]), key=peaks.__getitem__)[-_MOST_CONTACTS_DRAWN:]


def _default_styles(case: CaseResult) -> dict[str, Style]:
    """Bodies hide each other's joints, so a few are each drawn alone too."""
    bodies = case.mesh.bodies if 1 < len(case.mesh.bodies) <= _MOST_BODIES_DRAWN else ()
    alone = zip(file_names(bodies), bodies, strict=True)
    styles = {name: Style(name) for name in _DEFAULT_FIELDS}
    return styles | {f"von_mises_{stem}": Style(body=name) for stem, name in alone}


def case_row(summary: Mapping[str, Any], case: Mapping[str, Any]) -> dict[str, Any]:
    """A case's headline figures, for the tidy table of an expanded study."""
    return {
        "case": case["name"],
        "elements": summary["mesh"]["elements"],
        "volume_mm3": summary["mesh"]["volume_mm3"],
        "safety_factor": case["failure"] and case["failure"]["load_factor"],
        **({} if (bite := case["bite"]) is None else _bite_row(bite)),
        "max_displacement_mm": case["max_displacement_mm"],
        "strain_energy_J": case["strain_energy_J"],
        **({"stored_at_failure_J": case["blow"]["stored_at_failure_J"]} if "blow" in case else {}),
        **{
            f"von_mises_{key}_MPa": case["von_mises_MPa"][key]
            for key in ("mean", "p50", "p95", "p99", "max")
        },
        **{f"reaction_{s['name']}_N": math.hypot(*s["reaction_N"]) for s in case["supports"]},
        **joint_row(case),
        **{
            f"{key}_{name}": factor
            for key in ("safety_factor", "safety_factor_with_artefacts")
            for name, factor in case[key].items()
        },
    }


def _bite_row(bite: Mapping[str, Any]) -> dict[str, float]:
    return {"bite_force_N": bite["force_N"], "mechanical_advantage": bite["mechanical_advantage"]}
