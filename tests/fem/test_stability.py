"""Buckling and large deflection. Their closed forms for beams are in `known_stability`."""

import re

import numpy as np
import pytest
import skfem
from known_answers import DEGREES, YOUNG
from known_stability import BEAM, FOOT, TOP, solved, tip_mm
from matrices import by_node
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation
from shapes import block

import fossilfea as ff
from fossilfea.fem.model.links import RigidLink, Rods
from fossilfea.fem.model.nodal import Freedoms, NodalLoad, NodalSupport
from fossilfea.fem.procedures import large_deflection
from fossilfea.fem.procedures.prestress import stresses_Pa
from fossilfea.fem.system import skfem_reference as reference
from fossilfea.fem.system.free_unknowns import FreeUnknowns
from fossilfea.fem.system.geometric_stiffness import GeometricStiffness
from fossilfea.fem.system.large_rotation.corotational import CorotationalSolid
from fossilfea.fem.tensors import AS_MATRIX

pytestmark = pytest.mark.filterwarnings("ignore")
EI = YOUNG * 2**4 / 12
EULER_N = np.pi**2 * EI / 4e4
COLUMN = block((2, 2, 100), (1, 1, 20), "hexahedron")


def bent(kind, hexahedron):
    """A distorted block, turned by a radian and strained by some percent."""
    options = {"element_order": DEGREES[kind], "hexahedron": hexahedron}
    mesh = block((2, 2, 2), (2, 2, 2), kind, 0.2)
    system = ff.Model(mesh, ff.COMPACT, FOOT, ff.Gravity("-z"), **options).system
    points = system.mesh.points_m
    noise = 1e-5 * np.random.default_rng(0).standard_normal((2, *points.shape))
    return (
        system,
        Rotation.from_rotvec([0.3, -0.8, 0.5]).apply(points + noise[0]) - points,
        noise[1],
    )


@pytest.mark.parametrize("kind", DEGREES)
def test_the_force_and_the_geometric_stiffness_equal_their_scikit_fem_forms(kind):
    system, moved, trial = bent(kind, "full" if kind == "hexahedron" else None)
    (part,) = reference.skfem_parts(system.mesh, system.solid.law)
    form = reference.corotational_force_form(part.lame_Pa, part.shear_Pa)
    known = form.assemble(part.basis, u=moved.ravel()[part.dofs])
    ours = CorotationalSolid(system.mesh, system.solid.law).internal_force_N(moved)
    assert np.allclose(ours.ravel()[part.dofs], known, atol=1e-9 * np.abs(known).max())
    stresses = stresses_Pa(system, moved)
    matrix = reference.geometric_stiffness_form(stresses[0][..., AS_MATRIX]).assemble(part.basis)
    known, ours = matrix @ trial.ravel()[part.dofs], GeometricStiffness(system.mesh, stresses)
    assert np.allclose((ours @ trial).ravel()[part.dofs], known, atol=1e-9 * np.abs(known).max())


@pytest.mark.parametrize("kind", DEGREES)
def test_the_tangent_is_the_derivative_of_the_force(kind):
    system, moved, trial = bent(kind, None)
    solid = CorotationalSolid(system.mesh, system.solid.law)
    ahead, behind = (solid.internal_force_N(moved + h * trial) for h in (0.01, -0.01))
    known = (ahead - behind).ravel() / 0.02
    ours = by_node(solid.tangent(moved)) @ trial.ravel()
    assert np.allclose(ours, known, atol=1e-5 * np.abs(known).max())


def test_a_load_past_buckling_gets_a_verdict_and_a_warning():
    solution = ff.Model(COLUMN, ff.COMPACT, FOOT, ff.Force(TOP, "30 N", "-z")).solve()
    (case,) = solution.summary()["cases"]
    assert case["failure"]["mode"] == "buckling"
    assert case["safety_factor"]["compact"] == pytest.approx(2 * EULER_N / 30, 0.02)
    assert case["failure"]["stress_MPa"] == pytest.approx(30 / 4, 0.02)
    assert case["deflection"] == "small"
    assert "past-buckling" in {warning.code for warning in solution.warnings}


