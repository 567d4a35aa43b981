"""Copying a match's fields into a recording's columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, Record, compiled, plain
from microvolve.engine.combat.weapons import can_attack, weapon_against
from microvolve.engine.geometry import gap
from microvolve.engine.model.abilities import HALLUCINATION
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.private import mind_of, private_parts, turret_of
from microvolve.engine.view.squad import FIGHT, Member
from microvolve.engine.view.world import ATTACK, NOBODY, STOP, Unit, World
from microvolve.games.match import Match, bot_for

Whole = NDArray[np.int32]

TOO_NEAR, IN_RANGE, TOO_FAR = -1, 0, 1

_UNIT_FIELDS = (
    *("alive", "serial", "side", "type", "x", "y", "heading"),
    *("hp", "shields", "cooldown", "order", "shot_frame"),
    *("status", "seen", "detected", "energy", "ammo", "spores", "fine_matrix", "carrier", "ability"),
)
_MEMBER_FIELDS = ("reason", "subject", "command_frame")
_COMMAND_FIELDS = ("order", "target", "x", "y", "ability")


class Measures(Record):
    """What is worked out for a unit on each sample."""

    target: int  # its own, or else its turret's
    gap: int  # to its rule's subject
    aim: int  # the living unit that it was told to attack, or else its target
    aim_gap: int
    aim_range: int  # TOO_NEAR, IN_RANGE or TOO_FAR
    rule_ability: int  # of its last command, even one that left its order as it was
    rule_frame: int  # of that command
    counted: int  # whether it counts as one of its side's survivors


@compiled
def _is_living(units: Array[Unit], number: int) -> bool:
    """A user's controller may name any number as a subject."""
    return 0 <= number < len(units) and units[number].alive


@compiled
def _measure(world: World, units: Array[Unit], members: Array[Member], measures: Array[Measures]) -> None:
    for number in range(len(units)):
        unit, member, measure = units[number], members[number], measures[number]
        measure.target = turret_of(unit).target if mind_of(unit).turreted and unit.target == NOBODY else unit.target
        measure.gap = measure.aim_gap = measure.aim_range = measure.counted = 0
        measure.aim = NOBODY
        measure.rule_frame = max(member.instant_frame, member.command_frame)
        measure.rule_ability = (
            member.instant.ability if member.instant_frame >= max(member.command_frame, 0) else member.command.ability
        )
        if not unit.alive:
            continue
        measure.counted = world.types[unit.type].counted and not unit.status & HALLUCINATION
        if _is_living(units, member.subject):
            measure.gap = gap(unit, units[member.subject])
        commanded = member.command.order == ATTACK and _is_living(units, member.command.target)
        measure.aim = member.command.target if commanded else measure.target
        if measure.aim != NOBODY and (unit.order > STOP or not can_attack(world, unit, units[measure.aim])):
            measure.aim = NOBODY
        if measure.aim != NOBODY:
            weapon, between = weapon_against(world, unit, units[measure.aim]), gap(unit, units[measure.aim])
            measure.aim_gap = between
            measure.aim_range = (
                TOO_NEAR if between < weapon.min_range else TOO_FAR if between > weapon.range else IN_RANGE
            )


class Sampler:
    """Copies from live views of the match's fields."""

    def __init__(self, match: Match, units: NDArray[Any], samples: int) -> None:
        game, self._units = match.game, units
        self._match, self._bullets, private = match, plain(game.bullets), private_parts(units)
        self._state = {name: units[name] for name in _UNIT_FIELDS} | {"turret_heading": private["turret"]["heading"]}
        self._state["killer"] = private["mind"]["killer"]
        powers = plain(game.powers)[: len(units)]
        self._state["patient"] = powers["patient"] if game.model.has_abilities else np.full(len(units), NOBODY)
        self._seen = units.copy()
        self._squads = [plain(bot_for.python(match, side).squad.members)[: len(units)] for side in range(2)]
        self._members, self._measures = self._squads[0].copy(), np.zeros(len(units), Measures.dtype)
        self._decisions = (
            {name: self._members[name] for name in _MEMBER_FIELDS}
            | {f"command_{name}": self._members["command"][name] for name in _COMMAND_FIELDS}
            | {name: self._measures[name] for name in self._measures.dtype.names or ()}
        )
        self._columns = {name: np.empty((samples, len(units)), np.int32) for name in self._state | self._decisions}
        self._flights = [np.empty((0, 6), np.int32)]

    def note_state(self, sample: int) -> None:
        _words(self._seen)[:] = _words(self._units)
        for name, view in self._state.items():
            self._columns[name][sample] = view
        bullets = self._bullets[: self._match.game.state.bullet_count]
        if (flying := bullets["flying"]).any():
            fields = [np.full(len(bullets), sample), self._player_of(bullets["side"])]
            fields += [bullets["fine_x"] // FINE, bullets["fine_y"] // FINE, bullets["course"], bullets["weapon_type"]]
            self._flights.append(np.stack(fields, axis=1, dtype=np.int32)[flying])

    def note_decisions(self, sample: int) -> None:
        """Call this after the step that follows `note_state`."""
        first, second = map(_words, self._squads)
        _words(self._members)[:] = np.where(self._seen["side"][:, None] == 1, second, first)
        _measure.program(self._match.game.world, self._seen, self._members, self._measures)
        for name, view in self._decisions.items():
            self._columns[name][sample] = view

    @property
    def commands(self) -> NDArray[Any]:
        """The last that each unit was given."""
        return self._members["command"]

    def columns(self) -> dict[str, Whole]:
        columns = dict(self._columns)
        columns["player"] = self._player_of(columns.pop("side"))
        return columns

    def bullets(self) -> Whole:
        return np.concatenate(self._flights)

    def goals(self) -> Whole:
        members = self._members
        goals = np.stack([self._units["id"], members["goal_x"], members["goal_y"]], axis=1, dtype=np.int32)
        return goals[members["task"] != FIGHT]  # type: ignore[no-any-return]

    def _player_of(self, sides: NDArray[Any]) -> Whole:
        return np.maximum(sides, 0) ^ int(self._match.swapped)  # type: ignore[no-any-return]


def _words(records: NDArray[Any]) -> NDArray[np.int64]:
    """NumPy copies records a field at a time, and these ten times faster."""
    return records.view(np.int64).reshape(len(records), -1)
