"""Each term and law against its scikit-fem form, and a criterion of one's own."""

from dataclasses import dataclass

import numpy as np
import pytest
import skfem
from matrices import by_node
from shapes import block
from skfem.helpers import ddot, dot, sym_grad, trace

import fossilfea as ff
from fossilfea.fem.model.dof_map import DofMap
from fossilfea.fem.model.links import Rods
from fossilfea.fem.system.terms import Solid, Springs
from fossilfea.materials.assignment import Assignment, assign
from fossilfea.materials.laws import MaterialLaw

BONE = ff.Material("bone", "10 GPa", 0.3)
BASE, TIP = ff.End("-z", "0 mm"), ff.End("+z", "0 mm")


def assert_term_is(term, stiffness, tangent):
    assert abs(tangent - stiffness).max() < 1e-12 * abs(stiffness).max()
    moved = np.random.default_rng(0).normal(size=(stiffness.shape[0] // 3, 3))
    expected = stiffness @ moved.ravel()
    assert abs(term.internal_force_N(moved).ravel() - expected).max() < 1e-11 * abs(expected).max()


def in_our_order(part, matrix):
    order = np.argsort(part.dofs)
    return matrix[order][:, order]


@pytest.mark.parametrize("kind", ["tetra10", "hexahedron", "wedge"])
def test_the_solids_force_and_tangent_are_the_forms(kind):
    mesh = block(cells=(2, 2, 2), kind=kind, jitter=0.2)
    solid = Solid(mesh, assign([BONE, ff.COMPACT.within(ff.End("+z", "50 mm"))], mesh).law)
    assert_term_is(solid, solid.reference_tangent(), by_node(solid.tangent()))


def test_the_isotropic_tangent_is_hookes_law():
    (part,) = ff.Model(block(cells=(1, 1, 2), jitter=0.2), BONE).to_skfem()

    @skfem.BilinearForm
    def hooke(u, v, w):
        e, t = sym_grad(u), sym_grad(v)
        return 2 * w.shear * ddot(e, t) + w.lame * trace(e) * trace(t)

    assert part.shear_Pa == pytest.approx(1e10 / 2.6)
    expected = hooke.assemble(part.basis, lame=part.lame_Pa, shear=part.shear_Pa)
    assert abs(part.stiffness() - expected).max() < 1e-12 * abs(expected).max()


def test_a_spring_bed_is_its_form():
    mesh = block(cells=(2, 2, 2), jitter=0.2)
    model = ff.Model(mesh, ff.COMPACT, ff.Elastic(BASE, "3 MPa/mm", "1 MPa/mm"), element_order=1)
    (bed,), (part,) = model.moving_system().case.terms.values(), model.to_skfem()
    faces = part.basis.boundary(part.basis.mesh.facets_satisfying(lambda x: x[2] < 1e-9), 2)
    form = skfem.BilinearForm(lambda u, v, w: 1e9 * dot(u, v) + 2e9 * dot(u, w.n) * dot(v, w.n))
    assert_term_is(bed, in_our_order(part, form.assemble(faces)), bed.tangent())


def test_a_rod_is_its_form():
    mesh = block(cells=(1, 1, 1))
    ends, one = np.array([[0, mesh.node_count - 1]]), np.ones(1)
    rod = Springs.rods(
        Rods(one, ends, 2e-6 * one, 1e9 * one, 0 * one), DofMap(mesh, ends[0, :0], 1)
    )
    span = np.diff(mesh.points_m[ends[0]], axis=0)[0]
    length = np.linalg.norm(span)
    basis = skfem.Basis(skfem.MeshLine(np.array([0, length])), skfem.ElementLineP1())
    axial = skfem.BilinearForm(lambda u, v, _: 2e3 * dot(u.grad, v.grad)).assemble(basis)
    along = np.kron(np.eye(mesh.node_count)[ends[0]], span / length)
    assert_term_is(rod, along.T @ axial.toarray() @ along, rod.tangent().toarray())


def test_another_law_is_solved_by_both_backends(monkeypatch):
    @dataclass(frozen=True)
    class Fibres(MaterialLaw):
        moduli: tuple

        def stress_Pa(self, strain, elements):
            return strain * self.moduli * [1, 1, 1, 2, 2, 2]

        def tangent_Pa(self, elements):
            return np.tile(np.diag(self.moduli), (elements.stop - elements.start, 1, 1))

    monkeypatch.setattr(Assignment, "law", Fibres((1e9, 2e9, 20e9, 3e9, 4e9, 5e9)))
    model = ff.Model(block(cells=(1, 1, 2)), BONE, ff.Fixed(BASE), ff.Force(TIP, "0 0 1000 N"))
    for solver in ("multigrid", "scikit-fem"):
        case = model.solve(solver).case()
        assert case.max_displacement_mm == pytest.approx(10 * 100 / 20e3)
        assert case.nodes.stress_MPa[:, 2] == pytest.approx(10)
