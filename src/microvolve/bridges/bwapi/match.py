"""One match of the real game: reading its units for a pilot, and sending the orders."""

from collections import deque
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import Connection, ServerError
from microvolve.bridges.bwapi.reading import SpellReader, obstacles_among, sightings_of, text_of, unit_records
from microvolve.bridges.bwapi.scoring import Score
from microvolve.bridges.live.bwapi_orders import CommandType
from microvolve.bridges.pilot import Pilot
from microvolve.compiler import plain
from microvolve.controllers.policy import Policy
from microvolve.engine.model.roster import FIRST_TECH_CODE, set_level, type_codes
from microvolve.engine.view.map_view import WALK_CELL_PX
from microvolve.engine.view.world import NOBODY
from microvolve.errors import InputError
from microvolve.limits import MAX_SIDE_UNITS
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.loading import Scenario

_COMMAND_FIELDS = ["bwapi_type", "unit", "target", "x", "y", "bwapi_extra"]


@dataclass(frozen=True)
class Setup:
    """What every match of a series has in common."""

    policy: Policy
    scenario: Scenario | None
    fog: bool
    seed: int


class LiveMatch:
    """Make it on the exchange that brings MatchStart, from that exchange's events."""

    def __init__(self, connection: Connection, setup: Setup, number: int, events: list[list[int]]) -> None:
        self._connection, self._data, self._fog = connection, connection.data, setup.fog
        data = self._data
        self._size = int(data["mapWidth"]) * layout.TILE_PX, int(data["mapHeight"]) * layout.TILE_PX
        self._us, them = int(data["self"]), int(data["enemy"])
        if not 0 <= self._us < layout.UNIT_DATA["isVisible"].shape[0]:
            raise ServerError("the game has no player for the client to control; it may be showing a replay")
        self.map_name = PureWindowsPath(text_of(data["mapFileName"])).stem or "the real game"
        self.opponent = text_of(data["players"][them]["name"]) if 0 <= them < layout.MAX_PLAYERS else ""
        self.frame, self._levels = -1, b""
        # By player: 0 for us, 1 for an enemy. BWAPI lists the enemies only when the match starts.
        self._sides = np.where(data["players"]["isEnemy"][self._us], 1, NOBODY)
        self._sides[self._us] = 0
        # Only events say which records are valid: those of hidden units may be left over from the last match.
        self._readable = np.zeros(layout.MAX_UNIT_IDS, bool)
        self._note_sightings(events)
        self.pilot = self._new_pilot(setup, number)
        self.score, self._spells = Score(self.pilot), SpellReader(data, self._us, self._size)
        self._codes = _codes_by_side(setup.scenario)
        self._modelled = plain(self.pilot.roster.numbers)[0, : layout.UNIT_TYPES] != NOBODY
        self._buildings = _type_mask(kind.bwapi_id for kind in catalogue().units.values() if kind.building)
        self._spell_units = _type_mask(layout.SPELL_UNITS)
        self._most_commands, frames = connection.transport.command_room(int(self.pilot.world.latency))
        self._lately_sent: deque[int] = deque(maxlen=frames - 1)
        self.left_alone: set[int] = set()  # the types of either side's units that are not modelled

    @property
    def verdict(self) -> int | None:
        return self.score.verdict(self._is_complete)

    def note(self, events: list[list[int]]) -> None:
        self._note_sightings(events)
        for event, unit, _ in events:
            if event == layout.UNIT_DESTROY and 0 <= unit < layout.MAX_UNIT_IDS:
                self.score.note_loss(unit)

    def play_frame(self) -> None:
        frame = int(self._data["frameCount"])
        if frame <= self.frame:  # the game is paused
            return
        self.frame, complete = frame, self._is_complete
        self.pilot.world.foggy = fog = self._fog or (frame > 0 and not complete)  # the flag takes a frame to act
        ids = np.flatnonzero(self._readable)
        units = unit_records(self._data, ids)
        types = units["type"].clip(0, layout.UNIT_TYPES - 1)
        sides = self._sides_of(units, ids, types)
        self._read_upgrades()
        sightings, armies = sightings_of(units, ids, self._us, fog, complete), []
        for side in range(2):
            rows = np.flatnonzero(sides == side)[:MAX_SIDE_UNITS]
            army = sightings.view(f"V{sightings.itemsize}")[rows].view(sightings.dtype)
            army["type"] = self._codes[side, types[rows]]
            self.score.note_units(side, army)
            armies.append(army)
        spell_ids = ids[self._spell_units[types]]
        spells = self._spells.read(frame, unit_records(self._data, spell_ids), spell_ids, fog)
        self._send(frame, armies, spells)

    @property
    def _is_complete(self) -> bool:
        return bool(self._data["flags"][layout.COMPLETE_MAP_INFORMATION])

    def _note_sightings(self, events: list[list[int]]) -> None:
        for event, unit, _ in events:
            if event in (layout.UNIT_DISCOVER, layout.UNIT_EVADE) and 0 <= unit < layout.MAX_UNIT_IDS:
                self._readable[unit] = event == layout.UNIT_DISCOVER

    def _new_pilot(self, setup: Setup, number: int) -> Pilot:
        data, (width, height) = self._data, self._size
        units = unit_records(data, np.flatnonzero(self._readable))
        neutral = data["players"]["isNeutral"].take(units["player"], mode="clip") & self._is_on_map(units)
        try:
            return Pilot(
                setup.policy,
                self._size,
                walkable=data["isWalkable"][: width // WALK_CELL_PX, : height // WALK_CELL_PX],
                heights=data["getGroundHeight"][: data["mapWidth"], : data["mapHeight"]] // 2,  # odd ones mark doodads
                obstacles=obstacles_among(units[neutral], self._size),
                scenario=setup.scenario,
                fog=setup.fog,
                latency=int(data["latencyFrames"]),
                seed=setup.seed,
                game=number,
            )
        except InputError as error:
            raise ServerError(f"the game's settings make no sense: {error}") from None

    def _is_on_map(self, units: Any) -> NDArray[np.bool_]:
        x, y = units["positionX"], units["positionY"]
        return np.asarray((x >= 0) & (x < self._size[0]) & (y >= 0) & (y < self._size[1]))

    def _sides_of(self, units: Any, ids: NDArray[np.intp], types: NDArray[np.int32]) -> NDArray[np.int64]:
        """NOBODY for a unit that takes no part. A player whose unit attacks one of ours is an enemy from then on."""
        owners = units["player"]
        sides = np.where((owners >= 0) & (owners < layout.MAX_PLAYERS), self._sides.take(owners, mode="clip"), NOBODY)
        if (others := sides == NOBODY).any():
            attacking = others & (units["order"] == layout.ATTACK_UNIT) & np.isin(units["orderTarget"], ids[sides == 0])
            self._sides[np.intersect1d(owners[attacking], range(layout.MAX_PLAYERS))] = 1
        modelled = self._modelled[types]
        self.left_alone.update(types[~others & ~modelled].tolist())
        for unit_id in ids[others | ~modelled].tolist():
            self.score.note_loss(unit_id)
        in_play = modelled & (units["isCompleted"] | self._buildings[types])
        return np.where(in_play & self._is_on_map(units), sides, NOBODY)

    def _read_upgrades(self) -> None:
        """With several enemies, each upgrade is taken at the highest level that any has."""
        players, roster = self._data["players"], self.pilot.roster
        upgrades, techs = players["upgradeLevel"], players["hasResearched"]
        if (present := upgrades.tobytes() + techs.tobytes() + self._sides.tobytes()) == self._levels:
            return
        self._levels = present
        for side in range(2):
            for first_code, levels in ((0, upgrades), (FIRST_TECH_CODE, techs)):
                for code, level in enumerate(levels[self._sides == side].max(axis=0, initial=0).tolist(), first_code):
                    set_level(roster, side, code, min(int(level), roster.highest[code]))

    def _send(self, frame: int, armies: list[Any], spells: Any) -> None:
        try:
            room = self._most_commands - sum(self._lately_sent)
            directives = self.pilot.step_records(frame, armies[0], armies[1], spells, room)
        except InputError as error:
            if str(error).startswith(("ours:", "theirs:")):
                raise ServerError(f"the game's units make no sense: {error}") from None
            raise
        self._lately_sent.append(len(directives))
        if len(directives):
            rows = directives[_COMMAND_FIELDS].tolist()
            self._connection.command_units([row for row in rows if row[0] != CommandType.NONE])


def _type_mask(types: Any) -> NDArray[np.bool_]:
    return np.isin(np.arange(layout.UNIT_TYPES), list(types))


def _codes_by_side(scenario: Scenario | None) -> NDArray[np.int64]:
    """By side and BWAPI's type. The game knows an own type as the stock unit that it is based on."""
    codes = np.tile(np.arange(layout.UNIT_TYPES), (2, 1))
    for side, army in enumerate(scenario.armies if scenario else ()):
        by_name = type_codes(scenario.own_types if scenario else {})
        for soldier in army:
            codes[side, soldier.kind.bwapi_id] = by_name[soldier.kind.name]
    return codes
