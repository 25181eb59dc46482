"""Tetrahedral meshes of scans, against the shapes that were scanned."""

import numpy as np
import pytest
from scan_files import codes, dicom_slices, grid_mm, save_dicom
from scipy.ndimage import gaussian_filter
from scipy.special import ndtr
from surfaces import assert_sound

from fossilfea.base.errors import InputError
from fossilfea.base.records import evolve
from fossilfea.fem.model.loads import Force
from fossilfea.fem.model.supports import Fixed
from fossilfea.fem.solid_model import Model
from fossilfea.geometry.regions.contents import Label
from fossilfea.geometry.regions.shapes import End, Facing
from fossilfea.geometry.scan import Scan
from fossilfea.geometry.segmentation import Segmentation
from fossilfea.materials.material import Material
from fossilfea.meshing.build import mesh_scan, mesh_segmentation
from fossilfea.meshing.options import Refine
from fossilfea.meshing.surface import scan_outline
from fossilfea.scans.read import read_scan

X, Y, Z = grid_mm((36, 36, 36), 1.0)
RADII = np.sqrt((X - 17.3) ** 2 + (Y - 17.6) ** 2 + (Z - 17.4) ** 2)
HOLLOW = 1000 * ndtr((15 - RADII) / 0.8) * ndtr((RADII - 8) / 0.8)
HOLLOW_MM3 = 4 / 3 * np.pi * (15**3 - 8**3)


@pytest.mark.parametrize("size", ["3 mm", "8 mm"])
def test_a_tube_in_tilted_uneven_shuffled_dicom_bends_as_timoshenko_says(tmp_path, size):
    outer, inner, length, modulus, poisson = 10, 6, 200, 1e4, 0.3
    cos, sin = np.cos(np.radians(15)), np.sin(np.radians(15))
    heights = np.cumsum(np.random.default_rng(0).uniform(1, 2, 150)) - 5
    rows, columns = np.indices((38, 36)) * 0.8
    x, y, z = columns - 14.1, rows * cos - 14.2, heights[:, None, None] - rows * sin
    depths = [outer - np.hypot(x, y), np.hypot(x, y) - inner, z, length - z]
    values = 2000 * ndtr(np.array(np.broadcast_arrays(*depths)) / 0.7).prod(0) - 1000
    values += np.random.default_rng(1).normal(0, 20, values.shape)
    positions = [(-14.1, -14.2, height) for height in heights]
    slices = dicom_slices(values.astype(np.int16), positions, (1, 0, 0, 0, cos, -sin), (0.8, 0.8))
    mesh = mesh_scan(read_scan(save_dicom(slices, tmp_path)), 0, size)
    assert_sound(mesh)

    root, tip = (End(way, "1 mm") & Facing(way, "60 deg") for way in ("-z", "+z"))
    model = Model(mesh, Material("bone", "10 GPa", poisson), Fixed(root), Force(tip, "100 N", "+x"))
    area, inertia = np.pi * (outer**2 - inner**2), np.pi * (outer**4 - inner**4) / 4
    hollowness = (inner * outer / (inner**2 + outer**2)) ** 2
    # Cowper's shear coefficient for a hollow circle.
    shear = 6 * (1 + poisson) / (7 + 6 * poisson + (20 + 12 * poisson) * hollowness)
    expected = 100 * length / modulus * (length**2 / 3 / inertia + 2 * (1 + poisson) / shear / area)
    assert 2e3 * model.solve().case().strain_energy_J / 100 == pytest.approx(expected, rel=0.03)


# A mask knows the surface only to half a voxel, and chords put vertices a tenth further out.
@pytest.mark.parametrize(
    ("values", "worst"), [(HOLLOW, 0.3), (HOLLOW > 500, 0.6)], ids=["grey", "binary"]
)
def test_a_hollow_ball_keeps_its_cavity_and_is_smooth(values, worst):
    mesh = mesh_scan(Scan(values, "1 mm"), values.max() * 0.5, "3 mm")
    assert_sound(mesh)
    assert mesh.volume_mm3 == pytest.approx(HOLLOW_MM3, rel=0.01)
    surface = mesh.points_mm[np.unique(mesh.topology.polygons)]
    radii = np.linalg.norm(surface - (17.3, 17.6, 17.4), axis=1)
    errors = np.minimum(np.abs(radii - 15), np.abs(radii - 8))
    assert errors.max() < worst
    assert errors.mean() < 0.1
    assert mesh.record["mean_edge_mm"] == pytest.approx(3, rel=0.15)
    assert mesh.record["kept_mm3"] == pytest.approx(mesh.record["input_volume_mm3"])


