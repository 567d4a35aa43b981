"""How one game ended, as plain Python values. A user's fitness function is given one of these."""

from typing import NamedTuple


class SideOutcome(NamedTuple):
    """Of the units that a player began the game with."""

    units: int
    survivors: int
    full_health: int  # hit points and shields at the start
    health: int
    worth: int  # the game's destroy scores of all of the units
    worth_lost: int
    shots: int
    damage_taken: float
    arrival_frame: int  # 0 if it had no goal, or did not reach it
    progress: float  # towards its objective, from 0 to 1
    targets_killed: int
    protected_lost: int
    frames_held: int
    lost_by_type: dict[str, int]

    @property
    def lost(self) -> int:
        return self.units - self.survivors


class GameOutcome(NamedTuple):
    result: str  # "win", "loss", "draw" or "timeout", for our player
    frames: int
    time_left: float  # as a share of the time limit
    ours: SideOutcome
    theirs: SideOutcome

    @property
    def won(self) -> bool:
        return self.result == "win"


SIDE_FIGURES = SideOutcome._fields[:-1]  # those that are single numbers
