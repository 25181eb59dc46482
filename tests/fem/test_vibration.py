import numpy as np
import pytest
from known_vibrations import BASE, BED_ANGULAR, BONE, SOUND_M_S, TIP, motion_m, on_a_bed
from matrices import by_node
from scipy import linalg
from shapes import block

import fossilfea as ff
from fossilfea.fem.procedures import modal_motion, quasi_static_check
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.system.assembly import assemble

pytestmark = pytest.mark.filterwarnings("ignore::fossilfea.FossilFEAWarning")

PUSH = ff.Force(TIP, "100 0 0 N")
PERIOD_S = 2 * np.pi / BED_ANGULAR


def codes(result):
    return [warning.code for warning in result.warnings]


def bar(loads=(), supports=None, cells=(1, 1, 6), materials=BONE):
    supports = ff.Fixed(BASE) if supports is None else supports
    return ff.Model(block(cells=cells), materials, supports, loads)


@pytest.mark.parametrize("cells", [2, 4, 8])
def test_a_free_cube_has_each_copy_of_its_repeated_frequencies(cells):
    """These sizes take the dense method, the factorised one and multigrid."""
    cube = block((10, 10, 10), (cells,) * 3, "hexahedron20")
    modes = ff.Model(cube, BONE).modes(14)
    steps = np.flatnonzero(np.diff(np.log(modes.frequency_Hz)) > 1e-5)
    assert sorted(np.diff([-1, *steps, 13])) == [1, 2, 2, 3, 3, 3]
    inertia = np.array([modes.system.mass.matrix @ shape for shape in modes.shapes])
    assert np.tensordot(modes.shapes, inertia, [[1, 2], [1, 2]]) == pytest.approx(
        np.eye(14), abs=1e-8
    )
    assert np.abs([modes.system.relief.resultant(each) for each in inertia]).max() < 1e-9


def test_no_mode_is_missed_with_two_materials_on_a_roller_and_springs():
    soft = ff.Material("soft", "10 MPa", 0.45, density="900 kg/m^3")
    materials = [BONE, soft.within(ff.Box("-1 -1 40 mm", "11 11 60 mm"))]
    supports = [ff.Elastic(BASE, "500 N/mm"), ff.Fixed(TIP, "x")]
    modes = ff.Model(block(cells=(2, 2, 10), jitter=0.2), materials, supports).modes(10)
    system = modes.system
    (bed,) = system.case.terms.values()
    stiffness = system.solid.reference_tangent() + bed.tangent()
    loose = np.setdiff1d(np.arange(stiffness.shape[0]), 3 * system.case.constraints.nodes)
    pair = (np.kron(system.mass.matrix.toarray(), np.eye(3)), stiffness.toarray())
    inverses = linalg.eigvalsh(*(each[np.ix_(loose, loose)] for each in pair))[::-1]
    assert modes.frequency_Hz == pytest.approx(inverses[:10] ** -0.5 / (2 * np.pi), rel=1e-6)


@pytest.mark.parametrize("scale", [1e-2, 1e2])
def test_frequency_goes_inversely_with_size(scale):
    usual, scaled = (
        ff.Model(block(np.multiply((10, 12, 100), s), (2, 2, 10)), BONE).modes(3)
        for s in (1, scale)
    )
    assert scaled.frequency_Hz * scale == pytest.approx(usual.frequency_Hz, rel=1e-6)


def test_a_cantilever_has_the_effective_masses_of_beam_theory():
    modes = ff.Model(block((6, 10, 400), (1, 1, 40), "hexahedron20"), BONE, ff.Fixed(BASE)).modes(4)
    expected = [[61.3, 0, 0], [0, 61.3, 0], [18.8, 0, 0], [0, 18.8, 0]]
    assert modes.effective_mass_percent == pytest.approx(np.array(expected), abs=0.2)


def test_a_short_push_on_a_free_rod_travels_as_a_wave_and_returns_as_tension():
    plain = ff.Material("plain", "10 GPa", 0.0, density="2000 kg/m^3")
    crossing_s = 0.1 / SOUND_M_S
    rollers = [ff.Fixed(ff.Everywhere(), "xy"), ff.Elastic(TIP, "1 N/mm")]
    push = ff.over_time.Pulse(ff.Force(BASE, "0 0 1000 N"), (crossing_s / 2, "s"))
    rod = ff.Model(block(cells=(1, 1, 30), kind="hexahedron20"), plain, rollers, push)
    response = rod.solve_transient(damping_ratio=0, modes=30, until=(2 * crossing_s, "s"))
    assert not {"supports-too-soft", "too-few-instants"} & set(codes(response))
    for crossings, stress_MPa in ((0.75, -10), (1.75, 10)):
        nodes = response.at((crossings * crossing_s, "s")).nodes
        middle = np.isclose(nodes.points_mm[:, 2], 50)
        assert nodes.stress_MPa[middle, 2] == pytest.approx(stress_MPa, rel=0.02)


