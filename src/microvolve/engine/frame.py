"""One frame of the game, and whether the game is over."""

from microvolve.compiler import apart, compiled, inlined
from microvolve.engine.agenda import book, call_actors, summon
from microvolve.engine.attacks import animate_attack
from microvolve.engine.behaviours import think, think_sooner_if_eager
from microvolve.engine.bullets import move_bullets
from microvolve.engine.flight import fly
from microvolve.engine.geometry import length
from microvolve.engine.healing import heal
from microvolve.engine.orders import deliver_commands
from microvolve.engine.rosters import keep_if, on_roster
from microvolve.engine.search import members
from microvolve.engine.squad import FIGHT
from microvolve.engine.state import FLYING, RELOADING, Game, mind_of
from microvolve.engine.traffic import move_on_ground, note_standing
from microvolve.engine.turrets import run_turret

RESHUFFLE_FRAMES = 150
RESHUFFLE_PHASES = 8
ARRIVAL_PX = 48

# How a game stands. The first two are also the numbers of the sides.
FIRST_SIDE_WON, SECOND_SIDE_WON, DRAWN, TIMED_OUT, RUNNING = range(5)


@compiled
def _reshuffle_order_cycles(game: Game) -> None:
    game.reshuffle_frame += RESHUFFLE_FRAMES
    living = 0
    for place in range(game.world.sides[1].end):
        unit = game.world.units[game.shuffled[place]]
        mind_of(unit).think_frame = game.world.frame + living % RESHUFFLE_PHASES
        think_sooner_if_eager(game, unit)
        summon(game, unit)
        living += unit.alive


@compiled
def _reload(game: Game) -> None:
    for unit in on_roster(game, RELOADING):
        unit.cooldown = max(unit.cooldown - 1, 0)
        keep_if(game, RELOADING, unit, unit.cooldown > 0)


@apart
def _act(game: Game) -> None:
    frame = game.world.frame
    for unit in call_actors(game):
        mind = mind_of(unit)
        if not unit.alive:
            continue
        if frame >= mind.think_frame:
            think(game, unit)
            note_standing(game, unit)
        if mind.turreted:
            run_turret(game, unit)
        if frame == mind.animation_frame and mind.attacking:
            animate_attack(game, unit)
        due = min(mind.think_frame, mind.animation_frame) if mind.attacking else mind.think_frame
        book(game, unit, 0 if mind.turreted else due)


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
    _reload(game)
    if game.world.frame == game.reshuffle_frame:
        _reshuffle_order_cycles(game)
    heal(game)
    move_on_ground(game)
    for unit in on_roster(game, FLYING):
        fly(game, unit)
    _act(game)
    move_bullets(game)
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
