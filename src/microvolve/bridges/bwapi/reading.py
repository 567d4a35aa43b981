"""Reading a frame of BWAPI's shared memory into the records that a pilot takes, in compiled code."""

from typing import Annotated, Any

import numpy as np

from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.layout import BulletData, PlayerData, UnitData
from microvolve.bridges.bwapi.scoring import Ledger, note_loss, note_unit
from microvolve.bridges.live.records import HIDDEN, INVINCIBLE, LIFTED, UNDETECTED, UNKNOWN, Sighting, SpellSighting
from microvolve.bridges.live.view import MAX_SPELLS
from microvolve.compiler import Array, Grid, Handle, Int32, Link, Record, compiled, linkable, records
from microvolve.engine.model import abilities as status
from microvolve.engine.model.roster import FIRST_TECH_CODE, Roster, set_level, type_codes
from microvolve.engine.view.world import NOBODY
from microvolve.limits import MAX_SIDE_UNITS
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.loading import Scenario

MINE = catalogue().units["spider-mine"].bwapi_id
EMP, STORM = (catalogue().abilities[name].tech for name in ("emp-shockwave", "psionic-storm"))
ON_ITS_WAY = -1  # as a spell's age
_SPELL_TECHS = np.full(layout.UNIT_TYPES, NOBODY)  # by unit type
_SPELL_TECHS[list(layout.SPELL_UNITS)] = [catalogue().abilities[name].tech for name in layout.SPELL_UNITS.values()]


class Presence(Record):
    """Only events say which units' records are valid: those of hidden units may be left over from the last match."""

    readable: bool
    first_frame: int


class Reader(Handle):
    player: int  # ours, as the game numbers them
    fog: bool
    complete: bool  # the game gives complete map information, so its records also cover what we cannot see
    width: int
    height: int
    end: int  # every unit that has been met has a lower id
    strangers: int  # how many types have been left alone
    spell_count: int
    counts: Annotated[Array[int], 2]  # of `ours` and `theirs`
    sides: Annotated[Array[int], layout.MAX_PLAYERS]  # by player: 0 for us, 1 for an enemy, or NOBODY
    bullet_ids: Annotated[Array[int], layout.MAX_BULLETS]  # by row: the last spell that was there
    bullet_frames: Annotated[Array[int], layout.MAX_BULLETS]  # on which that was first seen, which BWAPI does not tell
    codes: Link[Grid[int]]  # by side and BWAPI's type: its code in the roster
    left_alone: Link[Array[bool]]  # by BWAPI's type: a side has had one, and it is not modelled
    presences: Link[Array[Presence]]  # by unit id
    ours: Link[Array[Sighting]]
    theirs: Link[Array[Sighting]]
    spells: Link[Array[SpellSighting]]
    ledger: Link[Ledger]
    roster: Link[Roster]
    # The game's own memory.
    units: Link[Array[UnitData]]
    bullets: Link[Array[BulletData]]
    players: Link[Array[PlayerData]]
    events: Link[Grid[Int32]]
    visible: Link[Grid[bool]]  # by [x, y] of tile


def new_reader(data: Any, ledger: Ledger, roster: Roster, scenario: Scenario | None) -> Reader:
    """Make it as a match starts, which is the only time that BWAPI says who the enemies are."""
    reader, player = Reader(), int(data["self"])
    reader.player, reader.ledger, reader.roster = player, ledger, roster
    reader.width, reader.height = (int(data[side]) * layout.TILE_PX for side in ("mapWidth", "mapHeight"))
    for other, is_enemy in enumerate(data["players"]["isEnemy"][player]):
        reader.sides[other] = 0 if other == player else 1 if is_enemy else NOBODY
    codes = np.tile(np.arange(layout.UNIT_TYPES), (2, 1))
    for side, army in enumerate(scenario.armies if scenario else ()):  # the game knows an own type as its stock unit
        by_name = type_codes(roster.own_types)
        for soldier in army:
            codes[side, soldier.kind.bwapi_id] = by_name[soldier.kind.name]
    reader.codes, reader.left_alone = linkable(codes), linkable(np.zeros(layout.UNIT_TYPES, bool))
    reader.presences, reader.spells = records(Presence, layout.MAX_UNIT_IDS), records(SpellSighting, MAX_SPELLS)
    reader.ours, reader.theirs = records(Sighting, MAX_SIDE_UNITS), records(Sighting, MAX_SIDE_UNITS)
    reader.units, reader.bullets, reader.players = data["units"], data["bullets"], data["players"]
    reader.events, reader.visible = data["events"], data["isVisible"]
    return reader


