import meshio
import pytest
from shapes import block

import fossilfea as ff
from fossilfea.cli.main import main
from fossilfea.studies.solid import differences, unfinished
from fossilfea.studies.solid import output as solid_output

BAR = """\
title = "A <bar>"

[geometry]
source = "meshes/bar.vtu"
units = "mm"

[region]
tip = { end = "+z", depth = "0.1 mm" }

[[material]]
name = "bone"
youngs_modulus = "10 GPa"
poisson_ratio = 0.0
strength = { tension = "100 MPa" }

[[support]]
name = "base"
where = { end = "-z", depth = "0.1 mm" }

[[load]]
name = "pull"
where = "tip"
force = "1000 N"
direction = "outward"
"""


@pytest.fixture
def bar_study(tmp_path):
    """Write the study of a 10 x 10 x 100 mm bar under 10 MPa, with edits and added tables."""
    (tmp_path / "meshes").mkdir()
    ff.write_mesh(block(), tmp_path / "meshes" / "bar.vtu")

    def write(more="", edits=None):
        text = BAR
        for old, new in (edits or {}).items():
            assert old in text
            text = text.replace(old, new, 1)
        (path := tmp_path / "study.toml").write_text(text + more, encoding="utf-8")
        return path

    return write


@pytest.fixture
def included(tmp_path):
    """The bar as jaw.inp, which only includes mesh.inp."""
    bar = block()
    cells = [(part.kind.name, part.nodes) for part in bar.blocks]
    meshio.write(tmp_path / "mesh.inp", meshio.Mesh(bar.points_mm, cells))
    text = (tmp_path / "mesh.inp").read_text()
    (tmp_path / "mesh.inp").write_text(text.replace("C3D8RH", "C3D8"))
    (tmp_path / "jaw.inp").write_text("*INCLUDE, INPUT=mesh.inp\n")
    return {"meshes/bar.vtu": "jaw.inp"}


@pytest.fixture
def no_pictures(monkeypatch):
    """For tests of numbers, which drawing would only slow."""
    monkeypatch.setattr(solid_output, "draw_overview", lambda _, path, up: path.write_bytes(b""))
    monkeypatch.setattr(solid_output, "draw_field", lambda _, __, path: path.write_text("") or "")
    monkeypatch.setattr(
        solid_output, "draw_failure", lambda _, __, path, up: path.write_text("") or ""
    )
    monkeypatch.setattr(differences, "draw_differences", lambda *_: None)
    monkeypatch.setattr(unfinished, "draw_overview", lambda _, path, up: path.write_bytes(b""))


@pytest.fixture
def command(capsys):
    """Run the command line, and return its status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