@pytest.mark.parametrize("supports", [None, []])
@pytest.mark.parametrize(
    ("duration", "shape"), [("1 ms", "step"), ("0.05 ms", "half-sine"), ("0.3 ms", "triangle")]
)
def test_the_modes_left_out_change_no_more_than_is_reported(supports, duration, shape):
    model = bar(
        ff.over_time.Pulse(ff.Force(TIP, "100 30 1000 N"), duration, shape), supports, (1, 1, 3)
    )
    whole = model.solve_transient(modes=(162 if supports is None else 183), until="2 ms")
    assert whole.truncation_percent == 0
    stiffness = by_node(assemble(whole.mesh, whole.system.solid.law))
    times = np.linspace(0, 2e-3, 150)

    def sizes(moved):
        return np.sqrt(np.einsum("ti,it->t", moved, stiffness @ moved.T))

    def history(response, times=times):
        weights = [np.interp(times, response.time_s, column) for column in response.coefficients.T]
        return np.transpose(weights) @ [d.displacement_m.ravel() for d in response.deflections]

    exact = history(whole)
    for count in (2, 8):
        some = model.solve_transient(modes=count, until="2 ms")
        error = sizes(history(some) - exact).max() / sizes(history(some, some.time_s)).max()
        assert 0.01 < 100 * error <= some.truncation_percent + 0.4  # each is sampled to 0.2%
        assert ("too-few-modes" in codes(some)) == (some.truncation_percent > 5)


def test_a_body_on_very_soft_springs_answers_as_a_free_one():
    blow = ff.over_time.Pulse(PUSH, "0.2 ms")
    free, spvibrated = (
        bar(blow, supports, (2, 2, 10)).solve_transient(modes=count)
        for supports, count in (([], 4), (ff.Elastic(BASE, "1 N/mm"), 10))
    )
    assert "supports-too-soft" not in codes(spvibrated)
    assert spvibrated.von_mises_MPa.max() == pytest.approx(free.von_mises_MPa.max(), rel=0.01)
    assert spvibrated.truncation_percent == pytest.approx(free.truncation_percent, rel=0.2)


def test_a_shorter_blow_is_given_more_modes():
    slow, quick = (
        bar(ff.over_time.Pulse(PUSH, time)).solve_transient() for time in ("5 ms", "0.05 ms")
    )
    assert len(slow.modes.frequency_Hz) < len(quick.modes.frequency_Hz)
    assert quick.truncation_percent <= 5 and "too-few-modes" not in codes(quick)
    assert quick.dynamic_ratio < 0.5


def test_steady_loads_and_moved_supports_start_at_rest_and_forces_balance():
    lifted = ff.Displacement(BASE, "0 0 0.1 mm")
    weight, late = (
        ff.Gravity("-y", "900 m/s^2"),
        ff.over_time.Varying(PUSH, "5 5.001 5.002 s", [0, 1, 0]),
    )
    both = bar([weight, late], lifted).solve_transient()
    alone = bar(ff.over_time.Pulse(PUSH, "2 ms", "triangle")).solve_transient()
    steady = bar(weight, lifted).solve().case().displacement_m
    assert both.at("5 s").displacement_m == pytest.approx(steady, abs=1e-12)
    later, vibrated = both.at("5.004 s"), alone.at("4 ms").displacement_m
    assert later.displacement_m - steady == pytest.approx(
        vibrated, abs=0.003 * np.abs(vibrated).max()
    )
    assert max(later.balance.force, later.balance.moment) < 1e-9


def test_the_reaction_of_a_vibrating_body_is_the_force_in_its_springs():
    response = on_a_bed("tetra10", PERIOD_S / 4, "half-sine").solve_transient(damping_ratio=0)
    moved = motion_m(response, (0, 0, 0), 2)
    crest = response.at((response.time_s[moved.argmax()], "s"))
    assert crest.reaction_N == pytest.approx([0, 0, -2000 * moved.max()], abs=1e-6)


def test_a_response_that_is_cut_short_or_too_long_to_follow_says_so(monkeypatch):
    model = on_a_bed("tetra10", PERIOD_S / 20, "half-sine")
    assert "ends-before-peak" in codes(model.solve_transient(until=(PERIOD_S / 10, "s")))
    assert "ends-before-peak" not in codes(model.solve_transient(until=(PERIOD_S, "s")))
    monkeypatch.setattr(modal_motion, "_MOST_INSTANTS", 500)
    assert "too-few-instants" in codes(model.solve_transient(damping_ratio=0, until="1 s"))


