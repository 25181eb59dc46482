"""Models and motions as people have them, and what is refused."""

import importlib.util
import sys

import numpy as np
import pytest
from opensim_models import external_loads, in_process, jaw, leg, osim, saved, swing, table  # noqa: F401
from scipy.interpolate import make_interp_spline

import fossilfea as ff
from fossilfea.base.files.reading import recording_reads
from fossilfea.base.runtime.worker_process import run_in_worker
from fossilfea.musculoskeletal import PointLoad, solve_motion, solve_posture
from fossilfea.musculoskeletal.filtering import needed_cutoff_Hz, smoothed

TIME = np.linspace(0, 1, 11)
GAPE = 0.2 * np.sin(3 * TIME)
BITE = PointLoad("mandible", "tooth", force="0 -500 0 N")


@pytest.fixture
def model(tmp_path):
    return saved(jaw(), tmp_path / "jaw.osim")


def pull(model, motion, **options):
    return solve_motion(model, motion, loads=BITE, **options).muscle_forces_N["adductor"]


@pytest.mark.parametrize(
    ("columns", "header", "options"),
    [
        ({"hinge_angle": np.degrees(GAPE)}, "inDegrees=yes", {}),
        ({"hinge_angle": np.degrees(GAPE)}, "Angles are in degrees.", {}),
        ({"hinge_angle": np.degrees(GAPE)}, "", {}),
        ({"/jointset/hinge/hinge_angle/value": GAPE, "other": 1.0}, "inDegrees=no", {}),
        ({"hinge_angle": GAPE, "hinge_angle_u": 0.0}, "", {}),
        ({"hinge_angle": GAPE}, "inDegrees=yes", {"angles": "radians"}),
    ],
)
def test_each_form_of_a_motion_gives_the_same(model, tmp_path, columns, header, options):
    plain = pull(model, table(tmp_path / "a.mot", {"time": TIME, "hinge_angle": GAPE}))
    other = table(tmp_path / "b.mot", {"time": TIME, **columns}, header)
    assert pull(model, other, **options) == pytest.approx(plain)


@pytest.mark.parametrize(
    ("columns", "header", "options", "cause"),
    [
        ({"hinge": GAPE}, "inDegrees=no", {}, "no column 'hinge_angle'.*Did you mean 'hinge'"),
        ({"hinge_angle": np.degrees(GAPE)}, "inDegrees=no", {}, 'set angles = "degrees"'),
        ({"hinge_angle": GAPE}, "inDegrees=yes", {}, "look like radians"),
        ({"hinge_angle": GAPE}, "", {}, "does not give the unit"),
        ({"hinge_angle": GAPE}, "nRows=20", {}, "header promises 20"),
        ({"hinge_angle": GAPE}, "inDegrees=no", {"time": "0.5 2 s"}, "runs from 0 to 1 s"),
        ({"hinge_angle": GAPE}, "inDegrees=no", {"cutoff": "6 Hz"}, "needs over 12 rows"),
    ],
)
def test_a_wrong_motion_is_refused(model, tmp_path, columns, header, options, cause):
    with pytest.raises(ff.InputError, match=cause):
        pull(model, table(tmp_path / "a.mot", {"time": TIME, **columns}, header), **options)


@pytest.mark.parametrize(
    ("posture", "load", "cause"),
    [
        ({}, {"force": "0 -800 0 N"}, "cannot hold this posture. hinge_angle needs .* too weak"),
        ({}, {"force": "0 100 0 N"}, "none pulls that way"),
        ({"gape": "5 deg"}, {}, "no coordinate 'gape'"),
        ({"hinge_angle": "5 mm"}, {}, "hinge_angle"),
        ({}, {"body": "maxilla"}, "no body 'maxilla'"),
        ({}, {"at": "toth"}, "Did you mean 'tooth'"),
        ({}, {"force": None, "body_weights": 2}, "whole animal's body_mass"),
    ],
)
def test_a_wrong_posture_is_refused(model, posture, load, cause):
    load = PointLoad(**{"body": "mandible", "at": "tooth", "force": "0 -100 0 N", **load})
    with pytest.raises(ff.InputError, match=cause):
        solve_posture(model, posture, load)


def test_a_joint_with_no_muscle_is_refused(tmp_path):
    model = jaw()
    model.updForceSet().remove(0)
    mechanics = solve_posture(saved(model, tmp_path / "jaw.osim"), {}, BITE)
    with pytest.raises(ff.InputError, match="No muscle crosses it"):
        mechanics.free_body("mandible")
    with pytest.raises(ff.InputError, match="no body 'mandibel'"):
        mechanics.free_body("mandibel")


def test_body_weights_are_of_the_given_mass(model):
    load = PointLoad("mandible", "tooth", body_weights=2, direction="-y")
    mechanics = solve_posture(model, {}, load, body_mass="10 kg")
    joint = mechanics.summary()["joints"]["hinge"]
    assert joint["peak_force_body_weights"] == pytest.approx(6, 1e-4)


def test_wrong_external_loads_are_refused(model, tmp_path):
    motion = table(tmp_path / "a.mot", {"time": TIME, "hinge_angle": GAPE})
    path = tmp_path / "push.xml"
    for body, point, cause in (("foot", 0.2, "no body 'foot'"), ("mandible", 200, "in metres")):
        with pytest.raises(ff.InputError, match=cause):
            solve_motion(model, motion, external_loads(path, body, TIME, (0, -9, 0), (point, 0, 0)))
    table(path.with_suffix(".mot"), {"time": TIME, "fx": 0, "fy": 1, "fz": 0})
    with pytest.raises(ff.InputError, match="no column 'px', for the point of 'push'"):
        solve_motion(model, motion, path)
    with pytest.raises(ff.InputError, match="not an OpenSim model"):
        solve_motion(path, motion)