def test_a_mesh_that_overstates_the_buckling_load_says_so():
    for order, is_right in ((2, True), (1, False)):
        mesh, load = block((2, 2, 100), (1, 1, 25)), ff.Force(TOP, "1 N", "-z")
        buckling = solved(mesh, FOOT, load, element_order=order, deflection="small").buckling
        assert (buckling.load_factor < 1.03 * EULER_N) == is_right
        assert (buckling.uncertainty_percent < 3) == is_right


def test_small_elements_under_a_great_stress_do_not_hide_buckling():
    """As at a singular point that has been refined: they are many, but have next to no volume."""
    speck, count = block((0.01, 0.01, 0.01), (1, 1, 1), "hexahedron"), COLUMN.node_count
    points = np.vstack([COLUMN.points_mm, np.add(speck.points_mm, [5, 0, 0])])
    cells = np.vstack([COLUMN.blocks[0].nodes, speck.blocks[0].nodes + count])
    pull = ff.Force(ff.Box("4 -1 0.009 mm", "6 1 1 mm") & ff.Facing("+z"), "0.1 N", "+z")
    loads = ff.Force(TOP, (EULER_N / 3, "N"), "-z"), pull
    case = solved(ff.Mesh((points, "mm"), {"hexahedron": cells}), FOOT, loads, deflection="small")
    assert case.buckling.load_factor == pytest.approx(3, 0.02)


def test_neither_tension_nor_pressure_all_round_buckles_a_bar():
    for load in (ff.Force(TOP, "100 N", "+z"), ff.Pressure(ff.Everywhere(), "10 MPa")):
        case = solved(block((2, 2, 100), (1, 1, 10)), FOOT, load)
        assert (case.buckling, case.deflection) == (None, "small")


def test_neither_a_point_load_nor_a_soft_core_makes_a_mode():
    mesh = block((10, 10, 10), (4, 4, 4), "tetra10")
    node = np.linalg.norm(mesh.points_mm - [5, 5, 10], axis=1).argmin(keepdims=True)
    point = NodalLoad(node, np.array([[0, 0, -100.0, 0, 0, 0]]), name="point", cases=None)
    assert solved(mesh, FOOT, point).buckling is None
    core = ff.Material("core", "1 kPa", 0.49).within(ff.Box("2.4 2.4 2.4 mm", "7.6 7.6 7.6 mm"))
    model = ff.Model(mesh, [BEAM, core], FOOT, ff.Force(TOP, "1 kN", "-z"))
    assert model.solve().case().buckling is None


@pytest.mark.parametrize("as_if_large", [pytest.param(False, marks=pytest.mark.slow), True])
def test_a_thin_fin_on_a_stout_beam_is_seen_to_buckle(as_if_large, monkeypatch):
    """The multigrid is weak in the fin's bending, so its mode is slow to show itself."""
    monkeypatch.setattr("fossilfea.linalg.solver._SMALL_DOFS", 0)  # or it would be factored
    if as_if_large:
        monkeypatch.setattr("fossilfea.linalg.davidson._LARGE", 0)
    lines = [-6, -0.125, 0.125, 6], [0, 6, 12, 14, 16, 18], np.linspace(0, 48, 13)
    grid = skfem.MeshTet.init_tensor(*map(np.array, lines))
    x, y, z = grid.p[:, grid.t].mean(1)
    grid = grid.restrict(np.flatnonzero((y < 12) | ((abs(x) < 0.125) & (abs(z - 20) < 12))))
    mesh, load = ff.Mesh((grid.p.T, "mm"), {"tetra": grid.t.T}), ff.Force(TOP, "0 10 -20 N")
    model = ff.Model(mesh, ff.COMPACT, FOOT, load, deflection="small")
    found, known = (model.solve(each).case().buckling for each in ("multigrid", "scikit-fem"))
    assert known.at_mm[1] == pytest.approx(18)
    assert found.load_factor == pytest.approx(known.load_factor, 0.01)


def test_a_block_on_a_bed_topples_and_a_shortened_column_buckles():
    bed = ff.Elastic(ff.End("-z", "0 mm"), "0.01 MPa/mm")
    case = solved(COLUMN, bed, ff.Force(TOP, "1e-5 N", "-z"))
    assert case.buckling.load_factor == pytest.approx(0.01 * 2**4 / 12 / 100 / 1e-5, 0.01)
    case = solved(COLUMN, [FOOT, ff.Displacement(TOP, "0 0 -0.01 mm")], ())
    assert case.buckling.load_factor == pytest.approx(16 * EULER_N / (YOUNG * 4 * 1e-4), 0.03)


