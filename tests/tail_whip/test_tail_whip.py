import json
import math

import numpy as np
import pytest

from fossilfea.base.errors import FossilFEAWarning, InputError, SolveError
from fossilfea.base.tables import write_table
from fossilfea.chains.model.drives import Cosines
from fossilfea.materials.soft_tissue import SoftTissue
from fossilfea.tail_whip.analysis import analyse_whip
from fossilfea.tail_whip.model import TailWhip
from fossilfea.tail_whip.swing import swing_all
from fossilfea.tail_whip.tail import Tail, apatosaurine_tail, read_tail

ALONE = {"tissues": ["keratin"], "effects": False, "sensitivity": False, "survival": False}


def codes(result):
    return {warning.code for warning in result.warnings}


@pytest.fixture(scope="module")
def calibrated():
    return analyse_whip(sensitivity=False, survival=False)


@pytest.fixture(scope="module")
def literal():
    return analyse_whip(TailWhip(drive="literal", duration="0.8 s", step="0.05 ms"), **ALONE)


def test_the_surrogate_meets_the_published_totals():
    tail = apatosaurine_tail()
    assert len(tail) == 82
    assert (tail.length_m.sum(), tail.mass_kg.sum()) == pytest.approx((12.44, 1446.16))
    centres = np.cumsum(tail.length_m) - tail.length_m / 2
    assert centres[4] < tail.centre_of_mass_m < centres[5]
    assert tail.mass_kg[-1] == pytest.approx(0.0542)
    assert tail.radius_m[-1] == pytest.approx(0.017, abs=1e-4)
    limits = np.degrees(tail.limit_rad)
    assert limits[[0, 42, 81]] == pytest.approx([5.63, 9, 9])
    assert limits[41] < 9 and (np.diff(limits) >= 0).all()
    assert "not a measurement" in tail.source


def test_the_papers_arithmetic_is_reproduced(calibrated):
    supersonic = calibrated.supersonic
    assert supersonic.force_N == pytest.approx(156_638)
    tendon, leather = supersonic.tissues["tendon"], supersonic.tissues["leather"]
    assert (round(tendon.radius_mm), round(leather.radius_mm)) == (33, 35)
    rings = np.pi * (np.square(tendon.annulus_outer_radius_mm) - np.square([5, 10, 16.957]))
    assert rings * 45 == pytest.approx(156_638, rel=1e-5)
    assert calibrated.blows[0].force_N == pytest.approx(0.5 * 0.0542 * 30**2 / 0.01)
    assert calibrated.blows[0].pressure_MPa == pytest.approx(2439 / (60 * 33.914), rel=1e-4)


def test_added_tissue_must_carry_itself_as_repeated_thickening_shows(calibrated):
    for tissue in calibrated.tissues:
        area = 0.0
        for _ in range(250):
            area = (
                (0.0542 + tissue.density_kg_m3 * area * 0.06) * 340**2 / 0.04 / tissue.strength_Pa
            )
        radius = calibrated.supersonic.tissues[tissue.name].radius_with_own_mass_mm
        if tissue.name == "keratin":
            assert radius == pytest.approx(1e3 * math.sqrt(area / math.pi), rel=1e-6)
        else:
            assert radius is None and area > 1e6


def test_no_popper_survives_the_speed_of_sound(calibrated):
    pieces, braid, flail = calibrated.supersonic.poppers
    arm = (22 * 0.165 + 15 * 0.495 + 9 * 0.825) / 46
    assert pieces.force_N == pytest.approx(0.046 * 340**2 / arm)
    assert braid.safety_factor["keratin"] == pytest.approx(240e6 / (2 * 1283 * 340**2))
    assert max(max(p.safety_factor.values()) for p in (pieces, braid, flail)) < 1


