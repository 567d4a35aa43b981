"""The compiled part of a prediction: `size_up` takes the units, and `play_out` plays their games.

Python and an exported library both call these two.
"""

from microvolve.bridges.live.records import Fault, Sighting, SpellSighting
from microvolve.bridges.live.view import LiveView, clear_view, see
from microvolve.bridges.prediction.summing import Forecast, Tally, add_game, sum_up
from microvolve.compiler import Array, Grid, Handle, Link, Record, compiled, wipe
from microvolve.controllers.bot import Bot
from microvolve.engine.combat.weapons import can_attack, is_armed
from microvolve.engine.frame import status_of
from microvolve.engine.model.abilities import BURROWED, CARRIED, CLOAKED, HALLUCINATION, LAUNCHED
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.resuming import resume
from microvolve.engine.state.game import Game
from microvolve.engine.state.start import is_kept, reseed
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import write_command
from microvolve.engine.view.traits import is_ability_order
from microvolve.engine.view.world import (
    ATTACK,
    GUARD,
    HOLD,
    LIVING_UNITS,
    LOAD,
    MAX_UNITS,
    NOBODY,
    STOP,
    WORD_BITS,
    Unit,
    World,
)
from microvolve.games.loop import begin_bot, play_between
from microvolve.limits import MAX_FRAMES, MAX_GAMES, MAX_LATENCY

TO_THE_END = 2500  # frames, in which all but a few fights end
# It is not known when the players next think, so games start on each of a few frames, in an order that spreads them.
PHASES, PHASE_STEP = 8, 3
# A stage is the Game for one kind of fight: small or large, and with abilities or without. These are its number's bits.
LARGE, WITH_ABILITIES = 1, 2
STAGES = 4
CONCEALING = CLOAKED | BURROWED | CARRIED


class Question(Record):
    """How a moment is to be played out."""

    our_player: int
    their_player: int
    frames: int  # the most that a game may last
    games: int
    latency: int  # frames between a command and its effect
    seed: int
    has_goal: int  # 0 if our units make for the enemy, and 1 if for the goal
    goal_x: int
    goal_y: int


class Nature(Record):
    """What a type asks of the engine. The `able` ones apply if it has any ability."""

    price: float
    needs_abilities: bool
    conceals: bool
    conceals_if_able: bool
    offspring: int
    offspring_if_able: int


class Forecaster(Handle):
    conceals: bool  # of the units in view
    spare_slots: int
    question: Question
    forecast: Forecast
    tally: Tally
    natures: Link[Array[Nature]]  # by type
    view: LiveView


class Troupe(Handle):
    """Players, each with a bot for either side of one stage."""

    bots: Link[Array[Bot]]  # by 2 * player + side
    values: Link[Grid[float]]


@compiled
def _drop_senseless_order(world: World, unit: Unit) -> None:
    """The real game has orders that ours does not, and a bot may report any."""
    kind = world.types[unit.type]
    sensible = kind.movement != FIXED or unit.order in (ATTACK, HOLD, STOP) or is_ability_order(unit.order)
    if unit.order == ATTACK or unit.order == LOAD:
        sensible = unit.target != NOBODY and unit.target != unit.id
    if unit.order == ATTACK and sensible:
        sensible = world.units[unit.target].side != unit.side and can_attack(world, unit, world.units[unit.target])
    if not sensible:
        unit.order, unit.target = GUARD, NOBODY