@compiled
def read_events(reader: Reader, count: int, frame: int) -> None:
    for row in range(min(count, reader.events.shape[0])):
        event, unit_id = int(reader.events[row, 0]), int(reader.events[row, 1])
        if not 0 <= unit_id < layout.MAX_UNIT_IDS:
            continue
        if event == layout.UNIT_DISCOVER or event == layout.UNIT_EVADE:
            reader.presences[unit_id].readable = event == layout.UNIT_DISCOVER
            reader.presences[unit_id].first_frame, reader.end = frame, max(reader.end, unit_id + 1)
        elif event == layout.UNIT_DESTROY:
            note_loss(reader.ledger, unit_id)


@compiled
def _read_upgrades(reader: Reader) -> None:
    """With several enemies, each upgrade is taken at the highest level that any has."""
    for side in range(2):
        for code in range(FIRST_TECH_CODE + layout.TECH_TYPES):
            level = 0
            for number in range(layout.MAX_PLAYERS if reader.roster.highest[code] else 0):
                if reader.sides[number] == side and code < layout.UPGRADE_TYPES:
                    level = max(level, int(reader.players[number]["upgradeLevel"][code]))
                elif reader.sides[number] == side:
                    level = max(level, int(reader.players[number]["hasResearched"][code - FIRST_TECH_CODE]))
            if min(level, reader.roster.highest[code]) != reader.roster.levels[side, code]:
                set_level(reader.roster, side, code, min(level, reader.roster.highest[code]))


@compiled
def _side_of(reader: Reader, unit: UnitData) -> int:
    """A player whose unit attacks one of ours is an enemy from then on, since alliances can change unannounced."""
    owner, target = int(unit["player"]), int(unit["orderTarget"])
    if not 0 <= owner < layout.MAX_PLAYERS:
        return NOBODY
    attacks = unit["order"] == layout.ATTACK_UNIT and 0 <= target < reader.end and reader.presences[target].readable
    if attacks and reader.sides[owner] == NOBODY and reader.units[target]["player"] == reader.player:
        reader.sides[owner] = 1
    return reader.sides[owner]


@compiled
def _effects_of(unit: UnitData) -> int:
    return int(
        status.STIM * (unit["stimTimer"] > 0)
        | status.ENSNARE * (unit["ensnareTimer"] > 0)
        | status.LOCKDOWN * (unit["lockdownTimer"] > 0)
        | status.MAELSTROM * (unit["maelstromTimer"] > 0)
        | status.STASIS * (unit["stasisTimer"] > 0)
        | status.MATRIX * (unit["defenseMatrixTimer"] > 0)
        | status.IRRADIATE * (unit["irradiateTimer"] > 0)
        | status.PLAGUE * (unit["plagueTimer"] > 0)
        | status.ACID_SPORES * (unit["acidSporeCount"] > 0)
        | status.BLIND * unit["isBlind"]
        | status.PARASITE * unit["isParasited"]
        | status.HALLUCINATION * unit["isHallucination"]
        | status.UNDER_SWARM * unit["isUnderDarkSwarm"]
        | status.UNDER_WEB * unit["isUnderDWeb"]
        | status.CLOAKED * (unit["isCloaked"] and not unit["isBurrowed"])
        | status.BURROWED * unit["isBurrowed"]
        | status.CHANGING_FORM * (not unit["isCompleted"])
        | LIFTED * unit["isLifted"]
        | INVINCIBLE * unit["isInvincible"]
    )


