"""Ligaments and muscles between bodies, and the verdict beside joints."""

import numpy as np
import pytest
from jointed import BONE, FOOT, SUTURE, TOP, halved, joint, placed, stack
from shapes import block

import fossilfea as ff

HINGE, UPPER, LOWER = joint("hinge", axis="x", at="5 5 20 mm"), ff.Body("upper"), ff.Body("lower")


def side(y, z, body):
    return ff.Box(f"-1 {y - 0.1} {z - 5} mm", f"11 {y + 0.1} {z + 5} mm") & body


def ligament(name, y, **keys):
    return ff.Ligament(name, side(y, 5, LOWER), side(y, 35, UPPER), "500 N/mm", **keys)


def lever(loads, ligaments=(), supports=()):
    bodies = stack(0, (1, 1, 2), (2, 2, 2))
    parts = {"joints": HINGE, "ligaments": ligaments, "deflection": "small"}
    return ff.Model(bodies, BONE, [ff.Fixed(FOOT), *supports], loads, **parts).solve().case()


def test_a_ligament_pulls_as_statics_says_and_never_pushes():
    case = lever(ff.Force(TOP, "10 N", "+y"), [ligament("front", 0), ligament("back", 10)])
    tensions = [each.figures["tension_N"] for each in case.ligaments.values()]
    assert tensions == pytest.approx([10 * 20 / 5, 0], rel=1e-4)
    assert case.joints["j"].force_N == pytest.approx([0, -10, 40], abs=1e-3)
    assert case.reaction_N == pytest.approx([0, -10, 0], abs=1e-3)


@pytest.mark.slow
def test_slack_is_taken_up_before_a_ligament_pulls():
    push = ff.Force(TOP, "10 N", "+y")
    taut, slack = (lever(push, ligament("l", 0, slack_length=f"{n} mm")) for n in (30, 30.1))
    tips = [
        case.displacement_mm[case.mesh.points_mm[:, 2] > 39.9, 1].mean() for case in (taut, slack)
    ]
    assert tips[1] - tips[0] == pytest.approx(0.1 * 20 / 5, rel=1e-4)
    assert slack.ligaments["l"].figures["tension_N"] == pytest.approx(40, rel=1e-4)


def test_a_ligament_that_is_pushed_holds_nothing():
    with pytest.raises(ff.SolveError, match=r"'upper'.*is not held"):
        lever(ff.Force(TOP, "10 N", "-y"), ligament("front", 0))


@pytest.mark.parametrize("wrapping", ["uniform", "tangential-normal"])
def test_the_ends_of_a_muscle_cancel(wrapping):
    origin = ff.Near("0 3 8 mm", "5 mm") & LOWER
    muscle = ff.MuscleBetween(origin, side(0, 35, UPPER), "100 N", wrapping=wrapping, name="m")
    case = lever(muscle, supports=[ff.Pin("5 10 38 mm", "y", name="bite")])
    forces, points = case.conditions.forces_N, case.mesh.points_m
    assert forces.sum(0) == pytest.approx([0, 0, 0], abs=1e-9)
    assert np.cross(points, forces).sum(0) == pytest.approx([0, 0, 0], abs=1e-9)
    at, pull = case.conditions.loads["m"].on_insertion
    assert 97 < np.linalg.norm(pull) < 100 and pull[2] < -90
    moment = np.cross(at - [0.005, 0.005, 0.02], pull)[0]
    assert case.reactions["bite"].force_N[1] == pytest.approx(moment / 0.018, rel=0.005)


STRONG = ff.Material(
    "bone", "20 GPa", 0.0, strength=ff.Strength(tension="100 MPa", compression="100 MPa")
)


def rated(bodies, joints, load, **more):
    model = ff.Model(
        bodies, STRONG, ff.Fixed(FOOT), load, joints=joints, deflection="small", **more
    )
    return model.solve().summary()["cases"][0]


@pytest.mark.parametrize("kind", ["bonded", "layer"])
def test_a_joint_makes_no_hot_spot_of_its_own(kind):
    case = rated(stack(0, (1, 1, 2), (2, 2, 2)), joint(kind), ff.Force(TOP, "100 N", "+z"))
    factors = [body["safety_factor"] for body in case["bodies"].values()]
    assert [case["failure"]["load_factor"], *factors] == pytest.approx([100] * 3, rel=0.01)


def test_each_body_has_its_own_verdict_which_peaks_at_the_joint():
    """By M c / I, with the upper bar's greatest moment where the layer holds it."""
    mesh = halved(block((4, 4, 80), (1, 1, 8)), 40)
    case = rated(mesh, joint("layer"), ff.Force(TOP, "1 N", "+x"))
    factors = {name: body["safety_factor"] for name, body in case["bodies"].items()}
    assert factors == pytest.approx({"lower": 100 / 7.5, "upper": 100 / 3.75}, rel=0.04)
    assert case["bodies"]["upper"]["at_mm"][2] == pytest.approx(40, abs=2)
    parts = [*case["bodies"].values(), *case["joints"].values()]
    assert sum(p["strain_energy_J"] for p in parts) == pytest.approx(case["strain_energy_J"])


