import os
import sys
from functools import partial

import pytest
from chores import die_once, share_after_asking_for

from fossilfea.base.errors import InputError
from fossilfea.base.runtime import workers
from fossilfea.base.runtime.calls import Call
from fossilfea.base.runtime.worker_process import importing_meanwhile, run_in_worker
from fossilfea.base.runtime.workers import open_workers


def results(*functions):
    with open_workers(2, None) as pool:
        return [result for _, result in sorted(pool.each([Call(f) for f in functions]))]


def test_a_process_that_dies_costs_one_call_and_is_tried_again(tmp_path):
    again, lost, pid = results(
        partial(die_once, tmp_path / "mark"), partial(os._exit, 7), os.getpid
    )
    assert (again, str(lost)) == ("finished", "stopped with status 7")
    assert pid != os.getpid()


def test_a_call_that_needs_most_of_the_memory_waits_to_have_it_alone(monkeypatch):
    monkeypatch.setenv("FOSSILFEA_MEMORY_GB", "4")
    monkeypatch.setattr(workers, "available_memory_bytes", lambda: 4e9)
    assert results(*[partial(share_after_asking_for, 1e9)] * 2) == [2e9, 2e9]
    assert results(*[partial(share_after_asking_for, 3e9)] * 2) == [4e9, 4e9]
    with pytest.raises(InputError, match="Ask for less"):
        results(partial(share_after_asking_for, 5e9))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((None, "tcp://127.0.0.1:8786"), r'pip install "\.\[dask\]"'),
        ((0, None), "1 or more"),
        ((2, "tcp://127.0.0.1:8786"), "one or the other"),
    ],
)
def test_what_cannot_be_opened_says_why(monkeypatch, given, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=message), open_workers(*given):
        pass


def test_the_wait_for_a_worker_is_spent_on_imports(tmp_path, monkeypatch):
    (tmp_path / "needed_later.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with importing_meanwhile("not_installed", "needed_later"):
        assert run_in_worker(abs, -2, timeout_s=60) == 2
    assert sys.modules.pop("needed_later")
