"""Fights for timing, and the stopwatch."""

import math
import time

import microvolve as mv
from microvolve.games.fight import pair

APART_PX = 600  # as in the recordings


def facing(ours, our_count, theirs, their_count):
    """Two blocks, about twice as wide as they are deep, in the middle of a map with room to spare."""
    depth = math.ceil(math.sqrt(max(our_count, their_count) / 2))
    side = 2048 if depth < 8 else 4096
    reach = (APART_PX + 48 * (depth - 1)) // 2

    def army(kind, count, x):
        return {
            "units": [
                {"type": kind, "count": count, "columns": math.ceil(math.sqrt(count / 2)), "at": [x, side // 2 - 24]}
            ]
        }

    return mv.Scenario(
        {
            "name": f"{our_count} {ours} v {their_count} {theirs}",
            "map": {"size": [side, side]},
            "ours": army(ours, our_count, side // 2 - reach),
            "theirs": army(theirs, their_count, side // 2 + reach),
        }
    )


def against_smax():
    return {
        "5 v 6": facing("marine", 5, "marine", 6),
        "5 v 25": facing("vulture", 5, "zealot", 25),
        "27 v 30": facing("marine", 27, "marine", 30),
    }


def frames_a_second(scenario, ours="attack-closest", theirs="attack-closest", seconds=1.0):
    """On one thread, per CPU-second, with each game's set-up included and compilation left out."""
    pairing = pair(scenario, ours, theirs)
    pairing.batch(0, [0]).play()
    frames, games, started = 0, 1, time.process_time()
    while time.process_time() - started < seconds:
        frames += pairing.batch(1, range(games, games + games // 4 + 1)).play()["frames"].sum()
        games += games // 4 + 1
    return frames / (time.process_time() - started)
