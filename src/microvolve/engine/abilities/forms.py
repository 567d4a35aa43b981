"""Sieging and burrowing, and coming out of either. Nothing interrupts a change of form."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import set_status
from microvolve.engine.combat.weapons import is_armed
from microvolve.engine.geometry import HALF_TURN, angle_between
from microvolve.engine.model.abilities import BURROWED, CHANGING_FORM, IRRADIATE, Ability, Action
from microvolve.engine.movement.steering import stop
from microvolve.engine.orders.commands import begin_order, end_order, give_order
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import change_type
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, facing_of, mind_of
from microvolve.engine.view.traits import abilities_of, takes_commands
from microvolve.engine.view.world import GUARD, NOBODY, REVERT, Unit
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES


@compiled
def _halting_frames(game: Game, unit: Unit, ability: Ability) -> int:
    """A unit that was moving sees that it has stopped only when its order next runs."""
    if not body_of(unit).moving:
        return 0
    return ORDER_CYCLE_FRAMES if ability.action == Action.BURROW and not game.world.types[unit.type].eager else 1


@compiled
def _turning_frames(game: Game, unit: Unit, ability: Ability, going_back: bool) -> int:
    """A turret turns the opposite way before the change back."""
    kind = game.world.types[unit.type]
    if ability.heading == NOBODY:
        return 0
    if going_back:
        angle, rate = angle_between(facing_of(unit), ability.heading + HALF_TURN), kind.turret_turn_rate
    else:
        angle, rate = angle_between(unit.heading, ability.heading), kind.turn_rate
    return max(-(-angle // max(rate, 1)), 1)


@compiled
def _take_other_form(game: Game, unit: Unit) -> bool:
    """A unit that comes up out of the ground needs room. Return False if there is none yet."""
    order, tech = unit.order, unit.ability
    changed = change_type(game, unit, game.world.types[unit.type].other_form)
    unit.order, unit.ability, mind_of(unit).started = order, tech, True
    return changed


@compiled
def lie_burrowed(game: Game, unit: Unit) -> None:
    set_status(game, unit, unit.status | BURROWED)
    if game.world.types[unit.type].ability_count:
        change_type(game, unit, game.world.types[unit.type].other_form)


@compiled
def _finish(game: Game, unit: Unit, ability: Ability) -> None:
    if unit.order == REVERT:
        if not _take_other_form(game, unit):
            game.powers[unit.id].phase_until += ORDER_CYCLE_FRAMES
            return
    elif ability.action == Action.BURROW:
        lie_burrowed(game, unit)
    begin_order(game, unit, GUARD, NOBODY, 0, 0)
    set_status(game, unit, unit.status & ~CHANGING_FORM)
    mind_of(unit).think_frame = game.world.frame + 1 + (unit.status & BURROWED != 0)


@compiled
def run_change_of_form(game: Game, unit: Unit, ability: Ability) -> None:
    powers, frame, going_back = game.powers[unit.id], game.world.frame, unit.order == REVERT
    if powers.phase == Phase.STARTING:
        if going_back != game.world.types[unit.type].is_changed:
            end_order(game, unit)
            return
        wait = _halting_frames(game, unit, ability) + _turning_frames(game, unit, ability, going_back)
        stop(game, unit)
        set_status(game, unit, unit.status & ~BURROWED | CHANGING_FORM)
        powers.phase, powers.phase_until = Phase.TURNING, frame + wait
    if powers.phase == Phase.TURNING and frame >= powers.phase_until:
        powers.phase, powers.phase_until = (
            Phase.CHANGING,
            frame + (ability.frames_back if going_back else ability.frames),
        )
        if ability.action == Action.TRANSFORM and not going_back:
            unit.heading = unit.course = ability.heading
            _take_other_form(game, unit)
    mind_of(unit).think_frame = powers.phase_until
    if powers.phase == Phase.CHANGING and frame >= powers.phase_until:
        _finish(game, unit, ability)


@compiled
def come_up_if_struck(game: Game, unit: Unit) -> None:
    """For a burrowed unit. One that fights from there stays down, and so does one that would spread irradiation."""
    kind = game.world.types[unit.type]
    if mind_of(unit).struck_frame == game.world.frame - 1 and not is_armed(kind) and not unit.status & IRRADIATE:
        for ability in abilities_of(game.world, kind):
            if ability.action == Action.BURROW and takes_commands(game.world, unit):
                give_order(game, unit, REVERT, NOBODY, 0, 0)
                unit.ability = ability.tech