@compiled
def size_up(
    forecaster: Forecaster, ours: Array[Sighting], theirs: Array[Sighting], spells: Array[SpellSighting]
) -> int:
    """Take the units. Return the number of the stage that they need, or the negative of a `Fault`."""
    view, world = forecaster.view, forecaster.view.world
    clear_view(view)
    refusal = see(view, 0, ours, theirs, spells)
    if refusal:
        return refusal
    if not (world.sides[0].living and world.sides[1].living):
        return -Fault.EMPTY_SIDE
    abilities, conceals, births = world.spell_count > 0, False, 0
    for unit in members(world, LIVING_UNITS):
        kind, nature = world.types[unit.type], forecaster.natures[unit.type]
        _drop_senseless_order(world, unit)
        if kind.traits & LAUNCHED:  # no transport takes a mine
            unit.status &= ~CARRIED
        able, follows = kind.ability_count > 0, kind.movement != FIXED and not is_armed(kind)
        abilities |= able or follows or nature.needs_abilities or unit.status != 0 or is_ability_order(unit.order)
        conceals |= nature.conceals or (able and nature.conceals_if_able) or unit.status & CONCEALING != 0
        births += nature.offspring_if_able if able else nature.offspring
    forecaster.conceals, forecaster.spare_slots = conceals, min(births, MAX_UNITS - world.unit_count)
    return LARGE * (world.unit_count + births > WORD_BITS) | WITH_ABILITIES * (abilities or conceals)


@compiled
def is_sound(question: Question, world: World, players: int) -> bool:
    on_map = 0 <= question.goal_x < world.width and 0 <= question.goal_y < world.height
    return (
        0 <= question.our_player < players
        and 0 <= question.their_player < players
        and 1 <= question.frames <= MAX_FRAMES
        and 1 <= question.games <= MAX_GAMES
        and 0 <= question.latency <= MAX_LATENCY
        and question.seed >= 0
        and (question.has_goal == 0 or (question.has_goal == 1 and on_map))
    )


@compiled
def _take_stock(forecaster: Forecaster, game: Game, side: int) -> tuple[float, int]:
    """The value and the count of the units that the side began with and still has."""
    value, count = 0.0, 0
    for unit in game.world.units[game.state.sides[side].first : game.state.sides[side].end]:
        if is_kept(game, unit) and not unit.status & HALLUCINATION:
            kind = game.world.types[unit.type]
            value += forecaster.natures[unit.type].price * (unit.hp + unit.shields) / (kind.hp + kind.shields)
            count += 1
    return value, count


@compiled
def _brief(forecaster: Forecaster, game: Game, bot: Bot, side: int) -> None:
    """A bot takes its units' attacks for its own commands, and so does not interrupt them to repeat those."""
    question = forecaster.question
    for unit in members(game.world, side):
        member = bot.squad.members[unit.id]
        if not game.world.units[bot.squad.leader].alive:  # the first to be reported, such as a scarab, was left out
            bot.squad.leader = unit.id
        if unit.order == ATTACK:
            write_command(member.command, ATTACK, unit.target, 0, 0)
        if side == 0 and question.has_goal:
            member.goal_x, member.goal_y = question.goal_x, question.goal_y


@compiled
def play_out(forecaster: Forecaster, game: Game, troupe: Troupe) -> None:
    """Answer the forecaster's question, which must be sound."""
    question, tally, values = forecaster.question, forecaster.tally, troupe.values
    first, second = troupe.bots[2 * question.our_player], troupe.bots[2 * question.their_player + 1]
    game.model.conceals, game.model.latency = forecaster.conceals, question.latency
    game.world.latency = game.views[0].latency = game.views[1].latency = question.latency
    wipe(tally)
    for number in range(question.games):
        start = number * PHASE_STEP % PHASES
        reseed(game, question.seed, number)
        resume(game, forecaster.view.world, start, forecaster.spare_slots)
        for side in range(2):
            bot = second if side else first
            begin_bot(game, bot, side, values, question.seed, number)
            _brief(forecaster, game, bot, side)
            tally.sides[side].first_value, tally.sides[side].units = _take_stock(forecaster, game, side)
        play_between(game, first, second, values, question.frames)
        for side in range(2):
            value, count = _take_stock(forecaster, game, side)
            add_game(tally.sides[side], status_of(game) == side, value, count)
        tally.games, tally.frames = number + 1, tally.frames + game.world.frame - start
    sum_up(tally, forecaster.forecast)
