import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from shapes import block

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.chains.impact.target import Target
from fossilfea.club_strike import variations
from fossilfea.club_strike.analysis import analyse_strike
from fossilfea.club_strike.tail import Tail

pytestmark = pytest.mark.filterwarnings("ignore::fossilfea.FossilFEAWarning")

BONE = ff.Material("bone", "20 GPa", 0.0, density="2000 kg/m^3")
WIDTH, HEIGHT, LENGTH, CONTACT = 0.02, 0.03, 0.4, 0.39
LINE_DENSITY = 2000 * WIDTH * HEIGHT
TAIL = Tail(3, "0.3 m", "40 20 mm", "8 N*m", limit="15 deg", damping="0.5 N*m*s/rad")
TARGET = Target("5 kg", "3 N/mm")
QUICK = {"transient": False, "sensitivity": False}
AS_IT_LIES = np.eye(3)


def struck(tail=TAIL, target=TARGET, side=1, turn=AS_IT_LIES, cells=(1, 1, 10), **options):
    """A bar along z, which strikes with the last `cells` of one side."""
    mesh = block((20, 30, 400), cells, "hexahedron20")
    mesh = evolve(mesh, points_m=(mesh.points_m - [0.01, 0.015, 0]) @ turn.T)
    end = ff.HalfSpace((turn @ [0, 0, 400 - 400 / cells[2] - 0.01], "mm"), turn[:, 2])
    places = {
        "base": ff.Facing(-turn[:, 2], "5 deg"),
        "contact": ff.Facing(side * turn[:, 0], "5 deg") & end,
        "dorsal": turn[:, 1],
    }
    return analyse_strike(ff.Model(mesh, BONE), tail, target, **{**places, **options})


@pytest.mark.parametrize("side", [1, -1])
def test_a_pivoted_bar_bends_as_beam_theory_says(side):
    tail = Tail(0, "1 m", "10 mm", "1 N*m", limit="80 deg", rise_time="0.1 ms")
    result = struck(tail, Target("5 kg", "100 N/mm", 1.0), side, cells=(1, 1, 20), **QUICK)
    impact, z = result.impact, 0.2
    inertia = LINE_DENSITY * LENGTH * (LENGTH**2 / 3 + WIDTH**2 / 12)
    speed, effective = CONTACT * np.sqrt(2 * np.radians(100) / inertia), inertia / CONTACT**2
    force = speed * np.sqrt(1e5 / (1 / effective + 1 / 5))
    assert impact.impact_speed_m_s == pytest.approx(speed, rel=1e-3)
    assert impact.peak_force_N == pytest.approx(force, rel=5e-3)

    def section(sample):
        """The stress along the bar at its middle: the mean, and the slopes across it."""
        nodes = result.response.at((impact.motion.time_s[sample], "s")).nodes
        here = np.isclose(nodes.points_mm[:, 2], 1e3 * z)
        terms = np.column_stack([np.ones(here.sum()), nodes.points_mm[here, :2] / 1e3])
        return np.linalg.lstsq(terms, 1e6 * nodes.stress_MPa[here, 2], rcond=None)[0]

    slowing = force * CONTACT / inertia
    beyond = LINE_DENSITY * ((LENGTH**3 - z**3) / 3 - z * (LENGTH**2 - z**2) / 2)
    moment = force * (CONTACT - z) - slowing * beyond
    sideways = side * moment / (HEIGHT * WIDTH**3 / 12)
    assert section(impact.force_N.argmax())[1] == pytest.approx(sideways, rel=0.01)
    pull, _, sag = section(impact.touch)
    assert pull == pytest.approx(2000 * (speed / CONTACT) ** 2 * (LENGTH**2 - z**2) / 2, rel=0.01)
    weight = LINE_DENSITY * 9.80665 * (LENGTH - z) ** 2 / 2
    assert sag == pytest.approx(weight / (WIDTH * HEIGHT**3 / 12), rel=0.01)


def test_the_answer_is_the_same_however_the_specimen_lies():
    turn = Rotation.from_rotvec([0.5, 1.1, -0.8]).as_matrix()
    first, second = struck(**QUICK), struck(side=-1, turn=turn, margin="60 mm", **QUICK)
    assert second.impact.peak_force_N == pytest.approx(first.impact.peak_force_N, rel=1e-6)
    peaks = [np.sort(each.response.elements.stress_MPa["von_mises"]) for each in (first, second)]
    assert peaks[1] == pytest.approx(peaks[0], rel=1e-4)


@pytest.mark.slow
def test_the_loads_balance_on_a_lopsided_club_struck_off_its_plane():
    mesh = block((40, 40, 400), (2, 2, 10))
    heavy = ff.COMPACT.within(ff.Box("20 20 240 mm", "41 41 401 mm"))
    places = {
        "base": ff.End("-z", "1 mm"),
        "contact": ff.Facing("+x", "5 deg") & ff.Box("0 -1 359 mm", "41 21 401 mm"),
    }
    result = analyse_strike(ff.Model(mesh, [ff.CANCELLOUS, heavy]), TAIL, TARGET, **places, **QUICK)
    assert abs(result.club.body.inertia_kg_m2[0, 2]) > 1e-5
    assert result.response.imbalance.percent.max() < 1e-8
    assert max(result.summary()["strike_imbalance_percent"].values()) < 0.05


