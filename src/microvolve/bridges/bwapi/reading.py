"""Reading a frame of BWAPI's shared memory into the records that a pilot takes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.bridges.bwapi import layout
from microvolve.bridges.live.records import HIDDEN, INVINCIBLE, LIFTED, UNDETECTED, UNKNOWN, Sighting, SpellSighting
from microvolve.engine.model.abilities import BURROWED, CARRIED, CHANGING_FORM, CLOAKED
from microvolve.engine.view.world import NOBODY
from microvolve.limits import MAX_OBSTACLES
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.ground.obstacles import obstacle_types
from microvolve.scenario.traits import Trait

_COPIED = {
    **{"type": "type", "order": "order", "target": "orderTarget", "spores": "acidSporeCount"},
    **{"x": "positionX", "y": "positionY", "hp": "hitPoints", "shields": "shields", "energy": "energy"},
    **{"angle": "angle", "velocity_x": "velocityX", "velocity_y": "velocityY", "matrix": "defenseMatrixPoints"},
    **{"order_x": "orderTargetPositionX", "order_y": "orderTargetPositionY"},
}
_TIMERS = {
    **{"stimTimer": Trait.STIM, "ensnareTimer": Trait.ENSNARE, "lockdownTimer": Trait.LOCKDOWN},
    **{"maelstromTimer": Trait.MAELSTROM, "stasisTimer": Trait.STASIS, "defenseMatrixTimer": Trait.MATRIX},
    **{"irradiateTimer": Trait.IRRADIATE, "plagueTimer": Trait.PLAGUE, "acidSporeCount": Trait.ACID_SPORES},
}
_FLAGS = {
    **{"isBlind": Trait.BLIND, "isParasited": Trait.PARASITE, "isHallucination": Trait.HALLUCINATION},
    **{"isUnderDarkSwarm": Trait.UNDER_SWARM, "isUnderDWeb": Trait.UNDER_WEB},
    **{"isCloaked": CLOAKED, "isBurrowed": BURROWED, "isLifted": LIFTED, "isInvincible": INVINCIBLE},
}
_FIELDS: Any = layout.UNIT_DATA.fields
_TIMER_WORDS = np.array([_FIELDS[name][1] for name in _TIMERS]) // np.dtype(np.int32).itemsize
_FLAG_BYTES = np.array([_FIELDS[name][1] for name in _FLAGS])
_TIMER_BITS, _FLAG_BITS = (np.array(list(map(int, bits.values()))) for bits in (_TIMERS, _FLAGS))
_MINE = catalogue().units["spider-mine"].bwapi_id
_BULLET_TECHS = {
    layout.EMP_MISSILE: catalogue().abilities["emp-shockwave"].tech,
    layout.PSIONIC_STORM: catalogue().abilities["psionic-storm"].tech,
}


def unit_records(data: Any, ids: NDArray[np.intp]) -> Any:
    """A copy of these units' records. Copying them as bytes is far quicker than by fields."""
    return data["units"].view(f"V{layout.UNIT_DATA.itemsize}")[ids].view(layout.UNIT_DATA)


def sightings_of(units: Any, ids: NDArray[np.intp], player: int, fog: bool, complete: bool) -> Any:
    """As this player may see them. With `complete` map information the records also cover what it cannot see."""
    seen = np.empty(len(ids), Sighting.dtype)
    for ours, theirs in _COPIED.items():
        seen[ours] = units[theirs]
    seen["id"], seen["tech"] = ids, NOBODY
    seen["cooldown"] = np.maximum(units["groundWeaponCooldown"], units["airWeaponCooldown"])
    seen["ammo"] = units["scarabCount"] + units["interceptorCount"] + units["spiderMineCount"]
    holder = np.where(units["type"] == _MINE, NOBODY, units["transport"])  # a mine's means nothing
    seen["carrier"] = np.where(holder == NOBODY, units["carrier"], holder)
    raw = units.view(np.uint8).reshape(len(units), layout.UNIT_DATA.itemsize)
    status = (raw.view(np.int32)[:, _TIMER_WORDS] > 0) @ _TIMER_BITS + (raw[:, _FLAG_BYTES] > 0) @ _FLAG_BITS
    undetected = (status & (CLOAKED | BURROWED) > 0) & ~units["isDetected"]
    hidden = ~units["isVisible"][:, player] & (fog | (undetected & units["isBurrowed"]))
    status += UNDETECTED * undetected + HIDDEN * hidden + CARRIED * (holder != NOBODY)
    seen["status"] = status + CHANGING_FORM * ~units["isCompleted"]
    if not complete:
        seen["energy"][units["player"] != player] = UNKNOWN
    return seen


class SpellReader:
    """It notes when each spell was first seen, which BWAPI does not tell."""

    def __init__(self, data: Any, player: int, size: tuple[int, int]) -> None:
        self._data, self._player, self._size = data, player, size
        self._first_frames: dict[tuple[int, int], int] = {}

    def read(self, frame: int, units: Any, ids: NDArray[np.intp], fog: bool) -> Any:
        """`units` are the records of those that stand for spells."""
        rows, first_frames = [], {}
        for key, tech, owner, x, y in self._spells(units, ids):
            first_frames[key] = self._first_frames.get(key, frame)
            on_map = 0 <= x < self._size[0] and 0 <= y < self._size[1]
            if on_map and (not fog or self._data["isVisible"][x // layout.TILE_PX, y // layout.TILE_PX]):
                age = -1 if key[0] == layout.EMP_MISSILE else frame - first_frames[key]
                rows.append((tech, owner != self._player, x, y, age))
        self._first_frames = first_frames
        return np.array(rows, SpellSighting.dtype)

    def _spells(self, units: Any, ids: NDArray[np.intp]) -> Iterator[tuple[tuple[int, int], int, int, int, int]]:
        for unit_id, unit in zip(ids.tolist(), units, strict=True):
            tech = catalogue().abilities[layout.SPELL_UNITS[unit["type"]]].tech
            yield (unit["type"], unit_id), tech, unit["player"], unit["positionX"], unit["positionY"]
        bullets = self._data["bullets"]
        kinds = bullets["type"]
        for row in np.flatnonzero(
            bullets["exists"] & ((kinds == layout.EMP_MISSILE) | (kinds == layout.PSIONIC_STORM))
        ):
            bullet = bullets[row]
            place = "targetPosition" if bullet["type"] == layout.EMP_MISSILE else "position"
            key = bullet["type"], bullet["id"]
            yield key, _BULLET_TECHS[bullet["type"]], bullet["player"], bullet[f"{place}X"], bullet[f"{place}Y"]


def obstacles_among(units: Any, size: tuple[int, int]) -> NDArray[np.int64]:
    """The boxes of the resources and buildings among neutral units."""
    names = {kind.bwapi_id: name for name, kind in catalogue().units.items() if kind.building} | layout.RESOURCES
    boxes = [
        (x, y, x, y) + np.array(obstacle_types()[names[kind]]) * (-1, -1, 1, 1)
        for kind, x, y in units[["type", "positionX", "positionY"]].tolist()
        if kind in names
    ]
    return np.array(boxes[:MAX_OBSTACLES], np.int64).reshape(-1, 4).clip(0, np.array(size * 2) - 1)


def text_of(field: bytes) -> str:
    return field.split(b"\0")[0].decode(errors="replace")
