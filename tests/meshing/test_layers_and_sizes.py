"""Sheaths, cortices and element sizes, against closed forms."""

import numpy as np
import pytest
from scan_files import codes, grid_mm
from scipy.special import ndtr
from surfaces import assert_sound, box, flipped, in_mm, sphere

from fossilfea.base.errors import InputError
from fossilfea.fem.model.loads import Pressure
from fossilfea.fem.model.supports import Elastic
from fossilfea.fem.solid_model import Model
from fossilfea.geometry.regions.contents import Label
from fossilfea.geometry.regions.near import Near
from fossilfea.geometry.regions.selection import select_elements
from fossilfea.geometry.regions.shapes import Box, End, Facing, HalfSpace
from fossilfea.geometry.scan import Scan
from fossilfea.materials.material import Material
from fossilfea.meshing import sizing
from fossilfea.meshing.build import mesh_scan, mesh_surface
from fossilfea.meshing.options import Layer, Refine
from fossilfea.specimens.club import Club

BALL = in_mm(sphere(20, count=6000))
HOLLOW = in_mm(sphere(20, count=6000), flipped(sphere(10, count=6000)))
BRICK = in_mm(box((10, 20, 40)))


def label_mm3(mesh, name):
    return mesh.volumes_m3[mesh.labels[name]].sum() * 1e9


def shell_mm3(inner, outer):
    return 4 / 3 * np.pi * (outer**3 - inner**3)


def lame(radii, moduli, poisson, pressure):
    """Functions of layer and radius for the displacement u = A r + B / r^2, and hoop stress."""
    bulk, shear = np.divide(moduli, 1 - 2 * poisson), np.divide(moduli, 1 + poisson)

    def row(layer, pair):
        return np.roll([*pair, 0, 0], 2 * layer)

    def moved(layer, r):
        return row(layer, (r, r**-2.0))

    def radial(layer, r):
        return row(layer, (bulk[layer], -2 * shear[layer] / r**3))

    a, b, c = radii
    rows = [radial(0, a), radial(1, c), radial(0, b) - radial(1, b), moved(0, b) - moved(1, b)]
    first, second = np.linalg.solve(rows, [-pressure, 0, 0, 0]).reshape(2, 2).T
    return (
        lambda layer, r: first[layer] * r + second[layer] / r**2,
        lambda layer, r: bulk[layer] * first[layer] + shear[layer] * second[layer] / r**3,
    )


@pytest.mark.parametrize("thickness", [1.5, 5])
def test_a_sheathed_hollow_sphere_under_pressure_follows_lame(thickness):
    mesh = mesh_surface(HOLLOW, layers=[Layer("sheath", outward=f"{thickness} mm")])
    assert_sound(mesh)
    bone, horn = Material("bone", "20 GPa", 0.3), Material("horn", "2.5 GPa", 0.3)
    cavity = Box("-11 -11 -11 mm", "11 11 11 mm")
    # The springs only stop free motion: they are 100,000 times softer than the wall.
    springs, pressure = Elastic(cavity, "0.02 MPa/mm"), Pressure(cavity, "10 MPa")
    case = Model(mesh, [bone, horn.within(Label("sheath"))], springs, pressure).solve().case()
    moved, hoop = lame((10, 20, 20 + thickness), (20e3, 2.5e3), 0.3, 10)

    points = case.nodes.points_mm
    radii = np.linalg.norm(points, axis=1)
    outward = (case.nodes.displacement_m * 1e3 * points).sum(1) / radii
    assert outward == pytest.approx(moved(case.nodes.material, radii), rel=0.02)

    points, stress = case.elements.points_mm, case.elements.stress_MPa
    radii, layer = np.linalg.norm(points, axis=1), mesh.labels["sheath"].astype(int)
    x, y, z = points.T / radii
    radial = (stress.T * [x * x, y * y, z * z, 2 * x * y, 2 * y * z, 2 * z * x]).sum(0)
    errors = (stress[:, :3].sum(1) - radial) / 2 / hoop(layer, radii) - 1
    for each in (0, 1):
        weights = mesh.volumes_m3[layer == each]
        assert np.average(errors[layer == each] ** 2, weights=weights) ** 0.5 < 0.02


