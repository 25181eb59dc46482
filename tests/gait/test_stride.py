import runpy
from pathlib import Path

import numpy as np
import pytest
from bipeds import check_once
from scipy.spatial.transform import Rotation
from shapes import block

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.decks.write import write_deck
from fossilfea.gait.animal.read import changed
from fossilfea.gait.bone_loads import stride_loads
from fossilfea.gait.curve import gait_curve
from fossilfea.over_time.shaft import shaft_stress
from fossilfea.over_time.studies import output as over_time_output
from fossilfea.studies.solid import output as solid_output

JOINTS = {
    "upper_joint": "100 100 50 mm",
    "lower_joint": "100 100 1120 mm",
    "forward": "100 900 0 mm",
}


@pytest.fixture(autouse=True)
def _replay_each_plan_once(monkeypatch):
    monkeypatch.setattr("fossilfea.gait.curve.check", check_once)


@pytest.fixture
def gait():
    return gait_curve(stress_limits="100 MPa").at("100 MPa")


@pytest.fixture
def bar():
    return block((200, 200, 1170), (2, 2, 12))


@pytest.mark.slow
def test_a_straight_shaft_agrees_with_the_gaits_own_beam_through_the_stride():
    script = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "stride.py"))
    shaft, response = script["shaft"], script["response"]
    gait = script["gait"]
    straight = evolve(gait.body, animal=changed(gait.animal, {"leg.thigh.bow": "0 mm"}))
    beam = evolve(gait, body=straight).stress("femur", filtered=False)
    extremes = [
        np.interp(shaft.time_s, beam.time_s, s) for s in (beam.highest_MPa, beam.lowest_MPa)
    ]
    for ours in (shaft.solid_MPa, shaft.beam_MPa):
        assert ours[shaft.middle] == pytest.approx(np.transpose(extremes), abs=0.05 * beam.peak_MPa)
    assert shaft.rows()[shaft.middle]["worst_difference_percent"] < 5
    assert response.imbalance.percent.max() < 1e-6
    assert shaft.warnings == ()
    assert response.warnings == ()
    # The collars take none of the shaft out of the verdict.
    assert response.von_mises_MPa.max() > 0.95 * beam.peak_MPa


def test_landmarks_place_a_bone_that_lies_at_any_angle_and_scale_its_levers(gait, bar):
    turn, scale = Rotation.from_rotvec([0.4, -1.1, 2.0]), 1.2

    def moved(points_m):
        return scale * turn.apply(np.array(points_m)) + [3, -1, 2]

    mesh = ff.Mesh((moved(bar.points_m), "m"), {"tetra": bar.blocks[0].nodes})
    points = {k: (moved(np.array(v.split()[:3], float) / 1e3), "m") for k, v in JOINTS.items()}
    loads = stride_loads(gait, "femur", mesh, **points)
    assert [warning.code for warning in loads.warnings] == ["bone-differs-from-animal"]
    response = ff.Model(mesh, ff.COMPACT, loads=loads).solve_over_time()
    shaft = shaft_stress(response, 50, axis=turn.apply([0, 0, 1]).tolist())

    # The bar is straight, so its centroid is on the line between the joints.
    held, side = gait.section_load("femur").about("535 0 0 mm"), 0.2 * scale
    axial, bending = held.force_N[:, 0] / side**2, scale * held.moment_N_m[:, 2] / (side**3 / 6)
    exact = np.interp(shaft.time_s, held.time_s, axial - np.abs(bending)) / 1e6
    assert shaft.solid_MPa[0, :, 1] == pytest.approx(exact, abs=0.05 * np.abs(exact).max())
    assert response.imbalance.percent.max() < 1e-6
    assert [warning.code for warning in shaft.warnings] == ["no-marrow-cavity"]


def test_a_named_muscle_takes_the_region_that_it_is_given(gait, bar):
    scar, name = ff.Near("100 0 470 mm", "60 mm"), "caudofemoralis longus, insertion"
    loads = stride_loads(gait, "femur", bar, **JOINTS, where={name: scar})
    assert [load.name for load in loads if load.where is scar] == [name]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"where": {"caudofemoralis": ff.End("+z", "1 mm")}}, "No load on the femur is named"),
        ({"lower_joint": "100 100 157 mm"}, "Check the units"),
        ({"forward": "100 100 600 mm"}, "one line"),
        ({"upper_joint": "1100 100 50 mm", "lower_joint": "1100 100 1120 mm"}, "from the bone"),
    ],
)
def test_landmarks_and_names_that_cannot_be_right_are_refused(gait, bar, change, message):
    with pytest.raises(ff.InputError, match=message):
        stride_loads(gait, "femur", bar, **{**JOINTS, **change})


@pytest.mark.slow
def test_the_example_study_takes_the_real_femur(data, tmp_path, monkeypatch):
    monkeypatch.setattr(over_time_output, "_write_envelope", lambda *_: None)
    monkeypatch.setattr(solid_output, "draw_overview", lambda _, path, up: path.write_bytes(b""))
    monkeypatch.setattr(solid_output, "draw_field", lambda _, __, path: path.write_text("") or "")
    study = ff.copy_example("stride", tmp_path / "stride")
    text = study.read_text("utf-8")
    # The landmarks are model-labelled.
    for old, new in {
        "femur.stl": (data / "bones-tyrannosaurus" / "femur_left.obj").as_posix(),
        'units = "mm"': 'units = "m"',
        "35 mm": "70 mm",
        "0 0 1182.75": "165 -200 505",
        "0 0 112.75": "-45 110 -540",
        "0 200 650": "60 250 70",
        'axis = "-z"': "",
    }.items():
        text = text.replace(old, new)
    study.write_text(text, "utf-8")
    summary = ff.run_study(study, tmp_path / "out").summary
    (middle,) = (row for row in summary["shaft"]["sections"] if row["position_percent"] == 50)
    # The shaft is bowed, and a curved beam is more stressed on its hollow side than a straight one.
    assert middle["solid_compression_MPa"] > middle["beam_compression_MPa"]
    assert middle["solid_tension_MPa"] < middle["beam_tension_MPa"]
    assert summary["stride"]["scale"] == pytest.approx(np.linalg.norm([210, 310, 1045]) / 1070)
    assert "no-marrow-cavity" in [warning["code"] for warning in summary["warnings"]]
    assert "Solid against beam" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_stride_takes_no_support_or_load_from_a_deck(bar, tmp_path):
    held = ff.Fixed(ff.End("-z", "1 mm"))
    model = ff.Model(bar, ff.COMPACT, held, ff.Force(ff.End("+z", "1 mm"), "1 0 0 N"))
    write_deck(model, tmp_path / "bar.nas")
    joints = "".join(f'{key} = "{point}"\n' for key, point in JOINTS.items())
    (study := tmp_path / "study.toml").write_text(
        'kind = "load-history"\n[geometry]\nsource = "bar.nas"\nunits = "mm N"\n'
        f'[stride]\nbone = "femur"\nstress_limit = "100 MPa"\n{joints}',
        "utf-8",
    )
    with pytest.raises(ff.InputError, match="Give its mesh alone"):
        ff.run_study(study, tmp_path / "out")
