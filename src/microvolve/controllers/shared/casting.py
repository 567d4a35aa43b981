"""Casting the spell that is most worth its energy. Worth is counted in points of health, taken or saved."""

from typing import NamedTuple

from microvolve.compiler import compiled, not_inlined
from microvolve.controllers.shared.ability_commands import use_at, use_on
from microvolve.controllers.shared.commands import explain, since_command
from microvolve.controllers.shared.senses import around, friends, health, kind_of
from microvolve.engine.combat.weapons import size_quarters
from microvolve.engine.geometry import along, gap, gap_to_point, length, square
from microvolve.engine.model.abilities import (
    ACID_SPORES,
    ARMED,
    BLIND,
    DETECTOR,
    DISABLED,
    ENSNARE,
    HALLUCINATION,
    IRRADIATE,
    LAUNCHED,
    MATRIX,
    ORGANIC,
    PLAGUE,
    STASIS,
    STIM,
    UNDER_SWARM,
    UNDER_WEB,
    Ability,
    Action,
    Aim,
    Consequence,
    Zone,
)
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.nearby import near
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import abilities_of, can_afford, qualifies, traits_of
from microvolve.engine.view.world import ALL_UNITS, NOBODY, USE, Unit, World
from microvolve.scenario.specs import RANGED_PX, TICK_FRAMES

FIGHT_FRAMES = 360  # what a spell does after this long comes too late to matter
GUESSED_ENERGY = 100  # an enemy's energy cannot be seen
UNDER_FIRE_FRAMES = 24
LONGEST_LEAD_PX = 96
AFFLICTIONS = DISABLED & ~STASIS | IRRADIATE | PLAGUE | ENSNARE | ACID_SPORES
# The share of a unit's health that it is worth to...
HINDER = 0.25  # slow it, hasten it, or make a copy that draws fire
SIDELINE = 0.6  # keep it from firing while it can move or cannot be hurt, or to undo that


class Casting(NamedTuple):
    worth: float  # the least health for each point of energy
    friendly_fire: float  # how much harm to a friend counts, beside the same harm to an enemy
    reach: int  # how far beyond a spell's range the caster looks, and so will walk
    lead: int  # an area is aimed at where its victims will be in this many frames


@compiled
def is_spell(ability: Ability) -> bool:
    """It is cast on others for energy. Stimulants, mines, scans and ways to gain energy are not spells."""
    aimed = ability.action == Action.CAST and ability.aim != Aim.SELF
    return aimed and not (ability.uses_ammo or ability.energy_gain > 0 or ability.zone == Zone.DETECT)


@compiled
def _effect_harm(world: World, ability: Ability, unit: Unit) -> float:
    effect, traits = ability.effect, traits_of(world, unit)
    frames = min(ability.duration, FIGHT_FRAMES) if ability.duration else FIGHT_FRAMES
    if traits & effect or (effect & DISABLED and traits & DISABLED):
        return 0.0
    if effect == PLAGUE or (effect == IRRADIATE and traits & ORGANIC):
        most = unit.hp - 1 if effect == PLAGUE else health(unit)
        return min(ability.fine_strength * frames / (FINE * TICK_FRAMES), most)
    share = 0.0
    if effect & DISABLED:
        share = SIDELINE if effect == STASIS else 1.0
    elif effect & (ENSNARE | ACID_SPORES) or (effect == BLIND and traits & DETECTOR):
        share = HINDER
    return share * health(unit) * frames / FIGHT_FRAMES