def test_the_calibrated_run_meets_the_papers_speed_and_says_that_it_is_a_fit(calibrated):
    swing = calibrated.swing
    assert swing.peak_speed_m_s == pytest.approx(32.7, rel=0.05)
    assert 1 < swing.centre_of_mass_speed_m_s < 2
    assert swing.settled and swing.step_halving_change_percent < 1
    assert "a fit" in swing.whip.drive_source
    assert codes(calibrated) == {"joints-past-limit"}
    turned = np.abs(calibrated.motion.joint_angle_rad).max(axis=0) - swing.whip.tail.limit_rad
    assert swing.past_limit_deg == pytest.approx(np.degrees(np.maximum(turned, 0)))


def test_an_independent_surrogate_gives_nearly_the_same_speed(data):
    (swing,) = swing_all([TailWhip(read_tail(data / "tail-surrogate" / "tail82.csv"))])
    assert swing.peak_speed_m_s == pytest.approx(32.7, rel=0.05)


def test_the_sacrum_and_the_drag_slow_the_tail_as_the_paper_says(calibrated):
    effects = {effect.changed: effect.swing for effect in calibrated.effects}
    speed = calibrated.swing.peak_speed_m_s
    assert effects["sacrum"].peak_speed_m_s > effects["drag"].peak_speed_m_s > speed
    assert effects["popper"].popper_speed_m_s > effects["popper"].peak_speed_m_s
    assert effects["popper"].tension_N[81] > calibrated.swing.tension_N[81]


def test_a_result_gives_its_summary_as_plain_values(literal):
    summary = json.loads(json.dumps(literal.summary()))
    assert summary["peak_speed_m_s"] == literal.swing.speed_m_s.max()
    assert summary["drive"]["name"] == "literal"
    assert list(summary["tissues"]) == [tissue.name for tissue in literal.tissues]


def test_the_literal_drive_is_labelled_and_its_loads_are_doubted(literal):
    assert literal.swing.whip.drive.at(np.array([0.25, 0.5, 0.75, 2]))[0] == pytest.approx(
        np.radians([5.63, -5.63, 5.63, 5.63])
    )
    assert "as the text" in literal.swing.whip.drive_source
    assert "drive-jumps" in codes(literal)


@pytest.mark.parametrize("step_ms", [20, 5, 2, 1, 0.5])
@pytest.mark.parametrize("halvings", [0, 2, 8])
def test_a_violent_drive_at_a_coarse_step_is_right_or_says_so(literal, step_ms, halvings):
    whip = TailWhip(drive="literal", duration="0.8 s", step=(step_ms, "ms"), halvings=halvings)
    try:
        result = analyse_whip(whip, **ALONE)
    except SolveError as error:
        assert "diverged" in str(error) and halvings < 8
        return
    if "step-not-settled" in codes(result):
        assert not result.swing.settled and halvings < 8
    else:
        assert result.swing.peak_speed_m_s == pytest.approx(literal.swing.peak_speed_m_s, rel=0.01)


def test_steps_that_all_fall_where_the_drive_rests_do_not_pass_for_a_still_tail():
    assert "step-not-settled" in codes(analyse_whip(TailWhip(step="1 s", halvings=2), **ALONE))


def test_a_peak_speed_between_recorded_instants_is_not_lost_in_silence():
    whip = TailWhip(drive="literal", duration="0.8 s", interval="40 ms")
    assert "peak-between-samples" in codes(analyse_whip(whip, **ALONE))


def test_a_run_that_ends_before_its_peak_says_so():
    assert "run-too-short" in codes(analyse_whip(TailWhip(duration="0.7 s"), **ALONE))


@pytest.mark.slow
def test_a_swing_that_peaks_after_the_usual_duration_is_followed_until_it_has():
    """A pause of 1 s before the same strokes only delays their peak, of 32.6 m/s at 1.27 s."""
    strokes = [
        ((0, "deg"), "1 Hz", "1 s"),
        ("1.01 deg", "2 Hz", "0.25 s"),
        ("-2.02 deg", "2 Hz", "0.25 s"),
    ]
    result = analyse_whip(TailWhip(drive=Cosines(strokes)), **ALONE)
    assert "run-too-short" not in codes(result)
    assert (result.swing.peak_speed_m_s, result.swing.peak_time_s) == pytest.approx(
        (32.6, 2.27), rel=0.01
    )


