"""Setting a game up: where the units stand, and everything else that is drawn for each game."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Int8, Record, compiled, wipe
from microvolve.engine.agenda import draw_order, summon, turn_of
from microvolve.engine.behaviours import ORDER_CYCLE_FRAMES, think_sooner_if_eager
from microvolve.engine.chance import draw, seed_stream
from microvolve.engine.geometry import COSINE, FULL_TURN, SINE, box_at, box_of, nearest_in, overlap, put, quadrant
from microvolve.engine.index import add_to_index, clear_index, finish_index, on_rough_map, set_heedful
from microvolve.engine.lines import Line, wall_between
from microvolve.engine.obstacles import on_open_ground, wall_under
from microvolve.engine.rosters import clear_rosters, enrol, set_state
from microvolve.engine.search import overlapping
from microvolve.engine.squad import FIGHT, enlist, write_command
from microvolve.engine.state import (
    FLYING,
    HEALING,
    RELOADING,
    SLEEPING,
    Game,
    Terrain,
    body_of,
    mind_of,
)
from microvolve.engine.steering import aim_at, roaming_area, survey_area
from microvolve.engine.walls import forget_sight_lines
from microvolve.engine.world import (
    CELL_PX,
    FINE,
    GROUND_UNITS,
    GUARD,
    LONG_AGO,
    MAX_CELLS,
    MAX_TYPES,
    MAX_UNITS,
    NOBODY,
    Unit,
    UnitType,
)

# The recordings' units stood for 64 frames before frame 0, and the game first reshuffles on its 160th.
FIRST_RESHUFFLE_FRAME = 96
NUDGE_STEP_PX = 4
NUDGE_RINGS = 512  # how far the search for room goes when a scenario is loaded
GAME_NUDGE_RINGS = 48  # and in each game
ENGINE_STREAM = 2  # each side's controller has the stream of the side's number


class Recruit(Record):
    """One unit of a scenario."""

    type: int
    x: int
    y: int
    heading: int
    hp: int
    shields: int
    cooldown: int
    task: int
    has_goal: bool
    goal_x: int
    goal_y: int


class Group(Record):
    side: int
    first: int  # its recruits, of which between `fewest` and `most` take part
    fewest: int
    most: int
    scatter: int


class Setup(Record):
    """A scenario in the engine's terms."""

    step_address: int  # of the edition of `frame.step` that suits it
    width: int
    height: int
    max_frames: int
    latency: int
    jitter: int
    rotation: int
    type_count: int
    group_count: int
    terrain: Terrain
    groups: Annotated[Array[Group], MAX_UNITS]
    recruits: Annotated[Array[Recruit], MAX_UNITS]
    types: Annotated[Array[UnitType], MAX_TYPES]
    clearance: Annotated[Grid[Int8], (MAX_CELLS, MAX_CELLS)]


