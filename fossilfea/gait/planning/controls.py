"""What a search has found, as a JSON file from which gaits are replayed and searches resume.

A file holds the attempts for any number of animals, each known by its signature.
"""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError, about
from fossilfea.base.files.atomic import atomic_file
from fossilfea.base.files.text import read_text
from fossilfea.base.files.toml_files import check_version
from fossilfea.base.records import Floats, evolve, read_only
from fossilfea.base.schema.derived import arguments, like
from fossilfea.base.schema.table import Table, parse
from fossilfea.gait.animal.cases import cases_of
from fossilfea.gait.animal.model import Animal, carried_mass
from fossilfea.gait.animal.read import FIRST_TYRANNOSAURUS, read_animal
from fossilfea.gait.planning.unknowns import Layout, Step, layout_of

FORMAT_VERSION = 2
# Within this share of its limit, it is the limit that holds a gait back.
AT_THE_LIMIT = 0.95
_CONTENT = "fossilfea gait controls"


@dataclass(frozen=True, eq=False)
class Attempt:
    """One optimisation. With a limit it sought the greatest speed, and otherwise the least effort.

    That is at `aim_m_s`, or else in a walk. `start` says what it began from. If the engine refused
    its result, `failure` says why. Its `plan` is dropped at the end of a search if a better one
    makes it needless.
    """

    seed: int | None
    limit_MPa: float | None
    start: str
    cpu_s: float = 0.0
    failure: str | None = None
    calmed: bool = False  # a faster plan was refused first, and this one was made with less effort
    speed_m_s: float = 0.0
    stress_MPa: float = 0.0
    plan: Step | None = None
    aim_m_s: float | None = None

    @property
    def is_walk(self) -> bool:
        return self.limit_MPa is None and self.aim_m_s is None