@compiled
def _harm(world: World, squad: Squad, ability: Ability, unit: Unit) -> float:
    """What the spell would take from a unit, of either side."""
    kind, consequence = kind_of(world, unit), ability.consequence
    if consequence == Consequence.KILL or consequence == Consequence.CONVERT:
        return health(unit) * (2.0 if consequence == Consequence.CONVERT else 1.0)
    energy = unit.energy if unit.side == squad.side else min(kind.energy, GUESSED_ENERGY)
    energy = 0 if squad.members[unit.id].used_on else energy
    if consequence == Consequence.DRAIN or consequence == Consequence.FEEDBACK:
        return float(energy + (unit.shields if consequence == Consequence.DRAIN else min(energy, health(unit))))
    if ability.zone == Zone.DISARM:
        return SIDELINE * health(unit) if traits_of(world, unit) & (ARMED | UNDER_WEB) == ARMED else 0.0
    pulses = max(ability.lasts // TICK_FRAMES, 1) if ability.zone == Zone.PULSE else 1
    damage = ability.damage * pulses * size_quarters(ability.damage_type, kind.size_class) / 4
    return min(damage + _effect_harm(world, ability, unit), health(unit))


@compiled
def _help(world: World, ability: Ability, unit: Unit) -> float:
    """What the spell would save or give a unit, of either side."""
    if ability.consequence == Consequence.CLEANSE:
        return SIDELINE * health(unit) if unit.status & AFFLICTIONS else 0.0
    if world.frame - unit.hurt_frame > UNDER_FIRE_FRAMES or unit.status & ability.effect:
        return 0.0
    if ability.effect == MATRIX:
        return ability.fine_strength / FINE
    if ability.consequence == Consequence.COPY:
        return HINDER * ability.count * health(unit)
    return HINDER * health(unit) if ability.effect == STIM else 0.0


@compiled
def _gain(world: World, squad: Squad, ability: Ability, unit: Unit, friendly_fire: float) -> float:
    """Cover is wanted over friends under fire, and over the gunners that they must come close to."""
    traits, own = traits_of(world, unit), unit.side == squad.side
    if traits & (LAUNCHED | STASIS | HALLUCINATION) or not qualifies(world, squad.side, unit, ability.affects):
        return 0.0
    if ability.zone == Zone.COVER:
        under_fire = world.frame - unit.hurt_frame <= UNDER_FIRE_FRAMES
        wanted = under_fire if own else kind_of(world, unit).ground_weapon.range >= RANGED_PX
        return SIDELINE * health(unit) if wanted and not traits & UNDER_SWARM else 0.0
    balance = _harm(world, squad, ability, unit) - _help(world, ability, unit)
    return -balance * (friendly_fire if balance > 0 else 1.0) if own else balance


@compiled
def _drift(unit: Unit, frames: int) -> tuple[int, int]:
    return along(unit.course, min(unit.fine_speed * frames // FINE, LONGEST_LEAD_PX))


@not_inlined
def _area_gain(
    world: World, squad: Squad, ability: Ability, x: int, y: int, casting: Casting
) -> tuple[float, int, int]:
    """The gain from a cast at this point, and the centre of the units that it would come from."""
    total, count, sum_x, sum_y = 0.0, 0, 0, 0
    for unit in near(world, ALL_UNITS, square(x, y, ability.radius + LONGEST_LEAD_PX * (casting.lead > 0))):
        dx, dy = _drift(unit, casting.lead)
        if gap_to_point(unit, x - dx, y - dy) <= ability.radius:
            gain = _gain(world, squad, ability, unit, casting.friendly_fire)
            total += gain
            if gain > 0:
                count, sum_x, sum_y = count + 1, sum_x + unit.x + dx, sum_y + unit.y + dy
    return total, sum_x // count if count else x, sum_y // count if count else y


@compiled
def _is_served(world: World, squad: Squad, caster: Unit, ability: Ability, target: Unit) -> bool:
    """The same spell is already there or on its way, or another caster has been told to send it."""
    apart = 2 * ability.radius
    for spell in world.spells[: world.spell_count]:
        same = spell.side == squad.side and world.abilities[spell.ability].tech == ability.tech
        if same and (spell.target == target.id or length(spell.x - target.x, spell.y - target.y) < apart):
            return True
    for other in friends(world, squad):
        command = squad.members[other.id].command
        if other.id != caster.id and command.order == USE and command.ability == ability.tech:
            under_way = other.order == USE or since_command(world, squad, other) <= world.latency
            if under_way and (
                command.target == target.id or length(command.x - target.x, command.y - target.y) < apart
            ):
                return True
    return False


@compiled
def _best_cast(
    world: World, squad: Squad, caster: Unit, ability: Ability, casting: Casting
) -> tuple[float, int, int, int]:
    """The greatest gain, the unit that it is aimed at or NOBODY, and the point."""
    most, chosen, best_x, best_y, reach = 0.0, NOBODY, 0, 0, ability.range + casting.reach
    for target in around(world, ALL_UNITS, caster, reach):
        aimable = ability.aim == Aim.POINT or (target.targetable and target.id != caster.id)
        gain, x, y = _gain(world, squad, ability, target, casting.friendly_fire), target.x, target.y
        if gain <= 0 or not aimable or gap(caster, target) > reach:
            continue
        if ability.radius and ability.aim == Aim.POINT:
            dx, dy = _drift(target, casting.lead)
            _, x, y = _area_gain(world, squad, ability, x + dx, y + dy, casting)
        if ability.radius:
            gain = _area_gain(world, squad, ability, x, y, casting)[0]
        if gain > most and not _is_served(world, squad, caster, ability, target):
            most, chosen, best_x, best_y = gain, target.id, x, y
    return most, chosen, best_x, best_y


@not_inlined
def cast_best_spell(world: World, squad: Squad, unit: Unit, casting: Casting, reason: int) -> bool:
    """Cast the spell that gains most for its energy, if that is enough. Return whether the unit has been told to."""
    most, tech, aim, target_id, best_x, best_y, drains = casting.worth, NOBODY, Aim.UNIT, NOBODY, 0, 0, False
    for ability in abilities_of(world, kind_of(world, unit)):
        if is_spell(ability) and can_afford(unit, ability):
            gain, chosen, x, y = _best_cast(world, squad, unit, ability, casting)
            if chosen != NOBODY and gain / max(ability.energy, 1) >= most:
                most, tech, aim, target_id = gain / max(ability.energy, 1), ability.tech, ability.aim, chosen
                best_x, best_y, drains = x, y, ability.consequence == Consequence.FEEDBACK
    if tech == NOBODY:
        return False
    squad.members[target_id].used_on |= drains
    if aim == Aim.UNIT:
        use_on(world, squad, unit, tech, world.units[target_id], reason)
    else:
        use_at(world, squad, unit, tech, best_x, best_y, reason)
        explain(squad, unit, reason, target_id)
    return True
