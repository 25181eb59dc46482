"""Materials that were placed by scan value, placed again at the scale of a submodel.

A coarse element takes one material, so a cortex gets holes and steps that the scan does not have.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import scipy

from fossilfea.base.records import Floats, Ints, evolve
from fossilfea.fem.system.system import System
from fossilfea.geometry.regions.base import Places
from fossilfea.geometry.regions.contents import ValueAbove
from fossilfea.geometry.regions.selection import mesh_setting
from fossilfea.materials.assignment import Assignment
from fossilfea.materials.material import Calibration


def follows_scan(system: System) -> bool:
    placed = system.properties.placed
    parts = [
        part for each in placed if each.where is not None for part in each.where.simple_parts()
    ]
    if "values_followed" in system.mesh.record:  # its elements already end at those borders
        return False
    return system.mesh.true_values is not None and (
        any(isinstance(part, ValueAbove) for part in parts)
        or any(isinstance(each.youngs_modulus_Pa, Calibration) for each in placed)
    )


def of_parents(properties: Assignment, parents: Ints) -> Assignment:
    arrays = {k: v[parents] for k, v in vars(properties).items() if isinstance(v, np.ndarray)}
    return evolve(properties, **arrays)


def at_points(system: System, points_m: Floats, parents: Ints) -> Assignment:
    """A value for each point. But for the scan's value, each is as its parent element."""
    mesh, properties, scan = system.mesh, system.properties, system.mesh.true_values
    assert scan is not None
    indices = scan.indices(points_m).T
    values = scipy.ndimage.map_coordinates(
        scan.values, indices, output=float, order=1, mode="nearest"
    )
    labels = {name: members[parents] for name, members in mesh.labels.items()}
    setting = replace(mesh_setting(mesh), values=values, labels=labels)
    places, index = (
        Places(mesh.centroids_m[parents], np.arange(len(parents))),
        properties.index[parents],
    )
    names, used = (
        [m.name for m in properties.materials],
        np.flatnonzero(np.bincount(properties.index)),
    )
    for material in properties.placed:
        if (number := names.index(material.name)) in used:
            where = slice(None) if material.where is None else material.where.bind(setting)(places)
            index[where] = number
    modulus, poisson = np.empty((2, len(parents)))
    for number, material in enumerate(properties.materials):
        law, here = material.youngs_modulus_Pa, index == number
        modulus[here] = law.youngs_modulus_Pa(values[here]) if isinstance(law, Calibration) else law
        poisson[here] = material.poisson_ratio
    found = of_parents(properties, parents)
    found = evolve(found, index=index, youngs_modulus_Pa=modulus, poisson_ratio=poisson)
    return found.grain_at(points_m)


def in_elements(system: System, samples_m: Floats, parents: Ints) -> tuple[Assignment, Assignment]:
    """From points in each element: the mixture that stiffens it, and its commonest material."""
    count = samples_m.shape[1]
    each = at_points(system, samples_m.reshape(-1, 3), parents.repeat(count))
    index, modulus = each.index.reshape(-1, count), each.youngs_modulus_Pa.reshape(-1, count)
    alike = index[:, :, None] == index[:, None]
    rows, commonest = np.arange(len(index)), alike.sum(2).argmax(1)
    main, ours = of_parents(each, count * rows + commonest), alike[rows, commonest]
    main = evolve(main, youngs_modulus_Pa=modulus.mean(1, where=ours))
    return evolve(main, youngs_modulus_Pa=modulus.mean(1)), main
