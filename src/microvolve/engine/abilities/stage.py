"""The abilities' part of a frame, which comes after movement and before units think."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.abilities.casting import give_up_order, pay_for, run_cast
from microvolve.engine.abilities.cloaking import FADING_FRAMES, cloak_allies, run_energy, switch_cloak
from microvolve.engine.abilities.effects import burn, tick
from microvolve.engine.abilities.explosives import run_mine, run_scarab
from microvolve.engine.abilities.forms import come_up_if_struck, lie_burrowed, run_change_of_form
from microvolve.engine.abilities.interceptors import run_interceptor
from microvolve.engine.abilities.launchers import run_launcher
from microvolve.engine.abilities.mending import mend_unbidden, run_mend
from microvolve.engine.abilities.passengers import board, obey_unload_commands, ride, run_boarding, run_unloading
from microvolve.engine.abilities.spells import advance_spells
from microvolve.engine.abilities.status import (
    check_presence,
    empower,
    set_status,
)
from microvolve.engine.model.abilities import (
    ANY_EFFECT,
    BURNS,
    BURROWED,
    CARRIED,
    CLOAKED,
    DISABLED,
    HALLUCINATION,
    INVISIBLE,
    LAUNCHED,
    UNDER_SWARM,
    UNDER_WEB,
    Action,
)
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.movement.steering import note_standing
from microvolve.engine.orders.commands import end_order, unlock
from microvolve.engine.stages import AT_THE_START, IN_EACH_FRAME
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import remove
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import mind_of
from microvolve.engine.view.nearby import members
from microvolve.engine.view.traits import abilities_of, ability_number, can_afford, is_ability_order
from microvolve.engine.view.world import (
    ALL_UNITS,
    GUARD,
    LOAD,
    NOBODY,
    REVERT,
    UNLOAD,
    UNLOAD_ALL,
    USE,
    Unit,
)
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES, TICK_FRAMES

PASSING_STATUS = CLOAKED | UNDER_SWARM | UNDER_WEB  # those that hold only while something keeps them up
# As in the recordings, whose units were made together, 100 frames before frame 0.
STARTING_TICK_PHASE, FIRST_DETECTION_FRAME, FIRST_STAGGER_FRAME = 4, 25, 50
STAGGER_FRAMES, STAGGER_PHASES = 300, 30


@compiled
def _begin(game: Game) -> None:
    """Give the units their powers, and put each in the status that its scenario, or a View, gave it."""
    world = game.world
    for unit in world.units[: world.unit_count]:
        if unit.alive:
            status, unit.status = unit.status, unit.status & HALLUCINATION
            empower(game, unit)
            if world.types[unit.type].launches != NOBODY:
                mind_of(unit).scan_frame = world.frame  # it looks round on every run
            game.powers[unit.id].phase_until, game.powers[unit.id].tick_phase = status, STARTING_TICK_PHASE
    for unit in world.units[: world.unit_count]:
        if unit.alive:
            _take_up_status(game, unit, game.powers[unit.id].phase_until)
    for unit in members(world, ALL_UNITS):
        if world.types[unit.type].cloaking_radius:
            cloak_allies(game, unit)
    for unit in members(world, ALL_UNITS):
        _keep_up_status(game, unit)
        check_presence(game, unit)
        game.powers[unit.id].detection_frame = world.frame + FIRST_DETECTION_FRAME


@compiled
def _take_up_status(game: Game, unit: Unit, status: int) -> None:
    powers, kind = game.powers[unit.id], game.world.types[unit.type]
    powers.phase_until = 0
    if status & CARRIED:
        board(game, unit, game.world.units[unit.carrier])
    if status & BURROWED:
        powers.phase = Phase.LURKING if kind.trigger_range else Phase.STARTING
        if kind.is_changed:
            set_status(game, unit, unit.status | BURROWED)
        else:
            lie_burrowed(game, unit)
    if status & CLOAKED and not kind.traits & INVISIBLE:
        powers.cloak_on = powers.draining = True
        powers.cloaked_until = powers.fading_frame = game.world.frame + FADING_FRAMES


@inlined
def _keep_up_status(game: Game, unit: Unit) -> None:
    powers, frame = game.powers[unit.id], game.world.frame
    passing = CLOAKED * (frame < powers.cloaked_until) | UNDER_SWARM * (frame < powers.covered_until - 1)
    passing |= UNDER_WEB * (frame < powers.webbed_until - 1)
    if passing != unit.status & PASSING_STATUS:
        set_status(game, unit, unit.status & ~PASSING_STATUS | passing)
    if unit.status & (CLOAKED | BURROWED) and frame >= powers.detection_frame:
        check_presence(game, unit)


@compiled
def _obey_instant(game: Game, unit: Unit) -> None:
    """A command that acts at once, and leaves the unit's order as it is."""
    world, command = game.world, mind_of(unit).instant
    order, command.order = command.order, GUARD
    if order == UNLOAD:  # `obey_unload_commands` has seen to it
        return
    number = ability_number(world, unit, command.ability)
    if number == NOBODY:
        return
    ability = world.abilities[number]
    if ability.action == Action.CLOAK:
        switch_cloak(game, unit, ability, order == USE)
    elif (
        order == USE
        and can_afford(unit, ability)
        and not (ability.cooldown and world.frame < game.powers[unit.id].spell_frame)
    ):
        pay_for(game, unit, number, unit.id, unit.x, unit.y)


