"""The look-ahead player's settings, and its memory: a game to play ahead in, and bots to play it."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Handle, Link, Record
from microvolve.controllers.bot import Bot, remembered
from microvolve.controllers.definition import Parameter
from microvolve.engine.state.game import Game

DEFAULT_SCRIPT = 0  # the first of the portfolio


class Settings(Record):
    budget: Annotated[float, Parameter(0, 20_000, 1500, "frames", "Simulated frames for each search", 100, True)]
    horizon: Annotated[float, Parameter(24, 480, 120, "frames", "Length of each playout", 8, True)]
    period: Annotated[float, Parameter(8, 240, 24, "frames", "Time between searches", 8, True)]
    margin: Annotated[
        float, Parameter(0, 0.2, 0.02, "of both armies' worth", "What a change of script must gain", 0.005, True)
    ]


class Notes(Record):
    script: int  # its place in the portfolio


class Plan(Handle):
    """Each array of bots has one for each script of the portfolio."""

    search_frame: int  # of the next search
    enemy_script: int  # the one that the enemy is expected to play
    enemy_turn: int  # the script that is next to be tried for the enemy
    turn: int  # of the next change to be tried: the unit's id times the number of scripts, plus the script
    frames_left: int  # of this search's budget
    seed: int  # of this search's playouts, so that they differ by their scripts alone
    game: Game
    values: Link[Grid[float]]  # a row for each script
    first_reasons: Link[Array[int]]  # by script: where its reasons begin among the player's
    trial: Link[Array[int]]  # by unit id: its script in the next playout
    advisers: Link[Array[Bot]]  # these watch the real game, and each unit obeys one of them
    friends: Link[Array[Bot]]  # copies of those, for playouts
    enemies: Link[Array[Bot]]

    def remembered(self) -> list[tuple[Handle, str]]:
        """The fields that last from one search to the next."""
        own = [(self, name) for name in ("search_frame", "enemy_script", "enemy_turn", "turn")]
        return [*own, *(field for bot in self.advisers for field in remembered(bot))]
