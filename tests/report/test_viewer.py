import html
import re

import numpy as np
import pytest
from browsers import browser_page
from shapes import block
from surfaces import sphere

import fossilfea as ff
from fossilfea.fem.model.varying_loads import Varying
from fossilfea.geometry.vectors import area_vectors
from fossilfea.report.scenes import failure_view
from fossilfea.report.scenes.drawing import plate
from fossilfea.report.viewer import content
from fossilfea.report.viewer.decimation import decimated
from fossilfea.report.viewer.embedding import content_of
from fossilfea.report.viewer.packing import Halves, pack, unpack

TWO_CASES = """cases = ["light <b>"]
[[case]]
name = "light <b>"
[[case]]
name = "heavy"
[[load]]
where = "tip"
force = "0 0 3000 N"
cases = ["heavy"]
"""


def fields(state):
    return {field["name"]: field["values"] for field in state["fields"]}


def cantilever():
    bone = ff.Material("bone", "10 GPa", 0.0, density="2 g/cm3")
    load = ff.Force(ff.End("+z", "0.1 mm"), "10 N", "+x")
    return ff.Model(block(cells=(1, 1, 4)), [bone], [ff.Fixed(ff.End("-z", "0.1 mm"))], [load])


def test_halves_keep_three_figures_of_small_values_and_the_peak_exactly():
    values = -np.geomspace(1e-2, 123.456, 50)
    back = unpack(pack({"odd": np.arange(3, dtype=np.uint8), "values": Halves(values)}))["values"]
    assert back == pytest.approx(values, rel=5e-4) and back[-1] == -123.456


def test_a_report_holds_each_case_and_opens_at_the_weakest(bar_study, no_pictures, tmp_path):
    result = ff.run_study(bar_study(TWO_CASES), tmp_path / "out")
    shown = unpack(content_of(result.report.read_text("utf-8")))
    assert shown["states"][shown["first"]]["name"] == "heavy" and not shown["decimated"]
    z = shown["positions"][2::3]
    for state, stress_MPa in zip(shown["states"], (10, 30), strict=True):
        assert fields(state)["von_mises"] == pytest.approx(stress_MPa, rel=1e-3)
        assert fields(state)["strength_used"] == pytest.approx(stress_MPa, rel=1e-3)
        assert state["displacement"][2::3] == pytest.approx(z * stress_MPa / 1e4, abs=2e-4)
    notebook = result._repr_html_()
    assert "It holds" in notebook and "<b>" not in notebook and content_of(html.unescape(notebook))


@pytest.mark.parametrize(
    ("edits", "more", "up"),
    [
        ({"title": 'up = "-x"\ntitle'}, "", [-1, 0, 0]),
        ({}, '[[figure]]\nup = "+z"\n[[figure]]\nfield = "displacement"', [0, 0, 1]),
        ({}, '[[figure]]\nview = "left"', [0, 1, 0]),
    ],
)
def test_every_picture_and_the_viewer_stand_the_same_way_up(
    bar_study, tmp_path, monkeypatch, edits, more, up
):
    views = []

    def draw_panels(groups, path, *_):
        views.extend(view for _, _, own in groups for view in own)
        path.write_bytes(b"")

    for module in (plate, failure_view):
        monkeypatch.setattr(module, "draw_panels", draw_panels)
    result = ff.run_study(bar_study(more, edits), tmp_path / "out")
    assert unpack(content_of(result.report.read_text("utf-8")))["up"] == up
    across = [view for view in views if abs(view.axes[2] @ up) < 0.95]
    assert len(across) >= 6
    for right, top, _ in (view.axes for view in across):
        assert right @ up == pytest.approx(0, abs=1e-9) and top @ up > 0.3
    assert all(view.axes[2] @ up > 0 for view in views if view.title == "oblique")


def test_a_decimated_thin_shell_keeps_its_volume_and_the_points_that_matter():
    (outer, faces), count = sphere(10, count=6000), 6000
    points = np.vstack([outer, 0.99 * outer])
    triangles = np.vstack([faces, faces[:, ::-1] + len(outer)])
    fewer = decimated(points, triangles, 3000, np.array([17, count + 5]))
    assert 1500 < len(np.unique(fewer)) < 3050 and {17, count + 5} <= set(fewer.ravel())
    assert ((fewer < len(outer)).all(1) | (fewer >= len(outer)).all(1)).all()
    area = np.linalg.norm(area_vectors(points, fewer), axis=1).sum()
    assert area == pytest.approx(4 * np.pi * (10**2 + 9.9**2), rel=0.02)


def test_a_decimated_result_keeps_the_extremes_of_every_field(monkeypatch):
    solution = cantilever().solve()
    states = content.case_states(solution.case(), {"failure": None})
    monkeypatch.setattr(content, "_MOST_BYTES", 0)
    monkeypatch.setattr(content, "_FEWEST_POINTS", 12)
    shown = unpack(content.viewer_content(solution.system, states))
    assert shown["decimated"]
    for (_, whole), kept in zip(states[0].fields, fields(shown["states"][0]).values(), strict=True):
        assert np.abs(kept).max() == np.abs(whole).max()


def test_results_show_their_summary_and_the_viewer_in_a_notebook():
    model = cantilever()
    for result, names in ((model.solve(), "default"), (model.modes(2), "mode 1.*Hz")):
        page = html.unescape(result._repr_html_())
        assert repr(result) in page
        assert re.match(names, unpack(content_of(page))["states"][0]["name"])


def test_a_result_over_time_has_each_instant_and_its_peaks():
    pull = Varying(ff.Force(ff.End("+z", "0.1 mm"), "1 kN", "+z"), "0 1 2 s", [0.5, 2, 1])
    still = cantilever()
    response = ff.Model(
        still.mesh, still.materials, still.supports.values(), [pull]
    ).solve_over_time()
    moving, peaks, *_ = unpack(content_of(html.unescape(response._repr_html_())))["states"]
    instants = fields(moving)["von_mises"].reshape(len(moving["times"]), -1)
    assert instants.mean(1) == pytest.approx(
        np.interp(moving["times"], [0, 1, 2], [5, 20, 10]), rel=1e-3
    )
    assert fields(peaks)["tension"] == pytest.approx(20, rel=1e-3)


@pytest.mark.slow
def test_a_report_turns_and_is_probed_with_no_request(bar_study, no_pictures, tmp_path):
    report = ff.run_study(bar_study(TWO_CASES), tmp_path / "out").report
    with browser_page() as page:
        page.goto(report.as_uri())
        stage = page.locator(".ff-stage[data-triangles]")
        stage.click()
        assert page.locator("output").inner_text().startswith("30 MPa at ")
        page.get_by_label("Case").select_option("light <b>")
        page.get_by_label("Field").select_option("displacement")
        stage.press("x")
        stage.press("Enter")
        assert page.locator("output").inner_text() == "0.05 mm at 10 5 50 mm"
        page.emulate_media(media="print")
        assert not stage.is_visible()
        assert [url for url in page.requests if not url.startswith("data:")] == [report.as_uri()]
    with browser_page(webgl=False) as page:
        page.goto(report.as_uri())
        page.wait_for_function("window.fossilfeaViewer")
        assert page.locator("figure:not(.viewer)").count() > 3
        assert not page.locator(".viewer").is_visible()
