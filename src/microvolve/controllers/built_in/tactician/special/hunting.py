"""Finding an enemy that is out of sight, and leaving one that is out of reach."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.tactician.gathering import is_ahead
from microvolve.controllers.built_in.tactician.memory import SURVEY_FRAMES, Army
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import ATTACKING, GATHERING, HUNTING, PRESSING, WAITING
from microvolve.controllers.built_in.tactician.retreat import Ground
from microvolve.controllers.common_rules.searching import SEARCH_FRAMES, plan_search
from microvolve.controllers.shared.commands import attack_move, last_order, stop
from microvolve.controllers.shared.senses import prey_of
from microvolve.controllers.shared.wayfinding import in_sight
from microvolve.engine.chance import draw
from microvolve.engine.geometry import length, map_box, nearest_in
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import ATTACK, NOBODY, Unit, World

SEARCHED_PX = 96  # without fog, a place has been searched once the army's centre is this near
COMBING_PX = 320  # it then combs this far round the enemy's start
PROGRESS_PX = 96
UNREACHABLE_FRAMES = 960


@compiled
def plan_hunt(world: World, squad: Squad, army: Army) -> None:
    """Under fog, search as the other players do. Without it, only cloaked and burrowed enemies are left to find."""
    start = world.sides[squad.enemy_side]
    if world.foggy or squad.fresh:
        plan_search(world, squad)
    if not world.foggy and (squad.fresh or world.sides[squad.enemy_side].living):
        squad.search_x, squad.search_y, squad.search_until = start.start_x, start.start_y, world.frame + SEARCH_FRAMES
    elif not world.foggy:
        arrived = length(army.x - squad.search_x, army.y - squad.search_y) <= SEARCHED_PX
        if arrived or world.frame >= squad.search_until:
            x = start.start_x + draw(squad.chance, -COMBING_PX, COMBING_PX)
            y = start.start_y + draw(squad.chance, -COMBING_PX, COMBING_PX)
            squad.search_x, squad.search_y = nearest_in(map_box(world), x, y)
            squad.search_until = world.frame + SEARCH_FRAMES // 2
    if army.hidden_enemy != NOBODY:
        squad.search_x, squad.search_y = world.units[army.hidden_enemy].x, world.units[army.hidden_enemy].y


@compiled
def sees_prey(world: World, squad: Squad, unit: Unit) -> bool:
    for _ in members(world, prey_of(world, squad, unit)):
        return True
    return False


@compiled
def hunt(world: World, squad: Squad, unit: Unit, numbers: Numbers, ground: Ground) -> None:
    """Go to where the enemy is sought, waiting for the others so as to arrive together."""
    if last_order(squad, unit) == ATTACK:
        squad.members[unit.id].command.target = NOBODY
    if world.frame % SURVEY_FRAMES or unit.order == ATTACK:
        return
    x, y = squad.search_x, squad.search_y
    if is_ahead(unit, ground, x, y, numbers):
        stop(world, squad, unit, WAITING)
    else:
        attack_move(world, squad, unit, x, y, HUNTING)


@compiled
def watch_progress(world: World, squad: Squad, unit: Unit, patience: float, notes: Array[Notes]) -> None:
    """Mark an enemy as out of reach once a unit that is after it has been stuck behind a wall for too long."""
    member, note = squad.members[unit.id], notes[unit.id]
    chasing = member.reason == ATTACKING or member.reason == GATHERING or member.reason == PRESSING
    moved = length(unit.x - note.progress_x, unit.y - note.progress_y) > PROGRESS_PX
    if chasing and member.subject != NOBODY and not moved and unit.shot_frame < note.progress_frame:
        enemy = world.units[member.subject]
        if not in_sight(world, unit, unit.x, unit.y, enemy.x, enemy.y):
            if world.frame - note.progress_frame < patience:
                return
            notes[enemy.id].unreachable_until = world.frame + UNREACHABLE_FRAMES
    note.progress_frame, note.progress_x, note.progress_y = world.frame, unit.x, unit.y
