import numpy as np
import pytest
from known_vibrations import worst_times_s
from shapes import block

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.fem.model.varying_loads import Inertia
from fossilfea.fem.system.loading import Loading
from fossilfea.fem.tensors import principal_values, von_mises

STRENGTH = ff.Strength(tension="100 MPa", compression="200 MPa", source="chosen for the test")
BONE = ff.Material(
    "bone", youngs_modulus="10 GPa", poisson_ratio=0.0, density="2000 kg/m^3", strength=STRENGTH
)
BASE, TIP = ff.End("-z", depth="0.01 mm"), ff.End("+z", depth="0.01 mm")
SIDE = ff.Box("9.9 -1 40 mm", "11 11 60 mm") & ff.Facing("+x")
GUIDED = ff.Fixed(BASE), ff.Fixed(TIP, "xy")  # so that a push does not buckle it
TIMES = np.linspace(0, 1, 41)


def history(force, moment, point="5 5 100 mm", times=TIMES, name="load", frame="rod"):
    loads = (times, "s"), (force, "N"), (moment, "N*m")
    return ff.over_time.LoadHistory(*loads, point=point, body="rod", frame=frame, name=name)


def wandering(seed, size):
    rates, phases = np.random.default_rng(seed).uniform(1, 9, (2, 3))
    return size * np.sin(TIMES[:, None] * rates + phases)


def codes(response):
    return [warning.code for warning in response.warnings]


@pytest.mark.parametrize("kind", ["tetra10", "hexahedron20"])
def test_a_free_rod_pushed_at_one_end_has_a_stress_that_falls_linearly(kind):
    push = ff.over_time.Pulse(ff.Force(BASE, "0 0 1000 N"), "1 s")
    response = ff.Model(block(kind=kind), BONE, loads=push).solve_over_time()
    nodes = response.at("0.5 s").nodes
    exact = -10 * (1 - nodes.points_mm[:, 2] / 100)
    assert nodes.stress_MPa[:, 2] == pytest.approx(exact, abs=1e-6)
    assert response.nodes.stress_MPa["compression"] == pytest.approx(-exact, abs=1e-5)
    assert response.elements.time_s["von_mises"] == pytest.approx(0.5)
    # It shortens by F L / 2 E A, and its centre of mass stays put.
    assert np.ptp(nodes.displacement_m[:, 2]) == pytest.approx(5e-5, rel=1e-6)
    assert nodes.displacement_m[:, 2].max() == pytest.approx(5e-5 * 2 / 3, rel=1e-6)
    assert response.summary()["imbalance"]["force_N"] == pytest.approx(1000)
    assert "loads-unbalanced" in codes(response)


def test_a_free_rod_struck_sideways_at_one_end_bends_most_at_a_third_of_its_length():
    push = ff.over_time.Pulse(ff.Force(BASE, "100 0 0 N"), "1 s")
    rod = block((10, 10, 180), (2, 2, 18))
    nodes = ff.Model(rod, BONE, loads=push).solve_over_time().at("0.5 s").nodes
    there = np.isclose(nodes.points_mm[:, 2], 60) & np.isclose(nodes.points_mm[:, 0], 10)
    exact = 4 / 27 * 100 * 180 / (10**3 / 6)
    assert np.abs(nodes.stress_MPa[there, 2]).mean() == pytest.approx(exact, rel=0.01)


def test_a_spinning_rod_has_the_closed_form_tension_and_needs_no_relief():
    still, spin = np.zeros((2, 3)), np.tile([300.0, 0, 0], (2, 1))
    rod = block((2, 2, 100), (1, 1, 20), "hexahedron20")
    inertia = Inertia(np.array([0.0, 1.0]), still, spin, still)
    response = ff.Model(rod, BONE, loads=inertia).solve_over_time()
    assert response.at("1 s").nodes.stress_Pa[:, 2].max() == pytest.approx(
        2000 * 300**2 * 0.1**2 / 8, rel=0.005
    )
    assert "loads-unbalanced" not in codes(response)


