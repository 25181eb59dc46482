"""Pairs of features, each of which must know of the other."""

from dataclasses import replace

import numpy as np
import pytest
import tifffile
from jointed import BONE, FOOT, TOP, joint, stack
from known_vibrations import worst_times_s
from shapes import block

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.base.schema.table import parse
from fossilfea.fem.model.varying_loads import Varying
from fossilfea.fem.results.by_body import body_summaries
from fossilfea.geometry.bodies import together
from fossilfea.geometry.formats.surfaces import read_surface
from fossilfea.geometry.topology import split_polygons
from fossilfea.measures import converge, scale_loads
from fossilfea.report.page.blow import blow_across_runs
from fossilfea.report.page.document import Page
from fossilfea.report.page.fracture import with_fracture
from fossilfea.report.page.verdict import add_verdict
from fossilfea.report.viewer.packing import unpack
from fossilfea.studies.context import Inputs
from fossilfea.studies.document.read import read_document
from fossilfea.studies.geometry.alone import GeometryAlone
from fossilfea.studies.geometry.table import GeometryTable
from fossilfea.studies.places import write_patch
from fossilfea.studies.run import load_study
from fossilfea.studies.solid import picking
from fossilfea.studies.solid.exporting import model_of_run
from fossilfea.studies.solid.figures import FigureTable, styles_for
from fossilfea.studies.solid.study import ConvergenceTable
from fossilfea.workbench import specimen

TWO_SIZES = """
[[specimen]]
name = "small"
[[specimen]]
name = "large"
set = { geometry.source = "meshes/large.vtu" }
[scaling]
by = "volume"
"""
CORNERS = [[0, 0, 0], [10, 0, 0], [0, 10, 0], [0, 0, 100]]


def warp(stretch):
    points = ([f"{x} {y} {z * each} mm" for x, y, z in CORNERS] for each in (1, stretch))
    return "warp = {{ landmarks = {}, onto = {} }}\n".format(*points)


def tied(size, **more):
    mesh = together(stack(0, (1, 1, 1), (1, 1, 1)))
    mesh = evolve(mesh, points_m=mesh.points_m * size)
    band = ff.Ligament("band", FOOT, TOP, "2000 N/mm", **more)
    pull = ff.Force(TOP, "100 N", "+z")
    return ff.Model(mesh, BONE, ff.Fixed(FOOT), pull, joints=joint("layer"), ligaments=band)


@pytest.mark.parametrize(("by", "force"), [("area", 9), ("volume", 9), ("energy", 3**0.5)])
def test_scaled_copies_share_the_load_alike_between_a_layer_and_a_ligament(by, force):
    small = tied(1).solve(deflection="small").case()
    large = scale_loads(tied(3), by, tied(1).mesh).solve(deflection="small").case()
    own, other = (case.ligaments["band"].summary()["tension_N"] for case in (small, large))
    assert 40 < own < 60 and other == pytest.approx(force * own, rel=1e-4)
    assert large.strain_energy_J == pytest.approx(force**2 / 3 * small.strain_energy_J, rel=1e-4)


def test_a_slack_length_is_not_scaled():
    with pytest.raises(ff.InputError, match="slack_length of 'band' cannot be scaled"):
        scale_loads(tied(3, slack_length="120 mm"), "area", "10 cm2")


def test_a_scaled_run_keeps_its_loads_in_a_deck_and_its_share_of_a_blow(bar_study, tmp_path):
    ff.write_mesh(block((20, 20, 200)), tmp_path / "meshes" / "large.vtu")
    path = bar_study(TWO_SIZES)
    path.write_text('blow_energy = "1 J"\n' + path.read_text("utf-8"), "utf-8")
    assert model_of_run(path, "2-large").loads["pull"].size_N == pytest.approx(4000)
    inputs = Inputs(path)
    small, large = (run.solve(inputs).summary["cases"][0]["blow"] for _, run in load_study(path))
    assert large == pytest.approx({key: 8 * energy_J for key, energy_J in small.items()}, rel=1e-3)


