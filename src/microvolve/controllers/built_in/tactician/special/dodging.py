"""Getting out of the way of spells, lines of fire, bombs and undetected enemies, and shooting mines."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import (
    LEAVING_SPELL,
    SCATTERING,
    SHUNNING,
    SIDESTEPPING,
    SWEEPING,
)
from microvolve.controllers.built_in.tactician.special.senses import steer, triggers_mines
from microvolve.controllers.built_in.tactician.threats import FAR, crowding_ally
from microvolve.controllers.shared.ability_commands import launched_units
from microvolve.controllers.shared.commands import attack
from microvolve.controllers.shared.senses import (
    around,
    enemies,
    frames_to_load,
    friends,
    kind_of,
    longest_range,
    weapon_range,
)
from microvolve.controllers.shared.targets import nearest_by_gap
from microvolve.engine.combat.weapons import can_attack, is_armed, weapon_against
from microvolve.engine.geometry import (
    HALF_TURN,
    QUARTER_TURN,
    along,
    angle_between,
    bearing,
    direction,
    gap,
    gap_to_point,
    length,
)
from microvolve.engine.model.abilities import IRRADIATE, ORGANIC, Zone
from microvolve.engine.model.unit_types import FINE, LINE
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import qualifies, traits_of
from microvolve.engine.view.world import ATTACK, NOBODY, Unit, World

STEP_PX = 96
SPREADING_EFFECT_PX = 32  # how far an effect that harms its bearer's neighbours reaches
LINE_WINDUP_FRAMES = 4
SWEEP_FRAMES = 24  # that a unit is given to shoot a mine
SAFE_SWEEP_PX = 96  # a unit with no more range would be caught in the blast


@compiled
def _step_away(world: World, squad: Squad, unit: Unit, x: int, y: int, reason: int, subject: int) -> None:
    """One that stands on the very point goes back the way that it faces from."""
    heading = direction(unit.x - x, unit.y - y) if unit.x != x or unit.y != y else unit.heading + HALF_TURN
    dx, dy = along(heading, STEP_PX)
    steer(world, squad, unit, unit.x + dx, unit.y + dy, reason, subject)


@compiled
def leave_spells(world: World, squad: Squad, unit: Unit, numbers: Numbers) -> bool:
    """Leave an area that hurts or disarms. One whose affliction hurts its neighbours leaves them."""
    for spell in world.spells[: world.spell_count]:
        ability = world.abilities[spell.ability]
        harmful = ability.zone == Zone.PULSE or (ability.zone == Zone.DISARM and is_armed(kind_of(world, unit)))
        inside = harmful and gap_to_point(unit, spell.x, spell.y) < ability.radius + numbers.spell_margin
        if inside and qualifies(world, spell.side, unit, ability.affects):
            _step_away(world, squad, unit, spell.x, spell.y, LEAVING_SPELL, NOBODY)
            return True
    if unit.status & IRRADIATE:
        for ally in around(world, unit.side, unit, SPREADING_EFFECT_PX + int(numbers.spell_margin)):
            if ally.id != unit.id and traits_of(world, ally) & (ORGANIC | IRRADIATE) == ORGANIC:
                _step_away(world, squad, unit, ally.x, ally.y, LEAVING_SPELL, NOBODY)
                return True
    return False


@compiled
def sidestep_lines(world: World, squad: Squad, unit: Unit, numbers: Numbers) -> bool:
    """Run across a line of fire, from just before the shot until it has passed."""
    for enemy in enemies(world, squad):
        weapon = weapon_against(world, enemy, unit)
        if weapon.delivery != LINE or enemy.target == NOBODY or gap(unit, enemy) > weapon.range + weapon.splash_outer:
            continue
        aim, dx, dy = world.units[enemy.target], unit.x - enemy.x, unit.y - enemy.y
        flight = LINE_WINDUP_FRAMES + length(dx, dy) * FINE // max(weapon.fine_bullet_speed, 1)
        due = 0 < enemy.cooldown <= numbers.sidestep + world.latency
        aim_x, aim_y = aim.x - enemy.x, aim.y - enemy.y
        aside = (aim_x * dy - aim_y * dx) // max(length(aim_x, aim_y), 1)  # clockwise from the line
        in_line = aim_x * dx + aim_y * dy > 0 and abs(aside) <= weapon.splash_outer + unit.right - unit.left
        if in_line and (due or world.frame - enemy.shot_frame < flight - world.latency):
            across = bearing(enemy, unit) + QUARTER_TURN
            clockwise = aside > 0 if aside else angle_between(unit.heading, across) < QUARTER_TURN
            dx, dy = along(across if clockwise else across + HALF_TURN, STEP_PX)
            steer(world, squad, unit, unit.x + dx, unit.y + dy, SIDESTEPPING, enemy.id)
            return True
    return False


@compiled
def _victim_of(world: World, squad: Squad, bomb: Unit) -> int:
    """Its launcher's target, or else the nearest unit that sets off mines; or NOBODY."""
    if bomb.carrier != NOBODY and world.units[bomb.carrier].target != NOBODY:
        return world.units[bomb.carrier].target
    victim, least = NOBODY, FAR
    for unit in friends(world, squad):
        if triggers_mines(world, unit) and gap(unit, bomb) < least:
            victim, least = unit.id, gap(unit, bomb)
    return victim


