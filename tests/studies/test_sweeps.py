"""Sweeps of a bar in tension, whose stress is F / A and whose stretch is F L / E A."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from shapes import block

import fossilfea as ff
from fossilfea.base.files.store import Store
from fossilfea.base.tables import read_table
from fossilfea.fem.system import solver_cache
from fossilfea.linalg import solver
from fossilfea.studies.document.expansion import expand
from fossilfea.studies.geometry.table import GeometryTable
from fossilfea.studies.run import load_study
from fossilfea.studies.solid import static
from fossilfea.studies.sweep import findings

FORCES = '[[vary]]\nkey = "load.pull.force"\nvalues = ["1 kN", "2000 N", "3 kN"]\n'
BRIEF = "[sweep]\nfull_output = false\n"
SAMPLED = """
[[vary]]
key = "load.pull.force"
distribution = "uniform"
range = "500 1500 N"
[[vary]]
name = "modulus"
key = "material.bone.youngs_modulus"
distribution = "log-uniform"
range = ["10 GPa", "20000 MPa"]
[sweep]
samples = 24
"""


@pytest.fixture
def no_figure(monkeypatch):
    monkeypatch.setattr(findings.report, "draw_responses", lambda _, path: path.write_bytes(b""))


@pytest.fixture
def calls(monkeypatch):
    """Count the calls of a function, and make one of them raise."""

    def count(owner, name, stop_at=None, fault=KeyboardInterrupt):
        made, function = [], getattr(owner, name)

        def counted(*arguments, **options):
            made.append(arguments)
            if len(made) == stop_at:
                raise fault
            return function(*arguments, **options)

        monkeypatch.setattr(owner, name, counted)
        return made

    return count


def rows_of(summary, table, output):
    return [row for row in summary["sweep"][table] if row["output"] == output]


def test_a_sampled_sweep_has_the_intervals_and_the_ranking_of_the_closed_form(bar_study, tmp_path):
    result = ff.run_study(bar_study(SAMPLED), out := tmp_path / "out")
    table = read_table(out / "runs.csv")
    force, modulus = table.numbers("load.pull.force_N"), table.numbers("modulus_GPa")
    assert table.numbers("max_displacement_mm") == pytest.approx(force / modulus / 1e3, rel=1e-7)

    (stress,) = rows_of(result.summary, "intervals", "von_mises_mean_MPa")
    stratum = 10 / 24
    assert [stress[key] for key in ("p5", "p50", "p95")] == pytest.approx(
        [5.5, 10, 14.5], abs=stratum
    )
    assert stress["p50_low"] < 10 < stress["p50_high"] and stress["p95_high"] is None
    # The variance of a product, from each factor's squared coefficient of variation.
    a, b = 1 / 12, 1.5 * np.log(2) - 1
    totals = 100 * np.array([a + a * b, b + a * b]) / (a + b + a * b)
    ranked = rows_of(result.summary, "ranking", "max_displacement_mm")
    assert [row["total_effect_percent"] for row in ranked] == pytest.approx(totals, abs=0.5)
    assert [(row["input"], row["rank"], row["rank_correlation"] > 0) for row in ranked] == [
        ("load.pull.force_N", 1, True),
        ("modulus_GPa", 2, False),
    ]
    assert not rows_of(result.summary, "ranking", "volume_mm3")

    assert [warning["code"] for warning in result.summary["warnings"]] == ["few-samples"]
    assert "24 samples from a Latin hypercube (SciPy, seed 0)" in result.report.read_text("utf-8")
    assert {path.name for path in out.glob("runs/*/*")} == {"summary.json"}
    assert {path.name for path in out.iterdir() if path.name[0] != "."} == {
        *("runs", "runs.csv", "intervals.csv", "ranking.csv"),
        *("sweep.png", "report.html", "summary.json"),
    }
    assert not (out / ".fossilfea-runs").exists()


def test_a_grid_gives_no_percentiles_and_reuses_the_solver_for_loads(bar_study, tmp_path, calls):
    assembled, prepared = calls(solver_cache, "assembled_backend"), calls(solver, "multigrid")
    moduli = '[[vary]]\nkey = "material.bone.youngs_modulus"\nrange = "5 20 GPa"\nsteps = 3\n'
    result = ff.run_study(bar_study(f'{FORCES}{moduli}spacing = "log"\n{BRIEF}'), tmp_path / "out")
    table = read_table(tmp_path / "out" / "runs.csv")
    assert list(table.numbers("load.pull.force_kN")) == [1] * 3 + [2] * 3 + [3] * 3
    assert table.numbers("max_displacement_mm") == pytest.approx(
        [force / modulus for force in (1, 2, 3) for modulus in (5, 10, 20)]
    )
    assert len(assembled) == len(prepared) == 3
    (stretch,) = rows_of(result.summary, "intervals", "max_displacement_mm")
    assert "p50" not in stretch and (stretch["min"], stretch["max"]) == pytest.approx((0.05, 0.6))
    assert "A grid is no distribution" in result.report.read_text("utf-8")


@pytest.mark.usefixtures("no_figure")
def test_other_supports_get_their_own_solver(bar_study, tmp_path, calls):
    assembled = calls(solver_cache, "assembled_backend")
    prop = '[[support]]\nname = "prop"\nwhere = "tip"\nstiffness = "1 N/mm"\n'
    vary = '[[vary]]\nkey = "support.prop.stiffness"\nvalues = ["10 kN/mm", "30 kN/mm"]\n'
    runs = ff.run_study(bar_study(prop + vary + BRIEF), tmp_path / "out").summary["runs"]
    assert [run["cases"][0]["max_displacement_mm"] for run in runs] == pytest.approx([0.05, 0.025])
    assert len(assembled) == 1


@pytest.mark.usefixtures("no_figure")
def test_an_interrupted_sweep_resumes_and_reuses_nothing_stale(bar_study, command, tmp_path, calls):
    def stretches(*edits):
        """Stop in the last run, change the study or its mesh, and finish."""
        study = bar_study(FORCES + BRIEF)
        calls(static.Study, "run", stop_at=3)
        status, _, err = command("run", study, "--out", tmp_path / "out")
        assert status == 130 and "Finished runs are saved" in err
        for edit in edits:
            edit()
        summary = ff.run_study(study, tmp_path / "out").summary
        found = [run["cases"][0]["max_displacement_mm"] for run in summary["runs"]]
        return summary["runs_resumed"], pytest.approx(found)

    def damage():
        saved = min((tmp_path / "out" / ".fossilfea-runs").iterdir())
        saved.write_bytes(saved.read_bytes().replace(b"von_mises", b"von_misez"))

    assert stretches() == (2, [0.1, 0.2, 0.3])
    assert stretches(damage) == (1, [0.1, 0.2, 0.3])
    stiffer = {"10 GPa": "20 GPa"}
    assert stretches(lambda: bar_study(FORCES + BRIEF, stiffer)) == (0, [0.05, 0.1, 0.15])
    longer, mesh = block((10, 10, 200)), tmp_path / "meshes" / "bar.vtu"
    assert stretches(lambda: ff.write_mesh(longer, mesh)) == (0, [0.2, 0.4, 0.6])


def test_a_resumed_run_follows_a_new_reference_for_scaling(bar_study, tmp_path, calls):
    for name, side in (("first", 20), ("last", 30)):
        ff.write_mesh(block((side, side, 10 * side)), tmp_path / f"{name}.vtu")
    sources = {"a": "first.vtu", "b": "meshes/bar.vtu", "c": "last.vtu"}
    listed = (
        f'[[specimen]]\nname = "{n}"\nset.geometry.source = "{s}"\n' for n, s in sources.items()
    )
    study = bar_study(f'{"".join(listed)}{BRIEF}[scaling]\nby = "area"\n')

    def factors_after(first_side):
        calls(ff.Model, "solve", stop_at=3)
        with pytest.raises(KeyboardInterrupt):
            ff.run_study(study, tmp_path / "out")
        if first_side:
            ff.write_mesh(block((first_side, first_side, 10 * first_side)), tmp_path / "first.vtu")
        summary = ff.run_study(study, tmp_path / "out").summary
        factors = [run["scaling"]["load_factor"] for run in summary["runs"]]
        return summary["runs_resumed"], pytest.approx(factors)

    assert factors_after(None) == (2, [1, 1 / 4, 9 / 4])
    assert factors_after(5) == (0, [1, 4, 36])
    (tmp_path / "first.vtu").unlink()
    with pytest.raises(ff.InputError, match="Every run failed"):
        ff.run_study(study, tmp_path / "out")


@pytest.mark.usefixtures("no_figure")
def test_failed_runs_are_rows_and_only_they_are_repeated(bar_study, command, tmp_path, calls):
    study, made = (
        bar_study(FORCES + BRIEF),
        calls(static.Study, "run", 2, ff.SolveError("No luck.")),
    )
    out = tmp_path / "out"
    assert command("run", study, "--out", out)[0] == 2
    assert [error or "" for error in read_table(out / "runs.csv").text("error")] == [
        "",
        "No luck.",
        "",
    ]
    warnings = json.loads((out / "summary.json").read_text())["warnings"]
    assert [warning["code"] for warning in warnings] == ["run-failed", "sweep-incomplete"]
    assert command("run", study, "--out", out)[0] == 0
    assert len(made) == 4


@pytest.mark.usefixtures("no_figure")
def test_a_bug_in_one_run_keeps_the_others(bar_study, command, tmp_path, calls):
    calls(static.Study, "run", 2, ZeroDivisionError)
    status, _, err = command("run", bar_study(FORCES + BRIEF), "--out", tmp_path / "out")
    assert status == 3 and "ZeroDivisionError" in err
    assert len(list(tmp_path.glob("out/runs/*/summary.json"))) == 2


@pytest.mark.usefixtures("no_figure")
def test_an_input_that_changes_during_a_sweep_fails_the_later_runs(
    bar_study, tmp_path, monkeypatch
):
    def put(*arguments, put=Store.put):
        put(*arguments)
        ff.write_mesh(block((10, 10, 200)), tmp_path / "longer.vtu")
        (tmp_path / "longer.vtu").replace(tmp_path / "meshes" / "bar.vtu")

    monkeypatch.setattr(Store, "put", put)
    with pytest.raises(ff.InputError, match=r"2 of 3 runs failed.*changed while the sweep"):
        ff.run_study(bar_study(FORCES + BRIEF), tmp_path / "out")


def test_a_mesh_that_fails_is_tried_once(bar_study, tmp_path, calls):
    tried = calls(GeometryTable, "_mesh", 1, ff.MeshingError("Too thin."))
    with pytest.raises(ff.InputError, match=r"Every run failed.*: geometry: Too thin"):
        ff.run_study(bar_study(FORCES), tmp_path / "out")
    assert len(tried) == 1 and not (tmp_path / "out").exists()


def test_a_check_of_a_large_sweep_draws_one_run(bar_study, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "fossilfea.studies.solid.preview.draw_overview", lambda _, path, up: path.touch()
    )
    assert len(ff.check_study(bar_study(SAMPLED), tmp_path / "out").summary["runs"]) == 24
    assert len(list(tmp_path.glob("out/runs/*/default_model.png"))) == 1


def test_samples_are_shared_by_specimens_and_one_value_can_go_to_several_keys():
    vary = {"key": ["a.x", "a.y.2"], "name": "both", "distribution": "integer", "range": [1, 4]}
    document = {"a": {"y": [0, 0]}, "specimen": [{"name": "p"}, {"name": "q"}], "vary": [vary]}
    runs = expand({**document, "sweep": {"samples": 4, "sampling": "sobol"}})
    drawn = [run.cells["both"] for run in runs]
    assert sorted(drawn[:4]) == [1, 2, 3, 4] and drawn[:4] == drawn[4:]
    assert [run.document["a"] for run in runs] == [{"x": n, "y": [0, n]} for n in drawn]
    assert {type(n) for n in drawn} == {int}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('range = "1 2 N"', "Give values, a range with steps"),
        ("range = [1, 2]\nsteps = 2", "force needs a unit"),
        ('range = ["1 N", "2 mm"]\nsteps = 2', "range needs a unit of the same kind"),
        ('range = ["1 N", 2]\nsteps = 2', "range needs a unit"),
        ('range = "2 1 N"\nsteps = 2', "from low to high"),
        ('range = "1 2 Newts"\nsteps = 2', "unknown unit"),
        ('range = "0 1 N"\nsteps = 2\nspacing = "log"', "above zero"),
        ('range = "1 2 N"\nsteps = 2\nsd = "1 N"', "sd has no meaning"),
        ('distribution = "normal"\nmean = "1 N"', "needs mean and sd"),
        ('distribution = "normal"\nmean = "1 N"\nsd = "0 N"', "must be above zero"),
        ('distribution = "normal"\nmean = "1 N"\nsd = "10%"', "sd needs a unit of the same kind"),
        ('distribution = "triangular"\nrange = "1 2 N"\nmode = "3 N"', "within the range"),
        ('values = ["1 N"]\n[sweep]\nseed = 1', "seed has no meaning"),
        ('values = ["1 N"]\n[[vary]]\nkey = "load.1.force"\nvalues = ["2 N"]', "writes over"),
        (
            'distribution = "uniform"\nrange = "1 2 N"\n[sweep]\nsampling = "sobol"\nsamples = 50',
            "samples = 32 or 64",
        ),
    ],
)
def test_a_fault_in_what_is_varied_is_named(bar_study, keys, message):
    with pytest.raises(ff.InputError, match=message):
        load_study(bar_study(f'[[vary]]\nkey = "load.pull.force"\n{keys}\n'))


def test_a_grid_multiplies_its_runs_and_a_sample_does_not():
    example = Path(ff.__file__).parent / "studies" / "examples" / "club_scan" / "study.toml"
    base = tomllib.loads(example.read_text("utf-8"))
    force, modulus = {"key": "load.strike.force"}, {"key": "material.compact.youngs_modulus"}
    grid = [
        {"key": "geometry.threshold", "values": [250, 350]},
        force | {"range": "500 1500 N", "steps": 5},
    ]
    sample = [
        force | {"distribution": "log-normal", "mean": "1127 N", "sd": "300 N"},
        modulus | {"distribution": "uniform", "range": ["12 GPa", "22 GPa"]},
    ]
    assert [len(expand(base | {"vary": vary})) for vary in (grid, sample)] == [10, 128]
