import json
import shutil

import numpy as np
import pytest
from bipeds import Optimiser, edited_animal, fastest, shipped_controls
from gait_planning import (
    morphed,
    never_solved,
    refused_twice,
    steepest_toes,
    violation_from_a_wild_start,
)

from fossilfea.base.errors import InputError, SolveError
from fossilfea.base.records import evolve
from fossilfea.base.runtime.worker_process import run_in_worker
from fossilfea.gait.animal.read import TYRANNOSAURUS, animal_from, changed, read_animal
from fossilfea.gait.curve import SHIPPED_CONTROLS
from fossilfea.gait.planning import search
from fossilfea.gait.planning.search import search_gaits


@pytest.mark.slow
def test_a_walk_is_found_from_nothing_and_the_plan_agrees_with_the_engine(tmp_path):
    """The plan's stresses come from equations that share no code with the engine's."""
    from fossilfea.gait.planning.controls import Attempt
    from fossilfea.gait.planning.unknowns import layout_of
    from fossilfea.gait.tracking.body import body_of
    from fossilfea.gait.tracking.replay import check

    animal = edited_animal(tmp_path, ('"7206.7 kg"', '"5000 kg"'))
    found = search._in_worker(animal, Attempt(7, None, "nothing"), None)
    gait, layout = check(body_of(animal), found.plan).gait, layout_of(animal)
    assert gait.duty_factor > 0.5
    assert gait.aerial_fraction == 0
    assert gait.speed_m_s == pytest.approx(
        found.plan.values[:, layout.speed.start].mean(), rel=0.02
    )
    planned = abs(found.plan.values[:, layout.stresses[0].start : layout.stresses[1].stop])
    peaks = planned.reshape(-1, 3, 2).max(axis=(0, 2)) / 1e6
    assert list(gait.peak_stress_MPa.values()) == pytest.approx(peaks, rel=0.1)


def test_morphing_to_a_lower_limit_keeps_it_and_costs_speed():
    peak_Pa, limited_m_s, free_m_s = run_in_worker(morphed, 25e6, timeout_s=600)
    assert peak_Pa == pytest.approx(25e6, rel=1e-3)
    assert shipped_controls("human").walk.speed_m_s < limited_m_s < free_m_s


def test_a_refused_plan_is_made_again_with_less_effort_or_a_softer_landing():
    found, (_, first, calmer, softer) = run_in_worker(refused_twice, timeout_s=600)
    assert (found.calmed, found.failure) == (True, None)
    assert calmer[0] > first[0]
    assert softer[1] < 1.5 * np.pi / (4 * fastest(shipped_controls("human")).duty_factor) < first[1]


@pytest.mark.slow
def test_the_planner_keeps_loaded_toes_within_their_bound():
    """The real bound holds no shipped gait back, so this one asks for toes that point up."""
    free, bounded = run_in_worker(steepest_toes, -15, timeout_s=600)
    assert free > -8
    assert bounded == pytest.approx(0.8 * -15, abs=1)


@pytest.mark.slow
def test_an_animal_that_cannot_be_driven_is_given_up_after_a_second_try():
    found, solves = run_in_worker(never_solved, timeout_s=600)
    assert (found.plan, solves) == (None, 3)
    assert "its muscles can drive" in found.failure


@pytest.mark.slow
def test_a_start_that_cannot_be_evaluated_does_not_stop_the_search():
    assert run_in_worker(violation_from_a_wild_start, timeout_s=600) == np.inf


def run(monkeypatch, file, optimiser, threads, seeds=(1, 2, 3)):
    monkeypatch.setattr(search, "_in_worker", optimiser)
    monkeypatch.setenv("FOSSILFEA_THREADS", str(threads))
    return search_gaits(changed(read_animal()), file, stress_limits="100 50 MPa", seeds=seeds)


def test_an_interrupted_search_resumes_to_the_same_file_on_any_number_of_cores(
    tmp_path, monkeypatch
):
    whole, first, second, third = Optimiser(), Optimiser(stop_after=5), Optimiser(), Optimiser()
    run(monkeypatch, tmp_path / "whole.json", whole, threads=2)
    with pytest.raises(KeyboardInterrupt):
        run(monkeypatch, tmp_path / "parts.json", first, threads=1)
    saved = len(json.loads((tmp_path / "parts.json").read_text())["animals"][0]["attempts"])
    run(monkeypatch, tmp_path / "parts.json", second, threads=1)
    assert 3 <= saved <= 5
    assert saved + len(second.calls) == 3 + 2 * 3 + 2
    assert (tmp_path / "parts.json").read_bytes() == (tmp_path / "whole.json").read_bytes()
    run(monkeypatch, tmp_path / "parts.json", third, threads=1)
    assert not third.calls
    assert (tmp_path / "parts.json").read_bytes() == (tmp_path / "whole.json").read_bytes()


