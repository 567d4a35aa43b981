"""One frame of the game, and whether the game is over."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.attacks import animate_attack
from microvolve.engine.behaviours import think
from microvolve.engine.bullets import move_bullets
from microvolve.engine.cruising import plan_pace, take_pace
from microvolve.engine.damage import regenerate
from microvolve.engine.flight import fly
from microvolve.engine.geometry import length
from microvolve.engine.motion import move_on_ground, note_standing
from microvolve.engine.orders import deliver_commands
from microvolve.engine.search import members
from microvolve.engine.squad import FIGHT
from microvolve.engine.state import ASLEEP, FLYING, Game, Queue
from microvolve.engine.turrets import run_turret, swivel

RESHUFFLE_FRAMES = 150
RESHUFFLE_PHASES = 8
ARRIVAL_PX = 48

# How a game stands. The first two are also the numbers of the sides.
FIRST_SIDE_WON, SECOND_SIDE_WON, DRAWN, TIMED_OUT, RUNNING = range(5)


@compiled
def _queued(queue: Queue, count: int, unit_id: int, wanted: bool) -> int:
    """Add a unit if it is wanted, and return the new count. Which are cannot be predicted, so there is no branch."""
    queue.ids[count] = unit_id
    return count + wanted


@compiled
def _reshuffle_order_cycles(game: Game) -> None:
    game.reshuffle_frame += RESHUFFLE_FRAMES
    for turn in range(game.turn_count):
        game.minds[game.turns[turn]].think_frame = game.world.frame + turn % RESHUFFLE_PHASES


@compiled
def _call_the_roll(game: Game) -> None:
    """Count down cooldowns, heal, and queue each unit for the stages in which it has something to do."""
    frame, cruisers, steerers, actors = game.world.frame, 0, 0, 0
    for turn in range(game.turn_count):
        unit_id = game.turns[turn]
        unit, body, mind = game.world.units[unit_id], game.bodies[unit_id], game.minds[unit_id]
        unit.cooldown = max(unit.cooldown - 1, 0)
        if mind.healing:
            regenerate(game, unit)
        cruising, awake = body.clear_run > 0, (body.state != ASLEEP) | mind.turreted
        due = (frame >= mind.think_frame) | (frame == mind.animation_frame)
        cruisers = _queued(game.cruising, cruisers, unit_id, cruising)
        steerers = _queued(game.steering, steerers, unit_id, awake > cruising)
        actors = _queued(game.acting, actors, unit_id, due | mind.turreted | mind.eager)
    game.cruising.count, game.steering.count, game.acting.count = cruisers, steerers, actors


@compiled
def _cruise(game: Game) -> None:
    """Units whose straight run has ended, or is blocked, join those that steer."""
    count, steerers = 0, game.steering.count
    for place in range(game.cruising.count):
        unit_id = game.cruising.ids[place]
        planned = plan_pace(game, unit_id, game.paces[count])
        count += planned
        steerers = _queued(game.steering, steerers, unit_id, not planned)
    for place in range(count):
        unit = game.world.units[game.paces[place].unit]
        if not take_pace(game, game.paces[place]):
            steerers = _queued(game.steering, steerers, unit.id, True)
        elif game.minds[unit.id].turreted:
            swivel(game, unit, unit.heading)
    game.steering.count = steerers


@compiled
def _steer(game: Game) -> None:
    for place in range(game.steering.count):
        unit_id = game.steering.ids[place]
        state, unit = game.bodies[unit_id].state, game.world.units[unit_id]
        heading = unit.heading
        if state == FLYING:
            fly(game, unit)
        elif state != ASLEEP:
            move_on_ground(game, unit)
        if game.minds[unit_id].turreted:
            swivel(game, unit, heading)


@compiled
def _act(game: Game) -> None:
    frame = game.world.frame
    for place in range(game.acting.count):
        unit_id = game.acting.ids[place]
        unit, mind = game.world.units[unit_id], game.minds[unit_id]
        if not unit.alive:
            continue
        if frame >= mind.think_frame or (mind.eager and unit.cooldown == 0):
            think(game, unit)
            note_standing(game, unit)
        if mind.turreted:
            run_turret(game, unit)
        if frame == mind.animation_frame and mind.attacking:
            animate_attack(game, unit)


@compiled
def _bury_the_dead(game: Game) -> None:
    count = 0
    for turn in range(game.turn_count):
        game.turns[count] = game.turns[turn]
        count += game.world.units[game.turns[turn]].alive
    game.turn_count, game.casualties = count, False


@compiled
def _note_arrival(game: Game, side: int) -> None:
    for unit in members(game.world, side):
        member = game.squads[side].members[unit.id]
        if member.task != FIGHT and length(member.goal_x - unit.x, member.goal_y - unit.y) > ARRIVAL_PX:
            return
    game.tallies[side].arrival_frame = game.world.frame


@inlined
def step(game: Game) -> None:
    game.world.frame += 1
    deliver_commands(game)
    if game.world.frame == game.reshuffle_frame:
        _reshuffle_order_cycles(game)
    _call_the_roll(game)
    _cruise(game)
    _steer(game)
    _act(game)
    move_bullets(game)
    if game.casualties:
        _bury_the_dead(game)
    for side in range(2):
        if game.tallies[side].travellers:
            _note_arrival(game, side)


@compiled
def standing(game: Game) -> int:
    """A side wins by outliving the other, or by bringing all of its living travellers to their goals."""
    sides, tallies = game.world.sides, game.tallies
    first_won = sides[1].living == 0 or tallies[0].arrival_frame > 0
    second_won = sides[0].living == 0 or tallies[1].arrival_frame > 0
    if first_won and second_won:
        return DRAWN
    if first_won or second_won:
        return FIRST_SIDE_WON if first_won else SECOND_SIDE_WON
    return TIMED_OUT if game.world.frame >= game.max_frames else RUNNING
