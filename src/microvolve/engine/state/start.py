"""Beginning a game, from its scenario or from a View, and everything that is drawn for it."""

from microvolve.compiler import Array, compiled, wipe
from microvolve.engine.chance import draw, seed_stream
from microvolve.engine.geometry import COSINE, FULL_TURN, SINE, map_box, nearest_in, put
from microvolve.engine.model.abilities import BURROWED, CARRIED, CLOAKED, HALLUCINATION, LAUNCHED
from microvolve.engine.model.model import Model
from microvolve.engine.model.objective import Circle
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.steering import roaming_area, set_in_motion
from microvolve.engine.orders.commands import give_order
from microvolve.engine.stages import AT_THE_START, keep_score, run_stages
from microvolve.engine.state.cloning import clear_scratch
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import bring_to_life, prepare
from microvolve.engine.state.placing import GAME_SEARCH_RINGS, LOADING_SEARCH_RINGS, spot_for
from microvolve.engine.state.private import mind_of, mission_of
from microvolve.engine.state.views import open_views, vacate
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.spatial_index import clear_rough_map, enter_on_rough_map, rebuild_index
from microvolve.engine.view.traits import takes_commands
from microvolve.engine.view.world import ALL_UNITS, ATTACK, GUARD, LIVING_UNITS, NOBODY, Unit, World

# The recordings' units stood for 64 frames before frame 0, and the game first reshuffles on its 160th.
FIRST_RESHUFFLE_FRAME = 96
ENGINE_STREAM = 2  # each side's controller has the stream of the side's number


@compiled
def reseed(game: Game, seed: int, game_number: int) -> None:
    """Give a game, or a clone of one, other luck from here on."""
    seed_stream(game.state.chance, seed, game_number, ENGINE_STREAM)


@compiled
def _clear_state(game: Game, frame: int) -> None:
    """All but the random stream."""
    state, luck = game.state, game.state.chance.state
    wipe(state)
    state.chance.state, state.frame, state.reshuffle_frame = luck, frame, frame + FIRST_RESHUFFLE_FRAME


@compiled
def _open_slots(game: Game, used: int, unit_count: int) -> None:
    """Make ready for units to be placed. The slots from `used` on are reserved."""
    game.state.unit_count = unit_count
    for slot in range(used, unit_count):
        vacate(game.world, slot)
    clear_scratch(game)
    clear_rough_map(game.world)


@compiled
def _shuffle(game: Game, count: int) -> None:
    """Draw the order in which the first `count` units are placed, move and act, so that no side leads."""
    for unit_id in range(game.state.unit_count):
        place = draw(game.state.chance, 0, unit_id) if unit_id < count else unit_id
        game.shuffled[unit_id] = game.shuffled[place]
        game.shuffled[place] = unit_id
    for turn in range(game.state.unit_count):
        game.turns[game.shuffled[turn]] = turn


@compiled
def _place(game: Game, unit: Unit, x: int, y: int, rings: int) -> bool:
    """Bring a prepared unit to life on the free spot nearest to (x, y). Return False if there is none."""
    if not unit.status & CARRIED:
        x, y = spot_for(game, game.world.types[unit.type], unit.solid, x, y, unit.heading, rings, True)
    else:
        x, y = nearest_in(map_box(game.world), x, y)
    if x == NOBODY:
        return False
    put(game.world, unit, x, y)
    bring_to_life(game, unit)
    enter_on_rough_map(game.world, unit)
    return True


@compiled
def _rotated(model: Model, x: int, y: int, angle: int) -> tuple[int, int]:
    dx, dy = x - model.width // 2, y - model.height // 2
    sine, cosine = int(SINE[angle % FULL_TURN]), int(COSINE[angle % FULL_TURN])
    return model.width // 2 + (dx * cosine - dy * sine) // FINE, model.height // 2 + (dx * sine + dy * cosine) // FINE


@compiled
def _turn_area(game: Game, area: Circle, angle: int) -> None:
    if area.radius:
        x, y = _rotated(game.model, area.x, area.y, angle)
        area.x, area.y = nearest_in(map_box(game.world), x, y)


@compiled
def _muster(game: Game, vary: bool) -> int:
    """Prepare the recruits that take part, each at the place where it would like to stand. Return how many they are."""
    model, state, count = game.model, game.state, 0
    _clear_state(game, 0)
    angle = draw(state.chance, -model.rotation, model.rotation) if vary else 0
    for side in range(2):
        state.sides[side].objective = model.objectives[side]
        _turn_area(game, state.sides[side].objective.hold, angle)
        _turn_area(game, state.sides[side].objective.exit, angle)
    for group in model.groups:
        scatter = group.scatter if vary else 0
        dx, dy = draw(state.chance, -scatter, scatter), draw(state.chance, -scatter, scatter)
        for offset in range(group.party * (draw(state.chance, group.fewest, group.most) if vary else group.most)):
            recruit = model.recruits[group.first + offset]
            unit = prepare(game, count, group.side, recruit.type)
            unit.x, unit.y = _rotated(model, recruit.x + dx, recruit.y + dy, angle)
            unit.heading = unit.course = (recruit.heading + angle) % FULL_TURN
            unit.hp, unit.shields, unit.cooldown = recruit.hp, recruit.shields, recruit.cooldown
            unit.energy, unit.ammo, unit.status = recruit.energy, recruit.ammo, recruit.status
            if recruit.status & CARRIED:
                unit.solid, unit.carrier = False, count - offset % group.party
            mission = mission_of(unit)
            mission.task = recruit.task
            if recruit.has_goal:
                goal_x, goal_y = _rotated(model, recruit.goal_x, recruit.goal_y, angle)
                mission.goal_x, mission.goal_y = nearest_in(roaming_area(game, unit), goal_x, goal_y)
            count += 1
        state.sides[group.side].end = count
    state.sides[1].first = state.sides[0].end
    _open_slots(game, count, count + model.reserved_slots)
    return count


