"""The report's first sentence and first table, on bars whose answers are known."""

import html

import numpy as np
import pytest
from shapes import block

import fossilfea as ff
from fossilfea.base.units import show_number
from fossilfea.fem.results.summary import as_text
from fossilfea.report.page.answer import across_runs, solid_answer
from fossilfea.report.scenes import failure_view
from fossilfea.report.scenes.difference import values_on
from fossilfea.report.scenes.drawing.marks import hidden
from fossilfea.report.scenes.drawing.scene import ColourScale, Scene, Shape
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.failure_view import draw_failure
from fossilfea.report.scenes.field_scene import field_scene
from fossilfea.report.scenes.field_view import show_scale
from fossilfea.report.scenes.model_view import model_scene
from fossilfea.report.scenes.style import Style

BASE, TIP = ff.End("-z", "0.1 mm"), ff.End("+z", "0.1 mm")
STRENGTH = ff.Strength(tension="100 MPa", source="Smith 1999; a footnote")
BONE = ff.Material("bone", "10 GPa", 0.0, density="2000 kg/m^3", strength=STRENGTH)


def solved(loads, supports=None, material=BONE):
    return ff.Model(block(cells=(1, 1, 4)), material, supports or ff.Fixed(BASE), loads).solve()


def sentence(*arguments, **options):
    return solid_answer(solved(*arguments, **options).summary())["sentence"]


@pytest.fixture(scope="module")
def pulled():
    return solved(ff.Force(TIP, "0 0 2000 N"))


def test_it_says_whether_it_holds_at_what_load_how_and_by_whose_strength(pulled):
    said = solid_answer(pulled.summary())["sentence"]
    assert said.startswith(
        "It holds: it first fails at a load of 10,000 N (5 times the 2,000 N modelled), in tension"
    )
    assert said.endswith("and rests on a strength from “Smith 1999”.")


def test_the_weakest_of_several_cases_is_named():
    loads = [ff.Force(TIP, f"0 0 {n} kN", cases=case) for n, case in ((2, "nip"), (40, "tug"))]
    assert sentence(loads).startswith("It fails in 1 of 2 load cases: in 'tug', it first fails at")


def test_a_prescribed_displacement_is_quoted_by_its_reaction():
    supports = [ff.Fixed(BASE), ff.Displacement(TIP, "0 0 0.5 mm", name="grip")]
    assert "2 times the prescribed displacement, when 'grip' bears 10,000 N" in sentence(
        [], supports
    )


def test_weight_alone_is_quoted_as_a_multiple_of_itself():
    assert "times its own weight (10,000 N)" in sentence(ff.Gravity("+z"))


def test_a_slender_column_is_said_to_buckle_at_eulers_load(tmp_path):
    column = block(size=(4, 4, 150), cells=(1, 1, 12))
    solution = ff.Model(column, BONE, ff.Fixed(BASE), ff.Force(TIP, "0 0 -100 N")).solve()
    summary, euler_N = solution.summary(), np.pi**2 * 10e3 * 4**4 / 12 / (2 * 150) ** 2
    said = solid_answer(summary)["sentence"]
    assert said.startswith(f"It does not hold: it buckles at a load of {euler_N:.1f} N")
    assert "buckles" in draw_failure(solution.case(), summary["cases"][0], tmp_path / "shape.png")


def test_with_no_strength_there_is_no_verdict():
    said = sentence(ff.Force(TIP, "0 0 2000 N"), material=ff.Material("horn", "1 GPa", 0.0))
    assert said.startswith("There is no verdict: horn has no strength")
    assert "20 MPa" in said


def test_a_figure_that_has_not_settled_or_is_near_one_says_so(pulled):
    summary = pulled.summary()
    summary["cases"][0]["failure"] |= {"settled": False, "uncertainty_percent": 7.2}
    assert "has not settled" in solid_answer(summary)["sentence"]
    assert "8%" in solid_answer(summary)["sentence"]
    summary["cases"][0]["failure"]["load_factor"] = 1.05
    assert solid_answer(summary)["sentence"].startswith("It is too close to call")


def test_a_bone_that_would_fail_if_its_blurred_notch_is_sharp_holds_only_as_scanned(pulled):
    summary = pulled.summary()
    for factor, head in ((3.0, "It holds:"), (1.5, "It holds as far as"), (0.8, "It does not")):
        summary["cases"][0]["failure"] |= {"load_factor": factor, "blur_percent": 42.0}
        said = solid_answer(summary)["sentence"]
        assert said.startswith(head) and "lower the figure by as much as 45%" in said
        runs = {"a": solid_answer(summary), "b": {"sentence": "It holds: b.", "safety_factor": 9}}
        assert ("as far as the scan shows" in across_runs(runs)["sentence"]) == (factor == 1.5)


