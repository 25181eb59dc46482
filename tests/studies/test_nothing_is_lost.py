"""No command replaces its input, another command's output or a file that was not named."""

import sys

import pytest
import trimesh

import fossilfea as ff
from fossilfea.decks import read_deck, write_deck
from fossilfea.studies.solid import static
from fossilfea.studies.sweep.sending import opened_with

pytestmark = pytest.mark.usefixtures("no_pictures")

SWEEP = '[[vary]]\nkey = "load.pull.force"\nvalues = {}\n[sweep]\nfull_output = false\n'


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def refused(command, tmp_path):
    """The error of a command that must give status 2 and change no file."""

    def run(*arguments):
        before = snapshot(tmp_path)
        status, _, err = command(*arguments)
        assert status == 2 and snapshot(tmp_path) == before
        return err

    return run


def test_results_outlive_every_other_use_of_their_folder(bar_study, command, refused, tmp_path):
    out, deck = tmp_path / "out", tmp_path / "bar.nas"
    ff.run_study(study := bar_study(), out)
    assert command("export", study, "--out", deck)[0] == 0
    for other in (["solve", deck], ["check", study], ["compare", out, out]):
        assert "holds results of 'run'" in refused(*other, "--out", out)
    assert "part of the output" in refused("mesh", study, "--out", out / "default.vtu")
    for more in ("", SWEEP.format('["1 N", "2 N"]')):
        again = bar_study(more, {"meshes/bar.vtu": "out/default.vtu"})
        assert "default.vtu: This is the input" in refused("run", again, "--out", out)
        with pytest.raises(ff.InputError, match="This is the input"):
            ff.run_study(again, out)


def test_a_deck_is_never_written_over_its_source(bar_study, command, refused, tmp_path):
    command("export", bar_study(), "--out", tmp_path / "made.nas")
    deck = (tmp_path / "made.nas").rename(tmp_path / "skull.nas")
    study = bar_study(edits={"meshes/bar.vtu": "skull.nas", '"mm"': '"mm N"'})
    assert "This is the input" in refused("export", study, "--out", deck)
    assert "This is the input" in refused("export", deck, "--out", deck, "--units", "mm N")
    with pytest.raises(ff.InputError, match="This is the input"):
        write_deck(read_deck(deck, "mm N"), deck)


def test_a_file_that_another_names_is_an_input_too(bar_study, included, refused, tmp_path):
    study = bar_study(edits=included)
    assert "This is the input" in refused("export", study, "--out", tmp_path / "mesh.inp")
    assert opened_with(tmp_path / "jaw.inp") == {tmp_path / "jaw.inp", tmp_path / "mesh.inp"}
    for more in ("", SWEEP.format('["1 N", "2 N"]')):
        summary = ff.run_study(bar_study(more, included), tmp_path / "out").summary
        for one in (summary, *summary.get("runs", ())):
            assert list(one["input_sha256"]) == ["study.toml", "jaw.inp", "mesh.inp"]


def test_sections_replaces_only_its_own_figure(command, refused, tmp_path):
    trimesh.creation.box((10, 12, 100)).export(femur := tmp_path / "femur.stl")
    (picture := tmp_path / "femur.png").write_bytes(b"a photograph")
    arguments = "sections", femur, "--units", "mm", "--at", "50", "--out", tmp_path / "femur.csv"
    assert "femur.png: this would be replaced" in refused(*arguments)
    picture.unlink()
    assert [command(*arguments)[0] for _ in range(2)] == [0, 0]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_full_disk_names_the_file_and_leaves_the_old_output(bar_study, command, tmp_path):
    import resource

    ff.run_study(study := bar_study(), out := tmp_path / "out")
    before, usual = snapshot(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((out / "default.vtu").stat().st_size // 2, usual[1]))
    try:
        status, _, err = command("run", study, "--out", out)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert status == 2 and f"{out / 'default.vtu'}: cannot write" in err and "disk is full" in err
    assert snapshot(tmp_path) == before


def test_a_sweep_locks_its_folder_and_removes_only_its_own_runs(bar_study, tmp_path, monkeypatch):
    long = bar_study(SWEEP.format('["1 N", "2 N", "3 N"]')).rename(tmp_path / "long.toml")
    short, out, started = bar_study(SWEEP.format('["4 N", "5 N"]')), tmp_path / "out", []

    def run(study, context, run=static.Study.run):
        started.append(study)
        if len(started) == 3:
            with pytest.raises(ff.InputError, match="another run is writing here"):
                ff.run_study(short, out)
            raise KeyboardInterrupt
        return run(study, context)

    monkeypatch.setattr(static.Study, "run", run)
    with pytest.raises(KeyboardInterrupt):
        ff.run_study(long, out)
    ff.run_study(short, out)
    assert ff.run_study(long, out).summary["runs_resumed"] == 2
    assert not (out / ".fossilfea-runs").exists()
