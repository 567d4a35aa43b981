"""When a unit uses each of its abilities, judged from the ability's own figures."""

from microvolve.compiler import compiled
from microvolve.controllers.built_in.tactician.memory import Plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import CASTING, CONSUMING, REPAIRING, SCANNING
from microvolve.controllers.built_in.tactician.special.forms import change_form
from microvolve.controllers.built_in.tactician.special.mines import lay_mine
from microvolve.controllers.built_in.tactician.special.senses import is_watched, threats_to
from microvolve.controllers.common_rules.abilities import TECH_PAUSE_FRAMES, seek_recharge
from microvolve.controllers.common_rules.choices import closest_candidate, has_prey_nearly_in_range, hidden_threat
from microvolve.controllers.shared.ability_commands import revert, use, use_at, use_on
from microvolve.controllers.shared.casting import Casting, cast_best_spell
from microvolve.controllers.shared.commands import follow
from microvolve.controllers.shared.senses import around, full_health, kind_of
from microvolve.engine.geometry import gap
from microvolve.engine.model.abilities import BURROWED, CLOAKED, HALLUCINATION, Ability, Action, Zone
from microvolve.engine.model.unit_types import FINE, FIXED
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import abilities_of, can_afford, has_traits, is_instant
from microvolve.engine.view.world import NOBODY, Unit, World

CLOAK_FRAMES = 240  # a unit cloaks only with the energy to keep it up this long
WORTH_REPAIRING = 2  # times the mender's own health
SCRATCH = 0.95  # with more of its hit points than this, a unit is not repaired


@compiled
def _use_stimulant(world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers) -> None:
    fit = not unit.status & ability.effect and unit.hp >= numbers.stim_health * kind_of(world, unit).hp
    if fit and can_afford(unit, ability) and has_prey_nearly_in_range(world, squad, unit, int(numbers.stim_reach)):
        use(world, squad, unit, ability.tech, NOBODY)


@compiled
def _switch_cloak(world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers) -> None:
    """Cloak before a threat that no detector helps, and save the energy when there is no threat."""
    threats = threats_to(world, squad, unit)
    if unit.status & CLOAKED:
        if threats.closest == NOBODY and not world.foggy:
            revert(world, squad, unit, ability.tech, NOBODY)
        return
    rested = unit.energy >= ability.energy + CLOAK_FRAMES * ability.fine_drain // FINE
    if rested and threats.margin < numbers.cloak_margin and not is_watched(world, squad, unit):
        use(world, squad, unit, ability.tech, NOBODY)


@compiled
def _scan(world: World, squad: Squad, unit: Unit, ability: Ability) -> bool:
    """Reveal an enemy that some unit could then attack."""
    hidden = hidden_threat(world, squad, ability.usage.within)
    if hidden == NOBODY or world.frame - squad.tech_frames[ability.tech] < 2 * TECH_PAUSE_FRAMES:
        return False
    squad.tech_frames[ability.tech] = world.frame
    use_at(world, squad, unit, ability.tech, world.units[hidden].x, world.units[hidden].y, SCANNING)
    return True


@compiled
def _consume(world: World, squad: Squad, unit: Unit, ability: Ability) -> bool:
    usage = ability.usage
    victim = closest_candidate(world, squad, unit, usage, usage.within) if unit.energy <= usage.most_energy else NOBODY
    if victim != NOBODY:
        use_on(world, squad, unit, ability.tech, world.units[victim], CONSUMING)
        follow(world, squad, world.units[victim], unit, CONSUMING)
        squad.members[victim].reserved = True
    return victim != NOBODY


@compiled
def _repair(world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers) -> bool:
    """A damaged friend that is much sturdier than the mender: the nearer and the worse hurt, the better."""
    patient, least = NOBODY, 2 * numbers.repair_reach
    for ally in around(world, squad.side, unit, int(numbers.repair_reach)):
        full = kind_of(world, ally).hp
        wanted = full >= WORTH_REPAIRING * full_health(world, unit) and ally.hp < SCRATCH * full
        cost = gap(unit, ally) + numbers.repair_reach * ally.hp / full
        if wanted and cost < least and has_traits(world, ally, ability.affects):
            patient, least = ally.id, cost
    if patient != NOBODY:
        use_on(world, squad, unit, ability.tech, world.units[patient], REPAIRING)
    return patient != NOBODY


@compiled
def _consider(world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers) -> bool:
    """For an ability that is neither a spell nor a change of form. Return whether the unit has a new order."""
    if is_instant(ability):
        if world.frame - squad.members[unit.id].instant_frame <= world.latency:
            return False
        if ability.action == Action.CLOAK:
            _switch_cloak(world, squad, unit, ability, numbers)
        else:
            _use_stimulant(world, squad, unit, ability, numbers)
        return False
    if not can_afford(unit, ability):
        return False
    if ability.action == Action.MEND:
        unasked = ability.automatic_within > 0 or ability.patient_comes
        return not unasked and _repair(world, squad, unit, ability, numbers)
    if ability.uses_ammo:
        return lay_mine(world, squad, unit, ability, numbers)
    if ability.zone == Zone.DETECT:
        return _scan(world, squad, unit, ability)
    return ability.energy_gain > 0 and _consume(world, squad, unit, ability)


@compiled
def use_abilities(world: World, squad: Squad, unit: Unit, numbers: Numbers, note: Notes, plan: Plan) -> bool:
    """Return whether the unit has been given an order. A stimulant or a cloak leaves it free for another."""
    kind = kind_of(world, unit)
    if unit.status & HALLUCINATION:
        return False
    casting = Casting(numbers.cast_worth, numbers.friendly_fire, int(numbers.cast_reach), int(numbers.cast_lead))
    if kind.ability_count and cast_best_spell(world, squad, unit, casting, CASTING):
        return True
    for ability in abilities_of(world, kind):
        if ability.action == Action.BURROW or ability.action == Action.TRANSFORM:
            if change_form(world, squad, unit, ability, numbers, note, plan):
                return True
        elif not unit.status & BURROWED and _consider(world, squad, unit, ability, numbers):
            return True
    drained = unit.shields < numbers.recharge_below * kind.shields
    return drained and kind.movement != FIXED and seek_recharge(world, squad, unit)