def test_a_ring_buckles_under_a_pressure_that_follows_it():
    """At 3EI/R³, where one that kept its direction would need 4EI/R³."""
    flat = block((0.5, 1, np.pi / 2), (1, 1, 24), "hexahedron20")
    r, y, angle = np.add(flat.points_mm, [19.75, 0, 0]).T
    points = np.column_stack([r * np.cos(angle), y, r * np.sin(angle)])
    ring = ff.Mesh((points, "mm"), {"hexahedron20": flat.blocks[0].nodes})
    planes = [ff.Fixed(ff.End(f"-{axis}", "1e-6 mm"), axis) for axis in "xyz"]
    outside = ff.Facing([1, 0, 1], "50 deg")
    case = solved(ring, planes, ff.Pressure(outside, "1 kPa"), deflection="small")
    assert case.buckling.load_factor == pytest.approx(3e3 * YOUNG * 0.5**3 / 12 / 20**3, 0.03)


def test_a_leaning_column_follows_the_beam_column_and_fails_along_its_path():
    def bending(load_N):
        k = np.sqrt(load_N / EI)
        return 0.1 * load_N * np.tan(100 * k) / k

    weak = ff.Material("weak", (YOUNG, "MPa"), 0.0, strength=ff.Strength(tension="20 MPa"))
    failing_N = brentq(lambda p: bending(p) / (8 / 6) - p / 4 - 20, 0.1, 0.99 * EULER_N)
    for load_N, deflection in ((0.4 * EULER_N, "large"), (0.01, "small")):
        load = ff.Force(TOP, ([0.1 * load_N, 0, -load_N], "N"))
        case = ff.Model(COLUMN, weak, FOOT, load).solve().case()
        assert case.deflection == deflection
        assert tip_mm(case)[0] == pytest.approx(bending(load_N) / load_N - 10, 0.02)
        assert case.verdict().failure.load_factor * load_N == pytest.approx(failing_N, 0.04)
        assert max(case.balance.force, case.balance.moment) < 1e-6


def test_the_place_that_fails_first_may_change_along_the_path():
    """Under these loads a tie is the more stressed, but the column beside it bends ever faster."""
    points, cells = COLUMN.points_mm, COLUMN.blocks[0].nodes
    pair = (
        np.vstack([points, points + np.array([0, 20, 0])]),
        np.vstack([cells, cells + len(points)]),
    )
    mesh, far = ff.Mesh((pair[0], "mm"), {"hexahedron": pair[1]}), ff.HalfSpace("0 10 0 mm", "+y")
    weak = ff.Material("weak", (YOUNG, "MPa"), 0.0, strength=ff.Strength(tension="20 MPa"))
    lean = ff.Force(TOP & ~far, ([0.001, 0, -0.01], "N"))
    alone = ff.Model(COLUMN, weak, FOOT, lean).solve().case().verdict().failure.load_factor
    tie = ff.Force(TOP & far, (80 / (1.15 * alone), "N"), "+z")
    case = ff.Model(mesh, weak, FOOT, [lean, tie]).solve().case()
    assert case.nodes.points_mm[case.nodes.von_mises_MPa.argmax(), 1] > 10
    assert case.verdict().failure.at_mm[1] < 10
    assert case.verdict().failure.load_factor == pytest.approx(alone, 0.01)


def recorded(monkeypatch, owner, name):
    """What each call of a method returns."""
    results, method = [], getattr(owner, name)

    def recording(*arguments):
        results.append(method(*arguments))
        return results[-1]

    monkeypatch.setattr(owner, name, recording)
    return results


def test_a_stress_that_keeps_nearly_in_proportion_takes_one_state_to_judge(monkeypatch):
    """A cantilever's arm shortens by a²/15, where a = PL²/EI, and so does its moment."""
    monkeypatch.setattr("fossilfea.fem.procedures.stability.NOTABLE", 0.01)
    weak = ff.Material("weak", (YOUNG, "MPa"), 0.0, strength=ff.Strength(tension="45 MPa"))
    model = ff.Model(COLUMN, weak, FOOT, ff.Force(TOP, "0.01 N", "+x"))
    linear = model.solve(deflection="small").case().verdict().failure.load_factor
    steps = recorded(monkeypatch, large_deflection._Newton, "step")
    gain = model.solve().case().verdict().failure.load_factor / linear - 1
    assert gain == pytest.approx((0.01 * linear * 100**2 / EI) ** 2 / 15, 0.15)
    assert len(steps) == 1