def test_a_rod_that_is_spun_up_from_its_end_balances_with_its_own_inertia():
    rate, mass, arm = 50.0, 0.02, 0.05
    turning = np.tile([rate, 0, 0], (len(TIMES), 1))
    centre = np.cross(turning, [0, 0, arm])
    moment = turning * mass * ((0.01**2 + 0.1**2) / 12 + arm**2)
    loads = [
        ff.over_time.HistoryLoad(BASE, history(mass * centre, moment, "5 5 0 mm")),
        Inertia(TIMES, centre, 0 * turning, turning),
    ]
    assert ff.Model(block(), BONE, loads=loads).solve_over_time().imbalance.percent.max() < 1e-9


@pytest.fixture(scope="module")
def cantilever():
    loads = [
        ff.over_time.HistoryLoad(TIP, history(wandering(1, 40), wandering(2, 2), name="tip")),
        ff.over_time.Varying(ff.Force(SIDE, "-60 0 0 N"), "0 0.33 1 s", [0, 1, -0.5]),
        ff.Gravity("-y", "900 m/s^2"),
    ]
    soft = ff.Material("soft", youngs_modulus="4 GPa", poisson_ratio=0.3, density="900 kg/m^3")
    materials = [BONE, soft.within(ff.Box("-1 -1 70 mm", "11 11 101 mm"))]
    model = ff.Model(block(jitter=0.2), materials, ff.Displacement(BASE, "0 0 0.1 mm"), loads)
    return model, model.solve_over_time()


@pytest.mark.parametrize("instant", [0, 13, 40])
def test_combined_unit_loads_equal_a_direct_solve_by_scikit_fem(cantilever, instant):
    model, response = cantilever
    time = TIMES[instant]

    class Frozen(ff.Force):
        def apply(self, mesh, properties):
            return response.loading.case_at(time, "now").loads["tip"]

    side = ff.Force(SIDE, ([-60 * np.interp(time, [0, 0.33, 1], [0, 1, -0.5]), 0, 0], "N"))
    loads = [Frozen(TIP, "1 0 0 N"), side, model.loads["load 3"]]
    direct = ff.Model(model.mesh, model.materials, model.supports.values(), loads)
    exact, ours = direct.solve("scikit-fem").case(), response.at((time, "s"))
    scale = exact.nodes.von_mises_MPa.max()
    assert ours.nodes.stress_MPa == pytest.approx(exact.nodes.stress_MPa, abs=1e-6 * scale)
    assert ours.displacement_mm == pytest.approx(exact.displacement_mm, abs=1e-6 * 0.1)
    assert ours.reaction_N == pytest.approx(exact.reaction_N, abs=1e-6 * 40)
    assert ours.strain_energy_J == pytest.approx(exact.strain_energy_J, rel=1e-6)


def test_a_history_keeps_its_force_and_its_moment_about_its_own_point():
    given = history(wandering(3, 40), wandering(4, 2), "20 -5 70 mm")
    response = ff.Model(
        block(), BONE, ff.Fixed(BASE), ff.over_time.HistoryLoad(SIDE, given)
    ).solve_over_time()
    reaction = response.at((TIMES[7], "s")).reactions["support 1"]
    assert reaction.force_N == pytest.approx(-given.force_N[7], abs=1e-6)
    moment = given.about((reaction.point_m, "m")).moment_N_m[7]
    assert reaction.moment_N_m == pytest.approx(-moment, abs=1e-7)


def test_peaks_equal_those_of_going_through_every_instant(cantilever):
    response = cantilever[1]
    cases = [response.at((time, "s")) for time in response.time_s]
    for places in ("elements", "nodes"):
        stress = np.array([getattr(case, places).stress_MPa for case in cases])
        first, _, third = np.moveaxis(principal_values(stress), -1, 0)
        exact = {
            "von_mises": von_mises(stress),
            "tension": np.maximum(first, 0),
            "compression": np.maximum(-third, 0),
            "shear": (first - third) / 2,
        }
        peaks = getattr(response, places)
        for measure, values in exact.items():
            assert peaks.stress_MPa[measure] == pytest.approx(values.max(0), abs=1e-6)
            rows = np.searchsorted(response.time_s, peaks.time_s[measure])
            assert values[rows, np.arange(len(rows))] == pytest.approx(values.max(0), abs=1e-6)


