import json
import runpy
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from bipeds import check_once, edited_animal, fastest, shipped_controls

from fossilfea.base.errors import InputError, SolveError
from fossilfea.base.records import evolve
from fossilfea.base.tables import read_table
from fossilfea.gait.animal.read import SHIPPED, changed, read_animal
from fossilfea.gait.answer import answer_across, gait_answer
from fossilfea.gait.curve import SHIPPED_CONTROLS, gait_curve
from fossilfea.gait.planning.controls import read_controls
from fossilfea.gait.report import page
from fossilfea.gait.tracking import feedback
from fossilfea.gait.tracking.body import body_of
from fossilfea.gait.tracking.replay import check
from fossilfea.studies.run import load_study, run_study
from fossilfea.studies.shipped import copy_example


@pytest.fixture
def controls():
    return shipped_controls()


@pytest.fixture(autouse=True)
def _replay_each_plan_once(monkeypatch):
    monkeypatch.setattr("fossilfea.gait.curve.check", check_once)


def only(controls, *attempts):
    return evolve(controls, attempts=attempts)


def test_the_example_copies_no_folder_that_an_installer_has_added(tmp_path, monkeypatch):
    shipped = shutil.copytree(SHIPPED, tmp_path / "shipped")
    (shipped / "__pycache__").mkdir(exist_ok=True)
    monkeypatch.setattr("fossilfea.gait.example.inputs.SHIPPED", shipped)
    folder = copy_example("gait", tmp_path / "example").parent
    assert {file.suffix for file in folder.iterdir()} == {".toml", ".json"}


def test_the_example_gives_a_rising_curve_of_checked_gaits_and_its_range(tmp_path, monkeypatch):
    for name in ("animate", "draw_curve", "draw_stresses"):  # the manual's page draws them
        monkeypatch.setattr(page, name, lambda path, *_: path.write_bytes(b""))
    summary = run_study(copy_example("gait", tmp_path), tmp_path / "out").summary
    gaits = summary["gaits"]
    assert [gait["stress_limit_MPa"] for gait in gaits] == [50, 75, 100, 150, 200, 400, 800]
    for lower, higher in pairwise(gaits):
        assert higher["speed_m_s"] >= lower["speed_m_s"]
        assert higher["carried_over"] == (higher["speed_m_s"] == lower["speed_m_s"])
    for gait in gaits:
        assert max(gait["peak_stress_MPa"].values()) <= gait["stress_limit_MPa"]
        assert gait["peak_ground_force_N"] < 1.5 * np.pi / (4 * gait["duty_factor"]) * 7206.7 * 9.81
        assert gait["step_halving_change_percent"] < 1
        assert gait["stride_drift_percent"] < 0.1
        assert gait["energy_imbalance_percent"] < 1
        assert gait["mean_ground_force_N"] == pytest.approx(7206.7 * 9.81, rel=1e-3)
        height = summary["animal"]["hip_height_m"]
        assert gait["froude"] == pytest.approx(gait["speed_m_s"] ** 2 / (9.81 * height))
    assert summary["walk"]["energy_imbalance_percent"] < 1
    assert gaits[-1]["duty_factor"] < 0.5 < summary["walk"]["duty_factor"]
    assert gaits[-1]["aerial_fraction"] > 0 == summary["walk"]["aerial_fraction"]
    assert [p["published"] for p in summary["published"]] == [7.7, 1.0]
    cases = summary["range"]["cases"]
    assert all(case["gait"]["plausible"] for case in cases if case["gait"])
    found = [case["gait"]["speed_m_s"] if case["gait"] else np.nan for case in cases]
    speeds = np.reshape(found, (2, 2, 2))
    # More muscle, or a shorter lever, can only help. If it does not, a search has stalled.
    assert (np.diff(np.nan_to_num(speeds), axis=2) > 0).all()
    assert (np.diff(np.nan_to_num(speeds), axis=0) < 0).all()
    effects = {each["name"]: each["effect_m_s"] for each in summary["range"]["ranking"]}
    for axis, name in enumerate(["foot", "posture", "muscle mass"]):
        assert effects[name] == pytest.approx(np.nanmean(np.abs(np.diff(speeds, axis=axis))))
    assert list(effects.values()) == sorted(effects.values(), reverse=True)
    assert not {"gait-rejected", "limit-not-searched"} & {w["code"] for w in summary["warnings"]}
    assert len(read_table(tmp_path / "out" / "gaits.csv")) == 7
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert report.index("of the 8 cases that span") < report.index("Best gaits found")


