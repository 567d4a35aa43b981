"""Healing, repair and the recharging of shields, which go on frame after frame."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.casting import approach, give_up_order, is_thwarted
from microvolve.engine.abilities.status import set_energy
from microvolve.engine.combat.damage import restore
from microvolve.engine.combat.regeneration import regenerate
from microvolve.engine.geometry import Box, contains, gap, length
from microvolve.engine.model.abilities import CARRIED, DISABLED, STASIS, Ability
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.steering import face, note_standing, stop
from microvolve.engine.orders.agenda import SCAN_FRAMES
from microvolve.engine.orders.commands import begin_order, end_order
from microvolve.engine.orders.pursuit import chase
from microvolve.engine.state.game import Game
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import mind_of
from microvolve.engine.view.nearby import near
from microvolve.engine.view.squad import write_command
from microvolve.engine.view.traits import qualifies
from microvolve.engine.view.world import ATTACK_MOVE, GUARD, HOLD, NOBODY, USE, Unit


@compiled
def _fine_need(game: Game, patient: Unit, ability: Ability) -> int:
    regenerate(game, patient)
    kind, mind = game.world.types[patient.type], mind_of(patient)
    return kind.shields * FINE - mind.fine_shields if ability.mends_shields else kind.hp * FINE - mind.fine_hp


@compiled
def _can_mend(game: Game, mender: Unit, patient: Unit, ability: Ability) -> bool:
    if patient.id == mender.id or not (patient.alive and mender.alive) or patient.status & (STASIS | CARRIED):
        return False
    kind = game.world.types[patient.type]
    if not (patient.shields < kind.shields if ability.mends_shields else mind_of(patient).fine_hp < kind.hp * FINE):
        return False
    has_a_rate = ability.fine_rate + kind.fine_repair_rate > 0
    return has_a_rate and not mender.status & DISABLED and qualifies(game.world, mender.side, patient, ability.affects)


@compiled
def _find_patient(game: Game, mender: Unit, ability: Ability, radius: int, reach: int) -> int:
    """The nearest that no other is tending, with its centre in this square and its edge within this reach."""
    area = Box(mender.x - radius, mender.y - radius, mender.x + radius - 1, mender.y + radius - 1)
    chosen, nearest = NOBODY, 0
    for patient in near(game.world, mender.side, area):
        tended = game.powers[patient.id].tended
        if not tended and contains(area, patient.x, patient.y) and _can_mend(game, mender, patient, ability):
            distance = length(patient.x - mender.x, patient.y - mender.y)
            if gap(mender, patient) <= reach and (chosen == NOBODY or distance < nearest):
                chosen, nearest = patient.id, distance
    return chosen


@compiled
def _mend(game: Game, mender: Unit, patient: Unit, ability: Ability) -> bool:
    """One frame's worth. Return False if the mender is short of energy."""
    fine_rate = ability.fine_rate if ability.fine_rate else game.world.types[patient.type].fine_repair_rate
    amount = min(fine_rate, _fine_need(game, patient, ability))
    left = game.powers[mender.id].fine_energy - int(amount * ability.energy_per_point)
    if left < 0:
        return False
    set_energy(game, mender, left)
    restore(game, patient, 0 if ability.mends_shields else amount, amount if ability.mends_shields else 0)
    if ability.automatic_within:
        game.powers[patient.id].tended = True
    return True


@compiled
def _finish(game: Game, unit: Unit) -> None:
    """One that has been at work takes a frame more to stand up."""
    give_up_order(game, unit)
    mind_of(unit).think_frame = game.world.frame + 1 + (game.powers[unit.id].phase == Phase.MENDING)


@compiled
def run_mend(game: Game, unit: Unit, ability: Ability) -> None:
    """The unit is the mender or, for an ability whose patient comes to it, the patient."""
    world, powers = game.world, game.powers[unit.id]
    if ability.automatic_within and unit.target != NOBODY and game.powers[unit.target].tended:
        unit.target = _find_patient(game, unit, ability, ability.automatic_within, 2 * ability.automatic_within)
        if unit.target != NOBODY:
            chase(game, unit, world.units[unit.target])
    other = world.units[unit.id if unit.target == NOBODY else unit.target]
    mender, patient = (other if ability.patient_comes else unit), (unit if ability.patient_comes else other)
    if not _can_mend(game, mender, patient, ability):
        _finish(game, unit)
        return
    mind_of(unit).think_frame = world.frame + 1
    if gap(unit, other) <= ability.range:
        if powers.phase != Phase.MENDING:
            stop(game, unit)
        face(game, unit, other.x, other.y)
        powers.phase = Phase.MENDING if _mend(game, mender, patient, ability) else Phase.STARTING
        if powers.phase != Phase.MENDING and ability.patient_comes:
            end_order(game, unit)
        return
    powers.phase = Phase.STARTING
    approach(game, unit, other)
    if is_thwarted(game, unit):
        _finish(game, unit)


@compiled
def _look_for_patient(game: Game, unit: Unit, ability: Ability, reach: int) -> int:
    powers = game.powers[unit.id]
    if game.world.frame < powers.look_frame:
        return NOBODY
    powers.look_frame = game.world.frame + SCAN_FRAMES
    return _find_patient(game, unit, ability, ability.automatic_within, reach)


@compiled
def _mend_in_place(game: Game, unit: Unit, ability: Ability) -> None:
    powers = game.powers[unit.id]
    if powers.patient != NOBODY:
        patient = game.world.units[powers.patient]
        free = not game.powers[patient.id].tended and gap(unit, patient) <= ability.range
        if free and _can_mend(game, unit, patient, ability):
            _mend(game, unit, patient, ability)
            return
    powers.patient = _look_for_patient(game, unit, ability, ability.range)


@compiled
def mend_unbidden(game: Game, unit: Unit, ability: Ability) -> None:
    """An idle or attack-moving mender goes to patients, and one that holds its position serves those in reach."""
    mind, radius, patient_id = mind_of(unit), ability.automatic_within, NOBODY
    thinks = game.world.frame >= mind.think_frame
    if unit.order == HOLD:
        _mend_in_place(game, unit, ability)
    elif unit.order == GUARD and thinks:
        patient_id = _find_patient(game, unit, ability, radius, 2 * radius)
    elif unit.order == ATTACK_MOVE and (thinks or mind.started):
        patient_id = _look_for_patient(game, unit, ability, 2 * radius)
    if patient_id != NOBODY:
        write_command(mind.resume, unit.order, NOBODY, unit.order_x, unit.order_y)
        begin_order(game, unit, USE, patient_id, 0, 0)
        chase(game, unit, game.world.units[patient_id])
        note_standing(game, unit)
        unit.ability, mind.think_frame = ability.tech, game.world.frame + 1
