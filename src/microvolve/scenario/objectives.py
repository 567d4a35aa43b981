"""A side's objective: checked against the armies and the map, and put into words."""

from dataclasses import dataclass

from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.scenario.armies import Soldier
from microvolve.scenario.arsenal import Arsenal
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.schema import Area, HeldArea, ObjectiveTable, ScenarioFile
from microvolve.scenario.specs import UnitSpec


@dataclass(frozen=True)
class Objective:
    """It is met when all of its parts hold at once."""

    kill: tuple[str, ...]  # the enemy's types, as its groups begin
    kills: int | None  # None for every one that takes part
    protect: tuple[str, ...]  # the side's own types
    losses: int  # of those, how many it may lose
    hold: HeldArea | None
    survive: int | None  # the frame
    leave: Area | None

    def __str__(self) -> str:
        """Such as "kill every scv, then leave by the 192 px round (400, 600), losing no mutalisk"."""
        parts = []
        if self.kill:
            some, every = f"{self.kills} of type {' or '.join(self.kill)}", f"every {' and '.join(self.kill)}"
            parts.append(f"kill {some if self.kills else every}")
        if self.hold:
            parts.append(f"hold {_place(self.hold)} for {self.hold.frames:,} frames")
        if self.survive:
            parts.append(f"survive until frame {self.survive:,}")
        tasks = " and ".join(parts) + (f", then leave by {_place(self.leave)}" if self.leave else "")
        if not self.protect:
            return tasks
        limit = f"at most {self.losses} of type" if self.losses else "no"
        return f"{tasks or 'win'}, losing {limit} {' or '.join(self.protect)}"


def _place(area: Area) -> str:
    return f"the {area.radius} px round ({area.at[0]}, {area.at[1]})"


def read_objective(
    file: ScenarioFile, side: int, armies: tuple[list[Soldier], list[Soldier]], arsenals: list[Arsenal]
) -> Objective | None:
    sides = file.ours, file.theirs
    table, enemy = sides[side].objective, 1 - side
    if table is None:
        return None
    _check_parts(table, armies[side])
    _check_bounds(table, file)
    kill = _types_named("kill", table.kill, armies[enemy], arsenals[enemy], "the enemy")
    protect = _types_named("protect", table.protect, armies[side], arsenals[side], "this side")
    targets = sum(
        group.count[0]
        * sum(soldier.group == number and soldier.kind.name in kill for soldier in armies[enemy])
        // group.count[1]
        for number, group in enumerate(sides[enemy].units)
    )
    if table.kills and table.kills > targets:
        raise InputError(f"kills: {table.kills} is more than the {targets} of those units that every game has")
    guarded = sum(soldier.kind.name in protect for soldier in armies[side])
    if protect and table.losses >= guarded:
        raise InputError(f"losses: must be fewer than the {guarded} protected units, or nothing is protected")
    return Objective(kill, table.kills, protect, table.losses, table.hold, table.survive, table.leave)


def _check_parts(table: ObjectiveTable, army: list[Soldier]) -> None:
    if table.kills and not table.kill:
        raise InputError("kills: needs `kill`, the types that count")
    if table.losses and not table.protect:
        raise InputError("losses: needs `protect`, the types that count")
    if table.leave and not table.has_tasks:
        raise InputError("leave: needs `kill`, `hold` or `survive` to come first; to reach a place, give a `goal`")
    if not (table.has_tasks or table.protect):
        raise InputError("needs at least one of `kill`, `protect`, `hold` and `survive`")
    if table.leave and all(soldier.kind.building for soldier in army):
        raise InputError("leave: this side has only buildings")
    if table.has_tasks and any(soldier.task != "fight" for soldier in army):
        raise InputError("only `protect` goes with the tasks `move` and `scout`; to end at a place, give `leave`")


def _check_bounds(table: ObjectiveTable, file: ScenarioFile) -> None:
    for field, frames in (("survive", table.survive), ("hold.frames", table.hold and table.hold.frames)):
        if frames and frames > file.max_frames:
            raise InputError(
                f"{field}: {frames:,} is past the end of the game; raise max_frames from {file.max_frames:,}"
            )
    width, height = file.map.size
    for field, area in (("hold", table.hold), ("leave", table.leave)):
        if area and (area.at[0] >= width or area.at[1] >= height):
            raise InputError(f"{field}.at: ({area.at[0]}, {area.at[1]}) is off the {width} x {height} map")


def _types_named(field: str, names: list[str], army: list[Soldier], arsenal: Arsenal, whose: str) -> tuple[str, ...]:
    fielded = {soldier.kind.name: soldier.kind for soldier in army if "launched" not in soldier.kind.traits}
    found: list[str] = []
    for number, text in enumerate(names):
        with blame(f"{field}[{number}]"):
            name = arsenal.kind(text).name
            matches = [kind.name for kind in fielded.values() if name in _forms_of(kind)]
            if not matches:
                raise InputError(f"{whose} has no {name} that counts; it has {', '.join(fielded)}")
        found += matches
    return tuple(dict.fromkeys(found))


def _forms_of(kind: UnitSpec) -> list[str]:
    """A stock tank answers to its name in either mode."""
    stock = catalogue().units[kind.name].abilities if kind.name == kind.stock_name else []
    others = [ability.becomes for ability in stock if ability.becomes]
    return [kind.name, *others]