@compiled
def find_room(game: Game, order: Array[int]) -> int:
    """Place every recruit, in this order, moving apart those that share a spot. Return one with no room, or NOBODY."""
    _muster(game, False)
    for unit_id in order:
        unit = game.world.units[unit_id]
        if not _place(game, unit, unit.x, unit.y, LOADING_SEARCH_RINGS):
            return unit_id
    return NOBODY


@compiled
def _deploy(game: Game, vary: bool) -> bool:
    count, chance, jitter = _muster(game, vary), game.state.chance, game.model.jitter if vary else 0
    _shuffle(game, count)
    for unit_id in game.shuffled[:count]:
        unit = game.world.units[unit_id]
        play = 0 if game.world.types[unit.type].building else jitter
        x, y = unit.x + draw(chance, -play, play), unit.y + draw(chance, -play, play)
        if not _place(game, unit, x, y, GAME_SEARCH_RINGS):
            return False
    return True


@compiled
def is_mustered(game: Game, unit: Unit) -> bool:
    """Whether results count the unit, as they do all that their sides began with, but for mines."""
    return unit.id < game.state.sides[1].end and not game.world.types[unit.type].traits & LAUNCHED


@compiled
def first_side_of(game: Game, unit: Unit) -> int:
    """The side that a mustered unit began on."""
    return int(unit.id >= game.state.sides[0].end)


@compiled
def is_kept(game: Game, unit: Unit) -> bool:
    """Whether it is mustered, alive and still its side's. One that the enemy has taken over is lost."""
    return unit.alive and unit.side == first_side_of(game, unit) and is_mustered(game, unit)


@compiled
def _take_stock(game: Game) -> None:
    """Note how each side begins, now that all of its units are placed."""
    rebuild_index(game.world)
    run_stages(game, AT_THE_START)
    for number in range(2):
        side, total_x, total_y = game.state.sides[number], 0, 0
        for unit in members(game.world, number):
            total_x, total_y = total_x + unit.x, total_y + unit.y
        for unit in members(game.world, owned_by(number)):
            game.state.totals[number].full_health += (unit.hp + unit.shields) * is_mustered(game, unit)
        side.start_x, side.start_y = total_x // max(side.living, 1), total_y // max(side.living, 1)
    keep_score(game, AT_THE_START)
    open_views(game)


@compiled
def start(game: Game, seed: int, game_number: int) -> None:
    """Begin one of the scenario's games."""
    reseed(game, seed, game_number)
    if not _deploy(game, True):
        _deploy(game, False)  # too cramped for this draw; the scenario as written is known to fit
    _take_stock(game)


@compiled
def _carry_on(game: Game, unit: Unit, shown: Unit) -> None:
    """Give a unit the order and the speed that it was seen to have."""
    target_lives = shown.target != NOBODY and game.world.units[shown.target].alive
    if shown.order != GUARD and (shown.order != ATTACK or target_lives) and takes_commands(game.world, unit):
        mind_of(unit).waiting.ability = shown.ability
        give_order(game, unit, shown.order, shown.target if target_lives else NOBODY, shown.order_x, shown.order_y)
    if shown.fine_speed:
        set_in_motion(game, unit, shown.course, shown.fine_speed)


@compiled
def start_from(game: Game, view: World, seed: int, game_number: int) -> None:
    """Begin a game from what a View shows, on its frame and with its ids. What it does not show is drawn afresh.

    The View must number types as the game's model does, have no more slots, and not be one of this game's own.
    A unit that finds no room is left out. So are timed effects, spells and scarabs, and interceptors are docked.
    Objectives go on from the score that the View shows.
    """
    reseed(game, seed, game_number)
    take_up_view(game, view, view.frame, 0)


@compiled
def take_up_view(game: Game, view: World, frame: int, spare_slots: int) -> None:
    """The same for a game that has been seeded, on any frame, and with more slots for units that are born in it."""
    _clear_state(game, frame)
    for number in range(2):
        game.state.sides[number].first, game.state.sides[number].end = view.sides[number].first, view.sides[number].end
        game.state.sides[number].objective = view.sides[number].objective
    _open_slots(game, 0, view.unit_count + spare_slots)
    _shuffle(game, view.unit_count)
    for shown in members(view, LIVING_UNITS):
        kind = game.world.types[shown.type]
        if kind.traits & LAUNCHED and shown.carrier != NOBODY:
            continue
        unit = prepare(game, shown.id, shown.side, kind.by_haste[1])
        unit.energy, unit.ammo, unit.carrier = shown.energy, shown.ammo, shown.carrier
        unit.status = shown.status & (CLOAKED | BURROWED | CARRIED | HALLUCINATION)
        unit.heading = unit.course = shown.heading
        unit.hp, unit.shields, unit.cooldown = shown.hp, shown.shields, shown.cooldown
        unit.shot_frame, unit.hurt_frame = shown.shot_frame, shown.hurt_frame
        unit.solid &= not unit.status & (BURROWED | CARRIED)
        _place(game, unit, shown.x, shown.y, GAME_SEARCH_RINGS)
    for unit in members(game.world, ALL_UNITS):
        _carry_on(game, unit, view.units[unit.id])
    _take_stock(game)