@pytest.mark.parametrize("supports", [None, []])
@pytest.mark.parametrize("shape", ["half-sine", "triangle", "ramp", "step"])
def test_a_history_is_a_transient_whenever_vibration_would_matter(supports, shape):
    period_s = 1 / bar(supports=supports).modes(1).frequency_Hz[0]
    for periods in (0.05, 0.8, 2.5, 30):
        model = bar(ff.over_time.Pulse(PUSH, (periods * period_s, "s"), shape), supports)
        is_quick = isinstance(model.solve_over_time(), Transient)
        assert is_quick or abs(model.solve_transient().dynamic_ratio - 1) < 0.05
    assert is_quick == (shape == "step")


def test_a_faint_tremor_at_the_natural_frequency_counts_but_noise_does_not():
    """Resonance at 2% damping multiplies the tremor of 2% by 25."""
    frequency_Hz = bar().modes(1).frequency_Hz[0]
    times = np.arange(4001) / 20 / frequency_Hz
    slow = np.sin(np.pi * times / times[-1])
    tremor = 0.02 * np.sin(2 * np.pi * frequency_Hz * times)
    noise = 0.005 * np.random.default_rng(0).standard_normal(len(times))
    steady_MPa = bar(ff.over_time.Pulse(PUSH, "100 s")).solve_over_time().von_mises_MPa.max()
    for added, expected in ((tremor, 1.5), (noise, 1)):
        response = bar(ff.over_time.Varying(PUSH, (times, "s"), slow + added)).solve_over_time()
        assert response.von_mises_MPa.max() / steady_MPa == pytest.approx(expected, rel=0.03)


def test_slow_loads_are_cleared_with_no_mode_and_no_density_is_owned_up_to(monkeypatch):
    monkeypatch.delattr(quasi_static_check, "lowest_modes")
    assert not bar(ff.over_time.Pulse(PUSH, "1 s")).solve_over_time().warnings
    weightless = ff.Material("bone", "10 GPa", 0.3)
    response = bar(ff.over_time.Pulse(PUSH, "1 s"), materials=weightless).solve_over_time()
    assert codes(response) == ["load-speed-unchecked"]


def test_modes_ignore_load_cases_unless_their_supports_differ():
    loads = [ff.Force(TIP, "1 0 0 N", cases=name) for name in "ab"]
    assert bar(loads).modes(2).frequency_Hz == pytest.approx(bar().modes(2).frequency_Hz)
    with pytest.raises(ff.InputError, match="one load case"):
        bar(loads, [ff.Fixed(BASE), ff.Fixed(TIP, cases="a")]).modes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"damping_ratio": 2}, "Write 0.02 for 2%"),
        ({"damping_ratio": -0.1}, "from 0 to below 1"),
        ({"damping_ratio": float("nan")}, "damping_ratio"),
        ({"modes": 0}, "whole number"),
        ({"modes": 2.5}, "whole number"),
        ({"modes": 10_000}, "has only 324 modes"),
        ({"until": "0.5 ms"}, "the loads run to 0.001 s"),
        ({"until": 3}, "unit"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(ff.InputError, match=message):
        bar(ff.over_time.Pulse(PUSH, "1 ms")).solve_transient(**options)


def test_a_body_that_cannot_vibrate_is_refused():
    with pytest.raises(ff.InputError, match="no density"):
        bar(materials=ff.Material("bone", "10 GPa", 0.3)).modes()
    with pytest.raises(ff.SolveError, match="can still slide"):
        bar(supports=ff.Fixed(BASE, "z")).modes()
    with pytest.raises(ff.InputError, match="No load varies"):
        bar(PUSH).solve_transient()
    with pytest.raises(ff.InputError, match="no mode 3"):
        bar().modes(2).plot(3)


@pytest.mark.parametrize("duration", ["4 ms", "0.3 ms"])
def test_a_steady_load_on_a_soft_pad_hides_no_blow(duration):
    bone = ff.Material("bone", "10 GPa", 0.0, density="2000 kg/m^3")
    pad = ff.Material("pad", "20 MPa", 0.0, density="1000 kg/m^3")
    materials = [bone, pad.within(ff.Box("-1 -1 90 mm", "11 11 101 mm"))]
    side = ff.Box("9.9 -1 70 mm", "11 11 90 mm") & ff.Facing("+x")
    blow = ff.over_time.Pulse(ff.Force(side, "-4 0 0 N"), duration)
    alone, pressed = (
        bar(loads, cells=(1, 1, 10), materials=materials)
        for loads in (blow, [blow, ff.Force(TIP, "0 0 -100 N")])
    )
    assert isinstance(pressed.solve_over_time(), Transient)
    # With no Poisson effect the steady load adds 1 MPa everywhere.
    bent, both = (m.solve_transient().nodes.stress_MPa["compression"] for m in (alone, pressed))
    assert both.max() - 1 == pytest.approx(bent.max(), rel=0.01)
