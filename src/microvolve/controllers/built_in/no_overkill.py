"""SparCraft's NOK-AV script: the most dangerous enemy per point of health that is not already doomed."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.definition import Controller, Nothing
from microvolve.controllers.shared.commands import attack, commanded_target, mid_attack, since_command
from microvolve.controllers.shared.senses import (
    closest_enemy,
    frames_to_load,
    friends,
    in_range,
    longest_range,
    main_weapon,
    raw_damage,
)
from microvolve.controllers.shared.targets import (
    NEVER,
    chooser,
    pledge,
    unpledged_health,
    withdraw_pledge,
    withdraw_pledges_of_the_dead,
)
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, Unit, World

COMMITMENT_FRAMES = 8  # a second command this soon after the first could cancel the shot

REASONS = ("firing at the best value in range: {subject} at {gap} px", "attacking the closest: {subject} at {gap} px")
FIRING, CLOSING = range(len(REASONS))


@compiled
def _value_cost(world: World, squad: Squad, unit: Unit, enemy: Unit, unused: int) -> float:
    left = unpledged_health(squad, enemy)
    if left <= 0 or not in_range(world, unit, enemy):
        return NEVER
    weapon = main_weapon(world, enemy)
    return -weapon.damage * weapon.hits / ((weapon.cooldown + 1) * left)


_best_value = chooser(_value_cost)


@compiled
def _choice_due(world: World, squad: Squad, unit: Unit) -> bool:
    """A unit chooses as the last command that can reach it before it is loaded goes out."""
    if commanded_target(world, squad, unit) == NOBODY or frames_to_load(world, unit) == 0:
        return True
    return unit.cooldown == 0 and (since_command(world, squad, unit) + 1) % COMMITMENT_FRAMES == 0


@compiled
def decide(world: World, squad: Squad, parameters: Array[Nothing], notes: Array[Nothing], plan: Nothing) -> None:
    withdraw_pledges_of_the_dead(world, squad)
    for unit in friends(world, squad):
        if unit.shot_frame == world.frame:
            withdraw_pledge(squad, unit)
        if mid_attack(world, unit) or not _choice_due(world, squad, unit):
            continue
        withdraw_pledge(squad, unit)
        loaded = frames_to_load(world, unit) <= 0
        target = _best_value(world, squad, unit, longest_range(world, unit), 0) if loaded else NOBODY
        if target != NOBODY:
            pledge(squad, unit, world.units[target], raw_damage(world, unit, world.units[target]))
            attack(world, squad, unit, world.units[target], FIRING)
        elif closest_enemy(world, squad, unit) != NOBODY:
            attack(world, squad, unit, world.units[squad.members[unit.id].nearest], CLOSING)


NO_OVERKILL = Controller("no-overkill", "SparCraft's NOK-AV: best value first, and no wasted shots", decide, REASONS)
