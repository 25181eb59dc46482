"""`compare` on files that these tests write from our own solver. None is Strand7 output."""

import json

import numpy as np
import pytest
from mapped_meshes import sphere_octant
from shapes import block

from fossilfea.base.errors import InputError
from fossilfea.base.tables import write_table
from fossilfea.cli.main import main
from fossilfea.decks.comparison.sources import compare, read_results
from fossilfea.decks.write import write_deck
from fossilfea.fem.model.loads import Force
from fossilfea.fem.model.supports import Fixed
from fossilfea.fem.solid_model import Model
from fossilfea.geometry.field import TENSOR, Cells, Field
from fossilfea.geometry.regions.shapes import End
from fossilfea.materials.library import CANCELLOUS, COMPACT


def cantilever(cells=(2, 3, 10), materials=COMPACT, loads=None):
    loads = loads or Force(End("+z", "0 mm"), "30 -80 500 N")
    mesh = block((10, 15, 100), cells, jitter=0.2)
    return Model(mesh, materials, Fixed(End("-z", "0 mm")), loads).solve()


@pytest.fixture(scope="module")
def solution():
    return cantilever()


def moved(values, ids=None, points=None, unit="mm", **more):
    ids = np.arange(len(values)) + 1 if ids is None else ids
    columns = dict(zip("xyz", np.transpose(values), strict=True))
    return Field(
        "displacement", "node", ids, columns, unit, points=points, length_unit="mm", **more
    )


def stressed(values):
    columns = dict(zip(TENSOR, values.T, strict=True))
    return Field("stress", "centroid", np.arange(len(values)) + 1, columns, "MPa")


def codes(warnings):
    return {warning.code for warning in warnings}


def test_the_figures_are_those_of_a_difference_worked_by_hand():
    reference = np.column_stack([np.arange(1.0, 101), np.zeros((100, 2))])
    result = reference.copy()
    result[:10, 0] += 1
    result[41, 0] -= 4
    comparison = compare(moved(result), moved(reference / 1e3, unit="m"), "2%")
    (field,) = comparison.summary()["fields"]
    x = field["components"][0]
    figures = [x[f"{key}_mm"] for key in ("bias", "rms", "p50", "p95", "max")]
    assert figures == pytest.approx([0.06, 0.26**0.5, 0, 1, 4], abs=1e-12)
    assert (x["worst"][0]["node"], x["worst"][0]["difference_percent"]) == (42, pytest.approx(-4))
    assert comparison.error_percent == pytest.approx(4)
    assert not comparison and not comparison.faults
    assert compare(moved(result), moved(reference), "4.1%")
    assert compare(moved(result), moved(reference), 0.02, percentile=95)


SLIPS = {
    "thousand": (lambda v: v * 1e3, "unit-factor", "1,000"),
    "thousandth": (lambda v: v / 1e3, "unit-factor", "the result is the larger"),
    "million": (lambda v: v * 1e6, "unit-factor", "1e6"),
    "one column": (lambda v: v * np.r_[1e3, np.ones(v.shape[1] - 1)], "unit-factor", "1,000"),
    "sign": (lambda v: -v, "flipped-sign", "Flipped sign"),
    "one sign": (lambda v: v * np.r_[1, 1, -1, np.ones(v.shape[1] - 3)], "flipped-sign", "z"),
    "swap": (lambda v: v[:, np.r_[0, 2, 1, 3 : v.shape[1]]], "swapped-axes", "y is the result's z"),
    "shuffle": (lambda v: np.random.default_rng(0).permutation(v), "renumbered", "Renumbered"),
    "off by one": (lambda v: np.roll(v, 1, axis=0), "renumbered", "Renumbered"),
    "load": (lambda v: 1.3 * v, "uniform-ratio", "1.3 times"),
}


@pytest.mark.parametrize("noise", [0, 0.003])
@pytest.mark.parametrize("quantity", ["displacement", "stress"])
@pytest.mark.parametrize("slip", SLIPS)
def test_a_planted_slip_fails_and_is_named(solution, slip, quantity, noise):
    plant, code, words = SLIPS[slip]
    case = solution.case()
    field, values = moved, case.displacement_mm
    if quantity == "stress":
        field, values = stressed, case.elements.stress_MPa
    values = values * (1 + noise * np.random.default_rng(1).normal(size=values.shape))
    assert compare(solution, field(values))
    comparison = compare(solution, field(plant(values)))
    assert not comparison
    assert codes(comparison.faults) == {code}
    assert words in comparison.faults[0].message


