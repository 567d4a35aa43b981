"""Telling a squad's units what they are there for: where each side started, and each unit's task and goal."""

import math
from typing import Annotated

from microvolve.bridges.live.records import Sighting
from microvolve.bridges.live.view import LiveView, usual_type
from microvolve.compiler import Array, Handle, Link, Record, compiled
from microvolve.controllers.shared.commands import attack_move, is_idle
from microvolve.controllers.shared.senses import cell_walkable, friends
from microvolve.engine.geometry import length
from microvolve.engine.model.abilities import LAUNCHED
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.squad import FIGHT, Squad
from microvolve.engine.view.world import CELL_PX, MAX_UNITS, NOBODY, Unit, World
from microvolve.scenario.formations import PITCH_MARGIN_PX

ARRIVED_PX = 128
MARCHING_FRAMES = 24  # between two orders to a unit that has stopped short of the goal


class Post(Record):
    """The mission that a scenario gives to the unit that starts at a place."""

    x: int
    y: int
    task: int
    goal_x: int  # NOBODY for where the enemy started
    goal_y: int


class Briefing(Handle):
    has_goal: bool  # the bot has set one
    is_new: bool  # it has not been told to the squad yet
    task: int
    goal_x: int
    goal_y: int
    goal_frame: int  # on which the squad was told
    started: Annotated[Array[int], 2]  # by side: whether its start is known
    serials: Annotated[Array[int], MAX_UNITS]  # by slot: the unit that has been briefed
    posts: Link[Array[Post]]


@compiled
def note_start(briefing: Briefing, view: LiveView, side: int, sightings: Array[Sighting]) -> None:
    """A side starts at the centre of the first units that are reported, whether or not they are in sight."""
    count = x = y = 0
    for seen in sightings[: 0 if briefing.started[side] else len(sightings)]:
        kind = usual_type(view, side, seen)
        if kind != NOBODY and seen.carrier == NOBODY and not view.world.types[kind].traits & LAUNCHED:
            count, x, y = count + 1, x + int(seen.x), y + int(seen.y)
    if count:
        briefing.started[side] = 1
        view.world.sides[side].start_x, view.world.sides[side].start_y = x // count, y // count


@compiled
def _place_in_square(world: World, squad: Squad, unit: Unit, goal_x: int, goal_y: int) -> tuple[int, int]:
    """Its rows fill from the top. A unit whose place is not walkable makes for the goal itself."""
    count, rank, breadth = 0, 0, 0
    for other in friends(world, squad):
        count, rank = count + 1, rank + (other.y < unit.y or (other.y == unit.y and other.id < unit.id))
        breadth = max(breadth, other.right - other.left + 1, other.bottom - other.top + 1)
    columns, pitch = math.ceil(math.sqrt(count)), breadth + PITCH_MARGIN_PX
    x = goal_x + (2 * (rank % columns) - (columns - 1)) * pitch // 2
    y = goal_y + (2 * (rank // columns) - (count - 1) // columns) * pitch // 2
    on_map = 0 <= x < world.width and 0 <= y < world.height
    return (x, y) if on_map and (unit.flyer or cell_walkable(world, x // CELL_PX, y // CELL_PX)) else (goal_x, goal_y)


@compiled
def _take_nearest_post(briefing: Briefing, squad: Squad, unit: Unit) -> None:
    nearest = briefing.posts[0]
    for post in briefing.posts:
        if length(post.x - unit.x, post.y - unit.y) < length(nearest.x - unit.x, nearest.y - unit.y):
            nearest = post
    member = squad.members[unit.id]
    member.task = nearest.task
    if nearest.goal_x != NOBODY:
        member.goal_x, member.goal_y = nearest.goal_x, nearest.goal_y


@compiled
def brief(briefing: Briefing, world: World, squad: Squad) -> None:
    """Brief the units that are new, or all of them if the goal is."""
    enemy = world.sides[squad.enemy_side]
    for unit in members(world, owned_by(squad.side)):
        if not unit.alive or (briefing.serials[unit.id] == unit.serial and not briefing.is_new):
            continue
        member, briefing.serials[unit.id] = squad.members[unit.id], unit.serial
        member.task, member.goal_x, member.goal_y = FIGHT, enemy.start_x, enemy.start_y
        if briefing.has_goal:
            member.task, member.goal_x, member.goal_y = briefing.task, briefing.goal_x, briefing.goal_y
            if briefing.task != FIGHT and briefing.is_new:
                member.goal_x, member.goal_y = _place_in_square(world, squad, unit, briefing.goal_x, briefing.goal_y)
        elif squad.fresh and len(briefing.posts):
            _take_nearest_post(briefing, squad, unit)
    if briefing.is_new:
        briefing.goal_frame, leader = world.frame, squad.members[squad.leader]
        if not world.units[squad.leader].alive:  # its goal still stands for the squad's
            leader.goal_x, leader.goal_y = briefing.goal_x, briefing.goal_y
    briefing.is_new = False


@compiled
def march(briefing: Briefing, world: World, squad: Squad) -> None:
    """Most controllers give no order while no enemy is in sight, so the squad is sent on to the goal for them."""
    if not briefing.has_goal or briefing.task != FIGHT or world.sides[squad.enemy_side].living:
        return
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        due = is_idle(world, squad, unit) and world.frame - member.command_frame >= MARCHING_FRAMES
        stale = member.command_frame < briefing.goal_frame
        far = length(unit.x - briefing.goal_x, unit.y - briefing.goal_y) > ARRIVED_PX
        if (due or stale) and far and world.types[unit.type].movement != FIXED:
            attack_move(world, squad, unit, briefing.goal_x, briefing.goal_y, NOBODY)
