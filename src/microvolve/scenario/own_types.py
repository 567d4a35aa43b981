"""Users' own unit types: a stock unit with some figures changed."""

from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.names import match
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.catalogue import find_unit
from microvolve.scenario.own_abilities import find_ability
from microvolve.scenario.own_weapons import changed_weapon
from microvolve.scenario.schema import OwnType, WeaponChanges
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES, UnitSpec
from microvolve.scenario.traits import OWN_TRAITS

USUAL_ENERGY, USUAL_AMMO, USUAL_TURN_RATE = 200, 3, 40
FRAMES_TO_TOP_SPEED = 8  # for a walker that is made to fly


def define_types(definitions: dict[str, OwnType], abilities: dict[str, AbilitySpec]) -> dict[str, UnitSpec]:
    """Build each type. One may be based on another that comes before it, and may take a stock unit's name."""
    types: dict[str, UnitSpec] = {}
    for name, definition in definitions.items():
        if taken := match(name, types):
            raise InputError(f"unit_types.{name}: the name is already that of {taken!r}; choose another")
        with blame(f"unit_types.{name}.based_on"):
            base = find_unit(definition.based_on, types)
        with blame(f"unit_types.{name}"):
            unit = _rearmed(_regeared(_with_figures(base, definition), definition), definition)
            types[name] = _with_abilities(unit, definition, abilities).but(name=name)
    for name, ability in abilities.items():
        with blame(f"abilities.{name}.spawns"):
            ability.spawns and find_unit(ability.spawns, types)
    return types


def _with_figures(unit: UnitSpec, definition: OwnType) -> UnitSpec:
    elsewhere = {"based_on", "speed", "flying", "traits", "abilities", "ground_weapon", "air_weapon"}
    unit = unit.but(**definition.model_dump(exclude=elsewhere | set(WeaponChanges.model_fields), exclude_none=True))
    if unit.room and unit.space and definition.space:
        raise InputError("space: a unit with room for passengers cannot be one")
    if definition.traits is not None:
        unit = unit.but(traits=[each for each in unit.traits if each not in OWN_TRAITS] + definition.traits)
    return unit.but(space=0) if unit.room else unit


def _regeared(unit: UnitSpec, definition: OwnType) -> UnitSpec:
    speed, flying = definition.speed, unit.flyer if definition.flying is None else definition.flying
    if unit.building and (speed or flying):
        key = "speed" if speed else "flying"
        raise InputError(f"{key}: {unit.name} cannot move; base this type on a unit that is not a building")
    if speed and not unit.top_speed:
        unit = unit.but(strides=[speed], turn_rate=unit.turn_rate or USUAL_TURN_RATE)
    if flying and unit.strides:
        acceleration = definition.acceleration or (speed or unit.top_speed) / FRAMES_TO_TOP_SPEED
        unit = unit.but(strides=None, speed=unit.top_speed, acceleration=acceleration)
    if definition.acceleration and not unit.speed:
        raise InputError(f"acceleration: {unit.name} has no inertia; base this type on one that has, such as vulture")
    if speed and unit.strides:
        unit = unit.but(strides=[stride * speed / unit.top_speed for stride in unit.strides])
    elif speed or definition.acceleration:
        unit = unit.but(speed=speed or unit.speed, halt_distance=None)
    return unit.but(flyer=flying, space=0 if flying else unit.space)


def _rearmed(unit: UnitSpec, definition: OwnType) -> UnitSpec:
    shared = definition.model_dump(include=set(WeaponChanges.model_fields), exclude_none=True)
    if shared and not unit.weapons:
        raise InputError(f"{next(iter(shared))}: {unit.name} has no weapon to change")
    for field, own in (("ground_weapon", definition.ground_weapon), ("air_weapon", definition.air_weapon)):
        changes = shared | (own.model_dump(exclude_none=True) if own else {})
        if field in unit.weapons:
            # A unit that reloads within one cycle must think on every frame to keep up.
            hurried = changes.get("cooldown", ORDER_CYCLE_FRAMES + 1) <= ORDER_CYCLE_FRAMES
            weapon = changed_weapon(unit.weapons[field], changes, unit.name)
            unit = unit.but(eager=unit.eager or hurried, **{field: weapon})
        elif own:
            raise InputError(f"{field}: {unit.name} has no such weapon to change")
    if definition.acquisition is None:
        return unit.but(acquisition=max([unit.acquisition, *(weapon.range for weapon in unit.weapons.values())]))
    return unit


def _with_abilities(unit: UnitSpec, definition: OwnType, own: dict[str, AbilitySpec]) -> UnitSpec:
    """Those that are listed need no research. Otherwise it keeps those of its base that it can still use."""
    if definition.abilities is None:
        unit = unit.but(abilities=[ability for ability in unit.abilities if not _hindrance(unit, ability)])
    else:
        inherited, abilities = {ability.name: ability for ability in unit.abilities}, list[AbilitySpec]()
        for number, text in enumerate(definition.abilities):
            with blame(f"abilities[{number}]"):
                ability = find_ability(text, own)
                ability = inherited.get(ability.name, ability).but(researched=False)
                if definition.energy is None and (ability.energy or ability.energy_per_point or ability.drain):
                    unit = unit.but(energy=unit.energy or USUAL_ENERGY)
                if hindrance := _hindrance(unit, ability):
                    raise InputError(f"{ability.name} {hindrance}")
                if ability.action != "cast" and any(_alike(ability, other) for other in abilities):
                    raise InputError(
                        f"{ability.name} is too like another of its abilities; it can have only one of them"
                    )
                abilities.append(ability)
        ammo = unit.ammo or USUAL_AMMO * any(ability.uses_ammo for ability in abilities)
        unit = unit.but(abilities=abilities, ammo=ammo)
    return unit if unit.ability("burrow") else unit.but(fights_burrowed=False)


def _alike(ability: AbilitySpec, other: AbilitySpec) -> bool:
    return ability.action == other.action or {ability.action, other.action} == {"burrow", "transform"}


def _hindrance(unit: UnitSpec, ability: AbilitySpec) -> str | None:
    """Why the unit could never use the ability."""
    if ability.energy > unit.energy or (ability.energy_per_point and not unit.energy):
        return f"costs more energy than the {unit.energy} that this type can hold"
    if ability.hp_cost >= unit.hp:
        return f"costs {ability.hp_cost} hit points, and this type has only {unit.hp}"
    if ability.uses_ammo and unit.launches:
        return "needs ammunition, which this type keeps for its weapon"
    if ability.action == "burrow" and (unit.flyer or unit.building or unit.room):
        return "cannot be used by a flyer, a building or a transport"
    if ability.action == "transform":
        other = ability.becomes and find_unit(ability.becomes)
        if not other or unit.flyer or unit.room or bool(unit.top_speed) == bool(other.top_speed):
            return "needs a type that is based on one of its two forms, and that moves as that form does"
    return None
