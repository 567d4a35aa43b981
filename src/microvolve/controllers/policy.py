"""A policy is a controller with values for its parameters. It is stored as versioned JSON."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from microvolve.controllers.definition import Controller
from microvolve.controllers.footing import GROUNDS
from microvolve.controllers.registry import built_in_controller
from microvolve.engine import RULES_VERSION
from microvolve.errors import InputError, brief
from microvolve.files import Document, Versioned, as_plain, blame, json_text, one_of, read_json, write_atomically
from microvolve.names import choose, fold, match, names_own_code
from microvolve.scenario.catalogue import find_unit, stock_name
from microvolve.scenario.schema import Name
from microvolve.scenario.specs import UnitSpec

POLICY_FORMAT = 2  # which added sets by ground, and arrays; a policy with neither is still written as format 1
MAX_SETS = 256
MAX_POLICY_BYTES = 4_000_000

SetKey = tuple[str | None, ...]
"""A `Condition` as a key of `Policy.by_type`: (own, against), or (own, against, ground) if it names a ground."""


class Condition(NamedTuple):
    """When a set of parameters applies. None stands for any."""

    own: str | None = None  # the type of one's own unit
    against: str | None = None  # the type that it is fighting
    ground: str | None = None


def condition_of(key: object) -> Condition:
    parts = (key,) if isinstance(key, str) else key
    if not isinstance(parts, tuple) or len(parts) > len(Condition._fields):
        raise InputError(f"a key must be a type, (own, against) or (own, against, ground), not {brief(key)}")
    return Condition(*parts)


class _SetFile(Document):
    own: Name | None = None
    against: Name | None = None
    ground: Annotated[str, one_of("ground", *GROUNDS)] | None = None
    parameters: dict[str, Any]


def _storable(origin: dict[str, Any]) -> dict[str, Any]:
    json_text(origin)  # raises on NaN
    return origin


class _PolicyFile(Versioned):
    FORMAT = POLICY_FORMAT

    controller: str
    rules_version: int = Field(default=RULES_VERSION, ge=1)
    parameters: dict[str, Any] = Field(default={})
    by_type: Annotated[list[_SetFile], Field(max_length=MAX_SETS)] = Field(default=[])
    unit_types: list[Name] = Field(default=[])  # the names in `by_type` that are not stock units
    origin: Annotated[dict[str, Any], AfterValidator(_storable)] = Field(default={})


@dataclass(frozen=True, init=False, eq=False)
class Policy:
    """Parameters that are left out take the controller's defaults.

    `by_type` changes some of them for a matchup. For each unit, the first of (own, against), (own, None) and
    (None, against) that is present applies. A user's unit type falls back on the one that it is based on.
    A key that is one name stands for (own, None). A key may end with a ground, as in (None, None, "choke"), and the
    sets that name the unit's ground come before all of the others.

    Arrays are given among the `parameters`, and are kept in `arrays`.
    """

    controller: Controller
    parameters: dict[str, float]
    arrays: dict[str, NDArray[np.float64]] = field(repr=False)
    by_type: dict[SetKey, dict[str, float]]
    name: str
    origin: dict[str, Any]
    rules_version: int  # of the rules under which it was made

    def __init__(
        self,
        controller: Controller | str,
        parameters: Mapping[str, Any] | None = None,
        by_type: Mapping[Any, Mapping[str, Any]] | None = None,
        *,
        name: str | None = None,
        origin: Mapping[str, Any] | None = None,
        unit_types: Sequence[str] = (),
        rules_version: int = RULES_VERSION,
    ) -> None:
        if isinstance(controller, str):
            controller = built_in_controller(controller)
        defaults = {key: parameter.tidy(parameter.default) for key, parameter in controller.parameters.items()}
        values, arrays = _checked(controller, parameters or {}, by_type=False)
        sets: dict[SetKey, dict[str, float]] = {}
        for number, (given, changes) in enumerate((by_type or {}).items()):
            with blame(f"by_type[{number}]"):
                own, against, ground = condition_of(given)
                key: SetKey = _unit_name(own, unit_types), _unit_name(against, unit_types)
                key += () if ground is None else (choose("ground", ground, GROUNDS),)
                if key in sets or not any(key):
                    raise InputError("needs an `own`, `against` or `ground` that no other set has")
                sets[key] = _checked(controller, changes, by_type=True)[0]
        self.__dict__.update(
            controller=controller,
            parameters=defaults | values,
            arrays={
                key: arrays[key] if key in arrays else array.check(array.default, controller.shape_of(key))
                for key, array in controller.arrays.items()
            },
            by_type=sets,
            name=name or controller.name,
            origin=dict(origin or {}),
            rules_version=rules_version,
        )

    def __eq__(self, other: object) -> bool:
        """Whether they have the same controller and values, whatever their names and origins."""
        return (
            isinstance(other, Policy)
            and (self.controller, self.parameters, self.by_type) == (other.controller, other.parameters, other.by_type)
            and all(np.array_equal(array, other.arrays[key]) for key, array in self.arrays.items())
        )

    def check(self) -> None:
        """Refuse values that have been put out of range since the policy was made. Compiled code trusts them."""
        with blame(self.name):
            _checked(self.controller, self.parameters | self.arrays, by_type=False)
            for values in self.by_type.values():
                _checked(self.controller, values, by_type=True)

    @property
    def sets(self) -> list[list[float]]:
        """Every set of single values in the table's order: the general one, and then those of `by_type`."""
        return [list((self.parameters | changes).values()) for changes in ({}, *self.by_type.values())]

    def set_number(self, own: UnitSpec | None, against: UnitSpec | None, ground: str = "open") -> int:
        """Which of `sets` applies to a matchup on some ground."""
        return self.set_numbers([own], [against], ground)[0][0]

    def set_numbers(
        self, own: Sequence[UnitSpec | None], against: Sequence[UnitSpec | None], ground: str
    ) -> list[list[int]]:
        """The same for many matchups, by [own, against]."""
        numbers = {
            Condition(*(part and fold(part) for part in key)): number for number, key in enumerate(self.by_type, 1)
        }

        def first(mine: list[str | None], foes: list[str | None]) -> int:
            conditions = (Condition(each, foe, where) for where in (ground, None) for each in mine for foe in foes)
            return next((numbers[condition] for condition in conditions if condition in numbers), 0)

        enemies = [_spellings(kind) for kind in against]
        return [[first(mine, foes) for foes in enemies] for mine in map(_spellings, own)]

    def to_dict(self) -> dict[str, Any]:
        own_types = sorted({name for key in self.by_type for name in key[:2] if name and not stock_name(name)})
        by_type = [
            {part: name for part, name in condition_of(key)._asdict().items() if name} | {"parameters": changes}
            for key, changes in self.by_type.items()
        ]
        is_newer = self.arrays or any("ground" in each for each in by_type)
        optional = {"by_type": by_type, "unit_types": own_types, "origin": self.origin}
        return {
            "version": POLICY_FORMAT if is_newer else 1,
            "controller": self.controller.name,
            "rules_version": self.rules_version,
            "parameters": self.parameters | {key: array.tolist() for key, array in self.arrays.items()},
            **{key: value for key, value in optional.items() if value},
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, json_text(self.to_dict()))

    @classmethod
    def from_dict(
        cls, table: object, source: str = "policy", controller: Controller | None = None, *, name: str | None = None
    ) -> "Policy":
        """A policy for a user's own controller needs that controller to be passed: a file never runs code."""
        file = _PolicyFile.check(table, source)
        with blame(source):
            with blame("controller"):
                controller = _controller_of(file.controller, controller, source)
            by_type = {(entry.own, entry.against, entry.ground): entry.parameters for entry in file.by_type}
            if len(by_type) < len(file.by_type):
                raise InputError("by_type: two sets have the same `own`, `against` and `ground`")
            labels = file.model_dump(include={"origin", "unit_types", "rules_version"})
            parameters = controller.upgrade(file.parameters) if controller.upgrade else file.parameters
            return cls(controller, parameters, by_type, name=name or source, **labels)

    @classmethod
    def load(cls, path: str | os.PathLike[str], controller: Controller | None = None) -> "Policy":
        return cls.from_dict(read_json(Path(path), MAX_POLICY_BYTES), os.fspath(path), controller)


