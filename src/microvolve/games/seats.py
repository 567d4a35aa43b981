"""The compiled steps of games in which a player is a Python function: observe, act, and play on."""

from microvolve.compiler import Array, Float32, Grid, Handle, Link, compiled
from microvolve.engine.frame import RUNNING, status_of
from microvolve.games.loop import Outcome, ScheduledGame, play_games
from microvolve.games.match import Match
from microvolve.games.observing import Layout, act, observe


class Matches(Handle):
    count: int  # of those in use, from the first
    matches: Link[Array[Match]]


class Seat(Handle):
    """One player in those of the games that give it one end, which decides the shapes of what it sees."""

    swapped: bool
    frames: int  # between its choices
    layout: Layout
    due: Link[Array[int]]  # the games that it was last shown


@compiled
def show_due_games(
    games: Matches, seat: Seat, observations: Array[Float32], states: Array[Float32], masks: Grid[bool]
) -> int:
    """Observe the games in which the player is to choose on this frame, and count them."""
    count = 0
    for number in range(games.count):
        match = games.matches[number]
        is_due = match.swapped == seat.swapped and match.game.world.frame % seat.frames == 0
        if is_due and status_of(match.game) == RUNNING:
            observe(match, seat.layout, count, observations, states, masks)
            seat.due[count] = number
            count += 1
    return count


@compiled
def take_actions(games: Matches, seat: Seat, actions: Grid[int]) -> None:
    """They are by [game that was shown, agent], and none is masked."""
    for row in range(actions.shape[0]):
        for agent in range(seat.layout.agents):
            act(games.matches[seat.due[row]], seat.layout, agent, actions[row, agent])


@compiled
def play_each(
    games: Matches,
    values: Grid[float],
    seed: int,
    schedule: Array[ScheduledGame],
    outcomes: Array[Outcome],
    losses: Grid[int],
    types: int,
    frames: int,
) -> None:
    """As `play_games`, but with each game in a match of its own."""
    for number in range(games.count):
        end = number + 1
        match = games.matches[number]
        play_games(match, values, seed, schedule[number:end], outcomes[number:end], losses[number:end], types, frames)
