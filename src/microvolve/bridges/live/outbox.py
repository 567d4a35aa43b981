"""The commands that a controller has given and the game has not yet been sent.

One waits here if the bot has no room for it on this frame, or if the game would drop it for the time being.
"""

from typing import Annotated

from microvolve.bridges.live.bwapi_orders import add_bwapi_command
from microvolve.bridges.live.records import Directive
from microvolve.bridges.live.view import LiveView
from microvolve.compiler import Array, Record, compiled
from microvolve.engine.model.abilities import DISABLED, LAUNCHED
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import Command, Squad
from microvolve.engine.view.world import ATTACK, GUARD, LONG_AGO, MAX_UNITS, NOBODY, Unit, World


class Mail(Record):
    serial: int  # of the unit that it is for
    queued: bool
    has_command: bool  # the member's `command` is still to be sent, as its `instant` is until that is GUARD
    sent_frame: int


class Outbox(Record):
    count: int
    queue: Annotated[Array[int], MAX_UNITS]  # slots, with the one that has waited longest first
    mail: Annotated[Array[Mail], MAX_UNITS]  # by slot


@compiled
def empty_outbox(outbox: Outbox) -> None:
    outbox.count = 0
    for mail in outbox.mail:
        mail.queued, mail.has_command, mail.sent_frame = False, False, LONG_AGO


@compiled
def _enqueue(outbox: Outbox, unit: Unit, has_command: bool) -> None:
    mail = outbox.mail[unit.id]
    mail.has_command = has_command or (mail.has_command and mail.serial == unit.serial)
    mail.serial = unit.serial
    if not mail.queued:
        mail.queued, outbox.queue[outbox.count] = True, unit.id
        outbox.count += 1


@compiled
def _must_wait(world: World, unit: Unit, command: Command) -> bool:
    """The game drops a command to a disabled unit, and an attack on one that is in stasis or invincible."""
    if unit.status & DISABLED:
        return True
    if command.order != ATTACK or command.target == NOBODY:
        return False
    return world.units[command.target].alive and not world.units[command.target].targetable


@compiled
def collect(outbox: Outbox, world: World, squad: Squad) -> None:
    """Take this frame's commands, and take back those on their way that the game will now drop."""
    for slot in squad.commanded[: squad.commanded_count]:
        _enqueue(outbox, world.units[slot], squad.members[slot].command_frame == world.frame)
    squad.commanded_count = 0
    for unit in members(world, squad.side):
        mail = outbox.mail[unit.id]
        on_its_way = mail.serial == unit.serial and world.frame - mail.sent_frame <= world.latency
        if on_its_way and _must_wait(world, unit, squad.members[unit.id].command):
            _enqueue(outbox, unit, True)


@compiled
def _write(view: LiveView, unit: Unit, command: Command, directive: Directive) -> bool:
    """Return False if the command no longer makes sense."""
    world, target = view.world, command.target
    if command.order == GUARD or (not world.units[target].alive if target != NOBODY else command.order == ATTACK):
        return False
    directive.unit, directive.target = view.slots.ids[unit.id], NOBODY if target == NOBODY else view.slots.ids[target]
    directive.kind, directive.x, directive.y, directive.tech = command.order, command.x, command.y, command.ability
    add_bwapi_command(world, unit, target, directive)
    return True


@compiled
def send(outbox: Outbox, view: LiveView, squad: Squad, directives: Array[Directive]) -> int:
    """Write as many commands as there is room for, and return how many that is."""
    world, written, kept = view.world, 0, 0
    for slot in outbox.queue[: outbox.count]:
        unit, member, mail = world.units[slot], squad.members[slot], outbox.mail[slot]
        if not unit.alive or unit.serial != mail.serial or world.types[unit.type].traits & LAUNCHED:
            member.instant.order, mail.has_command = GUARD, False
        if member.instant.order != GUARD and written < len(directives):
            written += not unit.status & DISABLED and _write(view, unit, member.instant, directives[written])
            member.instant.order = GUARD
        if mail.has_command and written < len(directives) and not _must_wait(world, unit, member.command):
            written += _write(view, unit, member.command, directives[written])
            mail.has_command, mail.sent_frame = False, world.frame
        mail.queued = mail.has_command or member.instant.order != GUARD
        outbox.queue[kept] = slot
        kept += mail.queued
    outbox.count = kept
    return written
