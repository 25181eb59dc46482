"""The verdict is the same on any mesh, and leaves nothing out."""

import functools

import numpy as np
import pytest
import trimesh
from helpers.shapes import block

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.fem.model.nodal import Freedoms, NodalLoad, NodalSupport
from fossilfea.fem.strength import spot
from fossilfea.fem.strength.submodel.rounding import DrawnSurface
from fossilfea.geometry.order import with_order
from fossilfea.over_time import Pulse

BASE, TIP = ff.End("-z", "0.01 mm"), ff.End("+z", "0.01 mm")
PULL = ff.Force(TIP, "8042.5 N", "+z")  # 40 MPa over the groove's section
BITE = ff.Force(ff.End("+x", "0.1 mm"), "80 N", "-z")


def failure(mesh, supports, loads, materials=ff.COMPACT, order=2, **options):
    model = ff.Model(mesh, materials, supports, loads, element_order=order, deflection="small")
    return model.solve().case().verdict(**options).failure


def revolved(profile, size, sections=96):
    shape = trimesh.creation.revolve(np.array(profile, dtype=float), sections=sections)
    return ff.mesh_surface(ff.Surface((shape.vertices, "mm"), shape.faces), size)


@functools.cache
def grooved(half=False):
    turn = np.linspace(0, np.pi / 2, 13) if half else np.linspace(-np.pi / 2, np.pi / 2, 25)
    groove = np.column_stack([10 - 2 * np.cos(turn), 2 * np.sin(turn)])
    start = [[0, 0]] if half else [[0, -25], [10, -25]]
    return revolved([*start, *groove, [10, 25], [0, 25]], "5 mm")


