"""A roster: every unit type in every form, for code that cannot know beforehand which it will meet.

Types keep their numbers whatever is upgraded. An exported library has no Python to work out an upgrade's effect, so
that is done once here, by comparing each type's record with and without it. Compiled code then adds the differences.
"""

import copy
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, Grid, Handle, Link, Record, add_to_word, compiled, plain, records, zeroed
from microvolve.engine.model.abilities import Ability
from microvolve.engine.model.figures import fill_type
from microvolve.engine.model.type_table import TypeTable
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.view.world import NOBODY
from microvolve.errors import InputError
from microvolve.scenario.arsenal import Arsenal
from microvolve.scenario.catalogue import catalogue, find_upgrade
from microvolve.scenario.specs import UnitSpec

FIRST_OWN_TYPE = 256  # a type's code is BWAPI's id, or this plus its place among a user's own types
FIRST_TECH_CODE, UPGRADE_CODES = 64, 128  # an upgrade's code is BWAPI's id, and a tech's is its id plus the first
HIGHEST_LEVEL = 3
ALWAYS_KNOWN = -1
KEPT_TABLES = 4
_CHANGING = ("types", "abilities", "levels")  # rosters share their other links


class Patch(Record):
    """What one level of an upgrade adds to one word of a type's record."""

    type: int
    word: int
    change: int


class Lineage(Record):
    """Whose upgrades a type has."""

    side: int  # that it began on
    captured: bool  # it fights for the other
    most_abilities: int  # with every tech


class Roster(Handle):
    types: Link[Array[UnitType]]
    abilities: Link[Array[Ability]]  # each type's that are researched, and then its others
    numbers: Link[Grid[int]]  # by side and type code: the type's usual form, or NOBODY
    levels: Link[Grid[int]]  # by side and upgrade code
    highest: Link[Array[int]]  # by upgrade code; 0 if it is not modelled
    lineages: Link[Array[Lineage]]  # by type
    patches: Link[Array[Patch]]
    first_patches: Link[Array[int]]  # by upgrade code, with one more for the end
    all_abilities: Link[Array[Ability]]
    research: Link[Array[int]]  # for each of those, the upgrade code that it needs, or ALWAYS_KNOWN

    def __init__(self, memory: Any = None) -> None:
        super().__init__(memory)
        self.kinds: list[UnitSpec] = []  # as numbered in `types`, with every tech and no upgrade
        self.own_types: dict[str, UnitSpec] = {}


@compiled
def _level_for(roster: Roster, number: int, code: int) -> int:
    """A captured unit has its captor's weapons and armour, and the other upgrades of both sides."""
    lineage = roster.lineages[number]
    own, captors = roster.levels[lineage.side, code], roster.levels[1 - lineage.side, code]
    if not lineage.captured:
        return own
    return captors if roster.highest[code] > 1 else max(own, captors)


@compiled
def _add_patches(roster: Roster, code: int, sign: int) -> None:
    for patch in roster.patches[roster.first_patches[code] : roster.first_patches[code + 1]]:
        add_to_word(roster.types[patch.type], patch.word, sign * patch.change * _level_for(roster, patch.type, code))


@compiled
def _list_abilities(roster: Roster) -> None:
    for number in range(len(roster.types)):
        kind = roster.types[number]
        kind.ability_count, end = 0, kind.first_ability + roster.lineages[number].most_abilities
        for place in range(kind.first_ability, end):
            if roster.research[place] == ALWAYS_KNOWN or _level_for(roster, number, roster.research[place]):
                roster.abilities[kind.first_ability + kind.ability_count] = roster.all_abilities[place]
                kind.ability_count += 1
            else:
                end -= 1
                roster.abilities[end] = roster.all_abilities[place]


@compiled
def set_level(roster: Roster, side: int, code: int, level: int) -> bool:
    """Return False if there is no such side, code or level. An upgrade that is not modelled has no effect."""
    if not (0 <= side <= 1 and 0 <= code < UPGRADE_CODES and 0 <= level <= (roster.highest[code] or HIGHEST_LEVEL)):
        return False
    if level != roster.levels[side, code]:
        _add_patches(roster, code, -1)
        roster.levels[side, code] = level
        _add_patches(roster, code, 1)
        if code >= FIRST_TECH_CODE:
            _list_abilities(roster)
    return True


def upgrade_code(name: str) -> int:
    """The name is the catalogue's."""
    upgrades = catalogue().upgrades
    return upgrades[name].bwapi_id if name in upgrades else FIRST_TECH_CODE + catalogue().abilities[name].tech


def set_upgrades(roster: Roster, side: int, names: Iterable[str]) -> None:
    """Replace a side's upgrades and techs, which are named as in a scenario. A bad name changes nothing."""
    levels = np.zeros(UPGRADE_CODES, np.int64)
    for name, level in map(find_upgrade, names):
        if levels[upgrade_code(name)] not in (0, level):
            raise InputError(f"{name} is given at two levels")
        levels[upgrade_code(name)] = level
    for code in np.flatnonzero(levels != plain(roster.levels)[side]).tolist():
        set_level(roster, side, code, int(levels[code]))


