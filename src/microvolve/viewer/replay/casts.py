"""Each use of a spell in a game."""

from typing import Any, NamedTuple

import numpy as np

from microvolve.compiler import plain
from microvolve.engine.model.abilities import Action, Zone
from microvolve.engine.view.world import NOBODY
from microvolve.games.match import Match

NAMED_FRAMES = 36  # for which a spell that has landed is shown with its name


class Cast(NamedTuple):
    ability: int  # index in `Model.abilities`
    player: int
    caster: int
    target: int  # NOBODY for a point
    frame: int  # on which it was paid for
    land_frame: int
    from_x: int
    from_y: int
    x: int
    y: int


class CastWatcher:
    """Most spells stay in the world's list for a while. One that lands as it is paid for shows only by its cost."""

    def __init__(self, match: Match) -> None:
        self._match, self._world = match, match.game.world
        self._spells, self._units = plain(self._world.spells), plain(self._world.units)[: self._world.unit_count]
        self._energies = self._units["energy"].copy()
        self._under_way: dict[tuple[int, ...], Cast] = {}
        self._over: list[Cast] = []

    def casts(self) -> list[Cast]:
        return sorted([*self._over, *self._under_way.values()], key=lambda cast: cast.frame)

    def note_state(self, commands: Any) -> None:
        """`commands` has the last that each unit was given."""
        frame, earlier, self._under_way = int(self._world.frame), self._under_way, {}
        for spell in self._spells[: self._world.spell_count]:
            ability, caster, target = (int(spell[name]) for name in ("ability", "caster", "target"))
            start, place = (int(spell["from_x"]), int(spell["from_y"])), (int(spell["x"]), int(spell["y"]))
            land_frame = int(spell["land_frame"]) if spell["released"] else NOBODY
            key = ability, caster, land_frame  # a caster has at most one that is not yet released
            known = earlier.pop(key, None) or earlier.pop((ability, caster, NOBODY), None)
            paid = known.frame if known else frame
            player = self._player_of(spell["side"])
            self._under_way[key] = Cast(ability, player, caster, target, paid, land_frame, *start, *place)
        self._over += [
            cast._replace(land_frame=frame) if cast.land_frame == NOBODY else cast for cast in earlier.values()
        ]
        spent = self._energies - self._units["energy"]
        for caster in np.flatnonzero(spent > 1).tolist():
            self._note_instant(caster, int(spent[caster]), commands[caster])
        self._energies[:] = self._units["energy"]

    def _note_instant(self, caster: int, spent: int, command: Any) -> None:
        world, unit, target = self._world, self._units[caster], int(command["target"])
        kind, frame = world.types[unit["type"]], int(world.frame)
        for number in range(kind.first_ability, kind.first_ability + kind.ability_count):
            ability = world.abilities[number]
            listed = ability.zone != Zone.NONE or ability.windup + ability.delay + ability.fine_missile_acceleration > 0
            paid = ability.tech == command["ability"] and abs(spent - ability.energy) <= 1
            if ability.action == Action.CAST and paid and not listed:
                aim = command if target == NOBODY else self._units[target]
                places = (int(each[axis]) for each in (unit, aim) for axis in "xy")
                self._over.append(Cast(number, self._player_of(unit["side"]), caster, target, frame, frame, *places))

    def _player_of(self, side: int) -> int:
        return int(side) ^ int(self._match.swapped)