def toothed(length):
    """A tooth of 4 by 4 by 12 mm, on the side of a jaw."""
    cells = block((32, 20, length), (8, 5, length // 4), "hexahedron")
    x, y, z = cells.centroids_m.T * 1e3
    kept = (x < 20) | ((abs(y - 10) < 2) & (abs(z - length + 10) < 2))
    used, nodes = np.unique(cells.blocks[0].nodes[kept], return_inverse=True)
    return ff.Mesh((cells.points_mm[used], "mm"), {"hexahedron": nodes.reshape(-1, 8)})


@pytest.mark.parametrize(("way", "strength"), [("+z", 133), ("-z", 193)])
@pytest.mark.parametrize("depth", ["0.01 mm", "5.1 mm"])
def test_a_clamped_bar_fails_at_its_strength(way, strength, depth):
    held = ff.Fixed(ff.End("-z", depth))
    found = failure(block((10, 10, 25), (2, 2, 5)), held, ff.Force(TIP, "10 kN", way))
    assert found.load_factor == pytest.approx(strength / 100, rel=0.02)
    assert (found.mode, found.settled) == ({"+z": "tension", "-z": "compression"}[way], True)


def test_a_tube_in_torsion_fails_at_79_MPa():
    mesh = with_order(revolved([[8, 0], [10, 0], [10, 30], [8, 30], [8, 0]], "4 mm", 48), 2)

    class Torque(ff.Force):
        def apply(self, mesh, properties):
            load = super().apply(mesh, properties)
            arms, torque_N_m = load.patch.points_m * [1, 1, 0], 79 * np.pi / 20 * (1e4 - 8**4) / 1e3
            polar_m4 = load.patch.areas_m2 @ np.square(arms).sum(1)
            return load.on(load.patch, np.cross([0, 0, 1], arms) * torque_N_m / polar_m4)

    found = failure(mesh, ff.Fixed(BASE), Torque(TIP, "1 N", "+z"))
    assert found.load_factor == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize(
    ("kind", "cells", "order"),
    [
        ("tetra", (1, 1, 3), 2),
        ("tetra", (4, 4, 12), 2),
        ("tetra", (2, 2, 6), 1),
        ("hexahedron", (2, 2, 6), 2),
        ("hexahedron20", (2, 2, 4), 2),
        ("wedge", (2, 2, 6), 2),
    ],
)
def test_a_stub_has_the_beams_stress_at_its_clamp(kind, cells, order):
    mesh, push = block((10, 10, 30), cells, kind), ff.Force(TIP, "600 N", "+x")
    found = failure(mesh, ff.Fixed(BASE), push, order=order)
    assert found.stress_MPa == pytest.approx(108, rel=0.05)
    assert found.at_mm[2] < 2


@pytest.mark.parametrize("length", [40, pytest.param(600, marks=pytest.mark.slow)])
def test_a_tooth_fails_at_its_root(length):
    """It is one element thick."""
    found = failure(toothed(length), ff.Fixed(BASE), BITE)
    assert found.stress_MPa == pytest.approx(103, rel=0.05)
    assert found.length_mm == 0.5
    assert found.at_mm[::2] == pytest.approx((20, length - 8), abs=1)


@pytest.mark.slow
@pytest.mark.parametrize("solve", [ff.Model.solve_over_time, ff.Model.solve_transient])
def test_a_slow_bite_breaks_the_tooth_as_a_steady_one_does(solve):
    response = solve(ff.Model(toothed(40), ff.COMPACT, ff.Fixed(BASE), Pulse(BITE, "20 ms")))
    assert response.failure.stress_MPa == pytest.approx(103, rel=0.05)


@pytest.mark.slow
def test_a_levers_verdict_does_not_follow_the_mesh():
    pivots = [ff.Hinge("0 0 3 mm", "0 10 3 mm"), ff.Pin("0 5 18 mm", "x")]
    coarse, fine = (
        failure(block((10, 10, 100), (n, n, 10 * n)), pivots, ff.Force(TIP, "50 N", "-x"))
        for n in (2, 4)
    )
    assert coarse.load_factor == pytest.approx(fine.load_factor, rel=0.02)


@pytest.mark.slow
def test_a_groove_has_one_stress_whole_or_halved_or_beside_a_speck():
    """CalculiX gives 82.5 MPa for the same fit to an axisymmetric model."""
    speck = ff.Force(ff.Box("-11 -11 2.5 mm", "11 11 4 mm"), "0.001 N", "+z")
    plane = [ff.Fixed(BASE, "z"), ff.Pin("0 0 25 mm", "xy"), ff.Pin("7 0 25 mm", "y")]
    whole = failure(grooved(), ff.Fixed(BASE), [PULL, speck]).stress_MPa
    assert whole == pytest.approx(82.5, rel=0.03)
    assert failure(grooved(half=True), plane, PULL).stress_MPa == pytest.approx(whole, rel=0.02)


@pytest.mark.slow
def test_a_mesh_from_a_file_is_refined_on_a_smooth_surface():
    """Its groove is four facets across."""
    mesh = evolve(grooved(), true_surface=None)
    assert failure(mesh, ff.Fixed(BASE), PULL).stress_MPa == pytest.approx(82.5, rel=0.06)


@pytest.mark.parametrize("axes", ["xyz", "z"])
def test_a_plate_on_a_table_is_not_bent(axes):
    press = ff.Pressure(ff.Box("0 0 1.9 mm", "12 24 3 mm") & ff.Facing("+z"), "100 MPa")
    pins = [ff.Pin("40 0 0 mm", "xy"), ff.Pin("40 24 0 mm", "x")] * (axes == "z")
    found = failure(block((40, 24, 2), (20, 6, 1)), [ff.Fixed(BASE, axes), *pins], press)
    # As a beam on one linear traction it would bear over 3,000 MPa.
    assert 1.93 / 1.6 < found.load_factor < 1.93 * 1.02


def test_a_long_grip_is_judged_at_its_mouth():
    grip, push = ff.Fixed(ff.End("-z", "60.1 mm")), ff.Force(TIP, "500 N", "+x")
    found = failure(block((10, 10, 100), (2, 2, 20)), grip, push)
    assert found.stress_MPa == pytest.approx(500 * 40 * 6 / 1000, rel=0.05)


def test_weight_and_a_spring_bed_and_a_set_displacement_reach_the_submodel():
    mesh = block((10, 10, 30), (2, 2, 6))
    heavy = evolve(ff.COMPACT, density_kg_m3=2000.0)
    weight = ff.Gravity("+x", "2e5 m/s^2")  # 1,200 N, at half the stub's length
    assert failure(mesh, ff.Fixed(BASE), weight, heavy).stress_MPa == pytest.approx(108, rel=0.07)
    bed, push = ff.Elastic(BASE, "50 MPa/mm"), ff.Force(TIP, "600 N", "+x")
    assert failure(mesh, bed, push).stress_MPa == pytest.approx(108, rel=0.05)
    ends = [ff.Fixed(BASE), ff.Displacement(TIP, "0 0 0.15 mm")]
    case = ff.Model(mesh, ff.COMPACT, ends).solve().case()
    assert case.verdict().failure.stress_MPa == pytest.approx(
        -case.reactions["support 1"].force_N[2] / 100, rel=0.02
    )


def test_a_fit_stays_within_one_material():
    """Side by side and with no Poisson's effect, each bears its own modulus times the strain."""
    strength = ff.Strength(tension="100 MPa")
    soft = ff.Material("soft", "1 GPa", 0, strength=strength)
    stiff = ff.Material("stiff", "10 GPa", 0, strength=strength).within(ff.End("+x", "1 mm"))
    ends = [ff.Fixed(BASE), ff.Displacement(TIP, "0 0 0.03 mm")]
    case = ff.Model(block((2, 1, 3), (6, 3, 6)), [soft, stiff], ends).solve().case()
    assert case.verdict(length="1 mm").safety_factor == pytest.approx(
        {"soft": 10, "stiff": 1}, rel=1e-3
    )


def test_a_decks_plane_is_exact_and_its_point_load_is_never_settled():
    mesh = with_order(block((10, 10, 30), (2, 2, 6)), 2)
    x, _, z = mesh.points_mm.T
    nodes = np.flatnonzero((z == 0) | (x == 0))
    chosen = np.zeros((len(nodes), 6), dtype=bool)
    chosen[:, 0], chosen[z[nodes] == 0, :3] = True, True
    freedoms = Freedoms(nodes, chosen, np.tile(np.eye(3), (len(nodes), 1, 1)))
    held = NodalSupport(freedoms, 0.0 * chosen, name="held", cases=None)
    assert failure(mesh, held, ff.Force(TIP, "10 kN", "+z")).stress_MPa == pytest.approx(
        100, rel=0.02
    )
    corner = np.array([mesh.points_m.sum(1).argmax()])
    poke = NodalLoad(corner, np.array([[0, 0, 500.0, 0, 0, 0]]), name="poke", cases=None)
    verdict = ff.Model(mesh, ff.COMPACT, held, poke).solve().case().verdict()
    assert [warning.code for warning in verdict.warnings] == ["verdict-at-point-load"]
    assert not verdict.failure.settled


@pytest.mark.slow
def test_hot_spots_refined_side_by_side_give_the_same_verdict(monkeypatch):
    found = []
    for threads in "13":
        monkeypatch.setenv("FOSSILFEA_THREADS", threads)
        found.append(failure(toothed(40), ff.Fixed(BASE), BITE))
    assert found[1].load_factor == pytest.approx(found[0].load_factor, rel=1e-4)
    assert found[1].uncertainty_percent == pytest.approx(found[0].uncertainty_percent, abs=0.01)


def test_a_budget_that_stops_refinement_is_admitted(monkeypatch):
    monkeypatch.setattr(spot, "MOST_ELEMENTS", 100)
    found = failure(toothed(40), ff.Fixed(BASE), BITE)
    assert not found.settled
    assert found.uncertainty_percent > 3


def test_the_length_follows_the_input_and_the_specimen():
    pull = ff.Force(TIP, "1 N", "+z")
    assert failure(block((1, 1, 5), (1, 1, 3)), ff.Fixed(BASE), pull).length_mm == pytest.approx(
        0.1
    )
    voxels = ff.mesh_scan(ff.Scan(np.pad(np.ones((8, 3, 3)), 1), "2 mm"), 0.5, voxels=True)
    assert failure(voxels, ff.Fixed(BASE), pull).length_mm == pytest.approx(2)
    with pytest.raises(ff.InputError, match="length"):
        failure(voxels, ff.Fixed(BASE), pull, length="0 mm")


def scanned_rod(voxel_mm, radius_mm):
    across, along = np.arange(-14, 14, voxel_mm) + 0.13, np.arange(0, 60, voxel_mm)
    z, y, x = np.meshgrid(*(a + voxel_mm / 2 for a in (along, across, across)), indexing="ij")
    values = np.clip(0.5 - (np.hypot(x, y) - radius_mm(z - 30)) / (1.5 * voxel_mm), 0, 1)
    mesh = ff.mesh_scan(ff.Scan(values, (voxel_mm, "mm")), 0.5, element_size="5 mm")
    return failure(
        mesh, ff.Fixed(ff.End("-z", "1 mm")), ff.Force(ff.End("+z", "1 mm"), "5 kN", "+z")
    )


def test_a_coarse_scan_of_a_smooth_waist_hides_nothing():
    assert scanned_rod(2, lambda z: 10 - 4 * np.exp(-((z / 12) ** 2))).blur_percent == 0


@pytest.mark.slow
def test_a_coarse_scan_of_a_notch_foresees_what_a_fine_one_finds():
    coarse, fine = (scanned_rod(mm, lambda z: np.minimum(6 + abs(z), 10)) for mm in (2, 0.5))
    assert fine.blur_percent is None and coarse.load_factor > 1.5 * fine.load_factor
    foreseen = coarse.load_factor * (1 - coarse.blur_percent / 100)
    assert foreseen == pytest.approx(fine.load_factor, rel=0.1)


@pytest.mark.parametrize("length", [5, 1000])
def test_a_stub_of_any_size_has_the_beams_stress(length):
    side = length / 4
    push = ff.Force(TIP, f"{100 * side**3 / 6 / length} N", "+x")
    found = failure(block((side, side, length), (2, 2, 6)), ff.Fixed(BASE), push)
    assert found.stress_MPa == pytest.approx(100, rel=0.05)


def test_a_bent_sandwich_has_the_stress_of_its_transformed_section():
    core = ff.Material("core", "2 GPa", 0.4).within(ff.Box("2 -1 -1 mm", "8 11 61 mm"))
    mesh, push = block((10, 10, 60), (5, 2, 10)), ff.Force(TIP, "200 N", "+x")
    found = failure(mesh, ff.Fixed(BASE), push, [ff.COMPACT, core])
    second_moment = 10 * (10**3 - 0.9 * 6**3) / 12
    assert found.stress_MPa == pytest.approx(200 * 60 * 5 / second_moment, rel=0.05)


def test_a_plate_of_long_voxels_has_the_beams_stress():
    scan = ff.Scan(np.pad(np.ones((10, 20, 2)), 1), "0.5 0.5 3 mm")
    mesh = ff.mesh_scan(scan, 0.5, voxels=True)
    found = failure(mesh, ff.Fixed(BASE), ff.Force(TIP, "1 N", "+x"))
    assert found.stress_MPa == pytest.approx(18, rel=0.05)


@functools.cache
def voxel_rod(way):
    """Twelve voxels across. Its verdict, and the greatest stress of a smooth rod under its load."""
    along = np.divide(way, np.linalg.norm(way))
    points = np.indices((44, 44, 44)).T - [21.3, 21.6, 21.2]
    rod = (np.linalg.norm(np.cross(points, along), axis=3) < 6) & (abs(points @ along) < 15)
    mesh = ff.mesh_scan(ff.Scan(rod * 1.0, "1 mm"), 0.5, voxels=True)
    base, tip = (ff.End(d, "2 mm") & ff.Facing(d, "45 deg") for d in map(tuple, (-along, along)))
    pull = ff.Force(tip, f"{10 * np.pi * 6**2} N", tuple(along), name="pull")
    case = ff.Model(mesh, ff.COMPACT, ff.Fixed(base), pull, deflection="small").solve().case()
    load = case.conditions.loads["pull"]
    through = np.average(mesh.points_mm, axis=0, weights=load.forces_N @ along)
    beam_MPa = 10 * (1 + 4 * np.linalg.norm(np.cross(through - [21.3, 21.6, 21.2], along)) / 6)
    shaft = ~(ff.End(tuple(along), "10 mm") | ff.End(tuple(-along), "10 mm"))
    return case.verdict({"shaft": shaft}), beam_MPa, (load.tractions_Pa @ along).max() / 1e6


SLANTS = [(0.08, 0, 1), (0.4, 0.15, 1), (1, 1, 1)]


@pytest.mark.slow
@pytest.mark.parametrize("way", SLANTS)
def test_the_steps_of_a_slanting_voxel_rod_are_no_notches(way):
    verdict, beam_MPa, _ = voxel_rod(way)
    (check,) = (c for c in verdict.checks if (c.region, c.mode) == ("shaft", "tension"))
    assert check.judged.stress_MPa == pytest.approx(beam_MPa, rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("way", SLANTS)
def test_nor_are_those_at_its_ends(way):
    verdict, *stresses_MPa = voxel_rod(way)
    assert verdict.failure.load_factor == pytest.approx(133 / max(stresses_MPa), rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("radius", [5, 20])
def test_a_hole_in_a_plate_has_howlands_stress(radius):
    """A hole of a fifth of the width raises the gross stress 3.14 times.

    Its facets are 0.5 or 2 mm wide.
    """
    turn = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    ring = np.column_stack([np.cos(turn), np.sin(turn)])
    points = radius * np.vstack([ring, ring / np.abs(ring).max(1, keepdims=True) * [5, 12]])
    a, b = np.arange(64), (np.arange(64) + 1) % 64
    faces = np.vstack([np.column_stack([a, a + 64, b + 64]), np.column_stack([a, b + 64, b])])
    plate = trimesh.creation.extrude_triangulation(points, faces, radius / 2)
    surface = ff.Surface((plate.vertices[:, [2, 0, 1]], "mm"), plate.faces)
    mesh = ff.mesh_surface(surface, f"{1.2 * radius} mm")
    found = failure(mesh, ff.Fixed(BASE), ff.Force(TIP, f"{50 * radius**2} N", "+z"))
    assert found.stress_MPa == pytest.approx(31.4, rel=0.05)


@pytest.mark.slow
def test_a_shoulders_fillet_far_finer_than_the_mesh_has_its_stress():
    """CalculiX gives a Kt of 2.11, on axisymmetric six-node triangles of 1, 0.5 and 0.25 mm."""
    turn = np.linspace(0, np.pi / 2, 13)
    fillet = np.column_stack([60 - 10 * np.sin(turn), 10 - 10 * np.cos(turn)])
    mesh = revolved([[0, -150], [75, -150], [75, 0], *fillet, [50, 150], [0, 150]], "35 mm", 64)
    found = failure(mesh, ff.Fixed(BASE), ff.Force(TIP, f"{10 * np.pi * 50**2} N", "+z"))
    assert found.stress_MPa == pytest.approx(21.1, rel=0.03)


def test_a_drawn_curve_is_rounded_and_its_flats_and_lone_corners_are_not():
    """A rod with a rounded end, and a cone that leaves it at only 14 degrees."""
    turn = np.linspace(0, np.pi / 2, 7)
    profile = [
        [0, -40],
        [5, -40],
        [10, -20],
        *np.column_stack([6 + 4 * np.cos(turn), 4 * np.sin(turn)]),
        [0, 4],
    ]
    shape = trimesh.creation.revolve(np.array(profile), sections=24)
    points, faces = trimesh.sample.sample_surface(shape, 3000, seed=0)
    moved = points + DrawnSurface(shape.vertices, shape.faces).bulges_m(points, faces)

    def error(points):
        radii, z = np.hypot(*points[:, :2].T), points[:, 2]
        sides = np.where(z > 0, np.hypot(radii - 6, z) - 4, radii - np.minimum(15 + z / 4, 10))
        return np.abs(
            np.where(z < -39.999, z + 40, np.where((z > 0) & (radii < 6), z - 4, sides))
        ).max()

    assert error(moved) < error(points) / 4


def test_a_rebuilt_surface_leaves_submodels_its_own_triangles():
    """Two balls that overlap, which a grid must join."""
    ball = trimesh.creation.icosphere(2, radius=10)
    both = ball + ball.copy().apply_translation([12, 0, 0])
    mesh = ff.mesh_surface(ff.Surface((both.vertices, "mm"), both.faces), "8 mm")
    points_m, triangles = mesh.true_surface
    centres = points_m[triangles].mean(1) * 1e3
    given = both.triangles_center
    assert mesh.record["route"] == "contour of the winding number"
    assert np.sort(centres[centres[:, 0] < -1], axis=0) == pytest.approx(
        np.sort(given[given[:, 0] < -1], axis=0), abs=1e-6
    )
    assert np.linalg.norm(centres - [6, 0, 0], axis=1).min() > 7


def test_a_support_on_scattered_nodes_does_not_bear_on_its_one_whole_face():
    mesh = block((10, 10, 25), (4, 4, 3))
    points = mesh.points_m.copy()
    i, j = np.rint(points[:, :2] / 0.0025).T
    raised = (points[:, 2] == 0) & ((i + j) % 2 == 1) & (i + j > 1)
    points[raised, 2] = 1e-4
    held, pull = ff.Fixed(ff.End("-z", "0.01 mm")), ff.Force(TIP, "10 kN", "+z")
    found = failure(evolve(mesh, points_m=points), held, pull)
    assert found.load_factor == pytest.approx(133 / 100, rel=0.25)
