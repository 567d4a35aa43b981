"""One frame of the game, and whether the game is over."""

from microvolve.compiler import compiled, inlined, not_inlined
from microvolve.engine.combat.attacks import animate_attack
from microvolve.engine.combat.bullets import move_bullets
from microvolve.engine.combat.regeneration import regenerate_all
from microvolve.engine.combat.turrets import run_turret, swivel
from microvolve.engine.model.abilities import CHANGING_FORM
from microvolve.engine.model.objective import FAILED, MET
from microvolve.engine.movement.ground import move_units
from microvolve.engine.movement.steering import note_standing
from microvolve.engine.orders.agenda import book, call_actors, summon, think_sooner_if_eager
from microvolve.engine.orders.arrival import note_arrival
from microvolve.engine.orders.behaviours import think
from microvolve.engine.orders.commands import advance_commands, deliver_commands
from microvolve.engine.stages import IN_EACH_FRAME, keep_score, run_stages
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import finish_dying, hide_dying_target, recall_dying_target
from microvolve.engine.state.private import mind_of
from microvolve.engine.state.views import publish_views
from microvolve.engine.view.nearby import units_in
from microvolve.engine.view.objectives import has_tasks
from microvolve.engine.view.sets import include_only_if
from microvolve.engine.view.traits import is_ability_order

RESHUFFLE_FRAMES = 150
RESHUFFLE_PHASES = 8

# How a game stands. The first two are also the numbers of the sides.
FIRST_SIDE_WON, SECOND_SIDE_WON, DRAWN, TIMED_OUT, RUNNING = range(5)


@compiled
def _reshuffle_order_cycles(game: Game) -> None:
    game.state.reshuffle_frame += RESHUFFLE_FRAMES
    living = 0
    for unit_id in game.shuffled[: game.world.unit_count]:
        unit = game.world.units[unit_id]
        if unit.alive and not unit.status & CHANGING_FORM:
            mind_of(unit).think_frame = game.world.frame + living % RESHUFFLE_PHASES
            think_sooner_if_eager(game, unit)
            summon(game, unit)
            living += 1


@compiled
def _reload(game: Game) -> None:
    for unit in units_in(game.world, game.scratch.reloading):
        unit.cooldown = max(unit.cooldown - 1, 0)
        include_only_if(game.scratch.reloading, unit.id, unit.cooldown > 0)


@not_inlined
def _act(game: Game) -> None:
    frame = game.world.frame
    for unit in call_actors(game):
        mind = mind_of(unit)
        if not unit.alive:
            if mind.dying:
                finish_dying(game, unit)
            continue
        if mind.inactive:
            continue
        recall_dying_target(unit)
        if mind.turreted:
            swivel(game, unit)
        if frame >= mind.think_frame and not is_ability_order(unit.order):
            think(game, unit)
            note_standing(game, unit)
        if mind.turreted:
            run_turret(game, unit)
        if frame == mind.animation_frame and mind.attacking:
            animate_attack(game, unit)
        hide_dying_target(game, unit)
        due = min(mind.think_frame, mind.animation_frame) if mind.attacking else mind.think_frame
        book(game, unit, 0 if mind.turreted else due)


@inlined
def step(game: Game) -> None:
    game.world.frame = game.state.frame = game.world.frame + 1
    deliver_commands(game)  # those with no latency
    _reload(game)
    if game.world.frame == game.state.reshuffle_frame:
        _reshuffle_order_cycles(game)
    regenerate_all(game)
    move_units(game)
    run_stages(game, IN_EACH_FRAME)
    _act(game)
    move_bullets(game)
    advance_commands(game)
    for side in range(2):
        if game.state.totals[side].travellers:
            note_arrival(game, side)
    keep_score(game, IN_EACH_FRAME)
    if game.model.conceals:
        publish_views(game, False)


@inlined
def _has_won(game: Game, side: int) -> bool:
    """An enemy that meets its objective with its last unit has not been outlived."""
    state = game.state
    own, enemy = state.sides[side].objective.standing, state.sides[1 - side].objective.standing
    outlived = state.totals[1 - side].counted == 0 and enemy != MET
    return outlived or state.totals[side].arrival_frame > 0 or own == MET or enemy == FAILED


@compiled
def _status_when_time_is_up(game: Game) -> int:
    """A side whose objective is not met loses, unless the other has also left something undone."""
    for side in range(2):
        enemy_is_late = has_tasks(game.state.sides[1 - side].objective) or game.state.totals[1 - side].travellers > 0
        if has_tasks(game.state.sides[side].objective) and not enemy_is_late:
            return 1 - side
    return TIMED_OUT


@compiled
def status_of(game: Game) -> int:
    """A side wins by outliving the other, by bringing its travellers to their goals, or by the sides' objectives."""
    first_won, second_won = _has_won(game, 0), _has_won(game, 1)
    if first_won and second_won:
        return DRAWN
    if first_won or second_won:
        return FIRST_SIDE_WON if first_won else SECOND_SIDE_WON
    return _status_when_time_is_up(game) if game.world.frame >= game.model.max_frames else RUNNING
