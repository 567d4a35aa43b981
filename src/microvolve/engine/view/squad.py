"""What a controller has beside its View: which side it plays, what each unit is there for, and its orders."""

from typing import Annotated

from microvolve.compiler import Array, Handle, Link, Record, compiled
from microvolve.engine.chance import Stream
from microvolve.engine.view.world import GUARD, LONG_AGO, NOBODY, World
from microvolve.limits import FIRST_OWN_TECH, MAX_SIDE_TYPES

FIGHT, TRAVEL, SCOUT = range(3)
MAX_TECHS = FIRST_OWN_TECH + 2 * MAX_SIDE_TYPES


class Command(Record):
    order: int
    target: int
    x: int
    y: int
    ability: int  # a tech, or NOBODY


class Member(Record):
    """What the squad knows about a unit. Most of it applies only to its own."""

    task: int
    goal_x: int  # its place in the formation at the goal; with no goal, where the enemy started
    goal_y: int
    command: Command  # the last one given
    command_frame: int
    instant: Command  # one that leaves its order as it is, until that is sent; GUARD if none
    instant_frame: int
    reserved: bool  # the common rules have charge of it on this frame, and other commands to it are dropped
    used_on: bool  # of an enemy: the common rules have cast on it what they cast only once
    looked_for: bool  # of an enemy: the place where it was last seen has been searched
    reason: int  # index of the controller's rule that gave the command
    subject: int  # the unit that the rule had in mind, or NOBODY
    nearest: int  # the last answer of `closest_enemy`, which narrows the next search
    promised_to: int  # the enemy that its next attack is pledged against, or NOBODY
    promised: int
    pledged: int  # of an enemy: the damage that the squad has pledged against it
    hunters: int  # of any unit: how many are attacking it, once `count_hunters` has run
    hunting: int  # the unit in whose `hunters` it is counted, or NOBODY


class Squad(Handle):
    side: int
    enemy_side: int
    leader: int  # the id of its first unit, whose parameters and goal stand for the whole squad
    fresh: bool  # this is the controller's first call of the game
    variant: int  # which of the players that share the controller's function this is
    chance: Stream
    commanded_count: int
    rest_until: int  # the controller needs no call before this frame, unless the world's count of changes rises
    # For `controllers/common_rules`.
    first_common_reason: int
    searches: bool  # under fog it looks beyond the enemy's start
    search_x: int
    search_y: int
    search_until: int
    centre_x: int
    centre_y: int
    tech_frames: Annotated[Array[int], MAX_TECHS]  # when it last cast each
    members: Link[Array[Member]]  # by unit id
    commanded: Link[Array[int]]  # ids of the units given a command on this frame


@compiled
def write_command(command: Command, order: int, target: int, x: int, y: int) -> None:
    command.order, command.target, command.x, command.y = order, target, x, y


@compiled
def enlist(world: World, squad: Squad, unit_id: int) -> None:
    """Begin the squad's knowledge of a slot's unit. Until it is given another, its task is to fight."""
    member, enemy = squad.members[unit_id], world.sides[squad.enemy_side]
    member.task, member.goal_x, member.goal_y = FIGHT, enemy.start_x, enemy.start_y
    write_command(member.command, GUARD, NOBODY, 0, 0)
    member.command_frame = member.instant_frame = LONG_AGO
    member.instant.order, member.command.ability = GUARD, NOBODY
    member.reserved = member.used_on = member.looked_for = False
    member.reason = member.subject = member.nearest = member.promised_to = member.hunting = NOBODY
    member.promised = member.pledged = member.hunters = 0