@compiled
def _fill(reader: Reader, seen: Sighting, unit: UnitData) -> None:
    """As our player may see it."""
    seen.order, seen.tech, seen.target = unit["order"], NOBODY, unit["orderTarget"]
    seen.order_x, seen.order_y = unit["orderTargetPositionX"], unit["orderTargetPositionY"]
    seen.x, seen.y, seen.angle = unit["positionX"], unit["positionY"], unit["angle"]
    seen.velocity_x, seen.velocity_y = unit["velocityX"], unit["velocityY"]
    seen.hp, seen.shields, seen.matrix = unit["hitPoints"], unit["shields"], unit["defenseMatrixPoints"]
    seen.energy = unit["energy"] if reader.complete or unit["player"] == reader.player else UNKNOWN
    seen.cooldown, seen.spores = max(unit["groundWeaponCooldown"], unit["airWeaponCooldown"]), unit["acidSporeCount"]
    seen.ammo = unit["scarabCount"] + unit["interceptorCount"] + unit["spiderMineCount"]
    aboard = unit["transport"] != NOBODY and unit["type"] != MINE  # a mine's `transport` means nothing
    seen.carrier = unit["transport"] if aboard else unit["carrier"]
    undetected = (unit["isCloaked"] or unit["isBurrowed"]) and not unit["isDetected"]
    hidden = not unit["isVisible"][reader.player] and (reader.fog or (undetected and unit["isBurrowed"]))
    seen.status = _effects_of(unit) | status.CARRIED * aboard | UNDETECTED * undetected | HIDDEN * hidden


@compiled
def _is_on_map(reader: Reader, x: int, y: int) -> bool:
    return 0 <= x < reader.width and 0 <= y < reader.height


@compiled
def _add_spell(reader: Reader, tech: int, owner: int, x: int, y: int, age: int) -> None:
    if reader.spell_count == len(reader.spells) or not _is_on_map(reader, x, y):
        return
    if not reader.fog or owner == reader.player or reader.visible[x // layout.TILE_PX, y // layout.TILE_PX]:
        spell = reader.spells[reader.spell_count]
        spell.tech, spell.side, spell.x, spell.y, spell.age = tech, owner != reader.player, x, y, age
        reader.spell_count += 1


@compiled
def _read_bullets(reader: Reader, frame: int) -> None:
    for row in range(layout.MAX_BULLETS):
        bullet = reader.bullets[row]
        if bullet["exists"] and bullet["type"] == layout.EMP_MISSILE:
            x, y = int(bullet["targetPositionX"]), int(bullet["targetPositionY"])
            _add_spell(reader, EMP, int(bullet["player"]), x, y, ON_ITS_WAY)
        elif bullet["exists"] and bullet["type"] == layout.PSIONIC_STORM:
            if reader.bullet_ids[row] != bullet["id"] + 1:  # so that 0 is no bullet
                reader.bullet_ids[row], reader.bullet_frames[row] = bullet["id"] + 1, frame
            x, y = int(bullet["positionX"]), int(bullet["positionY"])
            _add_spell(reader, STORM, int(bullet["player"]), x, y, frame - reader.bullet_frames[row])


@compiled
def _read_unit(reader: Reader, unit_id: int, frame: int) -> None:
    unit = reader.units[unit_id]
    kind, side = min(max(int(unit["type"]), 0), layout.UNIT_TYPES - 1), _side_of(reader, unit)
    x, y = int(unit["positionX"]), int(unit["positionY"])
    number = NOBODY if side == NOBODY else reader.roster.numbers[side, reader.codes[side, kind]]
    in_play = number != NOBODY and _is_on_map(reader, x, y) and reader.counts[side] < MAX_SIDE_UNITS
    if _SPELL_TECHS[kind] != NOBODY:
        age = frame - reader.presences[unit_id].first_frame
        _add_spell(reader, _SPELL_TECHS[kind], int(unit["player"]), x, y, age)
    elif number == NOBODY:
        note_loss(reader.ledger, unit_id)
        if side != NOBODY and not reader.left_alone[kind]:
            reader.left_alone[kind], reader.strangers = True, reader.strangers + 1
    elif in_play and (unit["isCompleted"] or reader.roster.types[number].building):
        seen = (reader.theirs if side else reader.ours)[reader.counts[side]]
        seen.id, seen.type = unit_id, reader.codes[side, kind]
        _fill(reader, seen, unit)
        note_unit(reader.ledger, side, seen, number, reader.roster.types[number].counted)
        reader.counts[side] += 1


@compiled
def read_frame(reader: Reader, frame: int, fog: bool, complete: bool) -> None:
    """Fill `ours`, `theirs` and `spells`, and bring the roster's upgrades and the ledger up to date."""
    reader.fog, reader.complete = fog, complete
    reader.counts[0] = reader.counts[1] = reader.spell_count = 0
    _read_upgrades(reader)
    for unit_id in range(reader.end):
        if reader.presences[unit_id].readable:
            _read_unit(reader, unit_id, frame)
    _read_bullets(reader, frame)
