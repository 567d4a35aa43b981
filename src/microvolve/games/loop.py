"""The compiled game loop: both controllers and the engine, for a whole batch of games in one call."""

from microvolve.compiler import Array, Grid, Record, call_routine, compiled
from microvolve.controllers.bot import Bot, begin_playing, consult, meet_new_units
from microvolve.engine.frame import FIRST_SIDE_WON, RUNNING, SECOND_SIDE_WON, status_of
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.orders.commands import post_commands
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import mission_of
from microvolve.engine.state.start import first_side_of, is_kept, is_mustered, start
from microvolve.engine.state.views import view_of
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import NOBODY
from microvolve.games.match import Match, bot_for

WON, LOST = 0, 1  # with the engine's DRAWN and TIMED_OUT, the results as our player sees them


class ScheduledGame(Record):
    number: int  # with the seed, this decides all of its chance
    swapped: bool  # our player takes the scenario's other side
    ours: int  # the row of the values at which each player's parameter sets begin
    theirs: int


class SideOutcome(Record):
    units: int
    survivors: int
    full_health: int  # at the start
    health: int
    worth: int  # the destroy scores of all of its units, and of those that it lost
    worth_lost: int
    shots: int
    damage_taken: float
    arrival_frame: int  # 0 if it had no goal to reach, or did not reach it
    objective: int  # how it stood at the end; see `engine/model/objective.py`
    progress: float  # towards it, from 0 to 1
    targets_killed: int
    protected_lost: int
    frames_held: int


class Outcome(Record):
    result: int
    frames: int
    ours: SideOutcome
    theirs: SideOutcome


@compiled
def _report(game: Game, side: int, outcome: SideOutcome) -> None:
    """Of the units that the side began with."""
    totals, objective = game.state.totals[side], game.state.sides[side].objective
    outcome.objective, outcome.progress = objective.standing, objective.progress
    outcome.targets_killed, outcome.protected_lost = objective.kills, objective.losses
    outcome.frames_held = objective.frames_held
    outcome.full_health, outcome.shots, outcome.arrival_frame = totals.full_health, totals.shots, totals.arrival_frame
    outcome.damage_taken = totals.fine_damage_taken / FINE
    outcome.units = outcome.survivors = outcome.health = outcome.worth = outcome.worth_lost = 0
    for unit in game.world.units[game.state.sides[side].first : game.state.sides[side].end]:
        if unit.side != NOBODY and is_mustered(game, unit):
            kind, kept = game.world.types[unit.type], is_kept(game, unit)
            outcome.units += 1
            outcome.survivors += kept
            outcome.health += (unit.hp + unit.shields) * kept
            outcome.worth += kind.destroy_score
            outcome.worth_lost += 0 if kept else kind.destroy_score


@compiled
def report(match: Match, outcome: Outcome) -> None:
    our_side, status = int(match.swapped), status_of(match.game)
    decided = status == FIRST_SIDE_WON or status == SECOND_SIDE_WON
    outcome.result = (WON if status == our_side else LOST) if decided else status
    outcome.frames = match.game.world.frame
    _report(match.game, our_side, outcome.ours)
    _report(match.game, 1 - our_side, outcome.theirs)


@compiled
def _count_losses(match: Match, losses: Grid[int], row: int, types: int) -> None:
    """By player, and then by the type that each unit began as."""
    game = match.game
    for unit in game.world.units[: game.state.sides[1].end]:
        if is_mustered(game, unit) and not is_kept(game, unit):
            player = first_side_of(game, unit) ^ match.swapped
            losses[row, player * types + game.world.types[unit.type].usual] += 1


@compiled
def begin_bot(game: Game, bot: Bot, side: int, values: Grid[float], seed: int, number: int) -> None:
    """Have a bot begin a game that has just started, and tell it its units' missions."""
    begin_playing(bot, view_of(game, side), side, seed, number)
    meet_new_units(bot, view_of(game, side), values)
    for unit in members(game.world, side):
        mission, member = mission_of(unit), bot.squad.members[unit.id]
        member.task = mission.task
        if mission.goal_x != NOBODY:
            member.goal_x, member.goal_y = mission.goal_x, mission.goal_y


@compiled
def begin_bots(match: Match, values: Grid[float], seed: int, scheduled: ScheduledGame) -> None:
    match.swapped = scheduled.swapped
    match.bots[0].first_row, match.bots[1].first_row = scheduled.ours, scheduled.theirs
    for side in range(2):
        begin_bot(match.game, bot_for(match, side), side, values, seed, scheduled.number)


@compiled
def begin(match: Match, values: Grid[float], seed: int, scheduled: ScheduledGame) -> None:
    start(match.game, seed, scheduled.number)
    begin_bots(match, values, seed, scheduled)


@compiled
def play_between(game: Game, first: Bot, second: Bot, values: Grid[float], frames: int) -> None:
    """Play this many frames, or until the game is over. The bots are in the order of their sides."""
    for _ in range(frames):
        if status_of(game) != RUNNING:
            return
        for side in range(2):
            bot = second if side else first
            consult(bot, view_of(game, side), values)
            post_commands(game, bot.squad)
        call_routine(game.model.step_address, (game,))


@compiled
def play_on(match: Match, values: Grid[float], frames: int) -> None:
    play_between(match.game, bot_for(match, 0), bot_for(match, 1), values, frames)


@compiled
def play_games(
    match: Match,
    values: Grid[float],
    seed: int,
    schedule: Array[ScheduledGame],
    outcomes: Array[Outcome],
    losses: Grid[int],
    types: int,
    frames: int,
) -> None:
    """Begin each game and play `frames` of it. With an empty schedule, go on with the match's present game.

    Losses are counted for this many types, which may be none.
    """
    for number in range(len(outcomes)):
        if len(schedule):
            begin(match, values, seed, schedule[number])
        play_on(match, values, frames)
        report(match, outcomes[number])
        if types:
            _count_losses(match, losses, number, types)
