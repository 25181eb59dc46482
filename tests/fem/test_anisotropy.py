"""Orthotropic solids, against closed forms and scikit-fem."""

import numpy as np
import pytest
from matrices import by_node
from scipy.spatial.transform import Rotation

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.fem.system.large_rotation.corotational import CorotationalSolid
from fossilfea.fem.system.terms import Solid
from fossilfea.materials.assignment import assign
from fossilfea.materials.laws import Anisotropic
from tests.helpers.grained import OFF_AXIS, ashman, rollers
from tests.helpers.shapes import block

FOOT, TIP = ff.End("-z", "0.01 mm"), ff.End("+z", "0.01 mm")


def random_solid(kind, of=Solid):
    mesh = block((4, 5, 6), (2, 2, 2), kind, jitter=0.2)
    roots = np.random.default_rng(1).normal(size=(mesh.element_count, 6, 6))
    return of(mesh, Anisotropic(1e9 * (roots @ roots.swapaxes(1, 2) + 3 * np.eye(6))))


@pytest.mark.parametrize("kind", ["tetra", "tetra10", "hexahedron", "hexahedron20", "wedge"])
def test_kernels_agree_with_scikit_fem_for_any_stiffness(kind):
    solid = random_solid(kind)
    reference = solid.reference_tangent().toarray()
    scale = np.abs(reference).max()
    assert np.abs(by_node(solid.tangent()).toarray() - reference).max() < 1e-11 * scale
    moved = np.random.default_rng(2).normal(size=solid.mesh.points_m.shape)
    assert np.abs(solid.internal_force_N(moved).ravel() - reference @ moved.ravel()).max() < (
        1e-10 * scale
    )


@pytest.mark.parametrize(("kind", "solver"), [("tetra", "scikit-fem"), ("hexahedron", "multigrid")])
def test_off_axis_bar_has_the_closed_form_modulus(kind, solver):
    """With clamps left off, the stress is uniform, and the ends shear freely."""
    pull = [ff.Force(TIP, "0 0 100 N"), ff.Force(FOOT, "0 0 -100 N")]
    corner = ff.Box("-0.01 9.99 -0.01 mm", "0.01 10.01 0.01 mm")
    _, origin, other = rollers()
    held = [ff.Fixed(origin.where), ff.Fixed(other.where, ["y", "z"]), ff.Fixed(corner, "z")]
    model = ff.Model(block(cells=(1, 1, 3), kind=kind), ashman(OFF_AXIS), held, pull)
    samples = model.solve(solver, deflection="small").case().samples
    assert samples.stress_MPa[:, 2] / samples.strain[:, 2] == pytest.approx(16_717.29, rel=1e-6)


def test_hole_in_a_plate_has_lekhnitskiis_concentration():
    flat = block((1, 1, 1), (14, 1, 12), "hexahedron20")
    out, through, around = flat.points_mm.T
    way = np.c_[np.cos(around * np.pi / 2), np.sin(around * np.pi / 2)]
    x, z = (way * (30 / way.max(1, keepdims=True)) ** out[:, None]).T
    mesh = ff.Mesh((np.c_[x, 0.05 * through, z], "mm"), {"hexahedron20": flat.blocks[0].nodes})
    held = [ff.Fixed(ff.End(f"-{axis}", "0.001 mm"), axis) for axis in "xyz"]
    pull = ff.Force(TIP, "0 0 1.5 N")
    case = ff.Model(mesh, ashman(ff.Grain("+z", "+x")), held, pull).solve(deflection="small").case()
    expected = 1 + np.sqrt(2 * (np.sqrt(20 / 12) - 0.222 * 20 / 12) + 20 / 5.61)
    assert case.nodes.stress_MPa[:, 2].max() == pytest.approx(expected, rel=0.03)


def test_a_column_vibrates_and_buckles_by_the_modulus_along_it():
    bone = ashman(ff.Grain("+x", "+z"), density="2000 kg/m^3")
    mesh = block((2, 2, 100), (1, 1, 25), "hexahedron")
    model = ff.Model(mesh, bone, ff.Fixed(FOOT), ff.Force(TIP, "0 0 -1 N"))
    bending = 12e9 * 2e-3**4 / 12
    assert model.solve().case().buckling.load_factor == pytest.approx(
        np.pi**2 * bending / 0.04, rel=0.01
    )
    expected = 1.8751**2 / (2 * np.pi) * np.sqrt(bending / (2000 * 4e-6 * 0.1**4))
    assert model.modes(1).frequency_Hz[0] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("kind", ["tetra10", "hexahedron"])