def test_the_weakest_instant_is_a_case_when_it_is_not_the_peak():
    pull = ff.over_time.Varying(ff.Force(TIP, "0 0 1000 N"), "0 1 2 s", [-1, 0, 0.8])
    response = ff.Model(block(), BONE, GUIDED, pull).solve_over_time()
    assert worst_times_s(response) == {"peak": 0, "weakest bone": 2}
    assert response.safety_factor["bone"] == pytest.approx(100 / 8)
    assert len(response.deflections) == 1


def test_loads_that_balance_leave_nothing_for_inertia_and_give_the_held_stress():
    tip = history(wandering(5, 40), wandering(6, 2), name="tip")
    base = history(-tip.force_N, -tip.moment_N_m, name="base")
    rod, loads = block((10, 10, 100), (2, 2, 10)), [ff.over_time.HistoryLoad(TIP, tip)]
    held = ff.Model(rod, BONE, ff.Fixed(BASE), loads).solve_over_time()
    free = ff.Model(
        rod, BONE, loads=[*loads, ff.over_time.HistoryLoad(BASE, base)]
    ).solve_over_time()
    assert free.imbalance.percent.max() < 1e-9
    assert "loads-unbalanced" not in codes(free)
    far = free.mesh.centroids_m[:, 2] > 0.04
    ours, exact = (r.elements.stress_MPa["von_mises"][far] for r in (free, held))
    assert ours == pytest.approx(exact, rel=1e-4)
    assert len(free.deflections) == 6


def test_a_history_given_far_from_its_region_warns():
    far = history(wandering(1, 40), wandering(2, 0), "5 5 1000 mm")
    model = ff.Model(block(), BONE, ff.Fixed(BASE), ff.over_time.HistoryLoad(TIP, far))
    assert "load-far-from-region" in codes(model.solve_over_time())


def test_what_cannot_be_solved_over_time_is_refused():
    whole = ff.over_time.HistoryLoad(TIP, history(wandering(1, 1), wandering(2, 1), name="whole"))
    half = history(wandering(1, 1)[:20], wandering(2, 1)[:20], times=TIMES[:20], name="half")
    zero = ff.over_time.HistoryLoad(TIP, history(wandering(1, 0), wandering(2, 0)))
    for supports, loads, message in [
        ((), [whole, ff.over_time.HistoryLoad(BASE, half)], "'half' is known from 0 to 0.475 s"),
        ((), [ff.Force(TIP, "1 0 0 N")], "No load varies"),
        ((), [], "No load varies"),
        ((), [zero], "zero throughout"),
        (ff.Fixed(BASE, axes="z"), [whole], "can still slide"),
    ]:
        with pytest.raises(ff.FossilFEAError, match=message):
            ff.Model(block(), BONE, supports, loads).solve_over_time()
    with pytest.raises(ff.InputError, match="varies over time"):
        ff.Model(block(), BONE, ff.Fixed(BASE), whole).solve()
    with pytest.raises(ff.InputError, match="in the frame of ground"):
        ff.over_time.HistoryLoad(TIP, history(wandering(1, 1), wandering(2, 1), frame="ground"))
    with pytest.raises(ff.InputError, match="runs from 0 to 1 s"):
        ff.Model(block(), BONE, ff.Fixed(BASE), whole).solve_over_time().at("2 s")


def test_a_free_body_in_two_pieces_is_refused():
    one = block(cells=(1, 1, 2))
    points = np.vstack([one.points_m, one.points_m + 0.2])
    nodes = np.vstack([one.blocks[0].nodes, one.blocks[0].nodes + one.node_count])
    push = ff.over_time.Pulse(ff.Force(BASE, "0 0 1 N"), "1 s")
    with pytest.raises(ff.SolveError, match="one piece"):
        ff.Model(ff.Mesh((points, "m"), {"tetra": nodes}), BONE, loads=push).solve_over_time()


