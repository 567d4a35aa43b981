"""What `play` and a `Pilot` cost for each frame, in CPU time, with armies of Dragoons that cannot die."""

import threading
import time
from unittest.mock import patch

import microvolve as mv
from benchmarks.bwapi_server import Server, show_simulated_game
from benchmarks.fights import facing
from microvolve.games.fight import pair

SIZES = (6, 50, 200)  # units a side
FRAMES = 1000
_COPIED = ("id", "type", "x", "y", "hp", "shields", "cooldown", "angle", "velocity_x", "velocity_y", "order", "target")


def _pairing(player, units):
    table = facing("dragoon", units, "dragoon", units).to_dict()
    for side in ("ours", "theirs"):
        table[side]["units"][0]["type"] = "sturdy"
    table |= {"max_frames": FRAMES, "unit_types": {"sturdy": {"based_on": "dragoon", "hp": 100_000}}}
    return pair(table, player, "attack-closest")


def play_milliseconds(player="tactician", units=50):
    """The client's time to start a match, and for each later frame. Both include the exchange with the server."""
    pairing, clock, marks = _pairing(player, units), time.pthread_getcpuclockid(threading.get_ident()), []

    def script(server):
        for _ in show_simulated_game(server, pairing):
            marks.append(time.clock_gettime(clock))
            yield

    with Server(script) as server:
        mv.play(player, transport=server.transport)
    return 1000 * (marks[1] - marks[0]), 1000 * (marks[-1] - marks[1]) / (len(marks) - 2)


def pilot_milliseconds(player="tactician", units=50):
    """For each frame: `step`, with its states ready made, and the compiled part alone."""
    pairing, frames, step_records = _pairing(player, units), [], mv.Pilot.step_records

    def keep(pilot, frame, ours, theirs, *rest):
        frames.append((ours.copy(), theirs.copy()))
        return step_records(pilot, frame, ours, theirs, *rest)

    with (
        patch.object(mv.Pilot, "step_records", keep),
        Server(lambda each: show_simulated_game(each, pairing)) as server,
    ):
        mv.play(player, transport=server.transport)
    states = [[[mv.UnitState(*row) for row in side[list(_COPIED)].tolist()] for side in sides] for sides in frames]
    size, times = pairing.arena.scenario.file.map.size, []
    for step, inputs, rest in ((mv.Pilot.step, states, ()), (step_records, frames, (None, 2 * units))):
        pilot, started = mv.Pilot(player, size), time.thread_time()
        for frame, sides in enumerate(inputs):
            step(pilot, frame, *sides, *rest)
        times.append(1000 * (time.thread_time() - started) / len(frames))
    return times


def main():
    print("units a side, and ms for: the start of a match; a frame of play; Pilot.step; its compiled part")
    play_milliseconds(units=1)  # the first match also loads code
    for units in SIZES:
        print(units, *(f"{each:.3f}" for each in (*play_milliseconds(units=units), *pilot_milliseconds(units=units))))


if __name__ == "__main__":
    main()
