"""Bodies, joints and ligaments in study files."""

import json

import numpy as np
import pytest
import tifffile
from shapes import block

import fossilfea as ff

pytestmark = pytest.mark.usefixtures("no_pictures")

BODIES = """
[[body]]
name = "lower"
source = "lower.vtu"
units = "mm"

[[body]]
name = "upper"
source = "upper.vtu"
units = "mm"
points = { tip = "5 5 0 mm" }
rotate = "180 deg"
axis = "+x"
translate = "0 10 40.5 mm"
"""
REST = """
[[material]]
name = "bone"
youngs_modulus = "20 GPa"
poisson_ratio = 0.0

[[material]]
name = "seam"
youngs_modulus = "10 MPa"
poisson_ratio = 0.0

[[joint]]
name = "knee"
between = ["upper", "lower"]
type = "layer"
thickness = "0.5 mm"
material = "seam"

[[support]]
where = { end = "-z", depth = "0.1 mm", body = "lower" }

[[load]]
where = { end = "+z", depth = "0.1 mm", body = "upper" }
force = "100 N"
direction = "+z"
"""
LIGAMENT = """
[[ligament]]
name = "core"
origin = { end = "-z", depth = "0.1 mm", body = "lower" }
insertion = { near = "tip", radius = "7.5 mm", facing = "+z", body = "upper" }
stiffness = "2000 N/mm"
"""


@pytest.fixture
def study(tmp_path):
    ff.write_mesh(block((10, 10, 20), (1, 1, 1)), tmp_path / "lower.vtu")
    ff.write_mesh(block((10, 10, 20), (2, 2, 1)), tmp_path / "upper.vtu")

    def write(text):
        (path := tmp_path / "study.toml").write_text('deflection = "small"\n' + text, "utf-8")
        return path

    return write


def run(path):
    ff.run_study(path, path.parent / "out")
    return json.loads((path.parent / "out" / "summary.json").read_text("utf-8"))


def test_posed_bodies_share_a_load_between_a_layer_and_a_ligament(study):
    path = study(BODIES + REST + LIGAMENT)
    (case,) = run(path)["cases"]
    bar_N_mm = 1 / (0.5 / 10 / 100 + 40 / 20_000 / 100)
    tension_N = 100 * 2000 / (2000 + bar_N_mm)
    assert case["ligaments"]["core"]["tension_N"] == pytest.approx(tension_N, rel=1e-4)
    assert case["joints"]["knee"]["force_N"] == pytest.approx([0, 0, tension_N - 100], abs=0.01)
    assert [*case["bodies"]] == ["lower", "upper"]
    page = (path.parent / "out" / "report.html").read_text("utf-8")
    assert "a layer of seam, 0.5 mm thick, between upper and lower" in page
    assert "The verdict on each body" in page


@pytest.mark.slow
def test_a_sweep_varies_a_joint(study):
    vary = '[[vary]]\nkey = "joint.knee.thickness"\nvalues = ["0.5 mm", "1 mm"]\n'
    path = study(BODIES + REST + vary)
    ff.run_study(path, path.parent / "out")
    rows = np.genfromtxt(path.parent / "out" / "runs.csv", delimiter=",", names=True)
    assert rows["max_displacement_mm"] == pytest.approx([0.052, 0.102], rel=1e-4)
    assert rows["joint_knee_N"] == pytest.approx([100, 100])


@pytest.mark.parametrize("gap", [0, 1], ids=["touching", "loose"])
def test_the_labels_of_one_scan_are_bodies_and_a_loose_one_stays(study, gap, tmp_path):
    labels = np.zeros((14, 7, 7), np.uint8)
    labels[1:7, 1:6, 1:6], labels[7 + gap : 12 + gap, 1:6, 1:6] = 1, 2
    labels[0, 0, 0] = 1  # dust
    tifffile.imwrite(tmp_path / "bar.tif", labels, photometric="minisblack")
    geometry = (
        '[geometry]\nsource = "bar.tif"\nvoxel_size = "2 2 0.5 mm"\nvoxels = true\n'
        'labels = { 1 = "lower", 2 = "upper" }\n'
    )
    (case,) = run(study(geometry + REST))["cases"]
    assert case["max_displacement_mm"] == pytest.approx(0.05 + 5.5 / 20_000, rel=1e-4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name = "upper"', 'name = "lower"', "Two bodies are named 'lower'"),
        ('source = "upper.vtu"', 'source = "uper.vtu"', "body 'upper'.*uper.vtu"),
        ('material = "seam"', 'material = "sutur"', "joint 'knee'.*Did you mean 'suture'"),
        ('type = "layer"', 'type = "ball"', "joint 'knee'.*has no meaning"),
        ('body = "lower"', 'body = "lowr"', "no body 'lowr'. Did you mean 'lower'"),
        ("40.5 mm", "45 mm", "joint 'knee'.*5 mm apart"),
        ("[[material]]", '[geometry]\nsource = "lower.vtu"\n[[material]]', "not both"),
    ],
)
def test_a_slip_is_named(study, old, new, message):
    with pytest.raises(ff.InputError, match=message):
        run(study((BODIES + REST).replace(old, new, 1)))


@pytest.mark.slow
def test_modes_go_through_the_joints(study):
    text = (BODIES + REST).replace(
        "poisson_ratio = 0.0", 'poisson_ratio = 0.0\ndensity = "2 g/cm3"'
    )
    path = study("")
    path.write_text('kind = "modes"\n' + text[: text.index("[[load]]")], "utf-8")
    stretching_Hz = np.sqrt(1 / (1 / 2e6 + 4 / 3 / 1e8) / 0.004) / (2 * np.pi)
    assert np.abs(np.divide(run(path)["frequency_Hz"], stretching_Hz) - 1).min() < 0.01
    assert "The joint was knee" in (path.parent / "out" / "report.html").read_text("utf-8")


def test_a_body_turns_about_its_own_landmark(study):
    posed = BODIES.replace('translate = "0 10 40.5 mm"', 'about = "tip"\ntranslate = "0 0 40.5 mm"')
    (case,) = run(study(posed + REST))["cases"]
    assert case["max_displacement_mm"] == pytest.approx(0.052, rel=1e-4)


def test_a_layers_tissue_never_fills_the_bodies():
    from types import SimpleNamespace

    from fossilfea.studies.solid.joints import of_elements

    layers = [SimpleNamespace(material=name) for name in ("suture", "compact")]
    assert of_elements([ff.SUTURE, ff.COMPACT], layers) == [ff.COMPACT]
    placed = ff.COMPACT.within(ff.Body("lower"))
    assert of_elements([ff.SUTURE, placed], layers[:1]) == [placed]


def test_runs_under_a_blow_are_compared_by_the_energy_that_they_store(study, tmp_path):
    """Both break at 1 kN, by when the bone has stored 0.01 J and the seam 0.025 or 0.25 J."""
    text = 'blow_energy = "0.1 J"\n' + BODIES + REST
    text = text.replace('"20 GPa"', '"20 GPa"\nstrength = { tension = "10 MPa" }')
    text += '[[variant]]\nname = "stiff"\nset = { "material.seam.youngs_modulus" = "100 MPa" }\n'
    text += '[[variant]]\nname = "soft"\n'
    ff.run_study(study(text), tmp_path / "out")
    answer = json.loads((tmp_path / "out/summary.json").read_text("utf-8"))["answer"]
    assert answer["sentence"].startswith(
        "The change from “stiff” to “soft” saves it from a blow of 0.1 J: “stiff” can store "
        "0.035 J, and “soft” can store 0.26 J, since it first fails at a load of 1,000 N"
    )
