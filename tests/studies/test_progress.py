"""A study is solved and then written, and a caller can follow it and stop it."""

import threading
import time

import pytest

import fossilfea as ff
from fossilfea.base.runtime.progress import stop_if_cancelled
from fossilfea.fem.results import export
from fossilfea.studies.context import Inputs
from fossilfea.studies.run import load_study

SWEEP = '[[vary]]\nkey = "load.pull.force"\nvalues = ["1 N", "2 N", "3 N"]\n'


@pytest.fixture
def head_start(monkeypatch, no_pictures):
    monkeypatch.setattr("fossilfea.studies.solid.head_start._LEAST_DOFS", 0)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_solving_writes_nothing(bar_study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = bar_study("[measures]\n")
    before = contents(tmp_path)
    result = load_study(path)[0][1].solve(Inputs(path))
    assert result.summary["cases"][0]["von_mises_MPa"]["mean"] == pytest.approx(10, rel=1e-6)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("more", "stage"), [("", "Solving"), ("", "Drawing"), (SWEEP, "Solving")])
def test_cancelling_stops_at_once_and_keeps_earlier_output(
    bar_study, tmp_path, no_pictures, more, stage
):
    out, told = tmp_path / "out", []
    ff.run_study(bar_study(), out, progress=lambda *said: told.append(said))
    assert all(done is None or 0 <= done <= 1 for _, done in told)
    before, study = contents(out), bar_study(more, {"1000 N": "5 N"})
    told.clear()
    with pytest.raises(ff.Cancelled, match="cancelled"):
        ff.run_study(
            study,
            out,
            workers=1,
            progress=lambda *said: told.append(said),
            cancel=lambda: any(name.startswith(stage) for name, _ in told),
        )
    assert sum(name.startswith(stage) for name, _ in told) == 1
    assert contents(out) == before


def test_output_that_is_begun_during_the_verdict_is_the_same(
    bar_study, tmp_path, head_start, monkeypatch
):
    write_csv, writers, found = export.write_csv, [], []
    monkeypatch.setattr(
        export, "write_csv", lambda *a: writers.append(threading.get_ident()) or write_csv(*a)
    )
    study = bar_study('[[case]]\nname = "a"\n[[case]]\nname = "b.1"\n')
    for threads in ("1", "2"):
        monkeypatch.setenv("FOSSILFEA_THREADS", threads)
        ff.run_study(study, out := tmp_path / threads)
        found.append({path.name: text for path, text in contents(out).items()})
    assert [each == threading.get_ident() for each in writers] == [True, True, False, False]
    assert found[0].keys() == found[1].keys()
    for name in ("a.vtu", "a.csv", "report.html"):
        assert found[0][name] == found[1][name]


@pytest.mark.parametrize("ending", [OSError, KeyboardInterrupt, ff.Cancelled])
def test_output_that_is_begun_during_the_verdict_ends_with_the_run(
    bar_study, tmp_path, head_start, monkeypatch, ending
):
    begun, ended = threading.Event(), threading.Event()

    def write_vtu(case, path):
        begun.set()
        try:
            while ending is not OSError:
                time.sleep(0.01)
                stop_if_cancelled()
            raise OSError("The disk is full")
        finally:
            ended.set()

    def progress(stage, _):
        if stage.startswith("Refining") and begun.wait(60) and ending is KeyboardInterrupt:
            raise KeyboardInterrupt

    monkeypatch.setenv("FOSSILFEA_THREADS", "2")
    monkeypatch.setattr(export, "write_vtu", write_vtu)
    cancel = begun.is_set if ending is ff.Cancelled else None
    with pytest.raises(ending):
        ff.run_study(bar_study(), tmp_path / "out", progress=progress, cancel=cancel)
    assert ended.is_set() and not contents(tmp_path / "out")