def test_a_reaction_on_the_neighbouring_bone_is_refused():
    def on(body, where):
        given = evolve(history(wandering(1, 9), wandering(2, 0)), body=body, frame=body)
        return ff.over_time.HistoryLoad(where, given, name=f"joint of {body}")

    with pytest.raises(ff.InputError, match=r"'joint of tibia' acts on tibia.*to parent"):
        ff.Model(block(), BONE, loads=[on("femur", TIP), on("tibia", BASE)]).solve_over_time()
    # A file that names no body goes with any.
    assert Loading.of(
        ff.Model(block(), BONE, loads=[on("femur", TIP), on("bone", BASE)]).moving_system()
    )


@pytest.mark.parametrize(
    ("force", "moment", "point_mm", "warned"),
    [
        ("100 0 0 N", "0 0 0 N*m", [5, 5, 55], True),  # as a file with no point, on a centred mesh
        ("100 0 0 N", "0 0 0 N*m", [5, 5, 110], False),
        ("100 0 0 N", "0 10 0 N*m", [5, 5, 0], False),  # through the tip, but about the base
        ("0 0 0 N", "0 1 0 N*m", [5, 5, 0], False),
        ("100 0 0 N", "0 0 0 N*m", [[5, 5, 100], [5, 5, 300]], True),
    ],
)
def test_a_far_point_is_doubted_only_where_it_moves_the_force(force, moment, point_mm, warned):
    given = ff.over_time.LoadHistory(
        "0 1 s", force, moment, point=(point_mm, "mm"), body="rod", frame="rod"
    )
    model = ff.Model(block(), BONE, ff.Fixed(BASE), ff.over_time.HistoryLoad(TIP, given))
    (loads,) = Loading.of(model.moving_system()).unit_loads.values()
    assert [warning.code for warning in loads.warnings] == ["load-far-from-region"] * warned


def test_a_step_cannot_come_after_the_start_of_another_load():
    step = ff.over_time.Pulse(ff.Force(TIP, "10 0 0 N"), "1 s", "step")
    early = ff.over_time.Varying(ff.Force(TIP, "0 0 1 N"), "-1 1 s", [0, 1])
    with pytest.raises(ff.InputError, match="other loads begin at -1 s"):
        ff.Model(block(), BONE, ff.Fixed(BASE), [step, early]).solve_over_time()


def test_a_region_is_judged_at_its_own_worst_instant():
    """The lower half peaks first, at 30 MPa, and the upper half later, at 10 and then 8."""
    weight = ff.Gravity("+z", "3e6 m/s^2", where=ff.Box("-1 -1 40 mm", "11 11 50 mm"))
    loads = [
        ff.over_time.Varying(weight, "0 1 2 s", [0, 0.5, 0]),
        ff.over_time.Varying(ff.Force(TIP, "0 0 1000 N"), "1 2 3 s", [0, -1, 0.8]),
    ]
    rod = block(cells=(1, 1, 10), kind="hexahedron20")
    regions = {
        "lower": ff.Box("-1 -1 10 mm", "11 11 30 mm"),
        "upper": ff.Box("-1 -1 60 mm", "11 11 80 mm"),
    }
    cases = ff.Model(rod, BONE, GUIDED, loads).solve_over_time().summary(regions)["cases"]
    times = {case["name"]: case["time_s"] for case in cases}
    assert times == {"peak": 1, "peak in upper": 2, "weakest in upper": 3}
    checks = {(check["region"], check["mode"]): check for check in cases[2]["verdict"]["checks"]}
    assert checks["upper", "tension"]["clear"]["safety_factor"] == pytest.approx(100 / 8)


def test_a_body_in_free_fall_is_unstressed_and_in_balance():
    fall = ff.over_time.Pulse(ff.Gravity("-z"), "1 s")
    case = ff.Model(block(), BONE, loads=fall).solve_over_time().at("0.5 s")
    assert case.nodes.von_mises_MPa.max() < 1e-12
    assert max(case.balance.force, case.balance.moment) < 1e-12
