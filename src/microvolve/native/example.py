"""Writing example.c, which holds a short scene and what the package itself made of it."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from microvolve.bridges.live.states import Packer, UnitState
from microvolve.bridges.pilot import Pilot
from microvolve.bridges.prediction.predictor import USUAL_PLAYERS, Predictor
from microvolve.controllers.policy import Policy
from microvolve.limits import MAX_FILE_BYTES
from microvolve.native.header import render, type_constants
from microvolve.scenario.catalogue import find_unit
from microvolve.scenario.loading import Scenario

FRAMES, GAMES, LEAST_MAP_PX, LATENCY = 48, 8, 2048, 2
GAME = 1  # only game 0 warns of a latency that the player was not evolved for
MOST_EACH = 4
USUAL_ARMIES = ("marine", "marine", "vulture", "marine"), ("zealot", "zergling", "zergling")
COLUMNS_X, FIRST_Y, SPACING_PX, PACE_PX = (800, 1100), 900, 72, 4


def example(policy: Policy, scenario: Scenario | None, their_player: str | None) -> str:
    """`their_player` is the constant for the enemy in a prediction, or None if the library makes none."""
    own = scenario.own_types if scenario else {}
    width, height = (scenario.ground.width, scenario.ground.height) if scenario else (0, 0)
    size = max(width, LEAST_MAP_PX), max(height, LEAST_MAP_PX)
    ours, theirs, forecast = _army(scenario, 0), _army(scenario, 1), None
    if their_player:
        predictor = Predictor(size, scenario=scenario)
        forecast = predictor.predict(ours, theirs, players=(policy, USUAL_PLAYERS[1]), games=GAMES, latency=LATENCY)
    text = render(
        "example.c.j2",
        size=size,
        armies={"ours": ours, "theirs": theirs},
        types=type_constants(own),
        orders=list(_orders(policy, scenario, size, ours, theirs)),
        forecast=forecast,
        their_player=their_player,
        settings={"FRAMES": FRAMES, "GAMES": GAMES, "LATENCY": LATENCY, "GAME": GAME, "PACE": PACE_PX},
    )
    return text + _seal(text)


def is_untouched(path: Path) -> bool:
    """Whether a file is an example that nobody has edited. Its line endings may have changed."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        *lines, last = file.read(MAX_FILE_BYTES).splitlines(keepends=True) or [""]
    return last == _seal("".join(lines))


def _seal(text: str) -> str:
    return f"/* Checksum {zlib.crc32(text.encode()):08x}. Once this file is edited, export will not replace it. */\n"


def _army(scenario: Scenario | None, side: int) -> list[UnitState]:
    """A few of the scenario's units, with its different types first."""
    names = [soldier.kind.name for soldier in scenario.armies[side]] if scenario else USUAL_ARMIES[side]
    chosen = [*dict.fromkeys(names), *names][: min(MOST_EACH, len(names))]
    kinds = [find_unit(name, scenario.own_types if scenario else {}) for name in chosen]
    return [
        UnitState(side * MOST_EACH + row, kind.name, COLUMNS_X[side], FIRST_Y + row * SPACING_PX, kind.hp, kind.shields)
        for row, kind in enumerate(kinds)
    ]


def _orders(
    policy: Policy, scenario: Scenario | None, size: tuple[int, int], ours: list[UnitState], theirs: list[UnitState]
) -> Iterator[tuple[int, Any]]:
    """The enemies walk west while ours stand still, just as they do in C."""
    pilot = Pilot(policy, size, scenario=scenario, fog=False, latency=LATENCY, game=GAME)
    packer = Packer(pilot.roster)
    friends, enemies = packer.units(0, ours), packer.units(1, theirs)
    friends["id"], enemies["id"] = ([unit.id for unit in army] for army in (ours, theirs))
    for frame in range(FRAMES):
        orders = pilot.step_records(frame, friends, enemies, None, 2 * len(ours))
        yield from ((frame, order) for order in orders.tolist())
        enemies["x"] -= PACE_PX
