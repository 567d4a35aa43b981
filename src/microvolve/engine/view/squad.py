"""What a controller has beside its View: which side it plays, what each unit is there for, and its orders."""

from microvolve.compiler import Array, Handle, Link, Record, compiled
from microvolve.engine.chance import Stream
from microvolve.engine.view.world import GUARD, LONG_AGO, NOBODY, World

FIGHT, TRAVEL, SCOUT = range(3)


class Command(Record):
    order: int
    target: int
    x: int
    y: int


class Member(Record):
    """What the squad knows about a unit. Most of it applies only to its own."""

    task: int
    goal_x: int  # its place in the formation at the goal; with no goal, where the enemy started
    goal_y: int
    command: Command  # the last one given
    command_frame: int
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
    member.command_frame = LONG_AGO
    member.reason = member.subject = member.nearest = member.promised_to = member.hunting = NOBODY
    member.promised = member.pledged = member.hunters = 0