def test_a_layer_is_judged_at_its_own_worst_instant():
    """The bone is worst under a load below the layer, and the layer under a later pull of 1 MPa."""
    bone = ff.Material("bone", "20 GPa", 0.0, strength=ff.Strength(tension="100 MPa"))
    seam = ff.Material("seam", "100 MPa", 0.0, strength=ff.Strength(tension="0.5 MPa"))
    side = ff.Force(ff.Facing("+x") & ff.Label("lower"), "200 N", "+y")
    pull = ff.Force(TOP, "100 N", "+z")
    loads = Varying(side, "0 1 2 s", [0, 1, 0]), Varying(pull, "2 3 4 s", [0, 1, 0])
    bodies, layer = stack(0, (1, 1, 2), (1, 1, 1)), joint("layer", material=seam)
    model = ff.Model(bodies, bone, ff.Fixed(FOOT), loads, joints=layer, deflection="small")
    response = model.solve_over_time(transient=False)
    assert response.failure.load_factor == pytest.approx(0.5, rel=1e-3)
    assert worst_times_s(response)["weakest seam"] == 3


def test_a_patch_that_is_picked_on_a_warped_specimen_is_saved_unwarped(
    bar_study, monkeypatch, tmp_path
):
    study = bar_study(edits={"[geometry]\n": "[geometry]\n" + warp(2)})

    def far_end(shape, *_):
        return shape.points_mm[shape.triangles].mean(1)[:, 2] > 199.9

    monkeypatch.setattr(picking, "pick_in_window", far_end)
    picking.pick_places(study, None, None, path := tmp_path / "end.stl", print)
    assert read_surface(path, "mm").points_m[:, 2] == pytest.approx(0.1)


def jaw_and_tooth(tmp_path, more=""):
    labels = np.zeros((26, 14, 14), np.uint8)
    labels[2:14, 2:12, 2:12], labels[17:24, 2:12, 2:12] = 1, 2
    tifffile.imwrite(tmp_path / "scan.tif", labels)
    (path := tmp_path / "study.toml").write_text(
        '[geometry]\nsource = "scan.tif"\nvoxel_size = "1 mm"\n'
        f'labels = {{ 1 = "jaw", 2 = "tooth" }}\n{more}[[joint]]\nname = "j"\n'
        'between = ["jaw", "tooth"]\ntype = "bonded"\n'
    )
    return path


@pytest.mark.parametrize("more", ["", warp(1.01)], ids=["plain", "warped"])
def test_a_label_that_only_a_joint_holds_is_kept(more, tmp_path):
    path = jaw_and_tooth(tmp_path, more)
    geometry = GeometryAlone.read(path, {}).geometry
    assert {*geometry.placed_specimen(Inputs(path), {})[0].labels} == {"jaw", "tooth"}


@pytest.mark.slow
def test_convergence_follows_the_fracture_load(bar_study, tmp_path):
    """The bar has 100 mm² at 100 MPa."""
    bar = block()
    write_patch(tmp_path / "bar.stl", bar.points_mm, split_polygons(bar.topology.polygons)[0])
    more = '[fracture]\nenergy = "1000 J/m^2"\nstop_at = "90%"\n'
    more += '[convergence]\nelement_sizes = ["14 mm", "10 mm", "7 mm"]\n'
    path = bar_study(more, {'"meshes/bar.vtu"': '"bar.stl"\nelement_size = "7 mm"'})
    trends = load_study(path)[0][1].solve(Inputs(path)).convergence.trends
    (loads_N,) = (each.values for each in trends if each.figure == "fracture load (N)")
    assert loads_N == pytest.approx([10_000] * 3, rel=0.03)


def test_a_fracture_load_does_not_overrule_the_verdict_on_a_blow():
    case = {"name": "a", "fracture": {"load_factor": 1.2, "peak_load_N": 60, "mode": "buckling"}}
    case["fracture"]["by_displacement"], case["bite"] = False, {"force_N": 50}
    answer = {"sentence": "It does not hold under a blow of 9 J: x.", "safety_factor": 0.9}
    found = with_fracture({**answer, "blow": {}}, {"cases": [case]})
    assert found["sentence"].startswith("It does not hold under a blow of 9 J")


