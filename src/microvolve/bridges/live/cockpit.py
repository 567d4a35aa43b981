"""A pilot's whole frame, in compiled code: see, keep the score, brief the squad, consult the controller, and send.

`begin`, `set_goal` and `step` are the entry points. None raises, and each returns the negative of a `Fault`
if it refuses its arguments.
"""

from typing import Annotated

import numpy as np

from microvolve.bridges.live.briefing import Briefing, Post, brief, march, note_start
from microvolve.bridges.live.light import light_our_side
from microvolve.bridges.live.outbox import Outbox, collect, empty_outbox, send
from microvolve.bridges.live.records import Directive, Fault, Sighting, SpellSighting
from microvolve.bridges.live.view import LiveView, clear_view, open_view, see
from microvolve.compiler import Array, Grid, Handle, Link, compiled, linkable, records
from microvolve.controllers.bot import Bot, begin_playing, consult, equip, instruct, meet_new_units
from microvolve.controllers.common_rules.searching import SEARCH_FRAMES
from microvolve.controllers.players import values_of
from microvolve.controllers.policy import Policy
from microvolve.engine.model.model import Model
from microvolve.engine.model.objective import NO_OBJECTIVE, Objective
from microvolve.engine.model.roster import Roster
from microvolve.engine.objectives import judge, open_objective
from microvolve.engine.view.light import light_shape
from microvolve.engine.view.map_view import MapView
from microvolve.engine.view.nearby import members
from microvolve.engine.view.spatial_index import link_index, rebuild_index
from microvolve.engine.view.squad import FIGHT, SCOUT
from microvolve.engine.view.world import MAX_UNITS, World
from microvolve.engine.vision.discs import disc_table

LIGHT_FRAMES = 8


class Cockpit(Handle):
    scoring: bool  # the objectives have been opened
    light_frame: int  # on which the light is next worked out
    objectives: Annotated[Array[Objective], 2]  # by side, as a match begins
    outbox: Outbox
    values: Link[Grid[float]]
    discs: Link[Grid[int]]
    briefing: Briefing
    view: LiveView
    referee: LiveView  # it also has the enemies that are hidden, so that they are not taken for killed
    bot: Bot


def new_cockpit(
    policy: Policy, roster: Roster, map_size: tuple[int, int], map_view: MapView, model: Model | None = None
) -> Cockpit:
    """Compile the controller, and make a pilot's memory. Only a controller that simulates needs a `model`."""
    cockpit = Cockpit()
    for view in (cockpit.view, cockpit.referee):
        open_view(view, roster)
        view.world.width, view.world.height = map_size
    cockpit.referee.omniscient, world = True, cockpit.view.world
    world.map, world.clearance = map_view, map_view.clearance
    link_index(world, MAX_UNITS)
    world.lit_rows, words = light_shape(*map_size)
    world.lit, cockpit.discs = linkable(np.zeros((2 * world.lit_rows, words), np.int64)), linkable(disc_table())
    cockpit.briefing.posts, cockpit.values = records(Post, 0), linkable(values_of(policy))
    equip(cockpit.bot, policy.controller, MAX_UNITS, rules=True, own_rules=True, model=model)
    instruct(cockpit.bot, policy, roster.kinds)
    return cockpit


@compiled
def begin(cockpit: Cockpit, latency: int, fog: bool, seed: int, game: int) -> None:
    """Begin a match. The caller has checked that the latency is from 0 to `MAX_LIVE_LATENCY`."""
    world, briefing = cockpit.view.world, cockpit.briefing
    world.latency, world.foggy, world.unit_count, world.sides[0].first = latency, fog, MAX_UNITS, 0
    begin_playing(cockpit.bot, world, 0, seed, game)
    clear_view(cockpit.view)
    clear_view(cockpit.referee)
    empty_outbox(cockpit.outbox)
    briefing.has_goal = briefing.is_new = cockpit.scoring = False
    cockpit.light_frame = briefing.started[0] = briefing.started[1] = 0
    for side in range(2):
        world.sides[side].objective = cockpit.referee.world.sides[side].objective = cockpit.objectives[side]


@compiled
def set_goal(cockpit: Cockpit, x: int, y: int, task: int) -> int:
    """Send the squad to a point. One that is to fight takes that for where the enemy started."""
    world, briefing, squad = cockpit.view.world, cockpit.briefing, cockpit.bot.squad
    if not (0 <= x < world.width and 0 <= y < world.height and FIGHT <= task <= SCOUT):
        return -Fault.GOAL
    if not (briefing.has_goal and briefing.goal_x == x and briefing.goal_y == y and briefing.task == task):
        briefing.has_goal, briefing.is_new, briefing.task, briefing.goal_x, briefing.goal_y = True, True, task, x, y
        if task == FIGHT:
            briefing.started[1], world.sides[1].start_x, world.sides[1].start_y = 1, x, y
            squad.search_x, squad.search_y, squad.search_until = x, y, world.frame + SEARCH_FRAMES
    return 0


@compiled
def _keep_score(cockpit: Cockpit, ours: Array[Sighting], theirs: Array[Sighting], spells: Array[SpellSighting]) -> None:
    """The objectives open on the first frame on which both sides have units."""
    world, whole = cockpit.view.world, cockpit.referee.world
    see(cockpit.referee, world.frame, ours, theirs, spells[:0])
    if not (cockpit.scoring or (whole.sides[0].living and whole.sides[1].living)):
        return
    for side in range(2):
        if cockpit.scoring:
            judge(whole, side)
        elif whole.sides[side].objective.standing != NO_OBJECTIVE:
            open_objective(whole, side)
        world.sides[side].objective = whole.sides[side].objective
    cockpit.scoring = True


@compiled
def _first_friend(world: World) -> int:
    for unit in members(world, 0):
        return unit.id
    return 0


@compiled
def _decide(cockpit: Cockpit) -> None:
    world, bot = cockpit.view.world, cockpit.bot
    rebuild_index(world)
    if world.foggy and world.frame >= cockpit.light_frame:
        cockpit.light_frame = world.frame + LIGHT_FRAMES
        light_our_side(world, cockpit.discs)
    if bot.squad.fresh:
        bot.squad.leader = _first_friend(world)
    meet_new_units(bot, world, cockpit.values)
    brief(cockpit.briefing, world, bot.squad)
    bot.squad.rest_until = 0
    consult(bot, world, cockpit.values)
    march(cockpit.briefing, world, bot.squad)
    collect(cockpit.outbox, world, bot.squad)


@compiled
def step(
    cockpit: Cockpit,
    frame: int,
    ours: Array[Sighting],
    theirs: Array[Sighting],
    spells: Array[SpellSighting],
    directives: Array[Directive],
) -> int:
    """Take a frame's units and spells, write the orders that have changed, and return how many they are.

    Orders for which `directives` has no room come on later frames. Twice the number of our units is always enough.
    The squad waits until it has a goal, or an enemy has been reported.
    """
    view, briefing = cockpit.view, cockpit.briefing
    refusal = see(view, frame, ours, theirs, spells)
    if refusal:
        return refusal
    if cockpit.objectives[0].standing != NO_OBJECTIVE or cockpit.objectives[1].standing != NO_OBJECTIVE:
        _keep_score(cockpit, ours, theirs, spells)
    note_start(briefing, view, 0, ours)
    note_start(briefing, view, 1, theirs)
    if view.world.sides[0].living and (briefing.has_goal or briefing.started[1]):
        _decide(cockpit)
    return send(cockpit.outbox, view, cockpit.bot.squad, directives)