@compiled
def scatter_from_bombs(world: World, squad: Squad, unit: Unit, numbers: Numbers) -> bool:
    """The victim of a running scarab or mine and its neighbours part from one another."""
    for bomb in launched_units(world):
        if bomb.side == unit.side or bomb.flyer or bomb.fine_speed == 0:
            continue
        room, victim = (
            int(numbers.blast_room * kind_of(world, bomb).ground_weapon.splash_outer),
            _victim_of(world, squad, bomb),
        )
        other = crowding_ally(world, unit, room) if victim == unit.id else victim
        if other != NOBODY and gap(unit, world.units[other]) < room:
            _step_away(world, squad, unit, world.units[other].x, world.units[other].y, SCATTERING, other)
            return True
    return False


@compiled
def sweep_mines(world: World, squad: Squad, unit: Unit, numbers: Numbers, notes: Array[Notes]) -> bool:
    """One loaded unit with range enough is told to shoot each mine that shows."""
    command, reach = squad.members[unit.id].command, kind_of(world, unit).ground_weapon.range
    if squad.members[unit.id].reason == SWEEPING and command.order == ATTACK and command.target != NOBODY:
        waiting = world.units[command.target].alive and world.frame < notes[command.target].swept_until
        if waiting and unit.shot_frame <= squad.members[unit.id].command_frame:
            return True
    if reach <= SAFE_SWEEP_PX or frames_to_load(world, unit) > 0 or kind_of(world, unit).launches != NOBODY:
        return False
    for mine in launched_units(world):
        lies = mine.side != unit.side and kind_of(world, mine).trigger_range > 0 and mine.fine_speed == 0
        if lies and world.frame >= notes[mine.id].swept_until and gap(unit, mine) <= reach + numbers.sweep_reach:
            notes[mine.id].swept_until = world.frame + SWEEP_FRAMES
            attack(world, squad, unit, mine, SWEEPING)
            return True
    return False


@compiled
def shun_hidden(world: World, squad: Squad, unit: Unit, numbers: Numbers, notes: Array[Notes]) -> bool:
    """With nothing in range to shoot, keep out of the range of an enemy that cannot be shot."""
    for enemy in members(world, owned_by(squad.enemy_side)):
        if world.frame < notes[enemy.id].hidden_until and can_attack(world, enemy, unit):
            margin = gap(unit, enemy) - weapon_range(world, enemy, unit)
            if margin < numbers.shun:
                prey = nearest_by_gap(world, squad, unit)
                if prey != NOBODY and gap(unit, world.units[prey]) <= longest_range(world, unit) + STEP_PX:
                    return False
                _step_away(world, squad, unit, enemy.x, enemy.y, SHUNNING, NOBODY)
                return True
    return False
