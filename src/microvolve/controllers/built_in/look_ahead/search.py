"""Choosing a script for each unit, by playouts, within a budget of simulated frames."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.look_ahead.memory import Notes, Plan, Settings
from microvolve.controllers.built_in.look_ahead.playout import SETUP_FRAMES, play_out
from microvolve.engine.chance import draw
from microvolve.engine.view.sets import includes
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import World

SEEDS = 1 << 15


@compiled
def _can_afford(plan: Plan, settings: Settings) -> bool:
    return plan.frames_left >= SETUP_FRAMES + settings.horizon


@compiled
def _take_up_choices(world: World, notes: Array[Notes], plan: Plan) -> None:
    for unit_id in range(world.unit_count):
        plan.trial[unit_id] = notes[unit_id].script


@compiled
def _try_whole_army(
    world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan, best: float
) -> float:
    """Give every unit the one script that does best, if that beats the present choice. Return the best score."""
    for script in range(len(plan.friends)):
        differs = False
        for unit_id in range(world.unit_count):
            plan.trial[unit_id] = script
            differs |= notes[unit_id].script != script and includes(world.sets[squad.side], unit_id)
        if differs and _can_afford(plan, settings):
            score = play_out(world, squad, plan, plan.enemy_script, int(settings.horizon))
            if score > best + settings.margin:
                best = score
                for unit_id in range(world.unit_count):
                    notes[unit_id].script = script
    _take_up_choices(world, notes, plan)
    return best


@compiled
def _try_for_the_enemy(world: World, squad: Squad, settings: Settings, plan: Plan, best: float) -> float:
    """Expect the next script in turn of the enemy, if it is the better answer to our choice."""
    plan.enemy_turn = (plan.enemy_turn + 1) % len(plan.enemies)
    if plan.enemy_turn != plan.enemy_script and _can_afford(plan, settings):
        score = play_out(world, squad, plan, plan.enemy_turn, int(settings.horizon))
        if score < best - settings.margin:
            plan.enemy_script = plan.enemy_turn
            return score
    return best


@compiled
def _try_each_unit(
    world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan, best: float
) -> None:
    """Change one unit's script at a time, and keep what helps. The next search goes on from where this one stops."""
    turns = world.unit_count * len(plan.friends)
    for _ in range(turns):
        if not _can_afford(plan, settings):
            return
        plan.turn = (plan.turn + 1) % turns
        unit_id, script = divmod(plan.turn, len(plan.friends))
        if includes(world.sets[squad.side], unit_id) and script != notes[unit_id].script:
            plan.trial[unit_id] = script
            score = play_out(world, squad, plan, plan.enemy_script, int(settings.horizon))
            if score > best + settings.margin:
                best, notes[unit_id].script = score, script
            plan.trial[unit_id] = notes[unit_id].script


@compiled
def search(world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan) -> None:
    plan.frames_left, plan.seed = int(settings.budget), draw(squad.chance, 0, SEEDS - 1)
    if _can_afford(plan, settings):
        _take_up_choices(world, notes, plan)
        best = play_out(world, squad, plan, plan.enemy_script, int(settings.horizon))
        best = _try_for_the_enemy(world, squad, settings, plan, best)
        best = _try_whole_army(world, squad, settings, notes, plan, best)
        _try_each_unit(world, squad, settings, notes, plan, best)
