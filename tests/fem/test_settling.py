"""A mesh of the default size is refined until its strain energy has settled."""

import numpy as np
import pytest
from surfaces import box, in_mm

import fossilfea as ff
from fossilfea.fem.procedures.stability import CaseStability
from fossilfea.meshing import request
from fossilfea.meshing.subdivision import subdivided
from fossilfea.meshing.volume.quality import WORST_DEGREES, least_dihedral_degrees
from fossilfea.report.page.answer import solid_answer

BAR = in_mm(box((10, 10, 60)))
# With no Poisson's ratio, a clamp leaves beam theory exact.
PLAIN = ff.Material("plain", "20 GPa", 0.0)
FOOT = ff.Fixed(ff.End("-z", "0.01 mm"))
BEND_J = (100**2 * 60**3 / (6 * 20e3 * 10**4 / 12) + 1.2 * 100**2 * 60 / (2 * 10e3 * 100)) / 1e3


@pytest.fixture
def coarse(monkeypatch):
    monkeypatch.setattr(request, "DEFAULT_ELEMENTS", 150)
    return ff.mesh_surface(BAR)


def solved(mesh, direction="+x", order=2, **options):
    load = ff.Force(ff.End("+z", "0.01 mm"), "100 N", direction)
    return ff.Model(mesh, PLAIN, FOOT, load, element_order=order, deflection="small").solve(
        **options
    )


def test_a_default_that_is_fine_enough_is_solved_as_it_is(coarse):
    for direction, energy_J in (("+z", 100**2 * 60 / (2 * 20e3 * 100) / 1e3), ("+x", BEND_J)):
        solution = solved(coarse, direction)
        assert solution.mesh.element_count == coarse.element_count
        assert solution.summary()["mesh"]["settling"]["settled"]
        assert solution.case().strain_energy_J == pytest.approx(energy_J, rel=0.01)


def test_a_coarse_default_reaches_the_energy_of_a_pressed_half_space(monkeypatch):
    """A square of side a sinks by 0.946 p a / E on average (Timoshenko and Goodier)."""
    monkeypatch.setattr(request, "DEFAULT_ELEMENTS", 300)
    block = ff.mesh_surface(in_mm(box((800, 800, 400))))
    push = ff.Pressure(ff.Box("390 390 399 mm", "410 410 401 mm"), "1 MPa")
    model = ff.Model(block, PLAIN, ff.Fixed(~ff.Facing("+z")), push, deflection="small")
    solution, exact_J = model.solve(), 400 * 0.946 * 20 / 20e3 / 2 / 1e3
    assert model.solve(max_elements=1).case().strain_energy_J < exact_J / 2
    assert solution.settling.settled
    # The block's own finite size takes off about 1.5%.
    assert solution.case().strain_energy_J == pytest.approx(exact_J, rel=0.05)


def test_a_budget_or_memory_that_stops_it_is_told(coarse, monkeypatch):
    solution = solved(coarse, order=1, max_elements=1500)
    settling, missing = solution.settling, 100 * (1 - solution.case().strain_energy_J / BEND_J)
    assert coarse.element_count < solution.mesh.element_count <= 1500
    assert settling.stopped_by == "budget"
    assert settling.energy_error_percent == pytest.approx(missing, rel=0.35)
    assert "energy-not-settled" in [warning.code for warning in solution.warnings]
    assert "budget of elements stopped" in str(solid_answer(solution.summary()))
    monkeypatch.setattr("fossilfea.fem.procedures.settling.memory_limit_bytes", lambda: 3e6)
    assert solved(coarse, order=1).settling.stopped_by == "memory"


def test_a_mesh_whose_size_was_given_stays_as_it_is():
    mesh = ff.mesh_surface(BAR, "8 mm")
    solution = solved(mesh, order=1)
    assert solution.settling is None
    assert solution.mesh.element_count == mesh.element_count


def test_dividing_keeps_shape_labels_and_sound_elements():
    mesh = ff.mesh_surface(BAR, "8 mm", layers=[ff.Layer("cortex", inward="2.5 mm")])
    finer = subdivided(mesh, np.where(mesh.centroids_m[:, 2] < 0.01, 1 / 16, 1))
    for each in (slice(None), "cortex"):
        one, other = (m.volumes_m3[m.labels.get(str(each), each)].sum() for m in (mesh, finer))
        assert other == pytest.approx(one, rel=1e-12)
    angles = least_dihedral_degrees(finer.points_m.copy(), finer.blocks[0].nodes)
    assert angles.min() > WORST_DEGREES
    assert len(np.unique(finer.topology.polygons)) - len(finer.topology.polygons) / 2 == 2


@pytest.mark.parametrize("max_elements", [1, 1500, 0], ids=["no room", "refined", "no gain"])
def test_only_the_mesh_that_is_kept_is_followed_in_large_deflection(
    coarse, monkeypatch, max_elements
):
    examined, examine = [], CaseStability.examine

    def counted(self, prestress):
        examined.append(prestress.system.mesh.element_count)
        examine(self, prestress)

    monkeypatch.setattr(CaseStability, "examine", counted)
    if not max_elements:
        monkeypatch.setattr("fossilfea.fem.procedures.settling._finer", lambda *_: None)
    load = ff.Force(ff.End("+z", "0.01 mm"), "100 N", "+x")
    model = ff.Model(coarse, PLAIN, FOOT, load, element_order=1, deflection="large")
    solution = model.solve(max_elements=max_elements or None)
    assert bool(solution.settling.refinements) == (max_elements > 1)
    assert examined == [solution.mesh.element_count]
    assert solution.case().deflection == "large"