@pytest.mark.parametrize(("name", "speed"), [("human", "3.96 m/s"), ("ostrich", "4.39 m/s")])
def test_the_living_animals_gaits_pass_every_check(name, speed):
    curve = gait_curve(None, shipped_controls(name), stress_limits="100 MPa", speeds=speed)
    assert "gait-rejected" not in [warning.code for warning in curve.warnings]
    assert curve.walk.speed_m_s < curve.at_speed(speed).speed_m_s < curve.at("100 MPa").speed_m_s
    with pytest.raises(InputError, match="Choose one of the speeds"):
        curve.at_speed("2 m/s")


def test_the_human_runs_within_15_percent_of_the_measured_run():
    human = shipped_controls("human")
    gait = check_once(body_of(human.animal), human.steady(3.96).plan).gait
    assert gait.speed_m_s == pytest.approx(3.96, rel=0.01)
    assert gait.duty_factor == pytest.approx(0.35, rel=0.15)
    assert gait.peak_ground_force_weights == pytest.approx(2.77, rel=0.15)


def test_the_ostrich_runs_within_20_percent_of_an_emu():
    ostrich = shipped_controls("ostrich")
    gait = check_once(body_of(ostrich.animal), ostrich.steady(4.39).plan).gait
    assert gait.duty_factor == pytest.approx(0.40, rel=0.2)
    assert gait.peak_ground_force_weights == pytest.approx(2.24 - 0.004 * 78.64, rel=0.2)


def test_a_light_touch_is_no_stance_and_a_sliding_foot_is_rejected(controls, monkeypatch):
    gait = fastest(controls)
    motion = gait.motion
    dragging = evolve(motion, contact_force_N=motion.contact_force_N.clip([-np.inf, 4500]))
    assert evolve(gait, motion=dragging).duty_factor == pytest.approx(gait.duty_factor, abs=0.02)
    sliding = evolve(gait, motion=evolve(motion, velocity_m_s=np.add(motion.velocity_m_s, [10, 0])))
    assert sliding.slide_m == pytest.approx(10 * gait.duty_factor * gait.cycle_time_s, rel=0.03)
    found = controls.within(100)[0]
    checked = evolve(check_once(gait.body, found.plan), gait=sliding)
    monkeypatch.setattr("fossilfea.gait.curve.check", lambda *_: checked)
    with pytest.raises(SolveError, match="No gait was found"), pytest.warns(match="foot slides"):
        gait_curve(None, only(controls, found), stress_limits="100 MPa")


def test_a_gait_on_the_tips_of_the_toes_is_rejected(controls):
    gait = fastest(controls)
    toes = gait.motion.chain.index("right toes")

    def with_toes(loaded_deg, otherwise_deg):
        angles, loaded = gait.motion.angle_rad.copy(), gait.ground_force_N[:, 0, 1] > 0.5 * 70698
        angles[:, toes] = np.radians(np.where(loaded, loaded_deg, otherwise_deg))
        return evolve(gait, motion=evolve(gait.motion, angle_rad=angles))

    assert with_toes(-10, -90).tiptoe_deg == pytest.approx(10)
    assert "tips of its toes, 70° from flat" in with_toes(-70, 0).implausible
    assert fastest(shipped_controls("human")).tiptoe_deg == 0  # its foot is no chain of small bones


def test_flat_toes_are_those_whose_spheres_all_touch_whatever_the_standing_pose():
    for name in ("tyrannosaurus", "ostrich"):
        assert shipped_controls(name).animal.flat_toes_rad == pytest.approx(0, abs=1e-12)
    sloppy = changed(read_animal(), {"leg.toes.standing": "100 deg"})
    assert sloppy.flat_toes_rad == pytest.approx(0, abs=1e-12)
    tapered = changed(sloppy, {"leg.toes.contacts.2.radius": "20 mm"})
    angle = tapered.flat_toes_rad
    heel, tip = (
        (complex(*sphere.centre_m) * np.exp(1j * angle)).imag - sphere.radius_m
        for sphere in tapered.leg[-1].contacts
    )
    assert heel == pytest.approx(tip)
    assert -0.2 < angle < 0


