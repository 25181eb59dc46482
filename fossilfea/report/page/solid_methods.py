"""The methods paragraph of a solid model, written from its summary."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from fossilfea import __version__
from fossilfea.base.units import show_number, show_percent
from fossilfea.fem.strength.spot import TOLERANCE
from fossilfea.materials.criteria import Pistoia
from fossilfea.report.page.document import Page
from fossilfea.report.page.joints import joint_methods
from fossilfea.report.page.phrases import Summary, listed
from fossilfea.report.page.solid import scaled_tissue, show_constants, show_elements

_SOLVERS = {
    "multigrid": "multigrid-preconditioned conjugate gradients",
    "scikit-fem": "sparse factorisation",
}
# A list that is longer than this belongs in a table.
_MOST_LISTED = 6


def add_model_methods(page: Page, summary: Summary) -> None:
    mesh = summary["mesh"]
    within = " within each body" * bool(mesh.get("bodies"))
    materials = "; ".join(f"{m['name']}, {show_constants(m)}" for m in summary["materials"])
    isotropic = not any(m.get("grain") for m in summary["materials"])
    page.methods += [
        f"The finite-element model was analysed with fossilfea {__version__}, on scikit-fem's "
        "elements.",
        *_meshing(mesh["meshing"]),
        f"The mesh had {show_elements(mesh)}.",
        *["Coordinates are in an anatomical frame."] * (mesh["frame"] is not None),
        f"Materials were {'isotropic, ' * isotropic}linear elastic and bonded{within} "
        f"({materials}).",
    ]


def add_methods(page: Page, summary: Summary, *, steady: bool = True) -> None:
    add_model_methods(page, summary)
    cases = summary["cases"]
    page.methods += joint_methods(cases)
    for noun in ("supports", "loads"):
        page.methods.append(conditions_sentence(noun, (c for case in cases for c in case[noun])))
    if any(load["type"] == "muscle" for case in cases for load in case["loads"]):
        page.methods.append(
            "Each muscle's fibres were spread evenly over its attachment and pulled towards its "
            "focal point, with the wrapping that is named (Grosse et al. 2007)."
        )
    if any(support["radii_mm"] for case in cases for support in case["supports"]):
        page.methods.append(
            "Pins and hinges acted through their exact points, by holding the rigid motion that "
            "best fitted the surface within the stated radius."
        )
    if scaling := summary.get("scaling"):
        factor = show_number(scaling["load_factor"])
        page.methods.append(
            f"Those forces include a factor of {factor}, to scale by {scaling['by']}."
            + scaled_tissue(summary)
        )
    residual = max(case["convergence"]["relative_residual"] for case in cases)
    # Rounded up, so that runs which are solved alike are described alike.
    bound = 10.0 ** math.ceil(math.log10(max(residual, 5e-8)))
    page.methods += [
        f"The static equations were solved by {_SOLVERS[summary['solver']]}, to a relative "
        f"residual of {show_number(bound).removeprefix('1 × ')} or less.",
        "Means and percentiles weight each quadrature point by its volume; nodal stresses were "
        "averaged within each material.",
    ]
    page.methods += _verdict(summary)
    if steady:
        page.methods += _stability(cases)
    if settling := summary["mesh"].get("settling"):
        error = show_percent(settling["energy_error_percent"])
        how = "was refined until" if settling["refinements"] else "was such that"
        page.methods.append(f"The mesh {how} the estimated error in strain energy was {error}.")
    if (study := summary.get("mesh_convergence")) or not settling:
        page.methods.append(_convergence(study))


def conditions_sentence(noun: str, conditions: Iterable[Summary]) -> str:
    """`noun` is "supports" or "loads"."""
    described = {
        each["name"]: ", ".join(filter(None, (each["description"], each["where"])))
        for each in conditions
    }
    if not described:
        return f"There were no {noun}."
    if len(described) > _MOST_LISTED:
        return f"There were {len(described)} {noun}, as the report's table lists them."
    each = "; ".join(f"{name} ({text})" for name, text in described.items())
    return f"The {noun[:-1]} was {each}." if len(described) == 1 else f"The {noun} were: {each}."


def _meshing(record: Summary) -> Iterator[str]:
    for name, own in record.get("bodies", {}).items():
        if len(record["bodies"]) <= _MOST_LISTED:
            yield from (each.replace("The specimen", f"The body {name}") for each in _meshing(own))
    if (threshold := record.get("threshold")) is not None:
        yield f"The scan was segmented above a value of {show_number(threshold)}."
    if steps := [step["do"] for step in record.get("steps", ())]:
        yield f"The clean-up steps were, in order: {', '.join(steps)}."
    if faults := [fault.replace("_", " ") for fault in record.get("repaired", ())]:
        yield f"The surface was repaired automatically ({', '.join(faults)})."
    if parts := [part["name"] for part in record.get("parts", ())]:
        yield f"The specimen was joined from {len(parts)} parts ({', '.join(parts)})."
    if "warp" in record:
        yield "Distortion was undone by a thin-plate spline through landmarks."
    if (size := record.get("element_size_mm")) is not None:
        yield (
            f"The specimen was filled by TetGen with elements of about {show_number(size, 3)} "
            f"mm, which changed its volume by {record['volume_change_percent']:+.2f}%."
        )


def _verdict(summary: Summary) -> Iterator[str]:
    judged = [material for material in summary["materials"] if material["criterion"]]
    failures = [case["failure"] for case in summary["cases"] if case["failure"]]
    if not (judged and failures):
        return
    for material in judged:
        yield (
            f"Failure of {material['name']} was judged by {material['criterion_description']} "
            f"({material['strength_source'].partition(';')[0]})."
        )
    yield "The safety factor is the multiple of the loads at which the first failure occurs."
    if any(material["criterion"] != Pistoia.name for material in judged):
        yield (
            "The stress that was judged is a linear field, fitted within one material over a "
            f"radius of {show_number(failures[0]['length_mm'], 3)} mm and read at its centre. "
            "Hot spots were refined in local submodels, with the aim that the safety factor "
            f"change by under {100 * TOLERANCE:g}%."
        )
    if any(failure.get("blur_percent") is not None for failure in failures):
        yield (
            "The scan's resolution, and not the tissue, set that radius, so the safety factor at "
            "a notch errs high."
        )
    supports = [support for case in summary["cases"] for support in case["supports"]]
    if any(support["type"] in ("fixed", "displacement") for support in supports):
        yield "At rigid supports, stress was judged with the reaction spread smoothly."
    percent = max(1, math.ceil(max(failure["uncertainty_percent"] for failure in failures)))
    if not all(failure["settled"] for failure in failures):
        yield f"The safety factor did not settle, and its error may be {percent}% or more."
    if margin := max(case["verdict"]["margin_mm"] for case in summary["cases"]):
        yield f"Stress within {show_number(margin, 3)} mm of supports and small loads was left out."


def _stability(cases: Sequence[Summary]) -> Iterator[str]:
    if any(case["buckling"] for case in cases):
        yield "The lowest buckling load was found, and limits the safety factor."
    large = [case["name"] for case in cases if case["deflection"] == "large"]
    if not large:
        yield "Deflections under the given loads were treated as small."
    else:
        which = f" in {listed(large)}" * (len(large) < len(cases))
        yield f"Equilibrium was found in the deformed shape{which}, with large rotations."
    if any(case["verdict"]["factors_along_path"] for case in cases):
        yield (
            "Stress did not stay proportional to load up to failure, so the safety factor was "
            "found by solving again at other multiples of the loads."
        )


def _convergence(study: Summary | None) -> str:
    if study is None:
        return "The whole model was not solved again at other element sizes."
    sizes = ", ".join(show_number(size, 3) for size in study["element_sizes_mm"])
    judged = [trend for trend in study["trends"] if not trend["singular"]]
    moving = [trend["figure"] for trend in judged if not trend["settled"]]
    names = list(dict.fromkeys(re.sub(r" \([^()]*\)$", "", figure) for figure in moving))
    which = "; ".join(names) if len(names) <= 2 * _MOST_LISTED else "see the table"
    return (
        f"Over element sizes of {sizes} mm, {len(judged) - len(moving)} of {len(judged)} reported "
        f"figures settled to within {study['tolerance_percent']:g}%"
        + (f" (not settled: {which})." if moving else ".")
    )
