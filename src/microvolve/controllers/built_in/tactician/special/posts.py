"""Holding ground: a choke, the top of a ramp or an objective's area, with a post for each unit."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.tactician.gathering import PX_A_HEADING
from microvolve.controllers.built_in.tactician.memory import SURVEY_FRAMES, Plan, Position
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import AT_POST, GOING_TO_POST
from microvolve.controllers.built_in.tactician.special.senses import is_fighter
from microvolve.controllers.built_in.tactician.threats import FAR
from microvolve.controllers.needs import MELEE_PX
from microvolve.controllers.shared.commands import hold, last_order, mid_attack, move
from microvolve.controllers.shared.ground import can_stand, ground_height, is_walkable
from microvolve.controllers.shared.senses import enemies, friends, kind_of, longest_range, weapon_range
from microvolve.controllers.shared.targets import nearest_by_gap
from microvolve.engine.geometry import (
    FULL_TURN,
    HALF_TURN,
    QUARTER_TURN,
    along,
    angle_between,
    clamp,
    direction,
    gap,
    length,
    map_box,
    nearest_in,
)
from microvolve.engine.model.unit_types import FINE, FIXED
from microvolve.engine.view.map_view import WALK_CELL_PX, Choke
from microvolve.engine.view.nearby import members
from microvolve.engine.view.objectives import is_inside
from microvolve.engine.view.squad import FIGHT, Squad
from microvolve.engine.view.world import HOLD, NOBODY, Unit, World

HEAD_START_PX = 96  # the squad may be this much further from a choke than the enemy is
OUTRANGED_PX = 32
WIDEST_LINE_PX = 160  # to each side
STRAIGHT_BELOW_PX = 40  # nearer to the choke than this, posts form a line and not an arc
ARC_REACH = 1.25  # radians to each side
CROSSING_HEADINGS = 8
ON_POST_PX = 6
UNANSWERED_FRAMES = 48
IMPATIENCE = 6  # the squad waits this many times less for enemies that it can see standing still


@compiled
def _open_ground(world: World, x: int, y: int, heading: int) -> int:
    """How far the ground is clear in this direction."""
    for distance in range(0, 2 * WIDEST_LINE_PX, WALK_CELL_PX // 2):
        dx, dy = along(heading, distance)
        if not is_walkable(world, x + dx, y + dy):
            return distance
    return 2 * WIDEST_LINE_PX


@compiled
def _way_through(world: World, choke: Choke) -> int:
    """The heading at right angles to the choke's narrowest crossing. Of equal crossings, the most open way wins."""
    best, least = 0, FAR
    for heading in range(0, HALF_TURN, CROSSING_HEADINGS):
        cost = 0
        for turn in range(0, FULL_TURN, QUARTER_TURN):
            cost += _open_ground(world, choke.x, choke.y, heading + turn) * (8 if turn % HALF_TURN else -1)
        if cost < least:
            best, least = heading, cost
    return best


@compiled
def _place(position: Position, depth: int, offset: int) -> tuple[int, int]:
    """The point this far behind the position, and this far along its line or arc."""
    if depth < STRAIGHT_BELOW_PX or not position.narrow:
        (dx, dy), (across_x, across_y) = along(position.rear, depth), along(position.rear + QUARTER_TURN, offset)
        return position.x + dx + across_x, position.y + dy + across_y
    dx, dy = along(position.rear + round(offset / (depth * PX_A_HEADING)), depth)
    return position.x + dx, position.y + dy


@compiled
def _room(world: World, unit: Unit, position: Position, depth: int, sign: int) -> int:
    """How far along the line or arc, to one side, the unit could stand."""
    most = WIDEST_LINE_PX if depth < STRAIGHT_BELOW_PX else int(ARC_REACH * depth)
    most = most if position.narrow else position.radius // 2
    for offset in range(2, most, 2):
        x, y = _place(position, depth, sign * offset)
        if not can_stand(world, unit, x, y):
            return offset - 2
    return most


@compiled
def _takes_post(world: World, squad: Squad, unit: Unit) -> bool:
    return is_fighter(world, unit) and kind_of(world, unit).movement != FIXED and squad.members[unit.id].task == FIGHT


@compiled
def _fighting_range(world: World, unit: Unit) -> int:
    """In whichever of its forms shoots further."""
    kind = kind_of(world, unit)
    return max(longest_range(world, unit), world.types[kind.other_form].ground_weapon.range)


@compiled
def _rank(world: World, squad: Squad, unit: Unit, rear: int) -> tuple[int, int]:
    """Its place from one end of the line among the units of its range, and how many they are."""
    (across_x, across_y), rank, count = along(rear + QUARTER_TURN, FINE), 0, 0
    for other in friends(world, squad):
        if _takes_post(world, squad, other) and _fighting_range(world, other) == _fighting_range(world, unit):
            aside = (other.x - unit.x) * across_x + (other.y - unit.y) * across_y
            rank, count = rank + (aside < 0 or (aside == 0 and other.id < unit.id)), count + 1
    return rank, count


