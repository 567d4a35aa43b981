"""Guessing which script the enemy plays. Each one shadows the enemy's units, and is judged by the orders that show."""

from microvolve.compiler import compiled
from microvolve.controllers.built_in.look_ahead.memory import DEFAULT_SCRIPT, Plan
from microvolve.controllers.built_in.look_ahead.playout import ask
from microvolve.controllers.shared.senses import friends
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import ATTACK, GUARD, Unit, World

FADING = 0.99  # of the evidence, on each frame


@compiled
def _seems_to_obey(squad: Squad, unit: Unit) -> bool:
    command = squad.members[unit.id].command
    return unit.order == command.order and (command.order != ATTACK or unit.target == command.target)


@compiled
def watch_enemy(world: World, plan: Plan) -> None:
    plan.enemy_script = DEFAULT_SCRIPT
    for script in range(len(plan.shadows)):
        squad = plan.shadows[script].squad
        plan.likeness[script] *= FADING
        for unit in friends(world, squad):
            plan.likeness[script] += _seems_to_obey(squad, unit)
        if plan.likeness[script] > plan.likeness[plan.enemy_script]:
            plan.enemy_script = script
        ask(plan.shadows[script], world, plan)
        for unit_id in squad.commanded[: squad.commanded_count]:
            squad.members[unit_id].instant.order = GUARD
        squad.commanded_count = 0
