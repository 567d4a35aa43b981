"""Users' own unit types: a stock unit with some figures changed."""

from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.names import match
from microvolve.scenario.catalogue import find_unit, stock_name
from microvolve.scenario.schema import OwnType, WeaponChanges
from microvolve.scenario.specs import UnitSpec


def define_types(definitions: dict[str, OwnType]) -> dict[str, UnitSpec]:
    """Build each type. One may be based on another that comes before it."""
    types: dict[str, UnitSpec] = {}
    for name, definition in definitions.items():
        if taken := stock_name(name) or match(name, types):
            raise InputError(f"unit_types.{name}: the name is already that of {taken!r}; choose another")
        with blame(f"unit_types.{name}.based_on"):
            base = find_unit(definition.based_on, types)
        with blame(f"unit_types.{name}"):
            types[name] = _rearmed(_regeared(base, definition), definition).but(name=name, recorded=False)
    return types


def _regeared(unit: UnitSpec, definition: OwnType) -> UnitSpec:
    elsewhere = {"based_on", "speed", "ground_weapon", "air_weapon", *WeaponChanges.model_fields}
    if definition.speed and not unit.top_speed:
        raise InputError(f"speed: {unit.name} cannot move; base this type on a unit that can")
    if definition.acceleration and not unit.speed:
        raise InputError(f"acceleration: {unit.name} has no inertia; base this type on one that has, such as vulture")
    unit = unit.but(**definition.model_dump(exclude=elsewhere, exclude_none=True))
    if definition.speed and unit.strides:
        return unit.but(strides=[stride * definition.speed / unit.top_speed for stride in unit.strides])
    if definition.speed or definition.acceleration:
        return unit.but(speed=definition.speed or unit.speed, halt_distance=None)
    return unit


def _rearmed(unit: UnitSpec, definition: OwnType) -> UnitSpec:
    shared = definition.model_dump(include=set(WeaponChanges.model_fields), exclude_none=True)
    if shared and not unit.weapons:
        raise InputError(f"{next(iter(shared))}: {unit.name} has no weapon to change")
    for field, own in (("ground_weapon", definition.ground_weapon), ("air_weapon", definition.air_weapon)):
        if field in unit.weapons:
            weapon = unit.weapons[field].model_copy(update=shared | (own.model_dump(exclude_none=True) if own else {}))
            if weapon.range <= weapon.min_range:
                raise InputError(f"range: must be more than {unit.name}'s minimum range of {weapon.min_range}")
            unit = unit.but(**{field: weapon})
        elif own:
            raise InputError(f"{field}: {unit.name} has no such weapon to change")
    if definition.acquisition is None:
        return unit.but(acquisition=max([unit.acquisition, *(weapon.range for weapon in unit.weapons.values())]))
    return unit
