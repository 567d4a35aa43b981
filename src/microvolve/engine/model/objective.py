"""A side's objective and how it stands, as compiled code reads them. `engine/objectives.py` keeps the score."""

from microvolve.compiler import Record

# How an objective stands. It fails when too many protected units are lost, and stays open if time runs out.
NO_OBJECTIVE, OPEN, MET, FAILED = range(4)
EVERY_TARGET = -1  # for `kills_needed`, until the game begins and they can be counted


class Circle(Record):
    x: int
    y: int
    radius: int


class Objective(Record):
    """A part that the objective does not have is all zeros. Both sides can read it, like a mission's scoreboard."""

    standing: int
    progress: float  # from 0 to 1
    # To kill units of the enemy's types that are `wanted`.
    kills_needed: int
    kills: int
    targets: int  # how many there were at the start, with their health and their centre
    targets_health: int
    targets_x: int
    targets_y: int
    # To keep units of its own types that are `protected`.
    protects: bool
    losses_allowed: int
    losses: int
    guarded: int  # how many there were at the start
    # To have units in an area while the enemy has none there.
    hold: Circle
    frames_needed: int
    frames_held: int
    # To be in the fight on this frame.
    survive_until: int
    # To bring every unit but buildings to an area, once the rest is done.
    exit: Circle
    leaving: bool  # the rest is done
