"""From a side's groups to its single units: their types, places and tasks, checked against the map."""

import math
from dataclasses import dataclass

from microvolve import limits
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.scenario import formations
from microvolve.scenario.catalogue import find_unit, find_upgrade, upgraded
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.schema import Group, Side
from microvolve.scenario.specs import UnitSpec

SPACING_MARGIN_PX = 16

Point = tuple[int, int]


@dataclass
class Soldier:
    group: int
    kind: UnitSpec
    at: Point
    heading: int
    hp: int
    shields: int
    cooldown: int
    task: str
    goal: Point | None = None


def raise_army(label: str, side: Side, enemy: Side, ground: Ground, own_types: dict[str, UnitSpec]) -> list[Soldier]:
    total = sum(group.count[1] for group in side.units)
    if total > limits.MAX_SIDE_UNITS:
        raise InputError(f"{label}.units: {total} units is over the limit of {limits.MAX_SIDE_UNITS} a side")
    kinds = _kinds(label, side, own_types)
    focus = _centre(enemy)
    army = []
    for number, (group, kind) in enumerate(zip(side.units, kinds, strict=True)):
        with blame(f"{label}.units[{number}]"):
            army += _soldiers(number, group, side, kind, ground, focus)
    for number, group in enumerate(side.units):
        if group.goal:
            with blame(f"{label}.units[{number}].goal"):
                party = [soldier for soldier in army if soldier.group == number]
                _send(party, group.goal, group.formation or side.formation, ground, focus)
    if side.goal:
        with blame(f"{label}.goal"):
            _send([soldier for soldier in army if not soldier.goal], side.goal, side.formation, ground, focus)
    return army


def _kinds(label: str, side: Side, own_types: dict[str, UnitSpec]) -> list[UnitSpec]:
    levels: dict[str, int] = {}
    for number, text in enumerate(side.upgrades):
        with blame(f"{label}.upgrades[{number}]"):
            name, level = find_upgrade(text)
            if levels.setdefault(name, level) != level:
                raise InputError(f"{name} is given at two levels")
    kinds: dict[str, UnitSpec] = {}
    names = []
    for number, group in enumerate(side.units):
        with blame(f"{label}.units[{number}].type"):
            base = find_unit(group.type, own_types)
            kind = kinds[base.name] = kinds.get(base.name) or upgraded(base, levels)
            fastest = max(kind.strides or [kind.speed])
            if fastest > limits.MAX_SPEED_PX:
                raise InputError(f"its longest step is {fastest:g} px; the limit is {limits.MAX_SPEED_PX}")
            if len(kinds) > limits.MAX_SIDE_TYPES:
                raise InputError(f"a side may have at most {limits.MAX_SIDE_TYPES} unit types")
            names.append(kind.name)
    return [kinds[name] for name in names]


def _centre(side: Side) -> tuple[float, float]:
    total = sum(group.count[1] for group in side.units)
    x, y = (sum(group.at[axis] * group.count[1] for group in side.units) / total for axis in (0, 1))
    return x, y


def _soldiers(
    number: int, group: Group, side: Side, kind: UnitSpec, ground: Ground, focus: tuple[float, float]
) -> list[Soldier]:
    for field, value, most in (("hp", group.hp, kind.hp), ("shields", group.shields, kind.shields)):
        if value is not None and value > most:
            raise InputError(f"{field}: {value} is more than the {most} that a {kind.name} has")
    goal = group.goal or side.goal
    task = group.task or side.task or ("move" if goal else "fight")
    if not goal and (task != "fight" or group.formation or side.formation):
        raise InputError(f"goal: is required for {'a formation' if task == 'fight' else f'the task {task!r}'}")
    if group.formation and not group.goal:
        raise InputError("formation: needs a `goal` in the same group; a side's goal takes the side's formation")
    facing = round(math.atan2(focus[0] - group.at[0], group.at[1] - focus[1]) * 128 / math.pi) % 256
    heading = facing if group.heading is None else group.heading
    shields = kind.shields if group.shields is None else group.shields
    return [
        Soldier(number, kind, place, heading, group.hp or kind.hp, shields, group.cooldown, task)
        for place in _places(group, kind, ground, focus)
    ]


def _places(group: Group, kind: UnitSpec, ground: Ground, focus: tuple[float, float]) -> list[Point]:
    """Centred rows. They fill from the corner furthest from the enemy, so that mirrored armies are alike.

    A fixed count is numbered from the top left. A range is numbered as it fills, since a game takes its first few.
    """
    count = group.count[1]
    columns = min(group.columns or math.ceil(math.sqrt(count)), count)
    rows = math.ceil(count / columns)
    spacing = kind.breadth + SPACING_MARGIN_PX if group.spacing is None else group.spacing
    across, down = (-1 if focus[axis] < group.at[axis] else 1 for axis in (0, 1))
    places = [
        (group.at[0] + across * dx, group.at[1] + down * dy)
        for row, dy in enumerate(_centred(rows, spacing))
        for dx in _centred(min(columns, count - row * columns), spacing)
    ]
    if group.count[0] == count:
        places.sort(key=lambda place: place[::-1])
    for x, y in places:
        if fault := ground.obstruction(kind, x, y):
            remedy = "; move the group, or change its columns or spacing" if count > 1 else ""
            lead = f"no room for {count} units: " if count > 1 else ""
            raise InputError(f"at: {lead}a {kind.name} at ({x}, {y}) would be {fault}{remedy}")
    return places


def _centred(count: int, spacing: int) -> list[int]:
    return [number * spacing - (count - 1) * spacing // 2 for number in range(count)]


def _send(
    party: list[Soldier], goal: list[int], formation: str | None, ground: Ground, focus: tuple[float, float]
) -> None:
    if not party:
        return
    kinds = list({soldier.kind.name: soldier.kind for soldier in party}.values())
    for kind in kinds:
        if fault := ground.obstruction(kind, goal[0], goal[1]):
            raise InputError(f"a {kind.name} at ({goal[0]}, {goal[1]}) would be {fault}")
    slots = formations.slots(
        formation or "square",
        [soldier.at for soldier in party],
        (goal[0], goal[1]),
        focus,
        max(kind.breadth for kind in kinds),
        lambda x, y: not any(ground.obstruction(kind, x, y) for kind in kinds),
    )
    for soldier, slot in zip(party, slots, strict=True):
        soldier.goal = slot
