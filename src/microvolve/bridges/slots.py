"""Which of the world's slots, and which of its types, stands for each of a real game's units."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache

from microvolve.engine.model.figures import fill_type
from microvolve.engine.view.world import World
from microvolve.errors import InputError
from microvolve.limits import MAX_SIDE_TYPES, MAX_SIDE_UNITS
from microvolve.names import unknown
from microvolve.scenario.catalogue import catalogue, find_upgrade, stock_name
from microvolve.scenario.specs import UnitSpec
from microvolve.scenario.upgrades import upgraded

Entry = tuple[Hashable, int]
"""A unit's id in the game and its type's number in the world. A unit that changes type starts afresh."""


class Kinds:
    """The world's types, numbered as they are met. Each side has its own, with its upgrades."""

    def __init__(self, world: World) -> None:
        self.specs: list[UnitSpec] = []
        self.left_alone: set[str] = set()
        self._world = world
        self._levels: list[dict[str, int]] = [{}, {}]
        self._numbers: dict[tuple[int, str], int] = {}
        self._answers: tuple[dict[int | str, int | None], ...] = ({}, {})

    def number(self, side: int, kind: int | str) -> int | None:
        """None for a type that is not modelled."""
        answers = self._answers[side]
        if kind not in answers:
            answers[kind] = self._meet(side, name_of(kind))
        return answers[kind]

    def upgrade(self, side: int, upgrades: Iterable[str]) -> None:
        self._levels[side] = dict(map(find_upgrade, upgrades))
        for (owner, name), number in self._numbers.items():
            if owner == side:
                self._fill(side, name, number)

    def _meet(self, side: int, name: str) -> int | None:
        if (side, name) not in self._numbers:
            kind = plain_kind(name)
            if kind is None or sum(owner == side for owner, _ in self._numbers) == MAX_SIDE_TYPES:
                self.left_alone.add(name)
                return None
            self._numbers[side, name] = len(self.specs)
            self.specs.append(kind)
            self._fill(side, name, len(self.specs) - 1)
        return self._numbers[side, name]

    def _fill(self, side: int, name: str, number: int) -> None:
        self.specs[number] = upgraded(catalogue().units[name], self._levels[side])
        fill_type(self._world.types[number], self.specs[number])


def name_of(kind: int | str) -> str:
    """The catalogue's name for a BWAPI type id or name, or else a description."""
    if not isinstance(kind, str):
        return _names_by_id().get(kind, f"unit type {kind}")
    name = stock_name(kind)
    if name is None and "_" not in kind:  # BWAPI's names all have a race in front, and most are not in the catalogue
        raise InputError(unknown("unit", kind, catalogue().units))
    return name or kind


@cache
def _names_by_id() -> dict[int, str]:
    return {unit.bwapi_id: name for name, unit in catalogue().units.items()}


def plain_kind(name: str) -> UnitSpec | None:
    """The type, if a Pilot can play with and against it, though it gives no order for an ability."""
    kind = catalogue().units.get(name)
    if kind is None or kind.fights_burrowed or kind.launches or "launched" in kind.traits:
        return None
    return kind if kind.weapons or name == "overlord" else None


class Slots:
    """Slots run on from 0, ours and then theirs, as in the simulator. A unit that hides keeps its slot if it can."""

    def __init__(self, world: World) -> None:
        self.by_entry: tuple[dict[Entry, int], ...] = ({}, {})
        self.ids: dict[int, Hashable] = {}  # by slot
        self._sides = world.sides

    def assign(self, ours: Collection[Entry], theirs: Collection[Entry]) -> set[int]:
        """Give these units slots, and return those that have changed hands."""
        our_side, their_side = self._sides
        if not self.by_entry[1]:
            their_side.first = their_side.end = max(their_side.first, len(ours))
        elif len(ours) > their_side.first:  # reinforcements: start again, this time with all the room that there is
            their_side.first = their_side.end = MAX_SIDE_UNITS
            for slots in self.by_entry:
                slots.clear()
        fresh = self._assign(0, ours, their_side.first - our_side.first)
        return fresh | self._assign(1, theirs, MAX_SIDE_UNITS)

    def _assign(self, side: int, entries: Collection[Entry], capacity: int) -> set[int]:
        slots, ranks = self.by_entry[side], self._sides[side]
        newcomers = [entry for entry in entries if entry not in slots]
        absent = _absent(slots, entries) if len(slots) + len(newcomers) > capacity else iter(())
        for entry in newcomers:
            slots[entry] = int(ranks.first) + len(slots) if len(slots) < capacity else slots.pop(next(absent))
            self.ids[slots[entry]] = entry[0]
        if newcomers:
            ranks.end = ranks.first + len(slots)
        return {slots[entry] for entry in newcomers}


def _absent(slots: Mapping[Entry, int], present: Collection[Entry]) -> Iterator[Entry]:
    """Those that were met first come first."""
    return iter([entry for entry in slots if entry not in present])