@compiled
def _run_use(game: Game, unit: Unit) -> None:
    """The ability is the unit's own, or that of a mender that it is sent to."""
    world = game.world
    number = ability_number(world, unit, unit.ability)
    if number == NOBODY and unit.target != NOBODY:
        number = ability_number(world, world.units[unit.target], unit.ability)
        number = number if number != NOBODY and world.abilities[number].patient_comes else NOBODY
    if number == NOBODY:
        give_up_order(game, unit)
        return
    ability = world.abilities[number]
    if ability.action == Action.BURROW or ability.action == Action.TRANSFORM:
        run_change_of_form(game, unit, ability)
    elif unit.order == REVERT or unit.status & BURROWED:
        end_order(game, unit)
    elif ability.action == Action.MEND:
        run_mend(game, unit, ability)
    else:
        run_cast(game, unit, number)


@compiled
def _run_order(game: Game, unit: Unit) -> None:
    mind, order = mind_of(unit), unit.order
    mind.think_frame = game.world.frame + ORDER_CYCLE_FRAMES
    if not mind.started:
        game.powers[unit.id].phase = Phase.STARTING
    if order == LOAD:
        run_boarding(game, unit)
    elif order == UNLOAD_ALL:
        run_unloading(game, unit)
    else:
        _run_use(game, unit)
    note_standing(game, unit)
    mind.started |= unit.order == order and mind.think_frame > 0  # or else it has begun another


@compiled
def _run_launched(game: Game, unit: Unit) -> None:
    if unit.flyer:
        run_interceptor(game, unit)
    elif unit.carrier == NOBODY:
        if not unit.status & DISABLED:
            run_mine(game, unit)
    else:
        run_scarab(game, unit)


@compiled
def _run_own_abilities(game: Game, unit: Unit, kind: UnitType) -> None:
    """What a unit that is able to act does without being told."""
    if kind.cloaking_radius:
        cloak_allies(game, unit)
    for ability in abilities_of(game.world, kind):
        if ability.automatic_within:
            mend_unbidden(game, unit, ability)


@inlined
def _run_body(game: Game, unit: Unit, kind: UnitType) -> None:
    """What happens to a unit, whatever it is doing."""
    powers, frame = game.powers[unit.id], game.world.frame
    powers.tended = False
    if kind.energy:
        run_energy(game, unit)
    if unit.status & ANY_EFFECT and (frame + powers.tick_phase) % TICK_FRAMES == 0:
        tick(game, unit)
    if kind.traits & BURNS and unit.alive:
        burn(game, unit)
    if unit.status & CARRIED and unit.alive:
        ride(game, unit)
    if frame == powers.expiry_frame and unit.alive:
        remove(game, unit)


@inlined
def _run_mind(game: Game, unit: Unit, kind: UnitType) -> None:
    mind, frame = mind_of(unit), game.world.frame
    if mind.instant.order != GUARD:
        _obey_instant(game, unit)
    if frame == game.powers[unit.id].unlock_frame and unit.order == USE:
        unlock(game, unit)
    if unit.status & BURROWED:
        come_up_if_struck(game, unit)
    if kind.ability_count + kind.cloaking_radius and not (mind.inactive or unit.status & (HALLUCINATION | CARRIED)):
        _run_own_abilities(game, unit, kind)
    if is_ability_order(unit.order) and frame >= mind.think_frame:
        _run_order(game, unit)
    if kind.launches != NOBODY:
        run_launcher(game, unit)


@compiled
def _stagger_detection(game: Game) -> None:
    living = 0
    for unit_id in game.shuffled[: game.world.unit_count]:
        if game.world.units[unit_id].alive:
            game.powers[unit_id].detection_frame = game.world.frame + living % STAGGER_PHASES
            living += 1


@compiled
def _run_frame(game: Game) -> None:
    world = game.world
    if world.frame % STAGGER_FRAMES == FIRST_STAGGER_FRAME:
        _stagger_detection(game)
    obey_unload_commands(game)
    for unit_id in game.shuffled[: world.unit_count]:
        unit = world.units[unit_id]
        if unit.alive:
            _run_body(game, unit, world.types[unit.type])
        if unit.alive and world.types[unit.type].traits & LAUNCHED:
            _run_launched(game, unit)
        elif unit.alive:
            _run_mind(game, unit, world.types[unit.type])
    advance_spells(game, 0)
    for unit in members(world, ALL_UNITS):
        _keep_up_status(game, unit)


@compiled
def run_abilities(game: Game, moment: int) -> None:
    if moment == AT_THE_START:
        _begin(game)
    elif moment == IN_EACH_FRAME:
        _run_frame(game)
    else:
        advance_spells(game, game.state.spell_count - 1)