def test_a_whisker_that_turns_far_does_not_slow_the_solver(monkeypatch):
    """With the preconditioner that suits the block, a solve would take 200 iterations."""
    whole = block((8, 8, 12), (8, 8, 12), "hexahedron")
    x, y, z = whole.centroids_m.T * 1e3
    cells = whole.blocks[0].nodes[(z < 8) | ((x < 1) & (y < 1))]
    used, cells = np.unique(cells, return_inverse=True)
    points = whole.points_mm[used]
    points[:, 2] += 9 * np.maximum(points[:, 2] - 8, 0)
    mesh = ff.Mesh((points, "mm"), {"hexahedron": cells.reshape(-1, 8)})
    solves = recorded(monkeypatch, FreeUnknowns, "iterate")
    solved(mesh, FOOT, ff.Force(TOP, "2 N", "+x"), deflection="large")
    assert max(how.iterations for _, how in solves) < 60


def test_a_held_strip_stiffens():
    """CalculiX gives 1.35 mm with NLGEOM, and 2.97 mm without."""
    middle = ff.Force(ff.Box("0.9 -1 48 mm", "2 11 52 mm") & ff.Facing("+x"), "10 N", "-x")
    mesh = block((1, 10, 100), (1, 3, 30), "hexahedron20")
    case = ff.Model(mesh, ff.COMPACT, [FOOT, ff.Fixed(TOP)], middle).solve().case()
    assert case.max_displacement_mm == pytest.approx(1.35, 0.02)
    assert case.linear_max_displacement_mm == pytest.approx(2.97, 0.03)


def with_node(point_mm):
    points = np.vstack([COLUMN.points_mm, point_mm])
    return ff.Mesh((points, "mm"), {"hexahedron": COLUMN.blocks[0].nodes}), len(points) - 1


def sliding(nodes):
    chosen = np.tile([True] * 3 + [False] * 3, (len(nodes), 1))
    return Freedoms(np.array(nodes), chosen, np.tile(np.eye(3), (len(nodes), 1, 1)))


def test_a_rigid_arm_lowers_the_buckling_load_and_turns_with_the_column():
    mesh, end = with_node([1, 1, 200])
    arm = RigidLink("arm", sliding(np.flatnonzero(mesh.points_mm[:, 2] == 100)), end)

    def loaded(*load):
        load = NodalLoad(np.array([end]), np.array([load]), name="load", cases=None)
        return solved(mesh, FOOT, load, links=[arm])

    k = brentq(lambda x: x * np.tan(x) - 1, 0.1, 1.5) / 100
    assert loaded(0, 0, -0.1, 0, 0, 0).buckling.load_factor == pytest.approx(k**2 * EI / 0.1, 0.01)
    case, radius = loaded(0, 0, 0, 0, 1e-3 * EI / 100, 0), 100
    known = radius * (1 - np.cos(1)) + 100 * np.sin(1), radius * np.sin(1) + 100 * np.cos(1) - 200
    assert case.displacement_mm[end, ::2] == pytest.approx(known, 0.005)
    assert case.strain_energy_J == pytest.approx(1e-3 * EI / 200, 0.005)


def test_a_slack_rod_stiffens_as_it_turns():
    """A soft rod along the column, whose tip moves across it: only its stretch resists."""
    mesh, end = with_node([0, 0, 110])
    tip = int(np.flatnonzero((mesh.points_mm == [0, 0, 100]).all(1))[0])
    one = np.ones(1)
    rod = Rods(np.array([1]), np.array([[tip, end]]), 1e-6 * one, 1e6 * one, 0 * one)
    held = NodalSupport(sliding([end]), np.zeros((1, 6)), name="anchor", cases=None)
    moved = ff.Displacement(TOP, "5 0 0 mm")
    case = solved(mesh, [FOOT, held, moved], (), links=[rod], deflection="large")
    length = np.hypot(5, 10)
    known = (length - 10) / 10 * np.array([-5, 0, 10]) / length
    assert case.reactions["anchor"].force_N == pytest.approx(known, abs=1e-6)


