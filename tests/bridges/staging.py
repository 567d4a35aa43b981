"""Matches in which a test moves the units, on the stand-in for a BWAPI server."""

import microvolve as mv
from benchmarks.bwapi_server import Server
from microvolve.bridges.bwapi import layout


def nothing(data):
    pass


def staged(units, *scenes, before=nothing, beside=None):
    """A match with these (player, type, x, y) that stand still. Each scene returns a frame's events.

    `before` changes the game's memory before the match starts.
    """

    def script(server):
        data, records = server.data, server.data["units"][: len(units)]
        data["mapWidth"] = data["mapHeight"] = 64
        data["isWalkable"], data["enemy"], data["latencyFrames"], data["flags"][0] = True, 1, 2, True
        data["players"]["isEnemy"][0, 1] = True
        records["player"], records["type"], records["positionX"], records["positionY"] = zip(*units, strict=True)
        records["hitPoints"], records["transport"], records["order"], records["orderTarget"] = 40, -1, 3, -1
        records["isCompleted"], records["isDetected"], records["isVisible"], records["carrier"] = True, True, True, -1
        before(data)
        opening = [(layout.MATCH_START, 0), *((layout.UNIT_DISCOVER, unit) for unit in range(len(units)))]
        for frame, scene in enumerate([lambda data: opening, *scenes]):
            data["frameCount"] = frame
            server.announce(*scene(data) or [], (layout.MATCH_FRAME, 0))
            yield
        server.announce((layout.MATCH_END, 0))
        yield

    return Server(script, beside=beside)


def sent(server):
    return [row for _, rows in server.replies for row in rows]


def killing(*units):
    return lambda data: [(kind, unit) for unit in units for kind in (layout.UNIT_EVADE, layout.UNIT_DESTROY)]


def watch(monkeypatch, look):
    """Call `look(pilot)` after each of a pilot's frames."""
    step = mv.Pilot.step_records

    def watched(pilot, *arguments):
        orders = step(pilot, *arguments)
        look(pilot)
        return orders

    monkeypatch.setattr(mv.Pilot, "step_records", watched)
