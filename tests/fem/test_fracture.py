"""Progressive damage, on bars and beams whose peak load and energy are known."""

import numpy as np
import pytest
import trimesh
from scipy.optimize import brentq

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.fem.procedures.fracture import refining
from fossilfea.fem.procedures.fracture.fracture import FractureSettings, solve_fracture
from fossilfea.fem.strength.verdict import Failure
from tests.helpers.shapes import block

FOOT, TIP = ff.End("-z", "0.01 mm"), ff.End("+z", "0.01 mm")
PULL = ff.Force(TIP, "0 0 1000 N")


def bone(name, strength_MPa, ratio=0.3, **more):
    limits = {"tension": (strength_MPa, "MPa"), "compression": (1.5 * strength_MPa, "MPa")}
    return ff.Material(name, "20 GPa", ratio, strength=ff.Strength(**limits), **more)


def bar(layers, kind="hexahedron", moved=None, loads=PULL, ratio=0.3):
    """4 x 4 x 20 mm and clamped, with one layer that is 5% weaker than the rest."""
    mesh = block((4, 4, 20), (layers // 5, layers // 5, layers), kind)
    weak = bone("weak", 100, ratio, where=ff.Box("-1 -1 8 mm", ([5, 5, 8 + 20 / layers], "mm")))
    held = [ff.Fixed(FOOT), *([ff.Displacement(TIP, moved, "+z")] if moved else [])]
    return ff.Model(mesh, [bone("bone", 105, ratio), weak], held, loads)


def area_J(found):
    return np.diff(found.displacements_m) @ (found.loads_N[1:] + found.loads_N[:-1]) / 2


@pytest.mark.parametrize("energy_J_m2", [827, 20_000])
@pytest.mark.parametrize(
    ("layers", "kind"), [(5, "hexahedron"), (10, "hexahedron"), (20, "hexahedron"), (10, "tetra")]
)
def test_a_weak_slice_peaks_at_its_strength_and_absorbs_its_energy(layers, kind, energy_J_m2):
    found = bar(layers, kind).fracture(energy=(energy_J_m2, "J/m^2"))
    assert (found.material, found.mode, found.is_complete) == ("weak", "tension", True)
    assert found.peak_load_N == pytest.approx(100 * 16, rel=0.02)
    assert found.load_factor == pytest.approx(1.6, rel=0.02)
    assert area_J(found) == pytest.approx(energy_J_m2 * 16e-6, rel=0.1)
    assert found.work_to_fracture_J == pytest.approx(energy_J_m2 * 16e-6, rel=0.1)


@pytest.mark.parametrize("size_mm", [4, 3, pytest.param(2, marks=pytest.mark.slow)])
def test_so_does_one_in_tetrahedra_that_lie_anyhow(size_mm):
    """The crack starts at one side, and misses the elements' centres."""
    box = trimesh.creation.box(bounds=[[0, 0, 0], [4, 4, 20]])
    mesh = ff.mesh_surface(ff.Surface((box.vertices, "mm"), box.faces), (size_mm, "mm"))
    model = evolve(bar(10), mesh=mesh)
    for energy_J_m2 in (827, 20_000):
        found = model.fracture(energy=(energy_J_m2, "J/m^2"))
        assert (found.material, found.is_complete) == ("weak", True)
        assert found.peak_load_N == pytest.approx(100 * 16, rel=0.02)
        assert area_J(found) == pytest.approx(energy_J_m2 * 16e-6, rel=0.1)
        assert found.work_to_fracture_J == pytest.approx(energy_J_m2 * 16e-6, rel=0.1)


def test_the_hinge_of_a_crack_from_one_side_is_broken_too():
    found = bar(5, "tetra").fracture(energy="20 kJ/m^2")
    slice_ = np.abs(found.system.mesh.centroids_m[:, 2] - 0.01) < 0.002
    assert (found.damage(-2)[slice_] < 0.5).any()
    assert found.damage() == pytest.approx(slice_ * 1.0)
    assert found.work_to_fracture_J == pytest.approx(20e3 * 16e-6, rel=0.01)


@pytest.mark.parametrize(("layers", "energy_J_m2"), [(5, 827), (10, 827), (10, 20_000)])
@pytest.mark.parametrize(("slice_mm", "rest_MPa"), [(4, 100), (4, 101), (8, 110)])
def test_an_even_bar_or_a_thick_slice_breaks_once(layers, energy_J_m2, slice_mm, rest_MPa):
    weak = bone("weak", 100, 0.0, where=ff.Box("-1 -1 8 mm", ([5, 5, 8 + slice_mm], "mm")))
    mesh = block((4, 4, 20), (1, 1, layers), "hexahedron")
    model = ff.Model(mesh, [bone("bone", rest_MPa, 0.0), weak], ff.Fixed(FOOT), PULL)
    found = model.fracture(energy=(energy_J_m2, "J/m^2"))
    assert found.peak_load_N == pytest.approx(100 * 16, rel=0.005)
    assert area_J(found) == pytest.approx(energy_J_m2 * 16e-6, rel=0.04)
    assert found.work_to_fracture_J == pytest.approx(energy_J_m2 * 16e-6, rel=0.04)


def test_a_prescribed_displacement_follows_the_cohesive_law():
    """Past the peak, the ends part by the bar's stretch and by 2G/f times the strength lost."""
    found = bar(10, moved="0.05 mm", loads=(), ratio=0.0).fracture(energy="20 kJ/m^2")
    share, moved_mm = found.loads_N[1:] / 1600, found.displacements_mm[1:]
    assert found.load_factor == pytest.approx(0.1 / 0.05, rel=0.02)
    assert share == pytest.approx((0.4 - moved_mm) / (0.4 - 0.1), abs=0.02)


def test_damage_does_not_start_at_the_edge_of_a_grip():
    """The mesh's own stress there is far above that of the bar."""
    mesh, grip = block((4, 4, 16), (4, 4, 16), "hexahedron"), ff.End("-z", "4 mm")
    model = ff.Model(mesh, bone("bone", 100, 0.4), ff.Fixed(grip), PULL)
    assert model.solve().case().samples.principal_stress_MPa.max() > 1.2 * 1000 / 16
    assert model.fracture(stop_at="90 %").peak_load_N == pytest.approx(1600, rel=0.03)


def test_a_large_beam_breaks_at_its_surface_stress_on_few_elements_and_a_tough_one_bears_more():
    mesh, load = block((100, 100, 800), (2, 1, 16)), ff.Force(TIP, "1 0 0 kN")
    model = ff.Model(mesh, bone("bone", 100), ff.Fixed(FOOT), load, deflection="small")
    elastic_N = 100 * 100**3 / 6 / 800
    assert model.fracture(stop_at="90 %").peak_load_N == pytest.approx(elastic_N, rel=0.08)
    # Wholly plastic, with 1.5 times the strength in compression, it bears 1.8 times that.
    finer = evolve(model, mesh=block((100, 100, 800), (5, 1, 40), "hexahedron"))
    tough = finer.fracture(energy="500 kJ/m^2", stop_at="90 %")
    assert tough.peak_load_N / elastic_N == pytest.approx(1.8, rel=0.05)


def notched_plate():
    """40 mm wide and 6 thick, with a notch 10 mm deep, on elements of 10 mm."""
    outline = [[0, -60], [40, -60], [40, 0], [40, 60], [0, 60], [0, 1.5], [10, 0], [0, -1.5]]
    faces = [[0, 1, 7], [1, 6, 7], [1, 2, 6], [2, 3, 6], [3, 5, 6], [3, 4, 5]]
    plate = trimesh.creation.extrude_triangulation(outline, faces, 6)
    mesh = ff.mesh_surface(ff.Surface((plate.vertices, "mm"), plate.faces), "10 mm")
    held, pull = ff.Fixed(ff.End("-y", "0.01 mm")), ff.Force(ff.End("+y", "0.01 mm"), "1 kN", "+y")
    return ff.Model(mesh, ff.COMPACT, held, pull, deflection="small")


@pytest.mark.slow
def test_a_notch_in_large_elements_breaks_near_the_load_of_fracture_mechanics():
    """K = 1.50 σ √(πa) for an edge crack through a quarter of the width, and K² = EG."""
    griffith_N = np.sqrt(20e9 * 827 / (np.pi * 0.01)) / 1.5 * 240e-6
    found = notched_plate().fracture(stop_at="90 %")
    assert 1 < found.peak_load_N / griffith_N < 4 / 3  # as the manual says
    assert not found.warnings


def test_a_notch_that_the_budget_leaves_coarse_is_warned_of(monkeypatch):
    monkeypatch.setattr(refining, "MOST_ADDED", 10)
    model, failure = (
        notched_plate(),
        Failure(4.1, "tension", "compact", (10, 0, 3), 32, 0.5, True, 1),
    )
    for system_on in (model.system_on, None):
        solved, settings = model.solve().case(), FractureSettings(stop_at="90 %")
        found = solve_fracture(solved, settings, None, failure, system_on)
        assert [warning.code for warning in found.warnings] == ["fracture-coarse"]


def test_a_testing_machine_records_a_drop_where_the_path_turns_back():
    path = {"displacements_m": [0, 4, 2, 3, 5, 3], "loads_N": [0, 8, 3, 4, 2, 1]}
    found = evolve(
        bar(5).fracture(), **{name: np.array(each, float) for name, each in path.items()}
    )
    assert np.array(found.envelope) == pytest.approx(
        np.array([[0, 4000, 4000, 5000, 5000], [0, 8, 3, 2, 1]])
    )


def test_the_grain_sets_the_peak():
    mesh = block((4, 4, 20), (1, 1, 5), "hexahedron")
    model = ff.Model(mesh, ff.CORTEX.with_grain(ff.Grain("+x")), ff.Fixed(FOOT), PULL)
    assert model.fracture().peak_load_N == pytest.approx(51 * 16, rel=0.03)


def test_a_leaning_column_breaks_by_the_secant_formula():
    """Its bending moment under a side force H is H tan(kL) / k, where k² = P/EI."""

    def broken(side_N, deflection):
        mesh = block((10, 10, 160), (2, 1, 32), "hexahedron")
        load = ff.Force(TIP, ([side_N, 0, -1000], "N"))
        model = ff.Model(mesh, bone("bone", 100, 0.0), ff.Fixed(FOOT), load, deflection=deflection)
        return model.fracture(stop_at="90 %")

    found = broken(40, "auto")
    turn = 160 * np.sqrt(1000 * found.load_factor / (20e3 * 1e4 / 12))
    unbent = broken(40 * np.tan(turn) / turn, "small")
    assert found.deflection_factor < 0.6
    assert found.load_factor == pytest.approx(unbent.load_factor, rel=0.05)


def test_a_bone_that_leans_breaks_where_that_bends_it_most():
    """Under a force off its axis, the moment is P e at the top, and P e sec(kL) at the foot."""
    mesh = block((100, 100, 1600), (2, 1, 32), "hexahedron")
    load = ff.Force(TIP & ff.Box("49 -1 0 mm", "101 101 1601 mm"), "0 0 -100 kN")
    top = bone("top", 45, 0.0, where=ff.End("+z", "300 mm"))
    model = ff.Model(mesh, [bone("shaft", 60, 0.0), top], ff.Fixed(FOOT), load)
    assert evolve(model, deflection="small").fracture(stop_at="90 %").material == "top"
    found = model.fracture(stop_at="90 %")
    assert (found.material, found.mode) == ("shaft", "tension")
    assert found.at_mm[2] < 300

    def spare_MPa(push_N):
        moment = 25 * push_N / np.cos(1600 * np.sqrt(push_N / (20e3 * 1e8 / 12)))
        return 60 - (moment / (1e6 / 6) - push_N / 1e4)

    assert found.peak_load_N == pytest.approx(brentq(spare_MPa, 1, 160e3), rel=0.05)


def test_a_slender_column_buckles_before_it_breaks():
    mesh, load = block((2, 2, 100), (1, 1, 25), "hexahedron"), ff.Force(TIP, "0 0 -1 N")
    found = ff.Model(mesh, ff.COMPACT, ff.Fixed(FOOT), load).fracture(stop_at="90 %")
    assert found.mode == "buckling"
    assert found.peak_load_N == pytest.approx(np.pi**2 * 20e3 * 16 / 12 / 4e4, rel=0.02)


def test_what_fracture_cannot_take_is_refused_by_name():
    def plain(material):
        return ff.Model(block(cells=(1, 1, 2)), material, ff.Fixed(FOOT), PULL)

    for model, options, words in (
        (bar(5, moved="1 mm"), {}, "both loads and a prescribed displacement"),
        (plain(ff.Material("bare", "1 GPa", 0.3)), {}, "No material has a strength"),
        (plain(bone("bone", 100, criterion="pistoia")), {}, "Pistoia"),
        (bar(5), {"energy": {"waek": "1 J/m^2"}}, "no material 'waek'"),
        (bar(5), {"energy": "3 J"}, "energy per area"),
        (bar(5), {"stop_at": "100 %"}, "at most 90%"),
    ):
        with pytest.raises(ff.InputError, match=words):
            model.fracture(**options)


def test_a_layer_with_a_strength_is_refused_since_it_would_never_break():
    lower = block((4, 4, 10), (1, 1, 2), "hexahedron")
    bodies = {
        "lower": lower,
        "upper": evolve(lower, points_m=lower.points_m + np.array([0, 0, 0.01])),
    }

    def joined(tissue):
        suture = ff.Joint("suture", [*bodies], "layer", thickness="0.5 mm", material=tissue)
        return ff.Model(bodies, bone("bone", 100, 0.0), ff.Fixed(FOOT), PULL, joints=suture)

    with pytest.raises(ff.InputError, match="layer 'suture' would hold beyond its strength"):
        joined(bone("weak", 5, 0.0)).fracture()
    found = joined(ff.Material("tough", "20 GPa", 0.0)).fracture(stop_at="90 %")
    assert found.peak_load_N == pytest.approx(100 * 16, rel=0.02)
