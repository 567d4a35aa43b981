"""Keeping healers, casters and detectors near enough to be of use, and far enough to be safe."""

from microvolve.compiler import compiled
from microvolve.controllers.built_in.tactician.memory import SURVEY_FRAMES, Plan
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import ESCORTING, KEEPING_SAFE, REVEALING
from microvolve.controllers.built_in.tactician.retreat import retreat
from microvolve.controllers.built_in.tactician.special.senses import is_healer, steer, threats_to
from microvolve.controllers.shared.commands import attack_move, last_order, since_command
from microvolve.controllers.shared.ground import is_walkable
from microvolve.controllers.shared.senses import health_fraction, kind_of
from microvolve.engine.geometry import along, direction, length
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import is_detector
from microvolve.engine.view.world import MOVE, NOBODY, USE, Unit, World

IN_PLACE_PX = 32
DETECTION_SLACK_PX = 64  # a detector comes this much nearer than it must
HEALER_NERVE = 0.5  # a healer stays with its patients until it has less of its health than this


@compiled
def escort(world: World, squad: Squad, unit: Unit, numbers: Numbers, plan: Plan) -> None:
    """A caster keeps clear of every threat. A healer or a detector, which must be close, runs only when hunted."""
    army, threats = plan.army, threats_to(world, squad, unit)
    heals, detects = is_healer(world, unit), is_detector(world, unit)
    wary = threats.volleys > 0 if heals or detects else True
    if (
        wary
        and threats.margin < numbers.support_margin
        and not (heals and health_fraction(world, unit) >= HEALER_NERVE)
    ):
        retreat(world, squad, unit, numbers, plan.ground, KEEPING_SAFE, threats.closest)
        return
    if detects and army.hidden_enemy != NOBODY:
        hidden = world.units[army.hidden_enemy]
        dx, dy = along(direction(army.x - hidden.x, army.y - hidden.y), kind_of(world, unit).sight - DETECTION_SLACK_PX)
        steer(world, squad, unit, hidden.x + dx, hidden.y + dy, REVEALING, NOBODY)
        return
    behind = numbers.healer_distance if heals else numbers.detector_distance if detects else numbers.caster_distance
    if detects and not world.sides[squad.enemy_side].living:
        behind = -numbers.scout_lead
    dx, dy = along(army.rear, int(behind))
    x, y = army.front_x + dx, army.front_y + dy
    if not (unit.flyer or is_walkable(world, x, y)):
        x, y = army.x, army.y
    if length(x - unit.x, y - unit.y) <= IN_PLACE_PX and last_order(squad, unit) != MOVE:
        return
    if not heals:
        steer(world, squad, unit, x, y, ESCORTING, NOBODY)
    elif unit.order != USE and since_command(world, squad, unit) >= 2 * SURVEY_FRAMES:
        attack_move(world, squad, unit, x, y, ESCORTING)
