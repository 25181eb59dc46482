"""Problems of vibration with known answers, in the form of those in known_answers.py."""

import re
import tempfile
import warnings
from pathlib import Path

import numpy as np
import skfem
from calculix import run_ccx
from known_answers import POISSON, QUADRATIC, YOUNG, Check, value
from scipy.sparse.linalg import splu
from shapes import block
from skfem.helpers import dot
from skfem.models.elasticity import lame_parameters, linear_elasticity

import fossilfea as ff

DENSITY = 2000
BONE = ff.Material("bone", (YOUNG, "MPa"), POISSON, density=(DENSITY, "kg/m^3"))
BASE, TIP = ff.End("-z", "0.01 mm"), ff.End("+z", "0.01 mm")
SOUND_M_S = np.sqrt(YOUNG * 1e6 / DENSITY)
BED_ANGULAR = np.sqrt(2000 / 0.002)


def beam_Hz(root, thickness_mm, length_mm=400):
    return root**2 * SOUND_M_S * thickness_mm / np.sqrt(12) * 1e3 / (2 * np.pi * length_mm**2)


def slender(kind, supports=(), loads=()):
    return ff.Model(block((6, 10, 400), (2, 2, 60), kind), BONE, supports, loads)


def on_a_bed(kind, duration_s, shape):
    """A cube of 2 g on springs of 2 N/mm, which a push of 0.01 N moves by 5 µm."""
    push = ff.over_time.Pulse(ff.Force(TIP, "0 0 0.01 N"), (duration_s, "s"), shape)
    return ff.Model(block((10, 10, 10), (1, 1, 1), kind), BONE, ff.Elastic(BASE, "2 N/mm"), push)


def motion_m(response, point_mm, axis):
    node = np.linalg.norm(response.mesh.points_mm - point_mm, axis=1).argmin()
    return response.coefficients @ [d.displacement_m[node, axis] for d in response.deflections]


def quietly(solve, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ff.FossilFEAWarning)
        return solve(**options)


def natural_frequencies(kind):
    """Natural frequencies

    A 6 × 10 × 400 mm bar of 2,000 kg/m³ is clamped at one end, or is free. Euler and Bernoulli
    give its bending frequencies as λ²√(EI/ρA)/2πL², with λ = 1.8751 and 4.6941 for the cantilever
    and 4.7300 for the free bar, once in each plane. They leave out shear and rotary inertia, which
    lower the higher modes, and the clamp's hold on the section, which raises the cantilever's.
    """
    for name, supports, roots in (
        ("Cantilever", [ff.Fixed(BASE)], (1.875104, 4.694091)),
        ("Free bar", [], (4.730041,)),
    ):
        known = [beam_Hz(root, thickness) for root in roots for thickness in (6, 10)]
        modes = slender(kind, supports).modes(len(known))
        for number, pair in enumerate(zip(modes.frequency_Hz, known, strict=True), start=1):
            yield value(f"{name}, mode {number} (Hz)", modes, *pair, 0.01)


def frequencies_by_calculix(kind):
    """Natural frequencies by CalculiX

    The same cantilever is written as an input deck, and CalculiX finds its modes.
    """
    model = slender(kind, ff.Fixed(BASE), ff.Gravity("-y"))

    def as_modes(deck):
        return deck[: deck.index("*CLOAD")].replace("*STATIC", "*FREQUENCY\n6") + "*END STEP\n"

    with tempfile.TemporaryDirectory() as folder:
        printed = run_ccx(model, Path(folder), as_modes).with_suffix(".dat").read_text()
    rows = re.findall(r"^ +\d+ +\S+ +\S+ +(\S+) +\S+ *$", printed, re.MULTILINE)[:6]
    modes = model.modes(6)
    for number, pair in enumerate(zip(modes.frequency_Hz, map(float, rows), strict=True), start=1):
        yield value(f"Mode {number} (Hz)", modes, *pair, 0.001)


def sudden_and_slow_loads(kind):
    """Sudden and slow loads

    The same cantilever, undamped, takes a force across its tip. The figure is the tip's greatest
    deflection over that of a static solve. A step doubles it when the modes are in phase: the
    first holds 97% of the deflection, so the ratio lies between 1.94 and 2. A half-sine that lasts
    200 periods overshoots by at most a 400th.
    """
    push, period_s = ff.Force(TIP, "1 0 0 N"), 1 / beam_Hz(1.875104, 6)
    static = slender(kind, ff.Fixed(BASE), push).solve().case()
    for what, shape, periods, known, limit in (
        ("Step", "step", 1, 2, 0.03),
        ("Slow half-sine", "half-sine", 200, 1, 0.003),
    ):
        model = slender(
            kind, ff.Fixed(BASE), ff.over_time.Pulse(push, (periods * period_s, "s"), shape)
        )
        moved = motion_m(quietly(model.solve_transient, damping_ratio=0), (3, 5, 400), 0)
        yield value(what, static, moved.max() / static.displacement_m[:, 0].max(), known, limit)


