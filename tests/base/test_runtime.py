import io
import os
import pickle
import subprocess
import sys
import threading
import time

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import fossilfea
from fossilfea.base.errors import InputError, MeshingError, SolveError
from fossilfea.base.files.reading import note_read, recording_reads
from fossilfea.base.runtime.blas import one_blas_thread
from fossilfea.base.runtime.lookahead import Lookahead
from fossilfea.base.runtime.progress import progress
from fossilfea.base.runtime.threads import both, even_bounds, run_ranges, shared_out
from fossilfea.base.runtime.worker_process import WorkerFailed, run_in_worker


def test_a_child_returns_raises_crashes_or_runs_out_of_time():
    assert run_in_worker(max, 1, 2, timeout_s=120) == 2
    with pytest.raises(ValueError, match="invalid literal"):
        run_in_worker(int, "x", timeout_s=120)
    with pytest.raises(WorkerFailed, match="stopped with status"):
        run_in_worker(os._exit, 9, timeout_s=120)
    with pytest.raises(WorkerFailed, match="did not finish"):
        run_in_worker(time.sleep, 600, timeout_s=1)


def test_a_child_finds_relative_paths_as_we_do_and_reports_its_reads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with recording_reads() as read:
        run_in_worker(note_read, "scan.raw", timeout_s=120)
    assert read == {tmp_path / "scan.raw"}


@pytest.mark.parametrize("kind", [InputError, MeshingError, SolveError])
def test_errors_cross_between_processes(kind):
    copy = pickle.loads(pickle.dumps(kind("cause. Remedy.")))
    assert (type(copy), str(copy)) == (kind, "cause. Remedy.")


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    with progress("Meshing"), progress("Filling") as done:
        done(0.5)
    assert ("Filling" in stream.getvalue()) is terminal
    assert terminal or not stream.getvalue()


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from fossilfea.cli.main import main; main(['--help']); print(*sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"numpy", "scipy", "numba", "pyvista", "pydantic"} & set(ran.stdout.split())


def test_every_exported_name_exists():
    assert all(getattr(fossilfea, name) is not None for name in fossilfea.__all__)


@pytest.mark.parametrize("threads", ["1", "2", "64"])
def test_two_jobs_may_each_share_out_their_work_and_an_error_in_either_is_raised(
    monkeypatch, threads
):
    monkeypatch.setenv("FOSSILFEA_THREADS", threads)

    def total(count):
        return sum(run_ranges(lambda start, stop: sum(range(start, stop)), even_bounds(count)))

    assert both(lambda: total(101), lambda: total(1001)) == (5050, 500_500)
    for jobs in ((lambda: 1 / 0, lambda: 1), (lambda: 1, lambda: 1 / 0)):
        with pytest.raises(ZeroDivisionError):
            both(*jobs)


def test_a_search_tree_in_a_cycle_is_not_listed_as_a_leak_on_leaving():
    code = (
        "import igl; from fossilfea.base.runtime.memory import collect_less_often; "
        "collect_less_often(); cycle = [igl.AABB()]; cycle.append(cycle); del cycle"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""


def test_the_limit_on_blas_lasts_until_its_last_user_leaves():
    def counts():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    first, second = one_blas_thread(), one_blas_thread()
    with one_blas_thread():
        pass  # which loads the libraries
    with threadpool_limits(2, "blas"):
        before = counts()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert 1 in counts() or not before
        second.__exit__(None, None, None)
        assert counts() == before


def test_a_worker_is_not_given_the_libraries_of_an_opensim_that_a_parent_imported(
    tmp_path, monkeypatch
):
    (tmp_path / "simbody.py").touch()
    monkeypatch.setenv("DYLD_LIBRARY_PATH", os.pathsep.join([str(tmp_path), "other"]))
    assert run_in_worker(os.getenv, "DYLD_LIBRARY_PATH", timeout_s=120) == "other"


def test_a_step_taken_early_counts_only_when_it_is_asked_for(monkeypatch):
    def wanted():
        assert all(event.wait(60) for event in reached)
        yield "wanted"

    def early():
        reached[0].set()
        yield from ("first", "second")

    def faulty():
        reached[1].set()
        yield 1 / 0

    def endless():
        reached[2].set()
        with progress("Never done") as done:
            while True:
                done(0.5)
        yield

    monkeypatch.setenv("FOSSILFEA_THREADS", "2")
    reached, ahead = [threading.Event() for _ in range(3)], Lookahead()
    guesses = early(), faulty(), endless()
    assert ahead.next(wanted(), iter(guesses)) == "wanted"
    assert [ahead.next(guesses[0], iter(())) for _ in range(3)] == ["first", "second", None]
    with pytest.raises(ZeroDivisionError):
        ahead.next(guesses[1], iter(()))
    ahead.close()


def test_jobs_that_are_shared_out_keep_their_order_and_may_share_out_more(monkeypatch):
    def total(count):
        return sum(shared_out(abs, zip(range(count))))

    monkeypatch.setenv("FOSSILFEA_THREADS", "64")  # more than the pool holds
    assert shared_out(total, zip(range(100))) == [n * (n - 1) // 2 for n in range(100)]
