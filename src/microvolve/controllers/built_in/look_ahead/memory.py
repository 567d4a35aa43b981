"""The look-ahead player's settings, and its memory: a game to play ahead in, and bots to play it."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Handle, Link, Record
from microvolve.controllers.bot import Bot, remembered
from microvolve.controllers.definition import Parameter
from microvolve.engine.state.game import Game

DEFAULT_SCRIPT = 0  # the first of the portfolio
TRIALS = 2  # the playouts, each with its own seed, in which a change must gain
SEEDS = 1 << 15


class Settings(Record):
    budget: Annotated[float, Parameter(0, 20_000, 4000, "frames", "Simulated frames for each search", 100, True)]
    horizon: Annotated[float, Parameter(24, 480, 96, "frames", "Length of each playout", 8, True)]
    period: Annotated[float, Parameter(8, 240, 24, "frames", "Time between searches", 8, True)]


class Notes(Record):
    script: int  # its place in the portfolio
    last_script: int  # the one that the search before chose


class Plan(Handle):
    """Each array of bots has one for each script of the portfolio."""

    search_frame: int  # of the next search
    enemy_script: int  # the one that the enemy is expected to play
    turn: int  # of the next change to be tried: the unit's id times the number of scripts, plus the script
    frames_left: int  # of this search's budget
    dearest: int  # the most that one of its playouts has cost, or is expected to
    seed: int  # of this search's playouts, so that they differ by their scripts alone
    best: Annotated[Array[float], TRIALS]  # the scores of the present choice
    scores: Annotated[Array[float], TRIALS]  # and those of its challenger
    game: Game
    likeness: Link[Array[float]]  # by script: how well it has foretold the enemy's orders of late
    values: Link[Grid[float]]  # a row for each script
    first_reasons: Link[Array[int]]  # by script: where its reasons begin among the player's
    trial: Link[Array[int]]  # by unit id: its script in the next playout
    advisers: Link[Array[Bot]]  # these watch the real game, and each unit obeys one of them
    shadows: Link[Array[Bot]]  # these watch it from the enemy's side, and nobody obeys them
    friends: Link[Array[Bot]]  # copies of the advisers, for playouts
    enemies: Link[Array[Bot]]  # and of the shadows

    def remembered(self) -> list[tuple[Handle, str]]:
        """The fields that last from one search to the next."""
        own = [(self, name) for name in ("search_frame", "enemy_script", "turn", "likeness")]
        return [*own, *(field for bot in (*self.advisers, *self.shadows) for field in remembered(bot))]