def test_a_shallow_arch_snaps_through_before_linear_theory_has_it():
    """A pinned sine, with the closed form for the first sine of its load."""
    flat, rise = block((1, 4, 100), (1, 1, 10), "hexahedron20"), 1.0
    points = flat.points_mm + np.outer(rise * np.sin(np.pi * flat.points_mm[:, 2] / 100), [1, 0, 0])
    arch = ff.Mesh((points, "mm"), {"hexahedron20": flat.blocks[0].nodes})
    hinges = [ff.Fixed(ff.Box(f"0.4 -1 {z - 1} mm", f"0.6 5 {z + 1} mm")) for z in (0, 100)]
    case = solved(arch, hinges, ff.Pressure(ff.Facing("+x"), "10 kPa"))
    height = rise * np.sqrt(3)  # over twice the radius of gyration
    peak = (1 + 2 * ((height**2 - 1) / 3) ** 1.5 / height) * rise * YOUNG / 12 * (np.pi / 100) ** 4
    assert case.verdict().failure.mode == "buckling"
    assert 0.01 * case.buckling.load_factor == pytest.approx(peak * np.pi / 4, 0.02)


def test_the_choice_of_deflection_is_kept_and_checked():
    model = ff.Model(COLUMN, BEAM, FOOT, ff.Force(TOP, "2 N", "+x"), deflection="small")
    assert model.solve().case().deflection == "small"
    with pytest.raises(ff.FossilFEAError, match="deflection cannot be 'big'"):
        model.solve(deflection="big")


@pytest.mark.parametrize("name", ["elastica", "euler"])
def test_calculix_decks_meet_their_closed_forms(name, data):
    text = (data / "calculix-nonlinear" / f"{name}.inp").read_text()

    def table(keyword):
        lines = re.search(rf"\*{keyword}[^\n]*\n([^*]*)", text)[1].splitlines()
        return np.loadtxt(lines, delimiter=",")

    elements, forces = table("ELEMENT")[:, 1:].astype(int) - 1, table("CLOAD")
    mesh = ff.Mesh((table("NODE")[:, 1:], "mm"), {"tetra10": elements})
    values = np.eye(6)[forces[:, 1].astype(int) - 1] * forces[:, 2:]
    load = NodalLoad(forces[:, 0].astype(int) - 1, values, name="tip", cases=None)
    material, clamp = ff.Material("m", "17 GPa", 0.0), ff.Fixed(ff.End("-x", "0 mm"))
    case = ff.Model(mesh, material, clamp, load).solve().case()
    if name == "euler":
        assert 0.1 * case.buckling.load_factor == pytest.approx(0.349548, 0.01)
    else:
        assert case.displacement_mm[724, ::2] == pytest.approx([-55.5, 81.061], 0.01)


def test_a_muscle_between_its_ends_buckles_a_cantilever_as_if_it_were_pinned():
    """Its line runs through the foot, so the load is four times a dead one's (Timoshenko)."""
    ends = (ff.End(end, depth="0.01 mm") for end in ("-z", "+z"))
    muscle = ff.MuscleBetween(*ends, "30 N", wrapping="uniform")
    (case,) = ff.Model(COLUMN, ff.COMPACT, FOOT, muscle).solve().summary()["cases"]
    assert case["buckling"]["load_factor"] == pytest.approx(4 * 2 * EULER_N / 30, 0.02)


def test_a_muscle_between_bodies_keeps_its_line_in_large_deflection():
    """Along a cantilever's axis, it adds no moment at the foot however far the tip sways."""
    ends = (ff.End(end, depth="0.01 mm") for end in ("-z", "+z"))
    loads = ff.MuscleBetween(*ends, "10 N", wrapping="uniform"), ff.Force(TOP, "0.4 N", "+x")
    (case,) = (
        ff.Model(COLUMN, ff.COMPACT, FOOT, loads, deflection="large").solve().summary()["cases"]
    )
    moment_N_m = np.linalg.norm(case["supports"][0]["moment_N_m"])
    assert moment_N_m == pytest.approx(0.4 * 0.1, 0.02)