def test_noise_and_single_outliers_fail_without_being_called_slips(solution):
    values, random = solution.case().displacement_mm, np.random.default_rng(0)
    spoiled = values.copy()
    spoiled[[7, 300]] = 0.5 * values[-1]
    for changed in (spoiled, values * (1 + 0.05 * random.normal(size=values.shape))):
        comparison = compare(solution, moved(changed))
        assert not comparison and not comparison.faults


def test_a_slip_in_a_small_component_fails_within_the_tolerance(solution):
    values = solution.case().displacement_mm * [1, 1, 0.01]
    comparison = compare(moved(values), moved(values * [1, 1, -1]))
    assert comparison.error_percent < 2
    assert not comparison and codes(comparison.faults) == {"flipped-sign"}


def test_several_slips_at_once_are_all_named(solution):
    planted = solution.case().displacement_mm[:, [1, 0, 2]] * [1e-3, -1e-3, 1e-3]
    faults = compare(solution, moved(planted)).faults
    assert codes(faults) == {"unit-factor", "flipped-sign", "swapped-axes"}


@pytest.mark.parametrize(
    ("plant", "code"),
    [
        (lambda p: p * 1e3, "unit-factor"),
        (lambda p: p[:, [2, 0, 1]], "swapped-axes"),
        (lambda p: p * [1, 1, -1], "flipped-sign"),
        (lambda p: p + [0, 0, 3], "shifted"),  # noqa: RUF005
        (lambda p: p + 0.5 * (np.arange(len(p)) == 9)[:, None], "coordinates-differ"),
        (lambda p: p[::-1], "renumbered"),
    ],
)
def test_coordinates_are_checked(solution, plant, code):
    values, points = solution.case().displacement_mm, solution.mesh.points_mm
    assert compare(solution, moved(values, points=points.round(2)), 1e-12)
    comparison = compare(solution, moved(values, points=plant(points)))
    assert not comparison and code in codes(comparison.faults)


def test_renumbered_nodes_pass_only_when_that_is_asked_for(solution):
    values, points = solution.case().displacement_mm, solution.mesh.points_mm
    shuffled = moved(values, np.random.default_rng(0).permutation(len(values)) + 1, points)
    gapped = moved(values, 10 * np.arange(1, len(values) + 1))
    for other, match in ((shuffled, "position"), (gapped, "order")):
        comparison = compare(solution, other)
        assert not comparison and codes(comparison.faults) == {"renumbered"}
        assert compare(solution, other, 1e-12, match=match)


@pytest.mark.parametrize("with_points", [False, True])
def test_missing_ids_never_pass_in_silence(solution, with_points):
    values, points = solution.case().displacement_mm, solution.mesh.points_mm
    short = moved(values[:-1], points=points[:-1] if with_points else None)
    for pair in ((solution, short), (short, read_results(moved(values, points=points)))):
        comparison = compare(*pair)
        assert not comparison and f"({len(values)})" in comparison.faults[0].message
        allowed = compare(*pair, partial=True)
        assert allowed and "unmatched-ids" in codes(allowed.warnings)
    strangers = moved(values[:5], np.arange(5) + 10**6)
    assert not compare(solution, strangers, partial=True)


def test_what_only_the_reference_has_never_passes_in_silence(solution):
    values = solution.case().displacement_mm
    only_x = Field("displacement", "node", solution.mesh.node_ids, {"x": values[:, 0]}, "mm")
    for result, lacking in ((moved(values), "stress at centroids"), (only_x, "displacement y, z")):
        comparison = compare(result, solution)
        assert codes(comparison.faults) == {"unmatched-quantities"}
        assert not comparison and lacking in comparison.faults[0].message
        allowed = compare(result, solution, partial=True)
        assert allowed and "unmatched-quantities" in codes(allowed.warnings)
        assert compare(solution, result)
    assert compare(moved(values), solution, quantity="displacement")


