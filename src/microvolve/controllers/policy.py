"""A policy is a controller with values for its parameters. It is stored as versioned JSON."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from microvolve.controllers.definition import Controller
from microvolve.controllers.registry import built_in_controller
from microvolve.engine import RULES_VERSION
from microvolve.errors import InputError, brief
from microvolve.files import Document, Versioned, as_plain, blame, json_text, read_json, write_atomically
from microvolve.names import choose, fold, match, names_own_code
from microvolve.scenario.catalogue import find_unit, stock_name
from microvolve.scenario.schema import Name
from microvolve.scenario.specs import UnitSpec

POLICY_FORMAT = 1
MAX_SETS = 256

Matchup = tuple[str | None, str | None]
"""The type of one's own unit and the type that it is fighting. None stands for any."""


class _SetFile(Document):
    own: Name | None = None
    against: Name | None = None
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


@dataclass(frozen=True, init=False)
class Policy:
    """Parameters that are left out take the controller's defaults.

    `by_type` changes some of them for a matchup. For each unit, the first of (own, against), (own, None) and
    (None, against) that is present applies. A user's unit type falls back on the one that it is based on.
    A key that is one name stands for (own, None).
    """

    controller: Controller
    parameters: dict[str, float]
    by_type: dict[Matchup, dict[str, float]]
    name: str = field(compare=False)
    origin: dict[str, Any] = field(compare=False)
    rules_version: int = field(compare=False)  # of the rules under which it was made

    def __init__(
        self,
        controller: Controller | str,
        parameters: Mapping[str, Any] | None = None,
        by_type: Mapping[Matchup, Mapping[str, Any]] | Mapping[str, Mapping[str, Any]] | None = None,
        *,
        name: str | None = None,
        origin: Mapping[str, Any] | None = None,
        unit_types: Sequence[str] = (),
        rules_version: int = RULES_VERSION,
    ) -> None:
        if isinstance(controller, str):
            controller = built_in_controller(controller)
        defaults = {key: parameter.tidy(parameter.default) for key, parameter in controller.parameters.items()}
        sets: dict[Matchup, dict[str, float]] = {}
        for number, (types, changes) in enumerate((by_type or {}).items()):
            own, against = (types, None) if isinstance(types, str) else types
            with blame(f"by_type[{number}]"):
                matchup = _unit_name(own, unit_types), _unit_name(against, unit_types)
                if matchup in sets or matchup == (None, None):
                    raise InputError("needs an `own` or `against` that no other set has")
                sets[matchup] = _checked(controller, changes, by_type=True)
        self.__dict__.update(
            controller=controller,
            parameters=defaults | _checked(controller, parameters or {}, by_type=False),
            by_type=sets,
            name=name or controller.name,
            origin=dict(origin or {}),
            rules_version=rules_version,
        )

    def check(self) -> None:
        """Refuse values that have been put out of range since the policy was made. Compiled code trusts them."""
        with blame(self.name):
            for values in (self.parameters, *self.by_type.values()):
                _checked(self.controller, values, by_type=values is not self.parameters)

    @property
    def sets(self) -> list[list[float]]:
        """Every set of values in the table's order: the general one, and then those of `by_type`."""
        return [list((self.parameters | changes).values()) for changes in ({}, *self.by_type.values())]

    def set_number(self, own: UnitSpec, against: UnitSpec | None) -> int:
        """Which of `sets` applies to a matchup."""
        numbers = {(a and fold(a), b and fold(b)): n for n, (a, b) in enumerate(self.by_type, 1)}
        foes = [fold(against.name), fold(against.stock_name), None] if against else [None]
        matchups = ((mine, foe) for mine in (fold(own.name), fold(own.stock_name), None) for foe in foes)
        return next((numbers[matchup] for matchup in matchups if matchup in numbers), 0)

    def to_dict(self) -> dict[str, Any]:
        own_types = sorted({name for matchup in self.by_type for name in matchup if name and not stock_name(name)})
        by_type = [
            {key: value for key, value in (("own", own), ("against", against)) if value} | {"parameters": changes}
            for (own, against), changes in self.by_type.items()
        ]
        optional = {"by_type": by_type, "unit_types": own_types, "origin": self.origin}
        return {
            "version": POLICY_FORMAT,
            "controller": self.controller.name,
            "rules_version": self.rules_version,
            "parameters": self.parameters,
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
            by_type = {(entry.own, entry.against): entry.parameters for entry in file.by_type}
            if len(by_type) < len(file.by_type):
                raise InputError("by_type: two sets have the same `own` and `against`")
            labels = file.model_dump(include={"origin", "unit_types", "rules_version"})
            return cls(controller, file.parameters, by_type, name=name or source, **labels)

    @classmethod
    def load(cls, path: str | os.PathLike[str], controller: Controller | None = None) -> "Policy":
        return cls.from_dict(read_json(Path(path)), os.fspath(path), controller)


def _controller_of(name: str, given: Controller | None, source: str) -> Controller:
    if given is None and names_own_code(name):
        raise InputError(f"{name!r} is Python code, which a policy never runs by itself; name it: {name}@{source}")
    if given is not None and fold(given.name.split(":")[-1]) != fold(name.split(":")[-1]):
        raise InputError(f"this policy is for {name!r}, not {given.name!r}")
    return given or built_in_controller(name)


def _unit_name(name: str | None, own_types: Sequence[str]) -> str | None:
    if name is None:
        return None
    return (None if stock_name(name) else match(name, own_types)) or find_unit(name).name


def _checked(controller: Controller, values: Mapping[str, Any], by_type: bool) -> dict[str, float]:
    checked: dict[str, float] = {}
    for key, value in values.items():
        with blame("parameters"):
            if not controller.parameters:
                raise InputError(f"{controller.name} has none, so {brief(key)} is unknown")
            name = key if key in controller.parameters else choose("parameter", key, controller.parameters)
        with blame(f"parameters.{name}"):
            if name in checked:
                raise InputError("is given twice")
            if by_type and controller.parameters[name].shared:
                raise InputError("is shared by the whole squad, so it cannot vary by type")
            checked[name] = controller.parameters[name].check(as_plain(value))
    return checked
