"""Making a checked scenario ready to play: its Model, and the edition of the engine that suits it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from microvolve.compiler import Assumptions, Routine, linkable, plain, records
from microvolve.engine.abilities.stage import run_abilities
from microvolve.engine.frame import step
from microvolve.engine.geometry import quadrant
from microvolve.engine.model.abilities import BURROWED, CARRIED, CLOAKED
from microvolve.engine.model.capacities import bullet_capacity, slots_for_births, spell_capacity
from microvolve.engine.model.figures import copy_fields, fill_objective
from microvolve.engine.model.model import Group, Model, Recruit
from microvolve.engine.model.type_table import TypeTable
from microvolve.engine.objectives import run_objectives
from microvolve.engine.state.game import new_game
from microvolve.engine.state.start import find_room
from microvolve.engine.terrain.building import fill_terrain, fit_to_map
from microvolve.engine.terrain.walls import no_walls
from microvolve.engine.view.sets import small_fight
from microvolve.engine.view.world import MAX_UNITS, NOBODY, WORD_BITS
from microvolve.engine.vision.discs import disc_table, radius_of
from microvolve.engine.vision.fog import run_fog
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.scenario.loading import SIDE_LABELS, Scenario
from microvolve.scenario.schema import TASKS
from microvolve.scenario.specs import UnitSpec

_STATUS = {None: 0, "burrowed": BURROWED, "cloaked": CLOAKED}


@dataclass(frozen=True, eq=False)
class Arena:
    scenario: Scenario
    model: Model
    kinds: list[UnitSpec]  # as numbered in `Model.types`
    starting_kinds: int  # how many of those, from the first, the armies start with

    @cached_property
    def players_types(self) -> list[dict[int, str]]:
        """By player: the names of the types that it may field and that results count, by their numbers."""
        numbers, split = plain(self.model.recruits)["type"].tolist(), len(self.scenario.armies[0])
        ours, theirs = (
            {number: self.kinds[number].name for number in part if "launched" not in self.kinds[number].traits}
            for part in (numbers[:split], numbers[split:])
        )
        return [ours | theirs, theirs | ours] if self.scenario.file.swap_ends else [ours, theirs]

    @cached_property
    def counted_types(self) -> int:
        """For how many types outcomes give each player's losses: none, if each player has only one."""
        return self.starting_kinds if any(len(set(types.values())) > 1 for types in self.players_types) else 0

    @cached_property
    def needs_common_rules(self) -> bool:
        """Whether it has abilities, fog, or unarmed units that should keep up with armed ones."""
        escorted = any(
            any(soldier.kind.weapons for soldier in army)
            and any(soldier.kind.top_speed and not soldier.kind.weapons for soldier in army)
            for army in self.scenario.armies
        )
        return bool(self.model.has_abilities or self.model.foggy or escorted)

    @property
    def slots(self) -> int:
        """The most units that one of its games can hold."""
        return len(self.model.recruits) + int(self.model.reserved_slots)

    @property
    def assumptions(self) -> Assumptions:
        """What the code that plays its games may take for granted."""
        return (small_fight,) if self.slots <= WORD_BITS else ()

    @property
    def programs(self) -> dict[str, Routine[..., Any]]:
        """The parts of the engine that its games need, the largest first, by the Model's field for each address."""
        ground = () if len(self.model.terrain.listings) else (no_walls,)
        programs: dict[str, Routine[..., Any]] = {"step_address": step.assuming(*self.assumptions, *ground)}
        if self.model.has_abilities:
            programs["abilities_address"] = run_abilities
        if self.model.foggy:
            programs["fog_address"] = run_fog
        if any(self.scenario.objectives):
            programs["objectives_address"] = run_objectives
        return programs

    @cached_property
    def playable(self) -> Model:
        """The model, with the engine compiled for it."""
        for field, program in self.programs.items():
            setattr(self.model, field, program.address)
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
    starting = ((side, soldier.kind.name) for side, army in enumerate(scenario.armies) for soldier in army)
    table = TypeTable(scenario.arsenals, starting, file.counts)
    model.has_abilities, model.foggy, model.conceals = (
        table.has_abilities,
        file.fog,
        conceals or file.fog or table.conceals,
    )
    model.sight_tiles = max(radius_of.python(kind.sight) for kind in table.kinds)
    model.discs = linkable(disc_table() if file.fog else np.zeros((0, 0), np.int64))
    with blame(scenario.source):
        fill_terrain(model.terrain, scenario.ground)
    _fill_groups(model, scenario)
    _fill_recruits(model, scenario, table)
    _fill_types(model, table)
    _fill_objectives(model, scenario, table)
    model.reserved_slots = min(reserved_slots + slots_for_births(scenario), MAX_UNITS - len(model.recruits))
    model.bullet_capacity, model.spell_capacity = bullet_capacity(model), spell_capacity(model)
    _move_recruits_apart(model, scenario)
    for _, memory in model.linked_memory():
        memory.flags.writeable = False
    return Arena(scenario, model, table.kinds, table.starting_count)


def _fill_groups(model: Model, scenario: Scenario) -> None:
    entries = [
        (side, entry) for side, table in enumerate((scenario.file.ours, scenario.file.theirs)) for entry in table.units
    ]
    model.groups, first = records(Group, len(entries)), 0
    for group, (side, entry) in zip(model.groups, entries, strict=True):
        group.side, group.first, group.scatter = side, first, entry.scatter
        group.fewest, group.most, group.party = *entry.count, 1 + len(entry.cargo)
        first += group.most * group.party


def _fill_recruits(model: Model, scenario: Scenario, table: TypeTable) -> None:
    model.recruits = records(Recruit, sum(map(len, scenario.armies)))
    recruits = iter(model.recruits)
    for side, army in enumerate(scenario.armies):
        for soldier, recruit in zip(army, recruits, strict=False):
            copy_fields(soldier, recruit, "heading hp shields cooldown energy ammo")
            recruit.type, recruit.task = table.number(side, soldier.kind.name), TASKS.index(soldier.task)
            recruit.status = CARRIED if soldier.carried else _STATUS[soldier.state]
            recruit.x, recruit.y = soldier.at
            recruit.has_goal = soldier.goal is not None
            recruit.goal_x, recruit.goal_y = soldier.goal or (0, 0)


def _fill_types(model: Model, table: TypeTable) -> None:
    model.types, model.abilities = table.fill()
    fit_to_map.python(model.types, model.width, model.height)


def _fill_objectives(model: Model, scenario: Scenario, table: TypeTable) -> None:
    table.mark(model.types, scenario.objectives)
    for objective, spec in zip(model.objectives, scenario.objectives, strict=True):
        if spec:
            fill_objective(objective, spec)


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