def test_centroids_are_never_held_against_nodes(solution):
    nodal = Field("stress", "node", [1, 2], {"von_mises": [1, 2]}, "MPa")
    with pytest.raises(InputError, match="like with like"):
        compare(stressed(solution.case().elements.stress_MPa), nodal)


def test_listed_measures_are_derived_from_the_other_sides_tensor():
    ours = stressed(np.array([[0.0, 0, 0, 3, 0, 0]]))
    known = {"principal_1": [3], "principal_3": [-3], "von_mises": [27**0.5], "tresca": [6]}
    assert compare(ours, Field("stress", "centroid", [1], known, "MPa"), 1e-12)


def test_a_reference_of_zeros_agrees_only_with_zeros():
    zeros = moved(np.zeros((5, 3)))
    assert compare(zeros, zeros)
    assert not compare(moved(np.full((5, 3), 1e-9)), zeros)


@pytest.mark.parametrize("kind", ["tetra", "tetra10", "hexahedron", "hexahedron20", "wedge"])
def test_interpolation_is_exact_for_what_the_elements_can_represent(kind):
    def field(points):
        x, y, z = points.T
        bent = x * z * (kind == "tetra10")
        return np.column_stack([1 + x - 2 * y, 3 * z + bent, x + y])

    mesh, other = (
        block((10, 20, 30), (3, 4, 5), kind, 0.2),
        block((10, 20, 30), (4, 5, 7), jitter=0.3),
    )
    points = mesh.points_mm
    ours = moved(field(points), points=points, cells=Cells(points, mesh.blocks))
    theirs = moved(field(other.points_mm), points=other.points_mm)
    comparison = compare(ours, theirs, 1e-6)
    assert comparison and "interpolated" in codes(comparison.warnings), comparison
    if kind != "tetra10":
        assert compare(moved(field(points), points=points), theirs, 1e-9)


def test_interpolation_follows_curved_elements():
    mesh, other = sphere_octant(10, 20, 3, "tetra10"), sphere_octant(10, 20, 7, "hexahedron")
    ours = moved(mesh.points_mm, points=mesh.points_mm, cells=Cells(mesh.points_mm, mesh.blocks))
    comparison = compare(ours, moved(other.points_mm, points=other.points_mm), 1e-6)
    assert comparison, comparison


def test_two_meshes_of_one_model_agree_and_still_show_slips(solution):
    finer = cantilever((3, 4, 17))
    assert compare(solution, finer, quantity="displacement")
    assert compare(solution, finer, "5%", percentile=95)
    values, points = finer.case().displacement_mm, finer.mesh.points_mm
    half = points[:, 2] < 50
    for other, code in (
        (moved(values * 1e3, points=points), "unit-factor"),
        (moved(values, points=points / 1e3), "unit-factor"),
        (moved(values, points=points[:, [2, 1, 0]]), "swapped-axes"),
        (moved(values[half], points=points[half]), "unmatched-ids"),
        (moved(values, points=points * [1, 1, 1.2]), "unmatched-ids"),
    ):
        comparison = compare(solution, other)
        assert not comparison and code in codes(comparison.faults)


def test_our_own_files_agree_with_the_solution_they_came_from(tmp_path):
    solution = cantilever(materials=[CANCELLOUS, COMPACT.within(End("+z", "40 mm"))])
    solution.write_vtu(tmp_path / "case.vtu")
    solution.write_csv(tmp_path / "case.csv")
    assert compare(tmp_path / "case.vtu", solution, 1e-12, quantity="displacement")
    assert compare(tmp_path / "case.vtu", solution, 1e-12, quantity="reaction")
    whole = compare(tmp_path / "case.vtu", solution, 2**-23)  # stress is in single precision
    assert whole and len(whole.differences) == 4
    assert codes(whole.warnings) == {"material-boundary"}
    seven_figures = 5e-7 + 2**-23
    table = compare(tmp_path / "case.vtu", tmp_path / "case.csv", seven_figures, quantity="stress")
    assert table and len(table.differences[0].values) == solution.mesh.element_count


def test_load_cases_are_never_left_out_or_guessed():
    tip = End("+z", "0 mm")
    both = cantilever(loads=[Force(tip, "9 0 0 N", cases="a"), Force(tip, "0 9 0 N", cases="b")])
    values = both.case("b").displacement_mm
    with pytest.raises(InputError, match="--case"):
        compare(both, moved(values))
    with pytest.raises(InputError, match="no load case 'c'"):
        compare(both, moved(values), case="c")
    assert compare(both, moved(values), case="b")
    assert not compare(both, moved(values), case="a")
    assert codes(compare(both, moved(values, case="b")).faults) == {"unmatched-cases"}
    assert compare(both, moved(values, case="1"), case="b")


