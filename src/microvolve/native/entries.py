"""The functions that a library exports. Their annotations and docstrings become the C header.

Each takes the `Library`, a `Visit`, and then C's arguments as whole numbers. It returns a whole number, which is
negative if it refuses. `leave` runs after each, whether or not it raised.
"""

from typing import Annotated, Any

from microvolve import limits
from microvolve.bridges.live import cockpit
from microvolve.bridges.live.checks import MAX_LIVE_LATENCY
from microvolve.bridges.live.records import FIRST_KIND, UNKNOWN, Complaint, Directive, Sighting, SpellSighting
from microvolve.bridges.prediction.forecasting import Question, is_sound, play_out, size_up
from microvolve.bridges.prediction.summing import Forecast
from microvolve.compiler import Array, Int8, Record, Routine, call_routine, compiled, wipe
from microvolve.compiler.foreign import address_of, reader
from microvolve.compiler.memory import drop_scratch
from microvolve.engine.model.roster import set_level
from microvolve.engine.model.unit_types import Rectangle
from microvolve.engine.terrain.charting import Sketch, chart, grid_lengths
from microvolve.engine.terrain.charting import is_sound as is_sound_sketch
from microvolve.engine.terrain.cutting import MAX_OPEN_REGIONS
from microvolve.engine.view.world import GUARD, NOBODY
from microvolve.native.blueprints import model_at, roster_at, terrain_at
from microvolve.native.codes import Refusal
from microvolve.native.holdings import MAP, PILOT, PREDICTOR, Holding, claim, disown, publish, release, reserve
from microvolve.native.library import FIRST_PILOT_BLUEPRINT, MAP_BLUEPRINT, PREDICTOR_BLUEPRINT, Library, Theatre

# What each argument and result is to C.
Int32 = Annotated[int, "int32_t"]
Int64 = Annotated[int, "int64_t"]
Number = Annotated[int, "mv_handle"]
Text = Annotated[int, "const char *"]
Bytes = Annotated[int, "const uint8_t *"]
Boxes = Annotated[int, "const mv_box *"]
Units = Annotated[int, "const mv_unit *"]
Spells = Annotated[int, "const mv_spell *"]
QuestionIn = Annotated[int, "const mv_question *"]
UnitOut = Annotated[int, "mv_unit *"]
OrdersOut = Annotated[int, "mv_order *"]
ForecastOut = Annotated[int, "mv_forecast *"]
ComplaintOut = Annotated[int, "mv_complaint *"]

_flags_at, _levels_at, _boxes_at = reader(Array[bool]), reader(Array[Int8]), reader(Array[Rectangle])
_units_at, _spells_at, _orders_at = reader(Array[Sighting]), reader(Array[SpellSighting]), reader(Array[Directive])
_cockpit_at, _theatre_at, _question_at = reader(cockpit.Cockpit), reader(Theatre), reader(Question)
_forecasts_at, _complaints_at = reader(Array[Forecast]), reader(Array[Complaint])


class Visit(Record):
    """What a call has taken hold of. It begins zeroed."""

    has_claim: bool
    claimed: int  # a place among the holdings
    making: int  # the kind of the holding that it has reserved, or 0
    reserved: int


@compiled
def _enter(library: Library, visit: Visit, number: int, kinds: int) -> int:
    """Claim a holding. Return 0, or the negative of a `Refusal`."""
    visit.claimed = claim(library.holdings, number, kinds)
    visit.has_claim = visit.claimed >= 0
    return min(visit.claimed, 0)


@compiled
def _claimed(library: Library, visit: Visit) -> Holding:
    return library.holdings.table[visit.claimed]


@compiled
def _reserved(library: Library, visit: Visit) -> Holding:
    return library.holdings.table[visit.reserved]