def test_a_left_handed_anisotropic_scan_is_not_mirrored():
    mask = np.zeros((6, 40, 40), dtype=bool)
    mask[:, :, :12] = mask[:2, :12] = True
    scan = Scan(mask, "0.5 0.5 4 mm")
    scan = evolve(scan, origins_m=-scan.origins_m, slice_step_m=-scan.slice_step_m)
    mesh = mesh_scan(scan, 0.5, "3 mm")
    assert_sound(mesh)
    assert mesh.volume_mm3 == pytest.approx(mask.sum(), rel=0.005)
    centre = mesh.volumes_m3 @ mesh.centroids_m / mesh.volumes_m3.sum()
    assert centre == pytest.approx(scan.positions_m(np.argwhere(mask)).mean(0), abs=1e-4)


def test_values_are_the_mean_over_each_element():
    scan = Scan(2000 + 3 * X + 5 * Y - 7 * Z, "1 mm")
    mesh = mesh_segmentation(Segmentation(scan, RADII < 14, None), "5 mm")
    assert mesh.values == pytest.approx(2000 + mesh.centroids_m @ [3e3, 5e3, -7e3], rel=1e-9)
    stripes = Scan(1000 + 500 * (-1) ** X, "1 mm")
    values = mesh_segmentation(Segmentation(stripes, RADII < 14, None), "5 mm").values
    assert values.std() < 60


def test_a_label_map_gives_each_element_one_label():
    numbers = np.where(RADII < 15, np.where(RADII < 9, 2, 1), 0).astype(np.uint8)
    scan = evolve(Scan(numbers, "1 mm"), label_names={1: "cortex", 2: "core"})
    mesh = mesh_scan(scan, element_size="4 mm", refine=[Refine(Label("core"), "2 mm")])
    assert_sound(mesh)
    assert mesh.values is None
    assert (mesh.labels["cortex"] ^ mesh.labels["core"]).all()
    core = mesh.volumes_m3[mesh.labels["core"]] * 1e9
    assert core.sum() == pytest.approx((numbers == 2).sum(), rel=0.03)
    assert core.mean() < 0.2 * 2**3


def test_a_crack_marks_its_elements():
    sheet = (RADII < 14) & (X == 17)
    labels = {"filled": sheet}
    mesh = mesh_segmentation(Segmentation(Scan(HOLLOW, "1 mm"), RADII < 14, None, labels), "5 mm")
    x = mesh.points_mm[mesh.blocks[0].nodes, 0]
    assert mesh.labels["filled"][(x.min(1) < 15) & (x.max(1) > 19)].all()
    assert not mesh.labels["filled"][(x.min(1) > 18.5) | (x.max(1) < 15.5)].any()
    assert not codes(mesh)


@pytest.mark.parametrize("seed", range(4))
def test_a_ragged_foam_with_voxels_that_meet_at_corners(seed):
    noise = np.random.default_rng(seed).normal(size=(14, 18, 18))
    mesh = mesh_scan(
        Scan(gaussian_filter(noise, 0.3 * seed + 0.4), f"1 1 {1 + seed} mm"), 0, "3 mm"
    )
    assert_sound(mesh)
    assert mesh.volume_mm3 == pytest.approx(mesh.record["kept_mm3"], rel=0.05)


@pytest.mark.parametrize("shape", [(1, 20, 20), (1, 1, 30), (2, 2, 2)])
def test_a_specimen_one_or_two_voxels_thick(shape):
    mask = np.pad(np.ones(shape, dtype=bool), 1)
    mesh = mesh_scan(Scan(mask, "1 mm"), 0.5, "3 mm")
    assert_sound(mesh)
    assert mesh.volume_mm3 == pytest.approx(mask.sum(), rel=0.05)