def test_the_first_sentence_follows_the_figures():
    walk = {"speed_m_s": 3.0, "duty_factor": 0.6, "froude": 0.4, "plausible": True}
    run = walk | {"speed_m_s": 6.0, "duty_factor": 0.4}
    cases = [
        {"case": {"foot": n}, "gait": g} for n, g in zip("abc", (walk, run, None), strict=True)
    ]
    summary = {
        "animal": {"name": "Stan"},
        "gaits": [walk | {"stress_limit_MPa": 100}, run | {"stress_limit_MPa": 200}],
        "range": {"cases": cases, "ranking": [{"name": "foot", "effect_m_s": 3.0}]},
        "published": [{"stress_limit_MPa": 100}],
    }
    slow = gait_answer(summary, [100, 200])
    assert slow["sentence"].startswith("No run was found for Stan at a safety factor of two")
    assert "runs in 1 of the 3 cases" in slow["sentence"]
    assert (
        "3.0 to 6.0 m/s (1 with no gait), and foot matters most; this is like" in slow["sentence"]
    )
    summary["range"]["ranking"].append({"name": "muscle", "effect_m_s": None})
    assert "matters most" not in gait_answer(summary, [100, 200])["sentence"]
    tied = [{"name": name, "effect_m_s": e} for name, e in (("foot", 3), ("mass", 2.8), ("x", 1))]
    said = gait_answer(summary | {"range": {"cases": cases, "ranking": tied}}, [100])["sentence"]
    assert "foot and mass matter most" in said
    fast = gait_answer(summary | {"range": None}, [200])
    assert fast["sentence"].startswith("Stan runs within 200 MPa")
    assert "Sellers" not in fast["sentence"]
    assert answer_across({"a": slow, "b": fast}) is None
    assert answer_across({"a": fast, "b": fast})["sentence"].startswith(
        "Of the 2 models, 2 can run"
    )


def test_the_script_runs(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "gait.py"))
    assert "caudofemoralis longus, insertion" in capsys.readouterr().out


def test_stored_figures_are_not_believed(controls):
    fast = evolve(controls.within(800)[0], stress_MPa=1.0, speed_m_s=99.0)
    with pytest.raises(SolveError, match="No gait was found within 20 MPa"):
        gait_curve(None, only(controls, fast), stress_limits="20 MPa")


def test_a_plan_that_falls_is_left_out_and_the_walk_is_carried_over(controls):
    run = controls.within(800)[0]
    hurried = evolve(run, plan=evolve(run.plan, duration_s=run.plan.duration_s / 3))
    curve = gait_curve(
        None, only(controls, controls.walk, evolve(hurried, calmed=True)), stress_limits="5 900 MPa"
    )
    (gait,) = curve.summary()["gaits"]
    assert gait["carried_over"]
    assert gait["duty_factor"] > 0.5
    codes = {warning.code for warning in curve.warnings}
    assert "gait-calmed" in codes
    assert codes >= {"gait-rejected", "no-gait", "limit-not-searched", "limited-by-search"}
    with pytest.raises(InputError, match="the curve's limits: 900 MPa"):
        curve.at("5 MPa")


def test_without_feedback_the_run_is_refused(controls, monkeypatch):
    """So nothing but the muscles holds the animal up."""
    regulator = feedback.regulator
    monkeypatch.setattr(feedback, "regulator", lambda *given: 0 * regulator(*given))
    with pytest.raises(SolveError, match="it falls"):
        check(body_of(controls.animal), controls.within(800)[0].plan)


def test_controls_belong_to_one_animal(tmp_path):
    renamed = edited_animal(tmp_path, ('name = "Tyrannosaurus rex"', 'name = "Stan"'))
    assert read_controls(SHIPPED_CONTROLS, renamed).walk
    with pytest.raises(InputError, match=r"another animal.*Search again"):
        read_controls(SHIPPED_CONTROLS, edited_animal(tmp_path, ("cortex = 0.38", "cortex = 0.37")))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: stored.update(format_version=3), "upgrade"),
        (lambda stored: stored["animals"][0].pop("attempts"), "damaged"),
        (lambda stored: stored["animals"][0]["attempts"][0]["plan"]["pose_m_rad"].pop(), "damaged"),
        (
            lambda stored: stored["animals"][0]["attempts"][0]["plan"].update(duration_s=None),
            "damaged",
        ),
        (
            lambda stored: stored["animals"][0]["attempts"][0].update(speed_m_s="fast"),
            "plain number",
        ),
    ],
)
def test_damaged_controls_are_refused(tmp_path, damage, message):
    stored = json.loads(SHIPPED_CONTROLS.read_text("utf-8"))
    damage(stored)
    (tmp_path / "controls.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=message):
        read_controls(tmp_path / "controls.json", read_animal())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("stress_limits = [50, 100]", "needs a unit"),
        ('stress_limits = "-50 MPa"', "0.1 MPa or more"),
        ('animal = "animal.toml"', "needs its own controls"),
        ('controls = "animal.toml"', "not a file of gait controls"),
        ('controls = "a.json"\n[search]\nsave = "b.json"', "controls has no meaning"),
        ("[search]", "'save' is missing"),
    ],
)
def test_a_fault_in_the_study_is_found_before_any_work(tmp_path, keys, message):
    edited_animal(tmp_path)
    (tmp_path / "study.toml").write_text(f'kind = "gait"\n{keys}\n')
    with pytest.raises(InputError, match=message):
        load_study(tmp_path / "study.toml")
