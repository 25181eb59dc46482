"""The judged stress on the mesh as it is, and how far finer elements might raise it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.base.runtime.threads import shared_out
from fossilfea.fem.strength.fit import Fit
from fossilfea.fem.strength.indentation import under_loads
from fossilfea.fem.strength.places import Places
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.submodel.materials import follows_scan
from fossilfea.fem.system.recovery import extrapolation
from fossilfea.geometry.mesh_input import CHUNK

# Elements larger than this many lengths have too few samples for a fit, and it would change little.
_FIT_BELOW = 1.3
_FITS_AT_A_TIME, _MOST_FITS = 1000, 40_000
# A scanned surface has bumps that no coarse mesh shows.
_UNSEEN_DETAIL = 0.05
# Where the scan has another material than the mesh, this one lies deeper and is stressed less.
_OF_MISPLACED = 0.7
_DISAGREEING, _OF_OWN = 0.2, 1.3


@dataclass(frozen=True, eq=False)
class Estimate:
    """Each array has a value for each split node."""

    places: Places
    error: Floats
    """A share of the stress, after Zienkiewicz and Zhu: how far elements are from nodal means."""
    potential: Floats
    """The utilisation that finer elements might find."""
    energy_error: float
    """The share of the strain energy that is in the error."""

    @classmethod
    def of(cls, state: State, sample_points_m: Floats, length_m: float) -> Estimate:
        layout, system = state.layout, state.layout.system
        raw = averaged(state)
        errors_Pa, energy_error = _errors(state, raw)
        sizes_m, seeds = layout.node_sizes_m, layout.seeds
        places, used = raw, raw.utilisation
        wanted: Mask = sizes_m < _FIT_BELOW * length_m

        if wanted.any():
            values = np.hstack([raw.stress_Pa, raw.strain])
            samples = layout.sample_starts, sample_points_m, system.sample_volumes_m3
            fit = Fit(layout.mesh, system.properties.index, *samples)

            def fitted(rows: Ints) -> Floats:
                tensors = state.stress_Pa, state.strain
                found = fit.at(raw.points_m[rows], seeds[rows], length_m, *tensors)
                return np.where(np.isnan(found), values[rows], found)

            for number in np.unique(raw.material[wanted]):
                rows = np.flatnonzero(wanted & (raw.material == number))
                _fit_worst(raw, rows, length_m, values, fitted)
            places = Places(raw.materials, raw.points_m, raw.material, *np.hsplit(values, 2))
        # An error as large as the stress says little about its size.
        error = errors_Pa / np.maximum(np.linalg.norm(places.stress_Pa, axis=1), errors_Pa + 1e-300)
        # At a notch, stress goes on rising until elements are as small as the length.
        # Over smaller ones, the fit evens their errors out.
        coarseness = np.minimum(sizes_m / length_m, 30)
        rise = 1.5 * np.minimum(coarseness, coarseness**0.25) * error
        unseen = _UNSEEN_DETAIL * (layout.mesh.resolution_m > 0)
        potential = places.utilisation * (1 + rise + unseen)
        # In a corner, a mean with the idle elements beyond it hides the stress of the loaded one.
        if len(rows := np.flatnonzero((error > _DISAGREEING) & ~wanted & (used > 0))):
            own = _OF_OWN * _greatest_own(state, raw, rows, 0.1 * used.max())
            potential[rows] = np.maximum(potential[rows], own)
        for under, row, borne in under_loads(state, raw):
            if borne > potential[under].max():
                potential[row] = _OF_OWN * borne
        if follows_scan(system):
            potential[layout.misplaced] *= _OF_MISPLACED
        return cls(places, error, potential, energy_error)


def _fit_worst(
    raw: Places, rows: Ints, length_m: float, values: Floats, fitted: Callable[[Ints], Floats]
) -> None:
    """Put fits in `values`, from the worst of these nodes down, until the rest could not decide.

    A fit is dear and changes slowly, so the worst node in each cell of a grid speaks for the cell.
    """
    judges = raw.utilisation[rows].any()

    def demand(places: Places) -> Floats:
        return places.utilisation if judges else places.demands_MPa["von_mises"]

    ranks, worst = demand(raw), 0.0
    rows = rows[np.argsort(-ranks[rows])]
    cells = ((raw.points_m[rows] - raw.points_m.min(0)) / (0.4 * length_m)).astype(np.int64)
    _, first, cell = np.unique(
        cells @ [1 << 42, 1 << 21, 1], return_index=True, return_inverse=True
    )
    leaders, is_fitted = rows[np.sort(first)], np.zeros(len(ranks), dtype=bool)
    for start in range(0, min(len(leaders), _MOST_FITS), _FITS_AT_A_TIME):
        if ranks[(some := leaders[start : start + _FITS_AT_A_TIME])[0]] < 0.75 * worst:
            break
        values[some], is_fitted[some] = (found := fitted(some)), True
        places = Places(raw.materials, raw.points_m[some], raw.material[some], *np.hsplit(found, 2))
        worst = max(worst, demand(places).max())
    led = is_fitted[leader := rows[first[cell]]]
    values[rows[led]] = values[leader[led]]


def averaged(state: State, only: Mask | None = None) -> Places:
    system = state.layout.system
    split, materials = system.split_nodes, system.properties.materials
    tensors = split.averages(state.stress_Pa, state.strain, only)
    return Places(materials, split.points_m, split.material, *tensors)


def _greatest_own(state: State, nodal: Places, rows: Ints, floor: float) -> Floats:
    """The greatest utilisation that a sizeable element gives each of these split nodes."""
    layout, greatest = state.layout, np.zeros(len(nodal.material))
    mesh, asked = layout.mesh, np.zeros(len(greatest), dtype=bool)
    asked[rows] = nodal.utilisation[rows] > floor
    sizes_m = layout.node_sizes_m
    for (block, span), cells in zip(mesh.spans(), layout.system.split_nodes.cells, strict=True):
        elements, local = np.nonzero(asked[cells])
        sizeable = layout.sizes_m[span][elements] > 0.8 * sizes_m[cells[elements, local]]
        elements, local = elements[sizeable], local[sizeable]
        outward, at = extrapolation(block.kind)[local], cells[elements, local]
        samples = layout.samples_of(span.start + elements).reshape(outward.shape)
        own = (
            np.einsum("nq,nqc->nc", outward, t[samples]) for t in (state.stress_Pa, state.strain)
        )
        places = Places(nodal.materials, nodal.points_m[at], nodal.material[at], *own)
        np.maximum.at(greatest, at, places.utilisation)
    return greatest[rows]


def _errors(state: State, nodal: Places) -> tuple[Floats, float]:
    layout, system = state.layout, state.layout.system

    def mean_squares(shape: Floats, cells: Ints, own: Floats) -> Floats:
        apart = shape @ np.take(nodal.stress_Pa, cells, axis=0) - own
        return np.asarray(np.einsum("eqc,eqc->e", apart, apart) / len(shape))

    jobs = []
    for (block, span), cells in zip(layout.mesh.spans(), system.split_nodes.cells, strict=True):
        shape = block.kind.shape(block.kind.quadrature()[0])
        own = state.stress_Pa[layout.sample_starts[span.start] : layout.sample_starts[span.stop]]
        own = own.reshape(len(cells), len(shape), 6)
        parts = (slice(start, start + CHUNK) for start in range(0, len(cells), CHUNK))
        jobs += [(shape, cells[part], own[part]) for part in parts]
    squares = np.concatenate(shared_out(mean_squares, jobs))
    compliance = layout.mesh.volumes_m3 / system.properties.youngs_modulus_Pa
    sizes = np.einsum("nc,nc->n", state.stress_Pa, state.stress_Pa)[layout.sample_starts[:-1]]
    by_node = np.sqrt(layout.rows_of.T @ squares / layout.element_counts)
    return by_node, float(compliance @ squares / (compliance @ sizes or 1))
