"""The compiled game loop: both controllers and the engine, for a whole batch of games in one call."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Record, call_routine, compiled
from microvolve.controllers.seat import Seat, Ticket, consult, take_seat
from microvolve.engine.frame import DRAWN, RUNNING, standing
from microvolve.engine.orders import post_commands
from microvolve.engine.start import Setup, load, start
from microvolve.engine.state import Game
from microvolve.engine.world import FINE

WON, LOST = 0, 1  # with the engine's DRAWN and TIMED_OUT, the results as our player sees them


class Fixture(Record):
    """One game to be played."""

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


class Outcome(Record):
    result: int
    frames: int
    ours: SideOutcome
    theirs: SideOutcome


class Table(Record):
    """A game with its two players. Seats and tickets are ours and then theirs, whichever sides they play."""

    swapped: bool
    first_rows: Annotated[Array[int], 2]
    full_health: Annotated[Array[int], 2]  # by side
    game: Game
    seats: Annotated[Array[Seat], 2]


@compiled
def _health_of(game: Game, side: int) -> int:
    total = 0
    for unit in game.world.units[game.world.sides[side].first : game.world.sides[side].end]:
        total += unit.hp + unit.shields
    return total


@compiled
def _report(table: Table, side: int, outcome: SideOutcome) -> None:
    game = table.game
    ranks, tally = game.world.sides[side], game.tallies[side]
    outcome.units, outcome.survivors = ranks.end - ranks.first, ranks.living
    outcome.full_health, outcome.health = table.full_health[side], _health_of(game, side)
    outcome.shots, outcome.arrival_frame = tally.shots, tally.arrival_frame
    outcome.damage_taken = tally.fine_damage_taken / FINE
    outcome.worth = outcome.worth_lost = 0
    for unit in game.world.units[ranks.first : ranks.end]:
        score = game.world.types[unit.type].destroy_score
        outcome.worth += score
        outcome.worth_lost += 0 if unit.alive else score


@compiled
def report(table: Table, outcome: Outcome) -> None:
    our_side, result = int(table.swapped), standing(table.game)
    outcome.result = result if result >= DRAWN else WON if result == our_side else LOST
    outcome.frames = table.game.world.frame
    _report(table, our_side, outcome.ours)
    _report(table, 1 - our_side, outcome.theirs)


@compiled
def begin(table: Table, setup: Setup, tickets: Array[Ticket], values: Grid[float], seed: int, fixture: Fixture) -> None:
    game = table.game
    start(game, setup, seed, fixture.number)
    table.swapped, table.first_rows[0], table.first_rows[1] = fixture.swapped, fixture.ours, fixture.theirs
    for player in range(2):
        side = player ^ table.swapped
        table.full_health[side] = _health_of(game, side)
        sets = values[table.first_rows[player] :]
        take_seat(table.seats[player], tickets[player], game.world, game.squads[side], sets)


@compiled
def play_on(table: Table, tickets: Array[Ticket], values: Grid[float], frames: int) -> None:
    """Play this many frames, or until the game is over."""
    game = table.game
    for _ in range(frames):
        if standing(game) != RUNNING:
            return
        for side in range(2):
            player, squad = side ^ table.swapped, game.squads[side]
            consult(table.seats[player], tickets[player], game.world, squad, values[table.first_rows[player] :])
            post_commands(game, squad)
        call_routine(game.step_address, (game,))


@compiled
def play_games(
    table: Table,
    setup: Setup,
    tickets: Array[Ticket],
    values: Grid[float],
    seed: int,
    fixtures: Array[Fixture],
    outcomes: Array[Outcome],
    frames: int,
) -> None:
    """Begin each game and play `frames` of it. With no fixtures, go on with the game that is on the table."""
    if len(fixtures):
        load(table.game, setup)
    for number in range(len(outcomes)):
        if len(fixtures):
            begin(table, setup, tickets, values, seed, fixtures[number])
        play_on(table, tickets, values, frames)
        report(table, outcomes[number])