def test_every_file_is_noted_and_any_name_and_encoding_will_do(model, tmp_path):
    text = model.read_text("utf-8")
    forces = text[text.index("<ForceSet") : text.index("</ForceSet>") + len("</ForceSet>")]
    (folder := tmp_path / "mâchoire").mkdir()
    document = f'<?xml version="1.0"?><OpenSimDocument Version="40600">{forces}</OpenSimDocument>'
    (folder / "muscles.xml").write_text(document, "utf-8")
    text = text.replace(forces, '<ForceSet name="forceset" file="muscles.xml"/>')
    (folder / "modèle.osim").write_text(text, "utf-16", newline="\r\n")
    motion = table(folder / "a.mot", {"time": TIME, "hinge_angle": 0.0})
    push = external_loads(folder / "push.xml", "mandible", TIME, (0, -500, 0), (0.2, 0, 0))
    with recording_reads() as read:
        mechanics = solve_motion(folder / "modèle.osim", motion, push)
    assert mechanics.muscle_forces_N["adductor"] == pytest.approx(2000, 1e-4)
    assert read == set(folder.iterdir())
    assert len(read) == 5


def test_a_locked_coordinate_holds_for_nothing(tmp_path):
    model = leg(False)
    model.finalizeConnections()
    model.updCoordinateSet().get("hip_1").setDefaultLocked(True)
    path = saved(model, tmp_path / "leg.osim")
    mechanics = solve_motion(path, swing(tmp_path / "swing.mot", 13))
    assert [warning.code for warning in mechanics.warnings] == ["locked-coordinate"]
    held = solve_posture(path, {"hip_1": "20 deg", "knee_angle": "-40 deg"})
    assert held.recording.bodies["thigh"].rotation[0, 0, 0] == pytest.approx(np.cos(np.radians(20)))


def test_without_opensim_the_error_says_what_to_install(model, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ff.InputError, match="pip install opensim"):
        solve_posture(model, {}, BITE)


def test_an_old_or_broken_opensim_is_named(model, monkeypatch):
    monkeypatch.setattr(osim, "GetVersion", lambda: "4.4.1-2023-07-14")
    with pytest.raises(ff.InputError, match=r"OpenSim 4\.4\.1.*pip install opensim"):
        solve_posture(model, {}, BITE)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: True)
    monkeypatch.setitem(sys.modules, "opensim", None)
    with pytest.raises(ff.InputError, match=r"does not load.*pip install opensim"):
        solve_posture(model, {}, BITE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,adductor\n0,-2000\n", "cannot push"),
        ("masseter,adductor\n0,2000\n", "no column 'time'"),
        ("time,adductor\n0,2000\n1,2000\n", "takes one row"),
        ("time,adductor\n0,1900\n", "cannot hold this posture"),
    ],
)
def test_wrong_muscle_forces_are_refused(model, tmp_path, text, cause):
    (path := tmp_path / "forces.csv").write_text(text, "utf-8")
    with pytest.raises(ff.InputError, match=cause):
        solve_posture(model, {}, BITE, muscle_forces=path)


def test_a_motion_beyond_the_muscles_is_not_given_in_silence(model, tmp_path):
    motion = table(tmp_path / "a.mot", {"time": TIME, "hinge_angle": GAPE})
    mechanics = solve_motion(model, motion, loads=BITE, muscle_strength=0.3)
    assert [warning.code for warning in mechanics.warnings] == ["muscles-fall-short"]
    with pytest.raises(ff.InputError, match="cannot make this motion"):
        mechanics.free_body("mandible")


def test_a_noisy_motion_is_filtered_unasked(model, tmp_path):
    time = np.linspace(0, 1, 41)
    gape = 0.2 * np.sin(3 * time) + np.random.default_rng(0).normal(0, 0.002, len(time))
    motion = table(tmp_path / "a.mot", {"time": time, "hinge_angle": gape})
    mechanics = solve_motion(model, motion, loads=BITE, time="0.4 0.5 s")
    turning = mechanics.recording.bodies["mandible"].angular_acceleration_rad_s2
    exact = 0.2 * 3**2 * np.sin(3 * mechanics.time_s)  # the noise alone would give 14 times this
    assert np.linalg.norm(turning, axis=1) == pytest.approx(exact, rel=0.2)
    assert not mechanics.warnings


@pytest.mark.parametrize(
    ("rows", "stride_Hz", "noise"), [(121, 1, 3e-3), (1001, 4, 1e-2), (401, 1, 0)]
)
def test_the_chosen_filter_keeps_a_strides_harmonics(rows, stride_Hz, noise):
    time, sizes = np.linspace(0, 2, rows), np.array([0.5, 0.25, 0.08, 0.02])
    rates = 2 * np.pi * stride_Hz * np.arange(1, 5)
    waves = np.sin(time[:, None] * rates + np.arange(4))
    angle = waves @ sizes[:, None] + np.random.default_rng(0).normal(0, noise, (rows, 1))
    if cutoff_Hz := needed_cutoff_Hz(time, angle):
        angle = smoothed(time, angle, cutoff_Hz)
    assert (cutoff_Hz is None) == (noise == 0)
    found, exact = make_interp_spline(time, angle[:, 0], k=5)(time, 2), -waves @ (sizes * rates**2)
    middle = slice(rows // 5, -rows // 5)
    assert np.std((found - exact)[middle]) < 0.1 * np.std(exact)


def test_a_worker_can_load_casadi_though_the_caller_has_imported_opensim():
    assert run_in_worker(eval, "float(__import__('casadi').sqrt(4))", timeout_s=60) == 2
