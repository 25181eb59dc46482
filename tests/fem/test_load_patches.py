"""A load acts where it was put, and is judged there, however coarse the faces under it are."""

import functools

import numpy as np
import pytest
import trimesh
from helpers.shapes import block

import fossilfea as ff
from fossilfea.geometry.regions.selection import select_patch
from fossilfea.geometry.regions.true_centre import loaded_patch


@functools.cache
def scanned_strut():
    """Its axis is at x = y = 14 mm, and its radius is 8 mm."""
    z, y, x = np.indices((60, 28, 28))
    outside = np.maximum(np.hypot(x - 14, y - 14) - 8, abs(z - 30) - 24.2)
    return ff.mesh_scan(
        ff.Scan(np.clip(0.5 - outside / 1.5, 0, 1), "1 mm"), 0.5, element_size="5 mm"
    )


def pushed(depth):
    push = ff.Force(ff.End("+z", depth), "1 kN", "-z")
    held = ff.Fixed(ff.End("-z", "2 mm"))
    return ff.Model(scanned_strut(), ff.COMPACT, held, push, deflection="small").solve()


@pytest.mark.parametrize("depth", ["0.3 mm", "1 mm"])
def test_a_push_on_the_end_of_a_scanned_strut_does_not_bend_it(depth):
    solution = pushed(depth)
    forces_N = solution.case().conditions.forces_N[:, 2]
    at_mm = forces_N @ solution.mesh.points_mm[:, :2] / forces_N.sum()
    assert at_mm == pytest.approx([14, 14], abs=0.01)  # 0.02 mm would add 1% to the stress
    assert not solution.warnings


def test_an_end_that_catches_only_a_bump_of_the_mesh_is_warned_of():
    assert [warning.code for warning in pushed("0.05 mm").warnings] == ["shallow-end"]


def test_neither_bone_under_a_sheath_nor_a_cavity_draws_a_load_aside():
    outer = trimesh.creation.box(bounds=[[0, 0, 0], [60, 60, 12]])
    cavity = trimesh.creation.box(bounds=[[5, 5, 9], [25, 55, 10.5]])
    cavity.invert()
    hollow = trimesh.util.concatenate([outer, cavity])
    horn = [ff.Layer("horn", outward="3 mm", where=ff.Facing("+z") & ff.End("+x", "30 mm"))]
    for shape, layers in ((hollow, []), (outer, horn)):
        mesh = ff.mesh_surface(
            ff.Surface((shape.vertices, "mm"), shape.faces), "12 mm", layers=layers
        )
        top = ff.Facing("+z", "5 deg") & ff.End("+z", "6 mm")
        patch = loaded_patch(top, mesh)
        assert patch.centre_m == pytest.approx(select_patch(top, mesh).centre_m, abs=1e-4)


@pytest.mark.parametrize("radius_mm", [1.5, 0.8])
def test_a_spot_far_smaller_than_a_face_has_its_own_area(radius_mm):
    patch = select_patch(
        ff.Near("40 22 153 mm", (radius_mm, "mm")), block((40, 40, 200), (3, 3, 15))
    )
    assert patch.area_m2 * 1e6 == pytest.approx(np.pi * radius_mm**2, rel=0.03)


def test_a_tooth_that_is_far_smaller_than_an_element_crushes_the_bone_under_it():
    """It presses with 200 MPa, while bending uses only half of the strength, far away."""
    tooth = ff.Force(ff.Near("40 22 153 mm", "1.5 mm"), (200 * np.pi * 1.5**2, "N"), "-x")
    loads = [tooth, ff.Force(ff.End("+z", "0.01 mm"), "0 2500 0 N")]
    mesh, held = block((40, 40, 200), (3, 3, 15)), ff.Fixed(ff.End("-z", "0.01 mm"))
    solution = ff.Model(mesh, ff.COMPACT, held, loads, deflection="small").solve()
    failure = solution.case().verdict().failure
    assert failure.load_factor == pytest.approx(193 / 200, rel=0.05)
    assert failure.at_mm == pytest.approx((40, 22, 153), abs=1.5)
