"""Stress at a list of places, rated against strength."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.base.runtime.threads import shared_out
from fossilfea.fem.tensors import Tensors, principal_values, von_mises
from fossilfea.materials.criteria import Rating
from fossilfea.materials.material import Material
from fossilfea.materials.rating import rate_at

_ROUNDING, _RATED_AT_A_TIME = 1e-6, 30_000


@dataclass(frozen=True, eq=False)
class Places:
    materials: Sequence[Material]
    points_m: Floats
    material: Ints
    stress_Pa: Floats
    strain: Floats

    @classmethod
    def of(cls, materials: Sequence[Material], *parts: Tensors | Places) -> Places:
        names = "points_m", "material", "stress_Pa", "strain"
        columns = ([getattr(part, name) for part in parts] for name in names)
        return cls(materials, *(np.concatenate(c) if len(parts) > 1 else c[0] for c in columns))

    def taken(self, rows: Ints, scale: Floats | float = 1.0) -> Places:
        times = np.reshape(scale, (-1, 1))
        tensors = self.stress_Pa[rows] * times, self.strain[rows] * times
        return Places(self.materials, self.points_m[rows], self.material[rows], *tensors)

    @cached_property
    def principal_MPa(self) -> Floats:
        principal = principal_values(self.stress_Pa)
        principal /= 1e6
        least = _ROUNDING * max(principal.max(initial=0), -principal.min(initial=0))
        principal[(principal < least) & (principal > -least)] = 0
        return principal

    @cached_property
    def demands_MPa(self) -> dict[str, Floats]:
        first, _, third = self.principal_MPa.T
        return {
            "von_mises": von_mises(self.stress_Pa) / 1e6,
            "tension": np.maximum(first, 0),
            "compression": np.maximum(-third, 0),
            "shear": (first - third) / 2,
        }

    @cached_property
    def rating(self) -> Rating:
        count, principal = len(self.material), self.principal_MPa
        whole = Rating(np.full(count, np.inf), np.zeros(count, dtype=np.int8), np.zeros(count))

        def rate(material: Material, here: Ints) -> None:
            if material.grain_field:
                tensors = self.stress_Pa[here], self.strain[here]
                rated = rate_at(material, self.points_m[here], *tensors)
            else:
                criterion = material.criterion
                strain = None if criterion.modulus_MPa else principal_values(self.strain[here])
                rated = criterion.rate(np.take(principal, here, axis=0), strain)
            for name, values in vars(rated).items():
                getattr(whole, name)[here] = values

        for number in map(int, np.flatnonzero(np.bincount(self.material))):
            if (material := self.materials[number]).criterion.judges:
                here = np.flatnonzero(self.material == number)
                parts = 1 if material.grain_field else len(here) // _RATED_AT_A_TIME + 1
                shared_out(rate, ((material, some) for some in np.array_split(here, parts)))
        return whole

    @property
    def utilisation(self) -> Floats:
        """The share of its strength that each place uses."""
        return 1 / self.rating.load_factor

    def at_mm(self, row: int) -> tuple[float, ...]:
        return tuple((self.points_m[row] * 1e3).tolist())


@dataclass(frozen=True, eq=False)
class Rated:
    """Several lists of places end to end, without their tensors, which would take more memory."""

    points_m: Floats
    material: Ints
    demands_MPa: dict[str, Floats]
    rating: Rating

    @classmethod
    def of(cls, materials: Sequence[Material], *parts: Tensors | Places) -> Rated:
        columns: dict[str, list[Any]] = {}
        for part in parts:
            own = part if isinstance(part, Places) else Places.of(materials, part)
            for name, values in (own.demands_MPa | vars(own.rating)).items():
                columns.setdefault(name, []).append(values)
        del own
        joined = {name: np.concatenate(columns.pop(name)) for name in list(columns)}
        rating = Rating(*(joined.pop(field.name) for field in fields(Rating)))
        places = (np.concatenate([getattr(p, n) for p in parts]) for n in ("points_m", "material"))
        return cls(next(places), next(places), joined, rating)

    def at_mm(self, row: int) -> tuple[float, ...]:
        return tuple((self.points_m[row] * 1e3).tolist())