def test_each_variation_is_what_a_run_of_its_own_gives(monkeypatch):
    for name, few in (
        ("_RESTITUTIONS", ()),
        ("_TAIL_FACTORS", {"torque": ("torque_N_m", [2])}),
        ("_STIFFNESS_FACTORS", [10]),
        ("_MASS_FACTORS", [0.01]),
    ):
        monkeypatch.setattr(variations, name, few)
    varied = {(v.key, round(v.value, 6)): v for v in struck(modes=8).sensitivity}
    stronger = evolve(TAIL, torque_N_m=2 * TAIL.torque_N_m)
    for key, changes in {
        ("target.stiffness", 30): {"target": Target("5 kg", "30 N/mm")},
        ("target.mass", 0.05): {"target": Target("0.05 kg", "3 N/mm")},
        ("tail.torque", 16): {"tail": stronger},
    }.items():
        alone, found = struck(**changes, modes=8, sensitivity=False), varied[key]
        assert found.impact.peak_force_N == pytest.approx(alone.impact.peak_force_N)
        peaks = [each.von_mises_MPa.max() for each in (alone.quasi_static, alone.response)]
        assert [found.stresses.quasi_static_MPa, found.stresses.transient_MPa] == pytest.approx(
            peaks, rel=1e-4
        )
        assert set(found.warnings) == {n.code for n in alone.warnings} - {"blow-too-short"}


def test_a_soft_blow_is_static_and_a_hard_one_says_that_it_is_not():
    tail = Tail(0, "1 m", "10 mm", "1 N*m", limit="80 deg")
    soft = struck(tail, Target("500 kg", "0.2 N/mm", 1.0), sensitivity=False)
    assert soft.response.dynamic_ratio == pytest.approx(1, abs=0.05)
    assert not {"club-not-rigid"} & {warning.code for warning in soft.warnings}
    for transient in (True, False):
        hard = struck(tail, Target("500 kg", "500 N/mm"), transient=transient, sensitivity=False)
        codes = {warning.code for warning in hard.warnings}
        assert ("club-not-rigid" in codes) != transient
        assert ("blow-too-short" in codes) != transient


def test_weak_stops_are_a_warning():
    with pytest.warns(ff.FossilFEAWarning, match="joints-past-limit"):
        struck(evolve(TAIL, stop_moment_N_m=TAIL.stop_moment_N_m / 100), **QUICK)


def test_a_stiffness_in_the_wrong_unit_is_a_warning():
    with pytest.warns(ff.FossilFEAWarning, match="contact-too-deep"):
        struck(target=Target("5 kg", "3 N/m"), **QUICK)


def test_the_free_vertebrae_make_up_a_cone():
    segments = Tail(5, "1 m", "300 1e-6 mm", "1 N*m", swing="40 deg").segments()
    masses = np.array([segment.mass_kg for segment in segments])
    centres = np.array([0.2 * n + segment.centre_m[0] for n, segment in enumerate(segments)])
    inertia = sum(segment.inertia_kg_m2 for segment in segments) + masses @ centres**2
    cone = 1000 * np.pi * 0.3**2 / 3
    assert (masses.sum(), masses @ centres) == pytest.approx((cone, cone / 4))
    assert inertia == pytest.approx(cone * (3 * 0.3**2 / 20 + 1 / 10))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"vertebrae": 2.5}, "whole number"),
        ({"vertebrae": 4}, "allow only 50 deg"),
        ({"torque": "1 2 3 N*m"}, "one for each of the 12 joints"),
        ({"torque": "0 N*m"}, "stays still"),
        ({"damping": "-1 N*m*s/rad"}, "zero or more"),
        ({"length": 1}, "unit"),
    ],
)
def test_an_impossible_tail_is_refused(change, message):
    usual = {"vertebrae": 11, "length": "1 m", "radius": "200 70 mm", "torque": "1000 N*m"}
    with pytest.raises(ff.InputError, match=message):
        Tail(**{**usual, **change})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dorsal": "+z"}, "must lie across"),
        ({"dorsal": "+x"}, "does not face to one side"),
        ({"base": ff.End("+z", "1 mm")}, "beside the base"),
    ],
)
def test_a_club_that_is_placed_wrongly_is_refused(change, message):
    with pytest.raises(ff.InputError, match=message):
        struck(**change)


def test_a_held_club_is_refused():
    base = ff.End("-z", "1 mm")
    with pytest.raises(ff.InputError, match="free body"):
        analyse_strike(
            ff.Model(block(), BONE, ff.Fixed(base)), TAIL, TARGET, base=base, contact=base
        )
