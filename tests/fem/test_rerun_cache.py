"""A run that takes over from the last gives what a fresh one does, whatever has changed."""

from unittest import mock

import pytest
from shapes import block

import fossilfea as ff
from fossilfea.fem.strength.submodel import part
from fossilfea.fem.system.rerun_cache import RerunCache
from fossilfea.linalg.solver import MultigridSolver

BASE, TIP = ff.End("-z", "0.1 mm"), ff.End("+z", "0.1 mm")


def model(force="10 0 0 N", modulus="10 GPa", moved=None, cases=None):
    bone = ff.Material("bone", modulus, 0.3, strength=ff.Strength(tension="100 MPa"))
    supports = [ff.Fixed(BASE), *([ff.Displacement(TIP, moved, "y")] if moved else [])]
    loads = ff.Force(TIP, force)
    return ff.Model(block(cells=(1, 1, 4)), bone, supports, loads, cases=cases, deflection="small")


def test_only_a_load_that_is_scaled_throughout_goes_unsolved():
    cache = RerunCache()
    for changes, is_solved in [
        ({}, True),
        ({"force": "-7 0 0 N"}, False),
        ({"force": "-7 0 1e-6 N"}, True),
        ({"force": "-7 0 1e-6 N", "modulus": "5 GPa"}, True),
        ({"moved": "1 mm"}, True),
        ({"moved": "2 mm", "force": "20 0 0 N"}, False),
        ({"moved": "1 mm", "force": "20 0 0 N"}, True),
        ({"moved": "1 mm", "force": "20 0 0 N", "cases": ["default", "other"]}, True),
    ]:
        fresh = model(**changes).solve().case("default").displacement_mm
        with mock.patch.object(
            MultigridSolver, "__call__", autospec=True, side_effect=MultigridSolver.__call__
        ) as solve:
            again = model(**changes).solve(cache=cache).case("default").displacement_mm
        assert again == pytest.approx(fresh, abs=1e-7 * abs(fresh).max())
        assert solve.called == is_solved


def test_a_submodels_solver_is_kept_only_for_the_same_submodel():
    cache = RerunCache()
    for changes, is_made in [
        ({}, True),
        ({"force": "20 0 0 N"}, False),
        ({"modulus": "5 GPa"}, True),
    ]:
        fresh = model(**changes).solve().case().verdict(length="3 mm").failure.load_factor
        with mock.patch.object(part, "floating_solver", wraps=part.floating_solver) as make:
            again = model(**changes).solve(cache=cache).case().verdict(length="3 mm")
        assert again.failure.load_factor == pytest.approx(fresh, rel=1e-6)
        assert make.called == is_made
