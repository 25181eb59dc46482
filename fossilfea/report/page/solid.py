"""The sections of a report on a solid model. They are written from its summary."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from fossilfea.base.units import show_number
from fossilfea.fem.results.fields import FIELDS
from fossilfea.fem.results.summary import largest_force_N, show_reaction, show_vector
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary, listed
from fossilfea.report.scenes.drawing.marks import labelled, landmark_letters

_ELEMENT_NAMES = {
    "tetra": "linear tetrahedra",
    "tetra10": "quadratic tetrahedra",
    "hexahedron": "linear hexahedra",
    "hexahedron20": "quadratic hexahedra",
    "wedge": "linear wedges",
}
_UNITS = {"mm": "mm", "mm2": "mm²", "mm3": "mm³", "percent": "%", "deg": "degrees", "s": "s"}
_STATISTICS = ("min", "p1", "mean", "p50", "p95", "p99", "max")


def add_model(page: Page, summary: Summary) -> None:
    mesh = summary["mesh"]
    page.heading("Model")
    page.text(
        f"The specimen measures {' × '.join(map(show_number, mesh['size_mm']))} mm and holds "
        f"{show_number(mesh['volume_mm3'])} mm³. The mesh has {show_elements(mesh)}. "
        f"{_frame_sentence(mesh)}"
    )
    page.table(
        ["Material", "Modulus (MPa)", "Poisson's ratio", "Volume (%)", "Mass (kg)", "Source"],
        [
            [
                material["name"],
                show_modulus(material),
                material["poisson_ratio"],
                100 * material["volume_mm3"] / mesh["volume_mm3"],
                material["mass_kg"],
                material["source"],
            ]
            for material in summary["materials"]
        ],
    )
    for material in summary["materials"]:
        if material.get("grain"):
            page.text(f"The material {material['name']} has {show_constants(material)}.")
    if scaling := summary.get("scaling"):
        page.text(
            f"To compare shape apart from size, every force was scaled by {scaling['by']}: it is "
            f"{show_number(scaling['load_factor'])} times what the study file gives."
            + scaled_tissue(summary)
        )
    for material in summary["materials"]:
        page.text(
            f"The material {material['name']} is judged by {material['criterion_description']}. "
            f"Their source: {material['strength_source']}."
            if material["criterion"]
            else f"No strength is given for {material['name']}, so it gets no safety factor."
        )


def scaled_tissue(summary: Summary) -> str:
    """What [scaling] has changed besides forces."""
    case = summary["cases"][0]
    parts = ["the ligaments' stiffness"] * bool(case["ligaments"])
    thick = any(joint["description"].endswith(" thick") for joint in case["joints"].values())
    parts += ["the thickness of soft tissue in joints"] * thick
    factor = show_number(summary["scaling"]["length_factor"])
    return f" The ratio of lengths, {factor}, also scaled {listed(parts)}." * bool(parts)


def add_landmarks(page: Page, points: Sequence[Summary]) -> None:
    """`points` are as a summary's `landmarks`."""
    if not points:
        return
    letters = landmark_letters({point["name"]: point for point in points})
    heads = ["Landmark", "Drawn as", "At (mm)"]
    rows = [[p["name"], letters[p["name"]] or None, show_vector(p["at_mm"])] for p in points]
    if any(point["at_mm"] != point["input_mm"] for point in points):
        heads[2:] = "In the frame (mm)", "In the input (mm)", "Given in"
        for row, point in zip(rows, points, strict=True):
            row += show_vector(point["input_mm"]), f"the {point['given_in']}"
    page.table(heads, rows)


def add_conditions(page: Page, case: Summary, length_mm: float) -> None:
    scale_N = largest_force_N(case)
    loads = [
        ("load", load, show_vector(load.get("on_insertion_N", load["force_N"]), scale_N))
        for load in case["loads"]
    ]
    supports = [("support", each, show_reaction(each, scale_N)) for each in case["supports"]]
    imbalance = 10.0 ** math.ceil(math.log10(max(*case["imbalance"].values(), 1e-6)))
    page.table(
        ["Load or support", "What", "Where", "Area (mm²)", "Force (N)", "Moment (N·m)"],
        [
            [
                labelled("muscle" if each["type"] == "muscle" else noun, each["name"]),
                each["description"],
                each["where"],
                each["area_mm2"],
                force,
                None
                if noun == "load" or each["points"]
                else show_vector(each["moment_N_m"], scale_N * length_mm / 1e3),
            ]
            for noun, each, force in loads + supports
        ],
        "Forces act on the specimen, along x, y and z. A hinge has a force at each of its points, "
        "and a support's moment is about its own middle. "
        + "For a muscle with two ends, the force is on its insertion. "
        * any("on_insertion_N" in load for load in case["loads"])
        + f"Loads and reactions balance to within {show_number(100 * imbalance)}% of their size.",
    )


