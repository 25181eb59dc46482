"""The report of a gait study."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fossilfea import __version__
from fossilfea.base.units import show_percent
from fossilfea.gait.animal.model import Animal
from fossilfea.gait.animal.rules import LOADED, MOST_PEAK, MOST_SLIDE, MOST_TIPTOE_DEG
from fossilfea.gait.answer import runs
from fossilfea.gait.curve import GaitCurve
from fossilfea.gait.report.figures import animate, draw_curve, draw_stresses
from fossilfea.gait.stride import Gait
from fossilfea.report.page.document import Page

_PUBLISHED_NAMES = {"speed_m_s": "Greatest speed (m/s)", "froude": "Froude number"}


def add_gaits(page: Page, curve: GaitCurve, summary: Mapping[str, Any], folder: Path) -> None:
    """Write the pictures into `folder`, and put them and the tables on the page."""
    rows = summary["gaits"]
    weight_N = curve.controls.animal.weight_N
    _add_headline(page, summary, weight_N)
    if summary["range"]:
        _add_range(page, summary["range"])
    if summary["published"]:
        _add_published(page, summary["published"])
    draw_curve(folder / "speed.png", rows, summary["published"])
    page.picture(
        folder / "speed.png",
        "Gait against stress limit, as in Figure 3 of Sellers et al. (2017). The Froude number is "
        f"v²/(gh), with a standing hip height of {summary['animal']['hip_height_m']:.3g} m.",
    )

    gaits: dict[str, Gait] = {"Starting walk": curve.walk} if summary["walk"] else {}
    gaits |= {f"Set to {aim:g} m/s": checked.gait for aim, checked in curve.steady.items()}
    for best in curve.best:
        if best.checked.gait not in gaits.values():
            gaits[f"{best.stress_limit_MPa:g} MPa"] = best.checked.gait
    gaits = {f"{name}: {gait.speed_m_s:.2f} m/s": gait for name, gait in gaits.items()}
    page.heading("Stress through the stride")
    draw_stresses(folder / "stress.png", gaits)
    page.picture(
        folder / "stress.png",
        "The highest and the lowest filtered stress at mid-shaft over two strides, as in the "
        "paper's Figure 4; tension is positive. Bars show when this foot (black) and the other "
        "(grey) are on the ground. Dashed lines are at 100 MPa. Each gait is shown once.",
    )
    _add_stresses(page, rows, curve.controls.animal.filter_Hz)
    page.heading("Animation")
    names = list(gaits)
    shown = names if len(names) <= 4 else [*names[:2], names[len(names) // 2], names[-1]]
    animate(folder / "gaits.gif", {name: gaits[name] for name in shown})
    page.picture(
        folder / "gaits.gif",
        "One stride of each gait, not to a common clock. Active muscles are darker.",
    )
    _add_checks(page, summary, weight_N)
    _add_animal(page, curve.controls.animal)
    add_methods(page, curve.controls.animal, summary)


def _add_headline(page: Page, summary: Mapping[str, Any], weight_N: float) -> None:
    rows, walk = summary["gaits"], summary["walk"]
    page.heading("Best gaits found")
    headers = {
        "speed_m_s": "Speed (m/s)",
        "froude": "Froude number",
        "stride_length_m": "Stride (m)",
        "cycle_time_s": "Cycle (s)",
        "duty_factor": "Duty factor",
    }

    def figures(row: dict[str, Any]) -> list[Any]:
        kind = _kind(row)
        peak = round(row["peak_ground_force_N"] / weight_N, 1)
        return [*(round(row[key], 2) for key in headers), peak, kind]

    table = [
        [
            row["stress_limit_MPa"],
            *figures(row),
            row["limiting_bone"] if row["stress_limited"] else "none",
            row["carried_over"],
        ]
        for row in rows
    ]
    page.table(
        [
            "Limit (MPa)",
            *headers.values(),
            "Peak force on a foot (weights)",
            "Gait",
            "Limiting bone",
            "Carried over",
        ],
        ([["start", *figures(walk), None, None]] if walk else [])
        + [["set speed", *figures(row), None, None] for row in summary["steady"]]
        + table,
        "Speeds are the best found: a faster gait may exist. A gait is carried over from a lower "
        "limit when the search found none faster. The search starts from a walk of least effort.",
    )


def _kind(gait: Mapping[str, Any]) -> str:
    return "no animal's" if not gait["plausible"] else "run" if runs(gait) else "grounded"


def _add_range(page: Page, spread: Mapping[str, Any]) -> None:
    page.heading("The range at a safety factor of two")
    keys = {
        "speed_m_s": "Speed (m/s)",
        "froude": "Froude number",
        "duty_factor": "Duty factor",
        "peak_ground_force_weights": "Peak force on a foot (weights)",
    }

    def figures(gait: Mapping[str, Any] | None) -> list[Any]:
        if gait is None:
            return [*(None for _ in keys), "none found"]
        return [*(round(gait[key], 2) for key in keys), _kind(gait) + " (calmed)" * gait["calmed"]]

    page.table(
        [*spread["cases"][0]["case"], *keys.values(), "Gait"],
        [[*row["case"].values(), *figures(row["gait"])] for row in spread["cases"]],
        "The fastest gait found for each combination of the animal's uncertain cases. Each had "
        "up to three starts, so a faster one may exist. The share that runs is no probability."
        + " Where a gait is calmed, the engine refused faster plans, so it may be far too slow."
        * any(row["gait"] and row["gait"]["calmed"] for row in spread["cases"]),
    )
    page.table(
        ["Input", "Effect on top speed (m/s)"],
        [[e["name"], e["effect_m_s"] and round(e["effect_m_s"], 2)] for e in spread["ranking"]],
        "How far each input alone moves the speed, as a mean over the cases of the others. Cases "
        "with no gait are left out, so an input that decides whether there is one ranks too low.",
    )


def _add_published(page: Page, published: list[dict[str, Any]]) -> None:
    page.heading("Beside Sellers et al. (2017)")
    page.table(
        ["", "Limit (MPa)", "Published", "Here"],
        [
            [_PUBLISHED_NAMES[p["key"]], p["stress_limit_MPa"], p["published"], round(p["ours"], 2)]
            for p in published
        ],
        "This is not the paper's model, and was not tuned towards it. The paper's speed fell "
        "steeply below 150 MPa, with the metatarsus most stressed. A run here does not show "
        "that the animal ran: by default its muscle is as strong and as quick as was fitted to a "
        "human. The same rules put a human's and an ostrich's top speeds over 40% too low, and "
        "the ostrich's bone stress twice too high.",
    )


def _add_stresses(page: Page, rows: list[dict[str, Any]], filter_Hz: float) -> None:
    bones = list(rows[0]["peak_stress_MPa"])
    keys = ("peak_stress_MPa", "unfiltered_peak_stress_MPa")
    page.table(
        ["Limit (MPa)", *(f"{b} (MPa)" for b in bones), *(f"{b}, unfiltered" for b in bones)],
        [
            [row["stress_limit_MPa"], *(round(row[key][b], 1) for key in keys for b in bones)]
            for row in rows
        ],
        f"Peak normal stress at mid-shaft. The limit applies after a {filter_Hz:.2g} Hz filter.",
    )


def _add_checks(page: Page, summary: Mapping[str, Any], weight_N: float) -> None:
    page.heading("Checks")
    page.table(
        [
            "Limit (MPa)",
            "Step (ms)",
            "Change on halving (%)",
            "Drift (%)",
            "Energy imbalance (%)",
            "Mean ground force (weights)",
            "Peak over a half-sine's",
            "Slide (mm)",
        ],
        [
            [
                row["stress_limit_MPa"],
                round(1e3 * row["step_s"], 3),
                round(row["step_halving_change_percent"], 2),
                round(row["stride_drift_percent"], 4),
                round(row["energy_imbalance_percent"], 2),
                round(row["mean_ground_force_N"] / weight_N, 3),
                round(row["peak_over_half_sine"], 2),
                round(1e3 * row["slide_m"]),
            ]
            for row in summary["gaits"]
        ],
        f"Each gait was run for {summary['strides_replayed']} strides in the multibody engine, at "
        "this step and at twice it, driven only by muscles with activations from 0 to 1. It kept "
        "its stress limit at both. Drift is the difference between the last strides. The "
        "mean ground force is 1 if nothing else holds the animal up. A foot counts as down while "
        f"it bears {LOADED:g} weights. No animal's peak force is over {MOST_PEAK:g} times a "
        f"half-sine's, no loaded foot slides over {MOST_SLIDE:.0%} of the hip height, and no "
        f"loaded toes point down by over {MOST_TIPTOE_DEG:g}°.",
    )
    attempts = summary["search"]["attempts"]
    page.text(
        f"The search made {len(attempts)} attempts by direct collocation, in "
        f"{summary['search']['cpu_s'] / 60:.1f} core-minutes. The engine refused "
        f"{sum(bool(a['failure']) for a in attempts)} of them. All are listed in summary.json."
    )


def _add_animal(page: Page, animal: Animal) -> None:
    page.heading(f"The animal: {animal.name}, {animal.body_mass_kg:,g} kg")
    rows: list[list[Any]] = [["trunk", None, animal.trunk.mass_kg, animal.trunk.inertia_kg_m2]]
    rows += [[p.name, p.length_m, p.mass.mass_kg, p.mass.inertia_kg_m2] for p in animal.leg]
    page.table(["Segment", "Length (m)", "Mass (kg)", "Inertia (kg m²)"], rows)
    page.table(
        ["Bone", "Area (mm²)", "Fore-and-aft section modulus (mm³)", "Bow (mm)"],
        [
            [b.name, 1e6 * b.section.area_m2, 1e9 * b.section.modulus_m3(0), 1e3 * b.bow_m]
            for b in animal.bones.values()
        ],
    )
    page.table(
        ["Muscle", "Group", "Strength (kN)", "Fibre (m)", "Tendon (m)"],
        [
            [m.name, m.group, m.strength_N / 1e3, round(m.fibre_m, 3), round(m.tendon_m, 3)]
            for m in animal.muscles
        ],
        "Derived from each muscle's mass and path, by the paper's rule for fibres and tendons.",
    )


def add_methods(page: Page, animal: Animal, summary: Mapping[str, Any]) -> None:
    gaits = summary["gaits"]
    limits = ", ".join(f"{gait['stress_limit_MPa']:g}" for gait in gaits)
    bones = ", ".join(bone.name for bone in animal.bones.values())
    page.methods += [
        f"After Sellers et al. (2017), {animal.name} was modelled with fossilfea {__version__} as "
        f"a planar biped of {animal.body_mass_kg:,g} kg and {animal.hip_height_m:.3g} m at the "
        f"hip, with {len(animal.leg)} segments and {len(animal.muscles)} muscles in each leg.",
        f"Mid-shaft stress ({bones}) was that of axial force and bending by beam theory, after a "
        f"causal second-order Butterworth filter at {animal.filter_Hz:.2g} Hz.",
        f"The fastest periodic gait under limits of {limits} MPa was sought by direct collocation, "
        f"in {len(summary['search']['attempts'])} attempts; a faster one may exist.",
        f"Each gait reported was then run forward for {summary['strides_replayed']} strides under "
        "muscle forces alone, and halving the time step changed its speed and stress by at most "
        f"{show_percent(max(gait['step_halving_change_percent'] for gait in gaits))}.",
    ]
