"""The loops over elements in small strain."""

from __future__ import annotations

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.base.runtime.kernels import in_place_kernel
from fossilfea.fem.system.elements.element import (
    Element,
    add_point_forces,
    displacement_gradient,
    fill_gradients,
    fill_unknowns,
)
from fossilfea.fem.system.elements.modes import CORNERS, condense, is_new
from fossilfea.fem.system.elements.stiffness import (
    Stiffness,
    add_blocks,
    fill_blocks,
    fill_law,
    find_places,
    mirror,
)
from fossilfea.linalg.block_matrix import Arrays
from fossilfea.linalg.simd import (
    at,
    block_at,
    cofactors,
    diagonal_block,
    identity_by_trace,
    inner,
    outer,
    padded_at,
    put,
    put_padded,
    symmetric_at,
    terms,
    transposed,
    transposed_times,
)


@in_place_kernel
def add_stiffness(
    own: Element,
    stiffness: Stiffness,
    points: Floats,
    elements: Ints,
    chosen: Ints,
    moduli: Floats,
    last: Floats,
    rows: Ints,
    found: Ints,
    matrix: Arrays,
    start: int,
    stop: int,
) -> None:
    """Every element's share of these rows."""
    size = len(own.unknowns)
    for e in chosen:
        nodes, scale = elements[e], moduli[e, -1] or 1.0
        count = find_places(nodes, size, rows, matrix, start, stop, found)
        if not count:
            continue
        if len(nodes) != CORNERS or is_new(points, nodes, moduli, e, scale, last):
            fill_gradients(own, points, nodes)
            fill_law(moduli, e, 1 / scale, stiffness.tangents)
            fill_blocks(own, stiffness, 0, 0)
            if size > len(nodes):
                condense(stiffness.blocks, 0)
            mirror(stiffness.blocks, size, len(nodes))
        add_blocks(stiffness.blocks, scale, found, count, matrix)


@in_place_kernel
def add_isotropic_stiffness(
    own: Element,
    blocks: Floats,
    points: Floats,
    elements: Ints,
    chosen: Ints,
    moduli: Floats,
    rows: Ints,
    found: Ints,
    matrix: Arrays,
    start: int,
    stop: int,
) -> None:
    """The fast case of `add_stiffness`: the law needs only one sum over the points for a block."""
    size, gradients = len(own.unknowns), own.gradients
    for e in chosen:
        count = find_places(elements[e], size, rows, matrix, start, stop, found)
        if count:
            fill_gradients(own, points, elements[e])
        for k in range(count):
            a, b = divmod(np.uint32(found[0, k]), np.uint32(size))
            both = outer(at(gradients, a) * own.volumes[0], at(gradients, b))
            for q in range(1, len(own.weights)):
                weighted = at(gradients, q * size + a) * own.volumes[np.uint64(q)]
                both += outer(weighted, at(gradients, q * size + b))
            sheared = (transposed(both) + identity_by_trace(both)) * moduli[e, 1]
            put_padded(blocks, found[0, k], both * moduli[e, 0] + sheared)
        add_blocks(blocks, 1.0, found, count, matrix)


@in_place_kernel
def fill_displacement_gradients(
    own: Element,
    points: Floats,
    elements: Ints,
    chosen: Ints,
    displacement: Floats,
    modes: Floats,
    out: Floats,
) -> None:
    """A block for each point of each element."""
    count = len(own.weights)
    for e in chosen:
        fill_gradients(own, points, elements[e])
        fill_unknowns(own, displacement, elements[e], modes, e)
        for q in range(count):
            put(out, e * count + q, displacement_gradient(own, q))


@in_place_kernel
def add_geometric_forces(
    own: Element,
    points: Floats,
    elements: Ints,
    stresses: Floats,
    displacement: Floats,
    pulls: Floats,
    forces: Floats,
) -> None:
    """K_G u, from a stress of six components at each point of each element.

    It works along the reference axes, which spares the gradients. `pulls` is a padded block of
    scratch for each point.
    """
    count, size, offsets = len(own.weights), len(own.unknowns), own.gradients
    for e in range(len(elements)):
        origin, first = at(points, elements[e, 0]), at(displacement, elements[e, 0])
        for a in range(size):
            put(offsets, a, at(points, elements[e, a]) - origin)
            put(own.unknowns, a, at(displacement, elements[e, a]) - first)
        for q in range(count):
            jacobian = slopes = diagonal_block(0.0)
            for a in range(1, size):
                gradient = at(own.reference, q * size + a)
                jacobian += outer(gradient, at(offsets, a))
                slopes += outer(gradient, at(own.unknowns, a))
            scaled = cofactors(jacobian)
            nominal = terms(symmetric_at(stresses, e * count + q), transposed_times(scaled, slopes))
            weight = 3 * own.weights[q] / inner(jacobian, scaled)
            put_padded(pulls, q, terms(scaled, nominal) * weight)
        for a in range(size):
            total = at(forces, elements[e, a])
            for q in range(count):
                total += transposed_times(padded_at(pulls, q), at(own.reference, q * size + a))
            put(forces, elements[e, a], total)


@in_place_kernel
def add_nominal_forces(
    own: Element, points: Floats, elements: Ints, stresses: Floats, forces: Floats
) -> None:
    """Those of a stress that need not be symmetric: a block at each point of each element."""
    count = len(own.weights)
    for e in range(len(elements)):
        fill_gradients(own, points, elements[e])
        for q in range(count):
            nominal = transposed(block_at(stresses, e * count + q))
            add_point_forces(own, q, nominal, elements[e], forces)