@compiled
def take_position(
    world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], position: Position
) -> None:
    """Give each unit a post. A row that is too narrow for all is spread evenly, and the rest form rows behind it."""
    position.held, position.least_distance, position.active_frame = True, FAR, world.frame
    position.fired_frame = world.frame
    for unit in friends(world, squad):
        if not _takes_post(world, squad, unit):
            continue
        numbers, reach, size = (
            parameters[unit.id],
            _fighting_range(world, unit),
            max(unit.right - unit.left, unit.bottom - unit.top) + 2,
        )
        depth = int(numbers.choke_stand if reach <= MELEE_PX else numbers.choke_depth * reach)
        depth = depth if position.narrow else -size if reach <= MELEE_PX else 0
        first, last = -_room(world, unit, position, depth, -1), _room(world, unit, position, depth, 1)
        rank, count = _rank(world, squad, unit, position.rear)
        rows = -(-count // (1 + (last - first) // size))
        files = -(-count // rows)
        pitch = min(size + size // 4, (last - first + size) // files)
        offset = (first + last) // 2 + (2 * (rank // rows) + 1 - files) * pitch // 2
        x, y = _place(position, depth + rank % rows * size, clamp(offset, first, last))
        notes[unit.id].post_x, notes[unit.id].post_y = nearest_in(map_box(world), max(x, 1), y)


@compiled
def _count_walkers(world: World, side: int) -> tuple[int, int]:
    """How many armed units the side has on the ground, and how many of those fight hand to hand."""
    walkers = melee = 0
    for unit in members(world, side):
        if is_fighter(world, unit) and not unit.flyer:
            walkers, melee = walkers + 1, melee + (_fighting_range(world, unit) <= MELEE_PX)
    return walkers, melee


@compiled
def _faces_swarm(world: World, squad: Squad) -> bool:
    """Whether the enemies in sight are mostly melee units. A choke keeps most of those out of the fight."""
    return 2 * _count_walkers(world, squad.enemy_side)[1] > world.sides[squad.enemy_side].living


@compiled
def _favours(world: World, squad: Squad, position: Position) -> bool:
    """A choke helps a squad that has high ground behind it, or that a swarm outnumbers."""
    (dx, dy), own = along(position.rear, WIDEST_LINE_PX), _count_walkers(world, squad.side)[0]
    uphill = ground_height(world, position.x + dx, position.y + dy) > ground_height(
        world, position.x - dx, position.y - dy
    )
    return own > 0 and (uphill or (_faces_swarm(world, squad) and own < world.sides[squad.enemy_side].living))


@compiled
def choose_choke(world: World, squad: Squad, reach: float, plan: Plan) -> bool:
    """The nearest and narrowest choke that the squad can reach first. It will stand on the side away from the enemy."""
    army, enemy, position, least = plan.army, world.sides[squad.enemy_side], plan.position, FAR
    for choke in world.map.chokes:
        own, other = (
            length(choke.x - army.x, choke.y - army.y),
            length(choke.x - enemy.start_x, choke.y - enemy.start_y),
        )
        if own < reach and own < other + HEAD_START_PX and own + choke.width < least:
            through, least = _way_through(world, choke), own + choke.width
            away = angle_between(through, direction(choke.x - enemy.start_x, choke.y - enemy.start_y)) <= QUARTER_TURN
            position.x, position.y, position.rear = choke.x, choke.y, through if away else through + HALF_TURN
    position.narrow, position.radius = True, 0
    return least < FAR and _favours(world, squad, position)


@compiled
def is_worth_holding(world: World, squad: Squad, patience: float, position: Position) -> bool:
    """Not once the enemy has stopped coming, or has begun a fight at range, in which every unit is needed."""
    moving, hurt = world.sides[squad.enemy_side].living == 0, False
    for enemy in enemies(world, squad):
        distance, moving = length(enemy.x - position.x, enemy.y - position.y), moving or enemy.fine_speed > 0
        if distance < position.least_distance:
            position.least_distance, position.active_frame = distance, world.frame
    for unit in friends(world, squad):
        position.fired_frame = max(position.fired_frame, unit.shot_frame)
        hurt |= world.frame - unit.hurt_frame < SURVEY_FRAMES
    unanswered = world.frame - position.fired_frame > UNANSWERED_FRAMES
    outshot = hurt and (unanswered or not _faces_swarm(world, squad))
    lull = world.frame - max(position.active_frame, position.fired_frame)
    return not outshot and lull * (1 if moving else IMPATIENCE) <= patience


@compiled
def keep_post(world: World, squad: Squad, unit: Unit, numbers: Numbers, note: Notes, position: Position) -> bool:
    """Return False to let the unit fight: an enemy is in its range, or it can reach one without straying."""
    if mid_attack(world, unit):
        return False
    off, prey = length(note.post_x - unit.x, note.post_y - unit.y), nearest_by_gap(world, squad, unit)
    if prey != NOBODY:
        enemy = world.units[prey]
        walk = gap(unit, enemy) - weapon_range(world, unit, enemy)
        intrudes = position.radius > 0 and is_inside(world.sides[squad.side].objective.hold, enemy.x, enemy.y)
        if walk <= max(numbers.leash - off, 0.0) or intrudes:
            return False
        if squad.members[unit.id].reason < GOING_TO_POST and unit.cooldown and off < 2 * numbers.leash:
            return False  # it is kiting or pulling back
    if off > (ON_POST_PX if last_order(squad, unit) != HOLD else 2 * ON_POST_PX):
        move(world, squad, unit, note.post_x, note.post_y, GOING_TO_POST)
    elif last_order(squad, unit) != HOLD:
        hold(world, squad, unit, AT_POST)
    return True