def followed(model):
    """The figures of a convergence study, on one mesh for every size."""
    solution = model.solve()
    with pytest.warns(ff.FossilFEAWarning, match="meshes-too-alike"):
        study = converge(lambda _: solution, ["4 mm", "3 mm", "2 mm"])
    return {trend.figure: trend.values[-1] for trend in study.trends}


def test_convergence_follows_the_forces_in_joints_and_ligaments():
    figures = followed(evolve(tied(1), deflection="small"))
    shares = figures["force in the joint j (N)"], figures["tension in the ligament band (N)"]
    assert min(shares) > 40 and sum(shares) == pytest.approx(100, rel=1e-3)


def test_convergence_follows_a_safety_factor_that_buckling_limits():
    bone = ff.Material("bone", "10 GPa", 0.0, strength=ff.Strength(compression="100 MPa"))
    column, push = block((4, 4, 150), (1, 1, 12)), ff.Force(TOP, "10 N", "-z")
    figures = followed(ff.Model(column, bone, ff.Fixed(FOOT), push))
    euler_N = np.pi**2 * 10e3 * 4**4 / 12 / (2 * 150) ** 2
    assert figures["safety factor, bone in whole specimen"] == pytest.approx(euler_N / 10, rel=0.02)


def test_refined_regions_shrink_with_the_elements_of_a_convergence_study():
    refine = [{"where": {"end": "+z", "depth": "5 mm"}, "element_size": "2 mm"}]
    geometry = parse(GeometryTable, {"source": "a.stl", "element_size": "8 mm", "refine": refine})
    table = parse(ConvergenceTable, {"element_sizes": ["16 mm", "8 mm", "4 mm"]})
    assert table.at_size(geometry, "4 mm").refine[0]["element_size"] == (pytest.approx(1e-3), "m")


def test_a_figure_never_takes_the_name_of_a_picture_of_fracture():
    figures = [parse(FigureTable, {"name": name}) for name in ("damage", "fracture_curve")]
    names = styles_for("default", figures, None)
    assert len(names) == 2 and not {"damage", "fracture_curve"} & set(names)


def test_the_workbench_shows_a_label_that_only_a_joint_holds(tmp_path):
    path = jaw_and_tooth(tmp_path)
    (body,) = unpack(specimen.describe(path, read_document(path), 0, None))["bodies"]
    assert {*body["labels"]} == {"jaw", "tooth"}


def test_a_layer_that_fails_out_of_proportion_does_not_scale_the_bodies_factors():
    """Each body bears 1 MPa, whatever becomes of the layer."""
    bone = ff.Material("bone", "20 GPa", 0.0, strength=ff.Strength(tension="100 MPa"))
    seam = ff.Material("seam", "100 MPa", 0.0, strength=ff.Strength(tension="2 MPa"))
    bodies, pull = stack(0, (1, 1, 1), (1, 1, 1)), ff.Force(TOP, "100 N", "+z")
    model = ff.Model(bodies, bone, ff.Fixed(FOOT), pull, joints=joint("layer", material=seam))
    case = model.solve(deflection="small").case()
    failure = replace(case.verdict().failure, load_factor=3.0)
    verdict = replace(case.verdict(), failure=failure, factors_along_path={"bone": 100, "seam": 3})
    factors = [body["safety_factor"] for body in body_summaries(case, verdict).values()]
    assert factors == pytest.approx([100, 100], rel=0.01)
    add_verdict(page := Page(""), verdict.summary())
    assert "it fails at 3 times them, and not at the 2 of the table" in str(vars(page))


def test_the_worst_of_several_runs_under_a_blow_is_named_as_such():
    answers = {
        name: {
            "sentence": f"It holds: it can store {stored} J.",
            "blow": {"energy_J": 1, "stored_at_failure_J": stored},
        }
        for name, stored in zip("abc", (3, 2, 4), strict=True)
    }
    said = blow_across_runs(answers)["sentence"]
    assert said.endswith("the best run can store 4 J, and the worst, “b”, can store 2 J.")