def test_layers_far_thinner_than_the_elements_follow_their_interfaces():
    upper = HalfSpace("0 0 0 mm", "+z")
    layers = [Layer("sheath", outward="0.6 mm", where=upper), Layer("cortex", inward="1 mm")]
    mesh = mesh_surface(HOLLOW, "6 mm", layers=layers)
    assert_sound(mesh)
    assert label_mm3(mesh, "sheath") == pytest.approx(shell_mm3(20, 20.6) / 2, rel=0.015)
    assert label_mm3(mesh, "cortex") == pytest.approx(shell_mm3(19, 20), rel=0.015)
    corners = mesh.points_mm[mesh.blocks[0].nodes]
    radii, core = np.linalg.norm(corners, axis=2), ~(mesh.labels["sheath"] | mesh.labels["cortex"])
    assert radii[mesh.labels["sheath"]].min() > 19.8
    assert corners[mesh.labels["sheath"], :, 2].min() > -0.3
    assert radii[mesh.labels["cortex"]].min() > 18.7
    assert radii[core].max() < 19.3
    # The verdict's finer elements follow the bare bone's own surface, and the sheath's outside.
    true_mm = mesh.true_surface[0] * 1e3
    true_radii, above = np.linalg.norm(true_mm, axis=1), true_mm[:, 2] > -0.3
    assert true_radii[~above].max() == pytest.approx(20, abs=1e-3)
    assert true_radii[above].max() == pytest.approx(20.6, abs=0.2)


def test_sheaths_stack_and_leave_the_bone_exact():
    layers = [Layer("dermis", outward="1.5 mm"), Layer("horn", outward="4 mm")]
    mesh = mesh_surface(BRICK, "3.5 mm", layers=layers)
    assert_sound(mesh)

    def steiner(t):
        return 2800 * t + np.pi * 70 * t**2 + 4 / 3 * np.pi * t**3

    assert label_mm3(mesh, "dermis") == pytest.approx(steiner(1.5), rel=0.02)
    assert label_mm3(mesh, "horn") == pytest.approx(steiner(5.5) - steiner(1.5), rel=0.02)
    bone = ~(mesh.labels["dermis"] | mesh.labels["horn"])
    assert mesh.volumes_m3[bone].sum() * 1e9 == pytest.approx(8000, rel=1e-9)


@pytest.mark.slow
def test_layers_on_a_club_with_narrow_grooves():
    layers = [
        Layer("horn", outward="5 mm", where=End("+z", "150 mm")),
        Layer("cortex", inward="3 mm"),
    ]
    mesh = mesh_scan(Club("small").scan(), 300, "10 mm", layers=layers)
    assert_sound(mesh)
    assert mesh.volume_mm3 - label_mm3(mesh, "horn") == pytest.approx(
        mesh.record["kept_mm3"], rel=0.01
    )


def test_a_cortex_thicker_than_the_bone_takes_all_of_it():
    mesh = mesh_surface(BRICK, "5 mm", layers=[Layer("cortex", inward="8 mm")])
    assert mesh.labels["cortex"].all()


def test_a_sheath_over_a_label_of_a_scan():
    x, y, z = grid_mm((34, 34, 34), 1.0)
    inside = (x - 16.5) ** 2 + (y - 16.5) ** 2 + (z - 16.5) ** 2 < 15**2
    scan = Scan((inside * (1 + (z > 16.5))).astype(np.uint8), "1 mm")
    sheath = Layer("sheath", outward="2 mm", where=Label("label-2"))
    mesh = mesh_scan(scan, element_size="3 mm", layers=[sheath])
    assert_sound(mesh)
    assert label_mm3(mesh, "sheath") == pytest.approx(shell_mm3(15, 17) / 2, rel=0.03)
    assert (sum(members.astype(int) for members in mesh.labels.values()) == 1).all()


@pytest.mark.parametrize("count", [2000, 20000])
def test_a_target_count_is_met(count):
    assert mesh_surface(HOLLOW, element_count=count).element_count == pytest.approx(count, rel=0.1)


def test_a_count_that_the_shape_forbids_is_warned_of():
    mesh = mesh_surface(in_mm(box((0.3, 20, 20))), element_count=100)
    assert_sound(mesh)
    assert codes(mesh) == ["element-count"]


@pytest.mark.parametrize(
    ("where", "middle"),
    [
        (Near("0 0 20 mm", "4 mm"), (0, 0, 19)),
        (Near("0 0 20 mm", "0.5 mm"), (0, 0, 20)),
        (Box("-3 -3 -3 mm", "3 3 3 mm"), (0, 0, 0)),
        (Facing("+z", "12 deg"), (0, 0, 20)),
    ],
    ids=["near", "tiny", "buried", "facing"],
)
def test_elements_are_finer_in_a_region_and_only_there(where, middle):
    mesh = mesh_surface(BALL, "5 mm", refine=[Refine(where, "1 mm")])
    assert_sound(mesh)
    corners = mesh.points_mm[mesh.blocks[0].nodes]
    edges = np.linalg.norm(corners - corners[:, [1, 2, 3, 0]], axis=2).mean(1)
    distances = np.linalg.norm(corners.mean(1) - middle, axis=1)
    assert edges[distances < 1.2].mean() == pytest.approx(1, abs=0.35)
    assert edges[distances > 17].mean() > 4
    assert mesh.volume_mm3 == pytest.approx(shell_mm3(0, 20), rel=0.005)