@compiled
def _make(library: Library, visit: Visit, kind: int, number: int) -> int:
    """Build a blueprint, on the map that has been claimed if there is one. The new holding takes over that claim."""
    visit.reserved = reserve(library.holdings)
    if visit.reserved < 0:
        return visit.reserved
    holding, blueprint = _reserved(library, visit), library.blueprints[number]
    visit.making, holding.blueprint = kind, number
    call_routine(library.build_address, (blueprint, holding))
    if visit.has_claim:
        holding.map, visit.has_claim = visit.claimed, False
        call_routine(library.put_on_map_address, (blueprint, holding.start, _claimed(library, visit).root))
    return 0


@compiled
def leave(library: Library, visit: Visit, result: int, error_text: int) -> int:
    """Let go of what a call held, and return its result. `error_text` is the address of what it raised, or 0."""
    if error_text and visit.making:
        result = -Refusal.MEMORY
    elif error_text:
        result, _claimed(library, visit).error_text = -Refusal.CONTROLLER, error_text
    if visit.making and result < 0:
        release(library.holdings, visit.reserved)
    elif visit.making:
        result = publish(library.holdings, visit.reserved, visit.making)
    if visit.has_claim:
        release(library.holdings, visit.claimed)
    return result


@compiled
def _is_array(address: int, count: int) -> bool:
    return count == 0 or (count > 0 and address != 0)


@compiled
def mv_interface(library: Library, visit: Visit) -> Int32:
    """The MV_INTERFACE of the header that was written with this library. Use the library only if the two are equal."""
    return library.interface


@compiled
def mv_error_text(library: Library, visit: Visit, code: Int32) -> Text:
    """What a negative result means, in English."""
    rows = library.errors.shape[0]
    return address_of(library.errors[-code if 0 <= -code < rows else rows - 1 :])


@compiled
def mv_field_name(library: Library, visit: Visit, field: Int32) -> Text:
    """The name of the field of mv_unit that a complaint gives by its place, or ""."""
    rows = library.fields.shape[0]
    return address_of(library.fields[field if 0 <= field < rows else rows - 1 :])


@compiled
def mv_clear_unit(library: Library, visit: Visit, unit: UnitOut) -> Int32:
    """Make a unit one that stands guard, with no target and the usual energy and ammunition. Then set what you know."""
    if not unit:
        return -Refusal.ARGUMENT
    seen = _units_at(unit, 1)[0]
    wipe(seen)
    seen.order, seen.tech, seen.target, seen.carrier = FIRST_KIND + GUARD, NOBODY, NOBODY, NOBODY
    seen.ammo = seen.energy = seen.order_x = seen.order_y = UNKNOWN
    return 0


@compiled
def mv_map_new(
    library: Library,
    visit: Visit,
    width: Int32,
    height: Int32,
    walkable: Bytes,
    walkable_count: Int32,
    heights: Bytes,
    height_count: Int32,
    obstacles: Boxes,
    obstacle_count: Int32,
) -> Number:
    """Prepare a map, whose size is in pixels. It never changes, so any number of pilots and threads can share it.

    Both grids go row by row from the top. `walkable` has a byte for each whole cell of 8 px, which is 0 if the cell
    cannot be walked on. `heights` has 0, 1 or 2 for each tile of 32 px. With a count of 0, the map is open or flat.
    `obstacles` are the neutral buildings and resources.
    """
    if min(width, height) < limits.MIN_MAP_PX or max(width, height) > limits.MAX_MAP_PX:
        return -Refusal.ARGUMENT
    cells, tiles = grid_lengths(width, height)
    if walkable_count not in (0, cells) or height_count not in (0, tiles) or obstacle_count > limits.MAX_OBSTACLES:
        return -Refusal.ARGUMENT
    if not (_is_array(walkable, walkable_count) and _is_array(heights, height_count)):
        return -Refusal.ARGUMENT
    sketch = Sketch(width, height, _flags_at(walkable, walkable_count), _boxes_at(obstacles, obstacle_count))
    levels = _levels_at(heights, height_count)
    if not (_is_array(obstacles, obstacle_count) and is_sound_sketch(sketch, levels)):
        return -Refusal.ARGUMENT
    refusal = _make(library, visit, MAP, MAP_BLUEPRINT)
    if refusal:
        return refusal
    holding = _reserved(library, visit)
    regions = chart(holding.pool, terrain_at(holding.root), sketch, levels)
    drop_scratch(holding.pool)
    return -Refusal.BROKEN_MAP if regions > MAX_OPEN_REGIONS else 0


