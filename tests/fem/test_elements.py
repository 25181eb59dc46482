"""Every element type: the compiled backend against the scikit-fem reference."""

import numpy as np
import pytest
from matrices import by_node
from shapes import block

from fossilfea.base.records import evolve
from fossilfea.fem.model.loads import Force, Gravity, Pressure
from fossilfea.fem.model.supports import Displacement, Fixed
from fossilfea.fem.solid_model import Model
from fossilfea.fem.system.assembly import assemble
from fossilfea.fem.system.skfem_reference import skfem_stiffness
from fossilfea.geometry.regions.shapes import End, Facing
from fossilfea.materials.assignment import assign
from fossilfea.materials.library import CANCELLOUS, COMPACT

KINDS = ["tetra", "tetra10", "hexahedron", "hexahedron20", "wedge"]
TWO_MATERIALS = [CANCELLOUS, COMPACT.within(End("+z", "30 mm"))]


def order(kind):
    return 1 if kind == "tetra" else 2


@pytest.mark.parametrize("kind", KINDS)
def test_kernel_equals_the_scikit_fem_form_on_curved_elements(kind):
    mesh = block((20, 20, 60), (2, 3, 4), kind, 0.2)
    mesh = evolve(mesh, points_m=mesh.points_m + 1e-3 * np.sin(100 * mesh.points_m[:, ::-1]))
    properties = assign(TWO_MATERIALS, mesh)
    ours, theirs = (
        by_node(assemble(mesh, properties.law)),
        skfem_stiffness(mesh, properties.law),
    )
    assert abs(ours - theirs).max() < 1e-12 * abs(theirs).max()


@pytest.mark.parametrize("kind", KINDS)
def test_both_backends_give_the_same_answer(kind):
    model = Model(
        block((20, 20, 100), (3, 3, 12), kind, 0.2),
        TWO_MATERIALS,
        [Fixed(Facing("-z")), Displacement(Facing("+z"), "0.1 mm", [1, 1, 0.5])],
        [Gravity("-y", "1e4 m/s^2"), Pressure(Facing("+x"), "0.1 MPa")],
        element_order=order(kind),
    )
    fast, reference = model.solve().case(), model.solve("scikit-fem").case()
    assert np.abs(fast.displacement_mm - reference.displacement_mm).max() < 1e-8 * 0.1
    for name, reaction in fast.reactions.items():
        assert reaction.force_N == pytest.approx(reference.reactions[name].force_N, rel=1e-6)
    assert max(fast.balance.force, fast.balance.moment) < 1e-8


def test_threads_do_not_change_the_answer(monkeypatch):
    answers = []
    for threads in ("1", "3"):
        monkeypatch.setenv("FOSSILFEA_THREADS", threads)
        mesh = block((20, 20, 100), (7, 7, 36), jitter=0.2)
        model = Model(mesh, COMPACT, Fixed(Facing("-z")), Force(Facing("+z"), "10 0 0 N"))
        answers.append(model.solve().case().displacement_mm)
    assert np.abs(answers[0] - answers[1]).max() < 1e-7 * np.abs(answers[0]).max()


def test_the_hand_over_to_scikit_fem_takes_custom_forms():
    import skfem

    (part,) = Model(block(), CANCELLOUS).to_skfem()
    volume = skfem.Functional(lambda w: 1 + 0 * w.x[0]).assemble(part.basis)
    assert volume == pytest.approx(1e-5)