@compiled
def load(game: Game, setup: Setup) -> None:
    """Give a game the parts of a scenario that are the same every time."""
    world = game.world
    world.width, world.height, world.latency = setup.width, setup.height, setup.latency
    game.max_frames, game.terrain, game.step_address = setup.max_frames, setup.terrain, setup.step_address
    for number in range(setup.type_count):
        world.types[number] = setup.types[number]
        survey_area(game, number)
        forget_sight_lines(game, number)
    for row in range((setup.height + CELL_PX - 1) // CELL_PX):
        for column in range((setup.width + CELL_PX - 1) // CELL_PX):
            world.clearance[row, column] = setup.clearance[row, column]


@compiled
def _is_free(game: Game, unit: Unit, x: int, y: int) -> bool:
    """Like `has_room`, while the index is still rough."""
    if not on_open_ground(game, unit, x, y):
        return False
    box = box_at(game.world.types[unit.type], x, y)
    for other in overlapping(game.world, GROUND_UNITS, on_rough_map(box)):
        if overlap(box, box_of(other)):
            return False
    return True


@compiled
def _settle(game: Game, unit: Unit, x: int, y: int, rings: int) -> bool:
    """Stand a unit on the free spot nearest to (x, y) with no wall between. Return False if there is none.

    Equally near spots are tried in an order that follows the way that it faces, so that mirrored armies are alike.
    """
    kind, (across, down) = game.world.types[unit.type], quadrant(unit.heading)
    x, y = nearest_in(roaming_area(game, unit), x, y)
    put(game.world, unit, x, y)
    walled_in = wall_under(game.terrain, box_at(kind, x, y)) != NOBODY
    nudge = max(NUDGE_STEP_PX, min(kind.left + kind.right, kind.up + kind.down) // 4)
    for ring in range(rings * NUDGE_STEP_PX // nudge):
        for place in range(max(8 * ring, 1)):
            # Out from the middle of each of the ring's four sides in turn.
            offset = (place // 4 + 1) // 2 * (1 if place // 4 % 2 else -1)
            dx, dy = (ring, offset) if place % 2 else (-offset, ring)
            sign = nudge if place % 4 < 2 else -nudge
            to_x, to_y = x + sign * across * dx, y + sign * down * dy
            if unit.flyer or (
                _is_free(game, unit, to_x, to_y)
                and (walled_in or not wall_between(game.terrain, kind, Line(x, y, to_x, to_y)))
            ):
                put(game.world, unit, to_x, to_y)
                add_to_index(game.world, unit)
                return True
    return False


@compiled
def _rotated(setup: Setup, x: int, y: int, angle: int) -> tuple[int, int]:
    dx, dy = x - setup.width // 2, y - setup.height // 2
    sine, cosine = int(SINE[angle % FULL_TURN]), int(COSINE[angle % FULL_TURN])
    return setup.width // 2 + (dx * cosine - dy * sine) // FINE, setup.height // 2 + (dx * sine + dy * cosine) // FINE


@compiled
def _muster(game: Game, setup: Setup, vary: bool) -> None:
    """Decide which recruits take part, and where each would like to stand and to go."""
    world, unit_id = game.world, 0
    angle = draw(game.chance, -setup.rotation, setup.rotation) if vary else 0
    for number in range(setup.group_count):
        group = setup.groups[number]
        scatter = group.scatter if vary else 0
        dx, dy = draw(game.chance, -scatter, scatter), draw(game.chance, -scatter, scatter)
        for offset in range(draw(game.chance, group.fewest, group.most) if vary else group.most):
            recruit, unit = setup.recruits[group.first + offset], world.units[unit_id]
            unit.id, unit.side, unit.type, unit.alive = unit_id, group.side, recruit.type, False
            unit.flyer = world.types[unit.type].flyer
            unit.x, unit.y = _rotated(setup, recruit.x + dx, recruit.y + dy, angle)
            unit.heading = unit.course = (recruit.heading + angle) % FULL_TURN
            unit.hp, unit.shields, unit.cooldown = recruit.hp, recruit.shields, recruit.cooldown
            goal_x, goal_y = _rotated(setup, recruit.goal_x, recruit.goal_y, angle)
            goal_x, goal_y = nearest_in(roaming_area(game, unit), goal_x, goal_y)
            for squad in game.squads:
                enlist(squad, unit, recruit.task, goal_x if recruit.has_goal else NOBODY, goal_y)
            unit_id += 1
        world.sides[group.side].end = unit_id
    world.sides[1].first = world.sides[0].end
    clear_index(world)


@compiled
def _wake(game: Game, unit: Unit) -> None:
    """Give a placed unit the state of one that has been standing guard for some time."""
    wipe(body_of(unit))
    wipe(mind_of(unit))
    body, mind, kind = body_of(unit), mind_of(unit), game.world.types[unit.type]
    unit.order, unit.target, unit.fine_speed = GUARD, NOBODY, 0
    unit.shot_frame = unit.hurt_frame = mind.bereft_frame = body.goal_frame = LONG_AGO
    mind.turn = turn_of(game, unit.id)
    set_state(game, unit, FLYING if unit.flyer else SLEEPING)
    for roster in (RELOADING, HEALING):
        enrol(game, roster, unit)
    summon(game, unit)
    body.fine_x, body.fine_y, body.face_x, body.face_y = unit.x * FINE, unit.y * FINE, unit.x, unit.y
    aim_at(body, unit.x, unit.y)
    body.goal_unit = body.blocker = mind.attacker = mind.turret_target = NOBODY
    body.drift_course = draw(game.chance, 0, FULL_TURN - 1)
    mind.fine_hp, mind.fine_shields = unit.hp * FINE, unit.shields * FINE
    mind.started = True
    set_heedful(game.world, unit, True)
    mind.turreted, mind.turret_heading, mind.hull_heading = kind.turret_turn_rate > 0, unit.heading, unit.heading
    mind.think_frame = draw(game.chance, 1, ORDER_CYCLE_FRAMES)
    mind.scan_frame = mind.turret_scan_frame = mind.think_frame + ORDER_CYCLE_FRAMES * draw(game.chance, 0, 1)
    think_sooner_if_eager(game, unit)
    write_command(mind.waiting, GUARD, NOBODY, 0, 0)


@compiled
def _brief_side(game: Game, side: int) -> None:
    world, squad, tally = game.world, game.squads[side], game.tallies[side]
    squad.side, squad.enemy_side, squad.commanded_count = side, 1 - side, 0
    tally.shots = tally.fine_damage_taken = tally.travellers = tally.arrival_frame = 0
    for unit_id in range(world.sides[side].first, world.sides[side].end):
        member = squad.members[unit_id]
        tally.travellers += member.task != FIGHT
        if member.goal_x == NOBODY:
            member.goal_x, member.goal_y = world.sides[1 - side].start_x, world.sides[1 - side].start_y


@compiled
def find_room(game: Game, setup: Setup, order: Array[int]) -> int:
    """Move apart, in this order, the recruits that share a spot. Return one that has no room, or NOBODY."""
    load(game, setup)
    _muster(game, setup, False)
    for unit_id in order:
        unit, recruit = game.world.units[unit_id], setup.recruits[unit_id]
        if not _settle(game, unit, unit.x, unit.y, NUDGE_RINGS):
            return unit_id
        recruit.x, recruit.y = unit.x, unit.y
    return NOBODY


@compiled
def _deploy(game: Game, setup: Setup, vary: bool) -> bool:
    _muster(game, setup, vary)
    clear_rosters(game)
    draw_order(game)
    jitter = setup.jitter if vary else 0
    for unit_id in range(game.world.sides[1].end):
        place = draw(game.chance, 0, unit_id)
        game.shuffled[unit_id] = game.shuffled[place]
        game.shuffled[place] = unit_id
    for place in range(game.world.sides[1].end):
        unit = game.world.units[game.shuffled[place]]
        x, y = unit.x + draw(game.chance, -jitter, jitter), unit.y + draw(game.chance, -jitter, jitter)
        if not _settle(game, unit, x, y, GAME_NUDGE_RINGS):
            return False
        _wake(game, unit)
    return True


@compiled
def start(game: Game, setup: Setup, seed: int, game_number: int) -> None:
    """Begin a loaded game. The order in which units act and their timers are drawn, so no side leads."""
    world = game.world
    seed_stream(game.chance, seed, game_number, ENGINE_STREAM)
    world.frame = game.healing_frame = game.bullet_count = game.delivery_slot = 0
    game.reshuffle_frame = FIRST_RESHUFFLE_FRAME
    for slot in range(world.latency + 1):
        game.delivery_counts[slot] = 0
    if not _deploy(game, setup, True):
        _deploy(game, setup, False)  # too cramped for this draw; the scenario as written is known to fit
    finish_index(world)
    for side in world.sides:
        total_x = total_y = 0
        for unit_id in range(side.first, side.end):
            total_x, total_y = total_x + world.units[unit_id].x, total_y + world.units[unit_id].y
        side.start_x, side.start_y = total_x // side.living, total_y // side.living
    for number in range(2):
        seed_stream(game.squads[number].chance, seed, game_number, number)
        _brief_side(game, number)