@pytest.mark.parametrize("tolerance", ["2", "-1%", "two", "nan", "", 5])
def test_an_unclear_tolerance_is_refused(solution, tolerance):
    with pytest.raises(InputError, match="tolerance must be"):
        compare(solution, solution, tolerance)


def test_the_command_gives_its_status_json_and_report(solution, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("fossilfea.report.scenes.drawing.render.has_opengl", lambda: False)
    monkeypatch.setattr("fossilfea.decks.comparison.report.rendering_warnings", tuple)
    solution.write_vtu(ours := tmp_path / "ours.vtu")
    listing, out = tmp_path / "listing.csv", tmp_path / "out"
    columns = dict(zip(("DX", "DY", "DZ"), solution.case().displacement_mm.T, strict=True))
    write_table(listing, {"Node": solution.mesh.node_ids, **columns})
    command = ["compare", str(ours), str(listing), "--tolerance", "2%"]
    assert main(command) == 2
    assert "'DX' has no unit" in capsys.readouterr().err
    assert main([*command, "--reference-units", "mm"]) == 0
    assert "PASSED" in capsys.readouterr().out
    assert main([*command, "--reference-units", "m", "--json", "--out", str(out)]) == 1
    summary = json.loads(capsys.readouterr().out)
    assert not summary["passed"] and summary["faults"][0]["code"] == "unit-factor"
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "A factor of 1,000" in page and page.count("<img") == 2


def test_a_run_an_exported_deck_and_its_solved_folder_go_round(tmp_path):
    tip = End("+z", "0 mm")
    loads = [Force(tip, "9 0 0 N", cases="side"), Force(tip, "0 9 0 N", cases="down")]
    model = Model(block(cells=(2, 2, 6)), COMPACT, Fixed(End("-z", "0 mm")), loads)
    solution, run, solved = model.solve(), tmp_path / "run", tmp_path / "solved"
    for name in solution.cases:
        solution.write_vtu(run / f"{name}.vtu", name)
    cases = [{"name": name, "files": {"vtu": f"{name}.vtu"}} for name in solution.cases]
    (run / "summary.json").write_text(json.dumps({"cases": cases}))
    write_deck(model, deck := tmp_path / "bar.nas")
    assert main(["solve", str(deck), "--out", str(solved)]) == 0
    comparison = compare(run, read_results(solved, units="mm,N,MPa", mesh=deck), 1e-6)
    assert comparison and len(comparison.differences) == 6
    assert codes(comparison.warnings) == {"cases-in-order"}
    assert compare(run / "down.vtu", solved, 1e-6, case="down", reference_case="2")
    in_metres = compare(run, read_results(solved, units="m,N,MPa", mesh=deck))
    assert any("1,000 in coordinates" in fault.message for fault in in_metres.faults)
    with pytest.raises(InputError, match="results of 'solve', which 'compare' would replace"):
        compare(run, solved, out=solved)
    assert (solved / "stress.csv").is_file()


@pytest.mark.parametrize(
    ("name", "deck"),
    [
        ("solid_bending", "solid_bending"),
        ("pload4_ctetra", "ctetra"),
        ("pload4_ctetra10", "ctetra10"),
    ],
)
def test_solved_decks_compare_with_their_commercial_results(data, name, deck, tmp_path):
    folder = data / "nastran" / name
    assert main(["solve", str(folder / f"{deck}.bdf"), "--out", str(tmp_path)]) == 0
    assert main(["compare", str(tmp_path), str(folder), "--tolerance", "1e-6"]) == 0


def test_a_flipped_sign_in_a_symmetric_field_is_not_called_renumbering():
    values = np.column_stack([np.linspace(-1, 1, 51), np.linspace(0, 1, 51), np.ones(51)])
    assert codes(compare(moved(values), moved(values * [-1, 1, 1])).faults) == {"flipped-sign"}
    assert "renumbered" in codes(compare(moved(values), moved(values[::-1])).faults)
