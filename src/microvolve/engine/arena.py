"""Making a checked scenario ready to play: its Model, and the edition of the engine that suits it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from microvolve.compiler import Assumptions, plain, records
from microvolve.engine.combat.attacks import COOLDOWN_EARLY
from microvolve.engine.frame import step
from microvolve.engine.geometry import quadrant
from microvolve.engine.model.figures import copy_fields, fill_type
from microvolve.engine.model.model import Group, Model, Recruit
from microvolve.engine.model.unit_types import MELEE, UnitType
from microvolve.engine.state.game import new_game
from microvolve.engine.state.start import find_room
from microvolve.engine.terrain.building import fill_rectangle, fill_terrain
from microvolve.engine.terrain.walls import no_walls
from microvolve.engine.view.sets import small_fight
from microvolve.engine.view.world import MAX_UNITS, NOBODY, WORD_BITS
from microvolve.errors import InputError
from microvolve.scenario.loading import SIDE_LABELS, Scenario
from microvolve.scenario.schema import TASKS
from microvolve.scenario.specs import UnitSpec

MAX_BULLETS = 8 * MAX_UNITS


@dataclass(frozen=True, eq=False)
class Arena:
    scenario: Scenario
    model: Model
    kinds: list[UnitSpec]  # as numbered in `Model.types`

    @property
    def slots(self) -> int:
        """The most units that one of its games can hold."""
        return len(self.model.recruits) + int(self.model.reserved_slots)

    @property
    def assumptions(self) -> Assumptions:
        """What the code that plays its games may take for granted."""
        return (small_fight,) if self.slots <= WORD_BITS else ()

    @cached_property
    def playable(self) -> Model:
        """The model, with the engine compiled for it."""
        ground = () if len(self.model.terrain.listings) else (no_walls,)
        self.model.step_address = step.assuming(*self.assumptions, *ground).address
        return self.model


def build_arena(scenario: Scenario, reserved_slots: int = 0, conceals: bool = False) -> Arena:
    file, model = scenario.file, Model()
    model.width, model.height = file.map.size
    model.max_frames, model.latency, model.jitter, model.rotation = (
        file.max_frames,
        file.latency,
        file.jitter,
        file.rotation,
    )
    model.reserved_slots, model.conceals = reserved_slots, conceals
    fill_terrain(model.terrain, scenario.ground)
    _fill_groups(model, scenario)
    kinds = _fill_recruits(model, scenario)
    _fill_types(model, kinds)
    model.bullet_capacity = _bullet_capacity(model)
    _move_recruits_apart(model, scenario)
    for _, memory in model.linked_memory():
        memory.flags.writeable = False
    return Arena(scenario, model, kinds)


def _fill_groups(model: Model, scenario: Scenario) -> None:
    entries = [
        (side, entry) for side, table in enumerate((scenario.file.ours, scenario.file.theirs)) for entry in table.units
    ]
    model.groups, first = records(Group, len(entries)), 0
    for group, (side, entry) in zip(model.groups, entries, strict=True):
        group.side, group.first, group.scatter = side, first, entry.scatter
        group.fewest, group.most = entry.count
        first += entry.count[1]


def _fill_recruits(model: Model, scenario: Scenario) -> list[UnitSpec]:
    """Return the types. Each side has its own, with its upgrades."""
    kinds: list[UnitSpec] = []
    model.recruits = records(Recruit, sum(map(len, scenario.armies)))
    recruits = iter(model.recruits)
    for army in scenario.armies:
        numbers: dict[str, int] = {}
        for soldier, recruit in zip(army, recruits, strict=False):
            if soldier.kind.name not in numbers:
                numbers[soldier.kind.name] = len(kinds)
                kinds.append(soldier.kind)
            copy_fields(soldier, recruit, "heading hp shields cooldown")
            recruit.type, recruit.task = numbers[soldier.kind.name], TASKS.index(soldier.task)
            recruit.x, recruit.y = soldier.at
            recruit.has_goal = soldier.goal is not None
            recruit.goal_x, recruit.goal_y = soldier.goal or (0, 0)
    return kinds


def _fill_types(model: Model, kinds: list[UnitSpec]) -> None:
    model.types, field = records(UnitType, len(kinds)), model.terrain.field
    for kind, spec in zip(model.types, kinds, strict=True):
        fill_type(kind, spec)
        whole_map = 0, 0, model.width - 1, model.height - 1  # flyers may cross the border
        left, top, right, bottom = whole_map if kind.flyer else (field.left, field.top, field.right, field.bottom)
        fill_rectangle(kind.area, left + kind.left, top + kind.up, right - kind.right, bottom - kind.down)


def _bullet_capacity(model: Model) -> int:
    """As many as could be in the air at once, if every shot flew for as long as it can."""
    types = plain(model.types)
    weapons = np.stack([types["ground_weapon"], types["air_weapon"]])
    longest_flight = (weapons["delay"] + weapons["bullet_lifetime"]).max(axis=0) + weapons["first"]["ready"].max(axis=0)
    shortest_cooldown = np.where(weapons["hits"], weapons["cooldown"], longest_flight + 2).min(axis=0) + COOLDOWN_EARLY
    by_type = (weapons["hits"] * (weapons["delivery"] != MELEE)).max(axis=0) * (longest_flight // shortest_cooldown + 1)
    return min(int(by_type[plain(model.recruits)["type"]].sum() + by_type.max() * model.reserved_slots), MAX_BULLETS)


def _move_recruits_apart(model: Model, scenario: Scenario) -> None:
    game = new_game(model)
    crowded_out = find_room(game, _placing_order(scenario))
    if crowded_out != NOBODY:
        side = int(crowded_out >= len(scenario.armies[0]))
        soldier = [*scenario.armies[0], *scenario.armies[1]][crowded_out]
        raise InputError(
            f"{scenario.source}: {SIDE_LABELS[side]}.units[{soldier.group}]: "
            f"there is no room to place the group around {soldier.at}"
        )
    for axis in "xy":
        plain(model.recruits)[axis] = plain(game.world.units)[axis][: len(model.recruits)]


def _placing_order(scenario: Scenario) -> Any:
    """Group by group, each from the corner that it faces away from."""
    keys = []
    for side, army in enumerate(scenario.armies):
        for soldier in army:
            across, down = quadrant.python(soldier.heading)
            keys.append((side, soldier.group, down * soldier.at[1], across * soldier.at[0]))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))