@compiled
def mv_pilot_new(
    library: Library, visit: Visit, map: Number, player: Int32, latency: Int32, fog: Int32, seed: Int64, game: Int64
) -> Number:
    """Make a pilot, which plays one squad through one match. `player` is below MV_PILOT_PLAYERS.

    `latency` is the frames between a command and its effect, and `fog` is 1 if the game has fog of war. The same
    `seed`, `game` and units give the same orders.
    """
    has_player = 0 <= player < len(library.blueprints) - FIRST_PILOT_BLUEPRINT
    if not (has_player and 0 <= latency <= MAX_LIVE_LATENCY and 0 <= fog <= 1 and seed >= 0 and game >= 0):
        return -Refusal.ARGUMENT
    refusal = _enter(library, visit, map, MAP)
    if refusal:
        return refusal
    bounds = terrain_at(_claimed(library, visit).root).bounds
    if bounds.right + 1 < library.least_width or bounds.bottom + 1 < library.least_height:
        return -Refusal.SMALL_MAP
    refusal = _make(library, visit, PILOT, FIRST_PILOT_BLUEPRINT + player)
    if refusal:
        return refusal
    holding = _reserved(library, visit)
    for offset in library.blueprints[holding.blueprint].models:
        model_at(holding.start + offset).latency = min(latency, limits.MAX_LATENCY)
    cockpit.begin(_cockpit_at(holding.root), latency, fog == 1, seed, game)
    return 0


@compiled
def mv_pilot_set_goal(library: Library, visit: Visit, pilot: Number, x: Int32, y: Int32, task: Int32) -> Int32:
    """Send the squad to a point, with an MV_TASK. Without a goal, it fights towards the first enemies that it sees."""
    refusal = _enter(library, visit, pilot, PILOT)
    return refusal if refusal else cockpit.set_goal(_cockpit_at(_claimed(library, visit).root), x, y, task)


@compiled
def mv_pilot_step(
    library: Library,
    visit: Visit,
    pilot: Number,
    frame: Int32,
    ours: Units,
    our_count: Int32,
    theirs: Units,
    their_count: Int32,
    spells: Spells,
    spell_count: Int32,
    orders: OrdersOut,
    room: Int32,
) -> Int32:
    """Take a frame's units and spells, write the orders that have changed, and return how many they are.

    Call it on every frame. Orders beyond `room` come on later frames. Twice `our_count` is always enough.
    """
    has_units = _is_array(ours, our_count) and _is_array(theirs, their_count)
    if not (has_units and _is_array(spells, spell_count) and _is_array(orders, room)):
        return -Refusal.ARGUMENT
    refusal = _enter(library, visit, pilot, PILOT)
    if refusal:
        return refusal
    holding = _claimed(library, visit)
    if holding.error_text:  # the controller's memory may be half written
        return -Refusal.CONTROLLER
    friends, enemies = _units_at(ours, our_count), _units_at(theirs, their_count)
    return cockpit.step(
        _cockpit_at(holding.root), frame, friends, enemies, _spells_at(spells, spell_count), _orders_at(orders, room)
    )


@compiled
def mv_predictor_new(library: Library, visit: Visit, map: Number) -> Number:
    """Make a predictor, which plays moments of fights out on this map. Keep it for the match."""
    refusal = _enter(library, visit, map, MAP)
    return refusal if refusal else _make(library, visit, PREDICTOR, PREDICTOR_BLUEPRINT)


