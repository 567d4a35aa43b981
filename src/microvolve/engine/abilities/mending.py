"""Healing, repair and the recharging of shields, which go on frame after frame."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.casting import approach, give_up_order, is_thwarted
from microvolve.engine.abilities.status import set_energy
from microvolve.engine.combat.damage import restore
from microvolve.engine.combat.regeneration import regenerate
from microvolve.engine.geometry import Box, contains, gap, squared_distance
from microvolve.engine.model.abilities import CARRIED, DISABLED, STASIS, Ability
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.steering import CHASE_FRAMES, face, stop
from microvolve.engine.orders.commands import begin_order, end_order
from microvolve.engine.state.game import Game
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
        tended = game.powers[patient.id].mended_frame >= game.world.frame - 1
        if not tended and contains(area, patient.x, patient.y) and _can_mend(game, mender, patient, ability):
            distance = squared_distance(mender, patient)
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
        game.powers[patient.id].mended_frame = game.world.frame
    return True


@compiled
def run_mend(game: Game, unit: Unit, ability: Ability) -> None:
    """The unit is the mender or, for an ability whose patient comes to it, the patient."""
    world, powers = game.world, game.powers[unit.id]
    taken = unit.target != NOBODY and game.powers[unit.target].mended_frame == world.frame
    if taken and ability.automatic_within:
        unit.target = _find_patient(game, unit, ability, ability.automatic_within, 2 * ability.automatic_within)
    other = world.units[unit.id if unit.target == NOBODY else unit.target]
    mender, patient = (other if ability.patient_comes else unit), (unit if ability.patient_comes else other)
    if not _can_mend(game, mender, patient, ability):
        give_up_order(game, unit)
        return
    mind_of(unit).think_frame = world.frame + 1
    if gap(unit, other) <= ability.range:
        stop(game, unit)
        face(game, unit, other.x, other.y)
        if not _mend(game, mender, patient, ability) and ability.patient_comes:
            end_order(game, unit)
    elif mind_of(unit).started and is_thwarted(game, unit):
        give_up_order(game, unit)
    elif not mind_of(unit).started or world.frame >= powers.phase_until:
        approach(game, unit, other)
        powers.phase_until = world.frame + CHASE_FRAMES


@compiled
def mend_unbidden(game: Game, unit: Unit, ability: Ability) -> None:
    """An idle or attack-moving mender goes to patients, and one that holds its position serves those in reach."""
    world, mind, powers = game.world, mind_of(unit), game.powers[unit.id]
    radius, looks = ability.automatic_within, world.frame >= mind.think_frame and mind.started
    if unit.order == HOLD:
        if looks and powers.patient == NOBODY:
            powers.patient = _find_patient(game, unit, ability, radius, ability.range)
        if powers.patient != NOBODY:
            patient = world.units[powers.patient]
            free = game.powers[patient.id].mended_frame != world.frame and gap(unit, patient) <= ability.range
            if free and _can_mend(game, unit, patient, ability):
                _mend(game, unit, patient, ability)
            else:
                powers.patient = NOBODY
    elif (unit.order == GUARD and looks) or (
        unit.order == ATTACK_MOVE and world.frame >= max(mind.think_frame, mind.scan_frame)
    ):
        patient_id = _find_patient(game, unit, ability, radius, 2 * radius)
        if patient_id != NOBODY:
            write_command(mind.resume, unit.order, NOBODY, unit.order_x, unit.order_y)
            begin_order(game, unit, USE, patient_id, 0, 0)
            unit.ability = ability.tech