def _controller_of(name: str, given: Controller | None, source: str) -> Controller:
    if given is None and names_own_code(name):
        raise InputError(f"{name!r} is Python code, which a policy never runs by itself; name it: {name}@{source}")
    if given is not None and fold(given.name.split(":")[-1]) != fold(name.split(":")[-1]):
        raise InputError(f"this policy is for {name!r}, not {given.name!r}")
    return given or built_in_controller(name)


def _spellings(kind: UnitSpec | None) -> list[str | None]:
    """The ways in which a set may name a type, the most exact first."""
    return [fold(kind.name), fold(kind.stock_name), None] if kind else [None]


def _unit_name(name: str | None, own_types: Sequence[str]) -> str | None:
    if name is None:
        return None
    return (None if stock_name(name) else match(name, own_types)) or find_unit(name).name


def _checked(
    controller: Controller, values: Mapping[str, Any], by_type: bool
) -> tuple[dict[str, float], dict[str, NDArray[np.float64]]]:
    """The single values, and the arrays."""
    singles: dict[str, float] = {}
    arrays: dict[str, NDArray[np.float64]] = {}
    known = [*controller.parameters, *controller.arrays]
    for key, value in values.items():
        with blame("parameters"):
            if not known:
                raise InputError(f"{controller.name} has none, so {brief(key)} is unknown")
            name = key if key in known else choose("parameter", key, known)
        with blame(f"parameters.{name}"):
            if name in singles or name in arrays:
                raise InputError("is given twice")
            if by_type and (name in controller.arrays or controller.parameters[name].shared):
                raise InputError("is shared by the whole squad, so it cannot vary by type or ground")
            if name in controller.arrays:
                numbers = value if isinstance(value, np.ndarray) else as_plain(value)
                arrays[name] = controller.arrays[name].check(numbers, controller.shape_of(name))
            else:
                singles[name] = controller.parameters[name].check(as_plain(value))
    return singles, arrays