def test_a_layer_that_is_weaker_than_the_bone_decides():
    weak = ff.Material("glue", "10 MPa", 0.0, strength=ff.Strength(tension="2 MPa"))
    bodies = stack(0, (1, 1, 1), (1, 1, 1))
    case = rated(bodies, joint("layer", material=weak), ff.Force(TOP, "100 N", "+z"))
    assert (case["failure"]["material"], case["failure"]["mode"]) == ("glue", "tension")
    assert [case["failure"]["joint"]] == list(case["joints"])
    assert case["safety_factor"] == pytest.approx({"bone": 100, "glue": 2}, rel=1e-3)


def test_a_layer_is_a_region_of_its_own_and_counts_once_towards_the_whole():
    weak = ff.Material("glue", "10 MPa", 0.0, strength=ff.Strength(tension="2 MPa"))
    for tissue, factor in ((weak, 2), (STRONG, 100)):
        layer = joint("layer", material=tissue, name="seam")
        case = rated(stack(0, (1, 1, 1), (1, 1, 1)), layer, ff.Force(TOP, "100 N", "+z"))
        pulled = [check for check in case["verdict"]["checks"] if check["mode"] == "tension"]
        rows = {(c["region"], c["material"]): c["clear"]["safety_factor"] for c in pulled}
        assert len(rows) == len(pulled)
        for region in ("whole specimen", "joint: seam"):
            assert rows[region, tissue.name] == pytest.approx(factor, rel=0.01)


@pytest.mark.slow
def test_the_verdict_beside_a_ligament_and_a_hinge_is_that_of_their_forces_as_loads():
    bodies = {
        "lower": placed((0, 0, 0), cells=(2, 2, 4)),
        "upper": placed((0, 0, 20), cells=(3, 3, 6)),
    }
    ends = ff.Near("5 0 10 mm", "2 mm") & LOWER, ff.Near("5 0 32 mm", "2 mm") & UPPER
    push, hinge = ff.Force(TOP, "10 N", "+y"), joint("ball", at="5 5 20 mm", radius="4 mm")
    pins = [ff.Pin("0 5 38 mm", "x", radius="4 mm"), ff.Pin("5 10 38 mm", "x", radius="4 mm")]
    band = ff.Ligament("l", *ends, "5000 N/mm")
    bone = ff.Material("bone", "20 GPa", 0.3, strength=ff.COMPACT.strength)
    model = ff.Model(bodies, bone, [ff.Fixed(FOOT), *pins], push, joints=hinge, ligaments=band)
    case = model.solve(deflection="small").case()
    pull = ff.Force(ff.Near("5 0 32 mm", "2 mm"), (-case.ligaments["l"].force_N, "N"))
    held = [ff.Pin("5 5 20 mm", radius="4 mm"), *pins, ff.Pin("5 0 39 mm", "y", radius="4 mm")]
    alone = ff.Model(bodies["upper"], bone, held, [push, pull], deflection="small").solve().case()
    found = case.verdict(length="0.5 mm").weakest(region="body: upper").judged.safety_factor
    assert found == pytest.approx(alone.verdict(length="0.5 mm").failure.load_factor, rel=0.03)


def test_a_cut_is_still_known_once_one_side_is_finer():
    from fossilfea.geometry.bodies import parted
    from fossilfea.meshing.subdivision import subdivided

    mesh = parted(halved(block((10, 10, 40), (1, 1, 2)), 20), [("upper", "lower")])
    mesh = subdivided(mesh, np.where(mesh.labels["upper"], 0.1, 1))
    press = ff.Pressure(ff.Everywhere(), "1 MPa")
    system = ff.Model(
        mesh, BONE, ff.Fixed(FOOT), press, joints=joint("layer", material=SUTURE)
    ).system
    assert system.case.loads["load 1"].patch.area_m2 == pytest.approx(1800e-6)


@pytest.mark.slow
def test_a_soft_joint_costs_the_multigrid_few_iterations(monkeypatch):
    monkeypatch.setattr("fossilfea.linalg.solver._SMALL_DOFS", 0)
    bodies = stack(0, (8, 8, 8), (7, 7, 7), length=10)
    soft = joint("layer", material=ff.Material("soft", "1 MPa", 0.3))
    model = ff.Model(bodies, BONE, ff.Fixed(FOOT), ff.Force(TOP, "0.3 -0.2 1 N"), joints=soft)
    assert model.solve(deflection="small").case().convergence.iterations < 25


def test_a_ligament_that_would_tear_is_named():
    with pytest.warns(ff.FossilFEAWarning, match="ligament 'front' stretches by 2[0-9]%"):
        lever(
            ff.Force(TOP, "10 N", "+y"),
            ff.Ligament("front", side(0, 15, LOWER), side(0, 25, UPPER), "18 N/mm"),
        )