def test_a_search_covers_the_range_and_other_animals_share_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_in_worker", optimiser := Optimiser())
    options = {"stress_limits": "100 MPa", "seeds": [1], "workers": 1}
    found = search_gaits(read_animal(), tmp_path / "found.json", **options)
    assert [case.within(100)[0].limit_MPa for _, case in found.cases] == [100] * 8
    heavier = changed(read_animal(), {"body_mass": "8000 kg"})
    search_gaits(heavier, tmp_path / "found.json", **options)
    search_gaits(read_animal(), tmp_path / "found.json", **options)
    assert len(optimiser.calls) == 2 + 8 * 4 + 2


def test_a_stalled_case_starts_again_from_its_fastest_neighbour(tmp_path, monkeypatch):
    def stalls_with_little_muscle(animal, attempt, start):
        found = optimiser(animal, attempt, start)
        strong = animal.document["muscle"]["mass_fraction"] == 0.5
        if attempt.limit_MPa and (strong or start.duration_s > 50):
            return evolve(found, speed_m_s=60.0, plan=evolve(found.plan, duration_s=60.0))
        return found

    optimiser = Optimiser()
    monkeypatch.setattr(search, "_in_worker", stalls_with_little_muscle)
    options = {"stress_limits": "100 MPa", "seeds": [1], "workers": 1}
    found = search_gaits(read_animal(), tmp_path / "found.json", **options)
    assert [case.within(100)[0].speed_m_s for _, case in found.cases] == [60] * 8


def test_a_case_that_is_the_animal_as_written_leaves_its_curve_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_in_worker", optimiser := Optimiser())
    document = read_animal().document
    animal = animal_from({**document, "uncertain": document["uncertain"][1:2]}, TYRANNOSAURUS)
    options = {"stress_limits": "50 100 MPa", "seeds": [1], "workers": 1}
    found = search_gaits(animal, tmp_path / "found.json", **options)
    assert found.within(50)[0].limit_MPa == 50
    (_, crouched), (_, upright) = found.cases
    assert crouched.within(100)[0].speed_m_s == found.within(100)[0].speed_m_s
    assert len(optimiser.calls) == len(found.attempts) + len(upright.attempts) == 5 + 4


def test_a_finished_search_has_nothing_left_to_do(tmp_path, monkeypatch):
    """The shipped one has dropped the seeds' plans at the limit where it stopped."""
    monkeypatch.setattr(search, "_in_worker", optimiser := Optimiser())
    search_gaits(changed(read_animal()), shutil.copy(SHIPPED_CONTROLS, tmp_path), workers=1)
    assert not optimiser.calls


def test_limits_above_one_that_holds_nothing_back_are_not_searched(tmp_path, monkeypatch):
    def never_over_60(*task):
        found = optimiser(*task)
        return evolve(found, stress_MPa=min(found.stress_MPa, 60.0))

    optimiser = Optimiser()
    monkeypatch.setattr(search, "_in_worker", never_over_60)
    search_gaits(changed(read_animal()), tmp_path / "found.json", seeds=[1], workers=1)
    assert {call.limit_MPa for call in optimiser.calls} == {None, 50, 75}


def test_a_search_that_finds_no_walk_says_why(tmp_path, monkeypatch):
    with pytest.raises(SolveError, match=r"No seed found a steady walk.*it falls"):
        run(monkeypatch, tmp_path / "found.json", Optimiser(), threads=1, seeds=[2])


def test_a_search_never_overwrites_another_file(tmp_path):
    (tmp_path / "notes.json").write_text('{"mine": 1}')
    with pytest.raises(InputError, match="not a file of gait controls"):
        search_gaits(read_animal(), tmp_path / "notes.json")
    assert (tmp_path / "notes.json").read_text() == '{"mine": 1}'


def test_without_casadi_a_search_says_how_to_get_it(tmp_path, monkeypatch):
    animal = read_animal()
    monkeypatch.setattr(search.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install casadi$"):
        search_gaits(animal, tmp_path / "found.json")


@pytest.mark.parametrize("seeds", [[], [1, 1], [-1], [1.5], 3, "12"])
def test_seeds_must_be_different_whole_numbers(tmp_path, seeds):
    with pytest.raises(InputError, match="seeds must be"):
        search_gaits(read_animal(), tmp_path / "found.json", seeds=seeds)