def shock_spectrum(kind):
    """A mass on a spring

    A stiff cube rests on a bed of springs, so that it has one mode along a push. The figure is its
    greatest motion over the static one. Undamped, a half-sine of a given number of periods has the
    closed-form shock spectrum. With a share ζ of critical damping, the nth crest after a step is
    1 + exp(−(2n − 1)πζ/√(1 − ζ²)).
    """
    period_s, static_m = 2 * np.pi / BED_ANGULAR, 5e-6

    def ratios(periods, shape, damping_ratio):
        model = on_a_bed(kind, periods * period_s, shape)
        response = quietly(model.solve_transient, damping_ratio=damping_ratio)
        return response, motion_m(response, (0, 0, 0), 2) / static_m

    for periods in (0.1, 0.25, 0.81, 1.5, 4.2):
        rate = 1 / (2 * periods)
        after = abs(2 * rate * np.cos(np.pi / (2 * rate)) / (1 - rate**2))
        crests = np.arange(1, int((1 + rate) / (2 * rate)) + 1)
        during = np.sin(2 * np.pi * crests * rate / (1 + rate)) / (1 - rate)
        response, moved = ratios(periods, "half-sine", 0)
        known = max([after, *during])
        yield value(f"Half-sine of {periods} periods", response, moved.max(), known, 0.002)
    for damping_ratio, crest in ((0, 1), (0.05, 1), (0.05, 4)):
        response, moved = ratios(2, "step", damping_ratio)
        known = 1 + np.exp(-(2 * crest - 1) * np.pi * damping_ratio / np.sqrt(1 - damping_ratio**2))
        found = moved[response.time_s > (crest - 1) * period_s].max()
        yield value(f"Step, ζ = {damping_ratio}, crest {crest}", response, found, known, 0.002)


def time_stepping(kind):
    """Direct time stepping

    A 10 × 14 × 60 mm bar, clamped or free, takes a triangular blow of 0.2 ms across its tip and a
    ramp of 0.3 ms along it, with no damping. scikit-fem assembles the same mesh, and Newmark's
    average acceleration takes 8,000 steps over 0.8 ms. The transient solve chooses its own modes.
    Each error is the worst at 40 instants, over the largest value.
    """
    size, cells, step_s = (10, 14, 60), (1, 1, 5), 1e-7
    grid = skfem.MeshTet.init_tensor(
        *(np.linspace(0, mm / 1e3, n + 1) for mm, n in zip(size, cells, strict=True))
    )
    basis = skfem.Basis(grid, skfem.ElementVector(skfem.ElementTetP2()), intorder=5)
    stiffness = linear_elasticity(*lame_parameters(YOUNG * 1e6, POISSON)).assemble(basis)
    mass = skfem.BilinearForm(lambda u, v, _: DENSITY * dot(u, v)).assemble(basis)
    tip = basis.boundary(lambda x: x[2] > 0.0599)
    across = skfem.LinearForm(lambda v, _: 100 / 140e-6 * v[0]).assemble(tip)
    along = skfem.LinearForm(lambda v, _: 1000 / 140e-6 * v[2]).assemble(tip)
    loads = [
        ff.over_time.Pulse(ff.Force(TIP, "100 0 0 N"), "0.2 ms", "triangle"),
        ff.over_time.Pulse(ff.Force(TIP, "0 0 1000 N"), "0.3 ms", "ramp"),
    ]
    for name, supports in (("Clamped", [ff.Fixed(BASE)]), ("Free", [])):
        held = basis.get_dofs(lambda x: x[2] < 1e-9).all() if supports else []
        loose = np.setdiff1d(np.arange(basis.N), held)
        inertia = mass[loose][:, loose] * 4 / step_s**2
        elastic = stiffness[loose][:, loose]
        factors, (moved, speed, acceleration) = splu((elastic + inertia).tocsc()), np.zeros((3, 1))
        times, energies = step_s * np.arange(1, 8001), []
        for time in times:
            force = across * max(0, 1 - abs(time / 1e-4 - 1)) + along * min(time / 3e-4, 1)
            ahead = moved + step_s * speed + step_s**2 / 4 * acceleration + np.zeros(len(loose))
            moved = factors.solve(force[loose] + inertia @ ahead)
            previous, acceleration = acceleration, 4 / step_s**2 * (moved - ahead)
            speed = speed + step_s / 2 * (previous + acceleration)
            energies.append(moved @ (elastic @ moved) / 2)
        model = ff.Model(block(size, cells, kind), BONE, supports, loads)
        response = quietly(model.solve_transient, damping_ratio=0, until="0.8 ms")
        found = [response.at((time, "s")).strain_energy_J for time in times[199::200]]
        error = np.abs(np.subtract(found, energies[199::200])).max() / max(energies)
        yield Check(f"{name}: strain energy", response.mesh.element_count, error, 0.01)


VIBRATIONS = {
    natural_frequencies: QUADRATIC,
    frequencies_by_calculix: QUADRATIC,
    sudden_and_slow_loads: ["hexahedron20"],
    shock_spectrum: ["tetra10"],
    time_stepping: ["tetra10"],
}


def worst_times_s(response):
    return {name: response.time_s[each.row] for name, each in response.governing().items()}
