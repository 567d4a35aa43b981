"""`write_map`: a scenario's units and upgrades as a Use Map Settings map, for `play` to play."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

import chklib

from microvolve.bridges.scx import players, settings
from microvolve.bridges.scx.archive import archive_of
from microvolve.bridges.scx.placing import centre_of, placed_units
from microvolve.bridges.scx.terrain import Land, flat_land, land_of
from microvolve.bridges.setting import whole_pair
from microvolve.errors import InputError
from microvolve.files import as_text, blame, write_atomically
from microvolve.limits import MAX_MAP_PX
from microvolve.names import choose
from microvolve.scenario.armies import Point
from microvolve.scenario.ground.schema import TILE_PX
from microvolve.scenario.loading import Scenario, ScenarioLike, load_scenario

BROOD_WAR = 205  # the version of the format
MAX_GAME_UNITS = 1700
PLAYABLE_SLOTS = 8

_log = logging.getLogger("microvolve")


def write_map(
    scenario: ScenarioLike,
    path: str | os.PathLike[str],
    *,
    base: str | os.PathLike[str] | None = None,
    corner: tuple[int, int] = (0, 0),
    enemy: str = "advance",
    force: bool = False,
) -> list[str]:
    """Write a `.scx` file. Return what it could not hold, in sentences that are also logged as warnings.

    The ground is that of the map `base`, with the scenario's top left corner at `corner`; without one it is flat.
    The `enemy` is the computer, which will "advance" on us or stand "guard", or else a second "client".
    """
    scenario, out = load_scenario(scenario), Path(as_text("path", path))
    enemy, corner = choose("enemy", enemy, players.ENEMIES), whole_pair("corner", corner, 0, (MAX_MAP_PX - 1,) * 2)
    if out.suffix.lower() != ".scx":
        raise InputError(f"{out}: a map's name must end in .scx")
    if os.path.lexists(out) and not force:
        raise InputError(f"{out}: already exists; choose another name, or use --force to replace it")
    reach = corner[0] + scenario.ground.width, corner[1] + scenario.ground.height
    land = land_of(Path(as_text("base", base))) if base else flat_land(*(min(each, MAX_MAP_PX) for each in reach))
    if reach[0] > land.size[0] or reach[1] > land.size[1]:
        limit = f"{base or 'the largest map'} is {land.size[0]} x {land.size[1]} px"
        raise InputError(f"corner: from {corner} the scenario reaches to {reach}, and {limit}")
    with blame(scenario.source):
        sections = _sections(scenario, land, corner, enemy)
    write_atomically(out, archive_of(sections))
    omissions = list(_omissions(scenario, bool(base)))
    for omission in omissions:
        _log.warning(omission)
    return omissions


def _sections(scenario: Scenario, land: Land, corner: Point, enemy: str) -> dict[str, bytes]:
    units, (x, y) = placed_units(scenario, corner), centre_of(scenario.armies[0])
    if len(units) > MAX_GAME_UNITS:
        raise InputError(
            f"with obstacles and Map Revealers it has {len(units):,} units; the game holds {MAX_GAME_UNITS:,}"
        )
    texts = chklib.StringTable()
    title = [texts.add(text.encode("cp1252", "replace").replace(b"\0", b"")) for text in _texts(scenario)]
    return {
        "TYPE": chklib.ScenarioType.BROOD_WAR,
        "VER": BROOD_WAR.to_bytes(2, "little"),
        **land.sections,
        **players.slots(scenario, enemy),
        "FORC": bytes([0, 1]).ljust(chklib.Forces.NOMINAL, b"\0"),  # each player is in a force of its own
        "COLR": bytes(range(PLAYABLE_SLOTS)),
        "STR": texts.to_bytes(),
        "SPRP": b"".join(number.to_bytes(2, "little") for number in title),
        "MASK": b"\xff" * (land.size[0] * land.size[1] // TILE_PX**2),  # nothing is explored
        "UNIT": b"".join(unit.to_bytes() for unit in units),
        "UNIx": settings.unit_settings(settings.own_types_in(scenario)),
        **settings.research(scenario),
        "PUNI": chklib.UnitRestrictions().to_bytes(),
        "UPGx": chklib.UpgradeSettingsExpansion().to_bytes(),
        "TECx": chklib.TechSettingsExpansion().to_bytes(),
        "UPRP": bytes(chklib.MAX_CUWPS * chklib.Cuwp.SIZE),
        **players.triggers(land.size, (x + corner[0], y + corner[1]), enemy),
        "THG2": b"",
        "MBRF": b"",
    }


def _texts(scenario: Scenario) -> tuple[str, str]:
    return scenario.name, scenario.file.description or "Written by microvolve."


def _omissions(scenario: Scenario, has_base: bool) -> Iterator[str]:
    ground, soldiers = scenario.ground, [*scenario.armies[0], *scenario.armies[1]]
    if not has_base and (ground.table.rows or ground.table.walls or ground.table.border):
        yield "the map is flat and open, unlike the scenario; for other ground, give a map that has it as the base"
    if any(soldier.carried for soldier in soldiers):
        yield "a map cannot hold passengers, so they start beside their transports and Bunkers"
    if any(soldier.cooldown for soldier in soldiers):
        yield "a map cannot hold cooldowns, so every weapon starts ready"
    if any(soldier.ammo != soldier.kind.ammo and not soldier.kind.launches for soldier in soldiers):
        yield "a map cannot hold a count of mines, so every Vulture starts with all of its own"
    for kind in settings.own_types_in(scenario):
        if changes := list(settings.unwritten_changes(kind)):
            yield f"a map cannot change {', '.join(changes)}, so there a {kind.name} has a {kind.stock_name}'s"
