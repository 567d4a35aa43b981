"""Taking stock, every few frames: how the army stands, and which enemies matter most."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.tactician.memory import SURVEY_FRAMES, Army, Plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.special.senses import is_fighter
from microvolve.controllers.built_in.tactician.threats import FAR
from microvolve.controllers.shared.ability_commands import launched_units
from microvolve.controllers.shared.casting import is_spell
from microvolve.controllers.shared.senses import centre_of, enemies, friends, kind_of
from microvolve.engine.geometry import direction, length
from microvolve.engine.model.abilities import DISABLED, HALLUCINATION, LAUNCHED, TEMPORARY, UNDER_SWARM, Action, Zone
from microvolve.engine.model.unit_types import FIXED, LINE
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import abilities_of, traits_of
from microvolve.engine.view.world import CELL_PX, NOBODY, Unit, World

LURKING_FRAMES = 240  # a burrowed enemy is thought to be where it was glimpsed for this long
DISABLED_PX = 96  # the detour to an enemy that can do nothing for now


@compiled
def survey_map(world: World, plan: Plan) -> None:
    """A rim round the map is no wall."""
    ground, heights = plan.ground, world.map.heights
    ground.walled = ground.uneven = False
    for row in range(ground.top // CELL_PX, ground.bottom // CELL_PX + 1):
        for column in range(ground.left // CELL_PX, ground.right // CELL_PX + 1):
            ground.walled |= world.clearance[row, column] == 0
            ground.uneven |= heights[row, column] != heights[ground.top // CELL_PX, ground.left // CELL_PX]


@compiled
def _locate_army(world: World, squad: Squad, army: Army) -> None:
    x = y = army.fighters = 0
    army.carries = army.has_mines = False
    for mine in launched_units(world):
        army.has_mines |= mine.side == squad.side and kind_of(world, mine).trigger_range > 0
    for unit in friends(world, squad):
        army.carries |= kind_of(world, unit).room > 0
        if is_fighter(world, unit) and not traits_of(world, unit) & (TEMPORARY | HALLUCINATION):
            x, y, army.fighters = x + unit.x, y + unit.y, army.fighters + 1
    army.x, army.y = (x // army.fighters, y // army.fighters) if army.fighters else centre_of(world, squad.side)


@compiled
def _locate_front(world: World, squad: Squad, army: Army) -> None:
    x, y, least = squad.search_x, squad.search_y, FAR
    for enemy in enemies(world, squad):
        distance = length(enemy.x - army.x, enemy.y - army.y)
        if distance < least:
            x, y, least = enemy.x, enemy.y, distance
    army.rear, army.front_x, army.front_y, least = direction(army.x - x, army.y - y), army.x, army.y, FAR
    for unit in friends(world, squad):
        if is_fighter(world, unit) and length(unit.x - x, unit.y - y) < least:
            least = length(unit.x - x, unit.y - y)
            army.front_x, army.front_y = (army.x + unit.x) // 2, (army.y + unit.y) // 2


@compiled
def _track_hidden(world: World, squad: Squad, notes: Array[Notes], army: Army) -> None:
    army.hidden_enemy, least = NOBODY, FAR
    for enemy in members(world, owned_by(squad.enemy_side)):
        kind, note = kind_of(world, enemy), notes[enemy.id]
        if enemy.alive or kind.traits & LAUNCHED:
            note.hidden_until = 0
        elif enemy.glimpsed:
            note.hidden_until = world.frame + (LURKING_FRAMES if kind.movement == FIXED else 2 * SURVEY_FRAMES)
        if world.frame < note.hidden_until and length(enemy.x - army.x, enemy.y - army.y) < least:
            army.hidden_enemy, least = enemy.id, length(enemy.x - army.x, enemy.y - army.y)


@compiled
def _weigh_enemy(world: World, enemy: Unit, shared: Numbers, plan: Plan) -> int:
    """Note what it can do to the squad, and return its detour."""
    kind, nearer = kind_of(world, enemy), 0.0
    plan.army.faces_lines |= kind.ground_weapon.delivery == LINE
    for ability in abilities_of(world, kind):
        if ability.action == Action.MEND:
            nearer = shared.healer_hunt
            break
        if is_spell(ability):
            nearer = shared.caster_hunt
            plan.spell_radius = max(plan.spell_radius, ability.radius if ability.zone != Zone.COVER else 0)
    return DISABLED_PX if enemy.status & DISABLED else -int(nearer)


@compiled
def survey(world: World, squad: Squad, shared: Numbers, notes: Array[Notes], plan: Plan) -> None:
    _locate_army(world, squad, plan.army)
    plan.ground.centre_x, plan.ground.centre_y = plan.army.x, plan.army.y
    _locate_front(world, squad, plan.army)
    _track_hidden(world, squad, notes, plan.army)
    plan.army.faces_lines, plan.spell_radius, plan.has_detours = False, 0, False
    for enemy in enemies(world, squad):
        note = notes[enemy.id]
        note.detour = _weigh_enemy(world, enemy, shared, plan)
        plan.has_detours |= note.detour != 0 or world.frame < note.unreachable_until or enemy.status & UNDER_SWARM != 0
