"""How many units, bullets and spells a fight's State must have room for."""

import numpy as np

from microvolve.compiler import plain
from microvolve.engine.combat.attacks import COOLDOWN_EARLY
from microvolve.engine.model.model import Model
from microvolve.engine.model.unit_types import MELEE
from microvolve.engine.view.world import MAX_UNITS
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.arsenal import Arsenal
from microvolve.scenario.loading import Scenario
from microvolve.scenario.specs import UnitSpec

MAX_BULLETS = 8 * MAX_UNITS
FRAMES_PER_ENERGY = 32
SPELLS_EACH = 8  # in force at once; a full Defiler that consumes all the while keeps up fewer swarms


def slots_for_births(scenario: Scenario) -> int:
    return sum(
        most_offspring(soldier.kind, soldier.ammo, arsenal, scenario.file.max_frames)
        for army, arsenal in zip(scenario.armies, scenario.arsenals, strict=True)
        for soldier in army
    )


def most_offspring(kind: UnitSpec, ammo: int, arsenal: Arsenal, frames: int) -> int:
    """That can be alive at once. A launcher has one scarab out at a time, and another's slot may still be in use."""
    most = 0
    if kind.launches:
        most += ammo if arsenal.kind(kind.launches).flyer else 2
    for ability in kind.abilities:
        if ability.spawns or ability.outcome == "copy":
            lifetime = arsenal.kind(ability.spawns).lifetime if ability.spawns else ability.duration
            most += ability.count * _most_casts(kind, ammo, ability, min(lifetime or frames, frames))
    return most


def _most_casts(kind: UnitSpec, ammo: int, ability: AbilitySpec, frames: int) -> int:
    if ability.uses_ammo:
        return ammo
    if ability.energy:
        return (kind.energy + frames // FRAMES_PER_ENERGY) // ability.energy
    return frames // max(ability.cooldown, 1) + 1


def spell_capacity(model: Model) -> int:
    types = plain(model.types)
    each = np.where(types["energy"] > 0, SPELLS_EACH, 2)
    return int(each[plain(model.recruits)["type"]].sum() + model.reserved_slots) if model.has_abilities else 0


def bullet_capacity(model: Model) -> int:
    """As many as could be in the air at once, if every shot flew for as long as it can."""
    types = plain(model.types)
    weapons = np.stack([types["ground_weapon"], types["air_weapon"]])
    longest_flight = (weapons["delay"] + weapons["bullet_lifetime"]).max(axis=0) + weapons["first"]["ready"].max(axis=0)
    shortest_cooldown = np.where(weapons["hits"], weapons["cooldown"], longest_flight + 2).min(axis=0) + COOLDOWN_EARLY
    by_type = (weapons["hits"] * (weapons["delivery"] != MELEE)).max(axis=0) * (longest_flight // shortest_cooldown + 1)
    for link in ("other_form", "by_haste", "sheltered_form", "converted_form"):
        by_type = np.maximum(by_type, by_type[types[link]].reshape(len(types), -1).max(axis=1))
    return min(int(by_type[plain(model.recruits)["type"]].sum() + by_type.max() * model.reserved_slots), MAX_BULLETS)
