"""Units, spells and orders as Python programs give and take them, and their translation to and from records."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from microvolve.bridges.live import records
from microvolve.bridges.live.checks import LARGEST
from microvolve.bridges.live.records import FIRST_KIND, UNKNOWN, Complaint, Fault, Sighting, SpellSighting
from microvolve.compiler import plain
from microvolve.engine.model.roster import Roster, type_codes
from microvolve.engine.view.world import ATTACK_MOVE, MOVE, NOBODY, ORDER_NAMES, PATROL, REVERT, UNLOAD_ALL, USE
from microvolve.errors import InputError, brief
from microvolve.files import blame
from microvolve.names import choose, match
from microvolve.scenario.catalogue import catalogue, find_unit, stock_name, vocabulary
from microvolve.scenario.traits import TRAITS

EFFECTS = {name: int(bit) for name, bit in TRAITS.items() if bit & records.UNIT_STATUS} | {
    "sieged": records.SIEGED,
    "lifted": records.LIFTED,
    "invincible": records.INVINCIBLE,
    "undetected": records.UNDETECTED,
    "hidden": records.HIDDEN,
}
SIDE_NAMES = ("ours", "theirs")
_NOT_MODELLED = LARGEST  # a type code
_ORDER_CODES = {name: FIRST_KIND + number for number, name in enumerate(ORDER_NAMES)}
_NO_DESTINATION = (UNKNOWN, UNKNOWN)


class UnitState(NamedTuple):
    """A unit as BWAPI reports it."""

    id: Hashable
    type: int | str  # BWAPI's id or name, a name from `microvolve list`, or that of a user's own type
    x: float
    y: float
    hp: float
    shields: float = 0
    cooldown: float = 0
    angle: float = 0  # radians, clockwise from east
    velocity_x: float = 0
    velocity_y: float = 0
    order: int | str = "guard"  # BWAPI's id, "guard", or the kind of an `Order`
    target: Hashable = None  # the id of its order's target
    energy: float | None = None
    ammo: int | None = None  # mines, scarabs or interceptors
    effects: Iterable[str] = ()  # names from `EFFECTS`
    carrier: Hashable = None  # the id of the unit that holds it or launched it
    destination: tuple[float, float] | None = None  # of its order
    ability: str | None = None  # with the orders "use" and "revert"
    matrix: float = 0
    spores: int = 0


class SpellState(NamedTuple):
    """A spell that covers an area."""

    ability: str | int  # its name, or BWAPI's tech id
    x: int
    y: int
    ours: bool = False
    age: int = 0  # frames since it landed; less than 0 while it is on its way


class Order(NamedTuple):
    unit: Hashable
    kind: str  # "move", "attack", "attack-move", "patrol", "hold", "stop", "follow", "load", "unload" or "unload-all"
    target: Hashable = None
    position: tuple[int, int] | None = None

    @property
    def ability(self) -> None:
        return None


class AbilityOrder(NamedTuple):
    unit: Hashable
    kind: str  # "use" or "revert"
    target: Hashable
    position: tuple[int, int] | None
    ability: str


class Packer:
    """Translates one match's states and orders. It numbers the ids that it meets, from 0."""

    def __init__(self, roster: Roster) -> None:
        self.left_alone: set[str] = set()  # the types met that are not modelled
        self.ids: list[Hashable] = []  # by number
        self._roster, self._numbers = roster, dict[Hashable, int]({None: NOBODY})
        self._codes: dict[int | str, int] = {}
        own = [ability for kind in roster.own_types.values() for ability in kind.abilities]
        self._abilities = {each.name: each for each in (*catalogue().abilities.values(), *own)}
        self._by_tech = {each.tech: each for each in self._abilities.values()}

    def forget(self) -> None:
        """Begin again, with no ids and no types left alone."""
        self.ids, self._numbers = [], {None: NOBODY}
        if self.left_alone:
            self.left_alone, self._codes = set(), {}

    def units(self, side: int, states: Iterable[UnitState]) -> Any:
        """An array of `Sighting`. Compiled code checks the ranges."""
        with blame(SIDE_NAMES[side]):
            try:
                rows = [self._row(state) for state in states]
            except (AttributeError, TypeError) as error:
                raise InputError(f"must be a list of UnitState: {error}") from None
            return _array(rows, Sighting.dtype, "a unit's figures")

    def spells(self, spells: Iterable[SpellState]) -> Any:
        with blame("spells"):
            try:
                rows = [(self._tech(each.ability), not each.ours, each.x, each.y, each.age) for each in spells]
            except (AttributeError, TypeError) as error:
                raise InputError(f"must be a list of SpellState: {error}") from None
            return _array(rows, SpellSighting.dtype, "a spell's place and age")

    def orders(self, directives: Any) -> list[Order | AbilityOrder]:
        orders: list[Order | AbilityOrder] = []
        for unit, kind, target, x, y, tech, _, _ in directives.tolist():
            who, whom = self.ids[unit], None if target == NOBODY else self.ids[target]
            if kind in (USE, REVERT):
                ability = self._by_tech[tech]
                place = (x, y) if ability.target == "point" else None
                orders.append(AbilityOrder(who, ORDER_NAMES[kind], whom, place, ability.name))
            else:
                place = (x, y) if kind in (MOVE, ATTACK_MOVE, PATROL, UNLOAD_ALL) else None
                orders.append(Order(who, ORDER_NAMES[kind], whom, place))
        return orders

    def error(self, fault: int, complaint: Complaint, sides: Sequence[Any]) -> InputError:
        """What to raise for a `Fault` in these arrays of sightings, or in the spells."""
        if fault == Fault.SPELL:
            return InputError(f"spells[{complaint.row}]: must be on the map, with a tech that exists")
        label, sightings = SIDE_NAMES[complaint.side], sides[complaint.side]
        if fault == Fault.TOO_MANY:
            return InputError(f"{label}: {len(sightings)} units is over the limit of {complaint.highest} a side")
        seen = sightings[complaint.row]
        unit = f"{label}: unit {brief(self.ids[seen['id']] if 0 <= seen['id'] < len(self.ids) else int(seen['id']))}"
        if fault == Fault.REPEATED_ID:
            return InputError(f"{unit}: id: two units have the same one")
        field = (Sighting.dtype.names or ())[complaint.field]
        limits = f"from {complaint.lowest:,} to {complaint.highest:,}"
        return InputError(f"{unit}: {field} must be {limits}, not {seen[field]:g}")

    def code(self, kind: int | str) -> int:
        """A type's code in the roster."""
        if kind not in self._codes:
            self._codes[kind] = self._code_of_name(kind) if isinstance(kind, str) else self._code_of_id(kind)
        return self._codes[kind]

    def _row(self, state: UnitState) -> tuple[Any, ...]:
        """In the order of a `Sighting`'s fields."""
        number, order = self._number, state.order
        if state.id is None:
            raise InputError("id: must not be None")
        return (
            number(state.id),
            self.code(state.type),
            (_ORDER_CODES.get(order) or self._order_code(state)) if isinstance(order, str) else order,
            NOBODY if state.ability is None else self._tech(state.ability),
            number(state.target),
            number(state.carrier),
            _status(state) if state.effects else 0,
            UNKNOWN if state.ammo is None else state.ammo,
            state.spores,
            *(state.x, state.y, state.hp, state.shields, state.cooldown),
            *(state.angle, state.velocity_x, state.velocity_y),
            UNKNOWN if state.energy is None else state.energy,
            state.matrix,
            *(_NO_DESTINATION if state.destination is None else state.destination),
        )

    def _number(self, unit_id: Hashable) -> int:
        number = self._numbers.setdefault(unit_id, len(self.ids))
        if number == len(self.ids):
            self.ids.append(unit_id)
        return number

    @staticmethod
    def _order_code(state: UnitState) -> int:
        with blame(f"unit {brief(state.id)}"):
            return _ORDER_CODES[choose("order", str(state.order), ORDER_NAMES)]

    def _tech(self, ability: str | int) -> int:
        if not isinstance(ability, str):
            return ability
        return self._abilities[
            ability if ability in self._abilities else choose("ability", ability, self._abilities)
        ].tech

    def _code_of_id(self, code: int) -> int:
        numbers = plain(self._roster.numbers)
        if not (0 <= code < numbers.shape[1] and code == int(code) and numbers[0, int(code)] != NOBODY):
            self.left_alone.add(f"unit type {code}")
            return _NOT_MODELLED
        return code

    def _code_of_name(self, text: str) -> int:
        """BWAPI's names all have a race in front, and many are of types that are not modelled."""
        own_types = self._roster.own_types
        name = match(text, own_types) or stock_name(text) or vocabulary().unit(text)
        if (name is None and "_" in text) or (name and name not in own_types and name not in catalogue().units):
            self.left_alone.add(text)
            return _NOT_MODELLED
        return type_codes(own_types)[find_unit(text, own_types).name]


def _status(state: UnitState) -> int:
    names = [state.effects] if isinstance(state.effects, str) else state.effects
    with blame(f"unit {brief(state.id)}"):
        return sum({EFFECTS.get(name) or EFFECTS[choose("effect", name, EFFECTS)] for name in names})


def _array(rows: list[tuple[Any, ...]], dtype: np.dtype[Any], what: str) -> Any:
    try:
        return np.array(rows, dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must be numbers: {error}") from None
