"""The numbers of the manual's gait study, from the shipped animals and their controls."""

import numpy as np
from release.case_studies import table

from fossilfea.gait.animal.read import SHIPPED, read_animal
from fossilfea.gait.answer import replay_range, runs
from fossilfea.gait.curve import gait_curve

_BONE_MPA_PER_MICROSTRAIN = 0.02


def _living(name, speed):
    animal, controls = read_animal(SHIPPED / f"{name}.toml"), SHIPPED / f"{name}-controls.json"
    curve = gait_curve(animal, controls, stress_limits="100 MPa", speeds=speed)
    return curve.at_speed(speed), curve.at("100 MPa")


def _row(what, ours, theirs, source, digits=2):
    miss = f"{ours / theirs - 1:+.0%}".replace("-", "−")
    return [what, f"{ours:.{digits}f}", f"{theirs:.{digits}f}", miss, source]


def validation():
    heads = "model", "measured", "miss", "source"
    run, sprint = _living("human", "3.96 m/s")
    tension = run.stress("tibia", filtered=False).highest_MPa.max()
    mean_force, weyand = 0.5 / sprint.duty_factor, 1.27 + 0.105 * sprint.speed_m_s
    hamner, lanyon = "Hamner et al. 2010", "Lanyon et al. 1975, at one gauge"
    table(
        ["human at 3.96 m/s", *heads],
        [
            _row("duty factor", run.duty_factor, 0.35, hamner),
            _row("peak ground force (weights)", run.peak_ground_force_weights, 2.77, hamner),
            _row("tension in the tibia (MPa)", tension, 850 * _BONE_MPA_PER_MICROSTRAIN, lanyon, 0),
            _row("top speed (m/s)", sprint.speed_m_s, 12.5, "the world record, as reported", 1),
            _row("mean force at top speed (weights)", mean_force, weyand, "Weyand and Davis 2005"),
        ],
    )
    run, sprint = _living("ostrich", "4.39 m/s")
    mass, emu = run.animal.body_mass_kg, "emu: Main and Biewener 2007"
    stress = -run.stress("tibiotarsus", filtered=False).lowest_MPa
    knee, ankle = (
        180 - abs(run.joint_angle_deg[n][np.argmax(stress)]) for n in ("shank", "metatarsus")
    )
    measured = 500 * mass**0.32 * _BONE_MPA_PER_MICROSTRAIN
    table(
        ["ostrich at 4.39 m/s", *heads],
        [
            _row("duty factor", run.duty_factor, 0.40, emu),
            _row(
                "peak ground force (weights)",
                run.peak_ground_force_weights,
                2.24 - 0.004 * mass,
                "the same",
            ),
            _row("compression in the tibiotarsus (MPa)", stress.max(), measured, "the same", 0),
            _row("angle within the knee then (°)", knee, 97, "the same", 0),
            _row("angle within the ankle then (°)", ankle, 129, "the same", 0),
            _row("top speed (m/s)", sprint.speed_m_s, 13.9, "the least of popular reports", 1),
        ],
    )


def tyrannosaurus():
    curve = gait_curve(stress_limits="50 100 200 MPa")
    keys = "speed_m_s", "froude", "duty_factor", "peak_ground_force_weights"
    paper = {50: "a walk", 100: "a walk, at a Froude number of 1.0", 200: "a run, at up to 7.7 m/s"}
    table(
        [
            "limit (MPa)",
            "speed (m/s)",
            "Froude number",
            "duty factor",
            "peak force (weights)",
            "the paper",
        ],
        [
            [
                f"{gait['stress_limit_MPa']:g}",
                *(f"{gait[key]:.2f}" for key in keys),
                paper[gait["stress_limit_MPa"]],
            ]
            for gait in curve.summary()["gaits"]
        ],
    )
    spread, _ = replay_range(curve.controls)
    cells = {}
    for case in spread["cases"]:
        foot, posture, _ = case["case"].values()
        gait = case["gait"]
        cell = gait and f"{gait['speed_m_s']:.1f} m/s, {'a run' if runs(gait) else 'no run'}"
        cells.setdefault((foot, posture), []).append(cell or "no gait found")
    table(["foot", "posture", "30% muscle", "50% muscle"], [[*k, *v] for k, v in cells.items()])
    ranked = ", ".join(f"{e['name']} {e['effect_m_s']:.1f} m/s" for e in spread["ranking"])
    seeds = [a.speed_m_s for a in curve.controls.attempts if a.limit_MPa == 100 and a.seed]
    print(
        f"The mean effect of each input on the speed is: {ranked}. At 100 MPa three seeds agreed "
        f"within {max(seeds) / min(seeds) - 1:.1%}. The whole search took "
        f"{(curve.controls.cpu_s + sum(c.cpu_s for _, c in curve.controls.cases)) / 60:.0f} "
        "core-minutes of an AMD EPYC."
    )
