"""From a side's groups to its single units: their types, places and tasks, checked against the map."""

import math
from dataclasses import dataclass
from typing import Any

from microvolve import limits
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.scenario import formations
from microvolve.scenario.arsenal import Arsenal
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
    energy: int
    ammo: int
    state: str | None
    task: str
    carried: bool = False  # by the last unit before it that is not
    goal: Point | None = None


def raise_army(label: str, side: Side, enemy: Side, ground: Ground, arsenal: Arsenal) -> list[Soldier]:
    """Each unit is followed by its passengers."""
    total = sum(group.count[1] * (1 + len(group.cargo)) for group in side.units)
    if total > limits.MAX_SIDE_UNITS:
        raise InputError(f"{label}.units: {total} units is over the limit of {limits.MAX_SIDE_UNITS} a side")
    focus = _centre(enemy)
    army = []
    for number, group in enumerate(side.units):
        with blame(f"{label}.units[{number}].type"):
            kind = arsenal.recruit(group.type)
        with blame(f"{label}.units[{number}]"):
            cargo = _cargo(group, kind, arsenal)
            for soldier in _soldiers(number, group, side, kind, ground, focus):
                army += [soldier, *(_passenger(soldier, each) for each in cargo)]
    marching = [soldier for soldier in army if not soldier.carried and "launched" not in soldier.kind.traits]
    for number, group in enumerate(side.units):
        if group.goal:
            with blame(f"{label}.units[{number}].goal"):
                party = [soldier for soldier in marching if soldier.group == number]
                _send(party, group.goal, group.formation or side.formation, ground, focus)
    if side.goal:
        with blame(f"{label}.goal"):
            _send([soldier for soldier in marching if not soldier.goal], side.goal, side.formation, ground, focus)
    return army


def _centre(side: Side) -> tuple[float, float]:
    total = sum(group.count[1] for group in side.units)
    x, y = (sum(group.at[axis] * group.count[1] for group in side.units) / total for axis in (0, 1))
    return x, y


def _soldiers(
    number: int, group: Group, side: Side, kind: UnitSpec, ground: Ground, focus: tuple[float, float]
) -> list[Soldier]:
    for field in ("hp", "shields", "energy", "ammo"):
        value, most = getattr(group, field), getattr(kind, field)
        if value is not None and value > most:
            raise InputError(f"{field}: {value} is more than the {most} that a {kind.name} has")
    _check_state(group.state, kind)
    goal = group.goal or side.goal
    travels = goal and not (side.objective and side.objective.has_tasks)
    task = group.task or side.task or ("move" if travels else "fight")
    if not goal and (task != "fight" or group.formation or side.formation):
        raise InputError(f"goal: is required for {'a formation' if task == 'fight' else f'the task {task!r}'}")
    if group.formation and not group.goal:
        raise InputError("formation: needs a `goal` in the same group; a side's goal takes the side's formation")
    facing = round(math.atan2(focus[0] - group.at[0], group.at[1] - focus[1]) * 128 / math.pi) % 256
    heading = facing if group.heading is None else group.heading
    figures = _usual_figures(kind) | group.model_dump(include=set(_usual_figures(kind)), exclude_none=True)
    task = "fight" if "launched" in kind.traits else task
    return [
        Soldier(number, kind, place, heading, task=task, **figures) for place in _places(group, kind, ground, focus)
    ]


def _usual_figures(kind: UnitSpec) -> dict[str, Any]:
    energy = min(kind.starting_energy, kind.energy)
    return {"hp": kind.hp, "shields": kind.shields, "cooldown": 0, "energy": energy, "ammo": kind.ammo, "state": None}


def _check_state(state: str | None, kind: UnitSpec) -> None:
    can_be = {
        "burrowed": kind.ability("burrow") or kind.trigger_range,
        "cloaked": kind.ability("cloak") or "invisible" in kind.traits,
    }
    if state and not can_be[state]:
        raise InputError(
            f"state: a {kind.name} cannot be {state}, unless an ability for that is among its side's upgrades"
        )


def _cargo(group: Group, carrier: UnitSpec, arsenal: Arsenal) -> list[UnitSpec]:
    cargo = []
    for number, text in enumerate(group.cargo):
        with blame(f"cargo[{number}]"):
            cargo.append(kind := arsenal.recruit(text))
            if not carrier.room:
                raise InputError(f"a {carrier.name} has no room for passengers")
            if not kind.space or (carrier.shelter_range and not (kind.space == 1 and "terran" in kind.traits)):
                raise InputError(f"a {kind.name} cannot board a {carrier.name}")
    if (space := sum(kind.space for kind in cargo)) > carrier.room:
        raise InputError(f"cargo: takes {space} slots, and a {carrier.name} has {carrier.room}")
    return cargo


def _passenger(carrier: Soldier, kind: UnitSpec) -> Soldier:
    return Soldier(carrier.group, kind, carrier.at, carrier.heading, task="fight", carried=True, **_usual_figures(kind))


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