def test_a_lever_has_the_bite_and_joint_forces_of_statics():
    mesh = block(cells=(2, 2, 8))
    (x0, y0, z0), (x1, y1, z1) = mesh.points_mm.min(0), mesh.points_mm.max(0)
    x = (x0 + x1) / 2
    where = ff.Box(f"{x0 - 1} {y1 - 0.01} {z0 + 12.5} mm", f"{x1 + 1} {y1 + 1} {z0 + 37.5} mm")
    where &= ff.Facing("+y")
    muscle = ff.Muscle(where, f"{x} 1e6 {z0 + 25} mm", "100 N", name="temporalis")
    hinge = ff.Hinge(f"{x0} {y0} {z0} mm", f"{x1} {y0} {z0} mm", name="joint")
    model = ff.Model(mesh, BONE, [hinge, ff.Pin(f"{x} {y1} {z1} mm", "y")], muscle)
    solution = model.solve()
    bite = solution.summary()["cases"][0]["bite"]
    assert (bite["force_N"], bite["mechanical_advantage"]) == pytest.approx((25, 0.25), rel=2e-3)
    assert list(bite["joint_forces_N"].values()) == pytest.approx([37.5, 37.5], rel=2e-3)
    scene = model_scene(model.system, solution.case().conditions, {"chin": [x, y0, z1]})
    assert {"muscle 1: temporalis", "support: joint", "support 2"} <= set(dict(scene.legend))
    assert [(mark.style, mark.text) for mark in scene.marks] == [("dot", "a"), ("badge", "1")]


def test_a_place_inside_is_cut_open_and_one_behind_is_turned_to(pulled, tmp_path):
    case, summary = pulled.case(), pulled.summary()["cases"][0]
    skin, middle = field_scene(case, Style()).shapes[0], case.mesh.points_mm.mean(0)
    points = middle + np.array([[5, 1, 3], [0, 1, 3], [-5, 1, 3]])
    assert hidden(points, skin, View.named("+x", case.mesh.size_m)) == [False, True, True]
    summary["failure"]["at_mm"] = points[1]
    assert "which is inside" in draw_failure(case, summary, tmp_path / "failure.png")


def test_the_failure_picture_quotes_no_raw_peak_against_its_verdict(pulled, monkeypatch):
    monkeypatch.setattr(failure_view, "draw_panels", lambda *_: None)
    summary = pulled.summary()["cases"][0]
    summary["failure"]["load_factor"] *= 10  # as if the mesh's own peak were far too high
    caption = draw_failure(pulled.case(), summary, None)
    assert caption.count("%") == 1 and "raw values" in caption


def test_a_caption_quotes_its_colour_bar():
    shape = Shape(np.eye(3), np.array([[0, 1, 2]]), np.array([0, 20, 21850.0]))
    assert show_scale([Scene((shape,), ColourScale("", 0, 85, "viridis"))], "MPa") == (
        "The colour bar runs from 0 to 85 MPa, and its pointed end stands for values up to "
        "21,850 MPa."
    )
    assert [*map(show_number, (21850.0, 3.2e-5, 1.25e-13))] == [
        "21,850",
        "0.000032",
        "1.25 × 10⁻¹³",
    ]


def test_a_field_is_carried_to_another_mesh_of_the_same_surface_alone(pulled):
    coarse = field_scene(pulled.case(), Style("displacement_z")).shapes[0]
    model = ff.Model(block(cells=(2, 2, 5)), BONE, ff.Fixed(BASE), ff.Force(TIP, "0 0 2000 N"))
    fine = field_scene(model.solve().case(), Style("displacement_z")).shapes[0]
    assert values_on(fine, coarse) == pytest.approx(fine.values, abs=1e-5)
    assert values_on(Shape(2 * fine.points_mm, fine.triangles), coarse) is None


def test_runs_are_answered_together_on_the_page_and_in_the_terminal(
    bar_study, tmp_path, no_pictures
):
    variants = '[[variant]]\nname = "{}"\nset = {{ "load.pull.force" = "{} kN" }}\n'
    study = bar_study(variants.format("light", 1) + variants.format("heavy", 20))
    result = ff.run_study(study, tmp_path / "out", workers=1)
    said = result.summary["answer"]["sentence"]
    assert said.startswith(
        "It fails in 1 of 2 runs, with safety factors of 0.5 to 10: in the weakest, “heavy”, it "
        "first fails at a load of 10,000 N"
    )
    assert result.text.startswith(said)
    page = html.unescape(result.report.read_text("utf-8"))
    assert page.index(said) < page.index("<figure>") < page.index("<table>")


def test_the_terminal_gives_no_safety_factor_at_a_raw_peak(pulled):
    summary = pulled.summary()
    summary["cases"][0]["safety_factor_with_artefacts"]["bone"] = 0.123
    assert "bone: 5" in (text := as_text(summary)) and "0.123" not in text