def test_every_part_of_a_region_is_refined_though_it_holds_no_vertex():
    spots = np.array([(-9, 1, 2), (7, -6, 3), (2, 9, -8), (1, -8, -9), (5, 5, 11)])
    boxes = [Box((spot - 1, "mm"), (spot + 1, "mm")) for spot in spots]
    scan_mm = np.stack(grid_mm((44, 44, 44), 1.0), axis=-1) - 22
    values = (np.linalg.norm(scan_mm, axis=-1) < 20).astype(np.uint8)
    values[np.abs(scan_mm[..., None, :] - spots).max(-1).min(-1) <= 1] = 2
    scan = Scan(values, "1 mm", "-22 -22 -22 mm")
    mesh = mesh_scan(scan, element_size="10 mm", refine=[Refine(Label("label-2"), "1.5 mm")])
    for spot in boxes:
        corners = mesh.points_mm[mesh.blocks[0].nodes[select_elements(spot, mesh)]]
        assert np.linalg.norm(corners - corners[:, [1, 2, 3, 0]], axis=2).mean() < 2.2


def test_a_refinement_that_is_no_finer_is_warned_of():
    mesh = mesh_surface(BRICK, "5 mm", refine=[Refine(End("+z", "9 mm"), "8 mm")])
    assert codes(mesh) == ["refine-did-nothing"]


PAD = Layer("pad", inward="2 mm", where=Near("0 0 20 mm", "2 mm"))
STRIP = Layer("pad", outward="4 mm", where=Box("-1 12 39 mm", "31 14 41 mm") & Facing("+z"))


@pytest.mark.slow
def test_a_layer_on_a_narrow_region_gets_smaller_elements():
    mesh = mesh_surface(BALL, "6 mm", layers=[PAD])
    assert not codes(mesh)
    assert label_mm3(mesh, "pad") == pytest.approx(shell_mm3(18, 20) * 2**2 / 4 / 20**2, rel=0.05)
    mesh = mesh_surface(in_mm(box((30, 30, 40))), "10 mm", layers=[STRIP])
    # It wraps part of the way round the sharp edge at each of its ends.
    assert 0 < label_mm3(mesh, "pad") - 30 * 2 * 4 < 2 * 2 * np.pi * 4**2 / 4


def test_a_narrow_layer_that_the_budget_leaves_coarse_is_warned_of_or_refused(monkeypatch):
    monkeypatch.setattr(sizing, "_MOST_FOR_NARROW_LAYER", 0)
    assert codes(mesh_surface(BALL, "6 mm", layers=[PAD])) == ["layer-coarse"]
    with pytest.raises(InputError, match="'pad' has no element"):
        mesh_surface(in_mm(box((30, 30, 40))), "10 mm", layers=[STRIP])


def test_a_thin_sheath_does_not_take_the_values_of_the_bone():
    radii = np.linalg.norm(np.stack(grid_mm((26, 26, 26), 1.0)) - 12.4, axis=0)
    scan = Scan(1000 * ndtr((10 - radii) / 0.5), "1 mm")
    mesh = mesh_scan(scan, 500, "4 mm", layers=[Layer("sheath", outward="1 mm")])
    sheath = mesh.labels["sheath"]
    assert np.average(mesh.values[sheath], weights=mesh.volumes_m3[sheath]) < 300
    assert mesh.values[~sheath].min() > 900


AWAY = Box("100 0 0 mm", "110 10 10 mm")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda: {"refine": [Refine(AWAY, "1 mm")]}, r"refine: nothing is.*90 mm away"),
        (lambda: {"layers": [Layer("horn", outward="2 mm", where=AWAY)]}, r"'horn'.*90 mm away"),
        (lambda: {"refine": [Refine(End("+z", "9 mm"), "1 um")]}, r"Refining.*GB of memory"),
        (lambda: {"layers": [Layer("horn", outward="1 um")]}, r"'horn'.*GB of memory"),
        (lambda: {"layers": [Layer("horn", outward="5 m")]}, r"'horn'.*GB of memory"),
        (lambda: {"layers": [Layer("horn", outward="1 mm")] * 2}, "Two layers"),
        (lambda: {"layers": [Layer("horn")]}, "one thickness"),
        (lambda: {"layers": [Layer("horn", outward="1 mm", inward="1 mm")]}, "one thickness"),
        (lambda: {"layers": [Layer("horn", inward=2)]}, "unit"),
        (lambda: {"refine": [Refine("knob", "1 mm")]}, "must be a region"),
    ],
)
def test_bad_layers_and_regions_are_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        mesh_surface(BRICK, "5 mm", **arguments())
