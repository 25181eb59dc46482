"""A report's first table: the figures that its reader came for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from fossilfea.base.units import show_number, significant
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary

_MOST_COLUMNS = 6


def add_headline(page: Page, cases: Mapping[str, Summary], noun: str = "Load case") -> None:
    """`cases` has each case's summary, by the name that is to head it."""
    figures = {name: dict(_figures(case)) for name, case in cases.items()}
    fullest = sorted(figures.values(), key=len, reverse=True)
    labels = list(dict.fromkeys(label for each in fullest for label in each))
    caption = (
        "The safety factor is the multiple of the loads at which the specimen first fails. "
        + "Mechanical advantage is the bite force over the muscles' total force. "
        * any(case.get("bite") for case in cases.values())
        + "A blow is judged by the energy stored by then, since it hits a softer body less hard. "
        * any("blow" in case for case in cases.values())
        + "Means and percentiles are weighted by volume. The raw peak is the mesh's value at one "
        "point, which can be far too high at a sharp corner, so the verdict does not use it."
    )
    if len(cases) <= _MOST_COLUMNS:
        rows = [[label, *(each.get(label) for each in figures.values())] for label in labels]
        page.table([noun, *cases], rows, caption)
    else:
        rows = [[name, *map(each.get, labels)] for name, each in figures.items()]
        page.table([noun, *labels], rows, caption)


def bite_lines(case: Summary) -> list[str]:
    """The same figures of a bite, for the terminal."""
    if not (bite := case.get("bite")):
        return []
    joints = "; ".join(f"{name}: {show_number(f)} N" for name, f in bite["joint_forces_N"].items())
    return [
        f"case '{case['name']}': bite force {show_number(bite['force_N'])} N, mechanical "
        f"advantage {show_number(bite['mechanical_advantage'], 3)}; {joints}"
    ]


def _figures(case: Summary) -> Iterator[tuple[str, Any]]:
    failure = case["failure"]
    yield "Safety factor", failure and significant(failure["load_factor"])
    if failure:
        yield "Fails first by", failure["mode"]
    if len(case["safety_factor"]) > 1:
        for material, factor in case["safety_factor"].items():
            yield f"Safety factor of {material}", factor and significant(factor)
    for name, body in case.get("bodies", {}).items():
        if body["safety_factor"] and 1 < len(case["bodies"]) <= _MOST_COLUMNS:
            yield f"Safety factor of the body {name}", significant(body["safety_factor"])
    if stored_J := case.get("blow", {}).get("stored_at_failure_J"):
        yield "Energy stored at first failure (J)", significant(stored_J)
    if fracture := case.get("fracture"):
        yield "Fracture load (N)", significant(fracture["peak_load_N"])
        yield "Fracture load factor", significant(fracture["load_factor"])
    if buckling := case["buckling"]:
        yield "Buckling factor", significant(buckling["load_factor"])
    if bite := case.get("bite"):
        yield "Bite force (N)", bite["force_N"]
        if len(bite["tooth_forces_N"]) > 1:
            yield from ((f"Bite force at {n} (N)", f) for n, f in bite["tooth_forces_N"].items())
        yield from ((f"Joint force at {n} (N)", f) for n, f in bite["joint_forces_N"].items())
        yield "Total muscle force (N)", bite["muscle_force_N"]
        yield "Mechanical advantage", significant(bite["mechanical_advantage"])
    yield "Mean von Mises (MPa)", case["von_mises_MPa"]["mean"]
    yield "99th percentile (MPa)", case["von_mises_MPa"]["p99"]
    yield "Raw peak (MPa)", case["von_mises_MPa"]["max"]
    yield "Greatest displacement (mm)", case["max_displacement_mm"]
    if case["deflection"] == "large":
        yield "The same by linear theory (mm)", case["linear_max_displacement_mm"]
    yield "Strain energy (J)", case["strain_energy_J"]