@compiled
def mv_predict(
    library: Library,
    visit: Visit,
    predictor: Number,
    question: QuestionIn,
    ours: Units,
    our_count: Int32,
    theirs: Units,
    their_count: Int32,
    spells: Spells,
    spell_count: Int32,
    forecast: ForecastOut,
) -> Int32:
    """Play games from these units and spells, as the question asks, and write what became of each side."""
    has_units = _is_array(ours, our_count) and _is_array(theirs, their_count)
    if not (has_units and _is_array(spells, spell_count) and question != 0 and forecast != 0):
        return -Refusal.ARGUMENT
    refusal = _enter(library, visit, predictor, PREDICTOR)
    if refusal:
        return refusal
    theatre = _theatre_at(_claimed(library, visit).root)
    forecaster = theatre.forecaster
    forecaster.question = _question_at(question)
    if not is_sound(forecaster.question, forecaster.view.world, library.players):
        return -Refusal.ARGUMENT
    stage = size_up(
        forecaster, _units_at(ours, our_count), _units_at(theirs, their_count), _spells_at(spells, spell_count)
    )
    if stage < 0:
        return stage
    play_out(forecaster, theatre.stages[stage], theatre.troupes[stage])
    _forecasts_at(forecast, 1)[0] = forecaster.forecast
    return 0


@compiled
def mv_set_upgrade(library: Library, visit: Visit, handle: Number, side: Int32, code: Int32, level: Int32) -> Int32:
    """Tell a pilot or a predictor the level of an upgrade, or 1 for a tech that is researched. Our side is 0.

    `code` is BWAPI's id of an upgrade, or MV_FIRST_TECH_CODE plus its id of a tech. Any that is not modelled
    is ignored.
    """
    refusal = _enter(library, visit, handle, PILOT | PREDICTOR)
    if refusal:
        return refusal
    holding = _claimed(library, visit)
    roster = roster_at(holding.start + library.blueprints[holding.blueprint].roster)
    return 0 if set_level(roster, side, code, level) else -Refusal.ARGUMENT


@compiled
def mv_explain(library: Library, visit: Visit, handle: Number, complaint: ComplaintOut) -> Int32:
    """After a pilot or a predictor has refused a unit or a spell, say which one it was and why."""
    refusal = _enter(library, visit, handle, PILOT | PREDICTOR) if complaint else -Refusal.ARGUMENT
    if refusal:
        return refusal
    holding = _claimed(library, visit)
    view = _cockpit_at(holding.root).view if holding.kind == PILOT else _theatre_at(holding.root).forecaster.view
    _complaints_at(complaint, 1)[0] = view.complaint
    return 0


@compiled
def mv_controller_error(library: Library, visit: Visit, handle: Number) -> Text:
    """What a user's own controller last raised, or "". A pilot gives no more orders after that."""
    if _enter(library, visit, handle, PILOT | PREDICTOR) or not _claimed(library, visit).error_text:
        return mv_field_name(library, visit, NOBODY)
    return _claimed(library, visit).error_text


@compiled
def mv_free(library: Library, visit: Visit, handle: Number) -> Int32:
    """Free a map, a pilot or a predictor. A map's memory lasts until the last thing that is on it has been freed."""
    refusal = _enter(library, visit, handle, MAP | PILOT | PREDICTOR)
    if not refusal:
        disown(library.holdings, visit.claimed)
    return refusal


PREDICTING: list[Routine[..., Any]] = [mv_predictor_new, mv_predict]
ENTRIES: list[Routine[..., Any]] = [
    *(mv_interface, mv_map_new, mv_clear_unit, mv_pilot_new, mv_pilot_set_goal, mv_pilot_step),
    *PREDICTING,
    *(mv_set_upgrade, mv_free, mv_error_text, mv_explain, mv_field_name, mv_controller_error),
]