def test_fine_voxels_are_grouped_unless_that_would_weld_a_joint(monkeypatch):
    monkeypatch.setattr(scan_outline, "_MANY_FACES", 0)
    mask = RADII < 16
    grouped = mesh_scan(Scan(mask, "1 mm"), 0.5, "9.5 mm")
    assert grouped.record["voxel_group"] == [3, 3, 3]
    assert grouped.volume_mm3 == pytest.approx(mask.sum(), rel=0.01)
    mask &= (X != 17) | (Z < 8)
    slit = mesh_scan(Scan(mask, "1 mm"), 0.5, "9.5 mm")
    corners = slit.points_mm[slit.blocks[0].nodes]
    high = corners[corners[..., 2].min(1) > 12, :, 0]
    assert not ((high.min(1) < 16) & (high.max(1) > 18)).any()


@pytest.mark.parametrize("feature", ["strut", "crack", "pores"])
def test_grouping_loses_no_strut_or_crack_however_slight(feature, monkeypatch):
    monkeypatch.setattr(scan_outline, "_MANY_FACES", 0)
    z, y, x = np.ogrid[:220, :180, :180]
    mask = (x - 90) ** 2 + (y - 90) ** 2 + (z - 90) ** 2 < 88**2
    if feature == "strut":
        mask[170:215, 89:92, 89:92] = True
    elif feature == "crack":
        mask[:40, 88:92, 90] = False
    else:
        mask[60:120:30, 90, 90] = False
    voxels = scan_outline.Voxels.of(Segmentation(Scan(mask, "1 mm"), mask, None))
    outline = voxels.outline(0.018 / voxels.scale.unit_m)
    probe_mm = {"strut": (90, 90, 212), "crack": (90, 89.5, 37), "pores": (90, 90, 177)}[feature]
    distance = outline.shell.closest(outline.scale.working(np.array([probe_mm]) / 1e3))[0]
    assert outline.scale.mm(distance[0]) < 3
    assert feature != "pores" or outline.record["voxel_group"][0] > 4


def test_keep_all_meshes_every_piece():
    scan = Scan((RADII < 5) | ((RADII > 9) & (RADII < 15)), "1 mm")
    assert_sound(mesh_scan(scan, 0.5, "4 mm", keep="all"), pieces=2)
    assert codes(mesh_scan(scan, 0.5, "4 mm")) == ["large-piece-dropped"]


def test_voxels_take_no_size():
    scan = Scan(RADII < 6, "1 mm")
    assert mesh_scan(scan, 0.5, voxels=True).element_count == (RADII < 6).sum()
    assert mesh_scan(scan, 0.5, voxels=True, voxel_group=2).record["voxel_group"] == [2, 2, 2]
    with pytest.raises(InputError, match="take no element_size"):
        mesh_scan(scan, 0.5, "2 mm", voxels=True)


def test_a_scan_too_large_for_memory_is_refused(monkeypatch):
    specimen = Segmentation(Scan(HOLLOW, "1 mm"), HOLLOW > 500, 500)
    monkeypatch.setenv("FOSSILFEA_MEMORY_GB", "0.004")
    with pytest.raises(InputError, match="downsample"):
        mesh_segmentation(specimen, "8 mm")


def test_a_mesh_does_not_depend_on_the_number_of_threads(monkeypatch):
    monkeypatch.setattr("fossilfea.meshing.volume.improve._WORTH_A_THREAD", 100)
    monkeypatch.setattr("fossilfea.meshing.voxels.sampling._CHUNK", 1000)
    meshes = []
    for threads in ("1", "3"):
        monkeypatch.setenv("FOSSILFEA_THREADS", threads)
        meshes.append(mesh_scan(Scan(HOLLOW, "1 mm"), 500, "6 mm"))
    one, three = ((m.points_m, m.blocks[0].nodes, m.values) for m in meshes)
    assert all(map(np.array_equal, one, three)) and meshes[0].record == meshes[1].record
