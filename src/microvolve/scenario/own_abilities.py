"""Users' own abilities: one of the game's with some figures changed."""

from microvolve import limits
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.names import match, unknown
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.catalogue import catalogue, vocabulary
from microvolve.scenario.schema import OwnAbility
from microvolve.scenario.specs import TICK_FRAMES
from microvolve.scenario.traits import read_condition

_IMPACT = {"side", "affects", "damage", "damage_type", "effect", "duration", "strength", "spawns", "count"}
_KEYS_BY_ACTION = {
    "cast": {"energy", "hp_cost", "range", "cooldown", "delay", "radius", "lasts", *_IMPACT},
    "mend": {"range", "affects", "rate", "energy_per_point"},
    "cloak": {"energy", "drain"},
    "burrow": {"frames"},
    "transform": {"frames"},
}
_EFFECTS_WITH_STRENGTH = ("matrix", "irradiate", "plague")


def find_ability(text: str, own: dict[str, AbilitySpec]) -> AbilitySpec:
    if name := match(text, own):
        return own[name]
    found = vocabulary().upgrade(text)
    if found is None or found[0] not in catalogue().abilities:
        raise InputError(unknown("ability", text, [*own, *catalogue().abilities]))
    return catalogue().abilities[found[0]]


def define_abilities(definitions: dict[str, OwnAbility]) -> dict[str, AbilitySpec]:
    """Build each ability. One may be based on another that comes before it."""
    abilities: dict[str, AbilitySpec] = {}
    for tech, (name, definition) in enumerate(definitions.items(), limits.FIRST_OWN_TECH):
        if taken := match(name, [*catalogue().abilities, *abilities]):
            raise InputError(f"abilities.{name}: the name is already that of {taken!r}; choose another")
        with blame(f"abilities.{name}.based_on"):
            base = find_ability(definition.based_on, abilities)
        with blame(f"abilities.{name}"):
            abilities[name] = _changed(base, definition).but(name=name, tech=tech)
    return abilities


def _changed(base: AbilitySpec, definition: OwnAbility) -> AbilitySpec:
    changes = definition.model_dump(exclude={"based_on"}, exclude_none=True)
    ability = base.but(**changes)
    for key in changes:
        if key not in _KEYS_BY_ACTION[base.action] or not _has_a_bearing(key, ability):
            raise InputError(f"{key}: has no bearing on an ability that is based on {base.name}")
    with blame("affects"):
        read_condition(ability.affects)
    if ability.effect in _EFFECTS_WITH_STRENGTH and not ability.strength:
        raise InputError(f"strength: is required for the effect {ability.effect!r}")
    if 0 < ability.duration < TICK_FRAMES:
        raise InputError(f"duration: must be at least one tick of {TICK_FRAMES} frames, or 0 to last for good")
    if "radius" in changes:
        ability = ability.but(half_height=None)
    if "frames" in changes:
        ability = ability.but(frames_back=ability.frames)
    if "range" in changes and base.use.within == base.range:
        ability = ability.but(use=base.use.model_copy(update={"within": ability.range}))
    return ability


def _has_a_bearing(key: str, ability: AbilitySpec) -> bool:
    lands = ability.zone in ("none", "pulse")  # other zones only cover, disarm or detect
    needs = {
        "range": ability.target != "self",
        "lasts": ability.zone != "none",
        "damage": lands,
        "damage_type": ability.damage,
        "effect": lands,
        "duration": ability.effect or ability.outcome == "copy",
        "strength": ability.effect in _EFFECTS_WITH_STRENGTH,
        "spawns": ability.zone == "none",
        "count": ability.spawns or ability.outcome == "copy",
    }
    return bool(needs.get(key, True))