@dataclass(frozen=True, eq=False, repr=False)
class Controls:
    """An animal's planned steps, and the record of the search that found them.

    `cases` are those of the animals in its range, each with its case of each uncertain input.
    """

    animal: Animal
    attempts: tuple[Attempt, ...]
    cases: tuple[tuple[dict[str, str], Controls], ...] = ()

    @property
    def cpu_s(self) -> float:
        return sum(attempt.cpu_s for attempt in self.attempts)

    @property
    def walk(self) -> Attempt | None:
        """The first steady walk that was found."""
        return next((a for a in self.attempts if a.plan and a.is_walk), None)

    def within(self, limit_MPa: float) -> list[Attempt]:
        """The plans that the search found to keep this limit, the fastest first."""
        kept = [a for a in self.attempts if a.plan and a.stress_MPa <= limit_MPa]
        return sorted(kept, key=lambda attempt: -attempt.speed_m_s)

    def steady(self, speed_m_s: float) -> Attempt | None:
        """The first gait of least effort that was found at this speed."""
        return next((a for a in self.attempts if a.plan and a.aim_m_s == speed_m_s), None)

    def needs_no_search(self, limit_MPa: float) -> bool:
        """Whether a lower limit already does not hold the fastest gait back."""
        lower = {a.limit_MPa for a in self.attempts if a.limit_MPa and a.limit_MPa < limit_MPa}
        # Those whose plans were dropped count too, or a finished search would go on when run again.
        made = sorted((a for a in self.attempts if not a.failure), key=lambda a: -a.speed_m_s)
        return any(
            best.limit_MPa == limit
            and not best.calmed
            and best.stress_MPa < AT_THE_LIMIT**2 * limit
            for limit in lower
            for best in [a for a in made if a.stress_MPa <= limit][:1]
        )

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the attempts, in place of any that the file has for this animal."""
        layout, signature = layout_of(self.animal), _signature(self.animal)
        entry = {
            "animal": self.animal.name,
            "rules": self.animal.rules,
            "signature": _figures(signature, 7).tolist(),
            "attempts": [_as_json(attempt, layout) for attempt in self.attempts],
        }
        entries = _entries(path) if Path(path).exists() else []
        place = next((n for n, e in enumerate(entries) if _is_for(e, self.animal)), len(entries))
        entries[place : place + 1] = [entry]
        whole = {"content": _CONTENT, "format_version": FORMAT_VERSION, "animals": entries}
        text = json.dumps(whole, separators=(",", ":")).replace('{"seed":', '\n{"seed":') + "\n"
        with atomic_file(path, inputs=()) as scratch:  # a search adds to the file that it read
            scratch.write_text(text, encoding="utf-8", newline="\n")

    def __repr__(self) -> str:
        plans = sum(attempt.plan is not None for attempt in self.attempts)
        return f"Controls({plans} plans for {self.animal.name}, from {len(self.attempts)} attempts)"


@like(Attempt, needs=("cpu_s", "speed_m_s", "stress_MPa", "calmed", "start"))
class _StoredAttempt(Table):
    seed: int | None
    limit_MPa: float | None
    plan: dict[str, Any] | None


def read_controls(
    path: str | os.PathLike[str], animal: Animal | None, *, missing_ok: bool = False
) -> Controls:
    """The controls that a search saved for this very animal, or else for the shipped one."""
    with about(path), _damage_named():
        entries = _entries(path)
        first = any(entry["rules"] == 1 for entry in entries)
        animal = animal or read_animal(FIRST_TYRANNOSAURUS if first else None)
        if first:
            animal = evolve(animal, rules=1)
        if (first or not missing_ok) and not any(_is_for(entry, animal) for entry in entries):
            raise InputError(
                f"These controls were found for another animal, or before {animal.files[0]} "
                "was changed. Search again, and save to a new file."
            )

        def own(animal: Animal) -> Controls:
            layout = layout_of(animal)
            stored = next((e["attempts"] for e in entries if _is_for(e, animal)), ())
            return Controls(animal, tuple(_attempt(one, layout) for one in stored))

        cases = [] if first else cases_of(animal)
        return evolve(own(animal), cases=tuple((names, own(case)) for names, case in cases))


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(
            "This is not a file of gait controls, or it is damaged. "
            "Name one that a search has saved, or a new file for a search to save."
        ) from None


def _entries(path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    stored = json.loads(read_text(path))
    if stored["content"] != _CONTENT:
        raise ValueError
    check_version(stored["format_version"], FORMAT_VERSION)
    if stored["format_version"] == 1:  # one animal, under the first rules
        return [{"rules": 1, **{key: stored[key] for key in ("animal", "signature", "attempts")}}]
    return list(stored["animals"])


def _is_for(entry: dict[str, Any], animal: Animal) -> bool:
    stored = np.array(entry["signature"], float)
    return entry["rules"] == animal.rules and _alike(stored, _signature(animal))


def same_animal(first: Animal, second: Animal) -> bool:
    """Whether they have the same gaits, whatever their names."""
    return _alike(_signature(first), _signature(second))


def first_alike(animals: Iterable[Animal]) -> list[int]:
    """For each, the place of the first that is the same animal, which may be itself."""
    signatures = [_signature(animal) for animal in animals]
    return [next(n for n, b in enumerate(signatures) if _alike(a, b)) for a in signatures]


def _alike(first: Floats, second: Floats) -> bool:
    return first.shape == second.shape and np.allclose(first, second, rtol=1e-5, atol=1e-9)


def as_stored(plan: Step, layout: Layout) -> Step:
    """The plan with the digits that the file keeps, so that what is checked is what is replayed."""
    values = np.where(np.abs(plan.values) < 1e-5 * layout.scale, 0, plan.values)
    return Step(read_only(_figures(values, 5)), float(plan.duration_s))


def _figures(values: Floats, digits: int) -> Floats:
    return np.reshape([float(f"{value:.{digits}g}") for value in values.flat], values.shape)


def _columns(layout: Layout) -> dict[str, slice]:
    pairs = {
        "muscle_force_N": layout.muscles,
        "activation": layout.activations,
        "contact_force_N": layout.contacts,
        "filtered_stress_Pa": layout.stresses,
        "filter_state_Pa": layout.trends,
    }
    both = {
        key: slice(right.start, left.stop)
        for key, (right, left) in pairs.items()
        if left.stop > right.start
    }
    return {"pose_m_rad": layout.pose, "speed_m_s_rad_s": layout.speed, **both}


def _as_json(attempt: Attempt, layout: Layout) -> dict[str, Any]:
    fields = {field.name: getattr(attempt, field.name) for field in dataclasses.fields(attempt)}
    if plan := attempt.plan:
        blocks = {key: plan.values[:, part].tolist() for key, part in _columns(layout).items()}
        fields["plan"] = {"duration_s": plan.duration_s, **blocks}
    return fields


def _attempt(stored: dict[str, Any], layout: Layout) -> Attempt:
    table, step = parse(_StoredAttempt, stored), None
    if (plan := table.plan) is not None:
        values = np.hstack([np.array(plan[key], float) for key in _columns(layout)])
        count, size = values.shape
        sound = size == len(layout.scale) and count % 2 == 0 and np.isfinite(values).all()
        if not sound or not 1e-3 < plan["duration_s"] < 100:
            raise ValueError
        step = Step(read_only(values), float(plan["duration_s"]))
    return Attempt(table.seed, table.limit_MPa, plan=step, **arguments(table))


def _signature(animal: Animal) -> Floats:
    """The numbers on which a gait depends. Names and the drawn outline are not among them."""
    numbers = [*animal.pitch_rad]
    for mass in (carried_mass(animal), *(part.mass for part in animal.leg)):
        numbers += [mass.mass_kg, *mass.centre_m, mass.inertia_kg_m2]
    for part in animal.leg:
        numbers += [part.length_m, *part.range_rad, part.damping_N_m_s_rad]
        for c in part.contacts:
            numbers += [*c.centre_m, c.radius_m, c.stiffness_N_m, c.dissipation_s_m]
            numbers += [c.friction, c.slip_speed_m_s]
    for bone in animal.bones.values():
        numbers += [1e6 * bone.section.area_m2, 1e9 * bone.section.modulus_m3(0), bone.bow_m]
    for m in animal.muscles:
        numbers += [m.strength_N, m.tendon_stiffness_N_m, m.fastest_m_s]
        numbers += (
            [m.curvature] if animal.rules == 1 else [m.activation_s, m.deactivation_s, *m.radii_m]
        )
        numbers += [value for segment, point in m.path for value in (segment, *point)]
    return np.array(numbers)
