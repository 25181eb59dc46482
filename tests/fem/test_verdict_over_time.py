"""The verdict on a history or a blow, against statics and closed forms."""

import numpy as np
import pytest
from known_vibrations import worst_times_s
from shapes import block

import fossilfea as ff
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.over_time import Pulse, Varying
from fossilfea.over_time.report.history import answer

pytestmark = pytest.mark.filterwarnings("ignore::fossilfea.FossilFEAWarning")

BASE, TIP = ff.End("-z", depth="0.01 mm"), ff.End("+z", depth="0.01 mm")
COLUMN = block((4, 4, 150), (1, 1, 40), "hexahedron20")
EULER_N = np.pi**2 * 20_000 * 4**4 / 12 / 150**2


def test_the_criterion_picks_an_instant_at_which_no_single_stress_peaks():
    """Tension peaks at 1 s, compression and shear at 2 s, and Coulomb-Mohr between them at 3 s."""
    rollers = [ff.Fixed(ff.End(f"-{axis}", "0.01 mm"), axis) for axis in "xyz"]
    loads = [
        Varying(ff.Force(TIP, "0 0 100 N"), "0 1 2 3 s", [0, 60, 0, 50]),
        Varying(ff.Force(ff.End("+x", "0.01 mm"), "-100 0 0 N"), "0 1 2 3 s", [0, 0, 95, 40]),
    ]
    cube = block((10, 10, 10), (1, 1, 1), "hexahedron20")
    response = ff.Model(cube, ff.COMPACT, rollers, loads).solve_over_time()
    assert worst_times_s(response) == {"peak": 2, "weakest compact": 3}
    assert response.failure.load_factor == pytest.approx(1 / (50 / 133 + 40 / 193), rel=1e-3)


def test_the_raw_peak_at_a_clamp_hides_no_other_instant():
    """A pull near the clamp has the greatest raw stress, but a couple far from it is worse."""
    bar = block((10, 10, 40), (5, 5, 8), "hexahedron20")
    low = ff.Box("-1 -1 10 mm", "11 11 15 mm")
    first = [ff.Gravity("+z", "1.1e7 m/s^2", where=low)]
    second = [ff.Force(TIP, "0 0 11700 N"), ff.Gravity("-z", "1.17e7 m/s^2", where=low)]
    loads = [Varying(load, "0 1 2 3 s", [0, 1, 0, 0]) for load in first]
    loads += [Varying(load, "0 1 2 3 s", [0, 0, 1, 0]) for load in second]
    response = ff.Model(bar, ff.COMPACT, ff.Fixed(BASE), loads).solve_over_time()
    assert worst_times_s(response) == {"peak": 1, "weakest compact": 2}
    assert response.safety_factor["compact"] == pytest.approx(133 / 117, rel=0.05)


def test_a_column_that_is_pulled_harder_than_it_is_pushed_buckles():
    load = Varying(ff.Force(TIP, "0 0 100 N"), "0 10 20 s", [0, 3, -1])
    summary = ff.Model(COLUMN, ff.COMPACT, ff.Fixed(BASE), load).solve_over_time().summary()
    assert (summary["failure"]["mode"], summary["failure_time_s"]) == ("buckling", 20)
    assert summary["safety_factor"]["compact"] == pytest.approx(EULER_N / 4 / 100, rel=0.03)


def test_a_free_column_buckles_as_a_pinned_one():
    ends = ff.Force(TIP, "0 0 -100 N"), ff.Force(BASE, "0 0 100 N")
    loads = [Pulse(load, "10 s") for load in ends]
    failure = ff.Model(COLUMN, ff.COMPACT, loads=loads).solve_over_time().failure
    assert (failure.mode, failure.load_factor) == ("buckling", pytest.approx(EULER_N / 100, 0.03))


def test_large_deflection_is_solved_at_a_slow_instant_and_owned_up_to_in_a_transient():
    load = Pulse(ff.Force(TIP, "0.4 0 -40 N"), "10 s")
    model = ff.Model(COLUMN, ff.COMPACT, ff.Fixed(BASE), load)
    slow, quick = model.solve_over_time(), model.solve_transient(modes=2)
    assert slow.cases["peak"].max_displacement_mm == pytest.approx(6.75, rel=0.05)  # CalculiX
    assert not slow.warnings
    assert [warning.code for warning in quick.warnings] == ["large-deformation"]
    assert quick.summary()["linear_error_percent"] == 100


def test_a_history_that_is_too_quick_for_statics_is_solved_as_a_transient():
    bar = block((10, 10, 100), (1, 1, 10), "hexahedron20")
    period_s = 1 / ff.Model(bar, ff.COMPACT, ff.Fixed(BASE)).modes(1).frequency_Hz[0]
    blow = Pulse(ff.Force(TIP, "100 0 0 N"), (0.8 * period_s, "s"))
    response = ff.Model(bar, ff.COMPACT, ff.Fixed(BASE), blow).solve_over_time()
    assert isinstance(response, Transient)
    assert not response.warnings
    # The first mode has 1.12 of the static moment and is amplified 1.715 times, while the others
    # follow the load, which has fallen to 0.68. Beam theory gives 60 MPa at rest.
    stress_MPa = 60 * (1.12 * 1.715 - 0.12 * 0.68)
    assert response.failure.load_factor == pytest.approx(133 / stress_MPa, rel=0.05)


@pytest.mark.parametrize(
    "solve",
    [ff.Model.solve_over_time, pytest.param(ff.Model.solve_transient, marks=pytest.mark.slow)],
)
def test_a_small_tooth_on_a_bent_jaw_fails_at_the_bite(solve):
    """A fit over 0.5 mm converges to 103 MPa at its root, where Mc/I is 90. The jaw has 60."""
    cells = block((32, 20, 40), (8, 5, 10), "hexahedron")
    x, y, z = cells.centroids_m.T * 1e3
    kept = (x < 20) | ((abs(y - 10) < 2) & (abs(z - 34) < 2))
    used, nodes = np.unique(cells.blocks[0].nodes[kept], return_inverse=True)
    jaw = ff.Mesh((cells.points_mm[used], "mm"), {"hexahedron": nodes.reshape(-1, 8)})
    bite = ff.Force(ff.End("+x", "0.1 mm"), "80 N", "-z", name="tooth")
    loads = [
        Varying(bite, "0 10 20 30 ms", [0, 1, 0, 0]),
        Varying(ff.Force(TIP, "2 kN", "+y", name="bending"), "0 10 20 30 ms", [0, 0, 1, 0]),
    ]
    response = solve(ff.Model(jaw, ff.COMPACT, ff.Fixed(BASE), loads))
    summary = response.summary()
    assert summary["failure"]["stress_MPa"] == pytest.approx(103, rel=0.05)
    assert summary["failure_time_s"] == pytest.approx(0.01, rel=0.02)
    assert "bending" not in answer(response, summary)["sentence"]
