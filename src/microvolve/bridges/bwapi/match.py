"""One match of the real game: reading its units for a pilot, sending the orders, and keeping the score."""

from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import Connection, ServerError
from microvolve.bridges.pilot import Order, Pilot, UnitState
from microvolve.bridges.slots import name_of, plain_kind
from microvolve.controllers.policy import Policy
from microvolve.engine.frame import DRAWN
from microvolve.engine.view.map_view import WALK_CELL_PX
from microvolve.errors import InputError
from microvolve.games.loop import LOST, WON, Outcome
from microvolve.limits import MAX_LATENCY, MAX_SIDE_UNITS
from microvolve.scenario.catalogue import catalogue

MAX_COMMANDS_A_FRAME = 400  # OpenBW silently drops the tail of a larger burst

_STATE_FIELDS = ["type", "positionX", "positionY", "hitPoints", "shields", "groundWeaponCooldown", "angle"]
_STATE_FIELDS += ["velocityX", "velocityY", "order", "orderTarget"]


class LiveMatch:
    """Make it on the exchange that brings MatchStart."""

    def __init__(self, connection: Connection, policy: Policy, seed: int, number: int) -> None:
        self._connection, self._data = connection, connection.data
        data = self._data
        self._size = int(data["mapWidth"]) * layout.TILE_PX, int(data["mapHeight"]) * layout.TILE_PX
        self._us, self._them = int(data["self"]), int(data["enemy"])
        if not 0 <= self._us < layout.MAX_PLAYERS:
            raise ServerError("the game has no player for the client to control; it may be showing a replay")
        walkable = data["isWalkable"][: self._size[0] // WALK_CELL_PX, : self._size[1] // WALK_CELL_PX]
        heights = data["getGroundHeight"][: data["mapWidth"], : data["mapHeight"]] // 2  # odd values mark doodads
        latency = min(int(data["latencyFrames"]), MAX_LATENCY)
        try:
            self.pilot = Pilot(
                policy, self._size, walkable=walkable, heights=heights, latency=latency, seed=seed, game=number
            )
        except InputError as error:
            raise ServerError(f"the game's settings make no sense: {error}") from None
        self.map_name = PureWindowsPath(_text(data["mapFileName"])).stem or "the real game"
        self.opponent = _text(data["players"][self._them]["name"]) if self._has_enemy else ""
        self.frame = -1
        # Only events say which records are valid: those of hidden units may be left over from the last match.
        self._readable = np.zeros(layout.MAX_UNIT_IDS, bool)
        self._living: tuple[set[int], ...] = (set(), set())  # by side, of any type, in view or not
        self._met = [False, False]
        self._first: tuple[dict[Any, UnitState], ...] = ({}, {})  # each unit as it was first seen, and last
        self._last: tuple[dict[Any, UnitState], ...] = ({}, {})
        self._levels = b""
        self._unsent: dict[Any, Order] = {}

    @property
    def verdict(self) -> int | None:
        """The result, if a side has lost every unit. The enemy's losses count only with complete map information."""
        lost, won = (met and not living for met, living in zip(self._met, self._living, strict=True))
        won = won and self._data["flags"][layout.COMPLETE_MAP_INFORMATION]
        return DRAWN if won and lost else WON if won else LOST if lost else None

    def note(self, event: int, unit: int) -> None:
        if event in (layout.UNIT_DISCOVER, layout.UNIT_EVADE) and 0 <= unit < layout.MAX_UNIT_IDS:
            self._readable[unit] = event == layout.UNIT_DISCOVER
        elif event == layout.UNIT_DESTROY:
            for living in self._living:
                living.discard(unit)

    def play_frame(self) -> None:
        frame = int(self._data["frameCount"])
        if frame <= self.frame:  # the game is paused
            return
        self.frame = frame
        self._read_upgrades()
        for order in self.pilot.step(frame, *self._read_units()):
            self._unsent[order.unit] = order
        due = [self._unsent.pop(unit) for unit in list(islice(self._unsent, MAX_COMMANDS_A_FRAME))]
        self._connection.command_units([_command(order) for order in due])

    def outcome(self, result: int) -> Outcome:
        """The figures cover the units that were seen and are modelled. One that is hidden is taken to be as it was."""
        outcome = Outcome.new()
        outcome.result, outcome.frames = result, max(self.frame, 0)
        for side, totals in enumerate((outcome.ours, outcome.theirs)):
            totals.shots, totals.damage_taken = self.pilot.tally(side)
            for unit, last in self._last[side].items():
                if kind := plain_kind(name_of(last.type)):
                    first, alive, health = self._first[side][unit], unit in self._living[side], last.hp + last.shields
                    totals.units += 1
                    totals.survivors += alive
                    totals.full_health += int(first.hp + first.shields)
                    totals.health += int(health) * alive
                    totals.damage_taken += health * (not alive)
                    totals.worth += kind.destroy_score
                    totals.worth_lost += kind.destroy_score * (not alive)
        return outcome

    @property
    def _has_enemy(self) -> bool:
        return 0 <= self._them < layout.MAX_PLAYERS

    def _read_upgrades(self) -> None:
        """With several enemies, each upgrade is taken at the highest level that any has."""
        players = self._data["players"]
        levels = players["upgradeLevel"]
        if levels.tobytes() != self._levels:
            self._levels = levels.tobytes()
            sides = levels[self._us], levels[players["isEnemy"][self._us]].max(axis=0, initial=0)
            self.pilot.set_upgrades(*map(_upgrade_names, sides))

    def _read_units(self) -> list[list[UnitState]]:
        ids = np.flatnonzero(self._readable)
        units = self._data["units"].view(f"V{layout.UNIT_DATA.itemsize}")[ids].view(layout.UNIT_DATA)  # a fast copy
        units["groundWeaponCooldown"] = np.maximum(units["groundWeaponCooldown"], units["airWeaponCooldown"])
        owners, x, y = units["player"], units["positionX"], units["positionY"]
        # A unit that only complete map information reveals is not detected either, and yet can be approached.
        unseen = (units["isCloaked"] | units["isBurrowed"]) & ~units["isDetected"]
        in_play = units["isCompleted"] & ~unseen & (units["transport"] < 0) & (units["hitPoints"] > 0)
        in_play &= (x >= 0) & (x < self._size[0]) & (y >= 0) & (y < self._size[1])
        owned = (owners >= 0) & (owners < layout.MAX_PLAYERS)
        for marker in layout.MARKERS:
            owned &= units["type"] != marker
        hostile = self._data["players"]["isEnemy"][self._us].take(owners, mode="clip")
        sides = []
        for side, belongs in enumerate((owned & (owners == self._us), owned & hostile)):
            self._living[side].difference_update(ids[~belongs].tolist())  # those that have changed hands
            self._living[side].update(ids[belongs].tolist())
            self._met[side] |= bool(self._living[side])
            chosen = np.flatnonzero(belongs & in_play)[:MAX_SIDE_UNITS]
            numbers = ids[chosen].tolist()
            states = list(map(UnitState, numbers, *(units[field][chosen].tolist() for field in _STATE_FIELDS)))
            self._last[side].update(zip(numbers, states, strict=True))
            if len(self._first[side]) < len(self._last[side]):
                self._first[side].update(self._last[side] | self._first[side])
            sides.append(states)
        return sides


def _upgrade_names(levels: Any) -> list[str]:
    upgrades = catalogue().upgrades.items()
    return [f"{name}-{min(levels[each.bwapi_id], each.levels)}" for name, each in upgrades if levels[each.bwapi_id] > 0]


def _command(order: Order) -> tuple[Any, ...]:
    target = -1 if order.target is None else order.target
    return layout.UNIT_COMMANDS[order.kind], order.unit, target, *(order.position or (0, 0)), 0


def _text(field: bytes) -> str:
    return field.split(b"\0")[0].decode(errors="replace")