def add_stress_table(page: Page, case: Summary) -> None:
    rows = {field.title: case[field.key] for field in FIELDS.values() if field.key in case}
    if len(by_material := case["von_mises_by_material_MPa"]) > 1:
        rows |= {f"Von Mises stress in {name}": each for name, each in by_material.items()}
    noise = 1e-6 * case["von_mises_MPa"]["max"]
    page.table(
        [
            "MPa",
            "Least",
            "1st percentile",
            "Mean",
            "Median",
            "95th percentile",
            "99th percentile",
            "Greatest",
        ],
        [
            [title, *(f[key] * (abs(f[key]) > noise) for key in _STATISTICS)]
            for title, f in rows.items()
        ],
        "Means and percentiles are weighted by volume, and tension is positive. The greatest von "
        f"Mises stress is at {show_vector(case['von_mises_peak_at_mm'])} mm.",
    )


def add_meshing(page: Page, mesh: Summary) -> None:
    if rows := list(_record_rows(mesh["meshing"])):
        page.heading("How the mesh was made")
        page.table(["Item", "Value"], rows)


def show_constants(material: Summary) -> str:
    words = f"E = {show_modulus(material)} MPa and ν = {material['poisson_ratio']:g}"
    if constants := material.get("orthotropic"):
        young, shear, ratios = (", ".join(map(show_number, each)) for each in constants.values())
        words = (
            f"E₁, E₂, E₃ = {young} MPa, G₁₂, G₁₃, G₂₃ = {shear} MPa and ν₁₂, ν₁₃, ν₂₃ = {ratios}"
        )
        if len(set(material["youngs_modulus_MPa"].values())) > 1:
            words += " where it is stiffest"
    elif "fabric" in (material.get("grain") or ""):
        words += ", scaled along each axis by the fabric (Zysset & Curnier 1995)"
    return words + (f", with its grain {material['grain']}" if material.get("grain") else "")


def show_modulus(material: Summary) -> str:
    return " to ".join(dict.fromkeys(map(show_number, material["youngs_modulus_MPa"].values())))


def show_elements(mesh: Summary) -> str:
    kinds = " and ".join(_ELEMENT_NAMES[kind] for kind in mesh["element_types"])
    if "hexahedron" in mesh["element_types"]:
        count = mesh["elements_with_incompatible_modes"]
        kinds += f" ({count:,} with incompatible modes)" if count else " (fully integrated)"
    return f"{mesh['elements']:,} {kinds}, with {mesh['dofs']:,} unknowns"


def _frame_sentence(mesh: Summary) -> str:
    if (frame := mesh["frame"]) is None:
        return "Positions are in the input's own coordinates."
    origin, z, x = (
        show_vector([round(c, 3) for c in frame[key]]) for key in ("origin_mm", "z_axis", "x_axis")
    )
    return (
        f"Positions are in {'a mirrored' if frame['mirrored'] else 'an'} anatomical frame, whose "
        f"origin is at {origin} mm in the input, with z along {z} and x along {x}."
    )


def _record_rows(record: Summary, prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        stem, _, last = key.rpartition("_")
        name, unit = (stem, f" {_UNITS[last]}") if stem and last in _UNITS else (key, "")
        label = prefix + name.replace("_", " ")
        if isinstance(value, Mapping):
            yield from _record_rows(value, f"{label}: ")
        elif isinstance(value, list | tuple) and any(isinstance(v, Mapping) for v in value):
            for number, each in enumerate(value, start=1):
                yield from _record_rows(each, f"{label} {number}: ")
        elif value is not None and value != []:
            parts = value if isinstance(value, list | tuple) else [value]
            shown = (
                show_number(part) if type(part) in (int, float) else str(part) for part in parts
            )
            yield label.capitalize(), "; ".join(shown) + unit
