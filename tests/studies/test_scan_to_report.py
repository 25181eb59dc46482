"""The whole road, from DICOM files or a surface to a report."""

import json
import shutil

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.base.tables import read_table
from fossilfea.specimens.dicom import write_dicom


def test_the_demo(command, tmp_path, monkeypatch):
    monkeypatch.setenv("FOSSILFEA_THREADS", "2")
    status, out, err = command("demo", "--out", tmp_path / "démo run", "--json")
    summary = json.loads(out)
    assert (status, err, summary["warnings"]) == (0, "", [])
    assert "Synthetic" in summary["title"]
    assert summary["cases"][0]["reaction_N"] == pytest.approx([1127, 0, 0], abs=1e-2)
    # The strike is half a metre from the support, which statics alone must show.
    assert summary["cases"][0]["supports"][0]["moment_N_m"][1] == pytest.approx(
        1127 * 0.51, rel=0.01
    )
    assert [material["name"] for material in summary["materials"]] == ["cancellous", "compact"]


@pytest.mark.slow
def test_the_jaw_example(command, tmp_path):
    assert command("example", "jaw", tmp_path)[0] == 0
    slender, robust = ff.run_study(tmp_path / "study.toml", tmp_path / "out").summary["runs"]
    for run in (slender, robust):
        (case,) = run["cases"]
        pull = np.sum([load["force_N"] for load in case["loads"]], axis=0)
        assert case["reaction_N"] == pytest.approx(-pull, abs=1e-3)
        assert all(support["reaction_N"][1] < 0 for support in case["supports"])
    assert robust["scaling"]["load_factor"] > 1.2**2  # it is a fifth longer, and deeper too
    assert set(read_table(tmp_path / "out" / "measures.csv").text("specimen")) == {
        "slender",
        "robust",
    }


@pytest.mark.usefixtures("no_pictures")
def test_a_tilted_shuffled_uneven_tube_bends_as_timoshenko_says(tmp_path):
    outer, inner, length, tilt = 10.0, 6.0, 200.0, np.radians(15)
    rng = np.random.default_rng(0)
    heights = -12 + np.cumsum(rng.uniform(0.6, 1.4, 226))
    scan = evolve(
        ff.Scan(np.zeros((len(heights), 56, 56)), "0.5 mm"),
        row_step_m=5e-4 * np.array([0, np.cos(tilt), np.sin(tilt)]),
        origins_m=np.column_stack([np.full((len(heights), 2), -13.75), heights]) / 1e3,
    )
    x, y, z = np.moveaxis(
        scan.positions_m(np.moveaxis(np.indices(scan.values.shape), 0, -1)) * 1e3, -1, 0
    )
    wall = np.minimum(outer - np.hypot(x, y), np.hypot(x, y) - inner)
    bone = np.clip(wall / 0.5 + 0.5, 0, 1) * np.clip(np.minimum(z, length - z) / 1.4 + 0.5, 0, 1)
    values = gaussian_filter(2000 * bone - 1000, (0, 0.6, 0.6)).round().astype(np.int16)
    files = sorted(write_dicom(evolve(scan, values=values), tmp_path / "written", "tube").iterdir())
    (tmp_path / "tube").mkdir()
    for file, name in zip(files, rng.permutation(len(files)), strict=True):
        shutil.move(file, tmp_path / "tube" / f"IM{name}")
    (tmp_path / "study.toml").write_text("""
        geometry = { source = "tube", threshold = 0, element_size = "4 mm" }
        material = [{ youngs_modulus = "20 GPa", poisson_ratio = 0.3 }]
        support = [{ where = { end = "-z", depth = "1 mm" } }]
        load = [{ where = { end = "+z", depth = "1 mm" }, force = "0 100 0 N" }]
    """)
    (case,) = ff.run_study(tmp_path / "study.toml", tmp_path / "out").summary["cases"]

    area, inertia = np.pi * (outer**2 - inner**2), np.pi / 4 * (outer**4 - inner**4)
    m2 = (inner / outer) ** 2  # Cowper's shear coefficient for a hollow circle
    shear = 6 * 1.3 * (1 + m2) ** 2 / ((7 + 6 * 0.3) * (1 + m2) ** 2 + (20 + 12 * 0.3) * m2)
    exact = 100 * length**3 / (3 * 20e3 * inertia) + 100 * length / (shear * 20e3 / 2.6 * area)
    print(f"deflection over Timoshenko's: {2e3 * case['strain_energy_J'] / 100 / exact:.4f}")
    assert 2e3 * case["strain_energy_J"] / 100 == pytest.approx(exact, rel=0.03)
    assert case["max_displacement_mm"] == pytest.approx(exact, rel=0.03)


@pytest.mark.slow
@pytest.mark.parametrize(("series", "volume_cm3"), [("tilt0_5mm", 244.0), ("tilt-18.5", 276.1)])
def test_the_skull_phantom(data, tmp_path, series, volume_cm3):
    (tmp_path / "study.toml").write_text(f"""
        deflection = "small"  # in large deflection its verdict takes minutes
        geometry = {{ source = '{data / "ct-skull-phantom" / series}', threshold = 400 }}
        material = [{{ use = "compact" }}]
        support = [{{ where = {{ end = "-z", depth = "10 mm" }} }}]
        load = [{{ gravity = "0 0 -10 m/s^2" }}]
        figure = [{{ view = "oblique" }}]
    """)
    result = ff.run_study(tmp_path / "study.toml", tmp_path / "out")
    volume = result.summary["mesh"]["volume_mm3"] / 1e3
    print(f"{series}: {volume:.1f} cm3, {result.summary['mesh']['dofs']} unknowns")
    assert volume == pytest.approx(volume_cm3, rel=0.05)
    assert result.summary["cases"][0]["reaction_N"][2] == pytest.approx(volume * 0.02, rel=1e-5)
    assert result.report.stat().st_size > 100_000


@pytest.mark.usefixtures("no_pictures")
def test_a_convergence_study_remeshes(bar_study, tmp_path):
    import pyvista

    pyvista.Box((0, 10, 0, 10, 0, 100)).triangulate().save(tmp_path / "meshes" / "bar.stl")
    study = bar_study(
        '[convergence]\nelement_sizes = ["10 mm", "5 mm", "3 mm"]\n',
        {'bar.vtu"': 'bar.stl"\nelement_size = "0.5 cm"', '"outward"': '"+x"', "1000 N": "10 N"},
    )
    summary = ff.run_study(study, tmp_path / "out").summary
    found = summary["mesh_convergence"]
    assert (
        found["elements"][0]
        < found["elements"][1]
        == summary["mesh"]["elements"]
        < found["elements"][2]
    )
    (energy,) = (trend for trend in found["trends"] if trend["figure"] == "strain energy (J)")
    assert energy["settled"] and energy["values"][-1] == pytest.approx(10 * 0.4024 / 2e3, rel=2e-3)