def type_codes(own_types: Mapping[str, UnitSpec]) -> dict[str, int]:
    """By name. An own type that takes a stock unit's name also answers to that unit's code."""
    stock = {name: kind.bwapi_id for name, kind in catalogue().units.items()}
    return stock | {name: FIRST_OWN_TYPE + place for place, name in enumerate(own_types)}


def new_roster(own_types: Mapping[str, UnitSpec] | None = None) -> Roster:
    """Nothing is upgraded or researched."""
    roster, tables = Roster(), _tables(_OwnTypes(own_types or {}))
    roster.kinds, roster.own_types = tables.kinds, dict(own_types or {})
    for name, array in tables.arrays.items():
        setattr(roster, name, _copied(array) if name in _CHANGING else array)
    return roster


def _copied(array: NDArray[Any]) -> Any:
    """By words, which is far quicker than by fields."""
    twin = zeroed(array.dtype, array.size).reshape(array.shape)
    twin.view(np.int64)[...] = array.view(np.int64)
    return twin


class _OwnTypes(dict[str, UnitSpec]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))


class _Tables(NamedTuple):
    kinds: list[UnitSpec]
    arrays: dict[str, Any]  # by the name of a roster's link


@lru_cache(KEPT_TABLES)
def _tables(own_types: _OwnTypes) -> _Tables:
    table = _FullTable(own_types)
    (types, abilities), lineages = table.fill(), table.lineages()
    research = np.full(len(abilities), ALWAYS_KNOWN)
    known = _copied(abilities)
    for kind, spec in zip(types, table.kinds, strict=True):
        own = slice(kind["first_ability"], kind["first_ability"] + len(spec.abilities))
        research[own] = [upgrade_code(each.name) if each.researched else ALWAYS_KNOWN for each in spec.abilities]
        known[own] = abilities[own][np.argsort(research[own] != ALWAYS_KNOWN, kind="stable")]
        kind["ability_count"] = sum(not each.researched for each in spec.abilities)
    numbers = np.full((2, FIRST_OWN_TYPE + len(own_types)), NOBODY)
    for name, code in (*type_codes({}).items(), *type_codes(own_types).items()):
        numbers[:, code] = [table.number(side, table.arsenal.kind(name).name) for side in range(2)]
    highest, patches = np.zeros(UPGRADE_CODES, np.int64), [list[tuple[int, int, int]]() for _ in range(UPGRADE_CODES)]
    highest[[upgrade_code(name) for name in catalogue().abilities]] = 1
    for name, upgrade in catalogue().upgrades.items():
        highest[upgrade.bwapi_id], patches[upgrade.bwapi_id] = upgrade.levels, list(table.patches(name))
    arrays = {
        **{"types": types, "abilities": known, "all_abilities": abilities, "research": research},
        **{"numbers": numbers, "lineages": lineages, "highest": highest},
        "levels": np.zeros((2, UPGRADE_CODES), np.int64),
        "patches": np.array([patch for each in patches for patch in each], Patch.dtype),
        "first_patches": np.cumsum([0, *map(len, patches)]),
    }
    return _Tables(table.kinds, arrays)


class _FullTable(TypeTable):
    """The table of a fight that has every type on both sides, with every tech and no upgrade."""

    def __init__(self, own_types: dict[str, UnitSpec]) -> None:
        self.own_types, self.arsenal = own_types, Arsenal("roster", list(catalogue().abilities), own_types)
        names = [self.arsenal.kind(name).name for name in type_codes(own_types)]
        super().__init__([self.arsenal] * 2, [(side, name) for side in range(2) for name in names], "all")
        self._alike: dict[Any, list[int]] = {}  # the types that differ only in whose they are
        for key, number in self._numbers.items():
            self._alike.setdefault(key._replace(side=0, captured=False), []).append(number)
        self._plain_words = {key: self._words(key) for key in self._alike}

    def lineages(self) -> Any:
        lineages = records(Lineage, len(self.kinds))
        lineages[:] = [
            (key.side, key.captured, len(kind.abilities)) for key, kind in zip(self._numbers, self.kinds, strict=True)
        ]
        return lineages

    def patches(self, upgrade: str) -> Iterator[tuple[int, int, int]]:
        upgraded, spec = copy.copy(self), catalogue().upgrades[upgrade]
        upgraded._arsenals = [Arsenal("roster", [upgrade, *catalogue().abilities], self.own_types)] * 2
        for key, numbers in self._alike.items():
            kind = self.kinds[numbers[0]]
            named = (kind.armor_upgrade, *(weapon.upgrade for weapon in kind.weapons.values()))
            if spec.shield_armor or spec.unit in (kind.stock_name, self._usual(key).stock_name) or upgrade in named:
                changes = upgraded._words(key) - self._plain_words[key]
                for word in np.flatnonzero(changes).tolist():
                    yield from ((number, word, int(changes[word])) for number in numbers)

    def _words(self, key: Any) -> NDArray[np.int64]:
        record = records(UnitType, 1)
        fill_type(record[0], self._kind(key))
        record["traits"] = self._usual(key).trait_bits
        return np.asarray(record.view(np.int64))
