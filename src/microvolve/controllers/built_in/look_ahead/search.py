"""Choosing a script for each unit, by playouts, within a budget of simulated frames.

A playout's score is mostly luck, so the best of many is seldom the best choice. Two things guard against that: a
change must also gain under a second seed, and each search begins again from the default script.
"""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.look_ahead.memory import DEFAULT_SCRIPT, SEEDS, TRIALS, Notes, Plan, Settings
from microvolve.controllers.built_in.look_ahead.playout import cost_of, play_out, shots_were_fired
from microvolve.engine.chance import draw
from microvolve.engine.view.sets import includes
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import World


@compiled
def _can_afford(plan: Plan, playouts: int) -> bool:
    return plan.frames_left >= playouts * plan.dearest


@compiled
def _differs(world: World, squad: Squad, notes: Array[Notes], plan: Plan) -> bool:
    for unit_id in range(world.unit_count):
        if plan.trial[unit_id] != notes[unit_id].script and includes(world.sets[squad.side], unit_id):
            return True
    return False


@compiled
def _challenge(world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan) -> None:
    """Take up `plan.trial` if it beats the present choice under every seed. Either way, the two then agree."""
    wins = _can_afford(plan, TRIALS) and _differs(world, squad, notes, plan)
    for number in range(TRIALS):
        if wins:
            plan.scores[number] = play_out(world, squad, plan, number, int(settings.horizon))
            wins = plan.scores[number] > plan.best[number]
    for number in range(TRIALS if wins else 0):
        plan.best[number] = plan.scores[number]
    for unit_id in range(world.unit_count):
        plan.trial[unit_id] = notes[unit_id].script = plan.trial[unit_id] if wins else notes[unit_id].script


@compiled
def _try_last_choice(world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan) -> None:
    for unit_id in range(world.unit_count):
        plan.trial[unit_id] = notes[unit_id].last_script
    _challenge(world, squad, settings, notes, plan)


@compiled
def _try_whole_army(world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan) -> None:
    for script in range(DEFAULT_SCRIPT + 1, len(plan.friends)):
        for unit_id in range(world.unit_count):
            plan.trial[unit_id] = script
        _challenge(world, squad, settings, notes, plan)


@compiled
def _try_each_unit(world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan) -> None:
    """Change one unit's script at a time. The next search goes on from where this one stops."""
    turns = world.unit_count * len(plan.friends)
    for _ in range(turns):
        if not _can_afford(plan, TRIALS):
            return
        plan.turn = (plan.turn + 1) % turns
        unit_id, script = divmod(plan.turn, len(plan.friends))
        if includes(world.sets[squad.side], unit_id):
            plan.trial[unit_id] = script
            _challenge(world, squad, settings, notes, plan)


@compiled
def search(world: World, squad: Squad, settings: Settings, notes: Array[Notes], plan: Plan) -> None:
    plan.frames_left, plan.seed = int(settings.budget), draw(squad.chance, 0, SEEDS - 1)
    plan.dearest = cost_of(world, int(settings.horizon))
    for unit_id in range(world.unit_count):
        notes[unit_id].last_script = notes[unit_id].script
        plan.trial[unit_id] = notes[unit_id].script = DEFAULT_SCRIPT
    for number in range(TRIALS):
        if not _can_afford(plan, 2 * TRIALS - number):  # with one challenger
            return
        plan.best[number] = play_out(world, squad, plan, number, int(settings.horizon))
        if not shots_were_fired(plan):
            return
    _try_last_choice(world, squad, settings, notes, plan)
    _try_whole_army(world, squad, settings, notes, plan)
    _try_each_unit(world, squad, settings, notes, plan)