def test_a_run_that_ends_in_a_lull_says_so():
    result = analyse_whip(TailWhip(duration="1 s"), **ALONE)
    (warning,) = (warning for warning in result.warnings if warning.code == "run-too-short")
    assert "32.6 m/s at 1.27 s" in warning.message


def test_nothing_is_compared_with_a_swing_that_did_not_settle():
    result = analyse_whip(TailWhip(halvings=1), tissues="keratin")
    assert {"step-not-settled", "comparisons-skipped"} <= codes(result)
    assert not (result.effects or result.sensitivity or result.survival)


@pytest.mark.filterwarnings("error")
def test_a_written_tail_reads_back(tmp_path):
    tail = Tail("1 1 m", "30 20 kg", "0.1 m", stiffness="5 4 N*m/rad", damping="0 1 N*m*s/rad")
    write_table(tmp_path / "tail.csv", tail.columns())
    again = read_tail(tmp_path / "tail.csv")
    for header, values in tail.columns().items():
        assert again.columns()[header] == pytest.approx(values), header
    assert TailWhip(again, driven_joints=1).chain().segments[1].joint.stiffness_N_m_rad == 4


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Tail("1 1 m", "30 -1 kg", "0.1 m"), "vertebra 2: mass must be above zero"),
        (lambda: Tail("1 1 m", "30 20 10 kg", "0.1 m"), "2 lengths but 3 values of mass"),
        (lambda: Tail("1 1 m", "30 kg", "0.1 mm"), "denser than any metal"),
        (lambda: Tail("1 1 m", "30 kg", "0.1 m", inertia="99 kg*m^2"), "mass outside it"),
        (lambda: Tail("1 1 m", "30 kg", "0.1 m", limit="9 rad"), "more than 180"),
        (lambda: Tail("1 m", "30 kg", "0.1 m"), "two vertebrae"),
        (lambda: TailWhip(drive="calibarted"), "Did you mean 'calibrated'"),
        (lambda: TailWhip(driven_joints=83), "from 1 to the tail's 82"),
        (lambda: TailWhip(popper="false"), "True or False"),
        (lambda: analyse_whip(tissues=None), "no tissue 'None'"),
        (lambda: TailWhip(amplitude=2), "needs a unit"),
        (lambda: TailWhip(tissue_fraction=50), "at most 1"),
        (lambda: analyse_whip(tissues=["tendom"]), "Did you mean 'tendon'"),
        (lambda: analyse_whip(tissues=["skin", "skin"]), "a name of its own"),
        (lambda: TailWhip(tissue_length=0), "tissue_length must be above 0"),
        (lambda: SoftTissue("hide", "3 MPa", toe_strain="400 %"), "under 100%"),
        (lambda: SoftTissue("hide", "-3 MPa"), "tissue 'hide': strength must be above zero"),
    ],
)
def test_impossible_inputs_are_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_an_unlikely_tail_is_questioned():
    with pytest.warns(FossilFEAWarning):
        assert codes(Tail("1 1 m", "20 30 kg", "0.2 m")) == {"odd-density", "tail-order"}


@pytest.mark.parametrize(
    ("labels", "doubted"),
    [("Ca1 Ca10 Ca2", True), ("1-5 6-10 11-18", True), ("Ca3 Ca4 Ca5", False), ("a b c", False)],
)
def test_rows_that_are_missorted_or_grouped_are_questioned(tmp_path, labels, doubted):
    rows = "".join(f"{label},1,30,0.1\n" for label in labels.split())
    path = tmp_path / "tail.csv"
    path.write_text(f"vertebra,length_m,mass_kg,radius_m\n{rows}", encoding="utf-8")
    assert codes(read_tail(path)) == ({"tail-order"} if doubted else set())