def test_force_in_large_rotation_is_the_derivative_of_an_energy_that_turning_keeps(kind):
    solid, rng = random_solid(kind, CorotationalSolid), np.random.default_rng(3)
    points, rows = solid.mesh.points_m, solid.mesh.node_count
    strained, step = rng.normal(size=(2, rows, 3)) * 1e-5
    turned = Rotation.from_rotvec([0.3, 1, -0.6]).apply(points + strained) - points

    def energy(moved):
        return solid.force_and_energy(solid.deformation(moved))[1]

    assert energy(turned) == pytest.approx(energy(strained), rel=1e-8)
    slope = (energy(turned + 1e-3 * step) - energy(turned - 1e-3 * step)) / 2e-3
    assert (solid.internal_force_N(turned) * step).sum() == pytest.approx(slope, rel=1e-5)


def test_the_grain_turns_with_an_elastica():
    """PL²/EI = 2 gives a deflection of 0.49346 L, and a slope at the tip of 0.78175."""
    mesh = block((1, 1, 100), (1, 1, 40), "hexahedron")
    load = ff.Force(TIP, ([2 * 19_285 / 12 / 100**2, 0, 0], "N"))
    case = ff.Model(mesh, ff.CORTEX.with_grain("shaft"), ff.Fixed(FOOT), load).solve().case()
    assert case.displacement_mm[:, 0].max() == pytest.approx(49.346, rel=0.01)
    along = case.system.properties.materials[0].grain_field.at(np.array([[0, 0, 0.1]]))[0, 2]
    assert np.arctan(along[0] / along[2]) == pytest.approx(0.78175, rel=0.01)


@pytest.mark.parametrize(
    ("along", "force_N", "mode", "strength_MPa"),
    [
        ("+z", 1e3, "tension", 133),
        ("+z", -1e3, "compression", 193),
        ("+x", 1e3, "tension", 51),
        ("+y", -1e3, "compression", 133),
    ],
)
def test_verdict_uses_the_strength_along_or_across_the_grain(along, force_N, mode, strength_MPa):
    size, bone = (10, 10, 20), ff.CORTEX.with_grain(ff.Grain(along))
    load = ff.Force(TIP, ([0, 0, force_N], "N"))
    model = ff.Model(block(size, (2, 2, 3)), bone, rollers(size), load, deflection="small")
    failure = model.solve().case().verdict().failure
    assert (failure.mode, failure.load_factor) == (mode, pytest.approx(strength_MPa / 10, rel=1e-4))


def test_a_slow_pulse_across_the_grain_meets_the_modulus_and_the_strength_across_it():
    pulse = ff.over_time.Pulse(ff.Force(TIP, "0 0 100 N"), "20 ms")
    mesh, bone = block((4, 4, 80), (1, 1, 20), "hexahedron"), ff.CORTEX.with_grain(ff.Grain("+x"))
    model = ff.Model(mesh, bone, ff.Fixed(FOOT), pulse)
    for response in (model.solve_over_time(), model.solve_transient(damping_ratio=0.02)):
        assert response.safety_factor["cortex"] == pytest.approx(51 * 16 / 100, rel=0.01)
        stretch_mm = response.at("10 ms").max_displacement_mm
        assert stretch_mm == pytest.approx(100 * 80 / 16 / 12_095, rel=0.01)


def test_a_mirrored_specimen_with_a_mirrored_grain_gives_the_mirrored_answer():
    mesh, flip = block(cells=(1, 1, 4)), np.array([-1, 1, 1])
    other = ff.Mesh((mesh.points_mm * flip, "mm"), {"tetra": mesh.blocks[0].nodes})
    moved = [
        ff.Model(each, ashman(ff.Grain(by * [1, 2, 3], by * [1, 0, 0])), ff.Fixed(FOOT), load)
        .solve(deflection="small")
        .case()
        .displacement_mm[: mesh.node_count]
        for each, by, load in (
            (mesh, np.ones(3), ff.Force(TIP, "0 5 100 N")),
            (other, flip, ff.Force(TIP, "0 5 100 N")),
        )
    ]
    assert moved[1] == pytest.approx(moved[0] * flip, abs=1e-9)


def test_a_material_beside_one_with_a_grain_stays_isotropic():
    mesh = block(cells=(1, 1, 2))
    top = evolve(ashman(OFF_AXIS), where=ff.End("+z", "50 mm"))
    mixed, plain = assign([ff.COMPACT, top], mesh), assign([ff.COMPACT], mesh)
    low = mixed.index == 0
    expected = plain.law.tangent_Pa(slice(None))[low]
    assert mixed.law.tangent_Pa(slice(None))[low] == pytest.approx(expected, abs=1)
