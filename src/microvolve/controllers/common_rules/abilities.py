"""When a unit uses each of its abilities. The figures are the ability's own, under `use` in `abilities.toml`."""

from microvolve.compiler import compiled
from microvolve.controllers.common_rules.choices import (
    FAR,
    best_candidate,
    closest_candidate,
    has_prey_nearly_in_range,
    hidden_threat,
)
from microvolve.controllers.common_rules.reasons import CHANGING_BACK, RECHARGING, STALKING, USING, USING_ON
from microvolve.controllers.shared.ability_commands import revert, use, use_at, use_on
from microvolve.controllers.shared.commands import explain, follow, move
from microvolve.controllers.shared.senses import ANYWHERE as WHOLE_MAP
from microvolve.controllers.shared.senses import kind_of
from microvolve.engine.combat.weapons import is_armed
from microvolve.engine.geometry import gap, squared_distance
from microvolve.engine.model.abilities import BURROWED, CLOAKED, HALLUCINATION, Ability, Action, Aim, Choice, Usage
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import FIGHT, Squad
from microvolve.engine.view.traits import can_afford, has_traits, is_instant
from microvolve.engine.view.world import NOBODY, Unit, World

TECH_PAUSE_FRAMES = 32  # between a side's casts of one spell, so that two casters do not answer one need
AMBUSH_FRAMES = 240
STALKING_FRAMES = 16
LOW_SHIELDS = 4  # under one part in this many


@compiled
def _is_time(world: World, squad: Squad, unit: Unit, usage: Usage) -> bool:
    """For an ability that needs no target."""
    if usage.choice == Choice.IN_RANGE:
        return unit.hp >= usage.least_health and has_prey_nearly_in_range(world, squad, unit, usage.within)
    if usage.choice != Choice.NEAR or closest_candidate(world, squad, unit, usage, usage.within) == NOBODY:
        return False
    return usage.beyond == 0 or closest_candidate(world, squad, unit, usage, usage.beyond) == NOBODY


@compiled
def _change_form(world: World, squad: Squad, unit: Unit, ability: Ability) -> bool:
    usage, kind, first = ability.usage, kind_of(world, unit), squad.first_common_reason
    if kind.is_changed:
        if usage.choice == Choice.AMBUSH:
            over = world.frame >= AMBUSH_FRAMES or closest_candidate(world, squad, unit, usage, usage.within) != NOBODY
        else:
            over = closest_candidate(world, squad, unit, usage, usage.until) == NOBODY
        if over:
            revert(world, squad, unit, ability.tech, first + CHANGING_BACK)
        return over
    if _is_time(world, squad, unit, usage):
        use(world, squad, unit, ability.tech, first + USING)
        return True
    stalks = usage.choice == Choice.NEAR and not is_armed(kind) and squad.members[unit.id].task == FIGHT
    enemy = (
        closest_candidate(world, squad, unit, usage, WHOLE_MAP)
        if stalks and world.frame % STALKING_FRAMES == 0
        else NOBODY
    )
    if enemy != NOBODY:
        move(world, squad, unit, world.units[enemy].x, world.units[enemy].y, first + STALKING)
        explain(squad, unit, first + STALKING, enemy)
    return enemy != NOBODY


@compiled
def _target_for(world: World, squad: Squad, unit: Unit, usage: Usage) -> int:
    if usage.choice == Choice.STRONGEST or usage.choice == Choice.CLUSTER:
        return best_candidate(world, squad, unit, usage)
    if usage.choice == Choice.CLOSEST:
        return closest_candidate(world, squad, unit, usage, usage.within)
    if usage.choice == Choice.HIDDEN:
        return hidden_threat(world, squad, usage.within)
    return unit.id if _is_time(world, squad, unit, usage) else NOBODY


@compiled
def _cast(world: World, squad: Squad, unit: Unit, ability: Ability) -> bool:
    paced, reason = ability.action == Action.CAST, squad.first_common_reason + USING_ON
    if paced and world.frame - squad.tech_frames[ability.tech] < TECH_PAUSE_FRAMES:
        return False
    target_id = _target_for(world, squad, unit, ability.usage)
    if target_id == NOBODY:
        return False
    target, squad.tech_frames[ability.tech] = world.units[target_id], world.frame
    squad.members[target_id].used_on |= ability.usage.once
    if ability.aim == Aim.UNIT:
        use_on(world, squad, unit, ability.tech, target, reason)
    else:
        use_at(world, squad, unit, ability.tech, target.x, target.y, reason)
        explain(squad, unit, reason if target_id != unit.id else squad.first_common_reason + USING, target_id)
    if ability.energy_gain:  # its victim comes to meet it
        follow(world, squad, target, unit, reason)
    return True


@compiled
def _consider(world: World, squad: Squad, unit: Unit, ability: Ability) -> bool:
    """Return whether the unit has been given an order. Stim Pack and cloaks leave it free for another."""
    usage = ability.usage
    if usage.choice == Choice.NEVER or ability.patient_comes:
        return False
    if ability.action == Action.BURROW or ability.action == Action.TRANSFORM:
        return _change_form(world, squad, unit, ability)
    sated = usage.most_energy > 0 and unit.energy > usage.most_energy
    if sated or unit.energy < usage.least_energy or unit.status & BURROWED or not can_afford(unit, ability):
        return False
    if not is_instant(ability):
        return _cast(world, squad, unit, ability)
    in_force = unit.status & (CLOAKED if ability.action == Action.CLOAK else ability.effect)
    if (
        not in_force
        and world.frame - squad.members[unit.id].instant_frame > world.latency
        and _is_time(world, squad, unit, usage)
    ):
        use(world, squad, unit, ability.tech, squad.members[unit.id].reason)
    return False


@compiled
def seek_recharge(world: World, squad: Squad, unit: Unit) -> bool:
    chosen, tech, least = NOBODY, NOBODY, FAR
    for mender in members(world, squad.side):
        kind = kind_of(world, mender)
        for ability in world.abilities[kind.first_ability : kind.first_ability + kind.ability_count]:
            able = ability.patient_comes and mender.energy >= ability.usage.least_energy
            near_enough = gap(unit, mender) <= ability.usage.within and squared_distance(unit, mender) < least
            if able and near_enough and has_traits(world, unit, ability.affects):
                chosen, tech, least = mender.id, ability.tech, squared_distance(unit, mender)
    if chosen != NOBODY:
        use_on(world, squad, unit, tech, world.units[chosen], squad.first_common_reason + RECHARGING)
    return chosen != NOBODY


@compiled
def use_abilities(world: World, squad: Squad, unit: Unit) -> bool:
    """Act on the first rule that applies. Return whether the unit has been given an order."""
    kind = kind_of(world, unit)
    for ability in world.abilities[kind.first_ability : kind.first_ability + kind.ability_count]:
        if not unit.status & HALLUCINATION and _consider(world, squad, unit, ability):
            return True
    return unit.shields * LOW_SHIELDS < kind.shields and kind.movement != FIXED and seek_recharge(world, squad, unit)
