"""The verdict on a tissue comes from joints that are made of it."""

import math

import numpy as np
import pytest

from fossilfea.chains import Cosines
from fossilfea.materials.soft_tissue import as_tissue
from fossilfea.tail_whip import SoftTissue, Tail, TailWhip, analyse_whip, survival
from fossilfea.tail_whip.measures import stresses_MPa
from fossilfea.tail_whip.swing import run_motion, swing_once

pytestmark = pytest.mark.filterwarnings("ignore::fossilfea.FossilFEAWarning")

ALONE = {"effects": False, "sensitivity": False, "survival": False}
TAPERED = Tail("0.2 0.2 0.2 0.2 m", "2.3 1.6 1 0.6 kg", "60 50 40 30 mm", limit="3 deg")


def tapered(**options):
    drive = Cosines([("1 deg", "5 Hz", "0.2 s")])
    given = {"stiffness": "500 N*m/rad", "damping": "5 N*m*s/rad", "duration": "0.6 s"} | options
    return TailWhip(TAPERED, drive=drive, driven_joints=1, **given)


def test_stress_and_the_fastest_swing_match_a_rigid_rod():
    """Two 1 m vertebrae of 30 kg, so firmly jointed that they turn as one rod."""
    tail = Tail("1 1 m", "30 kg", "0.1 m", inertia="2.5 kg*m^2", limit="30 deg")
    drive = Cosines([("0.1 rad", "1 Hz", "1 s")])
    firm = {"stiffness": "1e9 N*m/rad", "damping": "1e7 N*m*s/rad", "interval": "1 ms"}
    whip = TailWhip(tail, drive=drive, driven_joints=1, air=None, duration="1.2 s", **firm)
    area, stretched_half = 0.5 * math.pi * 0.1**2, 0.75 * math.pi * 0.1**3 / 8
    moment = 60 * 2**2 / 3 * 0.1 * (2 * math.pi) ** 2
    rigid = {"youngs_modulus": "1e5 GPa", "toe_strain": "0 %"}
    weak = SoftTissue("weak", (moment / stretched_half / 2, "Pa"), **rigid)
    strong = SoftTissue("strong", "240 MPa", **rigid)
    result = analyse_whip(whip, tissues=[weak, strong], effects=False)
    swing = result.swing
    assert swing.peak_speed_m_s == pytest.approx(1.5 * 0.1 * 2 * math.pi, rel=1e-3)
    pull_MPa = 60 * (0.2 * math.pi) ** 2 / area / 1e6
    assert swing.jointed_by(weak).tension_stress_MPa[0] == pytest.approx(pull_MPa, rel=1e-3)
    assert swing.safety_factor(weak)[0] == pytest.approx(0.5, rel=2e-3)
    assert swing.first_failure(weak).joint == 1
    assert swing.first_failure(strong) is None
    # Bending is proportional to amplitude, so the tissue bears half of this swing.
    assert 0.5 / 1.021 < result.survival["weak"].swing.peak_speed_m_s / swing.peak_speed_m_s < 0.501
    assert result.survival["strong"].failing_amplitude_deg is None
    assert [">" in line for line in result.table().splitlines()[-2:]] == [False, True]
    assert result.survival["strong"].swing.whip.amplitude_rad == pytest.approx(math.pi / 6)
    # A ring of a quarter of the section has 7/16 of a solid one's modulus, and one of half, 3/4.
    span = result.summary()["tissues"]["weak"]["survival"]["speed_range_m_s"]
    assert np.divide(span, swing.peak_speed_m_s) == pytest.approx([7 / 24, 2 / 3], rel=0.021)
    assert "weak tears, and strong holds" in result.summary()["answer"]["sentence"]


def test_a_swing_that_diverges_at_the_range_s_long_step_is_no_tear(monkeypatch):
    tissue = SoftTissue("cord", "5 MPa", youngs_modulus="300 MPa", toe_strain="1 %")
    found, real = survival.search_survival(whip := tapered(), tissue), survival.attempt
    monkeypatch.setattr(survival, "other_tissue_joints", lambda w, t: [("", "", w.jointed_by(t))])
    monkeypatch.setattr(survival, "attempt", lambda w: real(w) if w.halvings else None)
    (same,) = survival.search_alternatives(whip, tissue, found)
    assert same.fastest_speed_m_s == pytest.approx(found.swing.peak_speed_m_s, rel=0.02)


@pytest.mark.parametrize("toe", [0, 0.0005, 0.5])
def test_stress_is_that_of_the_outer_fibre_s_strain(toe):
    tissue = SoftTissue("cord", "50 MPa", youngs_modulus="300 MPa", toe_strain=(toe, "m/m"))
    whip = tapered(tissue_damping="1e-9 s", tissue_length=0.5, step="0.1 ms").jointed_by(tissue)
    motion = run_motion(whip)
    tension, stress = stresses_MPa(whip, motion)
    strain = np.abs(motion.joint_angle_rad[:, 1:]).max(0) * TAPERED.radius_m[1:] / 0.1
    expected = 300 * np.where(strain < toe, strain**2 / (2 * toe or 1), strain - toe / 2)
    assert (stress - tension).max(0)[1:] == pytest.approx(expected, rel=1e-3)


def test_the_paper_s_springs_and_stops_set_the_speed_and_not_the_verdict():
    first, second = (
        analyse_whip(whip, tissues="tendon", **ALONE).summary()
        for whip in (tapered(), tapered(stiffness="50 N*m/rad", stop_ratio=3))
    )
    assert first["tissues"] == second["tissues"]
    assert first["peak_speed_m_s"] != pytest.approx(second["peak_speed_m_s"], rel=0.05)


def test_a_tear_that_comes_after_the_duration_is_not_missed():
    whip = TailWhip(amplitude="0.6 deg", duration="0.8 s").jointed_by(as_tissue("tendon"))
    assert swing_once(whip).first_failure("tendon").time_s > 0.8
